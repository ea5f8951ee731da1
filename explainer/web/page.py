"""The teacher's page, in Gradio: one in English and one in Chinese."""

import tomllib
from dataclasses import dataclass
from functools import partial
from typing import Literal

import gradio as gr
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, RedirectResponse

from explainer.engine import Engine
from explainer.learning import Learning
from explainer.web.corrections_tab import CorrectionsTab
from explainer.web.editor import Editor, Updates
from explainer.web.form import Form
from explainer.web.learning_tab import add_learning_tab
from explainer.web.sharing import Sharing
from explainer.web.views import TITLE, device_view, feedback_view, formulas_view, loading_view, script
from explainer.web.worksheets_tab import WorksheetsTab
from explainer.wording import say
from explainer.worksheets.sheet import MAX_BYTES
from explainer.worksheets.solving import BackgroundSolving
from model.corrections.store import Store
from model.errors import ExplainerError
from model.paths import ASSETS, home

PAGES = {"en": "teach", "zh": "teach-zh"}
_WEB = ASSETS / "web"
_SWITCH_THEME = "() => { document.body.classList.toggle('dark'); }"
_YEAR, _HOUR = 365 * 86400, 3600


@dataclass(frozen=True)
class _Shared:
    """What the pages of both languages work on."""

    engine: Engine
    learning: Learning
    solving: BackgroundSolving
    sharing: Sharing | None


def _explain_tab(engine: Engine, language: str) -> tuple[Editor, gr.Textbox, gr.Textbox]:
    words = partial(say, language=language)
    with gr.Row(elem_id="inputs"):
        invitation = words("Paste one word problem here.")
        problem = gr.Textbox(label=words("Word problem"), placeholder=invitation, lines=3, autofocus=True, scale=4)
        key = gr.Textbox(
            label=words("Answer key (optional)"), info=words("It helps find the working."), max_lines=1, min_width=220
        )
    with gr.Row(elem_id="actions"):
        button = gr.Button(words("Explain"), variant="primary", min_width=0)
        gr.HTML(words("Or try one:"), elem_id="try")
        examples = {
            gr.Button(label, size="sm", min_width=0, elem_classes="example"): text
            for label, text in tomllib.loads((_WEB / "examples.toml").read_text("utf-8"))[language].items()
        }
    editor = Editor(engine, language)
    solving = {"fn": editor.solve, "inputs": [problem, key], "outputs": editor.outputs}
    solving |= {"show_progress": "minimal", "show_progress_on": editor.view}
    gr.on([button.click, problem.submit, key.submit], **solving, trigger_mode="always_last")
    for example, text in examples.items():
        example.click(partial(list, (text, "")), None, [problem, key], show_progress="hidden").then(**solving)
    return editor, problem, key


def _masthead(language: str) -> None:
    words = partial(say, language=language)
    other, name = ("zh", "中文") if language == "en" else ("en", "English")
    with gr.Row(elem_id="masthead"):
        promise = words("Every step names its formula. Problems never leave this computer.")
        gr.HTML(f"<h1>{words(TITLE)}</h1><p>{promise}</p>")
        gr.Button(name, link=f"../?language={other}", size="sm", min_width=0)
        gr.Button(words("Light / dark"), size="sm", min_width=0).click(None, js=_SWITCH_THEME)


