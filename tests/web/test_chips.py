"""Money: every move changes the balance and the round together, and once."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from cardrules import games, house_rule, load
from tests.web.support import Player, audit, ledger, query, serving, with_side_bets

SIXTEEN_AGAINST_17 = "T 7 6 K"


def test_a_round_takes_its_stakes_and_pays_its_net(sit, database):
    player = sit("6 6 5 K 9 T")
    assert player.look()["balance"] == "1000"
    assert player.deal(100)["balance"] == "900"
    state = player.act("double")
    assert (state["round"]["net"], state["balance"]) == ("200", "1200")
    assert state["dealing"]["balance"] == "800"
    assert state["round"]["results"][0]["why"]
    assert ledger(database) == [("round", "200")]


@pytest.mark.parametrize(
    ("pays", "bet", "balance"),
    [("3:2", "5", "2015/2"), ("3:2", "1.01", "200303/200"), ("4:3", "1", "3004/3")],
)
def test_money_is_exact(sit, pays, bet, balance):
    player = sit("A 9 K 7", games=[load("blackjack", natural_pays=pays)])
    assert player.deal(bet)["balance"] == balance


def test_bad_bets_change_nothing(sit, database):
    player = sit()
    for bet in ("0", "-5", "0.5", "nan", "inf", "1e999", "", "ten", "1.001", "4/3", "1000001"):
        refusal = player.post("deal", bet=bet)
        assert (refusal.status_code, refusal.json()["error"][:10]) == (400, "The bet is")
    assert "but you have 1000" in player.post("deal", bet="1000.01").json()["error"]
    assert audit(database) == {}


def test_an_action_must_be_legal_and_affordable(sit):
    player = sit("8 A 8 6")
    assert player.post("act", action="hit").status_code == 422
    assert player.deal(700)["affordable"] == ["decline"]
    assert "takes 350 chips, but you have 300" in player.post("act", action="insure").text
    state = player.act("decline")
    assert state["affordable"] == ["hit", "stand"]
    for action in ("double", "split", "surrender", "fly"):
        assert player.post("act", action=action).status_code == 422
    assert player.post("deal", bet="1").status_code == 422
    assert player.look() | {"dealing": state["dealing"]} == state


def test_a_free_action_is_affordable_with_no_chips(sit):
    player = sit("6 6 5 K 9 8", games=[load("free-bet")])
    assert "double" in player.deal(1000)["affordable"]
    assert player.act("double")["balance"] == "3000"


def test_games_share_one_balance(sit):
    player = sit(SIXTEEN_AGAINST_17, SIXTEEN_AGAINST_17)
    player.deal(600)
    assert player.at("pontoon").post("deal", bet="600").status_code == 422
    state = player.deal(400)
    assert (state["balance"], state["open_games"]) == ("0", ["blackjack", "pontoon"])


def at_once(player, path, bodies):
    def send(body):
        return Player(player.url, player.http.cookies).http.post(path, json=body).status_code

    with ThreadPoolExecutor(len(bodies)) as pool:
        return sorted(pool.map(send, bodies))


def test_a_request_sent_many_times_acts_once(sit):
    player = sit("2 7 2 K 2 2 2 2")
    deal = {"game": "blackjack", "turn": 0, "bet": "10"}
    assert at_once(player, "api/deal", [deal] * 6) == [200] + [409] * 5
    hit = {"game": "blackjack", "turn": 1, "action": "hit"}
    assert at_once(player, "api/act", [hit] * 6) == [200] + [409] * 5
    state = player.look()
    assert (state["balance"], len(state["round"]["seats"][0]["hands"][0]["cards"])) == ("990", 3)


def test_two_games_cannot_race_for_the_same_chips(sit):
    player = sit(SIXTEEN_AGAINST_17, SIXTEEN_AGAINST_17)
    deals = [{"game": game, "turn": 0, "bet": "1000"} for game in ("blackjack", "pontoon")]
    assert at_once(player, "api/deal", deals) == [200, 422]


def test_reset_needs_less_than_a_chip_and_no_open_round(sit, database):
    player = sit(f"{SIXTEEN_AGAINST_17} {SIXTEEN_AGAINST_17}", SIXTEEN_AGAINST_17)
    player.deal("998.5")
    assert not player.act("stand")["can_reset"]
    assert player.post("reset").status_code == 422
    player.at("pontoon").deal(1)
    assert player.at("blackjack").post("reset").status_code == 422
    assert player.at("pontoon").act("stand")["can_reset"]
    assert player.post("reset").json()["balance"] == "1000"
    assert player.post("reset").status_code == 422
    assert ledger(database)[-1] == ("reset", "1999/2")


@pytest.mark.parametrize(
    ("bet", "balance", "entries"),
    [(100, "800", [("round", "-200")]), (600, "0", [("round", "-1200"), ("waived", "200")])],
)
def test_a_loss_beyond_the_stake_stops_at_nothing(sit, database, bet, balance, entries):
    game = load("pontoon").with_rules(house_rule("banker-collects-double"))
    state = sit("9 A 9 K", games=[game]).deal(bet)
    assert (state["balance"], ledger(database)) == (balance, entries)
    assert bool(state["notices"]) == state["can_reset"] == (balance == "0")


def test_a_failed_write_undoes_the_whole_move(sit, database):
    player = sit(SIXTEEN_AGAINST_17)
    player.deal(10)
    before = player.look()
    trigger = "CREATE TRIGGER full BEFORE INSERT ON ledger BEGIN SELECT RAISE(FAIL, 'full'); END"
    query(database, trigger)
    assert player.post("act", action="stand").status_code == 503
    assert player.look() == before


def test_players_have_their_own_chips_and_rounds(sit):
    first = sit(SIXTEEN_AGAINST_17)
    first.deal(600)
    second = Player(first.url)
    assert (second.look()["balance"], second.look()["round"]) == ("1000", None)
    assert second.post("act", action="stand", turn=1).status_code == 409
    assert first.look()["balance"] == "400"


@pytest.mark.slow
def test_random_play_in_every_game_adds_up(database):
    pick = random.Random(1)
    expected = Fraction(1000)
    extras = [house_rule(name) for name in ("redraw", "perfect-pairs", "buster")]
    with serving(database, games=[load(name).with_rules(*extras) for name in games()]) as url:
        player = Player(url)
        for game in games() * 4:
            side_bets = pick.choice([None, {"buster": "1"}, {"buster": "1", "perfect-pairs": "2"}])
            state = player.at(game).deal(pick.choice(["1", "2.5", "5"]), side_bets=side_bets)
            while not state["round"]["over"]:
                assert Fraction(state["balance"]) == expected - Fraction(state["round"]["staked"])
                action = pick.choice(state["affordable"])
                amounts = state["amounts"].get(action, {}).values()
                state = player.act(action, amount=pick.choice([None, *amounts]))
            expected += Fraction(state["round"]["net"])
            assert not state["notices"]
    assert list(audit(database).values()) == [expected]


def test_side_bets_are_staked_with_the_deal_and_paid_with_the_round(sit, serve, database):
    served = [with_side_bets("perfect-pairs", "buster")]
    player = sit("8S 6D 8H KC QS", games=served)
    state = player.deal(10, side_bets={"perfect-pairs": "5", "buster": "2.5"})
    assert [bet["net"] for bet in state["round"]["side_bets"]] == ["30", None]
    assert (state["round"]["in_play"], state["round"]["to_collect"]) == ("25/2", "35")
    assert list(audit(database).values()) == [Fraction("982.5")]
    serve(games=served)
    assert player.act("stand")["balance"] == "1045"
    assert ledger(database) == [("round", "45")]


def test_bad_side_bets_change_nothing(sit, database):
    player = sit(games=[with_side_bets("buster")])
    for side_bets, status, cause in [
        ({"bustr": "5"}, 400, "Did you mean 'buster'?"),
        ({"buster": 5}, 400, "must be text"),
        ({"buster": "0.5"}, 400, "from 1 to 1,000,000"),
        ({"\ud800": "5"}, 400, "no side bet"),
        (["buster"], 400, "side_bets (an object, optional)"),
        ({"buster": "990.5"}, 422, "takes 1000.5 chips, but you have 1000"),
    ]:
        body = json.dumps({"game": "blackjack", "turn": 0, "bet": "10", "side_bets": side_bets})
        headers = {"Content-Type": "application/json"}
        refusal = player.http.post("api/deal", content=body, headers=headers)
        assert refusal.status_code == status
        assert cause in refusal.json()["error"]
    assert audit(database) == {}


def test_a_player_who_cannot_afford_the_most_stakes_less(sit):
    player = sit("5 3 9 8 2", games=[load("pontoon-home")])
    player.deal("392.5")
    state = player.act("decline", amount=None)
    assert "double" not in state["affordable"]
    assert state["amounts"] == {"double": {"least": "785/2", "most": "1215/2"}}
    for action, amount, status, cause in [
        ("double", None, 422, "takes 785 chips, but you have 607.5"),
        ("double", "608", 422, "takes 608 chips"),
        ("double", "392", 400, "from 392.5 to 785"),
        ("double", "400.001", 400, "two decimal places"),
        ("double", "lots", 400, "The amount is 'lots'"),
        ("hit", "5", 400, "give no amount"),
    ]:
        refusal = player.post("act", action=action, amount=amount)
        assert refusal.status_code == status
        assert cause in refusal.json()["error"]
    assert player.act("double", amount="607.5")["balance"] == "0"


def test_the_most_may_be_staked_though_it_is_finer_than_a_bet(sit):
    player = sit("T A 9 K")
    most = player.deal("1.01")["amounts"]["insure"]["most"]
    assert most == "101/200"
    assert player.act("insure", amount=most)["balance"] == "1000"
