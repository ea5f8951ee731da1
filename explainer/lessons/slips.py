"""The wrong answers that likely slips lead to, and what to say of each without giving the answer away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from explainer.lessons.hints import sought
from explainer.wording import say
from explainer.working import Working
from model.symbolic.arithmetic import UndefinedValue, Value, evaluate, same_value
from model.symbolic.catalogue import variant_of
from model.symbolic.printing import leaf_text
from model.symbolic.tree import Node, operation

_DID = {"+": "added", "-": "subtracted", "*": "multiplied", "/": "divided"}


@dataclass(frozen=True)
class Slip:
    value: Value
    message: str


def _swapped(tree: Node, old: Node, new: Node) -> Node:
    return new if tree == old else replace(tree, children=tuple(_swapped(child, old, new) for child in tree.children))


def _in_a_step(step: Node, where: str, language: str) -> Iterator[tuple[Node, Node, str]]:
    """A part of the step, what a student might do in its place, and the message."""

    def said(english: str, **values: object) -> str:
        return say(english, language, where=where, **values)

    own = [step]
    for node in own:
        own += [child for child in node.children if child.inherited]
    for node in own:
        first, last = node.children[0], node.children[-1]
        if node.op in ("ceil", "floor"):
            yield node, first, said("Think about what is left over{where}: the answer must be a whole number.")
            wrong_way = "It looks as if you rounded down{where}. Would that be enough?"
            wrong_way = (
                wrong_way if node.op == "ceil" else "It looks as if you rounded up{where}. Is there enough for that?"
            )
            yield node, operation("floor" if node.op == "ceil" else "ceil", first), said(wrong_way)
        elif node.op == "mod":
            quotient = operation("floor", operation("/", first, last))
            yield node, quotient, said("That is how many full groups there are. How much is left over?")
        elif node.op in ("gcd", "lcm"):
            other = operation("lcm" if node.op == "gcd" else "gcd", first, last)
            yield node, other, said("It looks as if you mixed up a common factor and a common multiple{where}.")
        elif node.op == "^":
            yield (
                node,
                operation("*", first, last),
                said("It looks as if you multiplied by the power{where}. A power multiplies a number by itself."),
            )
        for part, rest in ((first, last), (last, first)) if node.op in _DID else ():
            if not part.children and not part.concept and (part is last or node.op in "+*"):
                yield (
                    node,
                    rest,
                    said("It looks as if you left out the {number} of the formula{where}.", number=leaf_text(part)),
                )
    for node in (node for node in own if node.op in _DID):
        first, last = node.children
        for op in (op for op in _DID if op != node.op):
            message = said(
                "It looks as if you {did}{where}, but another operation is needed there.", did=say(_DID[op], language)
            )
            yield node, operation(op, first, last), message
            yield from [(node, operation(op, last, first), message)] * (op in "-/")
        if node.op in "-/":
            yield (
                node,
                operation(node.op, last, first),
                said("It looks as if you {did} the wrong way round{where}.", did=say(_DID[node.op], language)),
            )


def _candidates(working: Working) -> Iterator[tuple[Node, str]]:
    """The likeliest first, since several may give one value."""
    tree, problem, language = working.tree, working.problem, working.problem.language
    steps = [(number, step) for number, step in enumerate(working.steps, 1) if step.nodes]
    for _, step in reversed(steps[:-1]):
        early = "You stopped a step early: that is the {concept}, but the question asks for something more."
        yield step.nodes[0], say(early, language, concept=sought(step, language))
    for number, step in reversed(steps):
        where = say(" in step {number}", language, number=number) if len(steps) > 1 else ""
        for old, new, message in _in_a_step(step.nodes[0], where, language):
            yield _swapped(tree, old, new), message
    for number, step in steps[:-1]:
        is_conversion = variant_of(step.nodes[0]).formula.id == "conversion"
        skipped = (
            "It looks as if you did not convert the units."
            if is_conversion
            else "It looks as if you skipped step {number}."
        )
        for argument in step.nodes[0].arguments().values():
            yield _swapped(tree, step.nodes[0], argument), say(skipped, language, number=number)
    stated = [leaf for leaf in tree.leaves() if leaf.span]
    for leaf in (leaf for leaf in stated if leaf.form == "percent"):
        message = say(
            "It looks as if you used {percent} as a plain number. Percent means out of 100.",
            language,
            percent=leaf_text(leaf),
        )
        yield _swapped(tree, leaf, replace(leaf, value=leaf.value * 100)), message
    for unused in (item for item in problem.quantities if item.value not in {leaf.value for leaf in stated} | {1}):
        message = say("It looks as if you used “{number}”. Is that number needed?", language, number=unused.text)
        yield from ((_swapped(tree, leaf, unused.leaf), message) for leaf in stated)
        yield from ((operation(op, tree, unused.leaf), message) for op in "+-")


@lru_cache(maxsize=1024)
def slips_of(working: Working) -> list[Slip]:
    right, slips = evaluate(working.tree), list[Slip]()
    for tree, message in _candidates(working):
        try:
            slips.append(Slip(evaluate(tree), message))
        except UndefinedValue:
            continue
    point = say("The digits are right, but check the decimal point or the zeros.", working.problem.language)
    slips += [Slip(right * Fraction(10) ** power, point) for power in (1, -1, 2, -2, 3, -3)]
    return [slip for slip in slips if not same_value(slip.value, right)]
