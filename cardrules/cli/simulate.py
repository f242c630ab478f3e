"""`cardrules simulate`."""

import contextlib
import math
import re
import time
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import attrs
import click
from rich.live import Live

from ..amounts import positive
from ..errors import InputError, quote
from .arguments import build_variant, console, print_json, variant_options
from .output import grid
from .progress import showing_compilation

if TYPE_CHECKING:
    from ..simulation import Count, Simulation

_SECONDS_A_LINE = 5
_RAREST_SHOWN = 1e-4


@click.command()
@click.argument("game")
@click.option("--rounds", metavar="N", help="How many rounds, such as 1e9.  [default: 1e8]")
@click.option("--precision", metavar="P", help="Stop at this standard error: 0.01% or 0.0001.")
@click.option("--seed", type=int, help="One seed gives one result, with any number of workers.")
@click.option("--workers", type=int, help="How many play at once.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--strategy", default="basic", metavar="basic|best|FILE.csv", show_default=True)
@click.option("--count", "tags", metavar="TAGS", help='Count: hi-lo, ko, or "2:1 3:1 T:-1 ...".')
@click.option(
    "--true-count/--running-count",
    default=None,
    help="Divide the count by the decks left, or not.  [default: if the tags balance]",
)
@click.option("--ramp", metavar="BETS", help='The bet from each count up: "2:2 3:4 4:8".')
@click.option("--insure-at", type=int, metavar="COUNT", help="Insure at this count or above.")
@click.option("--bankroll", metavar="UNITS", help="Give the risk of ruin for this bankroll.")
@click.option("--plot", "picture", metavar="FILE", help="Plot bankroll paths and edge by count.")
@variant_options
def command(
    game: str,
    rounds: str | None,
    precision: str | None,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    strategy: str,
    tags: str | None,
    true_count: bool | None,
    ramp: str | None,
    insure_at: int | None,
    bankroll: str | None,
    picture: str | None,
    as_json: bool,
    **changes: Any,
) -> None:
    """Play many rounds from real shoes. Ctrl-C gives the result so far."""
    from ..simulation import simulate
    from ..simulation.cluster import dask_executor

    variant, count = build_variant(game, **changes), _count(tags, true_count, ramp, insure_at)
    units = None if bankroll is None else positive(bankroll, "--bankroll")
    if picture:
        from ..simulation.plots import check_plot_file

        check_plot_file(picture)

    with contextlib.ExitStack() as stack:
        executor = None
        if scheduler is not None:
            executor, threads = stack.enter_context(dask_executor(scheduler))
            workers = threads if workers is None else workers
        stack.enter_context(showing_compilation())
        result = simulate(
            variant,
            rounds and re.sub(r"[,_](?=\d{3}\b|\d{3}[,_])", "", rounds),
            seed=seed,
            workers=workers,
            strategy=strategy,
            count=count,
            precision=precision,
            executor=executor,
            progress=stack.enter_context(_progress()),
        )
    ruin = None if units is None else result.risk_of_ruin(units)
    try:
        if as_json:
            print_json(_to_json(result, ruin))
        else:
            _show(result, ruin)
    finally:  # Even if nobody reads the figures to the end.
        if picture:
            result.plot(picture, *([units] if units else []))


def _count(
    tags: str | None, true_count: bool | None, ramp: str | None, insure_at: int | None
) -> "Count | None":
    from ..simulation import Count

    if tags is None:
        if (true_count, ramp, insure_at) != (None, None, None):
            raise InputError("Ramps, insurance and true counts need a count, as --count hi-lo.")
        return None
    system = _pairs(tags, "--count") if re.search("[:=]", tags) else tags
    count = Count(system, _pairs(ramp or "", "--ramp"), insure_at)
    return count if true_count is None else attrs.evolve(count, true_count=true_count)


def _pairs(text: str, option: str) -> dict[str, str]:
    pairs = {}
    for item in re.sub(r"\s*[:=]\s*", ":", text).replace(",", " ").split():
        key, colon, value = item.partition(":")
        if not colon or key in pairs:
            raise InputError(
                f"{option} has {quote(item)}, but takes KEY:NUMBER, as '2:1 3:2', each key once."
            )
        pairs[key] = value
    return pairs


