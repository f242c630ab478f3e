"""What both kernels' chunks begin with, and reading the counters that they end with.

A chunk's cards depend only on the seed and its number, so any worker may play it.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from ._hand_automata import KernelLimitError
from ._kernel_records import NOT_TALLIED, Counting
from ._staked_bets import SideLines

BATCHES = 64
"""The most that one chunk has."""
MAX_COUNTERS = 2**29

_FEWER_BATCHES = 16
_LARGE_CHUNK = 2**22
_CACHE_LINE = 64


def batches_for(counting: Counting, rounds: int) -> int:
    """Counters by count are many, so a large chunk has fewer batches, to keep them in the cache."""
    return _FEWER_BATCHES if counting.counts and rounds >= _LARGE_CHUNK else BATCHES


def require_few_counters(counting: Counting, at_a_count: int) -> None:
    if (counting.highest - counting.lowest + 1) * at_a_count > MAX_COUNTERS:
        raise KernelLimitError(
            f"The count can run from {counting.lowest:,} to {counting.highest:,}, so its results "
            f"need over {MAX_COUNTERS:,} counters, the kernel's limit."
        )


def lanes_for(record: np.dtype[Any], seed: int, chunk: int, rounds: int) -> Array:
    """The lanes' memory, with the rounds shared out and generators seeded by `SeedSequence`."""
    space = np.zeros(record.itemsize + _CACHE_LINE, np.uint8)
    first = -space.ctypes.data % _CACHE_LINE
    memory = space[first : first + record.itemsize].view(record)
    generators = memory["a"].size
    words = np.random.SeedSequence(seed, spawn_key=(chunk,)).generate_state(3 * generators, "u8")
    memory["a"], memory["b"], memory["c"] = words.reshape(3, generators)
    lanes = memory["to_play"].size
    memory["to_play"] = (rounds + np.arange(lanes)[::-1]) // lanes
    return memory


def read_side_bets(
    bets: Sequence[SideLines], counters: Array, counts: range
) -> tuple[Counter[tuple[int, str, str | None]], list[Array]]:
    """From counters by count, batch and outcome: the lines, and each bet's batches of nets."""
    counters[:, :, NOT_TALLIED] = 0
    lines: Counter[tuple[int, str, str | None]] = Counter()
    sums = []
    outcomes = NonZeroCounters(counters, counts)
    for bet in bets:
        is_followed = bet.stake.is_followed_at
        found = outcomes.by_count([(bet.stake.name, line) for line in bet.lines])
        lines.update({key: times for key, times in found.items() if is_followed(key[0])})
        followed = np.array(list(map(is_followed, counts)))
        sums.append(outcomes.by_batch(np.array(bet.nets, float)) * followed)
    return lines, sums


class NonZeroCounters:
    """The cells of one of the kernel's counters that are not 0, which with a count are few."""

    def __init__(self, counters: Array, counts: range) -> None:
        self._counts = counts
        _, self._batches, columns = counters.shape
        places = np.flatnonzero(counters.ravel() != 0)
        self._times = counters.ravel()[places]
        self._row, self._column = np.divmod(places, max(columns, 1))

    def by_batch(self, weights: Array) -> Array:
        """By batch and count, the sum of each column's weight times its counter."""
        rows = len(self._counts) * self._batches
        sums = np.bincount(self._row, self._times * weights[self._column], rows)
        return sums.reshape(-1, self._batches).T

    def by_count(self, keys: Sequence[tuple[Hashable, ...] | None]) -> Counter[Any]:
        """The sums by count and then each column's key. A column with no key is left out."""
        distinct = Numbering(keys)
        key_of = np.array([distinct.number(key) for key in keys], np.int64)
        level = self._row // self._batches
        sums = np.bincount(level * len(distinct) + key_of[self._column], self._times)
        found: Counter[Any] = Counter()
        for place in np.flatnonzero(sums).tolist():
            at, number = divmod(place, len(distinct))
            if key := distinct[number]:
                found[self._counts[at], *key] = int(sums[place])
        return found
