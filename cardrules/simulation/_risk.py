"""What the nets of a round mean for a bankroll.

*Ruin* is being down by the whole bankroll, or more, at the end of any round. Until then every bet
is made in full. Rounds are taken to be independent, each with the nets that the run found.

In endless play the risk is `exp(-R * bankroll)`. `R` is the *adjustment coefficient*: the rate over
0 at which `exp(-R * net)` has a mean of 1. That is exact if ruin leaves just 0, and otherwise a
little high (Lundberg's inequality).

A trip's risk is found for every bankroll at once.

Money is in whole *steps*: the largest amount that divides every net. With one more round to play,
a bankroll's risk is the mean, over that round's nets, of the risk of the bankroll that it leaves.
A bankroll of 0 or less has a risk of 1. The *reach* is a bankroll so large that its risk is nil.

A short trip applies that rule a round at a time, to every bankroll up to the reach, and is exact.

A long trip keeps the risks of only a *grid* of bankrolls, and interpolates between them. The grid
has every step near 0, where it matters just how a round overshoots the last of the money, and
thins out from there. One round is then a small matrix, and squaring it doubles the rounds, so the
longest trip takes fifty products.
"""

import functools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array

_MOST_STEPS = 10**12
"""In the largest net. A finer step would only slow the work."""
_HALVINGS = 64
_TRIPS_KEPT = 8
LARGEST_EXPONENT = 600
"""A little more would overflow a float."""
NIL = 1e-12
"""A risk that is taken for none."""

_MOST_EXACT_WORK = 10**7
"""In rounds times bankrolls."""
_GROWTH = 0.03
"""No gap in the grid is more than this share of its bankroll, unless it is one step."""
_FAR_POINTS = 600
"""About how many points the grid has, beside those near 0."""
_NEIGHBOURS = 4
"""The grid points on each side of the nearest that an interpolation uses."""
_BAND_IN_GAPS = 2
"""The least standard deviation of a steady loss: see `_smoothing`."""
_MARGIN = 1.1
"""The grid goes this far past the reach, to leave room for that smoothing."""
_NETS_AT_ONCE = 128
_NEGLIGIBLE = 1e-100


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

    def _trip(self, rounds: int) -> "TripRisks":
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


class TripRisks(NamedTuple):
    """The `risks` of some rising `bankrolls`, from one step to the reach."""

    bankrolls: Array
    risks: Array

    def risk_of(self, bankroll: int) -> float:
        """Risks fall about exponentially, so their logarithms are what is interpolated."""
        logs = np.log(np.maximum(self.risks, NIL / 2))
        risk = math.exp(np.interp(float(bankroll), self.bankrolls, logs))
        return risk if risk > NIL else 0.0


def trip_risks(nets: Array, chances: Array, rounds: int) -> TripRisks:
    """The risks over so many rounds, each of which has these nets. Some net must be a loss."""
    most = reach(nets, chances, rounds, NIL)
    if rounds * (most - nets.min()) <= _MOST_EXACT_WORK:
        bankrolls = np.arange(1.0, most + 1)
        risks = _round_by_round(nets, chances, rounds, most)
    else:
        bankrolls = _grid(_MARGIN * most)
        risks = _by_squaring(_one_round(nets, chances, bankrolls), rounds)
    return TripRisks(bankrolls, np.minimum.accumulate(risks.clip(0, 1)))


def reach(nets: Array, chances: Array, rounds: int, risk: float) -> int:
    """A bankroll whose risk is no more than this, by Chernoff's bound at the best of many rates."""
    worst = -nets.min()
    rates = np.geomspace(1 / rounds, LARGEST_EXPONENT, 200) / worst
    growths = np.log1p([max(chances @ np.expm1(-rate * nets), 0) for rate in rates])
    bounds = (rounds * growths - math.log(risk)) / rates
    return int(min(bounds.min(), rounds * worst)) + 1


def surely_lost(nets: Array, chances: Array, rounds: int) -> float:
    """An amount that the trip ends down by, but for a nil chance, by the same bound."""
    rates = np.geomspace(1 / rounds, 1, 200) / np.abs(nets).max()
    growths = np.log1p([chances @ np.expm1(rate * nets) for rate in rates])
    return float(np.max((math.log(NIL) - rounds * growths) / rates))


