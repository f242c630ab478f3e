import math
import pickle
import random
import statistics
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import pytest

from cardrules import (
    Action,
    Card,
    Count,
    InputError,
    Outcome,
    UnsolvableError,
    games,
    house_rule,
    house_rules,
    load,
    simulate,
    solve,
)
from cardrules.analysis.charts.chart import Chart
from cardrules.simulation import Simulation, SlowSimulationWarning
from cardrules.simulation.tally import Tally
from tests.core.support import rule

BLACKJACK, PONTOON = load("blackjack"), load("pontoon")
FLUSH = rule(payout=lambda dealer: 2 if dealer.cards[0].suit == "S" else None)


def like_the_dealer(hand, upcards):
    return Action.HIT if hand.total < 17 else Action.STAND


def assert_near(result, edge):
    assert abs(result.house_edge - edge) < 4 * result.standard_error < 0.003


@pytest.mark.parametrize("name", games())
def test_each_game_agrees_with_the_solver(name):
    game = load(name, penetration=0)
    assert_near(
        simulate(game, 2 * 10**7, seed=1, workers=1, strategy="best"), solve(game).house_edge
    )


@pytest.mark.parametrize("name", house_rules())
@pytest.mark.parametrize("base", ["blackjack", "pontoon"])
def test_each_house_rule_agrees_with_the_solver(base, name):
    game = load(base, penetration=0, peek="never").with_rules(house_rule(name))
    solution = solve(game)
    result = simulate(game, 10**7, seed=1, workers=1, strategy=solution.chart)
    assert_near(result, solution.basic_house_edge)


def test_published_figures():
    """Hoppe's simulation gives 0.427% with the cut card; the deviations are Wizard of Odds'."""
    result = simulate(BLACKJACK, 2 * 10**8, seed=1)
    assert_near(result, 0.00427)
    assert result.standard_deviation == pytest.approx(1.154, abs=1e-3)
    assert sum(result.distribution.values()) == pytest.approx(1)
    assert sum(result.outcomes.values()) == pytest.approx(1)
    assert result.distribution[Fraction(3, 2)] == pytest.approx(0.0453, abs=2e-4)
    online = simulate(load("pontoon-online"), 3 * 10**7, seed=1)
    assert online.standard_deviation == pytest.approx(1.439, abs=2e-3)


def test_the_standard_error_is_the_spread_between_seeds():
    chart = solve(PONTOON).chart
    runs = [
        simulate(PONTOON, 50_000, seed=s, strategy=chart, count=Count(ramp={2: 9}))
        for s in range(30)
    ]
    for figure, error in (("house_edge", "standard_error"), ("win_rate", "win_rate_error")):
        spread = statistics.stdev(getattr(run, figure) for run in runs)
        assert statistics.mean(getattr(run, error) for run in runs) == pytest.approx(
            spread, rel=0.35
        )


def test_one_seed_gives_one_result_on_any_workers():
    one = simulate(PONTOON, 10**6 + 1, seed=5, workers=1)
    assert one.rounds == 10**6 + 1
    assert simulate(PONTOON, 10**6 + 1, seed=5, workers=7) == one
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        assert simulate(PONTOON, 10**6 + 1, seed=5, executor=processes) == one
    assert simulate(PONTOON, 10**6 + 1, seed=6).net != one.net


def test_an_unseeded_run_tells_its_seed():
    result = simulate(PONTOON, 1000)
    assert simulate(PONTOON, 1000, seed=result.seed) == result
    assert simulate(PONTOON, 1000).seed != result.seed


def test_workers_get_tables_and_no_plugin():
    sent = []

    class Watching(ThreadPoolExecutor):
        def submit(self, *job):
            sent.append(pickle.dumps(job))
            return super().submit(*job)

    with Watching(1) as executor:
        simulate(PONTOON.with_rules(rule(payout=lambda: 3)), 100, executor=executor)
    assert sent
    assert not any(b"variants" in job for job in sent)


