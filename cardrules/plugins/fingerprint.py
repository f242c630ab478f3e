"""What a save records of a game's plugins, and whether a saved record fits a game.

A plugin's *fingerprint* is JSON data that is the same in every process: its name, its `version`
attribute, its *parameters* (an instance's attributes, or a module's upper-case names) and its
class's *constants*. Only public data counts. A name with a leading underscore is left out, and so
is machinery such as a logger or a path, which changes from run to run with no change of rule.

Version 1 saves hold no constants, and do hold private names and machinery.
"""

import enum
import functools
import inspect
import json
import os
import sys
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from types import ModuleType
from typing import Any, Protocol

from ..cards import Card, format_cards
from ..errors import quote
from ..hands import Hand
from ..options import options_of
from .discovery import plugin_name

_SCALARS = int | float | str | Fraction | Decimal | enum.Enum | Card | range | bytes
_DEPTH = 8
_CONSTANTS = "class constants"
_LIBRARIES = {*sys.stdlib_module_names, "cardrules"} - {"abc", "builtins", "functools", "typing"}


class Rules(Protocol):
    """What this module needs of a `Variant`."""

    @property
    def plugins(self) -> Sequence[object]: ...

    @property
    def identity(self) -> dict[str, Any]: ...


def fingerprint(plugin: object) -> dict[str, Any]:
    """A plugin's name, parameters, constants and version."""
    parameters = attributes(plugin)
    if isinstance(plugin, ModuleType):
        parameters = {name: value for name, value in parameters.items() if name.isupper()}
    constants = class_constants(plugin)
    constants.pop("rule_name", None)  # Other words for a rule do not change it.
    return {
        "name": plugin_name(plugin),
        "parameters": _public_data(parameters, _DEPTH),
        _CONSTANTS: _public_data(constants, _DEPTH),
        "version": _as_data(getattr(plugin, "version", None), _DEPTH),
    }


def attributes(thing: object) -> dict[str, object]:
    """What an object holds in its dict, slots or fields, private names included."""
    kind = type(thing)
    names = list(getattr(thing, "__dict__", ()))
    for base in kind.__mro__:
        names += [name for name, slot in vars(base).items() if inspect.ismemberdescriptor(slot)]
    names += getattr(kind, "_fields", ())
    return {
        name: getattr(thing, name, None)
        for name in names
        if isinstance(name, str)
        and not name.startswith("__")
        # A cached property comes and goes with use.
        and not isinstance(getattr(kind, name, None), functools.cached_property)
    }


def class_constants(thing: object) -> dict[str, object]:
    """What an object gets from its class, apart from methods, properties and its like."""
    inherited: dict[str, object] = {}
    for base in reversed(type(thing).__mro__):
        inherited |= vars(base)
    own = attributes(thing)
    return {
        name: value
        for name, value in inherited.items()
        if not (name.startswith("__") or name in own or hasattr(type(value), "__get__"))
        and type(value) is not type(thing)  # Such as date.min, whose constants would never end.
    }


def _public_data(named: Mapping[str, object], depth: int) -> dict[str, Any]:
    return {
        name: _as_data(value, depth - 1)
        for name, value in named.items()
        if not name.startswith("_") and not _is_machinery(value)
    }


def _is_machinery(value: object) -> bool:
    """A path, or a library's object that is equal only to itself: a logger, a lock, a game."""
    if isinstance(value, os.PathLike):
        return True
    kind = type(value)
    if kind.__eq__ is not object.__eq__ or isinstance(value, _SCALARS | type):
        return False
    return any(base.__module__.partition(".")[0] in _LIBRARIES for base in kind.__mro__)


def _as_data(value: object, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, _SCALARS):
        return str(value)
    if isinstance(value, Hand):
        # Not str(value), which is free to change.
        total = f"soft {value.total}" if value.soft else value.total
        return f"{format_cards(value.cards)} ({total})"
    if _is_machinery(value):
        return None
    if depth <= 0:
        return type(value).__name__
    if isinstance(value, Mapping):
        return {str(_as_data(key, 1)): _as_data(item, depth - 1) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted((_as_data(item, depth - 1) for item in value), key=json.dumps)
    if isinstance(value, list | tuple):
        return [_as_data(item, depth - 1) for item in value]
    if isinstance(value, type | ModuleType) or inspect.isroutine(value):
        return getattr(value, "__name__", type(value).__name__)
    data = {type(value).__name__: _public_data(attributes(value), depth - 1)}
    if constants := _public_data(class_constants(value), depth - 1):
        data[_CONSTANTS] = constants
    return data


def rules_difference(saved: Mapping[str, Any], game: Rules) -> str | None:
    """How the rules that a save records differ from a game's, or None if they are the same.

    An option that the save lacks was added since, so it is taken at its default.
    """
    given = game.identity
    if saved["game"] != given["game"]:
        return f"it is of {quote(saved['game'])}, not {quote(given['game'])}"
    saved_names = ", ".join(plugin["name"] for plugin in saved["plugins"])
    given_names = ", ".join(plugin["name"] for plugin in given["plugins"])
    if saved_names != given_names:
        return f"its plugins were {saved_names}, not {given_names}"
    for old, new, plugin in zip(saved["plugins"], given["plugins"], game.plugins, strict=True):
        if change := _plugin_difference(old, new, plugin):
            return f"{new['name']}'s {change}"
    return None


def _plugin_difference(old: Mapping[str, Any], new: Mapping[str, Any], plugin: object) -> str:
    defaults = {name: _as_data(option.default, 1) for name, option in options_of(plugin).items()}
    was = {**defaults, **old["parameters"], "version": old["version"]}
    now = {**new["parameters"], "version": new["version"]}
    if _CONSTANTS in old:
        was = {**old[_CONSTANTS], **was}
        now = {**new[_CONSTANTS], **now}
        changed = [name for name in was | now if was.get(name) != now.get(name)]
    else:
        changed = _changed_since_version_1(was, now)
    if not changed:
        return ""
    name = changed[0]
    return f"{name} was {quote(was.get(name))}, not {quote(now.get(name))}"


def _changed_since_version_1(was: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """The names whose data differs, apart from what only one of the two formats records."""
    return [
        name
        for name in was | now
        if name != _CONSTANTS
        and (name in now or not name.startswith("_"))
        and not _fits_version_1(was.get(name), now.get(name))
    ]


def _fits_version_1(was: Any, now: Any) -> bool:
    if isinstance(was, dict) and any(key.endswith(": 'dict'}") for key in was):
        return True  # Version 1 wrote all objects alike as keys, so there is nothing to compare.
    if isinstance(was, dict) and isinstance(now, dict):
        return not _changed_since_version_1(was, now)
    if isinstance(was, list) and isinstance(now, list):
        return len(was) == len(now) and all(map(_fits_version_1, was, now))
    # Version 1 wrote machinery as it wrote any object: {its class's name: its attributes}.
    was_object = isinstance(was, dict) and [type(part) for part in was.values()] == [dict]
    return bool(was == now or (was_object and now is None))
