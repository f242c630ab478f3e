"""The order of play, which is the reference for every other model of a round.

A round goes: a first card to each seat, raises, the rest of the deal, early surrender, insurance,
the peek, each seat's hands, the dealer, and settlement. Side bets are settled along the way. A
`Round` moves a copy of its state on, so that it never changes itself.
"""

import enum
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Action, Tier, Upcards
from .._referee import VOID, Opening, Referee, Verdict
from .._shoe import Shoe
from .._variant import Variant
from ..amounts import Exact, ratio, simplest
from ..errors import OutOfCardsError
from ._bets import Wager, insurance_wager
from .events import (
    Acted,
    Dealt,
    Discarded,
    InsuranceSettled,
    Peeked,
    Revealed,
    Shuffled,
    SideBetSettled,
    Voided,
)


class Phase(enum.StrEnum):
    """Where a round stands.

    >>> print(*Phase)
    raise early-surrender insurance play over
    """

    RAISE = "raise"
    """A seat has its first card, and may add to its bet."""
    EARLY_SURRENDER = "early-surrender"
    """A seat may surrender, before insurance and the peek."""
    INSURANCE = "insurance"
    """A seat may insure."""
    PLAY = "play"
    """A hand is being played."""
    OVER = "over"
    """The round is settled or void."""


# Looking a member up on its enum costs ten times what a global does.
HIT = Action.HIT
STAND = Action.STAND
DOUBLE = Action.DOUBLE
BUST = Tier.BUST
NATURAL = Tier.NATURAL
PLAY = Phase.PLAY
OVER = Phase.OVER

_NO_OPENING = Opening(early_surrender=False, insurance=None, peeks=False)
_CARDS_AT_A_TIME = 8

Settlement = tuple[int, Hand, Tier, Verdict, Hand | None]
"""A seat, its hand, that hand's tier and verdict, and the dealer's hand if it played a part."""


class Migrated(NamedTuple):
    """Marks a round from a save of format 1, which must replay as it was first played.

    Its shuffle is never lazy, and its first `surrenders` do not wait on a dealer's natural.
    """

    surrenders: int


@attrs.define(eq=False, repr=False)
class Setup:
    """All that a round is given. With the moves, it replays the round. It is never changed."""

    variant: Variant
    shoe: Shoe
    position: int
    """How many of the shoe's cards are gone. It is kept apart to save making a shoe each round."""
    bets: tuple[Exact, ...]
    wagers: tuple[Wager, ...] = ()
    migrated: Migrated | None = None


