"""Effects of removal, and finding index plays."""

import csv
import itertools
import json
from pathlib import Path

import pytest

from cardrules import Card, Count, InputError, house_rule, load, simulate, solve
from cardrules._strategy.charts.index_file import read_indices
from cardrules.deal import Raise, ToDealer, ToSeats
from tests.analysis.support import Deck
from tests.analysis.test_deals import dealt
from tests.core.support import refused, ruled

TESTS = Path(__file__).parents[1]
REFERENCE = json.loads((TESTS / "analysis" / "removal.json").read_text())
RAMP = {1: 2, 2: 4, 3: 6, 4: 8}


@pytest.fixture(scope="module")
def blackjack():
    return solve(load("blackjack"))


@pytest.fixture(scope="module")
def hi_lo(blackjack):
    return blackjack.indices(Count("hi-lo", RAMP))


def test_effects_match_the_reference(blackjack):
    effects = REFERENCE["effects_of_removal"]
    assert dict(blackjack.effects_of_removal()) == pytest.approx(effects["six_decks"], abs=1e-11)
    one_deck = solve(load("blackjack", decks=1)).effects_of_removal()
    assert dict(one_deck) == pytest.approx(effects["one_deck"], abs=1e-11)


def test_betting_correlations_are_near_those_published(blackjack):
    published = REFERENCE["betting_correlations"]["published"]
    found = {name: blackjack.effects_of_removal().betting_correlation(name) for name in published}
    # They are published to two places, and for other rules.
    assert found == pytest.approx(published, abs=0.015)


def test_an_effect_is_the_change_when_that_card_is_dealt():
    rules = (house_rule("suited-natural"), house_rule("lucky-ladies"), Deck("AS AH 6S 9H QH QS KS"))
    game = load("blackjack", max_hands=2).with_rules(*rules)
    before = solve(game, dealt="AS")
    after = solve(game, dealt="AS QH")
    effects = before.effects_of_removal()
    assert effects.by_card[Card("QH")] == pytest.approx(before.house_edge - after.house_edge)
    tens = [effects.by_card[Card(card)] for card in ("QH", "QS", "KS")]
    assert tens[0] != pytest.approx(tens[1])
    assert effects["T"] == pytest.approx(sum(tens) / 3)

    edges = [each.side_bets["lucky-ladies"].house_edge for each in (before, after)]
    of_ladies = before.effects_of_removal("lucky-ladies")
    assert of_ladies.by_card[Card("QH")] == pytest.approx(edges[0] - edges[1])


@pytest.mark.parametrize(
    ("payout", "alike"),
    [
        (lambda hand: 2 if len(hand.suits) == 1 else None, 1),
        (lambda hand: {"S": 3}.get(hand.cards[0].suit, 2) if len(hand.suits) == 1 else None, 2),
    ],
)
def test_suits_are_solved_once_only_where_the_rules_favour_none(payout, alike):
    game = ruled("seventeen-and-four", payout=lambda hand: payout(hand) if hand.size == 2 else None)
    solution = solve(game)
    by_card = solution.effects_of_removal().by_card
    assert len({by_card[Card("9", suit)] for suit in "SHDC"}) == alike
    for card in ("9S", "9C"):
        after = solve(game, dealt=card).house_edge
        assert by_card[Card(card)] == pytest.approx(solution.house_edge - after, abs=1e-12)


def test_no_balanced_tags_beat_the_best():
    effects = solve(load("seventeen-and-four")).effects_of_removal()
    assert list(effects) == [*"A789TJQK"]
    every = (tags for tags in itertools.product((-1, 0, 1), repeat=8) if not sum(tags))
    most = max(effects.betting_correlation(dict(zip(effects, t, strict=True))) for t in every)
    assert effects.betting_correlation(effects.best_tags()) == pytest.approx(most)
    with refused(InputError, "A count's level is 5, but must be a whole number from 1 to 4."):
        effects.best_tags(5)


def test_no_count_follows_a_bet_that_every_card_moves_alike():
    game = load("blackjack").with_rules(house_rule("perfect-pairs"))
    effects = solve(game).effects_of_removal("perfect-pairs")
    assert effects.betting_correlation("hi-lo") == 0
    assert set(effects.best_tags(2).values()) == {0}


