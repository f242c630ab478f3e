"""The orders, ranks and suits that a hand of some values is tried in, when a rule is fitted."""

import itertools
import random
from collections.abc import Container, Iterator, Sequence

from ...cards import SUITS, SUITS_BY_COLOR, Card, Face

EVERY_ORDER = 5
"""Hands of up to so many cards are tried in every order."""
EVERY_OPENING = 6
"""Hands of up to so many are tried with every two of their cards first."""
EVERY_SUIT = 3
"""Hands of up to so many are tried in every suit."""

TOGETHER = "together"
"""A way to vary a hand: in its suits, and in its ranks or order at once."""
IN_FULL = "in full"
"""Another, for hands that are tried in every suit: in every rank, order and suit at once."""

_TWO_SUITS = list(itertools.permutations(SUITS, 2))

Trial = tuple[Face, ...]
Values = tuple[int, ...]
_Order = tuple[tuple[int, str], ...]
"""Each card's value and rank."""
_Plan = tuple[_Order, Sequence[str]]
"""A trial's order, and its suits unless any will do."""


class TrialHands:
    """Makes the same trials each time, from the cards of one shoe.

    A short hand comes only in orders that can be dealt: each hand on the way is one of `drawn_to`.
    """

    def __init__(self, cards: Sequence[Card], drawn_to: Container[Values]) -> None:
        self._drawn_to = drawn_to
        self._random = random.Random(0)
        self._suits_of: dict[tuple[int, str], dict[str, Face]] = {}
        for card in cards:
            self._suits_of.setdefault((card.value, card.rank), {})[card.suit] = card._face
        self._cards_of = {key: [*suits.values()] for key, suits in self._suits_of.items()}
        self._short_orders: dict[_Order, list[_Order]] = {(): [()]}
        self._long_orders: dict[_Order, list[_Order]] = {}
        self._plans: dict[tuple[Values, str], list[_Plan]] = {}

    def of(self, values: Values, way: str, share: float) -> list[Trial]:
        """Hands of these values that vary in one way: "value" (their order), "rank" or "suit", or
        else `TOGETHER` or `IN_FULL`.

        If `share` is under 1, they are about that share of them, at random.
        """
        plans = self._plans.get((values, way))
        if plans is None:
            plans = self._plans[values, way] = self._plan(values, way)
        if share < 1 and plans:
            count = self._rounded(share * len(plans))
            plans = self._random.sample(plans, count) if count else []
        return [
            self._in_suits(order, suits) if suits else self._in_any_suits(order)
            for order, suits in plans
        ]

    def at_random(self, values: Values, count: float) -> list[Trial]:
        """About so many hands of these values, in any ranks, order and suits, less any repeats."""
        hands = self._random.choices(list(self._ranks(values)), k=self._rounded(count))
        choices = filter(None, map(self._orders, hands))
        trials = [self._in_any_suits(self._random.choice(orders)) for orders in choices]
        return list(dict.fromkeys(trials))

    def _rounded(self, count: float) -> int:
        """Up or down at random, so that small shares still add up."""
        return int(count + self._random.random())

    def _plan(self, values: Values, way: str) -> list[_Plan]:
        first, *others = self._ranks(values)
        if way == "value":
            return self._in_each_order([first], [""])
        if way == "rank":
            return self._in_each_order(others, [""])
        if way == "suit":
            return self._in_each_suit([first])
        if way == IN_FULL:
            return self._in_each_order([first, *others], list(self._suits(len(values))))
        if len(values) > EVERY_SUIT:
            return self._in_each_suit(self._random.sample(others, 1)) if others else []
        flushes = [suit * len(values) for suit in SUITS]
        return self._in_each_suit(others) + self._in_each_order([first, *others], flushes)

    def _in_each_order(self, hands: list[_Order], patterns: Sequence[Sequence[str]]) -> list[_Plan]:
        orders = [order for held in hands for order in self._orders(held)]
        return list(itertools.product(orders, patterns))

    def _in_each_suit(self, hands: list[_Order]) -> list[_Plan]:
        """Each hand keeps to one order, so that each of its cards comes in each suit."""
        orders = [self._random.choice(each) for each in map(self._orders, hands) if each]
        return [(order, suits) for order in orders for suits in self._suits(len(order))]

    def neighbours(self, trial: Trial) -> Iterator[Trial]:
        """The hands that differ from a trial by one swap, or in one card's rank or suit."""
        for one, other in itertools.combinations(range(len(trial)), 2):
            cards = list(trial)
            cards[one], cards[other] = cards[other], cards[one]
            yield tuple(cards)
        for place, card in enumerate(trial):
            for (value, rank), alike in self._cards_of.items():
                for new in alike if value == card.value else ():
                    if (rank == card.rank) != (new.suit == card.suit) or len(alike) == 1:
                        yield (*trial[:place], new, *trial[place + 1 :])

    def _ranks(self, values: Values) -> Iterator[_Order]:
        """Each way to give the values ranks."""
        choices = []
        for value, run in itertools.groupby(values):
            ranks = [key for key in self._suits_of if key[0] == value]
            choices.append(list(itertools.combinations_with_replacement(ranks, len(list(run)))))
        for parts in itertools.product(*choices):
            yield sum(parts, ())

    def _orders(self, held: _Order) -> list[_Order]:
        if len(held) <= EVERY_ORDER:
            return self._every_order(held)
        if held not in self._long_orders:
            self._long_orders[held] = self._some_orders(held)
        return self._long_orders[held]

    def _some_orders(self, held: _Order) -> list[_Order]:
        cards = list(dict.fromkeys(held))
        # Each card comes first, second and last in some order.
        steps = range(len(cards)) if len(held) <= EVERY_OPENING else [1]
        orders = [held, held[::-1]]
        chance = self._random.random
        for at, step in itertools.product(range(len(cards)), steps):
            first = cards[at]
            second = cards[(at + step) % len(cards)]
            last = cards[(at + step + 1) % len(cards)]
            rest = list(held)
            rest.remove(first)
            # The rest come at random, but for those like `last`.
            drawn = sorted([((card == last) + chance(), card) for card in rest])
            rest = [card for _, card in drawn]
            if second in rest:
                rest.insert(0, rest.pop(rest.index(second)))
            orders.append((first, *rest))
        return list(dict.fromkeys(orders))

    def _every_order(self, held: _Order) -> list[_Order]:
        if held not in self._short_orders:
            orders = self._short_orders[held] = []
            for last in dict.fromkeys(held):
                place = held.index(last)
                before = held[:place] + held[place + 1 :]
                values = tuple([value for value, _ in before])
                if len(values) < 2 or values in self._drawn_to:
                    orders += [(*order, last) for order in self._every_order(before)]
        return self._short_orders[held]

    def _suits(self, size: int) -> Iterator[Sequence[str]]:
        if size <= EVERY_SUIT:
            yield from itertools.product(SUITS, repeat=size)
            return
        for suit in SUITS:
            yield suit * size
        for color in SUITS_BY_COLOR:
            yield self._random.choices(color, k=size)
        # Every suit comes in turn, in alternate colours.
        red, black = (self._random.sample(color, 2) for color in SUITS_BY_COLOR)
        yield list(itertools.islice(itertools.cycle([red[0], black[0], red[1], black[1]]), size))
        # A flush but for one card shows which of the cards count.
        for place in (0, self._random.randrange(1, size - 1), size - 1):
            suit, other = self._random.choice(_TWO_SUITS)
            yield suit * place + other + suit * (size - place - 1)

    def _in_suits(self, order: _Order, suits: Sequence[str]) -> Trial:
        """A card that the shoe lacks in the wanted suit comes in another."""
        pairs = zip(order, suits, strict=True)
        return tuple(
            [self._suits_of[key].get(suit) or self._cards_of[key][0] for key, suit in pairs]
        )

    def _in_any_suits(self, order: _Order) -> Trial:
        chance = self._random.random
        choices = map(self._cards_of.__getitem__, order)
        return tuple([cards[int(chance() * len(cards))] for cards in choices])
