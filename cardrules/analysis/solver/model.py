"""Tables and a shoe: the chances of cards, and the values of single hands."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import UnsolvableError
from ..jit import Array
from ..tables import ACTIONS, DRAWS, HIT, KEYS, CardClasses, Tables, Tokens
from .dealer import ChanceCache, DealerChances
from .kernels import (
    VARIES,
    Cases,
    Results,
    Starts,
    Visits,
    backward_induction,
    reach,
    sequence_chances,
)
from .layout import graph_of, labels_of

_FEWEST_VISITS = 1 << 14
"""Visits are valued in batches, with room for at least so many."""
_SHOES_KEPT = 2.5
"""How many shoes the dealer's chances are kept for, as a multiple of those that no split needs."""


class HandValues(NamedTuple):
    """By up-card index, with no other card gone."""

    moves: Array
    """By node and move, the value of each legal move that does not branch."""
    alive: Array
    """By node."""
    peeked: Array
    """By opening hand, the value of the rounds that the peek ends."""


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
        self._top_value = int(classes.value.max())
        draws = players.ever_legal & (1 << DRAWS) - 1 > 0
        self.require_pips(int((players.hands.hard_total + draws * self._top_value).max()))

        shoe = classes.by_denomination(self.counts)
        upcards = _padded(tables.shown.tokens)
        by_denomination, by_class = _counted(classes, upcards)
        self.shoes = shoe - by_denomination
        """By up-card index and denomination, the cards that are left."""
        self.class_shoes = self.counts - by_class
        """Likewise by class, less only the up-cards whose class is known."""
        in_order = _sequence_chances(classes, shoe[None], self.counts[None], upcards)[0]
        self.chance = in_order * tables.shown.orders
        """By up-card index."""

        self.graph = graph_of(players)
        self._labels = labels_of(tables)
        dealer = self.dealer_chances(self._labels.of_node, self._labels.peeked.shape[1])
        situations, summaries = players.index.shape
        self._over_bust = np.zeros((situations, summaries - VARIES))
        self._room = max(_FEWEST_VISITS, 2 * len(players))
        unsplit = len(self.chance) * summaries
        self._cache = ChanceCache(
            dealer, players.summaries, self._room + int(_SHOES_KEPT * unsplit)
        )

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
        classes = self.tables.classes
        return _sequence_chances(classes, self.shoes, self.class_shoes, _padded(sequences))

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
        cases = self.cases(ups, ups, [()], np.zeros_like(ups))
        by_move = np.zeros((len(ACTIONS), moves.size))
        alive = np.empty(moves.shape)
        peeked = np.empty((len(ups), len(players.openings)))

        step = self._room // len(players)
        for first in range(0, len(ups), step):
            some = slice(first, first + step)
            count = len(ups[some])
            nodes = np.tile(np.arange(len(players), dtype=np.int32), count)
            held = np.tile(players.hands.summary, count)
            visits = Visits(nodes, ups[some].repeat(len(players)), held)
            results = Results(np.empty(len(nodes)), alive[some].ravel(), by_move)
            rows = self._induce(
                cases,
                visits,
                players.legal,
                moves,
                results,
                choose=choose,
                first=first * len(players),
            )
            chances = self._cache.chances[rows.reshape(count, -1)[:, players.openings]]
            peeked[some] = (chances * self._labels.peeked).sum(axis=2)
        return HandValues(by_move.T.reshape(*moves.shape, -1), alive, peeked)

    def start_values(self, moves: Array, cases: Cases, starts: Starts) -> tuple[Array, Array]:
        """The values of new hands, over the deals in which they do not branch, and by case the
        most that a hand's cards can add up to."""
        listed = Visits(*np.empty((3, self._room), np.int32))
        results = Results(*np.empty((2, self._room)), np.empty((len(ACTIONS), 1)))
        placed = np.empty_like(starts.node)
        seen = np.full(moves.shape[1], -1, np.int32)
        only = np.left_shift(1, moves.view(np.uint8), dtype=np.uint8)

        values = np.empty(len(starts.node))
        pips = np.zeros(len(cases.up), int)
        first = 0
        while first < len(starts.node):
            count, following = reach(
                self.graph,
                cases.policy,
                moves,
                starts,
                first,
                listed,
                placed,
                seen,
                pips,
                self._top_value,
            )
            visits = Visits(*(column[:count] for column in listed))
            self._induce(cases, visits, only, moves, results, choose=False)
            values[first:following] = results.value[placed[first:following]]
            first = following
        return values, pips

    def cases(self, ups: Array, policies: Array, gone: Sequence[Tokens], which: Array) -> Cases:
        """A case for each of `ups`, with the cards `gone[which[case]]` out of the shoe too."""
        by_denomination, by_class = _counted(self.tables.classes, _padded(gone))
        keys = by_denomination.astype(np.uint64) @ KEYS[: by_denomination.shape[1]]
        return Cases(
            up=ups.astype(np.int32),
            policy=policies.astype(np.int32),
            shoes=self.shoes[ups] - by_denomination[which],
            class_shoes=self.class_shoes[ups] - by_class[which],
            key=keys[which] + ups.astype(np.uint64) * KEYS[-1],
        )

    def _induce(
        self,
        cases: Cases,
        visits: Visits,
        wanted: Array,
        moves: Array,
        results: Results,
        *,
        choose: bool,
        first: int = 0,
    ) -> Array:
        """Fill in `results`, and return each visit's row of the dealer's chances."""
        rows = self._cache.rows(cases, visits)
        backward_induction(
            self.graph,
            self._labels.nets,
            cases,
            visits,
            self._cache.chances,
            rows,
            wanted,
            choose,
            moves,
            self._over_bust,
            results,
            first,
        )
        return rows


def _padded(sequences: Sequence[Tokens]) -> Array:
    """The sequences as rows, filled out with -1."""
    width = max(map(len, sequences))
    rows = [each + (-1,) * (width - len(each)) for each in sequences]
    return np.array(rows, np.intp).reshape(len(rows), width)


def _counted(classes: CardClasses, tokens: Array) -> tuple[Array, Array]:
    """Each row's cards by denomination, and those whose class is known by class."""
    by_token = (tokens[:, :, None] == np.arange(len(classes.token_denomination))).sum(axis=1)
    by_class = by_token[:, : len(classes)]
    return classes.by_denomination(by_class) + by_token[:, len(classes) :], by_class


def _sequence_chances(
    classes: CardClasses, shoes: Array, class_shoes: Array, tokens: Array
) -> Array:
    """By shoe and row of tokens, the chance of drawing those cards in that order."""
    chances = np.empty((len(shoes), len(tokens)))
    sequence_chances(
        tokens, classes.token_denomination, classes.bounds, shoes, class_shoes, chances
    )
    return chances
