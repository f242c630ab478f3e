"""Options: fields of an attrs plugin that users set by name, in code, files or commands."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from . import amounts
from .answers import MAX_ODDS
from .errors import InputError, quote, suggest

_METADATA = "cardrules"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


class Option(NamedTuple):
    """One option of a plugin. `text` is its value as a user would write it."""

    name: str
    value: Any
    text: str
    accepts: str
    help: str


def _declare(
    read: Callable[[object, str], Any],
    accepts: str,
    help: str,
    default: object,
    write: Callable[[Any], str] = str,
) -> Any:
    converter: Any = attrs.Converter(
        lambda given, field: read(given, f"The option {field.name}"), takes_field=True
    )
    metadata = {_METADATA: (write, accepts, help)}
    return attrs.field(default=default, converter=converter, metadata=metadata)


def flag(help: str, default: object = attrs.NOTHING) -> Any:
    """An option that is true or false."""

    def read(given: object, what: str) -> bool:
        word = given.strip().lower() if isinstance(given, str) else quote(given).lower()
        if word not in _TRUTH:
            raise InputError(f"{what} is {quote(given)}, but must be true or false.")
        return _TRUTH[word]

    return _declare(read, "true, false", help, default, lambda value: str(value).lower())


def number(
    help: str, least: int, most: int, default: object = attrs.NOTHING, *, or_zero: bool = False
) -> Any:
    """An option that is a whole number in a range, or with `or_zero` 0 to switch it off."""

    def read(given: object, what: str) -> int:
        if or_zero and given is not False and given in (0, "0"):
            return 0
        return amounts.whole(given, what + ", if not 0," * or_zero, least, most)

    return _declare(read, "0, " * or_zero + f"{least}-{most}", help, default)


def choice(help: str, *choices: str, default: object = attrs.NOTHING) -> Any:
    """An option that is one of some words, which may be the members of a StrEnum."""
    by_word = {str(word).lower(): word for word in choices}

    def read(given: object, what: str) -> str:
        word = given.strip().lower() if isinstance(given, str) else ""
        if word not in by_word:
            raise InputError(f"{what} cannot be {quote(given)}. {suggest(given, by_word)}")
        return by_word[word]

    return _declare(read, ", ".join(by_word), help, default)


def odds(help: str, default: object = attrs.NOTHING) -> Any:
    """An option that is odds, written `3:2`, `3/2` or `1.5`."""

    def read(given: object, what: str) -> Fraction:
        value = amounts.read_number(given)
        if value is not None and 0 < value <= MAX_ODDS:
            return value
        raise InputError(
            f"{what} is {quote(given)}, but must be odds such as 3:2, 3/2 or 1.5, more than zero "
            f"and at most {MAX_ODDS:,}:1."
        )

    return _declare(read, "odds: 3:2, 3/2, 1.5", help, default, amounts.odds_text)


def share(help: str, default: object = attrs.NOTHING) -> Any:
    """An option that is a fraction from 0 to 1."""

    def read(given: object, what: str) -> Fraction:
        value = amounts.read_number(given, percent=True)
        if value is not None and 0 <= value <= 1:
            return value
        raise InputError(f"{what} is {quote(given)}, but must be from 0 to 1, such as 3/4 or 75%.")

    return _declare(read, "0-1: 3/4, 0.75", help, default)


def options_of(plugin: object) -> dict[str, Option]:
    """The options that a plugin declares."""
    found = {}
    for field in getattr(type(plugin), "__attrs_attrs__", ()):
        if _METADATA in field.metadata:
            write, accepts, help = field.metadata[_METADATA]
            value = getattr(plugin, field.name)
            found[field.name] = Option(field.name, value, write(value), accepts, help)
    return found
