"""The figures that a simulation gives."""

import functools
import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs
import numpy as np

from ..amounts import LIMIT, Amount, Exact, positive, read_number, whole
from ..analysis.counting import AND_BELOW, MAX_BET, Count, GivenRamp
from ..analysis.jit import Array
from ..errors import InputError, quote
from ..hooks import Outcome
from ..provenance import flat_record
from ..referee import Reason
from .figures import (
    CountRow,
    SideBetFigures,
    Stake,
    count_row,
    finite_or_none,
    moments,
    ratio_error,
    score,
    score_error,
    total_nets,
)
from .ramps import best_bets, bet_errors
from .risk import Ruin, UncertainRuin
from .tally import FIRST_SIDE_BET, NET, ROUNDS, Tally

_FIGURES = (
    "rounds",
    "rounds_watched",
    "house_edge",
    "standard_error",
    "standard_deviation",
    "win_rate",
    "win_rate_error",
    "average_bet",
    "n0",
    "score",
    "score_error",
    "total_win_rate",
    "total_win_rate_error",
    "total_standard_deviation",
)
"""Those that are one number each."""

_FROM_TO = re.compile(r"\s*([\d.]+)\s*(?:-|:|to)\s*([\d.]+)\s*")


class BestRamp(NamedTuple):
    """The ramp with the highest SCORE for a spread, each bet's error, and the run at those bets.

    >>> from cardrules import Count, load, simulate
    >>> best = simulate(load("blackjack"), 10**7, seed=1, count=Count("hi-lo")).best_ramp(8)
    >>> print(min(best.ramp.values()), max(best.ramp.values()), best.result.win_rate > 0)
    1 8 True
    """

    ramp: dict[int, Fraction]
    errors: dict[int, float]
    score: float
    score_error: float
    result: "Simulation"


