"""`POST /api/explain`, `GET /api/corrections.jsonl` and `GET /healthz`."""

import json
from collections import defaultdict
from typing import Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, StrictFloat, StrictStr

from explainer.engine import Engine, language_for
from explainer.record import to_record
from explainer.web.waiting import RETRY_SECONDS, Busy, WaitingLine
from model.corrections.exchange import exported
from model.corrections.store import Store
from model.errors import ExplainerError, InputError, TooLarge
from model.given import read_given
from model.symbolic.arithmetic import TooManyDigits, UndefinedValue, evaluate


class ExplainRequest(BaseModel):
    text: str
    answer: StrictFloat | StrictStr | None = None
    expression: str | None = None


class AsciiResponse(JSONResponse):
    """Escapes what is not ASCII: half an emoji, from a text that was cut, has no UTF-8."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


class Refusal(BaseModel):
    message: str


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI description."""
    return {status: {"model": Refusal} for status in statuses}


def _refuse_past_limits(request: ExplainRequest) -> None:
    if expression := read_given(request.text, request.answer, request.expression).expression:
        try:
            evaluate(expression)
        except UndefinedValue as error:
            if isinstance(error, TooManyDigits):  # any other, such as 1/0, gives an unsolved record
                raise InputError(f"The expression has no value: {error}.") from error


def add_api(app: FastAPI, engine: Engine) -> None:
    lines: dict[str, WaitingLine] = defaultdict(WaitingLine)  # one language's download must not hold up the other

    @app.post("/api/explain", responses=refusals(400, 422, 503) | {413: {"description": "Too large."}})
    async def explain(request: ExplainRequest) -> JSONResponse:
        given = request.text, request.answer, request.expression
        await run_in_threadpool(_refuse_past_limits, request)
        return AsciiResponse(await lines[language_for(request.text)].join(lambda: to_record(engine.solve(*given))))

    @app.get("/api/corrections.jsonl", response_class=Response, responses=refusals(503))
    def export() -> Response:
        headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
        return Response(exported(Store()), headers=headers, media_type="application/jsonl")

    @app.get("/healthz", responses={503: {"description": "The model is not loaded."}})
    async def health() -> JSONResponse:
        if engine.ready:
            return JSONResponse({"status": "ready"})
        return JSONResponse({"status": "failed" if engine.failure else "loading", "message": engine.failure}, 503)

    @app.exception_handler(ExplainerError)
    async def explainer_error(_: Request, error: ExplainerError) -> JSONResponse:
        headers = {"Retry-After": str(RETRY_SECONDS)} if isinstance(error, Busy) else None
        status = 413 if isinstance(error, TooLarge) else 422 if isinstance(error, InputError) else 503
        return AsciiResponse({"message": str(error)}, status, headers)

    @app.exception_handler(400)
    async def unreadable_body(*_: Any) -> JSONResponse:
        return JSONResponse({"message": "The body cannot be read. Send JSON in UTF-8."}, 400)

    @app.exception_handler(RequestValidationError)
    async def malformed_request(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "body")
        return JSONResponse({"message": f'Send JSON such as {{"text": "…"}}. {field}: {first["msg"]}.'}, 422)
