"""Side bets: a function that names a line of a pay table."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import attrs

from ._calls import arguments_taken, describe_failure, format_arguments
from ._deal_order import MAX_SEAT_CARDS
from .amounts import MAX_ODDS, Amount, read_number, whole
from .errors import InputError, PluginError, quote, suggest

ARGUMENTS = ("hand", "upcards", "dealer_natural", "dealer")
"""What a side bet's function may take, in the order that the players come to know it."""

_LOSS = Fraction(-1)


def _is_label(text: object) -> bool:
    return isinstance(text, str) and text.isprintable() and bool(text.strip())


@attrs.frozen(init=False)
class SideBet:
    """A bet on the cards, beside the bet on the hand.

    :param name: What players call it: one line of text, with no `=`.
    :param function: Names the line of `pays` that the cards win, or answers None for a loss. It
        takes any of `hand` (the seat's first hand, as dealt), `upcards`, `dealer_natural` and
        `dealer` (the finished hand).
    :param pays: Each line's odds to 1. Odds of 0 return the stake.
    :param cards: How many cards the function expects `hand` to have, if it depends on that. A game
        that deals another number refuses the bet.

    >>> from cardrules import Hand
    >>> bet = SideBet("pair", lambda hand: "pair" if hand.same_rank else None, {"pair": 11})
    >>> bet.line(hand=Hand("8 8")), bet.net("pair"), bet.net(None)
    ('pair', Fraction(11, 1), Fraction(-1, 1))
    """

    name: str
    function: Callable[..., str | None]
    pays: Mapping[str, Fraction] = attrs.field(hash=False)
    arguments: tuple[str, ...] = attrs.field(repr=False)
    """The parameters that the function declares."""
    cards: int | None = attrs.field(repr=False)

    def __init__(
        self,
        name: str,
        function: Callable[..., str | None],
        pays: Mapping[str, Amount],
        *,
        cards: int | None = None,
    ) -> None:
        if not _is_label(name) or "=" in name or name != name.strip():
            raise InputError(
                f"A side bet's name is {quote(name)}, but must be one line of text, with no '=' "
                "and no space at either end."
            )
        if cards is not None:
            cards = whole(cards, f"The number of cards for the side bet {name}", 1, MAX_SEAT_CARDS)
        table = _read_pays(name, pays)
        self.__attrs_init__(name, function, table, _arguments(name, function), cards)

    def line(self, **cards: Any) -> str | None:
        """The line that these cards win, if any.

        :param cards: The function's arguments, by name. Those that it does not take are ignored.
        """
        given = {name: cards[name] for name in self.arguments}
        try:
            line = self.function(**given)
        except (Exception, SystemExit) as error:
            raise self._fault(given, describe_failure(error, self.function)) from error
        if line is None or (isinstance(line, str) and line in self.pays):
            return line
        what = quote(line) if isinstance(line, str | int) else f"a {type(line).__name__}"
        raise self._fault(
            given,
            f"answered {what}, which is not in its pay table. Answer None for a loss, or a line. "
            f"{suggest(line, self.pays)}",
        )

    def net(self, line: str | None) -> Fraction:
        """What a stake of 1 wins on a line, or loses on none.

        :param line: A line of the pay table, or None for a loss.
        """
        return _LOSS if line is None else self.pays[line]

    def _fault(self, given: dict[str, Any], problem: str) -> PluginError:
        message = f"The side bet {self.name}({format_arguments(given)}) {problem}"
        return PluginError(message, self.name, "side_bets", tuple(given.values()))


def unreached_line(name: str, line: str) -> str:
    """The warning for a line that no cards win, which is often a slip in the bet's function.

    :param name: the side bet's name.
    :param line: the line of its pay table.
    """
    return f"The side bet {name} has the line {line!r} in its pay table, but no cards reach it."


def _read_pays(name: str, pays: Mapping[str, Amount]) -> dict[str, Fraction]:
    if not isinstance(pays, Mapping) or not pays or not all(map(_is_label, pays)):
        raise InputError(
            f"The pay table of the side bet {name} is {quote(pays)}, but must give each line's "
            "name and odds, such as {'pair': 11}."
        )
    table = {}
    for line, given in pays.items():
        odds = read_number(given)
        if odds is None or not 0 <= odds <= MAX_ODDS:
            raise InputError(
                f"The side bet {name} pays {quote(given)} on {quote(line)}, but must pay odds "
                f"from 0 to {MAX_ODDS:,}, such as 25 or '3:2'."
            )
        table[line] = odds
    return table


def _arguments(name: str, function: Callable[..., str | None]) -> tuple[str, ...]:
    if not callable(function):
        raise InputError(f"The side bet {name} needs a function, but was given {quote(function)}.")
    return arguments_taken(function, ARGUMENTS, f"The function of the side bet {name}")
