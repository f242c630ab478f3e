"""A seat's decisions on the ordinary engine, by a strategy and perhaps a count."""

import math
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from itertools import accumulate

import attrs

from .._cards import Card
from .._hooks import Action
from .._shoe import Shoe
from .._strategy.by_chart import ChartStrategy
from .._strategy.by_count import StrategyAtCount
from .._strategy.charts.cells import column_of, rows_of
from .._strategy.move import StrategyMove
from .._strategy.protocol import Strategy
from .._variant import Variant
from ..analysis._counting import Count
from ..play._engine import Phase, RoundState
from ..play._round import Round

_BY_TOTAL = frozenset({Action.HIT, Action.STAND, Action.DOUBLE, Action.SURRENDER})
"""A chart chooses among these by a hand's total, size, jokers and history alone."""
# Looking a member up on its enum is slow.
_SWITCH = Action.SWITCH
_INSURANCE = Phase.INSURANCE

Levels = dict[tuple[int, int], int]
"""The counts that bets go by, by the scaled running count and the cards unseen."""


@attrs.frozen
class Memory:
    """What a player has worked out, which any of the same strategy and count may share."""

    moves: dict[Hashable, StrategyMove | None] = attrs.Factory(dict)
    """A chart's, which are slow to look up. None goes by the count."""
    levels: Levels = attrs.Factory(dict)


class CardCounter:
    """The count, as one who has seen every card that was dealt face up knows it."""

    def __init__(self, game: Variant, count: Count, levels: Levels) -> None:
        self._cut = game.cut
        self._size = len(game.cards)
        self._count = count
        self._for_plays = count.for_plays
        # Running counts are scaled to whole numbers, whose sums are many times faster.
        tags = {card._face.index: count.tags[card] for card in set(game.cards)}
        self._scale = math.lcm(*(tag.denominator for tag in tags.values()))
        self._tags = {index: int(tag * self._scale) for index, tag in tags.items()}
        self._initial = int(count.initial(game) * self._scale)
        self._order: tuple[Card, ...] = ()
        self._running_counts = [self._initial]
        """By how many cards of that order are dealt."""
        self._levels = levels

    def for_bet(self, shoe: Shoe, position: int) -> int:
        """The count at which the next round begins, with so many of a shoe's cards gone."""
        if shoe.is_due(self._cut, position):
            position = 0
        running = self._running_count(shoe, position) if position else self._initial
        unseen = self._size - position
        level = self._levels.get((running, unseen))
        if level is None:
            level = self._count.level(self._unscaled(running), unseen)
            self._levels[running, unseen] = level
        return level

    def for_play(self, round: Round) -> Fraction:
        """The unrounded count at a decision. The dealer's hidden cards are among those unseen."""
        state = round._state
        hidden = sum(self._tags_of(state.face_down))
        running = self._running_count(state.shoe, state.position) - hidden
        unseen = self._size - state.position + len(state.face_down)
        return self._for_plays.unrounded(self._unscaled(running), unseen)

    def _running_count(self, shoe: Shoe, position: int) -> int:
        """Of all the cards dealt."""
        order = shoe.top(position)
        if order is not self._order:
            self._order = order
            self._running_counts = list(accumulate(self._tags_of(order), initial=self._initial))
        return self._running_counts[position]

    def _tags_of(self, cards: Iterable[Card]) -> list[int]:
        tags = self._tags
        return [tags[card._face.index] for card in cards]

    def _unscaled(self, running: int) -> Fraction | int:
        return running if self._scale == 1 else Fraction(running, self._scale)


class Player:
    """Makes the decisions of any seats that play alike."""

    def __init__(
        self, game: Variant, strategy: Strategy, count: Count | None, memory: Memory | None = None
    ) -> None:
        memory = memory or Memory()
        self._strategy = strategy
        self._indices = count.plays_by_threshold if count else None
        self._counter = CardCounter(game, count, memory.levels) if count else None
        chart = strategy.chart if isinstance(strategy, ChartStrategy) else None
        self._asks_the_rules = chart is not None and chart.asks_about_double_after_split
        self._moves = memory.moves
        self.move: Callable[[Round], StrategyMove] = strategy.move
        """The move for the seat that is to act."""
        if chart is not None:
            self.move = self._remembered_move
        elif self._indices:
            self.move = self._move_by_count

    def count_before(self, shoe: Shoe, position: int) -> int:
        """The count at which the next round begins, or 0 if nothing is counted."""
        return self._counter.for_bet(shoe, position) if self._counter else 0

    def _remembered_move(self, round: Round) -> StrategyMove:
        key = self._chart_key(round._state)
        if key is None:
            return self._move_by_count(round)
        try:
            known = self._moves[key]
        except KeyError:
            known = None if self._goes_by_count(round) else self._strategy.move(round)
            self._moves[key] = known
        return known or self._move_by_count(round)

    def _chart_key(self, state: RoundState) -> Hashable:
        """All that a chart's move turns on, or None if that is more than one hand's ranks."""
        hand = state.hands[state.seat][state.index]
        facts = hand._facts
        legal = state.legal
        upcards = state.upcards
        shown = upcards[0]._face.rank_and_value if len(upcards) == 1 else upcards
        if _BY_TOTAL.issuperset(legal):
            return facts.total, facts.soft, facts.size, facts.jokers, facts.history, shown, legal
        if _SWITCH in legal or self._asks_the_rules:
            return None
        ranks = tuple([face.rank_and_value for face in hand._faces])
        return facts.total, ranks, facts.history, shown, legal, state.place

    def _move_by_count(self, round: Round) -> StrategyMove:
        """The strategy's own move, unless an index play overrules it."""
        indices = self._indices
        # Working out the count takes longer than the move does.
        if self._counter and indices and (indices.plays or round._state.phase is _INSURANCE):
            count = self._counter.for_play(round)
            return StrategyAtCount(self._strategy, indices, count).move(round)
        return self._strategy.move(round)

    def _goes_by_count(self, round: Round) -> bool:
        """Whether the count may change the move."""
        if self._indices is None:
            return False
        if Action.DECLINE in round.legal_actions:
            return True
        assert round.hand is not None
        column = column_of(round.upcards, round.game)
        rows = rows_of(round.hand, round.legal_actions)
        return any(self._indices.plays_for(row, column) for row in rows)
