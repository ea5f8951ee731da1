from contextlib import suppress
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from model.errors import InputError
from model.symbolic.arithmetic import UndefinedValue, evaluate, to_sympy
from model.symbolic.parser import ParseError, parse
from model.symbolic.printing import to_mathml, to_text
from model.symbolic.tree import in_fixed_order, number, operation, solution_key

leaves = st.builds(
    number, st.fractions(-50, 50, max_denominator=8), st.sampled_from(["decimal", "fraction", "percent"])
)
trees = st.recursive(
    leaves,
    lambda below: (
        st.builds(operation, st.sampled_from(["+", "-", "*", "/", "mod"]), below, below)
        | st.builds(operation, st.sampled_from(["ceil", "floor"]), below)
        | st.builds(operation, st.just("^"), below, st.builds(number, st.integers(-2, 3)))
    ),
    max_leaves=6,
)


def value_of(tree):
    try:
        return evaluate(tree)
    except UndefinedValue:
        assume(False)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("10 − 1.25 × 6", "5/2"),
        ("0.1 + 0.2", "3/10"),
        ("12 ÷ 4 / 3", "1"),
        ("8 - 3 - 2", "3"),
        ("2^3^2", "512"),
        ("2 ** -1", "1/2"),
        ("-2^2", "-4"),
        ("80 * 25%", "20"),
        ("[2 1/2] * .4", "1"),
        ("ceil(58/9) + floor(58/9)", "13"),
        ("mod(58, 9)", "4"),
        ("gcd(12, 18, 8) * lcm(4, 6)", "24"),
        ("49π / pi", "49"),
        ("(9/4)^(1/2)", "3/2"),
    ],
)
def test_values_are_exact(typed, value):
    assert evaluate(parse(typed)) == Fraction(value)


@pytest.mark.parametrize(
    ("typed", "position"),
    [
        ("", 0),
        ("2 +", 3),
        ("(2 + 3", 6),
        ("2 3", 2),
        ("mod(5)", 5),
        ("__import__('os')", 0),
        ("[1/0]", 0),
        ("2 $ 3", 2),
    ],
)
def test_a_typo_is_pointed_at(typed, position):
    with pytest.raises(ParseError) as refusal:
        parse(typed)
    assert refusal.value.position == position


@pytest.mark.parametrize(
    ("typed", "cause"), [("(" * 50 + "1" + ")" * 50, "nested"), ("1+" * 70 + "1", "operators"), ("1" * 1001, "longer")]
)
def test_limits(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse(typed)


@pytest.mark.parametrize("typed", ["1/0", "mod(3, 0)", "0^-1", "9^9^9", "(0-4)^0.5", "gcd(pi, 2)"])
def test_undefined_values(typed):
    with pytest.raises(UndefinedValue):
        evaluate(parse(typed))


@pytest.mark.parametrize(
    ("typed", "printed"),
    [("3-(2-1)", "3 − (2 − 1)"), ("(3-2)-1", "3 − 2 − 1"), ("6/[3/4]", "6 ÷ (3/4)"), ("(2*3)^2", "(2 × 3)^2")],
)
def test_brackets_are_printed_where_needed(typed, printed):
    assert to_text(parse(typed)) == printed


def test_mathml_keeps_brackets():
    assert "".join(ElementTree.fromstring(to_mathml(parse("3-(2-1)"))).itertext()) == "3−(2−1)"


def test_order_and_grouping_make_no_new_solution():
    assert solution_key(parse("(1+2)+3*4")) == solution_key(parse("4*3+(2+1)"))
    assert solution_key(parse("5-2")) != solution_key(parse("2-5"))


@given(trees)
def test_printed_text_reads_back(tree):
    assert value_of(tree) == evaluate(parse(to_text(tree)))


@given(trees)
def test_sympy_agrees(tree):
    assert value_of(tree) == to_sympy(tree)


@given(trees)
def test_fixed_order_keeps_the_value(tree):
    assert value_of(tree) == evaluate(in_fixed_order(tree))


@given(st.text("0123456789.+-*/^()[]%, piceldgmo", max_size=14))
def test_any_text_is_refused_or_printable(typed):
    with suppress(InputError):
        assert ElementTree.fromstring(to_mathml(parse(typed))).tag.endswith("math")
