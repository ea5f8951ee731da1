"""Finds what a number counts: the "pens" of "6 blue pens". In doubt, it finds nothing."""

import re
import tomllib

from model.paths import ASSETS
from model.symbolic.chinese.asking import measure_word_at
from model.symbolic.quantities import Problem, Quantity

_WORDS = {name: set(words.split()) for name, words in tomllib.loads((ASSETS / "words.toml").read_text("utf-8")).items()}
_FILLER = re.compile(
    r"(?: (?:more|fewer|less|extra|other|additional|total|of (?:the|his|her|their|its|these|those))\b)*"
)


def _is_verb(word: str) -> bool:
    return word.removesuffix("s") in _WORDS["verbs"] or word.endswith("ed")


def _is_plural(word: str) -> bool:
    looks_plural = re.fullmatch(r"[a-z-]{2,}[^sui']s", word) and word not in _WORDS["function_words"]
    is_verb_only = word.removesuffix("s") in _WORDS["verbs"] and word not in (
        "drinks",
        "rides",
        "runs",
        "leaves",
        "wins",
    )
    return word in _WORDS["irregular_plurals"] or bool(looks_plural and not is_verb_only)


def _words_at(text: str, start: int) -> list[str]:
    filler = _FILLER.match(text, start)
    phrase = re.compile(r"(?: [a-z][a-z'-]*){0,4}").match(text, filler.end() if filler else start)
    return phrase[0].split() if phrase else []


def plural_noun_at(text: str, start: int, any_modifier: bool = True) -> str | None:
    """The plural noun phrase that follows position `start` of cleaned text."""
    words = _words_at(text, start)
    for place, word in enumerate(words[:3]):
        if _is_plural(word):
            is_joined = (
                words[place + 1 : place + 2] in (["and"], ["or"]) and _is_plural(words[-1]) and len(words) > place + 2
            )
            return None if is_joined else " ".join(words[: place + 1])  # "newts and frogs" are not newts
        is_doubtful = not any_modifier or word in _WORDS["function_words"] or _is_verb(word) or "'" in word
        if word not in _WORDS["adjectives"] and is_doubtful:
            return None
    return None


def noun_of(quantity: Quantity, problem: Problem) -> str | None:
    start, end = quantity.clean_span
    if problem.language == "zh":
        return None if quantity.unit or quantity.form == "percent" else measure_word_at(problem.clean_text, end)
    written = problem.clean_text[start:end]
    if (
        quantity.unit
        or quantity.form == "percent"
        or quantity.value <= 1
        or re.search(r"\d[a-z]|th$|dozen|twice|bl|pl", written)
    ):
        return None
    if re.match(r" (?:of|dozen)\b", problem.clean_text[end:]) and quantity.form == "fraction":
        return None
    # At the start of a clause the next word may be a verb: "7 play games".
    starts_clause = re.search(r"(?:^|[.,;:?!] |\b(?:and|but|if|while|then|only) )$", problem.clean_text[:start])
    return plural_noun_at(problem.clean_text, end, any_modifier=not starts_clause)


def leaves_noun_out(quantity: Quantity, problem: Problem) -> bool:
    """Whether the noun is left to be understood, as in "he gave 4 to Gran"."""
    if problem.language == "zh":
        return False
    words = _words_at(problem.clean_text, quantity.clean_span[1])
    return not words or words[0] in _WORDS["function_words"] or _is_verb(words[0])


def goods_bought(quantity: Quantity, problem: Problem) -> str | None:
    """The "pens" of "Pens cost $2 each. Ravi buys 6", where only one thing has a price."""
    text = problem.clean_text
    priced = list(re.finditer(r"(?:^|(?<=[.,] ))([a-z]+) (?:cost|are|sell for) \S+ each\b", text))
    is_bought = re.search(r"\b(?:buys?|bought|orders?|ordered) $", text[: quantity.clean_span[0]])
    if len(priced) == text.count(" each") == 1 and _is_plural(priced[0][1]) and is_bought and quantity.value > 1:
        return priced[0][1] if leaves_noun_out(quantity, problem) and not quantity.unit else None
    return None


def head(noun: str) -> str:
    return noun.split()[-1]


def is_people(noun: str) -> bool:
    return head(noun) in _WORDS["people"]


def is_indivisible(noun: str) -> bool:
    return is_people(noun) or head(noun) in _WORDS["indivisible"] | _WORDS["indivisible_zh"]


def singular(noun: str) -> str | None:
    """None where dropping the s may be wrong: boxes, cookies, leaves."""
    return noun[:-1] if re.search(r"(?:[^e]|[^ishxzov]e)s$", noun) else None
