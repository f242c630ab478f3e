"""Where plugins' words go in the rule sheet, and how a result names its rule."""

import dataclasses
from fractions import Fraction

import attrs
import pytest

from cardrules import (
    HouseAction,
    PluginError,
    Reason,
    SideBet,
    Topic,
    Variant,
    explain,
    hookimpl,
    load,
    options,
    rule_sheet,
)
from cardrules._hooks import HOOKS
from cardrules._plugins.wording import describe_plugin
from cardrules._rulesheet import HOOK_TOPICS
from cardrules.variants.blackjack import Blackjack
from tests.core.support import play, refused, rule, ruled
from tests.games.support import game_of

BLACKJACK = load("blackjack")
USUAL = dict(rule_sheet(BLACKJACK))


def changes(game):
    """What the sheet says beyond blackjack's, by topic."""
    lines = [line for line in rule_sheet(game) if line not in USUAL.items()]
    return {topic: text.removeprefix(USUAL.get(topic, "")).strip() for topic, text in lines}


def with_attributes(attributes, **hooks):
    plugin = rule(**hooks)
    for name, value in attributes.items():
        setattr(type(plugin), name, value)
    return BLACKJACK.with_rules(plugin)


def test_every_hook_has_its_topics():
    assert set(HOOK_TOPICS) == set(HOOKS)


def test_the_aim_is_first_and_the_headings_are_the_games_own():
    assert ", ".join(dict(rule_sheet(load("pontoon")))) == (
        "Aim, Cards, Shoe, Deal, Pontoon, Card trick, Peek, Your turn, Twist, Stick, Buy, Split, "
        "Split aces, Dealer's turn, Who wins, Ties, Payouts, Losses"
    )


@pytest.mark.parametrize(
    ("hooks", "topic"),
    [
        ({"resolve_tie": lambda: None}, "Ties"),
        ({"is_natural": lambda hand: hand.ranks == ("7", "7")}, "Blackjack"),
        ({"allows": lambda action, hand: hand.same_rank if action == "split" else None}, "Split"),
        ({"forbids": lambda action, hand_count: action == "split" and hand_count == 2}, "Split"),
        ({"forbids": lambda action, hand: hand.size > 4 and action == "hit"}, "Your turn"),
        ({"forbids": lambda action, hand_count: hand_count == 2}, "Your turn"),
        ({"stake_for": lambda action, hand: hand.soft if action == "double" else None}, "Double"),
    ],
)
def test_a_docstring_goes_under_the_topic_of_its_hooks(hooks, topic):
    said = changes(with_attributes({"__doc__": "My rule"}, **hooks))
    assert said.pop(topic) == "Overriding that: My rule."
    assert set(said.values()) <= {f'This is subject to "{topic}".'}


def test_a_docstring_for_several_topics_is_given_once():
    hooks = dict.fromkeys(("is_natural", "payout", "loss"), lambda: None)
    assert changes(with_attributes({"__doc__": "My rule"}, **hooks)) == {
        **dict.fromkeys(("Blackjack", "Payouts", "Losses"), 'Overriding that: See "Rule Rule".'),
        "Rule Rule": "My rule.",
    }


@pytest.mark.parametrize(
    ("hooks", "topic", "other"),
    [
        ({"showdown": lambda: None}, "Ties", "Who wins"),
        ({"is_card_trick": lambda: None}, "Who wins", "Charlie"),
        ({"split_ace_rules": lambda: None}, "Blackjack", "Split aces"),
        ({"split_ace_rules": lambda: None}, "Double", "Split aces"),
        ({"forbids": lambda action: action == "hit"}, "Double", "Hit"),
        ({"forbids": lambda action: action == "split"}, "Split aces", "Split"),
    ],
)
def test_a_sentence_is_subject_to_an_exception_under_another_topic(hooks, topic, other):
    game = with_attributes({"__doc__": "My rule"}, **hooks)
    assert changes(game)[topic] == f'This is subject to "{other}".'


@pytest.mark.parametrize("name", ["blackjack", "pontoon", "seventeen-and-four"])
def test_a_bust_hand_is_not_said_to_lose_where_a_rule_decides_that(name):
    sheet = dict(rule_sheet(ruled(name, bust_loss=lambda dealer: 0 if dealer.bust else None)))
    assert sheet["Who wins"].startswith('For a bust hand, see "Losses". If you are not bust, you')
    assert "Overriding that: Rule" in sheet["Losses"]


def test_a_later_rule_on_ties_is_still_subject_to_who_wins():
    sheet = dict(rule_sheet(game_of("blackjack +player-21-wins +dealer-wins-ties")))
    assert sheet["Ties"].endswith('the dealer wins. This is subject to "Who wins".')


def test_a_veto_on_a_redraw_is_stated():
    game = game_of("blackjack +redraw").with_rules(rule(forbids=lambda action: action == "redraw"))
    assert "Overriding that: Rule has a rule on this" in dict(rule_sheet(game))["Redraw"]


def test_a_plugin_with_no_words_is_named():
    @dataclasses.dataclass
    class Mystery:
        @hookimpl
        def loss(self):
            return 2

    assert changes(BLACKJACK.with_rules(Mystery())) == {
        "Losses": "Overriding that: Mystery has a rule on this, which it does not put in words."
    }


def test_a_new_topic_overrides_nothing():
    game = with_attributes({"__doc__": "Swap any hand."}, may_redraw=lambda: True)
    assert changes(game) == {"Redraw": "Swap any hand."}


