"""The `cardrules` command. Each subcommand is the `command` in the module named for it."""

import atexit
import contextlib
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NoReturn

import click

from ..errors import CardRulesError, ChartWarning, quote, suggest

# The summaries are here so that --help imports no subcommand.
COMMANDS = {
    "rules": "List the games, or print one's rules and options.",
    "play": "Play at a prompt, or one scripted round.",
    "check": "Test a game's rules.",
    "edge": "Give a game's exact house edge.",
    "chart": "Give a game's basic strategy.",
    "compare": "Show what each differing rule does to the edge.",
    "indices": "Find the plays that change with the count.",
    "simulate": "Play many rounds from real shoes.",
    "report": "Write a game's par sheet.",
    "serve": "Play in the browser, with free chips.",
}

# Exit statuses. 1 is kept for a fault that a check finds, and the last two are the shell's own.
_CANNOT_RUN = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _BadInput(click.ClickException):
    exit_code = _CANNOT_RUN


class _Commands(click.Group):
    """Imports only the subcommand that runs, and shows our errors with no traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            ctx.fail(f"No command is named {quote(cmd_name)}. {suggest(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f"._{cmd_name}", __name__).command
        command.name = cmd_name
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        _prepare_streams()
        try:
            with _collecting_garbage_seldom():
                return super().main(*args, **kwargs)
        except OSError as error:
            with contextlib.suppress(OSError):
                place = f"{error.filename}: " if error.filename else ""
                click.echo(f"Error: {place}{error.strerror or error}.", err=True)
            _exit_without_output(_CANNOT_RUN)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _unwrapping_interrupts(), _showing_chart_warnings():
                return super().invoke(ctx)
        except CardRulesError as error:
            raise _BadInput(str(error)) from error
        except (KeyboardInterrupt, click.Abort):
            click.echo("\nInterrupted.", err=True)
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            _exit_without_output(_PIPE_CLOSED)


@contextlib.contextmanager
def _showing_chart_warnings() -> Iterator[None]:
    """Show a doubt about a user's chart as a sentence, with no line of our source."""
    show_usual = warnings.showwarning

    def show(message: Warning | str, *details: Any, **named: Any) -> None:
        if isinstance(message, ChartWarning):
            click.echo(f"Warning: {message}", err=True)
        else:
            show_usual(message, *details, **named)

    with warnings.catch_warnings(action="always", category=ChartWarning):
        warnings.showwarning = show
        yield


@contextlib.contextmanager
def _unwrapping_interrupts() -> Iterator[None]:
    """Treat an error that Ctrl-C caused as Ctrl-C.

    Python 3.11 wraps one that comes while a class is being made in a `RuntimeError`.
    """
    try:
        yield
    except Exception as error:
        causes: list[BaseException] = []
        cause = error.__cause__
        while cause is not None and cause not in causes:
            if isinstance(cause, KeyboardInterrupt):
                raise KeyboardInterrupt from error
            causes.append(cause)
            cause = cause.__cause__
        raise


@contextlib.contextmanager
def _collecting_garbage_seldom() -> Iterator[None]:
    """Keep Python from walking numba's half a million objects as they load, and again at exit."""
    atexit.register(gc.freeze)
    usual = gc.get_threshold()
    gc.set_threshold(300_000)  # More than `edge` makes, and little garbage for `serve` to hold.
    try:
        yield
    finally:
        # This ages every object without a walk. Otherwise the usual threshold would start one now.
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*usual)


def _prepare_streams() -> None:
    """Treat closed input as empty, and never fail on a character that the locale lacks."""
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # Input that is partly read.
                stream.reconfigure(errors="backslashreplace")


def _exit_without_output(status: int) -> NoReturn:
    """Drop what could not be written, which Python would otherwise try again as it exits."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardrules")
def main() -> None:
    """Play, test, solve and simulate card games of twenty-one.

    GAME is an installed game's name, a .toml variant file, or FILE.py:NAME for a Variant in a
    Python file.
    """
