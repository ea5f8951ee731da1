"""The routes that take a file as their body. The page uses them too, since a Gradio event cannot answer with a 4xx."""

from typing import Any

from fastapi import FastAPI, Request
from pydantic import BaseModel

from explainer.web.api import refusals
from explainer.web.waiting import WaitingLine
from explainer.worksheets.files import read_content
from explainer.worksheets.store import Worksheets
from model.corrections.exchange import import_content
from model.corrections.store import Store

WORKSHEETS, CORRECTIONS = UPLOAD_ROUTES = "/api/worksheets", "/api/corrections"
_TAKES_A_FILE: dict[str, Any] = {
    "responses": refusals(413, 422, 503),
    "openapi_extra": {
        "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
    },
}


class Added(BaseModel):
    worksheet: int
    problems: int


class Imported(BaseModel):
    message: str


def add_uploads(app: FastAPI) -> None:
    line = WaitingLine()  # reading a long file takes much memory

    @app.post(WORKSHEETS, status_code=201, **_TAKES_A_FILE)
    async def add_worksheet(request: Request, name: str = "worksheet.txt") -> Added:
        """The ending of `name` gives the format. The split then waits for the teacher to check it."""
        content = await request.body()

        def add() -> Added:
            sheet = read_content(name, content)
            return Added(worksheet=Worksheets().add(sheet, as_a_draft=True), problems=len(sheet.items))

        return await line.join(add)

    @app.post(CORRECTIONS, **_TAKES_A_FILE)
    async def import_corrections(request: Request, name: str = "corrections.jsonl") -> Imported:
        content = await request.body()
        return Imported(message=str(await line.join(lambda: import_content(name, content, Store()))))
