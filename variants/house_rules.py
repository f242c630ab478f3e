"""Small rules that stack on any game. A rule's docstring is its line in the rule sheet."""

from fractions import Fraction

import attrs

from cardrules import Action, Hand, Outcome, Tier, hookimpl
from cardrules.options import number, odds


@attrs.frozen
class Charlie:
    """A player's hand of {size} cards that is not bust is a trick: it beats any total."""

    size: int = number("Cards that make a Charlie.", 3, 21, default=5)

    @hookimpl
    def is_card_trick(self, hand: Hand) -> bool | None:
        return True if not hand.is_dealer and hand.size >= self.size else None


@attrs.frozen
class DealerWinsTies:
    """The dealer wins every tie."""

    @hookimpl
    def resolve_tie(self) -> Outcome:
        return Outcome.LOSE


@attrs.frozen
class Dealer22Pushes:
    """A dealer's 22 pushes every live hand but a natural."""

    @hookimpl
    def showdown(self, tier: Tier, dealer: Hand) -> Outcome | None:
        return Outcome.PUSH if dealer.total == 22 and tier is not Tier.NATURAL else None


@attrs.frozen
class Player21Wins:
    """A player's 21 always wins, even against the dealer's."""

    @hookimpl
    def showdown(self, hand: Hand) -> Outcome | None:
        return Outcome.WIN if hand.total == 21 else None


@attrs.frozen
class TripleSeven:
    """A winning 7-7-7 pays {pays}."""

    pays: Fraction = odds("What a winning 7-7-7 pays.", default=3)

    @hookimpl
    def payout(self, hand: Hand) -> Fraction | None:
        return self.pays if hand.size == 3 and hand.values == (7, 7, 7) else None


@attrs.frozen
class SuitedNatural:
    """A winning natural in one suit pays {pays}."""

    pays: Fraction = odds("What a winning suited natural pays.", default=2)

    @hookimpl
    def payout(self, hand: Hand, tier: Tier) -> Fraction | None:
        suited = tier is Tier.NATURAL and len({card.suit for card in hand.cards}) == 1
        return self.pays if suited else None


@attrs.frozen
class DoubleAnyCards:
    """A hand may double on any number of cards."""

    # Asked last, so that a game's limit on the totals that may double still holds.
    @hookimpl(trylast=True)
    def allows(self, action: Action) -> bool | None:
        return True if action is Action.DOUBLE else None


@attrs.frozen
class DoubleRescue:
    """A doubled hand may be rescued: it is given up, and loses one opening bet."""

    @hookimpl
    def allows(self, action: Action, hand: Hand) -> bool | None:
        return True if action is Action.SURRENDER and hand.doubled else None

    @hookimpl
    def surrender_loss(self, hand: Hand) -> int | None:
        return min(hand.stake, 1) if hand.doubled else None

    @hookimpl
    def action_name(self, action: Action, hand: Hand) -> str | None:
        return "rescue" if action is Action.SURRENDER and hand.doubled else None


@attrs.frozen
class NoInsurance:
    """There is no insurance."""

    @hookimpl
    def insurance(self) -> bool:
        return False


@attrs.frozen
class OriginalBetsOnly:
    """A dealer's natural takes only one opening bet from each hand that is not bust."""

    @hookimpl
    def loss(self, hand: Hand, dealer_tier: Tier) -> int | None:
        return min(hand.stake, 1) if dealer_tier is Tier.NATURAL else None


@attrs.frozen
class BankerCollectsDouble:
    """A dealer's natural collects twice the stake of each hand that it beats."""

    @hookimpl
    def loss(self, hand: Hand, dealer_tier: Tier) -> int | None:
        return 2 * hand.stake if dealer_tier is Tier.NATURAL else None
