"""Draws the tree as SVG with Graphviz."""

import re
import textwrap
import threading
import unicodedata
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import graphviz
import pygraphviz

from explainer.links import Links, colours
from explainer.steps import steps_of
from explainer.values import amount_of, digits_of
from explainer.wording import say
from model.symbolic.catalogue import Variant, variant_of
from model.symbolic.measures import Measures
from model.symbolic.printing import SIGNS, to_text
from model.symbolic.tree import Node

_SVG = "http://www.w3.org/2000/svg"
_FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"
_INK, _SOFT_INK, _ACCENT, _LINE = "#1c2433", "#475266", "#4338ca", "#a9b2c3"
_OPERATOR_WORDS = SIGNS | {"ceil": "round up", "floor": "round down", "mod": "remainder", "gcd": "gcd", "lcm": "lcm"}
# For each kind of line: its font size, its weight, its height, and its colour.
_STYLES = {
    "sign": (18, 700, 21, _ACCENT),
    "formula": (12, 400, 15, _SOFT_INK),
    "value": (15, 700, 21, _INK),
    "role": (11.5, 400, 14, _SOFT_INK),
}
_PADDING = 8
_layout_lock = threading.Lock()  # Graphviz keeps global state

ElementTree.register_namespace("", _SVG)


@dataclass(frozen=True)
class _Box:
    kind: str  # "step", "inherited", "quantity" or "constant"
    lines: list[tuple[str, str]]  # style and text
    key: str
    fill: str = "#ffffff"
    border: str = _LINE
    number: int | None = None

    @property
    def size(self) -> tuple[float, float]:
        """In points. Graphviz has no fonts to measure with, so the width is an estimate that errs on the wide side."""
        width = max(_ems(text, is_bold=_STYLES[style][1] > 400) * _STYLES[style][0] for style, text in self.lines)
        return max(44, width + 2 * _PADDING), sum(_STYLES[style][2] for style, _ in self.lines) + 2 * _PADDING


@dataclass(frozen=True)
class Revealed:
    """How far a student has come: the first so many steps show their formulas, and their results."""

    formulas: int
    results: int


def _ems(text: str, is_bold: bool = False) -> float:
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.66 if is_bold else 0.56 for letter in text)


def _wrapped(style: str, text: str, width: int) -> list[tuple[str, str]]:
    width = width if _ems(text) <= 0.57 * len(text) else width * 2 // 3
    return [(style, line) for line in textwrap.wrap(text, width, break_long_words=False)]


def _box(node: Node, above: Variant | None, step: int | None, measures: Measures, links: Links) -> _Box:
    language = measures.problem.language
    if not node.children:
        role = _wrapped("role", above.name_of(node.concept, language), 14) if above and node.concept else []
        lines = [("value", amount_of(node, measures)), *role]
        if (index := links.quantity_index(node)) is None:
            return _Box("constant", lines, f"s{step}", "#eef1f6")
        return _Box("quantity", lines, f"q{index}", *colours(index))
    sign, variant = ("sign", say(_OPERATOR_WORDS[node.op], language)), variant_of(node)
    if node.inherited:
        within = _wrapped(
            "formula", say("part of: {formula}", language, formula=variant.formula.names[language].lower()), 20
        )
        return _Box("inherited", [sign, *within, ("value", digits_of(node, measures))], f"s{step}")
    subject, right_side = variant.wording(language).split(" = ")
    formula = _wrapped("formula", f"{subject} =", 26) + _wrapped("formula", right_side, 26)
    return _Box("step", [sign, *formula, ("value", amount_of(node, measures))], f"s{step}", border=_ACCENT, number=step)


def _veiled(box: _Box, step: int | None, revealed: Revealed | None) -> _Box:
    if not (revealed and step and box.kind in ("step", "inherited")) or step <= revealed.results:
        return box
    return replace(box, lines=[*(box.lines[:-1] if step <= revealed.formulas else []), ("value", "?")])


def _lay_out(measures: Measures, links: Links, revealed: Revealed | None) -> tuple[str, list[_Box]]:
    graph = graphviz.Digraph(
        graph_attr={"bgcolor": "transparent", "ordering": "out", "nodesep": "0.2", "ranksep": "0.36", "pad": "0.17"},
        node_attr={"shape": "box", "style": "rounded,filled", "fixedsize": "true", "penwidth": "1.5", "label": ""},
        edge_attr={"dir": "none", "color": _LINE, "penwidth": "1.5"},
    )
    boxes: list[_Box] = []

    def add(node: Node, above: Variant | None, step: int | None) -> str:
        step = links.step_numbers.get(node, step)
        name, box = f"n{len(boxes)}", _veiled(_box(node, above, step, measures, links), step, revealed)
        boxes.append(box)
        width, height = (f"{points / 72:.3f}" for points in box.size)
        graph.node(name, width=width, height=height, fillcolor=box.fill, color=box.border)
        for child in node.children:
            graph.edge(name, add(child, variant_of(node), step))
        return name

    add(measures.tree, None, None)
    with _layout_lock:
        return pygraphviz.AGraph(string=graph.source).draw(format="svg", prog="dot").decode(), boxes


def _write_text(group: ElementTree.Element, box: _Box) -> None:
    """Graphviz gives a label one font, so the lines are set here, inside the outline that it drew."""
    outline = [float(number) for number in re.findall(r"-?[\d.]+", group[0].attrib["d"])]
    left, right, top = min(outline[::2]), max(outline[::2]), min(outline[1::2])

    def text(content: str, x: float, y: float, size: float, weight: int, colour: str, role: str) -> None:
        attributes = {
            "class": role,
            "x": f"{x:.1f}",
            "y": f"{y:.1f}",
            "font-size": str(size),
            "font-weight": str(weight),
        }
        ElementTree.SubElement(group, f"{{{_SVG}}}text", attributes, fill=colour).text = content

    y = top + _PADDING
    for style, content in box.lines:
        size, weight, height, colour = _STYLES[style]
        text(content, (left + right) / 2, y + height / 2 + size * 0.35, size, weight, colour, style)
        y += height
    if box.number:
        ElementTree.SubElement(
            group, f"{{{_SVG}}}circle", cx=f"{left + 2:.1f}", cy=f"{top + 2:.1f}", r="10", fill=_ACCENT
        )
        text(str(box.number), left + 2, top + 6.2, 12, 700, "#ffffff", "number")


def draw(measures: Measures, revealed: Revealed | None = None) -> str:
    """The tree as an `<svg>` element, which also stands alone as a file."""
    links = Links(measures.problem, steps_of(measures))
    drawing, boxes = _lay_out(measures, links, revealed)
    label = "The tree of the working so far" if revealed else "Tree of {expression}"
    svg = ElementTree.fromstring(drawing)
    svg.attrib |= {
        "role": "img",
        "aria-label": say(label, measures.problem.language, expression=to_text(measures.tree)),
        "font-family": _FONT,
        "text-anchor": "middle",
    }
    for group in list(svg.iter(f"{{{_SVG}}}g")):
        del group.attrib["id"]
        name = group.findtext(f"{{{_SVG}}}title", "")
        group[:] = [child for child in group if not child.tag.endswith("title")]  # it would show as a tooltip
        if group.get("class") == "node":
            box = boxes[int(name.removeprefix("n"))]
            group.attrib |= {"class": f"node {box.kind}", "data-key": box.key, "data-lights": links.lights(box.key)}
            _write_text(group, box)
    return ElementTree.tostring(svg, encoding="unicode")
