"""A whole round as one automaton, which takes the cards in the order that the table deals them.

Its states are values of the types below. Splits and the choice to insure would multiply them past
use, so those are escapes: the kernel deals with them aside, and comes back in.
"""

from collections.abc import Hashable
from typing import Any

import attrs

from ..amounts import Exact
from ..analysis.solver.model import Policy
from ..analysis.tables.build import Tables
from ..referee import VOID, Verdict
from .hand_automata import DealerMachine, PlayerMachine, Splits, Stands

NOTHING, SECOND_CARD, WHOLE_HAND = range(3)
"""What the player's hands need of the dealer."""


@attrs.frozen
class Dealer:
    """What the first two cards mean for the rest of the round."""

    state: int
    first_two: int
    insurance_net: Exact


@attrs.frozen
class OneCard:
    """A dealer with no hole card."""

    node: int
    insured: bool


@attrs.frozen
class Dealing:
    cards: int
    player: int = 0
    dealer: int = 0
    insured: bool = False


@attrs.frozen
class Playing:
    """A hand that draws. A split hand has no `dealer`, whom the kernel keeps in mind instead."""

    state: int
    dealer: Dealer | OneCard | None


@attrs.frozen
class Closing:
    """The dealer draws. `hand` is the player's ending, or None for split hands."""

    dealer: Dealer | OneCard
    need: int
    hand: int | None


@attrs.frozen
class Result:
    """A round of one hand is over."""

    verdict: Verdict
    insurance_net: Exact = 0


@attrs.frozen
class MayInsure:
    declined: Any
    insured: Any


@attrs.frozen
class Split:
    """A resplit has no `dealer` or `start`: the kernel keeps those of the first split."""

    hands: Splits
    dealer: Dealer | OneCard | None
    start: int


@attrs.frozen
class SplitHandEnds:
    ending: int


@attrs.frozen
class SplitSettles:
    dealer: Dealer


START = Dealing(0)
VOIDED = Result(VOID)


class Automaton:
    """`after(state, kind)` for states that take a card. A card that cannot come gives `VOIDED`."""

    def __init__(self, tables: Tables, policy: Policy, insures: bool) -> None:
        self.tables, self.policy, self.insures = tables, policy, insures
        self.player, self.dealer = PlayerMachine(tables, policy), DealerMachine(tables)
        self.value_of = tables.holdings.kind_value.tolist()
        self._leads = {lead: node for node, lead in enumerate(tables.dealers.hands.leads)}
        self._has_hole_card = tables.game.referee.has_hole_card

    def after(self, state: Dealing | Playing | Closing, kind: int) -> Hashable:
        value = self.value_of[kind]
        if isinstance(state, Dealing):
            return self._deal(state, kind, value)
        if isinstance(state, Playing):
            return self.playing(self.player.rows[state.state][kind], state.dealer)
        dealer = state.dealer
        if isinstance(dealer, OneCard):
            node = int(self.tables.dealers.after[dealer.node, value])
            if node < 0:
                return VOIDED
            return self.closing(self._first_two(node, dealer.insured), state.need, state.hand)
        drawn = Dealer(
            self.dealer.rows[dealer.state][value], dealer.first_two, dealer.insurance_net
        )
        return self.closing(drawn, state.need, state.hand)

    def _deal(self, state: Dealing, kind: int, value: int) -> Hashable:
        tables, player = self.tables, state.player
        if state.cards == 1:
            return Dealing(2, player, value + 1) if tables.holdings.value_supply[value] else VOIDED
        if state.cards == 3:
            node = self._leads.get((state.dealer, value + 1))
            if node is None and (state.dealer,) in self._leads:
                node = int(tables.dealers.after[self._leads[state.dealer,], value])
            return VOIDED if node is None or node < 0 else self._open(player, node, state.insured)

        player = int(tables.players.after[player, 0, kind])
        if player < 0:
            return VOIDED
        if state.cards == 0:
            return Dealing(1, player)
        choices = [self._third_card(player, state.dealer, insured) for insured in (False, True)]
        start = tables.shown.start_of.get((state.dealer,))
        if self.insures and start is not None and tables.openings[start].insurance:
            return choices[0] if self.policy.early[start, player] else MayInsure(*choices)
        return choices[0]

    def _third_card(self, player: int, first: int, insured: bool) -> Hashable:
        if self._has_hole_card:
            return Dealing(3, player, first, insured)
        return self._open(player, self._leads[first,], insured)

    def _open(self, player: int, node: int, insured: bool) -> Hashable:
        """The cards are dealt: early surrender, the peek, and then play."""
        tables = self.tables
        start = int(tables.dealers.start[node])
        dealer = self._first_two(node, insured) if self._has_hole_card else OneCard(node, insured)
        if self.policy.early[start, player]:
            return self.playing(int(self.player.surrendering[player]), dealer, start)
        if isinstance(dealer, Dealer) and tables.ends_round[node]:
            peeked = tables.peeked
            verdict = peeked.verdict(peeked.hand_class[player], peeked.dealer_class[node])
            return Result(verdict, dealer.insurance_net)
        return self.playing(int(self.player.state[start, player]), dealer, start)

    def _first_two(self, node: int, insured: bool) -> Dealer:
        tables = self.tables
        terms = tables.openings[tables.dealers.start[node]].insurance
        net = terms.net(tables.dealers.has_natural[node]) if terms and insured else 0
        return Dealer(int(self.dealer.state[node]), int(tables.naturals.dealer_class[node]), net)

    def playing(self, state: int, dealer: Dealer | OneCard | None, start: int = 0) -> Hashable:
        if state >= len(self.player.endings):
            return Playing(state, dealer)
        ending = self.player.endings[state]
        if ending is None:
            return VOIDED
        if isinstance(ending, Splits):
            return Split(ending, dealer, start)
        if dealer is None:
            return SplitHandEnds(state)
        return self.closing(dealer, self.need(state), state)

    def need(self, ending: int) -> int:
        stands = self.player.endings[ending]
        if not isinstance(stands, Stands):
            return NOTHING
        return SECOND_CARD if stands.natural else WHOLE_HAND

    def closing(self, dealer: Dealer | OneCard, need: int, hand: int | None) -> Hashable:
        if isinstance(dealer, OneCard):
            if need or dealer.insured:
                return Closing(dealer, need, hand)
            dealer = Dealer(0, 0, 0)
        if need == WHOLE_HAND and self.dealer.rows[dealer.state]:
            first_two = dealer.first_two if hand is None else 0
            return Closing(Dealer(dealer.state, first_two, dealer.insurance_net), need, hand)
        if hand is None:
            state = dealer.state if need == WHOLE_HAND else 0
            return SplitSettles(Dealer(state, dealer.first_two, dealer.insurance_net))
        return Result(self.verdict(hand, dealer), dealer.insurance_net)

    def verdict(self, ending: int, dealer: Dealer) -> Verdict:
        """How a hand that has ended fares against a dealer who has."""
        hand = self.player.endings[ending]
        if not isinstance(hand, Stands):
            return hand if isinstance(hand, Verdict) else VOID
        if hand.natural:
            return self.tables.naturals.verdict(hand.payoff_class, dealer.first_two)
        return self.tables.played.verdict(hand.payoff_class, dealer.state)
