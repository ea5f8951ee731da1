"""“Try another like it”: the same story with other numbers, chosen so that it stays as sensible as it was."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations

from explainer.lessons.numbers import alternatives, fixed_values, respelt
from explainer.working import Working
from model.errors import InputError
from model.symbolic.amounts import is_short_decimal
from model.symbolic.arithmetic import UndefinedValue, Value, evaluate
from model.symbolic.binding import unexplained_numbers
from model.symbolic.catalogue import variant_of
from model.symbolic.quantities import read_problem
from model.symbolic.tree import Node

VARIATIONS = 12
_MOST_TRIES = 2500
_TRIANGLES = ("triangle_perimeter", "isosceles_perimeter", "quadrilateral_perimeter")
Changes = dict[Fraction, Fraction]  # equal numbers change together, so it does not matter which one a leaf means


def _kind(value: Value) -> tuple[bool, ...]:
    return value > 0, value == 0, value >= 1, value == 1


def _is_as_tidy(new: Value, old: Value) -> bool:
    """Whole where it was whole, with no more decimal places, and with something left over where there was."""
    if old % 1 == 0 or new % 1 == 0:
        return old % 1 == new % 1
    return all(is_short_decimal(new, places) for places in (2, 4) if is_short_decimal(old, places))


def _closes(step: Node) -> bool:
    """Whether these sides make a shape: none as long as the others together."""
    variant = variant_of(step)
    sizes = {key: evaluate(node) for key, node in (step.arguments() | {variant.unknown: step}).items()}
    perimeter = sizes.pop(variant.formula.subject)
    return all(2 * side < perimeter for side in sizes.values())


class _Search:
    def __init__(self, working: Working) -> None:
        self.working, self.tree, self.problem = working, working.tree, working.problem
        used = {leaf.span for leaf in self.tree.leaves()}
        self.used = {item.value for item in self.problem.quantities if item.span in used}
        self.unused = {item.value for item in self.problem.quantities} - self.used
        fixed = fixed_values(working) | self._tied_to_unused_numbers()
        self.choices = {
            item.value: choices
            for item in self.problem.quantities
            if item.value in self.used - fixed and (choices := alternatives(item, self.problem))
        }
        self.before = [evaluate(node) for node in self.tree.walk() if node.children]

    def _tied_to_unused_numbers(self) -> set[Fraction]:
        """In "30 pupils, 12 boys and 18 girls", the 30 must stay true even if it is not needed."""
        tied: set[Fraction] = set()
        for a, b, c in permutations(self.used | self.unused, 3) if self.unused else ():
            tied |= {a, b, c} if c in (a + b, a * b) and {a, b, c} & self.unused and 1 not in (a, b) else set()
        for node in self.tree.walk():
            if node.children and evaluate(node) in self.unused:
                tied |= {item.value for leaf in node.leaves() if (item := self.problem.quantity_at(leaf))}
        return tied

    def changed_tree(self, changes: Changes) -> Node:
        def changed(leaf: Node) -> Node:
            quantity = self.problem.quantity_at(leaf)
            is_changed = quantity and quantity.value in changes
            return (
                replace(leaf, value=leaf.value * changes[quantity.value] / quantity.value)
                if quantity and is_changed
                else leaf
            )

        return self.tree.map_leaves(changed)

    def is_sensible(self, changes: Changes) -> bool:
        if any(changes.get(a, a) >= changes.get(b, b) for a, b in combinations(sorted(self.used | self.unused), 2)):
            return False  # "longer", "the largest" and "of them" stay true
        tree = self.changed_tree(changes)
        try:
            after = [evaluate(node) for node in tree.walk() if node.children]
        except UndefinedValue:
            return False
        bounds = [*self.unused, *map(Fraction, _ceilings(self.working))]
        for new, old in zip(after, self.before, strict=True):
            if (
                _kind(new) != _kind(old)
                or not _is_as_tidy(new, old)
                or any((new <= at) != (old <= at) for at in bounds)
            ):
                return False
        shapes = [step for step in tree.steps() if variant_of(step).formula.id in _TRIANGLES]
        return after[-1] != self.before[-1] and all(map(_closes, shapes))

    def tries(self, chance: random.Random) -> Iterator[Changes]:
        """Most numbers at random, and then one of them through all its choices, to find what divides evenly."""
        while True:
            share = chance.choice((1, 1, 0.5))
            changes = {old: chance.choice(new) for old, new in self.choices.items() if chance.random() < share}
            if chance.random() < 0.2:
                factor = chance.choice((2, Fraction(3, 2), Fraction(1, 2)))
                changes = {old: old * factor for old in changes if old * factor in self.choices[old]}
            last = chance.choice(list(self.choices))
            for new in chance.sample(self.choices[last], min(40, len(self.choices[last]))):
                yield changes | {last: new}

    def rewritten(self, changes: Changes) -> Working | None:
        """None if the new text would not be read as it is meant."""
        text = self.problem.text
        for item in reversed(self.problem.quantities):
            if item.value in changes:
                before, after = text[: item.span[0]], text[item.span[1] :]
                written = respelt(item, changes[item.value])
                article = "n" if re.match(r"\D?(?:8|1[18](?:,\d{3})*(?!\d))", written) else ""
                text = re.sub(r"\b([Aa])n? $", rf"\1{article} ", before) + written + after
        try:
            problem = read_problem(text, self.problem.mends)
        except InputError:
            return None
        old, new = self.problem.quantities, problem.quantities
        if [changes.get(item.value, item.value) for item in old] != [item.value for item in new]:
            return None
        spans = {before.span: after.span for before, after in zip(old, new, strict=True)}
        tree = self.changed_tree(changes).map_leaves(lambda leaf: replace(leaf, span=leaf.span and spans[leaf.span]))
        return Working.of(tree, problem)  # without the teacher's sentences, which name the old numbers


def _ceilings(working: Working) -> list[int]:
    """Sizes that a result should not cross: 100 for a score or a percentage, 180 for an angle."""
    text = working.problem.clean_text
    signs = {
        100: r"%|percent|score|mark|\bold\b|百分|分数|成绩|考|岁",
        90: "°|degree|角",
        180: "°|degree|角",
        360: "°|degree|角",
    }
    return [size for size, pattern in signs.items() if re.search(pattern, text)]


@lru_cache(maxsize=512)
def variations(working: Working) -> tuple[Working, ...]:
    """Always the same ones for a problem. There are none where no number can be changed safely."""
    search = _Search(working)
    if not (search.choices and working.tree.children) or unexplained_numbers(working.tree):
        return ()
    found: dict[Value, Working] = {}
    chance, budget = random.Random(working.digest), iter(range(_MOST_TRIES))
    while len(found) < VARIATIONS:
        tried = (changes for changes, _ in zip(search.tries(chance), budget, strict=False))
        if not (changes := next(filter(search.is_sensible, tried), None)):
            break
        if other := search.rewritten(changes):
            found.setdefault(evaluate(other.tree), other)
    return tuple(found.values())
