"""Playing a chunk of a simulation on the ordinary engine, which takes any game."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction

import attrs
import numpy as np

from .._cards import Card
from .._hooks import Action
from .._shoe import Shoe
from .._strategy.by_count import StrategyAtCount
from .._strategy.protocol import Strategy
from .._variant import Variant
from ..amounts import Exact
from ..analysis._counting import Count
from ..play._round import Round
from ._tally import FIRST_SIDE_BET, NET, ROUNDS, SQUARED_NET, JointTally, Lines, Tally

_FEWEST_CARDS_A_ROUND = 2
_MOST_BATCHES = 64


@attrs.frozen
class EngineJob:
    """All that it takes to play any chunk of one simulation."""

    game: Variant
    strategy: Strategy
    seed: int
    count: Count | None = None
    side_bets: tuple[str, ...] = ()

    def play(self, chunk: int, rounds: int) -> Tally:
        """Play a chunk, whose cards depend only on the seed and its number."""
        player = Player(self.game, self.strategy, self.count)
        shoe = self._first_shoe(player, f"{self.seed}/{chunk}")
        ledger = _Ledger(self.side_bets)
        for number in range(rounds):
            if number and shoe.is_due(self.game.cut):
                ledger.start_shoe()
            count = player.count_before(shoe)
            round = self._play_round(player, shoe)
            ledger.add(count, round)
            shoe = round.shoe
        return ledger.tally()

    def _play_round(self, player: "Player", shoe: Shoe) -> Round:
        stakes = dict.fromkeys(self.side_bets, 1) or None
        round = Round.deal(self.game, shoe, 1, side_bets=stakes)
        while not round.over:
            action, amount = player.choose(round)
            round = round.after(action, amount=amount)
        return round

    def _first_shoe(self, player: "Player", seed: str) -> Shoe:
        """A shoe as one finds it on coming to a table that has been playing for ever.

        Starting on a fresh shoe, and stopping anywhere, would play the top of the shoe too often.
        So a place is picked among all that a round could have in a shoe, and a fresh shoe is played
        up to it. If that shoe has no such round, both are picked again. Every round of every shoe
        is then as likely as any other to come first.
        """
        game = self.game
        generator = random.Random(seed)
        most_rounds = math.ceil(game.cut / _FEWEST_CARDS_A_ROUND)
        shoe = Shoe.new(game.cards, seed)
        while True:
            for _ in range(generator.randrange(most_rounds)):
                shoe = self._play_round(player, shoe).shoe
                if shoe.is_due(game.cut):
                    break
            else:
                return shoe
            shoe = shoe.shuffled()


class _Ledger:
    """A chunk's tally as it is made. Shoes go to the batches in turn."""

    def __init__(self, side_bets: tuple[str, ...]) -> None:
        self._columns = {name: column for column, name in enumerate(side_bets, FIRST_SIDE_BET)}
        self._shoes = 1
        self._tally = Tally()
        self._joint: Counter[tuple[int, Exact, Lines]] = Counter()
        self._sums: defaultdict[tuple[int, int, int], float] = defaultdict(float)
        """By batch, count and column."""

    def start_shoe(self) -> None:
        self._shoes += 1

    def add(self, count: int, round: Round) -> None:
        tally = self._tally
        sums = self._sums
        batch = (self._shoes - 1) % _MOST_BATCHES
        net = round.net
        assert net is not None

        lines: Lines = ()
        if self._columns and not round.void:
            line_of = {side.name: side.line for side in round.side_results}
            lines = tuple(line_of[name] for name in self._columns)
            for side in round.side_results:
                tally.side_bets[count, side.name, side.line] += 1
                sums[batch, count, self._columns[side.name]] += float(side.net)
                net -= side.net
        if self._columns:
            self._joint[count, net, lines] += 1
        tally.rounds[count, net] += 1
        # The kernel does not know how many hands a void round had.
        for outcome, reason, _ in round.verdicts[:1] if round.void else round.verdicts:
            tally.hands[count, outcome, reason] += 1
        sums[batch, count, ROUNDS] += 1
        sums[batch, count, NET] += float(net)
        sums[batch, count, SQUARED_NET] += float(net) ** 2

    def tally(self) -> Tally:
        columns = FIRST_SIDE_BET + len(self._columns)
        counts = self._tally.counts
        place_of = {count: place for place, count in enumerate(counts)}
        batches = np.zeros((min(self._shoes, _MOST_BATCHES), len(counts), columns))
        for (batch, count, column), total in self._sums.items():
            batches[batch, place_of[count], column] = total
        tally = self._tally
        joint = JointTally.of(self._joint)
        return Tally(tally.rounds, tally.hands, tally.side_bets, joint, batches)


class CardCounter:
    """The count, as one who has seen every card that was dealt face up knows it."""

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
    """Makes one seat's decisions by a strategy and, if there is one, a count."""

    def __init__(self, game: Variant, strategy: Strategy, count: Count | None) -> None:
        self._strategy = strategy
        self._indices = count.plays_by_threshold if count else None
        self._counter = CardCounter(game, count) if count else None

    def count_before(self, shoe: Shoe) -> int:
        """The count at which the next round begins, or 0 if nothing is counted."""
        return self._counter.for_bet(shoe) if self._counter else 0

    def choose(self, round: Round) -> tuple[Action, Fraction | None]:
        """The action to take, and its amount of money, or None for the most."""
        strategy = self._strategy
        if self._counter and self._indices:
            has_a_play = self._indices.plays or Action.INSURE in round.legal_actions
            if has_a_play:  # Working out the count takes longer than the move does.
                strategy = StrategyAtCount(strategy, self._indices, self._counter.for_play(round))
        move = strategy.move(round)
        return move.action, move.money(round)
