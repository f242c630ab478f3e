"""The status line, and the message of a first run."""

import contextlib
import io
import sys
import threading

import click
import pytest

from cardrules._numeric.jit import compiled
from cardrules.cli import _progress as progress
from tests.core.support import run

COMPILING = "First run of this kind: compiling, which takes a few seconds.\n"
RUB_OUT = "\x1b[2K"


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.shows_status = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        size = super().write(text)
        if "Solving... (" in text:
            self.shows_status.set()
        return size


@pytest.fixture(autouse=True)
def _in_a_command(monkeypatch, tmp_path):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(progress, "_SECONDS_UNSEEN", 0)
    with click.Context(click.Command("any")):
        yield


def test_a_first_run_says_so_once_and_names_no_loop():
    with contextlib.redirect_stderr(io.StringIO()) as pipe:
        with progress.showing_progress("Solving"):
            compiled(lambda: 1)()
        with progress.showing_progress("Playing"):
            compiled(lambda: 2)()
    assert pipe.getvalue() == COMPILING


def test_a_terminal_gets_a_status_line_that_nothing_runs_into():
    with contextlib.redirect_stderr(Terminal()) as terminal, progress.showing_progress("Solving"):
        assert terminal.shows_status.wait(60)
        compiled(lambda: 3)()
    assert f"{RUB_OUT}{COMPILING}Solving... (" in terminal.getvalue()
    assert terminal.getvalue().endswith(RUB_OUT)


def test_what_is_printed_under_a_status_line_stays_in_its_pipe(capsys):
    with contextlib.redirect_stderr(Terminal()) as terminal, progress.showing_progress("Solving"):
        assert terminal.shows_status.wait(60)
        print("from a plugin")
    assert capsys.readouterr().out == "from a plugin\n"


def test_a_quick_step_shows_nothing_and_needs_no_rich(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_UNSEEN", 3600)
    monkeypatch.setitem(sys.modules, "rich.live", None)
    with contextlib.redirect_stderr(Terminal()) as terminal, progress.showing_progress("Solving"):
        pass
    assert terminal.getvalue() == ""


@pytest.mark.parametrize(
    ("command", "steps"),
    [
        ("edge --removal", ["Solving the game...", "Finding the effects of removal..."]),
        ("edge --removal --json", ["Solving the game...", "Finding the effects of removal..."]),
        ("chart", ["Solving the game..."]),
        ("indices", ["Solving the game...", "Finding the index plays..."]),
        (
            "compare --rule charlie",
            ["Solving each variant...", "Looking for a round that each rule changes..."],
        ),
        ("report --rounds 1000", ["Working..."]),
        ("simulate --rounds 1000", ["Building the tables..."]),
    ],
)
def test_each_slow_step_has_a_status(monkeypatch, command, steps):
    shown = []

    def note(status):
        shown.append(status.text)
        return contextlib.nullcontext()

    monkeypatch.setattr(progress.Status, "shown", note)
    assert run(f"{command} seventeen-and-four").exit_code == 0
    assert shown == steps
