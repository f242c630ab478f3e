import pickle
import runpy
import sys
from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from cardrules import (
    Action,
    HouseAction,
    IllegalActionError,
    InputError,
    Table,
    games,
    house_rule,
    load,
    solve,
)
from cardrules._strategy.by_function import FunctionStrategy
from cardrules.deal import Raise, ToDealer, ToSeats
from cardrules.gym import ACTIONS, PHASES, TableEnv
from tests.core.support import rule

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_agent.py"
DOUBLE_FOR_LEAST = len(ACTIONS) - 1
OWN_ACTIONS = rule(
    house_actions=lambda: [
        HouseAction("new-card", when=lambda hand: not hand.taken, discards="last", draws=1),
        HouseAction("cash-out", when=lambda hand: hand.total == 19, settles=lambda: 0),
    ]
)
ONE_CARD = rule(deal_order=lambda: [ToSeats(), Raise(1), ToDealer(), Raise(2)])
VARIANTS = {name: load(name) for name in games()} | {
    "every offer": load("blackjack", surrender="early", first_card_raise=1).with_rules(
        house_rule("redraw")
    ),
    "house actions": load("blackjack", surrender="early").with_rules(OWN_ACTIONS),
    "one card": load("blackjack").with_rules(ONE_CARD),
    "all at once": load("blackjack-switch").with_rules(OWN_ACTIONS, house_rule("jokers-wild")),
}


def dealt(game, cards):
    env = TableEnv(game)
    observation, info = env.reset(seed=1, options={"stack": cards})
    return env, observation, info["action_mask"]


def number(name):
    return ACTIONS.index(Action(name))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", VARIANTS)
def test_any_variant_passes_gymnasiums_check_and_plays_at_random(name):
    env = gymnasium.make("cardrules/Table-v0", game=VARIANTS[name]).unwrapped
    check_env(env)
    env.action_space.seed(1)
    for _ in range(100):
        observation, info = env.reset()
        over = False
        while not over:
            offered = {env.actions[place] for place in info["action_mask"].nonzero()[0]}
            assert offered == set(env.view().legal_actions or [Action.STAND])
            action = env.action_space.sample(info["action_mask"])
            observation, reward, over, _, info = env.step(action)
            assert observation in env.observation_space
            assert reward == float(env.view().net or 0)


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [("blackjack", "T 9 6 5", "T 9 6 K"), ("pontoon", "T 9 6 5", "T 2 6 K")],
)
def test_an_observation_holds_no_hidden_card(name, one, other):
    assert dealt(name, one)[1] == dealt(name, other)[1]


@pytest.mark.parametrize(("cards", "net"), [("A 9 K 9", 1.5), ("9 K 9 A", -1)])
def test_a_round_that_ends_at_the_deal_pays_on_its_one_step(cards, net):
    env, observation, mask = dealt("blackjack", cards)
    assert (PHASES[observation.phase], mask.sum()) == ("over", 1)
    assert env.step(number("hit"))[1:3] == (net, True)
    with pytest.raises(IllegalActionError, match="Call reset"):
        env.step(number("hit"))


@pytest.mark.parametrize(
    ("name", "cards", "taken"),
    [
        ("blackjack", "T 9 6 9", "stand"),
        ("blackjack", "T A 6 9", "decline"),
        ("pontoon", "2 9 6 9", "hit"),
    ],
)
def test_an_illegal_action_stands_declines_or_hits(name, cards, taken):
    env, _, _ = dealt(name, cards)
    env.step(number("split"))
    assert [event.action for event in env.view().events if hasattr(event, "action")] == [taken]


def test_a_number_that_is_no_action_is_refused():
    with pytest.raises(InputError, match="from 0 to 9"):
        dealt("blackjack", "T 9 6 9")[0].step(10)


@pytest.mark.parametrize(("action", "bet"), [(number("double"), 3), (DOUBLE_FOR_LEAST, 2)])
def test_a_buy_for_the_least_or_the_most(action, bet):
    env, _, _ = dealt("pontoon-home", "2 9 3 9 4")
    assert env.step(number("decline"))[4]["action_mask"][DOUBLE_FOR_LEAST]
    observation = env.step(action)[0]
    assert (observation.bet, observation.last_raise) == (bet, bet - 1)


def test_the_shoe_lasts_from_round_to_round_and_an_open_round_may_be_left():
    env, _, _ = dealt("blackjack", "T 9 T 9 5 6 7 8")
    env.step(number("stand"))
    assert env.reset()[0].total == 12
    env.reset()
    assert not env.view().void


