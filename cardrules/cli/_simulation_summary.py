"""What `cardrules simulate` prints, as tables or as JSON."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import attrs

from ..amounts import money_text, positive
from ..analysis._counting import AND_BELOW, Count, covers_every_count
from ..errors import InputError
from ..simulation import BestRamp, CountRow, Simulation
from ..simulation._figures import finite_or_none
from ..simulation._result import read_risk, read_spread, read_trip
from ..simulation._run_figures import ramp_figures
from ._output import console, grid

if TYPE_CHECKING:
    from rich.table import Table

_RAREST_SHOWN = 1e-4


@attrs.frozen
class Questions:
    """What the command's options ask of a finished run."""

    ramps: list[dict[int, Fraction]]
    spread: Fraction | None
    bankroll: Fraction | None
    risk: float | None
    trip: int | None
    by_the_hour: bool

    @classmethod
    def read(
        cls,
        ramps: Sequence[str],
        spread: str | None,
        bankroll: str | None,
        risk: str | None,
        trip: str | None,
        by_the_hour: bool,
    ) -> "Questions":
        if trip is not None and bankroll is None and risk is None:
            raise InputError("--trip has no effect without --bankroll or --risk.")
        return cls(
            [Count(ramp=ramp).ramp for ramp in ramps],
            None if spread is None else read_spread(spread),
            None if bankroll is None else positive(bankroll, "--bankroll"),
            None if risk is None else read_risk(risk),
            read_trip(trip),
            by_the_hour,
        )


@attrs.frozen
class Summary:
    """A run at the best ramp if a spread was given, or else at the first, and at the others."""

    result: Simulation
    best: BestRamp | None
    others: list[Simulation]
    questions: Questions

    @classmethod
    def of(cls, result: Simulation, questions: Questions) -> "Summary":
        if questions.spread:
            best = result.best_ramp(questions.spread)
            return cls(best.result, best, list(map(result.repriced, questions.ramps)), questions)
        return cls(result, None, list(map(result.repriced, questions.ramps[1:])), questions)

    def to_json(self) -> dict[str, Any]:
        result = self.result
        asked = self.questions
        data = result.to_json() | {
            "spread": asked.spread and float(asked.spread),
            "ramp_errors": None,
            "other_ramps": list(map(ramp_figures, self.others)),
            "trip": asked.trip,
            "bankroll": asked.bankroll and float(asked.bankroll),
            "risk_of_ruin": None,
            "risk_of_ruin_error": None,
            "risk_of_ruin_range": None,
            "risk": asked.risk,
            "bankroll_for_risk": None,
            "bankroll_range": None,
        }
        if self.best:
            errors = self.best.errors.items()
            data["ramp_errors"] = {str(count): finite_or_none(error) for count, error in errors}
        if asked.bankroll:
            ruin = (asked.bankroll, asked.trip)
            data["risk_of_ruin"] = finite_or_none(result.risk_of_ruin(*ruin))
            data["risk_of_ruin_error"] = finite_or_none(result.risk_of_ruin_error(*ruin))
            data["risk_of_ruin_range"] = list(map(finite_or_none, result.risk_of_ruin_range(*ruin)))
        if asked.risk:
            risk = (asked.risk, asked.trip)
            data["bankroll_for_risk"] = finite_or_none(result.bankroll_for(*risk))
            data["bankroll_range"] = list(map(finite_or_none, result.bankroll_range(*risk)))
        return data

    def show(self) -> None:
        out = console()
        for table in self._tables():
            if table.row_count:
                out.print(table)

    def _tables(self) -> Iterator["Table"]:
        result = self.result
        title = f"{result.game}: {result.rounds:,} rounds, seed {result.seed}"
        if result.spots > 1:
            title += f", {result.spots} spots"
        if result.other_players:
            title += f", {result.other_players} other player{'s' * (result.other_players > 1)}"
        if result.interrupted:
            title += ", interrupted"
        yield grid(("", "", "Standard error"), self._figures(), title)
        if self.questions.by_the_hour:
            yield _by_the_hour(result)
        yield self._risks()
        if self.best:
            yield _best_ramp(self.best)
        if self.others:
            yield _ramps([result, *self.others])
        yield _side_bets(result)
        yield _hands(result)
        yield _results(result)
        if result.count:
            kind = "true" if result.count.true_count else "running"
            yield _by_count(result.by_count, f"By {kind} count")
            for name, side_bet in result.side_bets.items():
                yield _by_count(side_bet.by_count, f"{name}, by {kind} count")

    def _figures(self) -> Iterator[tuple[str, str, str]]:
        result = self.result
        yield "House edge", _text(result.house_edge, ".4%"), _text(result.standard_error, ".4%")
        yield "Units won in 100 rounds", *_in_100_rounds(result.win_rate, result.win_rate_error)
        if result.side_bets:
            total = _in_100_rounds(result.total_win_rate, result.total_win_rate_error)
            yield "  with the side bets", *total
        yield "Standard deviation of a round", _text(result.standard_deviation, ".4f"), ""
        yield "Rounds in a shoe", _text(result.rounds_per_shoe, ".2f"), ""
        if result.rounds_watched:
            yield "Rounds only watched", f"{result.rounds_watched / result.rounds:.2%}", ""
        if result.count:
            yield "Average bet", _text(result.average_bet, ".4f"), ""
            score = "SCORE of the main bet" if result.side_bets else "SCORE"
            yield score, _text(result.score, ".2f"), _text(result.score_error, ".2f")
            yield "N0, in rounds", f"{result.n0:,.0f}" if result.net > 0 else "none: no win", ""

    def _risks(self) -> "Table":
        result = self.result
        asked = self.questions
        rows = []
        if asked.bankroll:
            ruin = (asked.bankroll, asked.trip)
            low, high = result.risk_of_ruin_range(*ruin)
            rows.append(
                (
                    f"Risk of ruin with {money_text(asked.bankroll)} units",
                    _text(result.risk_of_ruin(*ruin), ".2%"),
                    f"{_text(low, '.2%')} to {_text(high, '.2%')}",
                )
            )
        if asked.risk:
            low, high = result.bankroll_range(asked.risk, asked.trip)
            rows.append(
                (
                    f"Units for a risk of {100 * asked.risk:g}%",
                    _text(result.bankroll_for(asked.risk, asked.trip), ",.0f"),
                    f"{_text(low, ',.0f')} to {_text(high, ',.0f')}",
                )
            )
        title = f"Over a trip of {asked.trip:,} rounds" if asked.trip else "In endless play"
        return grid(("", "", "Within 2 standard errors"), rows, title)


