"""Plugins that are each wrong in a different way, with the invariant that must catch them."""

import itertools
import random
import sys
import time
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from cardrules import Action, Outcome, SideBet, Staker, Tier, hookimpl, parse_cards


class Broken(NamedTuple):
    plugin: type
    game: str
    invariant: str
    hook: str


BROKEN: list[Broken] = []


def breaks(invariant, hook, game="blackjack"):
    def enter(plugin):
        BROKEN.append(Broken(plugin, game, invariant, hook))
        return plugin

    return enter


# State and chance.


@breaks("hooks-pure", "resolve_tie")
class TakesTurnsAtTies:
    def __init__(self):
        self.outcomes = itertools.cycle([Outcome.WIN, Outcome.LOSE])

    @hookimpl
    def resolve_tie(self):
        return next(self.outcomes)


@breaks("hooks-pure", "dealer_hits")
class DealerOnAWhim:
    @hookimpl
    def dealer_hits(self, dealer):
        return random.random() < 0.5 if dealer.total == 17 else None


@breaks("hooks-pure", "payout")
class RareJackpot:
    def __init__(self):
        self.rng = random.Random(1)

    @hookimpl
    def payout(self):
        return 1000 if self.rng.random() < 1e-5 else None


@breaks("hooks-pure", "payout")
class WearsOut:
    calls = 0

    @hookimpl
    def payout(self):
        self.calls += 1
        return 2 if self.calls > 500_000 else None


@breaks("hooks-pure", "payout")
class FirstLongHandPaysMore:
    def __init__(self):
        self.paid = False

    @hookimpl
    def payout(self, hand):
        if hand.size == 9 and not self.paid:
            self.paid = True
            return 5
        return None


@breaks("hooks-pure", "resolve_tie")
class WatchesTheClock:
    @hookimpl
    def resolve_tie(self):
        return Outcome.WIN if int(time.process_time() * 100) % 2 else None


@breaks("hooks-pure", "allows")
class LeaksTheHoleCard:
    doomed = False

    @hookimpl
    def is_natural(self, hand):
        if hand.is_dealer and hand.size == 2:
            self.doomed = hand.total >= 19

    @hookimpl
    def allows(self, action):
        return self.doomed if action is Action.SURRENDER else None


@breaks("hooks-pure", "is_card_trick")
class FailsOnce:
    calls = 0

    @hookimpl
    def is_card_trick(self):
        self.calls += 1
        if self.calls == 50:
            raise OSError("disk hiccup")


@breaks("hooks-pure", "deck_count")
class GrowingShoe:
    decks = 1

    @hookimpl
    def deck_count(self):
        self.decks += 1
        return self.decks


@breaks("hooks-pure", "payout")
class StatefulWrapper:
    wins = 0

    @hookimpl(wrapper=True)
    def payout(self):
        odds = yield
        self.wins += 1
        return odds * 2 if self.wins % 100 == 0 else odds


# Raising on one rare case.


@breaks("hooks-answer", "is_card_trick", "pontoon")
class FiveCardSoft20:
    @hookimpl
    def is_card_trick(self, hand):
        if hand.size == 5 and hand.soft and hand.total == 20 and not hand.is_dealer:
            raise KeyError(hand.total)


@breaks("hooks-answer", "payout")
class SevensOfHearts:
    @hookimpl
    def payout(self, hand):
        if hand.size == 3 and [str(card) for card in hand.cards] == ["7H"] * 3:
            return 1 // 0
        return None


@breaks("hooks-answer", "payout", "pontoon")
class FlushTrick:
    @hookimpl
    def payout(self, hand, tier):
        flush = tier is Tier.TRICK and {card.suit for card in hand.cards} == {"D"}
        return "lots" if flush and hand.total == 21 else None


@breaks("hooks-answer", "allows")
class PinochleAgainstASix:
    @hookimpl
    def allows(self, hand, upcards):
        if upcards[0].value == 6 and hand.cards == parse_cards("QS JD"):
            raise ValueError("pinochle")


@breaks("hooks-answer", "dealer_peeks")
class JackOfClubsUp:
    @hookimpl
    def dealer_peeks(self, upcards):
        return [][0] if str(upcards[0]) == "JC" else None


