"""How far counting cards can beat a game, or one of its side bets."""

import math

import attrs

from .._strategy.protocol import Strategy
from ..analysis._counting import Count
from ..analysis._removal import EffectsOfRemoval
from ..analysis._solution import Solution
from ..analysis._tags import SYSTEMS
from ..simulation import Simulation
from ..simulation._figures import CountRow, finite_or_none
from ..simulation._run_figures import ramp_figures
from ._records import CountCorrelation, GameCounting, SideBetCounting, SpreadFigures
from ._runs import Runs

SPREADS = (4, 8, 12, 16)
INDEX_PLAYS = 17
"""With insurance, as many as counters usually learn."""
RISK_OF_RUIN = 0.05

_ROUNDS = 2 * 10**8
_SIDE_BET_ROUNDS = 3 * 10**7
_WORTH_CHANGING = 0.02
"""The gain in betting correlation for which a counter would give up Hi-Lo."""


def counts_compared(effects: EffectsOfRemoval) -> list[CountCorrelation]:
    """The betting correlation of the best small tags, and then of each named count."""
    best = {f"best of level {level}": effects.best_tags(level) for level in (1, 2)}
    return [
        {
            "name": name,
            "tags": best.get(name),
            "betting_correlation": effects.betting_correlation(best.get(name, name)),
        }
        for name in (*best, *SYSTEMS)
    ]


def likely_count(effects: EffectsOfRemoval) -> Count:
    """Hi-Lo, unless other tags from -1 to 1 suit the game clearly better."""
    best = effects.best_tags()
    gain = effects.betting_correlation(best) - effects.betting_correlation("hi-lo")
    return Count(best if gain > _WORTH_CHANGING else "hi-lo")


def count_the_game(
    solution: Solution, count: Count, strategy: Strategy, runs: Runs
) -> GameCounting:
    """What a counter wins at each spread, with the best ramp and the best index plays."""
    if count.indices is None:
        runs.progress("Finding the index plays")
        count = attrs.evolve(count, indices=solution.indices(count).top(INDEX_PLAYS).indices)
    result = runs.play(
        "Playing as a counter",
        solution.game,
        _ROUNDS,
        strategy=strategy,
        count=count,
        tables=solution.tables,
    )
    assert result.count is not None
    return {
        "rounds": result.rounds,
        "count": result.count.to_json(),
        "initial_count": float(result.count.initial(solution.game)),
        "betting_correlation": solution.effects_of_removal().betting_correlation(count),
        "by_count": [row.to_json() for row in result.by_count],
        "spreads": [_at_spread(result, spread) for spread in SPREADS],
    }


def _at_spread(counted: Simulation, spread: int) -> SpreadFigures:
    result = counted.best_ramp(spread).result
    return {
        "spread": spread,
        **ramp_figures(result),
        "n0": finite_or_none(result.n0),
        "bankroll": finite_or_none(result.bankroll_for(RISK_OF_RUIN)),
    }


def count_a_side_bet(solution: Solution, name: str, runs: Runs) -> SideBetCounting | None:
    """What a counter wins who makes a side bet only at high counts, with tags that suit it.

    It is None if every rank has the same effect on the bet.
    """
    effects = solution.effects_of_removal(name)
    tags = effects.best_tags(level=2)
    if not any(tags.values()):
        return None
    result = runs.play(
        f"Counting the side bet {name}",
        solution.game,
        _SIDE_BET_ROUNDS,
        count=Count(tags),
        side_bets={name: 1},
        tables=solution.tables,
    )
    rows = result.side_bets[name].by_count
    played = _best_top_rows(rows)
    variance = sum(row.frequency * (row.variance + row.house_edge**2) for row in played)
    return {
        "rounds": result.rounds,
        "tags": tags,
        "betting_correlation": effects.betting_correlation(tags),
        "by_count": [row.to_json() for row in rows],
        "from_count": played[0].count if played else None,
        "frequency": sum(row.frequency for row in played),
        "win_rate": _won(played),
        "win_rate_error": math.sqrt(variance / result.rounds),
    }


def _won(rows: list[CountRow]) -> float:
    return -sum(row.frequency * row.house_edge for row in rows)


def _best_top_rows(rows: list[CountRow]) -> list[CountRow]:
    """The counts, from some count upward, that win most. There are none if all such lose."""
    return max((rows[start:] for start in range(len(rows), -1, -1)), key=_won)
