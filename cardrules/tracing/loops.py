"""Tracing a rule that loops over a hand's cards, on many thousands of hands.

Such a rule reads every card, so it is enough to know whether it read any rank, any suit or any
value. A stand-in for a card then has nothing of its own to record, and can serve every hand.
"""

import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, cast

from ..cards import Card, Face, card_with
from ..hand_facts import Facts
from ..hands import Hand, facts_with_faces, hand_with
from .proxies import Note, TracedDealerFacts, TracedFacts, traced

ANY_PLACE = -1
"""The place in a read of some card that is looped over."""


class _LoopedFace:
    """Stands in for a card's `Face`."""

    __slots__ = ("_face", "_note", "_rank_read", "_suit_read", "_value_read")

    def __init__(self, face: Face, argument: int, note: Note) -> None:
        self._face = face
        self._note = note
        self._rank_read = argument, "rank", ANY_PLACE
        self._suit_read = argument, "suit", ANY_PLACE
        self._value_read = argument, "value", ANY_PLACE

    @property
    def rank(self) -> str:
        self._note(self._rank_read, None)
        return self._face.rank

    @property
    def suit(self) -> str:
        self._note(self._suit_read, None)
        return self._face.suit

    @property
    def value(self) -> int:
        self._note(self._value_read, None)
        return self._face.value

    @property
    def index(self) -> int:
        self._note(self._rank_read, None)
        self._note(self._suit_read, None)
        return self._face.index


class _CardsInPlace(dict[Face, Card]):
    """By face, the stand-in for one place in a hand. So no hand holds one object twice."""

    def __init__(self, argument: int, note: Note) -> None:
        self._argument = argument
        self._note = note

    def __missing__(self, face: Face) -> Card:
        card = self[face] = card_with(cast(Face, _LoopedFace(face, self._argument, self._note)))
        return card


class LoopTracer:
    """Makes stand-ins that record in `reads`, which the caller clears between questions.

    >>> tracer = LoopTracer()
    >>> (hand,) = tracer.stand_ins([Hand("7H 7S 7D")], looped=[0])
    >>> sum(card.value for card in hand), list(tracer.reads)
    (21, [(0, 'size', None), (0, 'value', -1)])
    """

    def __init__(self) -> None:
        self.reads: dict[Any, Hashable] = {}
        self._note = self.reads.__setitem__
        self._places: dict[int, list[_CardsInPlace]] = {}

    def stand_ins(self, arguments: Sequence[Any], looped: Iterable[int]) -> list[Any]:
        """As `traced`, but the cards of the `looped` arguments are read at `ANY_PLACE`."""
        stand_ins = traced(arguments, self._note, upcard_alone=True)
        for argument in looped:
            faces = arguments[argument]._faces
            places = self._places.setdefault(argument, [])
            while len(places) < len(faces):
                places.append(_CardsInPlace(argument, self._note))
            stand_ins[argument]._cards = tuple(map(operator.getitem, places, faces))
        return stand_ins

    def varied(self, hand: Hand, argument: int, faces: tuple[Face, ...]) -> Hand:
        """A stand-in for a looped argument, once `hand`, with other cards of the same values."""
        facts = facts_with_faces(hand, faces)
        kind = TracedDealerFacts if facts.is_dealer else TracedFacts
        stand_in = hand_with(faces, cast(Facts, kind(faces, facts, argument, self._note)))
        stand_in._cards = tuple(map(operator.getitem, self._places[argument], faces))
        return stand_in
