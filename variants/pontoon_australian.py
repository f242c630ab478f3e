"""Pontoon as Australian casinos deal it: Spanish 21 with no hole card."""

from cardrules import Hand, hookimpl
from cardrules.variants.house_rules import OriginalBetsOnly
from cardrules.variants.spanish_21 import spanish_21


class AcesLowWhenDoubled:
    """Aces held before a double count 1. An ace that is the double's card may count 11."""

    @hookimpl
    def hand_total(self, hand: Hand) -> int | None:
        if not hand.doubled:
            return None
        high = hand.hard_total + 10
        if high <= hand.target and 1 in hand.values:
            last = hand.cards[-1]
            if last.value == 1 and last.rank == "A":
                return high
        return hand.hard_total


pontoon_australian = (
    spanish_21.named("pontoon-australian")
    .with_options(decks=8, hidden_cards="no-hole-card", dealer_hits_soft_17=True)
    .with_options(hit_split_aces=False)
    .with_rules(OriginalBetsOnly(), AcesLowWhenDoubled())
)
