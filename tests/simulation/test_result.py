"""A result's figures: their errors, risk, repricing and the best ramp."""

import itertools
import json
import math
import pickle
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from cardrules import Count, InputError, house_rule, load, simulate
from cardrules.simulation import Simulation
from cardrules.simulation._ramps import best_bets
from cardrules.simulation._tally import MOST_BATCHES, Tally

BLACKJACK = load("blackjack")
WITH_BUSTER = BLACKJACK.with_rules(house_rule("buster"))


@pytest.fixture(scope="module")
def counted():
    return simulate(BLACKJACK, 10**7, seed=1, count=Count(ramp={1: 2, 2: 4, 3: 8}))


@pytest.mark.slow
def test_each_error_is_the_spread_between_seeds():
    # One deck and a wide ramp give an edge that short runs can measure.
    game = load("blackjack", decks=1)
    count = Count(ramp={2: 9})
    runs = [simulate(game, 400_000, seed=seed, count=count) for seed in range(40)]
    figures = {
        "edge": lambda run: (run.house_edge, run.standard_error),
        "win rate": lambda run: (run.win_rate, run.win_rate_error),
        "SCORE": lambda run: (run.score, run.score_error),
        "ruin": lambda run: (run.risk_of_ruin(300), run.risk_of_ruin_error(300)),
    }
    for name, figure in figures.items():
        values, errors = zip(*map(figure, runs), strict=True)
        assert statistics.mean(errors) == pytest.approx(statistics.stdev(values), rel=0.3), name

    ramps = [run.best_ramp(20) for run in runs]
    bets = [float(best.result.count.bet(4)) for best in ramps]
    errors = [best.errors[4] for best in ramps if 4 in best.errors]
    assert statistics.mean(errors) == pytest.approx(statistics.stdev(bets), rel=0.4)


def test_sums_stay_exact_over_a_trillion_rounds():
    tally = Tally(Counter({(0, Fraction(6, 5)): 10**12 + 1, (0, Fraction(-1)): 12 * 10**11}))
    assert Simulation("any", 0, tally + tally).net == Fraction(12, 5)


def test_batches_share_a_fixed_space_evenly():
    chunk = Tally(Counter({(0, 1): 100}), batches=np.ones((100, 1, 3)))
    total = sum([chunk] * 11, Tally())
    assert total.batches_played == 1100
    assert Counter(total.batches[:, 0, 0]) == {
        3: 1100 - 2 * MOST_BATCHES,
        2: 3 * MOST_BATCHES - 1100,
    }


def test_repricing_gives_what_the_same_seed_gives():
    arguments = {"seed": 1, "side_bets": {"buster": 2}}
    flat = simulate(WITH_BUSTER, 10**5, count=Count(insure_at=3), **arguments)
    ramp = {-40: 0, 0: 1, 2: "2.5"}
    direct = simulate(WITH_BUSTER, 10**5, count=Count(ramp=ramp, insure_at=3), **arguments)
    assert flat.repriced(ramp).to_json() == direct.to_json() != flat.to_json()


def test_no_nearby_ramp_beats_the_best(counted):
    best = counted.best_ramp(12)
    bets = list(best.ramp.values())
    assert bets == sorted(bets)
    assert (bets[0], bets[-1]) == (1, 12)
    assert best.score == counted.repriced(best.ramp).score > counted.score
    for count in (1, 2, 3):
        for change in (-0.5, 0.5):
            bet = min(max(best.result.count.bet(count) + change, 1), 12)
            assert counted.repriced(best.ramp | {count: bet}).score <= best.score + 1e-3


def test_the_best_bets_match_a_search():
    sums = np.array([[600, -6.0, 780], [250, 0.5, 330], [100, 0.9, 135], [50, 1.1, 70]])

    def worth(bets):
        return bets @ sums[:, 1] / math.sqrt(bets**2 @ sums[:, 2])

    grid = np.linspace(1, 10, 10)
    searched = max(worth(np.array(bets)) for bets in itertools.product(grid, repeat=4))
    assert searched <= worth(best_bets(sums, 10)) < 1.01 * searched
    assert best_bets(sums[::-1], 10)[::-1] == pytest.approx(best_bets(sums, 10))


def test_reversed_tags_bet_most_at_the_lowest_counts():
    tags = dict.fromkeys("23456", -1) | {"T": 1, "A": 1}
    best = simulate(BLACKJACK, 10**7, seed=1, count=Count(tags)).best_ramp("1-8")
    assert [best.result.count.bet(count) for count in (-40, -9, 3)] == [8, 8, 1]


def test_a_losing_game_has_no_n0_and_ruins_any_bankroll():
    result = simulate(load("pontoon"), 10**6, seed=1)
    assert math.isnan(result.n0)
    assert result.score == 0
    assert result.risk_of_ruin(10**6) == 1
    assert result.risk_of_ruin_range(10**6) == (1, 1)
    assert result.bankroll_for("5%") == math.inf
    enough = result.bankroll_for("5%", 1000)
    assert result.risk_of_ruin(enough, 1000) <= 0.05 < result.risk_of_ruin(enough - 1, 1000)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda result: result.risk_of_ruin(0), "bankroll is 0"),
        (lambda result: result.risk_of_ruin(1, 0.5), "number of rounds is 0.5"),
        (lambda result: result.bankroll_for(5), "between 0 and 1"),
        (lambda result: result.best_ramp(0.5), "spread is 0.5"),
        (lambda result: result.best_ramp("0-8"), "spread is '0-8'"),
        (lambda _: Simulation("any", 0, Tally()).repriced({}), "needs a run that counted"),
    ],
)
def test_a_bad_question_is_refused(counted, ask, message):
    with pytest.raises(InputError, match=message):
        ask(counted)


def test_json_and_a_record_say_what_they_are_of(counted):
    data = json.loads(json.dumps(counted.to_json(), allow_nan=False))
    assert data["options"]["decks"] == 6
    assert (data["strategy"], data["seed"], data["count"]["tags"]) == ("basic", 1, "hi-lo")
    record = counted.to_record()
    assert (record["decks"], record["count"], record["ramp"]) == (6, "hi-lo", "1:2 2:4 3:8")
    assert record["score"] == data["score"] == counted.score
    assert all(isinstance(value, str | int | float | None) for value in record.values())
    assert pickle.loads(pickle.dumps(counted)) == counted


def test_a_run_that_was_stopped_before_its_first_chunk_has_unknown_figures():
    def interrupt(*_):
        raise KeyboardInterrupt

    class Interrupted(ThreadPoolExecutor):
        submit = interrupt

    result = simulate(WITH_BUSTER, count=Count(), side_bets={"buster": 1}, executor=Interrupted())
    data = result.to_json()
    assert data["rounds"] == 0
    assert (
        data["score"] is data["standard_error"] is data["side_bets"]["buster"]["hit_rate"] is None
    )
    assert math.isnan(result.risk_of_ruin(1))


def test_a_plot_keeps_a_name_as_text(tmp_path):
    game = WITH_BUSTER.named(r"$\oops$")
    count = Count(ramp={-40: 0, 0: 1})
    result = simulate(game, 10**5, seed=1, count=count, side_bets={"buster": 1})
    result.plot(tmp_path / "plot.svg", bankroll=500)
    picture = (tmp_path / "plot.svg").read_text()
    assert "Edge by count: buster" in picture
    assert "risk of ruin" in picture
    assert f"{result.risk_of_ruin(500):.1%}" in picture
    with pytest.raises(InputError, match="cannot be a 'doc' file"):
        result.plot(tmp_path / "plot.doc")
