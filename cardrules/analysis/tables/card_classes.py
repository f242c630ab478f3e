"""What the tables know of a player's cards: their values, and more where a rule looks closer."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...cards import RANKS, SUITS, Card
from ..jit import Array
from .compositions import shapes

MAX_CLOSE_UPS = 60_000

BUST, IMPOSSIBLE = -1, -2


class Detail(NamedTuple):
    """The shapes whose cards are followed one by one, in order, and what is noted of each card."""

    shapes: frozenset[int] = frozenset()
    facts: frozenset[str] = frozenset()


class TooMuchDetailError(Exception):
    pass


def example_card(cards: Iterable[Card], place: int) -> Card:
    """One of some cards. The suits take turns, so that an example is no flush by accident."""
    return min(cards, key=lambda c: ((SUITS.index(c.suit) - place) % 4, RANKS.index(c.rank)))


class Holdings:
    """A row for each live shape, and then a close-up row for each way to deal a detailed shape.

    A kind is a set of cards that no rule tells apart. Kinds are in order of value, and every value
    has one, even if the shoe holds no such card.
    """

    def __init__(self, cards: tuple[Card, ...], detail: Detail) -> None:
        self.detail = detail
        self.copies = Counter(cards)
        universe = shapes()
        followed = _with_parts(detail.shapes)
        refined = {value for shape in followed for value in universe.values(shape)}
        # A split hands each card on to a hand of its own, so a pair must know both of its cards.
        followed |= {int(universe.child[universe.child[0, v - 1], v - 1]) for v in refined}

        by_value = [[card for card in self.copies if card.value == v] for v in range(1, 11)]
        self.kinds: list[list[Card]] = []
        values = []
        for value, members in enumerate(by_value, 1):
            groups: dict[object, list[Card]] = {}
            for card in members:
                noted = [getattr(card, fact) for fact in detail.facts if value in refined]
                groups.setdefault(tuple(noted), []).append(card)
            self.kinds += groups.values() or [[]]
            values += [value - 1] * max(1, len(groups))
        self.kind_value = np.array(values)
        """Each kind's value, less one."""
        self.kind_of = {card: kind for kind, group in enumerate(self.kinds) for card in group}
        self._by_value = by_value
        self._examples: dict[tuple[bool, int, int], Card] = {}

        self.supply = self.count(cards)
        self.value_supply = np.bincount(self.kind_value, self.supply, 10)
        self.possible: Array = np.all(universe.counts <= self.value_supply, axis=1)
        child = universe.child
        plain = np.where(
            self.possible[child], np.where(child < universe.live, child, BUST), IMPOSSIBLE
        )
        self._add_close_ups(plain[:, self.kind_value].astype(np.int32), followed)

    def _add_close_ups(self, plain: Array, followed: set[int]) -> None:
        live = len(plain)
        self.dealt: list[tuple[int, ...]] = []
        """The kinds in each close-up row, in the order dealt."""
        shape_of: list[int] = []
        links = []
        queue: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, ())] if followed else []
        for row, shape, dealt in queue:
            for kind, grown in enumerate(plain[shape].tolist()):
                if grown not in followed:
                    continue
                if dealt.count(kind) == self.supply[kind]:
                    links.append((row, kind, IMPOSSIBLE))
                    continue
                links.append((row, kind, live + len(shape_of)))
                queue.append((live + len(shape_of), grown, (*dealt, kind)))
                shape_of.append(grown)
                self.dealt.append((*dealt, kind))
            if len(shape_of) > MAX_CLOSE_UPS:
                raise TooMuchDetailError

        self.shape = np.array([*range(live), *shape_of], np.int32)
        self.child = plain[self.shape]
        for row, kind, grown in links:
            self.child[row, kind] = grown
        self.held = np.zeros(self.child.shape, np.int8)
        for row, dealt in enumerate(self.dealt, live):
            for kind in dealt:
                self.held[row, kind] += 1

    def count(self, cards: Iterable[Card]) -> Array:
        """How many of the cards are of each kind."""
        counts = np.zeros(len(self.kinds))
        for card, copies in Counter(cards).items():
            counts[self.kind_of[card]] += copies
        return counts

    def settles(self, value: int, fact: str) -> bool:
        """Whether all the shoe's cards of a value agree in a fact."""
        return len({getattr(card, fact) for card in self._by_value[value - 1]}) == 1

    def kinds_in(self, row: int) -> tuple[int, ...]:
        """The kinds of a close-up row's cards. For another row, a kind of each card's value."""
        universe = shapes()
        if row >= universe.live:
            return self.dealt[row - universe.live]
        return tuple(np.searchsorted(self.kind_value, np.array(universe.values(row)) - 1).tolist())

    def cards(self, row: int) -> tuple[Card, ...]:
        """Cards that a row stands for."""
        universe = shapes()
        if row < universe.live:
            return self.cards_of_values(universe.values(row))
        return tuple(self._example(True, k, place) for place, k in enumerate(self.kinds_in(row)))

    def cards_of_values(self, values: Iterable[int]) -> tuple[Card, ...]:
        return tuple([self._example(False, value - 1, place) for place, value in enumerate(values)])

    def _example(self, is_kind: bool, index: int, place: int) -> Card:
        key = is_kind, index, place % 4
        if key not in self._examples:
            self._examples[key] = example_card(
                (self.kinds if is_kind else self._by_value)[index], place
            )
        return self._examples[key]


def _with_parts(wanted: Iterable[int]) -> set[int]:
    """The shapes, and every shape that a hand passes through on its way to one."""
    universe = shapes()
    marked = np.zeros(len(universe.size), bool)
    marked[list(wanted)] = True
    for _ in range(universe.size[marked].max(initial=0)):
        marked[: universe.live] |= marked[universe.child].any(axis=1)
    return set(np.flatnonzero(marked).tolist()) - {0}
