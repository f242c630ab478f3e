"""The joker as a card, and the house rule that makes it wild."""

import itertools
import pickle

import pytest

from cardrules import (
    JOKER,
    STANDARD_DECK,
    Card,
    Count,
    Hand,
    InputError,
    Shoe,
    games,
    house_rule,
    load,
    rule_sheet,
    solve,
)
from tests.core.support import refused, rule, state
from tests.games.support import game_of, scripted


def wild(words):
    return game_of(f"{words} +jokers-wild")


def test_a_joker_has_no_suit_or_colour():
    assert (JOKER.rank, JOKER.suit, JOKER.color, JOKER.value) == ("JK", None, None, 1)
    assert Card("jk") == eval(repr(JOKER)) == pickle.loads(pickle.dumps(JOKER)) == JOKER
    assert str(JOKER) == "JK"
    assert max(*STANDARD_DECK, JOKER) == JOKER
    for written in (("JKS",), ("JK", "S")):
        with pytest.raises(InputError):
            Card(*written)


def test_a_joker_is_neither_a_jack_nor_a_king_nor_an_ace():
    hand = Hand("JK 5H")
    assert ["JK" in hand, "J" in hand, "K" in hand, "A" in hand] == [True, False, False, False]
    assert (hand.total, hand.ranks, hand.suits) == (6, ("5", "JK"), {"H", None})
    assert (hand.count(rank="JK"), hand.count(color="black")) == (1, 0)


def test_a_shoe_is_stacked_with_the_jokers_that_it_has():
    shoe = Shoe.new([*STANDARD_DECK, JOKER], decks=2, seed=1)
    stacked = shoe.stacked("JK K JK")
    assert [card.rank for card in stacked.draw(3)[0]] == ["JK", "K", "JK"]
    assert sorted(stacked) == sorted(shoe)
    with refused(InputError, "The cards ask for 3 of JK, but the shoe holds 2."):
        shoe.stacked("JK JK JK")


@pytest.mark.parametrize("name", games())
def test_every_game_gains_jokers_and_says_so(name):
    plain = load(name)
    game = plain.with_rules(house_rule("jokers-wild", count=2))
    assert len(game.cards) - len(plain.cards) == 2 * plain.options["decks"].value
    assert "Each deck includes 2 jokers." in dict(rule_sheet(game))["Shoe"]


@pytest.mark.parametrize("target", [12, 21, 31])
def test_a_total_is_the_best_that_the_jokers_and_aces_can_make(target):
    game = wild("blackjack").with_rules(rule(target=lambda: target))
    choices = {"JK": range(1, 12), "A": (1, 11), "4": (4,), "K": (10,)}
    for size in range(1, 5):
        for ranks in itertools.combinations_with_replacement(choices, size):
            totals = set(map(sum, itertools.product(*map(choices.get, ranks))))
            best = max((total for total in totals if total <= target), default=min(totals))
            hand = game.hand(ranks)
            assert (hand.total, hand.soft) == (best, best > min(totals)), ranks


@pytest.mark.parametrize(
    ("game", "cards", "doubled", "total"),
    [
        ("pontoon-australian", "JK 2 5", 1, 18),
        ("pontoon-australian", "A JK 5", 1, 17),
        ("pontoon-australian", "JK 2 A", 1, 21),
        ("seventeen-and-four", "JK K", 0, 15),
        ("seventeen-and-four", "A 9 JK", 0, 21),
        ("seventeen-and-four", "A A JK", 0, 23),
    ],
)
def test_a_joker_is_wild_on_top_of_the_games_own_total(game, cards, doubled, total):
    assert wild(game).hand(cards, doubled=doubled).total == total


def test_a_rule_for_values_need_not_have_heard_of_jokers():
    by_rank = rule(card_value=lambda card: min("A23456789TJQK".index(card.rank) + 1, 9))
    game = load("blackjack").with_rules(by_rank, house_rule("jokers-wild"))
    assert game.hand("JK K").total == 20


@pytest.mark.parametrize(
    ("game", "cards", "actions", "expected"),
    [
        ("blackjack", "JK 9 A 9", "", "3/2"),
        ("blackjack", "JK 9 JK 9", "", "3/2"),
        ("blackjack", "T K T JK", "", "-1"),
        ("blackjack", "T A T JK", "insure", "0"),
        ("blackjack", "T JK 9 K", "", "double hit stand"),
        ("blackjack peek=always", "T JK 9 K", "", "-1"),
        ("blackjack", "T 6 8 JK 4", "stand", "1"),
        ("blackjack dealer_hits_soft_17=yes", "T 6 8 JK 4", "stand", "-1"),
        ("blackjack", "5 T 4 9 JK", "double", "2"),
        ("blackjack", "K 9 K 9 JK JK", "split", "2"),
        ("blackjack +suited-natural", "JK 9 JK 9", "", "3/2"),
        ("spanish-21", "7 K 7 9 JK", "hit", "1"),
        ("free-bet", "T T 9 6 JK", "stand", "-1"),
        ("seventeen-and-four", "A 9 JK 9", "", "1"),
        (
            "pontoon hit_split_aces=no +redraw",
            "T 9 5 9 JK JK 5",
            "redraw split",
            "double hit stand",
        ),
    ],
)
def test_a_round_with_jokers(game, cards, actions, expected):
    assert state(scripted(wild(game), cards, actions)) == expected


@pytest.mark.parametrize(
    ("name", "cards"),
    [
        ("perfect-pairs", "JK 9 JK 9"),
        ("21+3", "JK JK JK 9"),
        ("match-the-dealer", "9 9 JK 9"),
        ("match-the-dealer", "JK JK 5 9"),
        ("lucky-ladies", "JK K 9 9"),
    ],
)
def test_a_side_bet_loses_if_it_meets_a_joker(name, cards):
    round = scripted(wild(f"blackjack +{name}"), cards, side_bets={name: 1})
    assert [result.net for result in round.side_results] == [-1]


@pytest.mark.parametrize(
    ("tags", "joker", "is_true_count", "initial"),
    [
        ("hi-lo", 0, True, 0),
        ("ko", 0, False, -20),
        ("5:1 A:-1 JK:-2", -2, True, 12),
        ("5:1 JK:-4", -4, True, 0),
        ("5:1 JK:-1", -1, False, -15),
    ],
)
def test_a_joker_counts_0_unless_it_is_tagged(tags, joker, is_true_count, initial):
    game = wild("blackjack")
    count = Count(tags).for_game(game)
    assert (count.tags[JOKER], count.true_count) == (joker, is_true_count)
    assert count.initial(game) == initial
    assert Count(dict(count.tags)).tags[JOKER] == joker


def test_removing_a_joker_hurts_most():
    effects = solve(wild("blackjack max_hands=1 max_doubles=0")).effects_of_removal()
    assert min(effects, key=effects.get) == "JK"
