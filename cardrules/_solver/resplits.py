"""Choosing which split hands split again.

A resplit's *gain* is how much more it is worth than playing on, with no other card gone. A clear
gain or loss settles the choice. For a close one, the other cards that the split has taken out may
turn the scale. So a few *plans*, each a set of nodes that resplit, are valued exactly, and each
family keeps its best against each up-card index.
"""

import numpy as np

from .._numeric.jit import Array
from .._tables import SPLIT, has_move
from .branches import Branches
from .kernels import EQUAL
from .model import Model

_CLOSE = 6
"""Over the cards in the shoe, about the most that a split's other cards change a resplit's gain."""
_MOST_LIMITS_TRIED = 5


class Resplits:
    """`firsts` are the nodes of a seat's first split, and `again` those that may split again."""

    def __init__(self, model: Model, branches: Branches, firsts: Array, again: Array) -> None:
        self._model = model
        self._branches = branches
        self._players = players = model.tables.players
        self._firsts = firsts
        self._again = again
        self._hand_counts = players.hand_counts(again)
        self._margin = _CLOSE / model.size
        self._legal = has_move(players.legal[:, firsts], SPLIT)

        family = model.sums.families.of
        self._first_family = np.array([family(node, SPLIT) for node in firsts.tolist()], int)
        self._again_family = np.array([family(node, SPLIT) for node in again.tolist()], int)
        # A product with one of these adds up a row of nodes by family, or asks if any is true.
        families = np.arange(model.sums.families.count)
        self._of_first = self._first_family[:, None] == families
        self._of_again = self._again_family[:, None] == families

    def choose(self, moves: Array, gains: Array, *, splitting: Array, otherwise: Array) -> Array:
        """Write the resplits into `moves`, and return the values of the first splits after that.

        `splitting` has those values with no resplit, and `otherwise` those of not splitting.
        """
        again = self._again
        is_close = self._is_close(gains, splitting - otherwise)
        plans = self._plans(gains)
        is_tried = self._to_try(plans, is_close)
        playing = moves[:, again]
        planned = np.where(plans, SPLIT, playing)
        wanted = self._legal & is_tried[:, :, self._first_family]

        tried, ups = np.nonzero(is_tried.any(axis=2))
        # Each plan and up-card index is a policy of its own, so that one pass values them all.
        trials = moves[ups]
        trials[:, again] = planned[tried, ups]
        values = np.zeros(wanted.shape)
        values[tried, ups] = self._branches.values(
            ups, trials, self._firsts, SPLIT, wanted[tried, ups]
        )

        for plan in sorted(set(tried.tolist())):
            # A clear choice takes its one plan. A close one takes a plan only if that is better.
            kept = is_tried[plan]
            if is_close.any():
                is_better = self._worth(values[plan], otherwise) > self._worth(splitting, otherwise)
                kept = kept & (is_better | ~is_close)
            splitting = np.where(
                wanted[plan] & kept[:, self._first_family], values[plan], splitting
            )
            playing = np.where(kept[:, self._again_family], planned[plan], playing)
        moves[:, again] = playing
        return splitting

    def _is_close(self, gains: Array, first_gains: Array) -> Array:
        """By up-card index and family: whether a resplit is close, and the first split may pay."""
        # At each count of hands, at most so many are dealt the card that makes a node.
        nodes = self._again.tolist()
        cards = [(token,) for node in nodes for token in self._players.tokens_in(node)]
        chances = self._model.chances_of(cards).reshape(*gains.shape, 2).max(axis=2)
        at_most = self._hand_counts * chances * np.maximum(gains + self._margin, 0)
        hoped_for = (at_most @ self._of_again)[:, self._first_family]
        may_pay = (self._legal & (first_gains + hoped_for > 0)) @ self._of_first
        is_close: Array = (np.abs(gains) < self._margin) @ self._of_again
        # A model that is not exact gives no figure, so it is spared the trials.
        is_close &= may_pay & self._model.exact
        return is_close

    def _plans(self, gains: Array) -> Array:
        """By plan, up-card index and node: those that gain or nearly do, and each up to fewer
        hands. The first plan is that of a clear choice."""
        most = self._players.most_hands
        limits = (most, *range(3, min(most, _MOST_LIMITS_TRIED + 1)))
        return np.array(
            [
                (gains > least_gain) & (self._hand_counts < limit)
                for limit in limits
                for least_gain in (EQUAL, -self._margin)
            ]
        )

    def _to_try(self, plans: Array, is_close: Array) -> Array:
        """By plan, up-card index and family: whether it resplits, as no earlier plan does."""
        is_tried: Array = plans @ self._of_again
        for plan in range(1, len(plans)):
            differs = (plans[:plan] != plans[plan]) @ self._of_again
            is_tried[plan] &= is_close & differs.all(axis=0)
        return is_tried

    def _worth(self, splitting: Array, otherwise: Array) -> Array:
        """By up-card index and family, what the hands that may split add to the round's value."""
        best = np.where(self._legal, np.maximum(splitting, otherwise), 0)
        worth: Array = (self._model.chances_of_hands(self._firsts) * best) @ self._of_first
        return worth
