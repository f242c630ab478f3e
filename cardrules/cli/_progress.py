"""Saying on standard error what a slow command is doing."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, TextIO

import click

from .._variant import Variant
from ._output import console

if TYPE_CHECKING:
    from rich.live import Live

    from ..analysis._solution import Solution

_SECONDS_UNSEEN = 0.5
"""A step that ends sooner shows nothing, and does not pay for importing rich."""
_COMPILING = "First run of this kind: compiling, which takes a few seconds."
_SAID_COMPILING = "cardrules.said_compiling"


class Status:
    """A line with some `text` and the time so far. Only a terminal shows it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.on_terminal = _is_terminal(sys.stderr)
        self._began = time.monotonic()
        self._live: Live | None = None
        self._writing = threading.RLock()

    @contextlib.contextmanager
    def shown(self) -> Iterator[None]:
        """Draw the line if the block is slow, and rub it out at the end."""
        if not self.on_terminal:
            yield
            return
        timer = threading.Timer(_SECONDS_UNSEEN, self._draw)
        try:
            timer.start()
            yield
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
            if self._live:
                self._live.stop()

    def say(self, line: str) -> None:
        """Write a line that stays."""
        # While the status is drawn, rich stands in for sys.stderr and puts this above it.
        # click.echo would go round rich.
        with self._writing:
            if sys.stderr:
                print(line, file=sys.stderr, flush=True)

    def _draw(self) -> None:
        from rich.live import Live

        self._live = Live(
            get_renderable=lambda: f"{self.text} ({time.monotonic() - self._began:.0f} s)",
            console=console(stderr=True),
            transient=True,
            redirect_stdout=_is_terminal(sys.stdout),  # A plugin's prints stay in their pipe.
        )
        with self._writing:
            self._live.start(refresh=True)


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


@contextlib.contextmanager
def showing_progress(step: str) -> Iterator[Status]:
    """Show a step's status, and say once in a command if loops have to be compiled."""
    from .._numeric.jit import on_compiling

    status = Status(f"{step}...")
    command_state = click.get_current_context().meta

    def say_compiling(_: str) -> None:
        if not command_state.get(_SAID_COMPILING):
            command_state[_SAID_COMPILING] = True
            status.say(_COMPILING)

    with status.shown(), on_compiling(say_compiling):
        yield status


def solve_showing_progress(game: Variant) -> "Solution":
    """A solution with its chart ready, so that hints come at once."""
    from ..analysis._solution import solve

    with showing_progress("Solving the game"):
        solution = solve(game)
        solution.chart  # noqa: B018
    return solution
