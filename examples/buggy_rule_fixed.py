"""A bonus for a 21 of five cards or more. Eight cards and up pay as seven do."""

from cardrules import hookimpl

BONUS = {5: 2, 6: 3, 7: 5}


@hookimpl
def payout(hand):
    if hand.total == 21 and hand.size >= 5:
        return BONUS[min(hand.size, 7)]
    return None
