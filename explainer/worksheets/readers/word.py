"""Reads a Word document. python-docx's own text has neither automatic numbering nor equations."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.table import Table
from docx.text.paragraph import Paragraph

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
    if name in _UNSEEN or _value(element, f"{_W}rPr/{_W}vanish") in ("1", "true"):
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
    is_raised = _value(element, f"{_W}rPr/{_W}vertAlign") == "superscript" and text.isdigit()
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

    def label(self, properties: list[Any]) -> str:
        """`properties` are the paragraph's own, then those of its styles."""
        list_id, level = (
            next(filter(None, (_value(item, f"{_W}numPr/{_W}{name}") for item in properties)), "0")
            for name in ("numId", "ilvl")
        )
        if (listed := self._lists.get(list_id)) is None:
            return ""
        kind_id, depth = _value(listed, f"{_W}abstractNumId"), int(level)
        levels = self._kinds[kind_id].findall(f"{_W}lvl") if kind_id in self._kinds else []
        if depth >= len(levels) or (style := _value(levels[depth], f"{_W}numFmt")) == "bullet":
            return "• "
        counts = self._counts.setdefault(kind_id, {})
        restart = _value(listed, f"{_W}lvlOverride[@{_W}ilvl='{depth}']/{_W}startOverride")
        if restart and (list_id, depth) not in self._started:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, int(_value(levels[depth], f"{_W}start") or 1) - 1) + 1
        self._started.add((list_id, depth))
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]
        pattern = _value(levels[depth], f"{_W}lvlText") or ""
        counter = _counter_text(counts[depth], style)
        if "①" <= counter <= "⑳":
            return f"{counter} "
        if pattern.count("%") != 1 or re.fullmatch(r"%\d", pattern):  # 2.1 is a part of 2
            return f"({counter}) " if depth else f"{counter}. "
        return re.sub(r"%\d", counter, pattern) + " "


class _Reader:
    def __init__(self, document: Any) -> None:
        self.numbering = _Numbering(document)
        self.tables: list[Sheet] = []  # those with a question column
        self._styles = {style.style_id: style for style in document.styles}

    def _paragraph(self, paragraph: Paragraph) -> Iterator[str]:
        element = paragraph._p
        styles = [self._styles[element.style]] if element.style in self._styles else []
        while 0 < len(styles) < 10 and (base := getattr(styles[-1], "base_style", None)):
            styles.append(base)
        properties = [item.pPr for item in (element, *(style.element for style in styles)) if item.pPr is not None]
        label, text = self.numbering.label(properties), _text(element)
        is_heading = styles and re.match("Heading|Title|Subtitle", styles[0].name or "")
        if styles and re.fullmatch("List Number [2-5]", styles[0].name or ""):  # indented, but numbered as a top level
            label = re.sub(r"^(\d+)\. ", r"(\1) ", label)
        if text.strip():
            yield "# " * bool(is_heading) + label + text.strip()
        for box in element.xpath(".//w:txbxContent[not(ancestor::*[local-name()='Fallback'])]"):
            yield from self.blocks(box, paragraph)

    def _table(self, table: Table) -> Iterator[str]:
        rows = [["\n".join(self.blocks(cell, table)) for cell in row.tc_lst] for row in table._tbl.tr_lst]
        if any(map(is_header, rows[:2])) and any(re.search("[?？]|\\w\\.$", "".join(row)) for row in rows):
            self.tables.append(read_table(rows))
        else:
            yield from table_lines(rows)

    def blocks(self, container: Any, parent: Any) -> Iterator[str]:
        for element in container:
            if element.tag == f"{_W}p":
                yield from self._paragraph(Paragraph(element, parent))
            elif element.tag == f"{_W}tbl":
                yield from self._table(Table(element, parent))
            elif element.tag in (f"{_W}sdt", f"{_W}sdtContent"):
                yield from self.blocks(element, parent)


def read_word(content: bytes) -> Sheet:
    document = docx.Document(io.BytesIO(content))
    reader = _Reader(document)
    text = closed_up("\n\n".join(reader.blocks(document.element.body, document)))
    text = re.sub(r"(?<=[^\d\s]) (?= \d+/)|(?<=[($]) (?=\d+/)", "", text)
    if not reader.tables:
        return split(text)
    in_tables = tuple(item for table in reader.tables for item in table.items)
    if re.search("[?？]", text):
        sheet = split(text)
        return replace(sheet, items=(*sheet.items, *in_tables))
    title, *others = [line.removeprefix("# ") for line in text.split("\n\n")]
    return Sheet(in_tables, title[:200], tuple(others))
