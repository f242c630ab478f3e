"""Every hand by card values alone, whatever the rules. A shape is a multiset of values."""

import functools
from typing import NamedTuple

import numpy as np

from ...hands import BEST_TOTAL, evaluate
from ..jit import Array

VALUES = np.arange(1, 11)
_BITS = 5


class Shapes(NamedTuple):
    """Columns by shape. The empty shape is first, and the bust ones follow the `live` others."""

    live: int
    counts: Array
    child: Array
    """The shape after a card of each value, for the live shapes."""
    size: Array
    hard: Array
    total: Array
    soft: Array
    bust: Array

    def values(self, shape: int) -> tuple[int, ...]:
        return _values(shape)


@functools.cache
def _values(shape: int) -> tuple[int, ...]:
    return tuple(np.repeat(VALUES, shapes().counts[shape]).tolist())


@functools.cache
def shapes() -> Shapes:
    shifts = _BITS * (VALUES - 1)
    live, bust = [np.zeros(1, np.int64)], []
    while len(live[-1]):
        grown = np.unique(live[-1][:, None] + (1 << shifts))
        over = ((grown[:, None] >> shifts) % 2**_BITS) @ VALUES > BEST_TOTAL
        live.append(grown[~over])
        bust.append(grown[over])
    keys = np.concatenate(live + bust)
    live_count = sum(map(len, live))

    order = np.argsort(keys)
    child = order[np.searchsorted(keys, keys[:live_count, None] + (1 << shifts), sorter=order)]
    counts = (keys[:, None] >> shifts) % 2**_BITS
    hard = counts @ VALUES
    by_ace = np.array([[evaluate([h]), evaluate([1, h - 1])] for h in range(hard.max() + 1)])
    total, soft = by_ace[hard, np.minimum(counts[:, 0], 1)].T
    columns = (counts.sum(axis=1), hard, total, soft, total > BEST_TOTAL)
    return Shapes(
        live_count,
        counts.astype(np.int8),
        child.astype(np.int32),
        *(column.astype(np.int32) for column in columns),
    )
