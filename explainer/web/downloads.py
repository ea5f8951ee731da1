"""The teacher's downloads: a worksheet's files, and a tree as a picture."""

import re
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import FastAPI, Form, Path
from fastapi.responses import HTMLResponse, Response

from explainer import exports
from explainer.drawing import draw
from explainer.lessons.store import Lessons
from explainer.web.api import refusals
from explainer.working import WORKING
from explainer.worksheets.store import Worksheets
from model.errors import InputError
from model.symbolic.arithmetic import UndefinedValue

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
RowNumber = Annotated[int, Path(ge=0, le=10**15)]  # SQLite cannot be asked about every integer
Export = Literal["worksheet.html", "key.html", "offline.html", "results.csv", "results.xlsx"]


def _download(content: str | bytes, media_type: str, title: str, name: str) -> Response:
    file_name = " ".join([*re.findall(r"\w+", title[:80]), name])
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name)}", "Cache-Control": "no-store"}
    return Response(content, media_type=media_type, headers=headers)


def add_downloads(app: FastAPI) -> None:
    @app.get("/api/worksheets/{worksheet}/{name}", response_class=Response, responses=refusals(422, 503))
    def export_worksheet(worksheet: RowNumber, name: Export, language: Literal["en", "zh"] = "en") -> Response:
        title, rows = Worksheets().get(worksheet).title, Worksheets().rows(worksheet)
        if name in ("worksheet.html", "key.html"):
            page = exports.printable if name == "worksheet.html" else exports.answer_key
            return HTMLResponse(page(title, rows), headers={"Cache-Control": "no-store"})
        if name == "offline.html":
            return _download(exports.offline(title, rows), "text/html", title, name)
        table, media_type = (
            (exports.results_csv, "text/csv") if name == "results.csv" else (exports.results_xlsx, _XLSX)
        )
        return _download(table(rows, Lessons().tallies(worksheet), language), media_type, title, name)

    @app.post("/api/tree.{kind}", include_in_schema=False)
    def export_tree(kind: Literal["svg", "png"], working: Annotated[str, Form()]) -> Response:
        """The page sends back what it shows, which may be a correction that is not saved yet."""
        try:
            shown = WORKING.validate_json(working)
            picture = draw(shown.measures) if kind == "svg" else exports.tree_png(shown)
        except (ValueError, UndefinedValue) as error:
            raise InputError("That is not a working that can be drawn.") from error
        return _download(picture, "image/svg+xml" if kind == "svg" else "image/png", "", f"tree.{kind}")
