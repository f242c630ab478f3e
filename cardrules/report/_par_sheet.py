"""Gathering a par sheet's figures from the solver and the simulator."""

import math
from typing import Any, cast

import attrs

from .._hooks import hookimpl
from .._provenance import provenance
from .._rulesheet import rule_sheet
from .._strategy.by_solver import BasicStrategy, BestPlay
from .._strategy.charts.chart import Chart
from .._strategy.protocol import Strategy
from .._strategy.reading import GivenStrategy, read_strategy
from .._variant import Variant, working_copy
from ..amounts import LIMIT, Amount, odds_text, whole
from ..analysis._counting import Count
from ..analysis._solution import Solution, solve
from ..errors import InputError, UnsolvableError, quote
from ..simulation import Simulation
from ..simulation._figures import finite_or_none
from ._countability import count_a_side_bet, count_the_game, counts_compared, likely_count
from ._records import About, ParFigures, ShoeRun, SideBetSummary
from ._runs import Progress, Runs

FEWEST_ROUNDS = 1000
EXACT = "exact"
SIMULATED = "simulated"

_ROUNDS = 5 * 10**7


@attrs.frozen(repr=False)
class ParSheet:
    """A game's figures as JSON data, and its chart if it has one.

    :func:`par_sheet` gives one, and :func:`par_sheet_to_html` lays it out.

    >>> from cardrules import load
    >>> par_sheet(load("pontoon-online"), rounds=10**4)
    <Par sheet of pontoon-online>
    """

    figures: ParFigures
    """The figures by name, as JSON data."""
    chart: Chart | None
    """Basic strategy, or None if the game cannot be solved."""

    def to_json(self) -> dict[str, Any]:
        """The figures. `methods` says which are exact, and `left_out` why any are None."""
        return {**self.figures, "chart": self.chart.to_json() if self.chart else None}

    def __repr__(self) -> str:
        return f"<Par sheet of {self.figures['game']}>"


class FreshShoe:
    """Shuffles before every round, as the solver's figures assume."""

    @hookimpl
    def penetration(self) -> int:
        return 0


def par_sheet(
    game: Variant,
    *,
    rounds: Amount | None = None,
    seed: int = 1,
    count: Count | None = None,
    strategy: GivenStrategy | None = None,
    progress: Progress | None = None,
) -> ParSheet:
    """Work out all that can be said of a game, as a :class:`ParSheet`.

    :param game: the variant.
    :param rounds: the length of each simulation. By default, each has its own.
    :param seed: of every simulation.
    :param count: the :class:`Count` to try. By default, one that suits the game.
    :param strategy: a chart or function for the simulations to follow. A game that cannot be solved
        has no simulated figures without one.
    :type strategy: Chart | str | os.PathLike | collections.abc.Callable
    :param progress: a function that is given the name of each step.

    >>> from cardrules import load
    >>> figures = par_sheet(load("pontoon-online"), rounds=10**5).to_json()
    >>> figures["methods"]["house_edge"], figures["methods"]["standard_deviation"]
    ('exact', 'simulated')
    """
    game = working_copy(game)
    if not isinstance(count, Count | None):
        raise InputError(f'count is {quote(count)}, but must be a Count, as Count("hi-lo") is.')
    chosen = None if strategy is None else read_strategy(strategy, game)
    length = None if rounds is None else whole(rounds, "rounds", FEWEST_ROUNDS, LIMIT)
    runs = Runs(length, whole(seed, "The seed", 0, LIMIT), progress or (lambda step: None))
    return _Gatherer(game, chosen, runs).gather(count)


