"""A button that sends a file to one of the routes in uploads.py."""

import gradio as gr

from explainer.templates import render, script
from explainer.web.views import feedback_view

_NOT_SENT = "The file could not be sent. Reload the page, and try again."


def upload_button(label: str, route: str, most_bytes: int, feedback: gr.HTML, language: str) -> gr.HTML:
    """Its `upload` event brings the route's answer. A refusal goes to `feedback` instead."""

    def say_why_not(refusal: gr.EventData) -> str:
        return feedback_view(refusal.message or _NOT_SENT, is_error=True, language=language)

    html = render("upload.html", language, label=label, route=route, most_bytes=most_bytes)
    button = gr.HTML(html, js_on_load=script("upload.js"), elem_classes="upload", min_width=0)
    button.stop(say_why_not, None, feedback, show_progress="hidden", queue=False)
    return button
