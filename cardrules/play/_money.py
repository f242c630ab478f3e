"""The arithmetic of whole chips and limited funds. A `chip` or `funds` of None sets no limit."""

import functools
from fractions import Fraction

from ..amounts import Exact, simplest

_whole_fraction = functools.lru_cache(maxsize=1024)(Fraction)


def as_fraction(amount: Exact) -> Fraction:
    """An amount as users are given it."""
    # Making a Fraction takes a twentieth of a round's time, and most whole amounts recur.
    return _whole_fraction(amount) if isinstance(amount, int) else amount


def round_down(amount: Exact, chip: Exact | None) -> Exact:
    """An amount in whole chips. A loss is below 0, so it grows, as its refund shrinks."""
    return amount if chip is None else simplest(amount - amount % chip)


def is_whole(amount: Exact, chip: Exact | None) -> bool:
    """Whether an amount can be put up in chips."""
    return chip is None or not amount % chip


def narrowed(
    least: Exact, most: Exact, funds: Exact | None, chip: Exact | None
) -> tuple[Exact, Exact]:
    """The part of a range that can be paid. If none can, its least is over its most."""
    if funds is not None:
        most = min(most, funds)
    return -round_down(-least, chip), round_down(most, chip)


def shortfall(net: Exact, funds: Exact | None) -> Exact:
    """How much of a loss cannot be paid, and so is waived."""
    return 0 if funds is None else max(0, -net - funds)