class _Gatherer:
    """Fills in the figures a part at a time, and notes why any part is left out."""

    def __init__(self, game: Variant, strategy: Strategy | None, runs: Runs) -> None:
        self._game = game
        self._strategy = strategy
        self._runs = runs
        self._methods: dict[str, str] = {}
        self._left_out: dict[str, str] = {}
        named = (strategy or BestPlay()).name
        about = cast(About, provenance(game, strategy=named, seed=runs.seed))
        self._figures: ParFigures = {
            **about,
            "rules": [{"topic": topic, "text": text} for topic, text in rule_sheet(game)],
            "house_edge": None,
            "basic_house_edge": None,
            "insurance_edge": None,
            "standard_deviation": None,
            "standard_deviation_error": None,
            "distribution": None,
            "strategy_house_edge": None,
            "fresh_shoe": None,
            "real_shoe": None,
            "effects_of_removal": None,
            "counts": None,
            "counting": None,
            "side_bets": {},
            "methods": self._methods,
            "left_out": self._left_out,
        }

    def gather(self, count: Count | None) -> ParSheet:
        self._runs.progress("Solving the game")
        try:
            solution = solve(self._game)
            chart = solution.chart
        except UnsolvableError as error:
            self._without_solution(str(error))
            return ParSheet(self._figures, None)

        self._add_edges(solution)
        strategy = self._strategy or BasicStrategy()
        real_shoe = self._runs.play(
            "Playing from the game's shoe",
            self._game,
            _ROUNDS,
            strategy=strategy,
            tables=solution.tables,
        )
        self._figures["real_shoe"] = _shoe_run(real_shoe, self._game)
        self._mark(SIMULATED, "real_shoe")
        if real_shoe.slow_because:
            self._add_results(real_shoe)
            self._left_out["counting"] = (
                f"Counting would take too long to study. {real_shoe.slow_because}"
            )
        else:
            self._add_fresh_shoe(solution)
            if not self._game.penetration:
                self._left_out["counting"] = (
                    "The cards are shuffled before every round, so a count has nothing to follow."
                )
        self._add_side_bets(solution)
        try:
            self._add_counting(solution, count)
        except UnsolvableError as error:  # A shoe with cards gone may be too small to solve.
            self._left_out["counting"] = f"Counting could not be studied. {error}"
        return ParSheet(self._figures, chart)

    def _mark(self, method: str, *names: str) -> None:
        """Note how these figures were found, if the sheet has them."""
        self._methods |= {name: method for name in names if self._figures.get(name) is not None}

    def _without_solution(self, why: str) -> None:
        self._left_out["exact"] = why
        self._left_out["counting"] = "It needs the exact effects of removal."
        self._figures["side_bets"] = {name: self._pay_table(name) for name in self._game.side_bets}
        if self._strategy is None:
            self._figures["strategy"] = None
            self._left_out["simulated"] = (
                "With no basic strategy to follow, a simulation needs a strategy of your own."
            )
            return
        stakes = dict.fromkeys(self._game.side_bets, 1)
        result = self._runs.play(
            "Playing by your strategy",
            self._game,
            _ROUNDS,
            strategy=self._strategy,
            side_bets=stakes,
        )
        self._figures["house_edge"] = result.house_edge
        self._figures["real_shoe"] = _shoe_run(result, self._game)
        self._mark(SIMULATED, "house_edge", "real_shoe")
        self._add_results(result)
        self._add_simulated_side_bets(result)

    def _add_edges(self, solution: Solution) -> None:
        self._figures["house_edge"] = solution.house_edge
        self._figures["basic_house_edge"] = solution.basic_house_edge
        self._figures["insurance_edge"] = solution.insurance_edge
        self._mark(EXACT, "house_edge", "basic_house_edge", "insurance_edge")
        self._methods["chart"] = EXACT
        if self._strategy and not self._strategy.is_games_own:
            self._figures["strategy_house_edge"] = solution.edge_of(self._strategy)
            self._mark(EXACT, "strategy_house_edge")

    def _add_fresh_shoe(self, solution: Solution) -> None:
        game = self._game.with_rules(FreshShoe())
        strategy = self._strategy or BestPlay()
        result = self._runs.play(
            "Playing from a fresh shoe", game, _ROUNDS, strategy=strategy, tables=solution.tables
        )
        run = _shoe_run(result, game)
        run["exact_house_edge"] = self._exact_edge(strategy)
        self._figures["fresh_shoe"] = run
        self._mark(SIMULATED, "fresh_shoe")
        self._add_results(result)

    def _exact_edge(self, strategy: Strategy) -> float:
        figures = self._figures
        games_own = {"best": figures["house_edge"], "basic": figures["basic_house_edge"]}
        edge = games_own.get(strategy.name, figures["strategy_house_edge"])
        assert edge is not None
        return edge

    def _add_results(self, result: Simulation) -> None:
        """The spread of one round's result. The errors take the rounds to be independent."""
        deviation = result.standard_deviation
        shares = result.distribution
        fourth_moment = sum(share * (net - result.win_rate) ** 4 for net, share in shares.items())
        variance_error = math.sqrt(max(fourth_moment - deviation**4, 0) / result.rounds)
        self._figures["standard_deviation"] = deviation
        self._figures["distribution"] = {str(net): share for net, share in shares.items()}
        self._mark(SIMULATED, "standard_deviation", "distribution")
        self._figures["standard_deviation_error"] = variance_error / (2 * deviation or 1)

    def _pay_table(self, name: str) -> SideBetSummary:
        """A side bet with no figures yet."""
        pays = self._game.side_bets[name].pays
        return {
            "house_edge": None,
            "hit_rate": None,
            "standard_deviation": None,
            "method": None,
            "effects_of_removal": None,
            "counting": None,
            "lines": {
                line: {"pays": odds_text(odds), "chance": None, "return": None}
                for line, odds in pays.items()
            },
        }

    def _add_side_bets(self, solution: Solution) -> None:
        refused = []
        for name in self._game.side_bets:
            self._runs.progress(f"Pricing the side bet {name}")
            figures = self._figures["side_bets"][name] = self._pay_table(name)
            try:
                price = solution.side_bets[name]
            except UnsolvableError as error:
                figures["not_exact_because"] = str(error)
                refused.append(name)
                continue
            figures.update(cast(SideBetSummary, price.to_json()))
            figures["method"] = EXACT
            figures["effects_of_removal"] = dict(solution.effects_of_removal(name))
            if "counting" not in self._left_out:
                figures["counting"] = count_a_side_bet(solution, name, self._runs)
        if refused:
            step = "Playing the side bets that have no exact price"
            stakes = dict.fromkeys(refused, 1)
            result = self._runs.play(step, self._game, _ROUNDS, side_bets=stakes)
            self._add_simulated_side_bets(result)

    def _add_simulated_side_bets(self, result: Simulation) -> None:
        for name, played in result.side_bets.items():
            figures = self._figures["side_bets"][name]
            figures |= {
                "method": SIMULATED,
                "rounds": played.rounds,
                "house_edge": played.house_edge,
                "standard_error": finite_or_none(played.standard_error),
                "hit_rate": played.hit_rate,
                "standard_deviation": played.standard_deviation,
            }
            for line, odds in self._game.side_bets[name].pays.items():
                chance = played.lines[line]
                figures["lines"][line] |= {"chance": chance, "return": chance * float(odds + 1)}

    def _add_counting(self, solution: Solution, count: Count | None) -> None:
        self._runs.progress("Finding the effects of removal")
        effects = solution.effects_of_removal()
        self._figures["effects_of_removal"] = dict(effects)
        self._figures["counts"] = counts_compared(effects)
        self._mark(EXACT, "effects_of_removal", "counts")
        if "counting" in self._left_out:
            return
        strategy = self._strategy or BasicStrategy()
        counting = count_the_game(solution, count or likely_count(effects), strategy, self._runs)
        self._figures["counting"] = counting
        self._mark(SIMULATED, "counting")
        self._figures["count"] = counting["count"]


def _shoe_run(result: Simulation, game: Variant) -> ShoeRun:
    shares = result.distribution.items()
    return {
        "strategy": result.about["strategy"],
        "penetration": float(game.penetration),
        "bets": game.referee.deal.hands,
        "rounds": result.rounds,
        "house_edge": result.house_edge,
        "standard_error": finite_or_none(result.standard_error),
        "rounds_won": sum(share for net, share in shares if net > 0),
        "rounds_even": sum(share for net, share in shares if net == 0),
        "rounds_lost": sum(share for net, share in shares if net < 0),
    }
