"""The exact value of a split or a redraw, by adding up the terms of its `expansion`.

A *term* is one new hand, with some other cards gone from the shoe. An expansion writes a split as a
*sum* of terms, each with a whole-number weight. A term is worth the chance of its cards times the
value of its hand.

A sum turns only on which hands branch again, and not on the shoe or on how the others are played.
So it is built once, and serves every up-card and policy that branches alike. Different sums also
share most of their terms. So the terms of all the sums that are asked for are pooled, and each is
valued once for each policy, in one pass of the compiled loops.
"""

import collections
import functools
import itertools
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import SPLIT, PlayerGraph, Tokens
from .expansion import Begun, Expansion
from .kernels import Starts
from .model import Model
from .sums import Arithmetic, unpacked

_FIRST_WORK = 1_500_000
"""How many products of terms one set of splits may take from the start."""
_LATER_WORK = 8_000_000
"""How many more it may take. These are granted a share for each sum, so that a rule which would
need far more is refused early."""


class _Terms(NamedTuple):
    """A sum, with each term as its number, since a packed term is too long for an array."""

    numbers: Array
    weights: Array
    more_hands: int
    """How many more hands are dealt to than a term's node counts: those that are redrawn, less
    the others that the seat had already."""


class Branches:
    """Values the splits and redraws of one model.

    A *family* is the branching nodes that can lead to one another, such as the pairs of eights.
    A sum rests on the choices of its own family alone, so policies that differ elsewhere share it.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._players = players = model.tables.players
        self._begun = Begun(players)
        self.family = _families(players, list(self._begun.by_choice))
        """By node and move."""
        # Situation 0 is that of a hand as it was dealt.
        later = Numbering(node for node, _ in self.family if players.hands.situation[node])
        self._later = np.array(list(later), np.intp)
        """The branching nodes that only a split or a redraw leads to."""
        self._later_places: dict[int, list[int]] = {family: [] for family in self.family.values()}
        """By family, its places in `_later`."""
        for (node, _), family in self.family.items():
            if (place := later.find(node)) is not None:
                self._later_places[family].append(place)
        self._arithmetic = Arithmetic(model.tables)
        self._expansions: dict[tuple[int, tuple[int, ...]], Expansion] = {}
        self._sums: dict[tuple[int, int, Expansion], _Terms] = {}
        self._term_numbers: dict[int, int] = collections.defaultdict(itertools.count().__next__)
        """Looking up a new term gives it the next number. Unlike a `Numbering`, that takes no
        Python call, so it is quick for millions of terms and safe among threads."""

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
        needed, which = self._needed(moves, nodes, move, wanted)
        sums = []
        self._arithmetic.work_left = _FIRST_WORK
        for node, expansion in needed:
            self._arithmetic.work_left += _LATER_WORK // len(needed)
            sums.append(self._sum(node, move, expansion))
        values[wanted] = self._add_up(ups, moves, sums, np.nonzero(wanted)[0], which[wanted])
        # Every term has the node's own cards among its cards, but a value takes those as given.
        # Dividing by infinity gives 0 where the shoe cannot deal them.
        own = model.chances_of([self._players.tokens_in(node) for node in nodes.tolist()])[ups]
        return values / np.where(own > 0, own, np.inf)

    def _add_up(
        self, ups: Array, moves: Array, sums: list[_Terms], policies: Array, which: Array
    ) -> Array:
        """The value of each of `sums[which]`, under each of `policies`."""
        model = self._model
        numbers = np.concatenate([each.numbers for each in sums])
        terms, place_of = self._terms(numbers)
        gone: Numbering[Tokens] = Numbering()
        gone_of = np.array([gone.number(cards) for cards, _ in terms])
        node_of = np.array([node for _, node in terms], np.int32)
        tokens_in = functools.cache(self._players.tokens_in)
        chances = model.chances_of([cards + tokens_in(node) for cards, node in terms])

        # An entry is one term of one of the sums that are asked for.
        lengths = np.array([len(each.numbers) for each in sums])
        asked, entry = _ranges((lengths.cumsum() - lengths)[which], lengths[which])
        term = place_of[numbers[entry]]
        weight = np.concatenate([each.weights for each in sums])[entry]
        chance = chances[ups[policies[asked]], term]
        # A term that cannot be dealt adds nothing, and its shoe would have a negative count.
        can_come = chance > 0
        asked = asked[can_come]

        # The most hands that each sum deals to, for the check that the shoe cannot run out.
        hands = np.zeros(len(which), int)
        np.maximum.at(hands, asked, self._players.hand_counts(node_of)[term[can_come]])
        hands += np.array([each.more_hands for each in sums])[which]

        # A start is one term under one policy. Terms are sorted, so a removal's starts lie
        # together.
        keys = policies[asked] * len(terms) + term[can_come]
        starts, start = _distinct(keys, len(moves) * len(terms))
        policy, term = np.divmod(starts, len(terms))
        # Starts with the same cards gone are one removal, and so share the hands that they draw to.
        keys, removal = np.unique(policy * len(gone) + gone_of[term], return_inverse=True)
        policy, cards = np.divmod(keys, len(gone))
        removals = model.removals(ups[policy], policy, list(gone), cards)
        worth, pips = model.start_values(
            moves, removals, Starts(node_of[term], removal.astype(np.int32))
        )

        # The sums take the shoe never to run out, even if every hand is as long as the longest.
        model.require_pips((hands[asked] * pips[removal[start]]).max(initial=0))
        return np.bincount(asked, (weight * chance)[can_come] * worth[start], len(which))

    def _terms(self, numbers: Array) -> tuple[list[tuple[Tokens, int]], Array]:
        """The distinct terms that have these numbers, sorted, and by number each one's place."""
        every = list(self._term_numbers)  # In order of number, since they were added so.
        used = np.bincount(numbers).nonzero()[0].tolist()
        found = sorted([(unpacked(every[number]), number) for number in used])
        place_of = np.zeros(len(every), np.intp)
        place_of[[number for _, number in found]] = np.arange(len(found))
        return [term for term, _ in found], place_of

    def _needed(
        self, moves: Array, nodes: Array, move: int, wanted: Array
    ) -> tuple[list[tuple[int, Expansion]], Array]:
        """The distinct sums, as their nodes and expansions, and by policy and place in `nodes`
        which one applies."""
        later_moves = moves[:, self._later]
        # Whether a hand hits or stands is nothing to an expansion, so all such moves become 0.
        branching = np.where(later_moves >= SPLIT, later_moves, 0).tolist()

        @functools.cache
        def expansion(family: int, policy: int) -> Expansion:
            pattern = tuple(map(branching[policy].__getitem__, self._later_places[family]))
            return self._expansion(family, pattern)

        needed: Numbering[tuple[int, Expansion]] = Numbering()
        which = np.zeros(wanted.shape, np.intp)
        for place, policy in np.argwhere(wanted.T).tolist():
            node = nodes.item(place)
            which[policy, place] = needed.number((node, expansion(self.family[node, move], policy)))
        return list(needed), which

    def _expansion(self, family: int, pattern: tuple[int, ...]) -> Expansion:
        """`pattern` has the move of each of the family's later nodes that branches, or else 0."""
        if (family, pattern) not in self._expansions:
            nodes = self._later[self._later_places[family]].tolist()
            chosen = {node: move for node, move in zip(nodes, pattern, strict=True) if move}
            self._expansions[family, pattern] = Expansion(
                self._players, self._begun, self._arithmetic, chosen
            )
        return self._expansions[family, pattern]

    def _sum(self, node: int, move: int, expansion: Expansion) -> _Terms:
        key = node, move, expansion
        if key not in self._sums:
            weights, redraws = expansion.of(node, move)
            numbers = np.fromiter(map(self._term_numbers.__getitem__, weights), np.int32)
            more_hands = redraws - (self._players.situation(node).hand_count - 1)
            self._sums[key] = _Terms(numbers, np.fromiter(weights.values(), float), more_hands)
        return self._sums[key]


