"""`simulate`: its figures beside the solver's, its workers, and its arguments."""

import pickle
import re
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import pytest

from cardrules import (
    Action,
    CardRulesError,
    Count,
    InputError,
    games,
    house_rule,
    house_rules,
    load,
    simulate,
    solve,
)
from cardrules._strategy.charts.chart import Chart
from cardrules.report import par_sheet
from tests.core.support import rule

BLACKJACK = load("blackjack")
PONTOON = load("pontoon")
SIDE_BETS = ["perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster"]


def like_the_dealer(hand, upcards):
    return Action.HIT if hand.total < 17 else Action.STAND


def assert_near(result, edge):
    assert abs(result.house_edge - edge) < 4 * result.standard_error
    assert result.standard_error < 1.4 * result.standard_deviation / result.rounds**0.5


@pytest.mark.parametrize("name", games())
def test_each_game_agrees_with_the_solver(name):
    game = load(name, penetration=0)
    assert_near(
        simulate(game, 2 * 10**7, seed=1, workers=1, strategy="best"), solve(game).house_edge
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in house_rules() if name not in SIDE_BETS])
@pytest.mark.parametrize("base", ["blackjack", "pontoon"])
def test_each_house_rule_agrees_with_the_solver(base, name):
    game = load(base, penetration=0, peek="never").with_rules(house_rule(name))
    solution = solve(game)
    result = simulate(game, 10**7, seed=1, workers=1, strategy=solution.chart)
    assert_near(result, solution.basic_house_edge)


def test_side_bets_agree_with_the_solver():
    game = load("blackjack", penetration=0).with_rules(*map(house_rule, SIDE_BETS))
    solution = solve(game)
    result = simulate(game, 4 * 10**6, seed=1, side_bets=dict.fromkeys(SIDE_BETS, 2))
    assert_near(result, solution.basic_house_edge)
    for name in SIDE_BETS:
        exact = solution.side_bets[name]
        assert_near(result.side_bets[name], exact.house_edge)
        assert result.side_bets[name].hit_rate == pytest.approx(exact.hit_rate, abs=0.001)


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


def test_a_run_is_not_changed_by_the_games_last_one():
    runs = [
        {"strategy": "best"},
        {},
        {"count": Count()},
        {"count": Count(ramp={1: 2})},
        {"count": Count(insure_at=0)},
        {"count": Count("zen")},
    ]
    game = load("blackjack", decks=1, max_hands=1)
    for arguments in runs:
        fresh = simulate(game.copy(), 10**5, seed=1, **arguments)
        assert simulate(game, 10**5, seed=1, **arguments) == fresh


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
        ({"strategy": lambda hand, upcards: Action.STAND}, "chose stand, where it may .*hit"),
        ({"strategy": lambda hand, upcards: 1 / 0}, "raised ZeroDivisionError"),
        ({"strategy": lambda hand, upcards: ["dubble", "hit"]}, "of which 'dubble' is no move"),
        ({"strategy": lambda hand, upcards: [("double", 0.5), "stand"]}, "may add exactly 1,"),
        ({"strategy": lambda hand, upcards: None}, "answered None"),
        ({"strategy": "bset"}, "Did you mean 'best'"),
        ({"strategy": "missing.csv"}, "Cannot read missing.csv"),
        ({"rounds": 0}, "rounds is 0"),
        ({"rounds": 10**16}, "rounds is"),
        ({"workers": 0}, "workers is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"precision": 0}, "precision is 0"),
        ({"executor": "processes"}, "executor is"),
        ({"progress": True}, "progress is"),
        ({"side_bets": ["buster"]}, "must give names amounts"),
        ({"count": "hi-lo"}, "must be a Count"),
        ({"count": Count(ramp={-40: 0}), "precision": 1}, "never bets"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(PONTOON, **arguments)


def test_one_seed_gives_one_result_on_any_workers():
    rounds = 7 * 10**6 + 1
    one = simulate(PONTOON, rounds, seed=5, workers=1)
    assert one.rounds == rounds
    assert simulate(PONTOON, rounds, seed=5, workers=7) == one
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        assert simulate(PONTOON, rounds, seed=5, executor=processes) == one
    assert simulate(PONTOON, rounds, seed=6).net != one.net


def test_running_to_a_precision():
    seen = []
    result = simulate(PONTOON, precision=0.0005, seed=1, workers=1, progress=seen.append)
    assert seen[-2].standard_error > 0.0005 >= result.standard_error
    assert result.notes == ()
    assert simulate(PONTOON, precision=0.0005, seed=1, workers=3) == result


def test_rounds_that_run_out_before_the_precision_are_noted():
    result = simulate(PONTOON, 10**5, seed=1, precision="0.1%")
    assert result.rounds == 10**5
    (note,) = result.notes
    needed = re.fullmatch(r"The rounds ran out .* 0.1%. That takes about ([\d,]+) rounds.", note)
    expected = (result.standard_deviation / 0.001) ** 2
    assert int(needed[1].replace(",", "")) == pytest.approx(expected, rel=0.5)


def test_a_run_to_a_precision_ends_if_the_ramp_never_gets_to_bet():
    game = load("pontoon", penetration=0)
    result = simulate(game, precision=0.001, count=Count(ramp={-40: 0, 1: 1}))
    assert result.rounds_watched == result.rounds
    assert "shuffled before every round" in result.notes[0]


def test_an_interrupt_gives_the_result_so_far():
    def interrupt(result):
        if result.rounds > 3 * 10**6:
            raise KeyboardInterrupt

    result = simulate(PONTOON, 10**12, seed=1, progress=interrupt)
    assert result.interrupted
    assert result.tally == simulate(PONTOON, result.rounds, seed=1).tally


class BreaksAt(ThreadPoolExecutor):
    def __init__(self, chunk):
        super().__init__(1)
        self.chunk = chunk

    def submit(self, play, chunk, rounds):
        def fail(*_):
            raise BrokenExecutor("a worker died")

        return super().submit(play if chunk < self.chunk else fail, chunk, rounds)


def test_lost_workers_give_the_result_so_far():
    with BreaksAt(1) as executor:
        result = simulate(PONTOON, seed=1, executor=executor)
    assert result.interrupted
    assert "so far: a worker died" in result.notes[0]
    assert result.tally == simulate(PONTOON, result.rounds, seed=1).tally
    with BreaksAt(0) as executor, pytest.raises(CardRulesError, match="no rounds: a worker died"):
        simulate(PONTOON, executor=executor)


def test_a_solutions_tables_give_the_same_rounds():
    game = load("pontoon")
    tables = solve(game).tables
    expected = simulate(load("pontoon"), 10**4, seed=1).results
    assert simulate(game, 10**4, seed=1, tables=tables).results == expected
    with pytest.raises(InputError, match="this very game"):
        simulate(load("blackjack"), 10**4, tables=tables)


def test_a_function_named_basic_is_not_taken_for_the_games_own_strategy():
    def basic(hand, upcards):
        return "hit" if hand.total < 17 else "stand"

    game = load("blackjack", max_hands=1, penetration=0)
    assert simulate(game, 1, strategy=basic).about["strategy"] == "function: basic"
    figures = par_sheet(game, rounds=1000, strategy=basic).figures
    assert figures["fresh_shoe"]["exact_house_edge"] == solve(game).edge_of(basic)
