"""`cardrules indices`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._provenance import provenance
from .._variant import Variant
from ._arguments import build_variant, variant_options
from ._destinations import STANDARD_OUTPUT, check_destination, destination_option, write_to
from ._output import console, grid, print_json
from ._progress import showing_progress, solve_showing_progress

if TYPE_CHECKING:
    from .._strategy.move import StrategyMove
    from ..analysis import FoundIndices


@click.command()
@click.argument("game")
@click.option(
    "--count",
    "tags",
    metavar="TAGS",
    default="hi-lo",
    show_default=True,
    help='A system, or tags as "2:1 T:-1 ...".',
)
@click.option(
    "--true-count/--running-count",
    default=None,
    help="Divide the count by the decks left, or not.  [default: if the tags balance]",
)
@click.option(
    "--rounding",
    metavar="HOW",
    default="down",
    show_default=True,
    help="Of the count: down, truncated or nearest.",
)
@click.option(
    "--ramp",
    metavar="BETS",
    default="",
    help='Rank the plays for these bets: "2:2 3:4 4:8".  [default: flat bets]',
)
@click.option("--top", type=click.IntRange(0), metavar="N", help="Keep only the N best plays.")
@destination_option("--csv", "Write CSV, here or to a file.")
@click.option("--force", is_flag=True, help="Write over a file that is already there.")
@variant_options
def command(
    game: str,
    tags: str,
    true_count: bool | None,
    rounding: str,
    ramp: str,
    top: int | None,
    csv: Path | None,
    force: bool,
    as_json: bool,
    **changes: Any,
) -> None:
    """Find the plays that change with the count, ranked by what each gains."""
    from ..analysis._counting import Count

    prints_csv = csv == STANDARD_OUTPUT
    if as_json and prints_csv:
        raise click.UsageError("With --json, give --csv a file to write.")
    if csv:
        check_destination(csv, may_replace=force)
    count = Count(tags, ramp, true_count=true_count, rounding=rounding)
    with contextlib.redirect_stdout(sys.stderr):  # A plugin's prints are no part of the CSV.
        variant = build_variant(game, **changes)
        solution = solve_showing_progress(variant)
        with showing_progress("Finding the index plays"):
            found = solution.indices(count)
    if top is not None:
        found = found.top(top)

    if csv:
        write_to(csv, found.to_csv())
    if as_json:
        about = provenance(variant, strategy="basic", count=found.count.to_json())
        print_json(about | found.to_json())
    elif not prints_csv:
        _print_plays(variant, found)


def _print_plays(game: Variant, found: "FoundIndices") -> None:
    def name(move: "StrategyMove") -> str:
        word = game.action_name(move.action)
        return f"{word} least" if move.least else word

    out = console()
    rows = []
    if found.insurance is not None:
        gain = f"{100 * found.insurance_gain:.5f}"
        rows.append(("insurance", "", f"{found.insurance:+}", "insure", "decline", gain))
    for play, worth in zip(found.indices.plays, found.gains, strict=True):
        moves = (name(play.at_or_above), name(play.below))
        rows.append(
            (play.row.label(), play.column, f"{play.index:+}", *moves, f"{100 * worth:.5f}")
        )
    if not rows:
        reason = "it is shuffled for every round" if game.cut == 1 else "none gains on the chart"
        out.print(f"{game.name} has no index plays, since {reason}.")
        return

    kind = "true" if found.count.true_count else "running"
    headings = ("Hand", "Against", "Index", "At or above", "Below", "Gain")
    out.print(grid(headings, rows, f"Index plays for {game.name}, by {kind} count"))
    bets = f"the ramp {found.count.ramp_text}" if found.count.ramp else "flat bets"
    total = found.insurance_gain + sum(found.gains)
    out.print(
        f"\nGains are estimates, in units won in 100 rounds, counting {found.count.tags} with "
        f"{bets}. Together they come to {100 * total:.3f}."
    )
