"""The HTML of a student's page, and what the offline copy shares with it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from explainer.cards import card_of
from explainer.drawing import Revealed, draw
from explainer.lessons.answer_check import Verdict
from explainer.lessons.hints import Hint, hints_of, numbers_of, question_of, sought
from explainer.lessons.store import Lesson, Published
from explainer.lessons.variation import variations
from explainer.links import Links, pieces_of
from explainer.templates import render
from explainer.working import Working
from model.symbolic.catalogue import variant_of
from model.symbolic.language import language_of

LISTED = 40  # problems on one page of a set


@dataclass(frozen=True)
class Attempt:
    """All that is known of a student, which is in the page's address."""

    variation: int = 0
    hints: int = 0
    answer: str | None = None
    has_tried: bool = False


def main_language(texts: Sequence[str]) -> str:
    return Counter(map(language_of, texts[:LISTED] or [""])).most_common(1)[0][0]


def in_variation(working: Working, variation: int) -> Working:
    others = variations(working) if variation else ()
    return others[(variation - 1) % len(others)] if others else working


@lru_cache(maxsize=2048)
def tree_after(working: Working, hint: Hint | None) -> dict[str, str] | None:
    """The tree as far as this hint reveals it; all of it for None."""
    if hint and hint.kind == "asked":
        return None
    revealed = Revealed(hint.number, hint.number - (hint.kind == "formula")) if hint else None
    svg = draw(working.measures, None if hint == hints_of(working)[-1] else revealed)
    return {"svg": svg, "width": re.findall(r'width="([\d.]+)pt"', svg)[0]}


def teaching_of(working: Working) -> dict[str, Any]:
    """What the hints' templates draw on."""
    language, steps = working.problem.language, working.steps
    needed, needless = numbers_of(working)
    return {
        "working": working,
        "pieces": pieces_of(working.problem, Links(working.problem, steps)),
        "hints": hints_of(working),
        "question": question_of(working),
        "needed": needed,
        "needless": needless,
        "sought": [sought(step, language) if step.nodes else None for step in steps],
        "cards": [card_of(variant_of(step.nodes[0]), language) if step.nodes else None for step in steps],
    }


def problem_page(lesson: Lesson, problem: Published, home: str, attempt: Attempt, verdict: Verdict | None) -> str:
    """`home` is the address of the lesson."""
    working = in_variation(problem.working, attempt.variation)
    hints = hints_of(working)
    is_right = bool(verdict and verdict.kind == "right")
    shown = hints[: attempt.hints]
    is_done = is_right or shown == hints
    following = lesson.problems[lesson.problems.index(problem) + 1 :]
    return render(
        "student/problem.html",
        working.problem.language,
        lesson=lesson,
        problem=problem,
        home=home,
        following=following[0] if following else None,
        attempt=attempt,
        verdict=verdict,
        teaching=teaching_of(working),
        shown=[hint for hint in hints if hint.kind == "step"] if is_right else shown,
        is_right=is_right,
        is_done=is_done,
        tree=tree_after(working, None if is_done else shown[-1]) if shown or is_done else None,
        has_variations=is_done and bool(variations(problem.working)),
    )


def set_page(lesson: Lesson, home: str, page: int) -> str:
    pages = -(-len(lesson.problems) // LISTED)
    page = min(max(page, 1), pages)
    listed = lesson.problems[(page - 1) * LISTED : page * LISTED]
    language = main_language([item.working.text for item in listed])
    return render("student/set.html", language, lesson=lesson, listed=listed, home=home, page=page, pages=pages)
