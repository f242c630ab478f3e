"""Tables and a shoe: the chances of cards, and the values of single hands."""

import functools
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._tables import ACTIONS, DRAWS, HIT, KEYS, Tables, Tokens
from ..errors import UnsolvableError
from .arrays import graph_of, labels_of
from .card_chances import chances_in_order, counted
from .chance_cache import ChanceCache
from .dealer import DealerChances
from .kernels import VARIES, Removals, Results, Starts, Visits, backward_induction, reach

_FEWEST_VISITS = 1 << 14
"""Visits are valued in batches, with room for at least so many."""
_SHOES_KEPT = 2.5
"""How many shoes the dealer's chances are kept for, as a multiple of those that no split needs."""
_UPCARD_KEY = KEYS[-1]
"""No shoe has so many denominations that one of them has this key."""


class HandValues(NamedTuple):
    """By up-card index, with no other card gone."""

    moves: Array
    """By node and move, the value of each legal move that does not branch."""
    alive: Array
    """By node."""
    peeked: Array
    """By opening hand, the value of the rounds that the peek ends."""
    insuring: Array
    """By opening hand, the value of all the insurance that it may take, or 0 if there is none."""


class Model:
    """A shoe, given as `counts` by class, which need not be whole. The default is a full shoe.

    Unless it is `exact`, the model takes a shoe that might run out, and is then fit only for
    choosing a strategy.
    """

    def __init__(self, tables: Tables, counts: Array | None = None, *, exact: bool = True) -> None:
        self.tables = tables
        self.exact = exact
        classes = tables.classes
        players = tables.players
        self.counts = classes.supply if counts is None else counts
        self.graph = graph_of(players)
        may_draw = players.ever_legal % (1 << DRAWS) > 0
        self.require_pips(int((players.hands.hard_total + may_draw * self.graph.top_value).max()))

        shoe = classes.by_denomination(self.counts)
        upcards = tables.shown.tokens
        by_denomination, by_class = counted(classes, upcards)
        self.shoes = shoe - by_denomination
        """By up-card index and denomination, the cards that are left."""
        self.class_shoes = self.counts - by_class
        """Likewise by class, less only the up-cards whose class is known."""
        in_order = chances_in_order(classes, shoe[None], self.counts[None], upcards)[0]
        self.chance = in_order * tables.shown.orders
        """By up-card index."""
        terms = [each.insurance for each in tables.openings]
        self.insurance_stakes = np.array([float(each.stake) if each else 0.0 for each in terms])
        """By up-card index, the most insurance that a seat may take, in opening bets."""
        self._insurance_odds = np.array([float(each.pays) if each else 0.0 for each in terms])

        self._labels = labels_of(tables)
        dealer = self.dealer_chances(self._labels.of_node, self._labels.peeked.shape[1])
        situations, summaries = players.index.shape
        self._batch = max(_FEWEST_VISITS, 2 * len(players))
        kept = int(_SHOES_KEPT * len(upcards) * summaries)
        self._cache = ChanceCache(dealer, players.summaries, self._batch + kept)
        # The spare columns stay 0, for the negative summaries of busts and cards that cannot come.
        self._over_bust = np.zeros((situations, summaries - VARIES))
        self._in_use = threading.Lock()
        """Guards those two, since compiled loops let other threads run."""

    @property
    def size(self) -> float:
        """How many cards the shoe holds."""
        return float(self.counts.sum())

    def dealer_chances(self, labels: Array, width: int) -> DealerChances:
        """The chances of any labels, from 0 up to `width`, for the dealer's nodes."""
        dealers = self.tables.dealers
        return DealerChances(dealers, self.counts, labels.reshape(len(dealers), -1), width)

    def chances_of(self, sequences: Sequence[Tokens]) -> Array:
        """By up-card index, the chance that the next cards are those of each sequence, in order."""
        return chances_in_order(self.tables.classes, self.shoes, self.class_shoes, sequences)

    @functools.cached_property
    def deals(self) -> tuple[Array, Array, Array]:
        """Each way to deal two classes: the first card's node, the hand's, and by up-card index
        the chance of them all."""
        players = self.tables.players
        firsts = players.after(0, HIT)
        hands = players.after(firsts, HIT)
        first, second = np.nonzero(hands >= 0)
        chances = self.chances_of(list(zip(first.tolist(), second.tolist(), strict=True)))
        return firsts[first], hands[first, second], self.chance[:, None] * chances

    def require_pips(self, pips: int) -> None:
        """Refuse a shoe that a round could empty, if the player's cards can add up to `pips`."""
        classes = self.tables.classes
        in_shoe = classes.by_denomination(self.counts) @ classes.value
        if self.exact and pips + self.tables.dealers.most_pips >= in_shoe:
            raise UnsolvableError(
                f"A shoe of {self.size:.0f} cards might run out inside a round, which the "
                "solver does not follow. Use more cards, or allow fewer split hands."
            )

    def hand_values(self, moves: Array, *, choose: bool) -> HandValues:
        """The values of every node. With `choose`, `moves` gets each one's best but to branch."""
        players = self.tables.players
        ups = np.arange(len(moves), dtype=np.int32)
        nodes = np.arange(len(players), dtype=np.int32)
        removals = self.removals(ups, ups, [()], np.zeros_like(ups))
        by_move = np.zeros((len(ACTIONS), *moves.shape))
        alive = np.empty(moves.shape)
        peeked = np.empty((len(ups), len(players.openings)))
        dealer_natural = np.empty_like(peeked)

        at_once = self._batch // len(players)
        for first in range(0, len(ups), at_once):
            some = slice(first, first + at_once)
            count = len(ups[some])
            held = np.tile(players.hands.summary, count)
            visits = Visits(np.tile(nodes, count), ups[some].repeat(len(nodes)), held)
            results = Results(np.empty(len(held)), alive[some].ravel(), by_move)
            with self._in_use:
                rows = self._induce(removals, visits, players.legal, moves, results, choose=choose)
                chances = self._cache.chances[rows.reshape(count, -1)[:, players.openings]]
            peeked[some] = (chances * self._labels.peeked).sum(axis=2)
            # The last labels are the dealer's naturals, whether or not the peek finds them.
            dealer_natural[some] = chances[:, :, self._labels.nets.natural_label :].sum(axis=2)
        per_stake = dealer_natural * (1 + self._insurance_odds[:, None]) - 1
        insuring = self.insurance_stakes[:, None] * per_stake
        return HandValues(by_move.transpose(1, 2, 0), alive, peeked, insuring)

    def start_values(self, moves: Array, removals: Removals, starts: Starts) -> tuple[Array, Array]:
        """The values of new hands, over the deals in which they do not branch, and by removal the
        most that a hand's cards can add up to. `moves` is by policy and node."""
        room = Visits(*np.empty((3, self._batch), np.int32))
        one_hand = np.empty((len(ACTIONS), 1, 1))
        results = Results(np.empty(self._batch), np.empty(self._batch), one_hand)
        placed = np.empty_like(starts.node)
        seen = np.full(moves.shape[1], -1, np.int32)
        # Nothing is chosen here, so each node's mask asks for just the policy's own move.
        only = np.left_shift(1, moves.view(np.uint8), dtype=np.uint8)

        values = np.empty(len(starts.node))
        pips = np.zeros(len(removals.up), int)
        first = 0
        while first < len(starts.node):
            count, following = reach(
                self.graph, removals.policy, moves, starts, first, room, placed, seen, pips
            )
            visits = Visits(*(column[:count] for column in room))
            with self._in_use:
                self._induce(removals, visits, only, moves, results, choose=False)
            values[first:following] = results.value[placed[first:following]]
            first = following
        return values, pips

    def removals(
        self, ups: Array, policies: Array, gone: Sequence[Tokens], which: Array
    ) -> Removals:
        """A removal for each of `ups`, with the cards `gone[which[removal]]` out of the shoe
        too."""
        by_denomination, by_class = counted(self.tables.classes, gone)
        keys = by_denomination.astype(np.uint64) @ KEYS[: by_denomination.shape[1]]
        return Removals(
            up=ups.astype(np.int32),
            policy=policies.astype(np.int32),
            shoes=self.shoes[ups] - by_denomination[which],
            class_shoes=self.class_shoes[ups] - by_class[which],
            key=keys[which] + ups.astype(np.uint64) * _UPCARD_KEY,
        )

    def _induce(
        self,
        removals: Removals,
        visits: Visits,
        wanted: Array,
        moves: Array,
        results: Results,
        *,
        choose: bool,
    ) -> Array:
        """Fill in `results`, and return each visit's row of the dealer's chances."""
        rows = self._cache.rows(removals, visits)
        backward_induction(
            self.graph,
            self._labels.nets,
            removals,
            visits,
            self._cache.chances,
            rows,
            wanted,
            choose,
            moves,
            self._over_bust,
            results,
        )
        return rows
