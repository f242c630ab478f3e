"""What the subcommands share: the arguments that name a variant, and output."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click
from rich.console import Console

from ..errors import InputError, quote
from ..plugins.loader import load_plugin
from ..registry import house_rule, load
from ..variant import Variant

F = TypeVar("F", bound=Callable[..., Any])

_STDOUT = "cardrules.stdout"


def _reserve_stdout(context: click.Context, _: click.Parameter, as_json: bool) -> bool:
    """Keep standard output for the JSON, whatever a plugin prints."""
    if as_json:
        context.meta[_STDOUT] = sys.stdout
        context.with_resource(contextlib.redirect_stdout(sys.stderr))
    return as_json


def variant_options(command: F) -> F:
    """Give a command `settings`, `rules`, `plugins` and `as_json`."""
    for option in (
        click.option(
            "--json", "as_json", is_flag=True, callback=_reserve_stdout, help="Print JSON."
        ),
        click.option(
            "--plugin",
            "plugins",
            multiple=True,
            metavar="FILE.py",
            help="Add a module of @hookimpl functions. Repeatable; later ones win.",
        ),
        click.option(
            "--rule",
            "rules",
            multiple=True,
            metavar="NAME",
            help="Add an installed house rule, as charlie or charlie,size=6. Repeatable.",
        ),
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="OPTION=VALUE",
            help="Change an option. Repeatable.",
        ),
    ):
        command = option(command)
    return command


def build_variant(
    game: str, settings: Iterable[str] = (), rules: Iterable[str] = (), plugins: Iterable[str] = ()
) -> Variant:
    """The variant that a command's arguments name."""
    named = (rule.split(",") for rule in rules)
    added = [house_rule(name, **_options(parameters, "--rule")) for name, *parameters in named]
    added += map(load_plugin, plugins)
    return load(game).with_rules(*added).with_options(**_options(settings, "--set"))


def _options(settings: Iterable[str], flag: str) -> dict[str, str]:
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{flag} has {quote(setting)}, but takes OPTION=VALUE, as decks=2.")
        options[name.strip()] = value
    return options


def console(*, stderr: bool = False) -> Console:
    """A console that prints strings as they are, so that users' text is never taken as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(data: object) -> None:
    click.echo(
        json.dumps(data, indent=2, allow_nan=False), click.get_current_context().meta[_STDOUT]
    )
