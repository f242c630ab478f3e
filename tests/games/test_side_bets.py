"""The five shipped side bets."""

import pytest

from cardrules import InputError, house_rule, load
from tests.core.support import refused
from tests.games.support import SIDE_BETS, scripted

GAME = load("blackjack").with_rules(*map(house_rule, SIDE_BETS))

# The cards as dealt, and what a stake of 1 nets.
CASES = {
    "perfect-pairs": {"8S 9 8S 9": 25, "8H 9 8D 9": 12, "8S 9 8D 9": 6, "KS 9 QS 9": -1},
    "21+3": {
        "8S 8S 8S 9": 100,
        "QS KS JS 9": 40,
        "8S 8S 8H 9": 30,
        "AS 2H 3S 9": 10,
        "QS AH KS 9": 10,
        "8S 8S 2S 9": 5,
        "KS 2H AS 9": -1,
        "8S 8S 9H 9": -1,
        "TS JH KS 9": -1,
    },
    "match-the-dealer": {
        "8S 8S 8S 9": 22,
        "8H 8S 8S 9": 15,
        "2S 8S 8S 9": 11,
        "8H 8S 8D 9": 8,
        "8H 8S 2S 9": 4,
        "KS QS JS 9": -1,
        "9S 8S 9S 9S": -1,
    },
    "lucky-ladies": {
        "QH K QH A": 1000,
        "QH K QH 9": 125,
        "QD K QD A": 19,
        "QH 9 KH 9": 9,
        "AS 9 9S 9": 9,
        "QH 9 QD 9": 4,
        "AS 9 9H 9": 4,
        "QH 9 9H 9": -1,
    },
    "buster": {
        "T T T 6 T": 2,
        "T T T 2 2 T": 2,
        "T T T 2 2 2 T": 4,
        "T 8 T 2 2 2 2 T": 12,
        "T 6 T 2 2 2 2 2 T": 50,
        "T 4 T 2 2 2 2 2 2 T": 250,
        "T 2 T 2 2 2 2 2 2 2 T": 250,
        "T T T 7": -1,
        "A T K 6 T": 2,  # The dealer draws for it, even against a natural.
    },
}


def settled(game, name, cards):
    round = scripted(game, cards, side_bets={name: 1})
    while not round.over:
        round = round.after("stand" if "stand" in round.legal_actions else "decline")
    (result,) = round.side_results
    return result


@pytest.mark.parametrize("name", SIDE_BETS)
def test_every_line_pays(name):
    results = {cards: settled(GAME, name, cards) for cards in CASES[name]}
    assert {cards: result.net for cards, result in results.items()} == CASES[name]
    assert {result.line for result in results.values()} == {*GAME.side_bets[name].pays, None}


@pytest.mark.parametrize("name", SIDE_BETS)
def test_each_option_sets_the_odds_of_its_own_line(name):
    """All five are stacked, so an ambiguous name would be refused."""
    usual = load("blackjack")
    options = usual.with_rules(house_rule(name)).options.keys() - usual.options.keys()
    before = GAME.side_bets[name].pays
    for option in options:
        after = GAME.with_options(**{option: 0}).side_bets[name].pays
        assert [before[line] for line in after if not after[line]].count(
            GAME.options[option].value
        ) == 1


def test_a_bet_on_the_up_card_needs_one():
    with refused(InputError, "...21+3..."):
        load("pontoon").with_rules(house_rule("21+3"))
