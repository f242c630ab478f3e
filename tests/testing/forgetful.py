"""Plugins that each forget a condition, with a property of a round that shows it."""

from fractions import Fraction
from typing import Any, NamedTuple

from cardrules import Action, Outcome, SideBet, Tier, house_rule, load
from cardrules.testing import history
from tests.testing.support import rule

BLACKJACK = load("blackjack")
PONTOON = load("pontoon")
EUROPEAN = load("european")


class Forgetful(NamedTuple):
    game: Any
    is_wrong: Any


FORGETFUL: dict[str, Forgetful] = {}


def forgets(base, **hooks):
    """The decorated function says whether a round shows the bug."""

    def enter(is_wrong):
        FORGETFUL[is_wrong.__name__] = Forgetful(base.with_rules(rule(**hooks)), is_wrong)

    return enter


def paid(round, odds):
    return [result.hand for result in round.results if result.odds == odds]


def offered(round, action):
    return [step for step in history(round) if action in step.legal_actions]


def long_21(hand):
    return 7 if hand.size >= 5 and hand.total == 21 else None


def sevens(hand):
    return 7 if hand.values == (7, 7, 7) else None


def suited_678(hand):
    return 7 if hand.values == (6, 7, 8) and len(hand.suits) == 1 else None


def dealer_22_pushes(dealer):
    return Outcome.PUSH if dealer.total == 22 else None


@forgets(PONTOON, payout=long_21)
def a_long_21_that_doubled(round):
    return any(hand.doubled for hand in paid(round, 7))


@forgets(BLACKJACK, payout=sevens)
def sevens_after_a_split(round):
    return any(hand.split_from for hand in paid(round, 7))


@forgets(BLACKJACK.with_rules(house_rule("redraw")), payout=suited_678)
def a_suited_run_after_a_redraw(round):
    return any(hand.redrawn for hand in paid(round, 7))


@forgets(BLACKJACK, is_card_trick=lambda hand: hand.size >= 6 or None)
def the_dealers_charlie(round):
    return any(result.reason == "dealer-trick" for result in round.results)


@forgets(EUROPEAN, showdown=lambda hand: Outcome.WIN if hand.values == (6, 7, 8) else None)
def a_sure_win_against_a_natural(round):
    return round.dealer.values == (1, 10) and round.net > 0


@forgets(BLACKJACK, payout=lambda hand: 7 if hand.values == (6, 7, 8) else None)
def a_suited_bonus_in_mixed_suits(round):
    return any(len(hand.suits) > 2 for hand in paid(round, 7))


@forgets(BLACKJACK, payout=lambda hand: 7 if hand.size == 5 and hand.total == 21 else None)
def five_or_more_as_just_five(round):
    return any(long_21(hand) for hand in paid(round, 1))


@forgets(BLACKJACK, payout=sevens, showdown=dealer_22_pushes)
def a_bonus_lost_to_the_dealers_22(round):
    return round.dealer.bust and any(sevens(r.hand) and not r.net for r in round.results)


@forgets(BLACKJACK, payout=long_21)
def a_bonus_that_ties_with_21(round):
    return any(long_21(r.hand) and r.outcome is Outcome.PUSH for r in round.results)


@forgets(
    BLACKJACK, allows=lambda action, hand: (action is Action.SURRENDER and hand.total == 16) or None
)
def surrender_of_a_split_hand(round):
    return any(step.hand.split_from for step in offered(round, Action.SURRENDER))


@forgets(BLACKJACK, dealer_hits=lambda dealer: (dealer.total == 17 and dealer.size >= 5) or None)
def the_dealer_hits_a_long_hard_17(round):
    before = round.game.hand(round.dealer.cards[:-1])
    return before.total == 17 and not before.soft


@forgets(BLACKJACK, is_natural=lambda hand: hand.values == (7, 8) or None)
def a_split_hand_as_a_natural(round):
    return any(r.tier is Tier.NATURAL and r.hand.split_from == 7 for r in round.results)


@forgets(PONTOON, resolve_tie=lambda hand: Outcome.PUSH if hand.total == 21 else None)
def a_push_between_tricks(round):
    return any(r.tier is Tier.TRICK and r.outcome is Outcome.PUSH for r in round.results)


@forgets(BLACKJACK, loss=lambda hand: Fraction(1, 2) if hand.values == (4, 5, 6) else None)
def half_back_on_a_doubled_stake(round):
    return any(r.hand.doubled and r.net == -r.stake / 4 for r in round.results)


def twenty(hand):
    return "pair" if hand.values == (10, 10) else None


