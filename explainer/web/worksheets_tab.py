"""The tab that takes a worksheet from its file, through the split and the review, to the students."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import gradio as gr
from gradio.context import LocalContext

from explainer.engine import Engine
from explainer.lessons.store import Lessons
from explainer.templates import render, script
from explainer.web.editor import Updates
from explainer.web.form import Form
from explainer.web.review_editor import ReviewEditor
from explainer.web.sharing import Sharing
from explainer.web.upload_button import upload_button
from explainer.web.uploads import WORKSHEETS
from explainer.web.views import feedback_view
from explainer.web.worksheet_views import review_views, split_view
from explainer.wording import say
from explainer.worksheets.files import SUFFIXES
from explainer.worksheets.outcome import Outcome, Row, in_review_order
from explainer.worksheets.readers.spreadsheets import read_pasted
from explainer.worksheets.sheet import MAX_BYTES, Item, Sheet, from_draft
from explainer.worksheets.solving import BackgroundSolving
from explainer.worksheets.store import Worksheets
from model.errors import ExplainerError, InputError

_WHILE_SOLVING, _WHILE_PUBLISHED = 1, 10  # seconds between refreshes


class WorksheetsTab:
    def __init__(self, engine: Engine, solving: BackgroundSolving, sharing: Sharing | None, language: str) -> None:
        self.solving, self.sharing, self.language = solving, sharing, language
        self.current = gr.State()  # the open worksheet's id
        self.timer = gr.Timer(_WHILE_SOLVING, active=False)
        self._lay_out(engine)
        self._listen()

    def _lay_out(self, engine: Engine) -> None:
        said = partial(say, language=self.language)
        self.switch = gr.Checkbox(
            label=said("Share with my class"),
            info=said("Opens the student pages, and nothing else, to phones and computers on this network."),
            visible=bool(self.sharing and not self.sharing.is_always_on),
            elem_id="share",
        )
        self.feedback = gr.HTML(elem_id="sheet-feedback")
        self.head = gr.HTML(
            elem_id="sheet-head", js_on_load=script("worksheets/actions.js") + script("worksheets/head.js")
        )
        with gr.Column() as self.start:
            self.pasted = gr.Textbox(label=said("Paste many problems"), lines=6, max_lines=14)
            with gr.Row(elem_classes="buttons"):
                self.split = gr.Button(said("Split into problems"), variant="primary", min_width=0)
                self.upload = upload_button(said("Upload a file"), WORKSHEETS, MAX_BYTES, self.feedback, self.language)
                gr.HTML(" ".join(SUFFIXES), elem_classes="aside")
            self.list = gr.HTML(elem_id="sheet-list", js_on_load=script("worksheets/actions.js"))
        with gr.Column(visible=False) as self.mending:
            with gr.Row(elem_classes="buttons"):
                self.accept = gr.Button(said("Solve them"), variant="primary", min_width=0)
            with gr.Row():
                with gr.Column(min_width=300):
                    self.title = gr.Textbox(label=said("Title"), max_lines=1, interactive=True)
                    how = "A blank line starts a new problem. A line that starts with “Answer:” gives its key."
                    self.draft = gr.Textbox(
                        label=said("Mend the split"),
                        info=said(how),
                        lines=12,
                        max_lines=24,
                        interactive=True,
                        autoscroll=False,
                    )
                self.preview = gr.HTML(elem_id="split")
        self.table = gr.HTML(
            elem_id="sheet-table", js_on_load=script("worksheets/actions.js") + script("worksheets/table.js")
        )
        around = [self.current, self.timer, self.switch, self.feedback, self.head, self.start, self.pasted, self.list]
        around += [self.mending, self.title, self.draft, self.preview, self.table]
        self.editor = ReviewEditor(engine, self.language, around, self._review)
        self.outputs = self.editor.outputs

    def _listen(self) -> None:
        def on(triggers: list[Any], action: Callable[..., Updates], *inputs: Any, **options: Any) -> None:
            def handle(event: gr.EventData, *values: Any) -> Updates:
                return self._saying_why_not(lambda: action(*values) if values else action(event))

            gr.on(triggers, handle, list(inputs), self.outputs, show_progress="hidden", **options)

        on([self.split.click], lambda text: self._add(read_pasted(text or "")), self.pasted)
        on([self.upload.upload], lambda added: self._open(int(added.worksheet)), trigger_mode="multiple")
        on(
            [self.draft.change, self.title.change],
            self._keep,
            self.current,
            self.title,
            self.draft,
            trigger_mode="always_last",
        )
        on([self.accept.click], self._accept, self.current, self.title, self.draft)
        on(
            [self.head.click, self.list.click, self.table.click],
            self._act,
            trigger_mode="multiple",
            concurrency_id="editor",
        )
        on([self.switch.input], self._share, self.switch, self.current, self.editor.state)
        on([self.timer.tick], self._refresh, self.current, self.editor.state, concurrency_id="editor")

    def _saying_why_not(self, action: Callable[[], Updates]) -> Updates:
        try:
            return action()
        except ExplainerError as error:
            return {self.feedback: feedback_view(str(error), is_error=True, language=self.language)}

    def resume(self, request: gr.Request) -> Updates:
        """After a reload, the worksheet and the row that the page's address names."""
        worksheet, row = (re.sub(r"\D", "", request.query_params.get(name, ""))[:9] for name in ("worksheet", "row"))
        shown = self._saying_why_not(self._listing)
        return shown | (self._saying_why_not(lambda: self._open(int(worksheet), int(row or 0))) if worksheet else {})

    def publish_one(self, form: Form) -> Updates:
        """The problem of the Solve tab, as a worksheet of its own."""
        result, store = form.draft.result, Worksheets()
        if (result.status != "confident" and result.source != "correction") or form.draft.actions or not result.tree:
            raise InputError("This result needs your approval first. Confirm it or correct it, and then publish it.")
        text = result.problem.text
        worksheet = store.add(Sheet((Item(text),), " ".join(text.split())[:60]))
        store.review(store.rows(worksheet)[0].id, Outcome.of(result))
        Lessons().publish(worksheet, store.rows(worksheet))
        return self._open(worksheet)

    def _showing(self, worksheet: int | None, part: gr.Column | None) -> Updates:
        parts = {column: gr.update(visible=column is part) for column in (self.start, self.mending)}
        is_shared = bool(self.sharing and self.sharing.address)
        shown = {self.current: worksheet, self.feedback: "", self.table: "", self.switch: is_shared}
        return parts | shown | {self.timer: gr.Timer(active=False)} | self.editor.opened(0, None)

    def _listing(self) -> Updates:
        listed = render("worksheets/list.html", self.language, worksheets=Worksheets().all())
        return self._showing(None, self.start) | {self.head: "", self.list: listed}

    def _add(self, sheet: Sheet) -> Updates:
        return self._open(Worksheets().add(sheet, as_a_draft=True)) | {self.pasted: ""}

    def _open(self, number: int, row: int | None = None) -> Updates:
        worksheet = Worksheets().get(number)
        if worksheet.draft is None:
            self.solving.start(number)
            first = in_review_order(rows := Worksheets().rows(number))[0]
            return self._review(number, row or (first.id if all(item.outcome for item in rows) else None), rows)
        return self._showing(number, self.mending) | {
            self.head: render("worksheets/head.html", self.language, worksheet=worksheet),
            self.title: worksheet.title,
            self.draft: worksheet.draft,
            self.preview: split_view(worksheet, worksheet.draft, self.language),
        }

    def _keep(self, worksheet: int | None, title: str | None, draft: str | None) -> Updates:
        Worksheets().keep_draft(worksheet or 0, title or "", draft or "")
        return {self.preview: split_view(Worksheets().get(worksheet or 0), draft or "", self.language)}

    def _accept(self, worksheet: int | None, title: str | None, draft: str | None) -> Updates:
        self._keep(worksheet, title, draft)
        Worksheets().accept_split(worksheet or 0, from_draft(draft or "").items)
        return self._open(worksheet or 0)

    def _overview(self, number: int, row: int | None, rows: list[Row] | None = None) -> Updates:
        """All but the editor, whose fields may hold what is being typed.

        A caller that has read the `rows` hands them on. Read again, they might be solved by now, and the timer would
        stop with no problem open.
        """
        worksheet, rows = Worksheets().get(number), rows or Worksheets().rows(number)
        current = next((item for item in rows if item.id == row), None)
        own = str(LocalContext.request.get().base_url)
        addresses = own, self.sharing.address_for(own) if self.sharing else None
        head, table = review_views(worksheet, rows, current, addresses, self.language)
        failure = self.solving.failures.get(number)
        is_solving = not failure and not all(item.outcome for item in rows)
        timer = gr.Timer(_WHILE_SOLVING if is_solving else _WHILE_PUBLISHED, active=bool(is_solving or worksheet.link))
        said = {self.feedback: feedback_view(failure, is_error=True, language=self.language)} if failure else {}
        return {self.head: head, self.table: table, self.timer: timer} | said

    def _review(self, number: int, row: int | None, rows: list[Row] | None = None) -> Updates:
        rows = rows or Worksheets().rows(number)
        current = next((item for item in rows if item.id == row), None)
        return self._showing(number, None) | self._overview(number, row, rows) | self.editor.opened(number, current)

    def _refresh(self, number: int | None, form: Form | None) -> Updates:
        if not number or Worksheets().get(number).draft is not None:
            return {self.timer: gr.Timer(active=False)}
        if form and form.place:
            return self._overview(*form.place)
        first = in_review_order(rows := Worksheets().rows(number))[0]
        is_ready = all(row.outcome for row in rows) and not first.approved
        return self._review(number, first.id, rows) if is_ready else self._overview(number, None, rows)

    def _share(self, is_on: bool, number: int | None, form: Form | None) -> Updates:
        assert self.sharing
        try:
            (self.sharing.start if is_on else self.sharing.stop)()
        except ExplainerError as error:
            return {self.switch: False, self.feedback: feedback_view(str(error), is_error=True, language=self.language)}
        return {self.feedback: ""} | self._refresh(number, form)

    def _act(self, click: gr.EventData) -> Updates:
        store, number, row = Worksheets(), int(click.worksheet or 0), int(click.row or 0) or None
        match click.action:
            case "list":
                return self._listing()
            case "delete":
                store.delete(number)
                return self._listing()
            case "mend":
                store.reopen_split(number)
            case "publish":
                Lessons().publish(number, store.rows(number))
                return self._overview(number, row) | {self.feedback: ""}
            case "withdraw":
                Lessons().withdraw(number)
                return self._overview(number, row) | {self.feedback: ""}
            case "unapprove":
                for item in store.rows(number):
                    if item.id == row and item.outcome:
                        store.review(item.id, item.outcome, approved=False)
        return self._open(number, row)
