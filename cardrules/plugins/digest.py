"""Digests, which tell apart rules that differ in their data or in their code.

A save may be restored after a plugin's code was edited, so it records only fingerprints. A hint
must be for just the rules in play, so it goes by the digest.
"""

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterable
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from .copying import members_of, names_used
from .discovery import Implementation
from .fingerprint import attributes, class_constants, fingerprint


def digest(data: object) -> str:
    """A short text that stands for some JSON data.

    >>> digest([1, 2]) == digest([1, 2]) != digest([2, 1])
    True
    """
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def digest_plugin(plugin: object, implementations: Iterable[Implementation]) -> str:
    """A digest of a plugin's attributes, private ones too, and of all that its code reaches.

    >>> from cardrules import house_rule
    >>> digest_plugin(house_rule("charlie"), []) == digest_plugin(house_rule("charlie", size=6), [])
    False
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
    parts = []
    for value in reached:
        function = _function_in(value)
        if isinstance(function, functools.partial):
            reached += [function.func, function.args, function.keywords]
        elif not isinstance(function, FunctionType):
            parts.append(value)
        elif function not in followed:
            followed.add(function)
            parts.append(_digest_code(function.__code__))
            reached += _held_by(function)
    return digest(fingerprint(SimpleNamespace(parts=parts)))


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


@functools.lru_cache(maxsize=4096)
def _digest_code(code: CodeType) -> str:
    constants = []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            constants.append(_digest_code(constant))
        elif isinstance(constant, frozenset):  # Its order differs from process to process.
            constants.append(repr(sorted(map(repr, constant))))
        else:
            constants.append(repr(constant))
    return digest([code.co_code.hex(), code.co_names, code.co_varnames, constants])
