"""What sets two variants apart: in the edge, rule by rule, and in the chart."""

import functools
import inspect
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import attrs

from .. import _html as html
from .._plugins.discovery import plugin_name
from .._plugins.snapshot import Snapshot
from .._strategy.by_chart import letters_by_size
from .._strategy.charts.cells import INSURANCE_ROW, Row
from .._strategy.charts.chart import Chart, cell_order
from .._strategy.charts.printing import Layout
from .._variant import Variant
from ..errors import InputError, PluginError, UnsolvableError
from ..options import options_of
from ._solution import Solution, solve

if TYPE_CHECKING:
    from ..testing._differences import Difference
    from ._examples import Finding

_ROUNDING_NOISE = 1e-12


class Step(NamedTuple):
    """One change of rule, made on top of the steps before it.

    >>> from cardrules import load
    >>> compare(load("blackjack"), load("blackjack", decks=2)).steps
    (Step(rule='decks: 6 to 2', change=-0.0022..., house_edge=0.0017...),)
    """

    rule: str
    """What changes, in words."""
    change: float
    """What that adds to the house edge."""
    house_edge: float
    """The edge under best play, after the change."""


class CellChange(NamedTuple):
    """A chart's cell, and its code in each of two variants.

    >>> from cardrules import load
    >>> compare(load("blackjack"), load("blackjack", surrender="late")).cells[0]
    CellChange(hand='hard 15', column='T', before='H', after='R')
    """

    hand: str
    """The row, such as "hard 15"."""
    column: str
    """The dealer's column, such as "T"."""
    before: str
    """The code in the first variant."""
    after: str
    """The code in the second."""


class RowChange(NamedTuple):
    """The rows of one section that only one of two charts has.

    >>> from cardrules import load
    >>> compare(load("blackjack"), load("blackjack", first_card_raise=1)).rows
    (RowChange(change='new', section='The first card', hands=('first card 2', ...), whole=True),)
    """

    change: str
    """It is "new" if only the second chart has them, and "gone" if only the first does."""
    section: str
    """The section's title."""
    hands: tuple[str, ...]
    """The rows, such as "hard 4"."""
    whole: bool
    """Whether the other chart has no such section at all."""

    def __str__(self) -> str:
        if self.whole:
            return f"Section {self.change}: {self.section}."
        return f"Rows {self.change}: {'; '.join(self.hands)}."


