"""Refusing a chart or index play that is never legal, in a game that has no tables.

The kernel learns from the tables what is legal in each cell. Here the checker's search for every
hand that can arise stands in for them, so the ordinary engine makes the same refusals.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from .._hands import Hand
from .._hooks import Action, Tier, Upcards
from .._referee import HAND_ACTIONS
from .._strategy.charts.chart import Chart
from .._strategy.charts.decisions import EARLY_ACTIONS, FIRST_CARD_ACTIONS
from .._strategy.charts.rows import Cell, column_of, rows_of
from .._tracing.partition import Budget, EquivalenceClass, Group, partition
from .._variant import Variant
from ..analysis._counting import Count
from ..testing._recorder import FAILED, HookRecorder
from ..testing._search.reachable import ReachableHands

_CALLS = 100_000
_HANDS = 100_000
"""These keep the search to a few seconds. Every shipped game is well inside them."""


def check_plays(game: Variant, strategy: object, count: Count | None) -> None:
    """Refuse a chart's cell, or an index play, whose move the game never allows there.

    In a game with too many hands to search, no move is known to be illegal.
    """
    chart = strategy if isinstance(strategy, Chart) else None
    indices = count.indices if count and count.indices and count.indices.plays else None
    if chart is None and indices is None:
        return
    search = LegalActions(game)
    for plays in (chart, indices):
        if plays is not None and search.is_complete:
            plays.check(search.by_cell, game.name)


class LegalActions:
    """The actions that are ever legal, `by_cell`: for each hand's own row and column."""

    def __init__(self, game: Variant) -> None:
        self._game = game
        self._recorder = HookRecorder(game, strict=False)
        self._referee = self._recorder.game.referee
        self._budget = Budget(_CALLS)
        self._reachable = ReachableHands(self._recorder, _CALLS, _HANDS)
        self._upcards = Group(
            list(filter(self._is_played_against, self._reachable.upcards.members))
        )
        self._column_of = functools.cache(functools.partial(column_of, game=game))
        self.by_cell: dict[Cell, set[Action]] = defaultdict(set)
        with self._recorder.forgetting():
            self._add_decisions()
            self._add_unseen_orders_and_suits()
            self._add_offers()

    @property
    def is_complete(self) -> bool:
        """Whether no limit cut the search short."""
        return self._reachable.is_complete and not self._budget.exceeded

    def _is_played_against(self, upcards: Upcards) -> bool:
        """A natural that is face up ends the round."""
        if len(upcards) < 2:
            return True
        return self._game.referee.tier(self._game.hand(upcards, is_dealer=True)) is not Tier.NATURAL

    def _add_decisions(self) -> None:
        for found in self._classes(self._referee.decision, self._reachable.live):
            if found.answer:
                for cell in self._cells(found, found.answer):
                    self.by_cell[cell].update(found.answer)

    def _add_unseen_orders_and_suits(self) -> None:
        """The search keeps a long hand in one order and one set of suits. So an action that turns
        on those may be legal for a hand that was not asked, and is never refused."""
        long_hands = [hand for hand in self._reachable.live if hand.size > 2]
        for action in HAND_ACTIONS:
            offers = functools.partial(self._referee.offers, action)
            for found in filter(_read_the_cards, self._classes(offers, long_hands)):
                for cell in self._cells(found, [action]):
                    self.by_cell[cell].add(action)

    def _add_offers(self) -> None:
        def may_surrender(hand: Hand, upcards: Upcards, hand_count: int) -> bool:
            return self._referee.may_surrender_early(hand, upcards)

        for found in self._classes(may_surrender, self._reachable.openings):
            if found.answer:
                for cell in self._cells(found, EARLY_ACTIONS):
                    self.by_cell[cell].update(EARLY_ACTIONS)
        if self._referee.first_card_raise:
            for hand in self._reachable.one_card_hands:
                row, _ = rows_of(hand, FIRST_CARD_ACTIONS)
                self.by_cell[row, ""].update(FIRST_CARD_ACTIONS)

    def _classes(self, rule: Callable[..., Any], hands: list[Hand]) -> Iterator[EquivalenceClass]:
        """A rule's answers, over these hands, the up-cards, and the seat's number of hands."""
        alone = Group([hand for hand in hands if hand.split_from is None])
        split = Group([hand for hand in hands if hand.split_from is not None])
        several = Group(range(2, self._reachable.most_hands + 1))
        boxes = [(alone, self._upcards, Group([1])), (split, self._upcards, several)]
        classes = self._budget.spend(partition(self._recorder.for_tracing(rule), boxes))
        # A hook that fails is reported when play comes to it.
        return (found for found in classes if found.answer is not FAILED)

    def _cells(self, found: EquivalenceClass, legal: Collection[Action]) -> Iterable[Cell]:
        hands, upcards, _ = found.box
        rows = {rows_of(hand, legal)[0] for hand in hands.members}
        return itertools.product(rows, set(map(self._column_of, upcards.members)))


def _read_the_cards(found: EquivalenceClass) -> bool:
    """Whether an answer rested on more of the hand's cards than their values."""
    return any(
        argument == 0 and (place is not None or fact == "same_rank")
        for argument, fact, place in found.reads
    )
