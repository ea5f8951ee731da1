"""A result that a teacher is correcting. Each edit gives a new draft, and nothing is stored until it is saved."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from explainer.relabelling import relabelled
from explainer.steps import Step, steps_of
from model.corrections.correction import MAX_SENTENCE, Correction, ModelSaid
from model.corrections.store import Store
from model.data.bank import written_solution
from model.doubts import NO_ANSWER_MESSAGES, why_unreadable
from model.errors import InputError
from model.ranking import Candidate
from model.result import Result
from model.symbolic.answer_key import AnswerKey
from model.symbolic.arithmetic import UndefinedValue, evaluate
from model.symbolic.binding import bind, unexplained_numbers
from model.symbolic.labels import solution_text
from model.symbolic.matching import Fit
from model.symbolic.measures import Measures
from model.symbolic.mends import Mend
from model.symbolic.no_answer import NoAnswer
from model.symbolic.own_formulas import own_equations
from model.symbolic.parser import parse
from model.symbolic.printing import leaf_text, to_text
from model.symbolic.quantities import read_problem
from model.symbolic.tree import Node

if TYPE_CHECKING:
    from model.solver import Solver


@dataclass(frozen=True)
class Draft:
    result: Result
    actions: tuple[str, ...] = ()  # what the teacher has done so far

    @property
    def steps(self) -> list[Step]:
        result = self.result
        return steps_of(Measures(result.tree, result.problem), result.sentences) if result.tree else []

    @property
    def expression(self) -> str:
        return to_text(self.result.tree) if self.result.tree else ""

    @property
    def warning(self) -> str | None:
        strangers = unexplained_numbers(self.result.tree) if self.result.tree else []
        if not (numbers := ", ".join(dict.fromkeys(map(leaf_text, strangers)))):
            return None
        return f"The problem does not mention {numbers}, so this correction will not apply to other numbers."

    def _after(self, action: str, result: Result) -> Draft:
        return Draft(replace(result, sentences=self.result.sentences), (*self.actions, action))

    def picking(self, alternative: int) -> Draft:
        picked = self.result.picking(alternative)
        return self._after(f"picked {Draft(picked).expression}", picked)

    def typing(self, expression: str, solver: Solver) -> Draft:
        problem = self.result.problem
        result = solver.label(problem, bind(parse(expression), problem))
        if not result.tree:
            raise InputError(str(result.message))
        return self._after(f"typed {expression.strip()}", result)

    def answering(self, answer: str, solver: Solver) -> Draft:
        key, problem = AnswerKey.read(answer), self.result.problem
        result = solver.with_key(solver.read(problem), key)
        if not (result.tree and key.fit(result.tree, problem)):
            raise InputError(f"No working was found that reaches {key.text}. Type the working instead.")
        return self._after(f"gave the answer {key.text}", replace(result, source="teacher"))

    def refusing(self, reason: NoAnswer) -> Draft:
        result = Result(self.result.problem, self.result.model, message=NO_ANSWER_MESSAGES[reason], source="teacher")
        return self._after("said that it has no numeric answer", result)

    def choosing(self, step: Step, fit: Fit, solver: Solver) -> Draft:
        assert self.result.tree
        tree = relabelled(self.result.tree, step.nodes, fit, self.result.problem, solver)
        shown = self.result.showing(Candidate(tree, evaluate(tree), 1.0), source="teacher")
        chosen = self._after(f"chose {fit[0].wording()}", shown)
        # A step's key holds the steps below it, so those above this one now have new keys.
        keys = {other.work: other.key for other in chosen.steps}
        sentences = self.result.sentences
        kept = {keys[old.work]: old.sentence for old in self.steps if old.key in sentences and old.work in keys}
        return replace(chosen, result=replace(chosen.result, sentences=kept))

    def rewording(self, step: Step, sentence: str) -> Draft:
        """An empty sentence brings back the formula's own."""
        if len(sentence := " ".join(sentence.split())) > MAX_SENTENCE:
            raise InputError(f"A step's sentence can have at most {MAX_SENTENCE} characters.")
        sentences = {key: said for key, said in {**self.result.sentences, step.key: sentence}.items() if said}
        return Draft(replace(self.result, sentences=sentences), (*self.actions, "reworded a step"))

    def mending(self, mend: Mend, solver: Solver) -> Draft:
        """The problem is solved afresh, unless the working is the teacher's: then only its number changes."""
        old, tree = self.result.problem, self.result.tree
        others = [earlier for earlier in old.mends if replace(earlier, number=mend.number) != mend]
        problem = read_problem(old.text, [*others, mend])
        action = f"read “{mend.words}” as {mend.number or 'no quantity'}"
        if not tree or self.result.source == "model":
            return self._after(action, solver.read(problem))

        def mended(leaf: Node) -> Node:
            start, end = leaf.span or (0, 0)
            found = [item for item in problem.quantities if item.span[0] < end and start < item.span[1]]
            is_changed = found and leaf.op == "number" and found[0] != old.quantity_at(leaf)
            kept = [reading for item in found for reading in item.readings if reading.value == leaf.value]
            return (
                replace((kept or [found[0].leaf])[0], concept=leaf.concept) if is_changed else replace(leaf, span=None)
            )

        tree = bind(tree.map_leaves(mended), problem)
        try:
            working = Candidate(tree, evaluate(tree), 1.0)
        except UndefinedValue as error:
            raise InputError(f"With that number the working has no value: {error}.") from None
        return self._after(action, Result(problem, self.result.model).showing(working, source="teacher"))

    def save(self, store: Store, solver: Solver) -> int:
        """With no edit, this confirms the result. An edit of a stored correction keeps what the model first said."""
        result, problem = self.result, self.result.problem
        earlier = store.correction_of(problem.text)
        return store.save(
            Correction(
                problem.text,
                written_solution(result.tree or self._reason()),
                earlier.model_said if earlier else _model_said(problem.text, solver),
                (*(earlier.actions if earlier else ()), *self.actions) or ("confirmed it",),
                problem.mends,
                {step.key: step.sentence for step in self.steps if step.key in result.sentences},
                own_equations(result.tree) if result.tree else (),
            )
        )

    def _reason(self) -> NoAnswer:
        for reason, message in NO_ANSWER_MESSAGES.items():
            if message in (self.result.message or ""):
                return reason
        if why_unreadable(self.result.problem):
            return NoAnswer.not_a_problem
        raise InputError("Type the working, or choose why this has no numeric answer.")


def _model_said(text: str, solver: Solver) -> ModelSaid:
    own = solver.read(read_problem(text))
    said = ModelSaid(solver.name, own.status, round(own.confidence, 4))
    return replace(said, expression=to_text(own.tree), solution=solution_text(own.tree)) if own.tree else said
