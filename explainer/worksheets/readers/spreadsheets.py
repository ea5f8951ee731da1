"""Reads CSV, TSV and xlsx files."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date, time
from fractions import Fraction
from itertools import islice
from typing import Any

import openpyxl

from explainer.worksheets.sheet import Sheet
from explainer.worksheets.splitting import split
from explainer.worksheets.tables import is_header, read_table
from model.errors import InputError

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 30
_MAX_COLUMNS = 100


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read: {error}. A quote may be left open.") from None


def read_delimited(text: str, usual: str) -> Sheet:
    """The delimiter is the one that gives a header: prose is too full of commas to tell it by counting."""
    text = re.sub(r"^\"?sep=.\"?\r?\n", "", text)
    samples = {
        delimiter: [row for row in islice(_rows(text[:100_000], delimiter), _SAMPLE_ROWS) if any(row)]
        for delimiter in dict.fromkeys(usual + _DELIMITERS)
    }
    widths = {mark: max((len(row) for row in rows if is_header(row)), default=0) for mark, rows in samples.items()}
    if max(widths.values()) > 1:
        delimiter = max(widths, key=widths.__getitem__)
    else:
        tabular = [mark for mark, rows in samples.items() if _has_columns(rows) and not any(widths.values())]
        if not tabular:  # one column, whose commas are its sentences' own
            return read_table(_rows(text, "\0"))
        delimiter = tabular[-1]
    rows = list(islice(_rows(text, delimiter), 200_000))
    if swallowed := next(
        (cell for row in rows for cell in row if re.search(rf"\?\"?{re.escape(delimiter)}.*\n", cell)), None
    ):
        raise InputError(f"A quote is left open at “{swallowed[:40]}”, so the rows after it run together.")
    return read_table(rows)


def _has_columns(rows: list[list[str]]) -> bool:
    """Most rows have the same number of cells, and those are not the clauses of a sentence."""
    wide = [row for row in rows if len(row) > 1 and len(row) == len(rows[-1])]
    are_clauses = all(
        not re.search(r"[.?。？]$", row[0]) and re.search(r"[?？]$", row[-1]) and " " in row[0] for row in wide
    )
    return 2 * len(wide) > len(rows) and not are_clauses


def read_pasted(text: str) -> Sheet:
    """Prose, or a table that was copied from a spreadsheet or written in Markdown."""
    opening = text[:5000].splitlines()
    if any("\t" in line and is_header(line.split("\t")) for line in opening):
        return read_delimited(text, "\t")
    if any("|" in line and is_header(line.split("|")) for line in opening) and not re.search(r"(?m)^\d+[.)] ", text):
        lines = (line.strip().strip("|") for line in text.splitlines() if not re.fullmatch(r"[\s|:-]*", line))
        return read_table(line.lstrip("# ").split("|") if "|" not in line else line.split("|") for line in lines)
    return split(text)


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, but never rounded."""
    value = cell.value
    if isinstance(value, date | time):  # what a spreadsheet makes of 3/4 or 3:20; no number can be had from it
        return "a date or a time in that cell"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in cell.number_format:
        return f"{value * 100:.12g}%"
    if "?/" in cell.number_format:
        return str(Fraction(value).limit_denominator(1000))
    return f"{value:.12f}".rstrip("0").removesuffix(".")


def read_workbook(content: bytes) -> Sheet:
    """Every visible sheet that has problems."""
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets, faults = [], {}
    for page in (page for page in book.worksheets if page.sheet_state == "visible"):
        page.reset_dimensions()  # some programs state them wrongly
        rows = page.iter_rows(max_col=_MAX_COLUMNS)
        table = ([_shown(cell) for cell in row] for row in rows if any(cell.value is not None for cell in row))
        try:
            sheets.append(read_table(table))
        except InputError as error:
            if not re.match("It is empty|It has no question column|No problems", str(error)):
                raise
            faults[page.title] = error
    if not sheets:
        raise max(faults.values(), key=lambda error: len(str(error)), default=InputError("It is empty."))
    warnings = [
        f"The sheet “{name}” was left out. {error}" for name, error in faults.items() if "empty" not in str(error)
    ]
    return Sheet(
        tuple(item for sheet in sheets for item in sheet.items),
        sheets[0].title,
        tuple(line for sheet in sheets for line in sheet.left_out),
        (*(line for sheet in sheets for line in sheet.warnings), *warnings),
    )
