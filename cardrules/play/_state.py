"""All that is known of a round at one moment, and the dealing of single cards."""

import enum
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Action, Tier, Upcards
from .._house_actions import Choice
from .._referee import Opening, Referee, Verdict
from .._shoe import Shoe
from .._variant import Variant
from ..amounts import Exact
from ..errors import OutOfCardsError
from ._bets import USUAL_TERMS, Terms, Wager
from .events import Dealt, Revealed, Shuffled


class Phase(enum.StrEnum):
    """Where a round stands.

    >>> print(*Phase)
    raise early-surrender insurance switch play banker over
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
    BANKER = "banker"
    """A live banker may take a card, or stand."""
    OVER = "over"
    """The round is settled or void."""


# Looking a member up on its enum costs ten times what a global does.
HIT = Action.HIT
STAND = Action.STAND
DOUBLE = Action.DOUBLE
DECLINE = Action.DECLINE
RAISE = Action.RAISE
BUST = Tier.BUST
NATURAL = Tier.NATURAL
RAISING = Phase.RAISE
PLAY = Phase.PLAY
BANKER = Phase.BANKER
OVER = Phase.OVER

OFFER_ANSWERS = (Action.DECLINE, Action.RAISE, Action.INSURE, Action.SWITCH)
"""The actions that answer an offer in the deal, and are not the play of one hand."""

RANKED = (None,)
"""In the log of a game with private cards, where the hands are first ranked. It is no event."""

_DEALT_FACE_DOWN = (Dealt, None, 0, None)
_NONE_ENDED: Mapping[tuple[int, int], Verdict | None] = {}
_NO_OPENING = Opening(early_surrender=False, insurance=None, peeks=False)


Settlement = tuple[int, Hand, Tier, Verdict, Hand | None]
"""A seat, its hand, that hand's tier and verdict, and the dealer's hand if it played a part."""


class Migrated(NamedTuple):
    """Marks a round from a save of format 1, which must replay as it was first played.

    Its shuffle is never lazy, and its first `surrenders` do not wait on a dealer's natural.
    """

    surrenders: int


@attrs.define(eq=False, repr=False, weakref_slot=False)
class Setup:
    """All that a round is given. With the moves, it replays the round. It is never changed."""

    variant: Variant
    shoe: Shoe
    position: int
    """How many of the shoe's cards are gone. It is kept apart to save making a shoe each round."""
    bets: tuple[Exact, ...]
    """Each seat's, which is 0 if it is empty."""
    wagers: tuple[Wager, ...] = ()
    terms: Terms = USUAL_TERMS
    first_turn: int = 0
    migrated: Migrated | None = None


