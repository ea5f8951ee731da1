"""The tab that lists the saved corrections and formulas."""

from collections.abc import Callable
from functools import partial
from typing import Any

import gradio as gr

from explainer.web import views
from explainer.web.upload_button import upload_button
from explainer.web.uploads import CORRECTIONS
from explainer.web.views import corrections_view, script
from explainer.wording import phrase, say
from model.corrections.exchange import MAX_BYTES
from model.corrections.store import Change, Store
from model.errors import ExplainerError, InputError


class CorrectionsTab:
    def __init__(self, tab: gr.Tab, language: str = "en") -> None:
        words, feedback_view = partial(say, language=language), partial(views.feedback_view, language=language)
        feedback = gr.HTML(elem_id="list-feedback", render=False)
        with gr.Row(elem_id="correction-tools"):
            search = gr.Textbox(
                label=words("Search"), placeholder=words("Search"), max_lines=1, container=False, scale=4
            )
            gr.Button(words("Export"), link="../api/corrections.jsonl", min_width=0)
            upload = upload_button(words("Import"), CORRECTIONS, MAX_BYTES, feedback, language)
        undo = gr.Button(size="sm", visible=False, elem_id="undo")
        feedback.render()
        # A row's Edit button triggers `submit`, which the page leads to the editor.
        self.list = gr.HTML(elem_id="corrections", js_on_load=script("corrections.js"))
        last_change = gr.State()

        def on(triggers: list[Any], action: Callable[[Store, Any], str], extra: Any = None) -> None:
            def handle(event: gr.EventData, query: str | None, *values: Any) -> tuple[Any, ...]:
                store = Store()
                try:
                    said = feedback_view(action(store, values[0] if values else event))
                except ExplainerError as error:
                    said = feedback_view(str(error), is_error=True)
                try:
                    listed, change = corrections_view(store, query or "", language), store.last_change()
                except ExplainerError as error:
                    return feedback_view(str(error), is_error=True), "", gr.update(visible=False), None
                return (
                    said,
                    listed,
                    gr.update(
                        visible=bool(change),
                        value=change and words("Undo {change}", change=phrase(change.description, language)),
                    ),
                    change,
                )

            inputs, outputs = [search, *filter(None, [extra])], [feedback, self.list, undo, last_change]
            gr.on(triggers, handle, inputs, outputs, show_progress="hidden", trigger_mode="always_last")

        on([tab.select, search.change], lambda *_: "")
        on([self.list.click], _delete)
        on([undo.click], _undo, last_change)
        on([upload.upload], lambda _, imported: imported.message)


def _delete(store: Store, click: gr.EventData) -> str:
    if click.part == "correction":
        store.delete(int(click.id))
    for formula in store.formulas():
        if formula.id == click.id:
            store.delete_formula(formula)
    return "Deleted."


def _undo(store: Store, change: Change | None) -> str:
    if not change:
        raise InputError("There is nothing to undo.")
    store.undo(change)
    return f"Undid {change.description}."
