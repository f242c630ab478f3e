"""Keeping a game's last program, since building one takes longer than a short run does."""

import weakref

import attrs

from ..analysis.charts.chart import Chart
from ..analysis.counting import Count
from ..analysis.tables import Tables
from ..analysis.wishes import Function
from ..variant import Variant
from .compiler import Compiled, compile_game, compile_tables

_LAST: weakref.WeakKeyDictionary[Variant, tuple[object, Compiled]] = weakref.WeakKeyDictionary()
"""For each game that is still in use: what its last program was built from, and the program."""


def program_for(
    game: Variant,
    strategy: str | Chart | Function,
    count: Count | None,
    side_bets: tuple[str, ...],
    tables: Tables | None = None,
) -> Compiled:
    """As `compile_game`. A chart or a function may have changed, so it is always read again.

    The game's `tables` save building them again, but for a function, which may read more.

    >>> from cardrules import load
    >>> game = load("pontoon")
    >>> program_for(game, "basic", None, ()) is program_for(game, "basic", None, ())
    True
    """

    def build() -> Compiled:
        if tables is None or callable(strategy):
            return compile_game(game, strategy, count, side_bets)
        return compile_tables(tables, strategy, count, side_bets)

    if not isinstance(strategy, str):
        return build()
    without_bets = count and attrs.evolve(count, ramp={})
    inputs = (strategy, without_bets, side_bets)
    last_inputs, compiled = _LAST.get(game, (None, None))
    if compiled is None or last_inputs != inputs:
        compiled = build()
        _LAST[game] = (inputs, compiled)
    return compiled
