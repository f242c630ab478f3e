"""Hints and the How to play page. Games are solved aside, so that no deal waits for one."""

import functools
import logging
import threading
from collections.abc import Callable
from fractions import Fraction

from .. import InputError, PluginError, UnsolvableError, Variant, View
from ..analysis import Solution, solve
from ..rulesheet import rule_sheet
from .serializers import Json, affordable, plugin_location

_log = logging.getLogger(__name__)


class HintService:
    """Answers at once, with a `status` of "ready", "solving" (ask again) or "unavailable"."""

    def __init__(self, solver: Callable[[Variant], Solution] = solve) -> None:
        self._solver = solver
        self._answers: dict[str, Solution | Json] = {}
        self._one_at_a_time = threading.Lock()

    def guide(self, game: Variant) -> Json:
        return {"rules": _rules(game)} | self._advise(game, _figures)

    def hint(self, game: Variant, view: View, balance: Fraction) -> Json:
        """The chart's action, or the best of the rest if the player cannot pay for it."""

        def advice(solution: Solution) -> Json:
            hint, choices = solution.hint(view), affordable(view, balance)
            best_affordable = max(choices, key=hint.values.__getitem__)
            action = hint.action if hint.action in choices else best_affordable
            return {"action": action, "chart_action": hint.action, "values": hint.values}

        return self._advise(game, advice)

    def _advise(self, game: Variant, advice: Callable[[Solution], Json]) -> Json:
        solving = {"status": "solving"}
        answer = self._answers.setdefault(game.name, solving)
        if answer is solving:
            # A daemon, so that Ctrl-C need not wait for the compiler.
            threading.Thread(target=self._solve, args=(game,), daemon=True).start()
        if isinstance(answer, dict):
            return answer
        try:
            return {"status": "ready"} | advice(answer)
        except (InputError, PluginError, UnsolvableError) as error:
            return {"status": "unavailable", "why": _why(game, error)}

    def _solve(self, game: Variant) -> None:
        with self._one_at_a_time:
            try:
                solution = self._solver(_apart(game))
                _figures(solution)  # Whatever it leaves until asked is worked out here too.
                self._answers[game.name] = solution
            except Exception as error:  # Or the page would wait for ever.
                self._answers[game.name] = {"status": "unavailable", "why": _why(game, error)}


@functools.cache
def _rules(game: Variant) -> list[tuple[str, str]]:
    try:
        return rule_sheet(_apart(game))
    except Exception as error:  # The edge and chart are still worth showing.
        return [("Rules", f"They cannot be listed. {_why(game, error)}")]


def _apart(game: Variant) -> Variant:
    """A copy for another thread, which does not share the dealer's memory of rulings."""
    return game.named(game.name)


def _figures(solution: Solution) -> Json:
    return {
        "house_edge": solution.house_edge,
        "basic_house_edge": solution.basic_house_edge,
        "chart": solution.chart.to_json(),
    }


def _why(game: Variant, error: Exception) -> str:
    if isinstance(error, InputError | UnsolvableError):
        return str(error)
    ours = not isinstance(error, PluginError)
    _log.error("%s cannot be worked out. %s", game.name, error, exc_info=ours)
    what = (
        f"A rule failed, in {plugin_location(error)}"
        if isinstance(error, PluginError)
        else "It failed"
    )
    return f"{what}. The server's terminal has the details."
