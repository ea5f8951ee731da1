"""What ties the problem, the tree and the steps together: shared colours, and which parts light up together."""

from typing import Any

from explainer.steps import Step
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node

# Pale fills under dark ink, so that one palette serves both themes: (fill, border).
PALETTE = (
    ("#cfe3ff", "#3b7ddd"),
    ("#ffe2b8", "#d98412"),
    ("#c9f0d6", "#2c9c5a"),
    ("#fbd3e6", "#d14a8c"),
    ("#e2d8ff", "#7f5fe0"),
    ("#c4eef2", "#1b9aa8"),
    ("#f6f0ae", "#a89a10"),
    ("#ffd5cc", "#dd5b40"),
)


def colours(quantity_index: int) -> tuple[str, str]:
    return PALETTE[quantity_index % len(PALETTE)]


class Links:
    """Each step has a key such as `s1`, and each quantity one such as `q0`."""

    def __init__(self, problem: Problem, steps: list[Step]) -> None:
        self._indexes = {quantity.span: index for index, quantity in enumerate(problem.quantities)}
        self.step_numbers = {node: number for number, step in enumerate(steps, 1) for node in step.nodes}
        self._pairs = {
            (f"s{number}", f"q{index}")
            for node, number in self.step_numbers.items()
            for leaf in _own_leaves(node)
            if (index := self.quantity_index(leaf)) is not None
        }

    def quantity_index(self, leaf: Node) -> int | None:
        return self._indexes[leaf.span] if leaf.span else None

    def lights(self, key: str) -> str:
        """The key, and those of a step's numbers or of a number's steps."""
        return " ".join(sorted({key}.union(*(pair for pair in self._pairs if key in pair))))


def _own_leaves(node: Node) -> list[Node]:
    """The leaves that this step uses itself, not through an earlier one."""
    if not node.children:
        return [node]
    return [leaf for child in node.children if not child.is_step for leaf in _own_leaves(child)]


def pieces_of(problem: Problem, links: Links) -> list[dict[str, Any]]:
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
