"""Users' rules at the table: ones that fail, change, go away or cannot be solved."""

import threading
from fractions import Fraction

import pytest

from cardrules import (
    Action,
    Outcome,
    SideBet,
    Staker,
    Table,
    UnsolvableError,
    hookimpl,
    house_rule,
    load,
    solve,
)
from cardrules.web._advice import advice
from cardrules.web._hints import HintService
from tests.web.support import audit, ledger, query

BLACKJACK = load("blackjack")


def with_hook(name, function):
    """Blackjack with one more rule, whose name and parameters are the same whatever it does."""
    return BLACKJACK.with_rules(type("Rule", (), {name: hookimpl(function)})())


def fail(self):
    raise ValueError("SECRET")


@pytest.mark.parametrize("hook", ["dealer_peeks", "allows", "stake_for", "action_name"])
def test_a_rule_that_fails_in_the_deal_voids_it(sit, database, caplog, hook):
    player = sit("6 9 5 K", games=[with_hook(hook, fail)])
    response = player.post("deal", bet="100")
    state = response.json()
    assert (state["balance"], state["round"], state["open_games"]) == ("1000", None, [])
    assert f"Rule.{hook}" in state["notices"][0]
    assert "SECRET" not in response.text
    assert "SECRET" in caplog.text
    assert ledger(database) == [("void", "0")]


@pytest.mark.parametrize("hook", ["dealer_hits", "payout", "tier_name"])
def test_a_rule_that_fails_later_returns_every_stake(sit, database, hook):
    player = sit("9 A 9 7 K K", games=[with_hook(hook, fail)])
    player.deal(100)
    for action in ("insure", "split", "stand"):
        state = player.act(action)
    assert state["balance"] == "750"
    state = player.act("stand")
    assert (state["balance"], state["round"]["void"]) == ("1000", True)
    assert player.look()["round"] == state["round"]
    assert list(audit(database).values()) == [1000]


class ReturnsEarly:
    @hookimpl(wrapper=True)
    def dealer_hits(self):
        return False
        yield


class YieldsTwice:
    @hookimpl(wrapper=True)
    def dealer_hits(self):
        yield
        yield


@pytest.mark.parametrize("wrapper", [ReturnsEarly, YieldsTwice])
def test_a_wrapper_that_misbehaves_voids_the_round(sit, wrapper):
    player = sit("T 7 9 K", games=[BLACKJACK.with_rules(wrapper())])
    player.deal(100)
    state = player.act("stand")
    assert (state["balance"], state["round"]["void"]) == ("1000", True)
    assert f"{wrapper.__name__}.dealer_hits" in state["notices"][0]


def test_a_side_bet_that_fails_returns_every_stake(sit):
    def offer(self):
        failing = SideBet("failing", lambda dealer: 1 / 0, {"any": 1})
        return [SideBet("certain", lambda hand: "any", {"any": 9}), failing]

    player = sit("T 7 9 K", games=[with_hook("side_bets", offer)])
    player.deal(100, side_bets={"certain": "5", "failing": "5"})
    state = player.act("stand")
    assert (state["balance"], state["round"]["void"]) == ("1000", True)
    assert state["round"]["side_bets"] == []


@pytest.mark.parametrize(
    ("game", "stack", "actions", "totals"),
    [
        ("blackjack", "A 9 6 7 K", ["hit"], ["11", "soft 17", "17"]),
        ("seventeen-and-four", "K A 9 7 J", ["hit"], ["4", "13", "15"]),
        ("pontoon-australian", "A 6 5 4", ["double"], ["11", "soft 16", "10"]),
    ],
)
def test_totals_follow_the_games_own_scoring(sit, game, stack, actions, totals):
    player = sit(stack, games=[load(game)])
    state = player.deal(10)
    for action in actions:
        state = player.act(action)
    assert state["round"]["seats"][0]["hands"][0]["totals"] == totals


def test_a_failing_rule_cannot_name_the_hole_card(sit):
    def tell(self, hand):
        if hand.is_dealer:
            raise ValueError(str(hand))

    player = sit("6S KS 5S 7D", games=[with_hook("is_natural", tell)])
    response = player.post("deal", bet="1")
    assert "Rule.is_natural" in response.text
    assert "7D" not in response.text


def test_a_restart_resumes_the_round_and_the_shoe(sit, serve):
    player = sit("8S 6S 8H KS 3D 9C")
    player.deal(10)
    player.act("split")
    before = player.look()
    serve()
    assert player.look() == before
    assert player.act("hit")["round"]["seats"][0]["hands"][0]["cards"] == ["8S", "3D", "9C"]


PLAIN = with_hook("resolve_tie", lambda self: Outcome.PUSH)


@pytest.mark.parametrize(
    "changed",
    [
        PLAIN.with_options(decks=2),
        with_hook("forbids", lambda self, action: action is Action.SPLIT),
        with_hook("stake_for", lambda self: Staker.HOUSE),
        with_hook("allows", fail),
        with_hook("action_name", fail),
        load("pontoon"),
    ],
    ids=["option", "actions", "stakes", "fails", "words fail", "not served"],
)
def test_a_round_that_cannot_resume_returns_its_stake_once(sit, serve, database, changed):
    player = sit("8 6 8 K 3", games=[PLAIN])
    player.deal(100)
    assert player.act("split")["balance"] == "800"
    serve(games=[changed])
    state = player.at(changed.name).look()
    assert (state["balance"], state["round"], state["open_games"]) == ("1000", None, [])
    assert "Your round of blackjack is void" in state["notices"][0]
    assert player.look() == state | {"notices": []}
    assert ledger(database) == [("void", "0")]


