"""A par sheet's figures, as JSON data. `left_out` says why any is None."""

from typing import Any, NotRequired, TypedDict

from ..simulation._run_figures import RampFigures


class ShoeRun(TypedDict):
    """A run at flat bets. The rounds won, even and lost are shares."""

    strategy: str
    penetration: float
    bets: int
    """How many a round is dealt to. The edge is a share of them all."""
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


class CountCorrelation(TypedDict):
    """How well a count follows the effects of removal. A named count has no `tags` here."""

    name: str
    tags: dict[str, int] | None
    betting_correlation: float


PayLine = TypedDict("PayLine", {"pays": str, "chance": float | None, "return": float | None})


class SideBetSummary(TypedDict):
    """A side bet's pay table, and its figures if its `method` is exact or simulated."""

    house_edge: float | None
    hit_rate: float | None
    standard_deviation: float | None
    method: str | None
    effects_of_removal: dict[str, float] | None
    counting: SideBetCounting | None
    lines: dict[str, PayLine]
    warnings: NotRequired[list[str]]
    not_exact_because: NotRequired[str]
    rounds: NotRequired[int]
    standard_error: NotRequired[float | None]


class RuleText(TypedDict):
    """A line of the rule sheet."""

    topic: str
    text: str


class About(TypedDict):
    """What the sheet is of, as every JSON output says it."""

    version: str
    game: str
    options: dict[str, int | str]
    plugins: list[str]
    parameters: NotRequired[dict[str, Any]]
    strategy: str | None
    count: dict[str, Any] | None
    seed: int


class ParFigures(About):
    """The whole sheet, but for its chart."""

    rules: list[RuleText]
    house_edge: float | None
    basic_house_edge: float | None
    insurance_edge: float | None
    standard_deviation: float | None
    standard_deviation_error: float | None
    distribution: dict[str, float] | None
    strategy_house_edge: float | None
    fresh_shoe: ShoeRun | None
    real_shoe: ShoeRun | None
    effects_of_removal: dict[str, float] | None
    counts: list[CountCorrelation] | None
    counting: GameCounting | None
    side_bets: dict[str, SideBetSummary]
    methods: dict[str, str]
    """By the name of each figure that the sheet has, "exact" or "simulated"."""
    left_out: dict[str, str]
    """Why the "exact", "simulated" or "counting" figures are missing, if they are."""
