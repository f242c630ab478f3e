"""Plugins and games that are in Python files: `FILE.py`, or `FILE.py:NAME` for one thing in it."""

import importlib
import inspect
import operator
import os
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from .._calls import parameters_of
from .._files import read_text
from ..amounts import exact, read_number
from ..errors import InputError, PluginError, last_line_in, quote, suggest
from ..options import Flag, option_fields
from .discovery import has_hooks, is_hook_function
from .inspection import home_of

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

    `FILE.py` gives the module, whose `@hookimpl` functions are the plugin. `FILE.py:NAME` gives an
    instance of the class of that name, made with `parameters`, or the instance of that name.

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
    module = _SourceFile(Path(path).absolute(), read_text(Path(path))).run(path)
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


@attrs.frozen
class _SourceFile:
    """One run of a file, which a pickle can repeat in another process or on another machine."""

    file: Path
    source: str
    # Each run has a package of its own, so that a file named random.py does not hide the real
    # one, and a second run does not replace the first one's classes.
    package: str = attrs.field(factory=lambda: f"_cardrules_plugin_{os.urandom(8).hex()}")

    def run(self, shown_path: str) -> ModuleType:
        module = ModuleType(f"{self.package}.{self.file.stem}")
        module.__file__ = str(self.file)
        sys.modules[self.package] = ModuleType(self.package)
        sys.modules[module.__name__] = module
        _SOURCES[module.__name__] = self
        try:
            exec(compile(self.source, self.file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            line = last_line_in(str(self.file), error)
            place = f"{shown_path}, line {line}" if line else shown_path
            raise PluginError(
                f"The plugin {place} raised {type(error).__name__}: {error}", self.file.stem
            ) from error
        return module


_SOURCES: dict[str, _SourceFile] = {}
"""By module name."""


def source_of(module: str) -> bytes:
    """The text of a module's file. For one that `load_plugin` ran, it is the text that was run."""
    if run := _SOURCES.get(module):
        return run.source.encode()
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).read_bytes() if file and os.path.isfile(file) else b""


def _module_from(file: str, source: str, package: str) -> ModuleType:
    """The module of a run, which is repeated if it was in another process."""
    known = sys.modules.get(f"{package}.{Path(file).stem}")
    return known or _SourceFile(Path(file), source, package).run(file)


@attrs.frozen
class _Call:
    """Is unpickled as what this call returns."""

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def portable(plugin: object) -> object:
    """What to pickle in a plugin's place, since pickle finds neither modules nor loaded files."""
    if not isinstance(plugin, ModuleType):
        run = _SOURCES.get(home_of(plugin))
        # A tuple is unpickled in order, so the file has run before its names are looked up.
        return _Call(operator.getitem, ((_repeat(run), plugin), 1)) if run else plugin
    if run := _SOURCES.get(plugin.__name__):
        return _repeat(run)
    if plugin.__spec__ and plugin.__name__ in sys.modules:
        return _Call(importlib.import_module, (plugin.__name__,))
    return _Call(load_plugin, (plugin.__file__,))


def _repeat(run: _SourceFile) -> _Call:
    return _Call(_module_from, (str(run.file), run.source, run.package))
