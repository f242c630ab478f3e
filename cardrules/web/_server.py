"""The socket, and uvicorn on it."""

import contextlib
import os
import signal
import socket
from collections.abc import Iterator

import uvicorn
from starlette.types import ASGIApp

from ..errors import InputError, quote

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Resolved first, as binding would take an empty name for every interface.
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        listener = socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        unknown = isinstance(error, socket.gaierror | UnicodeError)
        cause = "No such host" if unknown else os.strerror(getattr(error, "errno", 0))
        raise InputError(
            f"Cannot listen on {quote(host)}, port {port}: {cause}. Give another --host or "
            "--port; --port 0 takes any that is free."
        ) from error
    # Connections inherit this. Without it, each response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url(listener: socket.socket) -> str:
    """The address at which a browser on this machine finds the socket."""
    host, port, *_ = listener.getsockname()
    host = _LOOPBACK_FOR.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def create_server(app: ASGIApp) -> uvicorn.Server:
    """A server for the app. Its `run` takes a list of listening sockets."""
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    return uvicorn.Server(config)


@contextlib.contextmanager
def until_stopped() -> Iterator[None]:
    """Leave the block quietly on Ctrl-C or SIGTERM, so that what it opened is closed.

    uvicorn finishes its requests and then raises the signal again. Left to its default, SIGTERM
    would end the process there, with the database still open.
    """
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, previous)
