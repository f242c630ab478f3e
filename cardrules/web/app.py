"""The routes. Whatever touches the database or a rule runs off the event loop."""

import logging
import mimetypes
import sqlite3
from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from .. import IllegalActionError, InputError
from . import security
from .hints import Coach
from .serializers import Json
from .sessions import CHIPS, MAX_BET, House, StaleError, Visit

_STATIC = Path(__file__).with_name("static")
_REFUSALS = {
    InputError: 400,
    ClientDisconnect: 400,
    IllegalActionError: 422,
    StaleError: 409,
}

_log = logging.getLogger(__name__)

# Windows' registry may call scripts text/plain, which browsers will not run.
mimetypes.add_type("text/javascript", ".js")


def create_app(house: House, coach: Coach, host: str = "localhost") -> ASGIApp:
    """The page and its API."""

    def page(request: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    def lobby(request: Request) -> Response:
        response = JSONResponse({"games": list(house.games), "chips": CHIPS, "max_bet": MAX_BET})
        security.admit(request, response)
        return response

    def table(request: Request) -> Response:
        with house.visit(security.player(request), _game(request)) as visit:
            return JSONResponse(visit.look())

    def guide(request: Request) -> Response:
        return JSONResponse(coach.guide(house.game(_game(request))))

    def hint(request: Request) -> Response:
        with house.visit(security.player(request), _game(request)) as visit:
            view, balance, turn = visit.view, visit.balance, visit.turn
            if view is None or view.over:
                raise IllegalActionError("No round is open, so there is nothing to hint at.")
        return JSONResponse(coach.hint(house.game(view.game), view, balance) | {"turn": turn})

    def move(path: str, make: Callable[..., Json], **kinds: type) -> Route:
        def play(player: str, given: Json) -> Response:
            with house.visit(player, given.pop("game"), given.pop("turn")) as visit:
                return JSONResponse(make(visit, **given))

        async def endpoint(request: Request) -> Response:
            player = security.player(request)
            given = await security.fields(request, game=str, turn=int, **kinds)
            return await run_in_threadpool(play, player, given)

        return Route(path, endpoint, methods=["POST"])

    routes = [
        Route("/", page),
        Route("/api/games", lobby),
        Route("/api/table", table),
        Route("/api/guide", guide),
        Route("/api/hint", hint),
        move("/api/deal", Visit.deal, bet=str),
        move("/api/act", Visit.act, action=str),
        move("/api/reset", Visit.reset),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    handlers = dict.fromkeys((HTTPException, sqlite3.Error, *_REFUSALS), _refuse)
    return security.Guard(Starlette(routes=routes, exception_handlers=handlers), host)


def _game(request: Request) -> str:
    return request.query_params.get("game", "")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, sqlite3.Error):
        _log.error("The database failed: %s.", error)
        return JSONResponse({"error": f"The database failed ({error}), so nothing changed."}, 503)
    return JSONResponse({"error": str(error)}, _REFUSALS[type(error)])
