"""`cardrules report`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ._arguments import build_variant, variant_options
from ._destinations import STANDARD_OUTPUT, check_destination, destination_option, write_to
from ._output import console, grid, print_json
from ._progress import showing_progress

if TYPE_CHECKING:
    from ..report import ParSheet

_BYTES_OF_HEAD = 200


@click.command()
@click.argument("game")
@destination_option("--html", "Write the whole sheet as a page to print, here or to a file.")
@click.option("--force", is_flag=True, help="Write over a file that is not an earlier report.")
@click.option("--rounds", metavar="N", help="The length of each simulation, such as 1e9.")
@click.option("--seed", type=int, default=1, show_default=True, help="The simulations' seed.")
@click.option("--count", metavar="TAGS", help="The count to try. By default, one to suit the game.")
@click.option(
    "--strategy",
    metavar="FILE.csv|FILE.py:NAME",
    help="Simulate your own chart or function. A game that cannot be solved needs one.",
)
@variant_options
def command(
    game: str,
    html: Path | None,
    force: bool,
    rounds: str | None,
    seed: int,
    count: str | None,
    strategy: str | None,
    as_json: bool,
    **changes: Any,
) -> None:
    """Write a game's par sheet: its rules, edges, chart and side bets, and how countable it is."""
    from ..analysis._counting import Count
    from ..report import par_sheet, par_sheet_to_html

    if as_json and html == STANDARD_OUTPUT:
        raise click.UsageError("With --json, give --html a file to write.")
    if html:
        check_destination(html, may_replace=force or _is_empty_or_a_report(html))
    # A plugin's prints are no part of the page.
    with contextlib.redirect_stdout(sys.stderr), showing_progress("Working") as status:
        sheet = par_sheet(
            build_variant(game, **changes),
            rounds=rounds,
            seed=seed,
            count=None if count is None else Count(count),
            strategy=strategy,
            progress=lambda step: status.say(f"{step}..."),
        )
    if html:
        click.echo("Drawing the page...", err=True)
        write_to(html, par_sheet_to_html(sheet))
    if html == STANDARD_OUTPUT:
        return
    if as_json:
        print_json(sheet.to_json())
    else:
        _show(sheet, html)


def _is_empty_or_a_report(path: Path) -> bool:
    from ..report._page import GENERATOR

    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_BYTES_OF_HEAD)
    return not head or GENERATOR.encode() in head


def _show(sheet: "ParSheet", html: Path | None) -> None:
    from ..report._summary import findings, headlines

    out = console()
    out.print(f"Par sheet of {sheet.figures['game']}", style="bold")
    if lines := headlines(sheet.figures):
        rows = [
            (f"{line.name} ({line.conditions})", f"{line.value} {line.error}".strip(), line.method)
            for line in lines
        ]
        out.print(grid(("", "", ""), rows))
    out.print()
    for finding in findings(sheet.figures):
        out.print(finding)
    out.print(f"\nThe whole sheet is in {html}." if html else "\nFor the whole sheet: --html FILE.")
