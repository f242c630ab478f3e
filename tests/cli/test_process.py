"""The command as a process: its streams, its exit status, and what it imports."""

import os
import shlex
import subprocess
import sys
import types

import pytest

from tests.core.support import run

CARDRULES = f"{shlex.quote(sys.executable)} -m cardrules"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They need sh and /dev/full.")


def shell(line, **environment):
    done = subprocess.run(line, shell=True, capture_output=True, env=os.environ | environment)
    return done.returncode, done.stdout.decode("latin-1"), done.stderr.decode("latin-1")


@pytest.mark.parametrize("command", ["rules", "play --actions ''"])
def test_a_locale_that_lacks_a_character(tmp_path, command):
    (tmp_path / "v.toml").write_text('base = "blackjack"\nname = "♠ club"', encoding="utf-8")
    (tmp_path / "p.py").write_text(
        "from cardrules import hookimpl\n@hookimpl\ndef deck(): print('♠')", encoding="utf-8"
    )
    line = f"{CARDRULES} {command} {tmp_path}/v.toml --plugin {tmp_path}/p.py"
    status, output, errors = shell(line, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (status, errors) == (0, "")
    assert "\\u2660" in output


def test_closed_input_is_the_end_of_input():
    status, output, errors = shell(f"{CARDRULES} play blackjack --cards 'T 9 6 9' <&-")
    assert (status, errors) == (0, "")
    assert "[h]it" in output


@pytest.mark.parametrize("command", ["--help", "rules --json", "play blackjack --actions ''"])
def test_a_full_disk(command):
    status, _, errors = shell(f"{CARDRULES} {command} >/dev/full")
    assert (status, errors) == (2, "Error: No space left on device.\n")


def test_a_reader_that_has_gone():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "cardrules", "play", "blackjack", "--actions", ""]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("command", ["rules", "check"])
def test_an_interrupted_command_does_not_exit_as_for_a_fault(tmp_path, command):
    (tmp_path / "p.py").write_text("raise KeyboardInterrupt")
    result = run(f"{command} blackjack --plugin {tmp_path}/p.py")
    assert (result.exit_code, result.stderr.split()[-1]) == (130, "Interrupted.")


INTERRUPTED_CLASS = """
class Interrupts:
    def __set_name__(self, owner, name):
        raise KeyboardInterrupt

class Made:
    attribute = Interrupts()
"""


def test_an_interrupt_while_an_import_makes_a_class(monkeypatch):
    importer = types.SimpleNamespace(import_module=lambda *_: exec(INTERRUPTED_CLASS, {}))
    monkeypatch.setattr("cardrules.cli.importlib", importer)
    result = run("edge blackjack")
    assert (result.exit_code, result.stderr) == (130, "\nInterrupted.\n")


def test_an_interrupt_while_a_plugin_makes_a_class(tmp_path):
    (tmp_path / "p.py").write_text(INTERRUPTED_CLASS)
    result = run(f"rules blackjack --plugin {tmp_path}/p.py")
    assert (result.exit_code, result.stderr) == (130, "\nInterrupted.\n")


@pytest.mark.parametrize(
    ("command", "needless"),
    [
        ("--help", {"attrs", "pluggy", "rich"}),
        (
            "rules blackjack",
            {"cattrs", "hypothesis", "numpy", "rich", "cardrules.variants.pontoon"},
        ),
    ],
)
def test_a_command_imports_only_what_it_needs(command, needless):
    _, _, report = shell(f"{CARDRULES} {command}", PYTHONVERBOSE="1")
    imported = {line.split("'")[1] for line in report.splitlines() if line.startswith("import '")}
    assert "click" in imported
    assert imported & needless == set()
