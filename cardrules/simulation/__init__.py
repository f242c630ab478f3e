"""Playing billions of rounds: a variant's tables and a strategy, folded into an automaton."""

from .. import analysis  # noqa: F401 (first, since it says how to install the extra)
from ..analysis.counting import Count
from .result import CountRow, Simulation
from .runner import SlowSimulationWarning, simulate

__all__ = ["Count", "CountRow", "Simulation", "SlowSimulationWarning", "simulate"]
