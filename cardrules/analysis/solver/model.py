"""Tables and a shoe: the chances of cards, and the values of single hands."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import UnsolvableError
from ..jit import Array
from ..tables import ACTIONS, DRAWS, HIT, KEYS, CardClasses, Tables, Tokens
from .dealer import ChanceCache, DealerChances
from .kernels import Visits, backward_induction, reach
from .layout import graph_of, labels_of

_FEWEST_VISITS = 1 << 15


class HandValues(NamedTuple):
    """Against one up-card index, with no other card gone."""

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
        draws = players.target.max(axis=1) >= 0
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
        self._dealer = self.dealer_chances(self._labels.of_node, self._labels.peeked.shape[1])
        self._caches = [ChanceCache(self._dealer.width) for _ in self.chance]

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

    def hand_values(self, up: int, moves: Array, *, choose: bool) -> HandValues:
        """The values of every node. With `choose`, `moves` gets each one's best but to branch."""
        players = self.tables.players
        nodes = np.arange(len(players), dtype=np.int32)
        visits = Visits(nodes, np.zeros_like(nodes))
        nothing_gone = _counted(self.tables.classes, _padded([()]))
        found = self._induce(up, visits, nothing_gone, players.legal[up], moves, choose)
        chances = self._caches[up].chances[found.rows[players.openings]]
        peeked = (chances * self._labels.peeked).sum(axis=1)
        return HandValues(found.moves, found.alive, peeked)

    def start_values(
        self, up: int, moves: Array, starts: Visits, gone: tuple[Array, Array]
    ) -> tuple[Array, Array]:
        """The values of new hands, over the deals in which they do not branch, and by case the
        most that a hand's cards can add up to.

        `starts` is sorted by case and then node. `gone` is from `cards_gone`.
        """
        players = self.tables.players
        room = max(_FEWEST_VISITS, 2 * len(players))
        listed = Visits(np.empty(room, np.int32), np.empty(room, np.int32))
        placed = np.empty(len(starts.node), np.int32)
        seen = np.full(len(players), -1, np.int32)
        only = np.left_shift(1, moves.view(np.uint8), dtype=np.uint8)
        pips_at = players.hands.hard_total + (moves < DRAWS) * self._top_value

        values = np.empty(len(starts.node))
        pips = np.zeros(len(gone[0]), int)
        first = 0
        while first < len(starts.node):
            count, following = reach(self.graph, moves, starts, first, listed, placed, seen)
            visits = Visits(listed.node[:count], listed.case[:count])
            found = self._induce(up, visits, gone, only, moves, choose=False)
            values[first:following] = found.values[placed[first:following]]
            cases, begin = np.unique(starts.case[first:following], return_index=True)
            pips[cases] = np.maximum.reduceat(pips_at[visits.node], placed[first + begin])
            first = following
        return values, pips

    def cards_gone(self, cases: Sequence[Tokens]) -> tuple[Array, Array]:
        """Each case's cards, counted by denomination, and by class where that is known."""
        return _counted(self.tables.classes, _padded(cases))

    def _induce(
        self,
        up: int,
        visits: Visits,
        gone: tuple[Array, Array],
        wanted: Array,
        moves: Array,
        choose: bool,
    ) -> "_Induction":
        graph = self.graph
        by_denomination, by_class = gone
        shoes = self.shoes[up] - by_denomination
        summary = graph.summary.take(visits.node)
        case_keys = by_denomination.astype(np.uint64) @ KEYS[: shoes.shape[1]]
        keys = self.tables.players.summaries.key.take(summary) + case_keys.take(visits.case)

        def fill(new: Array, chances: Array) -> None:
            self._dealer.fill(up, shoes, visits.case[new], graph.counts, summary[new], chances)

        cache = self._caches[up]
        rows = cache.rows(keys, fill)
        move_values = np.zeros((len(moves), len(ACTIONS)))
        state = np.empty((len(moves), 2))
        values = np.empty(len(rows))
        backward_induction(
            graph,
            self._labels.nets,
            visits,
            shoes,
            self.class_shoes[up] - by_class,
            cache.chances,
            rows,
            wanted,
            choose,
            moves,
            move_values,
            state,
            values,
        )
        return _Induction(move_values, state[:, 1], values, rows)


class _Induction(NamedTuple):
    moves: Array
    alive: Array
    values: Array
    rows: Array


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
    dealt = tokens >= 0
    known = dealt & (tokens < len(classes))
    denomination = classes.token_denomination[tokens]
    before = np.tri(tokens.shape[1], k=-1, dtype=bool)
    same_denomination = before & (denomination[:, :, None] == denomination[:, None, :])
    same_class = before & (tokens[:, :, None] == tokens[:, None, :])

    left = shoes[:, denomination] - same_denomination.sum(axis=2)
    size = shoes.sum(axis=1)[:, None, None] - np.arange(tokens.shape[1])
    chances = np.maximum(left, 0) / np.maximum(size, 1)
    if known.any():
        of_class = class_shoes[:, np.where(known, tokens, 0)] - same_class.sum(axis=2)
        known_before = (same_denomination & known[:, None, :]).sum(axis=2)
        of_denomination = classes.by_denomination(class_shoes)[:, denomination] - known_before
        shares = np.maximum(of_class, 0) / np.where(of_denomination > 0, of_denomination, np.inf)
        chances *= np.where(known, shares, 1)
    product: Array = np.where(dealt, chances, 1).prod(axis=2)
    return product
