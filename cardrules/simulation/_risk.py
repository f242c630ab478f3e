"""What the nets of a round mean for a bankroll.

*Ruin* is being down by the whole bankroll, or more, at the end of any round. Until then every bet
is made in full. Rounds are taken to be independent, each with the nets that the run found.

In endless play the risk is `exp(-R * bankroll)`. `R` is the *adjustment coefficient*: the rate over
0 at which `exp(-R * net)` has a mean of 1. That is exact if ruin leaves just 0, and otherwise a
little high (Lundberg's inequality). The risk over a trip is worked out in `trips`.
"""

import functools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction

import numpy as np

from .._numeric.jit import Array
from ._trips import LARGEST_EXPONENT, NIL, TripRisks, reach, surely_lost, trip_risks

_MOST_STEPS = 10**12
"""In the largest net. A finer step would only slow the work."""
_HALVINGS = 64
_TRIPS_KEPT = 8


class Ruin:
    """The risk of ruin and the bankroll for a risk, given each net, in `step`s, and its chance."""

    def __init__(self, step: Fraction, nets: Array, chances: Array) -> None:
        self._step = step
        self._nets = nets
        self._chances = chances
        self._is_unknown = not chances.sum() > 0
        self._can_lose = bool((nets < 0).any())
        self._trips: dict[int, TripRisks] = {}

    @classmethod
    def of(cls, rounds_by_net: Mapping[Fraction, int]) -> "Ruin":
        """From how many rounds ended on each net. With none, every figure is NaN."""
        scale = math.lcm(*(net.denominator for net in rounds_by_net))
        scaled = [net.numerator * scale // net.denominator for net in rounds_by_net]
        step = max(math.gcd(*scaled), max(map(abs, scaled), default=0) // _MOST_STEPS, 1)
        nets = np.array([net // step for net in scaled], float)
        times = np.array(list(rounds_by_net.values()), float)
        return cls(Fraction(step, scale), nets, times / times.sum())

    def risk(self, bankroll: Fraction, rounds: int | None) -> float:
        """The chance of ruin, ever or within some rounds."""
        if self._is_unknown:
            return math.nan
        if not self._can_lose:
            return 0.0
        steps = bankroll / self._step
        ever = math.exp(-self._adjustment * steps)
        if rounds is None:
            return ever
        if steps > -rounds * self._nets.min():
            return 0.0
        if steps <= surely_lost(self._nets, self._chances, rounds):
            return 1.0  # The longest losing trips are the slowest to work out.
        return min(self._trip(rounds).risk_of(math.ceil(steps)), ever)

    def bankroll(self, risk: float, rounds: int | None) -> float:
        """The least bankroll whose risk is no more than this. None outlasts an endless loss."""
        if self._is_unknown:
            return math.nan
        if not self._can_lose:
            return 0.0
        if rounds is None:
            steps = -math.log(risk) / self._adjustment if self._adjustment else math.inf
            return steps * float(self._step)

        too_small = 0
        enough = reach(self._nets, self._chances, rounds, risk)
        while risk > NIL and enough - too_small > 1:
            middle = (too_small + enough) // 2
            if self.risk(middle * self._step, rounds) > risk:
                too_small = middle
            else:
                enough = middle
        return float(enough * self._step)

    def with_win_rate_moved(self, change: float) -> "Ruin":
        """The same nets, with the chances that move the mean this far and are otherwise nearest.

        Those are the old chances, each times `exp(rate * net)` for one rate.
        """
        if math.isnan(change):
            return Ruin(self._step, self._nets, np.zeros_like(self._chances))
        if not change:
            return self
        goal = self._chances @ self._nets + change / float(self._step)
        toward = self._nets * math.copysign(1, change)

        def tilted(rate: float) -> Array:
            weights: Array = self._chances * np.exp(rate * (toward - toward.max()))
            weights /= weights.sum()
            return weights

        rate = _least_rate(lambda rate: (tilted(rate) @ self._nets - goal) * change >= 0)
        return Ruin(self._step, self._nets, tilted(rate))

    @functools.cached_property
    def _adjustment(self) -> float:
        """The adjustment coefficient, for money in steps. It is 0 for a game that does not win."""
        if self._chances @ self._nets <= 0:
            return 0.0

        def is_too_high(rate: float) -> bool:
            exponents = np.minimum(-rate * self._nets, LARGEST_EXPONENT)
            return bool(self._chances @ np.expm1(exponents) > 0)

        return _least_rate(is_too_high)

    def _trip(self, rounds: int) -> TripRisks:
        if rounds not in self._trips:
            if len(self._trips) >= _TRIPS_KEPT:
                self._trips = {}
            self._trips[rounds] = trip_risks(self._nets, self._chances, rounds)
        return self._trips[rounds]


class UncertainRuin:
    """`Ruin` for a win rate that is known only to within its standard `error`."""

    def __init__(self, found: Ruin, error: float) -> None:
        self.found = found
        self._error = error
        self._moved: dict[float, Ruin] = {}

    def range_of(self, figure: Callable[[Ruin], float]) -> tuple[float, float]:
        """The least and most of a figure, with the win rate two standard errors either way."""
        low, high = sorted(figure(self._moved_by(errors)) for errors in (-2, 2))
        return low, high

    def risk_error(self, bankroll: Fraction, rounds: int | None) -> float:
        """The risk's standard deviation, as the win rate varies. It bends too much for a slope."""
        # Each win rate costs a trip far more work than it does endless play.
        errors = np.arange(-40, 41) / 10 if rounds is None else np.arange(-3.0, 4.0)
        weights = np.exp(-(errors**2) / 2)
        risks = np.array([self._moved_by(each).risk(bankroll, rounds) for each in errors.tolist()])
        departures = risks - np.average(risks, weights=weights)
        return math.sqrt(np.average(departures**2, weights=weights))

    def _moved_by(self, errors: float) -> Ruin:
        if errors not in self._moved:
            self._moved[errors] = self.found.with_win_rate_moved(errors * self._error)
        return self._moved[errors]


def _least_rate(is_enough: Callable[[float], bool]) -> float:
    """Where a test of a rate turns true, by bisecting the rate's logarithm."""
    too_low = 1e-40
    enough = float(LARGEST_EXPONENT)
    for _ in range(_HALVINGS):
        middle = math.sqrt(too_low * enough)
        if is_enough(middle):
            enough = middle
        else:
            too_low = middle
    return enough
