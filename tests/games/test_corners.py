"""Odd corners. A case gives each hand's outcome, reason and net, or the legal actions."""

import pytest

from cardrules import Action, InputError, Table, Tier, format_cards, house_rule, load
from tests.core.support import play, refused, state, verdicts

CASES = {
    "blackjack": [
        ("21 stands by itself", "5 9 6 T T", "hit", "win higher 1"),
        ("soft 21 does too", "A 9 5 T 5", "hit", "win higher 1"),
        ("20 is asked", "5 9 5 T T", "hit", "hit stand"),
        ("five cards are no trick", "2 T 2 T 2 2 2", "hit hit hit stand", "lose lower -1"),
        ("a bust double loses both", "T 9 6 T T", "double", "lose bust -2"),
        ("the dealer busts", "T T 2 6 T", "stand", "win dealer-bust 1"),
        ("a tie pushes", "T T 8 8", "stand", "push tie 0"),
        ("no insurance against a ten", "9 T 8 7", "", "double hit stand"),
    ],
    "pontoon": [
        ("21 is asked", "A T 5 9 5", "hit", "double hit stand"),
        ("buying on soft 21", "A T 5 9 5 9", "hit double", "win higher 2"),
        ("four cards may buy", "2 T 3 9 2 4", "hit hit", "double hit"),
        ("a trick", "2 T 3 T 2 4 3", "hit hit hit", "win trick 2"),
        ("a bust fifth card", "2 T 3 T 4 5 T", "hit hit hit", "lose bust -1"),
        (
            "the dealer's trick of 11 beats 21",
            "7 2 7 2 7 2 2 3",
            "hit stand",
            "lose dealer-trick -1",
        ),
        ("trick against trick", "2 2 3 2 4 5 6 2 3 3", "hit hit hit", "lose tie -1"),
        ("pontoon against pontoon", "A K K A", "", "lose tie -1"),
        ("the dealer's pontoon", "9 K K A", "", "lose dealer-natural -1"),
        (
            "split tens make no pontoon",
            "K T K 9 A A",
            "split stand stand",
            "win higher 1, win higher 1",
        ),
        (
            "a split pontoon beats a trick",
            "A 2 A 2 K 9 2 2 2",
            "split stand",
            "win natural 2, lose dealer-trick -1",
        ),
    ],
    "pontoon-online": [
        ("a bought hand needs 15", "5 T 4 9 2", "double", "hit"),
        ("and may twist to a trick", "2 T 3 9 2 2 2", "double hit hit", "win trick 4"),
    ],
    "european": [
        (
            "the double's card comes before the dealer's second",
            "6 9 5 T 9",
            "double",
            "win higher 2",
        ),
        ("a natural takes a double", "6 K 5 T A", "double", "lose dealer-natural -2"),
        (
            "and both split hands",
            "9 K 9 T T A",
            "split stand stand",
            "lose dealer-natural -1, lose dealer-natural -1",
        ),
        ("naturals push", "A K K A", "", "push tie 0"),
        ("one split", "8 6 8 8", "split", "hit stand"),
        ("no soft double", "A 6 7", "", "hit stand"),
    ],
    "double-exposure": [
        ("a natural pays evens", "A 7 K 9", "", "win natural 1"),
        ("and beats a natural", "A A K K", "", "win tie 1"),
        ("a shown natural ends the round", "T A T K", "", "lose dealer-natural -1"),
        ("no insurance", "T A T 8", "", "hit split stand"),
        ("the dealer wins a tie", "T T 9 9", "stand", "lose tie -1"),
        ("even of 21", "7 7 7 7 7 7", "hit", "lose tie -1"),
    ],
    "spanish-21": [
        ("a natural beats a natural", "A K K A", "", "win house-rule 3/2"),
        ("a peeked natural beats the rest", "K K 9 A", "", "lose dealer-natural -1"),
        ("21 beats 21", "9 7 9 7 3 7", "hit", "win house-rule 1"),
        ("20 does not beat 20", "K K Q Q", "stand", "push tie 0"),
        ("late surrender", "K 9 6 K", "surrender", "lose surrender -1/2"),
        ("after a double, stand or rescue", "5 9 6 K 2", "double", "stand surrender"),
        ("a rescue", "5 9 6 K 2", "double rescue", "lose surrender -1"),
        ("no rescue of a bust", "K 9 6 K K", "double", "lose bust -2"),
        (
            "a split hand's rescue",
            "8 9 8 K 3 2 K",
            "split double rescue stand",
            "lose surrender -1, lose lower -1",
        ),
        ("a double on four cards", "2 9 3 K 2 4", "hit hit", "double hit stand"),
        ("four-card 21", "2 9 3 K 7 9", "hit hit", "win higher 1"),
        ("five-card 21", "2 9 3 K 4 5 7", "hit hit hit", "win higher 3/2"),
        ("five-card 20", "2 9 3 K 4 5 6", "hit hit hit stand", "win higher 1"),
        ("six-card 21", "2 9 3 K 4 5 2 5", "hit hit hit hit", "win higher 2"),
        ("seven-card 21", "2 9 3 K 4 5 2 2 3", "hit hit hit hit hit", "win higher 3"),
        ("eight-card 21", "2 9 2 K 2 2 2 2 2 7", "hit hit hit hit hit hit", "win higher 3"),
        ("a bonus lost by doubling", "2 9 3 K 4 5 7", "hit hit double", "win higher 2"),
        ("6-7-8 doubled", "6S 9 7S K 8S", "double", "win higher 2"),
        ("6-7-8 mixed", "8S 9 6S K 7H", "hit", "win higher 3/2"),
        ("6-7-8 suited", "7H 9 8H K 6H", "hit", "win higher 2"),
        ("6-7-8 in spades", "6S 9 7S K 8S", "hit", "win higher 3"),
        ("7-7-7 mixed", "7S 9 7H K 7D", "hit", "win higher 3/2"),
        ("7-7-7 suited", "7C 9 7C K 7C", "hit", "win higher 2"),
        ("5-7-9 in spades", "5S 9 7S K 9S", "hit", "win higher 1"),
        (
            "a split hand's bonus",
            "7S 9 7H K 7S 7S K",
            "split hit stand",
            "win higher 3, lose lower -1",
        ),
        ("split aces make plain 21", "A 9 A K K K", "split", "win higher 1, win higher 1"),
        ("and play on", "A 9 A K A", "split", "double hit split stand"),
    ],
    "free-bet": [
        ("a free double wins on both stakes", "5 9 6 T T", "double", "win higher 2"),
        ("and loses only the player's", "5 9 6 T 2", "double", "lose lower -1"),
        ("9 is free", "5 9 4 T 2", "double", "lose lower -1"),
        ("8 is not", "5 9 3 T 2", "double", "lose lower -2"),
        ("nor 12", "5 9 7 T 2", "double", "lose lower -2"),
        ("nor a soft hand", "A 9 8 T 5", "double", "lose lower -2"),
        (
            "a free split that loses",
            "9 T 9 T T T",
            "split stand stand",
            "lose lower -1, lose lower 0",
        ),
        ("and that wins", "9 T 9 7 T T", "split stand stand", "win higher 1, win higher 1"),
        ("a free hand that busts", "8 T 8 7 T 8 T", "split stand hit", "win higher 1, lose bust 0"),
        (
            "splitting tens costs",
            "K T Q T 8 8",
            "split stand stand",
            "lose lower -1, lose lower -1",
        ),
        (
            "a free double of a free hand",
            "8 T 8 T T 3 2",
            "split stand double",
            "lose lower -1, lose lower 0",
        ),
        (
            "a paid double of a free hand",
            "8 T 8 T T 4 2",
            "split stand double",
            "lose lower -1, lose lower -1",
        ),
        (
            "aces resplit free",
            "A 9 A T A 2 2 2",
            "split split",
            "lose lower -1, lose lower 0, lose lower 0",
        ),
        ("a dealer's 22 pushes", "T T T 6 6", "stand", "push house-rule 0"),
        ("23 does not", "T T T 6 7", "stand", "win dealer-bust 1"),
    ],
}


