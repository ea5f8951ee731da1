import json
from dataclasses import asdict, replace

import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file, save_file

from model import calibrate, evaluate, train, training
from model.checkpoint import Checkpoint
from model.data.bank import classroom
from model.errors import InputError
from model.hardware import choose_device
from model.paths import CHECKPOINTS

RECIPE = train.Recipe({"batch1_money": 0.07}, batch_size=4, seed=3)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


@pytest.fixture(scope="module")
def config(tiny_config):
    return replace(tiny_config, guide="intersolver", dropout=0.1)


@pytest.fixture(scope="module")
def trained(config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train.train(RECIPE, config, folder, folder, "cpu")
    return folder


def test_a_stopped_run_resumes_to_the_same_weights(config, trained, tmp_path, monkeypatch):
    steps = []

    def stop_at_the_fifth(seed):
        steps.append(seed)
        if len(steps) == 5:
            raise KeyboardInterrupt
        torch.manual_seed(seed)

    monkeypatch.setattr(training, "SAVE_EVERY", 2)
    monkeypatch.setattr(training, "set_seed", stop_at_the_fifth)
    with pytest.raises(KeyboardInterrupt):
        train.train(RECIPE, config, tmp_path, tmp_path, "cpu")
    train.train(RECIPE, config, tmp_path, tmp_path, "cpu")
    assert steps[5] == steps[4]
    assert weights(tmp_path) == weights(trained)


def test_one_command_repeats_all_the_runs(trained, tmp_path):
    second = ["--start", trained, "--passes", "batch1_money", "0.05", "--device", "cpu"]
    assert CliRunner().invoke(train.main, [*second, "--out", tmp_path / "second"]).exit_code == 0
    fitting = ["--checkpoint", tmp_path / "second", "--set", "unanswerable", "--device", "cpu"]
    assert CliRunner().invoke(calibrate.main, fitting).exit_code == 0
    again = ["--repeat", tmp_path / "second", "--out", tmp_path / "again", "--device", "cpu"]
    assert CliRunner().invoke(train.main, again).exit_code == 0
    assert weights(tmp_path / "again") == weights(tmp_path / "second") != weights(trained)
    repeated, original = (Checkpoint.load(tmp_path / name) for name in ("again", "second"))
    assert repeated.recipes[0] == asdict(RECIPE)
    assert repeated.calibration == original.calibration != Checkpoint.load(trained).calibration


def test_the_hardest_problems_are_listed(trained):
    losses = [float(line.split("\t")[0]) for line in (trained / "hardest.tsv").read_text("utf-8").splitlines()]
    assert len(losses) > 20 and losses == sorted(losses, reverse=True)


def test_evaluate_prints_tables_and_draws_the_plot(tmp_path, monkeypatch):
    monkeypatch.setitem(evaluate.SETS, "classroom_en", lambda _: classroom()[:4])
    run = CliRunner().invoke(evaluate.main, ["--set", "classroom_en", "--out", tmp_path])
    assert "| classroom_en | 4 |" in run.stdout and "found with the key" in run.stdout
    assert "| add_subtract | 4 |" in run.stdout and "classroom_en, steps" in run.stdout
    assert len((tmp_path / "outcomes.jsonl").read_text("utf-8").splitlines()) == 4
    assert (tmp_path / "reliability.png").read_bytes().startswith(b"\x89PNG")


def test_a_formula_added_later_keeps_every_weight(trained, tmp_path):
    name, settings = "decoder.intersolver.formulas", json.loads((trained / "config.json").read_text("utf-8"))
    saved = load_file(trained / "weights.safetensors")
    del settings["rows"][name][0]
    (tmp_path / "config.json").write_text(json.dumps(settings), "utf-8")
    fewer = {key: saved[key][1:].clone() for key in (f"{name}.readings", f"{name}.offsets")}
    save_file(saved | fewer, tmp_path / "weights.safetensors")
    formulas = Checkpoint.load(tmp_path).network.decoder.intersolver.formulas
    assert torch.equal(formulas.offsets[1:].half(), fewer[f"{name}.offsets"])
    assert torch.allclose(formulas.readings[0], saved[f"{name}.readings"][0].float(), atol=0.02)


def test_a_folder_that_is_no_checkpoint_is_named(tmp_path):
    run = CliRunner().invoke(evaluate.main, ["--checkpoint", tmp_path])
    assert run.exit_code == 1 and "is not a checkpoint" in run.output


@pytest.mark.skipif(torch.cuda.is_available(), reason="this computer has CUDA")
def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="no cuda device"):
        choose_device("cuda")


def test_the_shipped_checkpoint_is_small():
    assert 0 < sum(path.stat().st_size for path in (CHECKPOINTS / "en").iterdir()) < 25_000_000