def test_a_damaged_save_returns_its_stake_and_play_goes_on(sit, database):
    player = sit("T 7 6 K", "T 7 6 K")
    player.deal(100)
    query(database, "UPDATE tables SET save = substr(save, 1, 500)")
    assert player.post("act", action="stand", turn=1).status_code == 409
    assert player.deal(10)["balance"] == "990"


def test_a_finished_round_is_not_paid_again_when_the_rules_change(sit, serve):
    player = sit("A 9 K 7")
    player.deal(100)
    serve(games=[load("blackjack", natural_pays=2)])
    state = player.look()
    assert (state["balance"], state["round"], state["notices"]) == ("1150", None, [])


@pytest.mark.parametrize(("bet", "action"), [(500, "double"), (501, "hit")])
def test_a_hint_is_an_action_that_the_player_can_pay_for(sit, bet, action):
    player = sit("6 6 5 K")
    assert player.get("hint").status_code == 422
    player.deal(bet)
    hint = player.solved("hint")
    assert (hint["action"], hint["chart_action"]) == (action, "double")


@pytest.mark.slow
def test_a_hint_gives_an_amount_that_the_player_can_pay(sit):
    game = load("pontoon-home")
    player = sit("A 9 5 8", games=[game])
    player.deal(700)
    hint = player.solved("hint")
    assert (hint["action"], hint["amount"]) == ("raise", "300")
    assert hint["values"]["raise"] == pytest.approx(hint["values"]["decline"] * 1000 / 700)


class DoubleForLess:
    @hookimpl
    def raise_limits(self):
        return Fraction(1, 10), 1


@pytest.mark.parametrize(
    ("bet", "action", "amount"),
    [(500, "double", "500"), (600, "double", "400"), (950, "hit", None)],
)
def test_a_hint_doubles_for_less_where_that_is_best(sit, bet, action, amount):
    player = sit("6 6 5 K", games=[BLACKJACK.with_rules(DoubleForLess())])
    player.deal(bet)
    hint = player.solved("hint")
    assert (hint["action"], hint["amount"]) == (action, amount)


class DoubleForAQuarter:
    @hookimpl
    def raise_limits(self):
        return Fraction(1, 4), Fraction(1, 4)


@pytest.mark.slow
def test_a_hint_values_a_double_for_less_with_the_rescues_that_suit_its_amount(sit):
    game = load("spanish-21")
    player = sit("5 9 6 8", games=[game.with_rules(DoubleForLess())])
    player.deal(800)
    hint = player.solved("hint")
    right = solve(game.with_rules(DoubleForAQuarter())).values("5 6", "9")["double"]
    assert hint["amounts"] == {"double": "200"}
    assert hint["values"]["double"] == pytest.approx(right, abs=1e-12)


def test_a_hint_values_a_buy_for_less_after_another():
    game = load("pontoon-home")
    solution = solve(game)
    view = (
        Table(game, stack="2 9 3 8 4").deal(10).after("decline").after("double", amount=17).view()
    )
    at_limits = solution.hint(view).amount_values
    given = advice(solution, view, balance=Fraction("13.37"))
    assert (given["action"], given["amount"]) == ("double", "1337/100")
    assert at_limits[10] < given["values"]["double"] < at_limits[17]


def test_the_guide_prices_the_side_bets_that_it_can(sit):
    game = with_hook("side_bets", lambda self: [SideBet("failing", lambda hand: 1 / 0, {"any": 1})])
    guide = sit(games=[game.with_rules(house_rule("perfect-pairs"))]).solved("guide")
    # Of the other 311 cards, 5 pay 25:1, 6 pay 12:1 and 12 pay 6:1.
    returned = (5 * 26 + 6 * 13 + 12 * 7) / 311
    assert guide["side_bet_edges"] == {"perfect-pairs": pytest.approx(1 - returned)}


def test_play_goes_on_while_a_game_is_solved(sit):
    release = threading.Event()
    calls = []

    def slow(game):
        calls.append(game.name)
        release.wait()
        return solve(game)

    player = sit("T 7 6 K 2", hints=HintService(slow))
    try:
        assert player.get("guide").json()["rules"]
        player.deal(10)
        assert player.get("hint").json()["status"] == "solving"
        player.act("hit")
    finally:
        release.set()
    assert player.solved("hint")["action"] == "stand"
    assert player.solved("guide")["house_edge"] == pytest.approx(0.0040287, abs=1e-7)
    assert calls == ["blackjack"]


@pytest.mark.parametrize(
    ("error", "why"),
    [(UnsolvableError("It reads the order."), "It reads the order."), (KeyError(), "terminal")],
)
def test_a_game_that_cannot_be_solved_says_why_and_plays(sit, error, why):
    def refuse(game):
        raise error

    player = sit("T 7 9 K", hints=HintService(refuse))
    player.deal(10)
    for page in ("hint", "guide"):
        assert why in player.solved(page)["why"]
    assert player.act("stand")["balance"] == "1010"


def test_a_rule_that_fails_in_the_guide_is_named_and_not_quoted(sit):
    guide = sit(games=[with_hook("payout", fail)]).solved("guide")
    assert "Rule.payout" in guide["why"]
    assert "SECRET" not in str(guide)


def test_the_guide_warns_of_a_line_that_no_cards_win(sit):
    game = load("blackjack", decks=1).with_rules(house_rule("perfect-pairs"))
    (warning,) = sit(games=[game]).solved("guide")["side_bet_warnings"]
    assert "pair of one suit" in warning
