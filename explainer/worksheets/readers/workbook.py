"""Reads an xlsx file."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time
from fractions import Fraction
from itertools import islice
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from explainer.worksheets import prose
from explainer.worksheets.answers import with_key
from explainer.worksheets.sheet import NoProblems, Sheet, refuse_too_many
from explainer.worksheets.small_tables import table_lines
from explainer.worksheets.tables import read_table
from model.errors import InputError

_MAIN = f"{{{SHEET_MAIN_NS}}}"
_MAX_COLUMNS = 100
_KEY_NAME = re.compile(r"(?i)answers?(?: ?key)?|key|solutions|(?:参考)?答案")


class _Strings:
    def __init__(self, source: IO[bytes]) -> None:
        self._unread = (item for _, item in iterparse(source) if item.tag == f"{_MAIN}si")
        self._read: list[Any] = []

    def __getitem__(self, index: int) -> str:
        self._read += islice(self._unread, max(0, index + 1 - len(self._read)))
        runs = [self._read[index], *self._read[index].findall(f"{_MAIN}r")]  # not rPh, which is a reading aid
        return "".join(run.findtext(f"{_MAIN}t", "") for run in runs).replace("x005F_", "")


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """Each when a cell needs it. openpyxl would decode them all before the first row can be counted."""
        if part := self.package.find(SHARED_STRINGS):
            self.shared_strings = _Strings(self.archive.open(part.PartName[1:]))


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


def _rows(page: Any, source: str) -> Iterator[list[str]]:
    """A cell that is merged down over several rows stands in each. Read-only openpyxl does not list those."""
    ranges = re.findall(r'<mergeCell ref="([A-Z]+)(\d+):\1(\d+)"', source)
    ends = {(int(top), column_index_from_string(column) - 1): int(bottom) for column, top, bottom in ranges}
    held: dict[int, tuple[int, str]] = {}
    page.reset_dimensions()  # some programs state them wrongly
    for number, cells in enumerate(page.iter_rows(), 1):
        if any(row := [_shown(cell) for cell in cells[:_MAX_COLUMNS]]):
            row += [""] * (max(held, default=0) + 1 - len(row))
            held |= {place: (ends[number, place], text) for place, text in enumerate(row) if (number, place) in ends}
            yield [held[place][1] if number <= held.get(place, (0,))[0] else text for place, text in enumerate(row)]


def read_workbook(content: bytes) -> Sheet:
    """Every visible sheet that has problems. A sheet named "Answers" may be their key."""
    reader = _Reader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read()
    sheets, asking, faults, key, warnings = {}, {}, dict[str, InputError](), list[str](), []
    for page in (page for page in reader.wb.worksheets if page.sheet_state == "visible"):
        source = page._get_source().read().decode(errors="replace")
        if re.search(r"</f>(?:<v ?/>|<v></v>)?</c>", source):
            warnings.append(f"“{page.title}” has formulas with no value. Open the file in a spreadsheet and save it.")
        try:
            sheets[page.title] = sheet = read_table(_rows(page, source))
            if any(prose.asks(item.text) for item in sheet.items):
                asking[page.title] = sheet
                refuse_too_many(sum(len(asked.items) for asked in asking.values()))
        except NoProblems as error:
            if _KEY_NAME.fullmatch(page.title.strip()):
                key = table_lines([[cell for cell in row if cell] for row in _rows(page, source)])
            else:
                faults[page.title] = error
    if not sheets:
        raise max(faults.values(), key=lambda error: len(str(error)), default=InputError("It is empty."))
    faults |= {name: InputError("It asks no question.") for name in sheets if asking and name not in asking}
    warnings += [
        f"The sheet “{name}” was left out. {error}" for name, error in faults.items() if "empty" not in str(error)
    ]
    kept = list((asking or sheets).values())
    items = [item for sheet in kept for item in sheet.items]
    items, unmatched = with_key(items, "\n".join(key)) if key else (items, [])
    return replace(
        kept[0],
        items=tuple(items),
        left_out=tuple(line for sheet in kept for line in sheet.left_out),
        warnings=(*(line for sheet in kept for line in sheet.warnings), *warnings, *unmatched),
    )