def _blocks(shared: _Shared, language: str) -> gr.Blocks:
    engine, words = shared.engine, partial(say, language=language)

    def show_loading() -> tuple[str, str, gr.Timer]:
        timer = gr.Timer(active=not engine.ready or engine.is_loading)  # first, so that the last tick shows the end
        return loading_view(engine, language), device_view(engine, language), timer

    def load_for(text: str | None) -> gr.Timer:
        if text:
            engine.prepare(text)
        return gr.Timer(active=True)  # its next tick shows the state, and stops it

    def edit(click: gr.EventData) -> Updates:
        opened = {tabs: gr.Tabs(selected="explain"), key: ""}
        try:
            text = Store().corrections()[int(click.id)].text
        except (KeyError, ExplainerError):
            return opened | editor.cleared("That correction is no longer there.")
        return opened | {problem: text} | editor.solve(text, is_open=True)

    def publish(form: Form | None) -> Updates:
        try:
            opened = sheets.publish_one(form) if form else {}
        except ExplainerError as error:
            return {refusal: feedback_view(str(error), is_error=True, language=language)}
        return opened | {tabs: gr.Tabs(selected="worksheets"), refusal: ""}

    def resume(request: gr.Request) -> Updates:
        is_open = "worksheet" in request.query_params
        return sheets.resume(request) | ({tabs: gr.Tabs(selected="worksheets")} if is_open else {})

    with gr.Blocks(title=words(TITLE), analytics_enabled=False, fill_width=True, delete_cache=(_HOUR, _HOUR)) as page:
        _masthead(language)
        loading, news = gr.HTML(elem_id="loading"), gr.HTML(elem_id="news")
        with gr.Tabs() as tabs:
            with gr.Tab(words("Solve"), id="explain"):
                editor, problem, key = _explain_tab(engine, language)
                with editor.review:
                    publishing = gr.Button(words("Publish for students"), min_width=0)
                refusal = gr.HTML(elem_id="refusal")
            with gr.Tab(words("Worksheets"), id="worksheets"):
                sheets = WorksheetsTab(engine, shared.solving, shared.sharing, language)
            with gr.Tab(words("Corrections")) as tab:
                saved = CorrectionsTab(tab, language)
            with gr.Tab(words("Learning")) as tab:
                add_learning_tab(page, tab, shared.learning, news, language)
            with gr.Tab(words("Formulas")) as tab:
                formulas = gr.HTML(elem_id="formulas", js_on_load=script("formulas.js"))
                tab.select(partial(formulas_view, language), None, formulas, show_progress="minimal")
        device = gr.HTML(elem_id="device")
        saved.list.submit(edit, None, [tabs, problem, key, *editor.outputs], show_progress="hidden")
        publishing.click(publish, editor.state, [tabs, refusal, *sheets.outputs], show_progress="hidden")
        editor.view.change(None, None, refusal, js="() => ''")
        page.load(resume, None, [tabs, *sheets.outputs], show_progress="hidden")
        timer = gr.Timer(0.5)
        # A language's model loads with its first problem, and the page then says how that is going.
        for box in (problem, sheets.draft):
            box.change(load_for, box, timer, show_progress="hidden", trigger_mode="always_last")
        gr.on([page.load, timer.tick], show_loading, None, [loading, device, timer], show_progress="hidden")
    return page


def mount_page(app: FastAPI, engine: Engine, sharing: Sharing | None = None, root_path: str = "") -> None:
    system_fonts = ["system-ui", "-apple-system", "Segoe UI", "Roboto", "sans-serif"]  # nothing is fetched from outside
    theme = gr.themes.Base(
        primary_hue="indigo", neutral_hue="slate", radius_size="lg", font=system_fonts, font_mono=["monospace"]
    )

    @app.get("/favicon.ico", include_in_schema=False)
    @app.get("/icon.svg", include_in_schema=False)
    async def icon() -> FileResponse:
        return FileResponse(_WEB / "icon.svg")

    @app.get("/", include_in_schema=False)
    async def front_door(request: Request, language: Literal["en", "zh"] | None = None) -> RedirectResponse:
        response = RedirectResponse(f"{PAGES.get(language or request.cookies.get('language', ''), PAGES['en'])}/")
        if language:
            response.set_cookie("language", language, _YEAR, path=root_path or "/")
        return response

    shared = _Shared(engine, Learning(engine.device, engine.load), BackgroundSolving(engine), sharing)
    for language, path in PAGES.items():
        gr.mount_gradio_app(
            app,
            _blocks(shared, language),
            f"/{path}",
            theme=theme.set(body_background_fill="#f5f6fa", button_primary_background_fill="*primary_700"),
            css_paths=[_WEB / "page.css", _WEB / "worksheets" / "tab.css", _WEB / "thinking.css"],
            head='<link rel="icon" href="../icon.svg">',
            root_path=root_path and f"{root_path}/{path}",
            max_file_size=MAX_BYTES,
            footer_links=[],
            blocked_paths=[str(home())],
            run_history=False,
            show_error=False,
            enable_monitoring=False,
            ssr_mode=False,
        )
