"""Each side's hand as a small automaton, which takes one card a step.

The tables have a *node* for each hand that any rule tells apart. Once a strategy is fixed, most of
those hands have the same future: every hard 14 against a ten may hit to the same totals, whatever
its cards. A *state* is such a future. It is described only by what follows it, so working from the
longest hands to the shortest, and giving equal states one number, merges all that can be merged.

A house action or a redraw may lead to a shorter hand, but always to one that has taken more such
actions. So hands are worked out by how many they have taken, the most first, and only then by size.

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
    SPLIT,
    STAND,
    SURRENDER,
    HouseMove,
    NewHand,
    Payoffs,
    Tables,
)
from ..amounts import Exact
from ..errors import UnsolvableError

NEVER = 0


class KernelLimitError(UnsolvableError):
    """A game can be tabulated, but is too large for the kernel."""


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
    """A hand that is being dealt, or has up to two cards.

    A node may forget their classes, which a split needs.
    """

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
        self.hidden_cards = 1 + self.has_hole_card - self.upcard_count
        self.side_bets_need = side_bets_need
        self.states: Numbering[Draw | Finished | None] = Numbering([None])

        # These are by node, for hands of up to two cards.
        short = slice(np.count_nonzero(dealers.size <= 2))
        self.state: list[int] = self._states_of_nodes(side_column)[short].tolist()
        self.up: list[int] = dealers.up[short].tolist()
        self.is_first_two: list[bool] = dealers.is_first_two[short].tolist()
        """Whether it has two cards, or stands on one."""
        self.ends_round: list[bool] = tables.ends_round[short].tolist()
        self.side_column: list[int] = side_column[short].tolist()
        columns = (tables.naturals.column, tables.peeked.column, dealers.has_natural)
        first_twos = list(map(FirstTwo, *(each[short].tolist() for each in columns)))
        self.first_twos = Numbering(first_twos)
        self.first_two = list(map(self.first_twos.number, first_twos))
        self.after = self._first_cards()
        """By node and class, for hands of under two cards: the next node, or -1."""
        self.ups = [self._ups(node) for node in range(len(self.up))]
        """By node, the up-card indices that it may turn out to have."""

    def insurance(self, node: int) -> Insurance | None:
        """The insurance that is offered against a node's up-card."""
        insurance: Insurance | None = self._tables.openings[self.up[node]].insurance
        return insurance

    def insurance_net(self, node: int) -> Exact:
        """What that insurance wins, against a node that `is_first_two`."""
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
            first_alike.setdefault(future, node) if self.is_first_two[node] else node
            for node, future in enumerate(futures)
        ]
        dealers = self._tables.dealers
        rows = dealers.after[: np.count_nonzero(dealers.size < 2)].tolist()
        return [[-1 if node < 0 else stand_in[node] for node in row] for row in rows]

    def _ups(self, node: int) -> tuple[int, ...]:
        if self.up[node] >= 0:
            return (self.up[node],)
        following = (self._ups(each) for each in self.after[node] if each >= 0)
        return tuple(sorted({up for ups in following for up in ups}))


