"""Each option has its effect. A case gives the round's net, or its legal actions if it is open."""

import pytest

from cardrules import Table, load
from cardrules.play.events import Peeked, Shuffled
from tests.core.support import play, state

ALL = "double hit stand"
PAIR = "double hit split stand"

# game, option, cards, actions, {value: what the round comes to}
CASES = [
    ("blackjack", "dealer_hits_soft_17", "T 6 8 A 4", "stand", {False: "1", True: "-1"}),
    ("blackjack", "dealer_hits_soft_17", "T T 8 7 4", "stand", {False: "1", True: "1"}),
    ("blackjack", "dealer_hits_soft_17", "T 7 9 A 3", "stand", {True: "1"}),
    ("blackjack", "dealer_hits_soft_17", "T T 8 6 4", "stand", {False: "-1", True: "-1"}),
    ("pontoon", "dealer_hits_soft_17", "T 6 8 A 4", "stand", {False: "1", True: "-1"}),
    ("blackjack", "natural_pays", "A 7 K 9", "", {"6:5": "6/5", "7/5": "7/5", 1.25: "5/4"}),
    ("pontoon", "natural_pays", "A 7 K 9", "", {"3:2": "3/2"}),
    ("blackjack", "max_hands", "8 6 8 T", "", {1: ALL, 2: PAIR}),
    ("blackjack", "max_hands", "8 6 8 T 8", "split", {2: ALL, 3: PAIR}),
    ("pontoon", "max_hands", "8 6 8 T 8 8", "split split", {3: ALL, 4: PAIR}),
    ("blackjack", "resplit_aces", "A 9 A T A 9", "split", {False: "0", True: "split stand"}),
    (
        "pontoon",
        "resplit_aces",
        "A 9 A T A",
        "split",
        {False: "double hit", True: "double hit split"},
    ),
    ("blackjack", "hit_split_aces", "A 9 A T 5 5", "split", {False: "-2", True: ALL}),
    ("blackjack", "split_ace_natural", "A 9 A T K K", "split", {False: "2", True: "3"}),
    ("blackjack", "split_ace_natural", "K 9 K T A A", "split", {True: "2"}),
    ("blackjack", "double_after_split", "8 6 8 T 3", "split", {False: "hit stand", True: ALL}),
    ("blackjack", "double_after_split", "8 6 3 T", "", {False: ALL}),
    ("blackjack", "hit_after_double", "5 9 4 T 2", "double", {False: "-2", True: "hit stand"}),
    ("pontoon", "hit_after_double", "5 9 4 T 2", "double", {False: "-2", True: "hit"}),
    ("blackjack", "max_doubles", "5 9 4 T", "", {0: "hit stand", 1: ALL}),
    ("pontoon", "max_doubles", "5 9 4 T 2", "double", {1: "-2", 2: "double stand"}),
    ("pontoon", "max_doubles", "5 9 4 T 2 9", "double double", {2: "4"}),
    ("blackjack", "hidden_cards", "T 6 9 T 2", "hit", {"hole-card": "1", "no-hole-card": "-1"}),
    ("blackjack", "peek", "T K 9 A", "", {"ace-or-ten": "-1", "ace": ALL, "never": ALL}),
    ("blackjack", "peek", "T A 9 K", "decline", {"ace": "-1", "always": "-1", "never": ALL}),
    ("blackjack", "trick_size", "2 T 3 T 4 5", "hit hit", {0: "hit stand", 4: "1", 5: "hit stand"}),
    ("blackjack", "trick_size", "T 2 T 3 4 5 3", "stand", {3: "1"}),
    ("pontoon", "trick_size", "T 2 T 3 4 5 3", "stand", {0: "1", 4: "-1", 5: "-1", 6: "1"}),
    ("blackjack", "ties", "T T 9 9", "stand", {"push": "0", "dealer": "-1", "player": "1"}),
    ("pontoon", "ties", "A K K A", "", {"push": "0", "dealer": "-1", "player": "2"}),
    ("blackjack", "double_totals", "5 6 3 T", "", {"any": ALL, "9-11": "hit stand"}),
    ("blackjack", "double_totals", "5 6 4 T", "", {"9-11": ALL, "10-11": "hit stand"}),
    ("blackjack", "double_totals", "6 6 4 T", "", {"9-11": ALL, "10-11": ALL}),
    ("blackjack", "double_totals", "7 6 4 T", "", {"9-11": ALL, "10-11": ALL}),
    ("blackjack", "double_totals", "8 6 4 T", "", {"9-11": "hit stand", "10-11": "hit stand"}),
    ("blackjack", "double_totals", "A 6 8 T", "", {"any": ALL, "9-11": "hit stand"}),
    ("blackjack", "surrender", "T 9 6 T", "", {"none": ALL, "late": f"{ALL} surrender"}),
    ("blackjack", "surrender", "T 9 6 T", "surrender", {"late": "-1/2", "early": "-1/2"}),
    ("blackjack", "surrender", "T K 6 A", "", {"late": "-1", "early": "decline surrender"}),
    ("blackjack", "surrender", "T 9 2 T 2", "hit", {"late": "hit stand"}),
    ("blackjack", "surrender", "8 9 8 T 7", "split", {"late": ALL}),
    ("blackjack", "surrender", "T K 6 A", "surrender", {"early-ten": "-1/2"}),
    ("blackjack", "surrender", "T 9 6 T", "decline", {"early-ten": ALL}),
    ("blackjack", "surrender", "T A 6 9", "", {"early-ten": "decline insure"}),
    ("blackjack", "surrender", "T A 6 9", "decline", {"early-ten": ALL}),
    ("european", "surrender", "T K 6 A", "surrender", {"late": "-1", "early-ten": "-1/2"}),
    ("european", "surrender", "T K 6 9", "surrender", {"late": "-1/2"}),
    ("blackjack", "first_card_raise", "A 7 K 9", "", {0: "3/2", 1: "decline raise"}),
    ("blackjack", "first_card_raise", "A 7 K 9", "raise", {1: "3", "1/2": "9/4", 3: "6"}),
    ("pontoon", "win_pays", "T T T 9", "stand", {1: "1", "3:2": "3/2"}),
    ("pontoon", "trick_pays", "2 T 3 9 2 4 5", "hit hit hit", {2: "2", 3: "3"}),
    ("pontoon", "stand_on", "T 9 5 9", "", {0: ALL, 15: ALL, 16: "double hit"}),
]


