"""The parts of a par sheet's figures that come from simulations, as JSON data."""

from typing import Any, NotRequired, TypedDict

from ..simulation._run_figures import RampFigures


class ShoeRun(TypedDict):
    """A run at flat bets. The rounds won, even and lost are shares."""

    strategy: str
    penetration: float
    rounds: int
    house_edge: float
    standard_error: float | None
    rounds_won: float
    rounds_even: float
    rounds_lost: float
    exact_house_edge: NotRequired[float]
    """For a run from a fresh shoe, the figure that it should agree with."""


class SpreadFigures(RampFigures):
    """What the best ramp for a spread wins."""

    spread: int
    n0: float | None
    bankroll: float | None


class GameCounting(TypedDict):
    """What a counter makes of the main game."""

    rounds: int
    count: dict[str, Any]
    initial_count: float
    betting_correlation: float
    by_count: list[dict[str, Any]]
    spreads: list[SpreadFigures]


class SideBetCounting(TypedDict):
    """What a counter wins who stakes 1 on a side bet, from some count upward."""

    rounds: int
    tags: dict[str, int]
    betting_correlation: float
    by_count: list[dict[str, Any]]
    from_count: int | None
    frequency: float
    win_rate: float
    win_rate_error: float
