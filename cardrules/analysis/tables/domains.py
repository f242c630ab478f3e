"""The hands and up-cards that rules are asked about, as domains to tabulate over."""

import functools
import itertools
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...cards import RANKS, SUITS, Card
from ...hands import Hand
from ...hooks import Upcards
from ...tracing.proxies import Read
from ..jit import Array
from .card_classes import Holdings
from .compositions import shapes

_SYMBOLS: dict[str, Sequence[Hashable]] = {"rank": RANKS, "suit": SUITS, "value": range(11)}

_no_cards = functools.cache(Hand)


class Situation(NamedTuple):
    """All of a player's hand but its cards. A hand that is not split has `split_from` 0."""

    split_from: int = 0
    doubled: int = 0
    stake: int = 1
    hand_count: int = 1


class _CardDomain:
    """A domain whose rows hold cards."""

    def cards(self, row: int) -> tuple[Card, ...]:
        raise NotImplementedError

    def codes(self, read: Read, rows: Array) -> Array:
        assert read.place is not None
        facts = [getattr(self.cards(row)[read.place], read.fact) for row in rows.tolist()]
        return np.array([_SYMBOLS[read.fact].index(fact) for fact in facts], np.int32)

    def decode(self, read: Read, code: int) -> Hashable:
        if read.place is not None:
            return _SYMBOLS[read.fact][code]
        if read.fact == "values":
            return shapes().values(code)
        if read.fact == "raises":
            return Hand(doubled=code).raises
        return None if read.fact == "split_from" and not code else code


class _HandDomain(_CardDomain):
    shape: Array
    holdings: Holdings

    def flag(self, fact: str, rows: Array) -> Array:
        raise NotImplementedError

    def knows(self, row: int, fact: str, place: int) -> bool:
        raise NotImplementedError

    def codes(self, read: Read, rows: Array) -> Array:
        fact = read.fact
        if read.place is not None:
            return super().codes(read, rows)
        if fact in ("total", "soft", "size", "bust"):
            column: Array = getattr(shapes(), fact)
            return column.take(self.shape.take(rows))
        if fact in ("target", "redrawn"):
            return np.full(len(rows), getattr(Hand(), fact), np.int32)
        if fact == "raises":
            return self.flag("doubled", rows)
        if fact == "bet":
            return 1 << self.flag("doubled", rows)
        if fact == "split_ace":
            return (self.flag("split_from", rows) == 1).astype(np.int32)
        if fact == "values":
            return self.shape.take(rows)
        if fact == "same_rank":
            same = np.zeros(len(rows), np.int32)
            for index in self._pairs(rows):
                first, second = self.cards(rows[index])
                same[index] = first.rank == second.rank
            return same
        return self.flag(fact, rows)

    def lacks(self, read: Read, rows: Array) -> Array | None:
        if read.place is not None:
            lacking = [r for r in rows.tolist() if not self.knows(r, read.fact, read.place)]
        elif read.fact == "same_rank":
            pairs = rows[self._pairs(rows)].tolist()
            lacking = [r for r in pairs if not self._knows_both_ranks(r)]
        else:
            return None
        return np.array(lacking) if lacking else None

    def _pairs(self, rows: Array) -> list[int]:
        universe, shape = shapes(), self.shape[rows]
        short = np.flatnonzero(universe.size[shape] == 2)
        pairs: list[int] = short[universe.counts[shape[short]].max(axis=1) == 2].tolist()
        return pairs

    def _knows_both_ranks(self, row: int) -> bool:
        return self.holdings.settles(self.cards(row)[0].value, "rank") or self.knows(row, "rank", 1)


class PlayerHands(_HandDomain):
    """Each row is a holding in a situation."""

    def __init__(
        self, holdings: Holdings, holding: Array, situations: list[Situation], situation: Array
    ) -> None:
        self.holdings, self.holding = holdings, holding
        self.situations, self.situation = situations, situation
        self.shape = holdings.shape[holding]
        self._flags = np.array([*zip(*situations, strict=True)], np.int32)
        self.all = np.arange(len(holding))

    def cards(self, row: int) -> tuple[Card, ...]:
        return self.holdings.cards(int(self.holding[row]))

    def example(self, row: int) -> Hand:
        split_from, doubled, stake, _ = self.situations[self.situation[row]]
        empty = _no_cards(doubled=doubled, stake=stake, split_from=split_from or None)
        return functools.reduce(Hand.with_card, self.cards(row), empty)

    def flag(self, fact: str, rows: Array) -> Array:
        if fact == "is_dealer":
            return np.zeros(len(rows), np.int32)
        by_situation: Array = self._flags[Situation._fields.index(fact)]
        return by_situation.take(self.situation.take(rows))

    def knows(self, row: int, fact: str, place: int) -> bool:
        if self.holding[row] < shapes().live:
            return False
        value = self.cards(row)[place].value
        return fact in self.holdings.detail.facts or self.holdings.settles(value, fact)


class DealerHands(_HandDomain):
    """Each row is a shape, and the values that it begins with: its first card, or its up-cards."""

    def __init__(
        self, holdings: Holdings, shape: Array, leads: list[tuple[int, ...]], lead: Array
    ) -> None:
        self.holdings, self.shape, self.leads, self.lead = holdings, shape, leads, lead
        self.all = np.arange(len(shape))

    def cards(self, row: int) -> tuple[Card, ...]:
        lead, rest = self.leads[self.lead[row]], list(shapes().values(int(self.shape[row])))
        for value in lead:
            rest.remove(value)
        return self.holdings.cards_of_values((*lead, *rest))

    def example(self, row: int) -> Hand:
        return functools.reduce(Hand.with_card, self.cards(row), _no_cards(is_dealer=True))

    def flag(self, fact: str, rows: Array) -> Array:
        return np.full(len(rows), fact == "is_dealer", np.int32)

    def knows(self, row: int, fact: str, place: int) -> bool:
        cards = self.cards(row)
        in_order = place < len(self.leads[self.lead[row]]) or len(cards) == 2
        return in_order and self.holdings.settles(cards[place].value, fact)


class ShownCards(_CardDomain):
    """Each row is some exact up-cards. Rows of the same values share a `start`."""

    def __init__(self, holdings: Holdings, count: int) -> None:
        self.rows: list[Upcards] = [
            cards
            for cards in itertools.product(holdings.copies, repeat=count)
            if all(cards.count(card) <= holdings.copies[card] for card in cards)
        ]
        values = [tuple([card.value for card in cards]) for cards in self.rows]
        self.starts = sorted(set(values))
        """The up-cards' values, for each start."""
        self.start_of = {start: index for index, start in enumerate(self.starts)}
        self.start = np.array([self.start_of[each] for each in values])
        self.all = np.arange(len(self.rows))

    def cards(self, row: int) -> tuple[Card, ...]:
        return self.rows[row]

    def example(self, row: int) -> Any:
        return self.rows[row]

    def lacks(self, read: Read, rows: Array) -> None:
        return None
