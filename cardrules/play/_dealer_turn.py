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
            self.dealer = self._deal(self.dealer, None, 0)
        self._finish(has_stood=action is STAND)

    def _banker_must_draw(self, dealer: Hand) -> bool:
        """Whether the rules give a live banker a card. If they leave a choice, it is asked for."""
        legal = self.referee.banker_actions(dealer)
        if len(legal) > 1:
            self.phase = BANKER
            self.index = 0
            self.legal = legal
        return legal == (HIT,)

    def _finish(self, has_stood: bool = False) -> None:
        """Deal the dealer as many cards as any result waits on, and settle every hand.

        It stops at a live banker's choice, and is called again after it.
        """
        referee = self.referee
        ranked = []
        waits_on_second_card = False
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
        self.legal = ()
        draws = self._banker_must_draw if self.setup.terms.live_banker else referee.dealer_draws
        is_needed = waits_on_whole_hand or waits_on_second_card or self.unsettled
        if not referee.has_hole_card and is_needed and self.dealer.size == 1:
            # In a deal of one card, the dealer may stand on it.
            if referee.deal.dealer_cards == 2 or (not has_stood and draws(self.dealer)):
                self.dealer = self._deal(self.dealer, None, 0)
            elif self.legal:
                return
        first_two = self.dealer
        if self.phase is BANKER:
            first_two = first_two.with_cards(first_two.cards[:2])
        if self.unsettled:
            natural = referee.tier(first_two) is NATURAL
            self._settle_wagers(dealer_natural=natural)
        if (waits_on_whole_hand or self.unsettled) and not has_stood:
            while draws(self.dealer):
                self.dealer = self._deal(self.dealer, None, 0)
            if self.legal:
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
