import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import InputError
from model.symbolic.binding import bind, unexplained_numbers
from model.symbolic.parser import parse
from model.symbolic.quantities import read_problem

SPELLINGS = map(json.loads, Path(__file__).with_name("spellings.jsonl").read_text("utf-8").splitlines())
CLEAN = "Ravi's shop sells twenty-five pens at $1.25 each, and 3/4 of them are blue. How much do they cost?"


def values(text):
    return [str(quantity.value) for quantity in read_problem(text).quantities]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((row["text"], row["values"]) for row in SPELLINGS),
        ("Tickets are $5 and $7.", ["5", "7"]),
        ("In 2019 the 3rd grade in Room 12 read 40 books by 3:30 pm.", ["40"]),
        ("It closed in 2009 after 70 years. Find the year it opened.", ["2009", "70"]),
        ("What is missing? ___ + 8 = 15", ["8", "15"]),
        ("What is the area of a 3 cm square? ____ cm2", ["3"]),
        ("Add 2/3 of 36 and 3/4 of 28.", ["2/3", "36", "3/4", "28"]),
        ("How many sevens are in fifty-six?", ["7", "56"]),
        ("Vi was born in 1929. She will be 100 in ___ or so.", ["1929", "100"]),
        ("Year 5 has 31 pupils.", ["31"]),
        ("Ana was born in 2011. How old is she in 2030?", ["2011", "2030"]),
        ("We tile a laundry room 11 feet by 8 feet.", ["11", "8"]),
        ("Forty quarters fill a roll.", ["40"]),
        ("She ate three quarters of a pie.", ["3/4"]),
        ("A bag costs R500.", ["500"]),
        ("Round 7.46 to 1 decimal place.", ["373/50"]),
    ],
)
def test_values(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "spelt", "unit"),
    [
        ("🍎 It costs **$1.25** now.", "$1.25", "$"),
        ("It flies 36 km/h.", "36", "km/h"),
        ("The tile covers 16cm2.", "16", "cm²"),
        ("Use 2½ cups.", "2½", "cups"),
        ("It was −6 °C.", "−6", "°C"),
        ("Put 4 in each box.", "4", None),
    ],
)
def test_span_and_unit(text, spelt, unit):
    (quantity,) = read_problem(text).quantities
    assert text[slice(*quantity.span)] == quantity.text == spelt
    assert (quantity.unit and quantity.unit.text()) == unit


@pytest.mark.parametrize(
    "pasted",
    [
        CLEAN.replace("'", "’").replace("-", "‑"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("pens", "pe\u00adns\u200b"),
        CLEAN.replace(" at ", "\r\nat ").replace("twenty-", "twenty-\n").replace("sells", "se-\nlls"),
        f"\ufeff12. {CLEAN} (2 marks)",
        f"Q3) {CLEAN}\nAnswer: ________",
        f"• {CLEAN} $______ [3 marks]",
        f"## Problem 4\n> {CLEAN.replace('twenty-five', '**twenty-five**')}",
        CLEAN.replace("$1.25", r"$\$1.25$").replace("3/4", r"$\frac{3}{4}$"),
        CLEAN.replace("3/4", "¾").replace("twenty-five", "25"),
        f"🖊️ {CLEAN} 🤔",
        CLEAN.upper(),
    ],
)
def test_pasted_text_reads_like_clean_text(pasted):
    assert read_problem(pasted).encoder_text == read_problem(CLEAN).encoder_text
    assert values(pasted) == ["25", "5/4", "3/4"]


@pytest.mark.parametrize(
    ("text", "cause"), [("a" * 2001, "2,000"), ("3 cats, " * 31, "31 quantities"), ("9" * 31, "30 digits")]
)
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(text)


def test_text_at_the_limits_is_read_whole():
    assert len(values(("3 cats, " * 30).rjust(2000, "."))) == 30


@pytest.mark.parametrize(
    ("expression", "found"),
    [("15/100", ["15%"]), ("15%", ["15%"]), ("100 - 15", [None, "15%"]), ("(2 + 1/2) * 80", ["2 1/2", "80"])],
)
def test_typed_numbers_find_their_quantities(expression, found):
    text = "Take 15% of 80 and 2 1/2 more."
    tree = bind(parse(expression), read_problem(text))
    assert [leaf.span and text[slice(*leaf.span)] for leaf in tree.leaves()] == found


def test_a_number_not_in_the_text_is_kept():
    tree = bind(parse("80 * 60 * 77"), read_problem("It has 80."))
    assert [leaf.value for leaf in unexplained_numbers(tree)] == [77]


@given(st.integers(0, 10**9), st.integers(0, 99))
def test_any_price_is_read(dollars, cents):
    assert values(f"It costs ${dollars:,}.{cents:02} today.") == [str(dollars + Fraction(cents, 100))]


PIECES = ["1", "20", "0", ",", ".", "/", "%", "$", " ", "\n", "-", "half", "two ", "hundred ", "and ", "½", "*", "km"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join))
def test_spans_are_true_and_in_order_for_any_text(text):
    quantities = read_problem(text).quantities
    assert all(quantity.text and text[slice(*quantity.span)] == quantity.text for quantity in quantities)
    assert [quantity.span for quantity in quantities] == sorted(quantity.span for quantity in quantities)
