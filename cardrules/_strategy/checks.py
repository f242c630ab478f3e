"""Refusing a chart or an index play that does not fit a game, without the game's tables.

The kernel learns from the tables what is legal in each cell. Here the checker's search for every
hand that can arise stands in for them, so the ordinary engine makes the same refusals.
"""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from .._hands import Hand
from .._hooks import Tier, Upcards
from .._house_actions import Choice
from .._numeric.garbage import collector_paused
from .._referee import HAND_ACTIONS
from .._tracing.partition import Budget, EquivalenceClass, Group, partition
from .._variant import Variant
from ..errors import InputError
from ..testing._recorder import FAILED, HookRecorder
from ..testing._search.reachable import ReachableHands
from .by_count import StrategyAtCount
from .charts.cells import Cell, Row, cell_name, column_of, rows_of, value_of
from .charts.indices import IndexPlay, Indices
from .move import EARLY_ACTIONS
from .offers import offers_of
from .protocol import LegalByCell, Strategy

_CALLS = 100_000
_HANDS = 100_000
"""These keep the search to a few seconds. Every shipped game is well inside them."""
_NO_HANDS = Row("", "hard", 0)
"""No play is for this row, so checking against it checks only the columns."""
_LEAST_SOFT = 12


@collector_paused()
def check_plays(game: Variant, strategy: Strategy, indices: Indices | None) -> None:
    """Refuse a chart's cell, or an index play, whose move the game never allows there.

    Only the index plays' up-cards are checked in a game that has too many hands to search, or
    house actions, or a deal of other than two cards.
    """

    @functools.cache
    def legal() -> LegalByCell | None:
        if game.referee.house_actions or game.referee.deal.seat_cards != 2:
            return None
        search = LegalActions(game)
        return search.by_cell if search.is_complete else None

    if indices is None:
        strategy.check(legal, game)
        return
    StrategyAtCount(strategy, indices, 0).check(legal, game)
    indices.check({(_NO_HANDS, column): () for column in _columns(game)}, game.name)


def _columns(game: Variant) -> set[str]:
    """Every column, with those of offers that are made before all the up-cards are shown."""
    counts = {offer.upcards for offer in offers_of(game)}
    shown = {upcards[:count] for upcards in possible_upcards(game) for count in counts}
    return {column_of(upcards, game) for upcards in shown}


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
        self.by_cell: dict[Cell, set[Choice]] = defaultdict(set)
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
        # A raise's cells hold only Y or N, which are always legal, so just its columns are needed.
        for column in _columns(self._game):
            self.by_cell[_NO_HANDS, column] = set()

    def _classes(self, rule: Callable[..., Any], hands: list[Hand]) -> Iterator[EquivalenceClass]:
        """A rule's answers, over these hands, the up-cards, and the seat's number of hands."""
        alone = Group([hand for hand in hands if hand.split_from is None])
        split = Group([hand for hand in hands if hand.split_from is not None])
        several = Group(range(2, self._reachable.most_hands + 1))
        boxes = [(alone, self._upcards, Group([1])), (split, self._upcards, several)]
        classes = self._budget.spend(partition(self._recorder.for_tracing(rule), boxes))
        # A hook that fails is reported when play comes to it.
        return (found for found in classes if found.answer is not FAILED)

    def _cells(self, found: EquivalenceClass, legal: Collection[Choice]) -> Iterable[Cell]:
        hands, upcards, _ = found.box
        rows = {rows_of(hand, legal)[0] for hand in hands.members}
        return itertools.product(rows, set(map(self._column_of, upcards.members)))


def _read_the_cards(found: EquivalenceClass) -> bool:
    """Whether an answer rested on more of the hand's cards than their values."""
    return any(
        argument == 0 and (place is not None or fact == "same_rank")
        for argument, fact, place in found.reads
    )


def check_index_rows(game: Variant, indices: Indices) -> None:
    """Refuse an index play that would never apply, as its label cannot mean what it says."""
    highest_value = max(10, *(value_of(card) for card in game.cards))
    target = game.scoring.target
    least_totals = _least_totals(game)

    def has_play_at(total: int, play: IndexPlay) -> bool:
        """A range, such as "hard 17+" or "soft 17 or less", runs on past the totals that can be."""
        return bool(indices.plays_for(play.row._replace(total=total), play.column))

    for play in indices.plays:
        row = play.row
        where = f"The index play for {cell_name(row, play.column)} does not fit {game.name}"
        if row.kind == "pair" and row.total > highest_value:
            raise InputError(
                f"{where}, where no card counts {row.total}. Name a pair by one card, as in "
                "pair 8 or pair A."
            )
        if row.kind not in least_totals:
            continue
        if row.total > target and not has_play_at(row.total - 1, play):
            raise InputError(f"{where}, where a total over {target} is bust.")
        least = least_totals[row.kind]
        if row.total < least and not has_play_at(row.total + 1, play):
            raise InputError(
                f"{where}, where no {row.kind} total is under {least}. Name a hand with an ace by "
                "its soft total or its cards, as in soft 19 or A8."
            )


def _least_totals(game: Variant) -> dict[str, int]:
    """By kind of row, a total that no hand in play is under."""
    scoring = game.scoring
    discards = any(action.discards for action in game.referee.house_actions.values())
    if scoring.has_own_total or discards or game.referee.deal.seat_cards == 1:
        return {"hard": 0, "soft": 0}
    # A hard hand has no ace that counts 1, or else is too high for one to count more.
    with_no_low_ace = 2 * min(scoring.other_values | (scoring.ace_values - {1}))
    with_a_low_ace = next(
        total for total in itertools.count(2) if scoring.usual_total(total, low_aces=1) == total
    )
    return {"hard": min(with_no_low_ace, with_a_low_ace), "soft": _LEAST_SOFT}


def possible_upcards(game: Variant) -> Iterator[Upcards]:
    """A card may come twice only if the shoe holds it twice."""
    copies = Counter(game.cards)
    for upcards in itertools.product(copies, repeat=game.referee.upcard_count):
        if all(upcards.count(card) <= copies[card] for card in upcards):
            yield upcards
