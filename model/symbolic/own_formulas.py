"""Reads a formula that a teacher types, such as `power = voltage × current`, and derives its variants."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from model.errors import InputError
from model.symbolic.algebra import solve_for
from model.symbolic.arithmetic import UndefinedValue, evaluate, same_value
from model.symbolic.catalogue import LANGUAGES, Concept, Formula, Variant, make_known, variant_of
from model.symbolic.parser import HALF_WIDTH, ParseError, parse
from model.symbolic.printing import leaf_text, to_text
from model.symbolic.tree import ARITY, Node, number, operation

MAX_CHARACTERS = 200
MAX_INPUTS = 6
MAX_OPERATORS = 10
_WORD = r"(?!π|x\s)[^\W\d_][^\Wπ²³]*(?:['’]\w+)?"
_NAME = re.compile(rf"(?<![^\W\d]){_WORD}(?: {_WORD})*|(?<![^\W\d])x\b")
_TIMES = re.compile(r"(?<=[\w)²³%] )x(?= [\w(])")
_TRIAL_VALUES = (Fraction(17, 2), Fraction(13, 3), Fraction(7, 5), Fraction(5, 7), Fraction(3, 11), Fraction(2, 13))
_EXAMPLE = "such as “power = voltage × current”"

_equations: dict[str, str] = {}  # by id, of each formula that has been read


@dataclass(frozen=True)
class OwnFormula:
    id: str  # follows from the equation, so that colleagues who type the same formula share it
    equation: str
    variants: tuple[Variant, ...]


def _definition(right_side: str, offset: int, subject: str) -> tuple[Node, dict[str, str]]:
    """The tree, and the name of each concept key. The keys are a, b, c… in reading order."""
    keys: dict[str, str] = {}

    def key(name: re.Match[str]) -> str:
        if name[0].lower() in (*ARITY, "pi"):
            return name[0].lower()
        if name[0] == subject:
            raise InputError(f"“{subject}” stands on both sides of the formula.")
        if len(keys) == MAX_INPUTS and name[0] not in keys:
            raise InputError(f"A formula can have at most {MAX_INPUTS} names on its right side.")
        return keys.setdefault(name[0], chr(ord("a") + len(keys))).ljust(len(name[0]))  # positions stay true

    keyed = " " * offset + _NAME.sub(key, _TIMES.sub("×", right_side))
    try:
        tree = parse(keyed.replace("²", "^2").replace("³", "^3"), keys.values())
    except ParseError as error:
        place = error.position + 1
        raise InputError(f"Cannot read the formula at character {place}. Write it with signs, {_EXAMPLE}.") from None
    return tree, {key: name for name, key in keys.items()}


def _value(shape: Node, values: dict[str, Fraction | float]) -> Fraction | float:
    return evaluate(shape.map_leaves(lambda leaf: number(Fraction(values[leaf.concept])) if leaf.concept else leaf))


def _can_be_undone(node: Node, unknown: str) -> bool:
    """Whether only + − × ÷ and small powers stand above the unknown, so that sympy will be quick."""
    is_small_power = node.op == "^" and node.children[1].value in (2, 3) and not node.children[0].children
    if node.children and node.op not in "+-*/" and not is_small_power:
        return not any(leaf.concept == unknown for leaf in node.leaves())
    return all(_can_be_undone(child, unknown) for child in node.children)


def _solved(unknown: str, definition: Node, order: list[str]) -> Node:
    """Where the unknown is squared or cubed, one root is taken last. sympy would take it of each factor."""
    power = next((node for node in definition.walk() if node.op == "^" and node.children[0].concept == unknown), None)

    def without_power(node: Node) -> Node:
        return node.children[0] if node == power else replace(node, children=tuple(map(without_power, node.children)))

    shape = solve_for(unknown, "result", without_power(definition), order)
    return operation("^", shape, number(1 / power.children[1].value, "fraction")) if power else shape


def _other_shapes(definition: Node, values: dict[str, Fraction | float]) -> Iterator[tuple[str, Node]]:
    """Solved for each concept that stands once. A shape is kept only if it gives the trial value back."""
    concepts = [leaf.concept for leaf in definition.leaves()]
    if any(node.op in ("ceil", "floor", "mod", "gcd", "lcm") for node in definition.walk()):
        return
    for unknown in values:
        if concepts.count(unknown) == 1 and _can_be_undone(definition, unknown):
            try:
                shape = _solved(unknown, definition, ["result", *values])
                gives_it_back = same_value(_value(shape, values), values[unknown])
            except (ValueError, UndefinedValue, NotImplementedError):  # no solution, or several
                continue
            inputs = {leaf.concept for leaf in shape.leaves() if leaf.concept}
            if gives_it_back and shape.children and inputs == set(values) - {unknown}:
                yield unknown, shape


@cache
def read_formula(typed: str) -> OwnFormula:
    """The formula with its variants, which trees may name from now on."""
    if len(typed) > MAX_CHARACTERS:
        raise InputError(f"The formula is longer than {MAX_CHARACTERS} characters.")
    left, equals, right_side = " ".join(unicodedata.normalize("NFC", typed).translate(HALF_WIDTH).split()).partition(
        "="
    )
    if not equals or not _NAME.fullmatch(subject := left.strip()):
        raise InputError(f"Write one name, an equals sign and how to work it out, {_EXAMPLE}.")
    definition, names = _definition(right_side, len(left) + 1, subject)
    if not (names and definition.children):
        raise InputError(f"The right side needs a name and an operation, {_EXAMPLE}.")
    if sum(bool(node.children) for node in definition.walk()) > MAX_OPERATORS:
        raise InputError(f"A formula can have at most {MAX_OPERATORS} operators.")
    values: dict[str, Fraction | float] = dict(zip(names, _TRIAL_VALUES, strict=False))
    try:
        values["result"] = _value(definition, values)
    except UndefinedValue as error:
        raise InputError(f"The formula has no value: {error}.") from None

    equation = f"{subject} = {to_text(definition, lambda leaf: names.get(str(leaf.concept)) or leaf_text(leaf))}"
    formula_id = f"own_{hashlib.sha256(equation.encode()).hexdigest()[:10]}"
    names = {"result": subject} | names
    concepts = {key: Concept(dict.fromkeys(LANGUAGES, name), "any") for key, name in names.items()}
    title = dict.fromkeys(LANGUAGES, subject[0].upper() + subject[1:])
    prototype = Variant(Formula(formula_id, "own", title, "", "result", concepts, {}), "result", definition)
    others = (replace(prototype, unknown=key, shape=shape) for key, shape in _other_shapes(definition, values))
    make_known(variants := (prototype, *others))
    _equations[formula_id] = equation
    return OwnFormula(formula_id, equation, variants)


def variants_of_own(formula_id: str) -> list[Variant]:
    return list(read_formula(_equations[formula_id]).variants)


def own_equations(tree: Node) -> tuple[str, ...]:
    """Of the teacher's formulas that a tree names."""
    formula_ids = dict.fromkeys(variant_of(step).formula.id for step in tree.steps())
    return tuple(_equations[formula_id] for formula_id in formula_ids if formula_id in _equations)
