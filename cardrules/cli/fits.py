"""Naming the hooks that the solver tested, and did not prove, to turn on what it follows."""

from typing import TYPE_CHECKING

from .output import console

if TYPE_CHECKING:
    from ..analysis import Solution


def fits_of(*solutions: "Solution") -> list[str]:
    """A sentence for each such hook."""
    return list(dict.fromkeys(str(fit) for solution in solutions for fit in solution.fits))


def print_fits(*solutions: "Solution", stderr: bool = False) -> None:
    for sentence in fits_of(*solutions):
        console(stderr=stderr).print(f"\nTested, not proved: {sentence}")
