"""A worksheet as files: to print, to use offline, and as a table of results."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import openpyxl
import resvg_py
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font

from explainer.drawing import draw
from explainer.lessons.answer_check import accepted, near_misses, remainder_of
from explainer.lessons.hints import help_needed
from explainer.lessons.pages import main_language, teaching_of, tree_after
from explainer.lessons.store import ready_for_students
from explainer.templates import render
from explainer.wording import say, translated
from explainer.working import Working
from explainer.worksheets.outcome import Row
from model.errors import InputError
from model.symbolic.chinese.numerals import SCALES, asked_scale
from model.symbolic.question import read_question

Cell = str | float | None
Tallies = Mapping[str, Counter[str]]
# No heading but "Problem" and "Answer key" is one that the readers know: read back, a guess must not count as approved.
_COLUMNS = {"No.": 6, "Problem": 60, "Answer key": 12, "Status": 12, "Confidence": 11, "Answer found": 16, "Value": 10}
_COLUMNS |= {"Working found": 24, "Formulas": 40, "Note": 40, "Students who tried": 10, "Right": 8, "Help needed": 40}
_FONTS = "DejaVu Sans, Noto Sans CJK SC, Microsoft YaHei, PingFang SC, WenQuanYi Micro Hei"


def _page(template: str, title: str, rows: Sequence[Row], **values: Any) -> str:
    return render(template, main_language([row.item.text for row in rows]), title=title, rows=rows, **values)


def printable(title: str, rows: Sequence[Row]) -> str:
    return _page("print/worksheet.html", title, rows)


def answer_key(title: str, rows: Sequence[Row]) -> str:
    return _page("print/key.html", title, rows)


def _checking(working: Working) -> dict[str, Any]:
    """What the offline page's script needs to judge an answer."""
    remainder, unit = remainder_of(working), working.measures.of(working.tree).unit
    return {
        "right": [float(value) for value in accepted(working)],
        "misses": [(float(value), message) for value, message in near_misses(working)],
        "remainder": remainder and [float(part) for part in remainder],
        "isPercent": working.answer.unit == "%",
        "isInTenths": read_question(working.problem).form in ("discount", "tenths"),
        "isInYuan": working.answer.unit == "元",
        "scale": SCALES.get(asked_scale(working.problem.clean_text) or "", 1),
        "coinsInOne": float(100 * unit.top.size) if unit and unit.top.dimension == "money" else None,
    }


def offline(title: str, rows: Sequence[Row]) -> str:
    """The student pages as one file, with the problems that could be published."""
    if not (problems := ready_for_students(rows)):
        raise InputError("Nothing is ready for students. An unsure problem needs your approval first.")
    sections = [
        render(
            "student/offline_problem.html",
            item.working.problem.language,
            problem=item,
            teaching=teaching_of(item.working),
            checking=_checking(item.working),
            tree_after=tree_after,
        )
        for item in problems
    ]
    return _page("student/offline.html", title, rows, sections=sections)


def tree_png(working: Working) -> bytes:
    """matplotlib brings a Latin font, so the picture has text even on a server with no fonts."""
    fonts = files("matplotlib") / "mpl-data" / "fonts" / "ttf"
    svg = re.sub(r'font-family="[^"]*"', f'font-family="{_FONTS}"', draw(working.measures), count=1)
    own = [str(fonts / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, background="#ffffff", zoom=2, dpi=96, font_files=own))


def _cells(row: Row, tallies: Tallies, language: str) -> list[Cell]:
    cells: list[Cell] = [row.label, row.item.text, row.item.answer, say(row.state_name, language)]
    note = translated(row.outcome.message or "", language) if row.outcome and not row.approved else None
    if not (row.outcome and (working := row.working)):
        return [*cells, None, None, None, None, None, note, None, None, None]
    tally = tallies.get(working.digest, Counter())
    return [
        *cells,
        round(row.outcome.confidence, 4),
        row.outcome.answer,
        float(working.answer.value),
        row.outcome.expression,
        "; ".join(step.formula for step in working.steps),
        note,
        tally["tried"],
        tally["right"],
        "; ".join(f"{name}: {count}" for name, count in help_needed(working, tally, language)),
    ]


def _table(rows: Sequence[Row], tallies: Tallies, language: str) -> list[list[Cell]]:
    return [[say(name, language) for name in _COLUMNS], *(_cells(row, tallies, language) for row in rows)]


def results_csv(rows: Sequence[Row], tallies: Tallies, language: str = "en") -> bytes:
    def as_text(cell: Cell) -> Cell:
        """A spreadsheet would run what starts with one of these signs."""
        return f"'{cell}" if isinstance(cell, str) and re.match(r"[\t\r]|\s*[=+@＝＋＠－-](?![\d.]+$)", cell) else cell

    output = io.StringIO()
    csv.writer(output).writerows(map(as_text, cells) for cells in _table(rows, tallies, language))
    return output.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads × and −


def results_xlsx(rows: Sequence[Row], tallies: Tallies, language: str = "en") -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for number, cells in enumerate(_table(rows, tallies, language), 1):
        for column, (value, width) in enumerate(zip(cells, _COLUMNS.values(), strict=True), 1):
            cell = sheet.cell(
                number, column, ILLEGAL_CHARACTERS_RE.sub(" ", value) if isinstance(value, str) else value
            )
            if isinstance(value, str):
                cell.data_type = "s"  # openpyxl takes a leading = for a formula
            cell.font, cell.alignment = Font(bold=number == 1), Alignment(wrap_text=True, vertical="top")
            sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()
