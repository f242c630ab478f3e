"""The arguments with which every command names a variant."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from .._plugins.loader import CommandLineValue, load_plugin
from .._registry import house_rule, load
from .._variant import Variant, working_copy
from ..errors import InputError, quote
from ._output import reserve_stdout

F = TypeVar("F", bound=Callable[..., Any])

# A path may have commas in it, so parameters follow only a class's name.
_WITH_PARAMETERS = re.compile(r"(.+\.py:[\w.]+),(.*)", re.IGNORECASE)


def _note_json(context: click.Context, _: click.Parameter, as_json: bool) -> bool:
    if as_json:
        reserve_stdout(context)
    return as_json


def variant_options(command: F) -> F:
    """Give a command `as_json`, and `settings`, `rules` and `plugins` for `build_variant`."""
    for option in (
        click.option("--json", "as_json", is_flag=True, callback=_note_json, help="Print JSON."),
        click.option(
            "--plugin",
            "plugins",
            multiple=True,
            metavar="FILE.py|FILE.py:NAME",
            help="Add a file of @hookimpl functions, or one plugin in it. A class's parameters may "
            "follow, as bonus.py:Bonus,pays=3. Repeatable; later ones win.",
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
            help="Change an option of the game or of an added rule. Repeatable.",
        ),
    ):
        command = option(command)
    return command


def build_variant(
    game: str, settings: Iterable[str] = (), rules: Iterable[str] = (), plugins: Iterable[str] = ()
) -> Variant:
    """The variant that a command's arguments name."""
    added = [*map(_house_rule, rules), *map(_plugin, plugins)]
    options = _options(settings, "--set")
    variant = load(game)
    if added:
        variant = variant.with_rules(*added)
    return working_copy(variant.with_options(**options) if options else variant)


def _house_rule(argument: str) -> object:
    name, *parameters = argument.split(",")
    return house_rule(name, **_parameters(parameters, "--rule"))


def _plugin(argument: str) -> object:
    if match := _WITH_PARAMETERS.fullmatch(argument):
        return load_plugin(match[1], **_parameters(match[2].split(","), "--plugin"))
    return load_plugin(argument)


def _parameters(settings: Iterable[str], flag: str) -> dict[str, str]:
    return {name: CommandLineValue(value) for name, value in _options(settings, flag).items()}


def _options(settings: Iterable[str], flag: str) -> dict[str, str]:
    options = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{flag} has {quote(setting)}, but takes OPTION=VALUE, as decks=2.")
        options[name.strip()] = value
    return options
