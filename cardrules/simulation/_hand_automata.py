"""Each side's hand as a small automaton, which takes one card a step.

The tables have a *node* for each hand that any rule tells apart. Once a strategy is fixed, most of
those hands have the same future: every hard 14 against a ten may hit to the same totals, whatever
its cards. A *state* is such a future. It is described only by what follows it, so working from the
longest hands to the shortest, and giving equal states one number, merges all that can be merged.

The state `NEVER` stands for whatever cannot happen, such as a fifth ace from one deck.

Where index plays make the strategy depend on the count, the counts fall into *bands* between the
indices, each with a policy of its own.
"""

import enum
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

from .._hooks import Insurance, Tier
from .._numeric.jit import Array
from .._numeric.numbering import Numbering, distinct_rows
from .._referee import VOID, Verdict
from .._strategy.by_count import Bands
from .._tables import (
    BUST,
    DRAWS,
    HIT,
    REDRAW,
    SPLIT,
    STAND,
    SURRENDER,
    NewHand,
    Payoffs,
    Tables,
)
from ..amounts import Exact

NEVER = 0


class Need(enum.IntEnum):
    """How much of the dealer's hand something waits for."""

    NOTHING = 0
    SECOND_CARD = 1
    WHOLE_HAND = 2


@attrs.frozen
class Draw:
    """A state that takes a card. `after` gives the next state, by the card's class or symbol."""

    after: tuple[int, ...]


@attrs.frozen
class ByCount:
    """A state that depends on the count. `states` has one for each band."""

    states: tuple[int, ...]


@attrs.frozen
class Splits:
    """A hand is split into two of the `new_hands`. The one that is kept is played first."""

    kept: int
    moved: int


@attrs.frozen(cache_hash=True)
class Ending:
    """A player's hand is over.

    It has one verdict if it needs nothing of the dealer. Otherwise it has one for each `FirstTwo`,
    or for each column of the payoffs if it needs the whole hand.
    """

    need: Need
    verdicts: tuple[Verdict, ...]


@attrs.frozen
class Finished:
    """The dealer's hand is over. It has a column of the payoffs, and one for the side bets."""

    column: int
    side_column: int


class FirstTwo(NamedTuple):
    """All that the dealer's first two cards mean to a hand that needs no more of them."""

    naturals_column: int
    peeked_column: int
    is_natural: bool


class FirstCards(NamedTuple):
    """A hand of up to two cards. A node may forget their classes, which a split needs."""

    node: int
    classes: tuple[int, ...] = ()


def _draws(rows: Array, states: Numbering[Any]) -> Array:
    """The state that each row of following states makes."""
    distinct, which = distinct_rows(rows)
    numbers = [states.number(Draw(tuple(row))) for row in distinct.tolist()]
    found: Array = np.array(numbers, np.int32)[which]
    return found


class DealerAutomaton:
    """The dealer's hand. Its first two cards go by node, and the rest by `states`."""

    def __init__(self, tables: Tables, side_column: Array, side_bets_need: Need) -> None:
        dealers = tables.dealers
        referee = tables.game.referee
        self._tables = tables
        self.has_hole_card = referee.has_hole_card
        self.upcard_count = referee.upcard_count
        self.hidden_cards = 2 - self.upcard_count if self.has_hole_card else 0
        self.side_bets_need = side_bets_need
        self.states: Numbering[Draw | Finished | None] = Numbering([None])

        # These are by node, for hands of up to two cards.
        short = slice(np.count_nonzero(dealers.size <= 2))
        self.state: list[int] = self._states_of_nodes(side_column)[short].tolist()
        self.up: list[int] = dealers.up[short].tolist()
        self.has_two_cards: list[bool] = (dealers.size[short] == 2).tolist()
        self.ends_round: list[bool] = tables.ends_round[short].tolist()
        self.side_column: list[int] = side_column[short].tolist()
        columns = (tables.naturals.column, tables.peeked.column, dealers.has_natural)
        first_twos = list(map(FirstTwo, *(each[short].tolist() for each in columns)))
        self.first_twos = Numbering(first_twos)
        self.first_two = list(map(self.first_twos.number, first_twos))
        self.after = self._first_cards()
        """By node and class, for hands of under two cards: the next node, or -1."""

    def insurance(self, node: int) -> Insurance | None:
        """The insurance that is offered against a node's up-card."""
        insurance: Insurance | None = self._tables.openings[self.up[node]].insurance
        return insurance

    def insurance_net(self, node: int) -> Exact:
        """What that insurance wins, against a node of two cards."""
        terms = self.insurance(node)
        assert terms
        return terms.net(self.first_twos[self.first_two[node]].is_natural)

    def _states_of_nodes(self, side_column: Array) -> Array:
        dealers = self._tables.dealers
        state = np.zeros(len(dealers), np.int32)
        finished = np.flatnonzero(~dealers.draws)
        columns = np.stack([self._tables.played.column, side_column], axis=1)
        distinct, which = distinct_rows(columns[finished])
        numbers = [self.states.number(Finished(*each)) for each in distinct.tolist()]
        state[finished] = np.array(numbers)[which]
        for level in reversed(dealers.levels()[2:]):
            nodes = level.start + np.flatnonzero(dealers.draws[level])
            after = dealers.after[nodes]
            state[nodes] = _draws(np.where(after < 0, NEVER, state[after]), self.states)
        return state

    def _first_cards(self) -> list[list[int]]:
        """One node stands for all the two cards that have the same future."""
        first_alike: dict[object, int] = {}
        futures = zip(self.up, self.state, self.first_two, self.side_column, strict=True)
        stand_in = [
            first_alike.setdefault(future, node) if self.has_two_cards[node] else node
            for node, future in enumerate(futures)
        ]
        rows = self._tables.dealers.after[: self.has_two_cards.count(False)].tolist()
        return [[-1 if node < 0 else stand_in[node] for node in row] for row in rows]


