"""Every docstring's example runs, and every public class and function has one."""

import doctest
import importlib
import inspect
from pathlib import Path

import pytest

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
