"""`cardrules edge`."""

from typing import TYPE_CHECKING, Any

import click

from .._provenance import provenance
from ..amounts import odds_text
from ..errors import CardRulesError, InputError
from ._arguments import build_variant, variant_options
from ._output import console, grid, print_json
from ._progress import showing_progress

if TYPE_CHECKING:
    from ..analysis import Solution
    from ..analysis._removal import EffectsOfRemoval
    from ..analysis._side_bets.prices import SideBetPrice
    from ..analysis._tags import Tags

_EDGE_LABELS = {
    "house_edge": "Best play",
    "basic_house_edge": "Basic chart",
    "insurance_edge": "Insurance, of its own stake",
    "chart_house_edge": "Chart in {chart}",
}


@click.command()
@click.argument("game")
@click.option(
    "--dealt", metavar="CARDS", help='Solve the shoe with these gone: "5S 5H K", or "5:8 T:4".'
)
@click.option("--remaining", metavar="CARDS", help="Solve a shoe of just these cards.")
@click.option("--hand", metavar="CARDS", help="Also give the value of each action for this hand.")
@click.option("--up", metavar="CARDS", help="The dealer's up-cards, for --hand.")
@click.option("--dealer", is_flag=True, help="Also give the dealer's outcomes.")
@click.option("--chart", metavar="FILE.csv", help="Also give the edge of an edited chart.")
@click.option("--removal", is_flag=True, help="Also give effects of removal, and the best tags.")
@click.option(
    "--count",
    metavar="TAGS",
    help="For --removal, the count whose betting correlation is given.  [default: hi-lo]",
)
@variant_options
def command(
    game: str,
    dealt: str | None,
    remaining: str | None,
    hand: str | None,
    up: str | None,
    dealer: bool,
    chart: str | None,
    removal: bool,
    count: str | None,
    as_json: bool,
    **changes: Any,
) -> None:
    """Give a game's exact house edge, and the price of each side bet."""
    from ..analysis import read_chart, solve
    from ..analysis._tags import read_tags

    if up is not None and hand is None:
        raise InputError("--up goes with --hand. For the dealer's outcomes, use --dealer.")
    if count is not None and not removal:
        raise InputError("--count goes with --removal. For index plays, use `cardrules indices`.")
    tags = read_tags("hi-lo" if count is None else count) if removal else None
    variant = build_variant(game, **changes)
    edited = None if chart is None else read_chart(chart, variant)
    with showing_progress("Solving the game"):
        solution = solve(variant, dealt=dealt, remaining=remaining)
        figures: dict[str, Any] = {
            "house_edge": solution.house_edge,
            "basic_house_edge": solution.basic_house_edge,
            "insurance_edge": solution.insurance_edge,
        }
        if edited is not None:
            figures["chart_house_edge"] = solution.edge_of(edited)
        if hand is not None:
            figures["values"] = solution.values(hand, up or "")
        if dealer or as_json:
            figures["dealer"] = _dealer_outcomes(solution)
        prices, failures = _price_side_bets(solution)

    if as_json:
        about = provenance(variant, strategy="best", count=None if tags is None else str(tags))
        shoe = {"dealt": dealt, "remaining": remaining}
        unpriced = {"side_bets_not_priced": {name: str(error) for name, error in failures.items()}}
        print_json(about | shoe | figures | _prices_and_effects(solution, prices, tags) | unpriced)
    else:
        _print_edges(solution, figures, chart)
        if hand is not None:
            _print_values(solution, figures["values"], f"{hand} against {up}" if up else hand)
        if dealer:
            _print_outcomes(figures["dealer"])
        _print_side_bets(prices)
        if tags is not None:
            for side_bet in (None, *prices):
                _print_effects(solution, side_bet, tags)
    if failures:
        raise CardRulesError("\n".join(map(str, failures.values())))


def _price_side_bets(
    solution: "Solution",
) -> tuple[dict[str, "SideBetPrice"], dict[str, CardRulesError]]:
    """The prices by name, and the error of each bet that has none, so that it hides no other."""
    prices = {}
    failures = {}
    for name in solution.side_bets:
        try:
            prices[name] = solution.side_bets[name]
        except CardRulesError as error:
            failures[name] = error
    return prices, failures


def _dealer_outcomes(solution: "Solution") -> dict[str, dict[str, float]]:
    from .._strategy.charts.cells import column_of

    return {
        " ".join(column_of((card,)) for card in upcards): solution.dealer_outcomes(upcards)
        for upcards in solution.upcards
    }


def _prices_and_effects(
    solution: "Solution", prices: dict[str, "SideBetPrice"], tags: "Tags | None"
) -> dict[str, Any]:
    side_bets = {name: price.to_json() for name, price in prices.items()}
    found: dict[str, Any] = {"side_bets": side_bets}
    if tags is not None:
        found |= _effects(solution, None).to_json(tags)
        for name, figures in side_bets.items():
            figures |= _effects(solution, name).to_json(tags)
    return found


def _effects(solution: "Solution", side_bet: str | None) -> "EffectsOfRemoval":
    with showing_progress("Finding the effects of removal"):
        return solution.effects_of_removal(side_bet)


def _print_edges(solution: "Solution", figures: dict[str, Any], chart: str | None) -> None:
    rows = [
        (label.format(chart=chart), f"{figures[key]:.6%}")
        for key, label in _EDGE_LABELS.items()
        if figures.get(key) is not None
    ]
    console().print(grid(("", ""), rows, f"House edge of {solution.game.name}"))


def _print_values(solution: "Solution", values: dict[Any, float], title: str) -> None:
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    rows = [(solution.game.action_name(action), f"{values[action]:+.6f}") for action in ranked]
    console().print(grid(("", ""), rows, f"{title}, in opening bets"))


def _print_outcomes(outcomes: dict[str, dict[str, float]]) -> None:
    endings = next(iter(outcomes.values()))
    rows = [
        (shown, *(f"{chance:.2%}" for chance in chances.values()))
        for shown, chances in outcomes.items()
    ]
    console().print(grid(("", *endings), rows, "The dealer's outcomes"))


def _print_side_bets(prices: dict[str, "SideBetPrice"]) -> None:
    out = console()
    for name, price in prices.items():
        rows = [
            (line, odds_text(figures.pays), f"{figures.chance:.6%}", f"{figures.returns:.6%}")
            for line, figures in price.lines.items()
        ]
        rows.append(("Any line", "", f"{price.hit_rate:.6%}", f"{1 - price.house_edge:.6%}"))
        out.print(grid(("Line", "Pays", "Chance", "Return"), rows, f"Side bet {name}"))
        out.print(
            f"House edge {price.house_edge:.6%}, hit rate {price.hit_rate:.4%}, "
            f"standard deviation {price.standard_deviation:.4f}"
        )
        for warning in price.warnings:
            out.print(f"Warning: {warning}")


def _print_effects(solution: "Solution", side_bet: str | None, tags: "Tags") -> None:
    effects = _effects(solution, side_bet)
    best = [effects.best_tags(level) for level in (1, 2)]
    rows = [
        (rank, f"{effect:+.6%}", *(f"{each[rank]:+}" if each[rank] else "0" for each in best))
        for rank, effect in effects.items()
    ]
    correlations = (f"{effects.betting_correlation(each):.3f}" for each in best)
    rows.append(("Betting correlation", "", *correlations))
    headings = ("Card gone", "Player gains", "Best tags to 1", "Best tags to 2")
    out = console()
    out.print(grid(headings, rows, f"Effects of removal on {side_bet or solution.game.name}"))
    out.print(f"The betting correlation of {tags} is {effects.betting_correlation(tags):.3f}.")
