"""Double Attack: the dealer shows a card first, and each seat may then double its bet."""

from fractions import Fraction

from cardrules import Action, Hand, Insurance, RuleSheet, Topic, Upcards, hookimpl
from cardrules.deal import Raise, Step, ToDealer, ToSeats
from cardrules.variants.blackjack import blackjack, write_insurance
from cardrules.variants.house_rules import DoubleAnyCards
from cardrules.variants.spanish_21 import SpanishDeck


class DoubleAttack:
    """A raise on the up-card, better insurance, and surrender at any time."""

    @hookimpl
    def deal_order(self) -> list[Step]:
        return [ToDealer(), Raise(1), ToSeats(), ToSeats(), ToDealer()]

    @hookimpl
    def insurance(self, upcards: Upcards) -> Insurance | None:
        if upcards[0].rank != "A":
            return None
        return Insurance(stake=Fraction(1, 2), pays=Fraction(5, 2))

    @hookimpl
    def allows(self, action: Action, hand: Hand) -> bool | None:
        return not hand.split_ace if action is Action.SURRENDER else None

    def write_rules(self, sheet: RuleSheet) -> None:
        write_insurance(sheet, "5:2")
        natural = sheet.word(Topic.NATURAL)
        sheet.replace(
            Topic.SURRENDER,
            "Give up any hand but a split ace, and lose half of what you staked on it. You may do "
            "so after a hit, a split or a double too.",
        )
        if sheet.natural_may_be_unknown():
            sheet.add(
                Topic.SURRENDER, f"If the dealer turns out to have a {natural}, you lose all of it."
            )
        surrender = sheet.game.options.get("surrender")
        if surrender and surrender.value in ("early", "early-ten"):
            unless = ", unless the dealer shows an ace" if surrender.value == "early-ten" else ""
            sheet.override(
                Topic.SURRENDER,
                f"A hand as it was dealt is asked only before any insurance or peek{unless}. It "
                f"then loses half even to a {natural}.",
            )


double_attack = (
    blackjack.named("double-attack")
    .with_options(decks=8, natural_pays=1)
    .with_rules(SpanishDeck(), DoubleAnyCards(), DoubleAttack())
)
