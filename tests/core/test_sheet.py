"""The rule sheet says what the hooks do."""

from fractions import Fraction

import attrs
import pytest

from cardrules import (
    Action,
    Insurance,
    Outcome,
    Reason,
    explain,
    hookimpl,
    house_rule,
    load,
    options,
    parse_cards,
)
from cardrules.rulesheet import own_account, rule_sheet
from tests.core.support import play, rule, ruled


def lines(game):
    """The first line on each topic, which is the one that comes from the hooks."""
    return dict(reversed(rule_sheet(game)))


def test_blackjack():
    assert [f"{topic}: {text}" for topic, text in rule_sheet(load("blackjack"))] == [
        "Cards: Pictures count 10, and an ace 11 or 1. A hand over 21 is bust, and loses.",
        "Shoe: 6 decks of 52 cards, shuffled once 3/4 is dealt.",
        "Dealer's cards: One is dealt face up and one face down.",
        "Insurance: With an ace up, stake 1/2 of the bet that the dealer has blackjack; it pays "
        "2:1.",
        "Peek: With an ace or a ten-value up, the dealer checks for blackjack, which ends the "
        "round.",
        "Blackjack: An ace and a ten-value: the highest rank. A split hand cannot make it. It "
        "pays 3:2.",
        "Other wins: A win on points pays 1:1.",
        "Ties: The bet is returned.",
        "Hit: Take a card on any hand.",
        "Stand: Stop on any hand. Play stops by itself on 21.",
        "Double: Double the bet and take a card on any 2 cards, also after a split. The hand "
        "takes no more cards.",
        "Split: Make two hands of two cards of equal value, up to 4 hands in all.",
        "Split aces: Each gets a second card, and then may not hit, double or split.",
        "Surrender: None.",
        "Dealer: Draws on 16 or less.",
        "Basics: Get nearer to 21 than the dealer without going over.",
        "Blackjack: Twenty-one as casinos deal it.",
    ]


def test_pontoon():
    assert [f"{topic}: {text}" for topic, text in rule_sheet(load("pontoon"))] == [
        "Cards: Pictures count 10, and an ace 11 or 1. A hand over 21 is bust, and loses.",
        "Shoe: 8 decks of 52 cards, shuffled once 3/4 is dealt.",
        "Dealer's cards: Both are dealt face down.",
        "Insurance: None.",
        "Peek: The dealer checks for pontoon, which ends the round.",
        "Pontoon: An ace and a ten-value: the highest rank. Split aces can make it too. It pays "
        "2:1.",
        "Card trick: Any 5 cards, if not bust: it ranks above every total. It pays 2:1. The "
        "dealer makes one with any 5 cards.",
        "Other wins: A win on points pays 1:1.",
        "Ties: The dealer wins.",
        "Twist: Take a card on any hand.",
        "Stick: Stop on 15 or more.",
        "Buy: Double the bet and take a card on any hand, also after a split. The hand takes no "
        "more cards.",
        "Split: Make two hands of two cards of one rank, up to 3 hands in all.",
        "Split aces: Each gets a second card, and then may twist, buy and split.",
        "Surrender: None.",
        "Dealer: Draws on hard 16 or less, or soft 17 or less, but stops at a card trick.",
        "Basics: Get nearer to 21 than the dealer without going over.",
        "Pontoon: The British form of twenty-one, with words of its own.",
    ]


def small(game="blackjack", **changes):
    """A game whose hands end at five cards, which makes its sheet quick."""
    return load(game, **{"trick_size": 5} | changes)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (
            small(
                decks=1, penetration=0, peek="ace", max_hands=1, max_doubles=0, surrender="early"
            ),
            {
                "Shoe": "1 deck of 52 cards, shuffled before every round.",
                "Peek": "With an ace up, the dealer checks for blackjack, which ends the round.",
                "Double": "None.",
                "Split": "None.",
                "Split aces": None,
                "Charlie": "Any 5 cards, if not bust: it ranks above every total. It pays 1:1. "
                "The dealer cannot make one.",
                "Surrender": "Before anything else, give up, losing 1/2 of the opening bet, on "
                "the first two cards.",
            },
        ),
        (
            small("european", double_after_split=False),
            {
                "Peek": "None: hands are played before the dealer's blackjack is known.",
                "Double": "Double the bet and take a card on 2 cards that make hard 9 to 11, but "
                "not after a split. The hand takes no more cards.",
            },
        ),
        (
            small("double-exposure"),
            {"Ties": "On 17, 18, 19, 20 or 21, the dealer wins. On blackjack, the player wins."},
        ),
        (
            small("spanish-21"),
            {
                "Shoe": "6 decks of 48 cards, shuffled once 3/4 is dealt.",
                "Other wins": "The odds may turn on the cards: KS QH (20) against KS 8H (18) "
                "pays 1:1.",
                "Surrender": "Give up, losing 1/2 of the opening bet, on any 2 cards, but not "
                "after a split. After doubling, give up, losing the opening bet, on any hand.",
            },
        ),
        (
            small("free-bet"),
            {
                "Split": "Make two hands of two cards of equal value, up to 4 hands in all. The "
                "house stakes it on 18 or less.",
                "Split aces": "Each gets a second card, and then may split, but may not hit or "
                "double.",
            },
        ),
        (
            load("pontoon-online", max_doubles=2, stand_on=17),
            {
                "Stick": "Stop on 17 or more.",
                "Buy": "Double the bet and take a card on any hand, also after a split. Then "
                "twist on any hand. A hand may buy more than once.",
            },
        ),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_options_show(game, expected):
    sheet = lines(game)
    assert {topic: sheet.get(topic) for topic in expected} == expected


