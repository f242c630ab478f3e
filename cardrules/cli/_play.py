"""`cardrules play`: rounds at a prompt, or one round from a script."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from .._provenance import provenance
from .._variant import Variant
from ..amounts import money_text
from ..errors import IllegalActionError, InputError
from ..play._bets import parse_side_stakes, read_bets, read_side_bets
from ..play._explanation import explain
from ..play._round import Round
from ..play._table import Table
from ..play._view import View
from ._arguments import build_variant, variant_options
from ._output import console, print_json
from ._progress import solve_showing_progress

if TYPE_CHECKING:
    from ..analysis import Hint, Solution


@click.command()
@click.argument("game")
@click.option(
    "--bet",
    "bets",
    multiple=True,
    metavar="N",
    help="A seat's bet. Repeat it for up to seven seats.  [default: 1]",
)
@click.option(
    "--side-bet",
    "side_bets",
    multiple=True,
    metavar="NAME=AMOUNT",
    help="Make this side bet at every seat. Repeatable.",
)
@click.option("--seed", metavar="N", help="Make the shuffles repeatable.")
@click.option("--cards", metavar='"AS 7D K 9"', help="Put these on top of the shoe, as dealt.")
@click.option(
    "--actions",
    metavar='"hit stand"',
    help="Play one round with these actions, and no prompt. An amount is written as buy:15.",
)
@click.option("--live-banker", is_flag=True, help="Ask for the banker's choices too.")
@click.option(
    "--hints",
    is_flag=True,
    help="Show the basic-strategy move at every decision. It needs the analysis extra.",
)
@variant_options
def command(
    game: str,
    bets: tuple[str, ...],
    side_bets: tuple[str, ...],
    seed: str | None,
    cards: str | None,
    actions: str | None,
    live_banker: bool,
    hints: bool,
    as_json: bool,
    **changes: Any,
) -> None:
    """Play GAME at a prompt, or with --actions or --json one scripted round."""
    variant = build_variant(game, **changes)
    amounts = read_bets(bets or (1,))
    side_stakes = parse_side_stakes(side_bets)
    read_side_bets(variant, len(amounts), side_stakes)  # Refuses bad ones before any output.
    table = Table(variant, seed=seed, stack=cards, live_banker=live_banker)
    if actions is None and not as_json:
        from ._display import Display  # It imports rich, which JSON has no need of.
        from ._prompt import Prompt

        advise = _adviser(variant)
        Prompt(table, Display(variant, console()), advise, hints).run(amounts, side_stakes)
        return

    view = _play_script(table.deal(*amounts, side_bets=side_stakes), actions or "").view()
    solution = solve_showing_progress(variant) if hints and isinstance(view.seat, int) else None
    if not as_json:
        _print_round(variant, view, solution)
        return
    data = provenance(variant, strategy="basic" if hints else None, seed=seed) | view.to_json()
    for entry, result in zip(data["results"], view.results, strict=True):
        entry["explanation"] = explain(variant, result)
    if hints:
        data["hint"] = solution and _hint_data(solution.hint(view))
    print_json(data)


def _play_script(round: Round, script: str) -> Round:
    words = re.findall(r"[^\s,]+", script)
    number = 0
    while words:
        number += 1
        size = _words_in_next_action(round, words)
        action, colon, amount = " ".join(words[:size]).partition(":")
        try:
            round = round.after(action, amount=amount if colon else None)
        except (IllegalActionError, InputError) as error:
            raise type(error)(f"Action {number} of --actions: {error}") from error
        words = words[size:]
    return round


def _words_in_next_action(round: Round, words: list[str]) -> int:
    """How many of the words make the next action, whose name in the game may be a phrase."""
    typed = [word.partition(":")[0].lower() for word in words]
    names = [round.game.action_name(a, round.hand).lower().split() for a in round.legal_actions]
    return max((len(name) for name in names if name == typed[: len(name)]), default=1)


def _print_round(game: Variant, view: View, solution: "Solution | None") -> None:
    from ._display import Display

    display = Display(game, console())
    display.news(view)
    display.hands(view)
    if view.net is None:
        names = (game.action_name(action, view.hand) for action in view.legal_actions)
        display.say(f"The round is open. Next: {', '.join(names)}", "bold")
    else:
        display.say(f"Net {money_text(view.net, signed=True)}", "bold")
    if solution:
        display.hint(solution.hint(view), view)


def _hint_data(hint: "Hint") -> dict[str, Any]:
    return {
        "action": hint.action,
        "amount": None if hint.amount is None else str(hint.amount),
        "best": hint.best,
        "values": hint.values,
    }


def _adviser(game: Variant) -> Callable[[View], "Hint"]:
    """Hints for a game, which is solved only when the first is asked for."""

    @functools.cache
    def solved() -> Callable[[View], "Hint"]:
        solution = solve_showing_progress(game)
        return solution.hint

    return lambda view: solved()(view)
