"""A plugin as a variant holds it: a shallow copy, if it is an instance that can change."""

import copy
import enum
from collections.abc import Mapping, Set
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import attrs

from .digest import digest, reached_data
from .discovery import implementations
from .fingerprint import attributes, fingerprint
from .inspection import Reach, home_of
from .python_files import portable


class Description(NamedTuple):
    """What tells a plugin from another: for a save, and for a hint."""

    fingerprint: dict[str, Any]
    digest: str


class Snapshot:
    """One plugin, checked. Variants that are made from one another share it."""

    def __init__(self, plugin: object) -> None:
        found = implementations(plugin)
        reach = Reach(plugin, [each.function for each in found])
        is_shared = isinstance(plugin, ModuleType | FunctionType) or _is_frozen(plugin)
        self.plugin = plugin if is_shared else _shallow_copy(plugin)
        self.implementations = tuple(found if is_shared else implementations(self.plugin))
        self._unused = plugin if is_shared else _shallow_copy(plugin)
        self._first_data = self._data(reach)
        # A shipped plugin is immutable, and reads no setting but its own options.
        is_shipped = home_of(plugin).startswith("cardrules.")
        self._fixed = _description(self._first_data) if is_shipped else None

    def describe(self) -> Description:
        """The plugin as it is now, apart from what its own code writes, such as a log."""
        if self._fixed:
            return self._fixed
        reach = Reach(self.plugin, [each.function for each in self.implementations])
        return _description(_put_back(reach.written, self._first_data, self._data(reach)))

    @property
    def fingerprint(self) -> dict[str, Any]:
        """What a save would record of the plugin now."""
        return self.describe().fingerprint

    @property
    def digest(self) -> str:
        """A short text that stands for the plugin's present data and code."""
        return self.describe().digest

    def unused_copy(self) -> object:
        """The plugin with its attributes as they were before any hook ran, if it can be copied."""
        return self.plugin if self._unused is self.plugin else _shallow_copy(self._unused)

    def with_options(self, changes: Mapping[str, object]) -> "Snapshot":
        """The same plugin with options changed."""
        plugin: Any = self.plugin
        return Snapshot(attrs.evolve(plugin, **changes))

    def _data(self, reach: Reach) -> list[Any]:
        return [fingerprint(self.plugin, reach.values), reached_data(reach, self.implementations)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (portable(self.plugin),), {"_first_data": self._first_data}


def _description(data: list[Any]) -> Description:
    public, reached = data
    return Description(public, digest(reached))


def _put_back(names: Set[str], first: Any, now: Any) -> Any:
    """JSON data as it is now, but with what it first held under these names, at any depth."""
    if not names:
        return now
    if isinstance(first, list) and isinstance(now, list) and len(first) == len(now):
        return [_put_back(names, *pair) for pair in zip(first, now, strict=True)]
    if not (isinstance(first, dict) and isinstance(now, dict)):
        return now
    data = {key: _put_back(names, first.get(key), now[key]) for key in now if key not in names}
    return data | {key: first[key] for key in first if key in names}


@attrs.frozen
class _FrozenByAttrs:
    """attrs gives all its frozen classes one `__setattr__`, which is how they are known."""


def _is_frozen(plugin: object) -> bool:
    """Whether no attribute of an instance can be set, so that a copy would serve nothing."""
    kind = type(plugin)
    # A subclass of a frozen dataclass, or of a named tuple, may have attributes of its own.
    if dataclass := vars(kind).get("__dataclass_params__"):
        return bool(dataclass.frozen)
    if isinstance(plugin, tuple):
        return not hasattr(plugin, "__dict__")
    return isinstance(plugin, enum.Enum) or kind.__setattr__ is _FrozenByAttrs.__setattr__


def _shallow_copy(plugin: object) -> object:
    """A new object with the same attributes, or the object itself if it cannot be copied."""
    try:
        return copy.copy(plugin)
    except TypeError:
        return plugin
    except RecursionError:  # Its `__getattr__` was asked of a copy with no attributes yet.
        copied = object.__new__(type(plugin))
        for name, held in attributes(plugin).items():
            object.__setattr__(copied, name, held)
        return copied
