"""Counts, and what they win."""

import itertools
import math
from fractions import Fraction
from pathlib import Path

import pytest

from cardrules import Card, Count, InputError, Outcome, Table, house_rule, load, simulate, solve
from cardrules._strategy.reading import read_strategy
from cardrules.analysis._counting import ROUNDINGS
from cardrules.analysis._tags import SYSTEMS, read_tags
from cardrules.simulation._compiler import compile_game
from cardrules.simulation._hand_automata import KernelLimitError
from cardrules.simulation._player import Player
from tests.simulation.support import choices_of

BLACKJACK = load("blackjack")
ONE_DECK = load("blackjack", decks=1)
TEN_COUNT = dict.fromkeys("A23456789", 4) | {"T": -9}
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
        ({}, [1, -2, 1, -1, 156]),
        ({"rounding": "truncated"}, [1, -1, 1, 0, 156]),
        ({"rounding": "nearest"}, [2, -1, 2, 0, 156]),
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
    assert Count(indices=file).for_game(BLACKJACK).insure_at == 2.5
    assert Count(indices=file, insure_at=0).for_game(BLACKJACK).insure_at == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tags": "hilow"}, "Did you mean 'hi-lo'"),
        ({"tags": {"Z": 1}}, "not a card"),
        ({"tags": {"A": "1/3"}}, "two decimal places"),
        ({"tags": {"T": 1, 10: 2}}, "give T twice"),
        ({"ramp": {1: -1}}, "bet at 1 is -1"),
        ({"ramp": {1.5: 2}}, "must be a whole number"),
        ({"insure_at": "soon"}, "such as 3 or 1.4"),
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


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_a_whole_index_is_reached_by_the_counts_that_round_to_it(rounding):
    count = Count(rounding=rounding)
    for running, unseen, index in itertools.product(range(-9, 9), (52, 104, 10_399), range(-3, 3)):
        reached = count.unrounded(running, unseen) >= count.threshold(index)
        assert reached == (count.level(running, unseen) >= index)


@pytest.mark.parametrize("options", [{}, {"exact_plays": True}, {"rounding": "nearest"}])
@pytest.mark.parametrize(("index", "reached"), [("1.06", True), ("52/49", True), ("1.07", False)])
def test_an_index_with_a_fraction_is_played_as_written(tmp_path, options, index, reached):
    file = tmp_path / "plays.csv"
    file.write_text(f"hand,upcard,index,at_or_above,below\nhard 12,A,{index},stand,hit")
    count = Count(insure_at=index, indices=file, **options)
    player = Player(ONE_DECK, read_strategy(lambda hand, upcards: "hit"), count)
    table = Table(ONE_DECK, stack="6 A 6 9")  # A running count of 1, with 49 cards unseen.
    table.deal(10)
    assert choices_of(player)(table.round)[0] == ("insure" if reached else "decline")
    table.act("decline")
    assert choices_of(player)(table.round)[0] == ("stand" if reached else "hit")


def test_the_kernel_insures_more_from_a_lower_fraction():
    def insured_losses(index):
        result = simulate(ONE_DECK, 10**6, seed=1, count=Count(insure_at=index))
        return result.results[Fraction(-3, 2)]

    assert insured_losses(1) > 1.1 * insured_losses(1.4) > 1.2 * insured_losses(2)


def test_only_a_lowest_count_of_minus_40_covers_those_below():
    assert [Count(ramp={-40: 0, 1: 2}).bet(count) for count in (-400, -40, 99)] == [0, 0, 2]
    ramp = {-60: 3, -40: 0, 90: 5}
    assert [Count(ramp=ramp).bet(count) for count in (-61, -41, 89, 90)] == [1, 3, 0, 5]


def test_a_wide_count_is_not_clipped():
    result = simulate(ONE_DECK, 10**7, seed=1, count=Count(TEN_COUNT, {60: 2}))
    rows = result.by_count
    assert sum(row.frequency for row in rows if abs(row.count) >= 40) == pytest.approx(
        0.22, abs=0.01
    )
    assert max(row.frequency for row in rows if abs(row.count) >= 40) < 0.03
    assert result.wagered == result.rounds + sum(row.rounds for row in rows if row.count >= 60)
    assert max(result.best_ramp(50).ramp) > 40


@pytest.mark.parametrize("on_kernel", [True, False])
def test_scaling_the_tags_scales_the_count_and_changes_nothing_else(request, on_kernel):
    run = simulate if on_kernel else request.getfixturevalue("on_engine")
    chart = solve(ONE_DECK).chart

    def scaled(scale):
        tags = {rank: tag * scale for rank, tag in SYSTEMS["hi-lo"].items()}
        count = Count(tags, {-40: 0, 0: 1, 2 * scale: 4}, 3 * scale, true_count=False)
        return run(ONE_DECK, 2000, seed=1, count=count, strategy=chart)

    small = scaled(1)
    large = scaled(50)
    assert large.results == small.results
    assert large.by_count == [row._replace(count=50 * row.count) for row in small.by_count]
    assert large.best_ramp(8).score == small.best_ramp(8).score


def test_the_best_ramp_may_change_below_minus_40():
    reversed_tags = {rank: -tag for rank, tag in TEN_COUNT.items()}
    best = simulate(ONE_DECK, 10**7, seed=1, count=Count(reversed_tags)).best_ramp(50)
    bets = [row.bet for row in best.result.by_count]
    assert bets == sorted(bets, reverse=True)
    assert bets[0] == 50 > best.result.count.bet(-40)


def test_indices_are_found_beyond_40():
    solution = solve(BLACKJACK)
    usual = solution.indices("hi-lo")
    wide = solution.indices(Count({rank: 50 * tag for rank, tag in SYSTEMS["hi-lo"].items()}))
    assert wide.insurance == pytest.approx(50 * usual.insurance, abs=25)
    assert sum(wide.gains) == pytest.approx(sum(usual.gains), rel=0.05)


def test_a_count_too_wide_for_the_kernel_is_left_to_the_engine():
    count = Count(dict.fromkeys("23456", 100) | {"T": -100, "A": -100}, true_count=False)
    with pytest.raises(KernelLimitError, match="can run from -200,000 to 200,000"):
        compile_game(load("blackjack", decks=100), read_strategy("basic"), count)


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
    assert result.risk_of_ruin(1000) == pytest.approx(ruin, rel=0.02)  # It has little skew.
    assert result.score * result.n0 == pytest.approx(10**6)
    assert result.notes == ()


@pytest.mark.slow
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
        (BLACKJACK, Count(ramp={-40: 0}), "The ramp never bet"),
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
