"""A game of one's own, with an option. cardrules finds it by the entry point in pyproject.toml."""

from fractions import Fraction

import attrs

from cardrules import hookimpl, load
from cardrules.options import odds


@attrs.frozen
class TwinAces:
    """Two aces as the first two cards are a natural, for the dealer too, and pay {aces_pay}."""

    aces_pay: Fraction = odds("What two aces pay.", default=3)

    @hookimpl
    def is_natural(self, hand):
        return True if hand.values == (1, 1) and hand.split_from is None else None

    @hookimpl
    def payout(self, hand):
        return self.aces_pay if self.is_natural(hand) else None


game = load("pontoon", decks=1).with_rules(TwinAces()).named("twin-aces")
