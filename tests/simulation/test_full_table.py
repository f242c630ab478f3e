"""Several spots, other players, side bets from a count, and money by the hour."""

import math
from unittest import mock

import pytest

from cardrules import Count, InputError, Round, Shoe, house_rule, load, simulate, solve
from cardrules._strategy.reading import read_strategy
from cardrules._variant import working_copy
from cardrules.deal import Peek, Raise, ToDealer, ToSeats
from cardrules.simulation import SlowSimulationWarning
from cardrules.simulation._compiler import compile_game
from cardrules.simulation._fallback import EngineJob
from cardrules.simulation._seating import Seating, read_stakes
from cardrules.simulation._table.chunks import TableRun
from tests.analysis.support import by_chart
from tests.core.support import rule
from tests.simulation.support import Expected, assert_same_rounds, reckless

BLACKJACK = load("blackjack")
WITH_BETS = BLACKJACK.with_rules(*map(house_rule, ["lucky-ladies", "buster"]))
COUNTER = Count(ramp={-40: 0, 0: 1, 2: 4}, insure_at=3)


@pytest.mark.parametrize(("spots", "deviation"), [(2, 1.907), (3, 2.633)])
def test_spots_share_a_dealer_and_have_one_seats_edge(spots, deviation):
    game = BLACKJACK.with_options(penetration=0)
    result = simulate(game, 10**7, seed=1, spots=spots)
    assert result.standard_deviation == pytest.approx(deviation, abs=0.003)
    assert result.standard_error == pytest.approx(deviation / spots / 10**3.5, rel=0.15)
    assert (
        abs(result.house_edge - solve(game).edge_of(solve(game).chart)) < 4 * result.standard_error
    )
    assert (result.average_bet, result.rounds_per_shoe) == (spots, 1)


def test_switch_has_the_solvers_edge():
    game = load("blackjack-switch", penetration=0)
    result = simulate(game, 3 * 10**7, seed=1, strategy="best")
    assert result.slow_because is None
    assert result.wagered == 2 * result.rounds
    assert abs(result.house_edge - solve(game).house_edge) < 4 * result.standard_error


@pytest.mark.parametrize(("other_players", "rounds"), [(0, 43.1), (5, 12.66)])
def test_other_players_use_up_the_shoe(other_players, rounds):
    result = simulate(BLACKJACK, 2 * 10**6, seed=1, other_players=other_players)
    assert result.rounds_per_shoe == pytest.approx(rounds, rel=0.003)
    assert result.standard_deviation == pytest.approx(1.154, abs=0.004)


def test_other_players_go_by_the_chart_whatever_the_player_does(on_engine):
    how = {"seed": 1, "other_players": 6, "strategy": lambda *_: "stand"}
    assert on_engine(BLACKJACK, 1000, **how).rounds_per_shoe == pytest.approx(11.5, abs=0.3)


def test_lucky_ladies_gains_from_a_count_of_seven():
    how = {"side_bets": {"lucky-ladies": 1}, "side_bet_from": {"lucky-ladies": 7}}
    result = simulate(WITH_BETS, 5 * 10**7, seed=1, count=Count(), **how)
    ladies = result.side_bets["lucky-ladies"]
    assert ladies.rounds / result.rounds == pytest.approx(0.0073, abs=0.0001)
    assert abs(ladies.house_edge + 0.09) < 4 * ladies.standard_error < 0.06
    assert {row.bet for row in ladies.by_count if row.count < 7} == {0}


