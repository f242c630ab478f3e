"""Plugins that hold more than rules. The saves of format 1 beside this file were made with them."""

import logging
from fractions import Fraction
from pathlib import Path

from cardrules import hookimpl

LOG = logging.getLogger("noisy")
HOME = Path("logs")
TIE_BONUS = Fraction(3, 2)


@hookimpl
def payout(hand):
    LOG.debug("Asked about %s in %s", hand.size, HOME)
    return TIE_BONUS if hand.total == 20 else None


class Noisy:
    PAYS = 2

    def __init__(self, total=19):
        self.total = total
        self.log = logging.getLogger("noisy.instance")
        self.home = HOME
        self._cache = {}

    @hookimpl
    def payout(self, hand):
        self._cache[hand.total] = True
        return self.PAYS if hand.total == self.total else None
