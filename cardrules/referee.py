"""Rulings: how hooks' answers combine. The engine, the solver and the checks all ask here."""

import enum
from collections.abc import Iterable
from typing import NamedTuple

from .amounts import Exact
from .hands import Hand
from .hooks import Action, HiddenCards, Hooks, Insurance, Outcome, Staker, Tier, Upcards
from .tracing.proxies import Memo

HAND_ACTIONS = (Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)


class Reason(enum.StrEnum):
    """Why a hand came out as it did."""

    BUST = "bust"
    SURRENDER = "surrender"
    NATURAL = "natural"
    TRICK = "trick"
    DEALER_BUST = "dealer-bust"
    HIGHER = "higher"
    TIE = "tie"
    LOWER = "lower"
    DEALER_TRICK = "dealer-trick"
    DEALER_NATURAL = "dealer-natural"
    HOUSE_RULE = "house-rule"
    VOID = "void"


class Verdict(NamedTuple):
    """How a hand came out. `net` is in opening bets."""

    outcome: Outcome
    reason: Reason
    net: Exact


class Opening(NamedTuple):
    """What happens between the deal and the first hand's play."""

    early_surrender: bool
    insurance: Insurance | None
    peeks: bool


VOID = Verdict(Outcome.PUSH, Reason.VOID, 0)

_WINS_BY = {Tier.NATURAL: Reason.NATURAL, Tier.TRICK: Reason.TRICK, Tier.POINTS: Reason.DEALER_BUST}
_LOSES_TO = {Tier.NATURAL: Reason.DEALER_NATURAL, Tier.TRICK: Reason.DEALER_TRICK}
_UPCARDS = {HiddenCards.BOTH_HIDDEN: 0, HiddenCards.BOTH_SHOWN: 2}


def with_standing(offered: Iterable[Action]) -> tuple[Action, ...]:
    """The legal actions, in alphabetical order: a hand that may not hit may always stand."""
    actions = set(offered)
    return tuple(sorted(actions if Action.HIT in actions else actions | {Action.STAND}))


