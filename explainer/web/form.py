"""What the correction form holds, and how its typed fields become edits of a draft."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from explainer.draft import Draft
from explainer.steps import Step
from model.errors import InputError
from model.symbolic.answer_key import AnswerKey
from model.symbolic.mends import Mend
from model.symbolic.printing import leaf_text
from model.symbolic.quantities import Quantity

if TYPE_CHECKING:
    from model.solver import Solver


@dataclass(frozen=True)
class Fields:
    expression: str = ""
    answer: str = ""
    sentence: str = ""
    words: str = ""
    number: str = ""


@dataclass(frozen=True)
class Form:
    draft: Draft
    is_open: bool = False
    step_index: int = 0
    quantity: Quantity | None = None  # the one that was clicked
    place: tuple[int, int] | None = None  # the worksheet and the row, in a review

    @property
    def step(self) -> Step | None:
        steps = self.draft.steps
        return steps[min(self.step_index, len(steps) - 1)] if steps else None

    @property
    def fields(self) -> Fields:
        """Before the teacher types anything."""
        fields = Fields(self.draft.expression, sentence=self.step.sentence if self.step else "")
        if not self.quantity:
            return fields
        number = leaf_text(self.quantity.leaf).strip("()").replace(" + ", " ")
        return replace(fields, words=self.quantity.text, number=number)

    def _mend(self, typed: Fields) -> Mend:
        if not typed.words.strip():
            raise InputError("Say which words of the problem are misread, or click the number.")
        mend = Mend(typed.words.strip(), typed.number.strip() or None)
        if not self.quantity or mend.words != self.quantity.text:
            return mend
        places = mend.places(self.draft.result.problem.clean_text)
        return replace(mend, occurrence=sum(end <= self.quantity.clean_span[0] for _, end in places))

    def with_typed(self, typed: Fields, solver: Solver) -> Form:
        """Every field that was changed is applied, or none is."""
        draft, shown = self.draft, self.fields
        if (typed.words, typed.number) != (shown.words, shown.number) and (typed.words + typed.number).strip():
            draft = draft.mending(self._mend(typed), solver)
        if typed.expression.strip() not in ("", shown.expression):
            draft = draft.typing(typed.expression, solver)
            tree, problem = draft.result.tree, draft.result.problem
            if tree and typed.answer.strip() and not AnswerKey.read(typed.answer).fit(tree, problem):
                raise InputError(f"Your working does not come to your answer, {typed.answer.strip()}.")
        elif typed.answer.strip():
            draft = draft.answering(typed.answer, solver)
        if typed.sentence != shown.sentence:
            if not (step := replace(self, draft=draft).step):
                raise InputError("There is no step for this sentence yet. Type the working too.")
            draft = draft.rewording(step, typed.sentence)
        return self if draft is self.draft else replace(self, draft=draft, quantity=None)
