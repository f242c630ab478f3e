"""The compiled loop. It plays many shoes side by side, one card each at every step.

No shoe is shuffled. A lane holds running totals of the cards left of each symbol, and draws by
picking one card at random, which vectorises. Only the look-up of the next state does not.
"""

from typing import Any, NamedTuple

import numpy as np

from ..analysis.compiled import Array, compiled, inlined
from ..analysis.players import MAX_HANDS
from ..cards import STANDARD_DECK
from .counting import COUNTS

LANES = 256
GENERATORS = LANES // 4

SILENT, VOID = 0, 1
"""The first states. `SILENT` ends a round that has been tallied already."""
MAY_INSURE, SPLIT, HAND_ENDS, SETTLES = range(4)
"""The kinds of escape."""

_NO_CARD = np.int16(32767)
_LOWEST, _HIGHEST = COUNTS[0], COUNTS[-1]
_MOST_TOTALS = len(STANDARD_DECK) - 1

# One record holds every lane's state, so the compiler can see that no two arrays overlap.
LANE_STATE = np.dtype(
    [
        *((word, "u8", GENERATORS) for word in ("a", "b", "c", "counter")),
        ("bits", "u2", LANES),
        *((name, "i2", LANES) for name in ("left", "ended", "reset", "pick", "symbol")),
        *((name, "i4", LANES) for name in ("state", "to_play", "escaped")),
        *((name, "u4", LANES) for name in ("entry", "home", "row", "cell")),
        ("totals", "i2", (_MOST_TOTALS, LANES)),
        ("count", "f8", LANES),
        # As the round began, and whether the shoe has been refilled since.
        ("first_totals", "i2", (_MOST_TOTALS, LANES)),
        *((name, "i2", LANES) for name in ("first_left", "spent")),
        # During a split.
        *((name, "i4", LANES) for name in ("hands", "waiting", "done", "need", "dealer", "start")),
        *((name, "i4", (LANES, MAX_HANDS)) for name in ("waiting_hands", "endings")),
    ]
)
Lanes = Any


class Program(NamedTuple):
    """An automaton and a shoe, as arrays.

    The states are, in order: `results` that end a round, those that take a card, and from `escapes`
    on those that the kernel must deal with. `table` has a column for each symbol, which is a set
    of cards, and a last one for no card.
    """

    table: Array
    results: int
    escapes: int
    escape: Array
    """Each escape's kind, and up to four operands."""
    split_start: Array
    """By start, new hand and count of hands, the state of a split hand."""
    closing: Array
    """By dealer and what split hands need, the next state."""
    fate: Array
    """By settlement and ending, a split hand's verdict."""
    verdict_net: Array
    split_nets: Array
    """All that a round with a split can net, sorted. Nets are scaled to whole numbers."""
    totals: Array
    """The running totals of a full shoe, for each symbol but the last."""
    size: int
    reserve: int
    """The cards left at the cut card."""
    may_run_out: bool
    counts: bool
    count_weights: Array
    """The running count, scaled to a whole number, is a sum over the totals, `left` and 1."""
    count_scale: int
    per_cards: int
    """How many unseen cards the count is taken over, or 0 to leave it a running count."""
    insure_at: int


@compiled
def play(program: Program, memory: Array, tally: Array, hands: Array, trace: Array) -> None:
    """Play each lane's `to_play` rounds, into `tally[lane, count, column]`.

    `memory` is one LANE_STATE, with its generators seeded. The columns are the results, a spare
    one, and then `split_nets`. `hands` counts the verdicts of split hands. As far as it has room,
    `trace` gets lane 0's steps: if the shoe was made whole, the symbol drawn, and cells tallied.
    """
    lanes, table, cells = memory[0], program.table.ravel(), tally.ravel()
    symbols, columns = program.table.shape[1], tally.shape[2]
    for lane in range(LANES):
        lanes.home[lane] = lanes.row[lane] = lane * tally.shape[1] * columns
        lanes.to_play[lane] += 1  # Lanes begin as if a round had just ended.

    step = 0
    while step % 16 or lanes.to_play.max() > 0:
        if program.may_run_out:
            _refill(lanes, program)
        _end_rounds(lanes, program.results, program.size, program.reserve)
        if program.may_run_out or program.counts:
            _begin_rounds(lanes, program.totals)
        if program.counts:
            _count(lanes, program.count_weights, program.count_scale, program.per_cards, columns)
        _generate(lanes)
        _pick(lanes)
        _draw(lanes, program.totals)
        escaped = _advance(lanes, table, symbols, program.escapes, cells)
        if step < len(trace):
            trace[step, 0], trace[step, 1] = lanes.reset[0], lanes.entry[0] % symbols
            trace[step, 2] = lanes.cell[0]
        for place in range(escaped):
            lane = np.uint64(lanes.escaped[place])
            cell = _escape(lanes, lane, program, cells, hands)
            if lane == 0 and step < len(trace):
                trace[step, 3] = cell
        step += 1


