"""A hand of three cards or more in other suits, or in other orders and ranks.

There are too many of these to try them all. Each *model*, a hand that the search found, gets a
share of the samples, and a short plain one the largest. The first samples of a model are those that
bonuses are most often paid on: one suit, one colour, or each value as the last card.

The variations to screen are listed, not drawn by chance. They are every model in every rank, in
each suit and in each colour; every order of the short ones; and, for rules on a pattern of suits
whatever the values, every mixture of suits in the *strongest* model of each size.
"""

import enum
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..._cards import SUITS, SUITS_BY_COLOR, Card
from ..._hands import Hand
from ..._scoring import USUAL_SCORING
from ...errors import PluginError
from .reachable import ReachableHands, is_plain

_WEIGHT_BY_SIZE = {3: 16, 4: 4, 5: 2}
_PLAIN_WEIGHT = 12
_MOST_SAMPLES = 256
_MOST_LISTED = 300
"""Up to this many plain models of three cards each get every order and rank, whatever the count."""
_MOST_MISSES = 30
"""How many samples in a row may be repeats or impossible before a model is taken to be used up."""
_LONGEST_LISTED = 4
"""Up to this size, every order and choice of suits is listed. Longer hands get random ones."""
_LONGEST_SCREENED = 5
"""Up to this size, every order and every choice of suits is screened."""
_LONGEST_IN_COLOURS = 8
"""Up to this size, every choice of colours is screened."""


class Variation(enum.Enum):
    """What differs between a model and its samples."""

    SUITS = enum.auto()
    ORDERS_AND_RANKS = enum.auto()


