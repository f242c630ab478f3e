"""Rulings: how hooks' answers combine. The engine, the solver and the checks all ask here."""

import copy
import enum
import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import attrs

from ._hands import Hand
from ._hooks import Action, GameHooks, HiddenCards, Insurance, Outcome, Staker, Tier, Upcards
from ._house_actions import Choice
from ._settings import deal_of, offered_house_actions, offered_side_bets, redraw_of
from .amounts import Exact, simplest

HAND_ACTIONS = (
    Action.HIT,
    Action.STAND,
    Action.DOUBLE,
    Action.SPLIT,
    Action.SURRENDER,
    Action.REDRAW,
)
DEALING_ACTIONS = (None, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.REDRAW)
"""The usual actions that deal to a seat. None stands for the opening deal."""


class Reason(enum.StrEnum):
    """Why a hand came out as it did.

    >>> print(Reason.DEALER_BUST)
    dealer-bust
    """

    BUST = "bust"
    """It went over the target."""
    SURRENDER = "surrender"
    """It was given up."""
    NATURAL = "natural"
    """It won as a natural."""
    TRICK = "trick"
    """It won as a trick."""
    DEALER_BUST = "dealer-bust"
    """The dealer went over the target."""
    HIGHER = "higher"
    """Its total beat the dealer's."""
    TIE = "tie"
    """The two hands rank alike."""
    LOWER = "lower"
    """The dealer's total beat it."""
    DEALER_TRICK = "dealer-trick"
    """It lost to the dealer's trick."""
    DEALER_NATURAL = "dealer-natural"
    """It lost to the dealer's natural."""
    HOUSE_RULE = "house-rule"
    """A `showdown` hook overruled the ranking."""
    HOUSE_ACTION = "house-action"
    """A house action settled it."""
    VOID = "void"
    """The round was given up."""


class Verdict(NamedTuple):
    """How a hand came out. `net` is in opening bets."""

    outcome: Outcome
    reason: Reason
    net: Exact


@attrs.frozen
class Opening:
    """What happens between the deal and the first hand's play."""

    early_surrender: bool
    insurance: Insurance | None
    peeks: bool


VOID = Verdict(Outcome.PUSH, Reason.VOID, 0)

_WINS_BY = {Tier.NATURAL: Reason.NATURAL, Tier.TRICK: Reason.TRICK, Tier.POINTS: Reason.DEALER_BUST}
_LOSES_TO = {Tier.NATURAL: Reason.DEALER_NATURAL, Tier.TRICK: Reason.DEALER_TRICK}
_MOST_UPCARDS = {HiddenCards.BOTH_HIDDEN: 0, HiddenCards.BOTH_SHOWN: 2}
_OUTCOMES_BY_SIGN = {1: Outcome.WIN, 0: Outcome.PUSH, -1: Outcome.LOSE}
_SETTLING_HOOKS = ("showdown", "resolve_tie", "payout", "loss")
UNSEEN_DEALER = Hand(is_dealer=True)


