import pytest
from fastapi.testclient import TestClient

from explainer import explain
from explainer.engine import Engine
from explainer.web.server import create_app
from explainer.web.views import loading_view


@pytest.fixture(scope="module")
def client(engine):
    return TestClient(create_app(engine), "http://127.0.0.1")


def test_it_gives_the_record(client, pens):
    assert client.get("/healthz").status_code == 200
    assert client.post("/api/explain", json={"text": pens, "answer": 2.5}).json() == explain(pens, 2.5)
    assert client.post("/api/explain", json={"text": pens, "answer": 7}).json() == explain(pens, 7)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"text": ""}', "Paste"),
        ("{}", "text"),
        ("not json", "JSON"),
        ('{"text": 5}', "string"),
        ('{"text": "Add 2 and 3.", "expression": "2 +"}', "character 4"),
        ('{"text": "Add 2 and 3.", "answer": "lots"}', "one number"),
        ('{"text": "Add 2 and 3.", "answer": "\\ud83d"}', "one number"),
    ],
)
def test_refused_input_gets_a_message(client, body, cause):
    response = client.post("/api/explain", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422 and cause in response.json()["message"]


def test_half_an_emoji_does_no_harm(client, pens):
    body = f'{{"text": "{pens} \\ud83d"}}'
    response = client.post("/api/explain", content=body, headers={"Content-Type": "application/json"})
    assert response.json()["answer"]["text"] == "$2.50"


def test_a_first_start_shows_the_download():
    starting = Engine()
    starting.downloaded = (250_000_000, 990_000_000)
    assert "250.0 MB of 990.0 MB" in loading_view(starting)
    assert TestClient(create_app(starting)).get("/healthz").status_code == 503
