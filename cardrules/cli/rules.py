"""`cardrules rules`: the installed games, or one game's rule sheet and options."""

from collections.abc import Iterable

import click
from rich.padding import Padding
from rich.table import Table

from ..errors import CardRulesError, InputError
from ..registry import games, house_rule, house_rules
from ..rulesheet import own_account, rule_sheet
from ..variant import Variant
from .arguments import build_variant, console, print_json, variant_options


@click.command("rules")
@click.argument("game", required=False)
@variant_options
def command(
    game: str | None,
    settings: tuple[str, ...],
    rules: tuple[str, ...],
    plugins: tuple[str, ...],
    as_json: bool,
) -> None:
    """List the games, or print GAME's rules and options."""
    if game is not None:
        _show_game(build_variant(game, settings, rules, plugins), as_json)
    elif settings or rules or plugins:
        raise InputError("--set, --rule and --plugin change a game. Name one: rules GAME --set ...")
    else:
        _show_installed(as_json)


def _show_game(game: Variant, as_json: bool) -> None:
    sheet, options = rule_sheet(game), game.options.values()
    if as_json:
        print_json(
            {
                "game": game.name,
                "rules": [{"topic": topic, "text": text} for topic, text in sheet],
                "options": {
                    o.name: {"value": o.text, "accepts": o.accepts, "help": o.help} for o in options
                },
            }
        )
    else:
        _section(game.name, sheet)
        _section(
            "Options (--set OPTION=VALUE)",
            ((f"{o.name}={o.text}", f"{o.help} ({o.accepts})") for o in options),
        )


def _show_installed(as_json: bool) -> None:
    summaries = {name: _summary(name) for name in house_rules()}
    if as_json:
        print_json({"games": games(), "house_rules": summaries})
    else:
        _section("Games", ((name,) for name in games()))
        _section("House rules (--rule NAME)", summaries.items())


def _summary(rule: str) -> str:
    try:
        return own_account(house_rule(rule))[1]
    except CardRulesError as error:  # One broken package must not hide the rest.
        return str(error)


def _section(title: str, rows: Iterable[tuple[str, ...]]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="cyan", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    out = console()
    out.print(title, style="bold")
    out.print(Padding(grid, (0, 0, 1, 2), expand=False))
