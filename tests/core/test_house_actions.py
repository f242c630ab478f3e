"""When a house action is offered, what it does, and which are refused."""

import copy
import pickle
from fractions import Fraction

import pytest

from cardrules import Action, Hand, HouseAction, InputError, PluginError, load, rule_sheet
from tests.core.support import play, refused, rule, ruled, state, verdicts


def offering(game="blackjack", name="mine", when=lambda: True, **effects):
    action = HouseAction(name, when=when, **effects)
    return ruled(game, house_actions=lambda: [action])


@pytest.mark.parametrize(
    ("cards", "actions", "expected"),
    [
        ("T 9 6 9", "", "double hit mine stand"),
        ("5 9 6 9 2", "double", "mine stand"),
        ("A 9 A 9 2", "split", "mine stand"),
        ("T 9 6 9 K", "hit", "-1"),
        ("A 9 K 9", "", "3/2"),
        ("T 9 6 9 5", "hit", "1"),
    ],
)
def test_it_is_offered_to_any_hand_that_has_not_ended(cards, actions, expected):
    assert state(play(offering(ends=True), cards, actions)) == expected


def test_it_is_not_offered_to_a_trick():
    assert play(offering("pontoon", ends=True), "2 T 2 T 2 2 2", "hit hit hit").over


def test_when_may_take_the_hand_the_upcards_and_the_count_of_hands():
    def when(hand, upcards, hand_count):
        return hand.total == 10 and upcards[0].value == 6 and hand_count == 2

    game = offering(when=when, ends=True)
    assert "mine" in play(game, "8 6 8 9 2", "split").legal_actions
    assert "mine" not in play(game, "8 7 8 9 2", "split").legal_actions
    assert "mine" not in play(game, "8 6 2 9").legal_actions


def test_no_hook_is_asked_about_it():
    asked = set()
    spy = rule(
        **dict.fromkeys(("allows", "forbids", "action_name"), lambda action: asked.add(action))
    )
    game = offering(draws=1).with_rules(spy)
    play(game, "2 9 3 9 4", "mine stand").view().to_json()
    assert asked
    assert all(isinstance(action, Action) for action in asked)


def test_every_plugins_actions_are_offered():
    other = HouseAction("other", when=lambda: True, draws=2)
    game = offering(ends=True).with_rules(rule(house_actions=lambda: [other]))
    assert state(play(game, "T 9 6 9")) == "double hit mine other stand"


def test_adding_to_the_bet_is_not_a_double():
    round = play(offering(adds="1/2"), "5 9 6 9 T", "mine")
    hand = round.hand
    assert (hand.bet, hand.stake, hand.doubled) == (Fraction(3, 2), Fraction(3, 2), 0)
    assert round.after("double").net == 3


@pytest.mark.parametrize(
    ("effects", "ranks"),
    [
        ({"discards": "last"}, "2"),
        ({"discards": "last", "draws": 2}, "245"),
        ({"discards": "all", "draws": 1}, "4"),
        ({"draws": 3}, "23456"),
    ],
)
def test_it_discards_and_then_draws(effects, ranks):
    hand = play(offering(**effects), "2 9 3 9 4 5 6", "mine").hand
    assert "".join(card.rank for card in hand) == ranks
    assert (hand.took("mine"), hand.took("other"), hand.redrawn) == (1, 0, 0)


def test_it_is_not_offered_if_it_would_leave_no_card():
    assert state(play(offering(discards="last"), "2 9 3 9", "mine")) == "hit stand"


def test_it_may_end_a_hand_that_could_not_stand():
    assert state(play(offering("pontoon", ends=True), "2 T 3 6 T", "mine")) == "1"


def test_new_cards_may_be_a_natural():
    assert state(play(offering(discards="last", draws=1), "A 9 5 9 K", "mine")) == "3/2"


def test_both_split_hands_have_taken_it():
    round = play(offering(discards="last", draws=1), "8 9 5 9 8 2", "mine split")
    assert [hand.took("mine") for hand in round.hands[0]] == [1, 1]


@pytest.mark.parametrize(("net", "outcome"), [(2, "win"), (0, "push"), (Fraction(-1, 4), "lose")])
def test_a_settlement_stands_whatever_the_dealer_has(net, outcome):
    game = offering(settles=lambda: net)
    round = play(game, "T K 6 A", "mine", bets=(4,), peek="never")
    assert verdicts(round) == [f"{outcome} house-action {4 * net}"]


