"""From hooks to tables, and from tables to exact values and strategies."""

from ..errors import ChartWarning, require_extra

require_extra("analysis")

from .._strategy.charts.chart import Chart  # noqa: E402
from .._strategy.charts.csv_format import read_chart  # noqa: E402
from ._comparison import Comparison, compare  # noqa: E402
from ._hints import Hint  # noqa: E402
from ._index_plays import FoundIndices  # noqa: E402
from ._removal import EffectsOfRemoval  # noqa: E402
from ._side_bets.prices import SideBetPrice  # noqa: E402
from ._solution import Solution, solve  # noqa: E402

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
