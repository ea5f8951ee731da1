"""From a problem's text to a checked, labelled tree, with how sure we are of it."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Literal

import torch

from model.checkpoint import Checkpoint
from model.errors import InputError
from model.hardware import choose_device
from model.network.actions import Solution
from model.network.search import Search
from model.paths import CHECKPOINTS
from model.pretrained import Progress
from model.ranking import Candidate, rank
from model.result import Result
from model.symbolic.answer import answer_of
from model.symbolic.answer_key import AnswerKey
from model.symbolic.arithmetic import UndefinedValue, evaluate
from model.symbolic.binding import bind, unexplained_numbers
from model.symbolic.checks import Check, all_checks
from model.symbolic.measures import Measures
from model.symbolic.no_answer import NoAnswer
from model.symbolic.parser import parse
from model.symbolic.printing import leaf_text
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node

BEAM_WIDTH = 24
KEY_BEAM_WIDTH = 300
CONFIDENT = 0.95  # docs/model.md gives how often a result above this is right
MAX_ALTERNATIVES = 3
WORTH_OFFERING = 0.01

Beam = list[tuple[Solution, float]]

_NO_ANSWER_MESSAGES = {
    NoAnswer.missing_fact: "A fact seems to be missing. Check that the whole problem was pasted.",
    NoAnswer.not_a_number: "This question does not seem to ask for a number, and only those can be solved.",
    NoAnswer.not_a_problem: "This does not look like an English word problem. Check that its question was pasted too.",
    NoAnswer.clock_time: "This seems to be about clock times or dates, which cannot be solved here.",
    NoAnswer.several_answers: "This seems to ask for several answers. Paste the story with one question at a time.",
    NoAnswer.missing_picture: "This seems to need a picture or a table. Add its numbers to the text.",
}


class Solver:
    def __init__(self, checkpoint: Checkpoint, device: str = "auto") -> None:
        self.name = checkpoint.name
        self.network = checkpoint.network.eval().to(choose_device(device))
        self._lock = threading.Lock()  # the tokenizer cannot be shared between threads
        with torch.no_grad():
            self._tables = self.network.decoder.tables()

    @staticmethod
    def load(folder: Path = CHECKPOINTS / "en", device: str = "auto", progress: Progress | None = None) -> "Solver":
        choose_device(device)  # refuse a missing device before any download
        checkpoint = Checkpoint.load(folder, progress)
        checkpoint.network.encoder.merge_adapters()
        return Solver(checkpoint, device)

    def beams(
        self, problems: Sequence[Problem], width: int = BEAM_WIDTH, targets: Sequence[Node] | None = None
    ) -> list[Beam]:
        """Each problem's likeliest trees; with `targets`, the likeliest labellings of those."""
        decoder = self.network.decoder
        with self._lock, torch.inference_mode():
            search = Search(decoder, decoder.context(self.network(problems), self._tables), problems, width).run(
                targets
            )
        return [search.solutions(row) for row in range(len(problems))]

    def solve(self, text: str, answer: str | float | Fraction | None = None, expression: str | None = None) -> Result:
        """With the teacher's `answer`, look for a tree that reaches it; with `expression`, only label that."""
        problem = read_problem(text)
        if not text.strip():
            raise InputError("Paste a word problem first.")
        key = AnswerKey.read(answer) if answer is not None and str(answer).strip() else None
        if expression and expression.strip():
            return self._label(problem, bind(parse(expression), problem), key)
        if reason := _unreadable(problem):
            return Result(problem, self.name, "unsolved", message=reason)
        result = self.judge(problem, self.beams([problem])[0])
        return self._with_key(result, key) if key else result

    def judge(self, problem: Problem, beam: Beam) -> Result:
        """The result that a beam amounts to."""
        candidates = rank(beam, problem)
        reasons = [(probability, solution) for solution, probability in beam if isinstance(solution, NoAnswer)]
        if not candidates or sum(probability for probability, _ in reasons) > max(0.5, candidates[0].probability):
            message = _NO_ANSWER_MESSAGES[reasons[0][1]] if reasons else "No way to solve this problem was found."
            return Result(problem, self.name, "unsolved", message=message)
        best, *others = candidates
        result = self._checked(problem, best, [other for other in others if other.probability >= WORTH_OFFERING])
        if result.status == "confident" and best.probability < CONFIDENT:
            return result.doubted(
                "The solver is not sure that it understood this problem. Read the steps before you use them."
            )
        return result

    def _checked(
        self,
        problem: Problem,
        best: Candidate,
        others: Sequence[Candidate] = (),
        source: Literal["model", "teacher"] = "model",
    ) -> Result:
        checks = tuple(all_checks(Measures(best.tree, problem)))
        alternatives = tuple(others[:MAX_ALTERNATIVES])
        result = Result(
            problem, self.name, "confident", best.probability, None, source, best.tree, checks, alternatives
        )
        failed = [check.detail for check in checks if check.result == "failed"]
        return result.doubted(f"A check failed. {' '.join(failed)}") if failed else result

    def _with_key(self, own: Result, key: AnswerKey) -> Result:
        problem = own.problem
        if own.tree and _reaches(key, own.tree, problem):
            return own
        wider = rank(self.beams([problem], KEY_BEAM_WIDTH)[0], problem)
        found = next((candidate for candidate in wider if _reaches(key, candidate.tree, problem)), None)
        if not found:
            missed = f"No working was found that reaches your answer, {key.text}."
            return (
                own.doubted(f"{missed} This is the solver's own.")
                if own.tree
                else replace(own, message=f"{missed} {own.message}")
            )
        others = [Candidate(own.tree, evaluate(own.tree), own.confidence)] if own.tree else []
        others += [other for other in own.alternatives if other.value != found.value]
        return self._checked(problem, found, others).doubted(
            f"This working reaches your answer, {key.text}, but the solver alone read it differently. Check both."
        )

    def _label(self, problem: Problem, bare: Node, key: AnswerKey | None) -> Result:
        try:
            evaluate(bare)
        except UndefinedValue as error:
            detail = f"The expression has no value: {error}."
            return Result(
                problem, self.name, "unsolved", 0, detail, "teacher", checks=(Check("arithmetic", "failed", detail),)
            )
        beam = self.beams([problem], targets=[bare])[0]
        tree = rank(beam, problem)[0].tree if bare.children else bare
        result = self._checked(problem, Candidate(tree, evaluate(tree), 1.0), source="teacher")
        if key and not _reaches(key, tree, problem):
            return result.doubted(f"Your expression does not come to your answer, {key.text}.")
        if result.message is None and (strangers := unexplained_numbers(bare)):
            return replace(
                result, message=f"The problem does not mention {', '.join(dict.fromkeys(map(leaf_text, strangers)))}."
            )
        return result


def _reaches(key: AnswerKey, tree: Node, problem: Problem) -> bool:
    return key.accepts(evaluate(tree)) or key.accepts(answer_of(Measures(tree, problem)).value)


def _unreadable(problem: Problem) -> str | None:
    letters = re.findall(r"[^\W\d_]", problem.clean_text)
    if sum(not letter.isascii() for letter in letters) > max(3, len(letters) / 4):
        return "Only problems in English can be solved."
    if not problem.quantities:
        return "No quantities were found in this text. Paste a problem that has its numbers, in digits or in words."
    return None
