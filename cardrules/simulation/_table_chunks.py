"""Playing one chunk of a simulation on the table kernel, and reading its counters as a `Tally`."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .._cards import Card
from .._numeric.jit import Array
from .._referee import Verdict
from .._strategy.charts.indices import IndexPlay
from ..amounts import Exact, simplest
from ._counters import NonZeroCounters, batches_for, lanes_for, read_side_bets
from ._staked_bets import SideLines
from ._table_kernel import play_tables
from ._table_records import EMPTY, LANES, RESULT_BITS, TABLE_LANES, TableCounters, TableProgram
from ._tally import FIRST_SIDE_BET, ROUNDS, JointTally, Tally

_RESULT_RECORD = np.dtype([("key", "i8"), ("rounds", "i8")])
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
            sums=np.zeros((rows, FIRST_SIDE_BET)),
            hands=np.zeros((rows, len(compiled.verdicts)), np.uint32),
            side_bets=np.zeros((rows, program.stakes.money.shape[1]), np.uint32),
            results=np.zeros(2**RESULT_BITS, _RESULT_RECORD),
        )
        self._counters.results["key"] = EMPTY
        self._results = self._counters.results[:0].copy()

    def play(self, most: int) -> None:
        """Play up to so many rounds in each lane, and then empty the table of results."""
        play_tables(self._compiled.program, self.lanes, self.cards, self._counters, most)
        cells = self._counters.results
        used = np.flatnonzero(cells["key"] != EMPTY)
        self._results = _added_up(np.concatenate([self._results, cells[used]]))
        cells[used] = EMPTY, 0
        self.lanes["results"] = 0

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
        sums, hands, outcomes = (
            each[:-1].reshape(len(self._counts), -1, each.shape[1])[rows]
            for each in self._counters[:3]
        )
        side_bets, side_sums = read_side_bets(compiled.side_bets, outcomes, reached)
        scales = [1, compiled.net_scale, float(compiled.net_scale) ** 2]
        batches = np.dstack([sums.transpose(1, 0, 2) / scales, *side_sums])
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

    def _joint(self) -> JointTally:
        """The results, from their keys."""
        compiled = self._compiled
        stakes = compiled.program.stakes
        rest, money = np.divmod(self._results["key"], 2 * stakes.most_money + 1)
        count, net = np.divmod(rest, 2 * stakes.most_net + 1)
        parts = (
            _labelled(count + self._counts[0], 1),
            _labelled(net - stakes.most_net, compiled.net_scale),
            _labelled(money - stakes.most_money, compiled.money_scale),
        )
        places = np.array([places for _, places in parts])
        labels = tuple([labels for labels, _ in parts])
        return JointTally(labels, places, self._results["rounds"].copy())


def _added_up(results: Array) -> Array:
    """One result for each key that any tallied round had."""
    results = results[results["rounds"] > 0]
    keys, which = np.unique(results["key"], return_inverse=True)
    added = np.zeros(len(keys), _RESULT_RECORD)
    added["key"] = keys
    added["rounds"] = np.bincount(which, results["rounds"], len(keys))
    return added


def _labelled(scaled: Array, scale: int) -> tuple[tuple[Exact, ...], Array]:
    """The distinct amounts in rising order, and the place of each item among them."""
    distinct, places = np.unique(scaled, return_inverse=True)
    return tuple([simplest(Fraction(each, scale)) for each in distinct.tolist()]), places
