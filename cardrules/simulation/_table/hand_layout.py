"""Laying out the hands' automata, and the dealer's, as the arrays that the table kernel takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._numeric.numbering import Numbering
from ..._referee import VOID, Verdict
from ...amounts import Exact
from .._hand_automata import (
    NEVER,
    ByCount,
    DealerAutomaton,
    Draw,
    Ending,
    Finished,
    FirstCards,
    Need,
    PlayerAutomaton,
    Splits,
)
from .._kernel_records import COUNT_CHECK_RECORD, SPLIT_RECORD
from .._round_automaton import DealerEnding, require_few_states, verdict_on
from .records import TableDealer, TableHands


class _Drawing(NamedTuple):
    """The dealer's hand after its first two cards."""

    state: int
    """In the dealer's own automaton."""
    first_two: int
    insurance_net: Exact


class DealerLayout:
    """The dealer's states are the nodes that the deal can give, and then each `_Drawing`."""

    def __init__(self, dealer: DealerAutomaton, ups: int, classes: Sequence[int]) -> None:
        """`classes` gives each symbol's."""
        self._dealer = dealer
        self._states: Numbering[int | _Drawing] = Numbering([0])
        self._table = []
        for state in self._states:  # Numbering the states that follow adds to this loop.
            after = self._after(state)
            self._table.append([self._states.number(after[each]) for each in classes])
        require_few_states(len(self._states))

        self.peeked = ups
        """The view once the peek has ended the round."""
        self.views: Numbering[tuple[int, ...]] = Numbering([*((up,) for up in range(ups)), ()])
        """For each, the up-card indices that it may turn out to be."""
        nodes = [each if isinstance(each, int) else None for each in self._states]
        self._view = [self.views.number(() if at is None else dealer.ups[at]) for at in nodes]
        self._ends_round = [at is not None and dealer.ends_round[at] for at in nodes]

        self.endings: Numbering[DealerEnding] = Numbering()
        self._has, self._ending, self._side_column, self.insurance_nets = zip(
            *map(self._outcome, self._states), strict=True
        )

    def _drawing(self, state: int | _Drawing) -> _Drawing | None:
        dealer = self._dealer
        if isinstance(state, _Drawing):
            return state
        if not dealer.is_first_two[state]:
            return None
        insurance_net = dealer.insurance_net(state) if dealer.insurance(state) else 0
        return _Drawing(dealer.state[state], dealer.first_two[state], insurance_net)

    def _after(self, state: int | _Drawing) -> list[int | _Drawing]:
        """By class."""
        dealer = self._dealer
        never = _Drawing(NEVER, 0, 0)
        drawing = self._drawing(state)
        if drawing is None:
            assert isinstance(state, int)
            return [never if node < 0 else node for node in dealer.after[state]]
        match dealer.states[drawing.state]:
            case Draw(after):
                return [drawing._replace(state=each) for each in after]
        return [never] * len(dealer.after[0])

    def _outcome(self, state: int | _Drawing) -> tuple[Need, int, int, Exact]:
        """The need that a state meets, its ending and side column, and what insurance nets."""
        side_column = self._dealer.side_column[state] if isinstance(state, int) else 0
        drawing = self._drawing(state)
        if drawing is None:
            return Need.NOTHING, self.endings.number(DealerEnding(0, -1, 1)), side_column, 0
        has, column = Need.WHOLE_HAND, -1
        match self._dealer.states[drawing.state]:
            case Draw():
                has = Need.SECOND_CARD
            case Finished() as finished:
                column, side_column = finished.column, finished.side_column
        ending = self.endings.number(DealerEnding(drawing.first_two, column, 1))
        return has, ending, side_column, drawing.insurance_net

    def for_kernel(self, scale: int) -> TableDealer:
        """With the states in order of the need that they meet, and nets multiplied by `scale`."""
        order = np.argsort(self._has, kind="stable")
        renumbered = np.argsort(order).astype(np.uint32)
        view_after_peek = np.where(self._ends_round, self.peeked, self._view)
        insurance_nets = [int(net * scale) for net in self.insurance_nets]
        return TableDealer(
            first_with_two_cards=sum(has < Need.SECOND_CARD for has in self._has),
            first_finished=sum(has < Need.WHOLE_HAND for has in self._has),
            table=renumbered[np.array(self._table)[order]],
            in_view=np.array(self._view, np.uint32)[order],
            view_after_peek=view_after_peek.astype(np.uint32)[order],
            ending=np.array(self._ending, np.uint32)[order],
            side_column=np.array(self._side_column, np.uint32)[order],
            insurance_net=np.array(insurance_nets, np.int64)[order],
        )


class _CountCheck(NamedTuple):
    """A `ByCount` state, for the bands up to one. It chooses between that and those below."""

    player: PlayerAutomaton
    states: tuple[int, ...]


