"""The exact value of a split or a discard, by adding up the terms of its `expansion`.

A *term* is one new hand, with some other cards gone from the shoe. An expansion writes a split as a
*sum* of terms, each with a whole-number weight. A term is worth the chance of its cards times the
value of its hand.

The terms of all the sums that are asked for are pooled, and each is valued once for each policy, in
one pass of the compiled loops.
"""

import functools
from collections.abc import Sequence

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering, distinct_keys
from .._tables import Tokens
from .known_sums import Terms
from .model import Gone, Model


class Branches:
    """Values the splits and discards of one model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._players = model.tables.players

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
        sums, which = model.sums.of_moves(moves, nodes, move, wanted)
        values[wanted] = self._add_up(ups, moves, sums, np.nonzero(wanted)[0], which)
        return _given(values, model.chances_of_hands(nodes)[ups])

    def beside(self, moves: Array, nodes: Array, others: Sequence[Tokens]) -> Array:
        """By up-card index, other hand and place in `nodes`: the value of following `moves` from
        there, when the cards of the seat's other hand are gone too."""
        model = self._model
        ups = np.arange(len(moves))
        sums, which = model.sums.beside(moves, nodes, others)
        policies = np.broadcast_to(ups[:, None, None], which.shape)
        values = self._add_up(ups, moves, sums, policies.ravel(), which.ravel(), seat_hands=2)
        own = [cards + self._players.tokens_in(node) for cards in others for node in nodes.tolist()]
        return _given(values.reshape(which.shape), model.chances_of(own).reshape(which.shape))

    def _add_up(
        self,
        ups: Array,
        moves: Array,
        sums: list[Terms],
        policies: Array,
        which: Array,
        seat_hands: int = 1,
    ) -> Array:
        """The value of each of `sums[which]`, under each of `policies`."""
        model = self._model
        numbers, places = distinct_keys(np.concatenate([each.numbers for each in sums]))
        terms = list(map(model.sums.terms.__getitem__, numbers.tolist()))
        gone: Numbering[Tokens] = Numbering()
        gone_of = np.array([gone.number(cards) for cards, _ in terms])
        node_of = np.array([node for _, node in terms], np.int32)
        tokens_in = functools.cache(self._players.tokens_in)
        chances = model.chances_of([cards + tokens_in(node) for cards, node in terms])

        # An entry is one term of one of the sums that are asked for.
        lengths = np.array([len(each.numbers) for each in sums])
        asked, entry = _ranges((lengths.cumsum() - lengths)[which], lengths[which])
        term = places[entry]
        weight = np.concatenate([each.weights for each in sums])[entry]
        chance = chances[ups[policies[asked]], term]
        # A term that cannot be dealt adds nothing, and its shoe would have a negative count.
        can_come = chance > 0
        asked = asked[can_come]
        term = term[can_come]

        # A start is one term under one policy.
        starts, start = distinct_keys(policies[asked] * len(terms) + term)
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


def _given(values: Array, chances: Array) -> Array:
    """Every term has a hand's own cards among its cards, but a value takes those as given."""
    # Dividing by infinity gives 0 where the shoe cannot deal them.
    divided: Array = values / np.where(chances > 0, chances, np.inf)
    return divided


def _ranges(firsts: Array, lengths: Array) -> tuple[Array, Array]:
    """For some ranges laid end to end: which range each place is of, and its number there.

    Ranges from 5 and 9, of lengths 2 and 1, give [0, 0, 1] and [5, 6, 9].
    """
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) + (firsts - lengths.cumsum() + lengths)[owner]
