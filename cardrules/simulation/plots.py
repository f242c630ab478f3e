"""Pictures of a simulation."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..amounts import Amount, positive
from ..errors import InputError, quote, suggest

if TYPE_CHECKING:
    from .result import Simulation

_PATHS, _POINTS, _ROUNDS_A_POINT = 40, 500, 200
_RAREST_COUNT = 1e-3


def check_plot_file(path: str | os.PathLike[str]) -> None:
    """Refuse a file that cannot be written, before any rounds are spent on it."""
    file, formats = Path(path), FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}
    if (ending := file.suffix.lower()[1:]) not in formats:
        raise InputError(f"A plot cannot be a {quote(ending)} file. {suggest(ending, formats)}")
    if not file.parent.is_dir():
        raise InputError(f"Cannot write {file}: there is no folder {file.parent}.")


def plot(result: "Simulation", path: str | os.PathLike[str], bankroll: Amount) -> None:
    check_plot_file(path)
    if not result.rounds:
        raise InputError("No rounds were played, so there is nothing to plot.")
    panels = 2 if result.count else 1
    figure = Figure(figsize=(6.5 * panels, 4.5), layout="constrained")
    figure.suptitle(f"{result.game}: {result.rounds:,} rounds", parse_math=False)
    if result.count:
        _edge_by_count(figure.add_subplot(1, panels, 1), result, result.count.true_count)
    _bankrolls(
        figure.add_subplot(1, panels, panels), result, float(positive(bankroll, "The bankroll"))
    )
    try:
        figure.savefig(path, dpi=120)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _edge_by_count(axes: Axes, result: "Simulation", true_count: bool) -> None:
    rows = [row for row in result.by_count if row.frequency >= _RAREST_COUNT]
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


def _bankrolls(axes: Axes, result: "Simulation", bankroll: float) -> None:
    """Each path draws its rounds, independently, from the simulation's results."""
    nets = np.array([float(net) for net in result.distribution])
    shares = list(result.distribution.values())
    draws = np.random.default_rng(result.seed).multinomial(
        _ROUNDS_A_POINT, shares, (_POINTS, _PATHS)
    )
    paths = np.cumsum(np.vstack([np.full(_PATHS, bankroll), draws @ nets]), axis=0)
    paths[np.minimum.accumulate(paths, axis=0) <= 0] = 0
    rounds = np.arange(_POINTS + 1) * _ROUNDS_A_POINT
    axes.plot(rounds, paths, color="tab:blue", linewidth=0.6, alpha=0.5)
    axes.plot(rounds, bankroll + result.win_rate * rounds, color="black", label="Expected")
    axes.set(xlabel="Rounds", ylabel="Units", ylim=(0, None))
    ruin = result.risk_of_ruin(bankroll)
    axes.set_title(f"{_PATHS} bankrolls; risk of ruin in endless play {ruin:.1%}")
    axes.legend(loc="upper left")