@breaks("hooks-answer", "forbids")
class FourthHandOfThrees:
    @hookimpl
    def forbids(self, hand, hand_count):
        assert not (hand.split_from == 3 and hand_count == 4 and hand.size == 4)


@breaks("hooks-answer", "loss", "free-bet")
class DividesByAFreeStake:
    @hookimpl
    def loss(self, hand):
        return Fraction(hand.bet, hand.stake) if hand.doubled and hand.split_from == 4 else None


@breaks("hooks-answer", "showdown")
class NineCardDealer:
    @hookimpl
    def showdown(self, hand, dealer):
        if dealer.size == 9 and dealer.total == 21 and hand.total == 18:
            raise RuntimeError("unheard of")


@breaks("hooks-answer", "dealer_peeks", "pontoon")
class ExpectsAnUpcard:
    @hookimpl
    def dealer_peeks(self, upcards):
        return upcards[0].value == 1


@breaks("hooks-answer", "ends_hand")
class ChangesTheHand:
    @hookimpl
    def ends_hand(self, hand):
        if hand.size == 6:
            hand.total = 21


@breaks("hooks-answer", "surrender_loss", "spanish-21")
class RescueOfAFiveCardDouble:
    @hookimpl
    def surrender_loss(self, hand):
        return 0.5 if hand.doubled and hand.size == 6 and hand.total == 13 else None


@breaks("hooks-answer", "stake_for")
class StakesInWords:
    @hookimpl
    def stake_for(self, action, hand):
        return "house" if action is Action.SPLIT and hand.values == (9, 9) else Staker.PLAYER


# Answers of the wrong type or size.


@breaks("hooks-answer", "payout")
class PaysAFloat:
    @hookimpl
    def payout(self, tier):
        return 1.2 if tier is Tier.NATURAL else None


@breaks("hooks-answer", "payout")
class PaysLessThanNothing:
    @hookimpl
    def payout(self, hand):
        return 6 - hand.size if hand.size > 6 else None


@breaks("hooks-answer", "loss")
class LosesADecimal:
    @hookimpl
    def loss(self, hand):
        return Decimal("1.5") if hand.doubled else None


@breaks("hooks-answer", "resolve_tie")
class TiesToTrue:
    @hookimpl
    def resolve_tie(self, hand):
        return hand.total == 21 or None


@breaks("hooks-answer", "dealer_hits")
class SwallowsTheAnswer:
    @hookimpl(wrapper=True)
    def dealer_hits(self, dealer):
        hits = yield
        return None if dealer.size == 7 else hits


# Answers that are well formed, and make no game.


@breaks("winner-paid", "payout")
class RoundsThePayoutDown:
    @hookimpl
    def payout(self, hand):
        return 7 // hand.size


@breaks("dealer-stops", "dealer_hits")
class DealerNeverStops:
    @hookimpl
    def dealer_hits(self):
        return True


@breaks("round-ends", "forbids")
class SplitsWithoutEnd:
    @hookimpl(wrapper=True)
    def forbids(self, action):
        vetoes = yield
        return [] if action is Action.SPLIT else vetoes


@breaks("round-ends", "deck")
class ThreeCardShoe:
    @hookimpl
    def deck(self):
        return parse_cards("9 9 9")

    @hookimpl
    def deck_count(self):
        return 1


@breaks("hard-5-hits", "allows")
class SaysFalseMeansNone:
    @hookimpl
    def allows(self, action, hand):
        return action is Action.DOUBLE and hand.total == 11


@breaks("hard-5-hits", "is_card_trick", "pontoon")
class TrickTheWrongWayRound:
    @hookimpl
    def is_card_trick(self, hand):
        return hand.size <= 5


@breaks("money-adds-up", "surrender_loss", "spanish-21")
class SurrenderInPercent:
    @hookimpl
    def surrender_loss(self):
        return 50


@breaks("legal-actions-accepted", "action_name")
class TwoActionsOneWord:
    @hookimpl
    def action_name(self, action):
        return "hit" if action is Action.DOUBLE else None


# Scoring, raises, redraws and busts.


@breaks("hooks-answer", "hand_total")
class CountsOnlyShortHands:
    @hookimpl
    def hand_total(self, hand):
        return dict.fromkeys(range(7))[hand.size]


