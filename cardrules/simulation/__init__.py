"""Playing many rounds from real shoes: on a compiled kernel, or failing that on the engine."""

from .. import analysis  # noqa: F401 (first, since it says how to install the extra)
from ..analysis.counting import Count
from .engine_run import SlowSimulationWarning
from .figures import CountRow, SideBetFigures
from .result import BestRamp, Simulation
from .runner import simulate

__all__ = [
    "BestRamp",
    "Count",
    "CountRow",
    "SideBetFigures",
    "Simulation",
    "SlowSimulationWarning",
    "simulate",
]
