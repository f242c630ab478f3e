"""Exact numbers, read from what people write."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational

from .errors import InputError, quote

Exact = int | Fraction
Amount = int | Fraction | Decimal | float | str

LIMIT = 10**15

# The exponent is kept short because Fraction would expand 1e999999999.
_DECIMAL = r"\s*([-+]?(?:\d{1,50}(?:\.\d{0,30})?|\.\d{1,30})(?:e[-+]?\d{1,2})?)\s*"
_RATIO = re.compile(rf"{_DECIMAL}(?:(?:[:/]|to){_DECIMAL})?", re.IGNORECASE)


def read_number(given: object, *, percent: bool = False) -> Fraction | None:
    """Read `3:2`, `3/2`, `1.5`, a number or, with `percent`, `75%`. Anything else gives None.

    A float counts as the decimal that it prints as.
    """
    if percent and isinstance(given, str):
        given = given.replace("%", "/100")
    number = None
    if isinstance(given, Rational) and not isinstance(given, bool):
        number = Fraction(int(given.numerator), int(given.denominator))
    elif isinstance(given, str | float | Decimal) and (match := _RATIO.fullmatch(str(given))):
        divisor = Fraction(match[2] or 1)
        number = Fraction(match[1]) / divisor if divisor else None
    if number is None or abs(number) > LIMIT or number.denominator > LIMIT**2:
        return None
    return number


def exact(given: object, what: str) -> Fraction:
    """As `read_number`, with an error for what is no number."""
    if (number := read_number(given)) is None:
        raise InputError(
            f"{what} is {quote(given)}, but must be a finite number such as 10, 1.5, 3/2 or 3:2, "
            "no more than 10^15 and with at most 30 decimal places."
        )
    return number


def positive(given: object, what: str) -> Fraction:
    """As `exact`, for an amount that must be more than zero."""
    number = exact(given, what)
    if number <= 0:
        raise InputError(f"{what} is {quote(given)}, but must be more than zero.")
    return number


def whole(given: object, what: str, least: int, most: int) -> int:
    """As `exact`, for a whole number in a range."""
    number = read_number(given)
    if number is not None and number.denominator == 1 and least <= number <= most:
        return int(number)
    raise InputError(
        f"{what} is {quote(given)}, but must be a whole number from {least:,} to {most:,}."
    )


def money_text(amount: Exact, *, signed: bool = False) -> str:
    """An amount with nothing rounded: `12.5`, or `10/3` where no short decimal is exact."""
    size = abs(Fraction(amount))
    millionths, rest = divmod(size * 10**6, 1)
    units, places = divmod(millionths, 10**6)
    digits = str(size) if rest else f"{units}.{places:06}".rstrip("0").rstrip(".")
    return ("-" if amount < 0 else "+" * (signed and amount > 0)) + digits


def odds_text(odds: Exact) -> str:
    """Odds as a table shows them: `3:2`."""
    return f"{odds.numerator}:{odds.denominator}"
