"""The HTML of the Worksheets tab."""

from collections import Counter
from typing import Any

import segno

from explainer.lessons.hints import help_needed
from explainer.lessons.store import Lessons, ready_for_students
from explainer.templates import render
from explainer.worksheets.outcome import Row, in_review_order
from explainer.worksheets.sheet import from_draft
from explainer.worksheets.store import Worksheet
from model.errors import InputError

ROWS_SHOWN = 100


def split_view(worksheet: Worksheet, draft: str, language: str) -> str:
    try:
        items, fault = from_draft(draft).items, None
    except InputError as error:
        items, fault = (), str(error)
    return render("worksheets/split.html", language, worksheet=worksheet, items=items, fault=fault)


def _publication(
    worksheet: Worksheet, rows: list[Row], own_address: str, students_address: str | None
) -> dict[str, Any] | None:
    if not (lesson := Lessons().find(worksheet.link or "")):
        return None
    link = f"{(students_address or own_address).rstrip('/')}/s/{lesson.link}"
    return {
        "link": link,
        "code": segno.make(link, error="m").svg_data_uri(border=4, light="#ffffff", omitsize=True),
        "is_local": not students_address,
        "is_current": lesson.problems == ready_for_students(rows),
        "problems": {item.id: item.working for item in lesson.problems},
    }


def review_views(
    worksheet: Worksheet, rows: list[Row], current: Row | None, addresses: tuple[str, str | None], language: str
) -> tuple[str, str]:
    """The head with the link, and the table. `addresses` are the teacher's own and the one that students type."""
    published, tallies = _publication(worksheet, rows, *addresses), Lessons().tallies(worksheet.id)
    ordered = in_review_order(rows)
    first = (ordered.index(current) if current else 0) // ROWS_SHOWN * ROWS_SHOWN

    def students(row: Row) -> dict[str, Any] | None:
        working = (published and published["problems"].get(row.id)) or row.working
        tally = tallies.get(working.digest) if working else None
        return (
            working
            and tally
            and {"tried": tally["tried"], "right": tally["right"], "help": help_needed(working, tally, language)}
        ) or None

    shared = {"worksheet": worksheet, "published": published, "rows": rows}
    head = render(
        "worksheets/head.html",
        language,
        counts=Counter(row.state for row in rows),
        ready=len(ready_for_students(rows)),
        **shared,
    )
    table = render(
        "worksheets/table.html",
        language,
        shown=[(row, students(row)) for row in ordered[first : first + ROWS_SHOWN]],
        earlier=ordered[first - 1] if first else None,
        later=ordered[first + ROWS_SHOWN] if first + ROWS_SHOWN < len(ordered) else None,
        current=current,
        **shared,
    )
    return head, table
