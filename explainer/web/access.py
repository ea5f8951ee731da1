"""Who gets in. Only student pages are open; all the rest is the teacher's, whatever route answers there."""

import asyncio
import hmac
import ipaddress
import secrets
import socket
import time
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders, QueryParams
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explainer.templates import render
from explainer.web.uploads import UPLOAD_ROUTES
from explainer.worksheets.sheet import MAX_BYTES

MAX_BODY = 64_000
_MAX_TEACHERS_BODY = 2 * MAX_BYTES  # so that a file a little too large gets its own message
_OPEN = ("/", "/healthz", "/icon.svg", "/favicon.ico")
_FIRST_DELAY, _LONGEST_DELAY, _FORGOTTEN_AFTER = 0.25, 4.0, 600.0  # seconds
_MOST_WAITING = 4
_HEADERS = {"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


class TooManyGuesses(Exception):
    pass


@dataclass
class _Guesser:
    delay: float = _FIRST_DELAY
    next_turn: float = 0.0
    waiting: int = 0


class Password:
    """After a wrong guess, every guess from that address waits its turn, so that guessing in parallel gains nothing."""

    def __init__(self, password: str) -> None:
        self._password = password.encode(errors="surrogateescape")
        self._guessers: dict[str, _Guesser] = {}

    async def accepts(self, guess: bytes, address: str) -> bool:
        while (guesser := self._guessers.get(address)) and (wait := guesser.next_turn - time.monotonic()) > 0:
            if guesser.waiting >= _MOST_WAITING:
                raise TooManyGuesses
            guesser.waiting += 1
            try:
                await asyncio.sleep(wait)
            finally:
                guesser.waiting -= 1
        if hmac.compare_digest(guess, self._password):
            return True
        now = time.monotonic()
        self._guessers = {key: item for key, item in self._guessers.items() if now - item.next_turn < _FORGOTTEN_AFTER}
        guesser = self._guessers.setdefault(address, _Guesser())
        guesser.next_turn, guesser.delay = now + guesser.delay, min(2 * guesser.delay, _LONGEST_DELAY)
        return False


def _refusal(status: int, message: str, **headers: str) -> Response:
    return JSONResponse(
        {"message": message}, status, {name.replace("_", "-"): value for name, value in headers.items()}
    )


def _is_an_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False


class Gate:
    def __init__(self, app: ASGIApp, password: str | None = None, hosts: Collection[str] = ()) -> None:
        self._app, self._password = app, Password(password) if password else None
        own_name = socket.gethostname().lower()
        self._hosts = {"localhost", own_name, f"{own_name}.local", *(host.lower() for host in hosts)}
        self._session = secrets.token_urlsafe(32)  # a restart logs everyone out

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        path = _path(scope)
        is_large = path in UPLOAD_ROUTES or (path.startswith("/teach") and "/gradio_api/" in path)
        limited = RequestBodyLimitMiddleware(self._guarded, _MAX_TEACHERS_BODY if is_large else MAX_BODY)
        await limited(scope, receive, send_with_headers)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if not _path(scope).startswith("/s/"):  # a student's link is its own key
            try:
                answer = self._from_elsewhere(HTTPConnection(scope)) or await self._without_password(scope, receive)
            except TooManyGuesses:
                answer = _refusal(429, "Too many wrong passwords. Wait a little.", Retry_After=f"{_LONGEST_DELAY:.0f}")
        await (answer or self._app)(scope, receive, send)

    def _from_elsewhere(self, request: HTTPConnection) -> Response | None:
        """Another site can aim the teacher's browser here, or point a name of its own at this address."""
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        listening_as = (request.scope.get("server") or ("",))[0]
        if name not in {*self._hosts, listening_as} and not _is_an_address(name):
            return _refusal(403, "This host name is not known. If it is yours, add it to EXPLAINER_HOSTS.")
        origin = request.headers.get("origin")
        is_foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        is_a_visit = request.headers.get("sec-fetch-dest") == "document" and request.scope.get("method") == "GET"
        if is_foreign or (request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_a_visit):
            return _refusal(403, "Another web site cannot call this app.")
        return None

    async def _without_password(self, scope: Scope, receive: Receive) -> Response | None:
        request, path = HTTPConnection(scope), _path(scope)
        # Cookies are shared between the ports of a host, so each port has its own.
        cookie = f"explainer-{(scope.get('server') or ('', ''))[1]}"
        if not self._password or path in _OPEN:
            return None
        address = request.client.host if request.client else ""
        is_page = path.rstrip("/") in ("/teach", "/teach-zh")
        language = "zh" if path.startswith("/teach-zh") else "en"
        if is_page and scope.get("method") == "POST":
            form = QueryParams(await Request(scope, receive).body())
            if not await self._password.accepts(form.get("password", "").encode(), address):
                return HTMLResponse(render("login.html", language, is_wrong=True), 401)
            welcome = RedirectResponse(request.url.path + f"?{request.url.query}".rstrip("?"), 303)
            own_paths = scope.get("root_path") or "/"  # other apps may share the host
            welcome.set_cookie(cookie, self._session, path=own_paths, httponly=True, secure=scope["scheme"] == "https")
            return welcome
        if hmac.compare_digest(request.cookies.get(cookie, "").encode(), self._session.encode()):
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and await self._password.accepts(token.strip().encode("latin-1"), address):
            return None
        if is_page:
            return HTMLResponse(render("login.html", language), 401, {"WWW-Authenticate": "Bearer"})
        return _refusal(401, "This needs the password, as a bearer token.", WWW_Authenticate="Bearer")


def _path(scope: Scope) -> str:
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))
