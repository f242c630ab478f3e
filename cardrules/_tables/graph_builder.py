"""Finding every hand that a player can come to hold.

Hands wait to be added by size, and the shortest go first. A draw leads to a longer hand, so most
sizes are visited once. A split or a house action leads to a hand that is no longer, in a new
situation, so its size is visited again.

Unless a rule looks, a hand of three cards or more forgets that it was split or switched, and so
shares its node with the same cards dealt plainly.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from .._hands import Hand
from .._hooks import Tier
from .._numeric.jit import Array
from .._numeric.numbering import Numbering, distinct_keys
from .._variant import Variant
from ..amounts import Exact
from ..errors import UnsolvableError
from .card_classes import Tokens
from .detail import Detail
from .domains import Hands, ShownCards
from .house_moves import MAX_DISCARDS, Jumps, RedrawnTooOftenError, jumps
from .moves import DOUBLE, DOUBLE_LEAST, DRAWS, HIT, REDRAW, SPLIT, STAND, has_move, mask_of
from .proof_states import TooLargeError
from .refinement import DetailError
from .rows import Rows
from .rulings import Choices, Rulings
from .scored_hands import scored
from .situations import Situation, Situations
from .splits import Splits
from .summaries import Summaries, count_orders
from .summary_columns import IMPOSSIBLE
from .upcard_rules import by_upcards

MAX_CELLS = 5_000_000
LONG = 3
"""The fewest cards of a hand that forgets where it came from."""

_TIER_SHIFT = 16
"""A hand's tier and its mask of legal moves are tabulated as one number."""

Given = Sequence[tuple[Hand, int]]
"""Hands to add to the graph, each with its seat's count of hands. The graph itself doubles only by
the least and the most, so it lacks a hand that doubled by an amount between them."""


class Level(NamedTuple):
    """Some nodes of one size, and their columns."""

    hands: Hands
    tier: Array
    legal: Array
    target: Array
    jumps: dict[int, tuple[Array, Jumps]]
    """By house move: the rows that may make it, and where it takes them."""


