"""What each hook may answer, and the answer that holds when no plugin gives one."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from .cards import STANDARD_DECK, Card
from .hands import Hand
from .hooks import (
    Action,
    HiddenCards,
    Insurance,
    Outcome,
    SplitAces,
    Staker,
    Tier,
    hookimpl,
)

MAX_DECKS = 100
MAX_DECK_SIZE = 104


class Expected(NamedTuple):
    description: str
    accepts: Callable[[object], bool]


def _instance(kind: type, description: str) -> Expected:
    return Expected(description, lambda answer: isinstance(answer, kind))


def _number(description: str, most: int) -> Expected:
    return Expected(
        f"{description}: an int or a Fraction from 0 to {most:,}, such as Fraction(3, 4)",
        lambda answer: (
            isinstance(answer, int | Fraction)
            and not isinstance(answer, bool)
            and 0 <= answer <= most
        ),
    )


MAX_ODDS = 10**6

_BOOL = _instance(bool, "True or False")
_OUTCOME = _instance(Outcome, "Outcome.WIN, Outcome.PUSH or Outcome.LOSE")
_LOSS = _number("a number of opening bets", MAX_ODDS)
_WORD = Expected("some text", lambda answer: isinstance(answer, str) and bool(answer.strip()))

EXPECTED = {
    "deck": Expected(
        f"a list or tuple of 1 to {MAX_DECK_SIZE} Cards, as parse_cards gives",
        lambda answer: (
            isinstance(answer, list | tuple)
            and 0 < len(answer) <= MAX_DECK_SIZE
            and all(isinstance(card, Card) for card in answer)
        ),
    ),
    "deck_count": Expected(
        f"an int from 1 to {MAX_DECKS}",
        lambda answer: type(answer) is int and 0 < answer <= MAX_DECKS,
    ),
    "penetration": _number("a share of the shoe", 1),
    "hidden_card_policy": _instance(HiddenCards, "a HiddenCards, such as HiddenCards.HOLE_CARD"),
    "surrenders_early": _BOOL,
    "insurance": Expected(
        "an Insurance or False", lambda answer: answer is False or isinstance(answer, Insurance)
    ),
    "dealer_peeks": _BOOL,
    "is_natural": _BOOL,
    "is_card_trick": _BOOL,
    "ends_hand": _BOOL,
    "allows": _BOOL,
    "forbids": _BOOL,
    "split_ace_rules": _instance(SplitAces, "a SplitAces"),
    "stake_for": _instance(Staker, "Staker.PLAYER or Staker.HOUSE"),
    "surrender_loss": _LOSS,
    "dealer_hits": _BOOL,
    "showdown": _OUTCOME,
    "resolve_tie": _OUTCOME,
    "payout": _number("odds", MAX_ODDS),
    "loss": _LOSS,
    "action_name": _WORD,
    "tier_name": _WORD,
}

MAY_GO_UNANSWERED = frozenset({"allows", "forbids", "showdown"})


class Defaults:
    """The answers that need no rule. Every other hook is the game's to answer."""

    @hookimpl(trylast=True)
    def deck(self) -> tuple[Card, ...]:
        return STANDARD_DECK

    @hookimpl(trylast=True)
    def surrenders_early(self) -> bool:
        return False

    @hookimpl(trylast=True)
    def insurance(self) -> bool:
        return False

    @hookimpl(trylast=True)
    def ends_hand(self) -> bool:
        return False

    @hookimpl(trylast=True)
    def stake_for(self) -> Staker:
        return Staker.PLAYER

    @hookimpl(trylast=True)
    def surrender_loss(self, hand: Hand) -> Fraction:
        return Fraction(hand.stake, 2)

    @hookimpl(trylast=True)
    def loss(self, hand: Hand) -> int:
        return hand.stake

    @hookimpl(trylast=True)
    def action_name(self, action: Action) -> str:
        return action.value

    @hookimpl(trylast=True)
    def tier_name(self, tier: Tier) -> str:
        return tier.name.lower()
