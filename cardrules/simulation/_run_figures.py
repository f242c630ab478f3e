"""What a run's rounds came to at its bets: sums, shares, means and their errors."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypedDict

import attrs
import numpy as np

from .._hooks import Outcome
from .._numeric.jit import Array
from .._referee import Reason
from ..amounts import Exact
from ..analysis._counting import Count
from ._figures import (
    CountRow,
    SideBetFigures,
    count_row,
    finite_or_none,
    moments,
    ratio_error,
    score,
    score_error,
    side_bet_figures,
    total_nets,
)
from ._seating import Stake
from ._tally import FIRST_SIDE_BET, NET, ROUNDS, Tally


class RunFigures:
    """The figures of a `Simulation`, which all follow from these of its fields."""

    tally: Tally
    count: Count | None
    stakes: tuple[Stake, ...]
    spots: int
    hands_per_seat: int
    unit: Fraction
    rounds_per_hour: Fraction

    # Exact sums.

    @functools.cached_property
    def _bets(self) -> dict[int, Fraction]:
        """The bet at each count, in the order that the tally's batches have them."""
        counted = self.count or Count()
        return {count: counted.bet(count) for count in self.tally.counts}

    @property
    def _hands_dealt(self) -> int:
        """How many of the player's hands a round begins with, each with the ramp's bet."""
        return self.spots * self.hands_per_seat

    @functools.cached_property
    def rounds(self) -> int:
        """All that were dealt, those that were only watched included."""
        return self.tally.rounds.total()

    @property
    def rounds_watched(self) -> int:
        """Those at which the ramp bet nothing."""
        return self.rounds - sum(self.results.values())

    @property
    def rounds_per_shoe(self) -> float:
        """How many rounds a shoe lasted, on average."""
        return self.rounds / self.tally.shoes if self.tally.shoes else math.nan

    @functools.cached_property
    def results(self) -> dict[Fraction, int]:
        """How many of the rounds that were bet on ended on each net."""
        results: Counter[Fraction] = Counter()
        for (count, net), times in self.tally.rounds.items():
            if bet := self._bets[count]:
                results[net * bet] += times
        return dict(sorted(results.items()))

    @functools.cached_property
    def net(self) -> Fraction:
        """Exactly what the player won."""
        return sum((net * times for net, times in self.results.items()), Fraction())

    @functools.cached_property
    def wagered(self) -> Fraction:
        """The sum of the opening bets on all the player's hands, before any raise."""
        bets = (self._bets[count] * rounds for count, rounds in self._rounds_by_count.items())
        return self._hands_dealt * sum(bets, Fraction())

    @functools.cached_property
    def _rounds_by_count(self) -> Counter[int]:
        rounds: Counter[int] = Counter()
        for (count, _), times in self.tally.rounds.items():
            rounds[count] += times
        return rounds

    # Shares.

    @property
    def distribution(self) -> dict[Fraction, float]:
        """The share of the rounds that were bet on that ended on each net."""
        played = sum(self.results.values())
        return {net: times / played for net, times in self.results.items()}

    @property
    def outcomes(self) -> dict[Outcome, float]:
        """The share of the player's hands that won, pushed and lost."""
        shares = dict.fromkeys(Outcome, 0.0)
        for (outcome, _), share in self.reasons.items():
            shares[outcome] += share
        return shares

    @property
    def reasons(self) -> dict[tuple[Outcome, Reason], float]:
        """The share of the player's hands that came out in each way."""
        hands: Counter[tuple[Outcome, Reason]] = Counter()
        for (count, outcome, reason), times in self.tally.hands.items():
            if self._bets[count]:
                hands[outcome, reason] += times
        ways = ((outcome, reason) for outcome in Outcome for reason in Reason)
        return {way: hands[way] / hands.total() for way in ways if hands[way]}

    # Means and their errors.

    @functools.cached_property
    def _bet_array(self) -> Array:
        return np.array([float(bet) for bet in self._bets.values()])

    def _by_batch(self, column: int, weights: Array | float) -> Array:
        """One of each batch's sums, added up over the counts with these weights."""
        if not self.tally.batches_played:
            return np.zeros(0)
        sums: Array = (self.tally.batches[:, :, column] * weights).sum(axis=1)
        return sums

    @property
    def house_edge(self) -> float:
        """What the house kept of the opening bets."""
        return float(-self.net / self.wagered) if self.wagered else math.nan

    @property
    def standard_error(self) -> float:
        """Of the house edge."""
        bets = self._bet_array
        return ratio_error(
            self._by_batch(NET, bets), self._by_batch(ROUNDS, self._hands_dealt * bets)
        )

    @property
    def win_rate(self) -> float:
        """What the player won a round, over all rounds."""
        return float(self.net / self.rounds) if self.rounds else math.nan

    @property
    def win_rate_error(self) -> float:
        """The standard error of the win rate."""
        return ratio_error(self._by_batch(NET, self._bet_array), self._by_batch(ROUNDS, 1))

    @functools.cached_property
    def standard_deviation(self) -> float:
        """Of one round's net, over all rounds."""
        return math.sqrt(moments(self.results, self.rounds).variance) if self.rounds else math.nan

    @property
    def average_bet(self) -> float:
        """On all the player's hands together, over all rounds."""
        return float(self.wagered / self.rounds) if self.rounds else math.nan

    @property
    def by_count(self) -> list[CountRow]:
        """The frequency, edge and variance at each count, if there was counting."""
        if self.count is None:
            return []
        nets: defaultdict[int, dict[Exact, int]] = defaultdict(dict)
        for (count, net), times in self.tally.rounds.items():
            nets[count][net] = times
        return [
            count_row(count, nets[count], rounds, self.rounds, self._bets[count], self._hands_dealt)
            for count, rounds in sorted(self._rounds_by_count.items())
        ]

    # Side bets.

    @functools.cached_property
    def side_bets(self) -> dict[str, SideBetFigures]:
        """Each side bet's figures, by name."""
        found = {}
        for column, stake in enumerate(self.stakes, FIRST_SIDE_BET):
            figures = side_bet_figures(
                stake, self.tally, column, self._rounds_by_count, self._staked(stake), self.spots
            )
            found[stake.name] = figures if self.count else attrs.evolve(figures, by_count=[])
        return found

    def _staked(self, stake: Stake) -> dict[int, Fraction]:
        """By count. No side bet is made in a round that is only watched."""
        return {count: bet and stake.amount_at(count) for count, bet in self._bets.items()}

    @functools.cached_property
    def _total_results(self) -> Mapping[Fraction, int]:
        """How many of all the rounds ended on each net, side bets included."""
        if self.stakes:
            return total_nets(self.tally, self._bets)
        return Counter(self.results) + Counter({Fraction(): self.rounds_watched})

    @property
    def total_win_rate(self) -> float:
        """What the player won a round, side bets included."""
        net = self.net + sum(side.net for side in self.side_bets.values())
        return float(net / self.rounds) if self.rounds else math.nan

    @property
    def total_win_rate_error(self) -> float:
        """The standard error of the total win rate."""
        nets = self._by_batch(NET, self._bet_array)
        for column, stake in enumerate(self.stakes, FIRST_SIDE_BET):
            staked = np.array(list(self._staked(stake).values()), float)
            nets = nets + self._by_batch(column, staked)
        return ratio_error(nets, self._by_batch(ROUNDS, 1))

    @property
    def total_standard_deviation(self) -> float:
        """Of one round's net, side bets included."""
        if not self.rounds:
            return math.nan
        return math.sqrt(moments(self._total_results, self.rounds).variance)

    # Money.

    @property
    def hourly_win(self) -> float:
        """What the player won in an hour, in money, side bets included."""
        return self.total_win_rate * float(self.unit * self.rounds_per_hour)

    @property
    def hourly_win_error(self) -> float:
        """The standard error of the hourly win."""
        return self.total_win_rate_error * float(self.unit * self.rounds_per_hour)

    @property
    def hourly_standard_deviation(self) -> float:
        """Of an hour's net, in money, side bets included. It takes rounds to be independent."""
        return self.total_standard_deviation * float(self.unit) * math.sqrt(self.rounds_per_hour)

    # What the game is worth to a counter.

    @property
    def n0(self) -> float:
        """The rounds after which the expected win is one standard deviation. A loss has none."""
        return (self.standard_deviation / self.win_rate) ** 2 if self.net > 0 else math.nan

    @property
    def score(self) -> float:
        """A million times the square of the win rate over the standard deviation; 0 for a loss."""
        return score(self.win_rate, self.standard_deviation)

    @property
    def score_error(self) -> float:
        """The standard error of the SCORE."""
        return score_error(self.win_rate, self.standard_deviation, self.win_rate_error)


