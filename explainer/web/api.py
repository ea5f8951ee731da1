"""`POST /api/explain`, `GET /api/corrections.jsonl` and `GET /healthz`."""

import json
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, StrictFloat, StrictStr

from explainer.engine import Engine
from explainer.record import to_record
from model.corrections.exchange import exported
from model.corrections.store import Store
from model.errors import ExplainerError, InputError


class ExplainRequest(BaseModel):
    text: str
    answer: StrictFloat | StrictStr | None = None
    expression: str | None = None


class AsciiResponse(JSONResponse):
    """Escapes what is not ASCII: half an emoji, from a text that was cut, has no UTF-8."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def add_api(app: FastAPI, engine: Engine) -> None:
    @app.post("/api/explain")
    def explain(request: ExplainRequest) -> JSONResponse:
        return AsciiResponse(to_record(engine.solve(request.text, request.answer, request.expression)))

    @app.get("/api/corrections.jsonl")
    def export() -> Response:
        headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
        return Response(exported(Store()), headers=headers, media_type="application/jsonl")

    @app.get("/healthz")
    async def health() -> JSONResponse:
        if engine.ready:
            return JSONResponse({"status": "ready"})
        return JSONResponse({"status": "failed" if engine.failure else "loading", "message": engine.failure}, 503)

    @app.exception_handler(ExplainerError)
    async def explainer_error(_: Request, error: ExplainerError) -> JSONResponse:
        return AsciiResponse({"message": str(error)}, 422 if isinstance(error, InputError) else 503)

    @app.exception_handler(RequestValidationError)
    async def malformed_request(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "body")
        return JSONResponse({"message": f'Send JSON such as {{"text": "…"}}. {field}: {first["msg"]}.'}, 422)
