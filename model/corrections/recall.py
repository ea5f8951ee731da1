"""Finds the correction that applies to a problem: its own, or that of the same words with other numbers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from model.corrections.correction import Correction, unmended, unread_signs
from model.corrections.renumbering import Renumbering
from model.errors import InputError
from model.symbolic.arithmetic import Value, evaluate
from model.symbolic.labels import solution_text
from model.symbolic.no_answer import NoAnswer
from model.symbolic.printing import decimal_text
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node

_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


@dataclass(frozen=True)
class Recalled:
    problem: Problem  # with the correction's mends
    solutions: list[Node] | NoAnswer  # several where it is unclear which number stands for which
    sentences: dict[str, str] = field(default_factory=dict)
    doubt: str | None = None


def pattern(problem: Problem) -> str:
    """The words, with # for digits. "3/4 of" and "0.75 of" stay apart from "3 of", as they ask something else."""
    text, done = "", 0
    for quantity in problem.quantities:
        start, end = quantity.encoder_span
        is_of = problem.encoder_text.startswith(" of ", end) or problem.encoder_text.endswith("的 ", 0, start)
        is_share = quantity.form == "decimal" and quantity.value < 1 and is_of
        text += problem.encoder_text[done:start] + _DIGITS.sub(
            ".#" if is_share else "#", problem.encoder_text[start:end]
        )
        done = end
    return text + problem.encoder_text[done:] + unread_signs(problem.text)


@lru_cache(maxsize=50_000)  # for stored texts, which every solve looks through
def _stored_pattern(text: str) -> str:
    return pattern(unmended(text))


def _sentences(correction: Correction, before: Node, after: Node) -> dict[str, str]:
    """The teacher's sentences with the new numbers. One with a number that cannot be traced is left out."""
    becomes: dict[Value, set[Value]] = {}
    for a, b in zip(before.walk(), after.walk(), strict=True):
        scale = 100 if a.form == "percent" else 1
        becomes.setdefault(evaluate(a) * scale, set()).add(evaluate(b) * scale)

    def renumbered(sentence: str) -> str | None:
        for quantity in reversed(read_problem(sentence).quantities):
            old = quantity.readings[-1].value
            new, *others = becomes.get(old, {None})
            if (new, others) == (old, []):
                continue
            if others or isinstance(new, float | None) or len(_DIGITS.findall(quantity.text)) != 1:
                return None
            is_all_digits = Fraction(_DIGITS.findall(quantity.text)[0].replace(",", "")) == old  # unlike "2 million"
            if not (is_all_digits and new >= 0 and (digits := decimal_text(new))):
                return None
            is_money = quantity.unit and quantity.unit.top.dimension == "money"
            digits += "0" if is_money and re.search(r"\.\d$", digits) else ""
            start, end = quantity.span
            sentence = sentence[:start] + _DIGITS.sub(digits, quantity.text) + sentence[end:]
        return sentence

    steps = zip(before.steps(), after.steps(), strict=True)
    said = {solution_text(b): correction.sentences.get(solution_text(a)) for a, b in steps}
    return {step: new for step, sentence in said.items() if sentence and (new := renumbered(sentence))}


def _mended_places(problem: Problem) -> list[str]:
    starts = (mend.places(problem.clean_text)[mend.occurrence][0] for mend in problem.mends)
    return [_DIGITS.sub("#", problem.clean_text[:start]) for start in starts]


def _applied(correction: Correction, text: str) -> Recalled | None:
    old, tree = correction.problem, correction.solved
    try:
        new = read_problem(text, correction.mends)
    except InputError:  # the mended words are among the numbers that differ
        return None
    if pattern(new) != pattern(old) or _mended_places(new) != _mended_places(old):
        return None
    if [item.value for item in old.quantities] == [item.value for item in new.quantities]:
        solutions = tree if isinstance(tree, NoAnswer) else Renumbering(tree, old, new).trees()
        return Recalled(new, solutions, correction.sentences)
    if isinstance(tree, NoAnswer):  # 6 shared among 0 has no answer, but 6 among 2 has
        return None
    renumbering = Renumbering(tree, old, new)
    if renumbering.is_another_question() or not (trees := renumbering.trees()):
        return None
    sentences = _sentences(correction, tree, trees[0]) if len(trees) == 1 else {}
    return Recalled(new, trees, sentences, renumbering.doubt(trees[0]))


def recall(text: str, corrections: Iterable[Correction]) -> Recalled | None:
    """`corrections` come newest first. The problem's own goes before those with other numbers."""
    asked = read_problem(text)
    wanted = pattern(asked)
    alike = [item for item in corrections if _stored_pattern(item.text) == wanted]
    alike.sort(key=lambda item: unmended(item.text).clean_text != asked.clean_text)
    return next(filter(None, (_applied(item, text) for item in alike)), None)
