"""`cardrules chart`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._provenance import provenance
from ._arguments import build_variant, variant_options
from ._destinations import STANDARD_OUTPUT, check_destination, destination_option, write_to
from ._output import console, print_json
from ._progress import solve_showing_progress

if TYPE_CHECKING:
    from .._strategy.charts.chart import Chart


@click.command()
@click.argument("game")
@destination_option("--csv", "Write CSV, here or to a file.")
@destination_option("--html", "Write a page to print, here or to a file.")
@click.option("--force", is_flag=True, help="Write over a file that is already there.")
@variant_options
def command(
    game: str, csv: Path | None, html: Path | None, force: bool, as_json: bool, **changes: Any
) -> None:
    """Give a game's basic strategy."""
    from .._strategy.charts.csv_format import chart_to_csv
    from .._strategy.charts.html_format import chart_to_html

    outputs = [(path, form) for path, form in ((csv, chart_to_csv), (html, chart_to_html)) if path]
    if as_json and STANDARD_OUTPUT in (csv, html):
        raise click.UsageError("With --json, give --csv or --html a file to write.")
    if csv and html and csv.resolve() == html.resolve():
        raise click.UsageError("Give --csv and --html different files.")
    for path, _ in outputs:
        check_destination(path, may_replace=force)
    with contextlib.redirect_stdout(sys.stderr):  # A plugin's prints are no part of the chart.
        variant = build_variant(game, **changes)
        solution = solve_showing_progress(variant)
    chart = solution.chart
    for path, form in outputs:
        write_to(path, form(chart))
    if as_json:
        print_json(provenance(variant, strategy="basic") | chart.to_json())
        return
    if not outputs:
        _show(chart)


def _show(chart: "Chart") -> None:
    from rich.text import Text

    from .._strategy.charts.printing import NEVER, color_of

    def colored(code: str, width: int) -> Text:
        style = "dim" if code == NEVER else f"#000000 on {color_of(code)}"
        return Text(code.center(width), style)

    out = console()
    sections = chart.sections()
    indent = max((len(label) for section in sections for label, _ in section.rows), default=0) + 1
    out.print(f"Basic strategy for {chart.game}", style="bold")
    for section in sections:
        codes = {code for _, cells in section.rows for code in cells}
        codes |= {code for code in chart.legend if code.istitle() and code.isalpha()}
        width = max(len(text) + 1 for text in ("TT", *section.columns, *codes))
        headings = "".join(column.center(width) for column in section.columns)
        out.print(f"\n{section.title}", style="bold")
        if section.columns_title:
            out.print(" " * indent + section.columns_title, style="dim", soft_wrap=True)
        out.print(" " * indent + headings, soft_wrap=True)
        for label, cells in section.rows:
            line = Text.assemble(label.ljust(indent), *(colored(code, width) for code in cells))
            out.print(line, soft_wrap=True)
    out.print()
    for code, meaning in chart.legend.items():
        out.print(Text.assemble(colored(code, 3), f" {meaning}"))
    out.print(chart.footnote)
