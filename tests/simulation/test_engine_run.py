"""Simulating on the ordinary engine."""

import json
import random
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

from cardrules import (
    Action,
    Count,
    InputError,
    Outcome,
    PluginError,
    Shoe,
    SideBet,
    Table,
    UnsolvableError,
    house_rule,
    load,
    simulate,
    solve,
)
from cardrules._strategy.reading import read_strategy
from cardrules.simulation import SlowSimulationWarning
from cardrules.simulation import _runner as runner
from cardrules.simulation import _workers as workers
from cardrules.simulation._fallback import EngineJob
from cardrules.simulation._hand_automata import KernelLimitError
from cardrules.simulation._player import Player
from tests.core.support import rule, ruled
from tests.simulation.support import choices_of

BLACKJACK = load("blackjack")
INDICES = Path(__file__).with_name("illustrious_18.csv")


def like_the_dealer(hand, upcards):
    return Action.HIT if hand.total < 17 else Action.STAND


def test_a_game_that_cannot_be_solved_needs_a_strategy():
    def more_kings(hand, dealer):
        return 2 if hand.count(rank="K") > dealer.count(rank="K") else None

    game = ruled("blackjack", payout=more_kings)
    with pytest.raises(UnsolvableError, match=r"(?s)Rule.payout.*--strategy FILE.py:play"):
        simulate(game, 10)


@pytest.mark.parametrize("name", ["basic", "best"])
def test_no_other_games_chart_is_played(on_engine, name):
    with pytest.raises(UnsolvableError, match=f"its {name} strategy is not known"):
        on_engine(BLACKJACK, 10, strategy=name)


def test_an_illegal_cell_is_refused_as_the_kernel_refuses_it(on_engine):
    chart = solve(BLACKJACK.with_options(surrender="late")).chart
    with pytest.raises(InputError, match="R for hard 15 against T, but blackjack never allows"):
        on_engine(BLACKJACK, 1, strategy=chart)


def test_a_game_that_only_the_kernel_refuses_plays_its_own_chart(monkeypatch):
    def refuse(*_):
        raise KernelLimitError("Too large.")

    monkeypatch.setattr(runner, "program_for", refuse)
    with pytest.warns(SlowSimulationWarning, match="Too large"):
        result = simulate(BLACKJACK, 300, seed=1)
    assert result.tally == EngineJob(BLACKJACK, read_strategy(solve(BLACKJACK).chart), 1).play(
        0, 300
    )
    with pytest.warns(SlowSimulationWarning, match="Too large"):
        assert simulate(BLACKJACK, 300, strategy="best").rounds == 300


def test_a_side_bet_that_cannot_be_priced_leaves_the_game_its_chart():
    def red_finish(dealer):
        by_color = {}
        for card in dealer.cards[1:]:
            by_color.setdefault(card.color, []).append(card)
        return None if "black" in by_color else "red"

    game = ruled("blackjack", side_bets=lambda: [SideBet("red", red_finish, {"red": 2})])
    with pytest.warns(SlowSimulationWarning, match="red"):
        result = simulate(game, 1000, seed=1, side_bets={"red": 1})
    assert result.side_bets["red"].hit_rate == pytest.approx(0.3, abs=0.07)


def test_the_warning_gives_the_cause_the_default_length_and_the_time(refused_by_the_solver):
    def stop(result):
        raise KeyboardInterrupt

    expected = r"slow. No table fits. On one core, 1,000,000 rounds will take about \d+ \w+\.$"
    with pytest.warns(SlowSimulationWarning, match=expected) as caught:
        result = simulate(BLACKJACK, strategy=like_the_dealer, workers=1, progress=stop)
    assert caught[0].filename == __file__
    assert result.slow_because == "No table fits."
    assert result.interrupted


def test_a_random_strategy_is_not_frozen_into_a_table():
    coin = random.Random(0)
    with pytest.warns(SlowSimulationWarning, match="two answers"):
        result = simulate(
            BLACKJACK, 4000, seed=1, strategy=lambda *_: coin.choice(["hit", "stand"])
        )
    # Always standing costs 16%, and always hitting 65%.
    assert 0.22 < result.house_edge < 0.45
    assert result.standard_error == pytest.approx(result.standard_deviation / 4000**0.5, rel=0.3)