class PlayerAutomaton:
    """A player's hand, played by a strategy. Up to two cards it is `FirstCards`, then a state."""

    def __init__(self, tables: Tables, bands: Bands, dealer: DealerAutomaton) -> None:
        self._tables = tables
        self._players = players = tables.players
        self._policies = bands.policies
        self.indices = bands.indices
        self.states: Numbering[Draw | ByCount | Splits | Ending | None] = Numbering([None])
        self._moves = np.stack([policy.moves for policy in bands.policies], axis=2)
        """By up-card index, node and band."""
        self._known: dict[tuple[int, FirstCards], int] = {}
        self._dealt: dict[FirstCards, list[FirstCards | None]] = {}

        # One class stands for all that make the same hand of one card.
        first_nodes = players.after(0, HIT).tolist()
        self._alone = [first_nodes.index(node) for node in first_nodes]

        # These are by node.
        first_twos = list(dealer.first_twos)
        self._peeked = self._endings(tables.peeked, [each.peeked_column for each in first_twos])
        self._early = self._at_once(players.early_verdicts)[players.early_surrender]
        self._late = self._late_surrenders(first_twos)
        self._standing = self._stands(first_twos)
        self._busts = self._at_once(players.bust_verdicts)
        """By situation."""
        self._after_move = self._play_longer_hands()
        """By up-card index, node of two cards and band, unless the move is a split or a redraw."""
        self.new_hands: Numbering[NewHand] = Numbering()
        """The hands that splits begin. Each one's token is its card's class."""
        self.split_starts = self._split_starts()
        """By up-card index, new hand and count of hands, the state at which its turn begins."""

    # What the round asks

    def after_card(self, hand: FirstCards) -> list[FirstCards | None]:
        """By class, a hand of under two cards with one more, or None if there is no such card."""
        if hand not in self._dealt:
            players = self._players
            following: list[FirstCards | None] = []
            for card, node in zip(self._alone, players.after(hand.node, HIT).tolist(), strict=True):
                may_split = not hand.classes or players.ever_legal[node] >> SPLIT & 1
                classes = (*hand.classes, card) if may_split else ()
                following.append(None if node < 0 else FirstCards(node, classes))
            self._dealt[hand] = following
        return self._dealt[hand]

    def bets(self, first_card: FirstCards) -> list[Exact]:
        """By band, the opening bet after any first-card raise."""
        return [
            1 + sum(each.get((0, first_card.node), 0) for each in policy.raises)
            for policy in self._policies
        ]

    def early_surrenders(self, up: int, hand: FirstCards) -> list[int | None]:
        """By band, the hand's ending if it surrenders early."""
        return [
            self._early.item(hand.node) if policy.early.item(up, hand.node) else None
            for policy in self._policies
        ]

    def insures(self, up: int, hand: FirstCards) -> bool:
        """Whether the strategy takes insurance. No index play changes that."""
        return bool(self._policies[0].insures.item(up, hand.node))

    def peeked(self, hand: FirstCards) -> int:
        """The hand's ending if the peek ends the round."""
        ending: int = self._peeked.item(hand.node)
        return ending

    def state(self, up: int, hand: FirstCards | None) -> int:
        """The state of a hand of up to two cards, whose turn it is."""
        if hand is None:
            return NEVER
        if (up, hand) not in self._known:
            if self._players.size[hand.node] < 2:
                after = tuple([self.state(up, each) for each in self.after_card(hand)])
                self._known[up, hand] = self.states.number(Draw(after))
            else:
                self._known[up, hand] = self._decide(up, hand)
        return self._known[up, hand]

    # Two cards

    def _split_starts(self) -> Array:
        players = self._players
        ups = range(len(self._moves))
        for up in ups:
            self.state(up, FirstCards(0))
        # The deals have added the first new hands, and resplits add more while this loop runs.
        by_hand = []
        for hand in self.new_hands:
            assert hand.token is not None
            starts = np.zeros((players.most_hands + 1, len(ups)), np.int32)
            for hand_count in range(2, players.most_hands + 1):
                for node in players.starts(hand, hand_count):
                    starts[hand_count] = [
                        self.state(up, FirstCards(node, (hand.token,))) for up in ups
                    ]
            by_hand.append(starts)
        shape = (len(by_hand), players.most_hands + 1, len(ups))
        return np.array(by_hand, np.int32).reshape(shape).transpose(2, 0, 1)

    def _decide(self, up: int, hand: FirstCards) -> int:
        players = self._players
        states = self._after_move[up, hand.node].tolist()
        for band, move in enumerate(self._moves[up, hand.node].tolist()):
            if move == SPLIT:
                halves = zip(hand.classes, players.new_hands(hand.node), strict=True)
                new = [NewHand(card, half.situation) for card, half in halves]
                states[band] = self.states.number(Splits(*map(self.new_hands.number, new)))
            elif move == REDRAW:
                no_cards = players.house_moves[REDRAW].target.item(hand.node)
                states[band] = self.state(up, FirstCards(no_cards))
        return self._by_count(states)

    def _by_count(self, states: Sequence[int]) -> int:
        if len(set(states)) == 1:
            return states[0]
        return self.states.number(ByCount(tuple(states)))

    # Longer hands

    def _play_longer_hands(self) -> Array:
        players = self._players
        state = np.zeros(players.legal.shape, np.int32)
        for ups, nodes in reversed(self._reached()):
            after_move = self._after_moves(ups, nodes, state)
            distinct, which = distinct_rows(after_move)
            state[ups, nodes] = np.array(list(map(self._by_count, distinct.tolist())))[which]
        # The last level was that of two cards.
        two_cards = np.zeros((len(state), nodes.max() + 1, len(self._policies)), np.int32)
        two_cards[ups, nodes] = after_move
        return two_cards

    def _reached(self) -> list[tuple[Array, Array]]:
        """For each size from two cards up, the up-card indices and nodes that play may come to."""
        players = self._players
        reached = np.zeros(players.legal.shape, bool)
        reached[:, players.size == 2] = True
        levels = []
        for size in range(2, players.size[-1] + 1):
            first, last = np.searchsorted(players.size, [size, size + 1])
            ups, places = np.nonzero(reached[:, first:last])
            if not len(ups):
                break
            nodes = first + places
            levels.append((ups, nodes))
            for move in range(DRAWS):
                drawing = (self._moves[ups, nodes] == move).any(axis=1)
                # Node 0 stands in for a bust, and is of no size that is looked at.
                after = np.maximum(players.after(nodes[drawing], move), 0)
                reached[ups[drawing, None], after] = True
        return levels

    def _after_moves(self, ups: Array, nodes: Array, state: Array) -> Array:
        """By hand and band, the state that the move leads to, given those of longer hands."""
        players = self._players
        moves = self._moves[ups, nodes]
        by_move = np.zeros((len(nodes), REDRAW + 1), np.int32)
        by_move[:, STAND] = self._standing[nodes]
        by_move[:, SURRENDER] = self._late[nodes]
        for move in range(DRAWS):
            drawing = (moves == move).any(axis=1)
            after = players.after(nodes[drawing], move)
            bust = self._busts[players.target[nodes[drawing], move], None]
            over = np.where(after == BUST, bust, NEVER)
            rows = np.where(after < 0, over, state[ups[drawing, None], after])
            by_move[drawing, move] = _draws(rows, self.states)
        return np.take_along_axis(by_move, moves, axis=1)

    # Endings. In an array of them, the last place is for nodes that have none.

    def _numbered(self, endings: Sequence[Ending]) -> Array:
        return np.array([*map(self.states.number, endings), NEVER], np.int32)

    def _at_once(self, verdicts: Sequence[Verdict]) -> Array:
        return self._numbered([Ending(Need.NOTHING, (verdict,)) for verdict in verdicts])

    def _endings(
        self, payoffs: Payoffs, columns: Sequence[int], need: Need = Need.SECOND_CARD
    ) -> Array:
        """By node, the ending that has the verdicts in some columns of the payoffs."""
        endings = []
        for row in payoffs.table.tolist():
            verdicts = [VOID if each < 0 else payoffs.verdicts[row[each]] for each in columns]
            endings.append(Ending(need, tuple(verdicts)))
        by_node: Array = self._numbered(endings)[payoffs.row]
        return by_node

    def _stands(self, first_twos: Sequence[FirstTwo]) -> Array:
        tables = self._tables
        tier = self._players.tier
        columns = range(tables.played.table.shape[1])
        standing = self._endings(tables.played, columns, Need.WHOLE_HAND)
        naturals = self._endings(tables.naturals, [each.naturals_column for each in first_twos])
        standing = np.where(tier == Tier.NATURAL, naturals, standing)
        if tables.game.referee.bust_waits:
            return standing
        # A bust hand then has the same verdict in every column.
        busts = self._endings(tables.played, columns[:1], Need.NOTHING)
        return np.where(tier == Tier.BUST, busts, standing)

    def _late_surrenders(self, first_twos: Sequence[FirstTwo]) -> Array:
        endings = []
        for plain, to_natural in self._players.late_verdicts:
            if plain == to_natural:
                endings.append(Ending(Need.NOTHING, (plain,)))
            else:
                verdicts = [to_natural if each.is_natural else plain for each in first_twos]
                endings.append(Ending(Need.SECOND_CARD, tuple(verdicts)))
        by_node: Array = self._numbered(endings)[self._players.late_surrender]
        return by_node
