"""The tables, laid out as the arrays that the compiled loops take."""

from typing import NamedTuple

import numpy as np

from ..jit import Array
from ..tables import PlayerGraph, Tables
from .kernels import VARIES, Graph, Nets


class Labels(NamedTuple):
    """The dealer's labels, and what hands net against them."""

    of_node: Array
    """By the dealer's node, the labels that count it, with -1 for none."""
    nets: Nets
    peeked: Array
    """By opening hand and label, the net of the rounds that the peek ends."""


def graph_of(players: PlayerGraph) -> Graph:
    summaries = players.summaries
    bounds = summaries.classes.bounds
    common_child = summaries.child
    varies = np.zeros(len(summaries), bool)
    if len(summaries.classes) > len(bounds) - 1:
        lowest = np.minimum.reduceat(summaries.child, bounds[:-1], axis=1)
        highest = np.maximum.reduceat(summaries.child, bounds[:-1], axis=1)
        common_child = np.where(lowest == highest, lowest, np.int32(VARIES))
        varies = (lowest != highest).any(axis=1)
    return Graph(
        summary=players.hands.summary,
        situation=players.hands.situation,
        target=players.target,
        node=players.index,
        child=summaries.child,
        common_child=np.ascontiguousarray(common_child),
        varies=varies,
        pips=summaries.hard_total,
        counts=summaries.counts,
        held=summaries.held(np.arange(len(summaries))),
        bounds=bounds,
    )


def labels_of(tables: Tables) -> Labels:
    """A label for each column of the payoffs, and before the peeked ones, one for a natural."""
    players = tables.players
    dealers = tables.dealers
    played = tables.played
    naturals = tables.naturals
    peeked = tables.peeked
    natural_label = played.table.shape[1] + naturals.table.shape[1]
    first_labels = (0, played.table.shape[1], natural_label + 1)
    width = natural_label + 1 + peeked.table.shape[1]

    standing = np.zeros((1, width))  # Row 0 is for hands that are never settled.
    rows = []
    labels = []
    for payoffs, first in zip((played, naturals, peeked), first_labels, strict=True):
        block = np.zeros((len(payoffs.table), width))
        block[:, first : first + payoffs.table.shape[1]] = payoffs.nets
        rows.append(np.where(payoffs.row < 0, 0, payoffs.row + len(standing)))
        labels.append(np.where(payoffs.column < 0, -1, payoffs.column + first))
        standing = np.vstack([standing, block])
    labels.append(np.where(dealers.has_natural & ~tables.ends_round, natural_label, -1))

    # The commonest ending, usually a bust, has whatever chance the others leave. So its label moves
    # to the up-cards, whose chance is 1, and the other nets are measured from its own.
    if played.table.size:
        commonest = np.bincount(labels[0][labels[0] >= 0]).argmax()
        others = [*range(commonest), *range(commonest + 1, first_labels[1])]
        others += range(natural_label + 1, width)
        standing[:, others] -= standing[:, [commonest]]
        labels[0][labels[0] == commonest] = -1
        labels.append(np.where(dealers.size == dealers.shown, commonest, -1))

    late = [[float(verdict.net) for verdict in pair] for pair in players.late_verdicts]
    nets = Nets(
        row=(rows[0] + rows[1]).astype(np.int32),
        standing=standing,
        natural_label=natural_label,
        busting=np.array([float(verdict.net) for verdict in players.bust_verdicts]),
        surrendering=np.array([*late, [0.0, 0.0]])[players.late_surrender],
    )
    return Labels(np.stack(labels, axis=1), nets, standing[rows[2][players.openings]])
