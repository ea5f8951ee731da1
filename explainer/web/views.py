"""The HTML parts of the teacher's page. The templates escape all text."""

import json
import re
from dataclasses import asdict
from functools import cache
from html import escape

from explainer.drawing import draw
from explainer.engine import Engine
from explainer.formula_browser import entries
from explainer.links import Links, pieces_of
from explainer.steps import steps_of
from explainer.templates import render
from explainer.templates import script as script
from explainer.wording import say
from explainer.working import Working
from model.corrections.store import Store
from model.result import Result
from model.symbolic.answer import answer_of
from model.symbolic.catalogue import variant_of
from model.symbolic.matching import Fit
from model.symbolic.measures import Measures
from model.symbolic.printing import leaf_text, to_mathml, to_text
from model.symbolic.tree import Node

TITLE = "Word Problem Explainer"
_LISTED = 100


def result_view(
    result: Result,
    chosen_step: int | None = None,
    is_unsaved: bool = False,
    was_saved: bool = False,
    language: str = "en",
) -> str:
    problem = result.problem
    measures = Measures(result.tree, problem) if result.tree else None
    steps = steps_of(measures, result.sentences) if measures else []
    links = Links(problem, steps)
    tree = draw(measures) if measures else ""
    if chosen_step is not None:
        key = f'data-key="s{chosen_step + 1}"'
        tree = tree.replace(f'step" {key}', f'step chosen" {key}')
    width = re.search(r'width="([\d.]+)pt"', tree)
    return render(
        "result.html",
        language,
        working=result.tree and json.dumps(asdict(Working.of(result.tree, problem))),
        result=result,
        is_unsaved=is_unsaved,
        was_saved=was_saved,
        pieces=pieces_of(problem, links),
        links=links,
        steps=steps,
        tree=tree,
        tree_width=width and width[1],
        answer=measures and answer_of(measures),
        expression=result.tree and to_mathml(result.tree),
        checks_passed=all(check.result != "failed" for check in result.checks),
        others=[
            (to_mathml(other.tree), answer_of(Measures(other.tree, problem)).text) for other in result.alternatives
        ],
    )


def notice_view(
    message: str, progress: tuple[int, int] | None = None, share: float | None = None, language: str = "en"
) -> str:
    return render("notice.html", language, message=message, progress=progress, share=share)


def feedback_view(
    message: str | None, is_error: bool = False, typo: tuple[str, int] | None = None, language: str = "en"
) -> str:
    """`typo` is a typed text, with the position to point at."""
    return render("feedback.html", language, message=message, is_error=is_error, typo=typo) if message else ""


def fit_label(fit: Fit, language: str = "en") -> str:
    """`total cost = unit price [1.25] × quantity [6]`"""
    variant, arguments = fit
    values = dict(zip(variant.inputs, arguments, strict=True))

    def word(leaf: Node) -> str:
        return (
            f"{variant.name_of(leaf.concept, language)} [{to_text(values[leaf.concept])}]"
            if leaf.concept
            else leaf_text(leaf)
        )

    return f"{variant.name_of(variant.unknown, language)} = {to_text(variant.shape, word)}"


def corrections_view(store: Store, query: str, language: str = "en") -> str:
    stored, rows = store.corrections(), []
    for number, item in stored.items():
        steps = item.solved.steps() if isinstance(item.solved, Node) else []
        formulas = ", ".join(dict.fromkeys(variant_of(step).formula.names[language] for step in steps))
        searched = f"{item.text} {item.expression} {formulas} {' '.join(item.sentences.values())}".casefold()
        if all(word in searched for word in query.casefold().split()):
            rows.append((number, item, formulas))
    heading = say("1 correction" if len(stored) == 1 else "{count:,} corrections", language, count=len(stored))
    heading += say(", {count:,} found", language, count=len(rows)) if query.strip() else ""
    heading += say(", the newest {count} shown", language, count=_LISTED) if len(rows) > _LISTED else ""
    return render(
        "corrections.html", language, heading=heading, stored=stored, rows=rows[:_LISTED], formulas=store.formulas()
    )


@cache
def formulas_view(language: str) -> str:
    return render("formulas.html", language, entries=entries(language))


def device_view(engine: Engine, language: str = "en") -> str:
    device = engine.device_in_use
    return escape(say("The solver runs on: {device}", language, device=device)) if device else ""


def loading_view(engine: Engine, language: str = "en") -> str:
    if engine.failure:
        return notice_view(engine.failure, language=language)
    if progress := engine.downloaded:
        return notice_view("Downloading the language encoder. This happens only once.", progress, language=language)
    return (
        ""
        if engine.ready and not engine.is_loading
        else notice_view("Starting the solver. You can paste a problem meanwhile.", language=language)
    )
