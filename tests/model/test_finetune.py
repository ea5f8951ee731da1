import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from click.testing import CliRunner

from model import finetune, tuning
from model.calibrate import adjusted
from model.checkpoint import Checkpoint
from model.corrections.store import Store
from model.data.bank import read_line
from model.errors import InputError
from model.network.network import Network
from model.ranking import Beam
from model.shelf import Shelf
from model.solver import Solver
from model.symbolic.no_answer import NoAnswer
from model.tuning import Plan, Report, Tally

PLAN = Plan(fewest_steps=50, replayed_per_batch=1, replayed=4, guarded=3, learning_rate=1e-2)


@pytest.fixture(scope="module")
def base(tiny_config, tiny_encoder, tmp_path_factory):
    torch.manual_seed(0)
    network = Network(replace(tiny_config, guide="intersolver"), tiny_encoder)
    network.study_formulas()
    Checkpoint("tiny", network).save(folder := tmp_path_factory.mktemp("base"))
    return folder


@pytest.fixture
def shelf(base, tmp_path):
    return Shelf(shutil.copytree(base, tmp_path / "shipped"))


def learn(shelf, plan=PLAN):
    return finetune.finetune(Store(), shelf, lambda *_: None, "cpu", plan)


def test_it_learns_a_teachers_formula_and_switches(shelf, correction, monkeypatch):
    monkeypatch.setattr(tuning, "ALLOWED_LOSS", 1)  # a random network has nothing to guard
    formula = Store().add_formula("power = voltage × current")
    text, solution = "A lamp takes 5 amps at 12 volts. Find its power.", f"{formula.id}.result(a=12, b=5)"
    Store().save(correction(text, solution, own_formulas=(formula.equation,)))
    shipped = {path: path.read_bytes() for path in shelf.shipped_folder.iterdir()}
    assert "1 after, of 1" in learn(shelf)
    result = Solver.load(shelf.folder_in_use(), "cpu").solve(text)
    assert (result.model, result.tree.variant) == ("tuned-1", f"{formula.id}.result")
    assert shipped == {path: path.read_bytes() for path in shelf.shipped_folder.iterdir()}
    assert "nothing new" in learn(shelf) and shelf.news() is None

    newer = Checkpoint.load(shelf.shipped_folder)
    newer.network.root.bias.data += 1
    replace(newer, name="tiny-2").save(upgrade := shelf.shipped_folder.with_name("upgrade"))
    upgraded = Shelf(upgrade)
    assert "tiny-2" in upgraded.news() and upgraded.in_use().name == "tuned-1"
    assert "Now using tuned-2" in learn(upgraded, replace(PLAN, fewest_steps=1, passes=1))
    assert upgraded.news() is None
    assert [upgraded.use(name).name for name in ("tuned-1", "shipped")] == ["tuned-1", "tiny-2"]


def test_each_language_learns_its_own_corrections(shelf, tiny_config, tiny_encoder, correction, monkeypatch, tmp_path):
    network = Network(replace(tiny_config, guide="intersolver", language="zh"), tiny_encoder)
    Checkpoint("tiny-zh", network).save(tmp_path / "zh")
    chinese = Shelf(tmp_path / "zh", "zh")
    monkeypatch.setattr(tuning, "ALLOWED_LOSS", 1)
    monkeypatch.setattr(finetune, "shelves", lambda: [shelf, chinese])
    Store().save(correction("每支笔3元，买5支要多少元？", "cost.total(price=3, quantity=5)"))
    said = finetune.finetune_all(Store(), lambda *_: None, "cpu", replace(PLAN, fewest_steps=1, passes=1))
    assert "of 1." in said and (shelf.in_use().name, chinese.in_use().name) == ("tiny", "tuned-zh-1")


