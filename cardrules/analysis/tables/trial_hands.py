"""The orders, ranks and suits that a hand of some values is tried in, when a rule is fitted."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from ...cards import SUITS, Card

EVERY_ORDER = 5
"""Hands of up to so many cards are tried in every order."""
EVERY_SUIT = 3
"""Hands of up to so many cards are tried in every suit."""

_COLORS = ("HD", "SC")
_MIXTURES = 3

Trial = tuple[Card, ...]


class TrialHands:
    """Makes the same trials each time, from the cards of one shoe."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self._random = random.Random(0)
        self._by_value: dict[int, dict[str, dict[str, Card]]] = {}
        for card in cards:
            self._by_value.setdefault(card.value, {}).setdefault(card.rank, {})[card.suit] = card

    def of(
        self, values: Sequence[int], facts: set[str], can_arise: Callable[[list[int]], bool]
    ) -> list[Trial]:
        """Hands of these values, which differ in order and in the facts that a rule reads."""
        trials = []
        for held in self._ranks(values, "rank" in facts):
            orders = [
                [self._by_value[value][rank] for value, rank in order]
                for order in self._orders(held)
                if len(order) > EVERY_ORDER or can_arise([value for value, _ in order])
            ]
            for order in orders:
                trials.append(self._in_suits(order, self._random.choices(SUITS, k=len(order))))
            if "suit" in facts and orders:
                for suits in self._suits(len(values)):
                    trials.append(self._in_suits(self._random.choice(orders), suits))
        return trials

    def _ranks(self, values: Sequence[int], every: bool) -> Iterator[list[tuple[int, str]]]:
        """Each way to give the values ranks, or just one."""
        choices = []
        for value, run in itertools.groupby(values):
            ranks = [(value, rank) for rank in self._by_value[value]]
            ways = list(itertools.combinations_with_replacement(ranks, len(list(run))))
            choices.append(ways if every else [self._random.choice(ways)])
        for parts in itertools.product(*choices):
            yield [card for part in parts for card in part]

    def _orders(self, held: list[tuple[int, str]]) -> list[tuple[tuple[int, str], ...]]:
        if len(held) <= EVERY_ORDER:
            return list(dict.fromkeys(itertools.permutations(held)))
        orders = [tuple(held), tuple(reversed(held))]
        kinds = list(dict.fromkeys(held))
        # Each two cards lead in turn, and each card comes last for some of them.
        for turn, (first, second) in enumerate(itertools.product(kinds, repeat=2)):
            rest = held[:]
            rest.remove(first)
            if second in rest:
                rest.remove(second)
                self._random.shuffle(rest)
                last = kinds[(turn + turn // len(kinds) + 1) % len(kinds)]
                rest.sort(key=last.__eq__)
                orders.append((first, second, *rest))
        return list(dict.fromkeys(orders))

    def _suits(self, size: int) -> Iterator[Sequence[str]]:
        if size <= EVERY_SUIT:
            yield from itertools.product(SUITS, repeat=size)
            return
        for suit in SUITS:
            yield suit * size
        for color in _COLORS:
            yield self._random.sample(color * size, size)
        # A flush but for one card shows which of the cards count.
        for place in (0, self._random.randrange(1, size - 1), size - 1):
            suit, other = self._random.sample(SUITS, 2)
            yield suit * place + other + suit * (size - place - 1)
        for _ in range(_MIXTURES if size <= EVERY_ORDER else 0):
            yield self._random.choices(SUITS, k=size)

    def _in_suits(self, order: list[dict[str, Card]], suits: Sequence[str]) -> Trial:
        """A card that the shoe lacks in the wanted suit comes in another."""
        pairs = zip(order, suits, strict=True)
        return tuple([cards.get(suit) or next(iter(cards.values())) for cards, suit in pairs])