class Sampler:
    """Makes samples that a game's shoe can deal."""

    def __init__(self, reachable: ReachableHands, rng: random.Random) -> None:
        self._reachable = reachable
        self._rng = rng
        self._fewest_copies = min(reachable.copies.values())
        self._cards: dict[tuple[str, str], Card] = {
            (card.rank, card.suit): card for card in reachable.copies
        }
        self._ranks: dict[int, list[str]] = defaultdict(list)
        for value, rank in dict.fromkeys((card.value, card.rank) for card in reachable.copies):
            self._ranks[value].append(rank)

    def suit_and_order_samples(
        self, models: Sequence[Hand], variation: Variation, count: int
    ) -> dict[int, list[Hand]]:
        """About `count` samples in all, by the id of their model."""
        vary = self._other_suits if variation is Variation.SUITS else self._other_orders_and_ranks
        models = [model for model in models if model.size > 2]
        weights = [_weight(model) for model in models]
        samples_per_weight = count / (sum(weights) or 1)
        shortest = [model for model in models if _is_shortest(model)]
        lists_shortest = variation is Variation.ORDERS_AND_RANKS and len(shortest) <= _MOST_LISTED
        samples = {}
        for model, weight in zip(models, weights, strict=True):
            # Adding a random fraction rounds up with just the chance that keeps the sum right.
            share = int(weight * samples_per_weight + self._rng.random())
            if lists_shortest and _is_shortest(model):
                samples[id(model)] = list(self._samples(model, self._every_order_and_rank(model)))
            elif share:
                found = self._samples(model, vary(model))
                samples[id(model)] = list(itertools.islice(found, min(share, _MOST_SAMPLES)))
        return samples

    def hands_to_screen(
        self, models: Iterable[Hand], variation: Variation
    ) -> Iterator[tuple[Hand, Iterator[Hand]]]:
        """Models with their variations, in sweeps that each go from the shortest to the longest.

        The cheaper sweep is first, so that it is whole even if the screening is cut short.
        """
        models = sorted(models, key=lambda model: model.size)
        if variation is Variation.SUITS:
            for model in _strongest(models):
                yield model, self._in_each(model, _mixtures(model.size))
            for model in models:
                yield model, self._in_each(model, (*SUITS, *SUITS_BY_COLOR))
        else:
            for model in models:
                yield model, self._samples(model, self._in_every_rank(model.cards))
            for model in models:
                if model.size <= _LONGEST_SCREENED:
                    yield model, self._in_every_order(model)

    def _in_each(self, model: Hand, choices: Iterable[Sequence[str]]) -> Iterator[Hand]:
        # A small shoe lacks long runs of these, which is no sign that the rest are used up.
        candidates = (self._in_suits(model, suits) for suits in choices)
        return self._samples(model, filter(self._is_in_shoe, dict.fromkeys(candidates)))

    def _in_every_order(self, model: Hand) -> Iterator[Hand]:
        values = [card.value for card in model.cards]
        # One order of the cards is kept for each order of their values.
        orders = dict(
            zip(itertools.permutations(values), itertools.permutations(model.cards), strict=True)
        )
        candidates = (
            cards
            for order in orders.values()
            if self._reachable.can_be_drawn(order, model.is_dealer)
            for cards in self._in_every_rank(order)
        )
        return self._samples(model, candidates)

    def _samples(self, model: Hand, candidates: Iterable[tuple[Card, ...]]) -> Iterator[Hand]:
        seen = {model.cards}
        misses = 0
        for cards in candidates:
            if cards in seen or not self._is_in_shoe(cards):
                misses += 1
                if misses > _MOST_MISSES:
                    return
                continue
            misses = 0
            seen.add(cards)
            try:
                yield model.with_cards(cards)
            except PluginError:
                self._reachable.unscored.append(model.scored_by(USUAL_SCORING).with_cards(cards))

    def _is_in_shoe(self, cards: tuple[Card, ...]) -> bool:
        if len(cards) <= self._fewest_copies:
            return True
        copies = self._reachable.copies
        return all(count <= copies[card] for card, count in Counter(cards).items())

    def _changed(self, card: Card, rank: str | None = None, suit: str | None = None) -> Card:
        """The card with another rank or suit, if the shoe has one such of the same value."""
        other = self._cards.get((rank or card.rank, suit or card.suit), card)
        return other if other.value == card.value else card

    def _other_suits(self, model: Hand) -> Iterator[tuple[Card, ...]]:
        for suits in self._choices_of_suits(model.size):
            yield self._in_suits(model, suits)

    def _in_suits(self, cards: Iterable[Card], suits: Iterable[str]) -> tuple[Card, ...]:
        """The cards with these suits, which are taken in turn."""
        pairs = zip(cards, itertools.cycle(suits))
        return tuple([self._changed(card, suit=suit) for card, suit in pairs])

    def _choices_of_suits(self, size: int) -> Iterator[Sequence[str]]:
        rng = self._rng
        shuffled = rng.sample(SUITS, len(SUITS))
        for suit in shuffled:
            yield [suit] * size
        for mixture in (*SUITS_BY_COLOR, shuffled):
            yield [mixture[place % len(mixture)] for place in range(size)]
        if size <= _LONGEST_LISTED:
            every_choice = list(itertools.product(SUITS, repeat=size))
            yield from rng.sample(every_choice, len(every_choice))
        else:
            while True:
                yield rng.choices(SUITS, k=size)

    def _other_orders_and_ranks(self, model: Hand) -> Iterator[tuple[Card, ...]]:
        orders = [model.cards]
        new_orders = self._other_orders(model)
        # A new order and a new choice of ranks take turns, so that a small share gets both.
        for turn in itertools.count():
            if order := next(new_orders, None):
                orders.append(order)
                yield order
            yield self._with_other_ranks(self._rng.choice(orders), all_alike=turn % 2 == 0)

    def _every_order_and_rank(self, model: Hand) -> Iterator[tuple[Card, ...]]:
        for order in (model.cards, *self._other_orders(model)):
            yield from self._in_every_rank(order)

    def _in_every_rank(self, cards: tuple[Card, ...]) -> Iterator[tuple[Card, ...]]:
        for ranks in itertools.product(*(self._ranks[card.value] for card in cards)):
            yield tuple(map(self._changed, cards, ranks))

    def _other_orders(self, model: Hand) -> Iterator[tuple[Card, ...]]:
        seen = {tuple(card.value for card in model.cards)}
        for order in self._arrangements(model.cards):
            values = tuple([card.value for card in order])
            if values in seen or model.split_from not in (None, values[0]):
                continue
            seen.add(values)
            if self._reachable.can_be_drawn(order, model.is_dealer):
                yield order

    def _arrangements(self, cards: tuple[Card, ...]) -> Iterator[tuple[Card, ...]]:
        rng = self._rng
        ascending = tuple(sorted(cards, key=lambda card: card.value))
        for place in rng.sample(range(len(cards)), len(cards)):
            yield (*ascending[:place], *ascending[place + 1 :], ascending[place])
        if len(cards) <= _LONGEST_LISTED:
            yield from itertools.permutations(cards)
        else:
            for _ in range(_MOST_SAMPLES):
                yield tuple(rng.sample(cards, len(cards)))

    def _with_other_ranks(self, cards: tuple[Card, ...], all_alike: bool) -> tuple[Card, ...]:
        """Where several ranks have one value, such as J, Q and K, others of them."""
        chosen: dict[int, str] = {}
        changed = []
        for card in cards:
            if not all_alike or card.value not in chosen:
                chosen[card.value] = self._rng.choice(self._ranks[card.value])
            changed.append(self._changed(card, rank=chosen[card.value]))
        return tuple(changed)


def _strongest(models: Iterable[Hand]) -> list[Hand]:
    """Of each size, the model with the highest total, which wins most often, and a bust one."""
    by_total = sorted(models, key=lambda model: (model.size, model.total))
    return list({(model.size, model.bust): model for model in by_total}.values())


def _mixtures(size: int) -> Iterable[Sequence[str]]:
    """Choices of a suit for each card: all of them, or for long hands, those of two colours."""
    if size <= _LONGEST_SCREENED:
        return itertools.product(SUITS, repeat=size)
    if size <= _LONGEST_IN_COLOURS:
        return [SUITS, *itertools.product("SH", repeat=size)]
    return ()


def _is_shortest(model: Hand) -> bool:
    return model.size == 3 and is_plain(model)


def _weight(model: Hand) -> int:
    weight = _WEIGHT_BY_SIZE.get(model.size, 1)
    return weight * _PLAIN_WEIGHT if is_plain(model) else weight
