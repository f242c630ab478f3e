"""Hypothesis' entry point, which lets `st.from_type` draw this package's types.

Every program that imports Hypothesis runs it, so it loads no more of either package. A type is
registered once its own module and Hypothesis are both in use, whichever of them comes first.
"""

import importlib
import sys
from typing import Any, TypeVar

T = TypeVar("T", bound=type)

_unregistered: list[type] = []


def has_strategy(kind: T) -> T:
    """Marks a class that `testing.strategies` can draw."""
    _unregistered.append(kind)
    if "hypothesis" in sys.modules:
        register()
    return kind


def register() -> None:
    """Tell Hypothesis of the marked classes that have been defined so far."""
    while _unregistered:
        from hypothesis.strategies import register_type_strategy

        register_type_strategy(_unregistered.pop(), _strategy_for)


def _strategy_for(kind: type) -> Any:
    return importlib.import_module("cardrules.testing.strategies")._BY_TYPE[kind]()
