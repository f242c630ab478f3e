"""Naming the hooks that the solver tested, and did not prove, to turn on what it follows."""

from typing import TYPE_CHECKING

from .output import console

if TYPE_CHECKING:
    from ..analysis import Solution


def fits_of(*results: "Solution") -> list[str]:
    """A sentence for each such hook."""
    return list(dict.fromkeys(str(fit) for result in results for fit in result.fits))


def print_fits(*results: "Solution", stderr: bool = False) -> None:
    for sentence in fits_of(*results):
        console(stderr=stderr).print(f"\nTested, not proved: {sentence}")
