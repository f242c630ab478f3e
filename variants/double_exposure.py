"""Double exposure: both of the dealer's cards are face up, and ties pay for it."""

from cardrules import Outcome, Tier, hookimpl
from cardrules.variants.blackjack import blackjack
from cardrules.variants.house_rules import NoInsurance


class NaturalWinsTies:
    """A player's natural beats the dealer's."""

    rule_name = None

    @hookimpl
    def resolve_tie(self, tier: Tier) -> Outcome | None:
        return Outcome.WIN if tier is Tier.NATURAL else None


double_exposure = (
    blackjack.named("double-exposure")
    .with_options(
        hidden_cards="both-shown",
        dealer_hits_soft_17=True,
        double_totals="9-11",
        natural_pays="1:1",
        ties="dealer",
    )
    .with_rules(NoInsurance(), NaturalWinsTies())
)
