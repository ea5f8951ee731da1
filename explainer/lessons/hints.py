"""The hints of a problem, in the order in which a student gets them."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from explainer.steps import Step
from explainer.wording import say
from explainer.working import Working
from explainer.worksheets import prose
from model.symbolic.catalogue import variant_of


@dataclass(frozen=True)
class Hint:
    kind: Literal["asked", "numbers", "formula", "step"]
    number: int = 0  # of its step

    @property
    def event(self) -> str:
        """What it is counted as."""
        return f"{self.kind}{self.number or ''}"


def hints_of(working: Working) -> list[Hint]:
    hints = [Hint("asked"), Hint("numbers")]
    for number, step in enumerate(working.steps, 1):
        hints += [Hint("formula", number)] * bool(step.nodes) + [Hint("step", number)]
    return hints


def question_of(working: Working) -> str:
    """The sentences that ask, as they were written."""
    sentences = re.split(
        r"(?<=[.?!])(?<!\bMr\.)(?<!\bMrs\.)(?<!\bM[s]\.)(?<!\bDr\.)\s+|(?<=[。？！])", working.text.strip()
    )
    return " ".join([sentence for sentence in sentences if prose.asks(sentence)] or [*filter(None, sentences)][-1:])


def sought(step: Step, language: str) -> str:
    """The name of what a step finds."""
    variant = variant_of(step.nodes[0])
    return variant.name_of(variant.unknown, language)


def numbers_of(working: Working) -> tuple[list[tuple[str, str]], list[str]]:
    """The text's numbers that are needed, each with what it is, and those that are not."""
    problem, roles = working.problem, dict[tuple[int, int], str]()
    for step in working.tree.steps():
        for concept, argument in step.arguments().items():
            if not argument.children and argument.span:
                roles.setdefault(argument.span, variant_of(step).name_of(concept, problem.language))
    used = {leaf.span for leaf in working.tree.leaves()}
    # A repeat of a number that is used, or one that a formula has built in, cannot be called needless.
    values = {leaf.value for leaf in working.tree.leaves()} | {
        item.value for item in problem.quantities if item.span in used
    }
    return (
        [
            (item.text, roles.get(item.span, "π" if item == problem.given_pi else ""))
            for item in problem.quantities
            if item.span in used
        ],
        [item.text for item in problem.quantities if item.value not in values | {1}],
    )


def help_needed(working: Working, tally: Counter[str], language: str = "en") -> list[tuple[str, int]]:
    """For the teacher: each hint that students asked for, and how many did."""
    names = {
        "asked": "what is asked",
        "numbers": "which numbers",
        "formula": "formula of step {number}",
        "step": "working of step {number}",
    }
    hints = hints_of(working) if tally else []
    return [
        (say(names[hint.kind], language, number=hint.number), tally[hint.event]) for hint in hints if tally[hint.event]
    ]