def test_the_dealer_does_not_draw_for_a_settled_hand():
    assert play(offering(settles=lambda: 1), "T 2 6 3", "mine").dealer.size == 2


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({}, "does nothing. ..."),
        ({"adds": -1}, "adds -1, ..."),
        ({"adds": "lots"}, "adds 'lots', ..."),
        ({"discards": "first"}, "discards 'first', ..."),
        ({"discards": "all"}, "discards every card and draws none, ..."),
        ({"draws": 5}, "draws 5, ..."),
        ({"draws": True}, "draws True, ..."),
        ({"ends": 1}, "has ends=1, ..."),
        ({"ends": True, "settles": lambda: 1}, "settles the hand, so it cannot also ..."),
        ({"settles": 1}, "needs a function for settles, ..."),
        ({"ends": True, "when": True}, "needs a function for when, ..."),
    ],
)
def test_senseless_effects_are_refused(parts, fault):
    with refused(InputError, f"The house action mine {fault}"):
        offering(**parts)


def test_its_functions_cannot_see_the_dealers_hand():
    with refused(InputError, "The when of the house action mine ...dealer..."):
        offering(when=lambda dealer: True, ends=True)


@pytest.mark.parametrize("name", ["", "Mine", "two words", "a:b", "a" * 25, 7])
def test_a_name_is_lower_case_words(name):
    with refused(InputError, "A house action's name is ..."):
        offering(name=name, ends=True)


@pytest.mark.parametrize(
    ("game", "name"),
    [("blackjack", "hit"), ("blackjack", "redraw"), ("blackjack", "switch"), ("pontoon", "twist")],
)
def test_a_name_is_no_other_actions_word(game, name):
    with refused(InputError, f"A house action is named {name}, which is ..."):
        offering(game, name, ends=True)


def test_two_actions_cannot_share_a_name():
    again = HouseAction("mine", when=lambda: True, draws=1)
    with refused(InputError, "Two house actions are named mine. ..."):
        offering(ends=True).with_rules(rule(house_actions=lambda: [again]))


def test_a_game_has_at_most_eight():
    actions = [HouseAction(name, when=lambda: True, draws=1) for name in "abcdefghi"]
    with refused(InputError, "The game has 9 house actions, but may have at most 8."):
        ruled("blackjack", house_actions=lambda: actions)


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"when": lambda: 1, "ends": True}, "when() answered 1. ..."),
        ({"when": lambda: 1 / 0, "ends": True}, "when() raised ZeroDivisionError..."),
        ({"settles": lambda: 0.5}, "settles() answered 0.5. ..."),
    ],
)
def test_a_wrong_answer_names_the_action(parts, fault):
    with refused(PluginError, f"The house action mine's {fault}"):
        play(offering(**parts), "T 9 6 9", "mine")


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        (
            {"adds": 2, "discards": "all", "draws": 3},
            "You add 2 opening bets to the hand, then throw away all your cards, then take three "
            "cards. The hand then plays on.",
        ),
        ({"ends": True}, "You stop, and keep your hand."),
        ({"settles": lambda: -1}, "you lose one opening bet."),
        ({"settles": lambda hand: hand.bet}, "for an amount that may vary."),
    ],
)
def test_the_rule_sheet_gives_its_effects(effects, words):
    said = dict(rule_sheet(offering(**effects)))["Action mine"]
    assert said.startswith("Its rule does not put in words when it is offered.")
    assert said.endswith(words)


def test_the_rule_sheet_says_when_by_the_plugins_docstring():
    plugin = rule(house_actions=lambda: [HouseAction("deal", when=lambda: True, draws=1)])
    type(plugin).__doc__ = "At any time"
    sheet = dict(rule_sheet(load("blackjack").with_rules(plugin)))
    assert sheet["Action deal"] == "At any time. You take one card. The hand then plays on."
    assert list(sheet).index("Action deal") == list(sheet).index("Dealer's turn") - 1


@pytest.mark.parametrize(
    "hand",
    [
        play(offering(adds="1/2", draws=1), "2 9 3 9 4 5", "mine mine").hand,
        play("blackjack-switch", "T 6 9 5 K 9", "switch").hand,
        play("blackjack-switch", "8 2 9 3 8 9 4 5", "switch split stand").hand,
        Hand("JK 5", split_from=1, split_ace=False),
    ],
    ids=repr,
)
def test_a_hands_history_survives_its_repr_and_a_pickle(hand):
    assert hand != Hand(hand.cards)
    for again in (eval(repr(hand)), pickle.loads(pickle.dumps(hand)), copy.deepcopy(hand)):
        assert (again, hash(again), again.bet, again.stake) == (
            hand,
            hash(hand),
            hand.bet,
            hand.stake,
        )