class HandsLayout:
    """The states of the other players' automaton and the player's, in the kernel's order."""

    def __init__(
        self,
        players: Sequence[PlayerAutomaton],
        hands: Sequence[FirstCards | None],
        dealer: DealerLayout,
    ) -> None:
        """`hands` gives the cards of each number that a hand can have."""
        self._players = players
        distinct = Numbering(hands)
        self._hand = np.array([distinct.number(hand) for hand in hands])
        self._starts = {
            player: [
                *([player.state(up, hand) for hand in distinct] for up in range(dealer.peeked)),
                [NEVER if hand is None else player.peeked(hand) for hand in distinct],
                [NEVER if hand is None else player.early_ending[hand.node] for hand in distinct],
            ]
            for player in players
        }
        """By automaton, view and distinct hand. The last view is for an early surrender."""

        states = [(player, state) for player in self._starts for state in player.states]
        endings = [state for _, state in states if isinstance(state, Ending)]
        # The first ending stands for whatever cannot happen.
        self._endings = Numbering([Ending(Need.NOTHING, (VOID,))])
        for ending in sorted(endings, key=lambda ending: ending.need):
            self._endings.number(ending)
        self._draws = Numbering(each for each in states if isinstance(each[1], Draw))
        self._splits = Numbering(each for each in states if isinstance(each[1], Splits))
        self._checks = Numbering(
            _CountCheck(player, state.states[: band + 1])
            for player, state in states
            if isinstance(state, ByCount)
            for band in range(1, len(state.states))
            if state.states[band] != state.states[band - 1]
        )
        self._first_check = len(self._endings) + len(self._draws)
        self._first_split = self._first_check + len(self._checks)
        require_few_states(self._first_split + len(self._splits))
        self._numbers = {
            player: np.array([self._number(player, state) for state in player.states], np.uint32)
            for player in self._starts
        }
        """By automaton and state, its number in the kernel."""

        self.verdicts: Numbering[Verdict] = Numbering([VOID])
        self._verdict_table = [
            [self.verdicts.number(verdict_on(hand, ending)) for hand in self._endings]
            for ending in dealer.endings
        ]

    def _number(self, player: PlayerAutomaton, state: object) -> int:
        match state:
            case Ending():
                return self._endings.number(state)
            case Draw():
                return len(self._endings) + self._draws.number((player, state))
            case Splits():
                return self._first_split + self._splits.number((player, state))
            case ByCount(states):
                return self._by_count(player, states)
        return NEVER

    def _by_count(self, player: PlayerAutomaton, states: tuple[int, ...]) -> int:
        """The number of the check at the highest index that changes the state, if any does."""
        while len(states) > 1 and states[-1] == states[-2]:
            states = states[:-1]
        if len(states) == 1:
            return self._number(player, player.states[states[0]])
        return self._first_check + self._checks.number(_CountCheck(player, states))

    def for_kernel(self, classes: Sequence[int], hidden_cards: int, scale: int) -> TableHands:
        """With nets multiplied by `scale`. `classes` gives each symbol's."""
        number = self._numbers
        table = np.zeros((self._first_check, len(classes)), np.uint32)
        for row, (player, draw) in enumerate(self._draws, len(self._endings)):
            assert isinstance(draw, Draw)
            table[row] = number[player].take(draw.after).take(classes)
        checks = [
            (
                player.indices[len(states) - 2],
                self._by_count(player, states[:-1]),
                number[player][states[-1]],
                hidden_cards,
                0,
            )
            for player, states in self._checks
        ]

        # Each automaton's new hands follow those of the one before.
        split_starts = [number[player][player.split_starts] for player in number]
        firsts = np.cumsum([0, *(each.shape[1] for each in split_starts)])
        first_new = dict(zip(number, firsts.tolist(), strict=False))
        splits = [
            (first_new[player] + split.kept, first_new[player] + split.moved, -1)
            for player, split in self._splits
            if isinstance(split, Splits)
        ]
        starts = [number[each][np.array(self._starts[each])] for each in self._players]
        return TableHands(
            first_draw=len(self._endings),
            first_count_check=self._first_check,
            first_split=self._first_split,
            table=table,
            count_checks=np.array(checks, COUNT_CHECK_RECORD),
            splits=np.array(splits, SPLIT_RECORD),
            start=np.array(starts).take(self._hand, axis=2),
            split_start=np.ascontiguousarray(np.concatenate(split_starts, axis=1)),
            first_to_need_two=sum(each.need < Need.SECOND_CARD for each in self._endings),
            first_to_need_all=sum(each.need < Need.WHOLE_HAND for each in self._endings),
            verdicts=np.array(self._verdict_table, np.uint32),
            nets=np.array([int(verdict.net * scale) for verdict in self.verdicts], np.int64),
        )
