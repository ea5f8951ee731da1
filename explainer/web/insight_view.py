"""The “Why this step?” panel."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from explainer.steps import Step
from explainer.templates import render
from model.symbolic.language import HAN
from model.symbolic.quantities import Problem

if TYPE_CHECKING:
    from model.insight import Insight

_WORD = re.compile(rf"[{HAN}]|[$\d][\d.,/]*\d%?|[^\W{HAN}]+%?|\S")
_NAMED = 5


def _words(problem: Problem, insight: Insight) -> list[tuple[str, float]]:
    """The encoder's text in words, each with its trailing space, and its attention against the strongest's."""
    text, words = problem.encoder_text, []
    for word in _WORD.finditer(text):
        share = sum(weight for (start, end), weight in insight.attention if word.start() < end <= word.end() > start)
        words.append((word[0] + " " * text.startswith(" ", word.end()), share))
    strongest = max(share for _, share in words) or 1
    return [(word, share / strongest) for word, share in words]


def insight_view(insight: Insight | None, problem: Problem, step: Step, number: int, language: str = "en") -> str:
    words = _words(problem, insight) if insight else []
    strongest = sorted((item for item in words if re.search(r"\w", item[0])), key=lambda item: -item[1])[:_NAMED]
    return render(
        "insight.html",
        language,
        insight=insight,
        problem=problem,
        step=step,
        number=number,
        words=words,
        strongest=dict.fromkeys(word.strip() for word, _ in strongest),
    )
