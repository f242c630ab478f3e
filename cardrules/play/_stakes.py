"""A round's money: what an action takes, what a seat can pay for, and what it wins."""

from .._hooks import Action
from .._house_actions import Choice
from ..amounts import Exact, ratio, simplest
from ._bets import USUAL_TERMS
from ._money import is_whole, narrowed, round_down, shortfall
from ._state import DOUBLE, PLAY, State
from .events import Acted, InsuranceSettled, SideBetSettled


class Stakes(State):
    """A state's amounts, in money. Those of an action are for the seat that is to act."""

    __slots__ = ()

    def limits(self, action: Choice) -> tuple[Exact, Exact] | None:
        """The least and the most money of an action, if it takes an amount."""
        limits = self._limits_by_the_rules(action)
        if limits is None or self.setup.terms is USUAL_TERMS:
            return limits
        spare = self._spare()
        if spare is not None:
            # The house may stake a double, and a raise goes on each of the seat's hands.
            price = self.cost(action, 1)
            spare = ratio(spare, price) if price else None
        return narrowed(*limits, spare, self.setup.terms.chip)

    def _limits_by_the_rules(self, action: Choice) -> tuple[Exact, Exact] | None:
        if action is DOUBLE:
            bet = self.bets[self.seat]
            least, most = self.referee.raise_limits(self.hands[self.seat][self.index])
            return least * bet, most * bet
        if action is Action.RAISE:
            return 0, simplest(self.referee.deal.raises[self.place] * self.bets[self.seat])
        if action is Action.INSURE and self.opening.insurance:
            insurable = self.bets[self.seat] * self._hands_left(self.seat)
            return 0, self.opening.insurance.stake * insurable
        return None

    def cost(self, action: Choice, amount: Exact | None) -> Exact:
        """The player's own money in an action, with its amount if it takes one."""
        referee = self.referee
        if action is DOUBLE or action is Action.SPLIT:
            bet = self.bets[self.seat]
            opening_bets = None if amount is None else ratio(amount, bet)
            return referee.cost(action, self.hands[self.seat][self.index], opening_bets) * bet
        if action is Action.RAISE:
            return (amount or 0) * referee.deal.hands
        if action in referee.house_actions:
            return referee.house_actions[action].adds * self.bets[self.seat]
        return amount or 0

    def can_pay(self, action: Choice) -> bool:
        """Whether an action that the rules offer can be paid for, in whole chips."""
        if limits := self.limits(action):
            least, most = limits
            # To raise or insure for nothing is to decline, but a double for nothing takes a card.
            return least <= most if action is DOUBLE else most > 0
        cost = self.cost(action, None)
        spare = self._spare()
        return is_whole(cost, self.setup.terms.chip) and (spare is None or cost <= spare)

    def is_unaffordable(self, action: Choice) -> bool:
        """Whether the rules offer an action that is not legal to the hand in play."""
        if self.setup.terms is USUAL_TERMS or self.phase is not PLAY or action in self.legal:
            return False
        hand = self.hands[self.seat][self.index]
        return action in self.referee.decision(hand, self.upcards, self.hand_count)

    def _spare(self) -> Exact | None:
        """The funds that the seat has not staked. Nothing that it wins counts until the end."""
        seat = self.seat
        funds = self.setup.terms.funds_of(seat)
        if funds is None:
            return None
        on_hands = self.bets[seat] * sum(hand.stake for hand in self.hands[seat])
        on_the_side = sum(wager.stake for wager in self.setup.wagers if wager.seat == seat)
        return funds - on_hands - on_the_side - self.insurance()[seat]

    def insurance(self) -> list[Exact]:
        """Each seat's stake on insurance."""
        stakes: list[Exact] = [0] * len(self.bets)
        for entry in self.log:
            if entry[0] is Acted and entry[3] is Action.INSURE:
                stakes[entry[1]] = entry[4]
        return stakes

    def side_nets(self) -> list[Exact]:
        """What each seat's settled insurance and side bets have won or lost."""
        nets: list[Exact] = [0] * len(self.bets)
        for entry in self.log:
            if entry[0] is InsuranceSettled:
                _, seat, _, net = entry
                nets[seat] += net
            elif entry[0] is SideBetSettled:
                _, result = entry
                nets[result.seat] += result.net
        return nets

    def payments(self) -> list[tuple[Exact, Exact]]:
        """For each of the `settlements`, the hand's net, and how much of its loss was waived."""
        terms = self.setup.terms
        owed = [
            round_down(verdict.net * self.bets[seat], terms.chip)
            for seat, _, _, verdict, _ in self.settlements
        ]
        if not terms.funds:
            return [(net, 0) for net in owed]
        seat_nets = self.side_nets()
        for (seat, *_), net in zip(self.settlements, owed, strict=True):
            seat_nets[seat] += net
        # Every stake was paid for, so only a loss beyond its stake can leave a seat short.
        payments = []
        for (seat, hand, *_), net in zip(self.settlements, owed, strict=True):
            beyond_stake = shortfall(net, hand.stake * self.bets[seat])
            waived = min(beyond_stake, shortfall(seat_nets[seat], terms.funds_of(seat)))
            seat_nets[seat] += waived
            payments.append((net + waived, waived))
        return payments
