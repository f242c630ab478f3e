"""What both kernels compile in: the random bits, and the count."""

from typing import Any

import numpy as np

from .._numeric.jit import inlined
from ..analysis._counting import DECK, HALF_DECK, ROUNDINGS
from ._kernel_records import Counting, Lanes, TrueCount

_TRUNCATED = ROUNDINGS.index("truncated")
_NEAREST = ROUNDINGS.index("nearest")


@inlined
def choose(mask: Any, if_set: Any, otherwise: Any) -> Any:
    """Choose by a mask. An `if` would become a branch or a masked store, and both are slow."""
    return (if_set & mask) | (otherwise & ~mask)


@inlined
def generate(lanes: Lanes, generators: Any) -> None:
    """One step of the first SFC64 generators. That is Chris Doty-Humphrey's, as in NumPy."""
    for generator in range(generators):
        a = lanes.a[generator]
        b = lanes.b[generator]
        c = lanes.c[generator]
        counter = lanes.counter[generator]
        word = a + b + counter
        lanes.words[generator] = word
        lanes.a[generator] = b ^ (b >> np.uint64(11))
        lanes.b[generator] = c + (c << np.uint64(3))
        lanes.c[generator] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
        lanes.counter[generator] = counter + np.uint64(1)


@inlined
def unrounded(running: int, unseen: int, true_count: TrueCount) -> np.float64:
    """As `Count.unrounded`. Whole numbers are divided only once, so comparisons are exact."""
    judged = max(np.float64(unseen), 1.0)
    if true_count.half_decks:
        judged = max(np.floor((judged + HALF_DECK / 2 + 0.5) * (1 / HALF_DECK)), 1.0) * HALF_DECK
    if not true_count.per_deck:
        judged = np.float64(DECK)
    return np.float64(running) * DECK / (judged * true_count.scale)


@inlined
def count_place(running: int, unseen: int, counting: Counting) -> np.int32:
    """The place of the count that a bet goes by, among those that can come up."""
    true_count = counting.for_bets
    lowest = np.float64(counting.lowest)
    highest = np.float64(counting.highest)
    count = unrounded(running, unseen, true_count)
    if true_count.rounding == _TRUNCATED:
        count = np.trunc(count)
    elif true_count.rounding == _NEAREST:
        count += 0.5
    # No count lies beyond the ends. This only guards the memory around the tally.
    return np.int32(min(max(np.floor(count), lowest), highest) - lowest)
