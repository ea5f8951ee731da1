"""Puts the teacher's page, the API and the student pages on one server, and runs it."""

import gc
import importlib
import os
import re
import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Collection
from contextlib import suppress
from importlib.metadata import version
from tempfile import TemporaryDirectory

import click
import uvicorn
from fastapi import FastAPI

from explainer.engine import Engine
from explainer.web.access import Gate
from explainer.web.api import add_api
from explainer.web.downloads import add_downloads
from explainer.web.sharing import Sharing, listen, server_settings, web_address
from explainer.web.student_pages import add_student_pages
from explainer.web.uploads import add_uploads
from explainer.web.views import TITLE
from model.errors import ExplainerError, InputError


class _Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, uploads: TemporaryDirectory[str]) -> None:
        super().__init__(settings)
        self._uploads = uploads

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """An open page keeps a stream that never ends, and uvicorn would wait for it."""
        for connection in list(self.server_state.connections):
            connection.transport.close()
        await super().shutdown(sockets)
        self._uploads.cleanup()  # here, since the signal then ends the process at once


def _private_uploads() -> TemporaryDirectory[str]:
    """Gradio's own folder is the same for every account on a computer, and only the first can write to it."""
    folder = TemporaryDirectory(prefix="explainer-", ignore_cleanup_errors=True)
    os.environ["GRADIO_TEMP_DIR"] = os.path.realpath(folder.name)
    return folder


def create_app(
    engine: Engine,
    password: str | None = None,
    hosts: Collection[str] | None = None,
    sharing: Sharing | None = None,
    root_path: str = "",
) -> FastAPI:
    """`password` and `hosts` default to EXPLAINER_PASSWORD and EXPLAINER_HOSTS. `root_path` is the server's own."""
    from explainer.web.page import mount_page  # only now, since Gradio reads GRADIO_TEMP_DIR as it is imported

    app = FastAPI(title=TITLE, version=version("word-problem-explainer"), docs_url=None, redoc_url=None)
    add_api(app, engine)
    add_uploads(app)
    add_downloads(app)
    add_student_pages(app)
    mount_page(app, engine, sharing, root_path)
    password = password or os.environ.get("EXPLAINER_PASSWORD")
    app.add_middleware(Gate, password=password, hosts=_named_hosts() if hosts is None else hosts)
    return app


def _named_hosts() -> list[str]:
    return os.environ.get("EXPLAINER_HOSTS", "").replace(",", " ").split()


def _load(engine: Engine) -> None:
    with suppress(Exception):  # the engine meets it again, and tells the page
        importlib.import_module("model.solver")
    # Going through the libraries' objects would hold up a request by half a second now and then. The model comes after
    # this, since it must be freed when a fine-tuned one replaces it.
    gc.freeze()
    gc.enable()
    try:
        engine.load()
    except ExplainerError as error:
        click.echo(f"Error: {error}", err=True)


def serve(host: str, port: int, open_browser: bool, device: str, root_path: str = "") -> None:
    """The page opens at once, and says so while the model loads behind it."""
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", root_path := root_path.rstrip("/"), re.ASCII):
        raise InputError("--root-path is the proxy's path prefix, such as /maths.")
    try:
        listener = listen(host, port)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
    bound, port = listener.getsockname()[:2]
    engine, sharing, names = Engine(device), Sharing(bound, port), _named_hosts()
    is_behind_proxy = bool(names or root_path)
    is_reachable = sharing.is_always_on or is_behind_proxy
    made_up = secrets.token_hex(8) if is_reachable and not os.environ.get("EXPLAINER_PASSWORD") else None
    uploads = _private_uploads()
    gc.disable()  # until `_load` has imported the rest: collecting is a third of the time that imports take
    app = create_app(engine, made_up, [*names, host], sharing, root_path)
    threading.Thread(target=_load, args=(engine,), daemon=True).start()
    if made_up:
        click.echo(f"Password: {made_up}\nSet EXPLAINER_PASSWORD to choose one that lasts.", err=True)
    own_address = web_address({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, host), port)
    click.echo(f"{TITLE} is at {own_address}/teach/  (Ctrl+C stops it)", err=True)
    if root_path:
        click.echo(f"Open it through the proxy, at {root_path}/teach/.", err=True)
    if sharing.address:
        click.echo(f"Students type {sharing.address}/s/ and then the rest of a published link.", err=True)
    if open_browser and not root_path:
        threading.Thread(target=webbrowser.open, args=(f"{own_address}/",), daemon=True).start()
    if threading.current_thread() is threading.main_thread():
        # uvicorn shuts down, then raises the signal again. Python's own exit would crash a thread that is in torch.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # nohup ignores it
            signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))  # the terminal was closed
    _Server(server_settings(app, is_behind_proxy, root_path), uploads).run([listener])
