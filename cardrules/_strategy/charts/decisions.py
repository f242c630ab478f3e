"""Which cell of a chart each of the tables' decisions falls in."""

import functools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..._cards import JOKER_RANK
from ..._hooks import Action
from ..._house_actions import Choice
from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering, distinct_keys
from ..._tables import DOUBLE_LEAST, SPLIT, STAND, Tables, has_move
from ..move import StrategyMove
from ..offers import Asked
from .cells import INSURANCE_ROW, Cell, Holding, Row, column_of, section_of, value_of
from .sections import INSURANCE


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
    """What a chart's rows tell apart, besides totals, pairs, jokers and house actions."""

    sizes: bool
    """Even without this, a hand of one card has a row of its own."""
    raises: bool
    redrawn: bool


def move_number(move: StrategyMove, mask: int, actions: Sequence[Choice]) -> int:
    """A move as the tables number it. `actions` is by move."""
    if move.least and mask >> DOUBLE_LEAST & 1:
        return DOUBLE_LEAST
    return actions.index(move.action)


def numbered_move(number: int, actions: Sequence[Choice]) -> StrategyMove:
    """The move that the tables give this number."""
    return StrategyMove(actions[number], least=bool(number == DOUBLE_LEAST))


class Decisions:
    """`all[number[up, node]]` is a hand's decision. The number is -1 where it has no choice."""

    def __init__(self, tables: Tables, shape: Shape) -> None:
        self._tables = tables
        self._players = players = tables.players
        self._shape = shape
        classes = tables.classes
        jokers = classes.denomination[[card.rank == JOKER_RANK for card in classes.examples]]
        self._has_joker = players.summaries.counts[:, jokers].sum(axis=1)[players.hands.summary] > 0
        self._sections = [
            section_of(
                each.raises,
                each.stake,
                added=each.added,
                taken=each.taken,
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
        row = np.where(has_move(players.legal, SPLIT), by_pair, by_total)
        _, cell = distinct_keys((row * len(column) + column[:, None])[decides])
        masks, mask = distinct_keys(players.legal[decides])
        distinct, number = distinct_keys(cell * len(masks) + mask)
        self.number = np.full(decides.shape, -1, np.int32)
        self.number[decides] = number

        examples = np.flatnonzero(decides)[_example_of_each(len(distinct), number)]
        up, node = np.divmod(examples, len(players))
        facts = (each.tolist() for each in (row[up, node], players.legal[up, node], up, node))
        actions_in = functools.cache(players.actions_in)
        self.all = [
            Decision(
                rows[row][0],
                rows[row][1],
                self.columns[up],
                mask,
                up,
                node,
                actions_in(mask),
            )
            for row, mask, up, node in zip(*facts, strict=True)
        ]

    def _number_rows(self) -> tuple[list[tuple[Row, Row]], Array, Array]:
        """The rows, and each node's place among them: if it may not split, and if it may."""
        players = self._players
        hands = players.hands
        section = np.array([self._sections.index(each) for each in self._sections])
        size = players.size if self._shape.sizes else players.size == 1
        facts = (section[hands.situation], hands.total, hands.soft, size, self._has_joker)
        keys = np.ravel_multi_index(facts, [int(each.max()) + 1 for each in facts])
        distinct, group = distinct_keys(keys)
        examples = _example_of_each(len(distinct), group)

        rows: Numbering[tuple[Row, Row]] = Numbering()
        plain = [rows.number(self._rows(each, ())) for each in self._holdings(examples)]
        by_total = np.array(plain)[group]
        by_pair = by_total.copy()
        pairs = np.flatnonzero(has_move(players.ever_legal, SPLIT))
        splitting = [Action.SPLIT]
        by_pair[pairs] = [
            rows.number(self._rows(each, splitting)) for each in self._holdings(pairs)
        ]
        return list(rows), by_total, by_pair

    def _rows(self, holding: Holding, legal: Collection[Choice]) -> tuple[Row, Row]:
        """A hand's row when these actions are legal, and the row of its total."""
        row, by_total = holding.rows(legal)
        return self._shaped(row), self._shaped(by_total)

    def offer_cells(self, asked: Asked) -> tuple[list[Cell], Array]:
        """The cells of an offer, and for each hand that is asked, its place among them."""
        offer, ups, nodes = asked
        tables = self._tables
        rows = self._offer_rows(np.unique(nodes), offer.name)
        columns = {
            up: column_of(tables.shown.cards(up)[: offer.upcards], tables.game)
            for up in set(ups.tolist())
        }
        cells: Numbering[Cell] = Numbering()
        hands = zip(ups.tolist(), nodes.tolist(), strict=True)
        cell_of = [cells.number((rows[node], columns[up])) for up, node in hands]
        return list(cells), np.array(cell_of)

    def _offer_rows(self, nodes: Array, offer: str) -> dict[int, Row]:
        if offer == INSURANCE:  # Looking at each hand would add a tenth to a chart's time.
            return dict.fromkeys(nodes.tolist(), INSURANCE_ROW)
        rows = [self._shaped(each.offer_row(offer)) for each in self._holdings(nodes)]
        return dict(zip(nodes.tolist(), rows, strict=True))

    def _shaped(self, row: Row) -> Row:
        if self._shape.sizes or row.size in (None, 1):
            return row
        return row._replace(size=None)

    def _holdings(self, nodes: Array) -> Iterator[Holding]:
        hands = self._players.hands
        situations = hands.situation[nodes].tolist()
        histories = self._players.situations.facts("history")
        total = hands.total[nodes]
        size = hands.size[nodes]
        values = [
            list(map(value_of, hands.summaries.cards(summary))) if cards <= 2 else []
            for summary, cards in zip(hands.summary[nodes].tolist(), size.tolist(), strict=True)
        ]
        return map(
            Holding,
            [self._sections[each] for each in situations],
            total.tolist(),
            (total > hands.hard_total[nodes]).tolist(),
            size.tolist(),
            values,
            self._has_joker[nodes].tolist(),
            [histories[each].switched for each in situations],
            (total > self._tables.game.scoring.target).tolist(),
        )


def _example_of_each(count: int, groups: Array) -> Array:
    """By group, from 0 up to `count`, a place in `groups` that holds it."""
    examples = np.empty(count, np.intp)
    examples[groups] = np.arange(len(groups))
    return examples


def every_decision(tables: Tables) -> Decisions:
    """The decisions, told apart as far as any chart can."""
    return Decisions(tables, Shape(sizes=True, raises=True, redrawn=True))
