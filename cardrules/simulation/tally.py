"""What a run of rounds came to, in a form that adds up exactly.

A tally knows no bet. Every net is for an opening bet of 1, before any first-card raise, and every
figure is kept by the count that its round began at (0 where nothing is counted). So one tally can
be priced under any ramp, and rounds that are only watched can be left out afterwards.

Rounds of one shoe are not independent, so errors come from the spread between *batches*: sets of
rounds that share no shoe with each other. Two batches added together are a batch too, so a long
run adds its new batches to its old ones in turn, and memory does not grow with the rounds.
"""

from collections import Counter
from fractions import Fraction
from typing import Any

import attrs
import numpy as np

from ..analysis.jit import Array
from ..hooks import Outcome
from ..referee import Reason

ROUNDS, NET, SQUARED_NET, FIRST_SIDE_BET = range(4)
"""A batch's sums, at each count. After the main bet's comes the net of each side bet, at a stake
of 1, in the order that they were staked."""

MOST_BATCHES = 512


@attrs.frozen
class Tally:
    """Rounds, hands and side bets, each by the count that the round began at.

    >>> one = Tally(rounds=Counter({(0, Fraction(1)): 2}))
    >>> (one + one).rounds
    Counter({(0, Fraction(1, 1)): 4})
    """

    rounds: Counter[tuple[int, Fraction]] = attrs.Factory(Counter)
    """By count and the net of the main bet, with its insurance."""
    hands: Counter[tuple[int, Outcome, Reason]] = attrs.Factory(Counter)
    side_bets: Counter[tuple[int, str, str | None]] = attrs.Factory(Counter)
    """By count, name, and the line that paid or None for a loss. A stake returned by a void round
    is not here."""
    batches: Array = attrs.field(
        factory=lambda: np.zeros((0, 1, FIRST_SIDE_BET)), eq=attrs.cmp_using(np.array_equal)
    )
    """Floats, by batch, count and sum. The counts are `COUNTS`, or with no counting only 0."""
    batches_played: int = attrs.Factory(lambda self: len(self.batches), takes_self=True)
    """How many there were, before any were added together."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            _sum(self.rounds, other.rounds),
            _sum(self.hands, other.hands),
            _sum(self.side_bets, other.side_bets),
            self._with_batches(other.batches),
            self.batches_played + len(other.batches),
        )

    def _with_batches(self, new: Array) -> Array:
        if not len(new):
            return self.batches
        played = self.batches_played + len(new)
        batches = np.zeros((min(played, MOST_BATCHES), *new.shape[1:]))
        if self.batches_played:
            batches[: len(self.batches)] = self.batches
        for number, batch in enumerate(new, self.batches_played):
            batches[number % MOST_BATCHES] += batch
        return batches


def _sum(one: Counter[Any], other: Counter[Any]) -> Counter[Any]:
    """As `one + other`, which would hash every key, and so every fraction, twice as often."""
    total = one.copy()
    total.update(other)
    return total
