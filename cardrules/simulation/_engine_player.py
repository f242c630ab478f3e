"""A seat's decisions on the ordinary engine, by a strategy and a count."""

import math
from collections.abc import Iterable
from fractions import Fraction

from .._cards import Card
from .._hands import Hand
from .._hooks import Action
from .._shoe import Shoe
from .._strategy.charts.chart import Chart
from .._strategy.charts.letters import ChartMove
from .._strategy.wishes import Function, Wish, complaint, granted, insures, out_of_range, wishes_of
from .._variant import Variant
from ..analysis._counting import Count
from ..play._round import Round


class CardCounter:
    """The count, as one who has seen every card that was dealt face up knows it.

    >>> from cardrules import load
    >>> game = load("blackjack", decks=1)
    >>> shoe = Shoe.new(game.cards).stacked("2 3 4 5").at(4)
    >>> CardCounter(game, Count("hi-lo")).for_bet(shoe)
    4
    """

    def __init__(self, game: Variant, count: Count) -> None:
        self._game = game
        self._count = count
        self._for_plays = count.for_plays
        # Running counts are scaled to whole numbers, whose sums are many times faster.
        tags = {card: count.tags[card] for card in set(game.cards)}
        self._scale = math.lcm(*(tag.denominator for tag in tags.values()))
        self._tags = {card: int(tag * self._scale) for card, tag in tags.items()}
        self._initial = int(count.initial(game) * self._scale)
        self._order: tuple[Card, ...] = ()
        self._position = 0
        self._running = self._initial

    def for_bet(self, shoe: Shoe) -> int:
        """The count at which the next round from this shoe begins."""
        if shoe.is_due(self._game.cut):
            return self._level(self._initial, len(self._game.cards))
        return self._level(self._running_count(shoe), shoe.remaining)

    def for_play(self, round: Round) -> Fraction:
        """The unrounded count at a decision. The dealer's hidden cards are among those unseen."""
        shoe = round.shoe
        hidden = round.dealer.cards[len(round.upcards) :]
        running = self._running_count(shoe) - self._sum(hidden)
        unseen = shoe.remaining + len(hidden)
        return self._for_plays.unrounded(Fraction(running, self._scale), unseen)

    def _running_count(self, shoe: Shoe) -> int:
        """Of all the cards dealt. It goes on from the last call, if that was for this shoe."""
        order = shoe.top(shoe.position)
        if order is not self._order or shoe.position < self._position:
            self._order = order
            self._position = 0
            self._running = self._initial
        self._running += self._sum(order[self._position : shoe.position])
        self._position = shoe.position
        return self._running

    def _sum(self, cards: Iterable[Card]) -> int:
        return sum(map(self._tags.__getitem__, cards))

    def _level(self, running: int, unseen: int) -> int:
        return self._count.level(Fraction(running, self._scale), unseen)


class Player:
    """Makes one seat's decisions by a strategy and, if there is one, a count.

    >>> from cardrules import Table, load
    >>> game = load("blackjack")
    >>> player = Player(game, lambda hand, upcards: (Action.DOUBLE, Action.HIT), None)
    >>> player.choose(Table(game, stack="6 9 5 7").deal(10))
    (<Action.DOUBLE: 'double'>, None)
    """

    def __init__(self, game: Variant, strategy: Chart | Function, count: Count | None) -> None:
        self._game = game
        self._strategy = strategy
        self._insure_at = count.insurance_threshold if count else None
        self._indices = count.plays_by_threshold if count else None
        self._counter = CardCounter(game, count) if count else None

    def count_before(self, shoe: Shoe) -> int:
        """The count at which the next round begins, or 0 if nothing is counted."""
        return self._counter.for_bet(shoe) if self._counter else 0

    def choose(self, round: Round) -> tuple[Action, Fraction | None]:
        """The action to take, and its amount of money, or None for the most."""
        hand = round.hand
        assert hand is not None
        legal = round.legal_actions
        if Action.INSURE in legal:
            return Action.INSURE if self._insures(round, hand) else Action.DECLINE, None

        amount = None
        if isinstance(self._strategy, Chart):
            move = self._strategy.move(hand, round.upcards, legal, self._game)
        else:
            wish = self._wish(self._strategy, round, hand)
            move = ChartMove(wish.action)
            amount = self._money(wish, round, hand)

        if self._indices and self._counter:
            count = self._counter.for_play(round)
            usual = move
            move = self._indices.move(
                hand, round.upcards, legal, self._game, count=count, usual=usual
            )
            if move is not usual:
                amount = None
        if move.least:
            amount = round.amounts[move.action][0]
        return move.action, amount

    def _insures(self, round: Round, hand: Hand) -> bool:
        if self._counter and self._insure_at is not None:
            return self._counter.for_play(round) >= self._insure_at
        if isinstance(self._strategy, Chart):
            move = self._strategy.move(hand, round.upcards, round.legal_actions, self._game)
            return move.action is Action.INSURE
        return insures(wishes_of(self._strategy, hand, round.upcards))

    def _wish(self, function: Function, round: Round, hand: Hand) -> Wish:
        wishes = wishes_of(function, hand, round.upcards)
        wish = granted(wishes, round.legal_actions)
        if wish is None:
            raise complaint(wishes, hand, round.upcards, round.legal_actions)
        return wish

    def _money(self, wish: Wish, round: Round, hand: Hand) -> Fraction | None:
        """A wish's amount is in opening bets, which a first-card raise has made larger."""
        if wish.amount is None:
            return None
        (bet,) = round.bets
        least, most = (money / bet for money in round.amounts[wish.action])
        if not least <= wish.amount <= most:
            raise out_of_range(wish, hand, round.upcards, least, most)
        return wish.amount * bet
