"""Playing a chunk of a simulation on the ordinary engine, which takes any game."""

import functools
from collections import Counter

import attrs
import numpy as np

from .._hooks import Outcome
from .._numeric.garbage import collector_paused
from .._numeric.jit import Array
from .._referee import Reason
from .._shoe import Shoe
from .._strategy.protocol import Strategy
from .._variant import Variant, in_use
from ..amounts import Exact, simplest
from ..analysis._counting import Count
from ..play._bets import Wager, read_side_bets
from ..play._engine import RoundState, Setup
from ..play._moves import TAKES_AN_AMOUNT, read_amount, refuse
from ..play._round import Round
from ..play.events import InsuranceSettled, SideBetSettled
from ._player import Memory, Player
from ._seating import ALONE, Seating, Stake
from ._tally import JointTally, Tally

_MOST_BATCHES = 64

_Lines = tuple[tuple[str, str | None], ...]
"""Each side bet that the player's spots made, and the line that it paid or None for a loss."""
_Round = tuple[int, int, Exact, _Lines]
"""A round's batch, count, main net and side bets."""


@attrs.frozen(slots=False)
class EngineJob:
    """All that it takes to play any chunk of one simulation."""

    game: Variant
    strategy: Strategy
    seed: int
    count: Count | None = None
    stakes: tuple[Stake, ...] = ()
    seating: Seating = ALONE
    others_strategy: Strategy | None = None
    """By default, the player's own."""

    @functools.cached_property
    def memories(self) -> tuple[Memory, Memory]:
        """The player's and the others', which one chunk leaves for the next."""
        return Memory(), Memory()

    @collector_paused()
    def play(self, chunk: int, rounds: int) -> Tally:
        """Play a chunk, whose cards depend only on the seed and its number."""
        table = SimulatedTable(self)
        generator = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(chunk,)))
        shoe = self._first_shoe(table, generator)
        ledger = Ledger(self.stakes, self.seating)
        position = shoe.position
        game = table.game
        for _ in range(rounds):
            count, state = table.play_round(shoe, position)
            ledger.add(count, state)
            # Making a shoe for each round's position would take a twentieth of the time.
            shoe = Round(state).shoe if state.void else state.shoe
            position = state.position
            if shoe.is_due(game.cut, position):
                ledger.end_shoe()
                if not game.shuffles_every_round:  # Then the round shuffles just what it deals.
                    shoe = _shuffled(shoe, generator)
                    position = 0
        return ledger.tally()

    def _first_shoe(self, table: "SimulatedTable", generator: np.random.Generator) -> Shoe:
        """A shoe as one finds it on coming to a table that has been playing for ever.

        Starting on a fresh shoe, and stopping anywhere, would play the top of the shoe too often.
        So a place is picked among all that a round could have in a shoe, and a fresh shoe is played
        up to it. If that shoe has no such round, both are picked again. Every round of every shoe
        is then as likely as any other to come first.
        """
        game = table.game
        most_rounds = self.seating.most_rounds(game.referee.deal, game.cut)
        shoe = Shoe(game.cards, key=generator.bytes(32))
        while True:
            shoe = _shuffled(shoe, generator)
            for _ in range(generator.integers(most_rounds)):
                _, state = table.play_round(shoe, shoe.position)
                shoe = Round(state).shoe
                if shoe.is_due(game.cut):
                    break
            else:
                return shoe


def _shuffled(shoe: Shoe, generator: np.random.Generator) -> Shoe:
    """A table's shuffle must be beyond a player's guessing, and takes ten times as long."""
    cards = list(shoe.cards)
    generator.shuffle(cards)
    return Shoe(tuple(cards), 0, shoe.key, shoe.shuffles)


