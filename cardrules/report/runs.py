"""The simulations behind a par sheet."""

import warnings
from collections.abc import Callable
from typing import Any, Literal

import attrs

from ..simulation import Simulation, SlowSimulationWarning, simulate
from ..variant import Variant

Progress = Callable[[str], object]

_SLOW_ROUNDS = 300_000
"""What the ordinary engine plays in a few seconds."""


@attrs.frozen
class Runs:
    """Plays each of a par sheet's simulations from one seed, and announces each step.

    `rounds` is the length of a run, or None to leave that to each step.

    >>> from cardrules import load
    >>> Runs(rounds=1000, seed=1, progress=print).play("Playing", load("blackjack"), 10**8).rounds
    Playing
    1000
    """

    rounds: int | None
    seed: int
    progress: Progress

    def play(self, step: str, game: Variant, usual_rounds: int, **how: Any) -> Simulation:
        """Simulate, for fewer rounds if the kernel cannot play the game. Ctrl-C ends the sheet."""
        self.progress(step)
        try:
            result = self._simulate(game, self.rounds or usual_rounds, "error", how)
        except SlowSimulationWarning as warning:
            self.progress(f"{step}, without the compiled kernel")
            # A length that the user chose may take hours, so they are told.
            if self.rounds:
                self.progress(str(warning).rstrip("."))
            result = self._simulate(game, self.rounds or _SLOW_ROUNDS, "ignore", how)
        if result.interrupted:
            raise KeyboardInterrupt
        return result

    def _simulate(
        self, game: Variant, rounds: int, if_slow: Literal["error", "ignore"], how: dict[str, Any]
    ) -> Simulation:
        with warnings.catch_warnings(action=if_slow, category=SlowSimulationWarning):
            return simulate(game, rounds, seed=self.seed, **how)
