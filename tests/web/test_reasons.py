"""Why a move is not legal, which moves a game has, and why a total is what it is."""

import random

import pytest

from cardrules import Action, HouseAction, Table, explain, games, hookimpl, house_rule, load
from cardrules.web._repertoire import actions_of
from cardrules.web._serializers import round_json, why_not

BLACKJACK = load("blackjack")


def view_after(game, stack, actions=""):
    table = Table(game, stack=stack, seed=1)
    table.deal(10)
    for action in actions.split():
        table.act(action)
    return table.view()


def reasons_after(game, stack, actions="", balance=1000):
    return why_not(game, view_after(game, stack, actions), actions_of(game), balance)


def shown_after(game, stack, actions=""):
    return round_json(game, view_after(game, stack, actions))


def ruled(hook, function, **marks):
    plugin = type("OddRule", (), {hook: hookimpl(function, **marks), "__doc__": "It is odd."})
    return BLACKJACK.with_rules(plugin())


def any_16(self, action, hand):
    return True if action is Action.SPLIT and hand.total == 16 else None


def no_hearts(self, action, hand):
    return action is Action.HIT and "H" in hand.suits


def not_against_an_ace(self, action, upcards):
    return action is Action.DOUBLE and upcards[0].rank == "A"


def hit_up_to_16(self, action, hand):
    return action is Action.HIT and hand.total > 16


def not_on_13(self, action, hand):
    return action is Action.STAND and hand.total == 13


def high_or_red(self, action, hand):
    return action is Action.STAND and hand.total < 15 and (hand.total < 12 or "S" in hand.suits)


def fails_on_a_pair(self, action, hand):
    assert not hand.same_rank


@hookimpl
def house_actions():
    return [HouseAction("swap", when=lambda hand: not hand.taken, discards="last", draws=1)]


@hookimpl(specname="forbids")
def not_after_a_swap(action, hand):
    return action is Action.DOUBLE and hand.took("swap") > 0


ODD = 'The rule "odd rule" does not let you {}. It is odd.'
NINE_TO_11 = load("blackjack", double_totals="9-11")
REASONS = [
    (load("pontoon"), "T 9 2 9", "", "stand", "You need 15 to stick."),
    (load("pontoon", stand_on=17), "T 9 6 9", "", "stand", "You need 17 to stick."),
    (load("pontoon"), "T 9 K 9", "", "split", "You need two cards of one rank to split."),
    (BLACKJACK, "T 9 2 9", "", "split", "You need two cards of one value to split."),
    (BLACKJACK, "2 9 2 9 2", "hit", "split", "You cannot split with 3 cards."),
    (BLACKJACK, "2 9 2 9 2", "hit", "double", "You cannot double with 3 cards."),
    (NINE_TO_11, "T 9 2 9", "", "double", "You need a total of 9 to 11 to double."),
    (NINE_TO_11, "2 9 3 9 5", "hit", "double", "You cannot double with 3 cards."),
    (load("spanish-21"), "5 9 6 9 2", "double", "hit", "You cannot hit after a double."),
    (load("spanish-21"), "5 9 6 9 2", "double", "double", "You cannot double again."),
    (BLACKJACK.with_rules(house_actions, not_after_a_swap), "5 9 6 9 5", "swap", "double",
     'You cannot double after "swap".'),
    (load("blackjack", double_after_split=False), "8 9 8 9 3", "split", "double",
     "You cannot double after a split."),
    (load("blackjack", resplit_aces=True), "A 9 A 9 A", "split", "hit",
     "You cannot hit after a split of aces."),
    (load("blackjack", max_hands=2), "8 9 8 9 8", "split", "split",
     "You cannot split after a split to 2 hands."),
    (load("pontoon-home"), "2 3 9 9 4", "decline hit", "double",
     "You cannot buy after a twist."),
    (load("pontoon-home"), "2 3 3 9 4 2", "decline double hit", "double",
     "You cannot buy after a twist."),
    (ruled("forbids", not_against_an_ace), "5 A 6 9", "decline", "double",
     "You cannot double against what the dealer shows."),
    (ruled("forbids", hit_up_to_16), "T 9 7 9", "", "hit", "You need 16 or less to hit."),
    (ruled("forbids", not_on_13), "T 9 3 9", "", "stand", "You cannot stand on 13."),
    (ruled("forbids", no_hearts), "TH 9 3 9", "", "hit", ODD.format("hit")),
    # A pair is not needed here, nor 15 there, though either would do.
    (ruled("allows", any_16), "T 9 2 9", "", "split", "The rules do not let this hand split."),
    (ruled("forbids", high_or_red), "TS 9 3S 9", "", "stand", ODD.format("stand")),
    (ruled("allows", fails_on_a_pair), "T 9 2 9", "", "split",
     "The rules do not let this hand split."),
]  # fmt: skip