@pytest.mark.parametrize(("game", "option", "cards", "actions", "expected"), CASES)
def test_option(game, option, cards, actions, expected):
    rounds = {value: play(game, cards + " 3 T", actions, **{option: value}) for value in expected}
    assert {value: state(round) for value, round in rounds.items()} == expected


def test_every_option_has_a_case():
    tested = {case[1] for case in CASES} | {"decks", "penetration"}
    assert tested == {*load("blackjack").options, *load("pontoon").options}


def test_decks():
    assert [len(load("pontoon", decks=n).cards) for n in (1, 2, 100)] == [52, 104, 5200]


@pytest.mark.parametrize(("penetration", "shuffled"), [(0, True), ("4/52", True), ("5/52", False)])
def test_a_shuffle_comes_once_the_cut_card_is_reached(penetration, shuffled):
    table = Table(load("blackjack", decks=1, penetration=penetration), seed=0, stack="A 7 K 9")
    assert table.deal(1).net == 1.5
    assert (table.deal(1).events[0] == Shuffled(whole_shoe=True)) is shuffled


@pytest.mark.parametrize(
    ("peek", "upcards"), [("always", "A29TJK"), ("ace-or-ten", "ATJK"), ("ace", "A"), ("never", "")]
)
def test_the_up_cards_that_peek(peek, upcards):
    game = load("blackjack", peek=peek)
    rounds = {up: play(game, f"T {up} 6 5", "decline" if up == "A" else "") for up in "A29TJK"}
    assert "".join(up for up in rounds if Peeked(False) in rounds[up].events) == upcards


BLACKJACK = {
    "decks": "6",
    "penetration": "3/4",
    "hidden_cards": "hole-card",
    "first_card_raise": "0",
    "peek": "ace-or-ten",
    "dealer_hits_soft_17": "false",
    "natural_pays": "3:2",
    "trick_size": "0",
    "ties": "push",
    "max_doubles": "1",
    "hit_after_double": "false",
    "double_after_split": "true",
    "max_hands": "4",
    "resplit_aces": "false",
    "hit_split_aces": "false",
    "split_ace_natural": "false",
    "double_totals": "any",
    "surrender": "none",
}
PONTOON = {
    "decks": "8",
    "penetration": "3/4",
    "hidden_cards": "both-hidden",
    "first_card_raise": "0",
    "peek": "always",
    "dealer_hits_soft_17": "true",
    "natural_pays": "2:1",
    "trick_size": "5",
    "ties": "dealer",
    "max_doubles": "1",
    "hit_after_double": "false",
    "double_after_split": "true",
    "max_hands": "3",
    "resplit_aces": "true",
    "hit_split_aces": "true",
    "split_ace_natural": "true",
    "stand_on": "15",
    "win_pays": "1:1",
    "trick_pays": "2:1",
}
DEFAULTS = {
    "blackjack": BLACKJACK,
    "pontoon": PONTOON,
    "pontoon-online": PONTOON | {"hit_after_double": "true", "penetration": "0"},
    "european": BLACKJACK
    | {"hidden_cards": "no-hole-card", "double_totals": "9-11", "max_hands": "2"},
    "double-exposure": BLACKJACK
    | {"hidden_cards": "both-shown", "dealer_hits_soft_17": "true", "double_totals": "9-11"}
    | {"natural_pays": "1:1", "ties": "dealer"},
    "spanish-21": BLACKJACK
    | {"surrender": "late", "resplit_aces": "true", "hit_split_aces": "true"},
    "free-bet": BLACKJACK | {"dealer_hits_soft_17": "true", "resplit_aces": "true"},
    "pontoon-home": PONTOON
    | {"decks": "1", "penetration": "0", "first_card_raise": "1"}
    | {"max_doubles": "3", "hit_after_double": "true"},
    "pontoon-australian": BLACKJACK
    | {"surrender": "late", "resplit_aces": "true"}
    | {"decks": "8", "hidden_cards": "no-hole-card", "dealer_hits_soft_17": "true"},
}


@pytest.mark.parametrize("name", DEFAULTS)
def test_defaults(name):
    game = load(name)
    texts = {key: option.text for key, option in game.options.items()}
    assert (game.name, texts) == (name, DEFAULTS[name])
    assert game.with_options(**texts).identity == game.identity


def test_ranges():
    options = load("pontoon").options
    ranges = {name: option.accepts for name, option in options.items() if type(option.value) is int}
    assert ranges == {
        "decks": "1-100",
        "trick_size": "0, 3-21",
        "max_doubles": "0-4",
        "max_hands": "1-16",
        "stand_on": "0-21",
    }
