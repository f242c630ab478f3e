"""The hooks that a plugin may implement, and the types that they answer with.

A hook is a pure function of its arguments. The plugin added last is asked first, and the first
answer that is not None wins; `forbids` alone asks every plugin.
"""

import enum
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, Protocol

import attrs
import pluggy

from .amounts import Exact, positive
from .cards import Card
from .errors import InputError, quote
from .hands import Hand

hookimpl = pluggy.HookimplMarker("cardrules")
_spec = pluggy.HookspecMarker("cardrules")
_first = _spec(firstresult=True)

Upcards = tuple[Card, ...]


class Action(enum.StrEnum):
    HIT = enum.auto()
    STAND = enum.auto()
    DOUBLE = enum.auto()
    SPLIT = enum.auto()
    SURRENDER = enum.auto()
    INSURE = enum.auto()
    DECLINE = enum.auto()


class Outcome(enum.StrEnum):
    WIN = enum.auto()
    PUSH = enum.auto()
    LOSE = enum.auto()


class Tier(enum.IntEnum):
    """Any hand of a higher tier beats any hand of a lower one."""

    BUST = 0
    POINTS = 1
    TRICK = 2
    NATURAL = 3


class HiddenCards(enum.StrEnum):
    HOLE_CARD = "hole-card"
    NO_HOLE_CARD = "no-hole-card"
    BOTH_HIDDEN = "both-hidden"
    BOTH_SHOWN = "both-shown"


class Staker(enum.StrEnum):
    """Whose money pays for a double or a split."""

    PLAYER = enum.auto()
    HOUSE = enum.auto()


def _flag(_: object, field: "attrs.Attribute[bool]", value: object) -> None:
    if not isinstance(value, bool):
        raise InputError(f"SplitAces' {field.name} is {quote(value)}, but must be True or False.")


@attrs.frozen
class SplitAces:
    """What a hand made by splitting aces may do, and whether its ace and ten is a natural."""

    resplit: bool = attrs.field(default=False, validator=_flag)
    hit: bool = attrs.field(default=False, validator=_flag)
    double: bool = attrs.field(default=False, validator=_flag)
    natural: bool = attrs.field(default=False, validator=_flag)


def _term(given: Exact) -> Fraction:
    return positive(given, "A term of insurance")


@attrs.frozen
class Insurance:
    """A side bet of `stake` opening bets that the dealer has a natural, paid at odds `pays`."""

    stake: Fraction = attrs.field(converter=_term)
    pays: Fraction = attrs.field(converter=_term)

    def net(self, won: bool) -> Fraction:
        """What the side bet gains or loses, in opening bets."""
        return self.stake * self.pays if won else -self.stake


class Hooks(Protocol):
    """The specifications. An implementation takes only the arguments that it needs."""

    @_first
    def deck(self) -> Sequence[Card]:
        """The cards of one deck. Unanswered: the standard 52."""

    @_first
    def deck_count(self) -> int:
        """How many decks the shoe holds."""

    @_first
    def penetration(self) -> Exact:
        """The share of the shoe that is dealt before a shuffle; 0 shuffles every round."""

    @_first
    def hidden_card_policy(self) -> HiddenCards:
        """Which of the dealer's first two cards the players see."""

    @_first
    def surrenders_early(self, upcards: Upcards) -> bool:
        """Whether surrender is offered before insurance and the peek. Unanswered: no."""

    @_first
    def insurance(self, upcards: Upcards) -> Insurance | Literal[False]:
        """The insurance on offer against the dealer's one up-card. Unanswered: none."""

    @_first
    def dealer_peeks(self, upcards: Upcards) -> bool:
        """Whether the dealer looks for a natural, which ends the round, before anyone plays."""

    @_first
    def is_natural(self, hand: Hand) -> bool:
        """Whether a hand that is not bust is of the highest tier."""

    @_first
    def is_card_trick(self, hand: Hand) -> bool:
        """Whether a hand that is neither bust nor a natural outranks every total."""

    @_first
    def ends_hand(self, hand: Hand) -> bool:
        """Whether a player's hand stands by itself, with no decision. Unanswered: no."""

    @_first
    def allows(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> bool | None:
        """True offers the action and False withdraws it. Unanswered: it is not on offer."""

    @_spec
    def forbids(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> list[bool]:
        """True from any plugin vetoes the action, whatever `allows` said."""

    @_first
    def split_ace_rules(self) -> SplitAces:
        """The limits on hands that come from splitting aces."""

    @_first
    def stake_for(self, action: Action, hand: Hand) -> Staker:
        """Who puts up the money for a double or a split. Unanswered: the player."""

    @_first
    def surrender_loss(self, hand: Hand) -> Exact:
        """What a surrendered hand loses, in opening bets. Unanswered: half its stake."""

    @_first
    def dealer_hits(self, dealer: Hand) -> bool:
        """Whether the dealer draws to a hand that is not bust, a trick or a natural."""

    @_first
    def showdown(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> Outcome | None:
        """An outcome that overrules the ranking, for a hand that is not bust."""

    @_first
    def resolve_tie(self, hand: Hand, tier: Tier) -> Outcome:
        """The player's outcome when the two hands rank alike."""

    @_first
    def payout(self, hand: Hand, tier: Tier, dealer: Hand) -> Exact:
        """The odds paid on a winning hand's whole bet."""

    @_first
    def loss(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> Exact:
        """What a beaten hand that is not bust loses, in opening bets. Unanswered: its stake."""

    @_first
    def action_name(self, action: Action, hand: Hand) -> str:
        """The game's word for an action. Unanswered: the action's own name."""

    @_first
    def tier_name(self, tier: Tier) -> str:
        """The game's word for a tier. Unanswered: the tier's own name."""


HOOK_NAMES = tuple(name for name in vars(Hooks) if not name.startswith("_"))
