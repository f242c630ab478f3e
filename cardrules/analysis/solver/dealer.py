"""The chance of each way that the dealer's hand comes out, for many shoes at once.

All the orders in which a node's cards can come are equally likely, so the node's chance is that of
one order times its *weight*, the number of orders that lead to it. Where a rule tells the classes
of a denomination apart, each order counts for the chance of its classes, given its denominations.
That does not depend on the player's cards, so the weights hold for every shoe.
"""

import itertools
from collections.abc import Callable

import numpy as np

from ..jit import Array
from ..tables import MAX_SIZE, DealerGraph
from .kernels import LANES, Steps, dealer_chances, find_shoes

_FEWEST_ROWS = 1 << 15
_CACHE_LINE = 64


class DealerChances:
    """`labels[node]` lists the labels that count a node, with -1 for none. `counts` is by class."""

    def __init__(self, dealers: DealerGraph, counts: Array, labels: Array, width: int) -> None:
        self.width = width
        """How many labels there are."""
        self._steps = _steps(dealers, labels, _weights(dealers, counts))
        self._denominations = dealers.summaries.counts.shape[1]

    def of(self, up: int, shoes: Array) -> Array:
        """By shoe and label. A shoe is counts by denomination, without the up-cards."""
        chances = np.empty((len(shoes), self.width))
        every = np.arange(len(shoes), dtype=np.int32)
        nothing = np.zeros((1, self._denominations), np.int8)
        self.fill(up, np.ascontiguousarray(shoes, float), every, nothing, 0 * every, chances)
        return chances

    def fill(
        self, up: int, shoes: Array, shoe: Array, held: Array, hand: Array, chances: Array
    ) -> None:
        """Fill `chances[i]` for the cards `shoes[shoe[i]] - held[hand[i]]`."""
        work = _aligned(self._denominations + self.width + 2 * MAX_SIZE, LANES)
        dealer_chances(self._steps[up], shoes, shoe, held, hand, work, chances)


class ChanceCache:
    """Rows of `chances`, by the key of the cards that are gone. Splits come to many of the same."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._clear(0)

    def _clear(self, rows: int) -> None:
        self.chances = np.empty((rows, self._width))
        self._keys = np.empty(rows, np.uint64)
        self._slots = np.zeros(2 * rows, np.int32)
        self._count = 0

    def rows(self, keys: Array, fill: Callable[[Array, Array], None]) -> Array:
        """Each key's row. `fill` is given the positions of the new keys, and their rows to fill."""
        if self._count + len(keys) > len(self._keys):
            self._clear(max(_FEWEST_ROWS, 2 << len(keys).bit_length()))
        rows = np.empty(len(keys), np.int32)
        new = np.empty(len(keys), np.int32)
        had = self._count
        try:
            count = find_shoes(keys, self._slots, self._keys, had, rows, new)
            fill(new[: count - had], self.chances[had:count])
        except BaseException:  # Ctrl-C must not leave keys without their rows.
            self._clear(0)
            raise
        self._count = count
        return rows


def _aligned(rows: int, columns: int) -> Array:
    """An empty table that begins at a cache line, so that no vector straddles two."""
    spare = np.empty(rows * columns + _CACHE_LINE)
    first = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[first : first + rows * columns].reshape(rows, columns)


def _weights(dealers: DealerGraph, counts: Array) -> Array:
    """By node, given its up-cards."""
    summaries = dealers.summaries
    weights = np.zeros(len(dealers))
    weights[0] = 1
    drawing = np.flatnonzero(dealers.draws)
    shares = summaries.classes.shares(counts - summaries.held(drawing))
    bounds = np.searchsorted(dealers.size[drawing], np.arange(dealers.size[-1] + 1)).tolist()
    for size, (low, high) in enumerate(itertools.pairwise(bounds)):
        nodes = drawing[low:high]
        if size == dealers.shown:
            _rescale(weights, dealers)
        after = dealers.after[nodes]
        flow = weights[nodes, None] * shares[low:high]
        weights += np.bincount(after[after >= 0], flow[after >= 0], len(weights))
    return weights


def _rescale(weights: Array, dealers: DealerGraph) -> None:
    """Make the weights of each up-card index add up to 1."""
    nodes = np.flatnonzero(dealers.size == dealers.shown)
    totals = np.bincount(dealers.up[nodes], weights[nodes])[dealers.up[nodes]]
    weights[nodes] /= np.where(totals > 0, totals, 1)


def _steps(dealers: DealerGraph, labels: Array, weights: Array) -> list[Steps]:
    """By up-card index."""
    summaries = dealers.summaries
    denomination = summaries.classes.denomination
    counted = labels.max(axis=1) >= 0
    leads_on = np.zeros(len(dealers), bool)
    for level in reversed(dealers.levels()[dealers.shown + 2 :]):
        leads_on[summaries.parent[level][counted[level] | leads_on[level]]] = True

    nodes = np.flatnonzero(counted | leads_on)
    paths = summaries.path[nodes, : dealers.size[-1]]
    nodes = nodes[np.lexsort((*paths.T[::-1], dealers.up[nodes]))]
    ends = np.column_stack([labels[nodes], np.full(len(nodes), -1)])
    place, end = np.nonzero(np.column_stack([labels[nodes] >= 0, leads_on[nodes]]))
    nodes = nodes[place]

    size = dealers.size[nodes]
    drawn = denomination[summaries.path[nodes, size - 1]]
    upcards = denomination[summaries.path[nodes, : dealers.shown]]
    earlier = summaries.counts[nodes, drawn] - 1.0 - (upcards == drawn[:, None]).sum(axis=1)
    columns = (
        (size - dealers.shown).astype(np.int32),
        drawn.astype(np.int32),
        earlier,
        ends[place, end].astype(np.int32),
        weights[nodes],
    )
    bounds = np.searchsorted(dealers.up[nodes], np.arange(dealers.up.max() + 2)).tolist()
    return [
        Steps(*(each[low:high] for each in columns)) for low, high in itertools.pairwise(bounds)
    ]
