"""The tab that fine-tunes the model, and goes back to an earlier one."""

from functools import partial
from typing import Any

import gradio as gr

from explainer.learning import Learning
from explainer.web.views import feedback_view, notice_view
from explainer.wording import phrase, say
from model.errors import ExplainerError
from model.shelf import shelves, use_anywhere

_ABOUT = (
    "A correction applies at once to its own problem. Learning helps with problems like it too. It takes a few "
    "minutes, and you can go on working. The new model is used only if it is still as good on other problems."
)
_IN_USE = {"en": "Model in use", "zh": "Model in use for Chinese"}


def add_learning_tab(page: gr.Blocks, tab: gr.Tab, learning: Learning, news: gr.HTML, language: str = "en") -> None:
    words, feedback = partial(say, language=language), partial(feedback_view, language=language)
    gr.HTML(f"<p>{words(_ABOUT)}</p>", elem_id="about-learning")
    with gr.Row(elem_id="learning-actions"):
        start = gr.Button(words("Learn from my corrections"), variant="primary", min_width=0)
        cancel = gr.Button(words("Cancel"), visible=False, min_width=0)
    status = gr.HTML(elem_id="learning")
    menus = [
        gr.Radio(
            label=words(_IN_USE[shelf.language]),
            interactive=True,
            elem_id=f"models-{shelf.language}".removesuffix("-en"),
            elem_classes="models",
        )
        for shelf in shelves()
    ]
    timer = gr.Timer(1, active=False)

    def shown() -> dict[Any, Any]:
        running = learning.running
        progress = notice_view(words(learning.doing), share=learning.done, language=language)
        updates = {
            start: gr.update(interactive=not running),
            cancel: gr.update(visible=running),
            status: progress if running else feedback(learning.outcome),
            timer: gr.Timer(active=running),
            news: feedback(" ".join(filter(None, (shelf.news() for shelf in shelves())))),
        }
        for menu, shelf in zip(menus, shelves(), strict=True):
            choices = [(f"{model.name}: {phrase(model.summary, language)}", model.name) for model in shelf.models()]
            updates[menu] = gr.update(choices=choices, value=shelf.in_use().name)
        return updates

    def use(name: str) -> dict[Any, Any]:
        try:
            said = feedback(f"Now using {use_anywhere(name)[0].name}.")
        except ExplainerError as error:
            said = feedback(str(error), is_error=True)
        return shown() | {status: said}

    refresh = {"outputs": [start, cancel, status, *menus, timer, news], "show_progress": "hidden"}
    gr.on([page.load, tab.select, timer.tick], shown, **refresh)
    start.click(learning.start).then(shown, **refresh)
    cancel.click(learning.cancel)
    for menu in menus:
        menu.input(use, menu, **refresh)
