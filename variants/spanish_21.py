"""Spanish 21: a shoe without tens, made up for with bonuses and freedom."""

from fractions import Fraction

from cardrules import STANDARD_DECK, Card, Hand, RuleSheet, Topic, hookimpl
from cardrules.variants.blackjack import blackjack
from cardrules.variants.house_rules import DoubleAnyCards, DoubleRescue, Player21Wins


class SpanishDeck:
    """The tens are taken out; the jacks, queens and kings stay."""

    @hookimpl
    def deck(self) -> list[Card]:
        return [card for card in STANDARD_DECK if card.rank != "T"]

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.add(Topic.SHOE, "The 10s are taken out; the jacks, queens and kings stay.")


class Bonus21:
    """Bonuses for a 21 of many cards, and for 6-7-8 and 7-7-7."""

    @hookimpl
    def payout(self, hand: Hand) -> Fraction | int | None:
        if hand.total != hand.target or hand.doubled:
            return None
        if hand.size >= 5:
            return {5: Fraction(3, 2), 6: Fraction(2)}.get(hand.size, 3)
        if hand.values not in ((6, 7, 8), (7, 7, 7)):
            return None
        if hand.suits == {"S"}:
            return 3
        return 2 if len(hand.suits) == 1 else Fraction(3, 2)

    def rule_name(self, hand: Hand, dealer: Hand) -> str:
        if hand.size >= 5:
            return f"{hand.total} in {hand.size} cards"
        cards = "-".join(map(str, hand.values))
        if hand.suits == {"S"}:
            return f"{cards} of spades"
        return f"{cards} of one suit" if len(hand.suits) == 1 else cards

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.override(
            Topic.PAYOUTS,
            f"If you have not doubled, a winning {sheet.target} may pay more. In five cards it "
            "pays 3:2, in six 2:1, and in seven or more 3:1. As 6-7-8 or 7-7-7 it pays 3:2 in "
            "mixed suits, 2:1 in one suit, and 3:1 in spades.",
        )


spanish_21 = (
    blackjack.named("spanish-21")
    .with_options(surrender="late", resplit_aces=True, hit_split_aces=True)
    .with_rules(SpanishDeck(), Player21Wins(), DoubleAnyCards(), DoubleRescue(), Bonus21())
)
