"""Spanish 21: a shoe without tens, made up for with bonuses and freedom."""

from fractions import Fraction

from cardrules import STANDARD_DECK, Card, Hand, hookimpl

from .blackjack import blackjack
from .house_rules import DoubleAnyCards, DoubleRescue, Player21Wins


class SpanishDeck:
    """Each deck has 48 cards: the tens are out, and the jacks, queens and kings stay."""

    @hookimpl
    def deck(self) -> list[Card]:
        return [card for card in STANDARD_DECK if card.rank != "T"]


class Bonus21:
    """An undoubled 21 pays 3:2 in five cards, 2:1 in six and 3:1 in seven or more; as 6-7-8 or
    7-7-7 it pays 3:2 in mixed suits, 2:1 in one suit and 3:1 in spades."""

    @hookimpl
    def payout(self, hand: Hand) -> Fraction | int | None:
        if hand.total != 21 or hand.doubled:
            return None
        if hand.size >= 5:
            return 3 if hand.size >= 7 else 2 if hand.size == 6 else Fraction(3, 2)
        if hand.values in ((6, 7, 8), (7, 7, 7)):
            suits = {card.suit for card in hand.cards}
            return 3 if suits == {"S"} else 2 if len(suits) == 1 else Fraction(3, 2)
        return None


spanish_21 = (
    blackjack.named("spanish-21")
    .with_options(surrender="late", resplit_aces=True, hit_split_aces=True)
    .with_rules(SpanishDeck(), Player21Wins(), DoubleAnyCards(), DoubleRescue(), Bonus21())
)
