"""Trying a side bet that loops over the dealer's cards on the orders that they can come in.

A *trial* is one call of the bet: a finished hand of the dealer's, in one order, with one group of
the seat's hands. See `finished_hands` for what its line must be.

Hands are tried from short to long. Where one size has too many trials, a fixed random share of them
is made. The bet is then tested, and not proved, to ignore the order.
"""

import random
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ...cards import Card, face_of
from ...hands import Hand, hand_with
from ...hooks import Upcards
from ...tracing.proxies import traced
from ..tables import Tables
from .answers import DealerCase

T = TypeVar("T")

MAX_TRIALS = 40_000
"""For each size of hand. It is enough for every order of ranks in blackjack."""

_DEALER = DealerCase._fields.index("dealer")
_FOLLOWS_FROM = {"index": ("rank", "suit"), "rank_and_value": ("rank", "value")}


class _WatchedFace:
    """A card's face that records only the first read of each fact, so later reads cost nothing."""

    def __init__(self, card: Card, place: int, reads: dict[Any, Hashable]) -> None:
        self._face = card._face
        self._place = place
        self._reads = reads

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._face, name)
        for fact in _FOLLOWS_FROM.get(name, (name,)):
            self._reads[_DEALER, fact, self._place] = getattr(self._face, fact)
        setattr(self, name, found)
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return face_of, (self.index, self.value)


class Order(NamedTuple):
    """A hand of the dealer's: which up-cards it began with, its node, and its cards as drawn."""

    upcards_number: int
    node: int
    faces: tuple[Any, ...]


class Orders:
    """The dealer's finished hands in each order, after some up-cards and drawn from some cards."""

    def __init__(self, tables: Tables, shown: list[Upcards], cards: list[Card]) -> None:
        self.reads: dict[Any, Hashable] = {}
        """What the trials have read of the dealer's cards, in the terms of a `DealerCase`."""
        self.is_complete = True
        """Whether no trial has been left out."""
        self._tables = tables
        self._shown = shown
        self._cards = cards
        self._random = random.Random(0)
        self._watched_upcards = [traced([each], self.reads.__setitem__)[0] for each in shown]
        self._hands: dict[int, Hand] = {}
        """By node, a hand whose facts are those of its every order."""
        self._draws = tables.dealers.draws.tolist()
        self._has_natural = tables.dealers.has_natural.tolist()

    def trials(self, groups: int) -> Iterator[tuple[Order, Sequence[int]]]:
        """Each order, with the groups of the seat's hands to try it with. Short ones come first."""
        drawing: Sequence[Order] = self._first_hands()
        while drawing:
            drawn = self._draw(drawing)
            finished = self._at_most(
                MAX_TRIALS, [each for each in drawn if not self._draws[each.node]]
            )
            drawing = self._at_most(MAX_TRIALS, [each for each in drawn if self._draws[each.node]])
            share = MAX_TRIALS // max(len(finished), 1)
            for order in finished:
                yield order, self._at_most(share, range(groups))

    def case(self, order: Order) -> DealerCase:
        """The arguments for a trial, which record what is read of their cards."""
        upcards = self._watched_upcards[order.upcards_number]
        if len(order.faces) == 2:
            # Two cards have a fact, `same_rank`, that the others at their node may not share.
            case = DealerCase(self._shown[order.upcards_number], False, self.plain_hand(order))
            dealer = traced(case, self.reads.__setitem__)[_DEALER]
        else:
            dealer = hand_with(order.faces, self._hands[order.node]._facts)
        return DealerCase(upcards, self._has_natural[order.node], dealer)

    def plain_hand(self, order: Order) -> Hand:
        """The hand, with no watch on its cards."""
        cards = [Card(each._face.rank, each._face.suit) for each in order.faces]
        return self._tables.game.hand(cards, is_dealer=True)

    def _first_hands(self) -> list[Order]:
        """The up-cards that are drawn to. Two that are not are the example of their ending."""
        orders = []
        for upcards_number, upcards in enumerate(self._shown):
            node = self._tables.dealers.summaries.find(upcards)
            if node >= 0 and self._draws[node]:
                self._hands[node] = self._tables.game.hand(upcards, is_dealer=True)
                faces = [_WatchedFace(card, at, self.reads) for at, card in enumerate(upcards)]
                orders.append(Order(upcards_number, node, tuple(faces)))
        return orders

    def _draw(self, drawing: Sequence[Order]) -> list[Order]:
        """Hands of one size, each after every card that it can draw."""
        place = len(drawing[0].faces)
        faces = [_WatchedFace(card, place, self.reads) for card in self._cards]
        nodes = dict.fromkeys(order.node for order in drawing)
        children = {node: self._children(node) for node in nodes}
        return [
            Order(upcards_number, child, (*held, face))
            for upcards_number, node, held in drawing
            for child, face in zip(children[node], faces, strict=True)
            if child >= 0
        ]

    def _children(self, node: int) -> list[int]:
        """By card, the node that it leads to, or -1 if the shoe has no more of it."""
        class_of = self._tables.classes.class_of
        children = [self._tables.dealers.after.item(node, class_of[card]) for card in self._cards]
        for card, child in zip(self._cards, children, strict=True):
            if child >= 0 and child not in self._hands:
                self._hands[child] = self._hands[node].with_card(card)
        return children

    def _at_most(self, count: int, items: Sequence[T]) -> Sequence[T]:
        if len(items) <= count:
            return items
        self.is_complete = False
        return self._random.sample(items, count)
