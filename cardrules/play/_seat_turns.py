"""The play of the seats' hands, one after another."""

from .._hands import Hand
from .._hooks import Action
from .._house_actions import Choice, HouseAction
from ..amounts import Exact, ratio
from ..errors import PluginError
from ._bets import USUAL_TERMS
from ._dealer_turn import DealerTurn
from ._state import DOUBLE, HIT, STAND
from .events import Discarded

MAX_TIMES_TAKEN = 1000
"""How often a hand may take one house action that draws no card. The shoe limits all else."""


class SeatTurns(DealerTurn):
    """The steps from the end of the deal on."""

    __slots__ = ()

    def _play(self, action: Choice, amount: Exact | None) -> None:
        hand = self.hands[self.seat][self.index]
        plays_on = True
        if action is HIT:
            self._deal_to(hand)
        elif action is STAND:
            plays_on = False
        elif action is DOUBLE:
            self._double(hand, amount or 0)
        elif action is Action.SPLIT:
            self._split(hand)
        elif action is Action.SURRENDER:
            self._surrender_late(hand)
        else:
            effects = self.referee.effects[action]
            self._take(effects, hand)
            plays_on = not effects.ends
        if plays_on or self._next_hand():
            self._play_on()
        else:
            self._finish()

    def _double(self, hand: Hand, money: Exact) -> None:
        amount = ratio(money, self.bets[self.seat])
        cost = self.referee.cost(DOUBLE, hand, amount)
        try:
            hand = self._deal_to(hand)
        finally:
            # Even a round that runs out of cards here shows the money that was put up.
            self._replace_hand(hand.doubled_by(amount, cost))

    def _split(self, hand: Hand) -> None:
        first, second = hand.split(self.referee.cost(Action.SPLIT, hand))
        self._replace_hand(first, second)
        self.hand_count += 1
        self.waiting += 1
        # The seat's other hand may have surrendered early, and is now one place further on.
        self.ended = {
            (seat, index + (seat == self.seat and index > self.index)): verdict
            for (seat, index), verdict in self.ended.items()
        }
        self._deal_back_up(first)

    def _deal_back_up(self, split_hand: Hand) -> None:
        for _ in range(self.referee.deal.seat_cards - 1):
            split_hand = self._deal_to(split_hand)

    def _take(self, action: HouseAction, hand: Hand) -> None:
        """A house action, or a redraw."""
        if not action.draws and hand.took(action.name) >= MAX_TIMES_TAKEN:
            raise PluginError(
                f"The house action {action.name} can be repeated without end: this hand has taken "
                f"it {MAX_TIMES_TAKEN:,} times. Limit it in its `when`, with hand.took().",
                action.name,
                "house_actions",
            )
        if action.settles:
            self._end_hand(
                self.referee.settlement(action.name, hand, self.upcards, self.hand_count)
            )
        kept = action._before_drawing(hand)
        if action.discards:
            self.log.append((Discarded, self.seat, self.index, hand.cards[kept.size :]))
        self._replace_hand(kept)
        for _ in range(action.draws):
            kept = self._deal_to(kept)

    def _surrender_late(self, hand: Hand) -> None:
        referee = self.referee
        migrated = self.setup.migrated
        settled_in_format_1 = migrated and len(self.ended) < migrated.surrenders
        is_known = self.opening.peeks and referee.has_hole_card
        if not (is_known or settled_in_format_1) and referee.surrender_waits(hand):
            self._end_hand(None)
        else:
            self._end_hand(referee.surrender(hand, early=False, dealer_natural=False))

    def _play_on(self) -> None:
        """From the hand in play, go on to one that has a decision, or else to the dealer."""
        while True:
            if not self.ended or (self.seat, self.index) not in self.ended:
                hand = self.hands[self.seat][self.index]
                self.legal = self.referee.decision(hand, self.upcards, self.hand_count)
                if self.setup.terms is not USUAL_TERMS:
                    affordable = tuple(filter(self.can_pay, self.legal))
                    self.legal = () if affordable == (STAND,) else affordable
                if self.legal:
                    return
            if not self._next_hand():
                self._finish()
                return

    def _next_hand(self) -> bool:
        """Bring the next hand into play, if there is one."""
        self.index += 1
        if self.waiting:
            self.waiting -= 1
            self._deal_back_up(self.hands[self.seat][self.index])
            return True
        self.hand_count = 1
        while self.index == len(self.hands[self.seat]):
            self.seat += 1
            self.index = 0
            if self.seat == len(self.hands):
                return False
        return True
