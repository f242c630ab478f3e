"""Plugins that are Python files."""

import os
import sys
from pathlib import Path
from types import ModuleType

from ..errors import InputError, PluginError, last_line_in
from ..files import read_text


def load_plugin(path: str | os.PathLike[str]) -> ModuleType:
    """Run a file of `@hookimpl` functions, and return it as a plugin."""
    file = Path(path).absolute()
    if file.suffix.lower() == ".toml":
        raise InputError(f"{path} is a variant file, not a plugin. Give it as the game.")
    source = read_text(Path(path))

    # The prefix keeps a file named random.py from hiding the real one; dataclasses need the entry.
    module = ModuleType(f"_cardrules_plugins.{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        line = last_line_in(str(file), error)
        place = f"{path}, line {line}" if line else path
        raise PluginError(
            f"The plugin {place} raised {type(error).__name__}: {error}",
            file.stem,
        ) from error
    return module
