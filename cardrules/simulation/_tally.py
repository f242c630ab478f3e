"""What a run of rounds came to, in a form that adds up exactly.

A tally knows no ramp. Every net is for an opening bet of 1 on each of the player's hands, before
any raise, and every figure is kept by the count that its round began at (0 where nothing is
counted). So one tally can be priced under any ramp, and rounds that are only watched can be left
out afterwards.

Rounds of one shoe are not independent, so errors come from the spread between *batches*: sets of
rounds that share no shoe with each other. Two batches added together are a batch too, so a long
run adds its new batches to its old ones in turn, and memory does not grow with the rounds.
"""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
import numpy as np

from .._hooks import Outcome
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._referee import Reason
from ..amounts import Exact

ROUNDS, NET, SQUARED_NET, FIRST_SIDE_BET = range(4)
"""A batch's sums, at each count. After the main bet's comes the net of each side bet, at a stake
of 1 on each spot, in the order that they were staked."""

MOST_BATCHES = 512

_SAME_ARRAY = attrs.cmp_using(np.array_equal)


@attrs.frozen
class JointTally:
    """Rounds by their count, their main net and the side bets' money, all three together.

    There can be a hundred thousand such entries, too many to add up as a `Counter` for each chunk.
    """

    labels: tuple[tuple[Any, ...], ...] = ((), (), ())
    """The counts, the nets and what all the side bets won at their own stakes."""
    places: Array = attrs.field(factory=lambda: np.zeros((3, 0), np.int64), eq=_SAME_ARRAY)
    """For each of those three, every entry's place among its labels."""
    times: Array = attrs.field(factory=lambda: np.zeros(0, np.int64), eq=_SAME_ARRAY)

    @classmethod
    def of(cls, rounds: Mapping[tuple[int, Exact, Exact], int]) -> "JointTally":
        """With one entry for each key."""
        labels = tuple(tuple(key[part] for key in rounds) for part in range(3))
        places = np.tile(np.arange(len(rounds)), (3, 1))
        return cls(labels, places, np.array(list(rounds.values()), np.int64))

    def __add__(self, other: "JointTally") -> "JointTally":
        if not len(other.times):
            return self
        labels = []
        places = []
        for part in range(3):
            numbering: Numbering[Any] = Numbering()
            renumbered = []
            for each in (self, other):
                numbers = np.array([numbering.number(label) for label in each.labels[part]], int)
                renumbered.append(numbers[each.places[part]])
            labels.append(tuple(numbering))
            places.append(np.concatenate(renumbered))

        shape = tuple(map(len, labels))
        entries, which = np.unique(np.ravel_multi_index(places, shape), return_inverse=True)
        times = np.bincount(which, np.concatenate([self.times, other.times])).astype(np.int64)
        return JointTally(tuple(labels), np.array(np.unravel_index(entries, shape)), times)

    def entries(self) -> Iterator[tuple[int, int, int, int]]:
        """Each entry's three places among the `labels`, and its number of rounds."""
        return zip(*self.places.tolist(), self.times.tolist(), strict=True)


@attrs.frozen(slots=False)
class Tally:
    """Rounds, hands and side bets, each by the count that the round began at."""

    rounds: Counter[tuple[int, Exact]] = attrs.Factory(Counter)
    """By count and the net of the main bet, with its insurance."""
    hands: Counter[tuple[int, Outcome, Reason]] = attrs.Factory(Counter)
    side_bets: Counter[tuple[int, str, str | None]] = attrs.Factory(Counter)
    """By count, name, and the line that paid or None for a loss. A stake returned by a void round
    is not here."""
    joint: JointTally = attrs.Factory(JointTally)
    """It is empty unless there are side bets."""
    batches: Array = attrs.field(factory=lambda: np.zeros((0, 0, FIRST_SIDE_BET)), eq=_SAME_ARRAY)
    """Floats, by batch, place among the `counts`, and sum."""
    batches_played: int = attrs.Factory(lambda self: len(self.batches), takes_self=True)
    """How many there were, before any were added together."""
    shoes: int = 0
    """How many of the rounds were the last of a shoe."""

    @functools.cached_property
    def counts(self) -> tuple[int, ...]:
        """Those that any round began at, from the lowest up."""
        return tuple(sorted({count for count, _ in self.rounds}))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            _sum(self.rounds, other.rounds),
            _sum(self.hands, other.hands),
            _sum(self.side_bets, other.side_bets),
            self.joint + other.joint,
            self._with_batches(other),
            self.batches_played + len(other.batches),
            self.shoes + other.shoes,
        )

    def _with_batches(self, other: "Tally") -> Array:
        if not len(other.batches):
            return self.batches
        counts = sorted({*self.counts, *other.counts})
        played = self.batches_played + len(other.batches)
        batches = np.zeros((min(played, MOST_BATCHES), len(counts), other.batches.shape[2]))
        if self.batches_played:
            batches[: len(self.batches), np.searchsorted(counts, self.counts)] = self.batches
        places = np.searchsorted(counts, other.counts)
        for number, batch in enumerate(other.batches, self.batches_played):
            batches[number % MOST_BATCHES, places] += batch
        return batches


def _sum(one: Counter[Any], other: Counter[Any]) -> Counter[Any]:
    """As `one + other`, which would hash every key, and so every fraction, twice as often."""
    total = one.copy()
    total.update(other)
    return total