class Referee:
    """Rules on hands by asking the hooks, every time."""

    def __init__(self, hooks: Hooks) -> None:
        self.hooks = hooks
        self.hidden_cards = hooks.hidden_card_policy()
        self.upcard_count = _UPCARDS.get(self.hidden_cards, 1)
        self.has_hole_card = self.hidden_cards is not HiddenCards.NO_HOLE_CARD
        self.split_aces = aces = hooks.split_ace_rules()
        rights = {Action.SPLIT: aces.resplit, Action.HIT: aces.hit, Action.DOUBLE: aces.double}
        self._denied_to_split_aces = {action for action, right in rights.items() if not right}

    def opening(self, upcards: Upcards) -> Opening:
        insurance = self.upcard_count == 1 and self.hooks.insurance(upcards=upcards)
        peeks = self.hidden_cards is HiddenCards.BOTH_SHOWN or (
            self.has_hole_card and self.hooks.dealer_peeks(upcards=upcards)
        )
        return Opening(self.hooks.surrenders_early(upcards=upcards), insurance or None, peeks)

    def tier(self, hand: Hand) -> Tier:
        """The tier of a hand of two cards or more."""
        if hand.bust:
            return Tier.BUST
        if self.is_natural(hand):
            return Tier.NATURAL
        return Tier.TRICK if self.hooks.is_card_trick(hand=hand) else Tier.POINTS

    def is_natural(self, hand: Hand) -> bool:
        """Of a hand that is not bust."""
        natural = self.hooks.is_natural(hand=hand)
        return natural and (self.split_aces.natural or hand.split_from != 1)

    def is_live(self, hand: Hand, tier: Tier) -> bool:
        """Whether a player's hand may still act."""
        return tier is Tier.POINTS and not self.hooks.ends_hand(hand=hand)

    def may_surrender_early(self, hand: Hand, upcards: Upcards) -> bool:
        if not self.hooks.surrenders_early(upcards=upcards) or self.tier(hand) is Tier.NATURAL:
            return False
        action = Action.SURRENDER
        allowed = self.hooks.allows(action=action, hand=hand, upcards=upcards, hand_count=1)
        return allowed is not False and not self._forbidden(action, hand, upcards, 1)

    def offers(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> bool:
        """Whether the rules give a live hand this action."""
        if action is Action.SPLIT and hand.size != 2:
            return False
        if not self.hooks.allows(action=action, hand=hand, upcards=upcards, hand_count=hand_count):
            return False
        if action in self._denied_to_split_aces and hand.split_from == 1:
            return False
        if action is Action.SURRENDER and self._declined_surrender(hand, upcards):
            return False
        return not self._forbidden(action, hand, upcards, hand_count)

    def _declined_surrender(self, hand: Hand, upcards: Upcards) -> bool:
        early = self.hooks.surrenders_early(upcards=upcards)
        return early and hand.size == 2 and hand.split_from is None

    def _forbidden(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> bool:
        return any(
            self.hooks.forbids(action=action, hand=hand, upcards=upcards, hand_count=hand_count)
        )

    def decision(self, hand: Hand, upcards: Upcards, hand_count: int) -> tuple[Action, ...]:
        """The actions that a hand is asked to choose from; none if it stands by itself."""
        if not self.is_live(hand, self.tier(hand)):
            return ()
        legal = with_standing(a for a in HAND_ACTIONS if self.offers(a, hand, upcards, hand_count))
        return () if legal == (Action.STAND,) else legal

    def cost(self, action: Action, hand: Hand) -> int:
        """The player's own money that a double or a split takes, in opening bets."""
        return hand.bet if self.hooks.stake_for(action=action, hand=hand) is Staker.PLAYER else 0

    def dealer_draws(self, dealer: Hand) -> bool:
        return self.tier(dealer) is Tier.POINTS and self.hooks.dealer_hits(dealer=dealer)

    def surrender(self, hand: Hand) -> Verdict:
        return Verdict(Outcome.LOSE, Reason.SURRENDER, -self.hooks.surrender_loss(hand=hand))

    def bust(self, hand: Hand) -> Verdict:
        return Verdict(Outcome.LOSE, Reason.BUST, -hand.stake)

    def settle(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> Verdict:
        """The verdict on a hand that is neither bust nor surrendered."""
        hooks = self.hooks
        outcome, reason = _ranking(hand, tier, dealer, dealer_tier)
        ruled = hooks.showdown(hand=hand, tier=tier, dealer=dealer, dealer_tier=dealer_tier)
        if ruled is not None and ruled is not outcome:
            outcome, reason = ruled, Reason.HOUSE_RULE
        elif outcome is None:
            outcome = hooks.resolve_tie(hand=hand, tier=tier)

        net: Exact = 0
        if outcome is Outcome.WIN:
            net = hooks.payout(hand=hand, tier=tier, dealer=dealer) * hand.bet
        elif outcome is Outcome.LOSE:
            net = -hooks.loss(hand=hand, tier=tier, dealer=dealer, dealer_tier=dealer_tier)
        return Verdict(outcome, reason, net)


def _ranking(
    hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier
) -> tuple[Outcome | None, Reason]:
    if tier > dealer_tier:
        return Outcome.WIN, _WINS_BY[tier]
    if tier < dealer_tier:
        return Outcome.LOSE, _LOSES_TO[dealer_tier]
    if tier is not Tier.POINTS or hand.total == dealer.total:
        return None, Reason.TIE
    if hand.total > dealer.total:
        return Outcome.WIN, Reason.HIGHER
    return Outcome.LOSE, Reason.LOWER


def remembering(hooks: Hooks) -> Referee:
    """A referee that asks the hooks once for each case that they can tell apart."""
    asking, referee = Referee(hooks), Referee(hooks)
    for ruling in ("tier", "decision", "dealer_draws"):
        setattr(referee, ruling, Memo(getattr(asking, ruling)).ask_about)
    for ruling in ("opening", "cost", "settle"):
        setattr(referee, ruling, Memo(getattr(asking, ruling)).ask)
    return referee
