"""Each side's hand as a small automaton that takes a card a step."""

import enum
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

from ..amounts import Exact
from ..analysis.jit import Array
from ..analysis.solver.model import Policy
from ..analysis.tables.build import Tables
from ..analysis.tables.card_classes import BUST
from ..analysis.tables.compositions import shapes
from ..analysis.tables.player_graph import DOUBLE, HIT, STAND
from ..hooks import Tier
from ..referee import VOID, Verdict
from .numbering import Numbering


class Need(enum.IntEnum):
    """How much of the dealer's hand something waits for."""

    NOTHING = 0
    SECOND_CARD = 1
    WHOLE_HAND = 2


@attrs.frozen
class Draw:
    """A state that takes a card. `after` gives the next state, for each sort of card."""

    after: tuple[int, ...]


@attrs.frozen
class ByCount:
    """A state that depends on the count. `states` has one for each band of counts."""

    states: tuple[int, ...]


@attrs.frozen(cache_hash=True)
class Ending:
    """A player's hand is over. `verdicts` are by the class of what it needs of the dealer."""

    need: Need
    verdicts: tuple[Verdict, ...]


@attrs.frozen
class Splits:
    """A hand is split into two new hands."""

    kept: Hashable
    moved: Hashable


class FirstTwo(NamedTuple):
    """All that the dealer's first two cards mean to a hand that needs no more."""

    against_natural: int
    at_peek: int
    is_natural: bool


def _draws(rows: Array, states: Numbering[Any]) -> Array:
    """The state of each row of following states."""
    rows = np.ascontiguousarray(rows)
    whole_rows = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1])))[:, 0]
    _, firsts, places = np.unique(whole_rows, return_index=True, return_inverse=True)
    numbers = [states.number(Draw(tuple(row))) for row in rows[firsts].tolist()]
    found: Array = np.array(numbers, np.int32)[places]
    return found


def draws_made(tables: Tables, policy: Policy) -> Iterator[tuple[Array, Array, Array]]:
    """The starts and nodes at which a policy draws, from short hands to long, and which draw."""
    players = tables.players
    draws = ((policy.play == HIT) | (policy.play == DOUBLE)) & ~policy.splits
    reached = np.zeros(draws.shape, bool)
    split_from = players.hands.flag("split_from", players.hands.all)
    for value in range(11):
        pairs = players.openings[shapes().hard[players.hands.shape[players.openings]] == 2 * value]
        starts = (policy.splits & ~policy.early)[:, pairs].any(axis=1) | (value == 0)
        reached[np.ix_(starts, (players.size == 1) & (split_from == value))] = True
    for size in range(1, players.size.max() + 1):
        level = np.flatnonzero(players.size == size)
        up, place = np.nonzero(reached[:, level] & draws[:, level])
        node = level[place]
        draw = (policy.play[up, node] == DOUBLE).astype(int)
        # Node 0 stands in for a bust, and is of no size that is looked at.
        reached[up[:, None], np.maximum(players.after[node, draw], 0)] = True
        yield up, node, draw


