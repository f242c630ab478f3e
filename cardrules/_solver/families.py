"""Which of a policy's choices a split's sum rests on.

A move *leads* if it is a split, or if the hand may come to one after it. A node's *origin* is the
card that it was split from, with the house actions that it has taken. A *family* is the origins
that can lead to one another, such as all that come of splitting eights. A sum rests only on the
leading moves of its own family, so policies that differ elsewhere share it.
"""

from collections.abc import Hashable

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import SPLIT, PlayerGraph, Situation, has_move

_AS_DEALT = None, 0, ()
"""The origin that a round begins in. No later hand has it, so it joins no family to another."""


class Families:
    """The families of one graph, numbered from 0 up to `count`."""

    def __init__(self, players: PlayerGraph) -> None:
        self._players = players
        self._leads = _leading_moves(players)
        self._nodes = np.unique(np.flatnonzero(self._leads) // len(players.actions))
        self._origins = origins = Numbering[Hashable]()
        self._origin = np.array(list(map(self._origin_of, players.situations)))
        """By situation."""

        root = list(range(len(origins)))
        for joined in self._joins():
            roots = {root[origin] for origin in joined if origins[origin] != _AS_DEALT}
            root = [min(roots) if each in roots else each for each in root]
        self._family = np.unique(root, return_inverse=True)[1]
        """By origin."""
        self.count = int(self._family.max()) + 1
        family = self._family[self._origin[players.hands.situation[self._nodes]]]
        self._members = {each: self._nodes[family == each] for each in range(self.count)}

    def _origin_of(self, situation: Situation) -> int:
        history = situation.history
        return self._origins.number((history.split_from, history.redrawn, history.taken))

    def _joins(self) -> list[list[int]]:
        """Sets of origins, each of a move that is made in one and begins hands in the others."""
        players = self._players
        situation = players.hands.situation
        joins = set()
        for node in np.flatnonzero(self._leads[:, SPLIT]).tolist():
            first, second = players.new_hands(node)
            situations = players.situation(node), first.situation, second.situation
            joins.add(frozenset(map(self._origin_of, situations)))
        for move, house in players.house_moves.items():
            nodes = np.flatnonzero(self._leads[:, move])
            pairs = self._origin[[situation[nodes], situation[house.target[nodes]]]]
            joins.update(map(frozenset, pairs.T.tolist()))
        return list(map(list, joins))

    def of(self, node: int, move: int) -> int:
        """The family of the hands that a split or a house move begins."""
        players = self._players
        if move == SPLIT:
            situation = players.new_hands(node)[0].situation
        else:
            situation = players.situation(players.house_moves[move].target.item(node))
        return int(self._family[self._origin_of(situation)])

    def choices(self, family: int | None, moves: Array) -> tuple[Array, Array]:
        """The nodes of a family, or of all, that may lead, and by policy each one's move if it
        does, or -1."""
        nodes = self._nodes if family is None else self._members[family]
        chosen = moves[:, nodes]
        return nodes, np.where(self._leads[nodes, chosen], chosen, -1)


def _leading_moves(players: PlayerGraph) -> Array:
    """By node and move."""
    leads = np.zeros((len(players), len(players.actions)), bool)
    leads[:, SPLIT] = has_move(players.ever_legal, SPLIT)
    # Only a discard can take a hand of over two cards back to a split.
    has_discards = any(house.action.discards for house in players.house_moves.values())
    nodes = slice(len(players) if has_discards else np.searchsorted(players.size, 3))
    drawing, draws = np.nonzero(players.target[nodes] >= 0)
    children = players.after(drawing, draws)
    may_lead = np.zeros(len(players) + 2, bool)  # The spare places are for negative nodes.
    count = -1
    while count < (count := int(np.count_nonzero(leads))):
        may_lead[nodes] = leads[nodes].any(axis=1)
        leads[drawing, draws] = may_lead.take(children).any(axis=1)
        for move, house in players.house_moves.items():
            leads[:, move] = may_lead[house.target]
    return leads
