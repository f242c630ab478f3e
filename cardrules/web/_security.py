"""What a request must be before it reaches the table, and what every response says of itself."""

import hashlib
import ipaddress
import json
import re
import secrets
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import InputError, quote

MAX_BODY = 2048
COOKIE = "cardrules_player"

Fields = dict[str, type]
"""The type of each field of a JSON object, by name."""

_YEAR = 365 * 24 * 60 * 60
_TOKEN = re.compile(r"[0-9a-f]{64}")
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?")
_KINDS = {str: "text", int: "a whole number", dict: "an object"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class SameSiteOnly:
    """Refuses requests from other sites. `host` is the name that the server listens on."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._names = {"localhost", host.lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(scope) if scope["type"] == "http" else None
        app = JSONResponse({"error": objection}, 403) if objection else self._app
        await app(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self.is_our_host(host):
            return f"This table does not answer to {quote(host)}. Use the address that it printed."
        origin = f"{scope['scheme']}://{host}"
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        # A link from another site may open the page, which by itself does nothing.
        if headers.get("origin", origin) != origin or (from_elsewhere and scope["path"] != "/"):
            return "Requests from other sites are refused."
        return None

    def is_our_host(self, host: str) -> bool:
        """Another site can point its own name at this machine, but it cannot be an address."""
        match = _HOST.fullmatch(host)
        if not match:
            return False
        try:
            ipaddress.ip_address(match["v6"] or match["name"])
        except ValueError:
            return match["name"] in self._names
        return True


def give_cookie(request: Request, response: Response) -> None:
    """Give a browser its cookie. One that it has is kept: servers on other ports share it."""
    response.set_cookie(
        COOKIE,
        _token(request) or secrets.token_hex(32),
        max_age=_YEAR,
        httponly=True,
        samesite="strict",
        secure=request.scope["scheme"] == "https",
    )


def player(request: Request) -> str:
    """Whose request it is. The database holds this digest, and never the cookie."""
    token = _token(request)
    if token is None:
        raise HTTPException(403, "Your chips are kept by a cookie. Allow it, and reload the page.")
    return hashlib.sha256(token.encode()).hexdigest()


def _token(request: Request) -> str | None:
    token = request.cookies.get(COOKIE, "")
    return token if _TOKEN.fullmatch(token) else None


async def read_fields(request: Request, required: Fields, optional: Fields) -> dict[str, Any]:
    """A request's JSON object, which may have only these fields. An optional one may be null.

    >>> import asyncio
    >>> async def receive():
    ...     return {"type": "http.request", "body": b'{"action": "hit"}'}
    >>> scope = {"type": "http", "headers": [(b"content-type", b"application/json")]}
    >>> asyncio.run(read_fields(Request(scope, receive), {"action": str}, {"amount": str}))
    {'action': 'hit'}
    """
    body = await _read_body(request)
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        given = None
    if isinstance(given, dict):
        for name in optional:
            if given.get(name) is None:
                given.pop(name, None)
        kinds = {name: type(value) for name, value in given.items()}
        if required.items() <= kinds.items() <= (required | optional).items():
            return given
    wanted = [f"{name} ({_KINDS[kind]})" for name, kind in required.items()]
    wanted += [f"{name} ({_KINDS[kind]}, optional)" for name, kind in optional.items()]
    raise InputError(
        f"The request must be a JSON object with just these fields: {', '.join(wanted)}."
    )


async def _read_body(request: Request) -> bytes:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip()
    if media_type != "application/json":
        raise HTTPException(415, "The request's Content-Type must be application/json.")
    too_long = HTTPException(413, f"The request must be at most {MAX_BODY:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_long
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise too_long
    return body