def test_a_chunk_begins_at_any_round_of_a_shoe_as_often_as_a_long_run_does():
    game = load("blackjack", decks=1, penetration="1/4")
    job = EngineJob(
        game, read_strategy(like_the_dealer), 1, Count({"A": 1, **dict.fromkeys("23456789T", 1)})
    )
    # This running count is the number of cards dealt.
    firsts = Counter(next(iter(job.play(chunk, 1).rounds))[0] for chunk in range(500))
    long_run = job.play(0, 2000).rounds
    at_the_top = sum(times for (dealt, _), times in long_run.items() if not dealt) / 2000
    assert at_the_top == pytest.approx(0.35, abs=0.03)
    assert firsts[0] / 500 == pytest.approx(at_the_top, abs=0.07)


def test_side_bets_are_kept_apart_from_the_main_bet(on_engine):
    game = BLACKJACK.with_rules(house_rule("perfect-pairs"))
    arguments = {"seed": 1, "strategy": like_the_dealer, "count": Count()}
    result = on_engine(game, 3000, side_bets={"perfect-pairs": 2}, **arguments)
    assert result.results == on_engine(game, 3000, **arguments).results
    pairs = result.side_bets["perfect-pairs"]
    assert set(pairs.results) == {-2, 12, 24, 50}
    assert pairs.hit_rate == pytest.approx(23 / 311, abs=0.02)
    assert pairs.standard_error == pytest.approx(pairs.standard_deviation / 3000**0.5, rel=0.3)
    assert sum(row.rounds for row in pairs.by_count) == pairs.rounds == 3000
    assert result.total_win_rate == pytest.approx(float(result.net + pairs.net) / 3000)


@pytest.mark.parametrize(
    ("answer", "nets"),
    [
        ("stand", {-1, 0, 1, 1.5}),
        ("raise:0", {-1, 0, 1, 1.5}),
        ("raise", {-2, 0, 2, 3}),
        ("raise:1/2", {-1.5, 0, 1.5, 2.25}),
        ((Action.RAISE, 0.5), {-1.5, 0, 1.5, 2.25}),
    ],
)
def test_the_edge_is_of_the_bet_before_a_first_card_raise(on_engine, answer, nets):
    result = on_engine(
        load("blackjack", first_card_raise=1),
        400,
        seed=1,
        strategy=lambda hand, upcards: answer if hand.size == 1 else "stand",
    )
    assert set(result.results) == nets
    assert result.wagered == 400


def test_an_amount_is_in_opening_bets_after_any_raise():
    game = load("pontoon-home")
    answers = {1: "raise", 2: "double:1.5"}
    player = Player(game, read_strategy(lambda hand, upcards: answers[hand.size]), None)
    round = Table(game, stack="5 9 4 9").deal(10)
    assert choices_of(player)(round) == (Action.RAISE, None)
    assert choices_of(player)(round.after("raise")) == (Action.DOUBLE, 30)
    answers[2] = "double:3"
    with pytest.raises(InputError, match="chose double:3, where it may add from 1 to 2 opening"):
        choices_of(player)(round.after("raise"))


def test_discards_are_counted():
    game = load("blackjack", decks=1).with_rules(house_rule("redraw"))
    player = Player(game, read_strategy(lambda *_: ("redraw", "stand")), Count(true_count=False))
    round = Table(game, stack="T 9 6 8 2 3").deal(1)
    assert choices_of(player)(round) == (Action.REDRAW, None)
    shoe = round.after("redraw").after("stand").shoe
    assert player.count_before(shoe, shoe.position) == 2


@pytest.mark.parametrize(
    ("cards", "action"),
    [
        ("5 T 4 T 7", Action.STAND),  # The hole card would take the count under 0.
        ("T T 6 5", Action.HIT),  # The hole card would not raise it to 0 either.
        ("9 T 7 5", Action.HIT),  # Here it would.
    ],
)
def test_an_index_play_goes_by_the_cards_that_are_face_up(cards, action):
    player = Player(BLACKJACK, read_strategy(lambda *_: "hit"), Count(indices=INDICES))
    round = Table(BLACKJACK, stack=cards).deal(1)
    if round.hand.total < 16:
        round = round.after("hit")
    assert choices_of(player)(round) == (action, None)


