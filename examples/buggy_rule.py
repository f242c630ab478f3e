"""A bonus for a 21 of five cards or more. It has a bug: see buggy_rule_fixed.py."""

from cardrules import hookimpl

BONUS = {5: 2, 6: 3, 7: 5}


@hookimpl
def payout(hand):
    if hand.total == 21 and hand.size >= 5:
        return BONUS[hand.size]
    return None
