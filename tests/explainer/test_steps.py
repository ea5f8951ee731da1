from xml.etree import ElementTree

import pytest

from explainer.drawing import draw
from explainer.record import to_record
from explainer.steps import steps_of
from model.data.bank import held_out_bank
from model.result import Result
from model.symbolic.measures import Measures

CHANGE = "change.change(paid=10, cost=cost.total(price=1.25, quantity=6))"


def test_steps_use_the_storys_nouns(worked, pens):
    first, second = steps_of(worked(pens, CHANGE))
    assert (first.formula, first.work) == ("total cost = unit price × quantity", "1.25 × 6 = 7.5")
    assert first.sentence == "6 pens at $1.25 each cost $7.50."
    assert (second.formula_id, second.work) == ("change", "10 − 7.5 = 2.5")


def test_one_noun_is_not_put_on_both_parts(worked):
    (step,) = steps_of(worked("Ten boys and fourteen girls sing. How many sing?", "part_whole.whole(a=10, b=14)"))
    assert step.sentence == "Together, 10 and 14 make 24."


def test_a_formula_of_several_operators_is_one_step(worked):
    (step,) = steps_of(worked("Sides are 6 m and 10 m, 4 m apart.", "trapezoid.area(a=6, b=10, height=4)"))
    assert step.work == "(6 + 10) × 4 ÷ 2 = 32"
    assert "32 m²" in step.sentence


@pytest.mark.parametrize(
    ("question", "work"),
    [
        ("Round to the nearest tenth.", "1.555… ≈ 1.6"),
        ("Give the answer with a remainder.", "28 ÷ 18 = 1 remainder 10"),
        ("Write it as a ratio.", "28 : 18 = 14 : 9"),
    ],
)
def test_a_last_step_gives_the_form_asked_for(worked, question, work):
    steps = steps_of(worked(f"Divide 28 by 18. {question}", "quotient.quotient(dividend=28, divisor=18)"))
    assert steps[1].work.replace("5555", "555") == work


def test_each_operator_is_drawn_with_its_formula_and_value(worked, pens):
    nodes = ElementTree.fromstring(draw(worked(pens, CHANGE))).findall(".//*[@data-key]")
    words = {node.get("data-key"): " ".join(" ".join(node.itertext()).split()) for node in nodes}
    assert "total cost = unit price × quantity $7.50" in words["s1"]
    assert set(words) == {"s1", "s2", "q0", "q1", "q2"}


def test_every_held_out_solution_can_be_shown():
    for example in held_out_bank():
        record = to_record(Result(example.problem, "bank", "confident", tree=example.solution))
        assert all(step["sentence"].endswith(".") and "{" not in step["sentence"] for step in record["steps"])
        for step in steps_of(Measures(example.solution, example.problem)):
            assert ElementTree.fromstring(step.work_markup).tag == "math"
