"""About how often each hand comes up, for weighing the hands of one cell against one another."""

import numpy as np

from ..._numeric.jit import Array
from ..._solver import Evaluation
from ..._solver.kernels import propagate_reach
from ..._tables import SPLIT, STAND, has_move
from ..offers import hands_at
from .offer_values import by_hand, switches_of

STRAY = 1e-6
"""The weight of a move that the strategy does not make, so that every cell has some hands."""


def node_weights(evaluation: Evaluation) -> Array:
    """By up-card index and node. Each hand's weight is multiplied by its bet, with any raises.

    Only a hand's first split is followed.
    """
    model = evaluation.model
    policy = evaluation.policy
    players = model.tables.players
    classes = model.tables.classes
    shares = classes.shares(model.counts)
    moves = np.where(policy.early, STAND, policy.moves)

    # Each pass follows some hands through their draws, and leaves the next those that they begin.
    weights = np.zeros(policy.moves.shape)
    mass = _as_play_begins(evaluation)
    while mass.any():
        for up, row in enumerate(mass):
            propagate_reach(
                model.graph,
                players.summaries.child,
                players.index,
                model.shoes[up],
                classes.denomination,
                shares,
                moves[up],
                STRAY,
                row,
            )
        weights += mass
        mass = _begun_by(evaluation, mass)
    return weights


def _as_play_begins(evaluation: Evaluation) -> Array:
    deals = evaluation.deals
    end = len(deals.deal.steps)
    hands = hands_at(deals, end, switches_of(evaluation))
    return by_hand(evaluation, hands, evaluation.deal.stakes_at(end))


def _begun_by(evaluation: Evaluation, mass: Array) -> Array:
    """The mass of the hands that splits and house moves begin."""
    players = evaluation.model.tables.players
    begun = np.zeros_like(mass)

    def making(move: int, nodes: Array) -> Array:
        legal = has_move(players.legal[:, nodes], move)
        made: Array = mass[:, nodes] * ((evaluation.policy.moves[:, nodes] == move) + STRAY * legal)
        return made

    splitting = np.flatnonzero(has_move(players.ever_legal, SPLIT) & mass.any(axis=0))
    splitting = splitting[players.hand_counts(splitting) == 1]
    for node, share in zip(splitting.tolist(), making(SPLIT, splitting).T, strict=True):
        for new in players.new_hands(node):
            begun[:, players.starts(new, 2)[0]] += share
    for move, house in players.house_moves.items():
        nodes = np.flatnonzero(house.target >= 0)
        np.add.at(begun.T, house.target[nodes], making(move, nodes).T)
    return begun