@compiled
def _end_rounds(lanes: Lanes, results: int, size: int, reserve: int) -> None:
    for lane in range(LANES):
        state, left = lanes.state[lane], lanes.left[lane]
        ended = state < np.int32(results)
        reset = ended & (left <= np.int16(reserve))
        lanes.ended[lane], lanes.reset[lane] = ended, reset
        lanes.left[lane] = np.int16(size) if reset else left
        lanes.to_play[lane] -= np.int32(ended)
        lanes.cell[lane] = lanes.row[lane] + np.uint32(min(state, np.int32(results)))


@compiled
def _generate(lanes: Lanes) -> None:
    """One step of each SFC64 generator (Chris Doty-Humphrey's, as in NumPy) serves four lanes."""
    words = lanes.bits.view(np.uint64)
    for i in range(GENERATORS):
        a, b, c, counter = lanes.a[i], lanes.b[i], lanes.c[i], lanes.counter[i]
        words[i] = word = a + b + counter
        lanes.a[i] = b ^ (b >> np.uint64(11))
        lanes.b[i] = c + (c << np.uint64(3))
        lanes.c[i] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
        lanes.counter[i] = counter + np.uint64(1)


@compiled
def pick_below(bits: np.uint16, bound: np.int16) -> np.int16:
    """A fair number below `bound`, by Lemire's method. If the bits cannot give one, `_NO_CARD`."""
    product = np.uint32(np.uint32(bits) * np.uint32(np.uint16(bound)))
    # A division of 32-bit floats is exact enough here, and unlike a remainder it vectorises.
    quotient = np.int32(np.float32(65536) / np.float32(bound))
    unfair = np.uint16(product) < np.uint16(-quotient * bound)
    return _NO_CARD if unfair else np.int16(product >> 16)


@compiled
def _pick(lanes: Lanes) -> None:
    for lane in range(LANES):
        pick = pick_below(lanes.bits[lane], lanes.left[lane])
        pick = pick if lanes.to_play[lane] > np.int32(0) else _NO_CARD
        lanes.pick[lane], lanes.symbol[lane] = pick, 0
        lanes.left[lane] -= np.int16(pick != _NO_CARD)


@inlined
def _draw(lanes: Lanes, full: Array) -> None:
    """Find each lane's pick among its running totals, and take the card out of them."""
    for row in range(len(full)):
        whole = full[row]
        for lane in range(LANES):
            kept = lanes.totals[row, lane]
            total = whole if lanes.reset[lane] else kept
            within = np.int16(lanes.pick[lane] < total)
            lanes.totals[row, lane] = np.int16(total - within)
            lanes.symbol[lane] = np.int16(lanes.symbol[lane] + 1 - within)


@inlined
def _advance(lanes: Lanes, table: Array, symbols: int, escapes: int, cells: Array) -> np.uint64:
    """Tally the last state and move to the next. Returns how many lanes are in `escaped`."""
    for lane in range(LANES):
        symbol = np.int16(symbols - 1) if lanes.pick[lane] == _NO_CARD else lanes.symbol[lane]
        lanes.entry[lane] = lanes.state[lane] * np.int32(symbols) + symbol
    count = np.uint64(0)
    for lane in range(LANES):
        lanes.state[lane] = state = np.int32(table[lanes.entry[lane]])
        cells[lanes.cell[lane]] += 1
        if state >= escapes:
            lanes.escaped[count] = lane
            count += np.uint64(1)
    return count