def test_running_to_a_precision():
    seen = []
    result = simulate(PONTOON, precision=0.001, seed=1, workers=1, progress=seen.append)
    assert seen[-2].standard_error > 0.001 >= result.standard_error
    assert simulate(PONTOON, precision=0.001, seed=1, workers=3) == result
    assert simulate(PONTOON, 1000, precision=0.001).rounds == 1000


def test_an_interrupt_gives_the_result_so_far():
    def interrupt(result):
        if result.rounds > 10**5:
            raise KeyboardInterrupt

    result = simulate(PONTOON, 10**12, seed=1, progress=interrupt)
    assert result.interrupted
    assert result.tally == simulate(PONTOON, result.rounds, seed=1).tally


def test_sums_stay_exact_over_a_trillion_rounds():
    tally = Tally(Counter({(0, Fraction(6, 5)): 10**12 + 1, (0, Fraction(-1)): 12 * 10**11}))
    assert Simulation("any", 0, tally + tally).net == Fraction(12, 5)


def test_a_function_is_a_strategy():
    solution = solve(BLACKJACK)
    totals = {
        (row, up): max(2 * row.total, 12 * (row.total == 1)) if row.kind == "pair" else row.total
        for row, up in solution.chart.codes
    }
    chart = Chart("mimic", {cell: "H" if total < 17 else "S" for cell, total in totals.items()})
    result = simulate(load("blackjack", penetration=0), 10**7, seed=1, strategy=like_the_dealer)
    assert result.house_edge == pytest.approx(
        solution.edge_of(chart), abs=4 * result.standard_error
    )
    assert set(result.results) == {-1, 0, 1, Fraction(3, 2)}
    assert result.slow_because is None


def test_a_random_strategy_is_not_frozen_into_a_table():
    coin = random.Random(0)
    with pytest.warns(SlowSimulationWarning, match="two answers"):
        result = simulate(
            BLACKJACK, 4000, seed=1, strategy=lambda *_: coin.choice(["hit", "stand"])
        )
    # Always standing costs 16%, and always hitting 65%.
    assert 0.22 < result.house_edge < 0.45


def test_a_function_is_asked_only_what_its_own_play_leads_to():
    two_cards_only = lambda hand, upcards: {2: Action.STAND}[hand.size]  # noqa: E731
    assert simulate(BLACKJACK, 1000, strategy=two_cards_only).rounds == 1000


