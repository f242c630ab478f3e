"""`cardrules chart`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from .arguments import build_variant, console, print_json, variant_options
from .output import write_file
from .progress import solve_showing_progress

if TYPE_CHECKING:
    from ..analysis.charts.chart import Chart

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("game")
@click.option(
    "--csv", type=_FILE, is_flag=False, flag_value="-", help="Write CSV, here or to a file."
)
@click.option(
    "--html", type=_FILE, is_flag=False, flag_value="-", help="Write a page to print, likewise."
)
@click.option("--force", is_flag=True, help="Write over a file that is already there.")
@variant_options
def command(
    game: str, csv: Path | None, html: Path | None, force: bool, as_json: bool, **changes: Any
) -> None:
    """Give a game's basic strategy."""
    from ..analysis.charts.csv_format import chart_to_csv
    from ..analysis.charts.html_format import chart_to_html

    outputs = [(path, form) for path, form in ((csv, chart_to_csv), (html, chart_to_html)) if path]
    if as_json and Path("-") in (csv, html):
        raise click.UsageError("With --json, give --csv or --html a file to write.")
    for path, _ in outputs:
        # The file may be a chart that the user has edited.
        if path.exists() and not force:
            raise click.UsageError(f"{path} is already there. Add --force to write over it.")
    with contextlib.redirect_stdout(sys.stderr):  # A plugin's prints are no part of the chart.
        chart = solve_showing_progress(build_variant(game, **changes)).chart
    for path, form in outputs:
        if path == Path("-"):
            click.echo(form(chart), nl=False)
        else:
            write_file(path, form(chart).encode())
    if as_json:
        print_json(chart.to_json())
    elif not outputs:
        _show(chart)


def _show(chart: "Chart") -> None:
    from ..analysis.charts.html_format import COLOURS

    def coloured(code: str, width: int) -> Text:
        return Text(code.center(width), "dim" if code == "-" else f"#000000 on {COLOURS[code[0]]}")

    out, sections = console(), chart.sections()
    indent = max((len(label) for section in sections for label, _ in section.rows), default=0) + 1
    out.print(f"Basic strategy for {chart.game}", style="bold")
    for title, columns, rows in sections:
        width = max(len(column) + 1 for column in ("TT", *columns))
        out.print(f"\n{title}", style="bold")
        out.print(" " * indent + "".join(c.center(width) for c in columns), soft_wrap=True)
        for label, cells in rows:
            line = Text.assemble(label.ljust(indent), *(coloured(code, width) for code in cells))
            out.print(line, soft_wrap=True)
    out.print()
    for code, meaning in chart.legend.items():
        out.print(Text.assemble(coloured(code, 3), f" {meaning}"))
    out.print(
        "Where the action is not allowed: hit, or else stand. Never insure. '-' cannot occur."
    )
