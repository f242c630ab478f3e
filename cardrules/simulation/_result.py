"""A simulation's result: what can be asked of its figures, and how they are written out."""

import functools
import os
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import attrs

from .. import _html as html
from .._provenance import flat_record
from ..amounts import LIMIT, Amount, positive, read_number, whole
from ..analysis._counting import MAX_BET, Count, GivenRamp
from ..errors import InputError, quote
from ._notebook import figures_in_notebook
from ._ramps import best_ramp
from ._risk import Ruin, UncertainRuin
from ._run_figures import MainFigures, RunFigures
from ._seating import Stake
from ._tally import Tally

DEFAULT_ROUNDS_PER_HOUR = 100

_FROM_TO = re.compile(r"\s*([\d.]+)\s*(?:-|:|to)\s*([\d.]+)\s*")

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class BestRamp(NamedTuple):
    """The ramp with the highest SCORE for a spread, each bet's error, and the run at those bets.

    :meth:`Simulation.best_ramp` gives one.

    >>> from cardrules import Count, load, simulate
    >>> best = simulate(load("blackjack"), 10**7, seed=1, count=Count("hi-lo")).best_ramp(8)
    >>> print(min(best.ramp.values()), max(best.ramp.values()), best.result.win_rate > 0)
    1 8 True
    """

    ramp: dict[int, Fraction]
    """The bet from each count upward, as :class:`Count` takes it."""
    errors: dict[int, float]
    """The standard error of each of those bets."""
    score: float
    """The ramp's SCORE."""
    score_error: float
    """Its standard error."""
    result: "Simulation"
    """The same rounds, at these bets."""


