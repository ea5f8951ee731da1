import pytest
from fastapi.testclient import TestClient

from explainer.engine import Engine
from explainer.web.server import create_app
from explainer.worksheets.store import Worksheets
from model.corrections.exchange import exported
from model.corrections.store import Store

PROBLEM = "Ann has 12 pens and buys 3. How many has she?\n\n"
TOO_LARGE = 20_000_001


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(Engine()), "http://127.0.0.1")


def test_a_worksheet_is_added_as_a_draft(client):
    response = client.post("/api/worksheets", params={"name": "第3周 & more.TXT"}, content=PROBLEM * 2000)
    assert (response.status_code, response.json()["problems"]) == (201, 2000)
    worksheet = Worksheets().get(response.json()["worksheet"])
    assert (worksheet.title, worksheet.draft) == ("第3周 & more", (PROBLEM * 2000).strip())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_corrections_are_imported(client, correction, tmp_path, line_end):
    colleague = Store(tmp_path / "colleague.db")
    colleague.save(correction())
    colleague.save(correction("Add 2 figs and 3.", "add_to.end(start=2, added=3)"))
    export = exported(colleague).replace("\n", line_end).encode("utf-8-sig")
    assert "2 corrections" in client.post("/api/corrections", content=export).json()["message"]
    assert exported(Store()) == exported(colleague)


@pytest.mark.parametrize(
    ("route", "piece", "count", "status", "cause"),
    [
        ("/api/worksheets", "a", TOO_LARGE, 413, "worksheet.txt: It is larger than 20 MB"),
        ("/api/worksheets", "a", 2 * TOO_LARGE, 413, "Too Large"),
        ("/api/worksheets", PROBLEM, 2001, 422, "2,000 problems"),
        ("/api/worksheets", "word\n\n", 80_001, 422, "80,000 lines"),
        ("/api/worksheets", "", 1, 422, "empty"),
        ("/api/worksheets?name=a.pdf", PROBLEM, 1, 422, "a.pdf: It is damaged"),
        ("/api/corrections", "a", TOO_LARGE, 413, "corrections.jsonl is larger than 20 MB"),
        ("/api/corrections?name=a.txt", PROBLEM, 1, 422, "a.txt, line 1"),
    ],
)
def test_a_refusal_is_a_4xx_that_names_its_cause(client, route, piece, count, status, cause):
    response = client.post(route, content=piece * count)
    assert response.status_code == status and cause in response.text
    assert not Worksheets().all() and not Store().corrections()


def test_gradios_own_upload_has_the_same_limit(client):
    assert client.post("/teach/gradio_api/upload", files={"files": ("a.txt", b"a" * TOO_LARGE)}).status_code == 413
