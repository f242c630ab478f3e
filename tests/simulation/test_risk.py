"""The risk of ruin, against closed forms, exactly convolved trips and real ones."""

import math
import statistics
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from cardrules import Count, Shoe, house_rule, load, simulate, solve
from cardrules.play._round import Round
from cardrules.simulation import _risk
from cardrules.simulation._fallback import Ledger
from cardrules.simulation._risk import Ruin, UncertainRuin

LADIES = load("blackjack").with_rules(house_rule("lucky-ladies"))
BUSTER = load("blackjack").with_rules(house_rule("buster"))
HAND = {-4: 2, -2: 42, -1: 434, 0: 88, 1: 326, 1.5: 45, 2: 60, 3: 2, 4: 1}
"""About how a thousand rounds of blackjack end."""


def ruin_of(times):
    return Ruin.of({Fraction(str(net)): each for net, each in times.items()})


def with_side_bet(side):
    times = Counter()
    for net, often in HAND.items():
        for side_net, side_often in side.items():
            times[net + side_net] += often * side_often
    return times


def with_bets(bets):
    times = Counter()
    for net, often in HAND.items():
        for bet, bet_often in bets.items():
            times[round(net * bet, 2)] += often * bet_often
    return times


def true_risks(times, rounds, step, most):
    """By bankroll in steps, from 0 up to `most`, which must be too large to lose."""
    shares = {round(net / step): each / sum(times.values()) for net, each in times.items()}
    risks = np.zeros(most + 1)
    for _ in range(rounds):
        risks[0] = 1
        padded = np.concatenate([np.ones(-min(shares)), risks, np.zeros(max(*shares, 0))])
        risks = sum(
            share * padded[net - min(shares) :][: most + 1] for net, share in shares.items()
        )
    risks[0] = 1
    assert risks[-1] < 1e-9
    return risks


def test_endless_play_is_the_gamblers_ruin():
    ruin = ruin_of({1: 51, -1: 49})
    assert ruin.risk(Fraction(30), None) == pytest.approx((49 / 51) ** 30, rel=1e-12)
    assert ruin.bankroll((49 / 51) ** 30, None) == pytest.approx(30)


def test_endless_play_allows_for_skew():
    # A bankroll of 1 is lost at once, or else has to be lost three times over: r = q + p r^3.
    ruin = ruin_of({2: 1, -1: 1})
    assert ruin.risk(Fraction(10), None) == pytest.approx(((5**0.5 - 1) / 2) ** 10, rel=1e-12)
    assert ruin.risk(Fraction(10), 10**15) == pytest.approx(ruin.risk(Fraction(10), None))


def test_ruin_is_being_down_by_the_whole_bankroll_or_more():
    ruin = ruin_of({-2: 1, -1: 1, 1: 2})
    assert [ruin.risk(Fraction(units), 1) for units in ("1", "1.01", "2", "2.01")] == pytest.approx(
        [0.5, 0.25, 0.25, 0]
    )
    assert [ruin.bankroll(risk, 1) for risk in (0.6, 0.3, 0.1, 1e-20)] == [1, 2, 3, 3]


@pytest.mark.parametrize("rounds", [None, 100])
def test_a_game_with_no_losses_has_no_risk(rounds):
    for times in ({0: 5}, {0: 5, 1: 1}):
        assert ruin_of(times).risk(Fraction(1), rounds) == 0
        assert ruin_of(times).bankroll(0.05, rounds) == 0


def test_a_short_trip_is_exact():
    times = with_side_bet({-1: 999, 900: 1})
    expected = true_risks(times, 200, 0.5, 800)
    ruin = ruin_of(times)
    found = [ruin.risk(Fraction(steps, 2), 200) for steps in range(1, 801)]
    assert found == pytest.approx(expected[1:], abs=2 * _risk.NIL)


def assert_within_tolerance(found, true_risk_at, bankroll, slack):
    """The tolerance that docs/counting.md states."""
    least = true_risk_at(bankroll * (1 + slack))
    most = true_risk_at(bankroll * (1 - slack))
    assert 0.98 * least - 1e-6 <= found <= 1.02 * most + 1e-6, bankroll


LONG_TRIPS = {
    "flat bets": (HAND, 10_000, 0.5, 1700, 0),
    "a side bet": (with_side_bet({-1: 89_400, 4: 8000, 19: 900, 1000: 2}), 3000, 0.5, 5000, 0),
    "a ramp": (with_bets({0: 30, 1: 40, 2.3: 15, 5.7: 10, 12: 5}), 600, 0.05, 15_000, 0),
    "a rare large bet": (with_bets({1: 999, 100: 1}), 2000, 0.5, 7000, 0),
    "a jackpot that wins": (with_side_bet({-1: 9988, 1000: 12}), 3000, 0.5, 7000, 0.04),
    "a jackpot at high stakes": (with_side_bet({-10: 9999, 50_000: 1}), 600, 0.5, 13_000, 0.04),
    "a lottery": ({-1: 999, 900: 1}, 5000, 1, 5001, 0.04),
    "a certain loss": ({-0.5: 1}, 5000, 0.5, 5001, 0.04),
    "a steady loss": ({-21: 9911, 2377: 89}, 800, 1, 16_801, 0.04),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LONG_TRIPS)
