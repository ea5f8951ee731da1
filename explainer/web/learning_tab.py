"""The tab that fine-tunes the model, and goes back to an earlier one."""

from typing import Any

import gradio as gr

from explainer.learning import Learning
from explainer.web.views import feedback_view, notice_view
from model.errors import ExplainerError
from model.shelf import Shelf

_ABOUT = (
    "<p>A correction applies at once to its own problem. Learning helps with problems like it too. It takes a few "
    "minutes, and you can go on working. The new model is used only if it is still as good on other problems.</p>"
)


def add_learning_tab(page: gr.Blocks, tab: gr.Tab, learning: Learning, news: gr.HTML) -> None:
    gr.HTML(_ABOUT, elem_id="about-learning")
    with gr.Row(elem_id="learning-actions"):
        start = gr.Button("Learn from my corrections", variant="primary", min_width=0)
        cancel = gr.Button("Cancel", visible=False, min_width=0)
    status = gr.HTML(elem_id="learning")
    models = gr.Radio(label="Model in use", interactive=True, elem_id="models")
    timer = gr.Timer(1, active=False)

    def shown() -> dict[Any, Any]:
        shelf, running = Shelf(), learning.running
        choices = [(f"{model.name}: {model.summary}", model.name) for model in shelf.models()]
        return {
            start: gr.update(interactive=not running),
            cancel: gr.update(visible=running),
            status: notice_view(learning.doing, share=learning.done) if running else feedback_view(learning.outcome),
            models: gr.update(choices=choices, value=shelf.in_use().name),
            timer: gr.Timer(active=running),
            news: feedback_view(shelf.news()),
        }

    def use(name: str) -> dict[Any, Any]:
        try:
            said = feedback_view(f"Now using {Shelf().use(name).name}.")
        except ExplainerError as error:
            said = feedback_view(str(error), is_error=True)
        return shown() | {status: said}

    refresh = {"outputs": [start, cancel, status, models, timer, news], "show_progress": "hidden"}
    gr.on([page.load, tab.select, timer.tick], shown, **refresh)
    start.click(learning.start).then(shown, **refresh)
    cancel.click(learning.cancel)
    models.input(use, models, **refresh)
