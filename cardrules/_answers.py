"""The types that hooks answer with, and the tests that an answer must pass."""

import enum
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from ._cards import Card
from ._house_actions import HouseAction
from ._side_bets import SideBet
from .amounts import MAX_ODDS, Exact, positive
from .deal import Step
from .errors import InputError, quote

MAX_DECK_SIZE = 104


class Action(enum.StrEnum):
    """What a player can choose.

    >>> Action("hit")
    <Action.HIT: 'hit'>
    """

    HIT = enum.auto()
    """Take a card."""
    STAND = enum.auto()
    """Take no more cards."""
    DOUBLE = enum.auto()
    """Add to the bet, and take one card."""
    SPLIT = enum.auto()
    """Make two cards into two hands, each with its own bet."""
    SURRENDER = enum.auto()
    """Give the hand up, for a part of its stake."""
    INSURE = enum.auto()
    """Bet that the dealer has a natural."""
    DECLINE = enum.auto()
    """Turn down an offer of a raise, an early surrender, insurance or a switch."""
    RAISE = enum.auto()
    """Add to the bet during the deal."""
    REDRAW = enum.auto()
    """Swap the hand's cards for new ones."""
    SWITCH = enum.auto()
    """Exchange the last cards that a seat's two hands were dealt."""


class Outcome(enum.StrEnum):
    """How a hand came out for the player.

    >>> print(Outcome.PUSH)
    push
    """

    WIN = enum.auto()
    """The hand is paid."""
    PUSH = enum.auto()
    """The stake goes back."""
    LOSE = enum.auto()
    """The hand loses."""


class Tier(enum.IntEnum):
    """Any hand of a higher tier beats any hand of a lower one.

    >>> Tier.NATURAL > Tier.TRICK > Tier.POINTS > Tier.BUST
    True
    """

    BUST = 0
    """Over the target."""
    POINTS = 1
    """An ordinary hand, which ranks by its total."""
    TRICK = 2
    """A hand that `is_card_trick` names, such as five cards."""
    NATURAL = 3
    """A hand that `is_natural` names, such as an ace and a ten."""


class HiddenCards(enum.StrEnum):
    """Which of the dealer's first two cards the players see before they play.

    >>> print(HiddenCards.NO_HOLE_CARD)
    no-hole-card
    """

    HOLE_CARD = "hole-card"
    """One is face up, and one face down."""
    NO_HOLE_CARD = "no-hole-card"
    """One is face up. The second is dealt after the players have played."""
    BOTH_HIDDEN = "both-hidden"
    """Both are face down."""
    BOTH_SHOWN = "both-shown"
    """Both are face up."""


class Staker(enum.StrEnum):
    """Whose money pays for a double or a split.

    >>> print(Staker.HOUSE)
    house
    """

    PLAYER = enum.auto()
    """The player's own."""
    HOUSE = enum.auto()
    """The house's: the player can win with it, but does not lose it."""


def _flag(_: object, field: "attrs.Attribute[bool]", value: object) -> None:
    if not isinstance(value, bool):
        raise InputError(f"SplitAces' {field.name} is {quote(value)}, but must be True or False.")


@attrs.frozen
class SplitAces:
    """What a hand made by splitting aces may do, and whether its ace and ten is a natural.

    Each only limits what other hooks allow.

    :param resplit: Whether it may split again.
    :param hit: Whether it may hit.
    :param double: Whether it may double.
    :param natural: Whether it can be a natural.

    >>> SplitAces(resplit=True)
    SplitAces(resplit=True, hit=False, double=False, natural=False)
    """

    resplit: bool = attrs.field(default=False, validator=_flag)
    hit: bool = attrs.field(default=False, validator=_flag)
    double: bool = attrs.field(default=False, validator=_flag)
    natural: bool = attrs.field(default=False, validator=_flag)


def _term(given: Exact) -> Fraction:
    return positive(given, "A term of insurance")


@attrs.frozen
class Insurance:
    """A side bet that the dealer has a natural.

    :param stake: The most that a seat may put up, in opening bets.
    :param pays: The odds that it pays, to 1.

    >>> Insurance(stake=Fraction(1, 2), pays=2).net(won=True)
    Fraction(1, 1)
    """

    stake: Fraction = attrs.field(converter=_term)
    pays: Fraction = attrs.field(converter=_term)

    def net(self, won: bool) -> Fraction:
        """What the full stake gains or loses, in opening bets.

        :param won: Whether the dealer has a natural.
        """
        return self.stake * self.pays if won else -self.stake


class Accepted(NamedTuple):
    """The answers that a hook accepts: in words, and as a test."""

    description: str
    test: Callable[[Any], bool]


def instance_of(kind: type, description: str) -> Accepted:
    """Any answer of this type."""
    return Accepted(description, lambda answer: isinstance(answer, kind))


def whole_number(least: int, most: int) -> Accepted:
    """An int in a range."""
    return Accepted(
        f"an int from {least} to {most:,}",
        lambda answer: type(answer) is int and least <= answer <= most,
    )


def _is_amount(answer: object, most: int) -> bool:
    if type(answer) is int:
        return 0 <= answer <= most
    if isinstance(answer, bool) or not isinstance(answer, int | Fraction):
        return False
    # Comparing a Fraction itself takes longer than most hooks do.
    return 0 <= answer.numerator <= most * answer.denominator


def amount(what: str, most: int = MAX_ODDS) -> Accepted:
    """An exact number from 0 to `most`."""
    return Accepted(
        f"{what}: an int or a Fraction from 0 to {most:,}, such as Fraction(3, 4)",
        lambda answer: _is_amount(answer, most),
    )


def _is_list_of(kind: Any, answer: object) -> bool:
    return isinstance(answer, list | tuple) and all(isinstance(each, kind) for each in answer)


def _are_limits(answer: object) -> bool:
    if not isinstance(answer, list | tuple) or len(answer) != 2:
        return False
    least, most = answer
    if not (_is_amount(least, MAX_ODDS) and _is_amount(most, MAX_ODDS)):
        return False
    return bool(least <= most and most > 0)


BOOL = instance_of(bool, "True or False")
OUTCOME = instance_of(Outcome, "Outcome.WIN, Outcome.PUSH or Outcome.LOSE")
OPENING_BETS = amount("a number of opening bets")
WORD = Accepted("some text", lambda answer: isinstance(answer, str) and bool(answer.strip()))
DECK = Accepted(
    f"a list or tuple of 1 to {MAX_DECK_SIZE} Cards, as parse_cards gives",
    lambda answer: _is_list_of(Card, answer) and 0 < len(answer) <= MAX_DECK_SIZE,
)
INSURANCE = Accepted(
    "an Insurance or False", lambda answer: answer is False or isinstance(answer, Insurance)
)
LIMITS = Accepted(
    f"(least, most) in opening bets: ints or Fractions from 0 to {MAX_ODDS:,}, in that order, "
    "and not both 0",
    _are_limits,
)
STEPS = Accepted(
    "a list of steps from cardrules.deal, such as [ToSeats(), ToDealer(), ToSeats(), ToDealer()]",
    lambda answer: _is_list_of(Step, answer),
)
HOUSE_ACTIONS = Accepted("a list of HouseActions", lambda answer: _is_list_of(HouseAction, answer))
SIDE_BETS = Accepted("a list of SideBets", lambda answer: _is_list_of(SideBet, answer))
