"""The simulations behind a par sheet."""

from collections.abc import Callable
from typing import Any

import attrs

from .._variant import Variant
from ..simulation import Simulation
from ..simulation._runner import Simulator

Progress = Callable[[str], object]

_SLOW_ROUNDS = 300_000
"""What the ordinary engine plays in a few seconds."""


@attrs.frozen
class Runs:
    """Plays each of a par sheet's simulations from one seed, and announces each step.

    `rounds` is the length of a run, or None to leave that to each step.
    """

    rounds: int | None
    seed: int
    progress: Progress

    def play(self, step: str, game: Variant, usual_rounds: int, **how: Any) -> Simulation:
        """Simulate, for fewer rounds if the kernel cannot play the game. Ctrl-C ends the sheet."""
        self.progress(step)
        simulator = Simulator(game, **how)
        if simulator.slow_because:
            self.progress(f"{step}, without the compiled kernel")
            usual_rounds = _SLOW_ROUNDS
        result = simulator.play(self.rounds or usual_rounds, self.seed, self._warn)
        if result.interrupted:
            raise KeyboardInterrupt
        return result

    def _warn(self, how_slow: str) -> None:
        """A length that the user chose may take hours, so they are told."""
        if self.rounds:
            self.progress(how_slow.rstrip("."))
