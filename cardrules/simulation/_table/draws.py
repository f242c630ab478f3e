"""The table kernel's shoes: shuffles, fair picks, and refills.

The terms are defined at the top of `kernel`.
"""

from typing import Any

import numpy as np

from ..._numeric.jit import Array, inlined
from .._kernel_parts import count_place, generate
from .._kernel_records import Counting, Lanes
from .records import GENERATORS, LANES, TableShoe

_ONE = np.uint64(1)
_HALF_WORD = np.uint64(32)


@inlined
def begin_rounds(lanes: Lanes, shoe: TableShoe, counting: Counting, batches: int) -> None:
    """Shuffle where that is due, and point each lane at the counters' row for its count."""
    size = np.uint32(len(shoe.cards))
    initial = np.int32(counting.initial)
    for lane in range(LANES):
        shuffles = _is_due(lanes, shoe, lane)
        lanes.first_left[lane] = size if shuffles else lanes.left[lane]
        lanes.first_running[lane] = initial if shuffles else lanes.running[lane]
    # In one loop these would compile to masked stores, which are slow without AVX-512.
    for lane in range(LANES):
        lanes.left[lane] = lanes.first_left[lane]
        lanes.running[lane] = lanes.first_running[lane]
        lanes.spent[lane] = lanes.void[lane] = False
    if counting.counts:
        for lane in range(LANES):
            lanes.count[lane] = count_place(lanes.running[lane], lanes.left[lane], counting)
    for lane in range(LANES):
        lanes.row[lane] = np.uint32(lanes.count[lane] * np.uint32(batches)) + lanes.batch[lane]


@inlined
def _is_due(lanes: Lanes, shoe: TableShoe, lane: int) -> Any:
    return lanes.spent[lane] | (lanes.left[lane] <= np.uint32(shoe.reserve))


@inlined
def unused_bits(lanes: Lanes, wanted: np.uint64) -> np.uint64:
    """The first of so many places whose bits are new."""
    if lanes.unused < wanted:
        generate(lanes, GENERATORS)
        lanes.unused = LANES
    lanes.unused -= wanted
    return np.uint64(lanes.unused)


@inlined
def _below(lanes: Lanes, place: Any, bound: np.uint64) -> np.uint64:
    """A fair number below `bound`, by Lemire's method."""
    product = np.uint64(lanes.bits[place]) * bound
    while np.uint32(product) < (_ONE << _HALF_WORD) % bound:
        generate(lanes, GENERATORS)
        product = np.uint64(lanes.bits[place]) * bound
    return np.uint64(product >> _HALF_WORD)


@inlined
def _careful_pick(lanes: Lanes, cards: Array, initial: int, lane: Any, place: Any) -> np.uint64:
    """The place of a card, where the shoe may be empty or a quick pick unfair. Both are rare."""
    if not lanes.left[lane]:
        lanes.left[lane] = _refill(lanes, cards, initial, lane)
    return _below(lanes, place, np.uint64(lanes.left[lane]))


@inlined
def draw(lanes: Lanes, cards: Array, initial: int, lane: Any, place: Any) -> Any:
    """The symbol of a card from a lane's shoe, picked by the bits in one place."""
    left = np.uint64(lanes.left[lane])
    product = np.uint64(lanes.bits[place]) * left
    pick = product >> _HALF_WORD
    if np.uint32(product) <= left:
        pick = _careful_pick(lanes, cards, initial, lane, place)
        left = np.uint64(lanes.left[lane])
    lanes.left[lane] = left - _ONE
    top = np.uint64(lanes.top[lane])
    return _swap(cards, top + pick, top + left - _ONE)


@inlined
def _swap(cards: Array, picked_at: Any, last_at: Any) -> Any:
    """Move a picked card behind those that are left, and return it."""
    all_cards = cards.flat
    card = all_cards[picked_at]
    all_cards[picked_at] = all_cards[last_at]
    all_cards[last_at] = card
    return card


@inlined
def draw_in_every_lane(lanes: Lanes, cards: Array, initial: int) -> None:
    """As `draw`, to `symbol`."""
    unused_bits(lanes, np.uint64(LANES))
    needs_care = False
    for lane in range(LANES):
        left = lanes.left[lane]
        product = np.uint64(lanes.bits[lane]) * np.uint64(left)
        lanes.entry[lane] = lanes.top[lane] + np.uint32(product >> _HALF_WORD)
        needs_care |= np.uint32(product) <= left
    if needs_care:
        for lane in range(LANES):
            lanes.entry[lane] = lanes.top[lane] + _careful_pick(lanes, cards, initial, lane, lane)
    for lane in range(LANES):
        lanes.left[lane] -= 1
        lanes.last_at[lane] = lanes.top[lane] + lanes.left[lane]
    for lane in range(LANES):
        lanes.symbol[lane] = _swap(cards, lanes.entry[lane], lanes.last_at[lane])


@inlined
def _refill(lanes: Lanes, cards: Array, initial: int, lane: Any) -> np.uint64:
    """Put the discards back in an empty shoe, and return how many cards it then has.

    With no discards the round is void. It is played out all the same, with one card over and over.
    """
    size = cards.shape[1]
    discards = size - lanes.first_left[lane]
    lanes.void[lane] = lanes.spent[lane] | (not discards)
    lanes.spent[lane] = True
    if lanes.void[lane]:
        return _ONE
    for place in range(size // 2):
        mirror = size - 1 - place
        cards[lane, place], cards[lane, mirror] = cards[lane, mirror], cards[lane, place]
    lanes.running[lane] += initial - lanes.first_running[lane]
    return np.uint64(discards)


@inlined
def end_rounds(lanes: Lanes, shoe: TableShoe) -> bool:
    """Count the round as played or skipped. Returns whether any lane has more to play."""
    playing = skipping = False
    for lane in range(LANES):
        lanes.shoes[lane] += lanes.counted[lane] & _is_due(lanes, shoe, lane)
        lanes.to_play[lane] -= np.int32(lanes.counted[lane])
        playing |= lanes.to_play[lane] > 0
        skipping |= lanes.to_skip[lane] > 0
    if skipping:
        unused_bits(lanes, np.uint64(LANES))
        for lane in range(LANES):
            if lanes.to_skip[lane] and _is_due(lanes, shoe, lane):
                lanes.to_skip[lane] = _below(lanes, lane, np.uint64(shoe.most_rounds))
            elif lanes.to_skip[lane]:
                lanes.to_skip[lane] -= 1
    return playing
