"""Free Bet blackjack: the house stakes the best doubles and splits, and its 22 pushes."""

from cardrules import Action, Hand, Staker, hookimpl

from .blackjack import blackjack
from .house_rules import Dealer22Pushes


class FreeBets:
    """The house stakes a double on a two-card hard 9 to 11, and a split of any pair but
    ten-values. A win pays on all stakes; a loss costs only the player's own."""

    @hookimpl
    def stake_for(self, action: Action, hand: Hand) -> Staker | None:
        if action is Action.SPLIT:
            free = hand.total != 20
        else:
            free = hand.size == 2 and not hand.soft and 9 <= hand.total <= 11
        return Staker.HOUSE if free else None


free_bet = (
    blackjack.named("free-bet")
    .with_options(dealer_hits_soft_17=True, resplit_aces=True)
    .with_rules(FreeBets(), Dealer22Pushes())
)
