"""The hands and up-cards that rules are asked about, as rows with a column for each fact."""

import functools
import itertools
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from ...amounts import Exact
from ...hands import Hand
from ...hooks import Upcards
from ...variant import Variant
from ..jit import Array
from ..numbering import Numbering
from .card_classes import CardClasses, Tokens
from .detail import Detail, Feature
from .summaries import KEYS, Summaries, upcard_key

SUMMARY = "summary"
"""Stands for any read of a hand's cards by a fitted rule. Its `place` is the fitted `Detail`."""

_PLACES = {
    Feature.FIRST: Feature.FIRST_SUIT,
    Feature.SECOND: Feature.SECOND_SUIT,
    Feature.LAST: Feature.LAST_SUIT,
}


class Column(NamedTuple):
    """A fact of some rows. Rows of one code share it, and `fact_at` gives it for a position."""

    codes: Array
    fact_at: Callable[[int], Hashable]


def _plain(column: Array) -> Column:
    return Column(column, column.item)


def _looked_up(facts: list[Any], which: Array) -> Column:
    """The column of `facts[which]`."""
    distinct: Numbering[Hashable] = Numbering()
    codes = np.array([distinct.number(fact) for fact in facts], np.int16)
    return Column(codes.take(which), lambda position: facts[which[position]])


class Situation(NamedTuple):
    """All of a hand but its cards."""

    raises: tuple[Exact, ...] = ()
    stake: Exact = 1
    split_from: int | None = None
    split_ace: bool = False
    redrawn: int = 0
    hand_count: int = 1

    @property
    def doubled(self) -> int:
        return len(self.raises)

    @property
    def bet(self) -> Exact:
        return 1 + sum(self.raises)

    @staticmethod
    def of(hand: Hand, hand_count: int) -> "Situation":
        return Situation(
            hand.raises, hand.stake, hand.split_from, hand.split_ace, hand.redrawn, hand_count
        )


class Hands:
    """Each row is a summary in a situation. `total` is filled in once the hands are scored."""

    total: Array

    def __init__(
        self,
        game: Variant,
        summaries: Summaries,
        summary: Array,
        situations: list[Situation],
        situation: Array,
    ) -> None:
        self.game = game
        self.summaries = summaries
        self.summary = summary
        self.situations = situations
        self.situation = situation
        self.is_dealer = summaries.is_dealer
        self.size = summaries.size.take(summary)
        self.hard_total = summaries.hard_total.take(summary)
        self._keys: dict[Detail, Array] = {}

    def __len__(self) -> int:
        return len(self.summary)

    def part(self, rows: Array) -> "Hands":
        """Some of these scored hands, numbered afresh."""
        summary = self.summary[rows]
        hands = Hands(self.game, self.summaries, summary, self.situations, self.situation[rows])
        hands.total = self.total[rows]
        return hands

    @property
    def bust(self) -> Array:
        bust: Array = self.total > self.game.scoring.target
        return bust

    @property
    def soft(self) -> Array:
        soft: Array = self.total > self.hard_total
        return soft

    def example(self, row: int) -> Hand:
        return self.hand(row, self.summaries.cards(self.summary[row]))

    def hand(self, row: int, cards: Any) -> Hand:
        """A hand of these cards, in a row's situation."""
        situation = self.situations[self.situation[row]]
        return self.game.hand(
            cards,
            is_dealer=self.is_dealer,
            raises=situation.raises,
            stake=situation.stake,
            split_from=situation.split_from,
            split_ace=situation.split_ace,
            redrawn=situation.redrawn,
        )

    def keys(self, detail: Detail) -> Array:
        """By row, a key that is equal for hands that a coarser detail does not tell apart."""
        if detail not in self._keys:
            self._keys[detail] = self.summaries.keys_under(detail, self.summary)
        return self._keys[detail]

    def column(self, fact: str, place: Any, rows: Array) -> Column:
        """A fact of the hands, or of their cards in one place."""
        summaries = self.summaries
        if fact == SUMMARY:
            return _plain(self.keys(place).take(rows))
        if place is not None:
            facts = [getattr(card, fact) for card in summaries.classes.examples]
            return _looked_up(facts, summaries.path[self.summary[rows], place])
        if fact in ("size", "hard_total", "total", "soft", "bust"):
            return _plain(getattr(self, fact).take(rows))
        if fact in ("target", "is_dealer"):
            shared = self.is_dealer if fact == "is_dealer" else self.game.scoring.target
            return Column(rows[:1], lambda _: shared)
        summary = self.summary.take(rows)
        if fact == "low_aces":
            return _plain(summaries.low_aces(summary))
        if fact == "values":
            keys = summaries.counts[summary].astype(np.uint64) @ KEYS[summaries.classes.value]
            return Column(keys, lambda position: summaries.values(summary[position]))
        if fact == "same_rank":
            ranks = np.array([ord(card.rank) for card in summaries.classes.examples])
            first, second = ranks[summaries.path[summary, :2]].T
            return _plain((first == second) & (self.size[rows] == 2))
        facts = [getattr(situation, fact) for situation in self.situations]
        return _looked_up(facts, self.situation.take(rows))

    def lacks(self, fact: str, place: int | None, rows: Array) -> Array | None:
        """Which rows stand for hands that differ in a fact, or None if none can."""
        if fact == SUMMARY:
            return None
        if place is not None:
            lacking: Array = ~self._knows(fact, place, rows)
            return lacking
        if fact == "same_rank":
            return self._lacks_same_rank(rows)
        detail = self.summaries.classes.detail
        if fact == "split_from" and not (self.is_dealer or detail.split_from):
            return self.size[rows] > 2
        return None

    def knows_place(self, place: int, rows: Array) -> Array:
        """Whether each row tells the denomination of the card in one place."""
        summaries = self.summaries
        summary = self.summary[rows]
        if place < summaries.shown:
            upcards = summaries.path[summary, : summaries.shown]
            tokens = np.array(summaries.classes.upcard_tokens)[upcards]
            in_order: Array = (
                tokens[:, 0] == tokens[:, -1]
            ) | summaries.classes.detail.upcard_order
            return in_order
        size = self.size[rows]
        all_alike = summaries.counts[summary].max(axis=1) == size
        only_one_hidden = size == summaries.shown + 1
        known: Array = summaries.is_ordered(summary) | all_alike | only_one_hidden
        for feature in _PLACES.keys() & summaries.detail.features:
            known |= _is_at(feature, place, size)
        return known

    def _knows(self, fact: str, place: int, rows: Array) -> Array:
        summaries = self.summaries
        classes = summaries.classes
        summary = self.summary[rows]
        card = summaries.path[summary, place]
        token = len(classes) + classes.denomination[card]
        if place < summaries.shown:
            token = np.array(classes.upcard_tokens)[card]
        else:
            token = np.where(summaries.is_ordered(summary), np.array(summaries.tokens)[card], token)
        known: Array = self.knows_place(place, rows) & classes.settles(fact)[token]
        for feature, of_suit in _PLACES.items():
            if fact == "suit" and of_suit in summaries.detail.features:
                known |= _is_at(feature, place, self.size[rows])
        return known

    def _lacks_same_rank(self, rows: Array) -> Array:
        summaries = self.summaries
        lacking = np.zeros(len(rows), bool)
        for position in np.flatnonzero(self.size[rows] == 2).tolist():
            tokens = summaries.tokens_in(self.summary[rows[position]])
            first, second = map(summaries.classes.ranks_of, tokens)
            lacking[position] = len(first | second) > 1 and bool(first & second)
        return lacking


