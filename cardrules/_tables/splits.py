"""The hands that splits begin, and the counts of hands at which each can take its turn."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from ..errors import UnsolvableError
from .detail import Detail, HandDetail
from .domains import Hands
from .refinement import DetailError
from .rows import Rows
from .rulings import Rulings
from .situations import Situation

MAX_HANDS = 16


class NewHand(NamedTuple):
    """A hand that a split begins. The seat's count of hands is no part of it."""

    token: int
    """Its one card."""
    situation: Situation


class Splits:
    """`owed` is how many cards a split hand is dealt before it plays."""

    def __init__(self, rulings: Rulings, owed: int, *, has_discards: bool) -> None:
        self.halves: dict[tuple[int, int], tuple[NewHand, ...]] = {}
        """By summary and situation, the two hands that it begins, the one played first leading."""
        self.most_hands = 1
        self._rulings = rulings
        self._owed = owed
        self._keep_their_value = not has_discards
        """Whether all of a seat's hands are split from one value."""
        self._begun: dict[int, dict[NewHand, None]] = defaultdict(dict)
        """By the count of hands after the split."""

    def add(self, hands: Hands, rows: Array) -> None:
        """Note the splits of some hands."""
        summaries = hands.summaries
        _require_known_cards(hands, rows)
        cost_of, costs = self._rulings.split_cost.numbered(Rows(hands, rows))
        for row in rows.tolist():
            summary = hands.summary.item(row)
            situation = hands.situation.item(row)
            halves = hands.example(row).split(costs[cost_of[row]])
            situations = [Situation.of(half, 1, self._owed) for half in halves]
            new = tuple(map(NewHand, summaries.tokens_in(summary), situations))
            self.halves[summary, situation] = new
            self._begun[hands.situations[situation].hand_count + 1].update(dict.fromkeys(new))
            self._keep_their_value &= halves[0].split_from == halves[1].split_from
        self.most_hands = max(self._begun)
        if self.most_hands > MAX_HANDS:
            raise UnsolvableError(
                f"The rules let a seat split to over {MAX_HANDS} hands, the solver's limit. "
                "Veto the split in `forbids` when hand_count is high enough."
            )

    def turns(self) -> list[tuple[NewHand, int]]:
        """Each new hand with each count of hands. One that waits may see others split first."""
        turns = []
        waiting: dict[NewHand, None] = {}
        for count in range(2, self.most_hands + 1):
            begun = self._begun[count]
            if self._keep_their_value:
                values = {hand.situation.history.split_from for hand in begun}
                waiting = {h: None for h in waiting if h.situation.history.split_from in values}
            waiting |= begun
            turns += [(hand, count) for hand in waiting]
        return turns


def _require_known_cards(hands: Hands, rows: Array) -> None:
    """A split's two cards must be known one by one, and in their order."""
    summaries = hands.summaries
    distinct = np.unique(hands.summary[rows])
    unknown = set()
    for summary in distinct[~summaries.is_ordered(distinct)].tolist():
        first, second = (summaries.tokens[each] for each in summaries.path[summary, :2])
        if first < len(summaries.classes) or first != second:
            unknown.add(summaries.values(summary))
    if unknown:
        raise DetailError(Detail(player=HandDetail(ordered=frozenset(unknown))))
