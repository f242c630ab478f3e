"""Every docstring's example runs, and every public docstring has one and gives its parameters."""

import ast
import doctest
import enum
import importlib
import inspect
import itertools
import re
from pathlib import Path
from typing import Protocol

import pytest

from cardrules._hooks import HOOKS, Hooks
from cardrules.options import option_fields

ROOT = Path(__file__).parents[2]
FILES = [path.relative_to(ROOT) for path in ROOT.glob("cardrules/**/*.py")]
FILES += [Path("cardrules/variants", path.name) for path in ROOT.glob("variants/*.py")]
MODULES = sorted(
    {".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in FILES}
    - {"cardrules.__main__"}
)

# The modules that the docs name. One with no `__all__` offers all that it defines.
PUBLIC_MODULES = [
    "cardrules",
    "cardrules.analysis",
    "cardrules.gym",
    "cardrules.options",
    "cardrules.play.events",
    "cardrules.report",
    "cardrules.simulation",
    "cardrules.testing",
    "cardrules.testing.machine",
    "cardrules.testing.strategies",
]
MODULES_IN_REFERENCE = [name for name in MODULES if "._" not in name]
PLUGIN_METHODS = ("rule_name", "write_rules")


@pytest.mark.parametrize("name", MODULES)
def test_examples_run(name, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.testmod(importlib.import_module(name), optionflags=flags).failed == 0


def public_things(module):
    if hasattr(module, "__all__"):
        things = {name: getattr(module, name) for name in module.__all__}
    else:
        things = {
            name: thing
            for name, thing in vars(module).items()
            if not name.startswith("_") and getattr(thing, "__module__", "") == module.__name__
        }
    return {
        name: thing
        for name, thing in things.items()
        if inspect.isclass(thing) or inspect.isroutine(thing)
    }


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_every_public_class_and_function_has_an_example(name):
    things = public_things(importlib.import_module(name))
    assert things
    assert [name for name, thing in things.items() if ">>>" not in (thing.__doc__ or "")] == []


def public_callables(module):
    """Each class and function, and each method that a class of this package defines."""
    for name, thing in public_things(module).items():
        if not thing.__module__.startswith("cardrules"):
            continue
        yield name, thing
        bases = thing.__mro__ if inspect.isclass(thing) else ()
        own = [base for base in bases if base.__module__.startswith("cardrules")]
        for member in {member for base in own for member in vars(base)}:
            method = getattr(thing, member, None)
            if not member.startswith("_") and callable(method):
                yield f"{name}.{member}", method


def documented_fields(kind):
    """A class's options, which have help, and its attributes that a docstring follows."""
    names = {field.name for field in option_fields(kind)}
    for base in kind.__mro__:
        if base.__module__.startswith("cardrules"):
            body = ast.parse(inspect.getsource(base)).body[0].body
            for statement, following in itertools.pairwise(body):
                if isinstance(statement, ast.AnnAssign) and isinstance(following, ast.Expr):
                    names.add(statement.target.id)
    return names


def takes_parameters_of_its_own(thing):
    if not inspect.isclass(thing):
        # A plugin's methods take the arguments that `Hooks` and the docs give them.
        is_in_plugin = thing.__module__.startswith("cardrules.variants.")
        is_asked = hasattr(thing, "cardrules_impl") or thing.__name__ in PLUGIN_METHODS
        return not (is_in_plugin and is_asked)
    if issubclass(thing, BaseException):
        return inspect.isfunction(thing.__init__)
    return not (issubclass(thing, enum.Enum) or Protocol in thing.__bases__)


def docstring_faults(thing):
    """The parameters that a docstring leaves out, and those that it gives but that do not exist."""
    docstring = inspect.getdoc(thing) or ""
    if ":meta private:" in docstring or not takes_parameters_of_its_own(thing):
        return []
    parameters = inspect.signature(thing).parameters
    taken = {name for name in parameters if name != "self" and not name.startswith("_")}
    given = set(re.findall(r"^:param (\w+): \S", docstring, re.MULTILINE))
    fields = documented_fields(thing) if inspect.isclass(thing) else set()
    return sorted((taken - given - fields) | (given - taken))


@pytest.mark.parametrize("name", MODULES_IN_REFERENCE)
def test_every_public_docstring_gives_just_its_parameters(name):
    callables = public_callables(importlib.import_module(name))
    assert {name: faults for name, thing in callables if (faults := docstring_faults(thing))} == {}


@pytest.mark.parametrize("name", HOOKS)
def test_every_hook_gives_just_its_parameters(name):
    assert docstring_faults(getattr(Hooks, name)) == []


def test_a_missing_or_stale_parameter_is_found():
    def deal(bet, seat):
        """Deal.

        :param bet: The bet.
        :param seats: The seats.
        """

    assert docstring_faults(deal) == ["seat", "seats"]