@attrs.frozen(repr=False, slots=False)
class Simulation:
    """The result of `simulate`. Money is in units: an opening bet of 1, or what the ramp bets.

    The figures are the main bet's, except for the totals and the risk of ruin, which cover side
    bets too. A figure that the rounds cannot give, such as the error of one round, is NaN.

    >>> from cardrules import load, simulate
    >>> result = simulate(load("blackjack"), 10**6, seed=1)
    >>> result.rounds, round(result.standard_deviation, 1)
    (1000000, 1.2)
    """

    game: str
    seed: int
    tally: Tally
    count: Count | None = None
    slow_because: str | None = None
    """Why the ordinary engine played the rounds, if it did."""
    interrupted: bool = False
    """Whether Ctrl-C, or the loss of the workers, cut the run short."""
    stakes: tuple[Stake, ...] = ()
    """The side bets that were made."""
    about: Mapping[str, Any] = attrs.field(factory=dict)
    """What was simulated: the version, options, plugins and strategy."""
    run_notes: tuple[str, ...] = ()
    """The `notes` on the options, as far as they hold under any ramp."""

    # Exact sums.

    @functools.cached_property
    def _bets(self) -> dict[int, Fraction]:
        """The bet at each count, in the order that the tally's batches have them."""
        counted = self.count or Count()
        return {count: counted.bet(count) for count in self.tally.counts}

    @functools.cached_property
    def rounds(self) -> int:
        """All that were dealt, those that were only watched included."""
        return self.tally.rounds.total()

    @property
    def rounds_watched(self) -> int:
        """Those at which the ramp bet nothing."""
        return self.rounds - sum(self.results.values())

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
        """The sum of the opening bets, before any first-card raise."""
        bets = self._bets
        return sum((bets[count] * n for count, n in self._rounds_by_count.items()), Fraction())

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
        return ratio_error(self._by_batch(NET, bets), self._by_batch(ROUNDS, bets))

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
        """Over all rounds."""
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
            count_row(count, nets[count], rounds, self.rounds, self._bets[count])
            for count, rounds in sorted(self._rounds_by_count.items())
        ]

    # Side bets.

    @functools.cached_property
    def side_bets(self) -> dict[str, SideBetFigures]:
        """Each side bet's figures, by name. It is staked in every round that is bet on."""
        made = self._bet_array > 0
        return {
            stake.name: SideBetFigures.of(
                stake,
                self.tally,
                self._rounds_by_count,
                self._bets if self.count else None,
                ratio_error(self._by_batch(column, made), self._by_batch(ROUNDS, made)),
            )
            for column, stake in enumerate(self.stakes, FIRST_SIDE_BET)
        }

    @functools.cached_property
    def _total_results(self) -> Mapping[Fraction, int]:
        """How many of all the rounds ended on each net, side bets included."""
        if self.stakes:
            return total_nets(self.tally, self._bets, self.stakes)
        return Counter(self.results) + Counter({Fraction(): self.rounds_watched})

    @property
    def total_win_rate(self) -> float:
        """What the player won a round, side bets included."""
        net = self.net + sum(side.net for side in self.side_bets.values())
        return float(net / self.rounds) if self.rounds else math.nan

    @property
    def total_win_rate_error(self) -> float:
        """The standard error of the total win rate."""
        made = self._bet_array > 0
        nets = self._by_batch(NET, self._bet_array)
        for column, stake in enumerate(self.stakes, FIRST_SIDE_BET):
            nets = nets + self._by_batch(column, made * float(stake.amount))
        return ratio_error(nets, self._by_batch(ROUNDS, 1))

    @property
    def total_standard_deviation(self) -> float:
        """Of one round's net, side bets included."""
        if not self.rounds:
            return math.nan
        return math.sqrt(moments(self._total_results, self.rounds).variance)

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

    @functools.cached_property
    def _ruin(self) -> UncertainRuin:
        return UncertainRuin(Ruin.of(self._total_results), self.total_win_rate_error)

    def risk_of_ruin(self, bankroll: Amount, rounds: Amount | None = None) -> float:
        """The chance of being down by the whole bankroll, or more, at the end of some round.

        :param bankroll: in units.
        :param rounds: the length of a trip, or None for endless play.
        """
        return self._ruin.found.risk(read_bankroll(bankroll), read_trip(rounds))

    def risk_of_ruin_error(self, bankroll: Amount, rounds: Amount | None = None) -> float:
        """The standard error of the risk of ruin.

        :param bankroll: in units.
        :param rounds: the length of a trip, or None for endless play.
        """
        return self._ruin.risk_error(read_bankroll(bankroll), read_trip(rounds))

    def risk_of_ruin_range(
        self, bankroll: Amount, rounds: Amount | None = None
    ) -> tuple[float, float]:
        """The risk of ruin if the win rate is two standard errors higher, and two lower.

        :param bankroll: in units.
        :param rounds: the length of a trip, or None for endless play.
        """
        units = read_bankroll(bankroll)
        trip = read_trip(rounds)
        return self._ruin.range_of(lambda ruin: ruin.risk(units, trip))

    def bankroll_for(self, risk: Amount, rounds: Amount | None = None) -> float:
        """The least bankroll with no more risk than this. Endless play at a loss needs infinity.

        :param risk: the chance of ruin, such as 0.05 or "5%".
        :param rounds: the length of a trip, or None for endless play.
        """
        return self._ruin.found.bankroll(read_risk(risk), read_trip(rounds))

    def bankroll_range(self, risk: Amount, rounds: Amount | None = None) -> tuple[float, float]:
        """That bankroll if the win rate is two standard errors higher, and two lower.

        :param risk: the chance of ruin, such as 0.05 or "5%".
        :param rounds: the length of a trip, or None for endless play.
        """
        chance = read_risk(risk)
        trip = read_trip(rounds)
        return self._ruin.range_of(lambda ruin: ruin.bankroll(chance, trip))

    def repriced(self, ramp: GivenRamp) -> "Simulation":
        """The same rounds under another ramp: just what the same seed would give with it."""
        return attrs.evolve(self, count=attrs.evolve(self._counted(), ramp=ramp))

    def best_ramp(self, spread: Amount) -> BestRamp:
        """The ramp with the highest SCORE that bets from 1 to `spread`, in tenths of a unit."""
        self._counted()
        most = read_spread(spread)
        if not self.rounds:
            raise InputError("No rounds were played, so no ramp can be found.")
        bets = best_bets(self.tally.batches.sum(axis=0), float(most))
        errors = bet_errors(self.tally.batches, float(most))
        counts = self.tally.counts
        rounded = [most if bet == float(most) else min(_tenths(bet), most) for bet in bets]
        ramp = _steps(counts, rounded)
        # A count that no round began at goes with the one below it, or else with the lowest.
        places = np.maximum(np.searchsorted(counts, list(ramp), side="right") - 1, 0)
        ramp_errors = dict(zip(ramp, errors[places].tolist(), strict=True))
        result = self.repriced(ramp)
        return BestRamp(ramp, ramp_errors, result.score, result.score_error, result)

    def _counted(self) -> Count:
        if self.count is None:
            raise InputError('A ramp needs a run that counted: give simulate count=Count("hi-lo").')
        return self.count

    # Output.

    @property
    def notes(self) -> tuple[str, ...]:
        """What the caller may not expect, such as an option that had no effect."""
        reached = self.tally.counts
        ramp_varies = self.count is not None and len(self.count.bets) > 1
        if ramp_varies and len(reached) > 1 and len(set(self._bets.values())) == 1:
            counts = f"the rounds began at counts from {reached[0]} to {reached[-1]}"
            return (*self.run_notes, f"The ramp never changed the bet: {counts}.")
        return self.run_notes

    def plot(self, path: str | os.PathLike[str], bankroll: Amount = 1000) -> None:
        """Draw bankroll paths and, if there was counting, the edge by count, to an image file."""
        from . import plots  # Importing matplotlib takes half a second.

        if not self.rounds:
            raise InputError("No rounds were played, so there is nothing to plot.")
        units = read_bankroll(bankroll)
        shares = {float(net): times / self.rounds for net, times in self._total_results.items()}
        plots.write_plot(
            path,
            f"{self.game}: {self.rounds:,} rounds",
            plots.Bankrolls(float(units), shares, self.risk_of_ruin(units), self.seed),
            {"Main bet": self.by_count} | {n: side.by_count for n, side in self.side_bets.items()},
            true_count=self.count is not None and self.count.true_count,
        )

    def to_json(self) -> dict[str, Any]:
        """What was simulated and every figure, as JSON data. NaN becomes None."""
        count = self.count.to_json() if self.count else None
        return {
            **self.about,
            "game": self.game,
            "seed": self.seed,
            "count": count,
            **{name: finite_or_none(getattr(self, name)) for name in _FIGURES},
            "ramp": count["ramp"] if count else None,
            "net": str(self.net),
            "wagered": str(self.wagered),
            "interrupted": self.interrupted,
            "slow_because": self.slow_because,
            "notes": list(self.notes),
            "distribution": {str(net): share for net, share in self.distribution.items()},
            "outcomes": {outcome.value: share for outcome, share in self.outcomes.items()},
            "reasons": {": ".join(way): share for way, share in self.reasons.items()},
            "by_count": [row.to_json() for row in self.by_count],
            "side_bets": {name: side.to_json() for name, side in self.side_bets.items()},
        }

    def to_record(self) -> dict[str, Any]:
        """One row for a DataFrame: what was simulated, and the figures that are one number."""
        figures = self.count.to_record() if self.count else {}
        figures |= {name: getattr(self, name) for name in (*_FIGURES, "interrupted")}
        for name, side in self.side_bets.items():
            figures[f"{name}.house_edge"] = side.house_edge
            figures[f"{name}.standard_error"] = side.standard_error
        return flat_record(self.about, **figures)

    def __repr__(self) -> str:
        edge = f"{self.house_edge:.4%} ± {self.standard_error:.4%}"
        summary = f"Simulation of {self.game}: {self.rounds:,} rounds, house edge {edge}"
        return f"<{'. '.join([summary, *(note.rstrip('.') for note in self.notes)])}>"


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


