"""Long hands in other suits, orders and ranks, for a rule that has no proof.

Each *model*, a hand that the search found, is tried first as bonuses are most often paid: in one
suit, and in one colour. Its other samples are random. Short plain models get the most.
"""

import itertools
import random
from collections.abc import Container, Iterator

from ..._cards import JOKER, SUITS, SUITS_BY_COLOR, Card
from ..._hands import Hand
from .reachable import ReachableHands, is_plain

_SAMPLES_BY_SIZE = {3: 48, 4: 16, 5: 8}
"""Of a plain model. Any other has two."""


def samples(model: Hand, reachable: ReachableHands, rng: random.Random) -> list[Hand]:
    """Hands like a model of three cards or more, which the shoe can deal in their order."""
    count = _SAMPLES_BY_SIZE.get(model.size, 2) if is_plain(model) else 2
    mixtures = [*rng.sample(SUITS, len(SUITS)), *SUITS_BY_COLOR]
    hands = []
    for suits in itertools.islice(
        itertools.chain(mixtures, itertools.cycle([SUITS, *SUITS])), count
    ):
        cards = tuple(_in_suits(_reordered(model, reachable, rng), suits, reachable, rng))
        if reachable.is_in_shoe(cards) and (hand := reachable.with_cards(model, cards)):
            hands.append(hand)
    return hands


def _reordered(model: Hand, reachable: ReachableHands, rng: random.Random) -> tuple[Card, ...]:
    """A random order, if it keeps the card that was split and the one that a double drew."""
    start = 0 if model.split_from is None else 1
    end = model.size - bool(model.doubled)
    cards = model.cards
    order = (*cards[:start], *rng.sample(cards[start:end], end - start), *cards[end:])
    return order if reachable.can_be_drawn(order, model.is_dealer) else cards


def _in_suits(
    cards: tuple[Card, ...], suits: Container[str], reachable: ReachableHands, rng: random.Random
) -> Iterator[Card]:
    for card in cards:
        of_its_value = reachable.cards_by_value[card.value]
        alike = [each for each in of_its_value if (each == JOKER) == (card == JOKER)]
        yield rng.choice([each for each in alike if each.suit and each.suit in suits] or alike)
