import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from fastapi import FastAPI
from fastapi.testclient import TestClient

from explainer.cli import main
from explainer.lessons.store import Lessons
from explainer.web.student_pages import add_student_pages
from explainer.working import Working
from explainer.worksheets.outcome import Outcome
from explainer.worksheets.sheet import Item, Sheet
from explainer.worksheets.store import Worksheets
from model.errors import InputError
from model.paths import home
from model.symbolic.own_formulas import read_formula

TINS = "A tin holds 8 biscuits. How many biscuits are in 9 tins?"


@pytest.fixture
def students():
    add_student_pages(app := FastAPI())
    return TestClient(app)


@pytest.fixture
def run(engine, monkeypatch):
    for module in ("cli", "worksheet_commands"):
        monkeypatch.setattr(f"explainer.{module}.Engine", lambda device: engine)  # loaded already
    return lambda *words: CliRunner().invoke(main, [str(word) for word in words])


@pytest.fixture
def file(tmp_path, pens):
    problems = [
        {"text": pens},
        {"text": "Who is taller?"},
        {"text": TINS, "answer": 17},
        {"text": "Take 3 from 20.", "expression": "20 - 3"},
        {"text": "x" * 2001},
    ]
    (tmp_path / "week.jsonl").write_text("\n".join(map(json.dumps, problems)))
    return tmp_path / "week.jsonl"


def test_a_file_gives_one_record_for_every_problem_in_order(run, file):
    solved = run("solve", "--file", file, "--json")
    records = [json.loads(line) for line in solved.stdout.splitlines()]
    assert solved.exit_code == 0
    assert [item["status"] for item in records] == ["confident", "unsolved", "unsure", "confident", "unsolved"]
    assert records[3]["source"] == "teacher" and "2,000" in records[4]["message"]


@pytest.mark.parametrize("text", ["x" * 2001, "Add 7 and " * 31, "Add 3 and 4 " + "^" * 1900], ids=len)
@pytest.mark.parametrize(
    "given", [{"answer": 7}, {"answer": "many"}, {"expression": "3 + 4"}, {"answer": 7, "expression": "3 +"}], ids=str
)
def test_a_problem_past_a_limit_does_not_stop_the_rest_whatever_comes_with_it(run, tmp_path, pens, text, given):
    (file := tmp_path / "week.jsonl").write_text("\n".join(map(json.dumps, [{"text": text} | given, {"text": pens}])))
    refused, solved = map(json.loads, run("solve", "--file", file, "--json").stdout.splitlines())
    assert (refused["status"], solved["status"]) == ("unsolved", "confident") and "limit" in refused["message"]


def test_a_file_that_cannot_be_read_is_named(run, tmp_path):
    refused = run("solve", "--file", tmp_path / "none.txt")
    assert refused.exit_code == 1 and "none.txt cannot be opened" in refused.stderr


def test_what_is_published_stays_until_the_teacher_updates_it(run, file, students, pens, engine):
    published = run("publish", "--file", file)
    link, first, _ = (line.split("\t")[0] for line in published.stdout.splitlines())
    assert "problem 3 is unsure" in published.stderr and "biscuits" not in students.get(link).text
    assert run("correct", pens, "--expression", "6 * 1.25").exit_code == 0
    Worksheets().review(1, Outcome.of(engine.solve(pens)))
    assert "Right!" in students.get(f"{first}?answer=2.5").text
    Lessons().publish(1, Worksheets().rows(1))
    assert "Right!" in students.get(f"{first}?answer=7.5").text


def test_markup_in_a_formulas_name_stays_text(students):
    with pytest.raises(InputError):
        read_formula("<b>power</b> = a × b")
    formula = read_formula("Sam's total = Sam's tins × size")
    said = {f"{formula.id}.result(a=9, b=8)": "<script>alert(1)</script>"}
    working = Working(TINS, *said, sentences=said, own_formulas=(formula.equation,))
    worksheet = Worksheets().add(Sheet((Item(TINS),), "<i>Week</i>"))
    Worksheets().review(1, replace(Outcome("en-1", "unsure", 0.5, None, "teacher"), working=working))
    page = students.get(f"/s/{Lessons().publish(worksheet, Worksheets().rows(worksheet))}?answer=72").text
    assert "Sam&#39;s total" in page and "&lt;script&gt;" in page and "<script>" not in page


def test_a_released_database_opens_whole(students):
    home().mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parent / "released" / "classroom-1.db", home() / "classroom.db")
    (worksheet,) = Worksheets().all()
    rows = Worksheets().rows(worksheet.id)
    assert [row.state for row in rows] == ["confident", "unsolved", "unsure", "approved", "unsolved"]
    assert rows[2].outcome.result(rows[2].item.text).alternatives[0].value == 72
    assert Lessons().tallies(worksheet.id)[rows[0].working.digest]["tried"] == 1
    assert "Right!" in students.get(f"/s/{worksheet.link}/1?answer=2.5").text
