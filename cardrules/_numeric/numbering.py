"""Giving things numbers, so that arrays can hold them."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

import numpy as np

from .jit import Array

T = TypeVar("T", bound=Hashable)


class Numbering(Generic[T]):
    """Distinct things, numbered in the order that they were first seen."""

    def __init__(self, things: Iterable[T] = ()) -> None:
        self._things: list[T] = []
        self._numbers: dict[T, int] = {}
        for thing in things:
            self.number(thing)

    def number(self, thing: T) -> int:
        """The thing's number, which is a new one if it has none yet."""
        count = len(self._things)
        number = self._numbers.setdefault(thing, count)
        if number == count:
            self._things.append(thing)
        return number

    def find(self, thing: T) -> int | None:
        """The thing's number, if it has one."""
        return self._numbers.get(thing)

    def since(self, number: int) -> list[T]:
        """The things from this number on."""
        return self._things[number:]

    def __getitem__(self, number: int) -> T:
        return self._things[number]

    def __iter__(self) -> Iterator[T]:
        """The things, with any that are added on the way."""
        return iter(self._things)

    def __len__(self) -> int:
        return len(self._things)


def distinct_keys(keys: Array) -> tuple[Array, Array]:
    """The distinct numbers among some small ones, in order, and which of them each is.

    It does as `np.unique` does, but needs no sort. No key may be negative.

    >>> distinct_keys(np.array([7, 2, 7]))
    (array([2, 7]), array([1, 0, 1]))
    """
    is_used = np.zeros(int(keys.max(initial=0)) + 1, bool)
    is_used[keys] = True
    distinct = is_used.nonzero()[0]
    place = np.empty(len(is_used), np.intp)
    place[distinct] = np.arange(len(distinct))
    return distinct, place.take(keys)


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows of an array, and which of them each row is."""
    # Rows are compared as bytes, which is many times faster than `unique` along an axis.
    rows = np.ascontiguousarray(rows)
    whole = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1])))[:, 0]
    _, first, which = np.unique(whole, return_index=True, return_inverse=True)
    return rows[first], which
