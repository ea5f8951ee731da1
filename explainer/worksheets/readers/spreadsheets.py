"""Reads CSV and TSV files, and pasted text, which may be a table."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from explainer.worksheets.sheet import Sheet
from explainer.worksheets.small_tables import without_markdown_tables
from explainer.worksheets.splitting import refuse_too_much_text, split
from explainer.worksheets.tables import is_header, read_table
from model.errors import InputError

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 30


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
    return read_table(_whole_rows(text, delimiter))


def _whole_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    holds_a_row = re.compile(rf"\?\"?{re.escape(delimiter)}.*\n")
    for row in islice(_rows(text, delimiter), 200_000):
        if swallowed := next(filter(holds_a_row.search, row), None):
            raise InputError(f"A quote is left open at “{swallowed[:40]}”, so the rows after it run together.")
        yield row


def _has_columns(rows: list[list[str]]) -> bool:
    """Most rows have the same number of cells, and those are not the clauses of a sentence."""
    wide = [row for row in rows if len(row) > 1 and len(row) == len(rows[-1])]
    are_clauses = all(
        not re.search(r"[.?。？]$", row[0]) and re.search(r"[?？]$", row[-1]) and " " in row[0] for row in wide
    )
    return 2 * len(wide) > len(rows) and not are_clauses


def read_pasted(text: str) -> Sheet:
    """Prose, or a table that was copied from a spreadsheet or written in Markdown."""
    refuse_too_much_text(text)  # before the patterns below go through it all
    front_matter = re.match(r"---\r?\n(?:\w+:.*\n)+---", text)
    text = re.sub(r"(?s)<!--.{0,500}?-->", "", text[front_matter.end() :] if front_matter else text)
    text = text.replace("\r\n", "\n")
    opening = text[:5000].splitlines()
    if any("\t" in line and is_header(line.split("\t")) for line in opening):
        return read_delimited(text, "\t")
    has_header = any("|" in line and is_header(line.split("|")) for line in opening)
    if has_header and not any("|" not in line and re.search(r"^\d+[.)] |[?？]", line) for line in text.splitlines()):
        lines = (line.strip().strip("|") for line in text.splitlines() if not re.fullmatch(r"[\s|:-]*", line))
        return read_table(line.lstrip("# ").split("|") if "|" not in line else line.split("|") for line in lines)
    return split(without_markdown_tables(text))
