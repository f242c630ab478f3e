"""Which cell of a chart each of the tables' decisions falls in."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ..._hooks import Action
from ..._house_actions import Choice
from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering
from ..._tables import ACTIONS, DOUBLE_LEAST, MASKS, SPLIT, STAND, Tables, has_move
from ..move import StrategyMove
from .cells import Row, column_of, rows_for, section_of, value_of


class Decision(NamedTuple):
    """The hands of one row and column that have the same legal moves. `up` and `node` are one."""

    row: Row
    by_total: Row
    column: str
    mask: int
    up: int
    node: int
    legal: tuple[Choice, ...]


class Shape(NamedTuple):
    """What a chart's rows tell apart, besides totals and pairs."""

    sizes: bool
    raises: bool
    redrawn: bool


def move_number(move: StrategyMove, mask: int) -> int:
    """A move as the tables number it."""
    if move.least and mask >> DOUBLE_LEAST & 1:
        return DOUBLE_LEAST
    return ACTIONS.index(move.action)


def numbered_move(number: int) -> StrategyMove:
    """The move that the tables give this number."""
    return StrategyMove(ACTIONS[number], least=bool(number == DOUBLE_LEAST))


class Decisions:
    """`all[number[up, node]]` is a hand's decision. The number is -1 where it has no choice."""

    def __init__(self, tables: Tables, shape: Shape) -> None:
        self._players = players = tables.players
        self._shape = shape
        self._sections = [
            section_of(
                each.raises,
                each.stake,
                redrawn=shape.redrawn and each.redrawn > 0,
                by_raises=shape.raises,
            )
            for each in players.situations.facts("history")
        ]
        ups = range(len(tables.shown.tokens))
        self.columns = [column_of(tables.shown.cards(up), tables.game) for up in ups]
        """By up-card index."""

        rows, by_total, by_pair = self._number_rows()
        column = np.array([self.columns.index(each) for each in self.columns])
        decides = ~players.is_owed & (players.legal != 1 << STAND) & tables.goes_on[:, None]
        up, node = np.nonzero(decides)
        masks = players.legal[up, node]
        row = np.where(has_move(masks, SPLIT), by_pair[node], by_total[node])
        keys = (row * len(column) + column[up]) * MASKS + masks
        distinct, number = np.unique(keys, return_inverse=True)
        example = np.empty(len(distinct), np.intp)
        example[number] = np.arange(len(keys))

        self.number = np.full(decides.shape, -1, np.int32)
        self.number[up, node] = number
        facts = (each[example].tolist() for each in (row, masks, up, node))
        self.all = [
            Decision(
                rows[row][0],
                rows[row][1],
                self.columns[up],
                mask,
                up,
                node,
                players.actions_in(mask),
            )
            for row, mask, up, node in zip(*facts, strict=True)
        ]

    def _number_rows(self) -> tuple[list[tuple[Row, Row]], Array, Array]:
        """The rows, and each node's place among them: if it may not split, and if it may."""
        players = self._players
        hands = players.hands
        section = np.array([self._sections.index(each) for each in self._sections])
        size = players.size * self._shape.sizes
        facts = (section[hands.situation], hands.total, hands.soft, size)
        keys = np.ravel_multi_index(facts, [int(each.max()) + 1 for each in facts])
        _, examples, group = np.unique(keys, return_index=True, return_inverse=True)

        rows: Numbering[tuple[Row, Row]] = Numbering()
        plain = [rows.number(self.rows(node, ())) for node in examples.tolist()]
        by_total = np.array(plain)[group]
        by_pair = by_total.copy()
        for node in np.flatnonzero(has_move(players.ever_legal, SPLIT)).tolist():
            by_pair[node] = rows.number(self.rows(node, [Action.SPLIT]))
        return list(rows), by_total, by_pair

    def rows(self, node: int, legal: Collection[Action]) -> tuple[Row, Row]:
        """A node's row when these actions are legal, and the row of its total."""
        hands = self._players.hands
        total = hands.total.item(node)
        size = hands.size.item(node)
        cards = hands.summaries.cards(hands.summary[node]) if size <= 2 else []
        section = self._sections[hands.situation[node]]
        soft = total > hands.hard_total.item(node)
        row, by_total = rows_for(section, total, soft, size, list(map(value_of, cards)), legal)
        if self._shape.sizes:
            return row, by_total
        return row._replace(size=None), by_total._replace(size=None)


def every_decision(tables: Tables) -> Decisions:
    """The decisions, told apart as far as any chart can."""
    return Decisions(tables, Shape(sizes=True, raises=True, redrawn=True))
