"""Eight-deck pontoon, and the form of it that online casinos deal."""

from fractions import Fraction

import attrs

from cardrules import Action, Hand, HiddenCards, RuleSheet, Tier, Topic, Variant, hookimpl
from cardrules.amounts import odds_text
from cardrules.options import number, odds
from cardrules.variants.basics import Basics

_ACTION_NAMES = {Action.HIT: "twist", Action.STAND: "stick", Action.DOUBLE: "buy"}


@attrs.frozen(kw_only=True)
class Pontoon:
    """The British form of twenty-one, with words of its own."""

    stand_on: int = number("The lowest total that may stand.", 0, 21, default=15)
    win_pays: Fraction = odds("What a win on points pays.", default=1)
    trick_pays: Fraction = odds("What a winning trick pays.", default=2)

    rule_name = None

    @hookimpl
    def allows(self, action: Action, hand: Hand) -> bool | None:
        match action:
            case Action.STAND:
                return hand.total >= self.stand_on
            case Action.DOUBLE if 2 <= hand.size <= 4:
                return True
            case Action.SPLIT:
                return hand.same_rank
        return None

    @hookimpl
    def payout(self, tier: Tier) -> Fraction | None:
        return {Tier.POINTS: self.win_pays, Tier.TRICK: self.trick_pays}.get(tier)

    @hookimpl
    def action_name(self, action: Action) -> str | None:
        return _ACTION_NAMES.get(action)

    @hookimpl
    def tier_name(self, tier: Tier) -> str | None:
        return {Tier.NATURAL: "pontoon", Tier.TRICK: "card trick"}.get(tier)

    def write_rules(self, sheet: RuleSheet) -> None:
        if self.stand_on:
            sheet.add(
                Topic.STAND,
                f"You need {self.stand_on} or more, unless you may not {sheet.word(Topic.HIT)}.",
            )
        sheet.add(Topic.DOUBLE, "The hand must have two to four cards.", about="cards")
        sheet.add(Topic.SPLIT, "The two cards must be of one rank, such as two kings.")
        trick = sheet.word(Topic.TRICK)
        if not sheet.says(Topic.TRICK):
            trick += ", if a house rule allows one,"
        sheet.add(Topic.PAYOUTS, f"A winning {trick} pays {odds_text(self.trick_pays)}.")
        sheet.add(
            Topic.PAYOUTS, f"Any other win pays {odds_text(self.win_pays)}.", about="other wins"
        )


pontoon = Variant(
    "pontoon",
    Basics(
        decks=8,
        penetration=Fraction(3, 4),
        hidden_cards=HiddenCards.BOTH_HIDDEN,
        peek="always",
        dealer_hits_soft_17=True,
        natural_pays=Fraction(2),
        trick_size=5,
        ties="dealer",
        max_doubles=1,
        hit_after_double=False,
        double_after_split=True,
        max_hands=3,
        resplit_aces=True,
        hit_split_aces=True,
        split_ace_natural=True,
    ),
    Pontoon(),
)

pontoon_online = pontoon.with_options(hit_after_double=True, penetration=0).named("pontoon-online")
