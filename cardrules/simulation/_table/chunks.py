"""Playing one chunk of a simulation on the table kernel, and reading its counters as a `Tally`."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._cards import Card
from ..._numeric.jit import Array
from ..._referee import Verdict
from ..._strategy.charts.indices import IndexPlay
from ...amounts import Exact, simplest
from .._counters import NonZeroCounters, batches_for, lanes_for, read_side_bets
from .._staked_bets import SideLines
from .._tally import ROUNDS, JointTally, Tally
from .kernel import play_tables
from .records import EMPTY, LANES, TABLE_LANES, TableCounters, TableProgram

_ALL_ROUNDS = 2**62


class CompiledTable(NamedTuple):
    """A program for the table kernel, and the meaning of its tallies."""

    program: TableProgram
    verdicts: list[Verdict]
    net_scale: int
    money_scale: int
    """What the main bet's nets, and the side bets' money, were multiplied by."""
    side_bets: list[SideLines]
    symbols: list[list[Card]]
    """The cards that each symbol stands for."""
    unused_plays: list[IndexPlay]
    """The count's index plays for decisions that the game does not have."""

    def play(self, seed: int, chunk: int, rounds: int) -> Tally:
        """Play exactly so many rounds."""
        run = TableRun(self, seed, chunk, rounds)
        while run.lanes["to_play"].any():
            run.play(_ALL_ROUNDS)
        return run.tally()


class TableRun:
    """The lanes, shoes and counters of one chunk."""

    def __init__(self, compiled: CompiledTable, seed: int, chunk: int, rounds: int) -> None:
        self._compiled = compiled
        program = compiled.program
        counting = program.counting
        self._counts = range(counting.lowest, counting.highest + 1)
        batches = batches_for(counting, rounds)
        self.lanes = lanes_for(TABLE_LANES, seed, chunk, rounds)
        self.lanes["batch"] = np.arange(LANES) % batches
        skips = np.random.default_rng([seed, chunk]).integers(program.shoe.most_rounds, size=LANES)
        self.lanes["to_skip"] = skips
        self.lanes["top"] = np.arange(LANES) * len(program.shoe.cards)
        self.cards = np.tile(program.shoe.cards, (LANES, 1))

        rows = len(self._counts) * batches + 1
        self._counters = TableCounters(
            hands=np.zeros((rows, len(compiled.verdicts)), np.uint32),
            side_bets=np.zeros((rows, program.stakes.money.shape[1]), np.uint32),
            keys=np.full(2**program.stakes.cell_bits, EMPTY, np.int64),
            results=np.zeros((2**program.stakes.cell_bits, batches), np.uint32),
        )
        self._keys = np.zeros(0, np.int64)
        self._rounds = np.zeros((0, batches), np.uint32)
        """By result and batch."""

    def play(self, most: int) -> None:
        """Play up to so many rounds in each lane, and then empty the table of results."""
        counters = self._counters
        play_tables(self._compiled.program, self.lanes, self.cards, counters, most)
        used = np.flatnonzero(counters.keys != EMPTY)
        tallied = used[counters.results[used].any(axis=1)]
        self._add_results(counters.keys[tallied], counters.results[tallied])
        counters.keys[used] = EMPTY
        counters.results[used] = 0
        self.lanes["results"] = 0

    def _add_results(self, keys: Array, rounds: Array) -> None:
        all_keys = np.union1d(self._keys, keys)
        added = np.zeros((len(all_keys), rounds.shape[1]), np.uint32)
        added[np.searchsorted(all_keys, self._keys)] = self._rounds
        added[np.searchsorted(all_keys, keys)] += rounds
        self._keys = all_keys
        self._rounds = added

    def tally(self) -> Tally:
        compiled = self._compiled
        joint = self._joint()
        counts, nets, _ = joint.labels
        rounds: Counter[tuple[int, Exact]] = Counter()
        pairs, which = np.unique(joint.places[0] * len(nets) + joint.places[1], return_inverse=True)
        for pair, times in zip(pairs.tolist(), np.bincount(which, joint.times), strict=True):
            rounds[counts[pair // len(nets)], nets[pair % len(nets)]] = int(times)

        # Most counts that could come up never do, and their rows cost nothing until touched.
        reached = range(counts[0], counts[-1] + 1)
        rows = slice(self._counts.index(counts[0]), self._counts.index(counts[-1]) + 1)
        hands, outcomes = (
            each[:-1].reshape(len(self._counts), -1, each.shape[1])[rows]
            for each in (self._counters.hands, self._counters.side_bets)
        )
        side_bets, side_sums = read_side_bets(compiled.side_bets, outcomes, reached)
        count = np.array(counts)[joint.places[0]] - counts[0]
        net = np.array(nets, float)[joint.places[1]]
        sums = [self._by_batch(count, weights) for weights in (np.ones(len(net)), net, net**2)]
        batches = np.dstack([*sums, *side_sums])
        played = batches[:, :, ROUNDS] > 0
        ways = [(each.outcome, each.reason) for each in compiled.verdicts]
        return Tally(
            rounds=rounds,
            hands=NonZeroCounters(hands, reached).by_count(ways),
            side_bets=side_bets,
            joint=joint if compiled.side_bets else JointTally(),
            batches=batches[played.any(axis=1)][:, played.any(axis=0)],
            shoes=int(self.lanes["shoes"].sum()),
        )

    def _by_batch(self, count: Array, weights: Array) -> Array:
        """By batch and count, the sum over rounds of a weight. Both arguments are by result."""
        return np.array([np.bincount(count, weights * rounds) for rounds in self._rounds.T])

    def _joint(self) -> JointTally:
        """The results, from their keys."""
        compiled = self._compiled
        stakes = compiled.program.stakes
        rest, money = np.divmod(self._keys, 2 * stakes.most_money + 1)
        count, net = np.divmod(rest, 2 * stakes.most_net + 1)
        parts = (
            _labelled(count + self._counts[0], 1),
            _labelled(net - stakes.most_net, compiled.net_scale),
            _labelled(money - stakes.most_money, compiled.money_scale),
        )
        places = np.array([places for _, places in parts])
        labels = tuple([labels for labels, _ in parts])
        return JointTally(labels, places, self._rounds.sum(axis=1, dtype=np.int64))


def _labelled(scaled: Array, scale: int) -> tuple[tuple[Exact, ...], Array]:
    """The distinct amounts in rising order, and the place of each item among them."""
    distinct, places = np.unique(scaled, return_inverse=True)
    return tuple([simplest(Fraction(each, scale)) for each in distinct.tolist()]), places
