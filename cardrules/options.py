"""Options: fields of an attrs plugin that users set by name, in code, files or commands.

An option's domain is the set of values that it accepts. The domain reads a value as people write
it, and writes it back.
"""

from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from . import amounts
from .amounts import MAX_ODDS
from .errors import InputError, quote, suggest

__all__ = ["Option", "choice", "flag", "multiple", "number", "odds", "share"]

_METADATA = "cardrules"
_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")


@attrs.frozen
class Flag:
    """True or false."""

    accepts = "true, false"

    def read(self, given: object, what: str) -> bool:
        word = given.strip().lower() if isinstance(given, str) else quote(given).lower()
        if word not in (*_TRUE_WORDS, *_FALSE_WORDS):
            raise InputError(f"{what} is {quote(given)}, but must be true or false.")
        return word in _TRUE_WORDS

    def write(self, value: bool) -> str:
        return str(value).lower()


@attrs.frozen
class Range:
    """The whole numbers from `least` to `most`, and with `or_zero` also 0."""

    least: int
    most: int
    or_zero: bool = False

    @property
    def accepts(self) -> str:
        span = f"{self.least}-{self.most}"
        return f"0, {span}" if self.or_zero else span

    def read(self, given: object, what: str) -> int:
        if self.or_zero:
            if amounts.read_number(given) == 0:
                return 0
            what += ", if not 0,"
        return amounts.whole(given, what, self.least, self.most)

    def write(self, value: int) -> str:
        return str(value)


@attrs.frozen
class Words:
    """One of `words`, in any case."""

    words: tuple[str, ...]

    @property
    def accepts(self) -> str:
        return ", ".join(str(word).lower() for word in self.words)

    def read(self, given: object, what: str) -> str:
        by_spelling = {str(word).lower(): word for word in self.words}
        spelling = given.strip().lower() if isinstance(given, str) else ""
        if spelling not in by_spelling:
            raise InputError(f"{what} cannot be {quote(given)}. {suggest(given, by_spelling)}")
        return by_spelling[spelling]

    def write(self, value: str) -> str:
        return str(value)


@attrs.frozen
class Odds:
    """Odds above zero, and with `or_zero` also 0."""

    or_zero: bool = False

    accepts = "odds: 3:2, 3/2, 1.5"

    def read(self, given: object, what: str) -> Fraction:
        value = amounts.read_number(given)
        if value is not None and 0 <= value <= MAX_ODDS and (value or self.or_zero):
            return value
        least = "zero or more" if self.or_zero else "more than zero"
        raise InputError(
            f"{what} is {quote(given)}, but must be odds such as 3:2, 3/2 or 1.5, {least} "
            f"and at most {MAX_ODDS:,}:1."
        )

    def write(self, value: Fraction) -> str:
        return amounts.odds_text(value)


@attrs.frozen
class Share:
    """A fraction from 0 to `most`."""

    most: int = 1

    @property
    def accepts(self) -> str:
        return f"0-{self.most}: 3/4, 0.75"

    def read(self, given: object, what: str) -> Fraction:
        value = amounts.read_number(given, percent=True)
        if value is not None and 0 <= value <= self.most:
            return value
        raise InputError(
            f"{what} is {quote(given)}, but must be from 0 to {self.most}, such as 3/4 or 75%."
        )

    def write(self, value: Fraction) -> str:
        return str(value)


Domain = Flag | Range | Words | Odds | Share


class Option(NamedTuple):
    """One option of a plugin.

    >>> from cardrules import load
    >>> option = load("blackjack").options["natural_pays"]
    >>> option.value, option.text
    (Fraction(3, 2), '3:2')
    """

    name: str
    """What users set it by."""
    value: Any
    """Its present value."""
    text: str
    """Its value as a user would write it."""
    accepts: str
    """The values that it accepts, in words."""
    help: str
    """What it means."""
    domain: Domain
    """Reads and writes its values.

    :meta private:
    """
    default: Any
    """Its value unless one is given, or None if one must be."""


