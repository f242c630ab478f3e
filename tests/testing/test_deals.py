"""The checker and the strategies with other deals, house actions and jokers."""

import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import find, given

from cardrules import JOKER, Action, Hand, HouseAction, PluginError, house_rule, load
from cardrules.deal import Raise, Switch, ToDealer, ToSeats
from cardrules.testing import InvariantError, Script, SlipWarning, aims, check_variant, history
from cardrules.testing import strategies as cr
from cardrules.testing._recorder import HookRecorder
from cardrules.testing._search.reachable import ReachableHands
from cardrules.testing._search.scenarios import holds, round_reaching
from tests.properties.support import seeded
from tests.testing.support import rule

pytestmark = pytest.mark.filterwarnings("error::cardrules.testing.SlipWarning")

BASE = load("blackjack", max_hands=1)
SWITCH = load("blackjack-switch", max_hands=2)
JOKERS = BASE.with_rules(house_rule("jokers-wild"))


def dealt(*steps, hands=1, game=BASE, **hooks):
    return game.with_rules(rule(deal_order=lambda: steps, hands_per_seat=lambda: hands, **hooks))


def acting(name, game=BASE, hooks=None, **effects):
    action = HouseAction(name, **effects)
    return game.with_rules(rule(house_actions=lambda: [action], **(hooks or {})))


def may_replace(hand):
    return hand.doubled == 1 and not hand.taken and 9 <= hand.hard_total - hand[-1].value <= 11


def first_two(hand):
    return hand.size == 2 and not hand.taken


QUINZE = dealt(
    ToSeats(),
    ToDealer(),
    game=load("blackjack", decks=1, hidden_cards="both-hidden", peek="never", max_hands=2),
    target=lambda: 15,
    hand_total=lambda hand: hand.hard_total,
    is_natural=lambda: False,
    dealer_hits=lambda dealer: dealer.total < 11,
)
THREE_CARDS = dealt(ToDealer(), Raise(1), ToSeats(), ToSeats(), ToSeats(), ToDealer())
REPLACE = acting("replace", when=may_replace, discards="last", draws=1)
DOUBLE_UP = acting("double-up", when=first_two, adds=1, ends=True)

