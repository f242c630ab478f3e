"""Importing the parts that need optional dependencies."""

import importlib.util

from .errors import MissingExtraError

_NEEDS = {
    "analysis": ("numpy", "numba", "matplotlib"),
    "cluster": ("numpy", "numba", "distributed"),
    "web": ("numpy", "numba", "starlette", "uvicorn"),
}


def require(extra: str) -> None:
    """Say how to install an extra, unless it is installed."""
    for package in _NEEDS[extra]:
        if importlib.util.find_spec(package) is None:
            raise MissingExtraError(
                f"This needs {package}, from cardrules' {extra} extra. In a clone of cardrules, "
                f'run: pip install -e ".[{extra}]"'
            )
