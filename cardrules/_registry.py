"""Finding games and house rules by name, and reading variant files."""

import functools
import os
import tomllib
from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from ._files import read_text
from ._plugins.loader import build_plugin, find_in_file, names_a_python_file
from ._variant import Variant
from .errors import InputError, PluginError, quote, suggest

_GAMES = "cardrules.variants"
_HOUSE_RULES = "cardrules.house_rules"
_FILE_KEYS = {"base": str, "name": str, "options": dict, "rules": list}
_FILE_FORMS = {
    "base": 'base = "NAME"',
    "name": 'name = "NAME"',
    "options": "an [options] table",
    "rules": "[[rules]] tables, with double brackets",
}


def load(game: str | os.PathLike[str], /, **options: object) -> Variant:
    """A game, with any options changed.

    :param game: An installed game's name, the path of a `.toml` variant file, or `FILE.py:NAME` for
        a :class:`Variant` in a Python file, which is run.
    :param options: New values for the game's options, by name.

    >>> len(load("blackjack", decks=2).cards)
    104
    """
    found = _find_game(game)
    return found.with_options(**options) if options else found


def games() -> list[str]:
    """The names of the installed games.

    >>> "pontoon" in games()
    True
    """
    return sorted(_installed(_GAMES))


def house_rules() -> list[str]:
    """The names of the installed house rules.

    >>> "charlie" in house_rules()
    True
    """
    return sorted(_installed(_HOUSE_RULES))


def house_rule(name: str, /, **parameters: object) -> object:
    """An installed house rule, as a plugin for `Variant.with_rules`.

    :param name: One of :func:`house_rules`.
    :param parameters: Values for the rule's options, by name.

    >>> load("blackjack").with_rules(house_rule("charlie", size=6))
    <Variant 'blackjack': Basics, Blackjack, Charlie>
    """
    return build_plugin(_import(_HOUSE_RULES, "house rule", name), name, parameters)


def _find_game(game: str | os.PathLike[str]) -> Variant:
    if isinstance(game, str | os.PathLike) and names_a_python_file(game):
        return _game_in_file(os.fspath(game))
    if isinstance(game, os.PathLike) or (isinstance(game, str) and game.lower().endswith(".toml")):
        return _read_variant(Path(game))
    if isinstance(game, str) and game not in games() and os.path.isfile(game):
        raise InputError(f"{game} is a file, but a variant file's name ends in .toml.")
    return _game(game)


def _game_in_file(reference: str) -> Variant:
    if reference.lower().endswith(".py") and os.path.isfile(reference):
        raise InputError(
            f"{reference} is a file, but a variant file's name ends in .toml. For a Variant in it, "
            f"give {reference}:NAME. A plugin is added to a game: --plugin FILE.py, or "
            "with_rules(load_plugin(FILE))."
        )
    game = find_in_file(reference, lambda found: isinstance(found, Variant))
    if not isinstance(game, Variant):
        what = "a class" if isinstance(game, type) else quote(game)
        raise InputError(
            f"{reference} is {what}, but must be a Variant, such as "
            'load("blackjack").with_rules(...). A plugin is added to a game with --plugin.'
        )
    return game


@functools.cache
def _installed(group: str) -> dict[str, dict[str, EntryPoint]]:
    found: dict[str, dict[str, EntryPoint]] = {}
    for entry in entry_points(group=group):
        found.setdefault(entry.name, {})[entry.value] = entry
    return found


def _import(group: str, kind: str, name: object) -> Any:
    installed = _installed(group)
    if not isinstance(name, str) or name not in installed:
        raise InputError(f"No {kind} is named {quote(name)}. {suggest(name, installed)}")
    entry, *rivals = installed[name].values()
    if rivals:
        raise PluginError(
            f"The {kind} {name} is installed twice, as {' and '.join(installed[name])}. "
            "Uninstall one."
        )
    try:
        return entry.load()
    except Exception as error:
        raise PluginError(
            f"The {kind} {name} ({entry.value}) raised {type(error).__name__}: {error}", name
        ) from error


def _game(name: str) -> Variant:
    game = _import(_GAMES, "game", name)
    if not isinstance(game, Variant):
        raise PluginError(f"The entry point {name} is {quote(game)}, but must be a Variant.", name)
    return game


def _read_variant(path: Path) -> Variant:
    text = read_text(path)
    try:
        return _build(tomllib.loads(text), path.stem)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Text and odds go in straight quotes, as "3:2", '
            "and true and false are in lower case."
        ) from error
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a variant file.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _build(document: Mapping[str, Any], default_name: str) -> Variant:
    for key, value in document.items():
        if key not in _FILE_KEYS:
            raise InputError(
                f"{quote(key)} is not a key of a variant file; options go under [options]. "
                f"{suggest(key, _FILE_KEYS)}"
            )
        if not isinstance(value, _FILE_KEYS[key]):
            raise InputError(f"{key} is {quote(value)}, but must be written as {_FILE_FORMS[key]}.")
    if "base" not in document:
        raise InputError(f'It must start with base = "GAME". {suggest(None, games())}')

    rules = []
    for table in document.get("rules", []):
        if not isinstance(table, dict) or "name" not in table:
            raise InputError(
                f'Each [[rules]] table needs name = "RULE". {suggest(None, house_rules())}'
            )
        rules.append(house_rule(table.pop("name"), **table))
    game = _game(document["base"]).with_options(**document.get("options", {}))
    return game.with_rules(*rules).named(document.get("name", default_name))