def read_bankroll(given: Amount) -> Fraction:
    """A bankroll, in units."""
    return positive(given, "The bankroll")


def read_trip(given: Amount | None) -> int | None:
    """The rounds in a trip, or None for endless play.

    >>> read_trip("1e4")
    10000
    """
    return None if given is None else whole(given, "A trip's number of rounds", 1, LIMIT)


def read_risk(given: Amount) -> float:
    """A chance of ruin.

    >>> read_risk("5%")
    0.05
    """
    risk = read_number(given, percent=True)
    if risk is None or not 0 < risk < 1:
        raise InputError(f"The risk is {quote(given)}, but must be between 0 and 1: 5% or 0.05.")
    return float(risk)


def read_spread(given: Amount) -> Fraction:
    """The top bet over the bottom one, as a number or as counters write it.

    >>> print(read_spread(12), read_spread("1-12"), read_spread("2 to 24"))
    12 12 12
    """
    ends = _FROM_TO.fullmatch(given) if isinstance(given, str) else None
    spread = read_number(f"{ends[2]}/{ends[1]}" if ends else given)
    if spread is None or not 1 <= spread <= MAX_BET:
        raise InputError(
            f"The spread is {quote(given)}, but must be from 1 to {MAX_BET:,}: the top bet, where "
            "the bottom one is 1."
        )
    return spread
