"""Making a `Strategy` of whatever a user gives as one."""

import os

from .._plugins.loader import find_in_file, names_a_python_file
from .._variant import Variant
from ..errors import InputError, quote, suggest
from .by_chart import ChartStrategy
from .by_function import Function, FunctionStrategy
from .by_solver import BasicStrategy, BestPlay
from .charts.chart import Chart
from .charts.csv_format import read_chart
from .protocol import Strategy

GivenStrategy = str | os.PathLike[str] | Chart | Function | Strategy

_GAMES_OWN = {each.name: each for each in (BasicStrategy(), BestPlay())}


def read_strategy(given: GivenStrategy, game: Variant | None = None) -> Strategy:
    """One of the game's own by name, a chart, a function, or the file of either.

    With the `game`, a chart's file need not list the house actions that it names.
    """
    if isinstance(given, str) and given in _GAMES_OWN:
        return _GAMES_OWN[given]
    if isinstance(given, os.PathLike) or (isinstance(given, str) and "." in given):
        if names_a_python_file(given):
            return _in_python_file(os.fspath(given))
    elif not (isinstance(given, Strategy | Chart) or callable(given)):
        raise InputError(
            f"The strategy is {quote(given)}, but must be a name, a chart's .csv file, or a "
            f"function of the hand and the up-cards (FILE.py:NAME). {suggest(given, _GAMES_OWN)}"
        )
    return chart_or_function(given, game)


def chart_or_function(given: GivenStrategy, game: Variant | None = None) -> Strategy:
    """As `read_strategy`, where any text is the path of a chart."""
    if isinstance(given, Strategy):
        return given
    if isinstance(given, Chart):
        return ChartStrategy(given)
    if callable(given):
        name = getattr(given, "__name__", type(given).__name__)
        # In a result, only the game's own strategies go by their names.
        return FunctionStrategy(given, f"function: {name}" if name in _GAMES_OWN else name)
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"The strategy is {quote(given)}, but must be the path of a .csv file, a Chart, or a "
            "function of the hand and the up-cards."
        )
    return ChartStrategy(read_chart(given, game), os.fspath(given))


def _in_python_file(reference: str) -> Strategy:
    found = find_in_file(reference, _is_users_function)
    if isinstance(found, Chart):
        return ChartStrategy(found, reference)
    if callable(found):
        return FunctionStrategy(found, reference)
    raise InputError(
        f"The strategy {reference} is not a function. Name one, as in FILE.py:NAME, that takes "
        "(hand, upcards) and answers with an Action."
    )


def _is_users_function(thing: object) -> bool:
    return callable(thing) and not getattr(thing, "__module__", "").startswith("cardrules")
