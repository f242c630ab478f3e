"""Playing one chunk of a simulation on the kernel, and reading its counters as a `Tally`.

A chunk's cards depend only on the seed and its number, so any worker may play it.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from ..amounts import Exact, simplest
from ._compiler import BATCHES, Compiled
from ._kernel import play
from ._kernel_records import (
    GENERATORS,
    LANES,
    NOT_TALLIED,
    STEP_RECORD,
    VOID_ROUNDS,
    Counters,
    lane_record,
)
from ._tally import JointTally, Lines, Tally

_FEWER_BATCHES = 16
_LARGE_CHUNK = 2**22
"""Counters by count are many, so a large chunk has fewer batches, which keeps them in the cache."""
_CACHE_LINE = 64
_NO_TRACE = np.zeros(0, STEP_RECORD)


def kernel_chunk(compiled: Compiled, seed: int, chunk: int, rounds: int) -> Tally:
    """Play exactly so many rounds."""
    memory = seeded_lanes(compiled, seed, chunk)
    memory["to_play"] = (rounds + np.arange(LANES)[::-1]) // LANES
    return play_lanes(compiled, memory)


def seeded_lanes(compiled: Compiled, seed: int, chunk: int) -> Array:
    """The lanes' memory, with a state for each generator from NumPy's `SeedSequence`."""
    record = lane_record(compiled.program.states.table.dtype)
    space = np.zeros(record.itemsize + _CACHE_LINE, np.uint8)
    first = -space.ctypes.data % _CACHE_LINE
    memory = space[first : first + record.itemsize].view(record)
    words = np.random.SeedSequence(seed, spawn_key=(chunk,)).generate_state(3 * GENERATORS, "u8")
    memory["a"], memory["b"], memory["c"] = words.reshape(3, GENERATORS)
    return memory


def play_lanes(compiled: Compiled, memory: Array, trace: Array = _NO_TRACE) -> Tally:
    """Run the kernel, and read its counters."""
    program = compiled.program
    counting = program.counting
    is_large = counting.counts and memory["to_play"].sum() >= _LARGE_CHUNK
    batches = _FEWER_BATCHES if is_large else BATCHES
    counts = range(counting.lowest, counting.highest + 1)
    columns = len(compiled.columns)
    outcomes = compiled.outcomes
    counters = Counters(
        rounds=np.zeros((len(counts) * batches, columns), np.uint32),
        split_hands=np.zeros((len(counts) * batches, len(compiled.split_verdicts)), np.uint32),
        side_bets=np.zeros((len(counts) * batches, outcomes), np.uint32),
        joint=np.zeros(LANES + len(counts) * columns * outcomes, np.uint32),
    )
    play(program, memory, np.tile(program.shoe.cards, LANES), counters, trace)

    # Most counts that could come up never do, and their rows cost nothing until they are touched.
    reached = slice(int(memory["lowest_count"].min()), int(memory["highest_count"].max()) + 1)
    counters = counters._replace(joint=counters.joint[LANES:].reshape(-1, outcomes))
    by_count = [
        each.reshape(len(counts), len(each) // len(counts), each.shape[1])[reached]
        for each in counters
    ]
    return _read_counters(compiled, Counters(*by_count), counts[reached])


def _read_counters(compiled: Compiled, counters: Counters, counts: range) -> Tally:
    """What the kernel's counters stand for. Their first axis is for these counts."""
    counters.rounds[:, :, NOT_TALLIED] = 0
    counters.side_bets[:, :, NOT_TALLIED] = 0
    rounds = _NonZeroCounters(counters.rounds, counts)
    split_hands = _NonZeroCounters(counters.split_hands, counts)
    nets = [simplest(column.net) for column in compiled.columns]
    verdicts = [column.verdict for column in compiled.columns]
    hands = rounds.by_count([each and (each.outcome, each.reason) for each in verdicts])
    hands += split_hands.by_count([(each.outcome, each.reason) for each in compiled.split_verdicts])

    floats = np.array(nets, float)
    sums = [rounds.by_batch(weights) for weights in (np.ones(len(nets)), floats, floats**2)]
    outcomes = _NonZeroCounters(counters.side_bets, counts)
    side_bets: Counter[tuple[int, str, str | None]] = Counter()
    for bet in compiled.side_bets:
        side_bets += outcomes.by_count([(bet.name, line) for line in bet.lines])
        sums.append(outcomes.by_batch(np.array(bet.nets, float)))

    has_rounds = sums[0].any(axis=0)
    return Tally(
        rounds=rounds.by_count([(net,) for net in nets]),
        hands=hands,
        side_bets=side_bets,
        joint=_joint(compiled, counters, counts, nets) if compiled.side_bets else JointTally(),
        batches=np.stack(sums, axis=2)[sums[0].any(axis=1)][:, has_rounds],
    )


def _joint(compiled: Compiled, counters: Counters, counts: range, nets: list[Exact]) -> JointTally:
    joint = counters.joint
    lines: list[Lines] = list(zip(*(bet.lines for bet in compiled.side_bets), strict=True))
    # A void round has no outcome, so it takes the spare one.
    lines[NOT_TALLIED] = ()
    joint[:, VOID_ROUNDS, NOT_TALLIED] = counters.rounds[:, :, VOID_ROUNDS].sum(axis=1)
    entries = np.flatnonzero(joint.ravel() != 0)
    places = np.array(np.unravel_index(entries, joint.shape))
    labels = (tuple(counts), tuple(nets), tuple(lines))
    return JointTally(labels, places, joint.ravel()[entries].astype(np.int64))


class _NonZeroCounters:
    """The cells of one of the kernel's counters that are not 0, which with a count are few."""

    def __init__(self, counters: Array, counts: range) -> None:
        self._counts = counts
        _, self._batches, columns = counters.shape
        places = np.flatnonzero(counters.ravel() != 0)
        self._times = counters.ravel()[places]
        self._row, self._column = np.divmod(places, max(columns, 1))

    def by_batch(self, weights: Array) -> Array:
        """By batch and count, the sum of each column's weight times its counter."""
        rows = len(self._counts) * self._batches
        sums = np.bincount(self._row, self._times * weights[self._column], rows)
        return sums.reshape(-1, self._batches).T

    def by_count(self, keys: Sequence[tuple[Hashable, ...] | None]) -> Counter[Any]:
        """The sums by count and then each column's key. A column with no key is left out."""
        distinct = Numbering(keys)
        key_of = np.array([distinct.number(key) for key in keys], np.int64)
        level = self._row // self._batches
        sums = np.bincount(level * len(distinct) + key_of[self._column], self._times)
        found: Counter[Any] = Counter()
        for place in np.flatnonzero(sums).tolist():
            at, number = divmod(place, len(distinct))
            if key := distinct[number]:
                found[self._counts[at], *key] = int(sums[place])
        return found
