"""A strategy chart: what to do, by a hand's total and what the dealer shows."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from ...errors import InputError
from ...hands import Hand, evaluate
from ...hooks import Action, Upcards

LETTERS = {
    "H": Action.HIT,
    "S": Action.STAND,
    "D": Action.DOUBLE,
    "P": Action.SPLIT,
    "R": Action.SURRENDER,
    "N": Action.DECLINE,
}
NEVER = "-"
SECTIONS = ("", "free", "doubled", "free doubled", "early")
KINDS = ("hard", "soft", "pair")
VALUE_NAMES = dict(enumerate("A23456789T", 1))

_SECTION_TITLES = {
    "": "",
    "free": ", on the house's stake",
    "doubled": ", after a double",
    "free doubled": ", after a double, with a stake of the house's",
    "early": ", for early surrender",
}
_KIND_TITLES = {"hard": "Hard totals", "soft": "Soft totals", "pair": "Pairs"}


class Row(NamedTuple):
    """Some hands. A pair's `total` is one card's value, and a `size` of None is any size."""

    section: str
    kind: str
    total: int
    size: int | None = None

    def label(self, sizes: str = "") -> str:
        if self.kind == "pair":
            return f"{self.section} pair {VALUE_NAMES[self.total]}".strip()
        sizes = sizes or str(self.size or "")
        return f"{self.section} {self.kind} {self.total}".strip() + f" ({sizes} cards)" * bool(
            sizes
        )

    def order(self) -> tuple[int, ...]:
        total = 11 if self.total == 1 else self.total
        return SECTIONS.index(self.section), KINDS.index(self.kind), total, self.size or 0


class Section(NamedTuple):
    """A part of a chart as it is printed: each row is a label and a code for each column."""

    title: str
    columns: list[str]
    rows: list[tuple[str, list[str]]]


def section_of(doubled: int, stake: int) -> str:
    return ("free " * (stake < 1 << doubled) + "doubled" * bool(doubled)).strip()


def column_of(values: Sequence[int]) -> str:
    """The column for up-cards of these values."""
    if len(values) < 2:
        return VALUE_NAMES[values[0]] if values else ""
    total, soft = evaluate(values)
    return f"{'S' * soft}{total}"


def column_order(column: str) -> tuple[bool, int]:
    number = {"": "0", "T": "10", "A": "11"}.get(column, column)
    return number.startswith("S"), int(number.lstrip("S"))


def cell_name(row: Row, column: str) -> str:
    return row.label() + f" against {column}" * bool(column)


def choose(code: str, legal: Collection[Action]) -> Action:
    """The first of a code's actions that is legal; failing those, a hit, and then a stand."""
    wishes = (*(LETTERS[letter] for letter in code.upper()), Action.HIT, Action.STAND)
    return next((action for action in wishes if action in legal), Action.DECLINE)


@attrs.frozen(repr=False)
class Chart:
    """A code for each row and column. `words` are the game's names for the codes' letters."""

    game: str
    codes: Mapping[tuple[Row, str], str]
    words: Mapping[str, str] = attrs.field(factory=dict, eq=False)

    def find(self, row: Row, column: str) -> Row:
        """The chart's own row for these hands: one for their size, or else one for any size."""
        for candidate in (row, row._replace(size=None)):
            if (candidate, column) in self.codes:
                return candidate
        if not any(other.size for other, _ in self.codes):
            row = row._replace(size=None)
        raise InputError(f"The chart {self.game!r} has no action for {cell_name(row, column)}.")

    def action(self, hand: Hand, upcards: Upcards, legal: Collection[Action]) -> Action:
        """What the chart does with a hand. It never insures."""
        if Action.INSURE in legal:
            return Action.DECLINE
        early = Action.DECLINE in legal
        section = "early" if early else section_of(hand.doubled, hand.stake)
        row = Row(section, "soft" if hand.soft else "hard", hand.total, hand.size)
        if (early or Action.SPLIT in legal) and hand.values[0] == hand.values[1]:
            row = Row("early" * early, "pair", hand.values[0], 2)
        column = column_of([card.value for card in upcards])
        return choose(self.codes[self.find(row, column), column], legal)

    @property
    def legend(self) -> dict[str, str]:
        """The meaning of each code that the chart uses."""
        legend = {}
        for code in sorted(set(self.codes.values()), key=lambda c: ([*LETTERS].index(c[0]), c)):
            words = (self.words.get(letter, LETTERS[letter]) for letter in code.upper())
            legend[code] = ", or if not allowed ".join(words)
        return legend

    def sections(self) -> list[Section]:
        """The chart in its game's shape. With no up-cards, the columns are numbers of cards."""
        columns = sorted({column for _, column in self.codes}, key=column_order)
        rows = sorted({row for row, _ in self.codes}, key=Row.order)
        sizes = sorted({row.size for row in rows if row.size})
        by_size = columns == [""] and bool(sizes)
        sections = []
        for (section, kind), members in itertools.groupby(rows, key=lambda row: row[:2]):
            lines = []
            for hands, sized in itertools.groupby(members, key=lambda row: row._replace(size=None)):
                if by_size:
                    anyhow = self.codes.get((hands, ""), NEVER)
                    cells = [self.codes.get((hands._replace(size=n), ""), anyhow) for n in sizes]
                    lines.append((hands.label(), cells))
                else:
                    lines += self._lines(list(sized), columns)
            heads = [f"{size} cards" for size in sizes] if by_size else columns
            sections.append(Section(_KIND_TITLES[kind] + _SECTION_TITLES[section], heads, lines))
        return sections

    def _lines(self, rows: list[Row], columns: list[str]) -> list[tuple[str, list[str]]]:
        """The lines for one total: sizes that are played alike share one."""
        cells = {row: [self.codes.get((row, column), NEVER) for column in columns] for row in rows}
        runs = [list(run) for _, run in itertools.groupby(rows, key=cells.__getitem__)]
        lines = []
        for run in runs:
            first, last = run[0], run[-1]
            if len(runs) == 1 or first.size is None:
                label = first._replace(size=None).label()
            elif first == last:
                label = first.label()
            else:
                label = first.label(f"{first.size}{'+' if run is runs[-1] else f'-{last.size}'}")
            lines.append((label, cells[first]))
        return lines

    def to_json(self) -> dict[str, Any]:
        sections = [
            {
                "title": title,
                "columns": columns,
                "rows": [{"hand": label, "cells": cells} for label, cells in rows],
            }
            for title, columns, rows in self.sections()
        ]
        return {"game": self.game, "legend": self.legend, "sections": sections}

    def __repr__(self) -> str:
        return f"<Chart for {self.game}: {len(self.codes)} cells>"
