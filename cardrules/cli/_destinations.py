"""Where a command writes a chart or a page: a file, or standard output."""

from collections.abc import Callable
from pathlib import Path

import click

from .._files import write_file
from ..errors import InputError
from ._arguments import F

STANDARD_OUTPUT = Path("-")


def destination_option(flag: str, help: str) -> Callable[[F], F]:
    """An option that names a file or, given alone, standard output."""
    kind = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
    return click.option(flag, type=kind, is_flag=False, flag_value="-", help=help)


def check_destination(path: Path, may_replace: bool) -> None:
    """Refuse a missing folder, or a file that the user may have edited, before any work is done."""
    if path == STANDARD_OUTPUT:
        return
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_file() and not may_replace:
        raise click.UsageError(f"{path} is already there. Add --force to write over it.")


def write_to(path: Path, text: str) -> None:
    """Write UTF-8, whatever the terminal's encoding."""
    content = text.encode(errors="replace")
    if path == STANDARD_OUTPUT:
        click.echo(content, nl=False)
    else:
        write_file(path, content)