SOUND = {
    "one card": QUINZE,
    "three cards": THREE_CARDS,
    "a switch before the dealer's cards": dealt(
        ToSeats(), ToSeats(), Switch(), ToDealer(), ToDealer(), hands=2
    ),
    "replace": REPLACE,
    "double up": DOUBLE_UP,
    "half win": acting(
        "half-win", when=lambda hand: hand.size == 5, settles=lambda: Fraction(1, 2)
    ),
    "drop": acting("drop", when=first_two, discards="last"),
    "start again": acting(
        "again", when=lambda hand: hand.size == 3 and not hand.taken, discards="all", draws=2
    ),
    "a free card, without limit": acting("free", when=lambda hand: hand.size > 6, draws=1),
    "jokers": JOKERS,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_passes_without_a_warning(name):
    assert check_variant(SOUND[name], profile="quick").warnings == ()


@pytest.mark.slow
@pytest.mark.parametrize("name", [*SOUND, "switch"])
def test_the_hands_that_the_search_finds_can_be_dealt(name):
    recorder = HookRecorder(SOUND.get(name, SWITCH), strict=False)
    reachable = ReachableHands(recorder, 2_000, 1_000)
    by_history = {(hand._facts.history, min(hand.size, 4)): hand for hand in reachable.hands[::-1]}
    rng = random.Random(0)
    for hand in by_history.values():
        rounds = (round_reaching(recorder.game, {"hand": hand}, rng).round for _ in range(3))
        steps = (step for round in rounds for step in history(round))
        assert any(holds(step, hand, by_values=True) for step in steps), repr(hand)


def fails_if(condition):
    """None, or an error."""
    return {False: None}[bool(condition)]


def is_456_of_hearts(hand):
    return hand.values == (4, 5, 6) and all(card.suit == "H" for card in hand)


BUGS = {
    "a when that fails on one looped hand": (
        acting("cash", when=lambda hand: fails_if(is_456_of_hearts(hand)), ends=True),
        "house_actions",
    ),
    "a settles that fails on a long hand": (
        acting("cash", when=lambda hand: hand.size > 4, settles=lambda hand: range(9)[hand.size]),
        "house_actions",
    ),
    "a payout after a replaced card": (
        REPLACE.with_rules(rule(payout=lambda hand: fails_if(hand.taken and hand.total == 13))),
        "payout",
    ),
    "a payout on a switched and split hand": (
        SWITCH.with_rules(
            rule(payout=lambda hand: fails_if(hand.switched and hand.split_from and hand.size > 5))
        ),
        "payout",
    ),
    "a payout on a joker in a long hand": (
        JOKERS.with_rules(
            rule(payout=lambda hand: fails_if(hand.count(rank="JK") and hand.size == 7))
        ),
        "payout",
    ),
    "a payout that expects a second card": (
        QUINZE.with_rules(rule(payout=lambda hand: fails_if(hand[1].value > 99))),
        "payout",
    ),
    "a loss on a hand that is dealt three sevens": (
        THREE_CARDS.with_rules(rule(loss=lambda hand: fails_if(hand.values == (7, 7, 7)))),
        "loss",
    ),
}


def fault_in(game):
    with pytest.raises(InvariantError) as caught:
        check_variant(game, profile="quick")
    return caught.value


@pytest.mark.slow
@pytest.mark.parametrize("name", BUGS)
def test_a_hook_that_fails_is_caught_and_reproduced(name):
    game, hook = BUGS[name]
    fault = fault_in(game)
    assert (fault.invariant, fault.plugin, fault.hook) == ("hooks-answer", "Rule", hook)
    with pytest.raises(PluginError):
        fault.script.play(game)


def taking_turns():
    more = HouseAction("more", when=lambda hand: hand.took("more") == hand.took("yet"), adds=1)
    yet = HouseAction("yet", when=lambda hand: hand.took("more") > hand.took("yet"), adds=1)
    return BASE.with_rules(rule(house_actions=lambda: [more, yet]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        acting("more", when=lambda hand: hand.total == 11, adds=1),
        acting("more", when=lambda hand: hand.values == (6, 10), discards="last", draws=1),
        acting("more", when=lambda hand: hand.values == (2, 2, 2), discards="last"),
        taking_turns(),
    ],
    ids=["adds", "swaps", "discards a hit", "takes turns"],
)
def test_an_action_without_end_is_caught_by_name(game):
    fault = fault_in(game)
    assert (fault.invariant, fault.plugin, fault.hook) == ("round-ends", "Rule", "house_actions")
    assert fault.problem.startswith("The house action more can be repeated without end")
    assert fault.script.play(game).actions.count("more") == 2


def test_an_impure_house_action_is_caught():
    calls = itertools.count()
    fault = fault_in(acting("cash", when=first_two, settles=lambda: next(calls) // 500))
    assert (fault.invariant, fault.plugin, fault.hook) == ("hooks-pure", "Rule", "house_actions")
    assert fault.problem.startswith("The house action cash's settles() gave 0, and later 1.")
    assert "cash" in fault.script.actions


def test_a_name_that_is_another_actions_word_on_some_hand_is_caught():
    def action_name(action, hand):
        return "Buy" if action is Action.HIT and hand.size == 7 else None

    fault = fault_in(acting("buy", hooks={"action_name": action_name}, when=first_two, ends=True))
    assert (fault.invariant, fault.hook) == ("legal-actions-accepted", "action_name")
    assert "is 'buy', which is a house action's name" in fault.problem


def test_a_misspelt_name_and_an_action_that_is_never_offered_are_warned_of():
    def when(hand):
        return hand.took("cash-ot") > 0

    with pytest.warns(SlipWarning):
        report = check_variant(acting("cash-out", when=when, ends=True), profile="quick")
    never, misspelt = (slip.message for slip in report.warnings)
    assert never == "The house action cash-out's when holds in no case that was tried."
    assert "hand.took('cash-ot'), which is no house action's name" in misspelt


@pytest.mark.slow
def test_a_house_actions_answers_and_their_neighbours_are_aimed_at():
    def settles(hand):
        return 9 if is_456_of_hearts(hand) else 0

    game = acting("cash", when=lambda hand: hand.size == 3, settles=settles)
    by_name = {str(aim): aim.script for aim in aims(game)}
    assert by_name["The house action cash's settles answers 9"].play(game).net == 9
    doubled = by_name["The house action cash's when answers True: doubled"].play(game)
    assert doubled.hands[0][0].doubled


def test_a_rule_is_aimed_at_after_a_house_action():
    game = DOUBLE_UP.with_rules(rule(payout=lambda hand: 3 if hand.values == (2, 2) else None))
    by_name = {str(aim): aim.script for aim in aims(game)}
    assert by_name["Rule.payout answers 3: after double-up"].play(game).net == 6


@pytest.mark.parametrize(
    ("game", "hand"),
    [
        (QUINZE, Hand("9H")),
        (SWITCH, Hand("AS KH", switched=True)),
        (REPLACE, Hand("5S 6H TD", doubled=1, taken=["replace"])),
        (JOKERS, Hand("JK 5H")),
    ],
)
def test_rounds_deals_a_named_hand(game, hand):
    assert find(cr.rounds(game, hand), bool, settings=seeded(5)).hands[0][0] == hand


def test_a_script_names_a_house_action_in_its_text():
    script = Script(cards="T 9 T 9", actions="double-up")
    assert (script.actions_text, script.play(DOUBLE_UP).net) == ("double-up", 2)


@seeded()
@given(cr.variants("blackjack"))
def test_variants_has_no_jokers_by_default(game):
    assert JOKER not in game.cards


def test_jokers_are_drawn_when_asked_for():
    assert find(cr.variants("pontoon", rules=["jokers-wild"]), lambda game: JOKER in game.cards)
    assert find(cr.cards(rank="JK"), bool) == JOKER
