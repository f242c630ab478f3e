"""Insurance that gains, in everything that rests on best play or on a chart."""

from fractions import Fraction

import pytest

from cardrules import Action, Count, InputError, Insurance, Table, compare, load, simulate, solve
from cardrules._strategy.charts.csv_format import chart_to_csv
from cardrules._strategy.charts.html_format import chart_to_html
from cardrules.analysis import read_chart
from cardrules.gym import TableEnv
from tests.core.support import rule

BLACKJACK = load("blackjack")
GAIN = 24 / 312 * (4 * 96 / 311 - 1) / 2
"""Of always insuring at 3:1: an ace is up, and half a bet rides on a ten under it."""


def with_insurance(game, odds, against="A"):
    terms = Insurance(Fraction(1, 2), odds)
    return game.with_rules(
        rule(insurance=lambda upcards: terms if upcards[0].rank in against else None)
    )


@pytest.fixture(scope="module")
def usual():
    return solve(BLACKJACK)


@pytest.fixture(scope="module")
def generous():
    return solve(with_insurance(BLACKJACK, 3))


def saved(tmp_path, text):
    file = tmp_path / "mine.csv"
    file.write_text(text)
    return file


def test_at_three_to_one_the_player_has_the_edge(usual, generous):
    assert 100 * generous.house_edge == pytest.approx(-0.499925, abs=1e-6)
    assert generous.house_edge == pytest.approx(usual.house_edge - GAIN, abs=1e-12)
    assert generous.basic_house_edge == pytest.approx(usual.basic_house_edge - GAIN, abs=1e-12)
    assert generous.values("T 6", "A") == usual.values("T 6", "A")


def test_a_hint_gives_the_charts_choice_and_the_hands_own():
    # 9:4 needs a ten in 13 cards to 4. Of 309 unseen cards, 96 are enough and 94 are not.
    game = with_insurance(BLACKJACK, Fraction(9, 4))
    solution = solve(game)
    low, high = (solution.hint(Table(game, stack=s).deal(2).view()) for s in ("9 A 7", "K A Q"))
    assert (low.action, low.best) == (Action.INSURE, Action.INSURE)
    assert (high.action, high.best) == (Action.INSURE, Action.DECLINE)


def test_the_chart_says_so_and_is_read_back(usual, generous, tmp_path):
    chart = generous.chart
    text = chart_to_csv(chart)
    assert text == chart_to_csv(usual.chart) + "insurance,-,-,-,-,-,-,-,-,-,Y\n"
    assert chart.legend["Y"] == "insure"
    assert "Never insure" not in chart.footnote
    assert "<caption>Insurance</caption>" in chart_to_html(chart)
    assert read_chart(saved(tmp_path, text)).codes == chart.codes


@pytest.mark.parametrize(
    ("line", "gain"),
    [
        ("", 0),
        ("Insurance,No", 0),
        ("insurance,,,,,,,,,,N", 0),
        ("Insurance,,,,,,,,,,yes", GAIN),
        ("insurance" + ",Y" * 10, GAIN),
    ],
)
def test_a_chart_file_insures_only_if_it_says_to(usual, generous, tmp_path, line, gain):
    file = saved(tmp_path, chart_to_csv(usual.chart) + line)
    assert generous.edge_of(file) == pytest.approx(usual.basic_house_edge - gain, abs=1e-12)


@pytest.mark.parametrize(
    ("line", "words"),
    [("insurance,Y", "no action for insurance against A"), ("insurance,,,,,,,,,,H", "only Y")],
)
def test_an_insurance_row_that_cannot_be_played_is_refused(usual, tmp_path, line, words):
    with pytest.raises(InputError, match=words):
        usual.edge_of(saved(tmp_path, chart_to_csv(usual.chart) + line))


@pytest.mark.slow
def test_the_chart_decides_for_each_up_card(tmp_path):
    solution = solve(with_insurance(BLACKJACK, 3, against="ATJQK"))
    text = chart_to_csv(solution.chart)
    assert text.endswith("insurance,-,-,-,-,-,-,-,-,N,Y\n")
    assert solution.edge_of(saved(tmp_path, text)) == pytest.approx(solution.basic_house_edge)


def test_a_removed_ten_costs_its_insurance_too(usual, generous):
    without_a_ten = 24 / 311 * (4 * 95 / 310 - 1) / 2
    change = generous.effects_of_removal()["T"] - usual.effects_of_removal()["T"]
    assert change == pytest.approx(without_a_ten - GAIN, abs=1e-12)


def test_an_index_gains_only_what_the_chart_does_not(generous):
    found = generous.indices("hi-lo")
    assert found.insurance < -5
    assert 0 < found.insurance_gain < GAIN / 100


def test_compare_gives_the_change_and_the_cell(generous):
    found = compare(BLACKJACK, generous.game)
    assert [step.change for step in found.steps] == pytest.approx([-GAIN])
    assert found.cells == (("insurance", "A", "N", "Y"),)


@pytest.mark.slow
@pytest.mark.parametrize(("count", "lost"), [(None, 0), (Count(), 0), (Count(insure_at=40), GAIN)])
def test_a_simulation_insures_as_its_strategy_does_unless_a_count_says(generous, count, lost):
    result = simulate(generous.game, 10**7, seed=1, count=count)
    assert result.house_edge == pytest.approx(generous.basic_house_edge + lost, abs=0.0015)


def test_an_agent_is_scored_with_the_insurance_that_it_takes(generous):
    env = TableEnv(generous.game)

    def edge(insuring):
        worth = {Action.STAND: 1, Action.INSURE: insuring}
        values = [*(worth.get(action, 0) for action in Action), 0]
        return generous.edge_of(env.strategy(lambda observation: values))

    assert edge(insuring=2) == pytest.approx(edge(insuring=0) - GAIN, abs=1e-12)
