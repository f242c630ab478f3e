"""Small house rules: cardrules edge blackjack --plugin examples/cookbook.py:SuitedRun"""

from fractions import Fraction

from cardrules import Action, HouseAction, Outcome, hookimpl
from cardrules.deal import ToDealer, ToSeats


class SuitedRun:
    """A winning 5-6-7 of one suit pays 3:1."""

    @hookimpl
    def payout(self, hand):
        if sorted(card.value for card in hand.cards) == [5, 6, 7] and len(hand.suits) == 1:
            return 3


class AllRed:
    """A winning hand of four or more red cards pays 2:1."""

    @hookimpl
    def payout(self, hand):
        if len(hand) >= 4 and all(card.color == "red" for card in hand):
            return 2


class LuckyLastCard:
    """A hand that makes 21 by drawing a five always wins."""

    @hookimpl
    def showdown(self, hand):
        if hand.total == 21 and hand.cards[-1].rank == "5":
            return Outcome.WIN


class BlackJackUp:
    """If the dealer shows the jack of spades, ties go to the player."""

    @hookimpl
    def resolve_tie(self, upcards):
        if any(card.rank == "J" and card.suit == "S" for card in upcards):
            return Outcome.WIN


class SplitSevenEight:
    """A seven and an eight may be split."""

    @hookimpl
    def allows(self, action, hand):
        if action is Action.SPLIT and "7" in hand and "8" in hand:
            return True


class HeavyKings:
    """A king counts 11."""

    @hookimpl
    def card_value(self, card):
        if card.rank == "K":
            return 11


class DoubleForLess:
    """A double may add as little as half the bet."""

    @hookimpl
    def raise_limits(self, hand):
        return Fraction(hand.bet, 2), hand.bet


class BothBust:
    """If you and the dealer are both bust, you lose only half your stake."""

    @hookimpl
    def bust_loss(self, hand, dealer):
        if dealer.bust:
            return Fraction(hand.stake, 2)


class Quinze:
    """One card each, a target of 15, and aces low. The dealer draws on 10 or less."""

    @hookimpl
    def deal_order(self):
        return [ToSeats(), ToDealer()]

    @hookimpl
    def target(self):
        return 15

    @hookimpl
    def hand_total(self, hand):
        return hand.hard_total

    @hookimpl
    def dealer_hits(self, dealer):
        return dealer.total <= 10


class BuyBack:
    """A hard 16 of three cards may buy back its last card, once."""

    @hookimpl
    def house_actions(self):
        def is_offered(hand):
            return len(hand) == 3 and hand.hard_total == 16 and not hand.took("buy-back")

        return [HouseAction("buy-back", when=is_offered, adds=1, discards="last", draws=1)]


class CashOut:
    """A 20 may be cashed out for half its bet."""

    @hookimpl
    def house_actions(self):
        def half_the_bet(hand):
            return Fraction(hand.bet, 2)

        return [HouseAction("cash-out", when=lambda hand: hand.total == 20, settles=half_the_bet)]
