"""The referee of one use of a game, which remembers its rulings."""

from collections.abc import Hashable
from typing import Any, TypeVar

from ._cards import Face
from ._hands import Hand
from ._hooks import Action, GameHooks, Tier, Upcards
from ._house_actions import Choice
from ._referee import UNSEEN_DEALER, Opening, Referee, Verdict, lost_stake
from ._tracing.cache import DecisionTreeCache
from .amounts import Exact

T = TypeVar("T")

_SETTLING_FACTS = ("total", "bet", "stake")
"""Most verdicts turn on no others. Two whole hands would make far too many keys."""


class CachedReferee(Referee):
    """A referee that asks the hooks once for each case that they can tell apart.

    The rulings that every card needs are first looked up by the hand's shared facts.
    """

    # With over 30 attributes in its dict, CPython would take its slow path for every call.
    __slots__ = (
        "_banker_actions",
        "_bare_verdicts",
        "_costs",
        "_dealer_draws",
        "_decisions",
        "_openings",
        "_openings_by_face",
        "_raise_limits",
        "_settlements",
        "_surrenders",
        "_tiers",
        "_uncached",
        "_verdicts",
    )

    def __init__(self, hooks: GameHooks) -> None:
        self._uncached = uncached = Referee(hooks)
        # The same settings, with no hook asked twice. Updating `vars(self)` would slow every call.
        for name, setting in vars(uncached).items():
            setattr(self, name, setting)
        self._openings = DecisionTreeCache(uncached.opening)
        self._openings_by_face: dict[Face | None, Opening] = {}
        self._tiers = DecisionTreeCache(uncached.tier)
        self._decisions = DecisionTreeCache(uncached.decision_in)
        self._raise_limits = DecisionTreeCache(uncached.raise_limits)
        self._costs = DecisionTreeCache(uncached.cost)
        self._dealer_draws = DecisionTreeCache(uncached.dealer_draws_in)
        self._banker_actions = DecisionTreeCache(uncached.banker_actions)
        self._settlements = DecisionTreeCache(uncached.settlement)
        self._surrenders = DecisionTreeCache(uncached.surrender)
        self._verdicts = DecisionTreeCache(uncached.settle_and_attribute, key_facts=_SETTLING_FACTS)
        self._bare_verdicts = DecisionTreeCache(uncached.settle, key_facts=_SETTLING_FACTS)

    def with_hooks(self, stand_in: Any) -> Referee:
        return self._uncached.with_hooks(stand_in)

    def opening(self, upcards: Upcards) -> Opening:
        if len(upcards) > 1:
            return self._openings.ask(upcards)
        face = upcards[0]._face if upcards else None
        opening = self._openings_by_face.get(face)
        if opening is None:
            opening = self._openings.ask(upcards)
            if face is None or isinstance(face, Face):
                self._openings_by_face[face] = opening
        return opening

    def tier(self, hand: Hand) -> Tier:
        tier = self._tiers.by_key.get(hand._facts)
        return self._tiers.ask_and_index(hand._facts, hand) if tier is None else tier

    def decision(self, hand: Hand, upcards: Upcards, hand_count: int) -> tuple[Choice, ...]:
        key = hand._facts if hand_count == 1 else (hand._facts, hand_count)  # A tuple is slower.
        legal = self._decisions.by_key.get(key)
        if legal is None:
            return self._ask_in_tier(self._decisions, key, hand, upcards, hand_count)
        return legal

    def _ask_in_tier(
        self, ruling: DecisionTreeCache[T], key: Hashable, hand: Hand, *others: Any
    ) -> T:
        """Ask a ruling that takes the hand's tier.

        If a rule reads cards to find the tier, only the tiers' cache then has to tell them apart.
        """
        tier = self.tier(hand)
        if hand._facts not in self._tiers.by_key:  # The facts may not stand for the tier.
            key = tier, key
        known = ruling.by_key.get(key)
        return ruling.ask_and_index(key, tier, hand, *others) if known is None else known

    def raise_limits(self, hand: Hand) -> tuple[Exact, Exact]:
        return self._raise_limits.ask(hand)

    def cost(self, action: Action, hand: Hand, amount: Exact | None = None) -> Exact:
        return self._costs.ask(action, hand, amount)

    def dealer_draws(self, dealer: Hand) -> bool:
        draws = self._dealer_draws.by_key.get(dealer._facts)
        if draws is None:
            return self._ask_in_tier(self._dealer_draws, dealer._facts, dealer)
        return draws

    def banker_actions(self, dealer: Hand) -> tuple[Action, ...]:
        return self._banker_actions.ask(dealer)

    def settlement(self, name: str, hand: Hand, upcards: Upcards, hand_count: int) -> Verdict:
        return self._settlements.ask(name, hand, upcards, hand_count)

    def surrender(self, hand: Hand, early: bool, dealer_natural: bool) -> Verdict:
        return self._surrenders.ask(hand, early, dealer_natural)

    def bust(
        self, hand: Hand, dealer: Hand = UNSEEN_DEALER, dealer_tier: Tier = Tier.POINTS
    ) -> Verdict:
        if self.has_bust_rule:
            return self.settle(hand, Tier.BUST, dealer, dealer_tier)
        return lost_stake(hand._facts.stake)

    def settle(self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier) -> Verdict:
        facts = hand._facts
        # A dealer has no bet or stake of their own.
        key = tier, facts.total, facts.bet, facts.stake, dealer_tier, dealer._facts.total
        known = self._verdicts.by_key.get(key)
        if known is None and self._verdicts.has_read_a_card:
            # Many such cases come up just once, and few are explained, so whose hook
            # decided is left out.
            bare = self._bare_verdicts
            return bare.by_key.get(key) or bare.ask_and_index(key, hand, tier, dealer, dealer_tier)
        verdict, _ = known or self._verdicts.ask_and_index(key, hand, tier, dealer, dealer_tier)
        return verdict

    def settle_and_attribute(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier
    ) -> tuple[Verdict, tuple[Any, ...]]:
        return self._verdicts.ask(hand, tier, dealer, dealer_tier)
