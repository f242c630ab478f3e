"""The order of play, which is the reference for every other model of a round.

A round goes through the steps of its deal, each seat's hands, the dealer's, and settlement. Side
bets are settled along the way. A `Round` moves a copy of its state on, so that it never changes
itself.
"""

import enum
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Action, Tier, Upcards
from .._house_actions import Choice, HouseAction
from .._referee import VOID, Opening, Referee, Verdict
from .._shoe import Shoe
from .._variant import Variant
from ..amounts import Exact, ratio, simplest
from ..deal import Peek, Raise, ToDealer, ToSeats
from ..errors import OutOfCardsError, PluginError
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
    raise early-surrender insurance switch play over
    """

    RAISE = "raise"
    """A seat may add to its bet, during the deal."""
    EARLY_SURRENDER = "early-surrender"
    """A hand may surrender, before insurance and the peek."""
    INSURANCE = "insurance"
    """A seat may insure."""
    SWITCH = "switch"
    """A seat may exchange the last cards of its two hands."""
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

MAX_REPEATS = 1000
"""How often a hand may take one house action that draws no card. The shoe limits all else."""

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
    """Each seat's opening bet, with any raise."""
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
    """Each seat's first hand as it was dealt, kept if there are side bets."""
    upcards: Upcards = ()
    face_down: tuple[Card, ...] = ()
    opening: Opening = _NO_OPENING
    ended: Mapping[tuple[int, int], Verdict | None] = {}
    """By seat and index, the verdicts on hands that were surrendered, or that a house action
    settled. None is for a surrender that waits on the dealer's second card."""
    place: int = 0
    """Which step of the deal is under way."""
    phase: Phase = Phase.PLAY
    seat: int = 0
    index: int = 0
    hand_count: int = 1
    """How many hands have come from the dealt hand that is in play."""
    waiting: int = 0
    """How many of those have yet to be dealt to."""
    legal: tuple[Choice, ...] = ()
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
            [(variant.new_hand,) * variant.referee.deal.hands] * len(setup.bets),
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
            self.ended,
            self.place,
            self.phase,
            self.seat,
            self.index,
            self.hand_count,
            self.waiting,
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
            self._deal_from(0)
        except OutOfCardsError:
            self.void_round()

    def apply(self, action: Choice, amount: Exact | None = None) -> None:
        """Take a legal action. One that has `limits` needs an amount of money within them."""
        self.log.append((Acted, self.seat, self.index, action, amount))
        try:
            if self.phase is PLAY:
                self._play(action, amount)
            elif self.phase is Phase.INSURANCE:
                self._insure(amount)
            elif self.phase is Phase.RAISE:
                self._raise(amount)
            elif self.phase is Phase.SWITCH:
                self._switch(action)
            else:
                self._surrender_early(action)
        except OutOfCardsError:
            self.void_round()

    def limits(self, action: Choice) -> tuple[Exact, Exact] | None:
        """The least and the most money of a legal action, if it takes an amount."""
        referee = self.referee
        bet = self.bets[self.seat]
        if action is DOUBLE:
            least, most = referee.raise_limits(self.hands[self.seat][self.index])
            return least * bet, most * bet
        if action is Action.RAISE:
            return 0, simplest(referee.deal.raises[self.place] * bet)
        if action is Action.INSURE and self.opening.insurance:
            return 0, self.opening.insurance.stake * bet * self._hands_left(self.seat)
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

    def _deal_to_each_hand(self) -> None:
        for seat, hands in enumerate(self.hands):
            first = self._deal(hands[0], seat)
            self.hands[seat] = (first,) + hands[1:]  # noqa: RUF005 (twice as fast as unpacking)
            if len(hands) == 2:
                self.hands[seat] = first, self._deal(hands[1], seat, 1)
        if self.unsettled:
            self.first_hands = tuple([hands[0] for hands in self.hands])

    def _deal_to_dealer(self) -> None:
        dealt = self.dealer._facts.size
        if dealt and not self.referee.has_hole_card:
            return
        face_up = dealt < self.referee.upcard_count
        self.dealer = self._deal(self.dealer, None, 0, face_up)
        if face_up:
            card = self.setup.variant.scoring.card(self.cards[self.position - 1])
            # A hand's cards are objects of their own, so two equal up-cards are two cards.
            self.upcards = self.dealer.cards if dealt else (card,)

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

    # The deal.

    def _deal_from(self, first_place: int) -> None:
        """Take the steps of the deal from one on, as far as the next decision."""
        steps = self.referee.deal.steps
        for place in range(first_place, len(steps)):
            kind = type(steps[place])
            if kind is ToSeats:
                self._deal_to_each_hand()
            elif kind is ToDealer:
                self._deal_to_dealer()
            else:
                self.place = place
                if kind is Peek:
                    self._open()
                elif kind is Raise:
                    self._offer_raise(0)
                else:
                    self._offer_switch(0)
                return
        self.phase = PLAY
        self.seat = self.index = 0
        self._play_on()

    def _ask(self, seat: int, phase: Phase, action: Action, index: int = 0) -> None:
        self.seat = seat
        self.index = index
        self.phase = phase
        self.legal = (Action.DECLINE, action)

    def _hands_left(self, seat: int) -> int:
        """How many of a seat's hands have not surrendered early."""
        return sum((seat, index) not in self.ended for index in range(len(self.hands[seat])))

    def _offer_raise(self, first_seat: int) -> None:
        for seat in range(first_seat, len(self.hands)):
            # A raise is of all the seat's bets, and one that was given up cannot grow.
            if self._hands_left(seat) == len(self.hands[seat]):
                self._ask(seat, Phase.RAISE, Action.RAISE)
                return
        self._deal_from(self.place + 1)

    def _raise(self, amount: Exact | None) -> None:
        if amount:
            bets = list(self.bets)
            bets[self.seat] = simplest(bets[self.seat] + amount)
            self.bets = tuple(bets)
        self._offer_raise(self.seat + 1)

    def _offer_switch(self, seat: int) -> None:
        if seat < len(self.hands):
            self._ask(seat, Phase.SWITCH, Action.SWITCH)
        else:
            self._deal_from(self.place + 1)

    def _switch(self, action: Choice) -> None:
        if action is Action.SWITCH:
            first, second = self.hands[self.seat]
            self.hands[self.seat] = first.switched_with(second), second.switched_with(first)
        self._offer_switch(self.seat + 1)

    # The step `Peek`: early surrender, insurance, and the peek itself.

    def _open(self) -> None:
        referee = self.referee
        self.opening = referee.opening(self.upcards)
        if self.unsettled and len(self.upcards) == 2:
            self._settle_wagers(dealer_natural=referee.tier(self.dealer) is NATURAL)
        elif self.unsettled:
            self._settle_wagers()
        if self.opening.early_surrender:
            self._offer_surrender(0)
        else:
            self._offer_insurance(0)

    def _offer_surrender(self, first_hand: int) -> None:
        """The hands are numbered round the table."""
        per_seat = self.referee.deal.hands
        for number in range(first_hand, len(self.hands) * per_seat):
            seat, index = divmod(number, per_seat)
            if self.referee.may_surrender_early(self.hands[seat][index], self.upcards):
                self._ask(seat, Phase.EARLY_SURRENDER, Action.SURRENDER, index)
                return
        self._offer_insurance(0)

    def _surrender_early(self, action: Choice) -> None:
        if action is Action.SURRENDER:
            hand = self.hands[self.seat][self.index]
            self._end_hand(self.referee.surrender(hand, early=True, dealer_natural=False))
        self._offer_surrender(self.seat * self.referee.deal.hands + self.index + 1)

    def _end_hand(self, verdict: Verdict | None) -> None:
        self.ended = {**self.ended, (self.seat, self.index): verdict}

    def _offer_insurance(self, first_seat: int) -> None:
        if self.opening.insurance:
            for seat in range(first_seat, len(self.hands)):
                if self._hands_left(seat):
                    self._ask(seat, Phase.INSURANCE, Action.INSURE)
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
        if not action.draws and hand.took(action.name) >= MAX_REPEATS:
            raise PluginError(
                f"The house action {action.name} can be repeated without end: this hand has taken "
                f"it {MAX_REPEATS:,} times. Limit it in its `when`, with hand.took().",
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
        if self.index == len(self.hands[self.seat]):
            self.seat += 1
            self.index = 0
        return self.seat < len(self.hands)

    # The dealer, and settlement.

    def _deal_second_card(self) -> None:
        """In a deal of one card, the dealer may stand on it."""
        if self.referee.deal.dealer_cards == 2 or self.referee.dealer_draws(self.dealer):
            self.dealer = self._deal(self.dealer, None)

    def _finish(self) -> None:
        """Deal the dealer as many cards as any result waits on, and settle every hand."""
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
        if not referee.has_hole_card and is_needed:
            self._deal_second_card()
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
