import warnings

import pytest

from cardrules import UnsolvableError, simulate
from cardrules.simulation import SlowSimulationWarning
from cardrules.simulation import _runner as runner


@pytest.fixture
def refused_by_the_solver(monkeypatch):
    """Send any game to the ordinary engine, without the seconds that a real refusal takes."""

    def refuse(*_):
        raise UnsolvableError("No table fits.")

    monkeypatch.setattr(runner, "program_for", refuse)


@pytest.fixture
def on_engine(refused_by_the_solver):
    """`simulate`, on the ordinary engine."""

    def run(*arguments, **keywords):
        with warnings.catch_warnings(action="ignore", category=SlowSimulationWarning):
            return simulate(*arguments, **keywords)

    return run