@attrs.define(eq=False, repr=False)
class RoundState:
    """The state of a round, and the steps that carry it to the next decision."""

    setup: Setup
    referee: Referee
    bets: tuple[Exact, ...]
    """Each seat's opening bet, with any first-card raise."""
    shoe: Shoe
    cards: tuple[Card, ...]
    """The shoe's cards from its start, as far as they are known."""
    position: int
    discards: int
    """How many of the dealt cards belong to earlier rounds."""
    hands: list[tuple[Hand, ...]]
    dealer: Hand
    log: list[tuple[Any, ...]]
    """Each event's type and fields. Most rounds' events are never read, so they are built late."""
    unsettled: tuple[Wager, ...]
    """The side bets and insurance that wait to be settled."""
    side_net: Exact = 0
    """What the settled side bets and insurance have won or lost."""
    first_hands: tuple[Hand, ...] = ()
    """Each seat's first two cards, kept if there are side bets."""
    upcards: Upcards = ()
    face_down: tuple[Card, ...] = ()
    opening: Opening = _NO_OPENING
    surrendered: Mapping[tuple[int, int], Verdict | None] = {}
    """By seat and hand: the verdict, or None if it waits on the dealer's second card."""
    phase: Phase = Phase.PLAY
    seat: int = 0
    index: int = 0
    legal: tuple[Action, ...] = ()
    settlements: Sequence[Settlement] = ()
    void: bool = False

    @classmethod
    def begin(cls, setup: Setup) -> "RoundState":
        """The state before any card is dealt."""
        variant = setup.variant
        return cls(
            setup,
            variant.referee,
            setup.bets,
            setup.shoe,
            (),
            setup.position,
            setup.position,
            [(variant.new_hand,)] * len(setup.bets),
            variant.new_dealer,
            [],
            setup.wagers,
        )

    def copy(self) -> "RoundState":
        """A state that can move on without changing this one."""
        # Spelt out, because a generic copy takes three times as long and every action makes one.
        return RoundState(
            self.setup,
            self.referee,
            self.bets,
            self.shoe,
            self.cards,
            self.position,
            self.discards,
            self.hands[:],
            self.dealer,
            self.log[:],
            self.unsettled,
            self.side_net,
            self.first_hands,
            self.upcards,
            self.face_down,
            self.opening,
            self.surrendered,
            self.phase,
            self.seat,
            self.index,
            self.legal,
            self.settlements,
            self.void,
        )

    def start(self) -> None:
        """Shuffle if that is due, and deal up to the first decision."""
        shoe = self.shoe
        if shoe.is_due(self.setup.variant.cut, self.position):
            shoe = self._shuffle()
        self.cards = shoe.top(_CARDS_AT_A_TIME)
        try:
            self._deal_to_each_seat()
            if self.referee.first_card_raise:
                self._ask(0, Phase.RAISE, Action.RAISE)
            else:
                self._finish_the_deal()
        except OutOfCardsError:
            self.void_round()

    def apply(self, action: Action, amount: Exact | None = None) -> None:
        """Take a legal action. One that has `limits` needs an amount of money within them."""
        self.log.append((Acted, self.seat, self.index, action, amount))
        try:
            if self.phase is PLAY:
                self._play(action, amount)
            elif self.phase is Phase.INSURANCE:
                self._insure(amount)
            elif self.phase is Phase.RAISE:
                self._raise(amount)
            else:
                self._surrender_early(action)
        except OutOfCardsError:
            self.void_round()

    def limits(self, action: Action) -> tuple[Exact, Exact] | None:
        """The least and the most money of a legal action, if it takes an amount."""
        referee = self.referee
        bet = self.bets[self.seat]
        if action is DOUBLE:
            least, most = referee.raise_limits(self.hands[self.seat][self.index])
            return least * bet, most * bet
        if action is Action.RAISE:
            return 0, referee.first_card_raise * bet
        if action is Action.INSURE and self.opening.insurance:
            return 0, self.opening.insurance.stake * bet
        return None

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

    # The cards.

    def _shuffle(self) -> Shoe:
        if self.setup.variant.shuffles_every_round and not self.setup.migrated:
            self.shoe = self.shoe.shuffled_lazily()
        else:
            self.shoe = self.shoe.shuffled()
        self.position = self.discards = 0
        self.log.append((Shuffled, True))
        return self.shoe

    def _deal(self, hand: Hand, seat: int | None, index: int = 0, face_up: bool = True) -> Hand:
        """The hand with the shoe's next card. The dealer's hand has no seat."""
        try:
            card = self.cards[self.position]
        except IndexError:
            self._find_more_cards()
            card = self.cards[self.position]
        self.position += 1
        self.log.append((Dealt, seat, index, card if face_up else None))
        if not face_up:
            self.face_down += (card,)
        return hand.with_card(card)

    def _find_more_cards(self) -> None:
        self.cards = self.shoe.top(2 * self.position)
        if self.position < len(self.cards):
            return
        if not self.discards:
            raise OutOfCardsError
        self.shoe = self.shoe.refilled(self.discards)
        self.cards = self.shoe.cards
        self.position = self.shoe.position
        self.discards = 0
        self.log.append((Shuffled, False))

    def _deal_to_each_seat(self) -> None:
        hands = self.hands
        for seat in range(len(hands)):
            hands[seat] = (self._deal(hands[seat][0], seat),)

    def _deal_to(self, hand: Hand) -> Hand:
        """Give the hand in play a card."""
        hand = self._deal(hand, self.seat, self.index)
        if len(self.hands[self.seat]) == 1:
            self.hands[self.seat] = (hand,)
        else:
            self._replace_hand(hand)
        return hand

    def _replace_hand(self, *replacements: Hand) -> None:
        hands = self.hands[self.seat]
        self.hands[self.seat] = hands[: self.index] + replacements + hands[self.index + 1 :]

    def _reveal(self) -> None:
        if self.face_down:
            self.log.append((Revealed, self.face_down))
            self.face_down = ()

    # Before play.

    def _ask(self, seat: int, phase: Phase, action: Action) -> None:
        self.seat = seat
        self.phase = phase
        self.legal = (Action.DECLINE, action)

    def _raise(self, amount: Exact | None) -> None:
        if amount:
            bets = list(self.bets)
            bets[self.seat] = simplest(bets[self.seat] + amount)
            self.bets = tuple(bets)
        if self.seat + 1 < len(self.hands):
            self.seat += 1
        else:
            self._finish_the_deal()

    def _finish_the_deal(self) -> None:
        referee = self.referee
        shown = referee.upcard_count
        self.dealer = self._deal(self.dealer, None, 0, shown > 0)
        if shown:
            self.upcards = (self.setup.variant.scoring.card(self.cards[self.position - 1]),)
        self._deal_to_each_seat()
        if referee.has_hole_card:
            self.dealer = self._deal(self.dealer, None, 0, shown > 1)
        if shown > 1:
            self.upcards = self.dealer.cards
        self.opening = referee.opening(self.upcards)
        if self.unsettled:
            self.first_hands = tuple([hand for (hand,) in self.hands])
            if shown > 1:
                self._settle_wagers(dealer_natural=referee.tier(self.dealer) is NATURAL)
            else:
                self._settle_wagers()
        if self.opening.early_surrender:
            self._offer_surrender(0)
        else:
            self._offer_insurance(0)

    def _offer_surrender(self, first_seat: int) -> None:
        for seat in range(first_seat, len(self.hands)):
            if self.referee.may_surrender_early(self.hands[seat][0], self.upcards):
                self._ask(seat, Phase.EARLY_SURRENDER, Action.SURRENDER)
                return
        self._offer_insurance(0)

    def _surrender_early(self, action: Action) -> None:
        if action is Action.SURRENDER:
            (hand,) = self.hands[self.seat]
            self._record_surrender(self.referee.surrender(hand, early=True, dealer_natural=False))
        self._offer_surrender(self.seat + 1)

    def _record_surrender(self, verdict: Verdict | None) -> None:
        self.surrendered = {**self.surrendered, (self.seat, self.index): verdict}

    def _offer_insurance(self, first_seat: int) -> None:
        if self.opening.insurance:
            for seat in range(first_seat, len(self.hands)):
                if (seat, 0) not in self.surrendered:
                    self._ask(seat, Phase.INSURANCE, Action.INSURE)
                    return
        if self.opening.peeks and self._peek():
            self._finish()
        else:
            self.phase = PLAY
            self.seat = 0
            self._play_on()

    def _insure(self, amount: Exact | None) -> None:
        if amount and self.opening.insurance:
            self.unsettled += (insurance_wager(self.seat, self.opening.insurance.pays, amount),)
        self._offer_insurance(self.seat + 1)

    def _peek(self) -> bool:
        natural = self.referee.tier(self.dealer) is NATURAL
        self.log.append((Peeked, natural))
        if self.unsettled:
            self._settle_wagers(dealer_natural=natural)
        return natural

    def _settle_wagers(self, **known: object) -> None:
        """Settle each side bet that takes only the opening cards and what else is `known`."""
        known["upcards"] = self.dealer.first_cards(len(self.upcards))
        waiting = []
        for wager in self.unsettled:
            known["hand"] = self.first_hands[wager.seat] if self.first_hands else None
            if all(argument in known for argument in wager.bet.arguments):
                line = wager.bet.line(**known)
                self.side_net += wager.net(line)
                self.log.append(wager.settled(line))
            else:
                waiting.append(wager)
        self.unsettled = tuple(waiting)

    # The players' hands.

    def _play(self, action: Action, amount: Exact | None) -> None:
        hand = self.hands[self.seat][self.index]
        if action is HIT:
            self._deal_to(hand)
        elif action is STAND:
            self.index += 1
        elif action is DOUBLE:
            self._double(hand, amount or 0)
        elif action is Action.SPLIT:
            self._replace_hand(*hand.split(self.referee.cost(action, hand)))
        elif action is Action.REDRAW:
            self._redraw(hand)
        else:
            self._surrender_late(hand)
        self._play_on()

    def _double(self, hand: Hand, money: Exact) -> None:
        amount = ratio(money, self.bets[self.seat])
        cost = self.referee.cost(DOUBLE, hand, amount)
        try:
            hand = self._deal_to(hand)
        finally:
            # Even a round that runs out of cards here shows the money that was put up.
            self._replace_hand(hand.doubled_by(amount, cost))

    def _redraw(self, hand: Hand) -> None:
        self.log.append((Discarded, self.seat, self.index, hand.cards))
        hand = hand.discarded()
        self._replace_hand(hand)
        self._deal_to(self._deal_to(hand))

    def _surrender_late(self, hand: Hand) -> None:
        referee = self.referee
        migrated = self.setup.migrated
        settled_in_format_1 = migrated and len(self.surrendered) < migrated.surrenders
        if not (self.opening.peeks or settled_in_format_1) and referee.surrender_waits(hand):
            self._record_surrender(None)
        else:
            self._record_surrender(referee.surrender(hand, early=False, dealer_natural=False))
        self.index += 1

    def _play_on(self) -> None:
        """Go on to the next hand that has a decision, or else to the dealer."""
        seats = len(self.hands)
        while self.seat < seats:
            hands = self.hands[self.seat]
            count = len(hands)
            while self.index < count:
                hand = hands[self.index]
                if count > 1 and hand.size == 1:
                    hand = self._deal_to(hand)
                if not self.surrendered or (self.seat, self.index) not in self.surrendered:
                    self.legal = self.referee.decision(hand, self.upcards, count)
                    if self.legal:
                        return
                self.index += 1
            self.seat += 1
            self.index = 0
        self._finish()

    # The dealer, and settlement.

    def _finish(self) -> None:
        """Deal the dealer as many cards as any result waits on, and settle every hand."""
        referee = self.referee
        ranked = []
        waits_on_second_card = bool(self.unsettled)
        waits_on_whole_hand = False
        for seat, hands in enumerate(self.hands):
            for index, hand in enumerate(hands):
                tier = referee.tier(hand)
                if self.surrendered and (seat, index) in self.surrendered:
                    waits_on_second_card |= self.surrendered[seat, index] is None
                elif tier is NATURAL:
                    waits_on_second_card = True
                elif tier is not BUST or referee.bust_waits:
                    waits_on_whole_hand = True
                ranked.append((seat, index, hand, tier))

        self._reveal()
        if not referee.has_hole_card and (waits_on_second_card or waits_on_whole_hand):
            self.dealer = self._deal(self.dealer, None)
        first_two = self.dealer
        if self.unsettled:
            natural = referee.tier(first_two) is NATURAL
            self._settle_wagers(dealer_natural=natural)
        if waits_on_whole_hand or self.unsettled:
            while referee.dealer_draws(self.dealer):
                self.dealer = self._deal(self.dealer, None)
        if self.unsettled:
            self._settle_wagers(dealer_natural=natural, dealer=self.dealer)

        self.settlements = settlements = []
        for seat, index, hand, tier in ranked:
            dealer: Hand | None = None
            if self.surrendered and (seat, index) in self.surrendered:
                verdict = self.surrendered[seat, index]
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
