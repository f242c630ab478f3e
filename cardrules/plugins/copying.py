"""Copies of a plugin's data and code, which later changes to the originals cannot reach."""

import builtins
import collections
import contextlib
import copy
import dataclasses
import enum
from collections.abc import Set
from numbers import Number
from types import CellType, FunctionType, MethodType, ModuleType, NoneType, SimpleNamespace
from typing import Any

import attrs

from ..cards import Card
from .fingerprint import attributes
from .inspection import ATTRIBUTE_READS, names_used

_CONTAINERS = (dict, list, set, bytearray, collections.deque)
_SCALARS = (int, float, str, Card)
_IMMUTABLE_DATA = (*_SCALARS, Number, enum.Enum, tuple, frozenset, range, NoneType)
_COMPARISONS = {"IS_OP", "COMPARE_OP"}

Constants = dict[tuple[str, str], Any]
"""Values that a plugin's code reads, by their owner (a module, class or closure) and name."""

CLOSURE = "closure of "
"""Begins the name of an owner that is a closure."""


def shallow_copy(value: Any) -> Any:
    """A new object with the same attributes, or the object itself if it cannot be copied.

    >>> shallow_copy(SimpleNamespace(pays=2))
    namespace(pays=2)
    """
    try:
        return copy.copy(value)
    except TypeError:
        return value
    except RecursionError:  # Its `__getattr__` was asked of a copy with no attributes yet.
        copied = object.__new__(type(value))
        for name, held in attributes(value).items():
            object.__setattr__(copied, name, held)
        return copied


class _Globals(dict[str, Any]):
    """The copied globals of a function. A name that was not yet defined is looked up live."""

    def __init__(self, live: dict[str, Any]) -> None:
        super().__init__(__name__=live.get("__name__"), __builtins__=builtins)
        self.live = live

    def __missing__(self, name: str) -> Any:
        return self.live[name]


