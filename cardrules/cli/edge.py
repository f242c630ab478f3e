"""`cardrules edge`."""

from typing import Any

import click

from ..errors import InputError
from .arguments import build_variant, console, print_json, variant_options
from .output import grid
from .progress import showing_compilation


@click.command()
@click.argument("game")
@click.option("--dealt", metavar="CARDS", help="Solve the shoe with these cards gone.")
@click.option("--remaining", metavar="CARDS", help="Solve a shoe of just these cards.")
@click.option("--hand", metavar="CARDS", help="Also give the value of each action for this hand.")
@click.option("--up", metavar="CARDS", help="The dealer's up-cards, for --hand.")
@click.option("--dealer", is_flag=True, help="Also give the dealer's outcomes.")
@click.option("--chart", metavar="FILE.csv", help="Also give the edge of an edited chart.")
@variant_options
def command(
    game: str,
    dealt: str | None,
    remaining: str | None,
    hand: str | None,
    up: str | None,
    dealer: bool,
    chart: str | None,
    as_json: bool,
    **changes: Any,
) -> None:
    """Give a game's exact house edge."""
    from ..analysis.charts.csv_format import read_chart
    from ..analysis.charts.rows import column_of
    from ..analysis.solution import solve

    if up is not None and hand is None:
        raise InputError("--up goes with --hand. For the dealer's outcomes, use --dealer.")
    variant = build_variant(game, **changes)
    edited = None if chart is None else read_chart(chart)
    with showing_compilation():
        solution = solve(variant, dealt=dealt, remaining=remaining)
        edges = {
            "house_edge": solution.house_edge,
            "basic_house_edge": solution.basic_house_edge,
            "insurance_edge": solution.insurance_edge,
        }
    if edited:
        edges["chart_house_edge"] = solution.edge_of(edited)
    values = {} if hand is None else solution.values(hand, up or "")
    outcomes = {
        " ".join(column_of((card,)) for card in upcards): solution.dealer_outcomes(upcards)
        for upcards in (solution.upcards if dealer or as_json else ())
    }
    if as_json:
        print_json(
            {"game": variant.name, **edges, "dealer": outcomes}
            | ({"values": values} if values else {})
        )
        return

    out = console()
    labels = ("Best play", "Basic chart", "Insurance, of its own stake", f"Chart in {chart}")
    lines = [
        (label, f"{e:.6%}")
        for label, e in zip(labels, edges.values(), strict=False)
        if e is not None
    ]
    out.print(grid(("", ""), lines, f"House edge of {variant.name}"))
    if values:
        ranked = sorted(values, key=lambda action: -values[action])
        lines = [(variant.action_name(action), f"{values[action]:+.6f}") for action in ranked]
        out.print(grid(("", ""), lines, f"{hand}{f' against {up}' if up else ''}, in opening bets"))
    if outcomes:
        rows = [(shown, *(f"{p:.2%}" for p in ends.values())) for shown, ends in outcomes.items()]
        out.print(grid(("", *next(iter(outcomes.values()))), rows, "The dealer's outcomes"))
