"""The hooks that a plugin may implement, each declared once: arguments, answers and default.

A hook is a pure function of its arguments. The plugin added last is asked first, and the first
answer that is not None wins; `forbids` and `side_bets` alone ask every plugin.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import pluggy

from . import _answers as answers
from ._answers import Accepted, Action, HiddenCards, Insurance, Outcome, SplitAces, Staker, Tier
from ._cards import STANDARD_DECK, Card
from ._hands import Hand, usual_total
from ._scoring import TARGETS, USUAL_TARGET
from ._shoe import MAX_DECKS
from ._side_bets import SideBet
from .amounts import Exact

__all__ = [
    "HOOKS",
    "Action",
    "GameHooks",
    "HiddenCards",
    "Hook",
    "Hooks",
    "Insurance",
    "Outcome",
    "SplitAces",
    "Staker",
    "Tier",
    "Upcards",
    "hookimpl",
]

MAX_TOTAL = 1000

PROJECT = "cardrules"

hookimpl = pluggy.HookimplMarker(PROJECT)
_hookspec = pluggy.HookspecMarker(PROJECT)

Upcards = tuple[Card, ...]


class Hook(NamedTuple):
    """All that is declared of one hook.

    >>> hook = HOOKS["loss"]
    >>> hook.arguments, hook.default(Hand("T 6"))
    (('hand', 'tier', 'dealer', 'dealer_tier', 'upcards'), 1)
    """

    name: str
    arguments: tuple[str, ...]
    accepts: Accepted
    default: Callable[..., Any] | None
    """An implementation that is asked after every plugin's."""
    optional: bool
    """Whether it may go unanswered. If not, a game must answer it where it has no default."""
    asks_all: bool
    """Whether every plugin is asked, and the hook gives a list of their answers."""


HOOKS: dict[str, Hook] = {}

_Method = TypeVar("_Method", bound=Callable[..., Any])


def _hook(
    accepts: Accepted,
    *,
    default: Callable[..., Any] | None = None,
    optional: bool = False,
    asks_all: bool = False,
) -> Callable[[_Method], _Method]:
    def declare(method: _Method) -> _Method:
        name = method.__name__
        arguments = method.__code__.co_varnames[1 : method.__code__.co_argcount]
        HOOKS[name] = Hook(name, arguments, accepts, default, optional or asks_all, asks_all)
        return _hookspec(method, firstresult=not asks_all)

    return declare


def _usual_surrender_loss(hand: Hand, dealer_natural: bool) -> Exact:
    return hand.stake if dealer_natural else Fraction(hand.stake, 2)


