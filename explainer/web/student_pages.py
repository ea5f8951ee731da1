"""The routes under `/s/`. They need no login, no model and no script."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated
from urllib.parse import urlencode

from fastapi import FastAPI, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.background import BackgroundTask

from explainer.lessons.answer_check import MAX_CHARACTERS, check
from explainer.lessons.hints import hints_of
from explainer.lessons.pages import Attempt, in_variation, problem_page, set_page
from explainer.lessons.store import Lesson, Lessons, Published
from explainer.templates import render
from model.errors import StorageError

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'",
    "Cache-Control": "no-cache",
    "X-Robots-Tag": "noindex",
}
_COUNTED_FOR = 3600  # seconds, after which a shared tablet counts as another student's


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,9}", text) else 0


def _attempt(request: Request) -> Attempt:
    query = request.query_params
    return Attempt(_number(query.get("another")), _number(query.get("hints")), query.get("answer"), "tried" in query)


def _query(attempt: Attempt) -> str:
    fields = {"another": attempt.variation, "hints": attempt.hints, "tried": int(attempt.has_tried)}
    given = {name: value for name, value in fields.items() if value}
    return urlencode(given | ({} if attempt.answer is None else {"answer": attempt.answer}))


def _missing(request: Request, status: int) -> Response:
    language = "zh" if request.headers.get("accept-language", "").startswith("zh") else "en"
    return HTMLResponse(render("student/missing.html", language, is_gone=status == 404), status, _HEADERS)


def _home(request: Request, lesson: Lesson) -> str:
    return f"{request.scope.get('root_path', '')}/s/{lesson.link}"


def _found(path: str) -> tuple[Lesson | None, Published | None]:
    """A lesson of one problem is that problem."""
    link, _, number = path.rstrip("/").partition("/")
    if not (lesson := Lessons().find(link)):
        return None, None
    if not number:
        return lesson, lesson.problems[0] if len(lesson.problems) == 1 else None
    problem = next((item for item in lesson.problems if item.id == _number(number)), None)
    return (lesson if problem else None), problem


def _count(lesson: Lesson, problem: Published, events: set[str]) -> None:
    with suppress(StorageError):  # a full disk must not stop a student
        Lessons().count(lesson.worksheet, problem.working, events)


def _moved_on(problem: Published, before: Attempt, answer: str, wants_hint: bool) -> tuple[Attempt, set[str]]:
    """The attempt after a click, and what that click counts as."""
    working = in_variation(problem.working, before.variation)
    hints = hints_of(working)
    events = set() if before.has_tried or before.hints else {"tried"}
    if wants_hint:
        events |= {hint.event for hint in hints[before.hints : before.hints + 1]}
        return replace(before, hints=min(before.hints + 1, len(hints)), answer=None), events
    verdict = check(answer, working)
    events |= {"right"} if verdict.kind == "right" and before.hints < len(hints) else set()
    after = replace(before, answer=answer[: MAX_CHARACTERS + 1])
    return (after, set()) if verdict.kind == "unread" else (replace(after, has_tried=True), events)


def add_student_pages(app: FastAPI) -> None:
    @app.api_route("/s/{path:path}", methods=["GET", "HEAD"], include_in_schema=False)
    def show(request: Request, path: str) -> Response:
        try:
            lesson, problem = _found(path)
        except StorageError:  # its message names the teacher's files
            return _missing(request, 503)
        if not lesson:
            return _missing(request, 404)
        home, attempt = _home(request, lesson), _attempt(request)
        if not problem:
            return HTMLResponse(set_page(lesson, home, _number(request.query_params.get("page"))), headers=_HEADERS)
        working = in_variation(problem.working, attempt.variation)
        verdict = None if attempt.answer is None else check(attempt.answer, working)
        return HTMLResponse(problem_page(lesson, problem, home, attempt, verdict), headers=_HEADERS)

    @app.post("/s/{path:path}", include_in_schema=False)
    def act(
        request: Request, path: str, answer: Annotated[str, Form()] = "", hint: Annotated[str, Form()] = ""
    ) -> Response:
        try:
            lesson, problem = _found(path)
        except StorageError:
            return _missing(request, 503)
        if not (lesson and problem):
            return _missing(request, 404)
        attempt, events = _moved_on(problem, _attempt(request), answer, bool(hint))
        page = f"{_home(request, lesson)}/{problem.id}"
        response = RedirectResponse(f"{page}?{_query(attempt)}", 303)
        # The cookie names no one. It lists what has been counted, so that going back counts nothing twice.
        counted = set(re.findall(r"[a-z]+\d*", request.cookies.get("counted", "")[:1000]))
        if not attempt.variation and (events := events - counted):
            response.set_cookie("counted", ".".join(sorted(counted | events)), _COUNTED_FOR, path=page, httponly=True)
            response.background = BackgroundTask(_count, lesson, problem, events)
        return response
