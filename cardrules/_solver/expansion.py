"""A split or a redraw as a sum over single hands.

Under a fixed policy, the cards that other hands draw do not change a hand's value: averaged over
all that they might be, they are as good as still in the shoe. What counts is only the cards that
decide whether some hand branches, for those decide which hands there are. Such cards are *seen*.

So a split is worth a sum of terms (see `sums`). Each is one new hand, with the other seen cards
gone from the shoe. It is worth the chance of all those cards times the hand's value over the deals
in which it does not branch. A hand that waits to be played has two sums:

- Its *worth* has a term for the hand itself, and the worth of each deal on which it branches.
- Its *effect* on later hands is the cards that it leaves seen, for each count of hands that it can
  leave the seat with. Not branching is everything less branching. So that counts once with nothing
  more seen, and once negatively for each deal that branches.

A split is worth its first hand, with the second's card gone, plus the first's effect times the
second's worth. A seen card's class is left unknown until some hand's branching turns on it, which
keeps the terms few.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._numeric.numbering import Numbering
from .._tables import HIT, REDRAW, SPLIT, NewHand, PlayerGraph, Situation, Tokens, has_move
from .sums import ONE, Arithmetic, Product, Sum

_NO_CARD = -1

_Waiting = tuple[int, int]
"""A new hand: its card's token, or `_NO_CARD`, and its situation's number."""


class _Deal(NamedTuple):
    """The two cards on which a hand branches, and the situations of the hands that it begins."""

    cards: Tokens
    situations: tuple[int, ...]

    @property
    def is_split(self) -> bool:
        return len(self.situations) == 2

    @property
    def hands(self) -> list[_Waiting]:
        cards = self.cards if self.is_split else (_NO_CARD,)
        return list(zip(cards, self.situations, strict=True))


class Begun:
    """The situations of the hands that each split or redraw begins."""

    def __init__(self, players: PlayerGraph) -> None:
        self.situations: Numbering[Situation] = Numbering()
        self.by_choice: dict[tuple[int, int], tuple[int, ...]] = {}
        """By node and move, the numbers of those situations."""
        for move in (SPLIT, REDRAW):
            for node in np.flatnonzero(has_move(players.ever_legal, move)).tolist():
                situations = [hand.situation for hand in players.new_hands(node, move)]
                self.by_choice[node, move] = tuple(map(self.situations.number, situations))


class Expansion:
    """The sums for one family, when just the nodes in `chosen` branch, by those moves.

    Each `count` is how many hands the seat has.
    """

    def __init__(
        self, players: PlayerGraph, begun: Begun, arithmetic: Arithmetic, chosen: dict[int, int]
    ) -> None:
        self._players = players
        self._classes = players.summaries.classes
        self._begun = begun.by_choice
        self._situations = begun.situations
        self._arithmetic = arithmetic
        self._chosen = chosen
        self._worths: dict[tuple[_Waiting, int], Sum] = {}
        self._effects: dict[tuple[_Waiting, int], dict[int, Sum]] = {}
        self._hands: dict[tuple[_Waiting, int], tuple[list[int], list[_Deal] | None]] = {}

    def of(self, node: int, move: int) -> Sum:
        """The worth of a split or a redraw of this node."""
        deal = _Deal(self._players.tokens_in(node), self._begun[node, move])
        count = self._players.situation(node).hand_count
        return self._arithmetic.total(self._worth_of_deal(deal, count))

    def _worth(self, hand: _Waiting, count: int) -> Sum:
        if (hand, count) not in self._worths:
            self._worths[hand, count] = self._arithmetic.total(self._worth_of_hand(hand, count))
        return self._worths[hand, count]

    def _worth_of_hand(self, hand: _Waiting, count: int) -> Iterator[Product]:
        starts, deals = self._hand(hand, count)
        if deals is None:
            for known in self._by_class(hand):
                yield ONE, self._worth(known, count)
            return
        yield ONE, Sum(dict.fromkeys(starts, 1))
        for deal in deals:
            yield from self._worth_of_deal(deal, count)

    def _worth_of_deal(self, deal: _Deal, count: int) -> Iterator[Product]:
        if not deal.is_split:
            yield self._seen(deal.cards, redraws=1), self._worth(deal.hands[0], count)
            return
        first, second = deal.hands
        yield self._seen(deal.cards[1:]), self._worth(first, count + 1)
        for later_count, effect in self._effect(first, count + 1).items():
            yield effect, self._worth(second, later_count)

    def _effect(self, hand: _Waiting, count: int) -> dict[int, Sum]:
        """By the count after it. The hand's own card is among those seen."""
        if (hand, count) not in self._effects:
            products = defaultdict(list)
            for later_count, product in self._effect_of_hand(hand, count):
                products[later_count].append(product)
            effects = {key: self._arithmetic.total(each) for key, each in products.items()}
            self._effects[hand, count] = effects
        return self._effects[hand, count]

    def _effect_of_hand(self, hand: _Waiting, count: int) -> Iterator[tuple[int, Product]]:
        _, deals = self._hand(hand, count)
        if deals is None:
            for known in self._by_class(hand):
                yield from self._followed_by(ONE, known, count)
            return
        yield count, (ONE, self._seen(_held(hand)))
        for deal in deals:
            yield count, (ONE, self._seen(deal.cards, weight=-1))
            if deal.is_split:
                first, second = deal.hands
                for later_count, effect in self._effect(first, count + 1).items():
                    yield from self._followed_by(effect, second, later_count)
            else:
                discarded = self._seen(deal.cards, redraws=1)
                yield from self._followed_by(discarded, deal.hands[0], count)

    def _followed_by(self, seen: Sum, hand: _Waiting, count: int) -> Iterator[tuple[int, Product]]:
        """The effect of some cards that are seen, and then of a hand."""
        for later_count, effect in self._effect(hand, count).items():
            yield later_count, (seen, effect)

    def _seen(self, cards: Tokens, weight: int = 1, redraws: int = 0) -> Sum:
        return Sum({self._arithmetic.term(cards): weight}, redraws)

    def _by_class(self, hand: _Waiting) -> list[_Waiting]:
        token, situation = hand
        return [(card, situation) for card in self._classes.classes_of(token)]

    def _hand(self, hand: _Waiting, count: int) -> tuple[list[int], list[_Deal] | None]:
        """A new hand's nodes, and the deals on which it branches, unless they turn on its class."""
        if (hand, count) not in self._hands:
            token, number = hand
            new = NewHand(None if token == _NO_CARD else token, self._situations[number])
            starts = self._players.starts(new, count)
            options = [self._deals(start, _held(hand)) for start in starts] or [[]]
            alike = all(deals == options[0] for deals in options)
            self._hands[hand, count] = starts, options[0] if alike else None
        return self._hands[hand, count]

    def _deals(self, start: int, held: Tokens) -> list[_Deal]:
        if not self._chosen:
            return []
        if held:
            return self._second_cards(start, held)
        singles = dict.fromkeys(self._players.after(start, HIT).tolist())
        tokens_in = self._players.tokens_in
        return [deal for each in singles for deal in self._second_cards(each, tokens_in(each))]

    def _second_cards(self, start: int, held: Tokens) -> list[_Deal]:
        after = self._players.after(start, HIT).tolist()
        classes = self._classes
        deals = []
        branching = [card for card, node in enumerate(after) if node in self._chosen]
        for denomination in dict.fromkeys(classes.denomination[branching].tolist()):
            unknown = classes.unknown(denomination)
            begun = {
                card: self._begun.get((after[card], self._chosen.get(after[card], HIT)))
                for card in classes.classes_of(unknown)
                if after[card] >= 0
            }
            if len(set(begun.values())) == 1:
                begun = {unknown: next(iter(begun.values()))}
            deals += [_Deal((*held, card), hands) for card, hands in begun.items() if hands]
        return deals


def _held(hand: _Waiting) -> Tokens:
    token, _ = hand
    return () if token == _NO_CARD else (token,)