class Hooks(Protocol):
    """A game's hooks, called with keywords. An implementation takes only those that it needs.

    >>> from cardrules import load
    >>> load("blackjack").hooks.dealer_hits(dealer=Hand("T 6", is_dealer=True))
    True
    """

    @_hook(answers.DECK, default=lambda: STANDARD_DECK)
    def deck(self) -> Sequence[Card]:
        """The cards of one deck."""

    @_hook(answers.whole_number(1, MAX_DECKS))
    def deck_count(self) -> int:
        """How many decks the shoe holds."""

    @_hook(answers.amount("a share of the shoe", 1))
    def penetration(self) -> Exact:
        """The share of the shoe that is dealt before a shuffle; 0 shuffles every round."""

    @_hook(answers.whole_number(TARGETS[0], TARGETS[-1]), default=lambda: USUAL_TARGET)
    def target(self) -> int:
        """The highest total that is not bust."""

    @_hook(answers.whole_number(1, TARGETS[-1]), default=lambda card: card.value)
    def card_value(self, card: Card) -> int:
        """What a card counts, from 1 to the target."""

    @_hook(answers.whole_number(0, MAX_TOTAL), default=usual_total)
    def hand_total(self, hand: Hand) -> int:
        """The total of a hand. It may read every fact but `total`, `soft` and `bust`."""

    @_hook(answers.SIDE_BETS, asks_all=True)
    def side_bets(self) -> list[Sequence[SideBet]]:
        """The side bets that a plugin offers."""

    @_hook(answers.amount("a multiple of the bet"), default=lambda: 0)
    def first_card_raise(self) -> Exact:
        """The most that a seat may add to its bet after its first card, as a multiple of it."""

    @_hook(answers.instance_of(HiddenCards, "a HiddenCards, such as HiddenCards.HOLE_CARD"))
    def hidden_card_policy(self) -> HiddenCards:
        """Which of the dealer's first two cards the players see."""

    @_hook(answers.BOOL, default=lambda: False)
    def surrenders_early(self, upcards: Upcards) -> bool:
        """Whether surrender is offered before insurance and the peek."""

    @_hook(answers.INSURANCE, default=lambda: False)
    def insurance(self, upcards: Upcards) -> Insurance | Literal[False]:
        """The insurance on offer against the dealer's one up-card."""

    @_hook(answers.BOOL)
    def dealer_peeks(self, upcards: Upcards) -> bool:
        """Whether the dealer looks for a natural, which ends the round, before anyone plays."""

    @_hook(answers.BOOL)
    def is_natural(self, hand: Hand) -> bool:
        """Whether a hand that is not bust is of the highest tier."""

    @_hook(answers.BOOL)
    def is_card_trick(self, hand: Hand) -> bool:
        """Whether a hand that is neither bust nor a natural outranks every total."""

    @_hook(answers.BOOL, default=lambda: False)
    def ends_hand(self, hand: Hand) -> bool:
        """Whether a player's hand stands by itself, with no decision."""

    @_hook(answers.BOOL, optional=True)
    def allows(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> bool | None:
        """True offers the action and False withdraws it. Unanswered, it is not on offer."""

    @_hook(answers.BOOL, default=lambda: False)
    def may_redraw(self, hand: Hand, upcards: Upcards) -> bool:
        """Whether a hand may swap its cards for two new ones."""

    @_hook(answers.BOOL, asks_all=True)
    def forbids(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> list[bool]:
        """True from any plugin vetoes the action, whatever `allows` or `may_redraw` said."""

    @_hook(answers.instance_of(SplitAces, "a SplitAces"))
    def split_ace_rules(self) -> SplitAces:
        """The limits on hands that come from splitting aces."""

    @_hook(answers.LIMITS, default=lambda hand: (hand.bet, hand.bet))
    def raise_limits(self, hand: Hand) -> tuple[Exact, Exact]:
        """The least and the most that a double may add, in opening bets."""

    @_hook(
        answers.instance_of(Staker, "Staker.PLAYER or Staker.HOUSE"), default=lambda: Staker.PLAYER
    )
    def stake_for(self, action: Action, hand: Hand) -> Staker:
        """Who puts up the money for a double or a split."""

    @_hook(answers.OPENING_BETS, default=_usual_surrender_loss)
    def surrender_loss(self, hand: Hand, early: bool, dealer_natural: bool) -> Exact:
        """What a surrendered hand loses. Only a late surrender learns of a dealer's natural."""

    @_hook(answers.BOOL)
    def dealer_hits(self, dealer: Hand) -> bool:
        """Whether the dealer draws to a hand that is not bust, a trick or a natural."""

    @_hook(answers.OUTCOME, optional=True)
    def showdown(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Outcome | None:
        """An outcome that overrules the ranking, for a hand that is not bust."""

    @_hook(answers.OUTCOME)
    def resolve_tie(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Outcome:
        """The player's outcome when the two hands rank alike."""

    @_hook(answers.amount("odds"))
    def payout(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Exact:
        """The odds paid on a winning hand's whole bet."""

    @_hook(answers.OPENING_BETS, default=lambda hand: hand.stake)
    def loss(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Exact:
        """What a beaten hand that is not bust loses."""

    @_hook(answers.OPENING_BETS, default=lambda hand: hand.stake)
    def bust_loss(self, hand: Hand, dealer: Hand, dealer_tier: Tier) -> Exact:
        """What a bust hand loses; 0 is a push. If it takes the dealer, the dealer plays on."""

    @_hook(answers.WORD, default=lambda action: action.value)
    def action_name(self, action: Action, hand: Hand) -> str:
        """The game's word for an action."""

    @_hook(answers.WORD, default=lambda tier: tier.name.lower())
    def tier_name(self, tier: Tier) -> str:
        """The game's word for a tier."""


class GameHooks(Hooks, Protocol):
    """The hooks of a variant, which also know of the plugins behind them.

    >>> from cardrules import load
    >>> hooks = load("pontoon").hooks
    >>> hooks.declared["dealer_hits"], hooks.attribute("deck_count")[1].plugin
    (frozenset({'dealer'}), 'Basics')
    """

    declared: Mapping[str, frozenset[str]]
    """For each hook that a plugin implements, the arguments that any of them takes."""

    def attribute(self, hook: str, **arguments: Any) -> tuple[Any, Any]:
        """A first-answer hook's answer, and the plugin's `Implementation` that gave it, if any."""
