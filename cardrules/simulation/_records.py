"""The sets of figures that a result, the command and the par sheet write out.

In JSON, a figure that is unknown or infinite is None.
"""

from typing import NamedTuple, TypedDict

from ._figures import finite_or_none
from ._run_figures import RunFigures


class MainFigures(NamedTuple):
    """The figures of a run that are one number each."""

    rounds: int
    rounds_watched: int
    house_edge: float
    standard_error: float
    standard_deviation: float
    win_rate: float
    win_rate_error: float
    average_bet: float
    n0: float
    score: float
    score_error: float
    total_win_rate: float
    total_win_rate_error: float
    total_standard_deviation: float

    @classmethod
    def of(cls, run: RunFigures) -> "MainFigures":
        return cls._make(getattr(run, name) for name in cls._fields)

    def to_json(self) -> dict[str, float | None]:
        return {name: finite_or_none(figure) for name, figure in self._asdict().items()}


class RampFigures(TypedDict):
    """What one ramp wins, as JSON data."""

    ramp: dict[str, float]
    average_bet: float | None
    win_rate: float | None
    win_rate_error: float | None
    standard_deviation: float | None
    score: float | None
    score_error: float | None


def ramp_figures(run: RunFigures) -> RampFigures:
    """Those of a run that counted."""
    assert run.count is not None
    return RampFigures(
        ramp=run.count.to_json()["ramp"],
        average_bet=finite_or_none(run.average_bet),
        win_rate=finite_or_none(run.win_rate),
        win_rate_error=finite_or_none(run.win_rate_error),
        standard_deviation=finite_or_none(run.standard_deviation),
        score=finite_or_none(run.score),
        score_error=finite_or_none(run.score_error),
    )
