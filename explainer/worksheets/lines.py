"""Turns a worksheet's text into tidy lines, each with its number, letter or bullet set apart."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from explainer.worksheets import prose
from explainer.worksheets.sheet import MAX_PROBLEMS, TooLong, refuse_too_large
from model.symbolic.quantities import MAX_CHARACTERS

MAX_LINES = 40 * MAX_PROBLEMS
_CHINESE_ORDER = "一二三四五六七八九十"
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
# Each style of marker, with the pattern that finds its label.
_STYLES = {
    "named": r"(?i:(?:question|problem|exercise|task|card|q|no|ex)\.? ?#? ?|#)(\d{1,4}(?:\.\d+)?)"
    r"(?:[.:)]+| [-–—]|(?= |$))"
    r"|(?:第|例)(\d{1,4})(?:题[.、:：]?|[.、:： ])",
    "section": r"(?i:part|section) ([A-H]|\d|[IVX]{1,4})\b(?:[.:)]| ?[-–—])?|([IVX]{1,4})\.(?= )"
    r"|([一二三四五六七八九十])[、．.]",
    "number": r"(\d{1,4})(?:[.．]\)?(?!\d)|[)）、]|:(?= )| [-–—](?= [A-Z])|(?=\t)|(?= ?\(?[a-h][.)] ))|\[(\d{1,4})\]",
    "bracketed": r"[(（] ?(\d{1,3}) ?[)）]|([⑴-⒇])",
    "circled": r"([①-⑳])",
    "letter": r"[(（]([a-z])[)）]|([a-z])(?:\)|\.(?= |$))",
    "capital": r"[(（]([A-H])[)）]|([A-H])(?:[)、]|\.(?= |$))",
    "roman": r"\(?(i{2,3}|iv|vi{1,3}|ix)[.)]",
    "bullet": r"([•◦▪▫●○■□‣⁃·➢➤►✓☐\uf0a7\uf0b7])|([-*+–—o])(?= )(?: \[ \])?",
}
_PATTERNS = {style: re.compile(pattern) for style, pattern in _STYLES.items()}
_ANY_MARKER = re.compile("|".join(_STYLES.values()))
_MARKUP = re.compile(r"[*_>\\(\[（]")  # all that `_plain` removes, spaces and unseen characters aside, has one of these
_BARE_NUMBER = re.compile(r"(\d{1,2}\.)?(\d{1,4})[ \t](?=[A-Z][a-z]|[AI] |\d+ [a-z]{3})")
_MARKS = re.compile(r"(?<=[.?。？．、_…]) ?(?:[(\[（]\d+ ?(?:marks?|points?|pts|分)[)\]）]|\[\d\]$)")
_RUN_ON = re.compile(r"(?<=[?？])(?: ?_+)? *(?=\d{1,4}(?:[.)] +[A-Z]|[、．](?!\d)))")
_FIRST_PART = re.compile(r"(?:^|(?<=[ 。，：？]))(?:\(?a\)|[(（]1[)）]|①)")
_ANY_PART = re.compile(r"(?:(?<=[ 。，：；？])|(?<=[.?:]))(?=\(?[a-h]\)|[(（]\d[)）]|[①-⑨])")


@dataclass(frozen=True)
class Marker:
    style: str
    label: str
    place: int  # 1 for the first of a list; 0 for a bullet


@dataclass(frozen=True)
class Line:
    whole: str
    text: str  # after the marker
    marker: Marker | None = None
    after_gap: bool = False
    is_heading: bool = False  # the file says so


def _place(style: str, label: str) -> int:
    if style == "bullet":
        return 0
    if label[0].isdigit():
        return int(label.split(".")[-1]) if label[0].isdecimal() else int(unicodedata.numeric(label))
    if label in _CHINESE_ORDER:
        return _CHINESE_ORDER.index(label) + 1
    if style in ("roman", "section") and label.lower() in _ROMAN:
        return _ROMAN.index(label.lower()) + 1
    return ord(label[0].lower()) - ord("a") + 1 if label.isascii() else int(unicodedata.numeric(label))


def marked(line: str) -> tuple[Marker | None, str]:
    """The marker that a line starts with, and the rest of it."""
    if not _ANY_MARKER.match(line):  # one match in place of nine
        return None, line
    for style, pattern in _PATTERNS.items():
        if found := pattern.match(line):
            label = next(filter(None, found.groups()))
            style = "roman" if (style, label) == ("letter", "i") else style
            place = _place(style, label)
            shown = "" if style == "bullet" else label if label.isascii() else str(place)
            return Marker(style, shown, place), line[found.end() :].strip()
    return None, line


def _plain(line: str) -> str:
    if line.isprintable() and "  " not in line and not _MARKUP.search(line):  # as most are
        return line.strip()
    line = re.sub(r"[\u200b-\u200d\u2060\ufeff]|\*\*|(?<!_)__(?!_)|^\s*(?:> ?)+", "", line)
    line = re.sub(r"\\([_.)*$#-])", r"\1", line)  # Markdown's escapes
    return _MARKS.sub("", re.sub(r"[^\S\t]+", " ", line).strip())


def _running_lines(pages: list[list[str]]) -> set[str]:
    """Headers and footers: what stands at the edge of several pages, its digits aside."""
    edges: Counter[str] = Counter()
    for page in pages:
        filled = [line for line in page if line]
        edges.update({re.sub(r"\d+", "0", line) for line in filled[:2] + filled[-2:] if not prose.is_finished(line)})
    return {line for line, count in edges.items() if count > max(1, len(pages) / 2)}


def _is_page_number(page: list[str], index: int) -> bool:
    """A number alone, unless it is the wrapped middle of a sentence or the answer under a question."""
    if not re.fullmatch(r"\d{1,3}(?: ?(?:/|of) ?\d{1,3})?", page[index]):
        return False
    return index in (0, len(page) - 1) or not (page[index - 1] and page[index + 1])


def refuse_too_much(characters: int, lines: int) -> None:
    refuse_too_large(characters)
    if characters > 2 * MAX_PROBLEMS * MAX_CHARACTERS:
        raise TooLong(f"It has more text than {MAX_PROBLEMS:,} problems, which is the limit, can hold.")
    if lines > MAX_LINES:
        raise TooLong(f"It has more than {MAX_LINES:,} lines, far more than {MAX_PROBLEMS:,} problems need.")


def _without_furniture(text: str) -> tuple[list[str], list[str]]:
    pages = [[_plain(line) for line in page.strip().splitlines()] for page in text.split("\f")]
    running, kept, left_out = _running_lines(pages), list[str](), list[str]()
    for number, page in enumerate(pages):
        for index, line in enumerate(page):
            if index and line == page[index - 1] and not line.strip("-–—"):
                continue  # a run of blank lines or dashes says no more than one does
            is_at_edge = not 4 <= index < len(page) - 4
            is_running = running and is_at_edge and (number or index > 2) and re.sub(r"\d+", "0", line) in running
            is_wrapped = kept and kept[-1] and line[:1].islower() and not prose.is_finished(kept[-1])
            is_furniture = prose.is_furniture(line) and not (is_wrapped or (kept and _is_the_blank(line, kept[-1])))
            if (is_running and not marked(line)[0]) or _is_page_number(page, index) or is_furniture:
                left_out.append(line)
            else:
                kept.append(line)
    return kept, left_out


def _is_the_blank(line: str, before: str) -> bool:
    """The end of "Together they have ____.", wrapped onto a line of its own."""
    return line.startswith("___") and bool(marked(before)[0]) and not prose.is_finished(before)


def _with_plain_numbers(lines: list[str]) -> list[str]:
    """In "1 Tom has" and "2.1 Tom has", only the count from line to line shows that the number is a marker."""
    found = {index: match for index, line in enumerate(lines) if (match := _BARE_NUMBER.match(line))}
    numbered = {
        index
        for pair in pairwise(found)
        if int(found[pair[1]][2]) == int(found[pair[0]][2]) + 1 or (found[pair[1]][1] and found[pair[0]][1])
        for index in pair
    }
    return [f"#{line}" if index in numbered else line for index, line in enumerate(lines)]


def _apart(line: str) -> list[str]:
    """Problems and parts that were run together on one line."""
    pieces = []
    for piece in _RUN_ON.split(line):
        first = _FIRST_PART.search(piece) if re.search("[)）①]", piece) else None  # its endings are quicker to find
        has_parts = first and _ANY_PART.search(piece, first.end() + 1)
        pieces += _ANY_PART.split(piece) if has_parts else [piece]
    return [piece.strip() for piece in pieces if piece.strip()]


def tidy_lines(text: str) -> tuple[list[Line], list[str]]:
    """The lines that hold something, and the furniture that was left out. A form feed ends a page."""
    kept, left_out = _without_furniture(text)
    lines, after_gap = [], True
    for line in _with_plain_numbers(kept):
        hashes = re.match(r"#{1,6} ", line)
        for piece in _apart(line[hashes.end() :] if hashes else line):
            marker, rest = marked(piece)
            inner, inner_rest = marked(rest) if marker else (None, rest)
            if marker and inner and inner.style != "bullet" and (inner.style != marker.style):
                if marker.style != "bullet":  # "3. (a) …" opens a problem and its first part
                    lines.append(Line(piece[: -len(rest)].strip(), "", marker, after_gap))
                piece, marker, rest = rest, inner, inner_rest
            if hashes and marker and marker.style == "named" and prose.is_title(rest) and not prose.has_number(rest):
                left_out.append(rest)  # "Problem 2: The Bakery"
                rest = ""
            lines.append(Line(" ".join(piece.split()), " ".join(rest.split()), marker, after_gap, bool(hashes)))
            after_gap = False
        after_gap = not line or bool(hashes)
    return lines, left_out
