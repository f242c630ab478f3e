"""Shuffles that follow from a secret key and a number, so that seen cards predict nothing.

Both ways to shuffle take their chance from *tickets*: 64-bit numbers from SHAKE-256.
"""

import functools
import operator
import struct
from collections.abc import Iterator, Sequence
from hashlib import shake_256

from ._cards import Card


def _tickets(key: bytes, number: int, count: int) -> tuple[int, ...]:
    stream = shake_256(key + number.to_bytes(8, "little")).digest(8 * count)
    return _format_of(count).unpack(stream)


@functools.lru_cache
def _format_of(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}Q")


def shuffle(cards: Sequence[Card], key: bytes, number: int) -> tuple[Card, ...]:
    """The cards, sorted by a ticket each."""
    tickets = list(map(float, _tickets(key, number, len(cards))))  # Floats sort faster.
    order = sorted(range(len(cards)), key=tickets.__getitem__)
    # An `itemgetter` is several times as fast as a loop, but gives no tuple of one.
    return operator.itemgetter(*order)(cards) if len(order) > 1 else tuple(cards)


class LazyShuffle:
    """A Fisher-Yates shuffle that is carried only as far as its cards are wanted.

    It starts from the cards in sorted order, so it does not depend on the shuffle before it, which
    is then never finished.
    """

    __slots__ = ("_key", "_number", "_sorted", "_top")
    _sorted: tuple[Card, ...]

    def __init__(self, cards: "tuple[Card, ...] | LazyShuffle", key: bytes, number: int) -> None:
        if isinstance(cards, LazyShuffle):
            self._sorted = cards._sorted
        else:
            self._sorted = tuple(sorted(cards, key=lambda card: card._face.index))
        self._key = key
        self._number = number
        self._top: tuple[Card, ...] = ()

    def top(self, count: int) -> tuple[Card, ...]:
        """The first `count` cards or more, or else all of them."""
        cards = self._sorted
        left = len(cards)
        count = min(count, left)
        if count <= len(self._top):
            return self._top
        # A drawn card's place is filled by the last card left. `moved` records only those places.
        moved: dict[int, int] = {}
        top = []
        for ticket in _tickets(self._key, self._number, count):
            place = ticket % left
            left -= 1
            top.append(cards[moved.get(place, place)])
            moved[place] = moved.get(left, left)
        self._top = drawn = tuple(top)
        return drawn

    def __len__(self) -> int:
        return len(self._sorted)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.top(len(self)))
