"""Remembering the dealer's chances by shoe, since splits come to many of the same shoes."""

from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array, compiled
from .._tables import Summaries
from .dealer import DealerChances, aligned_table
from .kernels import Removals, Visits

_FULLEST = 0.8
"""The most of its slots that the hash table fills."""


class ShoeTable(NamedTuple):
    """A hash table that gives each shoe a row, by its key."""

    slots: Array
    """Each holds a row, or 0 if it is empty. No shoe has row 0."""
    keys: Array
    """By row."""


class ChanceCache:
    """The dealer's `chances` for at least `room` shoes, a row for each."""

    def __init__(self, dealer: DealerChances, summaries: Summaries, room: int) -> None:
        self._dealer = dealer
        self._summaries = summaries
        # A power of two, so that a key's low bits pick its slot.
        slots = 1 << int(room / _FULLEST).bit_length()
        most = int(slots * _FULLEST)
        self.chances = aligned_table(most, dealer.width)
        self._table = ShoeTable(np.empty(slots, np.int32), np.empty(most, np.uint64))
        self._clear()

    def _clear(self) -> None:
        self._table.slots.fill(0)
        self._count = 1

    def rows(self, removals: Removals, visits: Visits) -> Array:
        """Each visit's row, which holds until the next call."""
        if self._count + len(visits.node) >= len(self.chances):
            self._clear()  # Every visit may need a new row, and none may be dropped midway.
        summaries = self._summaries
        rows = np.empty_like(visits.node)
        new = np.empty_like(visits.node)
        had = self._count
        try:
            count = find_shoes(visits, removals.key, summaries.key, self._table, had, rows, new)
            removal = visits.removal.take(new[: count - had])
            held = visits.held.take(new[: count - had])
            chances = self.chances[had:count]
            self._dealer.fill(removals.up, removals.shoes, removal, summaries.counts, held, chances)
        except BaseException:  # Ctrl-C must not leave keys without their rows.
            self._clear()
            raise
        self._count = count
        return rows


@compiled
def find_shoes(
    visits: Visits,
    removal_keys: Array,
    summary_keys: Array,
    table: ShoeTable,
    count: int,
    rows: Array,
    new: Array,
) -> int:
    """Look up each visit's shoe in a table that has `count` rows, adding those that it lacks.

    `rows` gets each visit's row, and `new` gets the visits that added one. Returns how many rows
    the table now has.
    """
    mask = np.uint64(len(table.slots) - 1)
    had = count
    for visit in range(len(rows)):
        key = (
            removal_keys[np.uint32(visits.removal[visit])]
            + summary_keys[np.uint32(visits.held[visit])]
        )
        slot = key & mask
        while table.slots[slot] and table.keys[np.uint32(table.slots[slot])] != key:
            slot = (slot + np.uint64(1)) & mask
        if not table.slots[slot]:
            table.slots[slot] = count
            table.keys[count] = key
            new[count - had] = visit
            count += 1
        rows[visit] = table.slots[slot]
    return count