def _text(figure: float, layout: str) -> str:
    if math.isnan(figure):
        return "unknown"
    return "infinite" if math.isinf(figure) else format(figure, layout)


def _in_100_rounds(rate: float, error: float) -> tuple[str, str]:
    return _text(100 * rate, "+.4f"), _text(100 * error, ".4f")


def _by_the_hour(result: Simulation) -> "Table":
    rows = [
        ("Money won", _text(result.hourly_win, "+,.2f"), _text(result.hourly_win_error, ",.2f")),
        ("Standard deviation", _text(result.hourly_standard_deviation, ",.2f"), ""),
    ]
    pace = money_text(result.rounds_per_hour)
    title = f"In an hour of {pace} rounds, at {money_text(result.unit)} a unit"
    if result.side_bets:
        title += ", with side bets"
    return grid(("", "", "Standard error"), rows, title)


def _best_ramp(best: BestRamp) -> "Table":
    rows = []
    for count, bet in best.ramp.items():
        is_lowest = count == AND_BELOW and covers_every_count(best.ramp)
        start = "the lowest" if is_lowest else f"{count:+}"
        rows.append((start, money_text(bet), _text(best.errors[count], ".1f")))
    return grid(("From count", "Bet", "±"), rows, "The best ramp, which the figures are for")


def _ramps(results: list[Simulation]) -> "Table":
    rows = []
    for result in results:
        assert result.count
        rows.append(
            (
                result.count.ramp_text or "flat",
                *_in_100_rounds(result.win_rate, result.win_rate_error),
                _text(result.score, ".2f"),
                _text(result.score_error, ".2f"),
            )
        )
    title = "The same rounds, by ramp" + (", without side bets" if results[0].side_bets else "")
    return grid(("Ramp", "Won in 100", "±", "SCORE", "±"), rows, title)


def _side_bets(result: Simulation) -> "Table":
    rows = [
        (
            name,
            money_text(side_bet.amount),
            f"{side_bet.rounds / result.rounds:.2%}",
            _text(side_bet.house_edge, ".4%"),
            _text(side_bet.standard_error, ".4%"),
            _text(side_bet.hit_rate, ".3%"),
        )
        for name, side_bet in result.side_bets.items()
    ]
    return grid(("", "Stake", "Rounds", "House edge", "±", "Hit rate"), rows, "Side bets")


def _hands(result: Simulation) -> "Table":
    rows = []
    for outcome, share in result.outcomes.items():
        rows.append((outcome.value, f"{share:.3%}"))
        for (reason_outcome, reason), reason_share in result.reasons.items():
            if reason_outcome is outcome:
                rows.append((f"  {reason}", f"{reason_share:.3%}"))
    return grid(("", ""), rows if result.reasons else [], "Hands")


def _results(result: Simulation) -> "Table":
    shares = result.distribution.items()
    rows = [(f"{float(net):+g}", f"{share:.3%}") for net, share in shares if share >= _RAREST_SHOWN]
    return grid(("Net", "Rounds"), rows, "Results, without the rarest")


def _by_count(counts: list[CountRow], title: str) -> "Table":
    rows = [
        (
            f"{row.count:+}",
            f"{row.frequency:.3%}",
            f"{row.bet:g}",
            f"{row.house_edge:+.3%}",
            _text(row.standard_error, ".3%"),
            f"{row.variance:.3f}",
        )
        for row in counts
        if row.frequency >= _RAREST_SHOWN
    ]
    return grid(("Count", "Rounds", "Bet", "House edge", "±", "Variance"), rows, title)