@contextlib.contextmanager
def _progress() -> Iterator[Callable[["Simulation"], None]]:
    """A line that updates on a terminal, and elsewhere a new one every few seconds."""
    err, due = console(stderr=True), time.monotonic() + _SECONDS_A_LINE
    live = Live("Building the tables...", console=err, transient=True, redirect_stdout=False)

    def show(result: "Simulation") -> None:
        nonlocal due
        line = f"{result.rounds:,} rounds: {result.house_edge:.4%} ± {result.standard_error:.4%}"
        live.update(line)
        if not err.is_terminal and time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_A_LINE
            err.print(line)

    with warnings.catch_warnings(), live if err.is_terminal else contextlib.nullcontext():
        warnings.showwarning = lambda message, *_, **__: err.print(str(message), soft_wrap=True)
        yield show


def _to_json(result: "Simulation", ruin: float | None) -> dict[str, Any]:
    def known(figures: dict[str, Any]) -> dict[str, Any]:
        return {
            k: None if isinstance(v, float) and math.isnan(v) else v for k, v in figures.items()
        }

    names = "game seed rounds house_edge standard_error standard_deviation win_rate win_rate_error"
    names += " average_bet n0"
    figures = {name: getattr(result, name) for name in names.split()} | {"risk_of_ruin": ruin}
    return known(figures) | {
        "net": str(result.net),
        "wagered": str(result.wagered),
        "interrupted": result.interrupted,
        "slow_because": result.slow_because,
        "distribution": {str(net): share for net, share in result.distribution.items()},
        "outcomes": result.outcomes,
        "reasons": {f"{outcome}: {why}": share for (outcome, why), share in result.reasons.items()},
        "by_count": [known(row._asdict()) for row in result.by_count],
    }


def _show(result: "Simulation", ruin: float | None) -> None:
    out = console()
    lines = [
        ("House edge", f"{result.house_edge:.4%}"),
        ("Its standard error", f"{result.standard_error:.4%}"),
        ("Standard deviation of a round", f"{result.standard_deviation:.4f}"),
        ("Units won in 100 rounds", f"{100 * result.win_rate:+.4f}"),
        ("Its standard error", f"{100 * result.win_rate_error:.4f}"),
    ]
    if result.count:
        lines += [("Average bet", f"{result.average_bet:.4f}"), ("N0", f"{result.n0:,.0f} rounds")]
    lines = [(label, "unknown" if "nan" in figure else figure) for label, figure in lines]
    lines += [("Risk of ruin", f"{ruin:.2%}")] if ruin is not None else []
    title = f"{result.game}: {result.rounds:,} rounds, seed {result.seed}"
    out.print(grid(("", ""), lines, title + ", interrupted" * result.interrupted))

    hands = []
    for outcome, share in result.outcomes.items():
        hands.append((outcome.value, f"{share:.3%}"))
        hands += [
            (f"  {why}", f"{p:.3%}") for (o, why), p in result.reasons.items() if o is outcome
        ]
    out.print(grid(("", ""), hands, "Hands"))
    nets = [
        (f"{float(n):+g}", f"{p:.3%}") for n, p in result.distribution.items() if p >= _RAREST_SHOWN
    ]
    out.print(grid(("Net", "Rounds"), nets, "Results, without the rarest"))
    counts = [
        (_count_label(count), f"{share:.3%}", f"{bet:g}", f"{edge:+.3%}", f"{error:.3%}")
        for count, _, share, bet, edge, error in result.by_count
        if share >= _RAREST_SHOWN
    ]
    if result.count and counts:
        title = f"By {'true' if result.count.true_count else 'running'} count"
        out.print(grid(("Count", "Rounds", "Bet", "House edge", "±"), counts, title))


def _count_label(count: int) -> str:
    from ..analysis.counting import COUNTS

    return f"{count:+}" + {COUNTS[0]: " or less", COUNTS[-1]: " or more"}.get(count, "")