@pytest.mark.parametrize(
    ("hooks", "topic", "text"),
    [
        (
            {"resolve_tie": lambda hand: Outcome.LOSE if hand.total == 17 else None},
            "Ties",
            "On 17, the dealer wins. On 18, 19, 20, 21 or blackjack, the bet is returned.",
        ),
        (
            {"resolve_tie": lambda hand: Outcome.WIN if hand.cards[0].suit == "C" else None},
            "Ties",
            "The cards may decide.",
        ),
        (
            {"is_card_trick": lambda hand: [c.rank for c in hand.cards] == ["Q", "Q"] or None},
            "Blackjack",
            "An ace and a ten-value: the highest rank. A split hand cannot make it. It pays 3:2.",
        ),
        (
            {"payout": lambda hand, dealer: 1 + 0 // (hand.total - dealer.total)},
            "Other wins",
            "A win on points pays 1:1.",
        ),
        (
            {"showdown": lambda dealer: Outcome.PUSH if dealer.total == 22 else None},
            "Exceptions",
            "The ranking does not always hold: KS QH (20) against KS 2H KD (22) nets 0.",
        ),
        (
            {"loss": lambda: 2},
            "Exceptions",
            "A beaten hand does not always lose just its stake: KS QH (20) against KS 2H 9D (21) "
            "nets -2.",
        ),
        (
            {
                "allows": lambda action, hand: (
                    bool(hand.split_from) if action == "surrender" else None
                )
            },
            "Surrender",
            "Give up only after a split.",
        ),
        ({"dealer_hits": lambda dealer: dealer.total < 18}, "Dealer", "Draws on 17 or less."),
        ({"deck": lambda: parse_cards("A")}, "Hit", "Take a card on any hand."),
        ({"deck": lambda: parse_cards("K")}, "Split aces", None),
        ({"dealer_hits": lambda: False}, "Dealer", "Never draws."),
        (
            {"dealer_peeks": lambda upcards: upcards[0].rank == "J"},
            "Peek",
            "Against some up-cards, the dealer checks for blackjack, which ends the round.",
        ),
        (
            {"insurance": lambda upcards: Insurance(1, 10) if upcards[0].value == 10 else False},
            "Insurance",
            "With a ten-value up, stake the bet that the dealer has blackjack; it pays 10:1.",
        ),
        (
            {"forbids": lambda action, upcards: action is Action.HIT and upcards[0].value == 6},
            "Hit",
            "Take a card on some hands.",
        ),
        (
            {"payout": lambda hand, tier: Fraction(1, 2) if hand.doubled else None},
            "Other wins",
            "The odds may turn on the cards: KS QH (20) against KS 8H (18) pays 1:1, but doubled "
            "KS 9H AD (20) against KS 8H (18) pays 1:2.",
        ),
        (
            {"is_card_trick": lambda hand: False if hand.doubled else None},
            "Charlie",
            "Any 5 cards, if not bust: it ranks above every total. A split or doubled hand may "
            "not count. It pays 1:1. The dealer cannot make one.",
        ),
        (
            {"deck": lambda: parse_cards("K Q")},
            "Shoe",
            "6 decks of 2 cards, shuffled once 3/4 is dealt.",
        ),
        (
            {"loss": lambda: 2, "showdown": lambda: None},
            "Rule",
            "Has its own rule for loss and showdown.",
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_a_plugin_shows(hooks, topic, text):
    assert lines(small().with_rules(rule(**hooks))).get(topic) == text


def test_a_docstring_has_its_options_filled_in():
    @attrs.frozen
    class Lucky7Bonus:
        """Pays {odds} {0} {odds.__class__}
        and {.

        Not this.
        """

        odds: Fraction = options.odds("The odds.", default=1.5)

        @hookimpl
        def payout(self): ...

    assert own_account(Lucky7Bonus()) == ("lucky 7 bonus", "Pays 3:2 {0} {odds.__class__} and {.")


def test_every_reason_is_explained_in_the_games_words():
    pontoon = load("pontoon")
    rounds = {
        "bust": play(pontoon, "T 9 T 9 T", "hit"),
        "pontoon": play(pontoon, "A 9 K 9"),
        "card trick": play(pontoon, "2 9 2 9 2 2 2", "hit hit hit"),
        "dealer bust": play(pontoon, "T T T 6 T", "stand"),
        "higher than the dealer": play(pontoon, "T 9 T 9", "stand"),
        "lower than the dealer": play(pontoon, "T 9 7 9", "stand"),
        "dealer's card trick": play(pontoon, "T 2 T 2 2 2 2", "stand"),
        "dealer's pontoon": play(pontoon, "T A T K"),
        "dealer wins the tie": play(pontoon, "9 9 9 9", "stand"),
        "player wins the tie": play(pontoon, "9 9 9 9", "stand", ties="player"),
        "tie": play(pontoon, "9 9 9 9", "stand", ties="push"),
        "rescue": play("spanish-21", "5 9 6 K 2", "double rescue"),
        "house rule": play(pontoon.with_rules(house_rule("player-21-wins")), "A A K K"),
        "void round": play(pontoon, "T 9 T 9").voided(),
        "{trick}": play(ruled("pontoon", tier_name=lambda: "{trick}"), "A 9 K 9"),
    }
    assert [explain(round.game, round.results[0]) for round in rounds.values()] == list(rounds)
    assert {round.results[0].reason for round in rounds.values()} == set(Reason)
