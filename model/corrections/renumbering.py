"""Carries a corrected tree over to the same words with other numbers, and says when that is not safe."""

import operator
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, permutations, product

from model.symbolic.arithmetic import UndefinedValue, Value, evaluate
from model.symbolic.binding import constants, readings_of, same_number, unexplained_numbers, with_given_pi
from model.symbolic.catalogue import variant_of
from model.symbolic.quantities import Problem, Quantity
from model.symbolic.question import read_question
from model.symbolic.tree import Node

_MAX_POINTINGS = 256
# Here the numbers' sizes decide which of them are used, or in which order.
_CHOOSES_BY_SIZE = re.compile(
    r"\b(?:range|median|mode|most|least|fewest|best|better|maximum|minimum|(?!interest|forest|harvest|contest)\w{3,}est"
    r"|(?:cheap|larg|small|bigg|great|long|short|tall|old|young|heavi|light|high|low|fast|slow)er(?! than)"
    r"|up to|or more|or less|unless|exceeds?|limit|enough)\b|\b(?:over|under|above|below|than) [$£€]?\d"
    r"|最[多少大小高低长短快慢贵便重轻]|至[多少]|超过|不足|以[上下内]|满\d|够|中位数|众数|相差|合算|划算|便宜"
)
_HINTS_IN_CHINESE = {Fraction(7): "周|星期", Fraction(12): "年", Fraction(24): "天|昼夜", Fraction(60): "时|秒"}


def _meaning(leaf: Node) -> str | None:
    return next((meaning for constant, meaning in constants().items() if same_number(leaf, constant)), None)


def _one_step_from(problem: Problem) -> list[Fraction | None]:
    """What a teacher might work out in the head."""
    pairs = list(permutations([Fraction(1), *(item.value for item in problem.quantities)], 2))
    found = [work(a, b) for a, b in pairs for work in (operator.add, operator.sub, operator.mul)]
    return [*found, *(a / b if b else None for a, b in pairs)]


class Renumbering:
    def __init__(self, tree: Node, old: Problem, new: Problem) -> None:
        self.tree, self.old, self.new = tree, old, new
        self.pairs = list(zip(old.quantities, new.quantities, strict=True))
        used = {reading.span for leaf in tree.leaves() if leaf.span for reading in readings_of(leaf, old)}
        self.unused = [(a, b) for a, b in self.pairs if a.span not in used and a != old.given_pi]
        self.unused_and_changed = [(a, b) for a, b in self.unused if a.value != b.value]

    def is_another_question(self) -> bool:
        if unexplained_numbers(self.tree) or not self.tree.children:  # worked out from the old numbers
            return True
        built_in = {leaf.value for leaf in self.tree.leaves() if not leaf.span}
        asked = {item.value for pair in self.pairs if self._is_in_the_question(pair[0]) for item in pair}
        # An unused number that the question names, as in "jar 2", picks what is asked about.
        return any(a.value in built_in or {a.value, b.value} & asked for a, b in self.unused_and_changed)

    def _is_in_the_question(self, quantity: Quantity) -> bool:
        sentences = re.split(r"(?<=[.?!。]) |，", read_question(self.old).text)
        return any(0 <= quantity.clean_span[0] - self.old.clean_text.find(part) < len(part) for part in sentences)

    def trees(self) -> list[Node]:
        """One for each value, of those that use the most quantities. An expression cannot say which 6 it means."""
        options = list(self._options(self.tree))
        most = max(len(used) for _, used in options)
        by_value: dict[Value, Node] = {}
        for tree in (with_given_pi(tree, self.new) for tree, used in options if len(used) == most):
            try:
                by_value.setdefault(evaluate(tree), tree)
            except UndefinedValue:
                continue
        return list(by_value.values())

    def _options(self, node: Node) -> Iterator[tuple[Node, set[int]]]:
        """Each tree that this one may become, with the quantities that it accounts for."""
        if node.children:
            arguments = node.arguments()
            for choice in islice(product(*map(self._options, arguments.values())), _MAX_POINTINGS):
                trees, used = zip(*choice, strict=True)
                yield variant_of(node).apply(dict(zip(arguments, trees, strict=True))), set().union(*used)
            return
        equal = readings_of(node, self.old) if node.span and node.op != "pi" else []
        for index, (old, new) in enumerate(self.pairs):
            for before, after in zip(old.readings, new.readings, strict=True):
                if before in equal:
                    yield after, {index}
                    if self._may_be_a_constant(node, old):
                        yield replace(node, span=None), {index}
        if not equal or _meaning(node):
            yield replace(node, span=None), set()

    def _may_be_a_constant(self, leaf: Node, quantity: Quantity) -> bool:
        """The 7 of a problem about a week, or the 10 that finds 10%."""
        if not (meaning := _meaning(leaf)):
            return False
        things = re.findall(r"\b(?:in|of) an? (\w{4,})", meaning)
        is_hinted = any(
            re.search(rf"\b(?:an?|one|per|each|every|the|in) {thing}", self.old.clean_text) for thing in things
        )
        is_hinted |= bool(re.search(_HINTS_IN_CHINESE.get(leaf.value, "(?!)"), self.old.clean_text))
        return is_hinted or (leaf.value == 10 and quantity.form == "percent")

    def doubt(self, renumbered: Node) -> str | None:
        def order(problem: Problem) -> list[bool]:
            return [a.value < b.value for a, b in combinations(problem.quantities, 2)]

        def signs(tree: Node) -> list[bool]:
            return [evaluate(step) < 0 for step in tree.steps()]

        chooses = _CHOOSES_BY_SIZE.search(self.old.clean_text) and (self.unused or order(self.old) != order(self.new))
        if chooses or signs(self.tree) != signs(renumbered):
            return "Here the sizes of the numbers may decide how they are used."
        arguments = (item for step in self.tree.steps() for item in step.arguments().values())
        unstated = {item.value for item in arguments if not (item.children or item.span or item.concept == "factor")}
        worked_out = zip(_one_step_from(self.old), _one_step_from(self.new), strict=True)
        if unstated and (self.unused_and_changed or any(a in unstated and a != b for a, b in worked_out)):
            return "It has a number that is not in the text, and that may have to change too."
        return None
