"""The hooks that a plugin may implement, each declared once: arguments, answers and default.

A hook is a pure function of its arguments. The plugin added last is asked first, and the first
answer that is not None wins; only `forbids`, `side_bets` and `house_actions` ask every plugin.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import pluggy

from . import _answers as answers
from ._answers import Accepted, Action, HiddenCards, Insurance, Outcome, SplitAces, Staker, Tier
from ._cards import STANDARD_DECK, Card
from ._deal_order import USUAL_STEPS
from ._hands import Hand, usual_total
from ._house_actions import Choice, HouseAction
from ._scoring import TARGETS, USUAL_TARGET
from ._shoe import MAX_DECKS
from ._side_bets import SideBet
from .amounts import Exact
from .deal import Step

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
    """All that is declared of one hook."""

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
        """The cards of one deck.

        Asked as each use of the game starts. Answer a list or tuple of 1 to 104 cards, of which any
        may be `JOKER`. The default is `STANDARD_DECK`.
        """

    @_hook(answers.whole_number(1, MAX_DECKS))
    def deck_count(self) -> int:
        """How many decks the shoe holds.

        Asked as each use of the game starts. Answer from 1 to 100. Some plugin must answer it.
        """

    @_hook(answers.amount("a share of the shoe", 1))
    def penetration(self) -> Exact:
        """The share of the shoe that is dealt before a shuffle; 0 shuffles every round.

        Asked as each use of the game starts. Answer from 0 to 1. Some plugin must answer it.
        """

    @_hook(answers.whole_number(TARGETS[0], TARGETS[-1]), default=lambda: USUAL_TARGET)
    def target(self) -> int:
        """The highest total that is not bust.

        Asked as each use of the game starts. Answer from 12 to 31. The default is 21.
        """

    @_hook(answers.whole_number(1, TARGETS[-1]), default=lambda card: card.value)
    def card_value(self, card: Card) -> int:
        """What a card counts, from 1 to the target.

        Asked of each card in the deck, as each use of the game starts. Every other hook sees the
        answer as `card.value`. The default is 1 for an ace or a joker, 10 for a picture, and
        otherwise the card's number.

        :param card: A card of the deck, with its usual value.
        """

    @_hook(answers.whole_number(0, MAX_TOTAL), default=usual_total)
    def hand_total(self, hand: Hand) -> int:
        """The total of a hand. It may read every fact but `total`, `soft` and `bust`.

        Asked of every hand with at least one card. Answer from 0 to 1,000. The default is
        `hard_total`, with each ace of value 1 counted 11 while that does not pass the target.

        :param hand: A player's hand, or the dealer's.
        """

    @_hook(answers.SIDE_BETS, asks_all=True)
    def side_bets(self) -> list[Sequence[SideBet]]:
        """The side bets that a plugin offers.

        Asked of every plugin, as each use of the game starts. Answer a list of :class:`SideBet`,
        all of which are offered. No two may share a name.
        """

    @_hook(answers.STEPS, default=lambda: USUAL_STEPS)
    def deal_order(self) -> Sequence[Step]:
        """The steps of the deal, from :mod:`cardrules.deal`.

        Asked as each use of the game starts. No hand is ranked or asked until its cards are all
        dealt. The default is `[ToSeats(), ToDealer(), ToSeats(), ToDealer()]`.
        """

    @_hook(answers.whole_number(1, 2), default=lambda: 1)
    def hands_per_seat(self) -> int:
        """How many hands each seat is dealt. The seat's bet goes on each.

        Asked as each use of the game starts. Answer 1, which is the default, or 2.
        """

    @_hook(answers.amount("a multiple of the bet"), default=lambda: 0)
    def first_card_raise(self) -> Exact:
        """The most that a seat may add to its bet after its first card, as a multiple of it.

        Asked as each use of the game starts. It puts a `Raise` after the deal's first `ToSeats`.
        The default is 0, which offers no raise.
        """

    @_hook(answers.instance_of(HiddenCards, "a HiddenCards, such as HiddenCards.HOLE_CARD"))
    def hidden_card_policy(self) -> HiddenCards:
        """Which of the dealer's first two cards the players see.

        Asked as each use of the game starts. Some plugin must answer it.
        """

    @_hook(answers.BOOL, default=lambda: False)
    def is_private(self, action: Choice | None) -> bool:
        """Whether a card that an action deals is for its seat's eyes alone.

        Asked of each action that deals, as each use of the game starts. A hand's private cards are
        shown when it splits, busts or is a natural, and at the end if it is compared with the
        dealer's. The default is False.

        :param action: `HIT`, `DOUBLE`, `SPLIT`, `REDRAW`, the name of a house action, or None for
            the opening deal.
        """

    @_hook(answers.BOOL, default=lambda: False)
    def surrenders_early(self, upcards: Upcards) -> bool:
        """Whether surrender is offered before insurance and the peek.

        Asked after the deal. False from `allows`, or a veto from `forbids`, withdraws it from a
        hand. The default is False.

        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.INSURANCE, default=lambda: False)
    def insurance(self, upcards: Upcards) -> Insurance | Literal[False]:
        """The insurance on offer against the dealer's one up-card.

        Asked after the deal, if the dealer shows exactly one card. Answer an :class:`Insurance`, or
        False, which is the default.

        :param upcards: The dealer's face-up card, in a tuple.
        """

    @_hook(answers.BOOL)
    def dealer_peeks(self, upcards: Upcards) -> bool:
        """Whether the dealer looks for a natural, which ends the round, before anyone plays.

        Asked after the deal, if the dealer has a face-down card. Some plugin must answer it.

        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.BOOL)
    def is_natural(self, hand: Hand) -> bool:
        """Whether a hand that is not bust is of the highest tier.

        A hand from split aces also needs `SplitAces.natural`. Some plugin must answer it.

        :param hand: A player's hand, or the dealer's.
        """

    @_hook(answers.BOOL)
    def is_card_trick(self, hand: Hand) -> bool:
        """Whether a hand that is neither bust nor a natural outranks every total.

        A trick ends the hand. Some plugin must answer it.

        :param hand: A player's hand, or the dealer's.
        """

    @_hook(answers.BOOL, default=lambda: False)
    def ends_hand(self, hand: Hand) -> bool:
        """Whether a player's hand stands by itself, with no decision.

        Asked of a hand that is not bust, a trick or a natural. The default is False.

        :param hand: The player's hand.
        """

    @_hook(answers.BOOL, optional=True)
    def allows(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> bool | None:
        """True offers the action and False withdraws it. Unanswered, it is not on offer.

        Asked at each decision. Answer None for an action that your rule is not about. A hand that
        may not hit may always stand.

        :param action: `HIT`, `STAND`, `DOUBLE`, `SURRENDER` or, for two cards, `SPLIT`.
        :param hand: The player's hand.
        :param upcards: The dealer's face-up cards: none, one or two.
        :param hand_count: How many hands have come from the one that was dealt.
        """

    @_hook(answers.BOOL, default=lambda: False)
    def may_redraw(self, hand: Hand, upcards: Upcards) -> bool:
        """Whether a hand may swap its cards for as many new ones as a hand is dealt.

        Asked at each decision. Read `hand.redrawn` to limit how often. The default is False.

        :param hand: The player's hand.
        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.HOUSE_ACTIONS, asks_all=True)
    def house_actions(self) -> list[Sequence[HouseAction]]:
        """The actions of its own that a plugin adds.

        Asked of every plugin, as each use of the game starts. Answer a list of
        :class:`HouseAction`, all of which are offered. A game may have up to eight. None is passed
        to `allows`, `forbids` or `action_name`.
        """

    @_hook(answers.BOOL, asks_all=True)
    def forbids(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> list[bool]:
        """True from any plugin vetoes the action, whatever `allows` or `may_redraw` said.

        Asked of every plugin. Put here the limits that must hold even if another plugin allows
        more, such as the most hands.

        :param action: An action that `allows` or `may_redraw` offers.
        :param hand: The player's hand.
        :param upcards: The dealer's face-up cards: none, one or two.
        :param hand_count: How many hands have come from the one that was dealt.
        """

    @_hook(answers.instance_of(SplitAces, "a SplitAces"))
    def split_ace_rules(self) -> SplitAces:
        """The limits on hands that come from splitting aces.

        Asked as each use of the game starts. Some plugin must answer it.
        """

    @_hook(answers.LIMITS, default=lambda hand: (hand.bet, hand.bet))
    def raise_limits(self, hand: Hand) -> tuple[Exact, Exact]:
        """The least and the most that a double may add, in opening bets.

        Asked of a hand that may double. It gets one card, whatever the amount. The default is
        exactly the hand's bet.

        :param hand: The player's hand.
        """

    @_hook(
        answers.instance_of(Staker, "Staker.PLAYER or Staker.HOUSE"), default=lambda: Staker.PLAYER
    )
    def stake_for(self, action: Action, hand: Hand) -> Staker:
        """Who puts up the money for a double or a split.

        Asked of a hand that may double or split. The default is the player.

        :param action: `DOUBLE` or `SPLIT`.
        :param hand: The player's hand.
        """

    @_hook(answers.OPENING_BETS, default=_usual_surrender_loss)
    def surrender_loss(self, hand: Hand, early: bool, dealer_natural: bool) -> Exact:
        """What a surrendered hand loses. Only a late surrender learns of a dealer's natural.

        Asked of a hand that may surrender. Answer in opening bets. The default is half its stake,
        or all of it to a dealer's natural.

        :param hand: The player's hand.
        :param early: Whether the surrender comes before insurance and the peek.
        :param dealer_natural: True only for a late surrender, when the dealer did not peek and
            turns out to have a natural.
        """

    @_hook(answers.BOOL)
    def dealer_hits(self, dealer: Hand) -> bool:
        """Whether the dealer draws to a hand that is not bust, a trick or a natural.

        Some plugin must answer it.

        :param dealer: The dealer's hand.
        """

    @_hook(answers.BOOL, optional=True)
    def dealer_may(self, action: Action, dealer: Hand) -> bool | None:
        """Whether a live banker may take an action. If both are allowed, the banker chooses.

        Asked in place of `dealer_hits`, and only at a table with a live banker. Unanswered, the
        action is allowed if `dealer_hits` would take it. A banker who may not hit may always stand.

        :param action: `HIT` or `STAND`.
        :param dealer: The banker's hand.
        """

    @_hook(answers.OUTCOME, optional=True)
    def showdown(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Outcome | None:
        """An outcome that overrules the ranking, for a hand that is not bust.

        Asked of each hand that is neither bust nor surrendered. By default the ranking stands.

        :param hand: The player's hand.
        :param tier: How the player's hand ranks.
        :param dealer: The dealer's hand.
        :param dealer_tier: How the dealer's hand ranks.
        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.OUTCOME)
    def resolve_tie(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Outcome:
        """The player's outcome when the two hands rank alike.

        Asked if `showdown` has no opinion. Some plugin must answer it.

        :param hand: The player's hand.
        :param tier: How the player's hand ranks.
        :param dealer: The dealer's hand.
        :param dealer_tier: How the dealer's hand ranks.
        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.amount("odds"))
    def payout(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Exact:
        """The odds paid on a winning hand's whole bet.

        Answer an int or a Fraction: `Fraction(3, 2)` for 3:2. Some plugin must answer it.

        :param hand: The player's hand.
        :param tier: How the player's hand ranks.
        :param dealer: The dealer's hand.
        :param dealer_tier: How the dealer's hand ranks.
        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.OPENING_BETS, default=lambda hand: hand.stake)
    def loss(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier, upcards: Upcards
    ) -> Exact:
        """What a beaten hand that is not bust loses.

        Answer in opening bets. The default is its stake.

        :param hand: The player's hand.
        :param tier: How the player's hand ranks.
        :param dealer: The dealer's hand.
        :param dealer_tier: How the dealer's hand ranks.
        :param upcards: The dealer's face-up cards: none, one or two.
        """

    @_hook(answers.OPENING_BETS, default=lambda hand: hand.stake)
    def bust_loss(self, hand: Hand, dealer: Hand, dealer_tier: Tier) -> Exact:
        """What a bust hand loses; 0 is a push. If it takes the dealer, the dealer plays on.

        Answer in opening bets. The default is its stake. A bust hand never wins.

        :param hand: The player's hand.
        :param dealer: The dealer's hand.
        :param dealer_tier: How the dealer's hand ranks.
        """

    @_hook(answers.BOOL, default=lambda: False)
    def takes_bank(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> bool:
        """Whether a hand wins the bank for its seat. Of several, the first seat's does.

        Asked of each hand that is not bust and is compared with the dealer's. The default is False.

        :param hand: The player's hand.
        :param tier: How the player's hand ranks.
        :param dealer: The dealer's hand.
        :param dealer_tier: How the dealer's hand ranks.
        """

    @_hook(answers.WORD, default=lambda action: action.value)
    def action_name(self, action: Action, hand: Hand) -> str:
        """The game's word for an action.

        Asked whenever an action is shown or read. The word is accepted beside the usual one, which
        is the default.

        :param action: The action in question.
        :param hand: The hand that would take it, which is empty when none is meant.
        """

    @_hook(answers.WORD, default=lambda tier: tier.name.lower())
    def tier_name(self, tier: Tier) -> str:
        """The game's word for a tier.

        Asked whenever a tier is shown. The default is the tier's own name.

        :param tier: The tier to name.
        """


class GameHooks(Hooks, Protocol):
    """The hooks of a variant, which also know of the plugins behind them."""

    declared: Mapping[str, frozenset[str]]
    """For each hook that a plugin implements, the arguments that any of them takes."""

    def attribute(self, hook: str, **arguments: Any) -> tuple[Any, Any]:
        """A first-answer hook's answer, and the plugin's `Implementation` that gave it, if any."""
