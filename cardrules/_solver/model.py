"""Tables and a shoe: the chances of cards, and the values of single hands."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import DRAWS, KEYS, MAX_SIZE, SPLIT, HouseMove, Tables, Tokens, has_move
from ..errors import UnsolvableError
from .arrays import graph_of, labels_of
from .card_chances import chances_in_order, counted
from .chance_cache import ChanceCache
from .dealer import DealerChances
from .kernels import Removals, Results, Starts, Visits, backward_induction, reach
from .known_sums import KnownSums

_FEWEST_VISITS = 1 << 14
"""Visits are valued in batches, with room for at least so many."""
_SHOES_KEPT = 2.5
"""How many shoes the dealer's chances are kept for, as a multiple of those that no split needs."""
_MOST_SHOES_KEPT = 120_000
"""Visits come in order of up-card, and this holds most games' shoes for one."""
_UPCARD_KEY = KEYS[-1]
"""No shoe has so many denominations that one of them has this key."""
_NO_ROWS = np.zeros(0, np.int32)


class AtThePeek(NamedTuple):
    """What opening hands are worth, apart from their play."""

    peeked: Array
    """The value of the rounds that the peek ends."""
    insuring: Array
    """The value of all the insurance that the hand may take, or 0 if there is none."""


class Gone(NamedTuple):
    """For each of some hands: its policy, and the cards `cards[which]` that are out of the shoe."""

    policy: Array
    cards: Sequence[Tokens]
    which: Array


