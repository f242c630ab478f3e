"""Hints and the How to play page. Games are solved in the background, so no deal waits for one."""

import functools
import logging
import threading
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from .. import Action, InputError, PluginError, UnsolvableError, Variant, View
from ..rulesheet import rule_sheet
from .chips import affordable, affordable_amounts
from .serializers import Json, plugin_location

if TYPE_CHECKING:
    from ..analysis import Hint, Solution

Solver = Callable[[Variant], "Solution"]

_ROUNDING_ERROR = 1e-9

_log = logging.getLogger(__name__)


def _solve(game: Variant) -> "Solution":
    # Imported here, so that the table opens without waiting for numba.
    from ..analysis import solve

    return solve(game)


class HintService:
    """Answers at once, with a `status` of "ready", "solving" (ask again) or "unavailable".

    >>> from cardrules import load
    >>> def refuse(game):
    ...     raise UnsolvableError("It reads the order of the cards.")
    >>> HintService(solver=refuse).guide(load("pontoon"))["status"]
    'solving'
    """

    def __init__(self, solver: Solver = _solve) -> None:
        self._solver = solver
        self._statuses: dict[str, Json] = {}
        self._solutions: dict[str, Solution] = {}
        self._figures: dict[str, Json] = {}
        self._one_at_a_time = threading.Lock()

    def guide(self, game: Variant) -> Json:
        """A game's rule sheet, and once it is solved, its edges and chart."""
        status = self._status(game)
        return {"rules": _rules(game)} | status | self._figures.get(game.name, {})

    def hint(self, game: Variant, view: View, balance: Fraction) -> Json:
        """The chart's action, or the best of the rest if the player cannot pay for it."""
        status = self._status(game)
        if status["status"] != "ready":
            return status
        try:
            return status | _advice(self._solutions[game.name], view, balance)
        except (InputError, PluginError, UnsolvableError) as error:
            return _unavailable(game, error)

    def _status(self, game: Variant) -> Json:
        """How far a game's solving has come. The first call starts it."""
        solving = {"status": "solving"}
        status = self._statuses.setdefault(game.name, solving)
        if status is solving:
            # A daemon, so that Ctrl-C need not wait for the compiler.
            threading.Thread(target=self._work_out, args=(game,), daemon=True).start()
        return status

    def _work_out(self, game: Variant) -> None:
        with self._one_at_a_time:
            try:
                # A copy does not share the remembered rulings with the thread that deals.
                solution = self._solver(game.copy())
                self._figures[game.name] = _figures(solution)
                self._solutions[game.name] = solution
                self._statuses[game.name] = {"status": "ready"}
            except Exception as error:  # Or the page would wait for ever.
                self._statuses[game.name] = _unavailable(game, error)


def _advice(solution: "Solution", view: View, balance: Fraction) -> Json:
    hint = solution.hint(view)
    values = dict(hint.values)
    amounts = {}
    choices = affordable(view, balance)
    for action, (_, most) in affordable_amounts(view, balance).items():
        by_amount = _values_by_amount(hint, view, action, most)
        amounts[action] = max(by_amount, key=by_amount.__getitem__)
        values[action] = by_amount[amounts[action]]
        choices.append(action)

    best = max(choices, key=values.__getitem__)
    can_follow_chart = hint.action in affordable(view, balance) or (
        hint.action in amounts and hint.amount is not None and hint.amount <= balance
    )
    action = hint.action if can_follow_chart else best
    amount = hint.amount if can_follow_chart else amounts.get(action)
    if values[best] - values[action] < _ROUNDING_ERROR:
        best = action
    return {
        "action": action,
        "amount": None if amount is None else str(amount),
        "chart_action": hint.action,
        "best": best,
        "values": values,
    }


def _values_by_amount(
    hint: "Hint", view: View, action: Action, most_affordable: Fraction
) -> dict[Fraction, float]:
    """An action's value at the most that the player can stake, and at a double's least.

    The solver gives the value at each limit, and this reads between them on a straight line. That
    is exact unless the amount changes how the hand is played afterwards.
    """
    least, most = view.amounts[action]
    at_most = hint.amount_values.get(most, hint.values[action])
    is_double = action is Action.DOUBLE
    at_least = hint.amount_values[least] if is_double else hint.values[Action.DECLINE]
    share = float((most_affordable - least) / (most - least))
    values = {most_affordable: at_least + share * (at_most - at_least)}
    if is_double:
        values[least] = at_least
    return values


@functools.cache
def _rules(game: Variant) -> list[tuple[str, str]]:
    try:
        return rule_sheet(game.copy())
    except Exception as error:  # The edge and chart are still worth showing.
        return [("Rules", f"They cannot be listed. {_why(game, error)}")]


def _figures(solution: "Solution") -> Json:
    return {
        "house_edge": solution.house_edge,
        "basic_house_edge": solution.basic_house_edge,
        "side_bet_edges": _side_bet_edges(solution),
        "chart": solution.chart.to_json(),
    }


def _side_bet_edges(solution: "Solution") -> dict[str, float]:
    """A side bet that cannot be priced is left out: the game's own figures still hold."""
    edges = {}
    for name in solution.game.side_bets:
        try:
            edges[name] = solution.side_bets[name].house_edge
        except (InputError, PluginError, UnsolvableError) as error:
            _log.warning("The side bet %s has no price. %s", name, error)
    return edges


def _unavailable(game: Variant, error: Exception) -> Json:
    return {"status": "unavailable", "why": _why(game, error)}


def _why(game: Variant, error: Exception) -> str:
    """What to tell the player of an error. A plugin's own words go only to the log."""
    if isinstance(error, InputError | UnsolvableError):
        return str(error)
    if isinstance(error, PluginError):
        _log.error("%s cannot be worked out. %s", game.name, error)
        what = f"A rule failed, in {plugin_location(error)}"
    else:
        _log.error("%s cannot be worked out.", game.name, exc_info=error)
        what = "It failed"
    return f"{what}. The server's terminal has the details."
