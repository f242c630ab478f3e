"""The shoes that a count leaves, and how often."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from ..._numeric.jit import Array
from ..._tables import Tables
from ...errors import InputError
from .._counting import Count

_DEPTHS = 16
_SKEWS = 161
_DEVIATIONS = 4
"""How far the skews go each way, in standard deviations."""
_MOST_CHANGE = 0.9
"""No skew changes the share of a card by more than this part of it."""


class CountedShoes:
    """The `skews` that come up before a deal, as a fine grid, and the `levels` that they make.

    A *depth* is one of a few places, evenly spread from the top of the shoe to the cut card.
    """

    def __init__(self, tables: Tables, count: Count) -> None:
        self._tables = tables
        cards = tables.classes.cards
        self._copies = np.array([tables.classes.copies[card] for card in cards], float)
        tags = np.array([float(count.tags[card]) for card in cards])
        if np.ptp(tags) == 0:
            raise InputError(
                f"The tags {count.tags} are the same for every card of {tables.game.name}, so the "
                "count tells nothing."
            )
        self._mean_tag = np.average(tags, weights=self._copies)
        self._tags = tags - self._mean_tag
        """By card, measured from the mean."""
        self._variance = np.average(self._tags**2, weights=self._copies)

        size = len(tables.game.cards)
        dealt = np.ceil((np.arange(_DEPTHS) + 0.5) / _DEPTHS * (tables.game.cut - 1)).astype(int)
        self._unseen = size - dealt
        """By depth, before the deal."""
        deviations = np.sqrt(self._variance * dealt / self._unseen / (size - 1))
        usual = np.sqrt(np.mean(deviations**2))
        most = min(_DEVIATIONS * usual, _MOST_CHANGE * self._variance / np.abs(self._tags).max())
        self.skews = np.linspace(-most, most, _SKEWS)

        # At each depth, the skew is close to normal.
        chances = np.exp(-0.5 * (self.skews / deviations[:, None]) ** 2)
        chances /= chances.sum(axis=1, keepdims=True) * _DEPTHS
        bets, self._level = self._count_at_each_skew(count)
        self._stakes = chances * bets
        self.levels = np.arange(self._level.min(), self._level.max() + 1)

    def average_shoe(self, skew: float) -> tuple[Array, Array]:
        """By class, the cards that a skew leaves half-way to the cut card, and their mean tag.

        Each card's share moves in proportion to its tag, which is its regression on the count.
        """
        classes = self._tables.classes
        share = self._unseen.mean() / self._copies.sum()
        copies = share * self._copies * (1 + skew * self._tags / self._variance)
        copies = np.minimum(copies, self._copies)
        counts = classes.count(dict(zip(classes.cards, copies, strict=True)))
        tagged = classes.count(dict(zip(classes.cards, copies * self._tags, strict=True)))
        return counts, tagged / counts

    def _count_at_each_skew(self, count: Count) -> tuple[Array, Array]:
        """By depth and skew, the bet, and the level that plays go by."""
        game = self._tables.game
        copies = Counter(game.cards)
        last = count.initial(game) + sum(count.tags[card] * copies[card] for card in copies)
        step = Fraction(1, math.lcm(*(count.tags[card].denominator for card in copies)))
        for_plays = count.for_plays

        bets = np.zeros((_DEPTHS, _SKEWS))
        levels = np.zeros((_DEPTHS, _SKEWS), int)
        for depth, unseen in enumerate(self._unseen.tolist()):
            for place, skew in enumerate(self.skews.tolist()):
                running = last - step * round(unseen * (skew + self._mean_tag) / step)
                bets[depth, place] = count.bet(count.level(running, unseen))
                levels[depth, place] = for_plays.level(running, unseen)
        return bets, levels

    def skews_after(self, shift: float) -> Array:
        """By depth and skew before the deal, the skew once some cards are seen.

        `shift` is how far those cards move it half-way to the cut card.
        """
        skews: Array = self.skews + shift * self._unseen.mean() / self._unseen[:, None]
        return skews

    def by_level(self, amounts: list[Array], skews: Array) -> list[Array]:
        """Amounts for a bet of 1, each by depth and skew, as what each level adds to a round.

        `skews` is from `skews_after`.
        """
        place = np.interp(skews, self.skews, np.arange(_SKEWS)).round().astype(int)
        level = np.take_along_axis(self._level, place, axis=1) - self.levels[0]
        staked = [(self._stakes * each).ravel() for each in amounts]
        return [np.bincount(level.ravel(), each, len(self.levels)) for each in staked]
