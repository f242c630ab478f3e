"""Blackjack Switch: two hands a seat, whose second cards may be exchanged."""

from cardrules import Hand, RuleSheet, Topic, hookimpl
from cardrules.deal import Peek, Step, Switch, ToDealer, ToSeats
from cardrules.variants.blackjack import blackjack
from cardrules.variants.house_rules import Dealer22Pushes


class Switching:
    """Each seat has two hands, and may exchange their second cards after the peek."""

    @hookimpl
    def hands_per_seat(self) -> int:
        return 2

    @hookimpl
    def deal_order(self) -> list[Step]:
        return [ToSeats(), ToDealer(), ToSeats(), ToDealer(), Peek(), Switch()]

    @hookimpl
    def is_natural(self, hand: Hand) -> bool | None:
        return False if hand.size == 2 and hand.switched else None

    def write_rules(self, sheet: RuleSheet) -> None:
        sheet.override(Topic.NATURAL, "A hand with a switched card cannot make one.")


blackjack_switch = (
    blackjack.named("blackjack-switch")
    .with_options(dealer_hits_soft_17=True, natural_pays=1)
    .with_rules(Switching(), Dealer22Pushes())
)