def flag(help: str, default: object = attrs.NOTHING) -> Any:
    """An option that is true or false.

    :param help: What the option means, in a sentence.
    :param default: Its value unless one is given. Without a default, one must be.

    >>> @attrs.frozen
    ... class Bonus:
    ...     after_split: bool = flag("A split hand may win it.", default=False)
    >>> Bonus(after_split="yes")
    Bonus(after_split=True)
    """
    return _declare(Flag(), help, default)


def number(
    help: str, least: int, most: int, default: object = attrs.NOTHING, *, or_zero: bool = False
) -> Any:
    """An option that is a whole number in a range.

    :param help: What the option means, in a sentence.
    :param least: The smallest that it may be.
    :param most: The largest that it may be.
    :param default: Its value unless one is given. Without a default, one must be.
    :param or_zero: Whether it may also be 0, to switch a rule off.

    >>> @attrs.frozen
    ... class Bonus:
    ...     size: int = number("Cards that win it.", 3, 9, default=5)
    >>> Bonus(size="7")
    Bonus(size=7)
    """
    return _declare(Range(least, most, or_zero), help, default)


def choice(help: str, *choices: str, default: object = attrs.NOTHING) -> Any:
    """An option that is one of some words.

    :param help: What the option means, in a sentence.
    :param choices: The words, which may be the members of a StrEnum.
    :param default: Its value unless one is given. Without a default, one must be.

    >>> @attrs.frozen
    ... class Bonus:
    ...     color: str = choice("The color that wins it.", "red", "black")
    >>> Bonus(color="Red")
    Bonus(color='red')
    """
    return _declare(Words(choices), help, default)


def odds(help: str, default: object = attrs.NOTHING, *, or_zero: bool = False) -> Any:
    """An option that is odds above 0, written `3:2`, `3/2` or `1.5`.

    :param help: What the option means, in a sentence.
    :param default: Its value unless one is given. Without a default, one must be.
    :param or_zero: Whether the odds may be 0.

    >>> @attrs.frozen
    ... class Bonus:
    ...     pays: Fraction = odds("What it pays.", default=2)
    >>> Bonus(pays="6:5")
    Bonus(pays=Fraction(6, 5))
    """
    return _declare(Odds(or_zero), help, default)


def share(help: str, default: object = attrs.NOTHING) -> Any:
    """An option that is a fraction from 0 to 1.

    :param help: What the option means, in a sentence.
    :param default: Its value unless one is given. Without a default, one must be.

    >>> @attrs.frozen
    ... class Rebate:
    ...     returned: Fraction = share("The part of a loss that is given back.")
    >>> Rebate(returned="10%")
    Rebate(returned=Fraction(1, 10))
    """
    return _declare(Share(), help, default)


def multiple(help: str, most: int, default: object = attrs.NOTHING) -> Any:
    """An option that is a multiple of a bet, whole or not, from 0 to `most`.

    :param help: What the option means, in a sentence.
    :param most: The largest that it may be.
    :param default: Its value unless one is given. Without a default, one must be.

    >>> @attrs.frozen
    ... class BigDouble:
    ...     adds: Fraction = multiple("The most that a double adds.", 10, default=1)
    >>> BigDouble(adds=2.5)
    BigDouble(adds=Fraction(5, 2))
    """
    return _declare(Share(most), help, default)


def _declare(domain: Domain, help: str, default: object) -> Any:
    def read(given: object, field: Any) -> object:
        return domain.read(given, f"The option {field.name}")

    converter: Any = attrs.Converter(read, takes_field=True)
    return attrs.field(default=default, converter=converter, metadata={_METADATA: (domain, help)})


def option_fields(kind: object) -> list["attrs.Attribute[Any]"]:
    """The fields of a class that are options."""
    fields = getattr(kind, "__attrs_attrs__", ())
    return [field for field in fields if _METADATA in field.metadata]


def options_of(plugin: object) -> dict[str, Option]:
    """The options that a plugin declares."""
    found = {}
    for field in option_fields(type(plugin)):
        domain, help = field.metadata[_METADATA]
        value = getattr(plugin, field.name)
        default = None
        if field.default is not attrs.NOTHING and type(field.default) is not attrs.Factory:
            default = domain.read(field.default, f"The default of {field.name}")
        text = domain.write(value)
        found[field.name] = Option(field.name, value, text, domain.accepts, help, domain, default)
    return found
