"""Counts, and what they win."""

import math
from fractions import Fraction
from pathlib import Path

import pytest

from cardrules import Card, Count, InputError, Outcome, house_rule, load, simulate
from cardrules.analysis.tags import SYSTEMS, read_tags

BLACKJACK = load("blackjack")
RAMP = {1: 2, 2: 4, 3: 6, 4: 8}
INDICES = Path(__file__).with_name("illustrious_18.csv")
"""The Illustrious 18 of Schlesinger's Blackjack Attack as Eric Farmer lists it, less insurance."""


def test_tags_go_by_card_then_rank_then_ten():
    tags = Count({"T": -1, "K": -2, "7H": "1/2", 2: 1}).tags
    assert [tags[Card.parse(c)] for c in ["JS", "KS", "7H", "7S", "2D"]] == [-1, -2, 0.5, 0, 1]
    assert read_tags(str(tags)) == tags


def test_a_picture_is_counted_as_the_rank_that_it_is_worth():
    game = load("seventeen-and-four")
    count = Count("hi-lo")
    tags = {card.rank: count.tags[card] for card in game.cards}
    assert tags == {"7": 0, "8": 0, "9": 0, "T": -1, "J": 1, "Q": 1, "K": 1, "A": -1}
    assert count.initial(game) == -4


def test_of_the_named_counts_only_ko_is_unbalanced():
    assert len(SYSTEMS) == 7
    assert [name for name in SYSTEMS if not Count(name).true_count] == ["ko"]
    assert Count("Omega II") == Count("omega-2")


def test_tags_that_balance_over_the_games_own_deck_give_a_true_count():
    tags = {"4": 1, "5": 1, "6": 1, "T": -1}
    assert Count(tags).for_game(load("spanish-21")).true_count
    assert not Count(tags).for_game(BLACKJACK).true_count
    assert not Count(tags, true_count=False).for_game(load("spanish-21")).true_count


@pytest.mark.parametrize(
    ("options", "levels"),
    [
        ({}, [1, -2, 1, -1, 40]),
        ({"rounding": "truncated"}, [1, -1, 1, 0, 40]),
        ({"rounding": "nearest"}, [2, -1, 2, 0, 40]),
        ({"half_decks": True}, [1, -2, 2, -1, 6]),
        ({"true_count": False}, [3, -3, 4, -1, 3]),
    ],
)
def test_rounding(options, levels):
    count = Count(**options)
    cases = [(3, 104), (-3, 104), (4, 116), (-1, 300), (3, 1)]
    assert [count.level(running, unseen) for running, unseen in cases] == levels


def test_exact_plays_leaves_the_rounding_to_bets():
    count = Count(rounding="nearest", half_decks=True, exact_plays=True)
    assert count.level(4, 116) == 2
    assert count.for_plays.level(4, 116) == 1


def test_an_index_file_may_say_when_to_insure(tmp_path):
    file = tmp_path / "plays.csv"
    file.write_text("hand,upcard,index,at_or_above,below\ninsurance,A,2.5,insure,decline")
    assert Count(indices=file).for_game(BLACKJACK).insure_at == 3
    assert Count(indices=file, insure_at=0).for_game(BLACKJACK).insure_at == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tags": "hilow"}, "Did you mean 'hi-lo'"),
        ({"tags": {"Z": 1}}, "not a card"),
        ({"tags": {"A": "1/3"}}, "two decimal places"),
        ({"tags": {"T": 1, 10: 2}}, "give T twice"),
        ({"ramp": {1: -1}}, "bet at 1 is -1"),
        ({"ramp": {99: 1}}, "from -40 to 40"),
        ({"ramp": "1:2 +1:3"}, "two bets at 1"),
        ({"ramp": [1, 2]}, "must give counts bets"),
        ({"rounding": "floor"}, "Choose from: down, nearest, truncated"),
        ({"half_decks": "no"}, "must be True or False"),
        ({"indices": 18}, "indices is 18"),
    ],
)
def test_a_bad_count_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Count(**arguments)


def test_counting_finds_the_players_edge():
    count = Count("hi-lo", ramp={1: 2, 2: 4, 3: 8, 4: 12}, insure_at=3)
    result = simulate(BLACKJACK, 2 * 10**7, seed=1, count=count)
    rows = {row.count: row for row in result.by_count}
    assert sum(row.frequency for row in rows.values()) == pytest.approx(1)
    assert (rows[-3].house_edge - rows[3].house_edge) / 6 == pytest.approx(0.005, abs=0.001)
    assert [rows[count].bet for count in (-5, 0, 1, 9)] == [1, 1, 2, 12]
    assert result.win_rate == pytest.approx(
        -sum(r.frequency * r.bet * r.house_edge for r in rows.values())
    )
    square = sum(r.frequency * r.bet**2 * (r.variance + r.house_edge**2) for r in rows.values())
    assert square == pytest.approx(result.standard_deviation**2 + result.win_rate**2)
    assert result.win_rate > 4 * result.win_rate_error
    ruin = math.exp(-2 * result.win_rate * 1000 / result.standard_deviation**2)
    assert result.risk_of_ruin(1000) == pytest.approx(ruin)
    assert result.score * result.n0 == pytest.approx(10**6)
    assert result.notes == ()


