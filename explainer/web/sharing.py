"""The “Share with my class” switch: a second listener, on the local network, that has the student pages alone."""

import ipaddress
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp

from explainer.web.access import Gate
from explainer.web.student_pages import add_student_pages
from model.errors import InputError

KEEP_ALIVE = 75  # seconds: longer than clients keep theirs, or a request can cross the closing of its connection


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def network_address() -> str | None:
    """This computer's address on the network that it would use to go out."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # picks a route, and sends nothing; the address is reserved for examples
        return str(probe.getsockname()[0])
    return None


def web_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # asyncio does not set this on a socket that it is handed, and a reply's body then waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_settings(app: ASGIApp, is_behind_proxy: bool = False, root_path: str = "") -> uvicorn.Config:
    """Unless a proxy is expected, a caller must not choose the address that its wrong passwords are held against."""
    return uvicorn.Config(
        app,
        log_level="warning",
        proxy_headers=is_behind_proxy,
        root_path=root_path,
        timeout_graceful_shutdown=2,
        timeout_keep_alive=KEEP_ALIVE,
    )


class Sharing:
    def __init__(self, host: str = "127.0.0.1", port: int = 0) -> None:
        self._port, self._lock = port, threading.Lock()
        self._listening: tuple[uvicorn.Server, threading.Thread] | None = None
        self.is_always_on = not is_loopback(host)
        reachable = (network_address() or "127.0.0.1") if host in ("0.0.0.0", "::") else host
        self.address = web_address(reachable, port) if self.is_always_on else None

    def address_for(self, teachers_address: str) -> str | None:
        """What students type. None while only this computer can reach their pages."""
        return self.address if is_loopback(urlsplit(teachers_address).hostname or "") else teachers_address.rstrip("/")

    def start(self, host: str | None = None) -> None:
        with self._lock:
            if self.address:
                return
            if not (host := host or network_address()):
                raise InputError("This computer is not on a network. Join the one that your class uses.")
            try:
                listener = listen(host, self._port)
            except OSError as error:
                raise InputError(f"Cannot share on {host}, port {self._port}: {error.strerror}.") from error
            students = FastAPI(openapi_url=None)
            add_student_pages(students)
            server = uvicorn.Server(server_settings(Gate(students)))
            self._listening = server, threading.Thread(target=server.run, args=([listener],), daemon=True)
            self.address = web_address(host, listener.getsockname()[1])
            self._listening[1].start()

    def stop(self) -> None:
        with self._lock:
            if self._listening:
                server, thread = self._listening
                server.should_exit = True
                thread.join()
                self._listening = self.address = None
