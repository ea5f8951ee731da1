"""The solver's judgement, on beams written out so that each case does not depend on what the network has learnt."""

import math
import random

import pytest

from model.calibrate import fit_weights
from model.data.bank import classroom, read_line
from model.ranking import Beam
from model.report import wilson_interval
from model.scoring import outcomes
from model.symbolic.answer_key import AnswerKey
from model.symbolic.labels import parse_solution

TEXT = "A hall has 8 rows of 12 chairs and 3 doors. How many chairs are there?"
RIGHT, SWAPPED = "equal_groups.total(groups=8, size=12)", "equal_groups.total(groups=12, size=8)"
SUM = "part_whole.whole(a=8, b=12)"


@pytest.fixture
def solver(engine):
    return engine.load()


def judged(solver, beam, text=TEXT):
    examples = {read_line("id", f"topic\t{text}\t{solution}"): probability for solution, probability in beam.items()}
    solutions = [(item.solution, share) for item, share in examples.items()]
    return solver.judge(next(iter(examples)).problem, Beam(solutions))


def test_trees_of_one_value_add_up(solver):
    result = judged(solver, {SUM: 0.001, RIGHT: 0.5, SWAPPED: 0.498})
    assert (result.status, result.readings[0].value) == ("confident", 96)


def test_a_close_rival_is_unsure_says_why_and_is_offered(solver):
    result = judged(solver, {RIGHT: 0.55, SUM: 0.45})
    assert (result.status, [reading.value for reading in result.readings]) == ("unsure", [96, 20])
    assert "more than one way" in result.message and "“3”" in result.message
    picked = result.picking(0)
    assert (picked.source, [reading.value for reading in picked.readings]) == ("teacher", [20, 96])


def test_a_failed_check_is_ranked_down_and_never_confident(solver):
    part_of_a_chair = "equal_groups.size(total=12, groups=8)"
    assert judged(solver, {part_of_a_chair: 0.55, RIGHT: 0.45}).readings[0].value == 96
    assert judged(solver, {part_of_a_chair: 1.0}).message.startswith("A check failed")


def test_a_division_by_zero_is_dropped(solver):
    example = read_line("id", f"topic\t{TEXT}\t{RIGHT}")
    broken = parse_solution("equal_groups.size(total=12, groups=take_from.left(start=8, taken=8))")
    assert (
        judged(solver, {RIGHT: 0.1}).tree
        == solver.judge(example.problem, Beam([(broken, 0.9), (example.solution, 0.1)])).tree
    )


def test_no_answer_gives_its_reason(solver):
    result = judged(solver, {"no_answer.missing_picture": 0.9, RIGHT: 0.1})
    assert result.status == "unsolved" and "picture" in result.message


@pytest.mark.parametrize(
    ("beam", "key", "status", "value", "words"),
    [
        ({RIGHT: 0.6, SUM: 0.4}, "96", "confident", 96, ""),
        ({RIGHT: 0.6, SUM: 0.4}, "20", "unsure", 20, "not the solver's first reading"),
        ({RIGHT: 0.999}, "99", "unsure", 99, "only by luck"),
        ({RIGHT: 0.999}, "12345.678", "unsure", 96, "No working was found"),
    ],
)
def test_with_a_key(solver, beam, key, status, value, words):
    result = solver.with_key(judged(solver, beam), AnswerKey.read(key))
    assert (result.status, result.readings[0].value) == (status, value)
    assert words in (result.message or "")


def test_texts_with_no_answer_are_seldom_confident(solver):
    assert sum(item.status == "confident" for item in outcomes(solver, classroom("unanswerable"))) <= 2


def test_the_shipped_model_solves_most_classroom_problems(solver):
    assert sum(item.right for item in outcomes(solver, classroom()[::4])) >= 40


def test_calibration_recovers_how_often_a_reading_is_right():
    chance, rows = random.Random(0), [{"log_probability": 0.0}, {"none": 1.0}]
    weights = fit_weights([(rows, int(chance.random() < 0.2)) for _ in range(2000)])
    assert 1 / (1 + math.exp(weights["none"])) == pytest.approx(0.8, abs=0.02)


def test_wilson_interval():
    assert wilson_interval([True] * 81 + [False] * 182) == pytest.approx((0.2553, 0.3662), abs=1e-4)
