"""Every hand that a player can come to hold, with what it may do and where each card leads."""

from typing import Any, NamedTuple

import numpy as np

from ...cards import format_cards
from ...errors import UnsolvableError
from ...hands import Hand
from ...hooks import Action, Tier
from ...referee import Verdict, with_standing
from ..jit import Array
from .card_classes import Holdings
from .compositions import shapes
from .domains import PlayerHands, ShownCards, Situation
from .graph import grow
from .queries import Among
from .rulings import Questions, by_start

ACTIONS = (Action.HIT, Action.STAND, Action.DOUBLE, Action.SURRENDER, Action.SPLIT)
HIT, STAND, DOUBLE, SURRENDER, SPLIT = range(5)
"""Places in ACTIONS. A set of actions is a mask, with the bits of these places."""

MAX_HANDS = 16
MAX_CELLS = 5_000_000


def actions_in(mask: int) -> list[Action]:
    return [action for place, action in enumerate(ACTIONS) if mask >> place & 1]


_LEGAL = np.array(
    [sum(1 << ACTIONS.index(a) for a in with_standing(actions_in(mask))) for mask in range(32)],
    np.uint8,
)


class CountMattersError(Exception):
    """A hand of three cards or more must remember how many hands its seat has."""


class _Level(NamedTuple):
    holding: Array
    situation: Array
    tier: Array
    legal: Array
    target: Array
    after: Array
    split_cost: Array


