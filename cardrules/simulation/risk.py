"""What a win rate and a standard deviation mean for a bankroll.

The bankroll is taken to move as Brownian motion with one round's mean and variance. That is close
when the bankroll is many times the top bet.
"""

import math
import statistics
from collections.abc import Callable
from typing import NamedTuple

SCORE_SCALE = 10**6
"""SCORE is what 100 rounds win with a bankroll of 10,000, bet so that it grows fastest."""

_NORMAL = statistics.NormalDist()
_QUANTILES = [_NORMAL.inv_cdf((step + 0.5) / 400) for step in range(400)]
_LARGEST_EXPONENT = 600
_HALVINGS = 60


class Walk(NamedTuple):
    """The mean and standard deviation of a round's net, and the standard error of that mean.

    >>> walk = Walk(mean=0.01, deviation=3.0, error=0.001)
    >>> print(f"{walk.score():.1f} ± {walk.error_of(Walk.score):.1f}, {walk.ruin(1000):.1%}")
    11.1 ± 2.2, 10.8%
    """

    mean: float
    deviation: float
    error: float

    def score(self) -> float:
        """A game that does not win is best left alone, so it scores 0."""
        if math.isnan(self.mean) or (self.mean > 0 and not self.deviation):
            return math.nan
        return SCORE_SCALE * (self.mean / self.deviation) ** 2 if self.mean > 0 else 0.0

    def ruin(self, bankroll: float, rounds: int | None = None) -> float:
        """The chance of losing a bankroll, ever or within some rounds."""
        if math.isnan(self.mean):
            return math.nan
        if not self.deviation:
            return float(self.mean < 0 if rounds is None else bankroll + self.mean * rounds <= 0)
        exponent = -2 * self.mean * bankroll / self.deviation**2
        if rounds is None:
            return math.exp(min(exponent, 0))

        drift = self.mean * rounds
        spread = self.deviation * math.sqrt(rounds)
        ends_ruined = (-bankroll - drift) / spread
        mirrored = (-bankroll + drift) / spread
        if exponent < _LARGEST_EXPONENT:
            would_recover = math.exp(exponent) * _normal_tail(mirrored)
        else:  # That product would overflow. This is its limit.
            would_recover = _NORMAL.pdf(ends_ruined) / -mirrored
        return min(_normal_tail(ends_ruined) + would_recover, 1.0)

    def bankroll(self, risk: float, rounds: int | None = None) -> float:
        """The bankroll that has this chance of ruin. No bankroll outlasts an endless loss."""
        if math.isnan(self.mean):
            return math.nan
        if rounds is None:
            if self.mean > 0:
                return -(self.deviation**2) * math.log(risk) / (2 * self.mean)
            return math.inf if self.mean or self.deviation else 0.0

        too_small = 0.0
        enough = 1.0
        while self.ruin(enough, rounds) > risk:
            enough *= 2
        for _ in range(_HALVINGS):
            middle = (too_small + enough) / 2
            if self.ruin(middle, rounds) > risk:
                too_small = middle
            else:
                enough = middle
        return enough

    def error_of(self, figure: Callable[["Walk"], float]) -> float:
        """A figure's standard deviation, as the mean varies by its error.

        These figures bend too sharply for a slope to serve. The error of the standard deviation
        is left out: in a game of small edges it matters a hundred times less.
        """
        figures = [figure(self._shifted(errors)) for errors in _QUANTILES]
        if any(map(math.isnan, figures)):
            return math.nan
        mean = statistics.fmean(figures)
        return math.sqrt(statistics.fmean((each - mean) ** 2 for each in figures))

    def range_of(self, figure: Callable[["Walk"], float]) -> tuple[float, float]:
        """The least and most of a figure, with the mean two standard errors either way."""
        low, high = sorted(figure(self._shifted(errors)) for errors in (-2, 2))
        return low, high

    def _shifted(self, errors: float) -> "Walk":
        return self._replace(mean=self.mean + errors * self.error)


def _normal_tail(z: float) -> float:
    """The normal distribution function. `NormalDist.cdf` rounds its far left tail to 0."""
    return math.erfc(-z / math.sqrt(2)) / 2
