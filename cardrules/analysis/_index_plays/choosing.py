"""Choosing the indices that gain the most."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs
import numpy as np

from ..._numeric.jit import Array
from ..._strategy.charts.cells import Cell
from ..._strategy.charts.chart import Chart
from ..._strategy.charts.index_file import indices_to_csv
from ..._strategy.charts.indices import IndexPlay, Indices
from ..._strategy.move import StrategyMove
from ..._tables import Tables
from ...amounts import whole
from .._counting import Count
from .gains import AlikeHands, Gains
from .shoes import CountedShoes

LEAST_GAIN = 1e-7
"""A play that gains less than this in an average round is left out."""


class RankedPlay(NamedTuple):
    """An index play, and the opening bets that it gains over the chart in an average round.

    >>> from cardrules import load, solve
    >>> solve(load("pontoon")).indices("hi-lo").plays[0]
    RankedPlay(hand='hard 11 (2 cards)', upcard='', index=-2, at_or_above='double', below='hit', ...
    """

    hand: str
    """The chart's row, such as "hard 16"."""
    upcard: str
    """The chart's column. It is empty where the dealer shows no card."""
    index: int  # type: ignore[assignment]
    """The count at which the move changes."""
    at_or_above: str
    """The move from that count upward."""
    below: str
    """The move under it."""
    gain: float
    """In opening bets a round."""


@attrs.frozen(repr=False)
class FoundIndices:
    """A count's index plays, from the most valuable down. `indices` is what `Count` takes.

    :meth:`Solution.indices` gives them.

    >>> from cardrules import load, solve
    >>> print(solve(load("blackjack")).indices("hi-lo").top(1).to_csv())
    hand,upcard,index,at_or_above,below
    insurance,A,3,insure,decline
    hard 16,T,...,stand,hit
    """

    count: Count
    """The :class:`Count` that they were found for."""
    indices: Indices
    """The plays and insurance, as a :class:`Count` takes them."""
    gains: tuple[float, ...] = ()
    """What each of `indices.plays` gains in an average round."""
    insurance_gain: float = 0.0
    """What insuring by the count gains in an average round."""

    @property
    def plays(self) -> tuple[RankedPlay, ...]:
        """The plays, with their gains."""
        pairs = zip(self.indices.plays, self.gains, strict=True)
        return tuple(RankedPlay(**play.to_json(), gain=gain) for play, gain in pairs)

    @property
    def insurance(self) -> int | None:
        """The count from which to insure, or None if no index does better than the chart."""
        index = self.indices.insure_at
        return None if index is None else int(index)

    def top(self, number: int) -> "FoundIndices":
        """Insurance, and only so many of the best plays.

        :param number: how many plays to keep.
        """
        number = whole(number, "The number of plays", 0, 10**6)
        indices = attrs.evolve(self.indices, plays=self.indices.plays[:number])
        return attrs.evolve(self, indices=indices, gains=self.gains[:number])

    def to_csv(self) -> str:
        """An index file."""
        return indices_to_csv(self.indices)

    def to_json(self) -> dict[str, Any]:
        """Insurance and the plays, as JSON data."""
        insurance = None
        if self.insurance is not None:
            insurance = {"index": self.insurance, "gain": self.insurance_gain}
        return {"insurance": insurance, "plays": [play._asdict() for play in self.plays]}

    def __repr__(self) -> str:
        return f"<{len(self.gains)} index plays for {self.count.tags}>"


def find_indices(tables: Tables, chart: Chart, count: Count) -> FoundIndices:
    """The plays that improve on a chart. A game that is shuffled every round has none."""
    count = count.for_game(tables.game)
    if tables.game.cut == 1:
        return FoundIndices(count, Indices())
    gains = Gains(tables, chart, CountedShoes(tables, count))
    found = [
        play_and_gain
        for cell, moves, choices in gains.changing_cells()
        for play_and_gain in _plays_in(cell, moves, choices, gains.levels)
    ]
    found.sort(key=lambda play_and_gain: -play_and_gain[1])
    lowest, _ = count.for_plays.extremes(tables.game, least_unseen=1)
    insure_at, insurance_gain = _insurance(lowest, gains)
    indices = Indices([play for play, _ in found], insure_at)
    return FoundIndices(count, indices, tuple(gain for _, gain in found), insurance_gain)


def _insurance(lowest: int, gains: Gains) -> tuple[int | None, float]:
    insuring, by_the_chart = gains.insuring()
    by_index = _by_first_level(insuring, np.zeros_like(insuring)) - by_the_chart.sum()
    best = by_index.argmax()
    # The last entry is for never insuring, which no index can say.
    if best == len(insuring) or by_index[best] < LEAST_GAIN:
        return None, 0.0
    return int(gains.levels[best]) if best else lowest, float(by_index[best])


def _plays_in(
    cell: Cell, moves: set[StrategyMove], choices: list[AlikeHands], levels: Array
) -> Iterator[tuple[IndexPlay, float]]:
    """A cell's best play, then the best to add to that, and so on, each with what it adds."""
    plays: list[IndexPlay] = []
    # No plays gain more than the best move at every level would.
    most = sum(
        (np.max(list(each.worth.values()), axis=0) - each.worth[each.usual]).sum()
        for each in choices
    )
    while most - (so_far := _worth(plays, choices, levels).sum()) > LEAST_GAIN:
        best_play = None
        best_gain = LEAST_GAIN
        for above, below in itertools.permutations(sorted(moves), 2):
            always = IndexPlay(*cell, int(levels[0]), above, below)
            never = IndexPlay(*cell, int(levels[-1]) + 1, above, below)
            if any(play.actions == always.actions for play in plays):
                continue
            by_index = _by_first_level(
                _worth([*plays, always], choices, levels), _worth([*plays, never], choices, levels)
            )
            first = by_index.argmax()
            # A move that is better at every count is no index play.
            turns_on_count = by_index[first] > max(by_index[0], by_index[-1])
            if turns_on_count and by_index[first] - so_far > best_gain:
                best_play = IndexPlay(*cell, int(levels[first]), above, below)
                best_gain = float(by_index[first] - so_far)
        if best_play is None:
            return
        plays.append(best_play)
        yield best_play, best_gain


def _worth(plays: list[IndexPlay], choices: list[AlikeHands], levels: Array) -> Array:
    """By level, what a cell's plays gain over the chart, as an index file would play them."""
    worth = np.zeros(len(levels))
    if not plays:
        return worth
    indices = Indices(plays)
    ends = sorted({levels[0], levels[-1] + 1, *(play.index for play in plays)})
    for legal, usual, by_move in choices:
        for start, stop in itertools.pairwise(ends):
            move = indices.choose(plays[0].row, plays[0].column, legal, count=start, usual=usual)
            band = (start <= levels) & (levels < stop)
            worth[band] += (by_move[move] - by_move[usual])[band]
    return worth


def _by_first_level(above: Array, below: Array) -> Array:
    """The whole worth, by the first level that takes `above`. The last entry is for none."""
    total: Array = above.sum() + np.concatenate([[0], np.cumsum(below - above)])
    return total
