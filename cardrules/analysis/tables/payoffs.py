"""The verdict on each player's hand against each dealer's, by classes of hands that fare alike."""

from typing import NamedTuple

import numpy as np

from ...hooks import Tier
from ...referee import Verdict
from ..jit import Array
from .dealer_graph import DealerGraph
from .player_graph import PlayerGraph
from .queries import Among
from .rulings import Questions


class Payoffs(NamedTuple):
    """`verdicts[table[hand_class[node], dealer_class[node]]]`. A node not settled here is -1."""

    hand_class: Array
    dealer_class: Array
    table: Array
    verdicts: list[Verdict]

    def verdict(self, hand_class: int, dealer_class: int) -> Verdict:
        return self.verdicts[int(self.table[hand_class, dealer_class])]

    @property
    def nets(self) -> Array:
        nets: Array = np.array([float(verdict.net) for verdict in self.verdicts])[self.table]
        return nets


def payoffs(
    ask: Questions, players: PlayerGraph, hands: Array, dealers: DealerGraph, against: Array
) -> Payoffs:
    """Settle the player's nodes marked in `hands` against the dealer's marked in `against`."""
    own = [(tier, np.flatnonzero(hands & (players.tier == tier))) for tier in Tier]
    other = [(tier, np.flatnonzero(against & (dealers.tier == tier))) for tier in Tier]
    regions = [
        (region[0], region[2], verdict)
        for tier, rows in own
        for dealer_tier, dealer_rows in other
        for region, verdict in ask.settle.regions(
            Among(players.hands, rows), tier, Among(dealers.hands, dealer_rows), dealer_tier
        )
    ]
    hand_class, hand_blocks = _classes(len(hands), [region[0] for region in regions])
    dealer_class, dealer_blocks = _classes(len(against), [region[1] for region in regions])

    numbers: dict[Verdict, int] = {}
    table = np.zeros((hand_class.max() + 1, dealer_class.max() + 1), np.int32)
    for rows, dealer_rows, verdict in regions:
        block = hand_blocks[id(rows)][:, None], dealer_blocks[id(dealer_rows)]
        table[block] = numbers.setdefault(verdict, len(numbers))

    hand_class, table = _merged(hand_class, table)
    dealer_class, table = _merged(dealer_class, table.T)
    return Payoffs(hand_class, dealer_class, table.T, list(numbers))


def _classes(length: int, sets: list[Array]) -> tuple[Array, dict[int, Array]]:
    """The coarsest classes that no set cuts through, and the classes in each set, by its id."""
    distinct = {id(rows): rows for rows in sets}
    classes, used = np.zeros(length, np.int64), 1
    for rows in distinct.values():
        was = classes[rows]
        if (was == was[0]).all():
            classes[rows], used = used, used + 1
        else:
            parts, part = np.unique(was, return_inverse=True)
            classes[rows], used = used + part, used + len(parts)
    kept = np.bincount(classes, minlength=used) > 0
    kept[0] = False
    classes = (np.cumsum(kept) - 1)[classes]
    return classes, {
        key: np.flatnonzero(np.bincount(classes[rows])) for key, rows in distinct.items()
    }


def _merged(classes: Array, table: Array) -> tuple[Array, Array]:
    """The classes with one number for all whose rows of the table are alike."""
    numbers: dict[bytes, int] = {}
    renamed = np.array([*(numbers.setdefault(row.tobytes(), len(numbers)) for row in table), -1])
    return renamed[classes], table[np.unique(renamed[:-1], return_index=True)[1]]
