"""The tables, laid out as the arrays that the compiled loops take."""

from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._tables import BUST, DRAWS, REDRAW, PlayerGraph, Tables
from .kernels import ByClass, Graph, Nets


class Labels(NamedTuple):
    """The dealer's labels, and what hands net against them."""

    of_node: Array
    """By the dealer's node, the labels that count it, with -1 for none."""
    nets: Nets
    peeked: Array
    """By opening hand and label, the net of the rounds that the peek ends."""


def graph_of(tables: Tables) -> tuple[Graph, ByClass | None]:
    players = tables.players
    summaries = players.summaries
    classes = summaries.classes
    firsts = classes.bounds[:-1]
    child = summaries.child
    varies: Array = np.zeros((0, 0), bool)
    if len(classes) > len(firsts):
        of_first = child.take(firsts, axis=1)
        rows, cards = np.nonzero(child != of_first.take(classes.denomination, axis=1))
        varies = np.zeros(of_first.shape, bool)
        varies[rows, classes.denomination[cards]] = True
        child = np.where(varies, BUST, of_first)
    graph = Graph(
        summary=players.hands.summary,
        situation=players.hands.situation,
        target=players.target,
        after=_after_draws(players, child),
        pips=summaries.hard_total,
        counts=summaries.counts,
        top_value=int(classes.value.max()),
    )
    if not varies.any():
        return graph, None
    any_varies = np.asarray(varies.any(axis=1))
    return graph, ByClass(
        varies=varies,
        any_varies=any_varies,
        is_needed=_needing_classes(players, any_varies, graph.after),
        child=summaries.child,
        node=players.index,
        held=summaries.held(np.arange(len(summaries))),
        denomination=classes.denomination,
        bounds=classes.bounds,
    )


def _after_draws(players: PlayerGraph, child: Array) -> Array:
    """`child` is by summary and denomination."""
    # Only the rows of legal draws are written, and the others then take no memory.
    after = np.zeros((DRAWS, len(players), child.shape[1]), np.uint32)
    for move in range(DRAWS):
        nodes = np.flatnonzero(players.target[:, move] >= 0)
        drawn = child.take(players.hands.summary[nodes], axis=0)
        found = players.nodes_at(players.target[nodes, move, None], drawn)
        after[move, nodes] = np.where(found < 0, len(players), found)
    return after


def _needing_classes(players: PlayerGraph, any_varies: Array, after: Array) -> Array:
    """The hands that may draw a card whose class matters, now or later, or make a house move."""
    draws = players.target >= 0
    needs = np.zeros(len(players) + 1, bool)
    needs[:-1] = any_varies[players.hands.summary] & draws.any(axis=1)
    needs[:-1] |= players.ever_legal >> REDRAW > 0
    for size in reversed(range(players.size[needs[:-1]].max(initial=0))):
        nodes = slice(*np.searchsorted(players.size, [size, size + 1]))
        needs[nodes] |= (needs[after[:, nodes]].any(axis=2) & draws[nodes].T).any(axis=0)
    return needs


def labels_of(tables: Tables) -> Labels:
    """The payoffs' columns become labels, with one for a natural before those of the peek."""
    players = tables.players
    dealers = tables.dealers
    played = tables.played
    naturals = tables.naturals
    peeked = tables.peeked

    # The commonest ending, usually a bust, has whatever chance the others leave.
    counts = np.bincount(played.column[played.column >= 0], minlength=1)
    others = np.flatnonzero(np.arange(played.table.shape[1]) != counts.argmax())
    played_label = np.full(len(counts) + 1, -1)
    played_label[others] = np.arange(len(others))
    natural_label = len(others) + naturals.table.shape[1]
    width = natural_label + 1 + peeked.table.shape[1]
    labels = [
        played_label[played.column],
        _moved_up(naturals.column, len(others)),
        np.where(dealers.has_natural & ~tables.ends_round, natural_label, -1),
        _moved_up(peeked.column, natural_label + 1),
    ]

    # Row 0 is for hands that are never settled.
    first_natural = 1 + len(played.table)
    standing = np.zeros((first_natural + len(naturals.table), width))
    commonest = np.zeros(len(standing))
    if played.table.size:
        commonest[1:first_natural] = played.nets[:, counts.argmax()]
        standing[1:first_natural, : len(others)] = played.nets[:, others]
    # Every ending is first taken for the commonest, so a label holds only the difference. A round
    # that the peek ends must count as 0, so its labels take the commonest net off again.
    standing[:, : len(others)] -= commonest[:, None]
    standing[:, natural_label + 1 :] -= commonest[:, None]
    standing[first_natural:, len(others) : natural_label] = naturals.nets
    row = np.where(naturals.row < 0, played.row + 1, naturals.row + first_natural)

    at_peek = np.zeros((len(players.openings), width))
    if peeked.table.size:
        at_peek[:, natural_label + 1 :] = peeked.nets[peeked.row[players.openings]]

    late = [[float(verdict.net) for verdict in pair] for pair in players.late_verdicts]
    nets = Nets(
        row=row.astype(np.int32),
        standing=standing,
        commonest=commonest,
        natural_label=natural_label,
        busting=np.array([float(verdict.net) for verdict in players.bust_verdicts]),
        surrendering=np.array([*late, [0.0, 0.0]])[players.late_surrender],
    )
    return Labels(np.stack(labels, axis=1), nets, at_peek)


def _moved_up(columns: Array, first: int) -> Array:
    """The labels of some columns, from `first` up. -1 stays as it is."""
    return np.where(columns < 0, -1, columns + first)
