"""What tells one plugin from another, as JSON data that is the same in every process."""

import enum
import functools
import inspect
import json
from collections.abc import Mapping, Set
from decimal import Decimal
from fractions import Fraction
from types import ModuleType
from typing import Any

from ..cards import Card
from ..hands import Hand
from .discovery import plugin_name

_SCALARS = int | float | str | Fraction | Decimal | enum.Enum | Card | Hand | range | bytes
_DEPTH = 8


def identify(plugin: object) -> dict[str, Any]:
    """A plugin's name, parameters and `version` attribute. A module's constants are parameters."""
    state = _state(plugin)
    if isinstance(plugin, ModuleType):
        state = {name: value for name, value in state.items() if name.isupper()}
    return {
        "name": plugin_name(plugin),
        "parameters": _plain(state, _DEPTH),
        "version": _plain(getattr(plugin, "version", None), _DEPTH),
    }


def _state(thing: object) -> dict[str, object]:
    names = list(getattr(thing, "__dict__", ()))
    for base in type(thing).__mro__:
        names += [name for name, slot in vars(base).items() if inspect.ismemberdescriptor(slot)]
    names += getattr(thing, "_fields", ())
    return {
        name: getattr(thing, name, None)
        for name in names
        if not name.startswith("__")
        # A cached property comes and goes with use.
        and not isinstance(getattr(type(thing), name, None), functools.cached_property)
    }


def _plain(value: object, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, _SCALARS):
        return str(value)
    if not depth:
        return type(value).__name__
    if isinstance(value, Mapping):
        return {str(_plain(key, 1)): _plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted((_plain(item, depth - 1) for item in value), key=json.dumps)
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    if isinstance(value, type | ModuleType) or inspect.isroutine(value):
        return getattr(value, "__name__", type(value).__name__)
    return {type(value).__name__: _plain(_state(value), depth - 1)}