@attrs.frozen
class Comparison:
    """The steps lead from the first variant to the second, so their changes add up to the whole.

    :func:`compare` gives one. A notebook shows its edges, its steps and the chart's changes.

    >>> from cardrules import load
    >>> (example,) = compare(load("blackjack"), load("blackjack", natural_pays="6:5")).examples
    >>> print(example.before.round.net, example.after.round.net, example.after.command)
    3/2 6/5 cardrules play blackjack --set natural_pays=6:5 --bet 1 ...
    """

    first: Solution
    """The :class:`Solution` of the first variant."""
    second: Solution
    """The :class:`Solution` of the second."""
    steps: tuple[Step, ...]
    """Each change of rule, with its effect on the edge."""
    cells: tuple[CellChange, ...] | None
    """The chart's cells that change, or None if the two charts have no column in common."""
    rows: tuple[RowChange, ...]
    """The rows that only one chart has, by section. `cells` is for the rows that both have."""
    variants: tuple[Variant, ...] = attrs.field(repr=False)
    """The first variant, and then the one that each step makes."""

    @property
    def examples(self) -> "tuple[Difference | None, ...]":
        """For each step, a short round that it changes, or None if none was found.

        An example has the same cards `before` and `after` the step. Each of those has its finished
        `round`, and the `command` that plays it. Where the step adds or removes a raise, a switch
        or a house action, the round takes it, and each side is played by its own chart.
        """
        return tuple(finding.example for finding in self._findings)

    @property
    def why_no_example(self) -> tuple[str | None, ...]:
        """For each step, a sentence that says why it has no example, or None if it has one."""
        return tuple(finding.why_none for finding in self._findings)

    @functools.cached_property
    def _findings(self) -> "tuple[Finding, ...]":
        # Only this needs the checker, which is slow to import.
        from ._examples import find_example

        return tuple(itertools.starmap(find_example, itertools.pairwise(self.variants)))

    def _repr_html_(self) -> str:
        names = (self.first.game.name, self.second.game.name)
        if names[0] == names[1]:
            names = (names[0], f"{names[1]}, changed")
        sides = (self.first, self.second)
        edges = [
            ("Best play", *(f"{side.house_edge:.4%}" for side in sides)),
            ("Basic strategy", *(f"{side.basic_house_edge:.4%}" for side in sides)),
        ]
        parts = [
            html.heading(f"From {names[0]} to {names[1]}"),
            html.table(("House edge", *names), edges, numeric=[1, 2]),
        ]
        if self.steps:
            steps = [(rule, f"{change:+.4%}", f"{edge:.4%}") for rule, change, edge in self.steps]
            parts.append(html.heading("Rule by rule, each on top of the last"))
            parts.append(html.table(("Rule", "Change", "House edge"), steps, numeric=[1, 2]))
        if self.cells:
            parts.append(html.heading("Chart cells that change"))
            parts.append(html.table(("Hand", "Against", *names), self.cells))
            legend = self.first.chart.legend | self.second.chart.legend
            used = {code for cell in self.cells for code in (cell.before, cell.after)}
            meanings = [f"{code}: {legend[code]}. " for code in legend if code in used]
            parts.append(html.paragraph(*meanings))
        elif self.cells is None:
            parts.append(html.paragraph("The dealer shows different cards, so the charts differ."))
        elif self.rows:
            parts.append(html.paragraph("No cell changes in the rows that both charts have."))
        else:
            parts.append(html.paragraph("No chart cell changes."))
        parts.extend(html.paragraph(str(change)) for change in self.rows)
        return html.block(*parts)


def compare(first: Variant, second: Variant) -> Comparison:
    """Solve two variants, and each step from one to the other.

    It gives a :class:`Comparison`. Both must be variants that :func:`solve` takes.

    :param first: the variant to start from.
    :param second: the one to end at.

    >>> from cardrules import load
    >>> found = compare(load("blackjack"), load("blackjack", surrender="late"))
    >>> [(step.rule, f"{step.change:+.4%}") for step in found.steps]
    [('surrender: none to late', '-0.0726%')]
    """
    start = solve(first)
    end = solve(second)
    steps = []
    variants = [first]
    edge = start.house_edge
    pending = []
    for rule, snapshots in _changes(first, second):
        pending.append(rule)
        try:
            game = Variant(second.name, *snapshots)
            now = end if game.digest == second.digest else solve(game)
        except (InputError, PluginError, UnsolvableError):
            continue  # Half of a change may be no game, so it goes with the next.
        steps.append(Step("; ".join(pending), now.house_edge - edge, now.house_edge))
        variants.append(now.game)
        edge = now.house_edge
        pending = []
    if pending or abs(end.house_edge - edge) > _ROUNDING_NOISE:
        rest = "; ".join(pending) or "the order of the plugins"
        steps.append(Step(rest, end.house_edge - edge, end.house_edge))
        variants.append(second)
    cells = _changed_cells(start, end)
    rows = (*_own_rows(end.chart, start.chart, "new"), *_own_rows(start.chart, end.chart, "gone"))
    return Comparison(start, end, tuple(steps), cells, rows, tuple(variants))


