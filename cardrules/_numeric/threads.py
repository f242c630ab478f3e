"""Solving several shoes at once. The solver's compiled loops let other threads run."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Shoe = TypeVar("_Shoe")
_Result = TypeVar("_Result")

_MOST_THREADS = 3
"""Nearly half of a solve is Python, so more threads would only wait, and take memory."""


def for_each_shoe(solve: Callable[[_Shoe], _Result], shoes: Iterable[_Shoe]) -> list[_Result]:
    """The results, in order. An error or Ctrl-C cancels the solves that have not begun.

    >>> for_each_shoe(abs, [-1, 2])
    [1, 2]
    """
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        return list(threads.map(solve, shoes))
