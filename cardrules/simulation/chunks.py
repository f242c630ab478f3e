"""One chunk of a simulation, on the kernel or on the ordinary engine.

A chunk's cards depend only on the seed and its number, so any worker may play it.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ..analysis.counting import Count
from ..analysis.jit import Array
from ..hands import Hand
from ..hooks import Action, Upcards
from ..play.round import Round
from ..play.table import Table
from ..variant import Variant
from .compiler import Compiled
from .kernel import BATCHES, GENERATORS, LANES, SILENT, lane_state, play
from .tally import Tally

Decide = Callable[[Hand, Upcards, tuple[Action, ...]], Action]

_FEWEST_LANES, _ROUNDS_A_LANE = 32, 200
_CACHE_LINE = 64


def seeded_lanes(compiled: Compiled, seed: int, chunk: int) -> Array:
    """Lanes with independent SFC64 streams, seeded as NumPy seeds them."""
    streams = np.random.SeedSequence(seed, spawn_key=(chunk,)).spawn(GENERATORS)
    states = np.array([np.random.SFC64(each).state["state"]["state"] for each in streams])
    record = lane_state(compiled.program.table.dtype)
    space = np.zeros(record.itemsize + _CACHE_LINE, np.uint8)
    memory = space[-space.ctypes.data % _CACHE_LINE :][: record.itemsize].view(record)
    memory["a"], memory["b"], memory["c"], memory["counter"] = states.T
    return memory


def kernel_chunk(compiled: Compiled, seed: int, chunk: int, rounds: int) -> Tally:
    # A short run uses fewer lanes, so that each still gets through several shoes.
    lanes = min(LANES, rounds, max(_FEWEST_LANES, rounds // _ROUNDS_A_LANE))
    memory = seeded_lanes(compiled, seed, chunk)
    memory["to_play"][0, :lanes] = (rounds + np.arange(lanes)) // lanes
    cells = np.zeros((BATCHES, len(compiled.bets), len(compiled.nets)), np.uint32)
    hands = np.zeros(len(compiled.verdicts), np.int64)
    play(compiled.program, memory, cells, hands, np.zeros((0, 3), np.int64))
    cells[:, :, SILENT] = 0

    tally, counts = Tally(), list(compiled.bets)
    totals = cells.sum(axis=0, dtype=np.int64)
    levels, columns = np.nonzero(totals)
    weights = np.ones((len(levels), 3))
    for place, (level, column) in enumerate(zip(levels.tolist(), columns.tolist(), strict=True)):
        times, net = int(totals[level, column]), compiled.nets[column] or Fraction()
        tally.rounds[counts[level], net] += times
        if verdict := compiled.results[column]:
            tally.hands[verdict.outcome, verdict.reason] += times
        bet = float(compiled.bets[counts[level]])
        weights[place, :2] = bet * float(net), bet
    for verdict, times in zip(compiled.verdicts, hands.tolist(), strict=True):
        tally.hands[verdict.outcome, verdict.reason] += times
    tally.add_batches((cells[:lanes, levels, columns, None] * weights).sum(axis=1))
    return tally


def engine_chunk(
    game: Variant, decide: Decide, count: Count | None, seed: int, chunk: int, rounds: int
) -> Tally:
    table, tally = Table(game, seed=f"{seed}/{chunk}"), Tally()
    initial = running = count.initial(game) if count else Fraction()
    batches: list[list[float]] = []
    for _ in range(rounds):
        shoe = table.shoe
        unseen = shoe.remaining
        if not shoe.position or shoe.spent or shoe.position >= game.cut:
            running, unseen = initial, len(game.cards)
            batches.append([0, 0, 0])
        level = count.level(running, unseen) if count else 0

        round = table.deal(1)
        while hand := round.hand:
            if count and Action.INSURE in round.legal_actions and _insures(count, initial, round):
                round = table.act(Action.INSURE)
            else:
                round = table.act(decide(hand, round.upcards, round.legal_actions))

        net, bet = round.net or Fraction(), count.bet(level) if count else 1
        tally.rounds[level, net] += 1
        results = round.results[:1] if round.void else round.results
        tally.hands.update((result.outcome, result.reason) for result in results)
        for place, amount in enumerate((bet * net, bet, 1)):
            batches[-1][place] += float(amount)
        if count:
            running += sum(count.tags[c] for h in (*round.hands[0], round.dealer) for c in h.cards)
    tally.add_batches(np.array(batches))
    return tally


def _insures(count: Count, initial: Fraction, round: Round) -> bool:
    if count.insure_at is None:
        return False
    shoe = round.shoe
    seen = shoe.position - (round.dealer.size - len(round.upcards))  # A hole card is dealt last.
    running = sum((count.tags[card] for card in shoe.cards[:seen]), initial)
    return count.level(running, len(shoe.cards) - seen) >= count.insure_at