def _is_at(feature: Feature, place: int, size: Array) -> Array:
    """Whether the first, second or last card is the one in a place, for hands of these sizes."""
    if feature is Feature.LAST:
        at_last: Array = size == place + 1
        return at_last
    return np.full(len(size), place == (0 if feature is Feature.FIRST else 1))


class ShownCards:
    """Each row is some exact up-cards. `up[row]` numbers those that the tables tell apart."""

    def __init__(self, classes: CardClasses, count: int) -> None:
        self.classes = classes
        self.count = count
        cards = classes.cards
        pairs = itertools.product(range(len(cards)), repeat=count)
        self._cards = np.array([*pairs], np.intp).reshape(len(cards) ** count, count)
        if count == 2:
            single = np.array([classes.copies[card] == 1 for card in cards])
            first, second = self._cards.T
            self._cards = self._cards[(first != second) | ~single[first]]

        class_of = [classes.class_of[card] for card in cards]
        key_of = functools.cache(functools.partial(upcard_key, classes))
        keys = [key_of(tuple(row)) for row in np.array(class_of)[self._cards].tolist()]
        self.tokens: list[Tokens] = sorted(set(keys))
        """By up-card index, the cards that are shown."""
        self._numbers = {tokens: up for up, tokens in enumerate(self.tokens)}
        self.up = np.array([self._numbers[key] for key in keys])
        either_way = count == 2 and not classes.detail.upcard_order
        self.orders = np.array([len(set(each)) if either_way else 1 for each in self.tokens])
        """By up-card index, in how many orders its cards can come."""

    def __len__(self) -> int:
        return len(self.up)

    def find(self, upcards: Upcards) -> int:
        """The up-card index of some cards."""
        return self.find_classes([self.classes.class_of[card] for card in upcards])

    def find_classes(self, dealt: list[int]) -> int:
        return self._numbers[upcard_key(self.classes, dealt)]

    def cards(self, up: int) -> Upcards:
        """Some up-cards that have this up-card index."""
        return tuple(map(self.classes.example, self.tokens[up]))

    def example(self, row: int) -> Upcards:
        return tuple([self.classes.cards[each] for each in self._cards[row].tolist()])

    def column(self, fact: str, place: int | None, rows: Array) -> Column:
        facts = [getattr(card, fact) for card in self.classes.cards]
        return _looked_up(facts, self._cards[rows, place])

    def lacks(self, fact: str, place: int | None, rows: Array) -> None:
        return None
