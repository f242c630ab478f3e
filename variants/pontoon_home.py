"""Pontoon as it is played at home: one deck, a raise on the first card, and up to three buys."""

from fractions import Fraction

from cardrules import Action, Hand, RuleSheet, Tier, Topic, hookimpl
from cardrules.variants.pontoon import pontoon


class HomeBuys:
    """A hand may buy until it first twists, each time for no more than the time before.

    Only a twisted card is face up, a live banker chooses when to stick, and a pontoon takes the
    bank.
    """

    @hookimpl
    def allows(self, action: Action, hand: Hand) -> bool | None:
        if action is Action.DOUBLE and hand.size > 2 + hand.doubled:  # It has twisted.
            return False
        return None

    @hookimpl
    def raise_limits(self, hand: Hand) -> tuple[int, Fraction | int]:
        return 1, hand.raises[-1] if hand.raises else 2

    @hookimpl
    def is_private(self, action: str | None) -> bool:
        return action is not Action.HIT

    @hookimpl
    def dealer_may(self) -> bool:
        return True

    @hookimpl
    def takes_bank(self, hand: Hand, tier: Tier, dealer_tier: Tier) -> bool:
        is_pontoon = tier is Tier.NATURAL and hand.split_from is None
        return is_pontoon and dealer_tier is not Tier.NATURAL

    def write_rules(self, sheet: RuleSheet) -> None:
        hit = sheet.word(Topic.HIT)
        natural = sheet.word(Topic.NATURAL)
        sheet.add(
            Topic.DEAL,
            f"Other players do not see your cards, apart from those that you {hit}, until your "
            f"hand splits, busts, is a {natural} or is compared with the dealer's.",
        )
        sheet.add(
            Topic.DEALER,
            f"Where a player holds the bank, that player may instead {sheet.word(Topic.STAND)} or "
            f"{hit} on any total, and a {natural} that was not split and beats the banker takes "
            "the bank.",
        )
        if sheet.cards_dealt == 2:
            sheet.add(Topic.DOUBLE, f"It is not allowed after a {hit}.")
        else:
            sheet.add(Topic.DOUBLE, "All its cards but two must have been bought.")
        if sheet.fewest_cards > 2:
            sheet.add(Topic.DOUBLE, "You are dealt more than two, so this is never offered.")
        sheet.add(
            Topic.DOUBLE,
            "The first card costs from 1 to 2 opening bets, and each later one from 1 up to the "
            "price of the one before.",
            about="amount",
        )


class BankersBestCollectDouble:
    """The dealer's pontoon or card trick collects twice the stake of each hand that loses to it,
    a tied one included. A bust hand loses only its stake."""

    rule_name = "collects double"

    @hookimpl
    def loss(self, hand: Hand, dealer_tier: Tier) -> Fraction | int | None:
        return 2 * hand.stake if dealer_tier in (Tier.TRICK, Tier.NATURAL) else None


pontoon_home = (
    pontoon.named("pontoon-home")
    .with_options(decks=1, penetration=0, first_card_raise=1, max_doubles=3, hit_after_double=True)
    .with_rules(HomeBuys(), BankersBestCollectDouble())
)
