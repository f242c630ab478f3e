"""A par sheet's plots, each as an image that the page holds inside itself."""

import base64
import io
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..simulation._figures import CountRow
from ..simulation._plots import draw_edge_by_count

RAREST_RESULT = 1e-4
"""The least share of rounds for which a net result is shown by itself."""

_INCHES = (4.6, 3.0)
_BLUE = "#2f6096"
_RED = "#b5483a"
_GREY = "#8a8f96"


def distribution_plot(distribution: Mapping[str, float]) -> str:
    """How often a round ends on each net, as the address of an image."""
    shares = {float(Fraction(net)): p for net, p in distribution.items() if p >= RAREST_RESULT}
    axes = _new_axes()
    colors = [_BLUE if net > 0 else _RED if net < 0 else _GREY for net in shares]
    axes.bar(list(shares), list(shares.values()), width=0.4, color=colors)
    axes.set(xlabel="Net result of a round, in opening bets", ylabel="Share of rounds")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return _address(axes)


def removal_plot(effects: Mapping[str, float]) -> str:
    """The effects of removal, as the address of an image."""
    axes = _new_axes()
    colors = [_BLUE if effect > 0 else _RED for effect in effects.values()]
    axes.bar(list(effects), list(effects.values()), color=colors)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="Card removed", ylabel="Change for the player")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _address(axes)


def count_plot(by_count: Sequence[Mapping[str, Any]], true_count: bool = True) -> str:
    """The edge at each count, as the address of an image."""
    axes = _new_axes()
    rows = [CountRow(**row) for row in by_count if None not in row.values()]
    draw_edge_by_count(axes, rows, true_count)
    axes.set(title="", ylabel="House edge, ± 2 errors")
    axes.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True, steps=[1, 2, 5, 10]))
    return _address(axes)


def _new_axes() -> Axes:
    axes = Figure(figsize=_INCHES, layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _address(axes: Axes) -> str:
    figure = axes.figure
    assert isinstance(figure, Figure)
    image = io.BytesIO()
    # With no date and a fixed salt, the same figures give the same page.
    with matplotlib.rc_context({"svg.hashsalt": "cardrules"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
