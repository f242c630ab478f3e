"""Printing: the console, figures in columns, and JSON.

rich is slow to import, so it is imported only when something is printed with it.
"""

import contextlib
import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_STDOUT = "cardrules.stdout"


def console(*, stderr: bool = False) -> "Console":
    """A console that prints strings as they are, so that users' text is never taken as markup."""
    from rich.console import Console

    class PlainConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which here means a fault.

    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def grid(headings: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> "Table":
    """A table whose first column is labels and whose others are figures."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(
        box=box.SIMPLE_HEAD,
        show_header=any(headings),
        show_edge=False,
        pad_edge=False,
        title=Text(f"\n{title}", "bold") if title else None,
        title_justify="left",
        min_width=len(title),
    )
    for place, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def reserve_stdout(context: click.Context) -> None:
    """Keep standard output for `print_json`, whatever a plugin prints."""
    context.meta[_STDOUT] = sys.stdout
    context.with_resource(contextlib.redirect_stdout(sys.stderr))


def print_json(data: object) -> None:
    stdout = click.get_current_context().meta[_STDOUT]
    click.echo(json.dumps(data, indent=2, allow_nan=False), stdout)
