import json

import pytest
from click.testing import CliRunner

from explainer import InputError, explain
from explainer.cli import main
from model.paths import ASSETS

pytestmark = pytest.mark.usefixtures("engine")


def test_the_record(pens):
    record = explain(pens)
    assert record["answer"] == {"value": 2.5, "exact": "5/2", "unit": "$", "text": "$2.50"}
    assert (record["status"], record["source"], record["expression"]) == ("confident", "model", "10 − 1.25 × 6")
    assert record["quantities"][0] == {"text": "$1.25", "start": 10, "end": 15, "value": "5/4", "unit": "$"}
    assert [step["formula_id"] for step in record["steps"]] == ["cost", "change"]
    assert {check["result"] for check in record["checks"]} == {"passed"}
    assert json.loads(json.dumps(record)) == record


def test_pasted_text_gives_the_same_result(pens):
    pasted = "3. 🖊️ " + pens.upper().replace(" AND", "\r\nAND").replace(" 6", "\u00a0**SIX**") + " (2 marks)"
    assert [explain(pasted)[key] for key in ("answer", "confidence")] == [
        explain(pens)[key] for key in ("answer", "confidence")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("How tall is the tree?", "No quantities"), ("У Маши было 5 яблок, и она съела 2. Сколько осталось?", "English")],
)
def test_unsolved_text_says_why(text, cause):
    record = explain(text)
    assert (record["status"], record["answer"], record["steps"]) == ("unsolved", None, [])
    assert cause in record["message"]


@pytest.mark.parametrize(("text", "cause"), [(" \n", "Paste"), ("x" * 2001, "2,000"), ("4 hens, " * 31, "30")])
def test_refused_text(text, cause):
    with pytest.raises(InputError, match=cause):
        explain(text)


def test_a_teachers_expression_is_only_labelled(pens):
    record = explain(pens, expression="10 - 6*1.25")
    assert (record["source"], [step["formula_id"] for step in record["steps"]]) == ("teacher", ["cost", "change"])
    assert explain(pens, expression="6*1.25")["steps"][0]["formula_id"] == "cost"
    assert "77" in explain(pens, expression="77 - 6")["message"]
    assert explain(pens, expression="10 / (6 - 6)")["status"] == "unsolved"


def test_a_key_that_disagrees_shows_both(pens):
    record = explain(pens, answer="$7.50")
    assert (record["status"], record["answer"]["value"]) == ("unsure", 7.5)
    assert record["alternatives"][0]["answer"]["value"] == 2.5


def test_solve_prints_steps_json_and_svg(engine, pens, tmp_path, monkeypatch):
    monkeypatch.setattr("explainer.cli.Engine", lambda _: engine)  # the wheel's test has the command load its own
    plain = CliRunner().invoke(main, ["solve", pens, "--svg", tmp_path / "tree.svg", "--no-corrections"])
    assert "Answer: $2.50  (arithmetic checked)" in plain.stdout
    assert "unit price" in (tmp_path / "tree.svg").read_text("utf-8")
    assert json.loads(CliRunner().invoke(main, ["solve", pens, "--json"]).stdout) == explain(pens)


def test_solve_refuses_without_a_traceback():
    run = CliRunner().invoke(main, ["solve", "Add 2 and 3.", "--expression", "2 +"])
    assert run.exit_code == 1 and "character 4" in run.stderr


def test_every_command_and_option_is_documented():
    manual = (ASSETS.parent / "docs" / "interface.md").read_text("utf-8")
    for name, command in main.commands.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [word for word in (name, *options) if word not in manual] == []
