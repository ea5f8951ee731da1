"""Turns pasted text into plain lower-case prose, remembering where each character came from."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from model.symbolic.language import HAN, language_of
from model.symbolic.tree import Span

Replacement = str | Callable[[re.Match[str]], str]


@dataclass(frozen=True)
class TracedText:
    text: str
    origins: tuple[Span, ...]  # for each character, the pasted characters that it stands for

    def origin(self, start: int, end: int) -> Span:
        return self.origins[start][0], self.origins[end - 1][1]

    def sub(self, pattern: str, replacement: Replacement) -> TracedText:
        """Like `re.sub`. A replacement that is only groups, such as `\\1`, keeps their origins."""
        pieces: list[str] = []
        origins: list[Span] = []
        done = 0
        for match in re.finditer(pattern, self.text):
            pieces.append(self.text[done : match.start()])
            origins += self.origins[done : match.start()]
            if replacement == r"\1":
                pieces.append(match[1])
                origins += self.origins[slice(*match.span(1))]
            else:
                written = replacement(match) if callable(replacement) else replacement
                pieces.append(match.expand(written) if written is replacement and "\\" in written else written)
                origins += [self.origin(*match.span())] * len(pieces[-1])
            done = match.end()
        return TracedText("".join(pieces) + self.text[done:], (*origins, *self.origins[done:])) if pieces else self


_PLAIN = (
    dict.fromkeys("‘’‚‛′ʼ´", "'")
    | dict.fromkeys("“”„″«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\u2028\u2029\x0b\x0c\x85\r", "\n")
    | dict.fromkeys("•◦▪●·‣", " • ")
    | {"—": " - ", "―": " - ", "²": "²", "³": "³", "°": "°", "℃": "°c", "℉": "°f", "✕": "×", "✖": "×", "∶": ":"}
    | {"㎡": "m²", "㎠": "cm²", "㎥": "m³", "㎤": "cm³", "□": "___", "☐": "___", "\t": " ", "\n": "\n"}
)


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category in ("Cf", "Mn", "Me", "Cs"):  # zero-width marks, soft hyphens, accents, emoji modifiers
        return ""
    if category in ("So", "Sk", "Cc", "Co", "Cn"):  # emoji and the bullets of symbol fonts
        return " "
    if category == "Nd":
        return str(unicodedata.digit(character))
    letters = unicodedata.normalize("NFKD", character).lower()
    return "".join(_PLAIN.get(letter, letter) for letter in letters if not unicodedata.combining(letter))


def _stacked_fraction(match: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", match[0]).replace("⁄", "/")


_LATEX_SIGNS = {"times": "×", "cdot": "×", "div": "÷", "pi": "π", "pounds": "£", "euro": "€", "degree": "°"}
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_SMALL = "one|two|three|four|five|six|seven|eight|nine|ten|half"
_MARKS = r"[(\[] ?(?:total:? )?\d+ ?(?:marks?|points?|pts?\.?) ?[)\]]"

_CHARACTERS: list[tuple[str, Replacement]] = [
    (r"&#?\w{1,8};", lambda match: html.unescape(match[0])),
    (r"[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+", _stacked_fraction),
    (r"[①-⑳]", " • "),
    (r"\r\n", "\n"),
    (r"\u00ad\n", ""),
    (r"[^ -@\[-~]", _plain_character),
    (r" {2,}", " "),
]
_MARKUP: list[tuple[str, Replacement]] = [
    (r"<sup>([23])</sup>", r"^\1"),
    (r"</?(?:b|i|u|em|strong|span)(?: [^<>]*)?>", ""),
    (r"</?(?:p|br|div|li|ol|ul)(?: [^<>]*)?/?>", "\n"),
    # Dollars around a command or a lone number are LaTeX; those in "$5 and $7" are money.
    (r"(?<![\\\w])\$\$?((?=\S)(?:\\\$|[^$\n])*?(?<![\s\\(,/-]))\$\$?(?![\w.]\d|\d)", r"\1"),
    (r"\\[()\[\]]|\\(?:left|right|displaystyle)\b|\\!", ""),
    (r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})", ","),
    (r"\\[,;: ]|\\q?quad|~", " "),
    (r"\\(?:text\w*|math\w+|mbox|emph|underline) ?\{([^{}]*)\}", r"\1"),
    (r"\\[dtc]?frac ?(?:\{ ?([\d.]+) ?\}|(\d)) ?(?:\{ ?([\d.]+) ?\}|(\d))", r" \1\2/\3\4"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\\(times|cdot|div|pi|pounds|euro|degree)(?![a-z])", lambda match: _LATEX_SIGNS[match[1]]),
    (r"\\([$%_#&*.])", r"\1"),
    (r"(?<=[a-z]) ?\^\{?2\}?", "²"),
    (r"(?<=[a-z]) ?\^\{?3\}?", "³"),
    (r"\[([^\[\]]+)\]\(https?:[^()\s]*\)", r"\1"),
    (r"(?<![\w*])\*{1,3}(?=[^\s*])([^*]+?)(?<=\S)\*{1,3}(?![\d*])", r"\1"),
    (r"(?<!\w)_{1,2}(?=[^\s_])([^_]+?)(?<=\S)_{1,2}(?!\w)", r"\1"),
    (r"(?m)^ ?(?:(?:#+|[*+-]) |> ?)+|`+|•|\*\*(?!\d)", " "),
]
_LAYOUT: list[tuple[str, Replacement]] = [
    (rf"(\b(?:{_TENS}|{_SMALL})-|\d-) ?\n\s*", r"\1"),
    (r"(?<=[a-z])- ?\n\s*(?=[a-z])", ""),
    (r"\s+", " "),
    (r"_(?: ?_)+|\.{4,}", "___"),
    (r"^ | $", ""),
    (rf"^{_MARKS} ?|(?<=[.?!_]) ?{_MARKS}| ?{_MARKS}$", ""),
    (
        r"^(?:(?:(?:question|problem|exercise|example|task|q|no)\.? ?#?|#)\d{1,3}[a-z]?(?:[.:)]+(?!\d)| -| |$)"
        r"|\(?(?:\d{1,3}[a-z]?|[a-h]|[ivx]{1,4})\)|(?:\d{1,3}[a-z]?|[a-h])\.(?!\d)"
        r"|\d{1,3}: |\[\d{1,3}\]) ?(?:\([a-h]\) ?)?",
        "",
    ),
    (r"^(?:question|problem|word problem|q): ?", ""),
    (r"(?<=[.?!]) ?(?:(?:answer|ans|a)\.? ?[:=]? ?[$£€]? ?___.{0,20}|(?:answer|ans) ?[:=])$", ""),
    (r"(?<=\?) ?[$£€]? ?___(?:\D|(?<=[a-z])[23]){0,20}$|(?<=[.!]) ?[$£€]? ?___(?: ?[a-z%²³°]+)?$", ""),
    (r"(?<=[.?!]) ?(?:\[\d\]|show (?:all )?(?:of )?your work(?:ing)?\.?)$", ""),
    (r" (?=[,;:?!%)]|\.(?!\d)|'s\b|n't\b)|(?<=[($£€₹¥]) ", ""),
    (r"(?<=\d) ?/ ?(?=\d)", "/"),
    (r"^ | $", ""),
]
_CHINESE_LAYOUT: list[tuple[str, Replacement]] = [
    (r"\s+", " "),
    (r"\( ?\)|\( ?___ ?\)|_(?: ?_)+", "___"),
    (rf"(?<=[{HAN}，。、?!:;()]) | (?=[{HAN}，。、?!:;()%])|^ | $", ""),
    (r"(?<=\d) ?/ ?(?=\d)", "/"),
    (r"\(\((\d+)\)/\((\d+)\)\)", r"(\1/\2)"),
    (r"\((?:本题|共|每题)?\d+分\)", ""),
    (
        r"^(?:[一二三四五六七八九十]+、(?![一二三四五六七八九十])|(?:第\d+题|例\d+(?=[.、:]))[.、:]?|\d{1,3}(?:、|\.(?!\d)|\))"
        r"|\((?:\d{1,2}|[一二三四五六七八九十])\)){1,2} ?",
        "",
    ),
    (r"(?<=[。?.])(?:(?:答|解|列式|算式|口答):.*|___[^，。?]{0,4})$", ""),
]


def clean(pasted: str, language: str | None = None) -> TracedText:
    """Strip the formatting that Word, PDFs, web pages, Markdown and LaTeX leave in a problem."""
    traced = TracedText(pasted, tuple((index, index + 1) for index in range(len(pasted))))
    is_chinese = (language or language_of(pasted)) == "zh"
    for pattern, replacement in (*_CHARACTERS, *_MARKUP, *(_CHINESE_LAYOUT if is_chinese else _LAYOUT)):
        if is_chinese and replacement is _plain_character:
            pattern = rf"(?![{HAN}，]){pattern}"  # in 12，500 the comma ends a clause
        traced = traced.sub(pattern, replacement)
    return traced