def test_a_model_that_fails_the_guard_is_not_kept(shelf, correction, monkeypatch):
    monkeypatch.setattr(tuning, "ALLOWED_LOSS", -1.1)
    Store().save(correction())
    with pytest.raises(finetune.GuardFailed, match="tiny stays in use"):
        learn(shelf, replace(PLAN, fewest_steps=1, passes=1))
    assert shelf.models() == [shelf.in_use()]


@pytest.mark.parametrize(("gentler", "is_kept"), [((4, 99), True), ((4, 98), False), ((1, 100), False)])
def test_a_gentler_change_is_kept_if_it_holds_and_still_teaches(shelf, correction, monkeypatch, gentler, is_kept):
    def change_with(*rights):
        """The weights' change, when the corrections and the guard come out so after each try."""
        tallies = iter([0, 100, *(right for after in rights for right in after)])
        monkeypatch.setattr(Tally, "of", lambda *_: Tally(100, next(tallies), 0))
        checkpoint = Checkpoint.load(shelf.shipped_folder)
        shipped, plan = checkpoint.network.root.weight.clone(), replace(PLAN, fewest_steps=2, passes=1)
        report = tuning.tune(checkpoint, [finetune._example(correction())], plan, "cpu", lambda *_: None)
        return checkpoint.network.root.weight - shipped, report.guard_holds

    (whole, _), (part, holds) = change_with((5, 100)), change_with((5, 90), gentler)
    assert holds == is_kept and whole.abs().max() > 1e-3
    assert torch.allclose(part, tuning.GENTLER * whole, atol=1e-6)


@pytest.mark.parametrize(("after", "holds"), [((495, 15), True), ((493, 10), False), ((510, 17), False)])
def test_the_guard_allows_one_point(after, holds):
    assert Report((), (Tally(600, 500, 10), Tally(600, *after))).guard_holds == holds


def test_wrongly_finding_no_answer_is_not_counted_as_right(engine):
    answerable = read_line("1", "a\tAdd 2 and 3.\tpart_whole.whole(a=2, b=3)")
    unanswerable = read_line("2", "a\tWho has 5 dollars?\tno_answer.not_a_number")
    refusal = Beam([(NoAnswer.not_a_number, 0.99)])
    assert Tally.of([(answerable, refusal), (unanswerable, refusal)], engine.load()) == Tally(2, 1, 0)


def test_the_calibration_moves_only_as_the_network_did():
    def cases(sharpness):
        rows = [{"log_probability": 0.0}, {"log_probability": -sharpness}, {"none": 1, "none_log_probability": -9}]
        return [(rows, int(number % 10 == 0)) for number in range(500)]

    weights = {"log_probability": 1.0, "none_log_probability": 1.0, "none": 0.0}
    assert adjusted(weights, cases(1), cases(1)) == weights
    assert adjusted(weights, cases(1), cases(2))["log_probability"] == pytest.approx(0.5, abs=0.05)


def test_with_no_corrections_it_says_so():
    run = CliRunner().invoke(finetune.main)
    assert run.exit_code == 0 and "nothing new" in run.stdout


def test_a_run_shuts_out_another_and_its_kill_leaves_the_old_model(shelf, correction):
    Store().save(correction())
    half_written = """
import shutil, sys, time
from pathlib import Path
from model.shelf import Shelf
shelf = Shelf(Path(sys.argv[1]))
def write(folder, name):
    shutil.copytree(shelf.shipped_folder, folder)
    print(name, flush=True)
    time.sleep(600)
with shelf.one_run_at_a_time():
    shelf.add(write)
"""
    with subprocess.Popen([sys.executable, "-c", half_written, shelf.shipped_folder], stdout=subprocess.PIPE) as run:
        try:
            assert run.stdout.readline().strip() == b"tuned-1"
            with pytest.raises(InputError, match="Another fine-tune"):
                learn(shelf)
        finally:
            run.kill()
    assert shelf.models() == [shelf.in_use()]
    with shelf.one_run_at_a_time():
        assert shelf.add(lambda folder, _: shutil.copytree(shelf.shipped_folder, folder)).folder.name == "tuned-1"
