"""Hints and the How to play page. Games are solved in the background, so no deal waits for one."""

import logging
import threading
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from .. import InputError, PluginError, UnsolvableError, Variant, View
from .._rulesheet import rule_sheet
from ._advice import advice
from ._serializers import Json, plugin_location

if TYPE_CHECKING:
    from ..analysis import Solution

Solver = Callable[[Variant], "Solution"]

_log = logging.getLogger(__name__)


def _solve(game: Variant) -> "Solution":
    # Imported here, so that the table opens without waiting for numba.
    from ..analysis import solve

    return solve(game)


class HintService:
    """Answers at once, with a `status` of "ready", "solving" (ask again) or "unavailable"."""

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
        """Advice for the hand that is to act, once its game is solved."""
        status = self._status(game)
        if status["status"] != "ready":
            return status
        try:
            return status | advice(self._solutions[game.name], view, balance)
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
                solution = self._solver(game)
                self._figures[game.name] = _figures(solution)
                self._solutions[game.name] = solution
                self._statuses[game.name] = {"status": "ready"}
            except Exception as error:  # Or the page would wait for ever.
                self._statuses[game.name] = _unavailable(game, error)


def _rules(game: Variant) -> list[tuple[str, str]]:
    try:
        return rule_sheet(game)
    except Exception as error:  # The edge and chart are still worth showing.
        return [("Rules", f"They cannot be listed. {_why(game, error)}")]


def _figures(solution: "Solution") -> Json:
    edges = _side_bet_edges(solution)
    return {
        "house_edge": solution.house_edge,
        "basic_house_edge": solution.basic_house_edge,
        "side_bet_edges": edges,
        "side_bet_warnings": [each for name in edges for each in solution.side_bets[name].warnings],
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
