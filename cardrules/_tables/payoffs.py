"""The verdict on each player's hand against each dealer's, by groups of hands that fare alike."""

from typing import NamedTuple

import numpy as np

from .._hooks import Tier
from .._numeric.jit import Array
from .._numeric.numbering import Numbering, distinct_keys
from .._referee import Verdict
from .dealer_graph import DealerGraph
from .player_graph import PlayerGraph
from .rows import Rows
from .rulings import Rulings


class Payoffs(NamedTuple):
    """`verdicts[table[row[player's node], column[dealer's node]]]`. A node not settled is -1."""

    row: Array
    column: Array
    table: Array
    verdicts: list[Verdict]

    def verdict(self, row: int, column: int) -> Verdict:
        return self.verdicts[int(self.table[row, column])]

    @property
    def nets(self) -> Array:
        nets: Array = np.array([float(verdict.net) for verdict in self.verdicts])[self.table]
        return nets


def payoffs(
    rulings: Rulings, players: PlayerGraph, hands: Array, dealers: DealerGraph, against: Array
) -> Payoffs:
    """Settle the player's nodes marked in `hands` against the dealer's marked in `against`."""
    own = _by_tier(players, hands)
    other = _by_tier(dealers, against)
    blocks: list[tuple[Rows, Rows, Verdict]] = []
    for tier, rows in own.items():
        for dealer_tier, dealer_rows in other.items():
            for region, verdict in rulings.settle.regions(rows, tier, dealer_rows, dealer_tier):
                blocks.append((region[0], region[2], verdict))
    row, rows_of = _groups(len(hands), [block[0] for block in blocks])
    column, columns_of = _groups(len(against), [block[1] for block in blocks])

    verdicts: Numbering[Verdict] = Numbering()
    table = np.zeros((row.max() + 1, column.max() + 1), np.int32)
    for rows, dealer_rows, verdict in blocks:
        cells = rows_of[rows][:, None], columns_of[dealer_rows]
        table[cells] = verdicts.number(verdict)

    row, table = _merged(row, table)
    column, table = _merged(column, table.T)
    return Payoffs(row, column, table.T, list(verdicts))


def _by_tier(graph: PlayerGraph | DealerGraph, marked: Array) -> dict[Tier, Rows]:
    nodes = marked.nonzero()[0]
    tiers = graph.tier.take(nodes)
    present = np.bincount(tiers).nonzero()[0].tolist()
    return {Tier(tier): Rows(graph.hands, nodes[tiers == tier]) for tier in present}


def _groups(length: int, sets: list[Rows]) -> tuple[Array, dict[Rows, Array]]:
    """The largest groups of nodes that no set cuts through, and the groups that each set holds."""
    distinct = dict.fromkeys(sets)
    groups = np.zeros(length, np.int64)
    used = 1
    for rows in distinct:
        was = groups.take(rows.index)
        if np.count_nonzero(was != was[0]):
            parts, part = distinct_keys(was)
            groups[rows.index] = used + part
            used += len(parts)
        else:
            groups[rows.index] = used
            used += 1
    kept = np.bincount(groups, minlength=used) > 0
    kept[0] = False
    groups = (np.cumsum(kept) - 1).take(groups)
    return groups, {rows: np.bincount(groups.take(rows.index)).nonzero()[0] for rows in distinct}


def _merged(groups: Array, table: Array) -> tuple[Array, Array]:
    """The groups with one number for all whose rows of the table are alike, and those rows."""
    distinct: Numbering[bytes] = Numbering()
    renamed = np.array([*(distinct.number(row.tobytes()) for row in table), -1])
    return renamed[groups], table[np.unique(renamed[:-1], return_index=True)[1]]