@pytest.mark.parametrize("engine", [False, True])
def test_a_tables_figures_agree_with_each_other(engine, request):
    how = {"side_bets": {"buster": 2, "lucky-ladies": "1/2"}, "side_bet_from": {"buster": 1}}
    how |= {"seed": 1, "spots": 3, "other_players": 1, "unit": 25, "rounds_per_hour": 81}
    play, rounds = (request.getfixturevalue("on_engine"), 1000) if engine else (simulate, 10**6)
    result = play(WITH_BETS, rounds, count=COUNTER, **how)
    rows = result.by_count
    assert result.wagered == 3 * sum(row.rounds * row.bet for row in rows)
    lost = sum(3 * row.rounds * row.bet * row.house_edge for row in rows)
    assert lost == pytest.approx(-result.net)

    buster = result.side_bets["buster"]
    assert buster.rounds == sum(row.rounds for row in rows if row.count >= 1)
    assert buster.house_edge == pytest.approx(-buster.net / (3 * 2 * buster.rounds))
    assert buster.by_count[0].count == 1
    total = sum(net * times for net, times in result._total_results.items())
    assert result.hourly_win == pytest.approx(25 * 81 * total / rounds)
    assert result.hourly_standard_deviation == pytest.approx(225 * result.total_standard_deviation)
    flat = play(WITH_BETS, rounds, count=Count(insure_at=3), **how)
    assert flat.repriced(COUNTER.ramp).to_json() == result.to_json()


def test_a_side_bets_error_allows_for_spots_that_win_together():
    result = simulate(WITH_BETS, 10**6, seed=1, spots=4, side_bets={"buster": 1}, count=Count())
    buster = result.side_bets["buster"]
    assert buster.standard_error == pytest.approx(buster.standard_deviation / 1000, rel=0.25)
    row = max(buster.by_count, key=lambda row: row.rounds)
    assert row.standard_error == pytest.approx(math.sqrt(row.variance / row.rounds), rel=0.25)


def test_a_side_bet_that_is_never_staked_has_the_dealer_draw_nothing():
    how = {"side_bets": {"buster": 1}, "side_bet_from": {"buster": 500}}
    result = simulate(WITH_BETS, 10**6, seed=1, count=Count(), **how)
    assert result.rounds_per_shoe == pytest.approx(43.1, abs=0.15)
    assert math.isnan(result.side_bets["buster"].house_edge)
    assert "buster was never staked" in result.notes[-1]


def test_a_side_bet_at_counts_that_the_ramp_sits_out_is_noted():
    how = {"side_bets": {"buster": 1}, "side_bet_from": {"buster": 4}}
    result = simulate(WITH_BETS, 10**5, seed=1, count=Count(ramp={3: 0}), **how)
    assert "buster was never staked: the ramp sat out" in result.notes[-1]


def test_one_seed_gives_one_result_with_any_workers():
    results = [simulate(BLACKJACK, 5 * 10**6, seed=1, spots=2, workers=n) for n in (1, 3)]
    assert results[0].tally == results[1].tally


def test_emptying_the_table_of_results_loses_no_round():
    stakes = read_stakes(WITH_BETS, {"buster": 1})
    compiled = compile_game(WITH_BETS, read_strategy(reckless), Count(), stakes, Seating(2))
    run = TableRun(compiled, 1, 0, 20_001)
    while run.lanes["to_play"].any():
        run.play(7)
    assert run.tally() == compiled.play(1, 0, 20_001)
    assert run.tally().rounds.total() == 20_001


def test_a_table_of_results_that_fills_is_emptied_with_nothing_lost(monkeypatch):
    def tally():
        stakes = read_stakes(WITH_BETS, {"lucky-ladies": 1, "buster": 1}, None)
        compiled = compile_game(WITH_BETS, read_strategy(reckless), Count(), stakes, Seating(2))
        return compiled.play(1, 0, 100_000)

    roomy = tally()
    assert len(roomy.joint.times) > 2**9
    monkeypatch.setattr("cardrules.simulation._table.compiler.MAX_CELL_BITS", 9)
    assert tally() == roomy


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card"])
def test_seven_seats_get_the_same_cards_from_a_shoe_that_runs_out(hidden_cards):
    game = WITH_BETS.with_options(decks=1, penetration=1, hidden_cards=hidden_cards)
    from_counts = {"buster": 2, "lucky-ladies": -1}
    seen = assert_same_rounds(
        game, reckless, Count(insure_at=0), from_counts, 0, 400, Seating(4, 3), from_counts
    )
    assert all(seen[each] for each in ("resplit", "refill", "insure", "buster", "lucky-ladies"))


