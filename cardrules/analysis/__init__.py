"""From hooks to tables, and from tables to exact values and strategies."""

from ..extras import require

require("analysis")

from .chart import Chart  # noqa: E402
from .chart_csv import read_chart  # noqa: E402
from .comparing import Comparison, compare  # noqa: E402
from .solution import Hint, Solution, solve  # noqa: E402

__all__ = ["Chart", "Comparison", "Hint", "Solution", "compare", "read_chart", "solve"]
