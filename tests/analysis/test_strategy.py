"""Every kind of strategy, through the one protocol."""

from fractions import Fraction

import pytest

from cardrules import Action, Count, Table, house_rule, load, simulate, solve
from cardrules._solver import Evaluation, Model
from cardrules._strategy.by_count import StrategyAtCount
from cardrules._strategy.charts.indices import Indices
from cardrules._strategy.move import StrategyMove
from cardrules._strategy.reading import read_strategy
from cardrules.analysis._tags import read_tags

GAME = load("blackjack")


def doubling(hand, upcards):
    return [("double", 1), "hit", "stand"]


def test_each_kind_gives_its_move_in_a_round():
    round = Table(GAME, stack="6 9 5 7").deal(10)
    assert read_strategy("basic").move(round) == StrategyMove(Action.DOUBLE)
    assert read_strategy(solve(GAME).chart).move(round) == StrategyMove(Action.DOUBLE)
    move = read_strategy(doubling).move(round)
    assert (str(move), move.money(round)) == ("double:1", 10)
    assert read_strategy("best").move(round) == StrategyMove(Action.DOUBLE)


@pytest.mark.parametrize(("count", "action"), [(2, Action.DECLINE), (3, Action.INSURE)])
def test_insurance_goes_by_the_count_in_a_round_and_in_a_policy(count, action):
    solution = solve(GAME)
    strategy = StrategyAtCount(read_strategy("basic"), Indices(insure_at=3), count)
    assert strategy.move(Table(GAME, stack="6 A 5 7").deal(10)).action is action
    cost = solution.insurance_edge / 2 / 13 if action is Action.INSURE else 0
    assert solution.edge_of(strategy) == pytest.approx(solution.basic_house_edge + cost)


def test_insuring_by_the_count_where_there_is_no_insurance_is_noted():
    (note,) = simulate(load("pontoon"), 1000, count=Count(insure_at=3)).notes
    assert note == "Insuring by the count had no effect: pontoon offers no insurance."


@pytest.mark.parametrize(
    "game",
    [
        load("blackjack", surrender="late"),
        load("european", surrender="late"),
        load("pontoon-home"),
        GAME.with_rules(house_rule("redraw")),
    ],
    ids=["a peek", "no hole card", "a raise", "a discard"],
)
def test_a_policy_is_worth_the_same_after_best_play_as_alone(game):
    solution = solve(game)
    model = Model(solution.tables)
    policy = read_strategy(solution.chart).policy(solution.tables)
    alone = Evaluation(model, policy)
    after_best = Evaluation(model, policy, like=Evaluation(model))
    assert after_best.house_edge == pytest.approx(alone.house_edge, abs=1e-14)
    assert abs(after_best.values - alone.values).max() < 1e-14


def test_tags_are_read_as_books_write_them():
    assert str(read_tags("Hi-Opt II")) == "hi-opt-2"
    assert read_tags("5=1, 10 = -0.5").written == {"5": 1, "T": Fraction(-1, 2)}