@attrs.define(init=False, eq=False, repr=False, weakref_slot=False)
class State:
    """The state of a round."""

    setup: Setup
    referee: Referee
    bets: tuple[Exact, ...]
    """Each seat's opening bet, with any raise."""
    shoe: Shoe
    cards: tuple[Card, ...]
    """The shoe's cards from its start, as far as they are known."""
    position: int
    hands: list[tuple[Hand, ...]]
    """Each seat's. An empty seat has none."""
    dealer: Hand
    log: list[tuple[Any, ...]]
    """Each event's type and fields. Most rounds' events are never read, so they are built late."""
    unsettled: tuple[Wager, ...]
    """The side bets and insurance that wait to be settled."""
    turn: int
    side_net: Exact
    """What the settled side bets and insurance have won or lost."""
    first_hands: tuple[Hand | None, ...]
    """Each seat's first hand as it was dealt, kept if there are side bets."""
    upcards: Upcards
    face_down: tuple[Card, ...]
    opening: Opening
    ended: Mapping[tuple[int, int], Verdict | None]
    """By seat and index, the verdicts on hands that were surrendered, or that a house action
    settled. None is for a surrender that waits on the dealer's second card."""
    place: int
    """Which step of the deal is under way."""
    phase: Phase
    seat: int
    index: int
    hand_count: int
    """How many hands have come from the dealt hand that is in play."""
    waiting: int
    """How many of those have yet to be dealt to."""
    legal: tuple[Choice, ...]
    settlements: Sequence[Settlement]
    void: bool

    @classmethod
    def begin(cls, setup: Setup) -> Self:
        """The state before any card is dealt."""
        variant = setup.variant
        hands = [(variant.new_hand,) * variant.referee.deal.hands] * len(setup.bets)
        if 0 in setup.bets:
            hands = [dealt if bet else () for dealt, bet in zip(hands, setup.bets, strict=True)]
        # Setting the fields here takes half the time of passing them to `__init__`.
        state = cls()
        state.setup = setup
        state.referee = variant.referee
        state.bets = setup.bets
        state.shoe = setup.shoe
        state.cards = ()
        state.position = setup.position
        state.hands = hands
        state.dealer = variant.new_dealer
        state.log = []
        state.unsettled = setup.wagers
        state.turn = setup.first_turn
        state.side_net = 0
        state.first_hands = ()
        state.upcards = ()
        state.face_down = ()
        state.opening = _NO_OPENING
        state.ended = _NONE_ENDED
        state.place = 0
        state.phase = PLAY
        state.seat = 0
        state.index = 0
        state.hand_count = 1
        state.waiting = 0
        state.legal = ()
        state.settlements = ()
        state.void = False
        return state

    def copy(self) -> Self:
        """A state that can move on without changing this one."""
        # Spelt out, because a generic copy takes three times as long and every action makes one.
        twin = type(self)()
        twin.setup = self.setup
        twin.referee = self.referee
        twin.bets = self.bets
        twin.shoe = self.shoe
        twin.cards = self.cards
        twin.position = self.position
        twin.hands = self.hands.copy()
        twin.dealer = self.dealer
        twin.log = self.log.copy()
        twin.unsettled = self.unsettled
        twin.turn = self.turn
        twin.side_net = self.side_net
        twin.first_hands = self.first_hands
        twin.upcards = self.upcards
        twin.face_down = self.face_down
        twin.opening = self.opening
        twin.ended = self.ended
        twin.place = self.place
        twin.phase = self.phase
        twin.seat = self.seat
        twin.index = self.index
        twin.hand_count = self.hand_count
        twin.waiting = self.waiting
        twin.legal = self.legal
        twin.settlements = self.settlements
        twin.void = self.void
        return twin

    def hand_to_act(self) -> Hand:
        """The hand that a decision is about."""
        return self.dealer if self.phase is BANKER else self.hands[self.seat][self.index]

    def _hands_left(self, seat: int) -> int:
        """How many of a seat's hands have not surrendered early."""
        if not self.ended:
            return len(self.hands[seat])
        return sum((seat, index) not in self.ended for index in range(len(self.hands[seat])))

    def _end_hand(self, verdict: Verdict | None) -> None:
        self.ended = {**self.ended, (self.seat, self.index): verdict}

    def _settle_wagers(self, **known: object) -> None:
        """Settle each side bet that takes only the opening cards and what else is `known`."""
        known["upcards"] = self.dealer.first_cards(len(self.upcards))
        waiting = []
        for wager in self.unsettled:
            known["hand"] = self.first_hands[wager.seat] if self.first_hands else None
            if known.keys() >= set(wager.bet.arguments):
                line = wager.bet.line(**known)
                net = wager.net(line, self.setup.terms.chip)
                self.side_net += net
                self.log.append(wager.settled(line, net))
            else:
                waiting.append(wager)
        self.unsettled = tuple(waiting)

    # The cards.

    def _shuffle(self) -> Shoe:
        if self.setup.variant.shuffles_every_round and not self.setup.migrated:
            self.shoe = self.shoe.shuffled_lazily()
        else:
            self.shoe = self.shoe.shuffled()
        self.position = 0
        self.log.append((Shuffled, True))
        return self.shoe

    def _deal(self, hand: Hand, seat: int | None, index: int) -> Hand:
        """The hand with the shoe's next card. The dealer's hand has no seat."""
        try:
            card = self.cards[self.position]
        except IndexError:
            self._find_more_cards()
            card = self.cards[self.position]
        self.position += 1
        self.log.append((Dealt, seat, index, card))
        return hand.with_card(card)

    def _find_more_cards(self) -> None:
        self.cards = self.shoe.top(2 * self.position)
        if self.position < len(self.cards):
            return
        # After a shuffle in this round, no dealt card belongs to an earlier one.
        discards = self.setup.position if self.shoe is self.setup.shoe else 0
        if not discards:
            raise OutOfCardsError
        self.shoe = self.shoe.refilled(discards)
        self.cards = self.shoe.cards
        self.position = self.shoe.position
        self.log.append((Shuffled, False))

    def _deal_to_each_hand(self) -> None:
        for seat, hands in enumerate(self.hands):
            if len(hands) == 1:
                self.hands[seat] = (self._deal(hands[0], seat, 0),)
            elif hands:
                first = self._deal(hands[0], seat, 0)
                self.hands[seat] = first, hands[1]  # The shoe may run out at the next card.
                self.hands[seat] = first, self._deal(hands[1], seat, 1)
        if self.unsettled:
            self.first_hands = tuple([hands[0] if hands else None for hands in self.hands])

    def _deal_to_dealer(self) -> None:
        dealt = self.dealer._facts.size
        if dealt and not self.referee.has_hole_card:
            return
        self.dealer = self._deal(self.dealer, None, 0)
        card = self.cards[self.position - 1]
        if dealt >= self.referee.upcard_count:
            self.log[-1] = _DEALT_FACE_DOWN
            self.face_down += (card,)
        elif dealt:
            # A hand's cards are objects of their own, so two equal up-cards are two cards.
            self.upcards = self.dealer.cards
        else:
            self.upcards = (self.setup.variant.scoring.card(card),)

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
