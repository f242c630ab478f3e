"""The figures that a simulation gives."""

import functools
import math
import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import attrs
import numpy as np

from ..amounts import Amount, positive
from ..analysis.counting import Count
from ..hooks import Outcome
from ..referee import Reason
from .tally import Tally


class CountRow(NamedTuple):
    """The rounds that began at one count. `standard_error` takes them to be independent."""

    count: int  # type: ignore[assignment]
    rounds: int
    frequency: float
    bet: float
    house_edge: float
    standard_error: float


def _moments(rounds: Mapping[Fraction, int]) -> tuple[Fraction, Fraction]:
    total = sum(rounds.values()) or 1
    mean = sum((net * times for net, times in rounds.items()), Fraction()) / total
    square = sum((net * net * times for net, times in rounds.items()), Fraction()) / total
    return mean, square - mean * mean


@attrs.frozen(repr=False, slots=False)
class Simulation:
    """Money is in units: an opening bet of 1, or whatever the ramp bets.

    A figure that the rounds played cannot give, such as the error of one round, is NaN.
    """

    game: str
    seed: int
    tally: Tally
    count: Count | None = None
    slow_because: str | None = None
    """Why the ordinary engine played the rounds, if it did."""
    interrupted: bool = False

    def _bet(self, count: int) -> Fraction:
        return self.count.bet(count) if self.count else Fraction(1)

    @property
    def rounds(self) -> int:
        return self.tally.rounds.total()

    @functools.cached_property
    def results(self) -> dict[Fraction, int]:
        """How many rounds ended on each net."""
        results: Counter[Fraction] = Counter()
        for (count, net), times in self.tally.rounds.items():
            results[net * self._bet(count)] += times
        return dict(sorted(results.items()))

    @property
    def distribution(self) -> dict[Fraction, float]:
        """The share of rounds that ended on each net."""
        return {net: times / self.rounds for net, times in self.results.items()}

    @property
    def outcomes(self) -> dict[Outcome, float]:
        """The share of hands that won, pushed and lost."""
        reasons = self.reasons
        return {each: sum(p for (o, _), p in reasons.items() if o is each) for each in Outcome}

    @property
    def reasons(self) -> dict[tuple[Outcome, Reason], float]:
        """The share of hands that came out in each way."""
        hands, total = self.tally.hands, self.tally.hands.total()
        return {(o, r): hands[o, r] / total for o in Outcome for r in Reason if hands[o, r]}

    @functools.cached_property
    def net(self) -> Fraction:
        """Exactly what the player won."""
        return sum((net * times for net, times in self.results.items()), Fraction())

    @functools.cached_property
    def wagered(self) -> Fraction:
        """The sum of the opening bets."""
        return sum(
            (self._bet(c) * times for (c, _), times in self.tally.rounds.items()), Fraction()
        )

    @property
    def house_edge(self) -> float:
        """What the house kept of the opening bets."""
        return float(-self.net / self.wagered) if self.wagered else math.nan

    @property
    def standard_error(self) -> float:
        """Of the house edge."""
        return self._ratio_error((1, self.house_edge, 0), float(self.wagered))

    @property
    def win_rate(self) -> float:
        """What the player won a round."""
        return float(self.net / self.rounds) if self.rounds else math.nan

    @property
    def win_rate_error(self) -> float:
        return self._ratio_error((1, 0, -self.win_rate), self.rounds)

    @property
    def average_bet(self) -> float:
        """Over all rounds, those that are only watched included."""
        return float(self.wagered / self.rounds) if self.rounds else math.nan

    @property
    def n0(self) -> float:
        """The rounds after which the expected result equals its standard deviation."""
        return (self.standard_deviation / self.win_rate) ** 2 if self.net else math.nan

    def _ratio_error(self, residual: tuple[float, float, float], total: float) -> float:
        batches = self.tally.batches
        if batches < 2 or not total:
            return math.nan
        squares = max(float((np.outer(residual, residual) * self.tally.products).sum()), 0)
        return math.sqrt(squares * batches / (batches - 1)) / total

    @property
    def standard_deviation(self) -> float:
        """Of one round's net."""
        return math.sqrt(_moments(self.results)[1]) if self.rounds else math.nan

    @property
    def by_count(self) -> list[CountRow]:
        """The edge and frequency at each count, if there was counting."""
        groups: defaultdict[int, dict[Fraction, int]] = defaultdict(dict)
        for (count, net), times in self.tally.rounds.items() if self.count else ():
            groups[count][net] = times
        rows = []
        for count, nets in sorted(groups.items()):
            (mean, variance), rounds = _moments(nets), sum(nets.values())
            error = math.sqrt(variance / (rounds - 1)) if rounds > 1 else math.nan
            share, bet = rounds / self.rounds, float(self._bet(count))
            rows.append(CountRow(count, rounds, share, bet, float(-mean), error))
        return rows

    def risk_of_ruin(self, bankroll: Amount) -> float:
        """The chance of ever losing a bankroll, as for a random walk of this mean and variance."""
        units = positive(bankroll, "The bankroll")
        if not self.rounds:
            return math.nan
        mean, variance = _moments(self.results)
        if not variance:
            return float(mean < 0)
        return math.exp(-2 * max(mean, Fraction()) * units / variance)

    def plot(self, path: str | os.PathLike[str], bankroll: Amount = 1000) -> None:
        """Draw bankroll paths and, if there was counting, the edge by count, to an image file."""
        from .plots import plot

        plot(self, path, bankroll)

    def __repr__(self) -> str:
        edge = f"{self.house_edge:.4%} ± {self.standard_error:.4%}"
        return f"<Simulation of {self.game}: {self.rounds:,} rounds, house edge {edge}>"
