"""The table kernel's passes over the lanes that are still playing.

Those lanes are kept as bits, one for each. A list of their numbers would be slower: each write to
it would wait for a card to be looked up, and hold up the next lane.

The terms are defined at the top of `kernel`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ..._numeric.jit import inlined
from .._kernel_records import Lanes
from .records import LANES, WORD

_ONE = np.uint64(1)


@inlined
def begin_passes(lanes: Lanes) -> np.uint64:
    """Have each lane play whose `plays` is set. Returns how many do."""
    for word in range(LANES // WORD):
        bits = np.uint64(0)
        for bit in range(WORD):
            lane = np.uint64(word * WORD + bit)  # A signed index would not vectorise.
            bits |= np.uint64(lanes.plays[lane]) << np.uint64(bit)
        lanes.playing[word] = bits
    playing = np.uint32(0)
    for number in range(LANES):
        playing = np.uint32(playing + lanes.plays[number])
    return np.uint64(playing)


@inlined
def make_pass(lanes: Lanes, step: Callable[..., Any], place: Any, given: Any) -> np.uint64:
    """Call `step(lanes, lane, place, *given)` for each lane that is playing, in order.

    `place` is that of the lane's random bits, and rises by one for each lane. A step returns
    whether its lane plays on, and this returns how many do.
    """
    playing = np.uint64(0)
    for word in range(LANES // WORD):
        to_visit = lanes.playing[word]
        kept = np.uint64(0)
        while to_visit:
            bit = trailing_zeros(to_visit)
            to_visit &= to_visit - _ONE
            lane = np.uint64(word * WORD) + bit
            plays_on = np.uint64(step(lanes, lane, place, *given))
            kept |= plays_on << bit
            playing += plays_on
            place += _ONE
        lanes.playing[word] = kept
    return playing
