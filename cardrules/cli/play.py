"""`cardrules play`: rounds at a prompt, or one round from a script."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from ..amounts import money_text
from ..errors import IllegalActionError
from ..play.bets import read_bets
from ..play.explanation import explain
from ..play.table import Table
from ..play.view import View
from ..variant import Variant
from .arguments import build_variant, console, print_json, variant_options
from .display import Display
from .prompt import Session

if TYPE_CHECKING:
    from ..analysis import Hint


@click.command("play")
@click.argument("game")
@click.option(
    "--bet", "bets", multiple=True, metavar="N", help="A seat's bet; repeat for more. Default: 1."
)
@click.option("--seed", metavar="N", help="Make the shuffles repeatable.")
@click.option("--cards", metavar='"AS 7D K 9"', help="Put these on top of the shoe, as dealt.")
@click.option("--actions", metavar='"hit stand"', help="Play one round so, with no prompt.")
@click.option("--hints", is_flag=True, help="Show the basic-strategy move at every decision.")
@variant_options
def command(
    game: str,
    bets: tuple[str, ...],
    seed: str | None,
    cards: str | None,
    actions: str | None,
    hints: bool,
    settings: tuple[str, ...],
    rules: tuple[str, ...],
    plugins: tuple[str, ...],
    as_json: bool,
) -> None:
    """Play GAME at a prompt, or with --actions or --json one scripted round."""
    variant = build_variant(game, settings, rules, plugins)
    stakes = read_bets(bets or (1,))
    table = Table(variant, seed=seed, stack=cards)
    display, advise = Display(variant, console()), _adviser(variant)
    if actions is None and not as_json:
        Session(table, display, lambda view: display.hint(advise(view), view), hints).run(stakes)
        return

    round = table.deal(*stakes)
    words, place = re.findall(r"[^\s,]+", actions or ""), 0
    while words:
        legal = (variant.action_name(a, round.hand).lower().split() for a in round.legal_actions)
        typed = [word.lower() for word in words]
        size = max((len(name) for name in legal if name == typed[: len(name)]), default=1)
        word, words, place = " ".join(words[:size]), words[size:], place + 1
        try:
            round = round.after(word)
        except IllegalActionError as error:
            raise IllegalActionError(f"Action {place} of --actions: {error}") from error
    view = round.view()
    hint = advise(view) if hints and not view.over else None
    if as_json:
        data = view.to_json()
        for entry, result in zip(data["results"], view.results, strict=True):
            entry["explanation"] = explain(variant, result)
        if hints:
            data["hint"] = hint and {
                "action": hint.action,
                "best": hint.best,
                "values": hint.values,
            }
        print_json(data)
        return
    display.round(view)
    if view.net is None:
        names = (variant.action_name(action, view.hand) for action in view.legal_actions)
        display.say(f"The round is open. Next: {', '.join(names)}", "bold")
    else:
        display.say(f"Net {money_text(view.net, signed=True)}", "bold")
    if hint:
        display.hint(hint, view)


def _adviser(game: Variant) -> Callable[[View], "Hint"]:
    """Hints for a game, which is solved only when the first is asked for."""

    @functools.cache
    def solved() -> Callable[[View], "Hint"]:
        from .progress import solve_showing_progress

        return solve_showing_progress(game).hint

    return lambda view: solved()(view)