@forgets(BLACKJACK, side_bets=lambda: [SideBet("pairs", twenty, {"pair": 9})])
def a_pair_of_unlike_tens(round):
    first = history(round)[0].hands[0][0]
    return any(side.line for side in round.side_results[:1]) and first[0].rank != first[1].rank


SPANISH = load("spanish-21")
FREE_BET = load("free-bet")


@forgets(BLACKJACK, payout=lambda hand: 7 if hand.size == 2 and hand.total == 21 else None)
def a_split_21_paid_as_a_natural(round):
    return any(hand.split_from for hand in paid(round, 7))


@forgets(BLACKJACK, payout=lambda hand: 7 if hand.size == 2 and len(hand.suits) == 1 else None)
def a_suited_bonus_on_any_total(round):
    return any(hand.total < 17 for hand in paid(round, 7))


@forgets(BLACKJACK, payout=lambda hand: 7 if hand.values.count(7) >= 3 else None)
def sevens_against_a_seven_up(round):
    return paid(round, 7) and round.upcards[0].value == 7


@forgets(FREE_BET, payout=lambda hand: 7 if hand.doubled and hand.total == 21 else None)
def a_bonus_on_the_houses_double(round):
    return any(hand.stake < hand.bet for hand in paid(round, 7))


@forgets(
    BLACKJACK, allows=lambda action, hand: (action is Action.DOUBLE and hand.size == 3) or None
)
def a_three_card_double_on_a_soft_hand(round):
    return any(step.hand.size == 3 and step.hand.soft for step in offered(round, Action.DOUBLE))


@forgets(
    BLACKJACK, allows=lambda action, hand: (action is Action.SURRENDER and hand.total == 15) or None
)
def surrender_after_a_hit_against_an_ace(round):
    steps = offered(round, Action.SURRENDER)
    return any(step.hand.size > 2 and step.upcards[0].value == 1 for step in steps)


@forgets(BLACKJACK, forbids=lambda action, hand: action is Action.HIT and hand.total >= 19)
def a_soft_19_that_may_not_hit(round):
    steps = offered(round, Action.STAND)
    return any(
        step.hand.soft and Action.HIT not in step.legal_actions and step.hand.total == 19
        for step in steps
    )


@forgets(BLACKJACK, ends_hand=lambda hand: (hand.size >= 5) or None)
def a_five_card_hand_stopped_under_12(round):
    return any(r.hand.size == 5 and r.hand.total < 12 for r in round.results)


@forgets(
    BLACKJACK,
    showdown=lambda hand, dealer: Outcome.WIN if dealer.size >= 5 and dealer.total == 17 else None,
)
def a_dealers_long_17_loses_to_a_doubled_stiff(round):
    return any(r.hand.doubled and r.reason == "house-rule" for r in round.results)


@forgets(PONTOON, payout=lambda hand, tier: 7 if tier is Tier.TRICK and hand.total == 21 else None)
def a_soft_trick_of_21(round):
    return any(hand.soft for hand in paid(round, 7))


@forgets(SPANISH, payout=lambda hand: 7 if hand.values == (7, 7, 7) else None)
def sevens_split_and_doubled(round):
    return any(hand.doubled and hand.split_from for hand in paid(round, 7))


@forgets(BLACKJACK, bust_loss=lambda hand, dealer: 0 if dealer.bust and hand.total == 22 else None)
def a_bust_22_that_pushes_when_doubled(round):
    return any(r.hand.doubled and r.hand.bust and not r.net for r in round.results)


@forgets(
    BLACKJACK, may_redraw=lambda hand: hand.size == 2 and hand.total == 15 and not hand.redrawn
)
def a_redraw_of_a_soft_15(round):
    return any(step.hand.soft for step in offered(round, Action.REDRAW))


@forgets(BLACKJACK, payout=lambda dealer: 7 if dealer.bust and dealer.size >= 6 else None)
def a_long_bust_paid_on_both_split_hands(round):
    return len([hand for hand in paid(round, 7) if hand.split_from]) > 1


@forgets(BLACKJACK, hand_total=lambda hand: 21 if hand.values == (1, 1) else None)
def two_aces_count_21_for_the_dealer(round):
    return round.dealer.values == (1, 1)


def dealer_busts(dealer):
    return "bust" if dealer.total > 21 and dealer.size >= 4 else None


@forgets(BLACKJACK, side_bets=lambda: [SideBet("busts", dealer_busts, {"bust": 3})])
def a_bust_bet_paid_beside_a_natural(round):
    has_natural = round.results[0].tier is Tier.NATURAL
    return has_natural and any(side.line and not side.seat for side in round.side_results)
