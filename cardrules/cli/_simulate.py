"""`cardrules simulate`."""

import contextlib
import re
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError, quote
from ..play._bets import parse_side_stakes
from ._arguments import build_variant, variant_options
from ._destinations import check_destination
from ._output import print_json
from ._progress import showing_progress

if TYPE_CHECKING:
    from ..simulation import Count, Simulation

_SECONDS_A_LINE = 5
_SECONDS_AN_UPDATE = 0.25


def _without_separators(_: click.Context, __: click.Parameter, number: str | None) -> str | None:
    """Read 1,000,000 and 1_000_000, but leave 1,5 to be refused."""
    return number and re.sub(r"[,_](?=\d{3}\b|\d{3}[,_])", "", number)


@click.command()
@click.argument("game")
@click.option(
    "--rounds",
    metavar="N",
    callback=_without_separators,
    help="How many rounds, such as 1e9.  [default: 1e8, or 1e6 on the ordinary engine]",
)
@click.option("--precision", metavar="P", help="Stop at this standard error: 0.01% or 0.0001.")
@click.option("--seed", type=int, help="One seed gives one result, with any number of workers.")
@click.option("--workers", type=int, help="How many play at once.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option(
    "--strategy",
    default="basic",
    metavar="STRATEGY",
    show_default=True,
    help="basic, best, a chart (FILE.csv), or a function (FILE.py:NAME).",
)
@click.option(
    "--side-bet",
    "side_bets",
    multiple=True,
    metavar="NAME=AMOUNT",
    help="Make this side bet in every round. Repeatable.",
)
@click.option(
    "--side-bet-from",
    multiple=True,
    metavar="NAME=COUNT",
    help="Make that side bet only from this count up. Repeatable.",
)
@click.option("--spots", default="1", metavar="N", help="Play N seats.  [default: 1]")
@click.option(
    "--other-players", default="0", metavar="N", help="Seat N flat bettors first.  [default: 0]"
)
@click.option(
    "--unit",
    metavar="MONEY",
    callback=_without_separators,
    help="Give results by the hour, with this much money in a unit.",
)
@click.option(
    "--rounds-per-hour", metavar="N", help="The pace, for results by the hour.  [default: 100]"
)
@click.option("--count", "tags", metavar="TAGS", help='A system such as hi-lo, or "2:1 T:-1 ...".')
@click.option(
    "--true-count/--running-count",
    default=None,
    help="Divide the count by the decks left, or not.  [default: if the tags balance]",
)
@click.option(
    "--rounding", metavar="HOW", help="Of the count: down, truncated or nearest.  [default: down]"
)
@click.option("--half-decks", is_flag=True, help="Judge the decks left to the nearest half.")
@click.option("--exact-plays", is_flag=True, help="Apply the last two options to bets alone.")
@click.option(
    "--ramp",
    "ramps",
    multiple=True,
    metavar="BETS",
    help='The bet from each count up: "2:2 3:4 4:8". Repeat it to compare ramps.',
)
@click.option("--spread", metavar="N", help="Find the best ramp from 1 to N, and use it.")
@click.option("--insure-at", metavar="COUNT", help="Insure at this count or above.")
@click.option("--indices", metavar="FILE.csv", help="Change play by the count, as this file says.")
@click.option(
    "--bankroll",
    metavar="UNITS",
    callback=_without_separators,
    help="Give the risk of ruin for this bankroll.",
)
@click.option("--risk", metavar="P", help="Give the bankroll for this risk of ruin: 5% or 0.05.")
@click.option(
    "--trip",
    metavar="N",
    callback=_without_separators,
    help="Take the risk of ruin over N rounds.  [default: endless play]",
)
@click.option("--plot", "picture", metavar="FILE", help="Plot bankroll paths and edge by count.")
@click.option("--force", is_flag=True, help="Write the plot over a file that is already there.")
@variant_options
def command(
    game: str,
    rounds: str | None,
    precision: str | None,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    strategy: str,
    side_bets: tuple[str, ...],
    side_bet_from: tuple[str, ...],
    spots: str,
    other_players: str,
    unit: str | None,
    rounds_per_hour: str | None,
    tags: str | None,
    true_count: bool | None,
    rounding: str | None,
    half_decks: bool,
    exact_plays: bool,
    ramps: tuple[str, ...],
    spread: str | None,
    insure_at: str | None,
    indices: str | None,
    bankroll: str | None,
    risk: str | None,
    trip: str | None,
    picture: str | None,
    force: bool,
    as_json: bool,
    **changes: Any,
) -> None:
    """Play many rounds from real shoes. Ctrl-C gives the result so far."""
    from ..simulation import simulate
    from ..simulation._result import DEFAULT_ROUNDS_PER_HOUR
    from ..simulation.cluster import dask_executor
    from ._simulation_summary import Questions, Summary

    # Every argument is read before any rounds are spent.
    variant = build_variant(game, **changes)
    by_the_hour = unit is not None or rounds_per_hour is not None
    questions = Questions.read(ramps, spread, bankroll, risk, trip, by_the_hour)
    count = _count(
        tags,
        needed=spread is not None,
        ramp=ramps[0] if ramps else None,
        insure_at=insure_at,
        true_count=true_count,
        indices=indices,
        rounding=rounding,
        half_decks=half_decks or None,
        exact_plays=exact_plays or None,
    )
    stakes = parse_side_stakes(side_bets)
    from_counts = _from_counts(side_bet_from)
    if picture:
        from ..simulation._plots import check_plot_file

        check_plot_file(picture)
        check_destination(Path(picture), may_replace=force)

    with contextlib.ExitStack() as stack:
        executor = None
        if scheduler is not None:
            executor, threads = stack.enter_context(dask_executor(scheduler))
            workers = threads if workers is None else workers
        result = simulate(
            variant,
            rounds,
            seed=seed,
            workers=workers,
            strategy=strategy,
            count=count,
            side_bets=stakes,
            side_bet_from=from_counts,
            spots=spots,
            other_players=other_players,
            unit=1 if unit is None else unit,
            rounds_per_hour=DEFAULT_ROUNDS_PER_HOUR if rounds_per_hour is None else rounds_per_hour,
            precision=precision,
            executor=executor,
            progress=stack.enter_context(_progress()),
        )

    if not result.rounds:
        raise click.Abort  # Ctrl-C came before there was any result.
    summary = Summary.of(result, questions)
    try:
        if as_json:
            print_json(summary.to_json())
        else:
            summary.show()
        for note in summary.result.notes:
            click.echo(f"Note: {note}", err=True)
    finally:  # Even if nobody reads the figures to the end.
        if picture and bankroll:
            summary.result.plot(picture, bankroll)
        elif picture:
            summary.result.plot(picture)
    if result.interrupted:
        raise click.Abort  # So that a script does not take part of a run for all of it.


