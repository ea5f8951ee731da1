"""Reads a Word document. python-docx's own text has neither automatic numbering nor equations."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from docx.opc.constants import RELATIONSHIP_TYPE

from explainer.worksheets.lines import refuse_too_much
from explainer.worksheets.openings import refuse_by_opening
from explainer.worksheets.readers.word_package import WordPackage
from explainer.worksheets.sheet import Sheet
from explainer.worksheets.small_tables import closed_up, table_lines
from explainer.worksheets.splitting import split
from explainer.worksheets.tables import is_header, read_table

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "Fallback", "instrText", "txbxContent")
_SYMBOL_FONT = {"F070": "π", "F0B4": "×", "F0B8": "÷", "F0B0": "°", "F02D": "−"}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_OPENING = 100_000  # bytes of XML
# Stands where an equation cannot be read, so that the problem is not solved without it.
UNREADABLE = "\ufffc"


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+", text) else f"({text})"


def _value(element: Any, path: str, default: str | None = None) -> str | None:
    found = element.find(path)
    return default if found is None else found.get(f"{_W}val", found.get(f"{_M}val", "1"))


def _text(element: Any) -> str:
    def part(name: str) -> str:
        return "".join(map(_text, element.findall(_M + name))).strip()

    name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "del"
    if name in _UNSEEN:
        return ""
    look = _settings(element, "rPr")
    if look.get("vanish") in ("1", "true"):
        return ""
    match name:
        case "t":
            return str(element.text or "")
        case "sym":
            return _SYMBOL_FONT.get(element.get(f"{_W}char", "").upper(), " ")
        case "object":
            return UNREADABLE
        case "f":  # the space keeps a mixed number apart: 2 1/2
            return f" {_grouped(part('num'))}/{_grouped(part('den'))}"
        case "sSup":
            return f"{part('e')}^{_grouped(part('sup'))}".replace("^(∘)", "°")
        case "rad":
            return f"{'∛' if part('deg') == '3' else '√'}{_grouped(part('e'))}"
        case "d":
            return f"({part('e')})"
    text = _CHARACTERS.get(name) or "".join(map(_text, element))
    is_raised = look.get("vertAlign") == "superscript" and text.isdigit()
    return text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")) if is_raised else text


def _counter_text(count: int, style: str | None) -> str:
    if style in ("lowerLetter", "upperLetter"):
        text = chr(ord("a") + (count - 1) % 26)
    elif style in ("lowerRoman", "upperRoman") and 0 < count <= len(_ROMAN):
        text = _ROMAN[count - 1]
    elif style and style.startswith("decimalEnclosedCircle") and 0 < count <= 20:
        text = chr(ord("①") + count - 1)
    elif style and "Counting" in style and 0 < count <= 10:
        text = "一二三四五六七八九十"[count - 1]
    else:
        text = str(count)
    return text.upper() if style and style.startswith("upper") else text


def _settings(element: Any, group: str) -> dict[str, str]:
    """By name, the values in one of its groups of properties, such as `rPr`."""
    groups = element.iterchildren(_W + group)
    return {item.tag.removeprefix(_W): item.get(f"{_W}val", "1") for own in groups for item in own.iterchildren("*")}


class _Level(NamedTuple):
    kind_id: str | None  # lists of one kind share their counts
    style: str | None
    pattern: str
    start: int
    restart: str | None


class _Numbering:
    """Counts the paragraphs of each list, as Word does when it shows them."""

    def __init__(self, document: Any) -> None:
        parts = (
            link.target_part for link in document.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.NUMBERING
        )
        definitions = [child for part in parts for child in part.element]
        self._lists = {item.get(f"{_W}numId"): item for item in definitions if item.tag == f"{_W}num"}
        self._kinds = {item.get(f"{_W}abstractNumId"): item for item in definitions if item.tag == f"{_W}abstractNum"}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._started: set[tuple[str | None, int]] = set()
        self._level = cache(self._find_level)

    def _find_level(self, list_id: str, depth: int) -> _Level | None:
        """None for bullets."""
        listed = self._lists[list_id]
        kind_id = _value(listed, f"{_W}abstractNumId")
        levels = self._kinds[kind_id].findall(f"{_W}lvl") if kind_id in self._kinds else []
        if depth >= len(levels) or (style := _value(levels[depth], f"{_W}numFmt")) == "bullet":
            return None
        restart = _value(listed, f"{_W}lvlOverride[@{_W}ilvl='{depth}']/{_W}startOverride")
        pattern, start = (_value(levels[depth], _W + name) for name in ("lvlText", "start"))
        return _Level(kind_id, style, pattern or "", int(start or 1), restart)

    def label(self, settings: Mapping[str, str]) -> str:
        if (list_id := settings.get("numId", "0")) not in self._lists:
            return ""
        if not (level := self._level(list_id, depth := int(settings.get("ilvl", 0)))):
            return "• "
        counts = self._counts.setdefault(level.kind_id, {})
        if level.restart and (list_id, depth) not in self._started:
            counts[depth] = int(level.restart)
        else:
            counts[depth] = counts.get(depth, level.start - 1) + 1
        self._started.add((list_id, depth))
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]
        pattern, counter = level.pattern, _counter_text(counts[depth], level.style)
        if "①" <= counter <= "⑳":
            return f"{counter} "
        if pattern.count("%") != 1 or re.fullmatch(r"%\d", pattern):  # 2.1 is a part of 2
            return f"({counter}) " if depth else f"{counter}. "
        return re.sub(r"%\d", counter, pattern) + " "


def _list_settings(element: Any) -> dict[str, str]:
    """Those that a paragraph or a style gives itself."""
    own = next(element.iterchildren(f"{_W}pPr"), None)
    return {} if own is None else _settings(own, "numPr")


def _name_and_list(style: Any) -> tuple[str, dict[str, str]]:
    """With the settings that it inherits."""
    styles = [style]
    while len(styles) < 10 and (base := getattr(styles[-1], "base_style", None)):
        styles.append(base)
    return style.name or "", dict(ChainMap(*(_list_settings(item.element) for item in styles)))


class _Reader:
    def __init__(self, document: Any) -> None:
        self.numbering = _Numbering(document)
        self.tables: list[Sheet] = []  # those with a question column
        styles = {style.style_id: style for style in document.styles}
        self._style = cache(lambda style_id: _name_and_list(styles[style_id]) if style_id in styles else ("", {}))

    def _paragraph(self, paragraph: Any) -> Iterator[str]:
        style, inherited = self._style(paragraph.style)
        label = self.numbering.label(inherited | _list_settings(paragraph))
        if text := _text(paragraph).strip():
            if re.fullmatch("List Number [2-5]", style):  # indented, but numbered as a top level
                label = re.sub(r"^(\d+)\. ", r"(\1) ", label)
            yield "# " * style.startswith(("Heading", "Title", "Subtitle")) + label + text
        for box in paragraph.iter(f"{_W}txbxContent"):
            if next(box.iterancestors("{*}Fallback"), None) is None:
                yield from self.blocks(box)

    def _table(self, table: Any) -> Iterator[str]:
        rows = [
            ["\n".join(self.blocks(cell)) for cell in row.iterchildren(f"{_W}tc")]
            for row in table.iterchildren(f"{_W}tr")
        ]
        if any(map(is_header, rows[:2])) and any(re.search("[?？]|\\w\\.$", "".join(row)) for row in rows):
            self.tables.append(read_table(rows))
        else:
            yield from table_lines(rows)

    def blocks(self, container: Any) -> Iterator[str]:
        for element in container:
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{_W}tbl":
                yield from self._table(element)
            elif element.tag in (f"{_W}sdt", f"{_W}sdtContent"):
                yield from self.blocks(element)


def read_word(content: bytes) -> Sheet:
    package = WordPackage(content)
    refuse_too_much(package.characters, package.paragraphs_with_text)
    refuse_by_opening(lambda size: _read(package.document(size)), _OPENING, len(package.xml))
    return _read(package.document(len(package.xml)))


def _read(document: Any) -> Sheet:
    reader = _Reader(document)
    text = closed_up("\n\n".join(reader.blocks(document.element.body)))
    text = re.sub(r"(?<=[^\d\s]) (?= \d+/)|(?<=[($]) (?=\d+/)", "", text)
    if not reader.tables:
        return split(text)
    in_tables = tuple(item for table in reader.tables for item in table.items)
    if re.search("[?？]", text):
        sheet = split(text)
        return replace(sheet, items=(*sheet.items, *in_tables))
    title, *others = [line.removeprefix("# ") for line in text.split("\n\n")]
    return Sheet(in_tables, title[:200], tuple(others))
