"""The words of the pages in each language. English is written in place; `assets/wording/` translates it."""

import re
import tomllib
from functools import cache
from string import Formatter

from model.paths import ASSETS
from model.symbolic.units import read_unit


@cache
def _translations(language: str) -> dict[str, str]:
    return {} if language == "en" else tomllib.loads((ASSETS / "wording" / f"{language}.toml").read_text("utf-8"))


def say(english: str, language: str, **values: object) -> str:
    """`say("Step {number}", "zh", number=2)` is 第2步."""
    return _translations(language).get(english, english).format(**values)


@cache
def _patterns(language: str, of_sentences: bool) -> list[tuple[re.Pattern[str], str]]:
    """Of the sentences, or else of the phrases. The one with the most words of its own is first."""

    def pattern(english: str) -> str:
        parts = Formatter().parse(english)
        return "".join(re.escape(words) + (f"(?P<{name}>.+?)" if name else "") for words, name, _, _ in parts)

    entries = [item for item in _translations(language).items() if bool(re.search(r"[.?]”?$", item[0])) == of_sentences]
    entries.sort(key=lambda entry: -len(re.sub(r"\{\w+\}", "", entry[0])))
    return [(re.compile(rf"{pattern(english)}(?: +|$)", re.MULTILINE), translation) for english, translation in entries]


@cache
def _from_catalogue(language: str) -> dict[str, str]:
    from model.symbolic.catalogue import catalogue  # sympy is slow to import

    variants = catalogue(language).values()
    names = {item.names["en"]: item.names[language] for one in variants for item in one.formula.concepts.values()}
    return names | {variant.wording(): variant.wording(language) for variant in variants}


def _part(name: str, english: str, language: str) -> str:
    """What a placeholder stood for. Under any other name than these it may be the teacher's own words, and stays."""
    match name:
        case "concept" | "formula":
            return _from_catalogue(language).get(english, english)
        case "unit" | "other_unit" if language == "zh" and (read := read_unit(english.lower(), 0)):
            return read[0].in_chinese() if read[1] == len(english) else english
        case "any_of":
            return english.replace(" or ", say(" or ", language))
        case "cause":
            return phrase(english, language)
    return english


def phrase(english: str, language: str) -> str:
    """A finished English phrase, which need not be a sentence."""
    for pattern, translation in _patterns(language, of_sentences=False):
        if found := pattern.fullmatch(english):
            return translation.format(**found.groupdict())
    return translated(english, language)


def translated(message: str, language: str) -> str:
    """A finished English message, sentence by sentence. The solver's messages are stored, and so stay in English."""
    done = ""
    while message and language != "en":
        patterns = _patterns(language, of_sentences=True)
        if fits := [(found, translation) for pattern, translation in patterns if (found := pattern.match(message))]:
            found, translation = min(fits, key=lambda fit: fit[0].end())  # a placeholder must not swallow a sentence
            parts = {name: _part(name, english, language) for name, english in found.groupdict().items()}
            done, message = done + translation.format(**parts), message[found.end() :]
        else:  # an unknown sentence, or the file's name in "a.csv: It is empty."
            unknown, *rest = re.split(r"(?<=[.:] )|(?<=\n)", message, maxsplit=1)
            done, message = done + unknown, "".join(rest)
    return done + message
