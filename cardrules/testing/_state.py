"""Signs, in a plugin's code and data, that a function of it may not be pure."""

import functools
import inspect
import logging
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .._plugins.fingerprint import attributes, class_constants

_SOURCES_OF_CHANCE = {
    "datetime",
    "environ",
    "getenv",
    "random",
    "secrets",
    "time",
    "urandom",
    "uuid",
}
_DEPTH = 6


class StateWatcher:
    """Notes the data that one of a plugin's functions can reach, to see later if it has changed."""

    def __init__(self, plugin: object, function: Callable[..., Any]) -> None:
        self._owner = getattr(function, "__self__", plugin)
        self._function = inspect.unwrap(getattr(function, "__func__", function))
        self._first_state = _state(self._reachable_data(), _DEPTH)

    def suspicion(self) -> str | None:
        """Why the function may be impure, whatever it has answered so far."""
        data = self._reachable_data()
        code = getattr(self._function, "__code__", None)
        names = set(code.co_names if code else ())
        for value in data.values():
            source = getattr(value, "__self__", value)
            names.add(source.__name__ if inspect.ismodule(source) else type(source).__module__)
        if used := sorted(names & _SOURCES_OF_CHANCE):
            return f"uses {used[0]}"
        if _state(data, _DEPTH) != self._first_state:
            return "keeps state that changes"
        return None

    def _reachable_data(self) -> dict[str, object]:
        """The plugin's attributes, and the variables that the function names."""
        data: dict[str, object] = {}
        if not isinstance(self._owner, ModuleType):
            data = class_constants(self._owner) | attributes(self._owner)
        if inspect.isfunction(self._function):
            variables = inspect.getclosurevars(self._function)
            data |= {**variables.globals, **variables.nonlocals}
            data["the function's attributes"] = vars(self._function)
        return data


def _state(value: object, depth: int) -> object:
    """Data that differs between two calls if the value has changed in between."""
    is_code = isinstance(value, type | ModuleType | functools.partial) or inspect.isroutine(value)
    # A logger changes with use, and is harmless.
    if not depth or is_code or isinstance(value, logging.Logger):
        return None
    if isinstance(value, dict):
        return [(repr(key), _state(item, depth - 1)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_state(item, depth - 1) for item in value]
    if type(value).__module__.startswith("cardrules."):
        # A game or a hand keeps caches, which change no answer. A shipped plugin shows its options.
        return repr(value)
    return repr(value), _state(attributes(value), depth - 1)
