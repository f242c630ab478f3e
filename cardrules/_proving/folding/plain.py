"""The values that a fold may hold: small, unchanging, and with nothing hidden in them."""

import enum
from collections.abc import Hashable
from fractions import Fraction
from types import NoneType
from typing import Any

from ..._cards import Card, Face, card_with, face_of

# A float is left out, since a sum of floats turns on their order.
_SCALARS = frozenset([NoneType, bool, int, str, Fraction])


class NoFoldError(Exception):
    """This step cannot be folded, so it is done card by card."""


def plain(value: Any) -> Any:
    """The value, if it is plain. A stand-in for a card is read in full, and becomes that card."""
    kind = type(value)
    if kind in _SCALARS or isinstance(value, enum.Enum):
        return value
    if kind is tuple:
        return tuple(map(plain, value))
    if kind is not Card:
        raise NoFoldError
    face = value._face
    return value if type(face) is Face else card_with(face_of(face.index, face.value))


def is_plain(value: Any) -> bool:
    """Whether a value is plain as it stands, with no stand-in in it."""
    kind = type(value)
    if kind is tuple:
        return all(map(is_plain, value))
    if kind is Card:
        return type(value._face) is Face
    return kind in _SCALARS or isinstance(value, enum.Enum)


def key_of(value: Any) -> Hashable:
    """For a plain value, a key that is equal only for the same value. `True` is not `1`."""
    kind: Any = type(value)
    if kind is str:
        return str(value)
    if kind is tuple:
        return tuple, *map(key_of, value)
    return kind, value


def holds_card(value: Any) -> bool:
    """Whether a plain value is a card, or has one inside it."""
    return type(value) is Card or (type(value) is tuple and any(map(holds_card, value)))


class Exact:
    """A plain value that equals only the very same value, for use as a state."""

    __slots__ = ("_hash", "_key", "value")

    def __init__(self, value: Any) -> None:
        self.value = plain(value)
        self._key = key_of(self.value)
        self._hash = hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exact) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash
