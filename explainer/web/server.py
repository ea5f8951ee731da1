"""Puts the page and the API on one server, and runs it."""

import socket
import threading
import webbrowser
from importlib.metadata import version

import click
import uvicorn
from fastapi import FastAPI
from fastapi.responses import RedirectResponse

from explainer.engine import Engine
from explainer.web.api import add_api
from explainer.web.page import TITLE, mount_page
from model.errors import ExplainerError, InputError


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """An open page keeps a stream that never ends, and uvicorn would wait for it."""
        for connection in list(self.server_state.connections):
            connection.transport.close()
        await super().shutdown(sockets)


def create_app(engine: Engine) -> FastAPI:
    app = FastAPI(title=TITLE, version=version("word-problem-explainer"), docs_url=None, redoc_url=None)
    add_api(app, engine)

    @app.get("/", include_in_schema=False)
    async def front_door() -> RedirectResponse:
        return RedirectResponse("teach/")

    mount_page(app, engine)
    return app


def _load(engine: Engine) -> None:
    try:
        engine.load()
    except ExplainerError as error:
        click.echo(f"Error: {error}", err=True)


def serve(host: str, port: int, open_browser: bool, device: str) -> None:
    """The page opens at once, and says so while the model loads behind it."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
    engine = Engine(device)
    app = create_app(engine)
    threading.Thread(target=_load, args=(engine,), daemon=True).start()
    reachable = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{reachable}:{listener.getsockname()[1]}/teach/"
    click.echo(f"{TITLE} is at {address}  (Ctrl+C stops it)", err=True)
    if host not in ("127.0.0.1", "localhost", "::1"):
        click.echo("There is no password: anyone who can reach this address can use it.", err=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    _Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
