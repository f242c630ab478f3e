"""Sets of hands or up-cards, and how a fact cuts one into parts."""

import functools
import itertools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._numeric.jit import Array
from .domains import Hands, ShownCards

_FEW_GROUPS = 3

Domain = Hands | ShownCards
Fact = tuple[str, Any]
"""A fact's name, and the place of the card that it is of, or None."""


class Rows:
    """Some rows of a domain: all of them, unless `index` picks some."""

    __slots__ = ("_cuts", "_example", "domain", "index", "shared")

    def __init__(
        self, domain: Domain, index: Array | None = None, shared: dict[Fact, Hashable] | None = None
    ) -> None:
        self.domain = domain
        self.index = np.arange(len(domain)) if index is None else index
        self.shared = dict(domain.shared) if shared is None else shared
        """The facts that all the rows are known to share, with their values."""
        self._example: Any = None
        self._cuts: dict[Fact, Cut] = {}

    @property
    def example(self) -> Any:
        """The hand, or the up-cards, of the first row."""
        if self._example is None:
            self._example = self.domain.example(self.index.item(0))
        return self._example

    def cut(self, name: str, place: Any = None) -> "Cut":
        """How these rows differ in a fact."""
        fact = name, place
        cut = self._cuts.get(fact)
        if cut is None:
            cut = self._cuts[fact] = Cut(self, fact)
            if len(cut.values) == 1 and cut.lacking is None:
                self.shared[fact] = cut.values[0]
        return cut

    def by(self, name: str) -> list[tuple[Hashable, "Rows"]]:
        """Each value of a fact that none of these rows lacks, with the rows that have it."""
        if (name, None) in self.shared:
            return [(self.shared[name, None], self)]
        cut = self.cut(name)
        return list(zip(cut.values, cut.parts(tuple(range(len(cut.values)))), strict=True))

    def joined(self, parts: Sequence["Rows"]) -> "Rows":
        """Some parts of these rows, as one."""
        if len(parts) == 1:
            return parts[0]
        index = np.concatenate([part.index for part in parts])
        return (
            self if len(index) == len(self.index) else Rows(self.domain, index, dict(self.shared))
        )


class Cut:
    """The distinct `values` that a fact has in some rows, and any rows that are `lacking` it."""

    def __init__(self, rows: Rows, fact: Fact) -> None:
        # It keeps no link to `rows`, as a cycle would outlast the tables.
        self._domain = domain = rows.domain
        self._shared = rows.shared
        self._fact = fact
        self._index = rows.index
        self.lacking: Rows | None = None
        lacks = domain.lacks(*fact, rows.index)
        if lacks is not None and lacks.any():
            self.lacking = Rows(domain, rows.index[lacks])
            self._index = rows.index[~lacks]

        codes, value_of = domain.column(*fact)
        self._codes = codes.take(self._index).astype(np.intp, copy=False)
        self._used = np.bincount(self._codes).nonzero()[0]
        self.values = list(map(value_of, self._used.tolist()))
        self._examples: dict[int, Any] = {}
        self._parts: dict[tuple[int, ...], list[Rows]] = {}

    @functools.cached_property
    def _firsts(self) -> list[int]:
        by_code = np.empty(self._used.item(-1) + 1, np.intp)
        by_code[self._codes[::-1]] = self._index[::-1]
        firsts: list[int] = by_code.take(self._used).tolist()
        return firsts

    def example(self, number: int) -> Any:
        """The hand, or the up-cards, of the first row that has `values[number]`."""
        if number not in self._examples:
            self._examples[number] = self._domain.example(self._firsts[number])
        return self._examples[number]

    def parts(self, groups: tuple[int, ...]) -> list[Rows]:
        """The rows of each group, where `values[number]` is in `groups[number]`."""
        if groups not in self._parts:
            self._parts[groups] = self._grouped(groups) if groups else []
        return self._parts[groups]

    def _grouped(self, groups: tuple[int, ...]) -> list[Rows]:
        count = max(groups) + 1
        # NumPy sorts 16-bit numbers in linear time.
        by_code = np.empty(self._used.item(-1) + 1, np.int16 if count < 1 << 15 else np.int32)
        by_code[self._used] = groups
        group = by_code.take(self._codes)
        if count <= _FEW_GROUPS:
            indices = [self._index.compress(group == number) for number in range(count)]
        else:
            index = self._index.take(group.argsort(kind="stable"))
            bounds = itertools.accumulate(np.bincount(group).tolist(), initial=0)
            indices = [index[low:high] for low, high in itertools.pairwise(bounds)]
        parts = [Rows(self._domain, index, dict(self._shared)) for index in indices]
        if len(parts) == len(groups):
            for part, value in zip(parts, self.values, strict=True):
                part.shared[self._fact] = value
        return parts
