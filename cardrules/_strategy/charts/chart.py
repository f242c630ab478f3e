"""A strategy chart, and what its cells mean.

A cell holds a code: one letter for each move, in order of preference, such as "Ds". The solver, the
simulator and hints all take a cell's meaning from `Chart.choose`.
"""

import functools
from collections.abc import Collection, Mapping
from typing import Any

import attrs

from ..._hands import Hand
from ..._hooks import Action, Upcards
from ..._html import block, heading
from ..._scoring import TARGETS
from ..._variant import Variant
from ...errors import InputError
from ..move import LETTERS, StrategyMove, first_legal, never_allowed
from .cells import (
    ACE,
    EARLY,
    INSURANCE_ROW,
    NUMBERS_FOR_ACE,
    Cell,
    Row,
    cell_name,
    column_of,
    column_order,
    rows_of,
)
from .notebook import chart_in_notebook
from .printing import COLORS, NEVER, Layout, Section

_PLAYED_AS = {"H": ("H", "R", "Rh"), "S": ("S", "Rs")}
"""The codes of a row of hits, and of a row of stands. Either may surrender some hands."""


def cell_order(cell: Cell) -> tuple[object, ...]:
    """A key that sorts cells as a chart prints them."""
    row, column = cell
    return row.order(), column_order(column)


def may_double_after_split(game: Variant, hand: Hand, upcards: Upcards) -> bool:
    """Whether a hand made by splitting these two cards could go on to double."""
    referee = game.referee
    halves = hand.split(referee.cost(Action.SPLIT, hand))
    return any(
        Action.DOUBLE in referee.decision(half.with_card(card), upcards, 2)
        for half in halves
        for card in dict.fromkeys(game.cards)
    )


