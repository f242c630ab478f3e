"""A par sheet's findings in words, for both the page and the terminal."""

import math
from typing import NamedTuple

from ._records import ParFigures, ShoeRun, SideBetCounting, SpreadFigures

_USUAL_SPREAD = 8
_ERRORS_TO_BE_SURE = 3
"""The bets are chosen on the same rounds that measure them, so two errors are too few."""


class Headline(NamedTuple):
    """One of the main figures, as text. `error` is empty for an exact one."""

    name: str
    value: str
    error: str
    method: str
    conditions: str


def percent(share: float | None, places: int = 4) -> str:
    """A share as a percentage, or a dash if there is none."""
    return "-" if share is None else f"{share:z.{places}%}"


def share_error(share: float, rounds: int) -> float:
    """The standard error of the share of some independent rounds."""
    return math.sqrt(max(share * (1 - share), 0) / rounds)


def results_run(figures: ParFigures) -> ShoeRun | None:
    """The simulation that the standard deviation and the distribution come from."""
    return figures["fresh_shoe"] or figures["real_shoe"]


def headlines(figures: ParFigures) -> list[Headline]:
    """The main figures that the sheet has, each with its method."""
    lines = []

    def add_exact(name: str, share: float | None, conditions: str) -> None:
        if share is not None:
            lines.append(Headline(name, percent(share), "", "exact", conditions))

    def add_simulated(name: str, value: str, error: str, run: ShoeRun) -> None:
        play = {"best": "best play", "basic": "basic strategy"}.get(run["strategy"])
        shoe = f"{run['penetration']:.0%} dealt" if run["penetration"] else "fresh shoe"
        conditions = f"{play or run['strategy']}, {shoe}"
        lines.append(Headline(name, value, f"± {error}", "simulated", conditions))

    if "exact" not in figures["left_out"]:
        assert figures["house_edge"] is not None
        add_exact("House edge", figures["house_edge"], "best play, fresh shoe")
        add_exact("Return to player", 1 - figures["house_edge"], "best play, fresh shoe")
        add_exact("House edge", figures["basic_house_edge"], "basic strategy, fresh shoe")
        add_exact(
            "House edge", figures["strategy_house_edge"], f"{figures['strategy']}, fresh shoe"
        )
    if run := figures["real_shoe"]:
        add_simulated("House edge", percent(run["house_edge"]), percent(run["standard_error"]), run)
    if run := results_run(figures):
        error = f"{figures['standard_deviation_error']:.4f}"
        add_simulated("Standard deviation", f"{figures['standard_deviation']:.4f}", error, run)
        error = percent(share_error(run["rounds_won"], run["rounds"]), 3)
        add_simulated("Rounds won", percent(run["rounds_won"], 3), error, run)
    add_exact("House edge on insurance", figures["insurance_edge"], "of its own stake")
    for name, bet in figures["side_bets"].items():
        if bet["method"]:
            error = f"± {percent(bet['standard_error'])}" if "standard_error" in bet else ""
            edge = percent(bet["house_edge"])
            lines.append(
                Headline(f"House edge on {name}", edge, error, bet["method"], "of its own stake")
            )
    return lines


def wins_clearly(counted: SpreadFigures | SideBetCounting) -> bool:
    """Whether a counter's win is too large to be chance."""
    won = counted["win_rate"]
    error = counted["win_rate_error"]
    return won is not None and error is not None and won > _ERRORS_TO_BE_SURE * error


def findings(figures: ParFigures) -> list[str]:
    """Whether the game and its side bets can be beaten, and what the sheet lacks."""
    left_out = figures["left_out"]
    found = []
    if "exact" in left_out:
        found.append(f"This game has no exact figures. {left_out['exact']}")
    elif _favours_player(figures["house_edge"]):
        found.append("The player has the edge from a fresh shoe, with no need to count.")
    if "simulated" in left_out:
        found.append(left_out["simulated"])
    if figures["counting"]:
        found.append(_counting_finding(figures["counting"]["spreads"]))
    elif "exact" not in left_out:
        found.append(left_out["counting"])
    for name, bet in figures["side_bets"].items():
        found += [f"Warning: {warning}" for warning in bet.get("warnings", ())]
        if bet["method"] == "exact" and _favours_player(bet["house_edge"]):
            found.append(f"The player has the edge on {name}, with no need to count.")
        elif bet["counting"] and wins_clearly(bet["counting"]):
            often = percent(bet["counting"]["frequency"], 1)
            found.append(
                f"Counting beats {name}: betting 1 unit on it in {often} of rounds wins "
                f"{_win(bet['counting'])}."
            )
    return found


def _favours_player(house_edge: float | None) -> bool:
    return house_edge is not None and house_edge < 0


def _counting_finding(spreads: list[SpreadFigures]) -> str:
    winning = [each for each in spreads if each["spread"] >= _USUAL_SPREAD and wins_clearly(each)]
    if not winning:
        return (
            "No clear win was found for a counter who plays every round, with bets of 1 to "
            f"{spreads[-1]['spread']} units."
        )
    at = winning[0]
    return (
        f"Counting beats the game: bets of 1 to {at['spread']} units win {_win(at)}, for a SCORE "
        f"of {at['score']:.1f} ± {at['score_error']:.1f}."
    )


def _win(counted: SpreadFigures | SideBetCounting) -> str:
    won = counted["win_rate"]
    error = counted["win_rate_error"]
    assert won is not None  # Only a clear win is put into words.
    assert error is not None
    return f"{100 * won:.3f} ± {100 * error:.3f} units in 100 rounds"
