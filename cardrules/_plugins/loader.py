"""Plugins and games that are in Python files: `FILE.py`, or `FILE.py:NAME` for one thing in it."""

import inspect
import operator
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from .._calls import parameters_of
from ..amounts import exact, read_number
from ..errors import InputError, PluginError, quote, suggest
from ..options import Flag, option_fields
from .discovery import has_hooks, is_hook_function
from .python_files import run_file

_REFERENCE = re.compile(r"(?P<file>.+\.py)(?::(?P<name>[\w.]*))?", re.IGNORECASE | re.DOTALL)
_NUMBER_TYPES = {"int", "float", "Fraction"}
_NO_TYPE = {"Any", "None", "NoneType", "Optional", "Union", "object"}


class CommandLineValue(str):
    """A parameter's value as typed in a command, where 7 may be a number or a card's rank."""


def names_a_python_file(reference: str | os.PathLike[str]) -> bool:
    """Whether this is `FILE.py` or `FILE.py:NAME`."""
    return _REFERENCE.fullmatch(os.fspath(reference)) is not None


def load_plugin(path: str | os.PathLike[str], /, **parameters: object) -> Any:
    """Run a Python file, and return a plugin from it.

    :param path: `FILE.py` gives the module, whose `@hookimpl` functions are the plugin.
        `FILE.py:NAME` gives an instance of the class of that name, or else the instance or the
        function of that name.
    :param parameters: The arguments that the class is called with.

    >>> from cardrules import load
    >>> load("blackjack").with_rules(load_plugin("examples/low_ties.py"))
    <Variant 'blackjack': Basics, Blackjack, low_ties>
    >>> load_plugin("examples/twin-aces/twin_aces.py:TwinAces", aces_pay=4)
    TwinAces(aces_pay=Fraction(4, 1))
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The plugin is {quote(path)}, but must be the path of a .py file.")
    reference = os.fspath(path)
    if reference.lower().endswith(".toml"):
        raise InputError(f"{path} is a variant file, not a plugin. Give it as the game.")
    found = find_in_file(reference, has_hooks)
    if hasattr(type(found), "with_rules"):
        raise InputError(f"{path} is a game, not a plugin. Give it as the game.")
    return build_plugin(found, reference, parameters)


def find_in_file(reference: str, is_wanted: Callable[[object], bool]) -> object:
    """Run `FILE.py:NAME`'s file, and return the thing named, or with no name the module.

    An error suggests the names of the things that are wanted.
    """
    match = _REFERENCE.fullmatch(reference)
    path = match["file"] if match else reference
    module = run_file(path)
    name = match["name"] if match else None
    if name is None:
        return module
    try:
        return operator.attrgetter(name)(module)
    except AttributeError:
        wanted = [each for each, found in vars(module).items() if is_wanted(found)]
        raise InputError(f"{path} has no {quote(name)}. {suggest(name, wanted)}") from None


def build_plugin(maker: object, name: str, parameters: Mapping[str, object]) -> object:
    """Call a plugin's class with these parameters. Anything else may be a plugin already."""
    make = maker if callable(maker) and not is_hook_function(maker) else None
    try:
        declared = parameters_of(make) if make is not None else {}
    except ValueError:  # A built-in class need not have a signature.
        declared = {}
    accepted = {
        key: parameter
        for key, parameter in declared.items()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }
    for key in parameters:
        if key not in accepted:
            raise InputError(f"{name} has no parameter {quote(key)}. {suggest(key, accepted)}")
    for key, parameter in accepted.items():
        if key not in parameters and parameter.default is parameter.empty:
            raise InputError(f"{name} needs a value for {key}.")
    options = {field.name for field in option_fields(maker)}  # These read their own text.
    values = {
        key: given if key in options else _as_declared(given, accepted[key], f"{name}'s {key}")
        for key, given in parameters.items()
    }
    try:
        return make(**values) if make is not None else maker
    except InputError:
        raise
    except Exception as error:
        raise PluginError(f"{name} raised {type(error).__name__}: {error}", name) from error


def _as_declared(given: object, parameter: inspect.Parameter, what: str) -> object:
    """Text as a bool or a number, if the parameter is declared to be one."""
    if not isinstance(given, str):
        return given
    kinds = _declared_types(parameter)
    if kinds == {"bool"}:
        return Flag().read(given, what)
    if kinds and kinds <= _NUMBER_TYPES:
        number = exact(given, what)
        if "int" in kinds and number.denominator == 1:
            return int(number)
        return float(number) if "float" in kinds and "Fraction" not in kinds else number
    if not isinstance(given, CommandLineValue):
        return given
    is_unclear = not kinds or not kinds.isdisjoint({*_NUMBER_TYPES, "bool", "Decimal"})
    is_flag = given.strip().lower() in ("true", "false")
    if is_unclear and (is_flag or read_number(given, percent=True) is not None):
        meaning, kind = ("true or false", "bool") if is_flag else ("a number", "int")
        raise InputError(
            f"{what} is {given}, which could be {meaning} or text. Say which with an annotation "
            f"in the plugin, as in `{parameter.name}: {kind}` or `{parameter.name}: str`."
        )
    return str(given)


def _declared_types(parameter: inspect.Parameter) -> set[str]:
    """The names of the types in a parameter's annotation, or else that of its default."""
    annotation = parameter.annotation
    kinds = set()
    if annotation is not parameter.empty:
        # An annotation may be text, so each is read as text.
        text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
        kinds = {name.rpartition(".")[2] for name in re.findall(r"[\w.]+", text)} - _NO_TYPE
    if not kinds and parameter.default is not parameter.empty:
        kinds = {type(parameter.default).__name__} - _NO_TYPE
    return kinds