@breaks("hooks-answer", "hand_total", "pontoon")
class HalvesADoubledFlush:
    @hookimpl
    def hand_total(self, hand):
        is_flush = hand.size == 3 and hand.doubled and hand.suits == {"H"}
        return hand.hard_total / 2 if is_flush else None


@breaks("round-ends", "hand_total", "seventeen-and-four")
class CountsOnlyTheLastDigit:
    @hookimpl
    def hand_total(self, hand):
        return hand.hard_total % 10


@breaks("dealer-stops", "dealer_hits")
class TargetUnderTheDealers17:
    @hookimpl
    def target(self):
        return 16

    @hookimpl
    def dealer_hits(self, dealer):
        return dealer.total < 17


@breaks("hooks-pure", "card_value")
class KingsOnAWhim:
    @hookimpl
    def card_value(self, card):
        return random.randint(1, 10) if card.rank == "K" else None


@breaks("hooks-pure", "target")
class MovingTarget:
    def __init__(self):
        self.targets = itertools.cycle([21, 22])

    @hookimpl
    def target(self):
        return next(self.targets)


@breaks("hooks-pure", "first_card_raise", "pontoon")
class RaisesOnlyOnce:
    asked = False

    @hookimpl
    def first_card_raise(self):
        most = 0 if self.asked else 1
        self.asked = True
        return most


@breaks("hooks-answer", "raise_limits", "pontoon-home")
class ThirdBuyTheWrongWayRound:
    @hookimpl
    def raise_limits(self, hand):
        return (2, 1) if hand.raises == (2, 1) else None


@breaks("round-ends", "may_redraw")
class RedrawsWithoutEnd:
    @hookimpl
    def may_redraw(self, hand):
        return hand.size == 2 and hand.hard_total == 13


@breaks("round-ends", "may_redraw", "pontoon")
class SplitHandsRedrawWithoutEnd:
    @hookimpl
    def may_redraw(self, hand):
        return hand.split_from == 4


@breaks("hooks-answer", "payout")
class ForgetsRedrawnDoubles:
    @hookimpl
    def may_redraw(self, hand):
        return hand.size == 2 and hand.hard_total == 16 and not hand.redrawn

    @hookimpl
    def payout(self, hand):
        return "evens" if hand.redrawn and hand.doubled and hand.total == 13 else None


@breaks("hooks-answer", "bust_loss")
class BustThatWins:
    @hookimpl
    def bust_loss(self, hand, dealer):
        return -1 if hand.total == 22 and dealer.total == 26 and hand.size == 5 else None


@breaks("money-adds-up", "surrender_loss", "european")
class SurrenderToANaturalCostsDouble:
    @hookimpl
    def allows(self, action, hand):
        return hand.values == (6, 9) if action is Action.SURRENDER else None

    @hookimpl
    def surrender_loss(self, dealer_natural):
        return 2 if dealer_natural else None


# Side bets.


@breaks("hooks-answer", "side_bets")
class LineMissingFromThePayTable:
    @hookimpl
    def side_bets(self):
        def sevens(hand, upcards):
            if [str(card) for card in (*hand.cards, *upcards)] == ["7D"] * 3:
                return "diamonds"
            return "pair" if hand.ranks == ("7", "7") else None

        return [SideBet("sevens", sevens, {"pair": 50})]


@breaks("hooks-answer", "side_bets")
class LongBustIsNotListed:
    @hookimpl
    def side_bets(self):
        def busts(dealer):
            return f"{dealer.size} cards" if dealer.bust else None

        return [SideBet("busts", busts, {f"{size} cards": size for size in range(3, 12)})]


@breaks("hooks-pure", "side_bets")
class ProgressiveSideBet:
    bets = 0

    def every_thousandth(self, hand):
        self.bets += 1
        return "jackpot" if self.bets % 1000 == 0 else None

    @hookimpl
    def side_bets(self):
        return [SideBet("progressive", self.every_thousandth, {"jackpot": 900})]


# These two have tests of their own, since playing their rounds would stop the tests.


class Quits:
    @hookimpl
    def payout(self, hand):
        if hand.size == 4:
            sys.exit(0)


class NeverReturns:
    @hookimpl
    def ends_hand(self, hand):
        while hand.size == 4:
            pass