def _round_by_round(nets: Array, chances: Array, rounds: int, most: int) -> Array:
    worst = int(-nets.min())
    within = nets < most  # A larger win leaves no risk.
    size = 1 << (worst + most + int(max(nets[within].max(), 0))).bit_length()
    by_loss = np.bincount(-nets[within].astype(int) % size, chances[within], size)
    spectrum = np.fft.rfft(by_loss)

    risks = np.zeros(worst + most)  # The bankrolls that are already lost come first.
    risks[:worst] = 1
    for _ in range(rounds):
        earlier = np.fft.irfft(np.fft.rfft(risks, size) * spectrum)
        risks[worst:] = earlier[worst : worst + most]
    return risks[worst:]


def _grid(most: float) -> Array:
    """Far from 0, gaps grow as a root, as the spread of a loss of that size does."""
    bankrolls = [1.0]
    while len(bankrolls) <= 2 * _NEIGHBOURS or bankrolls[-1 - _NEIGHBOURS] < most:
        last = bankrolls[-1]
        gap = min(_GROWTH * last, 2 * math.sqrt(last * most) / _FAR_POINTS)
        bankrolls.append(last + max(round(gap), 1))
    return np.array(bankrolls)


def _one_round(nets: Array, chances: Array, grid: Array) -> Array:
    """The matrix that gives the change in each risk from one more round. Row 0 is for ruin.

    Far out, that change is too small to survive being added to 1, so it is kept apart.
    """
    points = len(grid)
    change = np.zeros((points + 1, points + 1))
    among_grid = change[1:, 1:]
    leaves = np.zeros(points)
    top = grid[-1 - _NEIGHBOURS]  # The points beyond are only there to be neighbours.
    for first in range(0, len(nets), _NETS_AT_ONCE):
        some = slice(first, first + _NETS_AT_ONCE)
        after = grid[:, None] + nets[some]
        change[1:, 0] += (after <= 0) @ chances[some]
        leaves += (after > top) @ chances[some]
        rows, columns = np.nonzero((after > 0) & (after <= top))
        among_grid += _interpolation(grid, rows, nets[some][columns], chances[some][columns])

    np.fill_diagonal(among_grid, 0)
    np.fill_diagonal(among_grid, -change[1:].sum(axis=1) - leaves)
    change[-_NEIGHBOURS:] = 0
    smoothing = np.pad(_smoothing(nets, chances, grid), (1, 0))
    change += smoothing + smoothing @ change
    return change


def _interpolation(grid: Array, rows: Array, nets: Array, chances: Array) -> Array:
    """Share the chance of each net, from the bankroll of its row, by Lagrange's weights."""
    points = len(grid)
    nearest = np.searchsorted((grid[:-1] + grid[1:]) / 2, grid[rows] + nets)
    middle = np.maximum(nearest, _NEIGHBOURS)
    columns = [middle + offset for offset in range(-_NEIGHBOURS, _NEIGHBOURS + 1)]
    distances = [grid[column] - grid[rows] for column in columns]

    shares = np.zeros(points * points)
    for column, distance in zip(columns, distances, strict=True):
        weights = chances.copy()
        for other in distances:
            if other is not distance:
                weights *= (nets - other) / (distance - other)
        shares += np.bincount(rows * points + column, weights, len(shares))
    return shares.reshape(points, points)


def _smoothing(nets: Array, chances: Array, grid: Array) -> Array:
    """The change from a fair bet between neighbours, where a loss is too steady for the grid.

    A steady loss makes the risk fall from 1 to 0 over a narrow band of bankrolls. Interpolation
    goes wrong unless that band is wider than a gap, so just enough variance is added to make it so.
    """
    shares = np.zeros((len(grid), len(grid)))
    for row in range(1, len(grid) - _NEIGHBOURS):
        below = grid[row] - grid[row - 1]
        above = grid[row + 1] - grid[row]
        is_small = np.abs(nets) <= _NEIGHBOURS * above
        loss = -chances[is_small] @ nets[is_small]
        variance = chances[is_small] @ nets[is_small] ** 2 - loss**2
        lacking = _BAND_IN_GAPS**2 * loss * above**2 / grid[row] - variance
        if above > 1 and lacking > 0:
            shares[row, row - 1] = lacking / (below * (below + above))
            shares[row, row + 1] = lacking / (above * (below + above))
            shares[row, row] = -lacking / (below * above)
    return shares


def _by_squaring(change: Array, rounds: int) -> Array:
    risks = np.zeros(len(change))
    risks[0] = 1
    while True:
        if rounds % 2:
            risks += change @ risks
        rounds //= 2
        if not rounds:
            return risks[1:]
        change = 2 * change + change @ change
        change[np.abs(change) < _NEGLIGIBLE] = 0  # Processors are very slow at the tiniest floats.
