"""`cardrules rules`: the installed games, or one game's rule sheet and options."""

import shutil
import textwrap
from collections.abc import Mapping
from typing import Any

import click

from .._plugins.wording import describe_plugin
from .._provenance import installed_version, provenance
from .._registry import games, house_rule, house_rules
from .._rulesheet import rule_sheet
from .._variant import Variant
from ..errors import CardRulesError, InputError
from ._arguments import build_variant, variant_options
from ._output import print_json

_WIDEST_PAGE = 100
_WIDEST_LABEL = 28


@click.command("rules")
@click.argument("game", required=False)
@variant_options
def command(game: str | None, as_json: bool, **changes: Any) -> None:
    """List the games, or print GAME's rules and options."""
    if game is not None:
        _show_game(build_variant(game, **changes), as_json)
    elif any(changes.values()):
        raise InputError("--set, --rule and --plugin change a game. Name one: rules GAME --set ...")
    else:
        _show_installed(as_json)


def _show_game(game: Variant, as_json: bool) -> None:
    sheet = rule_sheet(game)
    options = game.options.values()
    if as_json:
        rules = [{"topic": topic, "text": text} for topic, text in sheet]
        described = {
            option.name: {"value": option.text, "accepts": option.accepts, "help": option.help}
            for option in options
        }
        print_json(provenance(game) | {"rules": rules, "options": described})
        return
    _section(game.name, dict(sheet))
    _section(
        "Options (--set OPTION=VALUE)",
        {f"{option.name}={option.text}": f"{option.help} ({option.accepts})" for option in options},
    )


def _show_installed(as_json: bool) -> None:
    summaries = {name: _summary(name) for name in house_rules()}
    if as_json:
        print_json({"version": installed_version(), "games": games(), "house_rules": summaries})
    else:
        _section("Games", dict.fromkeys(games(), ""))
        _section("House rules (--rule NAME)", summaries)


def _summary(rule: str) -> str:
    try:
        return describe_plugin(house_rule(rule))
    except CardRulesError as error:  # One broken package must not hide the rest.
        return str(error)


def _section(title: str, rows: Mapping[str, str]) -> None:
    """Print labels, with their text wrapped beside them."""
    label_width = min(max(map(len, rows), default=0), _WIDEST_LABEL)
    indent = " " * (label_width + 4)
    page_width = min(shutil.get_terminal_size().columns, _WIDEST_PAGE)
    text_width = max(page_width - len(indent), 20)
    click.secho(title, bold=True)
    for label, text in rows.items():
        gap = " " * max(label_width + 2 - len(label), 2) if text else ""
        lines = textwrap.wrap(text, text_width, break_on_hyphens=False, break_long_words=False)
        click.echo(f"  {click.style(label, fg='cyan')}{gap}" + f"\n{indent}".join(lines))
    click.echo()
