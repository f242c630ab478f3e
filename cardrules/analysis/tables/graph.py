"""Growing a graph of hands by one card."""

import numpy as np

from ..jit import Array, compiled
from .card_classes import IMPOSSIBLE


@compiled
def grow(
    holding: Array, target: Array, child: Array, index: Array, first: int
) -> tuple[Array, Array, Array]:
    """Deal each kind of card to each holding, once for each of its target situations.

    A target of -1 means no such draw. `index[situation, holding]` numbers the nodes, new ones from
    `first`. Returns the node after each draw, and the new nodes' holdings and situations.
    """
    count, draws = target.shape
    kinds = child.shape[1]
    after = np.full((count, draws, kinds), IMPOSSIBLE, np.int32)
    new = np.empty((2, count * draws * kinds), np.int32)
    made = 0
    for node in range(count):
        for draw in range(draws):
            situation = target[node, draw]
            if situation < 0:
                continue
            for kind in range(kinds):
                grown = child[holding[node], kind]
                if grown >= 0:
                    if index[situation, grown] < 0:
                        index[situation, grown] = first + made
                        new[0, made], new[1, made] = grown, situation
                        made += 1
                    grown = index[situation, grown]
                after[node, draw, kind] = grown
    return after, new[0, :made].copy(), new[1, :made].copy()
