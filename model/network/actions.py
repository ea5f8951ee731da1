"""What the decoder can do at a node, and how a list of its choices becomes a tree.

Actions are numbered: formula variants, then constants, then reasons for no answer, then the problem's own numbers.
A variant opens one goal for each of its inputs. The operators below its top one are inherited, so they cost no choice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from model.symbolic.binding import constants, same_number, with_given_pi
from model.symbolic.catalogue import Concept, Formula, Variant, catalogue, variant_of
from model.symbolic.matching import fitting_among, fitting_variants, in_slot_order
from model.symbolic.no_answer import NoAnswer
from model.symbolic.own_formulas import read_formula
from model.symbolic.quantities import Problem
from model.symbolic.tree import ARITY, Node, in_fixed_order, operation

Solution = Node | NoAnswer
Way = tuple[int, tuple[Solution, ...]]  # an action, and the subtrees that are then left to build

OPERATORS = list(ARITY)


def _plain_operator(op: str) -> Variant:
    """An operator as a variant that means nothing, for the decoder that has no formula guide."""
    inputs = ["left", "right"][: ARITY[op]]
    concepts = {name: Concept({"en": name}, "any") for name in ["result", *inputs]}
    formula = Formula(op, "common_sense", {"en": op}, "", "result", concepts, {})
    return Variant(formula, "result", operation(op, *(Node("concept", concept=name) for name in inputs)))


def readings(problem: Problem) -> list[Node]:
    return [reading for quantity in problem.quantities for reading in quantity.readings]


class Actions:
    def __init__(
        self, with_formulas: bool, own_formulas: Sequence[str] = (), language: str = "en", only: Sequence[str] = ()
    ) -> None:
        self.with_formulas, self.language = with_formulas, language
        self._own = [variant for equation in own_formulas for variant in read_formula(equation).variants]
        formulas = [item for item in catalogue(language).values() if not only or item.formula.id in only] + self._own
        self.variants = formulas if with_formulas else [*map(_plain_operator, OPERATORS)]
        self.constants = list(constants())
        self.first_constant = len(self.variants)
        self.other_number = self.first_constant + len(self.constants)  # any other number that a teacher typed
        self.first_no_answer = self.other_number + 1
        self.first_quantity = self.first_no_answer + len(NoAnswer)
        self.input_counts = [len(variant.inputs) for variant in self.variants]
        self._index = {variant.id: index for index, variant in enumerate(self.variants)}

    def leaf_meanings(self) -> dict[str, str]:
        """A stable key and a description for each action between the variants and the quantities."""
        return (
            {"pi" if leaf.op == "pi" else str(leaf.value): meaning for leaf, meaning in constants().items()}
            | {"other": "some other number"}
            | {reason.name: reason.value for reason in NoAnswer}
        )

    def ways(self, target: Solution, problem: Problem) -> list[Way]:
        """Every action that starts `target`. An unlabelled operator can start with any formula that fits."""
        if isinstance(target, NoAnswer):
            return [(self.first_no_answer + list(NoAnswer).index(target), ())]
        if not target.children:
            return [(action, ()) for action in self._leaf_actions(target, problem)]
        if not self.with_formulas:
            return [(OPERATORS.index(target.op), in_fixed_order(target).children)]
        if target.variant:
            return [(self._index[target.variant], in_slot_order(variant_of(target), target.arguments()))]
        fits = fitting_variants(target, self.language) + fitting_among(self._own, target)
        fits = [fit for fit in fits if fit[0].id in self._index]
        fits = [fit for fit in fits if fit[0].formula.id in target.formulas] or fits
        return [(self._index[variant.id], arguments) for variant, arguments in fits]

    def _leaf_actions(self, leaf: Node, problem: Problem) -> list[int]:
        def equal(candidates: Sequence[Node], first: int) -> list[int]:
            return [first + index for index, candidate in enumerate(candidates) if same_number(candidate, leaf)]

        stated, known = equal(readings(problem), self.first_quantity), equal(self.constants, self.first_constant)
        if leaf.concept == "factor":  # in "12 feet in inches" the second 12 is not the text's
            return stated + known or [self.other_number]
        return stated or known or [self.other_number]

    def build(self, actions: Sequence[int], problem: Problem, other_numbers: Sequence[Node] = ()) -> Solution:
        """The tree that a finished list of actions spells, in prefix order."""
        if self.first_no_answer <= actions[0] < self.first_quantity:
            return list(NoAnswer)[actions[0] - self.first_no_answer]
        stated, others = readings(problem), iter(other_numbers)

        def subtree(remaining: Iterator[int]) -> Node:
            action = next(remaining)
            if action < self.first_constant:
                variant = self.variants[action]
                return variant.apply({concept: subtree(remaining) for concept in variant.inputs})
            if action < self.other_number:
                return self.constants[action - self.first_constant]
            if action == self.other_number:
                return replace(next(others), concept=None)
            return stated[action - self.first_quantity]

        tree = with_given_pi(subtree(iter(actions)), problem)
        return tree if self.with_formulas else tree.bare()