def test_a_short_run_bets_as_much_as_a_long_one():
    """Always starting from a fresh shoe would bet far less, as counts begin near 0."""
    game = load("blackjack", decks=8)
    count = Count(ramp=RAMP)
    bets = [simulate(game, 10**4, seed=seed, count=count).average_bet for seed in range(30)]
    long_run = simulate(game, 10**7, seed=1, count=count).average_bet
    assert sum(bets) / len(bets) == pytest.approx(long_run, abs=0.06)


def test_watched_rounds_are_neither_hands_nor_pushes():
    result = simulate(BLACKJACK, 10**6, seed=1, count=Count(ramp={-40: 0, 4: 1}))
    played = result.rounds - result.rounds_watched
    assert played == result.wagered == sum(result.results.values())
    assert played / result.rounds == pytest.approx(0.04, abs=0.01)
    assert result.distribution[Fraction(0)] == pytest.approx(0.09, abs=0.01)
    assert result.distribution[Fraction(3, 2)] > 0.052  # It is 0.045 over all rounds.
    assert result.outcomes[Outcome.PUSH] == pytest.approx(0.09, abs=0.01)
    assert result.win_rate == pytest.approx(-result.house_edge * played / result.rounds)


def test_a_side_bet_has_an_edge_at_each_count():
    game = BLACKJACK.with_rules(house_rule("lucky-ladies"))
    count = Count(ramp={-40: 0, 0: 1})
    result = simulate(game, 4 * 10**6, seed=1, count=count, side_bets={"lucky-ladies": 1})
    ladies = result.side_bets["lucky-ladies"]
    rows = {row.count: row for row in ladies.by_count}
    assert rows[-4].house_edge > rows[0].house_edge > rows[4].house_edge
    assert ladies.rounds == result.rounds - result.rounds_watched
    kept = sum(row.rounds * row.bet * row.house_edge for row in rows.values())
    assert ladies.house_edge == pytest.approx(kept / ladies.rounds)


def test_ko_is_a_running_count_that_starts_below_zero():
    result = simulate(load("blackjack", penetration=0), 1000, count=Count("ko"))
    assert [(row.count, row.frequency) for row in result.by_count] == [(-20, 1)]


def test_a_true_count_does_not_drift_in_a_deck_that_the_tags_do_not_balance():
    result = simulate(load("spanish-21"), 10**6, seed=1, count=Count("hi-lo"))
    mean = sum(row.count * row.frequency for row in result.by_count)
    assert mean == pytest.approx(-4 * 52 / 48 - 1 / 2, abs=0.15)  # Rounding down costs a half.


@pytest.mark.parametrize(
    ("game", "count", "note"),
    [
        (load("pontoon"), Count(insure_at=3), "pontoon offers no insurance"),
        (load("blackjack", penetration=0), Count(ramp=RAMP), "shuffled before every round"),
        (BLACKJACK, Count(ramp={40: 2}), "The ramp never changed the bet"),
        (BLACKJACK, Count(insure_at=3, exact_plays=True), "Exact plays had no effect"),
        (BLACKJACK, Count("ko", half_decks=True), "Half decks had no effect"),
        (BLACKJACK, Count("ko", rounding="nearest"), "The rounding had no effect"),
    ],
)
def test_an_option_with_no_effect_is_noted(game, count, note):
    result = simulate(game, 1000, seed=1, count=count)
    assert len(result.notes) == 1
    assert note in result.notes[0]
    assert note in repr(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "won_in_100_rounds"),
    [({}, 1.072), ({"rounding": "nearest"}, 1.244), ({"half_decks": True}, 1.123)],
)
def test_index_plays_win_what_an_independent_simulator_finds(options, won_in_100_rounds):
    """Its 3e9 rounds have a standard error of 0.005. It varied only the count that bets go by."""
    count = Count("hi-lo", RAMP, insure_at=3, indices=INDICES, exact_plays=True, **options)
    result = simulate(BLACKJACK, 10**9, seed=1, count=count)
    error = math.hypot(100 * result.win_rate_error, 0.005)
    assert 100 * result.win_rate == pytest.approx(won_in_100_rounds, abs=3 * error)
    if not options:
        assert result.standard_deviation == pytest.approx(2.961, abs=0.002)
        assert result.score == pytest.approx(13.1, abs=3 * result.score_error)
        best = result.best_ramp(12)
        assert best.score == pytest.approx(20.5, abs=3 * best.score_error)