@inlined
def _escape(lanes: Lanes, lane: np.uint64, program: Program, cells: Array, hands: Array) -> int:
    """Bring a lane back to the table's states. Returns the cell of a split round that it ends."""
    state, cell = lanes.state[lane], 0
    while state >= program.escapes:
        row = np.uint64(state - program.escapes)
        kind, one, two = program.escape[row, 0], program.escape[row, 1], program.escape[row, 2]
        if kind == MAY_INSURE:
            weights, left = program.count_weights, lanes.left[lane]
            count = weights[-1] + weights[-2] * left
            for total in range(len(program.totals)):
                count += weights[total] * lanes.totals[total, lane]
            level = _level(count, left, program.count_scale, program.per_cards)
            state = two if level >= program.insure_at else one
        elif kind == SPLIT:
            if program.escape[row, 3] >= 0:
                lanes.dealer[lane], lanes.start[lane] = (
                    program.escape[row, 3],
                    program.escape[row, 4],
                )
                lanes.hands[lane], lanes.waiting[lane], lanes.done[lane], lanes.need[lane] = (
                    1,
                    0,
                    0,
                    0,
                )
            lanes.waiting_hands[lane, lanes.waiting[lane]] = two
            lanes.waiting[lane] += 1
            lanes.hands[lane] += 1
            state = program.split_start[lanes.start[lane], one, lanes.hands[lane]]
        elif kind == HAND_ENDS:
            lanes.endings[lane, lanes.done[lane]] = one
            lanes.done[lane] += 1
            lanes.need[lane] = max(lanes.need[lane], two)
            if lanes.waiting[lane]:
                lanes.waiting[lane] -= 1
                hand = lanes.waiting_hands[lane, lanes.waiting[lane]]
                state = program.split_start[lanes.start[lane], hand, lanes.hands[lane]]
            else:
                state = program.closing[lanes.dealer[lane], lanes.need[lane]]
        else:
            net = two
            for hand in range(lanes.done[lane]):
                verdict = program.fate[one, lanes.endings[lane, hand]]
                hands[verdict] += 1
                net += program.verdict_net[verdict]
            cell = lanes.row[lane] + program.results + 1
            for other in range(len(program.split_nets)):
                cell += program.split_nets[other] < net
            cells[cell] += 1
            state = SILENT
    lanes.state[lane] = state
    return cell


@inlined
def _begin_rounds(lanes: Lanes, full: Array) -> None:
    """Make whole the shoes that are due, ahead of the draw, and note how each new round began."""
    for row in range(len(full)):
        whole = full[row]
        for lane in range(LANES):
            kept, first = lanes.totals[row, lane], lanes.first_totals[row, lane]
            lanes.totals[row, lane] = total = whole if lanes.reset[lane] else kept
            lanes.first_totals[row, lane] = total if lanes.ended[lane] else first
    for lane in range(LANES):
        left, first = lanes.left[lane], lanes.first_left[lane]
        lanes.first_left[lane] = left if lanes.ended[lane] else first


@inlined
def _refill(lanes: Lanes, program: Program) -> None:
    """Refill empty shoes from earlier rounds, or void their rounds. Then a shuffle is due."""
    due = False
    for lane in range(LANES):
        due |= (lanes.spent[lane] != 0) | (lanes.left[lane] == 0)
    for lane in range(LANES if due else 0):
        if lanes.state[lane] < program.results:
            if lanes.spent[lane]:
                lanes.spent[lane] = lanes.left[lane] = 0
        elif lanes.left[lane]:
            continue
        elif lanes.spent[lane] or lanes.first_left[lane] == program.size:
            lanes.state[lane], lanes.spent[lane] = VOID, 0
        else:
            lanes.spent[lane], lanes.left[lane] = 1, program.size - lanes.first_left[lane]
            for row in range(len(program.totals)):
                lanes.totals[row, lane] = program.totals[row] - lanes.first_totals[row, lane]


@compiled
def _level(count: float, left: int, scale: int, per_cards: int) -> np.int32:
    per, divisor = (per_cards, max(left, 1)) if per_cards else (1, 1)
    return np.int32(min(max(np.floor(count * per / (float(scale) * divisor)), _LOWEST), _HIGHEST))


@inlined
def _count(lanes: Lanes, weights: Array, scale: int, per_cards: int, columns: int) -> None:
    """Point each new round at the tally's row for its count."""
    final, per_card = weights[-1], weights[-2]
    for lane in range(LANES):
        lanes.count[lane] = final + per_card * lanes.left[lane]
    for total in range(len(weights) - 2):
        weight = weights[total]
        if weight:
            for lane in range(LANES):
                lanes.count[lane] += weight * lanes.totals[total, lane]
    for lane in range(LANES):
        level = _level(lanes.count[lane], lanes.left[lane], scale, per_cards) - _LOWEST
        kept, row = lanes.row[lane], np.uint32(lanes.home[lane] + level * columns)
        lanes.row[lane] = row if lanes.ended[lane] else kept
