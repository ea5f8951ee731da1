"""What a tree does with each of the problem's numbers, in terms that do not depend on how its sums are grouped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from model.symbolic.tree import Node

EFFECTS = ("unused", "raises the answer", "lowers the answer", "mixed")
# Where two numbers meet, and whether each is added or subtracted there, or a factor or a divisor.
RELATIONS = ("unrelated", "+a+b", "+a-b", "-a+b", "-a-b", "*a*b", "*a/b", "/a*b", "/a/b", "other")
UNKNOWN = -100  # torch's `ignore_index`

_INVERSE = {"+": "-", "*": "/"}
_CHAIN_OF = {"+": "+", "-": "+", "*": "*", "/": "*"}


class _Turn(NamedTuple):
    """From a whole sum or product, or any other operator, to one of its operands."""

    place: int
    op: str  # + or - for a term, * or / for a factor


@dataclass(frozen=True)
class Roles:
    """Places in EFFECTS and RELATIONS. UNKNOWN where a number of equal value may be the one meant."""

    effects: list[int]
    relations: list[list[int]]


def _operands(node: Node, chain: str, inverted: bool = False) -> Iterator[tuple[str, Node]]:
    if _CHAIN_OF.get(node.op) != chain:
        yield _INVERSE[chain] if inverted else chain, node
        return
    yield from _operands(node.children[0], chain, inverted)
    yield from _operands(node.children[1], chain, inverted != (node.op != chain))


def _paths(node: Node, path: tuple[_Turn, ...] = ()) -> Iterator[tuple[Node, tuple[_Turn, ...]]]:
    if not node.children:
        yield node, path
        return
    chain = _CHAIN_OF.get(node.op)
    parts = _operands(node, chain) if chain else ((node.op, child) for child in node.children)
    for place, (op, part) in enumerate(parts):
        yield from _paths(part, (*path, _Turn(place, op)))


def _effect(paths: Sequence[tuple[_Turn, ...]]) -> int:
    """For positive numbers."""
    lowers = {sum(turn.op in "-/" for turn in path) % 2 for path in paths}
    if len(lowers) > 1 or any(turn.op in ("mod", "gcd", "lcm") for path in paths for turn in path):
        return EFFECTS.index("mixed")
    return 1 + lowers.pop() if lowers else 0


def _relation(paths: Sequence[tuple[_Turn, ...]], others: Sequence[tuple[_Turn, ...]]) -> int:
    """Numbers that are used several times are taken where they meet lowest in the tree."""
    meetings = [
        next((depth, f"{a.op}a{b.op}b") for depth, (a, b) in enumerate(zip(path, other, strict=False)) if a != b)
        for path, other in product(paths, others)
    ]
    name = max(meetings)[1] if meetings else "unrelated"
    return RELATIONS.index(name if name in RELATIONS else "other")


def roles_in(tree: Node, numbers: Sequence[Node]) -> Roles:
    """The roles of `numbers`, which are the problem's own, in a tree that is bound to that problem."""
    stated = [(leaf, path) for leaf, path in _paths(tree) if leaf.span and leaf.op == "number"]
    paths = [[path for leaf, path in stated if leaf.value == number.value] for number in numbers]
    values = [number.value for number in numbers]
    is_clear = [values.count(value) == 1 or not used for value, used in zip(values, paths, strict=True)]
    rows = range(len(numbers))
    return Roles(
        [_effect(paths[a]) if is_clear[a] else UNKNOWN for a in rows],
        [
            [_relation(paths[a], paths[b]) if a != b and is_clear[a] and is_clear[b] else UNKNOWN for b in rows]
            for a in rows
        ],
    )