@pytest.mark.parametrize(("game", "stack", "actions", "action", "reason"), REASONS)
def test_why_a_move_is_not_legal(game, stack, actions, action, reason):
    assert reasons_after(game, stack, actions)[action] == reason


class Generous:
    """Every win pays five to one."""

    @hookimpl
    def payout(self):
        return 5

    @hookimpl
    def hand_total(self, hand):
        return 20 if sum(hand.values) == 13 else None

    @hookimpl
    def forbids(self, action, hand):
        return action is Action.HIT and "H" in hand.suits

    @hookimpl
    def allows(self, action, hand):
        """A hand with a diamond may not double."""
        return False if action is Action.DOUBLE and "D" in hand.suits else None


def test_a_plugin_of_several_hooks_is_quoted_only_on_the_hook_that_refused():
    game = BLACKJACK.with_rules(Generous())
    assert reasons_after(game, "TH 9 2S 9")["hit"] == 'The rule "generous" does not let you hit.'
    assert reasons_after(game, "TD 9 2S 9")["double"] == (
        'The rule "generous" does not let you double. A hand with a diamond may not double.'
    )


def test_a_total_and_a_result_name_their_plugin_and_do_not_quote_it():
    shown = shown_after(BLACKJACK.with_rules(Generous()), "T 9 3 9", "stand")
    assert shown["seats"][0]["hands"][0]["counting"] == ["generous"]
    assert shown["results"][0]["why"] == "generous pays 5:1"


def test_why_a_move_cannot_be_paid_for():
    reasons = reasons_after(BLACKJACK, "8 9 8 9", balance=7)
    assert reasons == {
        "double": "You need 10 chips to double, and have 7.",
        "split": "You need 10 chips to split, and have 7.",
    }


@pytest.mark.parametrize("name", games())
def test_a_games_actions_are_those_that_play_meets(name):
    game = load(name)
    table = Table(game, seed=1)
    choose = random.Random(1).choice
    met = set()
    for _ in range(400):
        round = table.deal(10)
        while not round.over:
            met.update(round.legal_actions)
            round = table.act(choose(round.legal_actions))
    assert actions_of(game) == sorted(met)


def test_an_action_that_an_option_forbids_is_not_among_a_games():
    game = load("pontoon", max_doubles=0, max_hands=1).with_rules(house_rule("redraw"))
    assert actions_of(game) == ["hit", "redraw", "stand"]


class Fifteen:
    @hookimpl
    def target(self):
        return 15


@pytest.mark.parametrize(
    ("game", "stack", "actions", "notes"),
    [
        (load("pontoon-australian"), "A 9 8 2", "double", ["aces low when doubled"]),
        (load("pontoon-australian"), "3 9 8 2", "double", []),
        (load("seventeen-and-four"), "K 9 K 7 Q", "hit", ["K counts 4", "Q counts 3"]),
        (BLACKJACK.with_rules(Fifteen()), "T 2 2 2 6", "hit", ["over 15"]),
    ],
)
def test_whatever_changes_a_total_is_named(game, stack, actions, notes):
    shown = shown_after(game, stack, actions)
    assert shown["seats"][0]["hands"][0]["counting"] == notes


def test_the_dealers_natural_is_not_named_while_it_is_hidden():
    shown = shown_after(BLACKJACK, "A A K K")
    assert shown["seats"][0]["hands"][0]["tier_name"] == "blackjack"
    assert shown["dealer"]["tier_name"] is None


@pytest.mark.parametrize(
    ("game", "stack", "actions", "words"),
    [
        ("blackjack", "A K K A", "", "both have a blackjack, tie"),
        ("spanish-21", "A K K A", "",
         "blackjack beats the dealer's blackjack (automatic win on 21) and pays 3:2"),
    ],
)  # fmt: skip
def test_two_naturals_are_both_named(game, stack, actions, words):
    (result,) = view_after(load(game), stack, actions).results
    assert explain(load(game), result) == words
