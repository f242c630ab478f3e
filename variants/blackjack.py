"""Six-deck blackjack."""

from fractions import Fraction

import attrs

from cardrules import (
    Action,
    Hand,
    HiddenCards,
    Insurance,
    RuleSheet,
    Tier,
    Topic,
    Upcards,
    Variant,
    hookimpl,
)
from cardrules.options import choice
from cardrules.variants.basics import NEVER_TWO_CARDS, Basics

_HARD_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}
_SURRENDER_IN_WORDS = {
    "none": "Not allowed.",
    "late": "Give up your first two cards, and lose half your bet. Not after a split.",
    "early": (
        "Before anything else, you may give up your first two cards and lose half your bet, even "
        "if the dealer has a {natural}."
    ),
    "early-ten": (
        "Before anything else, you may give up your first two cards and lose half your bet, even "
        "if the dealer has a {natural}. Not if the dealer shows an ace."
    ),
}


@attrs.frozen(kw_only=True)
class Blackjack:
    """Twenty-one as casinos deal it."""

    double_totals: str = choice("Hard totals that may double.", "any", *_HARD_TOTALS, default="any")
    surrender: str = choice(
        "When the first two cards may be given up for half the bet.",
        *_SURRENDER_IN_WORDS,
        default="none",
    )

    rule_name = None

    @hookimpl
    def surrenders_early(self, upcards: Upcards) -> bool:
        return self.surrender in ("early", "early-ten") and self._may_surrender_to(upcards)

    @hookimpl
    def insurance(self, upcards: Upcards) -> Insurance | None:
        return Insurance(stake=Fraction(1, 2), pays=2) if upcards[0].rank == "A" else None

    @hookimpl
    def is_card_trick(self, hand: Hand) -> bool | None:
        return False if hand.is_dealer else None

    @hookimpl
    def ends_hand(self, hand: Hand) -> bool:
        return hand.total == hand.target

    @hookimpl
    def allows(self, action: Action, hand: Hand, upcards: Upcards) -> bool | None:
        match action:
            case Action.DOUBLE if not self._total_may_double(hand):
                return False
            case Action.DOUBLE if hand.size == 2:
                return True
            case Action.SPLIT:
                return hand.values[0] == hand.values[1]
            case Action.SURRENDER if self.surrender != "none":
                is_first_two = hand.size == 2 and hand.split_from is None
                return is_first_two and self._may_surrender_to(upcards)
        return None

    def _may_surrender_to(self, upcards: Upcards) -> bool:
        return self.surrender != "early-ten" or all(card.rank != "A" for card in upcards)

    def _total_may_double(self, hand: Hand) -> bool:
        totals = _HARD_TOTALS.get(self.double_totals)
        return totals is None or (hand.total in totals and not hand.soft)

    @hookimpl
    def tier_name(self, tier: Tier) -> str | None:
        return {Tier.NATURAL: "blackjack", Tier.TRICK: "Charlie"}.get(tier)

    def write_rules(self, sheet: RuleSheet) -> None:
        write_insurance(sheet, "2:1")
        if sheet.says(Topic.TRICK):
            sheet.add(Topic.TRICK, "The dealer cannot make one.", about="dealer")
        sheet.add(Topic.STAND, f"A hand of {sheet.target} stops by itself.")
        never = f" {NEVER_TWO_CARDS}" if sheet.fewest_cards > 2 else ""
        sheet.add(Topic.DOUBLE, f"The hand must have just two cards.{never}", about="cards")
        if totals := _HARD_TOTALS.get(self.double_totals):
            sheet.add(Topic.DOUBLE, f"Its total must be a hard {totals[0]} to {totals[-1]}.")
        sheet.add(Topic.SPLIT, "The two cards must count the same.")
        sheet.add(Topic.SURRENDER, self._surrender_in_words(sheet))

    def _surrender_in_words(self, sheet: RuleSheet) -> str:
        natural = sheet.word(Topic.NATURAL)
        surrender = self.surrender
        if surrender == "early-ten" and not sheet.game.referee.upcard_count:
            surrender = "early"  # No ace is ever shown.
        if surrender == "none" or (sheet.cards_dealt == 2 and surrender != "late"):
            return _SURRENDER_IN_WORDS[surrender].format(natural=natural)
        if sheet.fewest_cards > 2:
            return f"It needs a hand of just two cards. {NEVER_TWO_CARDS}"
        # In any other deal no hand has two cards at the early offer, so any surrender is late.
        words = _SURRENDER_IN_WORDS["late"]
        if sheet.cards_dealt != 2:
            words = words.replace("your first two cards", "a hand of just two cards")
        if sheet.natural_may_be_unknown():
            words += f" If the dealer turns out to have a {natural}, you lose the whole bet."
        return f"{words} Not if the dealer shows an ace." if surrender == "early-ten" else words


def write_insurance(sheet: RuleSheet, pays: str) -> None:
    """Say that an ace brings insurance at some odds, if the game shows one card.

    :param sheet: The sheet to write in.
    :param pays: The odds, as text.
    """
    if sheet.game.referee.upcard_count == 1:
        bets = "your opening bet" if sheet.hands_dealt == 1 else "your two opening bets together"
        sheet.replace(
            Topic.INSURANCE,
            f"If the up-card is an ace, you may bet up to half {bets} that the dealer has a "
            f"{sheet.word(Topic.NATURAL)}. This pays {pays}.",
        )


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
