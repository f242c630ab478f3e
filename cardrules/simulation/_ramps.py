"""Finding the bet ramp with the highest SCORE.

At each count, a round at a bet of 1 has a mean net and a mean squared net. Their *ratio* is the
Kelly bet, as a share of the bankroll. The best ramp bets each ratio times one *scale*, but no less
than 1 and no more than the spread. The best scale is, in turn, the mean squared net of that ramp
over its mean net, so the two are found by improving each for the other until they settle.

Rare counts have noisy ratios, and a ramp that followed the noise would flatter itself. So the
ratios are first made to move only one way with the count, by pooling neighbours that do not.
"""

import math
from fractions import Fraction

import numpy as np

from .._numeric.jit import Array
from ..analysis._counting import AND_BELOW
from ._tally import NET, SQUARED_NET, Tally

_MOST_STEPS = 200
_GROUPS = 32


def best_ramp(tally: Tally, spread: Fraction) -> tuple[dict[int, Fraction], dict[int, float]]:
    """The best ramp from 1 to `spread`, in tenths of a unit, and each bet's standard error."""
    most = float(spread)
    bets = best_bets(tally.batches.sum(axis=0), most)
    rounded = [spread if bet == most else min(_tenths(bet), spread) for bet in bets]
    ramp = _steps(tally.counts, rounded)
    # A count that no round began at goes with the one below it, or else with the lowest.
    places = np.maximum(np.searchsorted(tally.counts, list(ramp), side="right") - 1, 0)
    errors = _bet_errors(tally.batches, most)[places]
    return ramp, dict(zip(ramp, errors.tolist(), strict=True))


def _tenths(bet: float) -> Fraction:
    return Fraction(round(bet * 10), 10)


def _steps(counts: tuple[int, ...], bets: list[Fraction]) -> dict[int, Fraction]:
    """A ramp from the bet at each of some counts: the run of counts over which the bet changes."""
    changes = [place for place in range(1, len(bets)) if bets[place] != bets[place - 1]]
    ramp = {}
    if bets[0] != 1 or not changes:
        changes_lower = changes and counts[changes[0]] <= AND_BELOW
        ramp[counts[0] if changes_lower else AND_BELOW] = bets[0]
    if changes:
        ramp[counts[changes[0]] - 1] = bets[0]
    return ramp | {counts[place]: bets[place] for place in changes}


def best_bets(sums: Array, spread: float) -> Array:
    """The best bet at each count, from 1 to `spread`. `sums` are a batch's, by count."""
    nets = sums[:, NET]
    squares = sums[:, SQUARED_NET]
    rising = _rising_ratios(nets, squares)
    falling = _rising_ratios(nets[::-1], squares[::-1])[::-1]  # For tags with the signs reversed.
    ramps = [_scaled(ratios, nets, squares, spread) for ratios in (rising, falling)]
    return max(ramps, key=lambda bets: bets @ nets / (math.sqrt(bets**2 @ squares) or 1))


def _bet_errors(batches: Array, spread: float) -> Array:
    """The standard error of each best bet, by the jackknife: leave out some batches at a time."""
    groups = min(_GROUPS, len(batches))
    if groups < 2:
        return np.full(batches.shape[1], math.nan)
    total = batches.sum(axis=0)
    left_out = (batches[group::groups].sum(axis=0) for group in range(groups))
    ramps = np.array([best_bets(total - sums, spread) for sums in left_out])
    errors: Array = ramps.std(axis=0) * math.sqrt(groups - 1)
    return errors


def _rising_ratios(nets: Array, squares: Array) -> Array:
    """Each count's ratio, where a count that is below the one before it is pooled with it.

    A count that was never reached goes with the one before it.
    """
    pools: list[tuple[int, float, float]] = []  # The first count's place, and the two sums.
    for first, (net, square) in enumerate(zip(nets.tolist(), squares.tolist(), strict=True)):
        if square <= 0:
            continue
        while pools and pools[-1][1] / pools[-1][2] > net / square:
            first, earlier_net, earlier_square = pools.pop()
            net += earlier_net
            square += earlier_square
        pools.append((first if pools else 0, net, square))
    ratios = np.zeros(len(nets))
    for first, net, square in pools:
        ratios[first:] = net / square
    return ratios


def _scaled(ratios: Array, nets: Array, squares: Array, spread: float) -> Array:
    bets = np.where(ratios > 0, spread, 1.0)
    if bets @ nets <= 0:
        return bets  # No ramp wins, and this one loses least.
    scale = math.inf
    for _ in range(_MOST_STEPS):
        better = bets**2 @ squares / (bets @ nets)
        if math.isclose(better, scale, rel_tol=1e-6):
            break
        scale = better
        bets = np.clip(ratios * scale, 1, spread)
    return bets