class Copier:
    """Copies what one plugin can reach. An object that is reached twice is copied once.

    `home` is the name of the plugin's module. `constants` gives values to use in place of the
    present ones, and gains each constant that is copied. `assigned` holds the closure variables
    that the plugin's own code assigns.

    >>> table = {21: [3, 2]}
    >>> copied = Copier("rules", {}).data(table)
    >>> table[21].clear()
    >>> copied
    {21: [3, 2]}
    """

    def __init__(self, home: str, constants: Constants, assigned: Set[str] = frozenset()) -> None:
        self._home = home
        self.constants = constants
        self._assigned = assigned
        self._closures_met: collections.Counter[str] = collections.Counter()
        # Each original is kept beside its copy, so that its id is not used again.
        self._copies: dict[int, tuple[object, Any]] = {}

    def remember(self, original: object, copied: Any) -> Any:
        """Have `copied` stand wherever the original is met."""
        self._copies[id(original)] = original, copied
        return copied

    def data(self, value: Any) -> Any:
        """A deep copy of containers and records. Machinery, such as a logger, is shared."""
        if isinstance(value, _SCALARS):
            return value
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if isinstance(value, tuple):
            items = [self.data(item) for item in value]
            if all(new is old for new, old in zip(items, value, strict=True)):
                return value
            return self.remember(value, tuple.__new__(type(value), items))
        if isinstance(value, MethodType) and id(value.__self__) in self._copies:
            return MethodType(value.__func__, self.data(value.__self__))
        is_container = isinstance(value, _CONTAINERS) or hasattr(type(value), "__array_interface__")
        return self.record(value) if is_container or self._is_record(value) else value

    def _is_record(self, value: object) -> bool:
        kind = type(value)
        if isinstance(value, type):
            return False
        if attrs.has(kind) or dataclasses.is_dataclass(kind):
            return not kind.__module__.startswith("cardrules.")
        return kind is SimpleNamespace or kind.__module__ == self._home != "builtins"

    def record(self, value: Any) -> Any:
        """A copy of an object, and of each of its attributes and items."""
        if isinstance(value, tuple):
            return self.data(value)
        copied = self.remember(value, shallow_copy(value))
        if copied is value:
            return value
        if isinstance(value, dict | list):
            for key, held in value.items() if isinstance(value, dict) else enumerate(value):
                if (item := self.data(held)) is not held:
                    copied[key] = item
        if type(value) not in _CONTAINERS:
            for name, held in attributes(value).items():
                if (item := self.data(held)) is not held:
                    with contextlib.suppress(AttributeError):  # A library's field may be read-only.
                        object.__setattr__(copied, name, item)
        return copied

    def constant(self, owner: str, name: str, value: Any) -> Any:
        """A copy of a constant of a module, a class or a closure.

        Machinery is shared, and so is an empty container, which is a log or a cache and no rule.
        """
        if isinstance(value, _CONTAINERS) and not value:
            return value
        if (owner, name) not in self.constants:
            copied = self.data(value)
            if copied is value and not isinstance(value, _IMMUTABLE_DATA):
                return value
            self.constants[owner, name] = copied
        return self.constants[owner, name]

    def code(self, value: Any) -> Any:
        """A function, or a class's member that wraps one, with copies of the variables it reads.

        A function that assigns a global keeps state there, and is left as it is.
        """
        if isinstance(value, staticmethod | classmethod):
            return type(value)(self.code(value.__func__))
        if type(value) is property:
            return value.getter(self.code(value.fget))
        if not isinstance(value, FunctionType):
            return value
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        used = names_used(value.__code__)
        if used.assigns_a_global:
            return value
        live = value.__globals__
        if not (value.__closure__ or any(_may_change(live, name) for name in used.globals_read)):
            return value

        # The copy is remembered before it is filled in, since a function may refer to itself.
        frozen = _Globals(live)
        cells = {
            name: CellType() if name in used.closure_read and self._can_copy(name, cell) else cell
            for name, cell in _closure_of(value).items()
        }
        copied = FunctionType(
            value.__code__, frozen, value.__name__, value.__defaults__, tuple(cells.values())
        )
        copied.__kwdefaults__ = value.__kwdefaults__
        vars(copied).update(vars(value))
        self.remember(value, copied)
        module = live.get("__name__", "")
        for name, uses in used.globals_read.items():
            if name in live:
                frozen[name] = self._variable(value, module, name, live[name], uses)
            elif name in vars(builtins):
                frozen[name] = vars(builtins)[name]
        self._fill_closure(value, cells)
        return copied

    def _can_copy(self, name: str, cell: CellType) -> bool:
        """Whether a closure's variable has a value yet, and the plugin keeps no state in it."""
        is_set = cell != CellType()  # An empty cell equals only another that is empty.
        return is_set and name not in self._assigned

    def _fill_closure(self, function: FunctionType, cells: dict[str, CellType]) -> None:
        # Closures that one function made share a name, so they are numbered.
        self._closures_met[function.__qualname__] += 1
        owner = f"{CLOSURE}{function.__qualname__} {self._closures_met[function.__qualname__]}"
        for name, cell in _closure_of(function).items():
            if cells[name] is not cell:
                uses = names_used(function.__code__).closure_read[name]
                value = cell.cell_contents
                cells[name].cell_contents = self._variable(function, owner, name, value, uses)

    def _variable(
        self, reader: FunctionType, owner: str, name: str, value: Any, uses: set[str]
    ) -> Any:
        # Where a function or a class may be compared with another, a copy of it would not do.
        if isinstance(value, FunctionType):
            is_helper = value.__globals__ is reader.__globals__ or value.__module__ == self._home
            return self.code(value) if is_helper and uses.isdisjoint(_COMPARISONS) else value
        if isinstance(value, type):
            return self.data(value) if uses <= ATTRIBUTE_READS else value
        if owner.startswith(CLOSURE) and not isinstance(value, _IMMUTABLE_DATA):
            return value
        return self.constant(owner, name, value)


def _closure_of(function: FunctionType) -> dict[str, CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def _may_change(live: dict[str, Any], name: str) -> bool:
    """Whether a global is data, or a class or function that is not imported."""
    value = live.get(name, builtins)
    if isinstance(value, FunctionType | type):
        return bool(value.__module__ == live.get("__name__"))
    return not isinstance(value, ModuleType)
