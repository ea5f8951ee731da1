import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from explainer import InputError, explain
from explainer.cli import main
from explainer.draft import Draft
from explainer.engine import Engine
from explainer.relabelling import formula_choices
from explainer.web.form import Form
from model.checkpoint_files import read_settings, write_settings
from model.corrections.store import Store
from model.shelf import Shelf
from model.symbolic.arithmetic import evaluate
from model.symbolic.mends import Mend


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def said(record):
    return record["source"], record["status"], record["answer"]["value"]


def test_correct_list_export_delete_import(engine, pens, tmp_path, monkeypatch):
    monkeypatch.setattr("explainer.cli.Engine", lambda _: engine)
    assert "Saved as correction 1" in run("correct", pens, "--expression", "6*1.25").stdout
    assert said(explain(pens)) == ("correction", "confident", 7.5)
    assert said(explain(pens.replace("6", "4"))) == ("correction", "confident", 5)
    assert said(json.loads(run("solve", pens, "--json", "--no-corrections").stdout)) == ("model", "confident", 2.5)
    assert "disagrees with your saved correction" in explain(pens, answer=2.5)["message"]
    (stored,) = Store().corrections().values()
    assert (stored.model_said.expression, stored.actions) == ("10 − 1.25 × 6", ("typed 6*1.25",))
    assert run("corrections", "list").stdout.endswith(f"\t{pens}\t{stored.expression}\n")
    run("corrections", "export", tmp_path / "all.jsonl")
    assert [run("corrections", "delete", 1).exit_code for _ in range(2)] == [0, 1]
    assert explain(pens)["source"] == "model"
    assert "Added 1 correction" in run("corrections", "import", tmp_path / "all.jsonl").stdout
    assert explain(pens)["source"] == "correction"


def test_an_unclear_renumbering_is_unsure(engine, correction):
    text = "Take {} from the sum of {} and {}."
    Store().save(correction(text.format(4, 4, 9), "cost.price(total=part_whole.whole(a=9, b=4), quantity=4)"))
    record = explain(text.format(2, 5, 9))
    assert record["status"] == "unsure" and "which of them" in record["message"] and record["alternatives"]


def test_a_damaged_database_is_named_and_solving_goes_on(engine, pens):
    Store().path.parent.mkdir()
    Store().path.write_text("rubbish" * 99)
    record = explain(pens)
    assert record["answer"]["value"] == 2.5 and "damaged" in record["message"]
    assert "damaged" in run("corrections", "list").stderr


def test_listing_does_not_import_torch(correction):
    Store().save(correction())
    code = """
import sys
from explainer.cli import main
for command in ("corrections", "models"):
    main([command, "list"], standalone_mode=False)
main(["--help"], standalone_mode=False)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_running_engine_follows_the_choice_of_model(pens):
    engine, shelf = Engine(), Shelf()

    def write(folder, name):
        shutil.copytree(shelf.shipped_folder, folder)
        tuning = {"base": "an older one", "lessons": [], "summary": "a copy"}
        write_settings(folder, read_settings(folder) | {"name": name, "tuning": tuning})

    model = shelf.add(write)
    assert run("models", "use", model.name).exit_code == 0
    listed = run("models", "list")
    assert "* tuned-1" in listed.stdout and "better base model" in listed.stderr
    assert engine.solve(pens).model == "tuned-1"
    broken = shelf.use(shelf.add(write).name)
    (broken.folder / "weights.safetensors").write_bytes(b"cut")
    result = engine.solve(pens)
    assert result.model == shelf.shipped().name and "damaged" in result.message
    assert "There are: " in run("models", "use", "../x").stderr


def test_an_answer_alone_finds_the_working(engine, pens):
    draft = Draft(engine.solve(pens))
    assert evaluate(draft.answering("$7.50", engine.load()).result.tree) == 7.5
    with pytest.raises(InputError, match="Type the working"):
        draft.answering("12345.678", engine.load())


def test_every_formula_offered_keeps_the_value_and_the_other_steps_wording(engine):
    solver, text = engine.load(), "A tank is 4 m by 5 m by 7 m. Add 9 more cubic metres. What is the total?"
    draft = Draft(engine.solve(text)).typing("4*5*7 + 9", solver)
    draft = draft.rewording(draft.steps[-1], "Now add the rest.")
    step, result = draft.steps[-2], draft.result
    for fit in formula_choices(step.nodes[0], result.tree, result.problem, solver, [])[::15]:
        chosen = draft.choosing(step, fit, solver)
        assert (evaluate(chosen.result.tree), chosen.steps[-2].formula_id) == (149, fit[0].formula.id)
        assert chosen.steps[-1].sentence == "Now add the rest."


def test_a_mend_gives_a_typed_number_its_place(engine):
    text, solver = "He has a score of hens and sells 7. How many remain?", engine.load()
    draft = Draft(engine.solve(text)).typing("20 - 7", solver)
    assert "does not mention 20" in draft.warning
    draft = draft.mending(Mend("a score", "20"), solver)
    assert (draft.warning, draft.expression) == (None, "20 − 7")
    draft.save(Store(), solver)
    assert [item["text"] for item in explain(text)["quantities"]] == ["a score", "7"]


def test_editing_a_correction_keeps_its_working_and_its_history(engine, pens):
    solver = engine.load()
    form = Form(Draft(engine.solve(pens)))
    form = form.with_typed(replace(form.fields, expression="6 * 1.25", sentence="All six."), solver)
    form.draft.save(Store(), solver)
    assert explain(pens)["steps"][0]["sentence"] == "All six."
    Draft(engine.solve(pens)).mending(Mend("6", "8"), solver).save(Store(), solver)
    (stored,) = Store().corrections().values()
    assert (evaluate(stored.solved), stored.model_said.expression, len(stored.actions)) == (10, "10 − 1.25 × 6", 3)


def test_an_unsolved_result_can_be_confirmed(engine):
    Draft(engine.solve("Who is taller?")).save(Store(), engine.load())
    assert [explain("Who is taller?")[key] for key in ("source", "status")] == ["correction", "unsolved"]
