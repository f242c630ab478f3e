"""`cardrules serve`: the table in the browser."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from .. import extras
from ..errors import CardRulesError
from ..variant import Variant
from ..web.catalog import installed, line_up
from .arguments import build_variant, print_json, variant_options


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
    games: tuple[str, ...],
    settings: tuple[str, ...],
    rules: tuple[str, ...],
    plugins: tuple[str, ...],
    as_json: bool,
    host: str,
    port: int,
    database: Path,
) -> None:
    """Play in the browser, with free chips.

    Serves each GAME, and then every installed game. --set, --rule and --plugin change each GAME;
    if none is named, they make a custom copy of every installed game that takes them.
    """
    extras.require("web")
    from ..web import app, hints, server, sessions, store

    stock = installed()
    build = functools.partial(build_variant, settings=settings, rules=rules, plugins=plugins)
    if games or not (settings or rules or plugins):
        served = line_up(map(build, games), stock)
    else:
        served = line_up(_each_that_builds(build, stock), stock)

    with server.listen(host, port) as listener, contextlib.closing(store.Store(database)) as chips:
        url, names = server.url(listener), [game.name for game in served]
        if as_json:
            print_json({"url": url, "games": names, "database": str(database.absolute())})
        else:
            click.echo(f"The table is open at {url} (Ctrl-C closes it).")
            click.echo(f"Games: {', '.join(names)}.\nChips are kept in {database}.")
        table = app.create_app(sessions.House(chips, served), hints.Coach(), host)
        with contextlib.suppress(KeyboardInterrupt):
            server.server(table).run([listener])


def _each_that_builds(build: Callable[[str], Variant], names: Iterable[str]) -> list[Variant]:
    built, refused = [], {}
    for name in names:
        try:
            built.append(build(name))
        except CardRulesError as error:
            refused[name] = error
    for name, refusal in refused.items():
        if not built:
            raise refusal
        click.echo(f"No custom {name}: {refusal}", err=True)
    return built
