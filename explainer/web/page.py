"""The teacher's page, in Gradio."""

import tomllib
from functools import partial

import gradio as gr
from fastapi import FastAPI
from fastapi.responses import FileResponse

from explainer.engine import Engine
from explainer.learning import Learning
from explainer.web.corrections_tab import CorrectionsTab
from explainer.web.editor import Editor, Updates
from explainer.web.learning_tab import add_learning_tab
from explainer.web.views import loading_view
from model.corrections.exchange import MAX_BYTES
from model.corrections.store import Store
from model.errors import ExplainerError
from model.paths import ASSETS, home

TITLE = "Word Problem Explainer"
_WEB = ASSETS / "web"
_SWITCH_THEME = "() => { document.body.classList.toggle('dark'); }"


def _explain_tab(engine: Engine) -> tuple[Editor, gr.Textbox, gr.Textbox]:
    with gr.Row(elem_id="inputs"):
        problem = gr.Textbox(
            label="Word problem", placeholder="Paste one word problem here.", lines=3, autofocus=True, scale=4
        )
        key = gr.Textbox(label="Answer key (optional)", info="It helps find the working.", max_lines=1, min_width=220)
    with gr.Row(elem_id="actions"):
        button = gr.Button("Explain", variant="primary", min_width=0)
        gr.HTML("Or try one:", elem_id="try")
        examples = {
            gr.Button(label, size="sm", min_width=0, elem_classes="example"): text
            for label, text in tomllib.loads((_WEB / "examples.toml").read_text("utf-8")).items()
        }
    editor = Editor(engine)
    solving = {"fn": editor.solve, "inputs": [problem, key], "outputs": editor.outputs}
    solving |= {"show_progress": "minimal", "show_progress_on": editor.view}
    gr.on([button.click, problem.submit, key.submit], **solving, trigger_mode="always_last")
    for example, text in examples.items():
        example.click(partial(list, (text, "")), None, [problem, key], show_progress="hidden").then(**solving)
    return editor, problem, key


def _blocks(engine: Engine) -> gr.Blocks:
    def show_loading() -> tuple[str, gr.Timer]:
        return loading_view(engine), gr.Timer(active=not engine.ready)

    def edit(click: gr.EventData) -> Updates:
        opened = {tabs: gr.Tabs(selected="explain"), key: ""}
        try:
            text = Store().corrections()[int(click.id)].text
        except (KeyError, ExplainerError):
            return opened | editor.cleared("That correction is no longer there.")
        return opened | {problem: text} | editor.solve(text, is_open=True)

    with gr.Blocks(title=TITLE, analytics_enabled=False, fill_width=True) as page:
        with gr.Row(elem_id="masthead"):
            gr.HTML(f"<h1>{TITLE}</h1><p>Every step names its formula. Problems never leave this computer.</p>")
            gr.Button("Light / dark", size="sm", min_width=0).click(None, js=_SWITCH_THEME)
        loading, news = gr.HTML(elem_id="loading"), gr.HTML(elem_id="news")
        with gr.Tabs() as tabs:
            with gr.Tab("Solve", id="explain"):
                editor, problem, key = _explain_tab(engine)
            with gr.Tab("Corrections") as tab:
                saved = CorrectionsTab(tab)
            with gr.Tab("Learning") as tab:
                add_learning_tab(page, tab, Learning(engine.device, engine.load), news)
        saved.list.submit(edit, None, [tabs, problem, key, *editor.outputs], show_progress="hidden")
        timer = gr.Timer(0.5)
        gr.on([page.load, timer.tick], show_loading, None, [loading, timer], show_progress="hidden")
    return page


def mount_page(app: FastAPI, engine: Engine) -> None:
    system_fonts = ["system-ui", "-apple-system", "Segoe UI", "Roboto", "sans-serif"]  # nothing is fetched from outside
    theme = gr.themes.Base(
        primary_hue="indigo", neutral_hue="slate", radius_size="lg", font=system_fonts, font_mono=["monospace"]
    )

    @app.get("/favicon.ico", include_in_schema=False)
    @app.get("/icon.svg", include_in_schema=False)
    async def icon() -> FileResponse:
        return FileResponse(_WEB / "icon.svg")

    gr.mount_gradio_app(
        app,
        _blocks(engine),
        "/teach",
        theme=theme.set(body_background_fill="#f5f6fa", button_primary_background_fill="*primary_700"),
        css_paths=[_WEB / "page.css"],
        head='<link rel="icon" href="../icon.svg">',
        footer_links=[],
        blocked_paths=[str(home())],
        max_file_size=MAX_BYTES,
        run_history=False,
        show_error=False,
        enable_monitoring=False,
        ssr_mode=False,
    )