def test_a_long_trip_is_within_the_tolerance(monkeypatch, name):
    monkeypatch.setattr("cardrules.simulation._risk._MOST_EXACT_WORK", 0)
    times, rounds, step, most, slack = LONG_TRIPS[name]
    expected = true_risks(times, rounds, step, most)
    ruin = ruin_of(times)
    for steps in np.unique(np.geomspace(1, most, 300).astype(int)).tolist():
        found = ruin.risk(steps * Fraction(str(step)), rounds)
        assert_within_tolerance(found, lambda at: expected[min(math.ceil(at), most)], steps, slack)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wins", "rounds", "slack"),
    [(501, 10**7, 0), (500, 10**15, 0), (499, 10**7, 0), (495, 10**8, 0.04), (495, 10**12, 0.04)],
)
def test_the_longest_trips_are_within_the_tolerance(wins, rounds, slack):
    """With so many tosses of a coin, the bankroll moves as Brownian motion does."""
    mean = wins / 500 - 1
    spread = math.sqrt(rounds * (1 - mean**2))

    def true_risk_at(bankroll):
        ends_ruined = (-bankroll - mean * rounds) / spread
        mirrored = (bankroll - mean * rounds) / spread
        if mirrored < 25:
            recovers = math.exp(-2 * mean * bankroll) * math.erfc(mirrored / 2**0.5) / 2
        else:
            recovers = statistics.NormalDist().pdf(ends_ruined) / mirrored
        return math.erfc(-ends_ruined / 2**0.5) / 2 + recovers

    ruin = ruin_of({1: wins, -1: 1000 - wins})
    most = max(-mean * rounds, 0) + 6 * spread
    for bankroll in {*np.geomspace(1, 2 * most, 100).round(), *np.linspace(1, most, 300).round()}:
        found = ruin.risk(Fraction(int(bankroll)), rounds)
        assert_within_tolerance(found, true_risk_at, bankroll, slack)


def test_a_certain_ruin_within_the_error_of_a_win_has_an_error():
    ruin = UncertainRuin(ruin_of({1: 4995, -1: 5005}), error=0.003)
    assert ruin.found.risk(Fraction(100), None) == 1
    assert ruin.risk_error(Fraction(100), None) > 0.1
    low, high = ruin.range_of(lambda each: each.risk(Fraction(100), None))
    assert (low, high) == (pytest.approx((0.995 / 1.005) ** 100), 1)


def test_lucky_ladies_seldom_loses_100_units_in_100_rounds():
    """Brownian motion with the same mean and variance loses them about one time in eight."""
    result = simulate(LADIES, 10**7, seed=1, side_bets={"lucky-ladies": 1})
    totals = result._total_results
    shares = np.array(list(totals.values())) / result.rounds
    nets = np.random.default_rng(1).choice(np.array(list(totals), "f4"), (100_000, 100), p=shares)
    ruined = np.mean(nets.cumsum(axis=1).min(axis=1) <= -100)
    assert result.risk_of_ruin(100, 100) == pytest.approx(ruined, abs=0.0005)
    assert ruined < 0.003


@pytest.mark.slow
def test_real_trips_are_ruined_as_often():
    trip_count, rounds, bankroll = 1500, 12, 12
    chart = solve(LADIES).chart
    shoe = Shoe.new(LADIES.cards, seed=1)
    ruined = 0
    for _ in range(trip_count):
        left = bankroll
        for _ in range(rounds):
            round = Round.deal(LADIES, shoe, 1, side_bets={"lucky-ladies": 1})
            while not round.over:
                move = chart.move(round.hand, round.upcards, round.legal_actions, LADIES)
                round = round.after(move.action)
            shoe = round.shoe
            left += round.net
            if left <= 0:
                ruined += 1
                break
    result = simulate(LADIES, 10**7, seed=1, side_bets={"lucky-ladies": 1})
    assert result.risk_of_ruin(bankroll, rounds) == pytest.approx(ruined / trip_count, abs=0.035)


def test_the_engines_risk_is_of_each_rounds_whole_net(on_engine, monkeypatch):
    count = Count(ramp={-40: 0, -1: 1, 1: "2.5"})
    nets = []
    original = Ledger.add

    def noting(ledger, level, state):
        round = Round(state)
        side = round.side_results[0].net
        bet = count.bet(level)
        nets.append(bet * (round.net - side) + 3 * side if bet else 0)
        original(ledger, level, state)

    monkeypatch.setattr(Ledger, "add", noting)
    how = {"strategy": solve(BUSTER).chart, "count": count, "side_bets": {"buster": 3}}
    result = on_engine(BUSTER, 2500, seed=1, workers=1, **how)
    assert result.total_win_rate == float(sum(nets) / 2500)
    assert result.total_standard_deviation == pytest.approx(statistics.pstdev(map(float, nets)))
    for bankroll in (1, 4, 5.5, 8):
        lost = sum(net <= -bankroll for net in nets)
        assert result.risk_of_ruin(bankroll, 1) == pytest.approx(lost / 2500)


def test_a_side_bet_that_wins_with_the_main_bet_adds_more_than_its_variance():
    result = simulate(BUSTER, 10**7, seed=1, side_bets={"buster": 1})
    buster = result.side_bets["buster"]
    assert result.total_win_rate == pytest.approx(result.win_rate - buster.house_edge)
    apart = math.hypot(result.standard_deviation, buster.standard_deviation)
    assert 1.1 * apart < result.total_standard_deviation < apart + result.standard_deviation