def test_index_plays_for_another_kind_of_game_are_refused(on_engine):
    with pytest.raises(InputError, match="does not fit pontoon"):
        on_engine(load("pontoon"), 1, strategy=like_the_dealer, count=Count(indices=INDICES))


def test_a_due_shoe_is_counted_as_a_fresh_one():
    player = Player(BLACKJACK, read_strategy(like_the_dealer), Count("ko"))
    shoe = Shoe.new(BLACKJACK.cards, seed=1).stacked("2 3 4")
    assert player.count_before(shoe, 3) == -17
    assert player.count_before(shoe, BLACKJACK.cut) == -20


def test_no_chunk_of_one_seed_is_a_chunk_of_another():
    # NumPy reads a list of seeds as 32-bit words, so [2**32, 0] would be the same as [0, 1].
    strategy = read_strategy(like_the_dealer)
    first = EngineJob(BLACKJACK, strategy, seed=2**32).play(chunk=0, rounds=500)
    second = EngineJob(BLACKJACK, strategy, seed=0).play(chunk=1, rounds=500)
    assert first != second


def test_watched_rounds_are_no_hands(on_engine):
    count = Count(ramp={-40: 0, 1: 1})
    result = on_engine(BLACKJACK, 3000, seed=1, strategy=like_the_dealer, count=count)
    assert sum(result.results.values()) == result.wagered == 3000 - result.rounds_watched
    assert result.outcomes[Outcome.PUSH] == result.distribution[Fraction(0)] < 0.2


@pytest.mark.usefixtures("refused_by_the_solver")
def test_what_cannot_be_sent_to_the_workers_is_played_here():
    lock = threading.Lock()
    game = ruled("blackjack", payout=lambda: 2 if lock else None)
    with ThreadPoolExecutor() as executor, pytest.warns(match="cannot be sent.*lock.*one core"):
        result = simulate(game, 2100, strategy=like_the_dealer, executor=executor)
    assert result.rounds == 2100


def test_a_plugins_fault_in_a_worker_is_not_taken_for_a_lost_worker(on_engine, monkeypatch):
    monkeypatch.setattr(workers, "_TIMED_CHUNKS", 1)
    monkeypatch.setattr(workers, "_SMALLEST_ENGINE_CHUNK", 1)
    game = load("blackjack", penetration=0).with_rules(
        rule(payout=lambda hand: 1 / 0 if hand.size > 4 else None)
    )
    with ThreadPoolExecutor() as executor, pytest.raises(PluginError, match="ZeroDivisionError"):
        on_engine(game, 2000, seed=1, strategy=like_the_dealer, executor=executor)


SCRIPT = """
import json, os, pathlib, warnings
import attrs
from cardrules import UnsolvableError, hookimpl, load, load_plugin, options, simulate
from cardrules.simulation import _workers as workers
from cardrules.simulation import _processes as processes, _runner as runner

@attrs.frozen
class Bonus:
    pays: object = options.odds("What a total of 20 pays.", 2)

    @hookimpl
    def payout(self, hand):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        return self.pays if hand.total == 20 else None

def refuse(*_):
    raise UnsolvableError("No table fits.")

runner.program_for = refuse
workers._START_SECONDS = 0
processes.usable_cores = lambda: 2
module = load_plugin("rules.py")
module.ODDS = 5
game = load("blackjack").with_rules(Bonus(3), module, load_plugin("rules.py:Ties"))
stick_on = 16
strategy = lambda hand, upcards: "hit" if hand.total < stick_on else "stand"
one, two = (simulate(game, 5000, seed=1, strategy=strategy, workers=n) for n in (1, 2))
print(json.dumps([one == two, sorted(map(float, two.results))]))
"""
RULES = """
from cardrules import Outcome, hookimpl
ODDS = 4

@hookimpl
def payout(hand):
    return ODDS if hand.total == 19 else None

class Ties:
    @hookimpl
    def resolve_tie(self):
        return Outcome.LOSE
"""


@pytest.mark.slow
def test_plugins_from_files_and_scripts_and_lambdas_run_in_other_processes(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "rules.py").write_text(RULES)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [True, [-1, 1, 1.5, 3, 5]]
    assert "On 2 cores" in done.stderr
    assert len(list(tmp_path.glob("*.pid"))) > 1
