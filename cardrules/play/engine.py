"""The order of play. A `Round` moves a copy of its state on, so that it never changes itself."""

import enum
from collections.abc import Sequence
from typing import Any

import attrs

from ..amounts import Exact
from ..cards import Card
from ..errors import OutOfCardsError
from ..hands import Hand
from ..hooks import Action, Tier, Upcards
from ..referee import VOID, Opening, Verdict
from ..shoe import Shoe
from ..variant import Variant
from .events import Acted, Dealt, InsuranceSettled, Peeked, Revealed, Shuffled, Voided


class Phase(enum.StrEnum):
    EARLY_SURRENDER = "early-surrender"
    INSURANCE = "insurance"
    PLAY = "play"
    OVER = "over"


# Looking a member up on its enum costs ten times what a global does.
HIT, DOUBLE, SPLIT = Action.HIT, Action.DOUBLE, Action.SPLIT
SURRENDER, INSURE = Action.SURRENDER, Action.INSURE
BUST, NATURAL = Tier.BUST, Tier.NATURAL
PLAY, OVER = Phase.PLAY, Phase.OVER

_NEW_HAND = Hand()


@attrs.define(eq=False, repr=False)
class Dealing:
    """The state of a round, and the steps that carry it to the next decision."""

    variant: Variant
    bets: tuple[Exact, ...]
    first_shoe: Shoe
    shoe: Shoe
    position: int
    discards: int
    """How many of the dealt cards belong to earlier rounds."""
    dealer: Hand = Hand(is_dealer=True)
    upcards: Upcards = ()
    face_down: tuple[Card, ...] = ()
    opening: Opening = Opening(early_surrender=False, insurance=None, peeks=False)
    insured: tuple[int, ...] = ()
    insurance_net: Exact | None = None
    surrendered: tuple[tuple[int, int], ...] = ()
    phase: Phase = Phase.PLAY
    seat: int = 0
    index: int = 0
    legal: tuple[Action, ...] = ()
    verdicts: Sequence[tuple[int, Hand, Tier, Verdict]] = ()
    void: bool = False
    hands: list[tuple[Hand, ...]] = attrs.Factory(list)
    log: list[tuple[Any, ...]] = attrs.Factory(list)
    """Each event's type and fields. Most rounds' events are never read, so they are built late."""

    @classmethod
    def begin(cls, variant: Variant, shoe: Shoe, bets: tuple[Exact, ...]) -> "Dealing":
        state = cls(variant, bets, shoe, shoe, shoe.position, shoe.position)
        state.hands = [(_NEW_HAND,)] * len(bets)
        return state

    def copy(self) -> "Dealing":
        # Spelt out, because a generic copy takes three times as long and every action makes one.
        return Dealing(
            self.variant,
            self.bets,
            self.first_shoe,
            self.shoe,
            self.position,
            self.discards,
            self.dealer,
            self.upcards,
            self.face_down,
            self.opening,
            self.insured,
            self.insurance_net,
            self.surrendered,
            self.phase,
            self.seat,
            self.index,
            self.legal,
            self.verdicts,
            self.void,
            self.hands[:],
            self.log[:],
        )

    def start(self) -> None:
        if self.shoe.spent or self.position >= self.variant.cut:
            self.shoe = self.shoe.shuffled()
            self.position = self.discards = 0
            self.log.append((Shuffled, True))
        try:
            self._deal()
            self._offer_surrender(0)
        except OutOfCardsError:
            self.give_up()

    def apply(self, action: Action) -> None:
        """Take a legal action."""
        seat = self.seat
        self.log.append((Acted, seat, self.index, action))
        if action is SURRENDER:
            self.surrendered += ((seat, self.index),)
        elif action is INSURE:
            self.insured += (seat,)
        try:
            if self.phase is PLAY:
                self._act(action)
            elif self.phase is Phase.INSURANCE:
                self._offer_insurance(seat + 1)
            else:
                self._offer_surrender(seat + 1)
        except OutOfCardsError:
            self.give_up()

    def give_up(self) -> None:
        """Void the round. No hook is asked, since one may be why."""
        self.log = [entry for entry in self.log if entry[0] is not InsuranceSettled]
        self._reveal()
        self.log.append((Voided,))
        self.void, self.insurance_net = True, 0
        self.verdicts = [
            (seat, hand, BUST if hand.bust else Tier.POINTS, VOID)
            for seat, hands in enumerate(self.hands)
            for hand in hands
        ]
        self.phase, self.legal = OVER, ()

    def _draw(self) -> Card:
        try:
            card = self.shoe.cards[self.position]
        except IndexError:
            if not self.discards:
                raise OutOfCardsError from None
            self.shoe = self.shoe.refilled(self.discards)
            self.position, self.discards = self.shoe.position, 0
            self.log.append((Shuffled, False))
            card = self.shoe.cards[self.position]
        self.position += 1
        return card

    def _deal(self) -> None:
        referee, hands, log = self.variant.referee, self.hands, self.log
        for turn in (0, 1):
            for seat, (hand,) in enumerate(hands):
                card = self._draw()
                hands[seat] = (hand.with_card(card),)
                log.append((Dealt, seat, 0, card))
            if turn < referee.upcard_count:
                self.upcards += (self._deal_to_dealer(),)
            elif referee.has_hole_card:
                card = self._draw()
                self.dealer = self.dealer.with_card(card)
                self.face_down += (card,)
                log.append((Dealt, None, 0, None))
        self.opening = referee.opening(self.upcards)

    def _deal_to_dealer(self) -> Card:
        card = self._draw()
        self.dealer = self.dealer.with_card(card)
        self.log.append((Dealt, None, 0, card))
        return card

    def _deal_to(self, hand: Hand) -> Hand:
        card = self._draw()
        hand = hand.with_card(card)
        self._replace_hand(hand)
        self.log.append((Dealt, self.seat, self.index, card))
        return hand

    def _replace_hand(self, *replacements: Hand) -> None:
        hands, index = self.hands[self.seat], self.index
        if len(hands) > 1:
            replacements = hands[:index] + replacements + hands[index + 1 :]
        self.hands[self.seat] = replacements

    def _offer_surrender(self, first_seat: int) -> None:
        if self.opening.early_surrender:
            for seat in range(first_seat, len(self.hands)):
                if self.variant.referee.may_surrender_early(self.hands[seat][0], self.upcards):
                    self.phase, self.seat = Phase.EARLY_SURRENDER, seat
                    self.legal = (Action.DECLINE, SURRENDER)
                    return
        self._offer_insurance(0)

    def _offer_insurance(self, first_seat: int) -> None:
        if self.opening.insurance:
            for seat in range(first_seat, len(self.hands)):
                if (seat, 0) not in self.surrendered:
                    self.phase, self.seat = Phase.INSURANCE, seat
                    self.legal = (Action.DECLINE, INSURE)
                    return
        if self.opening.peeks and self._peek():
            self._finish()
        else:
            self.phase, self.seat = PLAY, 0
            self._play_on()

    def _peek(self) -> bool:
        natural = self.variant.referee.tier(self.dealer) is NATURAL
        self.log.append((Peeked, natural))
        if self.insured:
            self._settle_insurance(natural)
        return natural

    def _settle_insurance(self, won: bool) -> None:
        terms = self.opening.insurance
        assert terms
        self.insurance_net = terms.net(won)
        for seat in self.insured:
            bet = self.bets[seat]
            self.log.append((InsuranceSettled, seat, terms.stake * bet, self.insurance_net * bet))

    def _act(self, action: Action) -> None:
        hand = self.hands[self.seat][self.index]
        if action is HIT:
            self._deal_to(hand)
        elif action is DOUBLE:
            stake = hand.stake + self.variant.referee.cost(action, hand)
            self._deal_to(hand.restaked(hand.doubled + 1, stake))
        elif action is SPLIT:
            kept, moved = hand.cards
            self._replace_hand(
                Hand([kept], stake=hand.stake, split_from=kept.value),
                Hand(
                    [moved], stake=self.variant.referee.cost(action, hand), split_from=moved.value
                ),
            )
        else:
            self.index += 1
        self._play_on()

    def _play_on(self) -> None:
        """Go on to the next hand that has a decision, or else to the dealer."""
        while self.seat < len(self.hands):
            hands = self.hands[self.seat]
            if self.index == len(hands):
                self.seat, self.index = self.seat + 1, 0
                continue
            hand = hands[self.index]
            if len(hands) > 1 and hand.size == 1:
                hand = self._deal_to(hand)
            if not self.surrendered or (self.seat, self.index) not in self.surrendered:
                self.legal = self.variant.referee.decision(hand, self.upcards, len(hands))
                if self.legal:
                    return
            self.index += 1
        self._finish()

    def _reveal(self) -> None:
        if self.face_down:
            self.log.append((Revealed, self.face_down))
            self.face_down = ()

    def _finish(self) -> None:
        referee = self.variant.referee
        ranked = []
        natural_waits = points_wait = False
        for seat, hands in enumerate(self.hands):
            for index, hand in enumerate(hands):
                tier, verdict = referee.tier(hand), None
                if self.surrendered and (seat, index) in self.surrendered:
                    verdict = referee.surrender(hand)
                elif tier is BUST:
                    verdict = referee.bust(hand)
                elif tier is NATURAL:
                    natural_waits = True
                else:
                    points_wait = True
                ranked.append((seat, hand, tier, verdict))

        self._reveal()
        if self.dealer.size == 1 and (natural_waits or points_wait or self.insured):
            self._deal_to_dealer()
        first_two = self.dealer
        if self.insured and self.insurance_net is None:
            self._settle_insurance(referee.tier(first_two) is NATURAL)
        if points_wait:
            while referee.dealer_draws(self.dealer):
                self._deal_to_dealer()

        self.verdicts = verdicts = []
        for seat, hand, tier, verdict in ranked:
            if verdict is None:
                dealer = first_two if tier is NATURAL else self.dealer
                verdict = referee.settle(hand, tier, dealer, referee.tier(dealer))
            verdicts.append((seat, hand, tier, verdict))
        self.phase, self.legal = OVER, ()
