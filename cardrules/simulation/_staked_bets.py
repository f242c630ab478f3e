"""All the staked side bets as one, so that the kernel looks up and counts one outcome a round.

Each bet's table gives its line by a *row*, for the opening cards, and a *column*, for the dealer's
hand. Here a row stands for one row of every bet, a *side column* for one column of every bet, and
an *outcome* for one line of every bet. Few of the combinations ever come together.
"""

import functools
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .._deal_order import MAX_DEALER_CARDS
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import Tables
from .._variant import Variant
from ..amounts import Exact
from ..analysis._side_bets.table import SideBetTable, tabulate_side_bet
from ..deal import ToDealer, ToSeats
from ._hand_automata import KernelLimitError, Need
from ._kernel_records import OPENING_CARDS, SideBets
from ._seating import Stake

MAX_OUTCOMES = 5_000
MAX_CARDS_READ = 4


class SideLines(NamedTuple):
    """What one side bet makes of each outcome that the kernel counts."""

    stake: Stake
    need: Need
    lines: list[str | None]
    nets: list[Fraction]


class StakedBets:
    """Some of a game's side bets, or none."""

    def __init__(self, tables: Tables, stakes: Sequence[Stake]) -> None:
        game = tables.game
        staked = [tabulate_side_bet(game.side_bets[stake.name], tables) for stake in stakes]
        self.need = max(map(_need, staked), default=Need.NOTHING)

        axes = game.referee.deal.seat_cards + MAX_DEALER_CARDS
        by_opening = [table.row for table in staked]
        shape = np.broadcast_shapes(*(each.shape for each in by_opening))
        if sum(length > 1 for length in shape) > MAX_CARDS_READ:
            raise KernelLimitError(
                f"The side bets read over {MAX_CARDS_READ} cards of the deal, the kernel's limit."
            )
        row, rows = _combined(by_opening, (1,) * axes)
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
        self.lines = list(map(_side_lines, stakes, staked, [[0, *each] for each in lines]))
        outcomes = np.zeros((len(outcome), 1 << self.side_bits), np.uint16)
        outcomes[:, : outcome.shape[1]] = outcome + 1
        row_of = row.transpose(_axes_as_dealt(game)).astype(np.uint16, order="C")
        strides = np.zeros(OPENING_CARDS, np.int32)
        for place, length in enumerate(row_of.shape):
            strides[place] = row_of.strides[place] // row_of.itemsize if length > 1 else 0
        self.for_kernel = SideBets(bool(staked), strides, row_of.ravel(), outcomes)
        self.look_at_cards = row_of.size > 1


def side_money(bets: Sequence[SideLines], counts: range) -> tuple[list[Exact], Array]:
    """The amounts that some bets can win together, and by count and outcome a place among them."""
    amounts: Numbering[Exact] = Numbering([0])

    @functools.cache
    def by_outcome(stakes: tuple[Fraction, ...]) -> list[int]:
        nets = list(zip(*(bet.nets for bet in bets), strict=True))
        won = [sum(map(operator.mul, stakes, each)) for each in nets[1:]]
        return [0, *map(amounts.number, won)] if bets else [0, 0]  # The spare outcome wins nothing.

    places = [by_outcome(tuple([bet.stake.amount_at(count) for bet in bets])) for count in counts]
    return list(amounts), np.array(places)


def _side_lines(stake: Stake, table: SideBetTable, numbers: Sequence[int]) -> SideLines:
    names = table.names
    nets = table.nets
    return SideLines(stake, _need(table), [names[n] for n in numbers], [nets[n] for n in numbers])


def _axes_as_dealt(game: Variant) -> list[int]:
    """The axes of a bet's rows, in the order that their cards come. One not dealt is last."""
    deal = game.referee.deal
    axes = []
    for place, step in enumerate(deal.steps):
        if isinstance(step, ToSeats):
            axes.append(deal.seat_cards_at(place))
        elif isinstance(step, ToDealer) and not deal.dealer_cards_at(place):
            axes.append(deal.seat_cards)
        elif isinstance(step, ToDealer) and game.referee.has_hole_card:
            axes.append(deal.seat_cards + 1)
    return axes if game.referee.has_hole_card else [*axes, deal.seat_cards + 1]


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
