from types import SimpleNamespace

import gradio as gr
import pytest
from gradio.context import LocalContext

from explainer.web.worksheets_tab import WorksheetsTab
from explainer.worksheets.sheet import Item, Sheet
from explainer.worksheets.solving import solve_waiting
from explainer.worksheets.store import Worksheets


@pytest.mark.parametrize("showing", ["_open", "_refresh"])
def test_a_problem_opens_though_the_solving_ends_while_the_page_is_being_made(engine, pens, monkeypatch, showing):
    worksheet, read = Worksheets().add(Sheet((Item(pens),))), Worksheets.rows

    def read_then_finish(store, number):
        rows = read(store, number)
        monkeypatch.setattr(Worksheets, "rows", read)
        sum(solve_waiting(number, store, engine))
        return rows

    monkeypatch.setattr(Worksheets, "rows", read_then_finish)
    monkeypatch.setattr(LocalContext, "request", SimpleNamespace(get=lambda *_: SimpleNamespace(base_url="http://a/")))
    with gr.Blocks(analytics_enabled=False):
        tab = WorksheetsTab(engine, SimpleNamespace(start=lambda _: None, failures={}), None, "en")
    assert getattr(tab, showing)(worksheet, None)[tab.timer].active
    assert "$2.50" in tab._refresh(worksheet, None)[tab.editor.view]
