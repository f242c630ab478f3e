"""A simulation's figures as a notebook shows them."""

import math

from .. import _html as html
from ..amounts import money_text
from ._run_figures import RunFigures

_RAREST_COUNT = 0.01
"""The least share of rounds for which a count has a row."""


def figures_in_notebook(run: RunFigures) -> html.Html:
    """The main figures, and any side bets' and counts'."""
    parts = [html.figures(_main_figures(run))]
    if run.side_bets:
        parts += [html.heading("Side bets"), _side_bets(run)]
    if run.count:
        parts += [html.heading("By count"), _counts(run)]
        parts.append(html.paragraph(f"Counts in under {_RAREST_COUNT:.0%} of rounds are left out."))
    return html.join(parts)


def _number(figure: float, form: str) -> str:
    return format(figure, form) if math.isfinite(figure) else "unknown"


def _with_error(figure: float, error: float, form: str) -> str:
    if math.isnan(error):
        return _number(figure, form)
    return f"{_number(figure, form)} ± {_number(error, form.removeprefix('+'))}"


def _main_figures(run: RunFigures) -> list[tuple[str, str]]:
    won = _with_error(100 * run.win_rate, 100 * run.win_rate_error, "+.3f")
    shares = [f"{outcome} {share:.2%}" for outcome, share in run.outcomes.items()]
    figures = [
        ("House edge", _with_error(run.house_edge, run.standard_error, ".4%")),
        ("Units won in 100 rounds", won),
        ("Standard deviation of a round", _number(run.standard_deviation, ".3f")),
        ("Hands", ", ".join(shares)),
        ("Rounds in a shoe", _number(run.rounds_per_shoe, ".2f")),
    ]
    if run.spots > 1:
        figures.append(("Spots", str(run.spots)))
    if run.unit != 1:
        hourly = _with_error(run.hourly_win, run.hourly_win_error, "+,.2f")
        figures.append(("Money won in an hour", hourly))
    if run.stakes:
        total = _with_error(100 * run.total_win_rate, 100 * run.total_win_rate_error, "+.3f")
        figures.append(("Units won in 100 rounds, with side bets", total))
    if run.count:
        figures.append(("Count", str(run.count.tags)))
        figures.append(("Average bet", _number(run.average_bet, ".3f")))
        figures.append(("SCORE", _with_error(run.score, run.score_error, ".1f")))
    if run.rounds_watched:
        figures.append(("Rounds watched", f"{run.rounds_watched:,}"))
    return figures


def _side_bets(run: RunFigures) -> html.Html:
    rows = [
        (
            name,
            money_text(side.amount),
            _with_error(side.house_edge, side.standard_error, ".2%"),
            _number(side.hit_rate, ".2%"),
        )
        for name, side in run.side_bets.items()
    ]
    return html.table(("Side bet", "Stake", "House edge", "Hit rate"), rows, numeric=[1, 2, 3])


def _counts(run: RunFigures) -> html.Html:
    rows = [
        (
            f"{row.count:+}" if row.count else "0",
            f"{row.frequency:.1%}",
            f"{row.bet:g}",
            _with_error(row.house_edge, row.standard_error, ".2%"),
        )
        for row in run.by_count
        if row.frequency >= _RAREST_COUNT
    ]
    return html.table(("Count", "Share of rounds", "Bet", "House edge"), rows, numeric=range(4))
