"""`cardrules compare`."""

from typing import Any

import click

from .arguments import build_variant, console, print_json, variant_options
from .output import grid
from .progress import showing_compilation


@click.command()
@click.argument("game")
@click.argument("other", required=False)
@variant_options
def command(game: str, other: str | None, as_json: bool, **changes: Any) -> None:
    """Show what each differing rule does to the edge, and which chart cells change.

    --set, --rule and --plugin change the second variant: OTHER, or else GAME again.
    """
    from ..analysis.comparison import compare

    if other is None and not any(changes.values()):
        raise click.UsageError("Give a second game, or a change: --set, --rule or --plugin.")
    with showing_compilation():
        found = compare(build_variant(game), build_variant(other or game, **changes))
    sides = [
        {"game": s.game.name, "house_edge": s.house_edge, "basic_house_edge": s.basic_house_edge}
        for s in (found.first, found.second)
    ]
    if as_json:
        cells = None if found.cells is None else [cell._asdict() for cell in found.cells]
        steps = [step._asdict() for step in found.steps]
        print_json({"first": sides[0], "second": sides[1], "steps": steps, "cells": cells})
        return

    out = console()
    names = (found.first.game.name, found.second.game.name + ", changed" * any(changes.values()))
    edges = [
        (label, *(f"{side[key]:.6%}" for side in sides))
        for label, key in (("Best play", "house_edge"), ("Basic chart", "basic_house_edge"))
    ]
    out.print(grid(("", *names), edges, "House edge"))
    rules = [(s.rule, f"{s.change:+.6%}", f"{s.house_edge:.6%}") for s in found.steps]
    if rules:
        out.print(grid(("Rule", "Change", "Edge"), rules, "Rule by rule, each on top of the last"))
    if found.cells:
        out.print(grid(("Hand", "Against", *names), found.cells, "Chart cells that change"))
    elif found.cells is None:
        out.print(
            "\nThe dealer shows different cards in the two games, so the charts do not line up."
        )
    else:
        out.print("\nNo chart cell changes.")
