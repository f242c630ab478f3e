"""A strategy as tables, and the hands that it leads to."""

from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._tables import DRAWS, HIT, SPLIT, STAND, PlayerGraph, Tables, has_move
from ..amounts import Exact

Raises = dict[tuple[int, int], Exact]
"""By up-card index and the node of the cards dealt so far, what a hand adds, as a multiple of its
bet. Up-cards that are not yet shown must all have the same."""


class Policy(NamedTuple):
    """What a strategy does with every hand."""

    moves: Array
    """By up-card index and node."""
    early: Array
    """Likewise, whether the hand surrenders early."""
    insures: Array
    """Likewise, whether a hand that has not surrendered takes all the insurance that it may."""
    raises: tuple[Raises, ...]
    """For each `Raise` of the deal."""
    pairs: "PairChoices | None" = None
    """With two hands a seat, in place of `insures` and `raises`. Without it, such a seat never
    switches, and goes by its first hand."""


class PairChoices(NamedTuple):
    """By up-card index, and each hand's number among the `Deals`, as it was dealt."""

    switches: Array
    insures: Array
    raises: tuple[Array, ...]
    """What each `Raise` adds, as a multiple of the bet."""


def forced_moves(players: PlayerGraph) -> Array:
    """By up-card index and node, the move of a hand that has no choice."""
    return np.where(has_move(players.legal, HIT), HIT, STAND).astype(np.int8)


def reached_nodes(tables: Tables, *policies: Policy) -> Array:
    """By up-card index and node, whether a hand may come to make its move there.

    At each decision, the hand may follow any of the policies.
    """
    players = tables.players
    reached = np.zeros(players.legal.shape, bool)
    reached[tables.goes_on, 0] = True
    levels = [np.flatnonzero(players.size == size) for size in range(players.size[-1] + 1)]
    deal = tables.game.referee.deal
    never_plays = np.all([policy.early for policy in policies], axis=0)

    def follow(nodes: Array, policy: Policy) -> None:
        ups, places = np.nonzero(reached[:, nodes] & ~never_plays[:, nodes])
        nodes = nodes[places]
        moves = policy.moves[ups, nodes]
        draws = moves < DRAWS
        # Node 0 stands in for a bust, and is reached already.
        reached[ups[draws, None], np.maximum(players.after(nodes[draws], moves[draws]), 0)] = True
        for up, node in zip(ups[moves == SPLIT], nodes[moves == SPLIT].tolist(), strict=True):
            reached[up, players.starts_after(node)] = True
        for move, house in players.house_moves.items():
            reached[ups[moves == move], np.maximum(house.target[nodes[moves == move]], 0)] = True

    # A split or a house move leads to a hand that is no longer, whose size is then done again.
    size = 0
    while size < len(levels):
        done = slice(levels[size].max(initial=0) + 1)
        before = reached[:, done].copy()
        if size == deal.seat_cards and deal.has_switch:
            reached[:, players.switched(players.openings)] |= reached[:, players.openings]
        for policy in policies:
            follow(levels[size], policy)
        new = np.flatnonzero((reached[:, done] & ~before).any(axis=0))
        size = players.size.item(new[0]) if len(new) else size + 1
    reached &= ~never_plays
    return reached
