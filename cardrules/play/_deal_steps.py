"""The steps of the deal, and the offers that are made in it."""

from .._hooks import Action
from .._house_actions import Choice
from ..amounts import Exact, simplest
from ..deal import Peek, Raise, ToDealer, ToSeats
from ._bets import USUAL_TERMS, insurance_wager
from ._seat_turns import SeatTurns
from ._state import DECLINE, NATURAL, PLAY, RAISE, RAISING, RANKED, Phase
from .events import Peeked


class DealSteps(SeatTurns):
    """The steps from the first card on."""

    __slots__ = ()

    def _deal_from(self, first_place: int) -> None:
        """Take the steps of the deal from one on, as far as the next decision."""
        for place, kind in self.referee.deal.kinds_from[first_place]:
            if kind is ToSeats:
                self._deal_to_each_hand()
            elif kind is ToDealer:
                self._deal_to_dealer()
            elif kind is Peek:
                self.place = place
                if not self._open():
                    return
            else:
                self.place = place
                if kind is Raise:
                    self._offer_raise(0)
                else:
                    self._offer_switch(0)
                return
        self.phase = PLAY
        self.seat = self.index = 0
        while not self.hands[self.seat]:
            self.seat += 1
        self._play_on()

    def _ask(self, seat: int, phase: Phase, action: Action, index: int) -> bool:
        """Offer an action to a seat, and say whether it can pay for it."""
        self.seat = seat
        self.index = index
        self.phase = phase
        self.legal = (DECLINE, action)
        return self.setup.terms is USUAL_TERMS or self.can_pay(action)

    def _offer_raise(self, first_seat: int) -> None:
        for seat in range(first_seat, len(self.hands)):
            # A raise is of all the seat's bets, and one that was given up cannot grow.
            if self.ended and self._hands_left(seat) < len(self.hands[seat]):
                continue
            if self.hands[seat] and self._ask(seat, RAISING, RAISE, 0):
                return
        self._deal_from(self.place + 1)

    def _raise(self, amount: Exact | None) -> None:
        if amount:
            bets = list(self.bets)
            bets[self.seat] = simplest(bets[self.seat] + amount)
            self.bets = tuple(bets)
        self._offer_raise(self.seat + 1)

    def _offer_switch(self, first_seat: int) -> None:
        for seat in range(first_seat, len(self.hands)):
            if self.hands[seat]:
                self._ask(seat, Phase.SWITCH, Action.SWITCH, 0)
                return
        if self.referee.private_actions:
            self.log.append(RANKED)
        self._deal_from(self.place + 1)

    def _switch(self, action: Choice) -> None:
        if action is Action.SWITCH:
            first, second = self.hands[self.seat]
            self.hands[self.seat] = first.switched_with(second), second.switched_with(first)
        self._offer_switch(self.seat + 1)

    # The step `Peek`: early surrender, insurance, and the peek itself.

    def _open(self) -> bool:
        """Take the step. True means that it had no offer to make, and that the deal goes on."""
        referee = self.referee
        if referee.private_actions and not referee.deal.has_switch:
            self.log.append(RANKED)
        self.opening = opening = referee.opening(self.upcards)
        if self.unsettled and len(self.upcards) == 2:
            self._settle_wagers(dealer_natural=referee.tier(self.dealer) is NATURAL)
        elif self.unsettled:
            self._settle_wagers()
        if opening.early_surrender:
            self._offer_surrender(0)
        elif opening.insurance:
            self._offer_insurance(0)
        elif opening.peeks and self._peek():
            self._finish()
        else:
            return True
        return False

    def _offer_surrender(self, first_hand: int) -> None:
        """The hands are numbered round the table."""
        per_seat = self.referee.deal.hands
        for number in range(first_hand, len(self.hands) * per_seat):
            seat, index = divmod(number, per_seat)
            hands = self.hands[seat]
            if hands and self.referee.may_surrender_early(hands[index], self.upcards):
                self._ask(seat, Phase.EARLY_SURRENDER, Action.SURRENDER, index)
                return
        self._offer_insurance(0)

    def _surrender_early(self, action: Choice) -> None:
        if action is Action.SURRENDER:
            hand = self.hands[self.seat][self.index]
            self._end_hand(self.referee.surrender(hand, early=True, dealer_natural=False))
        self._offer_surrender(self.seat * self.referee.deal.hands + self.index + 1)

    def _offer_insurance(self, first_seat: int) -> None:
        if self.opening.insurance:
            for seat in range(first_seat, len(self.hands)):
                if self._hands_left(seat) and self._ask(seat, Phase.INSURANCE, Action.INSURE, 0):
                    return
        if self.opening.peeks and self._peek():
            self._finish()
        else:
            self._deal_from(self.place + 1)

    def _insure(self, amount: Exact | None) -> None:
        if amount and self.opening.insurance:
            self.unsettled += (insurance_wager(self.seat, self.opening.insurance.pays, amount),)
        self._offer_insurance(self.seat + 1)

    def _peek(self) -> bool:
        natural = self.referee.tier(self.dealer) is NATURAL
        self.log.append((Peeked, natural))
        # A dealer who has one card may yet draw to a natural.
        if self.unsettled and (natural or self.referee.has_hole_card):
            self._settle_wagers(dealer_natural=natural)
        return natural
