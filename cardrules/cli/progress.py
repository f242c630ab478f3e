"""Saying what the first, slow run is doing."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ..variant import Variant

if TYPE_CHECKING:
    from ..analysis.solution import Solution


@contextlib.contextmanager
def showing_compilation() -> Iterator[None]:
    """Name each loop on standard error as it is compiled, which happens only on a first run."""
    from ..analysis.jit import on_compiling

    with on_compiling(lambda name: click.echo(f"First run only: compiling {name}...", err=True)):
        yield


def solve_showing_progress(game: Variant) -> "Solution":
    """A solution with its chart ready, so that hints come at once."""
    from ..analysis.solution import solve

    with showing_compilation():
        solution = solve(game)
        solution.chart  # noqa: B018
    return solution
