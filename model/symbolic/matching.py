"""Finds the formulas that fit a bare expression, whatever the order and grouping of its + and ×."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product

from model.symbolic.binding import same_number
from model.symbolic.catalogue import Variant, catalogue
from model.symbolic.tree import COMMUTATIVE, Node, chain, operands, reading_order, solution_key

Arguments = dict[str, Node]
Fit = tuple[Variant, tuple[Node, ...]]
MAX_REORDERED = 4  # the groupings of a longer sum or product are too many, so it is taken as written


def _groupings(pattern: Node, node: Node) -> Iterator[list[Node]]:
    """Ways to deal a node's operands out to a pattern's. Only a concept can take several."""
    slots, parts = operands(pattern), operands(node)
    if node.op not in COMMUTATIVE:
        yield parts
    elif len(parts) > MAX_REORDERED:
        if (first := len(parts) - len(slots) + 1) > 0:
            yield [chain(node.op, parts[:first]), *parts[first:]]
    else:
        for owners in product(range(len(slots)), repeat=len(parts)):
            if len(set(owners)) == len(slots):
                yield [
                    chain(node.op, [part for part, owner in zip(parts, owners, strict=True) if owner == slot])
                    for slot in range(len(slots))
                ]


def _match(pattern: Node, node: Node, known: Arguments) -> Iterator[Arguments]:
    if pattern.concept:
        if pattern.concept not in known or solution_key(known[pattern.concept]) == solution_key(node):
            yield {pattern.concept: node} | known
    elif not pattern.children:
        if same_number(pattern, node):
            yield known
    elif pattern.op == node.op:
        for grouping in _groupings(pattern, node):
            found = [known]
            for slot, part in zip(operands(pattern), grouping, strict=True):
                found = [more for arguments in found for more in _match(slot, part, arguments)]
            yield from found


def _powers_multiplied_out(node: Node) -> Node:
    children = tuple(map(_powers_multiplied_out, node.children))
    if node.op == "^" and children[1].value in (2, 3):
        return chain("*", [children[0]] * int(children[1].value))
    return replace(node, children=children)


@cache
def _patterns(variant: Variant) -> list[Node]:
    """The variant's shape, and the same with r × r for r²."""
    return list(dict.fromkeys((variant.shape, _powers_multiplied_out(variant.shape))))


def in_slot_order(variant: Variant, arguments: Arguments) -> tuple[Node, ...]:
    """The arguments in the order of the variant's inputs; those of like-named concepts in reading order."""
    if len({variant.name_of(concept) for concept in arguments}) == len(arguments):
        return tuple(arguments[concept] for concept in variant.inputs)
    alike: dict[str, list[Node]] = {}
    for concept in sorted(variant.inputs, key=lambda concept: reading_order(arguments[concept])):
        alike.setdefault(variant.name_of(concept), []).append(arguments[concept])
    return tuple(alike[variant.name_of(concept)].pop(0) for concept in variant.inputs)


def fitting_among(variants: Iterable[Variant], node: Node) -> list[Fit]:
    """Each of the variants whose shape this subtree has, with its arguments in slot order."""
    found: dict[tuple[str, ...], Fit] = {}
    for variant in variants:
        for arguments in (match for pattern in _patterns(variant) for match in _match(pattern, node, {})):
            ordered = in_slot_order(variant, arguments)
            found.setdefault((variant.id, *map(solution_key, ordered)), (variant, ordered))
    return list(found.values())


@lru_cache(maxsize=4096)
def fitting_variants(node: Node, language: str = "en") -> list[Fit]:
    """Those of the catalogue."""
    return fitting_among(catalogue(language).values(), node)
