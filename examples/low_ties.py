"""The dealer wins a tie at 17.

A variant from a plugin: cardrules play blackjack --plugin examples/low_ties.py
"""

from cardrules import Outcome, hookimpl


@hookimpl
def resolve_tie(hand):
    return Outcome.LOSE if hand.total == 17 else None
