"""The exact value of a split or a discard, by adding up the terms of its `expansion`.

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
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import Tokens
from .expansion import Expansion
from .families import Families
from .model import Gone, Model
from .sums import Arithmetic, Sum, unpacked

_FIRST_WORK = 1_500_000
"""How many products of terms one set of splits may take from the start."""
_LATER_WORK = 8_000_000
"""How many more it may take. These are granted a share for each sum, so that a rule which would
need far more is refused early."""


class _Terms(NamedTuple):
    """A sum, with each term as its number."""

    numbers: Array
    weights: Array
    other_hands: int
    """How many of the hands that a term's node counts were there before the sum began."""
    other_pips: int
    """The most that the cards thrown away on the way to a term add up to."""


class Branches:
    """Values the splits and discards of one model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._players = model.tables.players
        self._families = Families(self._players)
        self.family = self._families.of
        self.family_count = self._families.count
        self._arithmetic = Arithmetic(model.tables)
        self._expansions: dict[tuple[int | None, bytes], Expansion] = {}
        self._sums: dict[tuple[int, int, Expansion], _Terms] = {}
        self._term_numbers: dict[int, int] = collections.defaultdict(itertools.count().__next__)
        """Looking up a new term gives it the next number. Unlike a `Numbering`, that takes no
        Python call, so it is quick for millions of terms and safe among threads."""

    def values(self, ups: Array, moves: Array, nodes: Array, move: int, wanted: Array) -> Array:
        """By policy and place in `nodes`, the value of a split or a discard where it is `wanted`.

        A policy is a row of `moves` to follow, against one of the up-card indices `ups`. Only the
        node's own cards are taken to be gone.
        """
        model = self._model
        values = np.zeros(wanted.shape)
        wanted = wanted & (model.chance[ups] > 0)[:, None]
        if not wanted.any():
            return values
        expansion_of = self._expansions_under(moves)
        needed: Numbering[tuple[int, Expansion]] = Numbering()
        which = np.zeros(wanted.shape, np.intp)
        families = [self.family(node, move) for node in nodes.tolist()]
        for place, policy in np.argwhere(wanted.T).tolist():
            expansion = expansion_of(families[place], policy)
            which[policy, place] = needed.number((nodes.item(place), expansion))

        sums = []
        self._arithmetic.work_left = _FIRST_WORK
        for node, expansion in needed:
            self._arithmetic.work_left += _LATER_WORK // len(needed)
            if (node, move, expansion) not in self._sums:
                self._sums[node, move, expansion] = self._numbered(expansion.of(node, move), node)
            sums.append(self._sums[node, move, expansion])
        values[wanted] = self._add_up(ups, moves, sums, np.nonzero(wanted)[0], which[wanted])
        own = model.chances_of([self._players.tokens_in(node) for node in nodes.tolist()])
        return _given(values, own[ups])

    def beside(self, moves: Array, nodes: Array, others: Sequence[Tokens]) -> Array:
        """By up-card index, other hand and place in `nodes`: the value of following `moves` from
        there, when the cards of the seat's other hand are gone too."""
        model = self._model
        arithmetic = self._arithmetic
        ups = np.arange(len(moves))
        expansion_of = self._expansions_under(moves)
        arithmetic.work_left = _FIRST_WORK + _LATER_WORK
        alone: Numbering[tuple[int, tuple[tuple[int, int], ...], int]] = Numbering()
        which = np.empty((len(ups), 1, len(nodes)), np.intp)
        for up, (place, node) in itertools.product(ups.tolist(), enumerate(nodes.tolist())):
            weights, discarded = expansion_of(None, up).playing_on(node)
            which[up, 0, place] = alone.number((node, tuple(weights.items()), discarded))

        sums = []
        for cards, (node, pairs, discarded) in itertools.product(others, alone):
            gone = Sum({arithmetic.term(cards): 1})
            total = arithmetic.total([(gone, Sum(dict(pairs), discarded))])
            sums.append(self._numbered(total, node))
        which = which + len(alone) * np.arange(len(others))[:, None]
        policies = np.broadcast_to(ups[:, None, None], which.shape)
        values = self._add_up(ups, moves, sums, policies.ravel(), which.ravel(), seat_hands=2)
        own = [cards + self._players.tokens_in(node) for cards in others for node in nodes.tolist()]
        return _given(values.reshape(which.shape), model.chances_of(own).reshape(which.shape))

    def _expansions_under(self, moves: Array) -> Callable[[int | None, int], Expansion]:
        """A function from a family, or None for all, and a policy to their expansion."""
        families = self._families

        @functools.cache
        def expansion_of(family: int | None, policy: int) -> Expansion:
            nodes, chosen = families.choices(family, moves[policy])
            key = family, chosen.tobytes()
            if key not in self._expansions:
                pairs = zip(nodes.tolist(), chosen.tolist(), strict=True)
                leading = {node: move for node, move in pairs if move >= 0}
                self._expansions[key] = Expansion(self._players, self._arithmetic, leading)
            return self._expansions[key]

        return expansion_of

    def _numbered(self, total: Sum, node: int) -> _Terms:
        weights, discarded = total
        numbers = np.fromiter(map(self._term_numbers.__getitem__, weights), np.int32)
        other_hands = self._players.situation(node).hand_count - 1
        return _Terms(numbers, np.fromiter(weights.values(), float), other_hands, discarded)

    def _add_up(
        self,
        ups: Array,
        moves: Array,
        sums: list[_Terms],
        policies: Array,
        which: Array,
        seat_hands: int = 1,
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
        term = term[can_come]

        # A start is one term under one policy.
        starts, start = _distinct(policies[asked] * len(terms) + term, len(moves) * len(terms))
        policy, started = np.divmod(starts, len(terms))
        without = Gone(policy, list(gone), gone_of[started])
        worth, pips = model.start_values(ups, moves, without, node_of[started])

        # The sums take the shoe never to run out, even if every hand is as long as the longest.
        hands = np.zeros(len(which), int)
        np.maximum.at(hands, asked, self._players.hand_counts(node_of)[term])
        hands -= np.array([each.other_hands for each in sums])[which]
        other_pips = np.array([each.other_pips for each in sums])[which]
        most_pips = (hands[asked] * pips[start] + other_pips[asked]).max(initial=0)
        model.require_pips(seat_hands * most_pips)
        return np.bincount(asked, (weight * chance)[can_come] * worth[start], len(which))

    def _terms(self, numbers: Array) -> tuple[list[tuple[Tokens, int]], Array]:
        """The distinct terms that have these numbers, and by number each one's place."""
        every = list(self._term_numbers)  # In order of number, since they were added so.
        used = np.bincount(numbers).nonzero()[0]
        place_of = np.zeros(len(every), np.intp)
        place_of[used] = np.arange(len(used))
        return [unpacked(every[number]) for number in used.tolist()], place_of


def _given(values: Array, chances: Array) -> Array:
    """Every term has a hand's own cards among its cards, but a value takes those as given."""
    # Dividing by infinity gives 0 where the shoe cannot deal them.
    divided: Array = values / np.where(chances > 0, chances, np.inf)
    return divided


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
