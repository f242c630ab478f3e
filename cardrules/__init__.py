"""Write a rule once, as a hook: play it, test it, solve it and simulate it.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a command pays
only for what it needs. A module whose name begins with an underscore is internal.
"""

import os
from typing import Any

import lazy_loader

from .errors import MissingExtraError, require_extra

_import_name, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)

# Leaving out the names that need the analysis extra keeps `import *` quick.
_NOT_BY_STAR = ("Count", "compare", "read_chart", "simulate", "solve", "play")
__all__ = [name for name in _names if name not in _NOT_BY_STAR]

# Git checks the link cardrules/variants out as a plain file where links are off, as on Windows.
if os.path.isfile(os.path.join(__path__[0], "variants")):
    __path__.append(os.path.dirname(__path__[0]))


def __getattr__(name: str) -> Any:
    try:
        globals()[name] = _import_name(name)
    except MissingExtraError:
        # The name still imports, so that a program which never calls it runs without the extra.
        return lambda *_, **__: require_extra("analysis")
    return globals()[name]
