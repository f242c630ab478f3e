"""From hooks to tables, and from tables to exact values and strategies."""

from ..extras import require

require("analysis")

from .charts.chart import Chart  # noqa: E402
from .charts.csv_format import read_chart  # noqa: E402
from .comparison import Comparison, compare  # noqa: E402
from .solution import Hint, Solution, solve  # noqa: E402

__all__ = ["Chart", "Comparison", "Hint", "Solution", "compare", "read_chart", "solve"]
