"""The exact value of a split or a redraw, by adding up the terms of its `expansion`."""

import functools
import itertools

import numpy as np

from ..jit import Array
from ..numbering import Numbering
from ..tables import SPLIT, PlayerGraph, Tokens
from .expansion import Begun, Expansion, Sum, Work
from .kernels import Starts
from .model import Model


class Branches:
    """Values the splits and redraws of one model.

    A *family* is the branching nodes that can lead to one another, such as the pairs of eights.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._players = players = model.tables.players
        self._begun = Begun(players)
        self.family = _families(players, list(self._begun.by_choice))
        """By node and move."""
        later = Numbering(node for node, _ in self.family if players.hands.situation[node])
        self._later = np.array(list(later), np.intp)
        """The branching nodes that only a split or a redraw leads to."""
        self._later_places: dict[int, list[int]] = {family: [] for family in self.family.values()}
        """By family, its places in `_later`."""
        for (node, _), family in self.family.items():
            if (place := later.find(node)) is not None:
                self._later_places[family].append(place)
        self._expansions: dict[tuple[int, tuple[int, ...]], Expansion] = {}
        self._work = Work(model.tables)

    def values(self, ups: Array, moves: Array, nodes: Array, move: int, wanted: Array) -> Array:
        """By policy and place in `nodes`, the value of branching where it is `wanted`.

        A policy is a row of `moves` to follow, against one of the up-card indices `ups`. Only the
        node's own cards are taken to be gone.
        """
        model = self._model
        values = np.zeros(wanted.shape)
        wanted = wanted & (model.chance[ups] > 0)[:, None]
        if not wanted.any():
            return values
        self._work.done = 0
        sums, which = self._sums(moves, nodes, move, wanted)
        values[wanted] = self._add_up(ups, moves, sums, np.nonzero(wanted)[0], which[wanted])
        own = model.chances_of([self._players.tokens_in(node) for node in nodes.tolist()])[ups]
        return values / np.where(own > 0, own, np.inf)

    def _add_up(
        self, ups: Array, moves: Array, sums: list[Sum], policies: Array, which: Array
    ) -> Array:
        """The value of each of `sums[which]`, under each of `policies`."""
        model = self._model
        terms = sorted({term for each in sums for term in each.terms})
        place_of = {term: place for place, term in enumerate(terms)}
        gone: Numbering[Tokens] = Numbering()
        gone_of = np.array([gone.number(cards) for cards, _ in terms])
        node_of = np.array([node for _, node in terms], np.int32)
        tokens_in = functools.cache(self._players.tokens_in)
        chances = model.chances_of([cards + tokens_in(node) for cards, node in terms])

        # An entry is one term of one of the sums that are asked for.
        lengths = np.array([len(each.terms) for each in sums])
        asked, entry = _ranges((lengths.cumsum() - lengths)[which], lengths[which])
        term = np.array([place_of[term] for each in sums for term in each.terms])[entry]
        weight = np.array([weight for each in sums for weight in each.terms.values()])[entry]
        chance = chances[ups[policies[asked]], term]
        can_come = chance > 0
        asked = asked[can_come]

        # A start is one term under one policy. Terms are sorted, so a case's starts lie together.
        keys = policies[asked] * len(terms) + term[can_come]
        starts, start = np.unique(keys, return_inverse=True)
        policy, term = np.divmod(starts, len(terms))
        keys, case = np.unique(policy * len(gone) + gone_of[term], return_inverse=True)
        policy, cards = np.divmod(keys, len(gone))
        cases = model.cases(ups[policy], policy, list(gone), cards)
        worth, pips = model.start_values(moves, cases, Starts(node_of[term], case.astype(np.int32)))

        hands = np.array([each.hands for each in sums])[which[asked]]
        model.require_pips((hands * pips[case[start]]).max(initial=0))
        return np.bincount(asked, (weight * chance)[can_come] * worth[start], len(which))

    def _sums(
        self, moves: Array, nodes: Array, move: int, wanted: Array
    ) -> tuple[list[Sum], Array]:
        """The distinct sums, and by policy and place in `nodes` which one applies."""
        sums: list[Sum] = []
        which = np.zeros(wanted.shape, np.intp)
        later_moves = moves[:, self._later]
        branching = np.where(later_moves >= SPLIT, later_moves, 0).tolist()
        is_wanted = wanted.T.tolist()
        for place, node in enumerate(nodes.tolist()):
            family = self.family[node, move]
            later = self._later_places[family]
            numbers: dict[tuple[int, ...], int] = {}
            for policy in itertools.compress(itertools.count(), is_wanted[place]):
                pattern = tuple(map(branching[policy].__getitem__, later))
                if pattern not in numbers:
                    numbers[pattern] = len(sums)
                    sums.append(self._expansion(family, pattern).of(node, move))
                which[policy, place] = numbers[pattern]
        return sums, which

    def _expansion(self, family: int, pattern: tuple[int, ...]) -> Expansion:
        """`pattern` has the move of each of the family's later nodes that branches, or else 0."""
        if (family, pattern) not in self._expansions:
            nodes = self._later[self._later_places[family]].tolist()
            chosen = {node: move for node, move in zip(nodes, pattern, strict=True) if move}
            self._expansions[family, pattern] = Expansion(
                self._players, self._begun, self._work, chosen
            )
        return self._expansions[family, pattern]


def _ranges(firsts: Array, lengths: Array) -> tuple[Array, Array]:
    """For some ranges laid end to end: which range each place is of, and its number there."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) + (firsts - lengths.cumsum() + lengths)[owner]


def _families(players: PlayerGraph, choices: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Choices are of one family if they are made in, or begin, hands of the same origin."""
    groups: list[set[tuple[int | None, int]]] = []
    origins = {}
    for node, move in choices:
        situations = [hand.situation for hand in players.new_hands(node, move)]
        if players.hands.situation[node]:
            situations.append(players.situation(node))
        joined = origins[node, move] = {(each.split_from, each.redrawn) for each in situations}
        apart = [group for group in groups if group.isdisjoint(joined)]
        groups = [*apart, joined.union(*[group for group in groups if group not in apart])]
    number = {origin: place for place, group in enumerate(groups) for origin in group}
    return {choice: number[next(iter(found))] for choice, found in origins.items()}
