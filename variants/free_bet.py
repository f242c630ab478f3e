"""Free Bet blackjack: the house stakes the best doubles and splits, and its 22 pushes."""

from cardrules import Action, Hand, RuleSheet, Staker, Topic, hookimpl
from cardrules.variants.blackjack import blackjack
from cardrules.variants.house_rules import Dealer22Pushes


class FreeBets:
    """The house puts up the money for the best doubles and splits."""

    @hookimpl
    def stake_for(self, action: Action, hand: Hand) -> Staker | None:
        if action is Action.SPLIT:
            free = hand.total != 20
        else:
            free = hand.size == 2 and not hand.soft and 9 <= hand.total <= 11
        return Staker.HOUSE if free else None

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.add(Topic.DOUBLE, "On two cards that make a hard 9 to 11, the house pays for it.")
        sheet.add(Topic.SPLIT, "The house pays for it, unless the two cards make 20.")
        sheet.add(Topic.PAYOUTS, "You are also paid on what the house put up for you.")


free_bet = (
    blackjack.named("free-bet")
    .with_options(dealer_hits_soft_17=True, resplit_aces=True)
    .with_rules(FreeBets(), Dealer22Pushes())
)
