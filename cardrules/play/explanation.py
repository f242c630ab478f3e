"""Why a hand won or lost, in words."""

from ..hooks import Action, Outcome, Tier
from ..referee import Reason
from ..variant import Variant
from .events import Result

_REASONS = {
    Reason.BUST: "bust",
    Reason.SURRENDER: "{surrender}",
    Reason.NATURAL: "{natural}",
    Reason.TRICK: "{trick}",
    Reason.DEALER_BUST: "dealer bust",
    Reason.HIGHER: "higher than the dealer",
    Reason.LOWER: "lower than the dealer",
    Reason.DEALER_TRICK: "dealer's {trick}",
    Reason.DEALER_NATURAL: "dealer's {natural}",
    Reason.HOUSE_RULE: "house rule",
    Reason.VOID: "void round",
}
_TIE_REASONS = {
    Outcome.WIN: "player wins the tie",
    Outcome.PUSH: "tie",
    Outcome.LOSE: "dealer wins the tie",
}


def explain(game: Variant, result: Result) -> str:
    """A short phrase, in the game's words, for why a hand came out as it did."""
    if result.reason is Reason.TIE:
        return _TIE_REASONS[result.outcome]
    return _REASONS[result.reason].format(
        natural=game.tier_name(Tier.NATURAL),
        trick=game.tier_name(Tier.TRICK),
        surrender=game.action_name(Action.SURRENDER, result.hand),
    )
