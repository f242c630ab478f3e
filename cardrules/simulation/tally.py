"""What a run of rounds came to, in a form that adds up exactly."""

from collections import Counter
from fractions import Fraction

import attrs
import numpy as np

from ..analysis.jit import Array
from ..hooks import Outcome
from ..referee import Reason


@attrs.define
class Tally:
    """Rounds by their count and net in opening bets, and hands by how they came out.

    Rounds of one shoe are not independent, so errors come from `batches`, which share no shoe.
    `products` sums the outer products of each batch's (winnings, bets, rounds).
    """

    rounds: Counter[tuple[int, Fraction]] = attrs.Factory(Counter)
    hands: Counter[tuple[Outcome, Reason]] = attrs.Factory(Counter)
    batches: int = 0
    products: Array = attrs.field(
        factory=lambda: np.zeros((3, 3)), eq=attrs.cmp_using(np.array_equal)
    )

    def add_batches(self, sums: Array) -> None:
        self.batches += len(sums)
        # Not a matrix product, whose rounding would depend on the machine's BLAS.
        self.products += (sums[:, :, None] * sums[:, None, :]).sum(axis=0)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.rounds + other.rounds,
            self.hands + other.hands,
            self.batches + other.batches,
            self.products + other.products,
        )
