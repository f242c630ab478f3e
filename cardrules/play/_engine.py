"""The order of play, which is the reference for every other model of a round.

A round goes through the steps of its deal (`DealSteps`), each seat's hands (`SeatTurns`), and the
dealer's hand and settlement (`DealerTurn`). Each of those hands on to the next, and so derives from
it. Side bets are settled along the way. A `Round` moves a copy of its state on, so that it never
changes itself.
"""

from .._hooks import Tier
from .._house_actions import Choice
from .._referee import VOID
from ..amounts import Exact
from ..errors import OutOfCardsError
from ._deal_steps import DealSteps
from ._state import BANKER, BUST, OVER, PLAY, RAISING, Phase, Setup
from .events import Acted, InsuranceSettled, SideBetSettled, Voided

__all__ = ["Phase", "RoundState", "Setup"]

_CARDS_AT_A_TIME = 8


class RoundState(DealSteps):
    """The state of a round, and the steps that carry it to the next decision."""

    __slots__ = ()

    def start(self) -> None:
        """Shuffle if that is due, and deal up to the first decision."""
        shoe = self.shoe
        if shoe.is_due(self.setup.variant.cut, self.position):
            shoe = self._shuffle()
        self.cards = shoe.top(_CARDS_AT_A_TIME)
        try:
            self._deal_from(0)
        except OutOfCardsError:
            self.void_round()

    def apply(self, action: Choice, amount: Exact | None = None) -> None:
        """Take a legal action. One that has `limits` needs an amount of money within them."""
        phase = self.phase
        self.turn += 1
        self.log.append((Acted, None if phase is BANKER else self.seat, self.index, action, amount))
        try:
            if phase is PLAY:
                self._play(action, amount)
            elif phase is BANKER:
                self._play_banker(action)
            elif phase is RAISING:
                self._raise(amount)
            elif phase is Phase.INSURANCE:
                self._insure(amount)
            elif phase is Phase.SWITCH:
                self._switch(action)
            else:
                self._surrender_early(action)
        except OutOfCardsError:
            self.void_round()

    def void_round(self) -> None:
        """Give every stake back. No hook is asked, since one may be why."""
        paid = (InsuranceSettled, SideBetSettled)
        self.log = [entry for entry in self.log if entry[0] not in paid]
        self._reveal()
        self.log.append((Voided,))
        self.log += [wager.returned() for wager in self.setup.wagers]
        self.unsettled = ()
        self.side_net = 0
        self.settlements = [
            (seat, hand, BUST if hand.bust else Tier.POINTS, VOID, None)
            for seat, hands in enumerate(self.hands)
            for hand in hands
        ]
        self.void = True
        self.phase = OVER
        self.legal = ()
