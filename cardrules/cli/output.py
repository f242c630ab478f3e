"""Printing figures in columns, and writing results to files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.table import Table
from rich.text import Text

from ..errors import InputError


def grid(headings: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> Table:
    """A table whose first column is labels and whose others are figures."""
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


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
