"""The chance of each way that the dealer's hand comes out, for many shoes at once.

All the orders in which a node's cards can come are equally likely, so the node's chance is that of
one order times its *weight*, the number of orders that lead to it. Where a rule tells the classes
of a denomination apart, each order counts for the chance of its classes, given its denominations.
That does not depend on the player's cards, so the weights hold for every shoe.
"""

import itertools

import numpy as np

from .._numeric.jit import Array
from .._tables import MAX_SIZE, DealerGraph
from .dealer_kernel import LANES, Lanes, Steps, dealer_chances

_CACHE_LINE = 64


class DealerChances:
    """`labels[node]` lists the labels that count a node, with -1 for none. `counts` is by class."""

    def __init__(self, dealers: DealerGraph, counts: Array, labels: Array, width: int) -> None:
        self.width = width
        """How many labels there are."""
        self._steps = _steps(dealers, labels, _weights(dealers, counts))
        self._denominations = dealers.summaries.counts.shape[1]
        self._depths = dealers.size.item(-1)

    def of(self, up: int, shoes: Array) -> Array:
        """By shoe and label. A shoe is counts by denomination, without the up-cards."""
        chances = np.empty((len(shoes), self.width))
        every = np.arange(len(shoes), dtype=np.int32)
        ups = np.full_like(every, up)
        nothing = np.zeros((1, self._denominations), np.int8)
        self.fill(ups, np.ascontiguousarray(shoes, float), every, nothing, 0 * every, chances)
        return chances

    def fill(
        self, ups: Array, shoes: Array, removal: Array, counts: Array, held: Array, chances: Array
    ) -> None:
        """Fill `chances[i]` for the cards `shoes[removal[i]] - counts[held[i]]`, after the up-cards
        `ups[removal[i]]`."""
        rows = (1, self._denominations + 1, self.width, self._depths, self._depths + 1)
        table = aligned_table(sum(rows), LANES)
        bounds = itertools.pairwise(itertools.accumulate(rows, initial=0))
        room = Lanes(*[table[low:high] for low, high in bounds])
        room.left[-1] = room.so_far[0] = 1
        dealer_chances(self._steps, ups, shoes, removal, counts, held, room, chances)


def aligned_table(rows: int, columns: int) -> Array:
    """An empty table that begins at a cache line, so that no vector straddles two."""
    spare = np.empty(rows * columns + _CACHE_LINE)
    first = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[first : first + rows * columns].reshape(rows, columns)


def _weights(dealers: DealerGraph, counts: Array) -> Array:
    """By node, given its up-cards."""
    summaries = dealers.summaries
    # The last two places take what flows to `BUST` and `IMPOSSIBLE`.
    weights = np.zeros(len(dealers) + 2)
    weights[0] = 1
    drawing = np.flatnonzero(dealers.draws)
    shares = summaries.classes.shares(counts - summaries.held(drawing))
    after = dealers.after[drawing]
    bounds = np.searchsorted(dealers.size[drawing], np.arange(dealers.size[-1] + 1)).tolist()
    for size, (low, high) in enumerate(itertools.pairwise(bounds), start=1):
        flow = weights[drawing[low:high], None] * shares[low:high]
        np.add.at(weights, after[low:high].ravel(), flow.ravel())
        if size == dealers.shown:
            _rescale(weights, dealers)
    return weights


def _rescale(weights: Array, dealers: DealerGraph) -> None:
    """Make the weights of each up-card index add up to 1.

    Chances are given the up-cards, so the orders in which those can come must not count again.
    """
    nodes = np.flatnonzero(dealers.size == dealers.shown)
    totals = np.bincount(dealers.up[nodes], weights[nodes])[dealers.up[nodes]]
    weights[nodes] /= np.where(totals > 0, totals, 1)


def _steps(dealers: DealerGraph, labels: Array, weights: Array) -> Steps:
    summaries = dealers.summaries
    denomination = summaries.classes.denomination
    counted = np.any([column >= 0 for column in labels.T], axis=0)
    # A hand is walked only if a label counts it, or counts some hand that it draws to.
    leads_on = np.zeros(len(dealers), bool)
    for level in reversed(dealers.levels()[dealers.shown + 1 :]):
        leads_on[summaries.parent[level][counted[level] | leads_on[level]]] = True

    # Paths in alphabetical order are those of a depth-first walk.
    nodes = np.flatnonzero(counted | leads_on)
    paths = summaries.path.take(nodes, axis=0) + np.int8(1)
    nodes = nodes[paths.view(f"S{MAX_SIZE}").ravel().argsort(kind="stable")]
    nodes = nodes[dealers.up[nodes].astype(np.int16).argsort(kind="stable")]
    # A node has a step for each of its labels, and one more if it leads on.
    ends = np.full((len(nodes), labels.shape[1] + 1), -1, np.int32)
    ends[:, :-1] = labels.take(nodes, axis=0)
    is_step = ends >= 0
    is_step[:, -1] = leads_on[nodes]
    steps = np.flatnonzero(is_step)
    nodes = nodes[steps // ends.shape[1]]

    size = dealers.size[nodes]
    drawn = denomination[summaries.path[nodes, size - 1]]
    # The shoe lacks the up-cards already, so they are not among the earlier cards to take off.
    earlier = summaries.counts[nodes, drawn] - 1.0
    for place in range(dealers.shown):
        earlier -= denomination[summaries.path[nodes, place]] == drawn
    has_drawn = size > dealers.shown
    return Steps(
        bounds=np.searchsorted(dealers.up[nodes], np.arange(dealers.up.max() + 2)),
        depth=(size - dealers.shown).astype(np.int32),
        denomination=np.where(has_drawn, drawn, summaries.counts.shape[1]).astype(np.int32),
        earlier=earlier * has_drawn,
        label=ends.take(steps),
        weight=weights[nodes],
    )
