"""The steps of a deal, which the hook `deal_order` lists.

>>> from cardrules import Table, hookimpl, load
>>> @hookimpl
... def deal_order():
...     return [ToDealer(), Raise(1), ToSeats(), ToSeats(), ToDealer()]
>>> round = Table(load("blackjack").with_rules(deal_order), stack="6 5 6 K").deal(10)
>>> print(*round.upcards, *round.legal_actions)
6S decline raise
"""

from fractions import Fraction

import attrs

from .amounts import MAX_ODDS, Amount, positive
from .errors import InputError

__all__ = ["Peek", "Raise", "Step", "Switch", "ToDealer", "ToSeats"]


@attrs.frozen
class ToSeats:
    """Gives a card to each hand of each seat, in order. A deal has one to four of these.

    >>> ToSeats()
    ToSeats()
    """


@attrs.frozen
class ToDealer:
    """Gives the dealer a card. A deal has one or two, and `hidden_card_policy` says which show.

    >>> ToDealer()
    ToDealer()
    """


def _most(given: Amount) -> Fraction:
    most = positive(given, "The most that a Raise may add")
    if most > MAX_ODDS:
        raise InputError(f"A Raise may add at most {MAX_ODDS:,} times the bet, not {most}.")
    return most


@attrs.frozen
class Raise:
    """Lets each seat add to its bet. The raised bet is its opening bet from then on.

    :param most: The most that it may add, as a multiple of its bet.

    >>> Raise("1/2").most
    Fraction(1, 2)
    """

    most: Fraction = attrs.field(converter=_most)


@attrs.frozen
class Peek:
    """Early surrender, insurance and the peek. It follows the last card, and is last if not listed.

    >>> Peek()
    Peek()
    """


@attrs.frozen
class Switch:
    """Lets each seat exchange the last cards of its two hands, or decline.

    >>> Switch()
    Switch()
    """


Step = ToSeats | ToDealer | Raise | Peek | Switch
"""Any step of a deal."""
