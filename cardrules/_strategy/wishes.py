"""Strategies written as functions, and what their answers mean.

A strategy function takes a hand and the up-cards. It answers with a *wish*, or with several in
order of preference. A wish is an action, with the amount to add if it is a double or a raise.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from .._hands import Hand
from .._hooks import Action, Upcards
from ..amounts import Amount, money_text, read_number
from ..errors import InputError, quote

_Choice = Action | str | tuple[Action | str, Amount]
Function = Callable[[Hand, Upcards], _Choice | Sequence[_Choice]]

_ACTIONS = {action.value: action for action in Action}
_TAKE_AMOUNTS = (Action.DOUBLE, Action.RAISE)


class Wish(NamedTuple):
    """An action that a strategy would like to take.

    >>> print(Wish(Action.DOUBLE, Fraction(1, 2)))
    double:0.5
    """

    action: Action
    amount: Fraction | None = None
    """In opening bets, or None for the most that is allowed."""

    def __str__(self) -> str:
        if self.amount is None:
            return self.action.value
        return f"{self.action}:{money_text(self.amount)}"


Wishes = tuple[Wish, ...] | str
"""In order of preference, or else what went wrong in the function. That is an error only if play
reaches the hand."""


def wishes_of(function: Function, hand: Hand, upcards: Upcards) -> Wishes:
    """Ask a strategy function about a hand.

    >>> print(*wishes_of(lambda hand, upcards: [("double", 1), "hit"], Hand("6 5"), ()))
    double:1 hit
    """
    try:
        answer = function(hand, upcards)
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    if wish := _read_wish(answer):
        return (wish,)
    if isinstance(answer, list | tuple):
        wishes = tuple(filter(None, map(_read_wish, answer)))
        if len(wishes) == len(answer):
            return wishes
    return f"answered {quote(answer)}"


def _read_wish(given: object) -> Wish | None:
    if isinstance(given, str):
        if given in _ACTIONS:
            return Wish(_ACTIONS[given])
        given = given.split(":", 1)
    match given:
        case [str(name), number] if name in _TAKE_AMOUNTS:
            amount = read_number(number)
            if name == Action.RAISE and amount == 0:
                return Wish(Action.DECLINE)
            if amount is not None and amount >= 0:
                return Wish(_ACTIONS[name], amount)
    return None


def granted(wishes: Wishes, legal: Sequence[Action]) -> Wish | None:
    """The first wish that is legal, if any.

    An offer, such as a first-card raise or early surrender, is taken only as a first wish. A wish
    to insure is no part of that order: see `insures`.

    >>> print(granted((Wish(Action.DOUBLE), Wish(Action.HIT)), (Action.HIT, Action.STAND)))
    hit
    """
    if isinstance(wishes, str):
        return None
    if Action.DECLINE in legal:
        first = _first_but(Action.INSURE, wishes)
        return first if first.action in legal else Wish(Action.DECLINE)
    return next((wish for wish in wishes if wish.action in legal), None)


def insures(wishes: Wishes) -> bool:
    """Whether insurance is the first wish, or follows only a surrender, which is offered before it.

    Even a natural is offered insurance. A function need not know that hand, so a failure declines.
    """
    if isinstance(wishes, str):
        return False
    return _first_but(Action.SURRENDER, wishes).action is Action.INSURE


def _first_but(action: Action, wishes: tuple[Wish, ...]) -> Wish:
    return next((wish for wish in wishes if wish.action is not action), Wish(Action.DECLINE))


def complaint(wishes: Wishes, hand: Hand, upcards: Upcards, legal: Sequence[Action]) -> InputError:
    """The error for a hand at which no wish can be granted.

    >>> print(complaint((Wish(Action.STAND),), Hand("6 5"), (), [Action.HIT]))
    For ... the strategy chose stand, where it may hit. It can answer with several...
    """
    if isinstance(wishes, str):
        what = wishes
        advice = (
            "It takes (hand, upcards), and answers with an Action. A double or a raise may have "
            "an amount, in opening bets: (Action.DOUBLE, 0.5)."
        )
    else:
        what = f"chose {' or '.join(map(str, wishes)) or 'nothing'}"
        advice = "It can answer with several, in order of preference: (Action.DOUBLE, Action.HIT)."
    place = _place(hand, upcards)
    return InputError(f"{place} the strategy {what}, where it may {', '.join(legal)}. {advice}")


def out_of_range(
    wish: Wish, hand: Hand, upcards: Upcards, least: Fraction | int, most: Fraction | int
) -> InputError:
    """The error for an amount that the game does not allow.

    >>> print(out_of_range(Wish(Action.DOUBLE, Fraction(3)), Hand("6 5"), (), 1, 2))
    For ... the strategy chose double:3, where it may add from 1 to 2 opening bets.
    """
    return InputError(
        f"{_place(hand, upcards)} the strategy chose {wish}, where it may add from "
        f"{money_text(least)} to {money_text(most)} opening bets."
    )


def _place(hand: Hand, upcards: Upcards) -> str:
    if not upcards:
        return f"For {hand!r}"
    return f"For {hand!r} against {' '.join(map(str, upcards))}"
