"""What a notebook shows of a chart, a solution, a comparison and a simulation."""

import attrs
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from cardrules import Count, compare, house_rule, load, simulate, solve
from cardrules.simulation._tally import Tally

NAME = "<b>Al's</b> $5 & $10 game"
GAME = load("blackjack").with_rules(house_rule("perfect-pairs")).named(NAME)


def page(thing):
    return BeautifulSoup(thing._repr_html_(), "html.parser")


def rows(thing):
    return [[cell.text for cell in row(["th", "td"])] for row in page(thing)("tr")]


@pytest.fixture(scope="module")
def solution():
    return solve(GAME)


@pytest.fixture(scope="module")
def result():
    count = Count(ramp={2: 4})
    return simulate(GAME, 10**5, seed=1, count=count, side_bets={"perfect-pairs": 1})


def test_a_name_stays_text(solution, result):
    for thing in (solution, solution.chart, compare(load("blackjack"), GAME), result):
        assert NAME in page(thing).text


def test_a_chart_has_its_cells_and_legend(solution):
    assert ["hard 16", *"SSSSSHHHHH"] in rows(solution.chart)
    assert "Ds double, or if not allowed stand" in page(solution.chart).text


def test_a_solution_has_its_edges(solution):
    assert ["Best play", "0.4029%"] in rows(solution)
    price = solution.side_bets["perfect-pairs"].house_edge
    assert ["perfect-pairs, of its own stake", f"{price:.4%}"] in rows(solution)


def test_a_comparison_has_its_steps_and_cells():
    found = rows(compare(load("blackjack"), load("blackjack", surrender="late")))
    assert ["surrender: none to late", "-0.0726%", "0.3303%"] in found
    assert ["hard 15", "T", "H", "R"] in found


def test_a_simulation_has_its_figures_and_counts(result):
    found = rows(result)
    assert ["House edge", f"{result.house_edge:.4%} ± {result.standard_error:.4%}"] in found
    bets = {row[0]: row[2] for row in found if len(row) == 4}
    assert (bets["+1"], bets["+2"]) == ("1", "4")


def test_a_run_too_short_for_an_error_still_shows(result):
    assert "nan" not in page(simulate(GAME, 1, seed=1, count=Count())).text
    assert "interrupted" in page(attrs.evolve(result, tally=Tally(), interrupted=True)).text


def test_a_plot_with_no_path_is_a_figure_that_a_notebook_draws(result):
    figure = result.plot()
    assert isinstance(figure, Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")