def _changes(first: Variant, second: Variant) -> Iterator[tuple[str, tuple[Snapshot, ...]]]:
    """Each difference, with the plugins as they stand after it: options, additions, removals."""
    stack = list(first.snapshots)
    unmatched = dict(enumerate(first.plugins))
    our_labels = _labels(first)
    added = []
    for theirs, label in zip(second.snapshots, _labels(second), strict=True):
        places = (place for place, ours in unmatched.items() if _same_rule(ours, theirs.plugin))
        place = next(places, None)
        if place is None:
            added.append((theirs, label))
            continue
        was = options_of(unmatched.pop(place))
        # An option's name is enough, unless another plugin of the same name has it too.
        whose = "" if label == plugin_name(theirs.plugin) else f"{label}'s "
        for name, option in options_of(theirs.plugin).items():
            if name in was and option.value != was[name].value:
                stack[place] = stack[place].with_options({name: option.value})
                yield f"{whose}{name}: {was[name].text} to {option.text}", tuple(stack)
        if stack[place].digest != theirs.digest:
            part = "code" if stack[place].fingerprint == theirs.fingerprint else "parameters"
            stack[place] = theirs
            yield f"{label}'s {part}", tuple(stack)
    for snapshot, label in added:
        stack.append(snapshot)
        yield f"with {label}", tuple(stack)
    for place in reversed(unmatched):
        del stack[place]
        yield f"without {our_labels[place]}", tuple(stack)


def _labels(game: Variant) -> list[str]:
    """Each plugin's name. Namesakes are told apart by their parameters, or else by a number."""
    names = [plugin_name(plugin) for plugin in game.plugins]
    labels = list(names)
    for name in set(names):
        places = [place for place, other in enumerate(names) if other == name]
        if len(places) == 1:
            continue
        settings = [_settings(game.snapshots[place]) for place in places]
        shared = set.intersection(*settings)
        own = [", ".join(sorted(each - shared)) for each in settings]
        are_distinct = all(own) and len(set(own)) == len(own)
        for number, (place, text) in enumerate(zip(places, own, strict=True), 1):
            labels[place] = f"{name}({text})" if are_distinct else f"{name} #{number}"
    return labels


def _settings(snapshot: Snapshot) -> set[str]:
    """A plugin's parameters as NAME=VALUE, but for collections, which may be long."""
    parameters = snapshot.fingerprint["parameters"].items()
    return {f"{name}={value}" for name, value in parameters if not isinstance(value, list | dict)}


def _same_rule(one: object, other: object) -> bool:
    if plugin_name(one) != plugin_name(other):
        return False
    if type(one) is type(other):
        return True
    # A file that is loaded twice makes each of its classes twice.
    ours = inspect.getmodule(type(one))
    theirs = inspect.getmodule(type(other))
    file = getattr(ours, "__file__", None)
    return ours is not theirs and file is not None and file == getattr(theirs, "__file__", None)


def _changed_cells(first: Solution, second: Solution) -> tuple[CellChange, ...] | None:
    if first.tables.shown.count != second.tables.shown.count:
        return None
    was = first.chart.codes
    now = second.chart.codes
    if any(row.size for row, _ in (*was, *now)):
        was = letters_by_size(first.chart, first.tables)
        now = letters_by_size(second.chart, second.tables)
    # A chart with no cell for insurance declines it.
    declined = {cell: "N" for cell in (*was, *now) if cell[0] == INSURANCE_ROW}
    was = {**declined, **was}
    now = {**declined, **now}
    # Nearly any change of rule moves the points for a switch, which are no moves.
    shared = [cell for cell in was.keys() & now.keys() if not cell[0].parts.is_points]
    return tuple(
        CellChange(row.label(), column, was[row, column], now[row, column])
        for row, column in sorted(shared, key=cell_order)
        if was[row, column] != now[row, column]
    )


def _own_rows(chart: Chart, other: Chart, change: str) -> Iterator[RowChange]:
    """The rows of a chart that another lacks, by section."""
    theirs = _rows_in(other)
    their_sections = {(row.parts, row.kind) for row in theirs}
    own = sorted(_rows_in(chart) - theirs, key=Row.order)
    layout = Layout(chart.codes, chart.words)
    for section, rows in itertools.groupby(own, lambda row: (row.parts, row.kind)):
        hands = tuple(row.label() for row in rows)
        yield RowChange(change, layout.title(*section), hands, section not in their_sections)


def _rows_in(chart: Chart) -> set[Row]:
    """Its rows, but for what `_changed_cells` lines up: insurance, and a longer hand's sizes."""
    rows = {row if row.size == 1 else row._replace(size=None) for row, _ in chart.codes}
    return rows - {INSURANCE_ROW}
