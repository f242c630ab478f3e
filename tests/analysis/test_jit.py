"""The cache of compiled code, and Ctrl-C."""

import importlib
import signal
import sys

import pytest

from cardrules.analysis.jit import compiled, inlined, on_compiling

LOOPS = """
import jit_facts
from cardrules.analysis.jit import compiled
from jit_facts import STEP, bonus

@compiled
def total(point):
    return point.x + STEP + bonus() + jit_facts.OFFSET
"""
FACTS = """
from collections import namedtuple
from cardrules.analysis.jit import inlined

Point = namedtuple("Point", "x y")
STEP = 10
OFFSET = 1000

@inlined
def bonus():
    return 100
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import both files afresh and call `total`. Gives its answer, and what had to be compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "jit_loops.py").write_text(LOOPS)

    def run(facts=FACTS):
        (tmp_path / "jit_facts.py").write_text(facts)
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
    assert run("# Only a comment is new.\n" + FACTS) == (1111, [])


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
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda code: b"", lambda code: code[:-50], lambda code: code.replace(b"numba", b"rumba")],
)
def test_a_damaged_file_is_replaced(run, tmp_path, damage):
    run()
    (path,) = tmp_path.rglob("*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert run() == (1111, ["total"])
    assert run() == (1111, [])


def test_a_file_that_cannot_be_read_or_written_only_costs_a_compilation(run, tmp_path):
    run()
    (path,) = tmp_path.rglob("*.nbc")
    path.unlink()
    path.mkdir()  # Permissions would not stop the root user.
    assert run() == (1111, ["total"])


def test_ctrl_c_is_raised_once_the_code_is_compiled(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    double = compiled(lambda number: 2 * number)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with on_compiling(lambda name: signal.raise_signal(signal.SIGINT)):
            with pytest.raises(KeyboardInterrupt):
                double(1)
            assert double(2) == 4  # To compile again would interrupt again.
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)


def test_python_cannot_call_an_inlined_function():
    with pytest.raises(TypeError, match="Only compiled code"):
        inlined(lambda: 1)()
