"""Playing one chunk of a simulation on the kernel, and reading its counters as a `Tally`."""

from typing import NamedTuple

import numpy as np

from .._cards import Card
from .._numeric.jit import Array
from .._referee import Verdict
from .._strategy.charts.indices import IndexPlay
from ..amounts import Exact, simplest
from ._counters import NonZeroCounters, batches_for, lanes_for, read_side_bets
from ._kernel import play
from ._kernel_layout import TallyColumn
from ._kernel_records import (
    LANES,
    NOT_TALLIED,
    STEP_RECORD,
    VOID_ROUNDS,
    Counters,
    Extras,
    Program,
    lane_record,
)
from ._staked_bets import SideLines, side_money
from ._tally import JointTally, Tally

_NO_TRACE = np.zeros(0, STEP_RECORD)


class CompiledHand(NamedTuple):
    """A program for a round of one hand, and the meaning of its tallies."""

    program: Program
    columns: list[TallyColumn]
    split_verdicts: list[Verdict]
    side_bets: list[SideLines]
    symbols: list[list[Card]]
    """The cards that each symbol stands for."""
    unused_plays: list[IndexPlay]
    """The count's index plays for decisions that the game does not have."""

    @property
    def outcomes(self) -> int:
        """How many the side bets have together, with the spare."""
        return int(self.program.side_bets.outcomes.max()) + 1

    def play(self, seed: int, chunk: int, rounds: int) -> Tally:
        """Play exactly so many rounds."""
        return play_lanes(self, seeded_lanes(self, seed, chunk, rounds))


def seeded_lanes(compiled: CompiledHand, seed: int, chunk: int, rounds: int = 0) -> Array:
    """The lanes before their first step, each at a result and with an empty shoe."""
    states, shoe, counting, *_ = compiled.program
    memory = lanes_for(lane_record(states.table.dtype), seed, chunk, rounds)
    memory["result"] = states.first_draw
    memory["to_skip"] = 1
    memory["lowest_count"] = counting.highest - counting.lowest
    memory["no_card_at"] = np.arange(LANES) * len(shoe.cards)
    return memory


def _extras(program: Program, trace: Array) -> Extras | None:
    _, shoe, counting, tags, side_bets = program
    if counting.counts or side_bets.staked or shoe.may_run_out or len(shoe.cards) or len(trace):
        return Extras(counting, tags, side_bets, np.tile(shoe.cards, LANES), trace)
    return None


def play_lanes(compiled: CompiledHand, memory: Array, trace: Array = _NO_TRACE) -> Tally:
    """Run the kernel, and read its counters."""
    program = compiled.program
    counting = program.counting
    batches = batches_for(counting, memory["to_play"].sum())
    counts = range(counting.lowest, counting.highest + 1)
    columns = len(compiled.columns)
    outcomes = compiled.outcomes
    counters = Counters(
        rounds=np.zeros((len(counts) * batches, columns), np.uint32),
        split_hands=np.zeros((len(counts) * batches, len(compiled.split_verdicts)), np.uint32),
        side_bets=np.zeros((len(counts) * batches, outcomes), np.uint32),
        joint=np.zeros(LANES + len(counts) * columns * outcomes, np.uint32),
    )
    memory["batch"] = memory["row"] = np.arange(LANES) % batches
    play(program.states, program.shoe, memory, counters, _extras(program, trace))

    # Most counts that could come up never do, and their rows cost nothing until they are touched.
    reached = slice(int(memory["lowest_count"].min()), int(memory["highest_count"].max()) + 1)
    counters = counters._replace(joint=counters.joint[LANES:].reshape(-1, outcomes))
    by_count = [
        each.reshape(len(counts), len(each) // len(counts), each.shape[1])[reached]
        for each in counters
    ]
    shoes = int(memory["shoes"].sum())
    return _read_counters(compiled, Counters(*by_count), counts[reached], shoes)


def _read_counters(compiled: CompiledHand, counters: Counters, counts: range, shoes: int) -> Tally:
    """What the kernel's counters stand for. Their first axis is for these counts."""
    counters.rounds[:, :, NOT_TALLIED] = 0
    rounds = NonZeroCounters(counters.rounds, counts)
    split_hands = NonZeroCounters(counters.split_hands, counts)
    nets = [simplest(column.net) for column in compiled.columns]
    verdicts = [column.verdict for column in compiled.columns]
    hands = rounds.by_count([each and (each.outcome, each.reason) for each in verdicts])
    hands += split_hands.by_count([(each.outcome, each.reason) for each in compiled.split_verdicts])

    floats = np.array(nets, float)
    sums = [rounds.by_batch(weights) for weights in (np.ones(len(nets)), floats, floats**2)]
    side_bets, side_sums = read_side_bets(compiled.side_bets, counters.side_bets, counts)

    has_rounds = sums[0].any(axis=0)
    return Tally(
        rounds=rounds.by_count([(net,) for net in nets]),
        hands=hands,
        side_bets=side_bets,
        joint=_joint(compiled, counters, counts, nets) if compiled.side_bets else JointTally(),
        batches=np.stack(sums + side_sums, axis=2)[sums[0].any(axis=1)][:, has_rounds],
        shoes=shoes,
    )


def _joint(
    compiled: CompiledHand, counters: Counters, counts: range, nets: list[Exact]
) -> JointTally:
    joint = counters.joint
    # A void round has no outcome, so it takes the spare one.
    joint[:, VOID_ROUNDS, NOT_TALLIED] = counters.rounds[:, :, VOID_ROUNDS].sum(axis=1)
    entries = np.flatnonzero(joint.ravel() != 0)
    count, column, outcome = np.unravel_index(entries, joint.shape)
    amounts, amount_of = side_money(compiled.side_bets, counts)
    places = np.array([count, column, amount_of[count, outcome]])
    labels = (tuple(counts), tuple(nets), tuple(amounts))
    return JointTally(labels, places, joint.ravel()[entries].astype(np.int64))
