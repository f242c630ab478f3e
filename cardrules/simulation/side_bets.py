"""All the staked side bets as one, so that the kernel looks up and counts one outcome a round.

Each bet's table gives its line by a *row*, for the opening cards, and a *column*, for the dealer's
hand. Here a row stands for one row of every bet, a *side column* for one column of every bet, and
an *outcome* for one line of every bet. Few of the combinations ever come together.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from ..analysis.jit import Array
from ..analysis.numbering import distinct_rows
from ..analysis.side_bets.table import SideBetTable, tabulate_side_bet
from ..analysis.tables import Tables
from ..cards import STANDARD_DECK, Card
from .hand_automata import Need
from .kernel import OPENING_CARDS, SideBets
from .round_automaton import KernelLimitError

MAX_OUTCOMES = 5_000

_ORDER_DEALT = (0, 2, 1, 3)
"""A side bet's table has the seat's two cards first, and then the dealer's."""


class StakedBets:
    """Some of a game's side bets, or none."""

    def __init__(self, tables: Tables, names: Sequence[str]) -> None:
        staked = [tabulate_side_bet(tables.game.side_bets[name], tables) for name in names]
        self.bets = [table.bet for table in staked]
        self.need = max(map(_need, staked), default=Need.NOTHING)

        self._row, rows = _combined([table.row for table in staked], (1,) * OPENING_CARDS)
        """By the opening cards, in the order dealt."""
        self._row = self._row.transpose(_ORDER_DEALT)
        by_node = [_columns(table, tables) for table in staked]
        self.side_column, columns = _combined(by_node, (len(tables.dealers),))
        """By the dealer's node."""
        lines = [
            table.lines[np.ix_(its_rows, its_columns)]
            for table, its_rows, its_columns in zip(staked, rows, columns, strict=True)
        ]
        self._outcomes, self.lines = _combined(lines, (1, 1))
        """For each bet, its line's number in each outcome."""
        self.side_columns = self._outcomes.shape[1]
        if self._outcomes.max() >= MAX_OUTCOMES:
            raise KernelLimitError(
                f"The side bets can come out in over {MAX_OUTCOMES:,} ways, the kernel's limit. "
                "Stake fewer at once."
            )

    def look(self, card: Card) -> Hashable:
        """Something that is equal for cards that no bet tells apart."""
        place = STANDARD_DECK.index(card)
        axes = [axis for axis, length in enumerate(self._row.shape) if length > 1]
        return tuple([self._row.take(place, axis).tobytes() for axis in axes])

    def for_kernel(self, examples: Sequence[Card]) -> SideBets:
        """The bets' arrays, given a card of each symbol."""
        places = [STANDARD_DECK.index(card) for card in examples]
        row = self._row
        strides = np.zeros(OPENING_CARDS, np.int32)
        stride = 1
        for axis in reversed(range(OPENING_CARDS)):
            if row.shape[axis] > 1:
                row = row.take(places, axis)
                strides[axis] = stride
                stride *= len(places)
        return SideBets(
            staked=bool(self.bets),
            strides=strides,
            row_of=row.astype(np.uint32).ravel(),
            outcomes=self._outcomes.astype(np.uint16, order="C"),
        )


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
        return dealers.has_natural.astype(int)
    return np.zeros(len(dealers), int)


def _combined(arrays: Sequence[Array], least_shape: tuple[int, ...]) -> tuple[Array, list[Array]]:
    """Number each combination of the arrays' items, and give each array's item by that number."""
    zeros, *arrays = np.broadcast_arrays(np.zeros(least_shape, np.int16), *arrays)
    combinations = np.stack([zeros, *arrays], axis=-1, dtype=np.int32)
    distinct, which = distinct_rows(combinations.reshape(zeros.size, -1))
    return which.reshape(zeros.shape), list(distinct.T[1:])
