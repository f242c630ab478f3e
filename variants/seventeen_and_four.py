"""Seventeen and four, the German Siebzehn und Vier: 32 cards, low pictures, and no choice but
to hit or stand."""

from fractions import Fraction

from cardrules import (
    STANDARD_DECK,
    Card,
    Hand,
    HiddenCards,
    RuleSheet,
    Tier,
    Topic,
    Variant,
    hookimpl,
)
from cardrules.variants.basics import Basics, write_no_natural
from cardrules.variants.house_rules import Player21Wins

_VALUES = {"J": 2, "Q": 3, "K": 4, "A": 11}


def _is_two_aces(hand: Hand) -> bool:
    return hand.same_rank and "A" in hand and hand.split_from is None


class SeventeenAndFour:
    """A jack counts 2, a queen 3, a king 4 and an ace 11, but two aces are the best hand."""

    @hookimpl
    def deck(self) -> list[Card]:
        return [card for card in STANDARD_DECK if card.rank in "789TJQKA"]

    @hookimpl
    def card_value(self, card: Card) -> int | None:
        return _VALUES.get(card.rank)

    @hookimpl
    def hand_total(self, hand: Hand) -> int | None:
        return hand.target if _is_two_aces(hand) else None

    @hookimpl
    def is_natural(self, hand: Hand) -> bool:
        return _is_two_aces(hand)

    @hookimpl
    def ends_hand(self, hand: Hand) -> bool:
        return hand.total == hand.target

    @hookimpl
    def tier_name(self, tier: Tier) -> str | None:
        return "pair of aces" if tier is Tier.NATURAL else None

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.add(Topic.SHOE, "A deck runs from 7 up to ace.")
        sheet.replace(
            Topic.NATURAL,
            f"The best hand, also called a natural: two aces as the first two cards. They count "
            f"{sheet.target}.",
        )
        sheet.add(Topic.STAND, f"A hand of {sheet.target} stops by itself.")
        if sheet.fewest_cards > 2:
            write_no_natural(sheet)
        sheet.replace(Topic.DOUBLE, "Not allowed.")
        sheet.replace(Topic.SPLIT, "Not allowed.")


seventeen_and_four = Variant(
    "seventeen-and-four",
    Basics(
        decks=1,
        penetration=Fraction(0),
        hidden_cards=HiddenCards.BOTH_HIDDEN,
        peek="never",
        dealer_hits_soft_17=False,
        natural_pays=Fraction(2),
        trick_size=0,
        ties="dealer",
        max_doubles=0,
        hit_after_double=False,
        double_after_split=False,
        max_hands=1,
        resplit_aces=False,
        hit_split_aces=False,
        split_ace_natural=False,
    ),
    SeventeenAndFour(),
    Player21Wins(),
)
