"""Exact numbers, read from what people write."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational

from .errors import InputError, quote

Exact = int | Fraction
Amount = int | Fraction | Decimal | float | str

LIMIT = 10**15
MAX_ODDS = 10**6

# The exponent is kept short because Fraction would expand 1e999999999.
_DECIMAL = r"\s*([-+]?(?:\d{1,50}(?:\.\d{0,30})?|\.\d{1,30})(?:e[-+]?\d{1,2})?)\s*"
_RATIO = re.compile(rf"{_DECIMAL}(?:(?:[:/]|to){_DECIMAL})?", re.IGNORECASE)


def read_number(given: object, *, percent: bool = False) -> Fraction | None:
    """Read `3:2`, `3/2`, `1.5` or a number. Anything else gives None.

    :param given: Text or a number. A float counts as the decimal that it prints as.
    :param percent: Whether to read `75%` too.

    >>> read_number("3:2"), read_number(0.1), read_number("lots")
    (Fraction(3, 2), Fraction(1, 10), None)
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
    """As `read_number`, with an error for what is no number.

    :param given: Text or a number.
    :param what: What an error calls it, such as "A bet".

    >>> exact("-1.5", "The net")
    Fraction(-3, 2)
    """
    if (number := read_number(given)) is None:
        raise InputError(
            f"{what} is {quote(given)}, but must be a finite number such as 10, 1.5, 3/2 or 3:2, "
            "no more than 10^15 and with at most 30 decimal places."
        )
    return number


def positive(given: object, what: str) -> Fraction:
    """As `exact`, for an amount that must be more than zero.

    :param given: Text or a number.
    :param what: What an error calls it, such as "A bet".

    >>> positive(0, "A bet")
    Traceback (most recent call last):
    cardrules.errors.InputError: A bet is 0, but must be more than zero.
    """
    number = exact(given, what)
    if number <= 0:
        raise InputError(f"{what} is {quote(given)}, but must be more than zero.")
    return number


def whole(given: object, what: str, least: int, most: int) -> int:
    """As `exact`, for a whole number in a range.

    :param given: Text or a number.
    :param what: What an error calls it, such as "The number of decks".
    :param least: The smallest that is accepted.
    :param most: The largest that is accepted.

    >>> whole("6", "The number of decks", 1, 8)
    6
    """
    number = read_number(given)
    if number is not None and number.denominator == 1 and least <= number <= most:
        return int(number)
    raise InputError(
        f"{what} is {quote(given)}, but must be a whole number from {least:,} to {most:,}."
    )


def simplest(amount: Exact) -> Exact:
    """A whole amount as an int, whose arithmetic is many times faster than a Fraction's.

    :param amount: An int or a Fraction.

    >>> simplest(Fraction(4, 2)), simplest(Fraction(1, 2))
    (2, Fraction(1, 2))
    """
    return amount.numerator if amount.denominator == 1 else amount


def ratio(amount: Exact, unit: Exact) -> Exact:
    """How many units an amount is, exactly, and as an int if it is whole.

    :param amount: What is measured.
    :param unit: What it is measured in.

    >>> ratio(20, 10), ratio(15, 10)
    (2, Fraction(3, 2))
    """
    units, rest = divmod(amount, unit)
    return Fraction(amount, unit) if rest else units


def money_text(amount: Exact, *, signed: bool = False) -> str:
    """An amount with nothing rounded: a decimal, or a fraction where no short decimal is exact.

    :param amount: An int or a Fraction.
    :param signed: Whether a gain has a plus sign.

    >>> money_text(Fraction(25, 2), signed=True), money_text(Fraction(10, 3))
    ('+12.5', '10/3')
    """
    size = abs(Fraction(amount))
    millionths, rest = divmod(size * 10**6, 1)
    units, places = divmod(millionths, 10**6)
    digits = str(size) if rest else f"{units}.{places:06}".rstrip("0").rstrip(".")
    if amount < 0:
        return f"-{digits}"
    return f"+{digits}" if signed and amount > 0 else digits


def odds_text(odds: Exact) -> str:
    """Odds as a table shows them.

    :param odds: What is paid to 1.

    >>> odds_text(Fraction(3, 2))
    '3:2'
    """
    return f"{odds.numerator}:{odds.denominator}"
