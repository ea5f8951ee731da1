import re

import pytest

from explainer.lessons.answer_check import check
from explainer.lessons.variation import variations
from explainer.working import Working
from model.data.bank import training_sample
from model.symbolic.arithmetic import evaluate
from model.symbolic.tree import Node


@pytest.fixture(scope="module")
def sample():
    examples = training_sample(30, seed=0) + training_sample(12, seed=0, language="zh")
    return [Working.of(item.solution, item.problem) for item in examples if isinstance(item.solution, Node)]


def test_other_numbers_keep_a_problem_sensible(sample):
    assert sum(bool(variations(working)) for working in sample) > 0.8 * len(sample)
    for working in sample:
        for other in variations(working):
            assert other.text != working.text and evaluate(other.tree) != evaluate(working.tree)
            for old, new in zip(working.tree.walk(), other.tree.walk(), strict=True):
                before, after = evaluate(old), evaluate(new)
                assert (before > 0, before % 1 == 0, old.variant) == (after > 0, after % 1 == 0, new.variant)
                assert bool(old.span) == bool(new.span) and (old.span or old.children or before == after)


def test_the_answer_that_is_shown_is_accepted(sample):
    shown = [(working.answer.text.split("≈")[-1], working) for working in sample]
    assert [(text, working.text) for text, working in shown if check(text, working).kind != "right"] == []


@pytest.mark.parametrize(
    ("text", "solution", "kept"),
    [
        (
            "There are 60 minutes in an hour. How many are in 5 hours?",
            "unit_rate.total(rate=60, units=5)",
            "60 minutes",
        ),
        ("A pond has a radius of 9 m. Use 3.14 for π. Find its area.", "circle_area.area(radius=9)", "3.14"),
        ("A cow has 4 legs. How many legs do 13 cows have?", "equal_groups.total(groups=13, size=4)", "4 legs"),
        (
            "Her 3 jumps were 14, 18 and 22 cm. Find the mean.",
            "average.mean(total=three_parts.whole(a=14, b=18, c=22), count=3)",
            "3 jumps",
        ),
        (
            "Of 30 pupils, 12 are boys and 18 are girls. Each girl gets 5 pens. How many pens is that?",
            "equal_groups.total(groups=18, size=5)",
            "18 are",
        ),
        ("Ann has 17 $5 bills. How much is that?", "coins.total(value=5, count=17)", "$5 bills"),
    ],
)
def test_a_constant_stays(working, text, solution, kept):
    others = variations(working(text, solution))
    assert others and all(kept in other.text for other in others)


def test_numbers_are_written_as_they_were(working):
    others = variations(
        working("A 12 m rope costs $1.50 a metre. Find its cost.", "cost.total(price=1.5, quantity=12)")
    )
    assert others and all(
        re.match(r"(An (8|11|18)|A (?!8|11|18)\d+) m rope costs \$\d\.\d\d a", item.text) for item in others
    )


def test_there_are_none_where_the_working_hides_a_number(working):
    assert not variations(
        working("Ann has 40 pens and gives away 3 red and 14 blue.", "take_from.left(start=40, taken=17)")
    )
