"""Each house rule changes what it should, and nothing else."""

import pytest

from cardrules import Action, Hand, InputError, house_rule, house_rules, load
from tests.core.support import play, refused, state
from tests.games.support import SIDE_BETS

UNPEEKED = load("blackjack", peek="never")
FREE_UNPEEKED = load("free-bet", peek="never")

# rule, game, cards, actions, the round without the rule, and with it
CASES = [
    ("charlie", "blackjack", "2 T 3 T 2 2 2", "hit hit hit", "hit stand", "1"),
    ("charlie", "blackjack", "2 T 3 T 2 2", "hit hit", "hit stand", "hit stand"),
    ("charlie", "blackjack", "T 2 T 3 4 5 3", "stand", "1", "1"),
    ("charlie", load("pontoon", trick_size=0), "T 2 T 3 4 5 3", "stand", "1", "1"),
    ("charlie", "pontoon", "T 2 T 3 4 5 3", "stand", "-1", "-1"),
    ("dealer-wins-ties", "blackjack", "T T 9 9", "stand", "0", "-1"),
    ("dealer-wins-ties", "blackjack", "A K K A", "", "0", "-1"),
    ("dealer-22-pushes", "blackjack", "T T 9 6 6", "stand", "1", "0"),
    ("dealer-22-pushes", "pontoon", "2 T 3 6 2 2 2 6", "hit hit hit", "2", "0"),
    ("dealer-22-pushes", "blackjack", "T T 9 6 5", "stand", "-1", "-1"),
    ("player-21-wins", "blackjack", "7 7 7 7 7 7", "hit", "0", "1"),
    ("player-21-wins", "pontoon", "A K K A", "", "-1", "2"),
    ("player-21-wins", "blackjack", "T T T T", "stand", "0", "0"),
    ("triple-seven", "blackjack", "7 T 7 9 7", "hit", "1", "3"),
    ("triple-seven", "pontoon", "7 T 7 9 7", "double", "2", "6"),
    ("triple-seven", "blackjack", "6 T 7 9 8", "hit", "1", "1"),
    ("triple-seven", "blackjack", "7 7 7 7 7 7", "hit", "0", "0"),
    ("suited-natural", "blackjack", "AH 7 KH 9", "", "3/2", "2"),
    ("suited-natural", "blackjack", "AH 7 KD 9", "", "3/2", "3/2"),
    ("suited-natural", "blackjack", "QH 9 KH 9", "stand", "1", "1"),
    ("double-any-cards", "blackjack", "2 9 3 T 4", "hit", "hit stand", "double hit stand"),
    ("double-any-cards", "european", "2 9 3 4", "hit", "hit stand", "double hit stand"),
    ("double-any-cards", "european", "2 9 3 3", "hit", "hit stand", "hit stand"),
    ("double-any-cards", "blackjack", "2 9 3 T 4", "double", "-2", "-2"),
    ("double-rescue", "blackjack", "2 9 3 T 4", "double", "-2", "stand surrender"),
    ("double-rescue", "blackjack", "2 9 3 T", "", "double hit stand", "double hit stand"),
    ("no-insurance", "blackjack", "T A 9 K", "", "decline insure", "-1"),
    ("original-bets-only", UNPEEKED, "6 K 5 A 9", "double", "-2", "-1"),
    ("original-bets-only", UNPEEKED, "T K 5 A T", "double", "-2", "-2"),
    ("original-bets-only", UNPEEKED, "8 K 8 A 3 9 T", "split double stand", "-3", "-2"),
    ("original-bets-only", UNPEEKED, "6 K 5 T 2", "double", "-2", "-2"),
    ("original-bets-only", FREE_UNPEEKED, "8 K 8 A T T", "split stand stand", "-1", "-1"),
    ("banker-collects-double", "pontoon", "T K 9 A", "", "-1", "-2"),
    ("banker-collects-double", "pontoon", "A K K A", "", "-1", "-2"),
    ("banker-collects-double", UNPEEKED, "6 K 5 A 9", "double", "-2", "-4"),
    ("redraw", "blackjack", "T 9 5 T", "", "double hit stand", "double hit redraw stand"),
    ("redraw", "blackjack", "T 9 8 T", "", "double hit stand", "double hit redraw stand"),
    ("redraw", "blackjack", "T 9 4 T", "", "double hit stand", "double hit stand"),
    ("redraw", "blackjack", "T 9 9 T", "", "double hit stand", "double hit stand"),
    ("redraw", "blackjack", "A 9 6 T", "", "double hit stand", "double hit stand"),
    ("redraw", "blackjack", "T 9 3 T 3", "hit", "hit stand", "hit stand"),
    ("redraw", "blackjack", "8 9 8 T 7", "split", "double hit stand", "double hit stand"),
    ("banker-collects-double", "pontoon", "T K 9 K", "stand", "-1", "-1"),
]


@pytest.mark.parametrize(("rule", "game", "cards", "actions", "without", "with_rule"), CASES)
def test_house_rule(rule, game, cards, actions, without, with_rule):
    game = load(game) if isinstance(game, str) else game
    assert state(play(game, cards, actions)) == without
    assert state(play(game.with_rules(house_rule(rule)), cards, actions)) == with_rule


def test_every_house_rule_has_a_case():
    tested_apart = {*SIDE_BETS, "jokers-wild"}
    assert {case[0] for case in CASES} | tested_apart == set(house_rules())


@pytest.mark.parametrize(
    ("rule", "parameters", "cards", "actions", "net"),
    [
        ("charlie", {"size": 3}, "2 T 3 T 2", "hit", 1),
        ("triple-seven", {"pays": "10:1"}, "7 T 7 9 7", "hit", 10),
        ("suited-natural", {"pays": 5}, "AH 7 KH 9", "", 5),
    ],
)
def test_parameters(rule, parameters, cards, actions, net):
    game = load("blackjack").with_rules(house_rule(rule, **parameters))
    assert play(game, cards, actions).net == net


def test_a_limit_survives_a_rule_that_widens():
    game = load("blackjack", double_after_split=False).with_rules(house_rule("double-any-cards"))
    assert state(play(game, "8 6 8 T 3", "split")) == "hit stand"


def test_rescuing_a_free_hand_costs_nothing():
    game = load("free-bet").with_rules(house_rule("double-rescue"))
    assert play(game, "8 T 8 7 T 3 2", "split stand double rescue").results[1].net == 0


def test_only_a_doubled_hands_surrender_is_a_rescue():
    game, doubled = load("spanish-21"), Hand("5 6 2", doubled=1)
    assert game.action_name(Action.SURRENDER, doubled) == "rescue"
    assert game.action_name(Action.STAND, doubled) == "stand"
    assert game.action_name(Action.SURRENDER, Hand("5 6")) == "surrender"


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("T 9 6 T 8 8", "double hit split stand"),  # Only once a round.
        ("T 9 6 T A K", "1"),  # 21, but no natural.
        ("T 7 6 7 A K 7", "0"),
    ],
)
def test_a_redrawn_hand(cards, expected):
    game = load("blackjack").with_rules(house_rule("redraw"))
    assert state(play(game, cards, "redraw")) == expected


def test_redrawn_aces_that_are_split_make_no_pontoon():
    game = load("pontoon").with_rules(house_rule("redraw", least=13, most=14))
    assert play(game, "T 9 3 T A A K K", "redraw split stick stick").net == 2


def test_a_redraw_that_no_hand_could_take():
    with refused(InputError, "The option least is 19, but must be no more than most, 18."):
        house_rule("redraw", least=19)
