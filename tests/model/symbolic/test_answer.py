import pytest

from model.errors import InputError
from model.symbolic.answer import answer_of
from model.symbolic.answer_key import AnswerKey
from model.symbolic.parser import parse
from model.symbolic.quantities import read_problem

CIRCLE = "circle_area.area(radius=7)"


@pytest.mark.parametrize(
    ("text", "solution", "shown", "exact"),
    [
        ("Pens cost $1.25 each. What do 2 cost?", "cost.total(price=1.25, quantity=2)", "$2.50", "5/2"),
        ("3 pens cost $10. What does each cost?", "cost.price(total=10, quantity=3)", "≈ $3.33", "10/3"),
        ("Add 1/2 and 1/4.", "part_whole.whole(a=[1/2], b=[1/4])", "3/4", "3/4"),
        ("Mix 1 3/4 cups and 3/4 cup. How much is that?", "part_whole.whole(a=[1 3/4], b=[3/4])", "2 1/2 cups", "5/2"),
        ("What percent of 20 is 7?", "as_percent.percent(fraction=percent_of.rate(part=7, whole=20))", "35%", "35"),
        ("A radius is 7 cm. Find the area.", CIRCLE, "49π ≈ 153.94 cm²", "49*pi"),
        ("A radius is 7 cm. Find the area. Use 3.14 for π.", CIRCLE, "153.86 cm²", "7693/50"),
        ("A radius is 7 cm. Find the area. Take pi as 22/7.", CIRCLE, "154 cm²", "154"),
        ("A radius is 7 cm. Find the area to the nearest tenth.", CIRCLE, "≈ 153.9 cm²", "1539/10"),
        (
            "Divide 37 by 5. Answer with a remainder.",
            "quotient.quotient(dividend=37, divisor=5)",
            "7 remainder 2",
            "37/5",
        ),
        (
            "12 cats, 8 dogs. Find the ratio of cats to dogs.",
            "quotient.quotient(dividend=12, divisor=8)",
            "3 : 2",
            "3/2",
        ),
        (
            "A van goes 150 miles in 3 hours. Find its speed.",
            "distance.speed(distance=150, time=3)",
            "50 miles per hour",
            "50",
        ),
        ("How many minutes are in 2 hours?", "conversion.small(large=2, factor=60)", "120 minutes", "120"),
        ("A van seats 9. How many vans do 58 need?", "groups_needed.groups(total=58, size=9)", "7 vans", "7"),
    ],
)
def test_an_answer_is_written_as_a_person_would(worked, text, solution, shown, exact):
    answer = answer_of(worked(text, solution))
    assert (answer.text, answer.exact) == (shown, exact)


@pytest.mark.parametrize(
    ("key", "expression", "fit"),
    [
        ("$2.50", "5/2", 1),
        (2.5, "5/2", 1),
        ("12.", "6*2", 1),
        ("1,200 pens", "600*2", 1),
        ("1 3/4", "7/4", 1),
        ("35%", "7*5", 1),
        ("35%", "7/20", 1),
        ("75¢", "3/4", 1),
        ("49π cm²", "pi*7^2", 1),
        ("3:20", "6/40", 1),
        ("7 remainder 2", "37/5", 1),
        ("7 R2", "37/5", 1),
        ("3.33", "10/3", 0.5),
        ("154", "pi*7^2", 0.5),
        ("153.86", "pi*7^2", 0.5),
        ("6", "58/9", 0.02),
        ("7 r 3", "37/5", 0),
        ("3.34", "10/3", 0),
        ("0", "1/3", 0),
        ("-4", "2+2", 0),
    ],
)
def test_answer_keys(key, expression, fit):
    assert AnswerKey.read(key).fit(parse(expression), read_problem("How much?")) == fit


@pytest.mark.parametrize("key", ["many", "3 or 4", float("nan")])
def test_a_key_must_be_one_number(key):
    with pytest.raises(InputError, match="one number"):
        AnswerKey.read(key)
