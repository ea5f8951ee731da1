"""The HTML parts of the teacher's page. The templates escape all text."""

import re
from typing import Any

from jinja2 import Environment, FileSystemLoader

from explainer.drawing import draw
from explainer.engine import Engine
from explainer.links import Links, colours
from explainer.steps import steps_of
from model.corrections.store import Store, counted
from model.paths import ASSETS
from model.result import Result
from model.symbolic.answer import answer_of
from model.symbolic.catalogue import variant_of
from model.symbolic.matching import Fit
from model.symbolic.measures import Measures
from model.symbolic.printing import leaf_text, to_mathml, to_text
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node

_LISTED = 100
_templates = Environment(loader=FileSystemLoader(ASSETS / "web"), autoescape=True, trim_blocks=True, lstrip_blocks=True)


def _pieces(problem: Problem, links: Links) -> list[dict[str, Any]]:
    """The pasted text, cut at its quantities."""
    pieces: list[dict[str, Any]] = []
    done = 0
    for index, quantity in enumerate(problem.quantities):
        start, end = quantity.span
        key = f"q{index}"
        pieces.append({"text": problem.text[done:start]})
        pieces.append(
            {
                "text": problem.text[max(start, done) : end],
                "key": key,
                "lights": links.lights(key),
                "colours": colours(index),
            }
        )
        done = end
    return [*pieces, {"text": problem.text[done:]}]


def script(name: str) -> str:
    return (ASSETS / "web" / name).read_text("utf-8")


def result_view(
    result: Result, chosen_step: int | None = None, is_unsaved: bool = False, was_saved: bool = False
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
    return _templates.get_template("result.html").render(
        result=result,
        is_unsaved=is_unsaved,
        was_saved=was_saved,
        pieces=_pieces(problem, links),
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


def notice_view(message: str, progress: tuple[int, int] | None = None, share: float | None = None) -> str:
    return _templates.get_template("notice.html").render(message=message, progress=progress, share=share)


def feedback_view(message: str | None, is_error: bool = False, typo: tuple[str, int] | None = None) -> str:
    """`typo` is a typed text, with the position to point at."""
    template = _templates.get_template("feedback.html")
    return template.render(message=message, is_error=is_error, typo=typo) if message else ""


def fit_label(fit: Fit) -> str:
    """`total cost = unit price [1.25] × quantity [6]`"""
    variant, arguments = fit
    values = dict(zip(variant.inputs, arguments, strict=True))

    def word(leaf: Node) -> str:
        return f"{variant.name_of(leaf.concept)} [{to_text(values[leaf.concept])}]" if leaf.concept else leaf_text(leaf)

    return f"{variant.name_of(variant.unknown)} = {to_text(variant.shape, word)}"


def corrections_view(store: Store, query: str) -> str:
    stored, rows = store.corrections(), []
    for number, item in stored.items():
        steps = item.solved.steps() if isinstance(item.solved, Node) else []
        formulas = ", ".join(dict.fromkeys(variant_of(step).formula.names["en"] for step in steps))
        searched = f"{item.text} {item.expression} {formulas} {' '.join(item.sentences.values())}".casefold()
        if all(word in searched for word in query.casefold().split()):
            rows.append((number, item, formulas))
    heading = counted(len(stored), "correction") + (f", {len(rows):,} found" if query.strip() else "")
    heading += f", the newest {_LISTED} shown" if len(rows) > _LISTED else ""
    return _templates.get_template("corrections.html").render(
        heading=heading, stored=stored, rows=rows[:_LISTED], formulas=store.formulas()
    )


def loading_view(engine: Engine) -> str:
    if engine.failure:
        return notice_view(engine.failure)
    if progress := engine.downloaded:
        return notice_view("Downloading the language encoder. This happens only once.", progress)
    return "" if engine.ready else notice_view("Starting the solver. You can paste a problem meanwhile.")
