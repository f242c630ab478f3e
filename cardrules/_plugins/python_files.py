"""Running a user's Python file as a module, and pickling the plugins that came of it."""

import importlib
import operator
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from .._files import read_text
from ..errors import PluginError, last_line_in
from .inspection import home_of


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


def run_file(path: str) -> ModuleType:
    """Run a Python file as a new module."""
    return _SourceFile(Path(path).absolute(), read_text(Path(path))).run(path)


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
    return _Call(run_file, (plugin.__file__,))


def _repeat(run: _SourceFile) -> _Call:
    return _Call(_module_from, (str(run.file), run.source, run.package))
