"""What a hint holds, and the values of an offer's two answers."""

from fractions import Fraction
from typing import TypeVar

import attrs

from .._hooks import Action
from .._house_actions import Choice
from .._solver import Evaluation
from .._solver.kernels import EQUAL
from .._strategy.offers import Offer, deal_of
from ..play._view import View

_Key = TypeVar("_Key")


@attrs.frozen
class Hint:
    """The chart's `action`, the `best` one for these very cards, and each legal action's value.

    :meth:`Solution.hint` gives one.

    >>> from cardrules import Table, load, solve
    >>> game = load("blackjack")
    >>> hint = solve(game).hint(Table(game, stack="6 6 5 K").deal(10).view())
    >>> print(hint.action, hint.amount, round(hint.values["double"], 2))
    double 10 0.68
    """

    action: Choice
    """What basic strategy does: an :class:`Action`, or the name of a house action. A chart has no
    row for a hand that doubled by an amount between the limits, so there it is the best action."""
    best: Choice
    """The action with the highest value. A tie goes to the chart's action, or else to the first."""
    values: dict[Choice, float]
    """What each legal action wins on average, in opening bets, and at its best amount if it takes
    one. A raise's value is in the bets that the seat has up before it."""
    amount: Fraction | None = None
    """The money to add with `action`, if it is a double or a raise."""
    best_amount: Fraction | None = None
    """The money to add with `best`, if it is a double or a raise."""
    amount_values: dict[Fraction, float] = attrs.field(factory=dict)
    """The value of a legal double or raise, by the most that it may add and by the least."""


def best_of(values: dict[_Key, float], preferred: _Key | None = None) -> _Key:
    """Rounding noise never breaks a tie: it goes to the preferred choice, or else to the first."""
    highest = max(values.values())
    tied = [choice for choice, value in values.items() if value >= highest - EQUAL]
    return preferred if preferred is not None and preferred in tied else tied[0]


def offer_values(best: Evaluation, offer: Offer, view: View) -> dict[Choice, float]:
    """The values of declining the offer that a view shows, and of taking all of it.

    An early surrender's are for one hand, and the others' for all of the seat's.
    """
    assert isinstance(view.seat, int)
    assert view.hand is not None
    model = best.model
    players = model.tables.players
    deal = best.deals.deal
    seat = view.seats[view.seat]
    up, first, second = deal_of(best.deals, view.upcards, seat.hands)
    if offer.action is Action.SURRENDER:
        node = players.find(view.hand, 1)
        return {
            Action.DECLINE: float(best.staying[up, node]),
            offer.action: float(best.leaving[node]),
        }

    # The chance of a dealer's natural goes by all the cards that the seat was dealt.
    own = best.deals.nodes[-1].item(first)
    others = tuple(sorted(best.deals.sequences[second].tolist())) if deal.hands == 2 else ()
    if offer.action is Action.INSURE:
        insuring = model.at_the_peek([others]).insuring[up, 0, players.openings.searchsorted(own)]
        hands_left = float(view.amounts[offer.action][1] / seat.bet) / model.insurance_stakes[up]
        return {Action.DECLINE: 0.0, offer.action: float(insuring * hands_left)}
    alive = model.alive_beside(up, own, others) if offer.place > deal.peek else 1.0
    by_deal = best.deal.offers[offer.place, seat.hands[0].switched]
    declined, taken = (float(each[up, first, second] / alive) for each in by_deal)
    if offer.action is Action.RAISE:
        # A seat that is short of money may add less than the deal allows.
        taken = declined * float(1 + view.amounts[offer.action][1] / seat.bet)
    return {Action.DECLINE: declined, offer.action: taken}
