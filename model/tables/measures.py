"""The papers' measures, for one problem at a time. docs/tables.md says where they differ from the papers' own."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from model.ranking import Beam
from model.symbolic.arithmetic import UndefinedValue, evaluate
from model.symbolic.chinese.reading import ASKS_PERCENT
from model.symbolic.quantities import Problem
from model.symbolic.tree import COMMUTATIVE, Node, chain, number, solution_key


def likeliest(beam: Beam) -> Node | None:
    """The likeliest tree of the likeliest value. No check or calibration helps, since the baseline can have none."""
    chances: dict[str, float] = {}
    trees: dict[str, Node] = {}
    for tree, chance in beam.solutions:
        if isinstance(tree, Node):
            with suppress(UndefinedValue):
                value = f"{float(evaluate(tree)):.10g}"
                chances[value] = chances.get(value, 0) + chance
                trees.setdefault(value, tree)
    return trees[max(chances, key=chances.__getitem__)] if trees else None


def as_a_share(tree: Node, problem: Problem) -> Node:
    """Without our last step for "what percent", which the Chinese data sets do not have."""
    is_scaled = (
        problem.language == "zh" and tree.op == "*" and (tree.children[1].value, tree.children[1].span) == (100, None)
    )
    return tree.children[0] if is_scaled and re.search(ASKS_PERCENT, problem.clean_text) else tree


def in_their_terms(tree: Node) -> Node:
    """With π as its value and r² as r × r."""
    if not tree.children:
        return number(tree.value.limit_denominator(10**6))
    children = tuple(map(in_their_terms, tree.children))
    if tree.op == "^" and children[1].value in (2, 3):
        product = chain("*", [children[0]] * int(children[1].value))
        return replace(product, variant=tree.variant, inherited=tree.inherited, formulas=tree.formulas)
    return replace(tree, children=children)


def paired_formulas(gold: Node, ours: Node, at_every_operator: bool) -> list[tuple[Collection[str], str | None]]:
    """For each operator of `gold`: the formulas that cover its label, and ours at the same subtree.

    FOMAS labels a formula's top operator alone, and InterMWP every operator of it.
    """
    named = {
        solution_key(node): node.variant.partition(".")[0]
        for node in in_their_terms(ours).walk()
        if node.variant and (at_every_operator or not node.inherited)
    }

    def pairs(node: Node, above: str | None) -> list[tuple[Collection[str], str | None]]:
        if not node.children:
            return []
        formula = named.get(solution_key(node), above if at_every_operator else None)  # we may group it otherwise
        return [(node.formulas, formula), *(pair for child in node.children for pair in pairs(child, formula))]

    return pairs(in_their_terms(gold), None)


def agrees(covering: Collection[str], ours: str | None, listed: set[str]) -> bool:
    return ours in covering if listed.intersection(covering) else ours not in listed


def selection_counts(gold: Node, ours: Node, listed: set[str]) -> Counter[str]:
    """Over every node, as in FOMAS: a leaf has no formula, and is always right."""
    counts = Counter({"nodes": len(list(gold.walk()))})
    for covering, formula in paired_formulas(gold, ours, at_every_operator=False):
        is_right, is_labelled = agrees(covering, formula, listed), bool(listed.intersection(covering))
        counts.update(wrong=not is_right, labelled=is_labelled, named=formula in listed, found=is_right and is_labelled)
    return counts


def first_miss(gold: Node, ours: Node) -> Node | None:
    """The first node of `gold`, from the top, where our tree has another symbol."""
    if solution_key(gold) == solution_key(ours):
        return None
    if gold.op != ours.op or not gold.children:
        return gold
    children = ours.children
    if gold.op in COMMUTATIVE and _likeness(gold.children, children[::-1]) > _likeness(gold.children, children):
        children = children[::-1]
    return next(filter(None, map(first_miss, gold.children, children)), None)


def _likeness(these: Sequence[Node], those: Sequence[Node]) -> int:
    return sum(2 * (solution_key(a) == solution_key(b)) + (a.op == b.op) for a, b in zip(these, those, strict=True))


def logic_share(accepted: Sequence[Node], ours: Node, listed: set[str]) -> float | None:
    """InterMWP: the share of operators with the right formula. None unless ours is an accepted solution."""
    key, shares = solution_key(in_their_terms(ours)), []
    for gold in accepted:
        if solution_key(in_their_terms(gold)) == key:
            agreeing = [agrees(*pair, listed) for pair in paired_formulas(gold, ours, at_every_operator=True)]
            shares.append(sum(agreeing) / len(agreeing) if agreeing else 1)
    return max(shares, default=None)


def chance_of_such_a_gap(these: str, those: str) -> float:
    """McNemar's exact test on two runs' outcomes, each a 1 or a 0 for every problem."""
    gains, losses = (sum(pair == kind for pair in zip(these, those, strict=True)) for kind in (("1", "0"), ("0", "1")))
    tail = sum(math.comb(gains + losses, count) for count in range(min(gains, losses) + 1))
    return min(1.0, 2 * tail / 2 ** (gains + losses))
