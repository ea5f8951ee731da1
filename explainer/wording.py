"""The words of the pages in each language. English is written in place; `assets/wording/` translates it."""

import re
import tomllib
from functools import cache
from string import Formatter

from model.paths import ASSETS


@cache
def _translations(language: str) -> dict[str, str]:
    return {} if language == "en" else tomllib.loads((ASSETS / "wording" / f"{language}.toml").read_text("utf-8"))


def say(english: str, language: str, **values: object) -> str:
    """`say("Step {number}", "zh", number=2)` is 第2步."""
    return _translations(language).get(english, english).format(**values)


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    def pattern(english: str) -> str:
        parts = Formatter().parse(english)
        return "".join(re.escape(words) + (f"(?P<{name}>.+?)" if name else "") for words, name, _, _ in parts)

    sentences = [entry for entry in _translations(language).items() if re.search(r"[.?]”?$", entry[0])]
    sentences.sort(key=lambda entry: -len(re.sub(r"\{\w+\}", "", entry[0])))
    return [(re.compile(rf"{pattern(english)}(?:\s+|$)"), translation) for english, translation in sentences]


def translated(message: str, language: str) -> str:
    """A finished English message, sentence by sentence. The solver's messages are stored, and so stay in English."""
    done = ""
    while message and language != "en":
        for pattern, translation in _patterns(language):
            if found := pattern.match(message):
                done, message = done + translation.format(**found.groupdict()), message[found.end() :]
                break
        else:
            sentence, stop, message = message.partition(". ")
            done += sentence + stop
    return done + message
