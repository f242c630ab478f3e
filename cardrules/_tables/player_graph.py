"""Every hand that a player can come to hold, with what it may do and where each card leads.

Hands of up to two cards are found first, since a split or a redraw leads back to shorter hands.
Longer hands then follow a size at a time. Unless a rule looks, a longer hand forgets that it came
from a split, so it shares its node with the same cards dealt plainly.
"""

import functools
import itertools
import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from .._cards import format_cards
from .._hands import Hand
from .._hooks import Tier
from .._numeric.jit import Array
from .._proving import Composition
from .._referee import VOID, Verdict
from .._variant import Variant
from ..amounts import Exact
from ..errors import UnsolvableError
from .card_classes import Tokens
from .detail import Detail, HandDetail
from .domains import Hands, ShownCards
from .moves import (
    DOUBLE,
    DOUBLE_LEAST,
    DRAWS,
    HIT,
    REDRAW,
    SPLIT,
    SURRENDER,
    has_move,
    mask_of,
)
from .proof_states import TooLargeError
from .refinement import DetailError
from .rows import Rows
from .rulings import Choices, Rulings
from .scored_hands import scored
from .situations import Situation, Situations
from .summaries import Summaries, count_orders
from .summary_columns import BUST, IMPOSSIBLE
from .upcard_rules import by_upcards

MAX_HANDS = 16
MAX_REDRAWS = 4
MAX_CELLS = 5_000_000

_TIER_SHIFT = 8
"""A hand's tier and its mask of legal moves are tabulated as one number."""

Given = Sequence[tuple[Hand, int]]
"""Hands to add to the graph, each with its seat's count of hands. The graph itself doubles only by
the least and the most, so it lacks a hand that doubled by an amount between them."""


class NewHand(NamedTuple):
    """A hand that a split or a redraw begins. The seat's count of hands is no part of it."""

    token: int | None
    """Its one card, or None after a redraw."""
    situation: Situation


class _Level(NamedTuple):
    """Some nodes of one size, and their columns."""

    hands: Hands
    tier: Array
    legal: Array
    target: Array
    moves: int
    """The mask of the moves that any of them has."""


