"""What sets two variants apart: in the edge, rule by rule, and in the chart."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from ..errors import PluginError, UnsolvableError
from ..options import options_of
from ..plugins.discovery import plugin_name
from ..plugins.fingerprint import identify
from ..variant import Variant
from .charts.chart_policy import letters_by_size
from .charts.rows import column_order
from .solution import Solution, solve


class Step(NamedTuple):
    """One change of rule, made on top of the steps before it."""

    rule: str
    change: float
    house_edge: float


class CellChange(NamedTuple):
    hand: str
    column: str
    before: str
    after: str


@attrs.frozen
class Comparison:
    """The steps lead from the first variant to the second, so their changes add up to the whole."""

    first: Solution
    second: Solution
    steps: tuple[Step, ...]
    cells: tuple[CellChange, ...] | None
    """None if the two charts have no column in common."""


def compare(first: Variant, second: Variant) -> Comparison:
    """Solve two variants, and each step from one to the other."""
    start, end = solve(first), solve(second)
    steps, edge, pending = [], start.house_edge, []
    for rule, plugins in _changes(first, second):
        pending.append(rule)
        try:
            now = solve(Variant(second.name, *plugins)).house_edge
        except (PluginError, UnsolvableError):
            continue  # Half of a change may be no game, so it goes with the next.
        steps.append(Step("; ".join(pending), now - edge, now))
        edge, pending = now, []
    if pending or abs(end.house_edge - edge) > 1e-12:
        rest = "; ".join(pending) or "the order or the code of the plugins"
        steps.append(Step(rest, end.house_edge - edge, end.house_edge))
    return Comparison(start, end, tuple(steps), _changed_cells(start, end))


def _changes(first: Variant, second: Variant) -> Iterator[tuple[str, list[Any]]]:
    """Each difference, with the plugins as they stand after it: options, additions, removals."""
    plugins: list[Any] = list(first.plugins)
    unmatched, added = dict(enumerate(plugins)), []
    for theirs in second.plugins:
        place = next((p for p, ours in unmatched.items() if _same_rule(ours, theirs)), None)
        if place is None:
            added.append(theirs)
            continue
        was = options_of(unmatched.pop(place))
        for name, option in options_of(theirs).items():
            if option.value != was[name].value:
                plugins[place] = attrs.evolve(plugins[place], **{name: option.value})
                yield f"{name}: {was[name].text} to {option.text}", plugins
        if identify(plugins[place]) != identify(theirs):
            plugins[place] = theirs
            yield f"{plugin_name(theirs)}'s parameters", plugins
    for plugin in added:
        plugins.append(plugin)
        yield f"with {plugin_name(plugin)}", plugins
    for place in reversed(unmatched):
        yield f"without {plugin_name(plugins.pop(place))}", plugins


def _same_rule(one: object, other: object) -> bool:
    return type(one) is type(other) and plugin_name(one) == plugin_name(other)


def _changed_cells(first: Solution, second: Solution) -> tuple[CellChange, ...] | None:
    was, now = first.chart.codes, second.chart.codes
    old, new = ({column for _, column in codes} for codes in (was, now))
    if not old & new or ("A" in old) != ("A" in new):
        return None
    if any(row.size for row, _ in (*was, *now)):
        was, now = (letters_by_size(each.chart, each.tables) for each in (first, second))
    shared = sorted(was.keys() & now.keys(), key=lambda c: (c[0].order(), column_order(c[1])))
    return tuple(
        CellChange(row.label(), column, was[row, column], now[row, column])
        for row, column in shared
        if was[row, column] != now[row, column]
    )