@pytest.mark.parametrize(
    ("game", "cards", "actions", "expected"),
    [
        pytest.param(game, *case, id=f"{game}: {what}")
        for game in CASES
        for what, *case in CASES[game]
    ],
)
def test_corner(game, cards, actions, expected):
    round = play(game, cards, actions)
    assert (", ".join(verdicts(round)) or state(round)) == expected


def test_a_dealers_22_against_a_natural_and_a_bust():
    round = play("free-bet", "A T T T K 9 6 6 T 6", "stand hit", bets=(2, 4, 8))
    assert verdicts(round) == ["win natural 3", "push house-rule 0", "lose bust -8"]
    assert round.dealer.total == 22


def test_a_free_double_is_only_of_two_cards():
    game = load("free-bet").with_rules(house_rule("double-any-cards"))
    assert play(game, "2 9 3 T 5", "hit").cost(Action.DOUBLE) == 1


def test_with_no_hole_card_the_dealer_draws_last():
    round = play("european", "2S 3S 4S 5S 6S 7S 8S 9S", "hit stand stand", bets=(1, 1))
    assert [format_cards(hand.cards) for (hand,) in round.hands] == ["2S 5S 7S", "3S 6S"]
    assert format_cards(round.dealer.cards) == "4S 8S 9S"


def test_a_spanish_shoe_has_no_tens():
    game = load("spanish-21")
    assert len(game.cards) == 6 * 48
    with refused(InputError, "The cards ask for 1 of T, but the shoe holds 0."):
        Table(game, stack="T")


@pytest.mark.parametrize(
    ("name", "actions", "tiers"),
    [
        ("blackjack", "hit stand double split surrender", "bust points Charlie blackjack"),
        ("spanish-21", "hit stand double split surrender", "bust points Charlie blackjack"),
        ("pontoon", "twist stick buy split surrender", "bust points card trick pontoon"),
    ],
)
def test_a_games_own_words(name, actions, tiers):
    game = load(name)
    assert (
        " ".join(map(game.action_name, Action)) == f"{actions} insure decline raise redraw switch"
    )
    assert " ".join(map(game.tier_name, Tier)) == tiers
