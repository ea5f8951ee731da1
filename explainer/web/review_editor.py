"""The editor of one problem of a worksheet, where saving means approving and moving on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import gradio as gr

from explainer.draft import Draft
from explainer.engine import Engine
from explainer.web.editor import Editor, Updates
from explainer.web.form import Form
from explainer.worksheets.outcome import Outcome, Row, in_review_order
from explainer.worksheets.store import Worksheets
from model.corrections.store import Store


def _next_to_review(rows: list[Row], current: int) -> int | None:
    """The first after this one, going round, that is solved and not yet approved."""
    ordered = in_review_order(rows)
    place = next((place for place, row in enumerate(ordered) if row.id == current), 0)
    return next((row.id for row in ordered[place + 1 :] + ordered[:place] if row.outcome and not row.approved), None)


class ReviewEditor(Editor):
    prefix = "row-"

    def __init__(
        self, engine: Engine, language: str, around: list[Any], reopen: Callable[[int, int | None], Updates]
    ) -> None:
        """`reopen` shows a worksheet with one of its rows, in this editor and in the parts `around` it."""
        self._reopen = reopen
        super().__init__(engine, language, around)

    def opened(self, worksheet: int, row: Row | None) -> Updates:
        if not (row and row.outcome):
            return self.cleared("") | {self.view: ""}
        result = row.outcome.result(row.item.text)
        if row.approved and result.tree:
            result = replace(result, status="confident", message=None)
        return self.show(Form(Draft(result), place=(worksheet, row.id)))

    def _confirm_label(self, form: Form) -> str:
        return "Approve and go on" if form.draft.result.tree else "Leave out and go on"

    def _save(self, form: Form, _: gr.EventData) -> Updates:
        """Only a change becomes a correction: one Enter too many must not teach the model anything."""
        assert form.place
        (worksheet, row), result, store = form.place, form.draft.result, Worksheets()
        rows = store.rows(worksheet)
        outcome = next((item.outcome for item in rows if item.id == row), None)
        if form.draft.actions or not outcome:
            form.draft.save(Store(), self._solver(form))
            outcome = Outcome.of(replace(result, source="teacher"))
        store.review(row, outcome)
        return self._reopen(worksheet, _next_to_review(rows, row))

    def _discard(self, form: Form | None) -> Updates:
        return self._reopen(*form.place) if form and form.place else self.cleared("")