def test_a_function_may_tell_ranks_apart():
    def kings(hand, upcards):
        return (Action.SPLIT, Action.STAND) if hand.total == 20 and hand.same_rank else Action.STAND

    result = simulate(load("blackjack", max_hands=2, peek="never"), 10**6, seed=1, strategy=kings)
    assert result.tally.hands.total() / result.rounds - 1 == pytest.approx(
        96 / 312 * 23 / 311, rel=0.03
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"strategy": lambda hand, upcards: Action.STAND}, "chose stand, where it may hit"),
        ({"strategy": lambda hand, upcards: 1 / 0}, "raised ZeroDivisionError"),
        ({"strategy": lambda hand, upcards: None}, "answered None"),
        ({"strategy": "bset"}, "Did you mean 'best'"),
        ({"strategy": "missing.csv"}, "Cannot read missing.csv"),
        ({"rounds": 0}, "rounds is 0"),
        ({"rounds": 10**16}, "rounds is"),
        ({"workers": 0}, "workers is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"precision": 0}, "precision is 0"),
        ({"count": "hi-lo"}, "must be a Count"),
        ({"count": Count(ramp={-40: 0}), "precision": 1}, "never bets"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(PONTOON, **arguments)


def test_what_cannot_be_tabulated_runs_on_the_engine_and_says_why():
    with pytest.warns(SlowSimulationWarning, match="slow. Rule.payout reads the suits"):
        result = simulate(BLACKJACK.with_rules(FLUSH), 10_500, seed=1)
    assert result.rounds == 10_500
    assert "Rule.payout" in result.slow_because
    # A quarter of the wins, which are some 43% of rounds, pay a bet more.
    assert result.house_edge == pytest.approx(-0.11, abs=4 * result.standard_error)
    assert result.standard_error == pytest.approx(result.standard_deviation / 10_500**0.5, rel=0.2)
    with pytest.raises(UnsolvableError, match="Best play is not known"):
        simulate(BLACKJACK.with_rules(FLUSH), 10, strategy="best")


def test_counting_finds_the_players_edge():
    count = Count("hi-lo", ramp={1: 2, 2: 4, 3: 8, 4: 12}, insure_at=3)
    result = simulate(BLACKJACK, 3 * 10**7, seed=1, count=count)
    rows = {row.count: row for row in result.by_count}
    assert sum(row.frequency for row in rows.values()) == pytest.approx(1)
    assert (rows[-3].house_edge - rows[3].house_edge) / 6 == pytest.approx(0.005, abs=0.001)
    assert [rows[count].bet for count in (-5, 0, 1, 9)] == [1, 1, 2, 12]
    assert result.win_rate == pytest.approx(
        -sum(r.frequency * r.bet * r.house_edge for r in rows.values())
    )
    assert result.win_rate > 4 * result.win_rate_error
    ruin = math.exp(-2 * result.win_rate * 1000 / result.standard_deviation**2)
    assert result.risk_of_ruin(1000) == pytest.approx(ruin)
    assert result.outcomes[Outcome.PUSH] == pytest.approx(0.086, abs=0.002)


def test_a_losing_game_ruins_any_bankroll():
    assert simulate(PONTOON, 10**6, seed=1).risk_of_ruin(10**6) == 1


def test_ko_is_a_running_count_that_starts_below_zero():
    result = simulate(load("blackjack", penetration=0), 1000, count=Count("ko"))
    assert [(row.count, row.frequency) for row in result.by_count] == [(-20, 1)]


def test_a_true_count_does_not_drift_in_a_deck_that_the_tags_do_not_balance():
    result = simulate(load("spanish-21"), 10**6, seed=1, count=Count("hi-lo"))
    mean = sum(row.count * row.frequency for row in result.by_count)
    assert mean == pytest.approx(-4 * 52 / 48 - 1 / 2, abs=0.15)  # Rounding down costs a half.


@pytest.mark.parametrize("argument", [{"executor": "processes"}, {"progress": True}])
def test_an_argument_of_the_wrong_kind(argument):
    with pytest.raises(InputError, match=f"{next(iter(argument))} is"):
        simulate(PONTOON, 1, **argument)


def test_tags_go_by_card_then_rank_then_ten():
    tags = Count({"T": -1, "K": -2, "7H": "1/2", 2: 1}).tags
    assert [tags[Card.parse(c)] for c in ["JS", "KS", "7H", "7S", "2D"]] == [-1, -2, 0.5, 0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tags": "hilo"}, "Did you mean 'hi-lo'"),
        ({"tags": {"Z": 1}}, "not a card"),
        ({"tags": {"A": "1/3"}}, "two decimal places"),
        ({"ramp": {1: -1}}, "bet at 1 is -1"),
        ({"ramp": {99: 1}}, "from -40 to 40"),
        ({"ramp": [1, 2]}, "must give counts bets"),
    ],
)
def test_a_bad_count_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Count(**arguments)


def test_a_plot_keeps_a_name_as_text(tmp_path):
    result = simulate(PONTOON.named(r"$\oops$"), 10**5, seed=1, count=Count())
    result.plot(tmp_path / "plot.svg", bankroll=500)
    picture = (tmp_path / "plot.svg").read_text()
    assert "Edge by count" in picture
    assert "risk of ruin" in picture
    with pytest.raises(InputError, match="cannot be a 'doc' file"):
        result.plot(tmp_path / "plot.doc")