class DealerAutomaton:
    """The dealer's hand."""

    def __init__(self, tables: Tables) -> None:
        dealers = tables.dealers
        referee = tables.game.referee
        self._tables = tables
        self._value_of = tables.holdings.kind_value.tolist()
        self._leads = {lead: node for node, lead in enumerate(dealers.hands.leads)}
        self.has_hole_card = referee.has_hole_card
        self.upcard_count = referee.upcard_count
        self.hidden_cards = 2 - self.upcard_count if self.has_hole_card else 0
        self.side_bets_need = Need.NOTHING

        self.states: Numbering[Any] = Numbering([None])
        last = [self.states.number((each, 0)) for each in range(tables.played.table.shape[1])]
        state = np.array([*last, 0])[tables.played.dealer_class]
        for size in range(dealers.size.max(), 1, -1):
            node = np.flatnonzero((dealers.size == size) & dealers.draws)
            child = dealers.after[node][:, self._value_of]
            state[node] = _draws(np.where(child >= 0, state[child], 0), self.states)
        self.state = state.tolist()
        self.upcards = dealers.start.tolist()
        self.ends_round = tables.ends_round.tolist()
        self.has_two_cards = (dealers.size >= 2).tolist()
        self.side_column = [0] * len(state)
        self.first_twos: Numbering[FirstTwo] = Numbering()
        self.first_two = {
            node: self.first_twos.number(
                FirstTwo(
                    int(tables.naturals.dealer_class[node]),
                    int(tables.peeked.dealer_class[node]),
                    bool(dealers.has_natural[node]),
                )
            )
            for node in np.flatnonzero(dealers.size == 2).tolist()
        }

    def first_card(self, card_class: int) -> int:
        value = self._value_of[card_class] + 1
        return int(value if self.upcard_count == 2 else self._leads[value,])

    def second_card(self, node: int, card_class: int) -> int:
        value = self._value_of[card_class]
        if self.upcard_count == 2:
            return self._leads.get((node, value + 1), -1)
        return int(self._tables.dealers.after[node, value])

    def insurance(self, node: int) -> Any:
        return self._tables.openings[self.upcards[node]].insurance

    def insurance_net(self, node: int) -> Exact:
        return self.insurance(node).net(self._tables.dealers.has_natural[node])


class PlayerAutomaton:
    """A player's hand."""

    def __init__(self, tables: Tables, policy: Policy, dealer: DealerAutomaton) -> None:
        players = tables.players
        self._players = players
        self._policy = policy
        self.indices: Sequence[int] = ()
        self.most_hands = players.most_hands
        self.states: Numbering[Any] = Numbering([None])
        number = self.states.number

        def endings(payoffs: Any, need: Need, columns: Sequence[int]) -> Array:
            by_class = [
                number(
                    Ending(
                        need, tuple(payoffs.verdict(row, c) if c >= 0 else VOID for c in columns)
                    )
                )
                for row in range(len(payoffs.table))
            ]
            return np.array([*by_class, 0], np.int32)[payoffs.hand_class]

        played = endings(tables.played, Need.WHOLE_HAND, range(tables.played.table.shape[1]))
        naturals = endings(
            tables.naturals, Need.SECOND_CARD, [f.against_natural for f in dealer.first_twos]
        )
        self._peeked = endings(
            tables.peeked, Need.SECOND_CARD, [f.at_peek for f in dealer.first_twos]
        )
        standing = np.where(players.tier == Tier.NATURAL, naturals, played)
        self._surrendering, splitting = np.zeros((2, len(players.size)), np.int32)
        for nodes, verdict in players.surrenders:
            self._surrendering[nodes] = number(Ending(Need.NOTHING, (verdict,)))
        for pair in np.flatnonzero(policy.splits.any(axis=0)).tolist():
            splitting[pair] = number(Splits(*players.split_hands(pair)))
        busting = np.array([number(Ending(Need.NOTHING, (v,))) for v in players.busts], np.int32)

        ends = np.where(policy.play == STAND, standing, self._surrendering)
        self._state = np.where(policy.splits, splitting, ends)
        for up, node, draw in reversed(list(draws_made(tables, policy))):
            child = players.after[node, draw]
            over = np.where(child == BUST, busting[players.target[node, draw]][:, None], 0)
            rows = np.where(child >= 0, self._state[up[:, None], child], over)
            self._state[up, node] = _draws(rows, self.states)

    def dealt(self, node: int, card_class: int) -> int:
        return int(self._players.after[node, HIT, card_class])

    def bets(self, node: int) -> list[Exact]:
        return [1]

    def surrenders_early(self, upcards: int, node: int) -> list[bool]:
        return [bool(self._policy.early[upcards, node])]

    def early_ending(self, node: int) -> int:
        return int(self._surrendering[node])

    def peeked_ending(self, node: int) -> int:
        return int(self._peeked[node])

    def state(self, upcards: int, node: int) -> int:
        return int(self._state[upcards, node])

    def split_nodes(self, new_hand: Any) -> Iterator[tuple[int, int]]:
        for hand_count in range(2, self.most_hands + 1):
            node = self._players.split_start(*new_hand, hand_count)
            if node >= 0:
                yield hand_count, node
