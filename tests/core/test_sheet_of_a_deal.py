"""The rule sheet says what a deal has shown, and leaves out what the deal rules out."""

import functools

import attrs
import pytest

from cardrules import JOKER, STANDARD_DECK, HouseAction, PluginError, Table, hookimpl, rule_sheet
from cardrules.deal import Raise, Switch, ToDealer, ToSeats
from cardrules.options import number
from tests.core.support import rule
from tests.games.support import game_of

SEATS, DEALER = ToSeats(), ToDealer()
THREE_CARDS = [SEATS, DEALER, SEATS, SEATS, DEALER]


def game_with(name="blackjack", doc=None, **hooks):
    plugin = rule(**hooks)
    type(plugin).__doc__ = doc
    return game_of(name).with_rules(plugin)


def sheet_of(*arguments, **hooks):
    return dict(rule_sheet(game_with(*arguments, **hooks)))


@pytest.mark.parametrize("name", ["blackjack surrender=late", "double-attack"])
@pytest.mark.parametrize(
    ("changes", "is_unknown"),
    [
        ("", False),
        ("peek=always", False),
        ("hidden_cards=both-shown", False),
        ("peek=always +jokers-wild", False),
        ("peek=ace", True),
        ("peek=never", True),
        ("hidden_cards=no-hole-card", True),
        ("hidden_cards=both-hidden", True),
        ("+jokers-wild", True),
    ],
)
def test_a_surrender_warns_only_of_a_natural_that_may_be_unknown(name, changes, is_unknown):
    sheet = dict(rule_sheet(game_of(f"{name} {changes}")))
    assert ("turns out to have" in sheet["Surrender"]) == is_unknown


@pytest.mark.parametrize(
    ("name", "steps", "moment"),
    [
        ("blackjack", [Raise(1), SEATS, DEALER], "Before any card is dealt"),
        ("blackjack", [SEATS, Raise(1), DEALER], "before the dealer has a card"),
        ("pontoon", [SEATS, DEALER, Raise(1), DEALER], "with none of the dealer's cards showing"),
    ],
)
def test_a_raise_says_what_the_dealer_has(name, steps, moment):
    assert f"{moment}, you may add" in sheet_of(name, deal_order=lambda: steps)["Raise"]


def test_a_switch_says_what_the_dealer_has():
    steps = [SEATS, SEATS, Switch(), DEALER, DEALER]
    sheet = sheet_of(deal_order=lambda: steps, hands_per_seat=lambda: 2)
    assert "before the dealer has a card" in sheet["Switch"]


def test_hooks_that_the_sheet_states_in_full_override_nothing():
    hooks = {
        "deck": lambda: [*STANDARD_DECK, JOKER],
        "card_value": lambda card: 5 if card == JOKER else None,
    }
    sheet = sheet_of(doc="Jokers count five.", **hooks)
    assert sheet["Cards"].endswith("A joker counts 5.")
    assert sheet["Shoe"].endswith("Each deck includes a joker.")
    assert sheet["Rule Rule"] == "Jokers count five."
    assert sheet_of(deck_count=lambda: 2)["Shoe"].endswith("is dealt.")


@pytest.mark.parametrize(
    ("name", "deck"), [("blackjack", STANDARD_DECK[1:]), ("spanish-21", STANDARD_DECK)]
)
def test_a_deck_overrides_words_that_do_not_tell_it(name, deck):
    assert sheet_of(name, "Mine.", deck=lambda: deck)["Shoe"].endswith("Overriding that: Mine.")


def test_a_deal_of_three_cards_rules_out_what_needs_two():
    game = game_with("blackjack surrender=late", deal_order=lambda: THREE_CARDS)
    sheet = dict(rule_sheet(game))
    for topic in ("Double", "Split", "Surrender"):
        assert sheet[topic].endswith("so this is never offered.")
    assert sheet["Blackjack"].endswith("only the dealer can make one.")
    assert "never have one" in sheet["Payouts"]
    assert "Split aces" not in sheet
    assert Table(game, stack="3 9 3 3 9").deal(1).legal_actions == ("hit", "stand")
    assert Table(game, stack="A 9 K K 9").deal(1).net == 1


@pytest.mark.parametrize(
    ("discards", "draws", "has_two"),
    [("last", 0, True), ("last", 1, False), ("all", 2, True), ("all", 3, False)],
)
def test_a_discard_may_bring_two_cards_back(discards, draws, has_two):
    action = HouseAction("drop", when=lambda: True, discards=discards, draws=draws)
    sheet = sheet_of(deal_order=lambda: THREE_CARDS, house_actions=lambda: [action])
    assert ("never offered" not in sheet["Split"]) == has_two
    assert sheet.get("Split aces", "").startswith("Each gets only two cards") == has_two


def test_a_plugins_docstring_is_given_once_for_several_actions():
    always = functools.partial(lambda: True)
    actions = [HouseAction(name, when=always, ends=True) for name in ("one", "two")]
    sheet = sheet_of(doc="Mine.", house_actions=lambda: actions)
    assert [topic for topic in sheet if "Mine." in sheet[topic]] == ["Rule Rule"]
    assert sheet["Action one"] == sheet["Action two"]
    assert sheet["Action one"].startswith('See "Rule Rule".')


def test_an_action_has_the_docstrings_of_its_functions():
    @attrs.frozen
    class Cash:
        """Any hand may stop."""

        least: int = number("The least total.", 2, 21, default=19)

        def is_high(self, hand):
            """A hand of {least} or more may cash out"""
            return hand.total >= self.least

        def price(self, hand):
            """It wins a bet for each card."""
            return len(hand)

        @hookimpl
        def house_actions(self):
            return [
                HouseAction("cash", when=self.is_high, settles=self.price),
                HouseAction("stop", when=lambda: True, ends=True),
            ]

    sheet = dict(rule_sheet(game_of("blackjack").with_rules(Cash())))
    assert sheet["Action cash"].startswith("A hand of 19 or more may cash out. The hand is settled")
    assert sheet["Action cash"].endswith("It wins a bet for each card.")
    assert sheet["Action stop"].startswith("Any hand may stop.")


@pytest.mark.parametrize(("step", "call"), [(ToSeats, r"ToSeats\(\)"), (Raise, r"Raise\(1\)")])
def test_a_step_with_no_brackets(step, call):
    with pytest.raises(PluginError, match=rf"\(\) is missing: {call}"):
        game_with(deal_order=lambda: [SEATS, step, DEALER])


def test_a_deal_of_three_cards_rules_out_a_home_buy():
    game = game_with("pontoon-home", deal_order=lambda: THREE_CARDS)
    assert "never offered" in dict(rule_sheet(game))["Buy"]
    assert "double" not in Table(game, stack="3 9 3 3 9").deal(1).after("decline").legal_actions
