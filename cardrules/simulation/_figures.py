"""The parts of a simulation's result: one count's figures, one side bet's, and their statistics."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from .._numeric.jit import Array
from ..amounts import Exact
from ._seating import Stake
from ._tally import ROUNDS, Tally

_SCORE_SCALE = 10**6
"""SCORE is what 100 rounds win with a bankroll of 10,000, bet so that it grows fastest."""
_QUANTILES = [statistics.NormalDist().inv_cdf((step + 0.5) / 400) for step in range(400)]


class Moments(NamedTuple):
    """The exact mean and variance of a round's net."""

    mean: Fraction
    variance: Fraction


def moments(nets: Mapping[Fraction, int] | Mapping[Exact, int], rounds: int) -> Moments:
    """The moments of so many `rounds`, given how many had each net. The rest netted 0."""
    # Whole numbers over one denominator add up many times faster than fractions do.
    scale, whole_nets = _whole(nets)
    scaled = list(zip(whole_nets, nets.values(), strict=True))
    mean = Fraction(sum(net * times for net, times in scaled), scale * rounds)
    square = Fraction(sum(net**2 * times for net, times in scaled), scale**2 * rounds)
    return Moments(mean, square - mean**2)


def _whole(amounts: Collection[Exact]) -> tuple[int, list[int]]:
    """A common denominator, and each amount's numerator over it."""
    scale = math.lcm(*(each.denominator for each in amounts))
    return scale, [each.numerator * scale // each.denominator for each in amounts]


def ratio_error(tops: Array, bottoms: Array) -> float:
    """The standard error of one sum over another, given each independent batch's part of both."""
    batches = int((bottoms > 0).sum())
    if batches < 2:
        return math.nan
    total = math.fsum(bottoms)
    departures = tops - bottoms * (math.fsum(tops) / total)
    return math.sqrt(math.fsum(departures**2) * batches / (batches - 1)) / total


def score(win_rate: float, deviation: float) -> float:
    """A game that does not win is best left alone, so it scores 0."""
    if math.isnan(win_rate) or (win_rate > 0 and not deviation):
        return math.nan
    return _SCORE_SCALE * (win_rate / deviation) ** 2 if win_rate > 0 else 0.0


def score_error(win_rate: float, deviation: float, error: float) -> float:
    """The standard deviation of the SCORE, as the win rate varies by its `error`.

    It bends too sharply for a slope to serve. The error of the standard deviation is left out: in
    a game of small edges it matters a hundred times less.
    """
    scores = [score(win_rate + errors * error, deviation) for errors in _QUANTILES]
    if any(map(math.isnan, scores)):
        return math.nan
    mean = statistics.fmean(scores)
    return math.sqrt(statistics.fmean((each - mean) ** 2 for each in scores))


def finite_or_none(figure: float) -> float | None:
    """A figure for JSON, which has no NaN or infinity."""
    return figure if math.isfinite(figure) else None


class CountRow(NamedTuple):
    """The rounds that began at one count. The main bet's error takes them to be independent.

    :attr:`Simulation.by_count` gives them.

    >>> from cardrules import Count, load, simulate
    >>> rows = simulate(load("blackjack"), 10**6, seed=1, count=Count("hi-lo")).by_count
    >>> max(rows, key=lambda row: row.frequency).count
    0
    """

    count: int  # type: ignore[assignment]
    """The whole count that the bet went by."""
    rounds: int
    """How many rounds began at it."""
    frequency: float
    """Their share of all rounds."""
    bet: float
    """What was bet at it on each hand, in units."""
    house_edge: float
    """What the house kept of a bet of 1."""
    standard_error: float
    """Of that edge."""
    variance: float
    """Of a round's net, at a bet of 1."""

    def to_json(self) -> dict[str, Any]:
        """The figures by name."""
        return {name: finite_or_none(figure) for name, figure in self._asdict().items()}


def count_row(
    count: int,
    nets: Mapping[Fraction, int] | Mapping[Exact, int],
    rounds: int,
    all_rounds: int,
    bet: Fraction,
    hands: int = 1,
) -> CountRow:
    """A count's row, given how many of its rounds had each net, from bets on so many hands."""
    mean, variance = moments(nets, rounds)
    error = math.sqrt(variance / (rounds - 1)) / hands if rounds > 1 else math.nan
    frequency = rounds / all_rounds
    edge = float(-mean / hands)
    return CountRow(count, rounds, frequency, float(bet), edge, error, float(variance))


def total_nets(tally: Tally, bets: Mapping[int, Fraction]) -> dict[Fraction, int]:
    """How many rounds ended on each net, side bets included. One that is only watched nets 0."""
    counts, nets, side_money = tally.joint.labels
    # Whole numbers over one denominator add up many times faster than fractions do.
    bet_scale, whole_bets = _whole([bets.get(count, Fraction()) for count in counts])
    scale, whole_nets = _whole([*nets, *side_money])
    side_nets = whole_nets[len(nets) :]
    totals: Counter[int] = Counter()
    for count, net, side, times in tally.joint.entries():
        bet = whole_bets[count]
        totals[bet * whole_nets[net] + bet_scale * side_nets[side] if bet else 0] += times
    return {Fraction(total, bet_scale * scale): totals[total] for total in sorted(totals)}


@attrs.frozen
class SideBetFigures:
    """How a side bet did. Its edge, error and standard deviation are for a stake of 1.

    :attr:`Simulation.side_bets` gives them.

    >>> from cardrules import house_rule, load, simulate
    >>> game = load("blackjack").with_rules(house_rule("perfect-pairs"))
    >>> result = simulate(game, 10**6, seed=1, side_bets={"perfect-pairs": 1})
    >>> round(result.side_bets["perfect-pairs"].hit_rate, 2)
    0.07
    """

    amount: Fraction
    """The stake on each spot, in units."""
    rounds: int
    """Those that it was staked in."""
    results: dict[Fraction, int]
    """How many of its bets ended on each net, in units. Void rounds are left out."""
    house_edge: float
    """What the house kept of the stakes."""
    standard_error: float
    """Of that edge."""
    standard_deviation: float
    """Of the net of one bet."""
    hit_rate: float
    """The share of its bets in which any line came up."""
    lines: dict[str, float]
    """The share of its bets in which each line came up."""
    by_count: list[CountRow]
    """Over all rounds, those in which it was not staked included. A bet that has the dealer draw
    cards has no rows under its `from_count`."""
    from_count: int | None = None
    """The count from which it was staked, if there is one."""

    @property
    def net(self) -> Fraction:
        """Exactly what the player won on it, in units."""
        return sum((net * times for net, times in self.results.items()), Fraction())

    def to_json(self) -> dict[str, Any]:
        """The figures by name. NaN becomes None."""
        figures = ("rounds", "house_edge", "standard_error", "standard_deviation", "hit_rate")
        return {
            "amount": str(self.amount),
            "from_count": self.from_count,
            "net": str(self.net),
            **{name: finite_or_none(getattr(self, name)) for name in figures},
            "lines": {line: finite_or_none(share) for line, share in self.lines.items()},
            "by_count": [row.to_json() for row in self.by_count],
        }


def side_bet_figures(
    stake: Stake,
    tally: Tally,
    column: int,
    rounds_by_count: Counter[int],
    staked: Mapping[int, Fraction],
    spots: int,
) -> SideBetFigures:
    """The figures of the bet in one column of the batches, given what was `staked` by count."""
    lines: Counter[str | None] = Counter()
    nets: Counter[Fraction] = Counter()
    nets_by_count: defaultdict[int, Counter[Fraction]] = defaultdict(Counter)
    for (count, name, line), times in tally.side_bets.items():
        if name == stake.name:
            nets_by_count[count][stake.net_of(line)] += times
            if staked[count]:
                lines[line] += times
                nets[stake.net_of(line)] += times

    def error_at(places: list[int]) -> float:
        if not places:
            return math.nan
        sums = tally.batches[:, places].sum(axis=1)
        return ratio_error(sums[:, column], spots * sums[:, ROUNDS])

    by_count = []
    all_bets = spots * rounds_by_count.total()
    for place, count in enumerate(tally.counts):
        if stake.is_followed_at(count):
            rounds = rounds_by_count[count]
            row = count_row(count, nets_by_count[count], spots * rounds, all_bets, staked[count])
            # One round's bets are not independent, since they meet the same dealer.
            error = error_at([place]) if spots > 1 else row.standard_error
            by_count.append(row._replace(rounds=rounds, standard_error=error))

    rounds = sum(times for count, times in rounds_by_count.items() if staked[count])
    bets = spots * rounds
    mean, variance = moments(nets, bets) if bets else (math.nan, math.nan)
    shares = {line: lines[line] / bets if bets else math.nan for line in stake.pays}
    return SideBetFigures(
        amount=stake.amount,
        rounds=rounds,
        results={net * stake.amount: times for net, times in sorted(nets.items())},
        house_edge=float(-mean),
        standard_error=error_at([at for at, count in enumerate(tally.counts) if staked[count]]),
        standard_deviation=math.sqrt(variance),
        hit_rate=sum(shares.values()),
        lines=shares,
        by_count=by_count,
        from_count=stake.from_count,
    )
