"""Every hand that the dealer can come to hold."""

import numpy as np

from ...hooks import Tier
from ..jit import Array, compiled
from .card_classes import IMPOSSIBLE, Holdings
from .compositions import shapes
from .domains import DealerHands, ShownCards
from .graph import grow
from .queries import Among
from .rulings import Questions


class DealerGraph:
    """A node is a shape and the values that it began with. `after[node, value]` follows a card.

    The first nodes are the `leads` themselves: the first card, or both if both are shown.
    """

    def __init__(self, ask: Questions, holdings: Holdings, shown: ShownCards) -> None:
        universe = shapes()
        child = np.where(holdings.possible[universe.child], universe.child, IMPOSSIBLE)
        hidden = not shown.starts[0]
        firsts: list[tuple[int, ...]] = [(v + 1,) for v in range(10) if child[0, v] >= 0]
        leads = firsts if hidden else shown.starts
        shape = np.zeros(len(leads), np.int32)
        for values in zip(*leads, strict=True):
            shape = child[shape, np.array(values) - 1]
        lead = np.arange(len(leads), dtype=np.int32)
        index = np.full((len(leads), len(universe.size)), -1, np.int32)

        levels, nodes, size = [], len(leads), len(leads[0])
        while len(shape):
            draws = np.ones(len(shape), np.int64)
            if size >= 2:
                hands = DealerHands(holdings, shape, leads, lead)
                draws = ask.dealer_draws.column(len(shape), Among(hands, hands.all))
            target = np.where(draws, lead, -1)[:, None]
            after, next_shape, next_lead = grow(shape, target, child, index, nodes)
            levels.append((shape, lead, draws, after[:, 0]))
            shape, lead, nodes, size = next_shape, next_lead, nodes + len(next_shape), size + 1

        shape, lead, draws, self.after = map(np.concatenate, zip(*levels, strict=True))
        self.hands = DealerHands(holdings, shape, leads, lead)
        self.draws = draws.astype(bool)
        self.size = universe.size[shape]
        self.most_pips = int(universe.hard[shape[self.draws | (self.size == 2)]].max())
        """The most that the dealer can hold, with aces as 1, while anyone still needs a card."""
        self.start = np.zeros_like(lead) if hidden else lead
        """The up-cards that each node belongs to."""
        self.shown = len(shown.starts[0])
        ranked = Among(self.hands, np.flatnonzero(self.size >= 2))
        self.tier = ask.tier.column(len(shape), ranked)
        self.has_natural = (self.size == 2) & (self.tier == Tier.NATURAL)

    def program(self, labels: Array) -> tuple[Array, Array]:
        """Steps that add up the chance of each label, and where each start's steps begin.

        `labels[node]` lists the labels that count a node, with -1 for none. Every ordering of a
        node's cards is as likely as any other, so a step follows just one, and weighs it by their
        number. A step is (depth, value, earlier cards of that value, label, orderings).
        """
        lead_value = np.array([lead[0] - 1 for lead in self.hands.leads])
        return _program(self.after, labels, self.start, lead_value, self.shown > 0)


@compiled
def _program(
    after: Array, labels: Array, start: Array, lead_value: Array, shown: bool
) -> tuple[Array, Array]:
    count, leads = len(after), len(lead_value)
    orderings = np.zeros(count, np.int64)
    orderings[:leads] = 1
    for node in range(count):
        for child in after[node]:
            if child >= 0:
                orderings[child] += orderings[node]

    steps = np.empty((count * (labels.shape[1] + 1), 5), np.int64)
    bounds = np.zeros(start.max() + 2, np.int64)
    seen = np.zeros(count, np.bool_)
    path = np.zeros(32, np.int64)
    made = 0
    for lead in range(leads):
        pending = [(lead, 0 if shown else 1, lead_value[lead])]
        while pending:
            node, depth, value = pending.pop()
            path[depth] = value
            earlier = 0
            for drawn in range(1, depth):
                earlier += path[drawn] == value
            for label in labels[node]:
                if label >= 0:
                    steps[made] = depth, value, earlier, label, orderings[node]
                    made += 1
            waiting = len(pending)
            for next_value in range(10):
                child = int(after[node, next_value])
                if child >= 0 and not seen[child]:
                    seen[child] = True
                    pending.append((child, depth + 1, next_value))
            if depth and len(pending) > waiting:
                steps[made] = depth, value, earlier, -1, 0
                made += 1
        bounds[start[lead] + 1] = made
    return steps[:made], bounds
