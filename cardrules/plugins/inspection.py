"""What a plugin's code reads, writes and can reach, found without running it."""

import collections
import contextlib
import dis
import functools
import itertools
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .discovery import Implementation
from .fingerprint import attributes, class_constants

ATTRIBUTE_READS = {"LOAD_ATTR", "LOAD_METHOD"}

_READS = {"LOAD_GLOBAL", "LOAD_DEREF", *ATTRIBUTE_READS}
_WRITES = {"STORE_ATTR", "STORE_SLICE", "STORE_SUBSCR", "DELETE_SUBSCR"}
_METHODS_THAT_WRITE = {
    "add",
    "append",
    "appendleft",
    "clear",
    "discard",
    "extend",
    "insert",
    "pop",
    "popleft",
    "remove",
    "setdefault",
    "update",
}


class NamesUsed(NamedTuple):
    """What some code does with names."""

    globals_read: dict[str, set[str]]
    """For each global that it reads, the operations that come next."""
    closure_read: dict[str, set[str]]
    """The same, for each variable of an enclosing function."""
    assigns_a_global: bool
    attributes_assigned: set[str]
    written: set[str]
    """The names whose objects it changes, and the enclosing variables that it assigns."""


@functools.lru_cache(maxsize=4096)
def names_used(code: CodeType) -> NamesUsed:
    """The names that some code reads and writes, with those of the functions inside it.

    >>> used = names_used((lambda hand: LOG.append(len(hand))).__code__)
    >>> list(used.globals_read), used.written
    (['LOG', 'len'], {'LOG'})
    """
    read: dict[str, dict[str, set[str]]] = {"LOAD_GLOBAL": {}, "LOAD_DEREF": {}}
    assigned: dict[str, set[str]] = {"STORE_GLOBAL": set(), "STORE_ATTR": set()}
    written: set[str] = set()
    pending = [code]
    while pending:
        part = pending.pop()
        pending += [inner for inner in part.co_consts if isinstance(inner, CodeType)]
        instructions = list(dis.get_instructions(part))
        written.update(_written_by(instructions, part.co_freevars))
        for instruction, following in itertools.pairwise(instructions):
            operation = instruction.opname
            if operation in read:
                read[operation].setdefault(instruction.argval, set()).add(following.opname)
            elif operation in assigned:
                assigned[operation].add(instruction.argval)
    return NamesUsed(
        globals_read=read["LOAD_GLOBAL"],
        closure_read=read["LOAD_DEREF"],
        assigns_a_global=bool(assigned["STORE_GLOBAL"]),
        attributes_assigned=assigned["STORE_ATTR"],
        written=written,
    )


def _written_by(instructions: list[dis.Instruction], closure: tuple[str, ...]) -> Iterator[str]:
    """In `self.LOG[key].append(x)`, the read of `LOG` and the write start at the same column."""
    names_by_start: dict[object, list[str]] = collections.defaultdict(list)
    for instruction in instructions:
        operation = instruction.opname
        name = instruction.argval
        place = instruction.positions or dis.Positions()
        start = place.lineno, place.col_offset
        if operation in _WRITES or (operation in ATTRIBUTE_READS and name in _METHODS_THAT_WRITE):
            yield from names_by_start[start]
        elif operation == "STORE_DEREF" and name in closure:
            yield name
        elif operation in _READS:
            names_by_start[start].append(name)


def members_of(kind: type) -> dict[str, Any]:
    """A class's members, inherited ones too, but for Python's special ones.

    >>> "globals_read" in members_of(NamesUsed)
    True
    """
    return {
        name: member
        for base in reversed(kind.__mro__)
        for name, member in vars(base).items()
        if not name.startswith("__")
    }


def reached_by(plugin: object, implementations: Iterable[Implementation]) -> Iterator[object]:
    """A plugin's hooks, attributes and methods, and all that those hold. Each function comes once.

    >>> from cardrules import house_rule
    >>> 6 in reached_by(house_rule("charlie", size=6), [])
    True
    """
    reached: list[Any] = []
    for found in implementations:
        reached += [found.hook, getattr(found.function, "cardrules_impl", None), found.function]
    if not isinstance(plugin, ModuleType):
        for name, value in (class_constants(plugin) | attributes(plugin)).items():
            reached += [name, value]
        reached += _methods(type(plugin))

    # Each function adds what it holds to the end of the list, and so is followed in its turn.
    followed = set()
    for value in reached:
        function = _function_in(value)
        if isinstance(function, functools.partial):
            reached += [function.func, function.args, function.keywords]
        elif not isinstance(function, FunctionType):
            yield value
        elif function not in followed:
            followed.add(function)
            yield function
            reached += _held_by(function)


def names_written(plugin: object, implementations: Iterable[Implementation]) -> set[str]:
    """The names that any of a plugin's code writes to.

    >>> from cardrules import house_rule
    >>> names_written(house_rule("charlie"), [])
    set()
    """
    written: set[str] = set()
    for value in reached_by(plugin, implementations):
        if isinstance(value, FunctionType):
            written |= names_used(value.__code__).written
    return written


def _function_in(value: Any) -> Any:
    """The function behind a method, a property or a cache. Anything else is given back."""
    if isinstance(value, MethodType | staticmethod | classmethod):
        value = value.__func__
    if isinstance(value, property):
        return value.fget
    if isinstance(value, functools.cached_property):
        return value.func
    return value.__wrapped__ if hasattr(type(value), "cache_info") else value


def _methods(kind: type) -> list[object]:
    return [member for member in members_of(kind).values() if hasattr(type(member), "__get__")]


def _held_by(function: FunctionType) -> list[object]:
    """Its defaults, its closure, and the globals that it reads. An import is only named."""
    held: list[object] = [function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            held.append(cell.cell_contents)
    for name in names_used(function.__code__).globals_read:
        value = function.__globals__.get(name)
        if isinstance(value, FunctionType) and value.__module__ != function.__module__:
            value = f"{value.__module__}.{name}"
        elif isinstance(value, type) and value.__module__ == function.__module__:
            held += _methods(value)
        held.append(value)
    return held