class Model:
    """A shoe, given as `counts` by class, which need not be whole. The default is a full shoe.

    Unless it is `exact`, the model takes a shoe that might run out, and is then fit only for
    choosing a strategy.
    """

    def __init__(self, tables: Tables, counts: Array | None = None, *, exact: bool = True) -> None:
        self.tables = tables
        self.sums = tables.derived(KnownSums)
        self.exact = exact
        classes = tables.classes
        players = tables.players
        self.counts = classes.supply if counts is None else counts
        self.graph, self._by_class = tables.derived(graph_of)
        self._may_make = {move: has_move(players.ever_legal, move) for move in players.house_moves}
        """By house move and node."""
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
        self._hand_chances: dict[int, Array] = {}
        terms = [each.insurance for each in tables.openings]
        self.insurance_stakes = np.array([float(each.stake) if each else 0.0 for each in terms])
        """By up-card index, the most insurance that a seat may take, in opening bets."""
        self._insurance_odds = np.array([float(each.pays) if each else 0.0 for each in terms])

        self._labels = tables.derived(labels_of)
        dealer = self.dealer_chances(self._labels.of_node, self._labels.peeked.shape[1])
        summaries = len(players.summaries)
        self._batch = max(_FEWEST_VISITS, 2 * len(players) + 1)
        kept = min(int(_SHOES_KEPT * len(upcards) * summaries), _MOST_SHOES_KEPT)
        self._cache = ChanceCache(dealer, players.summaries, self._batch + kept)
        self._over_bust = np.zeros(len(players) + 1)
        self._in_use = threading.Lock()
        """Guards those two, since compiled loops let other threads run."""
        ups = np.arange(len(upcards))
        self._no_removals = self.removals(ups, ups, [()], np.zeros_like(ups))

    @property
    def size(self) -> float:
        """How many cards the shoe holds."""
        return float(self.counts.sum())

    def dealer_chances(self, labels: Array, width: int) -> DealerChances:
        """The chances of any labels, from 0 up to `width`, for the dealer's nodes."""
        dealers = self.tables.dealers
        return DealerChances(dealers, self.counts, labels.reshape(len(dealers), -1), width)

    def chances_of(self, sequences: Sequence[Tokens] | Array) -> Array:
        """By up-card index, the chance that the next cards are those of each sequence, in order."""
        return chances_in_order(self.tables.classes, self.shoes, self.class_shoes, sequences)

    def chances_of_hands(self, nodes: Array) -> Array:
        """Likewise, for the cards of each of some nodes."""
        wanted = nodes.tolist()
        if new := [node for node in wanted if node not in self._hand_chances]:
            chances = self.chances_of(list(map(self.tables.players.tokens_in, new)))
            self._hand_chances.update(zip(new, chances.T, strict=True))
        return np.array(list(map(self._hand_chances.__getitem__, wanted))).T

    def require_pips(self, pips: int) -> None:
        """Refuse a shoe that a round could empty, if the player's cards can add up to `pips`."""
        classes = self.tables.classes
        in_shoe = classes.by_denomination(self.counts) @ classes.value
        if self.exact and pips + self.tables.dealers.most_pips >= in_shoe:
            raise UnsolvableError(
                f"A shoe of {self.size:.0f} cards might run out inside a round, which the "
                "solver does not follow. Use more cards, or allow fewer split hands."
            )

    def value_moves(
        self, nodes: Array, wanted: Array, moves: Array, by_move: Array, *, choose: bool
    ) -> Array:
        """Fill in `by_move[move, up, node]` for the moves in the masks `wanted[up, node]`, with no
        other card gone, and return `alive` by up-card index and place in `nodes`.

        The nodes must be in order, and hold all that they draw to. `by_move` must hold the values
        of splits and house moves already. With `choose`, `moves` gets each node's best.
        """
        alive = np.empty((len(moves), len(nodes)))
        for some, visits in self._visits_to(nodes):
            results = Results(np.empty(len(visits.node)), alive[some].ravel(), by_move)
            with self._in_use:
                rows = self._cache.rows(self._no_removals, visits)
                self._induce(self._no_removals, visits, rows, wanted, moves, results, choose=choose)
        return alive

    def value_draws(self, nodes: Array, moves: Array, by_move: Array, alive: Array) -> None:
        """As `value_moves`, for all the legal moves that draw a card.

        It needs none of the dealer's chances, but `alive` and the values of all other moves.
        """
        wanted = self.tables.players.legal % (1 << DRAWS)
        for some, visits in self._visits_to(nodes):
            results = Results(np.empty(len(visits.node)), alive[some, nodes].ravel(), by_move)
            with self._in_use:
                self._induce(self._no_removals, visits, _NO_ROWS, wanted, moves, results)

    def alive(self, nodes: Array) -> Array:
        """By up-card index and place in `nodes`, with no other card gone."""
        parts = [self._alive(self._no_removals, visits) for _, visits in self._visits_to(nodes)]
        return np.concatenate(parts).reshape(-1, len(nodes))

    def alive_beside(self, up: int, node: int, gone: Tokens) -> float:
        """For one hand, with some other cards gone."""
        ups = np.array([up])
        removals = self.removals(ups, ups, [gone], np.zeros_like(ups))
        _, visits = next(self._visits_to(np.array([node]), removals=1))
        return float(self._alive(removals, visits)[0])

    def _alive(self, removals: Removals, visits: Visits) -> Array:
        ends_round = self._label_chances(removals, visits)[:, self._labels.nets.natural_label + 1 :]
        alive: Array = 1 - ends_round.sum(axis=1)
        return alive

    def at_the_peek(self, gone: Sequence[Tokens] = ((),)) -> AtThePeek:
        """By up-card index, the cards that are gone besides, and opening hand."""
        openings = self.tables.players.openings
        ups, which = np.divmod(np.arange(len(self.chance) * len(gone)), len(gone))
        removals = self.removals(ups, ups, gone, which)
        peeked = np.empty((len(ups), len(openings)))
        natural = np.empty_like(peeked)
        for some, visits in self._visits_to(openings, len(ups)):
            chances = self._label_chances(removals, visits).reshape(-1, *self._labels.peeked.shape)
            peeked[some] = (chances * self._labels.peeked).sum(axis=2)
            # The last labels are the dealer's naturals, whether or not the peek finds them.
            natural[some] = chances[:, :, self._labels.nets.natural_label :].sum(axis=2)
        per_stake = natural * (1 + self._insurance_odds[ups, None]) - 1
        insuring = self.insurance_stakes[ups, None] * per_stake
        shape = len(self.chance), len(gone), len(openings)
        return AtThePeek(peeked.reshape(shape), insuring.reshape(shape))

    def _visits_to(self, nodes: Array, removals: int = 0) -> Iterator[tuple[slice, Visits]]:
        """Some nodes under each removal, in batches. By default there is one for each up-card."""
        numbers = np.arange(removals or len(self.chance), dtype=np.int32)
        held = self.graph.summary[nodes]
        at_once = self._batch // len(nodes)
        for first in range(0, len(numbers), at_once):
            some = slice(first, first + at_once)
            count = len(numbers[some])
            tiled = np.tile(nodes.astype(np.int32), count)
            yield some, Visits(tiled, numbers[some].repeat(len(nodes)), np.tile(held, count))

    def _label_chances(self, removals: Removals, visits: Visits) -> Array:
        with self._in_use:
            chances: Array = self._cache.chances[self._cache.rows(removals, visits)]
        return chances

    def start_values(
        self, ups: Array, moves: Array, gone: Gone, nodes: Array
    ) -> tuple[Array, Array]:
        """The value of playing on from each of some nodes, over the deals in which the hand is not
        split, and the most that its cards can add up to, with any that it discards.

        A policy is a row of `moves`, against one of the up-card indices `ups`.
        """
        # Removals that differ only in their cards' classes share most visits, if they are adjacent.
        by_denomination, _ = counted(self.tables.classes, gone.cards)
        order = np.lexsort(by_denomination.T)
        place_in_order = np.argsort(order)[gone.which]
        # Hands of one size with the same cards gone share a removal, and so all that they draw to.
        size = self.tables.players.size[nodes]
        keys = (gone.policy * len(order) + place_in_order) * (MAX_SIZE + 1) + size
        distinct, start_of = np.unique(keys * moves.shape[1] + nodes, return_inverse=True)
        keys, node = np.divmod(distinct, moves.shape[1])
        keys, removal = np.unique(keys, return_inverse=True)
        policy, place_in_order = np.divmod(keys // (MAX_SIZE + 1), len(order))
        which = order[place_in_order]
        starts = Starts(node.astype(np.int32), removal.astype(np.int32))
        values, pips = self._play_on(ups, moves, Gone(policy, gone.cards, which), starts)
        return values[start_of], pips[removal[start_of]]

    def _play_on(self, ups: Array, moves: Array, gone: Gone, starts: Starts) -> tuple[Array, Array]:
        """The values by start, and the pips by removal, of which `gone` has one each."""
        removals = self.removals(ups[gone.policy], *gone)
        room = Visits(*np.empty((3, self._batch), np.int32))
        one_hand = np.empty((SPLIT, 1, 1))
        results = Results(np.empty(self._batch), np.empty(self._batch), one_hand)
        placed = np.empty_like(starts.node)
        seen = np.full(moves.shape[1] + 1, -1, np.int32)
        # Nothing is chosen here, so each node's mask asks for just the policy's own move.
        only = np.left_shift(1, moves.view(np.uint8), dtype=np.uint16)

        values = np.empty(len(starts.node))
        pips = np.zeros(len(removals.up), int)
        first = 0
        while first < len(starts.node):
            count, following = reach(
                self.graph, self._by_class, removals, moves, starts, first, room, placed, seen, pips
            )
            visits = Visits(*(column[:count] for column in room))
            results.value[:count] = 0
            for move, house in self.tables.players.house_moves.items():
                choosers = np.flatnonzero(self._may_make[move].take(visits.node))
                made = moves[gone.policy[visits.removal[choosers]], visits.node[choosers]]
                places = choosers[made == move]
                making = Visits(*(column[places] for column in visits))
                if len(places) and house.action.settles:
                    nets = house.nets[removals.up[making.removal], making.node]
                    results.value[places] = nets * self._alive(removals, making)
                elif len(places):
                    results.value[places], most = self._after_jump(ups, moves, gone, house, making)
                    np.maximum.at(pips, making.removal, most)
            with self._in_use:
                rows = self._cache.rows(removals, visits)
                self._induce(removals, visits, rows, only, moves, results)
            values[first:following] = results.value[placed[first:following]]
            first = following
        return values, pips

    def _after_jump(
        self, ups: Array, moves: Array, gone: Gone, house: HouseMove, visits: Visits
    ) -> tuple[Array, Array]:
        """As `start_values`, for the hands that a house move makes of some visits."""
        pairs = gone.which[visits.removal] * len(house.discards) + house.discard[visits.node]
        pairs, pair_of = np.unique(pairs, return_inverse=True)
        cards: Numbering[Tokens] = Numbering()
        which = []
        for before, discard in zip(*np.divmod(pairs, len(house.discards)), strict=True):
            which.append(cards.number(tuple(sorted(gone.cards[before] + house.discards[discard]))))
        later = Gone(gone.policy[visits.removal], list(cards), np.array(which)[pair_of])
        values, pips = self.start_values(ups, moves, later, house.target[visits.node])
        thrown_away = (
            self.graph.pips[visits.held]
            - self.graph.pips[self.graph.summary[house.target[visits.node]]]
        )
        return values, pips + thrown_away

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
        rows: Array,
        wanted: Array,
        moves: Array,
        results: Results,
        *,
        choose: bool = False,
    ) -> None:
        """Fill in `results`. `rows` are those of the dealer's chances in the cache."""
        backward_induction(
            self.graph,
            self._by_class,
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