@attrs.frozen(repr=False)
class Chart:
    """A code for each row and column.

    :func:`read_chart` and :attr:`Solution.chart` give one. :meth:`Solution.edge_of` values it, and
    :func:`simulate` plays it.

    :param game: what the chart is called.
    :param codes: by row and column, a code such as "Ds".
    :param words: the game's name for each letter's action.

    >>> chart = Chart("mine", {(Row("", "soft", 18), "4"): "Ds"})
    >>> chart.action(Hand("A 3 4"), Hand("4").cards, [Action.HIT, Action.STAND])
    <Action.STAND: 'stand'>
    >>> chart.legend
    {'Ds': 'double, or if not allowed stand'}
    """

    game: str
    """The name of its game, or of its file."""
    codes: Mapping[Cell, str]
    """By row and column, a letter for each move in order of preference, such as "Ds"."""
    words: Mapping[str, str] = attrs.field(factory=dict, eq=False)
    """The game's name for each letter's action."""

    def action(
        self, hand: Hand, upcards: Upcards, legal: Collection[Action], game: Variant | None = None
    ) -> Action:
        """The action of :meth:`move`.

        :param hand: the hand that is to act.
        :param upcards: the dealer's face-up cards.
        :param legal: the actions that it may take.
        :param game: it scores two up-cards, and says whether a split hand may double.
        """
        return self.move(hand, upcards, legal, game).action

    def move(
        self, hand: Hand, upcards: Upcards, legal: Collection[Action], game: Variant | None = None
    ) -> StrategyMove:
        """What the chart does with a hand: an `action`, and whether it doubles for the `least`.

        :param hand: the hand that is to act.
        :param upcards: the dealer's face-up cards.
        :param legal: the actions that it may take.
        :param game: it scores two up-cards, and says whether a split hand may double.
        """
        row, by_total = rows_of(hand, legal)
        column = column_of(upcards, game)
        double_after_split = False
        if Action.SPLIT in legal and self.asks_about_double_after_split:
            if game is None:
                raise InputError(f"The chart {self.game!r} has a code such as Ph: give the game.")
            double_after_split = may_double_after_split(game, hand, upcards)
        return self.choose(
            row, column, legal, by_total=by_total, double_after_split=double_after_split
        )

    def choose(
        self,
        row: Row,
        column: str,
        legal: Collection[Action],
        *,
        by_total: Row,
        double_after_split: bool,
    ) -> StrategyMove:
        """The move for a decision in this row and column.

        :param row: the hands' row.
        :param column: the dealer's column, such as "T".
        :param legal: the actions that they may take.
        :param by_total: their hard or soft row, for a pair that is not split.
        :param double_after_split: whether a split hand may double.
        """
        if row == INSURANCE_ROW:
            return StrategyMove(Action.INSURE if self.insures(column) else Action.DECLINE)
        if row.kind == "split" and self._look_up(row, column) is None:
            code = "N"
        else:
            code = self.code(row, column).upper()
        if not double_after_split and "P" in code[:-1]:
            code = code.replace("P", "")
        if row.section == EARLY:
            return LETTERS["R" if code.startswith("R") else "N"]
        has_legal_move = any(LETTERS[letter].action in legal for letter in code)
        if code.endswith("N") and row != by_total and not has_legal_move:
            return self.choose(by_total, column, legal, by_total=by_total, double_after_split=False)
        return first_legal(code, legal)

    def insures(self, column: str) -> bool:
        """Whether the chart takes insurance. One that ever does must say for each offer.

        :param column: an up-card that brings insurance, such as "A".
        """
        return self._ever_insures and self.code(INSURANCE_ROW, column) == "Y"

    def code(self, row: Row, column: str) -> str:
        """The code that serves these hands. A missing cell is refused by name.

        :param row: the hands' row.
        :param column: the dealer's column, such as "T".
        """
        if found := self._look_up(row, column):
            return found[1]
        # Name the plainest row that would have done.
        wanted = row.stand_ins()[-1]
        if row.size and any(other.size for other, _ in self.codes):
            wanted = wanted._replace(size=row.size)
        if wanted.section == EARLY and not self._has_early_rows:
            wanted = wanted._replace(section="")
        missing = f"The chart {self.game!r} has no action for {cell_name(wanted, column)}."
        if wanted.kind == "pair":
            missing += " Write N where a pair is not split, to play it by its total."
        raise InputError(missing)

    def check(self, legal_in: Mapping[Cell, Collection[Action]], game_name: str) -> None:
        """Refuse a cell none of whose moves the game ever allows there.

        :param legal_in: the actions that are ever legal, by the hands' own rows and columns.
        :param game_name: what the refusal calls the game.
        """
        ever_legal: dict[Cell, set[Action]] = {}
        for (row, column), legal in legal_in.items():
            found = self._look_up(row, column)
            if found and (found[0], column) in self.codes:
                ever_legal.setdefault((found[0], column), set()).update(legal)
        # In the chart's order, so that the cell named is the same however `legal_in` was found.
        for row, column in sorted(ever_legal, key=cell_order):
            legal = ever_legal[row, column]
            code = self.codes[row, column]
            moves = [LETTERS[letter] for letter in code.upper()]
            goes_by_total = code.upper().endswith("N") and row.kind in ("pair", "split")
            if not goes_by_total and not any(move.action in legal for move in moves):
                raise InputError(
                    f"The chart says {code} for {cell_name(row, column)}, but "
                    f"{never_allowed(moves[0], legal, game_name)}"
                )

    def _look_up(self, row: Row, column: str) -> tuple[Row, str] | None:
        """The row that serves these hands, and its code."""
        if row.section == EARLY and not self._has_early_rows:
            row = row._replace(section="")
        for stand_in in row.stand_ins():
            if code := self.codes.get((stand_in, column)):
                return stand_in, code
        for stand_in in row.stand_ins():
            for totals, code in self._beyond.get((stand_in.section, row.kind, column), ()):
                if row.total in totals:
                    return stand_in, code
        if row.kind == "pair" and row.total in NUMBERS_FOR_ACE:
            # In the chart of a game whose aces never split, this row is read as the aces'.
            return self._look_up(row._replace(total=ACE), column)
        return None

    @functools.cached_property
    def _ever_insures(self) -> bool:
        return any(row == INSURANCE_ROW and code == "Y" for (row, _), code in self.codes.items())

    @functools.cached_property
    def _has_early_rows(self) -> bool:
        return any(row.section == EARLY for row, _ in self.codes)

    @functools.cached_property
    def asks_about_double_after_split(self) -> bool:
        """Whether some code, such as Ph, splits only where a split hand may double."""
        return any("P" in code.upper()[:-1] for code in self.codes.values())

    @functools.cached_property
    def _beyond(self) -> dict[tuple[str, str, str], list[tuple[range, str]]]:
        """By section, kind and column, the totals under an all-hit first row, and those over an
        all-stand last row, with their code."""
        tables: dict[tuple[str, str], dict[int, list[tuple[str, str]]]] = {}
        for (row, column), code in self.codes.items():
            if row.kind in ("hard", "soft"):
                table = tables.setdefault((row.section, row.kind), {})
                table.setdefault(row.total, []).append((column, code))
        beyond: dict[tuple[str, str, str], list[tuple[range, str]]] = {}
        for (section, kind), table in tables.items():
            first = min(table)
            last = max(table)
            ends = ((first, range(first), "H"), (last, range(last + 1, TARGETS.stop), "S"))
            for total, covered, letter in ends:
                if all(code in _PLAYED_AS[letter] for _, code in table[total]):
                    for column, _ in table[total]:
                        beyond.setdefault((section, kind, column), []).append((covered, letter))
        return beyond

    @property
    def legend(self) -> dict[str, str]:
        """The meaning of each code that the chart uses, in the game's words."""
        return Layout(self.codes, self.words).legend()

    @property
    def footnote(self) -> str:
        """What holds for the whole chart, to print under its legend."""
        return Layout(self.codes, self.words).footnote()

    def sections(self) -> list[Section]:
        """The chart in its game's shape. With no up-cards, the columns are numbers of cards."""
        return Layout(self.codes, self.words).sections()

    def to_json(self) -> dict[str, Any]:
        """The chart as it is printed, as JSON data."""
        sections = [
            {
                "title": section.title,
                "columns_title": section.columns_title,
                "columns": section.columns,
                "rows": [{"hand": label, "cells": cells} for label, cells in section.rows],
            }
            for section in self.sections()
        ]
        legend = self.legend
        colors = {code: COLORS[code[0]] for code in (*legend, NEVER)}
        return {
            "game": self.game,
            "legend": legend,
            "footnote": self.footnote,
            "colors": colors,
            "sections": sections,
        }

    def _repr_html_(self) -> str:
        tables = chart_in_notebook(Layout(self.codes, self.words))
        return block(heading(f"Chart for {self.game}"), tables)

    def __repr__(self) -> str:
        return f"<Chart for {self.game}: {len(self.codes)} cells>"