class Referee:
    """Rules on hands by asking the hooks, every time. The hands must be scored by its game."""

    def __init__(self, hooks: GameHooks) -> None:
        self.hooks = hooks
        self.hidden_cards = hooks.hidden_card_policy()
        self.deal = deal = deal_of(hooks)
        self.upcard_count = min(deal.dealer_cards, _MOST_UPCARDS.get(self.hidden_cards, 1))
        self.has_hole_card = (
            deal.dealer_cards == 2 and self.hidden_cards is not HiddenCards.NO_HOLE_CARD
        )
        """Whether the dealer has a second card before anyone plays."""
        self.side_bets = offered_side_bets(hooks, self.upcard_count, deal.seat_cards)
        self.house_actions = offered_house_actions(hooks)
        self.redraw = redraw_of(deal.seat_cards)
        self.effects = {Action.REDRAW: self.redraw, **self.house_actions}
        """By action, for those whose effects are data."""
        usual = [action for action in Action if deal.has_switch or action is not Action.SWITCH]
        self.actions: tuple[Choice, ...] = (*usual, *self.house_actions)
        """All that the game has a word for. Only a game with a switch expects to be asked of it."""
        self._house_functions = {
            (name, part): action._checked(part, function)
            for name, action in self.house_actions.items()
            for part, function in action._functions.items()
        }
        self.split_aces = aces = hooks.split_ace_rules()
        rights = {Action.SPLIT: aces.resplit, Action.HIT: aces.hit, Action.DOUBLE: aces.double}
        self._denied_to_split_aces = {action for action, right in rights.items() if not right}

        declared = hooks.declared
        self.private_actions: frozenset[Choice | None] = frozenset()
        """Those whose cards are for their seat's eyes alone. None stands for the opening deal."""
        if "is_private" in declared:
            dealing = (*DEALING_ACTIONS, *self.house_actions)
            self.private_actions = frozenset(a for a in dealing if hooks.is_private(action=a))
        self.has_bust_rule = "bust_loss" in declared
        self.bust_waits = any(name != "hand" for name in declared.get("bust_loss", ()))
        """Whether a bust hand's loss may turn on the dealer's hand, which is then played out."""
        self._has_redraw_rule = "may_redraw" in declared
        self._settles_on_upcards = any("upcards" in declared.get(h, ()) for h in _SETTLING_HOOKS)

    def with_hooks(self, stand_in: Any) -> "Referee":
        """A referee of the same game that remembers nothing, and asks `stand_in` for each hook."""
        twin = copy.copy(self)
        twin.hooks = stand_in
        return twin

    def opening(self, upcards: Upcards) -> Opening:
        """Which of early surrender, insurance and the peek these up-cards bring."""
        insurance = self.upcard_count == 1 and self.hooks.insurance(upcards=upcards)
        has_face_down_card = self.upcard_count < 1 + self.has_hole_card
        peeks = self.hidden_cards is HiddenCards.BOTH_SHOWN or (
            has_face_down_card and self.hooks.dealer_peeks(upcards=upcards)
        )
        return Opening(self.hooks.surrenders_early(upcards=upcards), insurance or None, peeks)

    def upcards_at(self, place: int) -> int:
        """How many up-cards are shown before the step in one place of the deal."""
        return min(self.upcard_count, self.deal.dealer_cards_at(place))

    def tier(self, hand: Hand) -> Tier:
        """The tier of a hand that has been dealt all its cards."""
        if hand.bust:
            return Tier.BUST
        if self.is_natural(hand):
            return Tier.NATURAL
        return Tier.TRICK if self.hooks.is_card_trick(hand=hand) else Tier.POINTS

    def is_natural(self, hand: Hand) -> bool:
        """Whether a hand that is not bust is a natural."""
        natural = self.hooks.is_natural(hand=hand)
        return natural and (self.split_aces.natural or not hand.split_ace)

    def is_live(self, hand: Hand, tier: Tier) -> bool:
        """Whether a player's hand may still act."""
        return tier is Tier.POINTS and not self.hooks.ends_hand(hand=hand)

    def may_surrender_early(self, hand: Hand, upcards: Upcards) -> bool:
        """Whether a hand, as it is dealt, is asked to surrender before the peek."""
        if not self.hooks.surrenders_early(upcards=upcards):
            return False
        if self.tier(hand) in (Tier.NATURAL, Tier.BUST):
            return False
        action = Action.SURRENDER
        allowed = self.hooks.allows(action=action, hand=hand, upcards=upcards, hand_count=1)
        return allowed is not False and not self._forbidden(action, hand, upcards, 1)

    def offers(self, action: Choice, hand: Hand, upcards: Upcards, hand_count: int) -> bool:
        """Whether the rules give a live hand this action."""
        if not isinstance(action, Action):
            return self._offers_house_action(action, hand, upcards, hand_count)
        if not self._allowed(action, hand, upcards, hand_count):
            return False
        if action in self._denied_to_split_aces and hand.split_ace:
            return False
        if action is Action.SURRENDER and self._declined_surrender(hand, upcards):
            return False
        return not self._forbidden(action, hand, upcards, hand_count)

    def _allowed(self, action: Action, hand: Hand, upcards: Upcards, count: int) -> bool | None:
        if action is Action.REDRAW:
            return self._has_redraw_rule and self.hooks.may_redraw(hand=hand, upcards=upcards)
        if action is Action.SPLIT and hand.size != 2:
            return False
        return self.hooks.allows(action=action, hand=hand, upcards=upcards, hand_count=count)

    def _declined_surrender(self, hand: Hand, upcards: Upcards) -> bool:
        early = self.hooks.surrenders_early(upcards=upcards)
        return early and hand.size == self.deal.seat_cards and hand.split_from is None

    def _forbidden(self, action: Action, hand: Hand, upcards: Upcards, hand_count: int) -> bool:
        return any(
            self.hooks.forbids(action=action, hand=hand, upcards=upcards, hand_count=hand_count)
        )

    def decision(self, hand: Hand, upcards: Upcards, hand_count: int) -> tuple[Choice, ...]:
        """The actions that a hand is asked to choose from; none if it stands by itself."""
        return self.decision_in(self.tier(hand), hand, upcards, hand_count)

    def decision_in(
        self, tier: Tier, hand: Hand, upcards: Upcards, hand_count: int
    ) -> tuple[Choice, ...]:
        """As `decision`, for a hand whose tier is known."""
        legal = self.legal_actions(hand, tier, upcards, hand_count)
        return () if legal == (Action.STAND,) else legal

    def legal_actions(
        self,
        hand: Hand,
        tier: Tier,
        upcards: Upcards,
        hand_count: int,
        among: Iterable[Action] = HAND_ACTIONS,
    ) -> tuple[Choice, ...]:
        """A hand's actions, in alphabetical order. One that may not hit may always stand."""
        if not self.is_live(hand, tier):
            return (Action.STAND,)
        case = hand, upcards, hand_count
        actions: set[Choice] = {action for action in among if self.offers(action, *case)}
        actions |= {name for name in self.house_actions if self._offers_house_action(name, *case)}
        return tuple(sorted(actions if Action.HIT in actions else actions | {Action.STAND}))

    def _offers_house_action(self, name: str, hand: Hand, upcards: Upcards, count: int) -> bool:
        action = self.house_actions[name]
        if action.discards and not action.draws and hand.size == 1:
            return False  # It would leave no hand.
        return bool(self.ask_house_action(name, "when", hand, upcards, count))

    def ask_house_action(self, name: str, part: str, *arguments: Any) -> Any:
        """The answer of its `when` or `settles`, to a hand, the up-cards and the count of hands."""
        return self._house_functions[name, part](*arguments)

    def settlement(self, name: str, hand: Hand, upcards: Upcards, hand_count: int) -> Verdict:
        """The verdict of a house action that settles the hand."""
        net = self.ask_house_action(name, "settles", hand, upcards, hand_count)
        return Verdict(_OUTCOMES_BY_SIGN[(net > 0) - (net < 0)], Reason.HOUSE_ACTION, net)

    def raise_limits(self, hand: Hand) -> tuple[Exact, Exact]:
        """The least and the most that a double may add, in opening bets."""
        least, most = self.hooks.raise_limits(hand=hand)
        return simplest(least), simplest(most)

    def cost(self, action: Action, hand: Hand, amount: Exact | None = None) -> Exact:
        """The player's own money in a split, or in a double of `amount`, by default the most."""
        if self.hooks.stake_for(action=action, hand=hand) is Staker.HOUSE:
            return 0
        if action is Action.SPLIT:
            return hand.bet
        return self.raise_limits(hand)[1] if amount is None else amount

    def dealer_draws(self, dealer: Hand) -> bool:
        """Whether the dealer takes another card."""
        return self.dealer_draws_in(self.tier(dealer), dealer)

    def dealer_draws_in(self, tier: Tier, dealer: Hand) -> bool:
        """As `dealer_draws`, for a hand whose tier is known."""
        return tier is Tier.POINTS and self.hooks.dealer_hits(dealer=dealer)

    def banker_actions(self, dealer: Hand) -> tuple[Action, ...]:
        """What a live banker may do. One who may not hit may always stand."""
        if self.tier(dealer) is not Tier.POINTS or not self._banker_may(Action.HIT, dealer):
            return (Action.STAND,)
        may_stand = self._banker_may(Action.STAND, dealer)
        return (Action.HIT, Action.STAND) if may_stand else (Action.HIT,)

    def _banker_may(self, action: Action, dealer: Hand) -> bool:
        may = self.hooks.dealer_may(action=action, dealer=dealer)
        if may is None:
            return self.hooks.dealer_hits(dealer=dealer) == (action is Action.HIT)
        return may

    def takes_bank(self, hand: Hand, tier: Tier, dealer: Hand) -> bool:
        """Whether a hand that was compared with the dealer's wins the bank."""
        dealer_tier = self.tier(dealer)
        return self.hooks.takes_bank(hand=hand, tier=tier, dealer=dealer, dealer_tier=dealer_tier)

    def surrender(self, hand: Hand, early: bool, dealer_natural: bool) -> Verdict:
        """The verdict on a surrendered hand. An early one never learns of a dealer's natural."""
        loss = self.hooks.surrender_loss(
            hand=hand, early=early, dealer_natural=dealer_natural and not early
        )
        return Verdict(Outcome.LOSE, Reason.SURRENDER, -loss)

    def surrender_waits(self, hand: Hand) -> bool:
        """Whether a dealer's natural would change the verdict on a late surrender."""
        against_a_natural = self.surrender(hand, early=False, dealer_natural=True)
        return against_a_natural != self.surrender(hand, early=False, dealer_natural=False)

    def bust(
        self, hand: Hand, dealer: Hand = UNSEEN_DEALER, dealer_tier: Tier = Tier.POINTS
    ) -> Verdict:
        """The verdict on a bust hand. The dealer's hand is needed only if `bust_waits`."""
        if not self.has_bust_rule:
            return lost_stake(hand.stake)
        loss = self.hooks.bust_loss(hand=hand, dealer=dealer, dealer_tier=dealer_tier)
        # A hand that the house staked has nothing to lose, but has still lost.
        pushes = loss == 0 and hand.stake > 0
        return Verdict(Outcome.PUSH if pushes else Outcome.LOSE, Reason.BUST, -loss)

    def settle(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> Verdict:
        """The verdict on a hand that was not surrendered."""
        if tier is Tier.BUST:
            return self.bust(hand, dealer, dealer_tier)
        case = self._showdown(hand, tier, dealer, dealer_tier)
        outcome, reason = self.ranking(hand, tier, dealer, dealer_tier)
        ruled = self.hooks.showdown(**case)
        if ruled is not None and ruled is not outcome:
            outcome = ruled
            reason = Reason.HOUSE_RULE
        elif outcome is None:
            outcome = self.hooks.resolve_tie(**case)

        net: Exact = 0
        if outcome is Outcome.WIN:
            net = self.hooks.payout(**case) * hand.bet
        elif outcome is Outcome.LOSE:
            net = -self.hooks.loss(**case)
        return Verdict(outcome, reason, simplest(net))

    def ranking(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier
    ) -> tuple[Outcome | None, Reason]:
        """The outcome by tiers and totals alone, which is None for a tie, and its reason."""
        if tier > dealer_tier:
            return Outcome.WIN, _WINS_BY[tier]
        if tier < dealer_tier:
            return Outcome.LOSE, _LOSES_TO[dealer_tier]
        if tier is not Tier.POINTS:
            return None, Reason.TIE
        lead = hand.total - dealer.total
        if lead > 0:
            return Outcome.WIN, Reason.HIGHER
        return (Outcome.LOSE, Reason.LOWER) if lead else (None, Reason.TIE)

    def settle_and_attribute(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier
    ) -> tuple[Verdict, tuple[Any, ...]]:
        """As `settle`, with the implementations behind what is unusual in its amount or outcome."""
        recorder = _DeciderRecorder(self.hooks)
        verdict = self.with_hooks(recorder).settle(hand, tier, dealer, dealer_tier)
        hooks = []
        if verdict.outcome is Outcome.WIN:
            if tier is not Tier.POINTS or verdict.net != hand.bet:
                hooks.append("payout")
        elif verdict.net != -hand.stake:
            hooks += ["loss", "bust_loss"]
        hooks.append("showdown" if verdict.reason is Reason.HOUSE_RULE else "resolve_tie")
        return verdict, tuple(filter(None, map(recorder.deciders.get, hooks)))

    def _showdown(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> dict[str, Any]:
        """The arguments of the hooks that settle a hand."""
        upcards = dealer.first_cards(self.upcard_count) if self._settles_on_upcards else ()
        return {
            "hand": hand,
            "tier": tier,
            "dealer": dealer,
            "dealer_tier": dealer_tier,
            "upcards": upcards,
        }


class _DeciderRecorder:
    """Stands in for the hooks, and notes whose answer stood for each that is asked."""

    def __init__(self, hooks: GameHooks) -> None:
        self._hooks = hooks
        self.deciders: dict[str, Any] = {}

    def __getattr__(self, hook: str) -> Callable[..., Any]:
        def ask(**arguments: Any) -> Any:
            answer, self.deciders[hook] = self._hooks.attribute(hook, **arguments)
            return answer

        return ask


@functools.lru_cache
def lost_stake(stake: Exact) -> Verdict:
    return Verdict(Outcome.LOSE, Reason.BUST, -stake)
