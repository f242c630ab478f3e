"""Small rules that stack on any game. Unless a rule writes its own words in the rule sheet, its
docstring goes there.
"""

from collections.abc import Generator, Sequence
from fractions import Fraction

import attrs

from cardrules import (
    JOKER,
    Action,
    Card,
    Hand,
    InputError,
    Outcome,
    RuleSheet,
    Tier,
    Topic,
    hookimpl,
)
from cardrules.options import number, odds


@attrs.frozen
class Charlie:
    """A player's hand of {size} cards that is not bust is a trick, which ends the hand and beats
    any total but a natural."""

    size: int = number("Cards that make a Charlie.", 3, 21, default=5)

    @hookimpl
    def is_card_trick(self, hand: Hand) -> bool | None:
        return True if not hand.is_dealer and hand.size >= self.size else None


@attrs.frozen
class DealerWinsTies:
    """The dealer wins every tie."""

    rule_name = None

    @hookimpl
    def resolve_tie(self) -> Outcome:
        return Outcome.LOSE

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.replace(Topic.TIES, "If neither hand is better, the dealer wins.")


@attrs.frozen
class Dealer22Pushes:
    """If the dealer ends on 22, a hand that is neither bust nor a natural only gets its bet
    back."""

    rule_name = "dealer's 22"

    @hookimpl
    def showdown(self, tier: Tier, dealer: Hand) -> Outcome | None:
        return Outcome.PUSH if dealer.total == 22 and tier is not Tier.NATURAL else None


@attrs.frozen
class Player21Wins:
    """A player's 21 always wins, whatever the dealer has."""

    @hookimpl
    def showdown(self, hand: Hand) -> Outcome | None:
        return Outcome.WIN if hand.total == hand.target else None

    def rule_name(self, hand: Hand, dealer: Hand) -> str:
        return f"automatic win on {hand.total}"

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.override(Topic.RESULT, f"Your {sheet.target} always wins, whatever the dealer has.")


@attrs.frozen
class TripleSeven:
    """A winning 7-7-7 pays {pays}."""

    pays: Fraction = odds("What a winning 7-7-7 pays.", default=3)

    rule_name = "7-7-7"

    @hookimpl
    def payout(self, hand: Hand) -> Fraction | None:
        return self.pays if hand.size == 3 and hand.values == (7, 7, 7) else None


@attrs.frozen
class SuitedNatural:
    """A winning natural in one suit pays {pays}."""

    pays: Fraction = odds("What a winning suited natural pays.", default=2)

    @hookimpl
    def payout(self, hand: Hand, tier: Tier) -> Fraction | None:
        suited = tier is Tier.NATURAL and len(hand.suits) == 1 and None not in hand.suits
        return self.pays if suited else None


@attrs.frozen
class DoubleAnyCards:
    """A hand may double on any number of cards."""

    # Asked last, so that a game's limit on the totals that may double still holds.
    @hookimpl(trylast=True)
    def allows(self, action: Action) -> bool | None:
        return True if action is Action.DOUBLE else None

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.add(Topic.DOUBLE, "The hand may have any number of cards.", about="cards")


@attrs.frozen
class DoubleRescue:
    """A doubled hand may be rescued: it is given up, and loses one opening bet."""

    rule_name = None

    @hookimpl
    def allows(self, action: Action, hand: Hand) -> bool | None:
        return True if action is Action.SURRENDER and hand.doubled else None

    @hookimpl
    def surrender_loss(self, hand: Hand) -> Fraction | int | None:
        return min(hand.stake, 1) if hand.doubled else None

    @hookimpl
    def action_name(self, action: Action, hand: Hand) -> str | None:
        return "rescue" if action is Action.SURRENDER and hand.doubled else None

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.override(
            Topic.SURRENDER,
            "A doubled hand that has not ended may be rescued: you give it up, and lose at most "
            "one opening bet.",
        )


@attrs.frozen
class NoInsurance:
    """There is no insurance."""

    @hookimpl
    def insurance(self) -> bool:
        return False

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.replace(Topic.INSURANCE, "Not offered.")


@attrs.frozen
class OriginalBetsOnly:
    """A dealer's natural takes only one opening bet from each hand that is not bust."""

    rule_name = "original bets only"

    @hookimpl
    def loss(self, hand: Hand, dealer_tier: Tier) -> Fraction | int | None:
        return min(hand.stake, 1) if dealer_tier is Tier.NATURAL else None


@attrs.frozen
class BankerCollectsDouble:
    """A dealer's natural collects twice the stake of each hand that it beats."""

    rule_name = "collects double"

    @hookimpl
    def loss(self, hand: Hand, dealer_tier: Tier) -> Fraction | int | None:
        return 2 * hand.stake if dealer_tier is Tier.NATURAL else None


@attrs.frozen
class Redraw:
    """Once a round, the first two cards may be swapped for new ones if they make a hard {least} to
    {most}. The new hand is never a natural."""

    least: int = number("The lowest hard total that may be redrawn.", 2, 31, default=15)
    most: int = number("The highest hard total that may be redrawn.", 2, 31, default=18)

    def __attrs_post_init__(self) -> None:
        if self.least > self.most:
            raise InputError(
                f"The option least is {self.least}, but must be no more than most, {self.most}."
            )

    @hookimpl
    def may_redraw(self, hand: Hand) -> bool | None:
        is_first_two = hand.size == 2 and hand.split_from is None and not hand.redrawn
        return True if is_first_two and self.least <= hand.hard_total <= self.most else None

    @hookimpl
    def is_natural(self, hand: Hand) -> bool | None:
        return False if hand.redrawn else None

    def write_rules(self, sheet: RuleSheet) -> None:
        once = "Once a round" if sheet.hands_dealt == 1 else "Once for each hand that you are dealt"
        held, new = "your first two cards", "two new cards"
        if sheet.cards_dealt != 2:
            held, new = "you have not split and hold just two cards that", "a newly dealt hand"
        high = "ace or joker" if JOKER in sheet.game.cards else "ace"
        sheet.add(
            Topic.REDRAW,
            f"{once}, if {held} add up to {self.least} to {self.most} with no {high} counted high, "
            f"you may swap them for {new}.",
        )
        sheet.override(Topic.NATURAL, "A redrawn hand cannot make one.")


@attrs.frozen
class JokersWild:
    """Each deck has jokers, which count whatever from 1 to 11 gives the best total."""

    count: int = number("Jokers in each deck.", 1, 52, default=1)

    @hookimpl(wrapper=True)
    def deck(self) -> Generator[None, Sequence[Card], list[Card]]:
        cards = yield
        return [*cards, *[JOKER] * self.count]

    @hookimpl
    def card_value(self, card: Card) -> int | None:
        return 1 if card == JOKER else None  # The game's own rule may not have heard of jokers.

    @hookimpl(wrapper=True)
    def hand_total(self, hand: Hand) -> Generator[None, int, int]:
        total = yield  # As the game counts the hand, with each joker at 1.
        if total >= hand.target:
            return total
        return min(total + 10 * hand.count(rank="JK"), hand.target)

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.add(
            Topic.CARDS,
            "A joker counts whatever from 1 to 11 gives the best total, for the dealer too. The "
            "hand is soft if that is more than 1. A joker is neither an ace nor a ten.",
            about="jokers",
        )
