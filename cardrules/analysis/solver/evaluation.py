"""What a strategy is worth, and the best one."""

import numpy as np

from ..jit import Array
from ..tables.player_graph import SPLIT
from .kernels import sweep
from .model import Model, Policy
from .splits import split_values


class Valuation:
    """A policy's values in a model. With no policy it finds best play, which analysts call CDZ-.

    `playing` and `splitting` are by start and opening hand, and leave out early surrender.
    """

    def __init__(self, model: Model, policy: Policy | None = None) -> None:
        players = model.tables.players
        openings = players.openings
        may_split = players.legal >> SPLIT & 1 == 1
        self.model, choose = model, policy is None
        self.policy = policy = policy or Policy(
            np.empty(may_split.shape, np.int8), may_split.copy(), np.zeros_like(may_split)
        )
        self.playing = np.array(
            [self._sweep(up, choose)[0][openings] for up in range(len(model.chance))]
        )

        self.splitting = np.full(self.playing.shape, -np.inf)
        pairs = openings[may_split[:, openings].any(axis=0)]
        for pair, worth in split_values(model, policy, pairs.tolist()).items():
            self.splitting[:, pair - openings[0]] = np.where(may_split[:, pair], worth, -np.inf)
        if choose:
            policy.splits[:, openings] = self.splitting > self.playing + 1e-12

        self.staying = np.where(policy.splits[:, openings], self.splitting, self.playing)
        """The value of each opening hand that does not surrender early, over all rounds."""
        self.staying += model.peeked
        leaving = model.graph.surrender_net[openings]
        if choose:
            policy.early[:, openings] = players.early[:, openings] & (leaving > self.staying)
        net = np.where(policy.early[:, openings], leaving, self.staying)
        self.house_edge = 0 - float((model.dealt * net).sum())  # Negating would give -0.0.

    def action_values(self, up: int) -> Array:
        """By node, the value of each action but a split, with the policy followed after it."""
        return self._sweep(up, choose=False)[1]

    def _sweep(self, up: int, choose: bool) -> tuple[Array, Array]:
        model, players = self.model, self.model.tables.players
        return sweep(
            model.graph,
            model.card_chances(up),
            players.hands.all,
            players.legal[up],
            model.stand[up],
            model.alive[up],
            self.policy.play[up],
            choose,
        )
