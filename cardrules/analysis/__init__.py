"""From hooks to tables, and from tables to exact values and strategies."""

from ..errors import ChartWarning, require_extra

require_extra("analysis")

from .charts.chart import Chart  # noqa: E402
from .charts.csv_format import read_chart  # noqa: E402
from .comparison import Comparison, compare  # noqa: E402
from .index_plays import FoundIndices  # noqa: E402
from .removal import EffectsOfRemoval  # noqa: E402
from .side_bets.prices import SideBetPrice  # noqa: E402
from .solution import Hint, Solution, solve  # noqa: E402

__all__ = [
    "Chart",
    "ChartWarning",
    "Comparison",
    "EffectsOfRemoval",
    "FoundIndices",
    "Hint",
    "SideBetPrice",
    "Solution",
    "compare",
    "read_chart",
    "solve",
]
