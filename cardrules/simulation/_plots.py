"""Pictures of a simulation's figures."""

import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .._files import write_file
from ..errors import InputError, quote, suggest
from ._figures import CountRow

_PATHS = 40
_POINTS = 500
_ROUNDS_A_POINT = 200
_RAREST_COUNT = 1e-3
_PANELS_ACROSS = 2
_PANEL_WIDTH = 6.5
_PANEL_HEIGHT = 4.5


class Bankrolls(NamedTuple):
    """What bankroll paths are drawn from."""

    start: float
    shares: Mapping[float, float]
    """The share of rounds that end on each net."""
    risk_of_ruin: float
    seed: int


class _NotebookFigure(Figure):
    """A notebook draws a plain `Figure` only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        return _image(self, "png")


def check_plot_file(path: str | os.PathLike[str]) -> None:
    """Refuse a file that cannot be written, before any rounds are spent on it."""
    file = Path(path)
    formats = FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}  # That one needs LaTeX.
    ending = _format_of(file)
    if ending not in formats:
        raise InputError(f"A plot cannot be a {quote(ending)} file. {suggest(ending, formats)}")
    if not file.parent.is_dir():
        raise InputError(f"Cannot write {file}: there is no folder {file.parent}.")


def draw(
    title: str,
    bankrolls: Bankrolls,
    by_count: Mapping[str, Sequence[CountRow]],
    true_count: bool,
) -> Figure:
    """A figure with each bet's edge by count, where it has rows, and bankroll paths."""
    counted = {name: rows for name, rows in by_count.items() if rows}
    panels = len(counted) + 1
    across = min(panels, _PANELS_ACROSS)
    down = -(-panels // across)
    figure = _NotebookFigure(
        figsize=(_PANEL_WIDTH * across, _PANEL_HEIGHT * down), layout="constrained"
    )
    figure.suptitle(title, parse_math=False)
    for place, (name, rows) in enumerate(counted.items(), 1):
        axes = figure.add_subplot(down, across, place)
        draw_edge_by_count(axes, rows, true_count)
        if len(counted) > 1:
            axes.set_title(f"Edge by count: {name}", parse_math=False)
    _draw_bankrolls(figure.add_subplot(down, across, panels), bankrolls)
    return figure


def write_plot(path: str | os.PathLike[str], figure: Figure) -> None:
    """Write a figure in the format that the file's name gives."""
    check_plot_file(path)
    write_file(Path(path), _image(figure, _format_of(path)))


def _image(figure: Figure, format: str) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=format, dpi=120)
    return image.getvalue()


def _format_of(path: str | os.PathLike[str]) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def draw_edge_by_count(axes: Axes, rows: Sequence[CountRow], true_count: bool) -> None:
    """Draw the edge at each count that is not rare, over bars of how often it comes up."""
    rows = [row for row in rows if row.frequency >= _RAREST_COUNT]
    counts = [row.count for row in rows]
    shares = axes.twinx()
    shares.bar(counts, [row.frequency for row in rows], color="0.6", alpha=0.3)
    shares.set_ylabel("Share of rounds (bars)")
    errors = [2 * row.standard_error for row in rows]
    axes.errorbar(counts, [row.house_edge for row in rows], errors, marker="o", markersize=3)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(title="Edge by count", ylabel="House edge, ± 2 standard errors")
    axes.set_xlabel("True count" if true_count else "Running count")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for each in (axes, shares):
        each.yaxis.set_major_formatter(PercentFormatter(1))


def _draw_bankrolls(axes: Axes, bankrolls: Bankrolls) -> None:
    """Each path draws its rounds, independently, from the simulation's results."""
    nets = np.array(list(bankrolls.shares))
    shares = np.array(list(bankrolls.shares.values()))
    generator = np.random.default_rng(bankrolls.seed)
    steps = generator.multinomial(_ROUNDS_A_POINT, shares, (_POINTS, _PATHS)) @ nets
    paths = np.cumsum(np.vstack([np.full(_PATHS, bankrolls.start), steps]), axis=0)
    paths[np.minimum.accumulate(paths, axis=0) <= 0] = 0
    rounds = np.arange(_POINTS + 1) * _ROUNDS_A_POINT
    axes.plot(rounds, paths, color="tab:blue", linewidth=0.6, alpha=0.5)
    axes.plot(rounds, bankrolls.start + (nets @ shares) * rounds, color="black", label="Expected")
    axes.set(xlabel="Rounds", ylabel="Units", ylim=(0, None))
    axes.set_title(f"{_PATHS} bankrolls; risk of ruin in endless play {bankrolls.risk_of_ruin:.1%}")
    axes.legend(loc="upper left")
