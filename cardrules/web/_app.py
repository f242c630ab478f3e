"""The routes. Whatever touches the database or a rule runs off the event loop."""

import functools
import logging
import mimetypes
import sqlite3
from collections.abc import Callable
from pathlib import Path

from anyio import to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from .. import IllegalActionError, InputError
from . import _security as security
from ._chips import CHIPS, MAX_BET
from ._hints import HintService
from ._serializers import Json
from ._sessions import Session, StaleError, TableService

_STATIC = Path(__file__).with_name("static")
_EVERY_MOVE: security.Fields = {"game": str, "turn": int}
_REFUSALS = {
    InputError: 400,
    ClientDisconnect: 400,
    IllegalActionError: 422,
    StaleError: 409,
}

_log = logging.getLogger(__name__)

# Windows' registry may call scripts text/plain, which browsers will not run.
mimetypes.add_type("text/javascript", ".js")


def create_app(tables: TableService, hints: HintService, host: str = "localhost") -> ASGIApp:
    """The page and its API. `host` is the name that the server listens on."""

    def page(request: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    def lobby(request: Request) -> Response:
        response = JSONResponse({"games": list(tables.games), "chips": CHIPS, "max_bet": MAX_BET})
        security.give_cookie(request, response)
        return response

    def table(request: Request) -> Response:
        with tables.session(security.player(request), _game_name(request)) as session:
            return JSONResponse(session.look())

    def guide(request: Request) -> Response:
        return JSONResponse(hints.guide(tables.game(_game_name(request))))

    def hint(request: Request) -> Response:
        name = _game_name(request)
        with tables.session(security.player(request), name) as session:
            view = session.view
            balance = session.balance
            turn = session.turn
            if view is None or view.over:
                raise IllegalActionError("No round is open, so there is nothing to hint at.")
        return JSONResponse(hints.hint(tables.game(name), view, balance) | {"turn": turn})

    def query(path: str, answer: Callable[[Request], Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            return await _in_thread(functools.partial(answer, request))

        return Route(path, endpoint)

    def move(
        path: str,
        make: Callable[..., Json],
        required: security.Fields,
        optional: security.Fields,
    ) -> Route:
        def play(player: str, game: str, turn: int, **fields: object) -> Response:
            with tables.session(player, game, turn) as session:
                return JSONResponse(make(session, **fields))

        async def endpoint(request: Request) -> Response:
            player = security.player(request)
            fields = await security.read_fields(request, _EVERY_MOVE | required, optional)
            return await _in_thread(functools.partial(play, player, **fields))

        return Route(path, endpoint, methods=["POST"])

    routes = [
        Route("/", page),
        Route("/api/games", lobby),
        query("/api/table", table),
        query("/api/guide", guide),
        query("/api/hint", hint),
        move("/api/deal", Session.deal, required={"bet": str}, optional={"side_bets": dict}),
        move("/api/act", Session.act, required={"action": str}, optional={"amount": str}),
        move("/api/reset", Session.reset, required={}, optional={}),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    handlers = dict.fromkeys((HTTPException, sqlite3.Error, *_REFUSALS), _refuse)
    return security.SameSiteOnly(Starlette(routes=routes, exception_handlers=handlers), host)


async def _in_thread(answer: Callable[[], Response]) -> Response:
    """The thread is abandoned when the server stops, which a rule that hangs would prevent."""
    return await to_thread.run_sync(answer, abandon_on_cancel=True)


def _game_name(request: Request) -> str:
    return request.query_params.get("game", "")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, sqlite3.Error):
        _log.error("The database failed: %s.", error)
        return JSONResponse({"error": f"The database failed ({error}), so nothing changed."}, 503)
    status = next(status for kind, status in _REFUSALS.items() if isinstance(error, kind))
    return JSONResponse({"error": str(error)}, status)