class PlayerGraph:
    """A node is a summary in a situation. Node 0 has no cards, and nodes are in order of size.

    `legal[up, node]` is a mask of moves. A hand of under two cards can only hit, which deals to it.
    `target[node, move]` is the situation after a move that draws, or -1 if it is never legal, and
    `after` gives the nodes that the cards lead to.
    """

    def __init__(self, game: Variant, rulings: Rulings, shown: ShownCards, given: Given) -> None:
        self._game = game
        self._rulings = rulings
        self._given = given
        self._upcards = Rows(shown)
        self._ups = len(shown.tokens)
        self._detail = shown.classes.detail
        self._keeps_busts = game.referee.has_bust_rule
        knows_busts = not (self._keeps_busts or game.scoring.has_own_total)
        limit = game.scoring.target if knows_busts else math.inf
        if self._ups * count_orders(shown.classes, is_dealer=False) > MAX_CELLS:
            raise TooLargeError
        self.summaries = Summaries(shown.classes, is_dealer=False, shown=0, limit=limit)
        self.situations = Situations(is_dealer=False)
        self._long_numbers: list[int] = []
        self._node_count = 0
        self._new_hands: dict[tuple[int, int, int], tuple[NewHand, ...]] = {}
        self._levels: list[_Level] = []
        self.most_hands = 1
        """The most hands that a seat can have."""

        self._add_longer_hands(self._add_short_hands())
        self._number_nodes()
        self._check_that_count_is_forgotten()
        self._add_surrenders()

    def __len__(self) -> int:
        return len(self.size)

    def after(self, nodes: Array | int, moves: Array | int) -> Array:
        """By class of card, the node after a move that draws, or else `BUST` or `IMPOSSIBLE`."""
        child = self.summaries.child[self.hands.summary[nodes]]
        target = np.asarray(self.target[nodes, moves])[..., None]
        return np.where(child < 0, child, self.index[target, child])

    def new_hands(self, node: int, move: int) -> tuple[NewHand, ...]:
        """The two hands that a split begins, the one played first leading, or a redraw's one."""
        hands = self.hands
        return self._new_hands[hands.summary.item(node), hands.situation.item(node), move]

    def starts(self, hand: NewHand, hand_count: int) -> list[int]:
        """The nodes that a new hand may be at: one, unless its card's class is left unknown."""
        number = self.situations.find(hand.situation._replace(hand_count=hand_count))
        if number is None:
            return []
        summaries = [0]
        if hand.token is not None:
            cards = self.summaries.classes.classes_of(hand.token)
            summaries = [self.summaries.child.item(0, card) for card in cards]
        nodes = [self.index.item(number, summary) for summary in dict.fromkeys(summaries)]
        return [node for node in nodes if node >= 0]

    def starts_after(self, node: int, move: int) -> list[int]:
        """The nodes that a split's or a redraw's hands may start at, however long they wait."""
        count = self.situation(node).hand_count
        counts = range(count + 1, self.most_hands + 1) if move == SPLIT else [count]
        pairs = itertools.product(self.new_hands(node, move), counts)
        return [start for hand, count in pairs for start in self.starts(hand, count)]

    def compositions_drawn_to(self) -> set[Composition]:
        return self.summaries.compositions(self.hands.summary[self.target.max(axis=1) >= 0])

    def situation(self, node: int) -> Situation:
        return self.situations[self.hands.situation.item(node)]

    def hand_counts(self, nodes: Array) -> Array:
        """How many hands the seat has at each node, as far as the node remembers."""
        counts = np.array([each.hand_count for each in self.situations])
        return counts.take(self.hands.situation[nodes])

    def tokens_in(self, node: int) -> Tokens:
        return self.summaries.tokens_in(self.hands.summary.item(node))

    def find(self, hand: Hand, hand_count: int) -> int | None:
        """The node of a hand, if these rules can lead to it."""
        situation = Situation.of(hand, hand_count)
        number = self.situations.find(situation if hand.size <= 2 else self._when_long(situation))
        summary = self.summaries.find(hand.cards)
        if number is None or summary < 0 or self.index[number, summary] < 0:
            return None
        return int(self.index[number, summary])

    def _when_long(self, situation: Situation) -> Situation:
        """What a hand of three cards or more remembers of a situation."""
        if self._detail.hand_count:
            return situation
        if self._detail.split_from:
            return situation._replace(hand_count=min(situation.hand_count, 2))
        return situation._replace(split_from=None, hand_count=1)

    def _hands(self, summary: Array, situation: Array) -> Hands:
        hands = Hands(self._game, self.summaries, summary, self.situations, situation)
        return scored(hands, self._rulings)

    def _add_level(self, level: _Level) -> None:
        self._levels.append(level)
        self._node_count += len(level.hands)
        if self._ups * self._node_count > MAX_CELLS:
            raise TooLargeError

    def _add_short_hands(self) -> list[_Level]:
        """Add the hands of up to two cards, for each count of hands, and return those of two."""
        levels = []
        beginning = {NewHand(None, Situation())}
        while True:
            splits: set[NewHand] = set()
            waiting = {hand for hand in beginning if hand.token is not None}
            while beginning:
                hands = self._deal_two(beginning)
                level = self._rule_on(hands, is_long=False)
                levels.append(level)
                splits |= self._begin_hands(level, SPLIT)
                beginning = self._begin_hands(level, REDRAW)
            if not splits:
                return levels
            self.most_hands += 1
            if self.most_hands > MAX_HANDS:
                raise UnsolvableError(
                    f"The rules let a seat split to over {MAX_HANDS} hands, the solver's limit. "
                    "Veto the split in `forbids` when hand_count is high enough."
                )
            beginning = splits | self._still_waiting(waiting, splits)

    def _still_waiting(self, waiting: set[NewHand], splits: set[NewHand]) -> set[NewHand]:
        """The hands that can be waiting for their turn while another is split."""
        values = {hand.situation.split_from for hand in splits}
        begun = self._new_hands.values()
        if all(len(new) == 2 and len({h.situation.split_from for h in new}) == 1 for new in begun):
            return {hand for hand in waiting if hand.situation.split_from in values}
        return waiting

    def _deal_two(self, beginning: set[NewHand]) -> Hands:
        """Add the nodes of some new hands, and return what their first two cards make."""
        classes = self.summaries.classes
        empty = []
        singles: list[tuple[int, int]] = []
        for token, situation in sorted(beginning, key=_sort_key):
            number = self.situations.number(situation._replace(hand_count=self.most_hands))
            if token is None:
                empty.append((0, number))
            cards = range(len(classes)) if token is None else classes.classes_of(token)
            singles += [(self.summaries.child.item(0, card), number) for card in cards]

        for nodes in filter(None, [empty, sorted(set(singles))]):
            summary, situation_numbers = np.array(nodes, np.int32).reshape(-1, 2).T
            target = np.full((len(summary), DRAWS), -1, np.int32)
            target[:, HIT] = situation_numbers
            tier = np.full(len(summary), Tier.POINTS, np.int32)
            legal = np.full((self._ups, len(summary)), 1 << HIT, np.uint8)
            level = _Level(self._hands(summary, situation_numbers), tier, legal, target, 1 << HIT)
            self._add_level(level)
        return self._hands(*self._drawn(summary, situation_numbers))

    def _drawn(self, summary: Array, situation: Array) -> tuple[Array, Array]:
        """The summary and situation of each hand that one more card can make of some."""
        # The first two columns take the cards that are `BUST` or `IMPOSSIBLE`.
        width = len(self.summaries) - IMPOSSIBLE
        is_drawn = np.zeros((len(self.situations), width), bool)
        firsts = situation.astype(np.intp) * width - IMPOSSIBLE
        is_drawn.put(self.summaries.child.take(summary, axis=0) + firsts[:, None], True)
        is_drawn[:, :-IMPOSSIBLE] = False
        situation, column = np.divmod(is_drawn.ravel().nonzero()[0], width)
        return column.astype(np.int32) + IMPOSSIBLE, situation.astype(np.int32)

    def _add_longer_hands(self, levels: list[_Level]) -> None:
        summary = np.concatenate([level.hands.summary for level in levels])
        target = np.concatenate([level.target for level in levels])
        while True:
            drawing, situation = _draws(summary, target)
            if not len(drawing):
                return
            self.summaries.expand(drawing)
            hands = self._hands(*self._with_given(*self._drawn(drawing, situation)))
            if not self._keeps_busts:
                hands = hands.without_busts()
            level = self._rule_on(hands, is_long=True)
            self._refuse_long_redraws(level)
            summary = hands.summary
            target = level.target

    def _with_given(self, summary: Array, situation: Array) -> tuple[Array, Array]:
        """Some hands of the longest size yet, with any given hand of that size that they lack."""
        for hand, hand_count in self._given:
            row = self.summaries.find(hand.cards)
            if hand.size == self.summaries.size[-1] and row >= 0:
                number = self.situations.number(self._when_long(Situation.of(hand, hand_count)))
                if not ((summary == row) & (situation == number)).any():
                    summary = np.append(summary, np.int32(row))
                    situation = np.append(situation, np.int32(number))
        return summary, situation

    def _rule_on(self, hands: Hands, *, is_long: bool) -> _Level:
        """Add some hands, with their tiers, their legal moves and where their draws lead."""
        found = np.zeros((self._ups, len(hands)), np.int32)
        for hand_count, rows in Rows(hands).by("hand_count"):
            found |= self._choices(rows, hand_count, is_long=is_long)
        tier = found[0] >> _TIER_SHIFT
        legal = found.astype(np.uint8)
        ever_legal = np.bitwise_or.reduce(legal, axis=0)
        target = np.full((len(hands), DRAWS), -1, np.int32)
        long = np.array(self._when_long_numbers(), np.int32).take(hands.situation)
        np.copyto(target[:, HIT], long, where=has_move(ever_legal, HIT))
        level = _Level(hands, tier, legal, target, int(np.bitwise_or.reduce(ever_legal)))
        if level.moves >> DOUBLE & 1:
            self._add_doubles(level, np.flatnonzero(has_move(ever_legal, DOUBLE)), long)
        self._add_level(level)
        return level

    def _when_long_numbers(self) -> list[int]:
        """By situation, the number of what a longer hand remembers of it."""
        numbers = self._long_numbers
        while len(numbers) < len(self.situations):
            numbers.append(self.situations.number(self._when_long(self.situations[len(numbers)])))
        return numbers

    def _choices(self, rows: Rows, hand_count: Hashable, *, is_long: bool) -> Array:
        """By up-card index and hand, its tier and legal moves as one number. Other hands get 0."""
        region = rows, self._upcards, hand_count, is_long
        return by_upcards(self._rulings.choices, *region, encode=_encode_choices)

    def _add_doubles(self, level: _Level, doubling: Array, before: Array) -> None:
        """Fill in the situation after each double. Where one has two sizes, both become legal."""
        target = level.target
        for (rows,), doubles in self._rulings.doubles.regions(Rows(level.hands, doubling)):
            for number in np.bincount(before[rows.index]).nonzero()[0].tolist():
                alike = rows.index[before[rows.index] == number]
                for move, (amount, cost) in zip((DOUBLE, DOUBLE_LEAST), doubles, strict=False):
                    target[alike, move] = self._doubled(number, amount, cost)
        has_least = (target[:, DOUBLE_LEAST] >= 0).astype(np.uint8)
        level.legal[:] |= (level.legal >> DOUBLE & has_least) << DOUBLE_LEAST

    def _doubled(self, number: int, amount: Exact, cost: Exact) -> int:
        was = self.situations[number]
        doubled = was._replace(raises=(*was.raises, amount), stake=was.stake + cost)
        return self.situations.number(doubled)

    def _begin_hands(self, level: _Level, move: int) -> set[NewHand]:
        """Note the hands that each split, or each redraw, begins."""
        if not level.moves >> move & 1:
            return set()
        hands = level.hands
        rows = np.flatnonzero(has_move(level.legal, move).any(axis=0))
        self._require_known_cards(hands, rows, move)
        begun: set[NewHand] = set()
        if move == SPLIT:
            cost_of, costs = self._rulings.split_cost.numbered(Rows(hands, rows))
        for row in rows.tolist():
            hand = hands.example(row)
            summary = hands.summary.item(row)
            if move == SPLIT:
                halves = hand.split(costs[cost_of[row]])
                pairs = zip(self.summaries.tokens_in(summary), halves, strict=True)
                new = tuple([NewHand(token, Situation.of(half, 1)) for token, half in pairs])
            elif hand.redrawn < MAX_REDRAWS:
                new = (NewHand(None, Situation.of(hand.discarded(), 1)),)
            else:
                raise UnsolvableError(
                    f"{self._redraw_rules()} lets a hand be redrawn over "
                    f"{MAX_REDRAWS} times, the solver's limit. Have it look at hand.redrawn."
                )
            self._new_hands[summary, hands.situation.item(row), move] = new
            begun.update(new)
        return begun

    def _require_known_cards(self, hands: Hands, rows: Array, move: int) -> None:
        """Cards that leave a hand must be known one by one, and a split's in their order too."""
        summaries = self.summaries
        classes = summaries.classes
        unknown = set()
        for summary in set(
            hands.summary[rows][~summaries.is_ordered(hands.summary[rows])].tolist()
        ):
            first, second = (summaries.tokens[each] for each in summaries.path[summary, :2])
            if min(first, second) < len(classes) or (move == SPLIT and first != second):
                unknown.add(summaries.values(summary))
        if unknown:
            raise DetailError(Detail(player=HandDetail(ordered=frozenset(unknown))))

    def _refuse_long_redraws(self, level: _Level) -> None:
        if level.moves >> REDRAW & 1:
            hand = level.hands.example(int((level.legal >> REDRAW).any(axis=0).argmax()))
            raise UnsolvableError(
                f"{self._redraw_rules()} lets {format_cards(hand.cards)} be "
                "redrawn, but the solver follows only redraws of two cards."
            )

    def _redraw_rules(self) -> str:
        return " or ".join(self._rulings.implementers("may_redraw"))

    def _number_nodes(self) -> None:
        levels = [level for level in self._levels if len(level.hands)]
        levels.sort(key=lambda level: level.hands.size[0])
        del self._levels
        summary = np.concatenate([level.hands.summary for level in levels])
        situation = np.concatenate([level.hands.situation for level in levels])
        self.hands = Hands(self._game, self.summaries, summary, self.situations, situation)
        self.hands.total = np.concatenate([level.hands.total for level in levels])
        self.size = self.hands.size
        self.tier = np.concatenate([level.tier for level in levels])
        self.legal = np.hstack([level.legal for level in levels])
        self.ever_legal = np.bitwise_or.reduce(self.legal, axis=0)
        self.target = np.concatenate([level.target for level in levels])
        self.index = np.full((len(self.situations), len(self.summaries)), BUST, np.int32)
        """By situation and summary, the node. A hand that is drawn to, and has none, is bust."""
        self.index[situation, summary] = np.arange(len(summary))
        self.first_cards = np.flatnonzero((self.size == 1) & (situation == 0))
        """The nodes of a seat's first card."""
        self.openings = np.flatnonzero((self.size == 2) & (situation == 0))
        """The nodes of a seat's first two cards."""

    def _check_that_count_is_forgotten(self) -> None:
        """Longer hands were asked about at one count of hands. Ask at each other."""
        if self._detail.hand_count or self.most_hands == 1:
            return
        forgetful = self.size > 2
        if self._detail.split_from:
            forgetful &= self.hand_counts(np.arange(len(self))) > 1
        rows = Rows(self.hands, np.flatnonzero(forgetful))
        legal = (self.legal & ~np.uint8(1 << DOUBLE_LEAST)) * forgetful
        for count in range(2 + self._detail.split_from, self.most_hands + 1):
            if (self._choices(rows, count, is_long=True).astype(np.uint8) != legal).any():
                raise DetailError(Detail(split_from=True, hand_count=True))

    def _add_surrenders(self) -> None:
        rulings = self._rulings
        openings = Rows(self.hands, self.openings)
        self.early = by_upcards(rulings.may_surrender_early, openings, self._upcards).astype(bool)
        """By up-card index and node, whether early surrender is on offer."""
        early = Rows(self.hands, np.flatnonzero(self.early.any(axis=0)))
        self.early_surrender, self.early_verdicts = rulings.early_surrender.numbered(early)
        """By node, a place in `early_verdicts`, or -1."""
        late = Rows(self.hands, np.flatnonzero(has_move(self.ever_legal, SURRENDER)))
        self.late_surrender, self.late_verdicts = rulings.late_surrender.numbered(late)
        """Likewise. Each is a pair of verdicts: without a dealer's natural, and with one."""
        bust_verdict = functools.cache(self._bust_verdict)
        self.bust_verdicts = [bust_verdict(each.stake) for each in self.situations]
        """By situation, the verdict on a draw that leads to `BUST`."""

    def _bust_verdict(self, stake: Exact) -> Verdict:
        if self._keeps_busts:
            return VOID  # Every bust hand has a node.
        return self._game.referee.bust(self._game.hand(stake=stake))


def _sort_key(hand: NewHand) -> tuple[int, Situation]:
    token, situation = hand
    return -1 if token is None else token, situation._replace(split_from=situation.split_from or 0)


def _draws(summary: Array, target: Array) -> tuple[Array, Array]:
    """For each draw that some hands can make, the hand's summary and its situation afterwards."""
    draws = (target.ravel() >= 0).nonzero()[0]
    return summary.take(draws // DRAWS), target.take(draws)


def _encode_choices(choices: Choices) -> int:
    tier, actions = choices
    return tier << _TIER_SHIFT | mask_of(actions)