@attrs.frozen(repr=False, slots=False)
class Simulation(RunFigures):
    """What :func:`simulate` gives. Money is in units: an opening bet of 1, or what the ramp bets.

    The figures are the main bet's, except for the totals, the hourly figures and the risk of ruin,
    which cover side bets too. A round's figures cover all the player's spots. A figure that the
    rounds cannot give, such as the error of one round, is NaN.

    >>> from cardrules import load, simulate
    >>> result = simulate(load("blackjack"), 10**6, seed=1)
    >>> result.rounds, round(result.standard_deviation, 1)
    (1000000, 1.2)
    """

    game: str
    """The variant's name."""
    seed: int
    """It gives these rounds again."""
    tally: Tally
    """The rounds, counted by result. Every figure follows from it."""
    count: Count | None = None
    """The :class:`Count`, if there was one."""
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
    spots: int = 1
    """How many seats the player had."""
    other_players: int = 0
    """How many others sat before them."""
    hands_per_seat: int = 1
    """How many hands the game deals to a seat."""
    unit: Fraction = Fraction(1)
    """The money in one unit, for the hourly figures."""
    rounds_per_hour: Fraction = Fraction(DEFAULT_ROUNDS_PER_HOUR)
    """The pace of the game, for the hourly figures. Rounds that are only watched count too."""

    # Risk.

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

    # Other ramps.

    def repriced(self, ramp: GivenRamp) -> "Simulation":
        """The same rounds under another ramp: just what the same seed would give with it.

        :param ramp: the bet from each count upward, as :class:`Count` takes it.
        """
        return attrs.evolve(self, count=attrs.evolve(self._counted(), ramp=ramp))

    def best_ramp(self, spread: Amount) -> BestRamp:
        """The ramp with the highest SCORE that bets from 1 to `spread`, in tenths of a unit.

        :param spread: the top bet, as 12 or "1-12".
        """
        self._counted()
        most = read_spread(spread)
        if not self.rounds:
            raise InputError("No rounds were played, so no ramp can be found.")
        ramp, errors = best_ramp(self.tally, most)
        result = self.repriced(ramp)
        return BestRamp(ramp, errors, result.score, result.score_error, result)

    def _counted(self) -> Count:
        if self.count is None:
            raise InputError('A ramp needs a run that counted: give simulate count=Count("hi-lo").')
        return self.count

    # Output.

    @property
    def notes(self) -> tuple[str, ...]:
        """What the caller may not expect, such as an option that had no effect."""
        notes = list(self.run_notes)
        reached = self.tally.counts
        if not reached:
            return tuple(notes)
        ramp_varies = self.count is not None and len(self.count.bets) > 1
        counts = f"the rounds began at counts from {reached[0]} to {reached[-1]}"
        if not any(self._bets.values()):
            notes.append(f"The ramp never bet: {counts}.")
        elif ramp_varies and len(reached) > 1 and len(set(self._bets.values())) == 1:
            notes.append(f"The ramp never changed the bet: {counts}.")
        for stake in self.stakes:
            if any(self._staked(stake).values()):
                continue
            why = f"no round began at a count over {reached[-1]}"
            if stake.amount_at(reached[-1]):
                why = "the ramp sat out every round in which it would have been"
            notes.append(f"The side bet {stake.name} was never staked: {why}.")
        return tuple(notes)

    @overload
    def plot(self, path: None = None, bankroll: Amount = ...) -> "Figure": ...

    @overload
    def plot(self, path: str | os.PathLike[str], bankroll: Amount = ...) -> None: ...

    def plot(
        self, path: str | os.PathLike[str] | None = None, bankroll: Amount = 1000
    ) -> "Figure | None":
        """Draw bankroll paths and, if there was counting, the edge by count.

        :param path: a `.png`, `.svg` or `.pdf` file. One that is already there is replaced. With
            no path, it gives the matplotlib figure, which a notebook shows.
        :param bankroll: the units that each path starts from.
        """
        from . import _plots as plots  # Importing matplotlib takes half a second.

        if not self.rounds:
            raise InputError("No rounds were played, so there is nothing to plot.")
        units = read_bankroll(bankroll)
        shares = {float(net): times / self.rounds for net, times in self._total_results.items()}
        figure = plots.draw(
            f"{self.game}: {self.rounds:,} rounds",
            plots.Bankrolls(float(units), shares, self.risk_of_ruin(units), self.seed),
            {"Main bet": self.by_count} | {n: side.by_count for n, side in self.side_bets.items()},
            true_count=self.count is not None and self.count.true_count,
        )
        if path is None:
            return figure
        plots.write_plot(path, figure)
        return None

    def to_json(self) -> dict[str, Any]:
        """What was simulated and every figure, as JSON data. NaN becomes None."""
        count = self.count.to_json() if self.count else None
        return {
            **self.about,
            "game": self.game,
            "seed": self.seed,
            "count": count,
            **self._settings(),
            **MainFigures.of(self).to_json(),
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
        figures |= self._settings()
        figures |= MainFigures.of(self)._asdict()
        figures["interrupted"] = self.interrupted
        for name, side in self.side_bets.items():
            figures[f"{name}.house_edge"] = side.house_edge
            figures[f"{name}.standard_error"] = side.standard_error
        return flat_record(self.about, **figures)

    def _settings(self) -> dict[str, float]:
        return {
            "spots": self.spots,
            "other_players": self.other_players,
            "unit": float(self.unit),
            "rounds_per_hour": float(self.rounds_per_hour),
        }

    def _repr_html_(self) -> str:
        played = f"{self.rounds:,} rounds from the seed {self.seed}"
        parts = [
            html.heading(f"Simulation of {self.game}"),
            html.paragraph(f"{played}. Strategy: {self.about.get('strategy')}."),
        ]
        if self.interrupted:
            parts.append(html.paragraph("The run was interrupted."))
        if self.rounds:
            parts.append(figures_in_notebook(self))
            parts.append(html.paragraph("± gives one standard error."))
        return html.block(*parts, *map(html.paragraph, self.notes))

    def __repr__(self) -> str:
        edge = f"{self.house_edge:.4%} ± {self.standard_error:.4%}"
        summary = f"Simulation of {self.game}: {self.rounds:,} rounds, house edge {edge}"
        return f"<{'. '.join([summary, *(note.rstrip('.') for note in self.notes)])}>"


def read_bankroll(given: Amount) -> Fraction:
    """A bankroll, in units."""
    return positive(given, "The bankroll")


def read_trip(given: Amount | None) -> int | None:
    """The rounds in a trip, or None for endless play."""
    return None if given is None else whole(given, "A trip's number of rounds", 1, LIMIT)


def read_risk(given: Amount) -> float:
    """A chance of ruin."""
    risk = read_number(given, percent=True)
    if risk is None or not 0 < risk < 1:
        raise InputError(f"The risk is {quote(given)}, but must be between 0 and 1: 5% or 0.05.")
    return float(risk)


def read_spread(given: Amount) -> Fraction:
    """The top bet over the bottom one, as a number or as counters write it."""
    ends = _FROM_TO.fullmatch(given) if isinstance(given, str) else None
    spread = read_number(f"{ends[2]}/{ends[1]}" if ends else given)
    if spread is None or not 1 <= spread <= MAX_BET:
        raise InputError(
            f"The spread is {quote(given)}, but must be from 1 to {MAX_BET:,}: the top bet, where "
            "the bottom one is 1."
        )
    return spread
