import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from fastapi.testclient import TestClient

from explainer import explain
from explainer.engine import Engine
from explainer.web import waiting
from explainer.web.server import create_app
from explainer.web.sharing import listen
from explainer.web.views import device_view, loading_view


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


def test_a_full_queue_answers_503_and_holds_up_nothing_else(engine, pens, monkeypatch):
    let_go, solve = threading.Event(), engine.solve
    monkeypatch.setattr(waiting, "MOST_WAITING", 3)
    monkeypatch.setattr(engine, "solve", lambda *given: let_go.wait(60) and solve(*given))
    texts = [pens.replace("$10", f"${paid}") for paid in (10, 20, 50, 100)]
    with TestClient(create_app(engine), "http://127.0.0.1") as client, ThreadPoolExecutor(4) as callers:
        calls = {callers.submit(client.post, "/api/explain", json={"text": text}): text for text in texts}
        try:
            refused = next(as_completed(calls))
            assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (503, "5")
            assert client.post("/api/explain", json={"text": "1 " * 2000}).status_code == 422
            assert client.get("/s/nothing").status_code == 404
        finally:
            let_go.set()
        assert all(call.result().json()["text"] == text for call, text in calls.items() if call is not refused)
        assert client.post("/api/explain", json={"text": pens}).status_code == 200


@pytest.mark.parametrize(
    ("given", "limit"),
    [
        ({"text": "x" * 2001}, "2,000"),
        ({"text": "Add " + "7 and " * 31}, "30"),
        ({"text": "Halve " + "9" * 31}, "30 digits"),
        ({"answer": "1" * 101}, "100"),
        ({"expression": "(" * 41 + "2" + ")" * 41}, "40"),
        ({"expression": "2+" * 61 + "2"}, "60"),
        ({"expression": "9^9^9"}, "100 digits"),
    ],
)
def test_a_limit_is_enforced_before_the_model_loads(given, limit, unloaded):
    response = unloaded.post("/api/explain", json={"text": "Add 2 and 9."} | given)
    assert response.status_code == 422 and limit in response.json()["message"]
    assert unloaded.get("/healthz").status_code == 503


@pytest.fixture(scope="module")
def unloaded():
    return TestClient(create_app(Engine()), "http://127.0.0.1")


def test_a_body_that_is_not_text_gets_a_message(client):
    response = client.post("/api/explain", content=b'{"text": "\xff"}', headers={"Content-Type": "application/json"})
    assert response.status_code == 400 and "UTF-8" in response.json()["message"]


def test_an_enormous_worksheet_number_is_refused(client):
    assert client.get(f"/api/worksheets/{10**30}/key.html").status_code == 422


def test_a_wrong_method_is_told_all_the_right_ones(client):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        assert set(client.options(path).headers["Allow"].lower().split(", ")) == set(methods)


def test_replies_are_not_held_back():
    listener = listen("127.0.0.1", 0)
    with listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as connection:
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_page_does_not_wait_for_torch():
    subprocess.run(
        [sys.executable, "-c", "import sys, explainer.web.server; sys.exit('torch' in sys.modules)"], check=True
    )


def test_the_device_is_named_once_it_is_known(engine):
    assert device_view(Engine()) == ""
    assert device_view(engine).startswith(("The solver runs on: CPU", "The solver runs on: GPU"))
