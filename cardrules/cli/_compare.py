"""`cardrules compare`."""

from typing import TYPE_CHECKING, Any

import click

from .._cards import format_cards
from .._provenance import provenance
from ..amounts import money_text
from ..play._explanation import explain
from ..play.events import InsuranceSettled
from ._arguments import build_variant, variant_options
from ._output import console, grid, print_json
from ._progress import showing_progress

if TYPE_CHECKING:
    from .._variant import Variant
    from ..analysis import Comparison, Solution
    from ..testing._differences import Difference, Play


@click.command()
@click.argument("game")
@click.argument("other", required=False)
@variant_options
def command(game: str, other: str | None, as_json: bool, **changes: Any) -> None:
    """Show what each differing rule does to the edge, to a round, and to the chart.

    --set, --rule and --plugin change the second variant: OTHER, or else GAME again.
    """
    from ..analysis import compare

    is_changed = any(changes.values())
    if other is None and not is_changed:
        raise click.UsageError("Give a second game, or a change: --set, --rule or --plugin.")
    with showing_progress("Solving each variant"):
        found = compare(build_variant(game), build_variant(other or game, **changes))
    if as_json:
        print_json(_to_json(found))
        return
    second_name = found.second.game.name
    names = (found.first.game.name, f"{second_name}, changed" if is_changed else second_name)
    _print_edges(found, names)
    _print_steps(found)
    _print_cells(found, names)


def _examples(found: "Comparison") -> "tuple[Difference | None, ...]":
    with showing_progress("Looking for a round that each rule changes"):
        return found.examples


def _to_json(found: "Comparison") -> dict[str, Any]:
    """The keys at the top say what the second variant is, and each side has its own."""
    steps = [
        step._asdict()
        | {
            "example": example and _example_json(example, *found.variants[number : number + 2]),
            "why_no_example": found.why_no_example[number],
        }
        for number, (step, example) in enumerate(zip(found.steps, _examples(found), strict=True))
    ]
    return provenance(found.second.game, strategy="best") | {
        "first": _side_json(found.first),
        "second": _side_json(found.second),
        "steps": steps,
        "cells": None if found.cells is None else [cell._asdict() for cell in found.cells],
        "rows": [change._asdict() for change in found.rows],
    }


def _side_json(solution: "Solution") -> dict[str, Any]:
    return provenance(solution.game, strategy="best") | {
        "house_edge": solution.house_edge,
        "basic_house_edge": solution.basic_house_edge,
    }


def _example_json(example: "Difference", before: "Variant", after: "Variant") -> dict[str, Any]:
    def play_json(play: "Play", game: "Variant") -> dict[str, Any]:
        return {
            "cards": format_cards(play.script.cards),
            "actions": play.script.actions_text,
            "net": str(play.round.net),
            "summary": _summary(play, game),
            "command": play.command,
        }

    return {"before": play_json(example.before, before), "after": play_json(example.after, after)}


def _summary(play: "Play", game: "Variant") -> str:
    """A finished round in one line."""
    round = play.round
    assert round.net is not None
    parts = [f"dealer {round.view().dealer}"]
    for result in round.results:
        parts.append(f"player {result.hand}: {result.outcome} ({explain(game, result)})")
    for event in round.events:
        if isinstance(event, InsuranceSettled):
            parts.append(f"insurance: {'win' if event.net > 0 else 'lose'}")
    for side in round.side_results:
        parts.append(f"{side.name}: {side.line or 'lose'}")
    return f"{'; '.join(parts)}. Net {money_text(round.net, signed=True)}"


def _print_edges(found: "Comparison", names: tuple[str, str]) -> None:
    sides = (found.first, found.second)
    rows = [
        ("Best play", *(f"{side.house_edge:.6%}" for side in sides)),
        ("Basic chart", *(f"{side.basic_house_edge:.6%}" for side in sides)),
    ]
    console().print(grid(("", *names), rows, "House edge"))


def _print_steps(found: "Comparison") -> None:
    if not found.steps:
        return
    out = console()
    rows = [(step.rule, f"{step.change:+.6%}", f"{step.house_edge:.6%}") for step in found.steps]
    out.print(grid(("Rule", "Change", "Edge"), rows, "Rule by rule, each on top of the last"))
    for number, (step, example) in enumerate(zip(found.steps, _examples(found), strict=True)):
        out.print(f"\n{step.rule}", style="bold")
        if example is None:
            out.print(f"  {found.why_no_example[number]}")
            continue
        games = found.variants[number : number + 2]
        for label, play, game in zip(("Before", "After"), example, games, strict=True):
            script = play.script
            line = play.command or f"Cards: {format_cards(script.cards)}. {script.actions_text}"
            # The terminal wraps these, so that a line can be copied whole.
            out.print(f"  {label}: {_summary(play, game)}", soft_wrap=True)
            out.print(f"    {line}", style="dim", soft_wrap=True)


def _print_cells(found: "Comparison", names: tuple[str, str]) -> None:
    out = console()
    if found.cells:
        out.print(grid(("Hand", "Against", *names), found.cells, "Chart cells that change"))
    elif found.cells is None:
        out.print("\nThe dealer shows different cards in the two, so the charts do not line up.")
    elif found.rows:
        out.print("\nNo cell changes in the rows that both charts have.")
    else:
        out.print("\nNo chart cell changes.")
    for change in found.rows:
        out.print(str(change))
