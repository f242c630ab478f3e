"""Reading the `strategy` that a simulation is given."""

import os

from .._plugins.loader import find_in_file, names_a_python_file
from .._strategy.charts.chart import Chart
from .._strategy.charts.csv_format import read_chart
from .._strategy.wishes import Function
from ..errors import InputError, quote, suggest

Strategy = str | os.PathLike[str] | Chart | Function

_NAMES = ("basic", "best")


def read_strategy(strategy: Strategy) -> str | Chart | Function:
    """The strategy, with a chart's file read and a function's file run.

    >>> read_strategy("best")
    'best'
    """
    if isinstance(strategy, Chart) or callable(strategy):
        return strategy
    if isinstance(strategy, str) and strategy in _NAMES:
        return strategy
    if isinstance(strategy, os.PathLike) or (isinstance(strategy, str) and "." in strategy):
        if names_a_python_file(strategy):
            return _function_in_file(os.fspath(strategy))
        return read_chart(strategy)
    raise InputError(
        f"The strategy is {quote(strategy)}, but must be a name, a chart's .csv file, or a "
        f"function of the hand and the up-cards (FILE.py:NAME). {suggest(strategy, _NAMES)}"
    )


def _function_in_file(reference: str) -> Chart | Function:
    found = find_in_file(reference, _is_users_function)
    if isinstance(found, Chart) or callable(found):
        return found
    raise InputError(
        f"The strategy {reference} is not a function. Name one, as in FILE.py:NAME, that takes "
        "(hand, upcards) and answers with an Action."
    )


def _is_users_function(thing: object) -> bool:
    return callable(thing) and not getattr(thing, "__module__", "").startswith("cardrules")


def strategy_name(strategy: Strategy) -> str:
    """What a result calls a strategy. Only the game's own are called "basic" and "best".

    >>> strategy_name("mine.csv"), strategy_name(lambda hand, upcards: "stand")
    ('mine.csv', '<lambda>')
    """
    if isinstance(strategy, str | os.PathLike):
        return os.fspath(strategy)
    if isinstance(strategy, Chart):
        return f"chart: {strategy.game}"
    name: str = getattr(strategy, "__name__", type(strategy).__name__)
    return f"function: {name}" if name in _NAMES else name
