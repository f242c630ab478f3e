"""Chips: what a player may stake, what they can afford, and how an amount is written for them."""

from fractions import Fraction

from .. import Action, InputError, View
from .._house_actions import Choice
from ..amounts import exact, money_text, positive
from ..errors import quote
from ..play._money import is_whole, narrowed

CHIPS = (1, 5, 25, 100, 500)
MIN_BET = CHIPS[0]
MAX_BET = 1_000_000

# Any finer, and a run of odd stakes could make a balance of thousands of digits.
_FINEST = Fraction(1, 100)


def read_bet(text: object, what: str) -> Fraction:
    """A bet or a side bet that is within the table's limits."""
    if not isinstance(text, str):
        raise InputError(f'{what} is {quote(text)}, but must be text, such as "5".')
    bet = positive(text, what)
    if not MIN_BET <= bet <= MAX_BET or not is_whole(bet, _FINEST):
        raise InputError(
            f"{what} is {quote(text)}, but must be from {MIN_BET} to {MAX_BET:,}, "
            "with at most two decimal places."
        )
    return bet


def read_amount(text: str, limits: tuple[Fraction, ...]) -> Fraction:
    """The amount of an action. It may be finer than a bet only to be one of its `limits`."""
    amount = exact(text, "The amount")
    if not is_whole(amount, _FINEST) and amount not in limits:
        raise InputError(f"The amount is {quote(text)}, but must have at most two decimal places.")
    return amount


def affordable(view: View, balance: Fraction) -> list[Choice]:
    """The legal actions that a player can pay for in full."""
    return [action for action in view.legal_actions if view.costs[action] <= balance]


def affordable_amounts(view: View, balance: Fraction) -> dict[Choice, tuple[Fraction, Fraction]]:
    """The least and most that a player can stake, for each action with a choice of amounts."""
    amounts = {}
    for action, (least, most) in view.amounts.items():
        if least == most:
            continue
        least = _least_amount(view, action)
        if view.costs[action] <= balance:
            amounts[action] = (least, most)
        elif least_cost(view, action) <= balance:
            # A raise goes on each of the seat's hands, so it may cost more than its amount.
            funds = most * balance / view.costs[action]
            _, within_means = narrowed(least, most, funds, _FINEST)
            amounts[action] = (least, max(least, Fraction(within_means)))
    return amounts


def least_cost(view: View, action: Choice) -> Fraction:
    """The fewest chips that a legal action takes, if it is not free."""
    cost = view.costs[action]
    if action not in view.amounts:
        return cost
    _, most = view.amounts[action]
    return cost * _least_amount(view, action) / most


def _least_amount(view: View, action: Choice) -> Fraction:
    least, most = view.amounts[action]
    # To raise or insure for nothing is to decline.
    return least if action is Action.DOUBLE else min(_FINEST, most)


def chips_text(amount: Fraction) -> str:
    """An amount for a player to read."""
    text = money_text(amount)
    whole, rest = divmod(amount, 1)
    return f"{whole} {rest}" if whole and "/" in text else text