def _distinct(keys: Array, limit: int) -> tuple[Array, Array]:
    """As `np.unique` with its inverse, but faster for needing no sort. Keys are under `limit`."""
    is_used = np.zeros(limit, bool)
    is_used[keys] = True
    return is_used.nonzero()[0], (is_used.cumsum() - 1)[keys]


def _ranges(firsts: Array, lengths: Array) -> tuple[Array, Array]:
    """For some ranges laid end to end: which range each place is of, and its number there.

    Ranges from 5 and 9, of lengths 2 and 1, give [0, 0, 1] and [5, 6, 9].
    """
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) + (firsts - lengths.cumsum() + lengths)[owner]


def _families(players: PlayerGraph, choices: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Choices are of one family if they are made in, or begin, hands of the same origin.

    A hand's *origin* is the card that it was split from, and how often it was redrawn.
    """
    groups: list[set[tuple[int | None, int]]] = []
    origins = {}
    for node, move in choices:
        situations = [hand.situation for hand in players.new_hands(node, move)]
        if players.hands.situation[node]:
            situations.append(players.situation(node))
        joined = origins[node, move] = {(each.split_from, each.redrawn) for each in situations}
        # A choice that touches several groups, as a split of unequal cards does, makes them one.
        apart = [group for group in groups if group.isdisjoint(joined)]
        groups = [*apart, joined.union(*[group for group in groups if group not in apart])]
    number = {origin: place for place, group in enumerate(groups) for origin in group}
    return {choice: number[next(iter(found))] for choice, found in origins.items()}
