"""A strategy as tables, and the hands that it leads to."""

from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._tables import DRAWS, HIT, SPLIT, STAND, PlayerGraph, Tables, has_move
from ..amounts import Exact


class Policy(NamedTuple):
    """What a strategy does with every hand."""

    moves: Array
    """By up-card index and node."""
    early: Array
    """Likewise, whether the hand surrenders early."""
    insures: Array
    """Likewise, whether a hand that has not surrendered takes all the insurance that it may."""
    raises: dict[int, Exact]
    """For the nodes of the first cards that raise, what they add, as a multiple of the bet."""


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

    def draw(nodes: Array, policy: Policy) -> None:
        up, place = np.nonzero(reached[:, nodes] & (policy.moves[:, nodes] < DRAWS))
        after = players.after(nodes[place], policy.moves[up, nodes[place]])
        # Node 0 stands in for a bust, and is reached already.
        reached[up[:, None], np.maximum(after, 0)] = True

    always_early = np.all([policy.early for policy in policies], axis=0)
    followed = np.zeros_like(reached)
    # Splits and redraws lead back to hands of under two cards, so go round until none is new.
    while True:
        draw(levels[0], policies[0])
        draw(levels[1], policies[0])
        reached &= ~always_early
        new = reached & ~followed
        if not new.any():
            break
        followed |= new
        for policy in policies:
            for up, node in np.argwhere(new & (policy.moves >= SPLIT)).tolist():
                reached[up, players.starts_after(node, int(policy.moves[up, node]))] = True
    # Draws lead only to longer hands, so one pass finds the rest.
    for level in levels[2:]:
        for policy in policies:
            draw(level, policy)
    return reached
