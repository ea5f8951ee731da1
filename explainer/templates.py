"""Renders the templates in `assets/web/`. They escape all text."""

from functools import partial
from typing import Any

from jinja2 import Environment, FileSystemLoader

from explainer.wording import say, translated
from model.paths import ASSETS

_templates = Environment(loader=FileSystemLoader(ASSETS / "web"), autoescape=True, trim_blocks=True, lstrip_blocks=True)


def render(name: str, language: str = "en", **values: Any) -> str:
    """In a template, `say("Step {number}", number=2)` gives those words in `language`."""
    words = {"say": partial(say, language=language), "translated": partial(translated, language=language)}
    return _templates.get_template(name).render(language=language, **words, **values)


def script(name: str) -> str:
    return (ASSETS / "web" / name).read_text("utf-8")
