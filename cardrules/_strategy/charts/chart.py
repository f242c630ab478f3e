"""A strategy chart, and what its cells mean.

A cell holds a code: one letter for each move, in order of preference, such as "Ds". With a house
action, the moves are parted by strokes, as in "replace/S". The solver, the simulator and hints all
take a cell's meaning from `Chart.choose`. A cell for a switch holds a whole number of points.
"""

import functools
import itertools
from collections.abc import Collection, Mapping
from typing import Any

import attrs

from ..._hands import Hand
from ..._hooks import Action, Upcards
from ..._house_actions import Choice
from ..._html import block, heading
from ..._scoring import TARGETS
from ..._variant import Variant
from ...errors import InputError
from ..move import (
    LETTERS,
    StrategyMove,
    first_legal,
    move_of,
    never_allowed,
    symbols_in,
)
from ..offers import gains_by_switching, offer_at
from .cells import (
    ACE,
    INSURANCE_ROW,
    NUMBERS_FOR_ACE,
    Cell,
    Holding,
    Row,
    cell_name,
    column_of,
    column_order,
    rows_of,
)
from .notebook import chart_in_notebook
from .printing import NEVER, Layout, Section, color_of
from .sections import EARLY

_LOWEST_SOFT_STAND = 18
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
    # The shipped rules double on two cards, but a longer deal gives a split hand more.
    by_value = {(card.value, card.rank == "A"): card for card in game.cards}.values()
    owed = referee.deal.seat_cards - 1
    cards = dict.fromkeys(game.cards) if owed == 1 else by_value
    return any(
        Action.DOUBLE in referee.decision(functools.reduce(Hand.with_card, dealt, half), upcards, 2)
        for half in halves
        for dealt in itertools.combinations_with_replacement(cards, owed)
    )


def may_mean_stand(cell: Cell, code: str) -> bool:
    """Whether this is a cell in which published charts differ over a double that is not allowed.

    A chart that goes by the number of cards says for itself what a longer hand does.
    """
    row, column = cell
    is_high_soft = row.kind == "soft" and row.total >= _LOWEST_SOFT_STAND
    return code == "D" and is_high_soft and bool(column) and not row.section and not row.size


def _has_legal_move(symbols: Collection[str], legal: Collection[Choice]) -> bool:
    return any(move_of(symbol).action in legal for symbol in symbols)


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
    """By row and column, a letter for each move in order of preference, such as "Ds". A
    house action goes by its name, as in "replace/S", and the cells for a switch hold points."""
    words: Mapping[str, str] = attrs.field(factory=dict, eq=False)
    """The game's name for each letter's action."""

    def action(
        self, hand: Hand, upcards: Upcards, legal: Collection[Choice], game: Variant | None = None
    ) -> Choice:
        """The action of :meth:`move`.

        :param hand: the hand that is to act.
        :param upcards: the dealer's face-up cards.
        :param legal: the actions that it may take.
        :param game: it scores two up-cards, and says whether a split hand may double.
        """
        return self.move(hand, upcards, legal, game).action

    def move(
        self,
        hand: Hand,
        upcards: Upcards,
        legal: Collection[Choice],
        game: Variant | None = None,
        *,
        deal_step: int | None = None,
        other: Hand | None = None,
    ) -> StrategyMove:
        """What the chart does with a hand: an `action`, and whether it doubles for the `least`.

        :param hand: the hand that is to act.
        :param upcards: the dealer's face-up cards.
        :param legal: the actions that it may take.
        :param game: it scores two up-cards, says whether a split hand may double, and has the deal.
        :param deal_step: the round's `deal_step`, which tells two raises on the same cards apart.
        :param other: the seat's second hand, at a switch.
        """
        column = column_of(upcards, game)
        if Action.SWITCH in legal:
            if game is None or other is None:
                raise InputError("A switch turns on both hands: give the game and the other hand.")
            name = offer_at(game, legal, hand, upcards, deal_step).name
            switches = gains_by_switching(
                hand, other, lambda each: self.points(Holding.of(each).offer_row(name), column)
            )
            return StrategyMove(Action.SWITCH if switches else Action.DECLINE)
        if Action.RAISE in legal and game is not None:
            offer = offer_at(game, legal, hand, upcards, deal_step)
            row = by_total = Holding.of(hand).offer_row(offer.name)
        else:
            row, by_total = rows_of(hand, legal)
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
        legal: Collection[Choice],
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
            symbols: tuple[str, ...] = ("N",)
        else:
            symbols = symbols_in(self.code(row, column))
        if not double_after_split and "P" in symbols[:-1]:
            symbols = tuple(symbol for symbol in symbols if symbol != "P")
        if row.parts.offer == EARLY:
            return LETTERS["R" if symbols[0] == "R" else "N"]
        if symbols[-1] == "N" and row != by_total and not _has_legal_move(symbols, legal):
            return self.choose(by_total, column, legal, by_total=by_total, double_after_split=False)
        return first_legal(symbols, legal)

    def points(self, row: Row, column: str) -> int:
        """A hand's points for a switch. In a chart that has none they are 0, so it never switches.

        :param row: the hand's row.
        :param column: the dealer's column, such as "T".
        """
        return int(self.code(row, column)) if self._has_points else 0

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
        wanted = self._without_early(wanted)
        missing = f"The chart {self.game!r} has no action for {cell_name(wanted, column)}."
        if wanted.kind == "pair" and not wanted.parts.is_of_the_deal:
            missing += " Write N where a pair is not split, to play it by its total."
        raise InputError(missing)

    def check(self, legal_in: Mapping[Cell, Collection[Choice]], game_name: str) -> None:
        """Refuse a cell none of whose moves the game ever allows there.

        :param legal_in: the actions that are ever legal, by the hands' own rows and columns.
        :param game_name: what the refusal calls the game.
        """
        ever_legal: dict[Cell, set[Choice]] = {}
        for (row, column), legal in legal_in.items():
            found = self._look_up(row, column)
            if found and (found[0], column) in self.codes:
                ever_legal.setdefault((found[0], column), set()).update(legal)
        # In the chart's order, so that the cell named is the same however `legal_in` was found.
        for row, column in sorted(ever_legal, key=cell_order):
            legal = ever_legal[row, column]
            code = self.codes[row, column]
            symbols = symbols_in(code)
            goes_by_total = symbols[-1] == "N" and row.kind in ("pair", "split")
            if not goes_by_total and not _has_legal_move(symbols, legal):
                raise InputError(
                    f"The chart says {code} for {cell_name(row, column)}, but "
                    f"{never_allowed(move_of(symbols[0]), legal, game_name)}"
                )

    def _without_early(self, row: Row) -> Row:
        """A chart with no rows for early surrender answers it by its ordinary rows."""
        if row.parts.offer == EARLY and not self._has_early_rows:
            return row.in_section(row.parts._replace(offer=""))
        return row

    def _look_up(self, row: Row, column: str) -> tuple[Row, str] | None:
        """The row that serves these hands, and its code."""
        row = self._without_early(row)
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
        return any(row.parts.offer == EARLY for row, _ in self.codes)

    @functools.cached_property
    def _has_points(self) -> bool:
        return any(row.parts.is_points for row, _ in self.codes)

    @functools.cached_property
    def asks_about_double_after_split(self) -> bool:
        """Whether some code, such as Ph, splits only where a split hand may double."""
        return any("P" in symbols_in(code)[:-1] for code in set(self.codes.values()))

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
        colors = {code: color_of(code) for code in (*legend, NEVER, *self.codes.values())}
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
