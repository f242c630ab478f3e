"""Effects of removal, and the counts that follow them best.

A card's *effect of removal* is the change in the player's expectation when one such card leaves the
shoe. The expectation is close to linear in the cards that are gone, so a count finds good bets as
well as its tags follow those effects. That is its *betting correlation*.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from .._cards import ALL_RANKS, Card
from .._numeric.threads import for_each_shoe
from .._solver import Evaluation, Model
from .._variant import Variant
from ..amounts import whole
from ._counting import Count
from ._symmetry import alike_classes
from ._tags import GivenTags, read_tags

MAX_LEVEL = 4

_ROUNDING_NOISE = 1e-13
"""Effects that differ by less than this are equal."""


class EffectsOfRemoval(Mapping[str, float]):
    """The effects by rank, as fractions of the bet. `T` covers the pictures that count as a ten.

    A rank's effect is the mean over its cards, and `by_card` has each one's own.

    :meth:`Solution.effects_of_removal` gives them.

    :param game: the variant whose shoe weighs the cards.
    :param by_card: each card's effect.

    >>> from cardrules import load, solve
    >>> effects = solve(load("blackjack")).effects_of_removal()
    >>> print(f"{effects['5']:+.4%} {effects.betting_correlation('hi-lo'):.2f}")
    +0.1263% 0.96
    >>> effects.best_tags()
    {'A': -1, '2': 1, '3': 1, '4': 1, '5': 1, '6': 1, '7': 0, '8': 0, '9': 0, 'T': -1}
    """

    def __init__(self, game: Variant, by_card: Mapping[Card, float]) -> None:
        self.by_card = dict(by_card)
        """Each card's own effect."""
        self._cards = [card for card in game.cards if card in by_card]
        totals: dict[str, float] = {}
        self._copies: Counter[str] = Counter()
        for card in sorted(self._cards):
            rank = _counted_as(card, game)
            totals[rank] = totals.get(rank, 0.0) + by_card[card]
            self._copies[rank] += 1
        ranks = sorted(totals, key=ALL_RANKS.index)
        self._by_rank = {rank: totals[rank] / self._copies[rank] for rank in ranks}

    def __getitem__(self, rank: str) -> float:
        return self._by_rank[rank]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_rank)

    def __len__(self) -> int:
        return len(self._by_rank)

    def __repr__(self) -> str:
        effects = ", ".join(f"{rank} {effect:+.4%}" for rank, effect in self.items())
        return f"<EffectsOfRemoval: {effects}>"

    def betting_correlation(self, count: Count | GivenTags) -> float:
        """The correlation of a count's tags with the effects, over the cards of the game's shoe.

        It is 0 if every card has the same effect, or the same tag.

        :param count: a :class:`Count`, or its tags, such as "hi-lo".
        """
        tags = count.tags if isinstance(count, Count) else read_tags(count)
        tagged = np.array([float(tags[card]) for card in self._cards])
        effects = np.array([self.by_card[card] for card in self._cards])
        if np.ptp(tagged) == 0 or np.ptp(effects) < _ROUNDING_NOISE:
            return 0.0
        return float(np.corrcoef(tagged, effects)[0, 1])

    def best_tags(self, level: int = 1) -> dict[str, int]:
        """The balanced whole tags, from `-level` to `level`, with the best betting correlation.

        They are all 0 if no such count tells anything.

        :param level: the largest tag, from 1 to 4.
        """
        level = whole(level, "A count's level", 1, MAX_LEVEL)
        # For balanced tags, the correlation is in proportion to sum(tag * effect) over the root of
        # sum(tag * tag). So of the tags so far that agree on their sum and their sum of squares,
        # only the one with the most of the first can lead to the best.
        best: dict[tuple[int, int], tuple[float, tuple[int, ...]]] = {(0, 0): (0.0, ())}
        for rank, effect in self.items():
            copies = self._copies[rank]
            longer: dict[tuple[int, int], tuple[float, tuple[int, ...]]] = {}
            for (total, squares), (product, tags) in best.items():
                for tag in range(-level, level + 1):
                    sums = (total + copies * tag, squares + copies * tag * tag)
                    candidate = (product + copies * tag * effect, (*tags, tag))
                    if sums not in longer or candidate > longer[sums]:
                        longer[sums] = candidate
            best = longer

        best_score = 0.0
        best_tags = (0,) * len(self)
        # Smaller tags come first, so that no count loses to its own double.
        for (total, squares), (product, tags) in sorted(best.items()):
            if total == 0 and squares:
                score = product / math.sqrt(squares * len(self._cards))
                if score > best_score + _ROUNDING_NOISE:
                    best_score = score
                    best_tags = tags
        return dict(zip(self, best_tags, strict=True))

    def to_json(self, count: Count | GivenTags = "hi-lo") -> dict[str, Any]:
        """The effects, one count's betting correlation, and the best tags of levels 1 and 2.

        :param count: a :class:`Count`, or its tags, such as "hi-lo".
        """
        best = []
        for level in (1, 2):
            tags = self.best_tags(level)
            correlation = self.betting_correlation(tags)
            best.append({"level": level, "tags": tags, "betting_correlation": correlation})
        return {
            "effects_of_removal": dict(self),
            "betting_correlation": self.betting_correlation(count),
            "best_tags": best,
        }


def effects_on_game(best: Evaluation, cards: Iterable[Card]) -> dict[Card, float]:
    """The effect of each card of a solved shoe, with best play chosen afresh."""
    model = best.model

    def effect(card_class: int) -> float:
        counts = model.counts.copy()
        counts[card_class] -= 1
        return best.house_edge - Evaluation(Model(model.tables, counts)).house_edge

    alike = alike_classes(model).tolist()
    class_of = {card: alike[model.tables.classes.class_of[card]] for card in sorted(set(cards))}
    classes = sorted(set(class_of.values()))
    effects = dict(zip(classes, for_each_shoe(effect, classes), strict=True))
    return {card: effects[card_class] for card, card_class in class_of.items()}


def _counted_as(card: Card, game: Variant) -> str:
    """The rank that stands for a card in a count's tags."""
    ten = game.scoring.card(Card("T", card.suit))
    if card.rank in ("J", "Q", "K") and card.value == ten.value == 10:
        return "T"
    return card.rank
