"""The whole way in a real browser: upload, review, correct, publish, and solve as a student."""

import csv
import io

import httpx
import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
SHEET = f"""Name: ________

1. A garden is 12 m long and 5 m wide. What is its area?
2. =1+1 says a sign. {MARKUP} A tin holds 8 biscuits. How many biscuits are in 9 tins?
3. Pens cost $1.25 each. Ravi buys 6 and pays
   with $10. How much change does he get?
4. Who is taller, Ann or Bo?

Answers
1. 60
2. 72
3. $7.50
"""


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [(item["id"], item["nodes"][0]["html"]) for item in found if item["impact"] in ("serious", "critical")]


@pytest.fixture(scope="module")
def teacher(browser, address, tmp_path_factory):
    """The teacher's page, with the worksheet reviewed and published."""
    file = tmp_path_factory.mktemp("upload") / "<b>week 3.txt"
    file.write_text(SHEET, "utf-8")
    with browser.new_context() as context:
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        page.get_by_role("tab", name="Worksheets").click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(file)
        expect(page.locator("#split h2").first).to_have_text("4 problems")

        draft = page.get_by_role("textbox", name="Mend the split")
        draft.fill(draft.input_value() + "\n\nA bus has 14 rows of 4 seats. How many seats does it have?")
        expect(page.locator("#split h2").first).to_have_text("5 problems")
        page.reload()
        page.get_by_role("button", name="Solve them").click()

        # The key of problem 3 is wrong, so it comes first, and cannot be published as it is.
        expect(page.locator("#row-result")).to_contain_text("disagrees")
        expect(page.locator(".review tbody button")).to_have_text(["3", "4", "1", "2", "5"])
        expect(page.get_by_role("button", name="Publish 3 of 5")).to_be_visible()
        page.keyboard.press("c")
        page.get_by_label("The right working").fill("10 - 6*1.25")
        page.keyboard.press("Enter")
        expect(page.locator("#row-result .answer")).to_have_text("$2.50")
        page.get_by_role("button", name="Save", exact=True).click()
        for following, done in (("Who is taller", 2), ("A garden", 3)):
            expect(page.locator("#row-result")).to_contain_text(following)
            expect(page.locator("#row-confirm")).to_be_focused()
            page.keyboard.press("Enter")
            expect(page.locator("#sheet-head")).to_contain_text(f"Reviewed: {done} of 5")
        page.keyboard.press("j")
        expect(page.locator("#row-result")).to_contain_text("A bus")
        page.reload()
        expect(page.locator("#row-result")).to_contain_text("A bus")
        page.get_by_role("button", name="Publish 4 of 5").click()
        expect(page.locator(".published")).to_contain_text("only on this computer")
        yield page
    for line in httpx.get(f"{address}/api/corrections.jsonl").text.splitlines():
        assert "Ravi" in line  # only the change became a correction


@pytest.fixture(scope="module", autouse=True)
def forgotten_afterwards(app_home):
    """Other tests use the same app."""
    yield
    for database in app_home.glob("*.db"):
        database.unlink()


@pytest.fixture
def student(teacher, browser):
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.goto(teacher.locator(".published .link").inner_text())
        yield page


def answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.keyboard.press("Enter")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_text(name).click()
    return download.value.path().read_bytes()


def test_a_student_tries_takes_hints_and_is_counted(student, teacher):
    assert serious_violations(student) == []
    student.get_by_role("link", name="Ravi").click()
    answer(student, "7.50")
    expect(student.locator("#verdict")).to_contain_text("a step early")
    for hint in ("What is asked", "Which numbers matter", "Step 1: which formula", "Step 1: worked out"):
        assert "7.5" not in student.locator("main").text_content() or hint == "What is asked"
        student.get_by_role("button", name=hint).click()
        expect(student.locator(".hints li.card").last).to_be_focused()
    expect(student.locator(".tree")).to_contain_text("$7.50")
    assert "2.5" not in student.locator("main").text_content()
    assert serious_violations(student) == []
    student.go_back()
    student.get_by_role("button", name="Step 1: worked out").click()
    answer(student, "5/2")
    expect(student.locator("#verdict")).to_contain_text("Right! The answer is $2.50")
    assert student.evaluate("document.documentElement.scrollWidth") <= 360 and len(student.content()) < 100_000
    student.get_by_role("link", name="Try another like it").click()
    expect(student.locator("h1")).to_have_text("Another like it")
    assert "$1.25 each. Ravi buys 6 " not in student.locator(".story").inner_text()
    expect(teacher.locator(".review tr", has_text="Ravi")).to_contain_text("1 tried, 1 right")
    expect(teacher.locator(".review tr", has_text="Ravi")).to_contain_text("working of step 1: 1")


