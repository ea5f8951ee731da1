from pathlib import Path

import pytest
from playwright.sync_api import expect

from model.corrections.store import Store


@pytest.fixture
def store(address, app_home):
    store = Store(app_home / "corrections.db")
    yield store
    store.path.unlink(missing_ok=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")


def test_a_typed_working_is_redrawn_before_it_is_saved(solved, store):
    press(solved, "Correct it")
    expect(solved.get_by_label("The right working")).to_have_value("10 − 1.25 × 6")
    enter(solved, "The right working", "6 * * 1.25")
    expect(solved.locator("#feedback")).to_contain_text("character 5")
    expect(solved.locator(".typo mark")).to_have_text("*")
    expect(solved.get_by_label("The right working")).to_have_value("6 * * 1.25")
    enter(solved, "The right working", "77 * 1.25")
    expect(solved.locator("#feedback")).to_contain_text("does not mention 77")
    solved.get_by_label("The right working").fill("6 * 1.25")
    press(solved, "Save")
    expect(solved.locator(".answer")).to_have_text("$7.50")
    assert store.corrections() == {}
    solved.get_by_label("Its sentence").fill("<b>Six</b> pens.")
    press(solved, "Save")
    expect(solved.locator(".origin")).to_contain_text("Saved.")
    expect(solved.locator(".step-sentence")).to_have_text("<b>Six</b> pens.")
    assert [item.actions for item in store.corrections().values()] == [
        ("typed 77 * 1.25", "typed 6 * 1.25", "reworded a step")
    ]


def test_a_node_is_given_a_formula_of_the_teachers_own(solved, store):
    solved.locator(".tree .step[data-key=s1]").click()
    solved.get_by_text("Add a formula of your own").click()
    enter(solved, "Your formula", "bill = tariff × pens")
    expect(solved.locator("#feedback")).to_contain_text("tariff = bill ÷ pens")
    solved.get_by_label("Its formula").click()
    solved.get_by_role("option", name="bill = tariff [1.25] × pens [6]").click()
    expect(solved.locator(".step-formula").first).to_have_text("bill = tariff × pens")
    solved.locator("mark", has_text="$10").click()
    expect(solved.get_by_label("It means")).to_have_value("10")
    press(solved, "Save")
    expect(solved.locator(".origin")).to_contain_text("Saved.")
    assert [item.own_formulas for item in store.corrections().values()] == [("bill = tariff × pens",)]


def test_the_list_searches_exports_deletes_undoes_imports_and_edits(solved, store, correction, tmp_path):
    press(solved, "This is right")
    expect(solved.locator(".origin")).to_contain_text("Saved.")
    store.save(correction("Add <i>2</i> figs and 3.", "add_to.end(start=2, added=3)"))
    solved.get_by_role("tab", name="Corrections").click()
    rows = solved.locator(".saved-text")
    expect(rows).to_have_count(2)
    with solved.expect_download() as download:
        solved.get_by_text("Export", exact=True).click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert file == Path(tmp_path, "corrections.jsonl")
    solved.get_by_placeholder("Search").fill("FIGS")
    expect(rows).to_have_text(["Add <i>2</i> figs and 3."])
    for restore in (solved.locator("#undo").click, lambda: solved.locator("[type=file]").set_input_files(file)):
        press(solved, "Delete")
        expect(rows).to_have_count(0)
        restore()
        expect(rows).to_have_count(1)
    press(solved, "Edit")
    expect(solved.get_by_label("The right working")).to_have_value("2 + 3")


def test_learning_shows_progress_lets_the_app_answer_and_can_be_cancelled(solved, store, correction):
    store.save(correction())
    solved.get_by_role("tab", name="Learning").click()
    press(solved, "Learn from my corrections")
    expect(solved.locator("#learning")).to_contain_text("Loading the model")
    solved.get_by_role("tab", name="Solve").click()
    press(solved, "Circle")
    expect(solved.locator(".answer")).to_contain_text("49π")
    solved.get_by_role("tab", name="Learning").click()
    press(solved, "Cancel")
    expect(solved.locator("#learning")).to_contain_text("Cancelled")
    expect(solved.locator("#models input")).to_have_count(1)
