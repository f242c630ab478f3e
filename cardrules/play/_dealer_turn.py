"""The end of a round: the dealer's cards, a live banker's choices, and settlement."""

from .._hands import Hand
from .._house_actions import Choice
from ._stakes import Stakes
from ._state import BANKER, BUST, HIT, NATURAL, OVER, STAND


class DealerTurn(Stakes):
    """The steps that follow the last seat's turn."""

    __slots__ = ()

    def _play_banker(self, action: Choice) -> None:
        if action is HIT:
            self.dealer = self._deal(self.dealer, None)
        self._finish(has_stood=action is STAND)

    def _draw_for_dealer(self, *, one_card: bool = False) -> bool:
        """Deal as the rules say. False means that a live banker must now choose."""
        referee = self.referee
        is_live = self.setup.terms.live_banker
        while True:
            if is_live:
                legal = referee.banker_actions(self.dealer)
                if len(legal) > 1:
                    self.phase = BANKER
                    self.index = 0
                    self.legal = legal
                    return False
                draws = HIT in legal
            else:
                draws = referee.dealer_draws(self.dealer)
            if draws:
                self.dealer = self._deal(self.dealer, None)
            if one_card or not draws:
                return True

    def _finish(self, has_stood: bool = False) -> None:
        """Deal the dealer as many cards as any result waits on, and settle every hand.

        It stops at a live banker's choice, and is called again after it.
        """
        referee = self.referee
        ranked = []
        waits_on_second_card = bool(self.unsettled)
        waits_on_whole_hand = False
        for seat, hands in enumerate(self.hands):
            for index, hand in enumerate(hands):
                tier = referee.tier(hand)
                if self.ended and (seat, index) in self.ended:
                    waits_on_second_card |= self.ended[seat, index] is None
                elif tier is NATURAL:
                    waits_on_second_card = True
                elif tier is not BUST or referee.bust_waits:
                    waits_on_whole_hand = True
                ranked.append((seat, index, hand, tier))

        self._reveal()
        is_needed = waits_on_second_card or waits_on_whole_hand
        if not referee.has_hole_card and is_needed and self.dealer.size == 1:
            if referee.deal.dealer_cards == 2:
                self.dealer = self._deal(self.dealer, None)
            # In a deal of one card, the dealer may stand on it.
            elif not (has_stood or self._draw_for_dealer(one_card=True)):
                return
        first_two = self.dealer
        if self.phase is BANKER:
            first_two = first_two.with_cards(first_two.cards[:2])
        if self.unsettled:
            natural = referee.tier(first_two) is NATURAL
            self._settle_wagers(dealer_natural=natural)
        plays_on = (waits_on_whole_hand or self.unsettled) and not has_stood
        if plays_on and not self._draw_for_dealer():
            return
        if self.unsettled:
            self._settle_wagers(dealer_natural=natural, dealer=self.dealer)

        self.settlements = settlements = []
        for seat, index, hand, tier in ranked:
            dealer: Hand | None = None
            if self.ended and (seat, index) in self.ended:
                verdict = self.ended[seat, index]
                if verdict is None:
                    dealer = first_two
                    natural = referee.tier(dealer) is NATURAL
                    verdict = referee.surrender(hand, early=False, dealer_natural=natural)
            elif tier is BUST and not referee.bust_waits:
                verdict = referee.bust(hand)
            else:
                dealer = first_two if tier is NATURAL else self.dealer
                verdict = referee.settle(hand, tier, dealer, referee.tier(dealer))
            settlements.append((seat, hand, tier, verdict, dealer))
        self.phase = OVER
        self.legal = ()
