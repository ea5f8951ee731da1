"""The shipped Chinese checkpoint, from a problem to a student's page."""

import re
import tomllib

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from explainer import explain
from explainer.draft import Draft
from explainer.lessons.store import Lessons
from explainer.web.student_pages import add_student_pages
from explainer.web.views import result_view
from explainer.worksheets.readers.spreadsheets import read_pasted
from explainer.worksheets.solving import solve_waiting
from explainer.worksheets.store import Worksheets
from model.corrections.store import Store
from model.data.bank import classroom
from model.formula_map import read_map
from model.paths import ASSETS, CHECKPOINTS
from model.scoring import outcomes
from model.symbolic.catalogue import catalogue

PENS = "一盒彩笔12.5元，小林买了4盒，付给收银员100元。应找回多少元？"


def english_in(page):
    return re.findall(r"[A-Za-z]{4,}", re.sub(r"(?s)<style.*?</style>|<[^>]*>|&\w+;", "", page))


def test_the_record_is_in_chinese():
    record = explain(PENS)
    assert (record["language"], record["model"][:2], record["status"]) == ("zh", "zh", "confident")
    assert record["answer"] == {"value": 50, "exact": "50", "unit": "元", "text": "50元"}
    assert record["steps"][0]["formula"] == "总价 = 单价 × 数量"
    assert record["steps"][0]["sentence"] == "单价是12.5元，数量是4盒，所以总价是50元。"


def test_the_examples_are_right():
    texts = tomllib.loads((ASSETS / "web" / "examples.toml").read_text("utf-8"))["zh"].values()
    answers = ["50元", "36页", "90元", "3.5小时", "113.04平方米", "10条"]
    records = [explain(text) for text in texts]
    assert [record["answer"]["text"] for record in records] == answers
    assert {record["status"] for record in records} == {"confident"}


def test_it_solves_most_classroom_problems(engine):
    scored = list(outcomes(engine.load("zh"), classroom("classroom_zh")))
    assert sum(item.right for item in scored) >= 0.8 * len(scored)


def test_a_key_that_disagrees_is_said_in_chinese(engine):
    result = engine.solve(PENS, "87.5元")
    assert result.status == "unsure" and english_in(result_view(result, language="zh")) == []


def test_a_correction_carries_over_to_other_numbers(engine):
    solver = engine.solver_for(PENS)
    Draft(engine.solve(PENS)).typing("１００－４×（１２．５）－４", solver).save(Store(), solver)
    record = explain(PENS.replace("100", "200"))
    assert (record["source"], record["answer"]["value"]) == ("correction", 146)


def test_a_worksheet_becomes_student_pages(engine):
    worksheet = Worksheets().add(read_pasted(f"一、解决问题\n1．{PENS}\n参考答案\n1．50元"))
    list(solve_waiting(worksheet, Worksheets(), engine))
    add_student_pages(app := FastAPI())
    link = f"/s/{Lessons().publish(worksheet, Worksheets().rows(worksheet))}"
    for query in ("", "?answer=7&hints=3", "?hints=6", "?another=1", "?answer=五十元"):
        page = TestClient(app).get(link + query).text
        assert 'lang="zh"' in page and english_in(page) == []
    assert 'class="verdict right"' in page


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_formula_map_is_that_of_the_shipped_weights(language):
    assert set(read_map(CHECKPOINTS / language)) == set(catalogue(language))