def test_a_veto_is_not_overridden():
    game = with_attributes(
        {"__doc__": "Split all."}, allows=lambda action: action == "split" or None
    )
    sheet = dict(rule_sheet(game.with_options(max_hands=1)))
    assert sheet["Split"] == "Not allowed. That holds in spite of this rule: Split all."
    assert "Split aces" not in sheet


def test_a_subclass_speaks_for_the_hooks_that_it_changes():
    class Restless(Blackjack):
        """21 may play on."""

        @hookimpl
        def ends_hand(self):
            return False

    game = Variant("restless", BLACKJACK.plugins[0], Restless())
    assert changes(game) == {
        "Stand": "Overriding that: 21 may play on.",
        "Double": 'This is subject to "Stand".',
    }


def test_a_plugin_writes_its_own_rules():
    def write_rules(self, sheet):
        sheet.add(Topic.PAYOUTS, "Any other win pays 2:1.", about="other wins")
        sheet.add("etiquette", "Do not touch the cards.")

    game = with_attributes({"write_rules": write_rules}, payout=lambda: None)
    assert changes(game) == {
        "Payouts": "A winning blackjack pays 3:2. Any other win pays 2:1.",
        "Etiquette": "Do not touch the cards.",
    }


def test_a_failure_to_write_is_laid_to_its_plugin():
    game = with_attributes({"write_rules": lambda self, sheet: 1 / 0}, payout=lambda: None)
    with refused(PluginError, "Rule.write_rules(sheet) raised ZeroDivisionError: ..."):
        rule_sheet(game)


def test_the_settings_are_read_from_the_game():
    def card_value(card):
        return 12 if (card.rank, card.suit) == ("5", "H") else None

    sheet = dict(rule_sheet(ruled("blackjack", target=lambda: 24, card_value=card_value)))
    assert sheet["Aim"].startswith("Finish nearer to 24")
    assert sheet["Cards"].startswith("The 5 of hearts counts 12. A jack, a queen or a king")
    assert "21" not in " ".join(sheet.values())


def test_a_pay_table_is_printed_from_its_data():
    bet = SideBet("reds", lambda hand: None, {"two reds": Fraction(5, 2), "one red": 0})
    game = with_attributes({"__doc__": "A bet on red cards."}, side_bets=lambda: [bet])
    assert changes(game) == {
        "Side bet reds": "A bet on red cards. Pay table: two reds pays 5:2; one red returns the "
        "bet. Anything else loses."
    }


def test_a_docstring_has_its_options_filled_in():
    @attrs.frozen
    class Lucky7Bonus:
        """Pays {odds} {0} {odds.__class__}
        and {.

        Not this.
        """

        odds: Fraction = options.odds("The odds.", default=1.5)

    assert describe_plugin(Lucky7Bonus()) == "Pays 3:2 {0} {odds.__class__} and {."


def test_every_reason_is_explained_in_the_games_words():
    pontoon = load("pontoon")
    cash_out = HouseAction("cash-out", when=lambda: True, settles=lambda: 1)
    rounds = {
        "bust": play(pontoon, "T 9 T 9 T", "hit"),
        "pontoon pays 2:1": play(pontoon, "A 9 K 9"),
        "card trick pays 2:1": play(pontoon, "2 9 2 9 2 2 2", "hit hit hit"),
        "dealer bust": play(pontoon, "T T T 6 T", "stand"),
        "higher than the dealer": play(pontoon, "T 9 T 9", "stand"),
        "lower than the dealer": play(pontoon, "T 9 7 9", "stand"),
        "dealer's card trick": play(pontoon, "T 2 T 2 2 2 2", "stand"),
        "dealer's pontoon": play(pontoon, "T A T K"),
        "dealer wins the tie": play(pontoon, "9 9 9 9", "stand"),
        "player wins the tie": play(pontoon, "9 9 9 9", "stand", ties="player"),
        "tie": play(pontoon, "9 9 9 9", "stand", ties="push"),
        "rescue": play("spanish-21", "5 9 6 K 2", "double rescue"),
        "dealer's 22": play("free-bet", "T T 9 6 6", "stand"),
        "cash-out": play(ruled("pontoon", house_actions=lambda: [cash_out]), "T 9 T 9", "cash-out"),
        "void round": play(pontoon, "T 9 T 9").voided(),
        "{trick} pays 2:1": play(ruled("pontoon", tier_name=lambda: "{trick}"), "A 9 K 9"),
    }
    assert [explain(round.game, round.results[0]) for round in rounds.values()] == list(rounds)
    assert {round.results[0].reason for round in rounds.values()} == set(Reason)


@pytest.mark.parametrize(
    ("game", "cards", "actions", "words"),
    [
        ("spanish-21", "6S K 7S 9 8S", "hit", "6-7-8 of spades pays 3:1"),
        ("spanish-21", "7H K 7H 9 7H", "hit", "7-7-7 of one suit pays 2:1"),
        ("spanish-21", "2 K 2 9 3 4 K", "hit hit hit", "21 in 5 cards pays 3:2"),
        ("spanish-21", "K K 6 6 5 5", "hit", "automatic win on 21 pays 1:1"),
        ("pontoon-home", "T A 9 K", "decline", "dealer's pontoon: collects double"),
        ("blackjack +suited-natural", "AS 9 KS 9", "", "suited natural pays 2:1"),
    ],
)
def test_a_result_names_the_rule_that_decided_it(game, cards, actions, words):
    round = play(game_of(game), cards, actions)
    assert explain(round.game, round.results[0]) == words


def test_a_rule_name_that_is_not_text():
    game = with_attributes({"rule_name": 7}, payout=lambda: 3)
    with refused(PluginError, "Rule.rule_name is 7, but must be text or None."):
        explain(game, play(game, "A 9 K 9").results[0])
