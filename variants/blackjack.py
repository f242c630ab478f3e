"""Six-deck blackjack."""

from fractions import Fraction

import attrs

from cardrules import Action, Hand, HiddenCards, Insurance, Tier, Upcards, Variant, hookimpl
from cardrules.options import choice

from .basics import Basics

_HARD_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}


@attrs.frozen(kw_only=True)
class Blackjack:
    """Twenty-one as casinos deal it."""

    double_totals: str = choice("Hard totals that may double.", "any", *_HARD_TOTALS, default="any")
    surrender: str = choice(
        "Give up the first two cards for half the bet.", "none", "late", "early", default="none"
    )

    @hookimpl
    def surrenders_early(self) -> bool:
        return self.surrender == "early"

    @hookimpl
    def insurance(self, upcards: Upcards) -> Insurance | None:
        return Insurance(stake=Fraction(1, 2), pays=2) if upcards[0].value == 1 else None

    @hookimpl
    def is_card_trick(self, hand: Hand) -> bool | None:
        return False if hand.is_dealer else None

    @hookimpl
    def ends_hand(self, hand: Hand) -> bool:
        return hand.total == 21

    @hookimpl
    def allows(self, action: Action, hand: Hand) -> bool | None:
        match action:
            case Action.DOUBLE if not self._total_may_double(hand):
                return False
            case Action.DOUBLE if hand.size == 2:
                return True
            case Action.SPLIT:
                return hand.values[0] == hand.values[1]
            case Action.SURRENDER if self.surrender != "none":
                return hand.size == 2 and hand.split_from is None
        return None

    def _total_may_double(self, hand: Hand) -> bool:
        totals = _HARD_TOTALS.get(self.double_totals)
        return totals is None or (hand.total in totals and not hand.soft)

    @hookimpl
    def tier_name(self, tier: Tier) -> str | None:
        return {Tier.NATURAL: "blackjack", Tier.TRICK: "Charlie"}.get(tier)


blackjack = Variant(
    "blackjack",
    Basics(
        decks=6,
        penetration=Fraction(3, 4),
        hidden_cards=HiddenCards.HOLE_CARD,
        peek="ace-or-ten",
        dealer_hits_soft_17=False,
        natural_pays=Fraction(3, 2),
        trick_size=0,
        ties="push",
        max_doubles=1,
        hit_after_double=False,
        double_after_split=True,
        max_hands=4,
        resplit_aces=False,
        hit_split_aces=False,
        split_ace_natural=False,
    ),
    Blackjack(),
)