class GraphBuilder:
    """`levels` holds every node once it is made."""

    def __init__(self, game: Variant, rulings: Rulings, shown: ShownCards, given: Given) -> None:
        self._game = game
        self._rulings = rulings
        self._upcards = Rows(shown)
        self._ups = len(shown.tokens)
        self._detail = shown.classes.detail
        referee = game.referee
        self._dealt = dealt = referee.deal.seat_cards
        self._names = tuple(referee.house_actions)
        self.house_actions = dict(
            enumerate([referee.redraw, *referee.house_actions.values()], REDRAW)
        )
        """By move."""
        if self._ups * count_orders(shown.classes, is_dealer=False) > MAX_CELLS:
            raise TooLargeError

        # A bust hand needs a summary if a rule settles it, or if it may be dealt another card.
        deals_on = any(action.draws > 1 for action in referee.house_actions.values())
        knows_busts = not (referee.has_bust_rule or game.scoring.has_own_total or deals_on)
        limit = game.scoring.target if knows_busts else math.inf
        self.summaries = Summaries(shown.classes, False, shown=0, limit=limit, dealt=dealt)
        self.situations = Situations(is_dealer=False)
        has_discards = any(action.discards for action in referee.house_actions.values())
        has_discards |= "may_redraw" in game.hooks.declared
        self.splits = Splits(rulings, owed=dealt - 1, has_discards=has_discards)
        self.discards: Numbering[Tokens] = Numbering()
        self.levels: list[Level] = []
        self._node_count = 0
        self._waiting: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
        """By size: summaries, each with its situation."""
        self._added: dict[int, list[Hands]] = defaultdict(list)
        self._after_draw: dict[bool, Array] = defaultdict(lambda: np.zeros(0, np.int32))
        self._discards_to_short = False

        self._wait([0], [self.situations.number(Situation(owed=dealt))])
        self._add_waiting_hands()
        for hand, hand_count in given:
            self._wait_for_given(hand, hand_count)
            self._add_waiting_hands()
        self._require_origins()

    def number(self, situation: Situation, size: int) -> int:
        """The number of what a hand of some size remembers of a situation."""
        return self.situations.number(remembered(situation, size, self._detail))

    # The hands that wait

    def _wait(self, summary: Array | list[int], situation: Array | list[int]) -> None:
        """Some hands of one size."""
        if len(summary):
            nodes = np.asarray(summary, np.int32), np.asarray(situation, np.int32)
            self._waiting[self.summaries.size.item(summary[0])].append(nodes)

    def _wait_for_given(self, hand: Hand, hand_count: int) -> None:
        for size in range(hand.size):
            if (row := self.summaries.find(hand.cards[:size])) >= 0:
                self.summaries.expand(np.array([row], np.int32))
        if (row := self.summaries.find(hand.cards)) >= 0:
            self._wait([row], [self.number(Situation.of(hand, hand_count), hand.size)])

    def _add_waiting_hands(self) -> None:
        while self._waiting:
            size = min(self._waiting)
            summary, situation = self._new_among(self._waiting.pop(size), size)
            if not len(summary):
                continue
            hands = self._hands(summary, situation)
            self._added[size].append(hands)
            if hands.shared.get(("owed", None)) == 0:
                self._add_dealt_hands(hands)
                continue
            is_owed = np.array(self.situations.facts("owed"))[situation] > 0
            self._add_owed_hands(hands.taken_from(is_owed))
            if not is_owed.all():
                self._add_dealt_hands(hands.taken_from(~is_owed))

    def _new_among(self, waiting: list[tuple[Array, Array]], size: int) -> tuple[Array, Array]:
        if len(waiting) == 1 and not self._added[size]:
            return waiting[0]
        is_new = np.zeros((len(self.situations), len(self.summaries)), bool)
        for summary, situation in waiting:
            is_new[situation, summary] = True
        for had in self._added[size]:
            is_new[had.situation, had.summary] = False
        situation, summary = np.divmod(np.flatnonzero(is_new), len(self.summaries))
        return summary.astype(np.int32), situation.astype(np.int32)

    def _hands(self, summary: Array, situation: Array) -> Hands:
        hands = Hands(self._game, self.summaries, summary, self.situations, situation)
        return scored(hands, self._rulings)

    # One level

    def _add_owed_hands(self, hands: Hands) -> None:
        tier = np.full(len(hands), Tier.POINTS, np.int32)
        self._add_level(hands, tier, np.full((self._ups, len(hands)), 1 << HIT, np.uint16))

    def _add_dealt_hands(self, hands: Hands) -> None:
        """Hands that have all their cards, and so have a tier and perhaps a choice."""
        size = hands.size.item(0)
        referee = self._game.referee
        if size == self._dealt and referee.deal.has_switch:
            self._wait_for_switched(hands)
        # A hand that is dealt bust is still there for insurance and the peek.
        if size > self._dealt and not referee.has_bust_rule:
            hands = hands.without_busts()
        if not len(hands):
            return
        found = np.zeros((self._ups, len(hands)), np.int32)
        for ends, rows in Rows(hands).by("ends"):
            if ends:
                tiers = self._rulings.tier.column(rows)[rows.index]
                found[:, rows.index] = tiers << _TIER_SHIFT | 1 << STAND
                continue
            for hand_count, alike in rows.by("hand_count"):
                found |= self.choices(alike, hand_count, is_long=size >= LONG)
        self._add_level(hands, found[0] >> _TIER_SHIFT, found.astype(np.uint16))

    def _wait_for_switched(self, hands: Hands) -> None:
        as_dealt = hands.summary[hands.situation == 0]
        switched = Situation(Situation().history._replace(switched_at=self._dealt - 1))
        self._wait(as_dealt, np.full_like(as_dealt, self.number(switched, self._dealt)))

    def choices(self, rows: Rows, hand_count: Hashable, *, is_long: bool) -> Array:
        """By up-card index and hand, its tier and legal moves as one number. Other hands get 0."""

        def encode(choices: Choices) -> int:
            tier, actions = choices
            return tier << _TIER_SHIFT | mask_of(actions, self._names)

        region = rows, self._upcards, hand_count, is_long
        return by_upcards(self._rulings.choices, *region, encode=encode)

    def _add_level(self, hands: Hands, tier: Array, legal: Array) -> None:
        """Add some nodes, and have all that their moves lead to wait."""
        self._node_count += len(hands)
        if self._ups * self._node_count > MAX_CELLS:
            raise TooLargeError
        level = Level(hands, tier, legal, np.full((len(hands), DRAWS), -1, np.int32), {})
        self.levels.append(level)
        ever_legal = np.bitwise_or.reduce(legal, axis=0)
        moves = int(np.bitwise_or.reduce(ever_legal))

        drawn = self._numbers_after_draw(hands.size.item(0) + 1).take(hands.situation)
        np.copyto(level.target[:, HIT], drawn, where=has_move(ever_legal, HIT))
        if moves >> DOUBLE & 1:
            self._add_doubles(level, np.flatnonzero(has_move(ever_legal, DOUBLE)), drawn)
        self._wait(*self._drawn(hands.summary, level.target))
        if moves >> SPLIT & 1:
            self._add_splits(hands, np.flatnonzero(has_move(ever_legal, SPLIT)))
        for move, action in self.house_actions.items():
            if moves >> move & 1 and not action.settles:
                self._add_jumps(level, move, np.flatnonzero(has_move(ever_legal, move)))

    # Draws

    def _numbers_after_draw(self, size: int) -> Array:
        """By situation, the number of the next, for a hand that draws to some size."""
        known = self._after_draw[size >= LONG]
        if new := self.situations.since(len(known)):
            numbers = [self.number(situation.after_draw(), size) for situation in new]
            known = self._after_draw[size >= LONG] = np.append(known, np.array(numbers, np.int32))
        return known

    def _add_doubles(self, level: Level, doubling: Array, before: Array) -> None:
        """Fill in the situation after each double. Where one has two sizes, both become legal."""
        target = level.target
        for (rows,), doubles in self._rulings.doubles.regions(Rows(level.hands, doubling)):
            for number in np.bincount(before[rows.index]).nonzero()[0].tolist():
                alike = rows.index[before[rows.index] == number]
                for move, (amount, cost) in zip((DOUBLE, DOUBLE_LEAST), doubles, strict=False):
                    target[alike, move] = self._doubled(number, amount, cost)
        has_least = (target[:, DOUBLE_LEAST] >= 0).astype(np.uint16)
        level.legal[:] |= (level.legal >> DOUBLE & has_least) << DOUBLE_LEAST

    def _doubled(self, number: int, amount: Exact, cost: Exact) -> int:
        was = self.situations[number]
        return self.situations.number(was._replace(history=was.history.doubled_by(amount, cost)))

    def _drawn(self, summary: Array, target: Array) -> tuple[Array, Array]:
        """The summary and situation of each hand that one of some hands' draws can make."""
        draws = (target.ravel() >= 0).nonzero()[0]
        summary = summary.take(draws // DRAWS)
        situation = target.take(draws)
        if not len(draws):
            return summary, situation
        all_are_new = not self.summaries.has_size(self.summaries.size.item(summary[0]) + 1)
        new = self.summaries.expand(summary)
        if all_are_new and situation.min() == situation.max():  # As for most long hands.
            return new, situation[:1].repeat(len(new))
        # The first two columns take the cards that are `BUST` or `IMPOSSIBLE`.
        width = len(self.summaries) - IMPOSSIBLE
        used, place = distinct_keys(situation)
        is_drawn = np.zeros((len(used), width), bool)
        firsts = place * width - IMPOSSIBLE
        is_drawn.ravel()[self.summaries.child.take(summary, axis=0) + firsts[:, None]] = True
        is_drawn[:, :-IMPOSSIBLE] = False
        row, column = np.divmod(is_drawn.ravel().nonzero()[0], width)
        return column + IMPOSSIBLE, used.take(row)

    # Splits and house moves

    def _add_splits(self, hands: Hands, rows: Array) -> None:
        self.splits.add(hands, rows)
        summaries = self.summaries
        nodes: dict[tuple[int, int], None] = {}
        for (token, situation), count in self.splits.turns():
            number = self.situations.number(situation.among(count))
            for card in summaries.classes.classes_of(token):
                nodes[summaries.child.item(0, card), number] = None
        self._wait(*map(list, zip(*nodes, strict=True)))

    def _add_jumps(self, level: Level, move: int, rows: Array) -> None:
        action = self.house_actions[move]
        try:
            found = jumps(action, level.hands, rows, self.discards, self.number)
        except RedrawnTooOftenError:
            rules = " or ".join(self._rulings.implementers("may_redraw"))
            raise UnsolvableError(
                f"{rules} lets a hand be redrawn over {MAX_DISCARDS} times, the solver's limit. "
                "Have it look at hand.redrawn."
            ) from None
        level.jumps[move] = rows, found
        size = level.hands.size.item(0)
        self._discards_to_short |= size >= LONG > action._cards_kept(size) + action.draws
        self._wait(*np.unique([found.summary, found.situation], axis=1))

    def _require_origins(self) -> None:
        """Ask that long hands remember where they came from, if that can come to matter again."""
        has_origins = self.splits.most_hands > 1 or self._game.referee.deal.has_switch
        counts_hands = any(
            "hand_count" in action._arguments.get("settles", ())
            for action in self.house_actions.values()
        )
        if (
            has_origins
            and (self._discards_to_short or counts_hands)
            and not self._detail.hand_count
        ):
            raise DetailError(Detail(origin=True, hand_count=True))


def remembered(situation: Situation, size: int, detail: Detail) -> Situation:
    """What a hand of some size remembers of a situation."""
    if size < LONG or detail.hand_count:
        return situation
    if detail.origin:
        return situation.among(min(situation.hand_count, 2))
    return situation.without_origin()
