import random
import re
from fractions import Fraction

import pytest

from model.errors import InputError
from model.symbolic.arithmetic import evaluate, same_value
from model.symbolic.catalogue import CATEGORIES, catalogue, read_variants
from model.symbolic.labels import parse_solution, solution_text
from model.symbolic.matching import fitting_variants
from model.symbolic.parser import parse
from model.symbolic.printing import to_text
from model.symbolic.tree import number

POWER = {
    "name": {"en": "Power", "zh": "功率"},
    "use": "A circuit.",
    "equation": "power = voltage * current",
    "concepts": {name: {"en": name, "zh": name, "dimension": "any"} for name in ("power", "voltage", "current")},
}


def test_variants_are_derived():
    assert [variant.wording() for variant in read_variants("power", "physical", POWER)] == [
        "power = voltage × current",
        "voltage = power ÷ current",
        "current = power ÷ voltage",
    ]


def test_a_shape_that_does_not_follow_is_refused():
    with pytest.raises(ValueError, match="does not follow"):
        read_variants("power", "physical", POWER | {"shapes": {"current": "voltage / power"}})


def test_every_variant_undoes_its_formula():
    chance = random.Random(0)
    for variant in catalogue().values():
        if taught := catalogue().get(f"{variant.formula.id}.{variant.formula.subject}"):
            values = {concept: Fraction(chance.randint(2, 9)) for concept in taught.inputs}
            trees = {concept: number(value) for concept, value in values.items()}
            trees[taught.unknown] = taught.apply(trees)
            assert same_value(evaluate(variant.apply(trees)), evaluate(trees[variant.unknown])), variant.id


def test_every_variant_is_worded():
    assert {variant.formula.category for variant in catalogue().values()} == set(CATEGORIES)
    for variant in catalogue().values():
        assert re.search("[一-鿿]", variant.wording("zh")), variant.id
        assert variant.sentences(), variant.id
        for template in variant.sentences():
            named = set(re.findall(r"\{(\w+)", template))
            assert variant.unknown in named and named <= set(variant.formula.concepts), variant.id


@pytest.mark.parametrize(
    ("solution", "expression", "steps"),
    [
        ("change.change(paid=10, cost=cost.total(price=1.25, quantity=6))", "10 − 1.25 × 6", 2),
        ("trapezoid.area(a=6, b=10, height=4)", "(6 + 10) × 4 ÷ 2", 1),
        ("trapezoid.height(area=32, a=6, b=10)", "32 × 2 ÷ (6 + 10)", 1),
        ("discount.sale(price=80, discount=percent_of.part(whole=80, rate=15%))", "80 − 80 × 15%", 2),
        ("groups_needed.groups(total=58, size=9)", "ceil(58 ÷ 9)", 1),
        ("add_to.end(start=-4, added=[2 1/2])", "−4 + (2 + 1/2)", 1),
    ],
)
def test_labels(solution, expression, steps):
    tree = parse_solution(solution)
    assert (to_text(tree), len(tree.steps()), solution_text(tree)) == (expression, steps, solution)
    assert all(node.variant for node in tree.walk() if node.children)


@pytest.mark.parametrize("solution", ["cost.price(total=6)", "cost.total(price=1, price=2)", "nothing.total(a=1)"])
def test_bad_labels_are_refused(solution):
    with pytest.raises(InputError, match="character"):
        parse_solution(solution)


@pytest.mark.parametrize(
    ("expression", "variant"),
    [("4*(10+6)/2", "trapezoid.area"), ("7*7*pi", "circle_area.area"), ("(8+5)*2", "rectangle_perimeter.perimeter")],
)
def test_a_bare_expression_fits_in_any_order(expression, variant):
    assert variant in {found.id for found, _ in fitting_variants(parse(expression))}


def test_every_fit_has_the_expressions_value():
    for variant in catalogue().values():
        tree = variant.apply({concept: number(31 - 4 * place) for place, concept in enumerate(variant.inputs)}).bare()
        if variant.formula.id in ("power", "compound"):
            continue  # too large with these numbers
        fits = fitting_variants(tree)
        assert variant in [found for found, _ in fits]
        for found, arguments in fits:
            assert same_value(evaluate(found.apply(dict(zip(found.inputs, arguments, strict=True)))), evaluate(tree))