class MainFigures(NamedTuple):
    """The figures of a run that are one number each."""

    rounds: int
    rounds_watched: int
    rounds_per_shoe: float
    house_edge: float
    standard_error: float
    standard_deviation: float
    win_rate: float
    win_rate_error: float
    average_bet: float
    n0: float
    score: float
    score_error: float
    total_win_rate: float
    total_win_rate_error: float
    total_standard_deviation: float
    hourly_win: float
    hourly_win_error: float
    hourly_standard_deviation: float

    @classmethod
    def of(cls, run: RunFigures) -> "MainFigures":
        return cls._make(getattr(run, name) for name in cls._fields)

    def to_json(self) -> dict[str, float | None]:
        return {name: finite_or_none(figure) for name, figure in self._asdict().items()}


class RampFigures(TypedDict):
    """What one ramp wins, as JSON data. A figure that is unknown or infinite is None."""

    ramp: dict[str, float]
    average_bet: float | None
    win_rate: float | None
    win_rate_error: float | None
    standard_deviation: float | None
    score: float | None
    score_error: float | None


def ramp_figures(run: RunFigures) -> RampFigures:
    """Those of a run that counted."""
    assert run.count is not None
    return RampFigures(
        ramp=run.count.to_json()["ramp"],
        average_bet=finite_or_none(run.average_bet),
        win_rate=finite_or_none(run.win_rate),
        win_rate_error=finite_or_none(run.win_rate_error),
        standard_deviation=finite_or_none(run.standard_deviation),
        score=finite_or_none(run.score),
        score_error=finite_or_none(run.score_error),
    )