class PlayerGraph:
    """A node is a holding in a situation. Node 0 has no cards, and a card leads to a later node.

    `legal[start, node]` is a mask of actions; a hand of under two cards can only hit.
    `after[node, draw, kind]` follows a hit (draw 0) or a double (draw 1), and `target[node, draw]`
    is the situation there.
    """

    def __init__(
        self, ask: Questions, holdings: Holdings, shown: ShownCards, by_count: bool
    ) -> None:
        self._ask, self.holdings, self.shown, self._by_count = ask, holdings, shown, by_count
        self.situations = [Situation()]
        self._situation_ids = {Situation(): 0}
        self._index = np.full((64, len(holdings.shape)), -1, np.int32)
        self._index[0, 0] = 0
        self._nodes = 1
        self._levels: list[_Level] = []
        self.most_hands = 1
        self._explore()

        columns: Any = _Level._make(zip(*self._levels, strict=True))
        self.hands = PlayerHands(
            holdings,
            np.concatenate(columns.holding),
            self.situations,
            np.concatenate(columns.situation),
        )
        self.size = shapes().size[self.hands.shape]
        self.tier, self.target = np.concatenate(columns.tier), np.concatenate(columns.target)
        self.legal, self.after = np.hstack(columns.legal), np.concatenate(columns.after)
        self.split_cost = np.concatenate(columns.split_cost)
        self.ever_legal = np.bitwise_or.reduce(self.legal, axis=0)
        self.openings = np.flatnonzero((self.size == 2) & (self.hands.situation == 0))
        del self._levels
        if not by_count:
            self._check_that_count_is_forgotten()

        self.early = np.zeros(self.legal.shape, bool)
        """Whether early surrender is on offer."""
        everywhere = Among(shown, shown.all)
        by_start(ask.may_surrender_early, self.early, Among(self.hands, self.openings), everywhere)
        yielding = np.flatnonzero(self.ever_legal >> SURRENDER & 1 | self.early.any(axis=0))
        self.surrenders: list[tuple[Array, Verdict]] = [
            (rows, verdict)
            for (rows,), verdict in ask.surrender.regions(Among(self.hands, yielding))
        ]
        self.busts = [
            ask.referee.bust(Hand(doubled=each.doubled, stake=each.stake))
            for each in self.situations
        ]
        """The verdict on a bust, by situation."""

    def find(self, hand: Hand, hand_count: int) -> int | None:
        """The node of a hand, if these rules can lead to it."""
        holding = 0
        for card in hand.cards:
            if holding < 0 or card not in self.holdings.kind_of:
                return None
            holding = self.holdings.child[holding, self.holdings.kind_of[card]]
        situation = Situation(hand.split_from or 0, hand.doubled, hand.stake, hand_count)
        number = self._situation_ids.get(situation if hand.size <= 2 else self._long(situation))
        node = -1 if number is None or holding < 0 else int(self._index[number, holding])
        return None if node < 0 else node

    def split_hands(self, node: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """The two hands that splitting a pair starts, each as its card's kind and its stake."""
        kept, moved = self.holdings.kinds_in(int(self.hands.holding[node]))
        stake = self.situations[self.hands.situation[node]].stake
        return (kept, stake), (moved, int(self.split_cost[node]))

    def split_start(self, kind: int, stake: int, hand_count: int) -> int:
        """The node of a split hand that waits for its second card, or -1."""
        value = int(self.holdings.kind_value[kind]) + 1
        number = self._situation_ids.get(Situation(value, 0, stake, hand_count))
        holding = self.holdings.child[0, kind]
        return -1 if number is None or holding < 0 else int(self._index[number, holding])

    def _long(self, situation: Situation) -> Situation:
        """The situation of a hand that is past splitting, which most rules let forget the count."""
        if self._by_count or situation.hand_count <= 2:
            return situation
        return situation._replace(hand_count=2)

    def _number(self, situation: Situation) -> int:
        if situation not in self._situation_ids:
            self._situation_ids[situation] = len(self.situations)
            self.situations.append(situation)
            if len(self.situations) > len(self._index):
                self._index = np.vstack([self._index, np.full_like(self._index, -1)])
        return self._situation_ids[situation]

    def _explore(self) -> None:
        """Number the nodes: one- and two-card hands for each count of hands, then the longer."""
        singles = self._deal(np.zeros(1, np.int32), np.zeros(1, np.int32))
        short: list[tuple[PlayerHands, Array, Array, Array]] = []
        waiting: set[tuple[int, int]] = set()
        slots = []
        while True:
            hands = self._domain(*self._deal(*singles))
            tier, legal = self._rule_on(hands, ACTIONS)
            cost, started = self._splits(hands, legal)
            short.append((hands, tier, legal, cost))
            slots.append(len(self._levels))
            self._levels.append(self._levels[-1])  # A place kept for these hands.
            if not started:
                break
            self.most_hands += 1
            if self.most_hands > MAX_HANDS:
                raise UnsolvableError(
                    f"The rules let a seat split to over {MAX_HANDS} hands, the solver's limit. "
                    "Veto the split in `forbids` when hand_count is high enough."
                )
            values = {self.holdings.kind_value[kind] for kind, _ in started}
            waiting = started | {w for w in waiting if self.holdings.kind_value[w[0]] in values}
            singles = self._start(sorted(waiting))

        grown = []
        for slot, ruled in zip(slots, short, strict=True):
            self._levels[slot], *new = self._draw(*ruled)
            grown.append(new)
        holding, situation = map(np.concatenate, zip(*grown, strict=True))
        while len(holding):
            hands = self._domain(holding, situation)
            tier, legal = self._rule_on(hands, ACTIONS[:SPLIT])
            level, holding, situation = self._draw(hands, tier, legal, np.zeros_like(tier))
            self._levels.append(level)

    def _domain(self, holding: Array, situation: Array) -> PlayerHands:
        return PlayerHands(self.holdings, holding, self.situations, situation)

    def _grow(self, holding: Array, target: Array) -> tuple[Array, Array, Array]:
        grown = grow(holding, target, self.holdings.child, self._index, self._nodes)
        self._nodes += len(grown[1])
        if self._nodes * len(self.shown.starts) > MAX_CELLS:
            raise UnsolvableError(
                f"The rules lead to over {MAX_CELLS:,} combinations of a hand and up-cards, the "
                "solver's limit. Fewer doubles on one hand would bring that down."
            )
        return grown

    def _deal(self, holding: Array, situation: Array) -> tuple[Array, Array]:
        """Add hands that get a card without asking."""
        target = np.stack([situation, np.full_like(situation, -1)], axis=1)
        after, *grown = self._grow(holding, target)
        legal = np.full((len(self.shown.starts), len(holding)), 1 << HIT, np.uint8)
        points, free = np.full(len(holding), Tier.POINTS), np.zeros(len(holding), np.int64)
        self._levels.append(_Level(holding, situation, points, legal, target, after, free))
        return grown[0], grown[1]

    def _start(self, waiting: list[tuple[int, int]]) -> tuple[Array, Array]:
        values = self.holdings.kind_value.tolist()
        holding = self.holdings.child[0, [kind for kind, _ in waiting]]
        situations = [Situation(values[k] + 1, 0, stake, self.most_hands) for k, stake in waiting]
        situation = np.array(list(map(self._number, situations)), np.int32)
        self._index[situation, holding] = self._nodes + np.arange(len(holding))
        self._nodes += len(holding)
        return holding, situation

    def _rule_on(self, hands: PlayerHands, actions: tuple[Action, ...]) -> tuple[Array, Array]:
        """Some hands' tiers, and which of some actions are legal."""
        ask, length = self._ask, len(hands.all)
        tier = ask.tier.column(length, Among(hands, hands.all))
        points = Among(hands, np.flatnonzero(tier == Tier.POINTS))
        live = np.flatnonzero(ask.is_live.column(length, points, Tier.POINTS))
        counts = hands.flag("hand_count", live)
        offered = np.zeros((len(self.shown.starts), length), np.uint8)
        for count in np.flatnonzero(np.bincount(counts)).tolist():
            offered |= self._offers(Among(hands, live[counts == count]), actions, count)
        return tier, _LEGAL.take(offered)

    def _offers(self, hands: Among, actions: tuple[Action, ...], count: int) -> Array:
        answers = np.zeros((len(actions), len(self.shown.starts), len(hands.domain.all)), np.uint8)
        upcards = Among(self.shown, self.shown.all)
        for place, action in enumerate(actions):
            by_start(self._ask.offers, answers[place], action, hands, upcards, count)
            answers[place] <<= place
        masks: Array = np.bitwise_or.reduce(answers)
        return masks

    def _check_that_count_is_forgotten(self) -> None:
        """Long split hands were asked about as one of two hands. Ask for each other count."""
        long = (self.size > 2) & (self.tier == Tier.POINTS)
        split = np.flatnonzero(long & (self.hands.flag("hand_count", self.hands.all) > 1))
        live = self._ask.is_live.column(len(long), Among(self.hands, split), Tier.POINTS)
        hands = Among(self.hands, np.flatnonzero(live))
        for count in range(3, self.most_hands + 1):
            legal = _LEGAL.take(self._offers(hands, ACTIONS[:SPLIT], count))
            if ((legal != self.legal) & (live > 0)).any():
                raise CountMattersError

    def _splits(self, hands: PlayerHands, legal: Array) -> tuple[Array, set[tuple[int, int]]]:
        """What each split costs, and the kind and stake of each hand that one starts."""
        pairs = np.flatnonzero((legal >> SPLIT & 1).any(axis=0))
        unequal = pairs[shapes().counts[hands.shape[pairs]].max(axis=1, initial=0) < 2]
        if len(unequal) and self._ask.exact:
            raise UnsolvableError(
                f"An `allows` hook offers to split {format_cards(hands.cards(unequal[0]))}, but "
                "the tables carry only splits of two cards of equal value."
            )
        legal[:, unequal] &= ~np.uint8(1 << SPLIT)
        pairs = np.setdiff1d(pairs, unequal, assume_unique=True)
        cost = self._ask.cost.column(len(hands.all), Action.SPLIT, Among(hands, pairs), place=1)
        started = set()
        for pair, stake in zip(pairs.tolist(), hands.flag("stake", pairs).tolist(), strict=True):
            kept, moved = self.holdings.kinds_in(int(hands.holding[pair]))
            started |= {(kept, stake), (moved, int(cost[pair]))}
        return cost, started

    def _draw(
        self, hands: PlayerHands, tier: Array, legal: Array, split_cost: Array
    ) -> tuple[_Level, Array, Array]:
        """These hands with their hits and doubles, and the new hands that those make."""
        ever = np.bitwise_or.reduce(legal, axis=0)
        target = np.full((len(ever), 2), -1, np.int32)
        long = np.array([self._number(self._long(each)) for each in self.situations[:]], np.int32)
        target[:, 0] = np.where(ever >> HIT & 1, long[hands.situation], -1)
        doubling = Among(hands, np.flatnonzero(ever >> DOUBLE & 1))
        for (_, rows), cost in self._ask.cost.regions(Action.DOUBLE, doubling):
            doubled = np.full(len(long), -1, np.int32)
            for number in set(hands.situation[rows].tolist()):
                was = self.situations[long[number]]
                now = was._replace(doubled=was.doubled + 1, stake=was.stake + cost)
                doubled[number] = self._number(now)
            target[rows, 1] = doubled[hands.situation[rows]]
        after, holding, situation = self._grow(hands.holding, target)
        level = _Level(hands.holding, hands.situation, tier, legal, target, after, split_cost)
        return level, holding, situation