def test_the_illustrious_18_come_out_within_1(hi_lo):
    found = {(play.hand, play.upcard, play.at_or_above, play.below): play for play in hi_lo.plays}
    with (TESTS / "simulation" / "illustrious_18.csv").open(encoding="utf-8") as file:
        published = list(csv.DictReader(file))
    assert len(published) == 17
    for row in published:
        play = found[row["hand"], row["upcard"], row["at_or_above"], row["below"]]
        assert abs(play.index - int(row["index"])) <= 1, play
    assert hi_lo.insurance == 3
    assert list(hi_lo.gains) == sorted(hi_lo.gains, reverse=True)
    assert hi_lo.plays[0][:2] == ("hard 16", "T")


def test_turning_the_tags_round_turns_the_plays_round(blackjack):
    found = blackjack.indices(dict.fromkeys("23456", -1) | dict.fromkeys("TA", 1))
    play = next(play for play in found.plays if play[:2] == ("hard 15", "T"))
    assert (play.at_or_above, play.below) == ("hit", "stand")
    assert play.index == pytest.approx(-4, abs=1)
    assert found.insurance is None


def test_a_cell_can_have_two_plays():
    found = solve(load("blackjack", surrender="late")).indices("hi-lo")
    plays = {play.at_or_above: play.index for play in found.plays if play[:2] == ("hard 15", "T")}
    assert plays == pytest.approx({"surrender": 0, "stand": 4}, abs=1)


@pytest.mark.parametrize(
    ("name", "options", "row"),
    [
        ("european", {"surrender": "early", "max_hands": 2}, "early hard 14"),
        ("pontoon-home", {"penetration": 0.5}, "first card T"),
        ("seventeen-and-four", {"penetration": 0.5}, "hard 14 (2 cards)"),
    ],
)
def test_the_file_reads_back_in_any_game(name, options, row, tmp_path):
    found = solve(load(name, **options)).indices("hi-lo")
    assert row in {play.hand for play in found.plays}
    (tmp_path / "plays.csv").write_text(found.to_csv())
    assert read_indices(tmp_path / "plays.csv") == found.indices


def test_tags_that_tell_nothing_are_refused(blackjack):
    with refused(InputError, "The tags 5:0 are the same for every card of blackjack..."):
        blackjack.indices("5:0")


def test_a_raise_that_is_always_made_scales_every_later_gain():
    game = load("blackjack", natural_pays=4, surrender="early", max_hands=2)
    steps = ToDealer(), Raise(1), ToSeats(), ToSeats(), ToDealer()
    usual = solve(dealt(game, *steps)).indices("hi-lo").top(20)
    raised = solve(dealt(game, Raise(2), *steps)).indices("hi-lo").top(20)
    assert {"raise", "surrender", "stand"} <= {play.at_or_above for play in usual.plays}
    assert raised.gains == pytest.approx([3 * gain for gain in usual.gains])
    assert raised.insurance_gain == pytest.approx(3 * usual.insurance_gain)


def test_insuring_two_hands_gains_twice_as_much():
    game = load("blackjack", max_hands=1)
    steps = ToSeats(), ToDealer(), ToSeats(), ToDealer()
    one = solve(game).indices("hi-lo")
    both = solve(dealt(game, *steps, hands=2)).indices("hi-lo")
    assert both.insurance_gain == pytest.approx(2 * one.insurance_gain, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "tags"),
    [("blackjack", {"decks": 2}, "hi-lo"), ("european", {"surrender": "early", "decks": 2}, "ko")],
)
def test_the_plays_gain_about_what_is_estimated(name, options, tags):
    game = load(name, **options)
    found = solve(game).indices(tags)
    plain = simulate(game, 10**8, seed=1, count=Count(tags))
    counted = simulate(game, 10**8, seed=1, count=Count(tags, indices=found.indices))
    estimate = found.insurance_gain + sum(found.gains)
    assert estimate == pytest.approx(counted.win_rate - plain.win_rate, rel=0.25)