def _from_counts(texts: tuple[str, ...]) -> dict[str, str]:
    """By side bet, the count from which it is staked."""
    for text in texts:
        if "=" not in text:
            raise InputError(
                f"--side-bet-from is {quote(text)}, but must be NAME=COUNT, as lucky-ladies=7."
            )
    return parse_side_stakes(texts)


def _count(tags: str | None, needed: bool, **options: Any) -> "Count | None":
    """The count that the options describe. Those that were not given are None."""
    from ..simulation import Count

    given = {name: value for name, value in options.items() if value is not None}
    if tags is not None:
        return Count(tags, **given)
    if needed or given:
        raise InputError(
            "Ramps, spreads, insurance, index plays and true counts need a count, as --count hi-lo."
        )
    return None


@contextlib.contextmanager
def _progress() -> Iterator[Callable[["Simulation"], None]]:
    """A line that updates on a terminal, and elsewhere a new one every few seconds."""
    with showing_progress("Building the tables") as status, warnings.catch_warnings():
        seconds = _SECONDS_AN_UPDATE if status.on_terminal else _SECONDS_A_LINE
        due = time.monotonic() + seconds

        def show(result: "Simulation") -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + seconds
                edge = f"{result.house_edge:.4%} ± {result.standard_error:.4%}"
                status.text = f"{result.rounds:,} rounds: {edge}"
                if not status.on_terminal:
                    status.say(status.text)

        warnings.showwarning = lambda message, *_, **__: status.say(str(message))
        yield show
