"""All the staked side bets as one, so that the kernel looks up and counts one outcome a round.

Each bet's table gives its line by a *row*, for the opening cards, and a *column*, for the dealer's
hand. Here a row stands for one row of every bet, a *side column* for one column of every bet, and
an *outcome* for one line of every bet. Few of the combinations ever come together.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._tables import Tables
from ..analysis._side_bets.table import SideBetTable, tabulate_side_bet
from ._hand_automata import Need
from ._kernel_records import OPENING_CARDS, SideBets
from ._round_automaton import KernelLimitError

MAX_OUTCOMES = 5_000

_ORDER_DEALT = (0, 2, 1, 3)
"""A side bet's table has the seat's two cards first, and then the dealer's."""


class SideLines(NamedTuple):
    """What one side bet makes of each outcome that the kernel counts."""

    name: str
    lines: list[str | None]
    nets: list[Fraction]


class StakedBets:
    """Some of a game's side bets, or none."""

    def __init__(self, tables: Tables, names: Sequence[str]) -> None:
        staked = [tabulate_side_bet(tables.game.side_bets[name], tables) for name in names]
        self.need = max(map(_need, staked), default=Need.NOTHING)

        row, rows = _combined([table.row for table in staked], (1,) * OPENING_CARDS)
        by_node = [_columns(table, tables) for table in staked]
        self.side_column, columns = _combined(by_node, (len(tables.dealers),))
        """By the dealer's node."""
        self.side_bits = int(self.side_column.max()).bit_length()
        lines = [
            table.lines[np.ix_(its_rows, its_columns)]
            for table, its_rows, its_columns in zip(staked, rows, columns, strict=True)
        ]
        outcome, lines = _combined(lines, (1, 1))
        if max(outcome.max(), row.max(), self.side_column.max()) >= MAX_OUTCOMES:
            raise KernelLimitError(
                f"The side bets can come out in over {MAX_OUTCOMES:,} ways, the kernel's limit."
            )

        # The kernel's first outcome is a spare.
        self.lines = list(map(_side_lines, staked, [[0, *each] for each in lines]))
        outcomes = np.zeros((len(outcome), 1 << self.side_bits), np.uint16)
        outcomes[:, : outcome.shape[1]] = outcome + 1
        row_of = row.transpose(_ORDER_DEALT).astype(np.uint16, order="C")
        strides = [
            stride // row_of.itemsize if length > 1 else 0
            for stride, length in zip(row_of.strides, row_of.shape, strict=True)
        ]
        self.for_kernel = SideBets(
            bool(staked), np.array(strides, np.int32), row_of.ravel(), outcomes
        )
        self.look_at_cards = row_of.size > 1


def _side_lines(table: SideBetTable, numbers: Sequence[int]) -> SideLines:
    names = table.names
    nets = table.nets
    return SideLines(table.bet.name, [names[n] for n in numbers], [nets[n] for n in numbers])


def _need(table: SideBetTable) -> Need:
    if "dealer" in table.bet.arguments:
        return Need.WHOLE_HAND
    if "dealer_natural" in table.bet.arguments:
        return Need.SECOND_CARD
    return Need.NOTHING


def _columns(table: SideBetTable, tables: Tables) -> Array:
    """A bet's column, by the dealer's node."""
    dealers = tables.dealers
    if table.column is not None:
        return np.where(dealers.draws, table.column[-1], table.column)
    if _need(table) is Need.SECOND_CARD:
        return np.where(dealers.has_natural, 1, 0)
    return np.zeros(len(dealers), int)


def _combined(arrays: Sequence[Array], least_shape: tuple[int, ...]) -> tuple[Array, list[Array]]:
    """Number each combination of the arrays' items, and give each array's item by that number."""
    number = np.zeros(least_shape, np.int32)
    items: list[Array] = []
    for array in arrays:
        size = int(array.max()) + 1
        pair = number * size + array
        found = np.bincount(pair.ravel()) > 0
        number = (np.cumsum(found, dtype=np.int32) - 1)[pair]
        earlier, item = np.divmod(np.flatnonzero(found), size)
        items = [*(each[earlier] for each in items), item]
    return number, items
