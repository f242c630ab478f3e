"""What a plugin's code reads, assigns and can reach, found without running it."""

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


class NamesUsed(NamedTuple):
    """What some code does with names."""

    globals_read: dict[str, set[str]]
    """For each global that it reads, the operations that come next."""
    closure_read: dict[str, set[str]]
    """The same, for each variable of an enclosing function."""
    assigns_a_global: bool
    attributes_assigned: set[str]
    closure_assigned: set[str]


@functools.lru_cache(maxsize=4096)
def names_used(code: CodeType) -> NamesUsed:
    """The names that some code reads and assigns, with those of the functions inside it.

    >>> list(names_used((lambda hand: len(hand.cards)).__code__).globals_read)
    ['len']
    """
    read: dict[str, dict[str, set[str]]] = {"LOAD_GLOBAL": {}, "LOAD_DEREF": {}}
    assigned: dict[str, set[str]] = {
        "STORE_GLOBAL": set(),
        "STORE_ATTR": set(),
        "STORE_DEREF": set(),
    }
    pending = [code]
    while pending:
        part = pending.pop()
        pending += [inner for inner in part.co_consts if isinstance(inner, CodeType)]
        for instruction, following in itertools.pairwise(dis.get_instructions(part)):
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
        closure_assigned=assigned["STORE_DEREF"].intersection(code.co_freevars),
    )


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


def closure_assigned(plugin: object, implementations: Iterable[Implementation]) -> set[str]:
    """The variables of enclosing functions that any of a plugin's code assigns.

    >>> from cardrules import house_rule
    >>> closure_assigned(house_rule("charlie"), [])
    set()
    """
    names: set[str] = set()
    for value in reached_by(plugin, implementations):
        if isinstance(value, FunctionType):
            names |= names_used(value.__code__).closure_assigned
    return names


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