def test_a_formula_opens_its_card(student):
    student.get_by_role("link", name="garden").click()
    answer(student, "60")
    student.get_by_text("What does it mean?").click()
    expect(student.get_by_role("img", name="length, width")).to_be_visible()
    expect(student.locator(".forms")).to_contain_text("÷ width")
    assert serious_violations(student) == []


def test_markup_stays_text(student, teacher):
    student.get_by_role("link", name="biscuits").click()
    answer(student, f'">{MARKUP}')
    for page in (student, teacher):
        expect(page.locator("body")).to_contain_text(MARKUP)
        expect(page.locator("img[src=x], h3 b")).to_have_count(0)


def test_the_review_table_fits_a_phone(teacher, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(teacher.url)
    expect(page.locator(".review tr", has_text="Ravi")).to_contain_text("$2.50")
    assert page.locator(".review .scroller").evaluate("table => table.scrollWidth - table.clientWidth") == 0


def test_the_exports(teacher, page, tmp_path):
    rows = list(csv.DictReader(io.StringIO(downloaded(teacher, "Results (CSV)").decode("utf-8-sig"))))
    assert [row["Status"] for row in rows] == ["Approved", "Confident", "Approved", "Left out", "Confident"]
    assert rows[1]["Problem"].startswith("'=1+1") and rows[2]["Value"] == "2.5"
    cell = openpyxl.load_workbook(io.BytesIO(downloaded(teacher, "Results (xlsx)"))).active["B3"]
    assert (cell.data_type, cell.value[:4]) == ("s", "=1+1")
    assert downloaded(teacher, "↓ PNG").startswith(b"\x89PNG") and b"56 seats" in downloaded(teacher, "↓ SVG")

    for name, has_answers in (("Worksheet to print", False), ("Worked answer key", True)):
        page.goto(teacher.get_by_text(name).evaluate("link => link.href"))
        assert MARKUP in page.inner_text("main") and ("$2.50" in page.inner_text("main")) == has_answers

    (tmp_path / "offline.html").write_bytes(downloaded(teacher, "Offline student file"))
    page.context.set_offline(True)
    page.goto((tmp_path / "offline.html").as_uri())
    pens = page.locator("section", has_text="Ravi")
    for typed, said in (
        ("7.5", "step early"),
        ("lots", "one number"),
        ("2 1/2", "Right"),
        ("2.5c", "decimal"),
        ("$2.50", "Right"),
    ):
        pens.get_by_label("Your answer").fill(typed)
        page.keyboard.press("Enter")
        expect(pens.get_by_role("status")).to_contain_text(said)
    pens.get_by_text("Hint: What is asked").click()
    pens.get_by_text("Hint: Which numbers matter").click()
    expect(pens.locator(".tree").first).to_be_visible()
    assert serious_violations(page) == [] and page.locator("img").count() == 0


def test_one_problem_is_published_from_the_solve_tab_and_withdrawn(page, address):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address)
    page.get_by_label("Word problem").fill("A crate holds 6 melons. How many melons are in 7 crates?")
    page.get_by_label("Answer key").fill("13")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Publish for students").click()
    expect(page.locator("#refusal")).to_contain_text("needs your approval")
    page.get_by_label("Answer key").fill("42")
    page.keyboard.press("Enter")
    expect(page.locator("#result .answer")).to_have_text("42 melons")
    page.get_by_role("button", name="Publish for students").click()
    link = page.locator(".published .link").inner_text()
    assert "Your answer" in httpx.get(link).text
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator(".published")).to_have_count(0)
    assert httpx.get(link).status_code == 404
