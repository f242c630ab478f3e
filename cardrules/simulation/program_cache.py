"""Keeping a game's last program, since building one takes longer than a short run does."""

import weakref

import attrs

from ..analysis.charts.chart import Chart
from ..analysis.counting import Count
from ..analysis.wishes import Function
from ..variant import Variant
from .compiler import Compiled, compile_game

_LAST: weakref.WeakKeyDictionary[Variant, tuple[object, Compiled]] = weakref.WeakKeyDictionary()
"""For each game that is still in use: what its last program was built from, and the program."""


def program_for(
    game: Variant, strategy: str | Chart | Function, count: Count | None, side_bets: tuple[str, ...]
) -> Compiled:
    """As `compile_game`. A chart or a function may have changed, so it is always read again.

    >>> from cardrules import load
    >>> game = load("pontoon")
    >>> program_for(game, "basic", None, ()) is program_for(game, "basic", None, ())
    True
    """
    if not isinstance(strategy, str):
        return compile_game(game, strategy, count, side_bets)
    without_bets = count and attrs.evolve(count, ramp={})
    inputs = (strategy, without_bets, side_bets)
    last_inputs, compiled = _LAST.get(game, (None, None))
    if compiled is None or last_inputs != inputs:
        compiled = compile_game(game, strategy, count, side_bets)
        _LAST[game] = (inputs, compiled)
    return compiled
