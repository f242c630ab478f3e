"""`cardrules serve`: the table in the browser."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from .._provenance import installed_version
from .._variant import Variant
from ..errors import CardRulesError, require_extra
from ..web._catalog import games_to_serve, installed_games
from ._arguments import build_variant, variant_options
from ._output import print_json


@click.command("serve")
@click.argument("games", nargs=-1, metavar="[GAME]...")
@variant_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8021,
    show_default=True,
    help="The port to listen on; 0 takes any that is free.",
)
@click.option(
    "--database",
    type=click.Path(dir_okay=False, path_type=Path),
    default="cardrules.sqlite",
    show_default=True,
    help="Where chips and rounds are kept.",
)
def command(
    games: tuple[str, ...], as_json: bool, host: str, port: int, database: Path, **changes: Any
) -> None:
    """Play in the browser, with free chips.

    Serves each GAME, and then every installed game. --set, --rule and --plugin change each GAME;
    if none is named, they make a custom copy of every installed game that takes them.
    """
    require_extra("web")
    from ..web import _server as server
    from ..web._app import create_app
    from ..web._hints import HintService
    from ..web._sessions import TableService
    from ..web._store import Store

    installed = installed_games()
    build = functools.partial(build_variant, **changes)
    if games or not any(changes.values()):
        served = games_to_serve(map(build, games), installed)
    else:
        served = games_to_serve(_each_that_builds(build, installed), installed)

    with (
        server.until_stopped(),
        server.listen(host, port) as listener,
        contextlib.closing(Store(database)) as store,
    ):
        url = server.url(listener)
        names = [game.name for game in served]
        if as_json:
            about = {"version": installed_version(), "url": url, "games": names}
            print_json(about | {"database": str(database.absolute())})
        else:
            click.echo(f"The table is open at {url} (Ctrl-C closes it).")
            click.echo(f"Games: {', '.join(names)}.\nChips are kept in {database}.")
        app = create_app(TableService(store, served), HintService(), host)
        server.create_server(app).run([listener])


def _each_that_builds(build: Callable[[str], Variant], names: Iterable[str]) -> list[Variant]:
    """The games that take the changes. The others are named, unless no game takes them."""
    built = []
    refusals = {}
    for name in names:
        try:
            built.append(build(name))
        except CardRulesError as error:
            refusals[name] = error
    if refusals and not built:
        raise next(iter(refusals.values()))
    for name, refusal in refusals.items():
        click.echo(f"No custom {name}: {refusal}", err=True)
    return built
