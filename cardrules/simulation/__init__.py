"""Playing many rounds from real shoes: on a compiled kernel, or failing that on the engine."""

from .. import analysis  # noqa: F401 (first, since it says how to install the extra)
from ..analysis._counting import Count
from ._figures import CountRow, SideBetFigures
from ._result import BestRamp, Simulation
from ._runner import simulate
from ._workers import SlowSimulationWarning

__all__ = [
    "BestRamp",
    "Count",
    "CountRow",
    "SideBetFigures",
    "Simulation",
    "SlowSimulationWarning",
    "simulate",
]
