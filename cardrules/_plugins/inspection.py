"""What a plugin's code can reach, found without running it. Nothing that is found is changed."""

import contextlib
import dis
import functools
import site
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .fingerprint import attributes, class_constants

_LIBRARY_FOLDERS = (*site.getsitepackages(), site.getusersitepackages())
_ATTRIBUTE_READS = {"LOAD_ATTR", "LOAD_METHOD"}
_READS = {"LOAD_GLOBAL", "LOAD_DEREF", *_ATTRIBUTE_READS}
_ASSIGNMENTS = {"STORE_GLOBAL", "STORE_ATTR"}
_ADDING_METHODS = {"add", "append", "appendleft", "extend", "insert", "setdefault", "update"}


class Names(NamedTuple):
    """The names in some code, by what it does with them."""

    globals: set[str]
    attributes: set[str]
    written: set[str]
    """The variables and attributes that it assigns, or adds to."""
    imported: set[str]


@functools.lru_cache(maxsize=4096)
def names_in(code: CodeType) -> Names:
    """The names in some code, with those of the functions inside it."""
    names = Names(set(), set(), set(), set())
    steps = list(dis.get_instructions(code))
    # In `self.log.append(x)` or `LOG[x] = y`, the write starts at the same place in the source as
    # each name that leads to it.
    writes = {_start_of(step) for step in steps if _adds_to_a_collection(step)}
    for step in steps:
        operation = step.opname
        if operation == "LOAD_GLOBAL":
            names.globals.add(step.argval)
        elif operation in _ATTRIBUTE_READS:
            names.attributes.add(step.argval)
        elif operation == "IMPORT_NAME":
            names.imported.add(step.argval)
        assigns_outer = operation == "STORE_DEREF" and step.argval in code.co_freevars
        leads_to_a_write = operation in _READS and _start_of(step) in writes
        if operation in _ASSIGNMENTS or assigns_outer or leads_to_a_write:
            names.written.add(step.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            for ours, theirs in zip(names, names_in(inner), strict=True):
                ours.update(theirs)
    return names


def _start_of(step: dis.Instruction) -> tuple[int | None, int | None]:
    place = step.positions or dis.Positions()
    return place.lineno, place.col_offset


def _adds_to_a_collection(step: dis.Instruction) -> bool:
    if step.opname in _ATTRIBUTE_READS:
        return step.argval in _ADDING_METHODS
    return step.opname == "STORE_SUBSCR"


def home_of(thing: object) -> str:
    """The name of a module, or of the one that defines a function, a class or an instance."""
    if isinstance(thing, ModuleType):
        return thing.__name__
    return (thing if isinstance(thing, type | FunctionType) else type(thing)).__module__ or ""


def is_users(module: str, plugin_home: str = "") -> bool:
    """Whether a module is the user's own, or is in a plugin's package, and so is no library."""
    package = module.partition(".")[0]
    if package == "cardrules" or package in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return package == plugin_home.partition(".")[0] or not file.startswith(_LIBRARY_FOLDERS)


class Reach:
    """A plugin's attributes, methods and `functions`, and all that those name, as it is now.

    It follows the user's own functions, classes and modules. A library's are only listed.
    """

    def __init__(self, plugin: object, functions: Iterable[object] = ()) -> None:
        self.values: list[tuple[str, Any]] = []
        """Each value, with the name that it is reached by."""
        self.functions: list[FunctionType] = []
        self._home = home_of(plugin)
        self._namespaces: dict[int, dict[str, object]] = {}
        """For each class or module that was reached, the members that are not yet followed."""
        pending = [("", function) for function in functions]
        if not isinstance(plugin, ModuleType):
            pending += (_members(type(plugin)) | class_constants(plugin)).items()
            pending += attributes(plugin).items()
        while pending:
            # Each value adds what it holds to the end of the list, to be followed in its turn.
            for name, value in pending:
                pending += self._follow(name, _function_in(value))
            pending = list(self._named_members())

    @property
    def written(self) -> set[str]:
        """The names under which the code keeps state of its own, such as a log or a cache."""
        return {name for each in self.functions for name in names_in(each.__code__).written}

    def _follow(self, name: str, value: Any) -> list[tuple[str, Any]]:
        if isinstance(value, functools.partial):
            return [(name, value.func), (name, value.args), (name, value.keywords)]
        self.values.append((name, value))
        home = home_of(value)
        # A hook, which is reached by no name, is followed wherever it is from.
        if name and home != self._home and not is_users(home, self._home):
            return []
        if isinstance(value, FunctionType):
            if value in self.functions:
                return []
            self.functions.append(value)
            return _held_by(value)
        owner = value if isinstance(value, type | ModuleType) else type(value)
        if id(owner) not in self._namespaces:
            members = _members(owner) if isinstance(owner, type) else dict(vars(owner))
            self._namespaces[id(owner)] = members
        return []

    def _named_members(self) -> Iterator[tuple[str, Any]]:
        """The members of classes and modules that some code names, as in `config.PAYS`."""
        named = {name for each in self.functions for name in names_in(each.__code__).attributes}
        for members in self._namespaces.values():
            for name in sorted(named & members.keys()):
                yield name, members.pop(name)


def _members(kind: type) -> dict[str, Any]:
    """A class's members, inherited ones too, but for Python's special ones."""
    return {
        name: member
        for base in reversed(kind.__mro__)
        for name, member in vars(base).items()
        if not name.startswith("__")
    }


def _function_in(value: Any) -> Any:
    """The function behind a method, a property or a cache. Anything else is given back."""
    if isinstance(value, MethodType | staticmethod | classmethod):
        value = value.__func__
    if isinstance(value, property):
        return value.fget
    if isinstance(value, functools.cached_property):
        return value.func
    return value.__wrapped__ if hasattr(type(value), "cache_info") else value


def _held_by(function: FunctionType) -> list[tuple[str, Any]]:
    """Its defaults, its closure, and the globals that it reads."""
    code = function.__code__
    held: list[tuple[str, Any]] = [("defaults", each) for each in function.__defaults__ or ()]
    held += (function.__kwdefaults__ or {}).items()
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            held.append((name, cell.cell_contents))
    module = function.__globals__
    return held + [(name, module[name]) for name in sorted(names_in(code).globals & module.keys())]
