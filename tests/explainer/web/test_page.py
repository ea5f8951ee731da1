import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
from playwright.sync_api import expect

from model.paths import ASSETS


def ask(page, text):
    page.get_by_label("Word problem").fill(text)
    page.get_by_role("button", name="Explain").click()


def test_the_tree_stands_beside_the_problem(solved):
    expect(solved.locator(".step-formula")).to_contain_text(["total cost = unit price × quantity", "change ="])
    expect(solved.locator("mark")).to_have_text(["$1.25", "6", "$10"])
    expect(solved.get_by_text("Arithmetic checked")).to_be_visible()
    problem, tree = (solved.locator(name).bounding_box() for name in (".problem-text", ".tree svg"))
    assert tree["x"] > problem["x"] + problem["width"]
    colour = solved.locator("mark").first.evaluate("mark => getComputedStyle(mark).backgroundColor")
    expect(solved.locator(".tree [data-key=q0] path")).to_have_css("fill", colour)


def test_pointing_lights_up_the_other_two(solved):
    for pointed_at in (".steps [data-key=s1]", ".tree [data-key=s1]", "mark[data-key=q0]"):
        solved.get_by_label("Word problem").hover()
        expect(solved.locator(".lit")).to_have_count(0)
        solved.locator(pointed_at).hover()
        for lit in (".steps .lit[data-key=s1]", ".tree .lit[data-key=s1]", "mark.lit[data-key=q0]"):
            expect(solved.locator(lit)).to_have_count(1)
        expect(solved.locator(".lit[data-key=s2], .lit[data-key=q2]")).to_have_count(0)


def test_bad_input_clears_the_answer(solved, pens):
    for text, cause in (("", "Paste a word"), ("Who is tall?", "No quantities"), ("9 " * 1001, "2,000")):
        ask(solved, text)
        expect(solved.locator("#result")).to_contain_text(cause)
        expect(solved.locator(".answer")).to_have_count(0)
        expect(solved.get_by_label("Word problem")).to_have_value(text)
        ask(solved, pens)
        expect(solved.locator(".answer")).to_have_text("$2.50")


def test_a_key_that_disagrees_is_unsure_and_a_reading_is_picked_with_one_click(solved):
    solved.get_by_label("Answer key").fill("7.50")
    solved.get_by_label("Answer key").press("Enter")
    expect(solved.locator(".unsure .notice")).to_contain_text("Check the key for a typo")
    expect(solved.locator(".answer")).to_have_text("$7.50")
    solved.locator(".others button", has_text="$2.50").click()
    expect(solved.locator(".confident .answer")).to_have_text("$2.50")
    expect(solved.locator(".others")).to_contain_text("$7.50")
    solved.get_by_role("button", name="Circle").click()
    expect(solved.get_by_label("Answer key")).to_have_value("")


def test_text_stays_text(solved):
    text = (
        "Tickets are $5 and $7. <img src=x onerror=\"document.title='ran'\"> ${document.title='ran'} {{ value }} Total?"
    )
    ask(solved, text)
    expect(solved.locator(".problem-text")).to_have_text(text)
    assert solved.title() != "ran"


def test_it_holds_at_phone_width_in_the_dark(solved):
    solved.set_viewport_size({"width": 360, "height": 740})
    solved.get_by_role("button", name="Light / dark").click()
    expect(solved.locator(".card").first).to_have_css("background-color", "rgb(24, 32, 51)")
    for part in solved.locator(".card, #actions button").all():
        box = part.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360


def test_the_examples_are_right_and_nothing_leaves_the_computer(page, address):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    labels = tomllib.loads((ASSETS / "web" / "examples.toml").read_text("utf-8"))["en"]
    answers = ["$2.50", "4 1/2 cups", "$54", "1.5 hours", "49π ≈ 153.94 cm²", "28 m²", "7 canoes"]
    for label, answer in zip(labels, answers, strict=True):
        page.get_by_role("button", name=label, exact=True).click()
        expect(page.locator(".confident .answer")).to_have_text(answer)  # an unsure one may tip on another CPU
    assert [url for url in requested if not url.startswith((address, "data:", "blob:"))] == []


class NoSuchModel(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    do_HEAD = do_GET


def test_a_failed_download_gets_one_message(page, running_app, tmp_path, pens):
    with HTTPServer(("127.0.0.1", 0), NoSuchModel) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{hub.server_port}"
        with running_app(tmp_path, HF_HUB_CACHE=str(tmp_path / "cache"), HF_ENDPOINT=endpoint) as address:
            page.goto(address)
            expect(page.get_by_text("Could not download")).to_have_count(1)
            assert httpx.get(f"{address}/healthz").json()["status"] == "failed"
            assert httpx.post(f"{address}/api/explain", json={"text": pens}).status_code == 503
        hub.shutdown()
    assert "Traceback" not in (tmp_path / "app.log").read_text()


def test_why_this_step(solved):
    solved.get_by_role("button", name="Why this step?").first.click()
    panel = solved.get_by_role("region", name="Why this step?")
    expect(panel.locator(".attended")).to_contain_text("pens cost $1.25 each")
    expect(panel.locator(".own")).to_contain_text("total cost = unit price × quantity")
    weights = panel.locator("ul meter").evaluate_all("meters => meters.map(meter => meter.value)")
    assert len(weights) == 3 and abs(sum(weights) - 1) < 1e-4
    solved.get_by_role("button", name="Why this step?").last.click()
    expect(panel.locator("h2")).to_contain_text("10 − 7.5")
    assert panel.locator("ul meter").nth(1).get_attribute("value") == "0.0"  # nothing stands above the last step


def test_the_formula_browser(page, address):
    page.goto(address)
    page.get_by_role("tab", name="Formulas").click()
    page.get_by_label("Search the formulas").fill("TRAPEZOID area")
    expect(page.locator(".browser details:visible")).to_have_count(1)
    page.locator(".map [data-formula=cost]").first.dispatch_event("click")
    expect(page.locator(".browser details[open]")).to_contain_text("unit price = total cost ÷ quantity")
    expect(page.locator(".browser details[open] ol")).to_contain_text("×")


def test_the_teachers_side_switches_to_chinese_and_stays(page, address, pens):
    page.goto(address)
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("tab", name="公式")).to_be_visible()
    page.goto(address)
    page.locator("#inputs textarea").first.fill(pens)
    page.locator("#actions .primary").click()
    expect(page.locator(".checks")).to_contain_text("单位")
    expect(page.locator(".steps")).to_contain_text("total cost")  # steps are in the problem's language


def test_the_page_says_why_a_file_was_not_taken(page, address, tmp_path):
    def choose():
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a file").press("Enter")
        chooser.value.set_files(file)

    with (file := tmp_path / "<i>a.txt").open("wb") as large:
        large.truncate(60_000_000)
    page.goto(address)
    page.get_by_role("tab", name="Worksheets").click()
    page.get_by_label("Paste many problems").fill("Not split yet")
    choose()
    expect(page.locator("#sheet-feedback")).to_have_text("<i>a.txt: It is larger than 20 MB, which is the limit.")
    file.write_text("\n")
    choose()
    expect(page.locator("#sheet-feedback")).to_have_text("<i>a.txt: It is empty.")
    page.route("**/api/worksheets?*", lambda route: route.abort())
    choose()
    expect(page.locator("#sheet-feedback")).to_contain_text("could not be sent")
    expect(page.get_by_label("Paste many problems")).to_have_value("Not split yet")
