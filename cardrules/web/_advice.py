"""The solver's hint, fitted to what the player can pay for."""

from collections.abc import Generator
from fractions import Fraction
from typing import TYPE_CHECKING

import attrs

from .. import Action, Hand, View, hookimpl
from .._house_actions import Choice
from ._chips import affordable, affordable_amounts
from ._serializers import Json

if TYPE_CHECKING:
    from ..analysis import Hint, Solution

_Limits = tuple[Fraction, Fraction]

_ROUNDING_ERROR = 1e-9


def advice(solution: "Solution", view: View, balance: Fraction) -> Json:
    """The chart's action, or the best of the rest if the player cannot pay for it.

    Where there is a choice of amounts, `amounts` has the one that the action's value is for.
    """
    hint = solution.hint(view)
    values = dict(hint.values)
    amounts: dict[Choice, Fraction] = {}
    choices = affordable(view, balance)
    can_follow_chart = hint.action in choices
    for action, (_, most) in affordable_amounts(view, balance).items():
        by_amount = _values_by_amount(solution, hint, view, action, most)
        if action == hint.action and hint.amount in by_amount:
            amounts[action] = hint.amount
            can_follow_chart = True
        else:
            amounts[action] = max(by_amount, key=by_amount.__getitem__)
        values[action] = by_amount[amounts[action]]
        choices.append(action)

    best = max(choices, key=values.__getitem__)
    action = hint.action if can_follow_chart else best
    amount = hint.amount if can_follow_chart else amounts.get(action)
    if values[best] - values[action] < _ROUNDING_ERROR:
        best = action
    return {
        "action": action,
        "amount": None if amount is None else str(amount),
        "chart_action": hint.action,
        "best": best,
        "values": values,
        "amounts": {each: str(staked) for each, staked in amounts.items()},
    }


def _values_by_amount(
    solution: "Solution", hint: "Hint", view: View, action: Choice, most_affordable: Fraction
) -> dict[Fraction, float]:
    """An action's value at the most that the player can stake, and at a double's least."""
    least, most = view.amounts[action]
    if action is not Action.DOUBLE:
        # A raise or insurance changes no later play, so its gain is in proportion to its amount.
        declined = hint.values[Action.DECLINE]
        gain = hint.values[action] - declined
        return {most_affordable: declined + gain * float(most_affordable / most)}
    value = hint.amount_values.get(most_affordable)
    if value is None:
        value = _value_of_double(solution, view, most_affordable)
    return {most_affordable: value, least: hint.amount_values[least]}


def _value_of_double(solution: "Solution", view: View, amount: Fraction) -> float:
    """The value of a double for an amount between its limits.

    The amount can change later play, such as whether to rescue, so the value does not lie on the
    line between those at the limits. The game is solved again, with that as the only amount.
    """
    from ..analysis import solve

    assert view.hand is not None
    (seat,) = view.seats
    doubles = _FixedDoubles((*view.hand.raises, amount / seat.bet))
    fixed = solve(solution.game.with_rules(doubles))
    return fixed.values(view.hand, view.upcards, view.hand_count)[Action.DOUBLE]


@attrs.frozen
class _FixedDoubles:
    """A rule that a hand's first doubles add just these amounts, in opening bets."""

    amounts: tuple[Fraction | int, ...]

    # As the outermost wrapper, it has the last word over any rule of the game's own.
    @hookimpl(wrapper=True, tryfirst=True)
    def raise_limits(self, hand: Hand) -> Generator[None, _Limits, _Limits]:
        limits = yield
        if hand.doubled >= len(self.amounts):
            return limits
        amount = Fraction(self.amounts[hand.doubled])
        return amount, amount
