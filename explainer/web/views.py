"""The HTML parts of the teacher's page. The templates escape all text."""

import re
from typing import Any

from jinja2 import Environment, FileSystemLoader

from explainer.drawing import draw
from explainer.engine import Engine
from explainer.links import Links, colours
from explainer.steps import steps_of
from model.paths import ASSETS
from model.result import Result
from model.symbolic.answer import answer_of
from model.symbolic.measures import Measures
from model.symbolic.printing import to_mathml
from model.symbolic.quantities import Problem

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


def result_view(result: Result) -> str:
    problem = result.problem
    measures = Measures(result.tree, problem) if result.tree else None
    steps = steps_of(measures) if measures else []
    links = Links(problem, steps)
    tree = draw(measures) if measures else ""
    width = re.search(r'width="([\d.]+)pt"', tree)
    return _templates.get_template("result.html").render(
        result=result,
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


def notice_view(message: str, progress: tuple[int, int] | None = None) -> str:
    return _templates.get_template("notice.html").render(message=message, progress=progress)


def loading_view(engine: Engine) -> str:
    if engine.failure:
        return notice_view(engine.failure)
    if progress := engine.downloaded:
        return notice_view("Downloading the language encoder. This happens only once.", progress)
    return "" if engine.ready else notice_view("Starting the solver. You can paste a problem meanwhile.")