def test_insurance_between_two_raises_is_on_the_bet_at_that_time():
    order = [ToSeats(), Raise("1/2"), ToDealer(), ToSeats(), ToDealer(), Peek(), Raise("2/3")]
    game = BLACKJACK.with_rules(rule(deal_order=lambda: order))

    def strategy(hand, upcards):
        raising = ["raise"] if hand.total % 2 else []
        return *raising, "insure", "stand"

    seen = assert_same_rounds(game, strategy, rounds=400, seating=Seating(2, 1))
    assert all(seen[each] for each in ("raise", "insure", "decline"))


@pytest.mark.parametrize("name", ["blackjack", "blackjack-switch", "double-attack"])
def test_the_ordinary_engine_tallies_what_a_table_gives(name):
    game = working_copy(load(name, decks=2).with_rules(house_rule("buster")))
    chart = solve(game).chart
    seating = Seating(2, 1)
    stakes = read_stakes(game, {"buster": 3})
    shoe = Shoe.new(game.cards, seed=1)
    with (
        mock.patch.object(EngineJob, "_first_shoe", return_value=shoe),
        mock.patch("cardrules.simulation._fallback._shuffled", lambda shoe, _: shoe.shuffled()),
    ):
        tally = EngineJob(game, read_strategy(chart), 1, None, stakes, seating).play(0, 1000)

    expected = Expected(stakes, seating)
    for _ in range(1000):
        round = Round.deal(game, shoe, 1, 1, 1, side_bets=expected.side_bets(0))
        while not round.over:
            action, amount = by_chart(chart)(round)
            round = round.after(action, amount=amount)
        expected.add(0, round)
        shoe = round.shoe
    expected.assert_same(tally)


def test_stakes_too_fine_to_add_up_go_to_the_ordinary_engine():
    stakes = {"buster": "1/999999937", "lucky-ladies": "999999/999999929"}
    with pytest.warns(SlowSimulationWarning, match="too fine fractions"):
        assert simulate(WITH_BETS, 50, spots=2, side_bets=stakes).rounds == 50


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"spots": 0}, "number of spots"),
        ({"spots": 1.5}, "number of spots"),
        ({"other_players": -1}, "number of other players"),
        ({"spots": 3, "other_players": 5}, "take 8 seats, but a table has 7"),
        ({"unit": 0}, "The unit"),
        ({"rounds_per_hour": "fast"}, "rounds in an hour"),
        ({"side_bet_from": {"buster": 1}, "count": Count()}, "but no stake"),
        ({"side_bet_from": {"buster": 1}, "side_bets": {"buster": 1}}, "needs one"),
        ({"side_bet_from": {"buster": 1.5}, "side_bets": {"buster": 1}}, "count to stake buster"),
        ({"side_bet_from": 7}, "must give names counts"),
    ],
)
def test_a_bad_argument_is_refused_by_name(arguments, words):
    with pytest.raises(InputError, match=words):
        simulate(WITH_BETS, 10, **arguments)


def test_a_chart_that_cannot_switch_is_remarked_on():
    game = load("blackjack-switch")
    plain = simulate(game, 1000, seed=1, strategy=solve(BLACKJACK).chart)
    own = simulate(game, 1000, seed=1, strategy=solve(game).chart)
    assert [any("never switched" in note for note in run.notes) for run in (plain, own)] == [
        True,
        False,
    ]


def test_a_count_for_a_misnamed_side_bet_says_that_the_name_is_wrong():
    with pytest.raises(InputError, match="has no side bet 'ladies'"):
        simulate(
            WITH_BETS, count=Count(), side_bets={"lucky-ladies": 1}, side_bet_from={"ladies": 3}
        )
