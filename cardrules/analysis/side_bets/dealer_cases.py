"""All that a side bet can see of the dealer, as cases: the up-cards, a natural, the finished hand.

There are too many finished hands to list with every order, rank and suit. So a listing starts with
one hand for each set of values, and is made again with more `Facts` whenever the bet reads them.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...cards import Card
from ...hands import Hand
from ...hooks import Upcards
from ...tracing.proxies import Read
from ..jit import Array
from ..tables import Tables

_NO_HAND = Hand(is_dealer=True)


class DealerCase(NamedTuple):
    """A side bet's arguments, but for the seat's hand."""

    upcards: Upcards
    dealer_natural: bool
    dealer: Hand = _NO_HAND


class Facts(NamedTuple):
    """What a bet reads of the dealer's cards, one by one."""

    shown: frozenset[tuple[int, str]] = frozenset()
    """Of the up-cards, as pairs of a place and "rank", "suit" or "value"."""
    hidden: frozenset[str] = frozenset()
    """Of the other cards, in any place."""

    def with_reads(self, reads: set[Read], upcard_count: int) -> "Facts":
        """These facts, and those in some reads of a `DealerCase`."""
        cards = {(read.place, read.fact) for read in reads if read.place is not None}
        if any(read.fact == "same_rank" for read in reads):
            cards |= {(0, "rank"), (1, "rank")}
        shown = {(place, fact) for place, fact in cards if place < upcard_count}
        hidden = {fact for place, fact in cards if place >= upcard_count}
        return Facts(self.shown | shown, self.hidden | hidden)


def all_upcards(tables: Tables) -> list[Upcards]:
    """Each card of the shoe in each place that is shown, whether or not the shoe has enough."""
    return list(itertools.product(tables.classes.cards, repeat=tables.shown.count))


def naturals_possible(tables: Tables, upcards: Upcards) -> list[bool]:
    """Which of no natural and a natural can follow these up-cards."""
    dealers = tables.dealers
    nodes = np.array([dealers.summaries.find(upcards)])
    for _ in range(len(upcards), 2):
        nodes = dealers.after[nodes[nodes >= 0]].ravel()
    return sorted(set(dealers.has_natural[nodes[nodes >= 0]].tolist()))


class FinishedHands:
    """The dealer's finished hands. Those that a bet must treat alike share an *ending*.

    An ending is an up-card index, with the hand's values and total, and whether it is a natural.
    `ending[node]` numbers them for the nodes of the dealer's graph that do not draw.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        dealers = tables.dealers
        final = np.flatnonzero(~dealers.draws)
        values = np.unique(dealers.summaries.key, return_inverse=True)[1]
        facts = np.stack([dealers.up, values, dealers.hands.total, dealers.has_natural])[:, final]
        keys = np.ravel_multi_index(tuple(facts), facts.max(axis=1) + 1)
        _, first, ending = np.unique(keys, return_index=True, return_inverse=True)
        self.ending: Array = np.full(len(dealers), -1)
        self.ending[final] = ending
        self._example = final[first]
        self.up: Array = dealers.up[self._example]
        """By ending, its up-card index."""

    def count(self, upcards: Upcards, facts: Facts) -> float:
        """How many hands `cases` goes through in every order."""
        dealers = self._tables.dealers
        start = dealers.summaries.find(upcards)
        if start < 0 or not facts.hidden:
            return 0
        drawn = [card_class for card_class, _ in self._cards_to_try(facts)]
        reached = np.array([start])
        ways: Array = np.ones(1)
        count = 0.0
        while len(reached):
            count += ways[~dealers.draws[reached]].sum()
            after = dealers.after[reached][:, drawn]
            reached, same = np.unique(after[after >= 0], return_inverse=True)
            ways = np.bincount(same, ways[np.nonzero(after >= 0)[0]])
        return count

    def cases(self, upcards: Upcards, facts: Facts) -> Iterator[tuple[int, DealerCase]]:
        """Each ending that can follow some up-cards, with the cases to try for it."""
        tables = self._tables
        dealers = tables.dealers
        start = dealers.summaries.find(upcards)
        if start < 0:
            return
        shown = tables.game.hand(upcards, is_dealer=True)
        finished = self._examples(start, shown)
        if facts.hidden:
            finished = itertools.chain(finished, self._in_every_order(start, shown, facts))
        ending = self.ending.tolist()
        has_natural = dealers.has_natural.tolist()
        for node, dealer in finished:
            yield ending[node], DealerCase(upcards, has_natural[node], dealer)

    def _examples(self, start: int, shown: Hand) -> Iterator[tuple[int, Hand]]:
        dealers = self._tables.dealers
        hands = {start: shown}

        def hand_at(node: int) -> Hand:
            # Examples share their first cards, so each of those hands is made once.
            size = dealers.size[node]
            if size == shown.size:
                return shown
            if node not in hands:
                card = self._tables.classes.examples[dealers.summaries.path[node, size - 1]]
                hands[node] = hand_at(dealers.summaries.parent[node]).with_card(card)
            return hands[node]

        for node in self._example[self.up == dealers.up[start]].tolist():
            yield node, hand_at(node)

    def _in_every_order(self, start: int, shown: Hand, facts: Facts) -> Iterator[tuple[int, Hand]]:
        dealers = self._tables.dealers
        cards = self._cards_to_try(facts)
        pending = [(start, shown)]
        while pending:
            node, hand = pending.pop()
            if dealers.draws[node]:
                after = dealers.after[node].tolist()
                for card_class, card in cards:
                    if after[card_class] >= 0:
                        pending.append((after[card_class], hand.with_card(card)))
            else:
                yield node, hand

    def _cards_to_try(self, facts: Facts) -> list[tuple[int, Card]]:
        """One card of each denomination, or of each rank in it, with its class."""
        classes = self._tables.classes
        cards: dict[tuple[int, str | None], tuple[int, Card]] = {}
        for card, card_class in classes.class_of.items():
            rank = card.rank if "rank" in facts.hidden else None
            cards.setdefault((classes.denomination[card_class], rank), (card_class, card))
        return list(cards.values())
