"""The cache of compiled code, Ctrl-C, and running with nothing compiled."""

import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cardrules
from cardrules import load, solve
from cardrules._numeric import jit
from cardrules._numeric.jit import compiled, on_compiling
from cardrules._source import source_digest

LOOPS = """
import jit_facts
from cardrules._numeric.jit import compiled
from jit_facts import STEP, bonus

@compiled
def total(point):
    return point.x + STEP + bonus() + jit_facts.OFFSET
"""
FACTS = """
from collections import namedtuple
from cardrules._numeric.jit import inlined

Point = namedtuple("Point", "x y")
STEP = 10
OFFSET = 1000

@inlined
def bonus():
    return 100
"""


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import both files afresh, as if they were all of cardrules, and call `total`.

    Gives its answer, and what had to be compiled.
    """
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "jit_loops.py").write_text(LOOPS)

    def run(facts=FACTS):
        (tmp_path / "jit_facts.py").write_text(facts)
        monkeypatch.setattr(jit, "_SOURCE", source_digest(tmp_path))
        importlib.invalidate_caches()
        loops = importlib.import_module("jit_loops")
        names = []
        with on_compiling(names.append):
            answer = loops.total(loops.jit_facts.Point(1, 2))
        del sys.modules["jit_loops"], sys.modules["jit_facts"]
        return answer, names

    return run


def test_code_is_compiled_once(run):
    assert run() == (1111, ["total"])
    assert run() == (1111, [])


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ("STEP = 10", "STEP = 20", 1121),
        ("return 100", "return 200", 1211),
        ("OFFSET = 1000", "OFFSET = 2000", 2111),
        ("x y", "y x", 1112),
    ],
)
def test_a_change_in_another_file_is_seen(run, old, new, answer):
    run()
    assert run(FACTS.replace(old, new)) == (answer, ["total"])


def test_outdated_code_is_deleted(run, tmp_path):
    run()
    run(FACTS.replace("STEP = 10", "STEP = 20"))
    assert sorted(path.suffix for path in tmp_path.rglob("*.nb?")) == [".nbc", ".nbi"]


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
@pytest.mark.parametrize("kept", [0, -50])
def test_a_file_that_was_cut_short_is_replaced(run, tmp_path, suffix, kept):
    run()
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[:kept])
    assert [run(), run(), run()] == [(1111, ["total"]), (1111, ["total"]), (1111, [])]


def test_a_file_that_cannot_be_read_or_written_only_costs_a_compilation(run, tmp_path):
    run()
    (path,) = tmp_path.rglob("*.nbi")
    path.unlink()
    path.mkdir()  # Permissions would not stop the root user.
    assert run() == (1111, ["total"])


def test_no_folder_need_be_writable(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("cache", "__pycache__"):
        (tmp_path / name).touch()  # A file stands where each folder would be made.
    assert [run(), run()] == [(1111, ["total"])] * 2


def test_ctrl_c_is_held_back_while_code_is_compiled():
    double = compiled(lambda number: 2 * number)
    got_past = []

    def interrupt(name):
        signal.raise_signal(signal.SIGINT)
        got_past.append(name)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with on_compiling(interrupt):
            with pytest.raises(KeyboardInterrupt):
                double(1)
            assert double(2) == 4  # To compile again would interrupt again.
        assert got_past == ["<lambda>"]
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)


def python(*arguments, folder, **environment):
    command = [sys.executable, *arguments]
    options = {"cwd": folder, "env": os.environ | environment, "text": True}
    return subprocess.run(command, capture_output=True, check=True, **options)


def test_one_commit_has_one_digest_however_it_is_installed(tmp_path):
    package = Path(cardrules.__file__).parent
    ignore = shutil.ignore_patterns("__pycache__", "variants")
    for way in ("wheel", "linked", "unlinked", "edited"):
        shutil.copytree(package, tmp_path / way / "cardrules", ignore=ignore)
        games = "cardrules/variants" if way == "wheel" else "variants"
        shutil.copytree(package.parent / "variants", tmp_path / way / games, ignore=ignore)
    (tmp_path / "linked/cardrules/variants").symlink_to("../variants")
    (tmp_path / "edited/cardrules/variants").symlink_to("../variants")
    (tmp_path / "edited/variants/blackjack.py").write_text("")
    (tmp_path / "unlinked/cardrules/variants").write_text("../variants")  # As git does on Windows.

    def digest(way):
        code = "from cardrules._source import installed_digest; print(installed_digest())"
        return python("-c", code, folder=tmp_path / way).stdout

    assert digest("wheel") == digest("linked") == digest("unlinked") != digest("edited")


def without_jit(command, folder):
    arguments = ["-m", "cardrules", *command.split(), "--json"]
    done = python(*arguments, folder=folder, NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR=str(folder))
    return json.loads(done.stdout), done.stderr


def test_the_solver_runs_as_python(tmp_path):
    result, messages = without_jit("edge seventeen-and-four", tmp_path)
    assert result["house_edge"] == pytest.approx(solve(load("seventeen-and-four")).house_edge)
    assert messages == ""


def test_a_simulation_runs_on_the_ordinary_engine(tmp_path):
    result, messages = without_jit("simulate seventeen-and-four --rounds 2000 --seed 1", tmp_path)
    exact = solve(load("seventeen-and-four")).basic_house_edge
    assert result["house_edge"] == pytest.approx(exact, abs=4 * result["standard_error"])
    assert "NUMBA_DISABLE_JIT is set" in messages