class SimulatedTable:
    """Plays whole rounds, with a bet of 1 on each seat.

    Nobody keeps a round in its earlier states, so one state is moved on and never copied.
    """

    def __init__(self, job: EngineJob) -> None:
        self.game = game = in_use(job.game)
        self._job = job
        own_memory, others_memory = job.memories
        self._player = Player(game, job.strategy, job.count, own_memory)
        other = Player(game, job.others_strategy or job.strategy, None, others_memory)
        self.players = [other] * job.seating.other_players + [self._player] * job.seating.spots
        """By seat."""
        self._bets = (1,) * job.seating.seats
        self._wagers_at = functools.cache(self._wagers)

    def play_round(self, shoe: Shoe, position: int) -> tuple[int, RoundState]:
        """The count with so many of a shoe's cards gone, and the next round once it is over."""
        count = self._player.count_before(shoe, position)
        setup = Setup(self.game, shoe, position, self._bets, self._wagers_at(count))
        state = RoundState.begin(setup)
        state.start()
        round = Round(state)
        while state.legal:
            move = self.players[state.seat].move(round)
            action = move.action
            if action not in state.legal:
                refuse(state, action)
            if action in TAKES_AN_AMOUNT:
                state.apply(action, read_amount(state, action, move.money(round)))
            else:
                state.apply(action)
        return count, state

    def _wagers(self, count: int) -> tuple[Wager, ...]:
        seating = self._job.seating
        stakes = {stake.name: 1 for stake in self._job.stakes if stake.is_followed_at(count)}
        by_seat = [None] * seating.other_players + [stakes] * seating.spots
        return read_side_bets(self.game, seating.seats, by_seat)


class Ledger:
    """A chunk's tally as it is made. Shoes go to the batches in turn."""

    def __init__(self, stakes: tuple[Stake, ...], seating: Seating) -> None:
        self._stakes = stakes
        self._first_spot = seating.other_players
        self._shoes = 0
        self._rounds: list[_Round] = []
        self._hands: list[tuple[int, Outcome, Reason]] = []

    def end_shoe(self) -> None:
        self._shoes += 1

    def add(self, count: int, state: RoundState) -> None:
        net: Exact = 0
        for seat, _, _, (outcome, reason, hands_net), _ in state.settlements:
            if seat >= self._first_spot:
                bet = state.bets[seat]
                won = hands_net if bet == 1 else hands_net * bet
                net = net + won if net else won  # Fractions are slow, even with 0 and 1.
                self._hands.append((count, outcome, reason))
                if state.void:
                    break  # The kernel does not know how many hands a void round had.
        lines: _Lines = ()
        if (self._stakes or state.side_net) and not state.void:
            lines, on_insurance = self._side_results(state)
            net += on_insurance
        self._rounds.append((self._shoes % _MOST_BATCHES, count, net, lines))

    def _side_results(self, state: RoundState) -> tuple[_Lines, Exact]:
        """The side bets' lines, and what the player's insurance won or lost."""
        lines = []
        on_insurance: Exact = 0
        for entry in state.log:
            if entry[0] is SideBetSettled:
                _, result = entry
                lines.append((result.name, result.line))
            elif entry[0] is InsuranceSettled:
                _, seat, _, net = entry
                on_insurance += net if seat >= self._first_spot else 0
        return tuple(lines), on_insurance

    def tally(self) -> Tally:
        stakes = {stake.name: stake for stake in self._stakes}
        tally = Tally(hands=Counter(self._hands), shoes=self._shoes)
        joint: Counter[tuple[int, Exact, Exact]] = Counter()
        rounds = Counter(self._rounds)
        for (_, count, net, lines), times in rounds.items():
            tally.rounds[count, simplest(net)] += times
            side_money: Exact = 0
            for name, line in lines:
                tally.side_bets[count, name, line] += times
                side_money += stakes[name].amount_at(count) * stakes[name].net_of(line)
            if stakes:
                joint[count, net, side_money] += times
        batches = self._batches(rounds, tally.counts)
        return attrs.evolve(
            tally, joint=JointTally.of(joint), batches=batches, batches_played=len(batches)
        )

    def _batches(self, rounds: Counter[_Round], counts: tuple[int, ...]) -> Array:
        if not rounds:
            return Tally().batches
        batch, count, net, lines = zip(*rounds, strict=True)
        nets = np.array(net, float)
        sums = [np.ones(len(nets)), nets, nets**2]
        for stake in self._stakes:
            net_of = {
                each: float(sum(stake.net_of(line) for name, line in each if name == stake.name))
                for each in set(lines)
            }
            sums.append(np.array([net_of[each] for each in lines]))
        batches = np.zeros((max(batch) + 1, len(counts), len(sums)))
        times = np.array(list(rounds.values()))
        np.add.at(batches, (batch, np.searchsorted(counts, count)), (times * sums).T)
        return batches