class PlayerAutomaton:
    """A player's hand, played by a strategy. Up to two cards it is `FirstCards`, then a state."""

    def __init__(self, tables: Tables, bands: Bands, dealer: DealerAutomaton) -> None:
        self._tables = tables
        self._players = players = tables.players
        self.policies = bands.policies
        self.indices = bands.indices
        self.ever_surrenders_early = any(policy.early.any() for policy in bands.policies)
        self.states: Numbering[Draw | ByCount | Splits | Ending | None] = Numbering([None])
        self._moves = np.stack([policy.moves for policy in bands.policies], axis=2)
        """By up-card index, node and band."""
        self._known: dict[tuple[int, FirstCards], int] = {}
        self._dealt: dict[tuple[FirstCards, int], list[FirstCards | None]] = {}

        # One class stands for all that make the same hand of one card.
        first_nodes = players.after(0, HIT).tolist()
        self._alone = [first_nodes.index(node) for node in first_nodes]

        keeping = [move for move, house in players.house_moves.items() if not house.action.discards]
        self._may_come_to_split = sum(1 << move for move in (SPLIT, *keeping))
        """A mask of the moves after which two cards may be split."""

        # These are by node.
        first_twos = list(dealer.first_twos)
        self._peeked = self._endings(tables.peeked, [each.peeked_column for each in first_twos])
        self.early_ending = self._at_once(players.early_verdicts)[players.early_surrender]
        self._late = self._late_surrenders(first_twos)
        self._standing = self._stands(first_twos)
        self._busts = self._at_once(players.bust_verdicts)
        """By situation."""
        self.new_hands: Numbering[NewHand] = Numbering()
        """The hands that splits begin. Each one's token is its card's class."""
        self._long = np.zeros(players.legal.shape, np.int32)
        """By up-card index and node, the state of a hand of over two cards."""
        short = np.count_nonzero(players.size <= 2)
        self._after_move = np.zeros((len(self._moves), short, len(self.policies)), np.int32)
        """By up-card index, node of up to two cards and band, where `_after_moves` leads."""
        self._play_hands()
        self.split_starts = self._split_starts()
        """By up-card index, new hand and count of hands, the state at which its turn begins."""

    # What the round asks

    def after_card(self, hand: FirstCards, move: int = HIT) -> list[FirstCards | None]:
        """By class, the hand with one more card, or None if that busts it or cannot come."""
        if (hand, move) not in self._dealt:
            players = self._players
            size = players.size[hand.node] + 1
            has_switch = self._tables.game.referee.deal.has_switch
            following: list[FirstCards | None] = []
            nodes = players.after(hand.node, move).tolist()
            for card, node in zip(self._alone, nodes, strict=True):
                # A switch may let two cards split that otherwise could not.
                may_split = has_switch or players.ever_legal[node] & self._may_come_to_split
                classes = (*hand.classes, card) if size == 1 or (size == 2 and may_split) else ()
                following.append(None if node < 0 else FirstCards(node, classes))
            self._dealt[hand, move] = following
        return self._dealt[hand, move]

    def raises(self, which: int, ups: Sequence[int], hand: FirstCards) -> list[Exact]:
        """By band, what one of the deal's raises adds, while the up-cards may be any of these."""
        # A policy may leave out the up-cards that cannot go with a hand.
        return [
            max((policy.raises[which].get((up, hand.node), 0) for up in ups), default=0)
            for policy in self.policies
        ]

    def early_surrenders(self, up: int, hand: FirstCards) -> list[int | None]:
        """By band, the hand's ending if it surrenders early."""
        return [
            self.early_ending.item(hand.node) if policy.early.item(up, hand.node) else None
            for policy in self.policies
        ]

    def insures(self, up: int, hand: FirstCards) -> bool:
        """Whether the strategy takes insurance. No index play changes that."""
        return bool(self.policies[0].insures.item(up, hand.node))

    def switched(self, hand: FirstCards) -> FirstCards:
        """The same cards, if the last came by a switch."""
        return hand._replace(node=self._players.switched(np.array(hand.node)).item())

    def peeked(self, hand: FirstCards) -> int:
        """The hand's ending if the peek ends the round."""
        ending: int = self._peeked.item(hand.node)
        return ending

    def state(self, up: int, hand: FirstCards | None) -> int:
        """The state of a hand whose turn it is."""
        if hand is None:
            return NEVER
        if hand.node >= self._after_move.shape[1]:
            state: int = self._long.item(up, hand.node)
            return state
        if (up, hand) not in self._known:
            moves = self._moves[up, hand.node].tolist()
            states = self._after_move[up, hand.node].tolist()
            for band, move in enumerate(moves):
                if band and move == moves[band - 1]:
                    states[band] = states[band - 1]
                elif (found := self._after_short_move(up, hand, move)) is not None:
                    states[band] = found
            self._known[up, hand] = self._by_count(states)
        return self._known[up, hand]

    # Up to two cards

    def _split_starts(self) -> Array:
        players = self._players
        ups = range(len(self._moves))
        for dealt in self._as_dealt():
            for up in ups:
                self.state(up, dealt)
        # The deals have added the first new hands, and resplits add more while this loop runs.
        by_hand = []
        for hand in self.new_hands:
            starts = np.zeros((players.most_hands + 1, len(ups)), np.int32)
            for hand_count in range(2, players.most_hands + 1):
                nodes = players.starts(hand, hand_count)
                if len(nodes) > 1:
                    raise KernelLimitError("The kernel cannot follow a split after a discard here.")
                for node in nodes:
                    starts[hand_count] = [
                        self.state(up, FirstCards(node, (hand.token,))) for up in ups
                    ]
            by_hand.append(starts)
        shape = (len(by_hand), players.most_hands + 1, len(ups))
        return np.array(by_hand, np.int32).reshape(shape).transpose(2, 0, 1)

    def _as_dealt(self) -> list[FirstCards]:
        """Each hand that may begin a turn, other than by a split."""
        deal = self._tables.game.referee.deal
        hands = [FirstCards(0)]
        for _ in range(deal.seat_cards):
            following = (each for hand in hands for each in self.after_card(hand) if each)
            hands = list(dict.fromkeys(following))
        return hands + list(map(self.switched, hands)) if deal.has_switch else hands

    def _after_short_move(self, up: int, hand: FirstCards, move: int) -> int | None:
        """The state that a move leads to, if that turns on the classes of the hand's cards."""
        players = self._players
        house = players.house_moves.get(move)
        if move == SPLIT:
            halves = zip(self._classes_of(hand), players.new_hands(hand.node), strict=True)
            new = [NewHand(card, half.situation) for card, half in halves]
            return self.states.number(Splits(*map(self.new_hands.number, new)))
        if house and not house.action.settles:
            return self._after_jump(up, house.target.item(hand.node), self._classes_of(hand))
        if move < DRAWS and players.size[hand.node] < 2:
            bust = self._busts.item(players.target[hand.node, move])
            nodes = players.after(hand.node, move).tolist()
            following = zip(nodes, self.after_card(hand, move), strict=True)
            after = [bust if node == BUST else self.state(up, each) for node, each in following]
            return self.states.number(Draw(tuple(after)))
        return None

    def _classes_of(self, hand: FirstCards) -> tuple[int, ...]:
        """A node knows them itself if its hand may discard."""
        return hand.classes or self._players.tokens_in(hand.node)

    def _after_jump(self, up: int, node: int, classes: tuple[int, ...]) -> int:
        """The state of the hand that a house move leaves, from the classes that it had before."""
        if node < 0:
            raise KernelLimitError("The kernel cannot follow a hand that busts by discarding.")
        return self.state(up, FirstCards(node, classes[: self._players.size[node]]))

    def _by_count(self, states: Sequence[int]) -> int:
        if len(set(states)) == 1:
            return states[0]
        return self.states.number(ByCount(tuple(states)))

    # Many hands at once

    def _play_hands(self) -> None:
        for ups, nodes in reversed(self._reached()):
            after_move = self._after_moves(ups, nodes)
            if self._players.size[nodes[0]] <= 2:
                self._after_move[ups, nodes] = after_move
                continue
            distinct, which = distinct_rows(after_move)
            self._long[ups, nodes] = np.array(list(map(self._by_count, distinct.tolist())))[which]

    def _reached(self) -> list[tuple[Array, Array]]:
        """The up-card indices and nodes that play may come to, by actions taken and then size."""
        players = self._players
        taken = np.array([each.actions_taken for each in players.situations])
        level_of = taken[players.hands.situation] * (players.size[-1] + 1) + players.size
        reached = np.zeros(players.legal.shape, bool)
        reached[:, players.size <= 2] = True
        reached[:, players.openings] = True
        levels = []
        for level in np.unique(level_of[1:]).tolist():
            members = np.flatnonzero(level_of == level)
            ups, places = np.nonzero(reached[:, members])
            if not len(ups):
                continue
            nodes = members[places]
            levels.append((ups, nodes))
            moves = self._moves[ups, nodes]
            # Node 0 stands in for a bust, and is in no level.
            for move in range(DRAWS):
                drawing = (moves == move).any(axis=1)
                after = np.maximum(players.after(nodes[drawing], move), 0)
                reached[ups[drawing, None], after] = True
            for move, house in players.house_moves.items():
                jumping = (moves == move).any(axis=1)
                reached[ups[jumping], np.maximum(house.target[nodes[jumping]], 0)] = True
        return levels

    def _after_moves(self, ups: Array, nodes: Array) -> Array:
        """By hand and band, the state that the move leads to, given those of later levels.

        It leaves out the moves that `_after_short_move` follows.
        """
        players = self._players
        size = players.size[nodes[0]]
        moves = self._moves[ups, nodes]
        by_move = np.zeros((len(nodes), len(players.actions)), np.int32)
        by_move[:, STAND] = self._standing[nodes]
        by_move[:, SURRENDER] = self._late[nodes]
        for move in range(DRAWS if size >= 2 else 0):
            drawing = (moves == move).any(axis=1)
            after = players.after(nodes[drawing], move)
            bust = self._busts[players.target[nodes[drawing], move], None]
            over = np.where(after == BUST, bust, NEVER)
            rows = np.where(after < 0, over, self._long[ups[drawing, None], after])
            by_move[drawing, move] = _draws(rows, self.states)
        for move, house in players.house_moves.items():
            taking = (moves == move).any(axis=1)
            if house.action.settles or size > 2:
                by_move[taking, move] = self._after_house_move(house, ups[taking], nodes[taking])
        return np.take_along_axis(by_move, moves, axis=1)

    def _after_house_move(self, house: HouseMove, ups: Array, nodes: Array) -> Array:
        if house.action.settles:
            endings: Array = self._at_once(house.verdicts)[house.verdict[ups, nodes]]
            return endings
        targets = house.target[nodes]
        states: Array = self._long[ups, targets]
        for place in np.flatnonzero((targets < 0) | (self._players.size[targets] <= 2)).tolist():
            classes = self._players.tokens_in(nodes.item(place))
            states[place] = self._after_jump(ups.item(place), targets.item(place), classes)
        return states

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
