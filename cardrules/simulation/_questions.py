"""Reading what a result is asked about: a bankroll, a trip, a risk or a spread."""

import re
from fractions import Fraction

from ..amounts import LIMIT, Amount, positive, read_number, whole
from ..analysis._counting import MAX_BET
from ..errors import InputError, quote

_FROM_TO = re.compile(r"\s*([\d.]+)\s*(?:-|:|to)\s*([\d.]+)\s*")


def read_bankroll(given: Amount) -> Fraction:
    """A bankroll, in units."""
    return positive(given, "The bankroll")


def read_trip(given: Amount | None) -> int | None:
    """The rounds in a trip, or None for endless play."""
    return None if given is None else whole(given, "A trip's number of rounds", 1, LIMIT)


def read_risk(given: Amount) -> float:
    """A chance of ruin."""
    risk = read_number(given, percent=True)
    if risk is None or not 0 < risk < 1:
        raise InputError(f"The risk is {quote(given)}, but must be between 0 and 1: 5% or 0.05.")
    return float(risk)


def read_spread(given: Amount) -> Fraction:
    """The top bet over the bottom one, as a number or as counters write it."""
    ends = _FROM_TO.fullmatch(given) if isinstance(given, str) else None
    spread = read_number(f"{ends[2]}/{ends[1]}" if ends else given)
    if spread is None or not 1 <= spread <= MAX_BET:
        raise InputError(
            f"The spread is {quote(given)}, but must be from 1 to {MAX_BET:,}: the top bet, where "
            "the bottom one is 1."
        )
    return spread