def test_an_agent_is_scored_exactly():
    game = load("blackjack", surrender="early", first_card_raise=1, max_hands=1)

    def values(observation):
        worth = [0.0] * len(ACTIONS)
        worth[number("hit" if observation.total < 17 else "stand")] = 2
        worth[number("decline")] = 1
        if PHASES[observation.phase] == "early-surrender" and observation.upcard == 1:
            worth[number("surrender")] = 3
        if PHASES[observation.phase] == "raise" and observation.total == 11:
            worth[number("raise")] = 3
        return worth

    def the_same(hand, upcards):
        if hand.size == 1:
            return "raise" if hand.total == 11 else "decline"
        usual = "hit" if hand.total < 17 else "stand"
        return ("surrender", usual) if upcards[0].value == 1 else usual

    solution = solve(game)
    assert solution.edge_of(TableEnv(game).strategy(values)) == solution.edge_of(the_same)


@pytest.mark.parametrize("name", ["blackjack", "pontoon-home", "double-attack"])
def test_a_game_with_nothing_new_has_the_usual_spaces(name):
    env = TableEnv(name)
    assert [space.n for space in env.observation_space] == [5, 23, 2, 32, 22, 22, 22, 2, *[32] * 4]
    assert env.action_space.n == 10
    assert " ".join(PHASES[:5]) == "raise early-surrender insurance play over"


def test_both_hands_are_seen_at_a_switch():
    env, seen, _ = dealt("blackjack-switch", "T 6 9 5 K 9")
    assert PHASES[seen.phase] == "switch"
    assert (seen.total, seen.last_card, seen.other_total, seen.other_last_card) == (15, 5, 16, 10)
    seen = env.step(env.actions.index("switch"))[0]
    assert (seen.total, seen.switched, seen.other_total) == (20, 1, 0)


def test_a_joker_is_told_from_an_ace():
    game = load("blackjack").with_rules(house_rule("jokers-wild"), house_rule("no-insurance"))
    deals = ("A 9 5 9", "JK 9 5 9", "9 A 5 9", "9 JK 5 9")
    assert len({dealt(game, cards)[1] for cards in deals}) == len(deals)


def test_a_house_action_has_a_number_and_is_seen():
    env, _, _ = dealt(VARIANTS["house actions"], "T 9 6 9 9")
    assert env.actions[10:] == ("new-card", "cash-out")
    assert env.step(number("decline"))[4]["action_mask"][10:].tolist() == [1, 0]
    seen, *_, info = env.step(10)
    assert (seen.took_new_card, seen.last_card, *info["action_mask"][10:]) == (1, 9, 0, 1)
    assert pickle.loads(pickle.dumps(seen))._asdict() == seen._asdict()


@pytest.mark.parametrize("name", ["every offer", "double-attack", "house actions", "one card"])
def test_an_agents_strategy_makes_the_agents_moves(name):
    env = TableEnv(VARIANTS[name])

    def values(observation):
        return [hash((*observation, place)) for place in range(len(env.actions))]

    strategy = FunctionStrategy(env.strategy(values), "agent")
    table = Table(env.game, seed=1)
    for _ in range(200):
        round = table.deal(1)
        while not round.over:
            worth = values(env.observe(round.hand, round.upcards, round.phase))
            best = max(round.legal_actions, key=lambda action: worth[env.actions.index(action)])
            assert strategy.move(round).action == best
            round = table.act(best)


def test_a_switch_is_scored_by_points():
    env = TableEnv(load("blackjack-switch", max_hands=1))

    def values(observation):
        return [1 if observation.total < 17 else -1, 0, *[-9] * 9]

    def the_same(hand, upcards):
        return [("switch", int(hand.total > 18)), "hit" if hand.total < 17 else "stand"]

    with pytest.raises(InputError, match="Give switch_points"):
        env.strategy(values)
    agent = env.strategy(values, lambda observation: int(observation.total > 18))
    solution = solve(env.game)
    assert solution.edge_of(agent) == solution.edge_of(the_same)


def test_the_example_learns(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["train_agent.py", "10000"])
    trained = runpy.run_path(str(EXAMPLE))
    # An agent that always stands gives the house 16%.
    assert trained["solution"].house_edge < trained["edge"] < 0.12


def test_it_is_made_as_training_scripts_make_one():
    assert gymnasium.make("cardrules/Table-v0", render_mode=None).render_mode is None
    with pytest.raises(TypeError, match="no render_mode"):
        TableEnv("blackjack", render_mode="rgb_array")
