"""What a save records of a game's plugins.

A plugin's *fingerprint* is JSON data that is the same in every process: its name, its `version`
attribute, its *parameters* and its class's *constants*. The parameters are an instance's
attributes, a module's upper-case names, or a function's closure, defaults and the upper-case names
that it reads. Only public data counts. A name with a leading underscore is left out, and so is
machinery such as a logger or a path, which changes from run to run with no change of rule.
"""

import enum
import functools
import inspect
import json
import os
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

from .._calls import parameters_of
from .._cards import Card, format_cards
from .._hands import Hand
from .discovery import plugin_name

CONSTANTS = "class constants"

_SCALARS = int | float | str | Fraction | Decimal | enum.Enum | Card | range | bytes
_DEPTH = 8
_LIBRARIES = {*sys.stdlib_module_names, "cardrules"} - {"abc", "builtins", "functools", "typing"}


def fingerprint(plugin: object, reached: Iterable[tuple[str, object]] = ()) -> dict[str, Any]:
    """A plugin's name, parameters, constants and version.

    `reached` is each value that its code can reach, by name. A function has no other parameters.
    """
    parameters = attributes(plugin)
    if isinstance(plugin, FunctionType):
        closure = plugin.__code__.co_freevars
        parameters = {name: value for name, value in reached if name.isupper() or name in closure}
        for name, parameter in parameters_of(plugin).items():
            if parameter.default is not parameter.empty:
                parameters[name] = parameter.default
    elif isinstance(plugin, ModuleType):
        parameters = {name: value for name, value in parameters.items() if name.isupper()}
    constants = class_constants(plugin)
    constants.pop("rule_name", None)  # Other words for a rule do not change it.
    return {
        "name": plugin_name(plugin),
        "parameters": _public_data(parameters, _DEPTH),
        CONSTANTS: _public_data(constants, _DEPTH),
        "version": as_data(getattr(plugin, "version", None), _DEPTH),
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
        name: as_data(value, depth - 1)
        for name, value in named.items()
        if not name.startswith("_") and not _is_machinery(value)
    }


def _is_machinery(value: object) -> bool:
    """A path, a game, or a library's object that is equal only to itself: a logger, a lock."""
    kind = type(value)
    if isinstance(value, os.PathLike) or hasattr(kind, "with_rules"):
        return True
    if kind.__eq__ is not object.__eq__ or isinstance(value, _SCALARS | type):
        return False
    return any(base.__module__.partition(".")[0] in _LIBRARIES for base in kind.__mro__)


def as_data(value: object, depth: int) -> Any:
    """A value as JSON data, in which objects are followed `depth` levels down."""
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
        return {str(as_data(key, 1)): as_data(item, depth - 1) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted((as_data(item, depth - 1) for item in value), key=json.dumps)
    if isinstance(value, list | tuple):
        return [as_data(item, depth - 1) for item in value]
    if isinstance(value, type | ModuleType) or inspect.isroutine(value):
        return getattr(value, "__name__", type(value).__name__)
    data = {type(value).__name__: _public_data(attributes(value), depth - 1)}
    if constants := _public_data(class_constants(value), depth - 1):
        data[CONSTANTS] = constants
    return data
