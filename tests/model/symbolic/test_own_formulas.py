from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.errors import InputError
from model.symbolic.arithmetic import evaluate
from model.symbolic.labels import parse_solution
from model.symbolic.mends import Mend
from model.symbolic.own_formulas import read_formula
from model.symbolic.quantities import read_problem


@pytest.mark.parametrize(
    ("typed", "wordings"),
    [
        (
            "power = voltage × current",
            ["power = voltage × current", "voltage = power ÷ current", "current = power ÷ voltage"],
        ),
        ("F=m*a", ["F = m × a", "m = F ÷ a", "a = F ÷ m"]),
        ("y = 2 x x", ["y = 2 × x", "x = y ÷ 2"]),
        (
            "body mass index = mass / height²",
            [
                "body mass index = mass ÷ height²",
                "mass = body mass index × height²",
                "height = √(mass ÷ body mass index)",
            ],
        ),
        ("t = 2 × n^(1/2)", ["t = 2 × n^(1 ÷ 2)"]),
        ("cups = ceil(juice ÷ cup size)", ["cups = juice ÷ cup size, rounded up"]),
        ("größe = länge x 2", ["größe = länge × 2", "länge = größe ÷ 2"]),
    ],
)
def test_variants_are_derived(typed, wordings):
    assert [variant.wording() for variant in read_formula(typed).variants] == wordings


def test_the_id_follows_from_the_equation_and_never_changes():
    ids = {read_formula(typed).id for typed in ("power=voltage*current", " power = (voltage  x current) ")}
    assert ids == {"own_c636fe4c9e"}
    assert evaluate(parse_solution("own_c636fe4c9e.b(result=60, a=12)")) == 5


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("voltage × current", "equals sign"),
        ("a + b = c", "one name"),
        ("power = voltage", "an operation"),
        ("power = voltage × × current", "character 19"),
        ("total = total + 1", "both sides"),
        ("s = a+b+c+d+e+f+g", "at most 6"),
        ("big = a × 9^9^9", "digits"),
        ("z = a ÷ 0", "zero"),
        ("p = <b>v</b>", "Cannot read"),
        ("p = " + "v" * 200, "200 characters"),
    ],
)
def test_a_bad_formula_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_formula(typed)


RIGHT_SIDES = st.recursive(
    st.sampled_from(["mass", "top speed", "x", "2", "0.5", "π", "15%"]),
    lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from("+-*/^"), parts),
    max_leaves=4,
)


@settings(max_examples=60)
@given(RIGHT_SIDES)
def test_a_formula_reads_back_from_its_stored_equation(right_side):
    try:
        formula = read_formula(f"result = {right_side}")
    except InputError:
        return
    again = read_formula(formula.equation)
    assert (again.id, again.variants[0].shape) == (formula.id, formula.variants[0].shape)


@pytest.mark.parametrize(
    ("text", "mend", "values"),
    [
        ("He has a score of hens and 3 cows.", Mend("A Score", "20"), [20, 3]),
        ("Van 12 holds 12 bags and 120 pens.", Mend("12", None), [12, 120]),
        ("Put 5 in box 5 with 7.", Mend("5", None, 1), [5, 7]),
        ("It costs $1.200 for 4.", Mend("$1.200", "1200"), [1200, 4]),
        ("Take 9 then -4 more.", Mend("-4", "4"), [9, 4]),
        ("It was 4 below and rose 9.", Mend("4 below", "-4"), [-4, 9]),
        ("Use 21/2 cups for 3.", Mend("21/2", "2 1/2"), [Fraction(5, 2), 3]),
    ],
)
def test_a_mend_changes_one_quantity(text, mend, values):
    assert [quantity.value for quantity in read_problem(text, [mend]).quantities] == values


@pytest.mark.parametrize(("mend", "cause"), [(Mend("cats", "3"), "does not have"), (Mend("4", "x"), "not one number")])
def test_a_bad_mend_is_named(mend, cause):
    with pytest.raises(InputError, match=cause):
        read_problem("There are 4 dogs.", [mend])
