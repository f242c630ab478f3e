"""Playing a chunk of a simulation on the ordinary engine, which takes any game."""

import math
import random
from collections import Counter, defaultdict

import attrs
import numpy as np

from .._shoe import Shoe
from .._strategy.charts.chart import Chart
from .._strategy.wishes import Function
from .._variant import Variant
from ..amounts import Exact
from ..analysis._counting import Count
from ..play._round import Round
from ._engine_player import Player
from ._tally import FIRST_SIDE_BET, NET, ROUNDS, SQUARED_NET, JointTally, Lines, Tally

_FEWEST_CARDS_A_ROUND = 2
_MOST_BATCHES = 64


@attrs.frozen
class EngineJob:
    """All that it takes to play any chunk of one simulation.

    >>> from cardrules import load
    >>> job = EngineJob(load("blackjack"), lambda hand, upcards: "stand", seed=1)
    >>> job.play(chunk=0, rounds=100).rounds.total()
    100
    """

    game: Variant
    strategy: Chart | Function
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

    def _play_round(self, player: Player, shoe: Shoe) -> Round:
        stakes = dict.fromkeys(self.side_bets, 1) or None
        round = Round.deal(self.game, shoe, 1, side_bets=stakes)
        while not round.over:
            action, amount = player.choose(round)
            round = round.after(action, amount=amount)
        return round

    def _first_shoe(self, player: Player, seed: str) -> Shoe:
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
