import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from explainer.engine import Engine
from explainer.web.access import Password, TooManyGuesses
from explainer.web.server import create_app
from explainer.web.sharing import Sharing

TEACHERS = [
    "/teach",
    "/teach/",
    "/teach/config",
    "/teach-zh/config",
    "/teach/gradio_api/info",
    "/teach/gradio_api/file=README.md",
    "/teach/gradio_api/upload",
    "/teach/gradio_api/queue/join",
    "/api/explain",
    "/api/corrections",
    "/api/corrections.jsonl",
    "/api/worksheets",
    "/api/worksheets/1/key.html",
    "/openapi.json",
    "//teach/config",
]


@pytest.fixture(scope="module")
def app():
    return create_app(Engine(), "sésame", ["math.school.example"])


@pytest.fixture
def client(app, request):
    return TestClient(app, "http://127.0.0.1:7860", client=(request.node.name, 1))


def test_nothing_of_the_teachers_answers_without_the_password(client):
    for path in TEACHERS:
        assert {client.request(method, f"http://127.0.0.1:7860{path}").status_code for method in ("GET", "PUT")} == {
            401
        }
    assert client.post("/api/explain", json={"text": "Add 2 and 3."}).status_code == 401
    assert [client.get(path).status_code for path in ("/healthz", "/s/none", "/s/..%2Fteach/config")] == [503, 404, 404]


def test_a_login_or_a_token_gets_in(client):
    token = {"Authorization": "Bearer sésame".encode()}
    assert client.get("/api/corrections.jsonl", headers=token).status_code == 200
    assert client.get("/api/corrections.jsonl", headers={"Authorization": "Bearer x"}).status_code == 401
    assert client.post("/teach/", data={"password": "sesame"}).status_code == 401
    assert client.post("/teach/", data={"password": "sésame"}).status_code == 200
    assert client.get("/teach/config").status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://127.0.0.1:7860"}, 200),
        ({"Host": "localhost:7860"}, 200),
        ({"Host": "[::1]:7860"}, 200),
        ({"Host": "math.school.example", "Origin": "https://math.school.example"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example:7860", "Origin": "http://other.example:7860"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
    ],
)
def test_another_site_cannot_call_it(client, headers, status):
    for path in ("/api/corrections.jsonl", "/teach/config"):
        assert client.get(path, headers=headers | {"Authorization": "Bearer sésame".encode()}).status_code == status


def test_a_large_body_is_refused(client):
    assert client.post("/s/none", content=b"x" * 64_001).status_code == 413


def test_wrong_passwords_wait_their_turn():
    async def guess_at_once():
        password = Password("right")
        guesses = [asyncio.create_task(password.accepts(b"wrong", "a")) for _ in range(8)]
        started = time.monotonic()
        assert await password.accepts(b"right", "b")
        await asyncio.sleep(0)
        assert sum(guess.done() and isinstance(guess.exception(), TooManyGuesses) for guess in guesses) == 3
        await asyncio.wait(guesses[1:5], return_when=asyncio.FIRST_COMPLETED)
        assert time.monotonic() - started >= 0.25

    with ThreadPoolExecutor() as pool:  # the browser's driver may hold this thread's loop
        pool.submit(asyncio.run, guess_at_once()).result()


def test_sharing_opens_the_student_pages_alone():
    sharing = Sharing()
    assert sharing.address_for("http://127.0.0.1:7860/") is None
    sharing.start("127.0.0.1")
    address = sharing.address_for("http://localhost:7860/")
    assert "teacher has taken it down" in httpx.get(f"{address}/s/none").text
    assert {httpx.get(address + path).status_code for path in TEACHERS} == {404}
    sharing.stop()
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{address}/s/none")


def test_a_reachable_app_makes_up_a_password(running_app, tmp_path, page):
    with running_app(tmp_path, EXPLAINER_HOSTS="math.school.example", HF_HUB_OFFLINE="1") as address:
        assert httpx.get(f"{address}/teach/config").status_code == 401
        page.goto(address)
        page.get_by_label("Password").fill(re.search(r"Password: (\w+)", (tmp_path / "app.log").read_text())[1])
        page.keyboard.press("Enter")
        expect(page.get_by_label("Word problem")).to_be_visible()


def test_only_a_loopback_address_is_private():
    assert [Sharing(host).is_always_on for host in ("127.0.0.1", "::1", "192.168.1.4")] == [False, False, True]
    assert Sharing("192.168.1.4", 7860).address == "http://192.168.1.4:7860"
