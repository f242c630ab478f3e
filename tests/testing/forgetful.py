"""Plugins that each forget a condition, with a property of a round that shows it."""

from fractions import Fraction
from typing import Any, NamedTuple

from cardrules import Action, Outcome, SideBet, Staker, Tier, house_rule, load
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


@forgets(load("pontoon-home"), payout=lambda hand: 7 if hand.values == (7, 7, 7) else None)
def sevens_with_a_bought_card(round):
    return any(h.doubled for h in paid(round, 7))


@forgets(PONTOON, is_card_trick=lambda hand: (hand.size == 4 and hand.total == 21) or None)
def the_bankers_four_card_trick(round):
    return round.dealer.size == 4 and any(r.reason == "dealer-trick" for r in round.results)


@forgets(
    BLACKJACK,
    payout=lambda hand: (
        7 if hand.size >= 3 and len({c.color for c in hand}) == 1 and hand.total == 21 else None
    ),
)
def a_one_colour_21_after_a_split(round):
    return any(h.split_from for h in paid(round, 7))


@forgets(BLACKJACK, resolve_tie=lambda hand: Outcome.WIN if hand.total == 21 else None)
def naturals_that_tie_are_paid(round):
    return any(
        r.tier is Tier.NATURAL and round.dealer.values == (1, 10) and r.net > 0
        for r in round.results
    )


@forgets(
    load("double-exposure"),
    payout=lambda hand, upcards: (
        7 if hand.total == 20 and sum(c.value for c in upcards) == 16 else None
    ),
)
def twenty_against_sixteen_when_doubled(round):
    return any(h.doubled for h in paid(round, 7))


@forgets(
    BLACKJACK,
    stake_for=lambda action, hand: (
        Staker.HOUSE if action is Action.DOUBLE and hand.hard_total in (9, 10, 11) else None
    ),
)
def a_free_double_on_a_soft_hand(round):
    return any(
        r.hand.doubled and r.hand.stake == 1 and 1 in [c.value for c in r.hand.cards[:2]]
        for r in round.results
    )


@forgets(
    BLACKJACK,
    allows=lambda action, hand: (action is Action.SPLIT and hand.hard_total == 16) or None,
)
def a_sixteen_split_again(round):
    return any(
        s.hand.split_from and s.hand.hard_total == 16 and not s.hand.same_rank
        for s in offered(round, Action.SPLIT)
    )


@forgets(EUROPEAN, loss=lambda hand: 1 if hand.doubled else None)
def original_bet_only_without_a_natural(round):
    return round.dealer.values != (1, 10) and any(
        r.hand.doubled and r.net == -round.bets[r.seat] for r in round.results
    )


@forgets(
    BLACKJACK,
    showdown=lambda dealer: Outcome.PUSH if dealer.values == (6, 6, 10) else None,
    payout=lambda hand: 7 if hand.size >= 6 else None,
)
def six_cards_pushed_by_the_dealers_sixes(round):
    return round.dealer.values == (6, 6, 10) and any(
        r.hand.size >= 6 and not r.net for r in round.results
    )


@forgets(BLACKJACK, payout=lambda hand: 7 if "AS" in hand and "JS" in hand else None)
def ace_and_jack_of_spades_among_other_cards(round):
    return any(h.size > 2 for h in paid(round, 7))


@forgets(FREE_BET, showdown=lambda hand: Outcome.WIN if hand.size >= 6 else None)
def six_cards_beat_the_22_that_should_push(round):
    return round.dealer.total == 22 and any(r.hand.size >= 6 and r.net > 0 for r in round.results)


@forgets(
    load("blackjack", surrender="late"),
    surrender_loss=lambda hand: Fraction(1, 4) if hand.total == 16 else None,
)
def a_cheap_surrender_of_eights(round):
    return any(
        r.hand.same_rank and r.reason == "surrender" and r.net == -r.stake / 4
        for r in round.results
    )


@forgets(PONTOON, payout=lambda hand: 7 if hand.size == 3 and len(set(hand.values)) == 1 else None)
def three_of_a_kind_in_aces_or_low(round):
    return any(r.odds == 7 and r.hand.total < 21 for r in round.results)


@forgets(BLACKJACK, dealer_hits=lambda dealer: False if dealer.size >= 5 else None)
def the_dealer_stops_at_five_cards_under_12(round):
    return round.dealer.size == 5 and round.dealer.total < 12


@forgets(
    load("blackjack", decks=1),
    payout=lambda hand: 7 if [c.rank for c in hand] == list("678") else None,
)
def a_run_in_order_from_a_split(round):
    return any(h.split_from for h in paid(round, 7))
