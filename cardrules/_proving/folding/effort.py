"""The limit on one attempt at folding."""

from typing import NoReturn

from ..rule import NoProofError


class Effort:
    """Counts *steps*, which each take about a microsecond. Once they run out they stay out, so a
    rule that catches the exception gains nothing."""

    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise NoProofError

    def give_up(self) -> NoReturn:
        self.left = -1
        raise NoProofError
