"""The compiled loop. It plays many shoes side by side, one card each at every step.

No shoe is shuffled. A lane holds running totals of the cards left of each symbol, and draws by
picking one card at random, which vectorises. Only the look-up of the next state does not.
"""

from typing import Any, NamedTuple

import numpy as np

from ..analysis.counting import COUNTS
from ..analysis.jit import Array, compiled, inlined
from ..analysis.tables.player_graph import MAX_HANDS
from ..cards import STANDARD_DECK

LANES = 256
GENERATORS = LANES // 4
BATCHES = 64
"""Lanes share this many tallies, which keeps those in the cache."""

SILENT, VOID = 0, 1
"""The first states. `SILENT` ends a round that is tallied already, and its column is a spare."""
MAY_INSURE, SPLIT, HAND_ENDS, SETTLES = range(4)
"""The kinds of escape."""

_NO_CARD = np.int16(32767)
_LOWEST, _HIGHEST = COUNTS[0], COUNTS[-1]
_MOST_TOTALS = len(STANDARD_DECK) - 1

UNROLLED = 9
"""The running totals that every program has, since it is padded to this many."""
_SHORTEST_ROUND = 3
Lanes = Any


def lane_state(state: np.dtype[Any]) -> np.dtype[Any]:
    """One record for all lanes, so that the compiler can see that no two arrays overlap."""
    record = np.dtype(
        [
            ("bits", "u2", LANES),
            *((word, "u8", GENERATORS) for word in ("a", "b", "c", "counter")),
            *((name, state, LANES) for name in ("state", "result")),
            *((name, "i2", LANES) for name in ("left", "reset", "pick", "symbol")),
            ("to_play", "i4", LANES),
            *((name, "u4", LANES) for name in ("entry", "home", "row", "cell")),
            ("escaped", "u1", LANES),
            ("totals", "i2", (_MOST_TOTALS, LANES)),
            ("count", "i4", LANES),
            # As the round began, and whether the shoe has been refilled since.
            ("first_totals", "i2", (_MOST_TOTALS, LANES)),
            *((name, "i2", LANES) for name in ("first_left", "spent")),
            # During a split.
            *(
                (name, "u4", LANES)
                for name in ("hands", "waiting", "done", "need", "dealer", "start")
            ),
            *((name, "u4", (LANES, MAX_HANDS)) for name in ("waiting_hands", "endings")),
        ]
    )
    # `words` is `bits` again, as the generators write it.
    fields: Any = record.fields
    overlaid: np.dtype[Any] = np.dtype(fields | {"words": (("u8", GENERATORS), 0)})
    return overlaid


class Program(NamedTuple):
    """An automaton and a shoe, as arrays.

    The states are, in order: `results` that end a round, those that take a card, and from `escapes`
    on those that the kernel must deal with. `table` has a column for each symbol, which is a set
    of cards, and a last one for no card.
    """

    table: Array
    results: Any
    escapes: Any
    """Both of the table's own type, which keeps comparisons with states narrow."""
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
    """The running totals of a full shoe, for each symbol but the last, padded to `UNROLLED`."""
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
    """Play each lane's `to_play` rounds, into `tally[lane % BATCHES, count, column]`.

    `memory` is one `lane_state`, with its generators seeded. The columns are the results and then
    `split_nets`. `hands` counts the verdicts of split hands. As far as it has room, `trace` gets
    lane 0's steps: the cell of a round just ended, whether a shuffle followed, and the symbol.
    """
    lanes, table, cells = memory[0], program.table.ravel(), tally.ravel()
    symbols, columns, full = program.table.shape[1], tally.shape[2], program.totals
    for lane in range(LANES):
        lanes.row[lane] = lanes.home[lane] = lane % BATCHES * tally.shape[1] * columns
        lanes.result[lane] = program.results
        lanes.to_play[lane] += 1  # Lanes begin as if a round had just ended.

    step, playing = 0, True
    while playing:
        # No lane can end two rounds in so few steps, so their tallies can wait until after them.
        for _ in range(_SHORTEST_ROUND):
            if program.may_run_out:
                _refill(lanes, program)
            _end_rounds(lanes, program.results, program.size, program.reserve)
            if program.may_run_out or program.counts:
                _note_shoes(lanes, program)
            _generate(lanes)
            _pick(lanes, program.escapes)
            _draw(lanes, full)
            if step < len(trace):
                if SILENT < lanes.state[0] < program.results:
                    trace[step, 0] = lanes.row[0] + lanes.state[0]
                trace[step, 1] = lanes.reset[0] != 0
                trace[step, 2] = -1 if lanes.pick[0] == _NO_CARD else lanes.symbol[0]
            _advance(lanes, table, symbols)
            step += 1

        playing = _collect(lanes, program.results)
        if program.counts:
            _running_counts(lanes, program.count_weights)
            _point_at_counts(lanes, program.count_scale, program.per_cards, columns)
        for place in range(_tally(lanes, cells, program.escapes)):
            cell = _escape(lanes, np.uint64(lanes.escaped[place]), program, cells, hands)
            if lanes.escaped[place] == 0 and step < len(trace):
                trace[step, 0] = cell


@inlined
def _tally(lanes: Lanes, cells: Array, escapes: int) -> np.uint64:
    """Count the rounds that have ended, and list the lanes at an escape, without a branch."""
    escaped = np.uint64(0)
    for lane in range(LANES):
        cells[lanes.cell[lane]] += 1
    for lane in range(LANES):
        lanes.escaped[escaped] = lane
        escaped += np.uint64(lanes.state[lane] >= escapes)
    return escaped


@compiled
def _end_rounds(lanes: Lanes, results: int, size: int, reserve: int) -> None:
    for lane in range(LANES):
        state, left, result = lanes.state[lane], lanes.left[lane], lanes.result[lane]
        reset, first = (state < results) & (left <= np.int16(reserve)), lanes.first_left[lane]
        lanes.result[lane] = state if state < results else result
        lanes.reset[lane] = -np.int16(reset)
        lanes.left[lane] = left = np.int16(size) if reset else left
        lanes.first_left[lane] = left if state < results else first


@compiled
def _collect(lanes: Lanes, results: int) -> bool:
    """Find the cell of each round that has ended. Returns whether any lane has rounds to play."""
    most = np.int32(0)
    for lane in range(LANES):
        result, to_play = lanes.result[lane], lanes.to_play[lane]
        counted = (result < results) & (to_play > 0)
        lanes.cell[lane] = lanes.row[lane] + (np.uint32(result) if counted else np.uint32(SILENT))
        lanes.result[lane] = results
        lanes.to_play[lane] = to_play = np.int32(to_play - counted)
        most |= to_play
    return bool(most)


@compiled
def _generate(lanes: Lanes) -> None:
    """One step of each SFC64 generator (Chris Doty-Humphrey's, as in NumPy) serves four lanes."""
    for i in range(GENERATORS):
        a, b, c, counter = lanes.a[i], lanes.b[i], lanes.c[i], lanes.counter[i]
        lanes.words[i] = word = a + b + counter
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
def _pick(lanes: Lanes, escapes: int) -> None:
    for lane in range(LANES):
        pick = pick_below(lanes.bits[lane], lanes.left[lane])
        lanes.pick[lane] = pick = pick if lanes.state[lane] < escapes else _NO_CARD
        lanes.left[lane] -= np.int16(pick != _NO_CARD)


@inlined
def _take(lanes: Lanes, row: int, lane: int, whole: np.int16) -> np.int16:
    """Take a lane's pick out of a running total. Returns 1 if the pick lies beyond it."""
    total = max(lanes.totals[row, lane], np.int16(whole & lanes.reset[lane]))
    within = np.int16(lanes.pick[lane] < total)
    lanes.totals[row, lane] = np.int16(total - within)
    return np.int16(1 - within)


@inlined
def _draw(lanes: Lanes, full: Array) -> None:
    _draw_unrolled(
        lanes, (full[0], full[1], full[2], full[3], full[4], full[5], full[6], full[7], full[8])
    )
    for row in range(UNROLLED, len(full)):
        whole = full[row]
        for lane in range(LANES):
            lanes.symbol[lane] += _take(lanes, row, lane, whole)


@compiled
def _draw_unrolled(lanes: Lanes, full: tuple[np.int16, ...]) -> None:
    a, b, c, d, e, f, g, h, i = full
    for n in range(LANES):
        low = _take(lanes, 0, n, a) + _take(lanes, 1, n, b) + _take(lanes, 2, n, c)
        middle = _take(lanes, 3, n, d) + _take(lanes, 4, n, e) + _take(lanes, 5, n, f)
        high = _take(lanes, 6, n, g) + _take(lanes, 7, n, h) + _take(lanes, 8, n, i)
        lanes.symbol[n] = low + middle + high


@inlined
def _advance(lanes: Lanes, table: Array, symbols: int) -> None:
    for lane in range(LANES):
        drawn = lanes.symbol[lane]
        symbol = np.int16(symbols - 1) if lanes.pick[lane] == _NO_CARD else drawn
        lanes.entry[lane] = lanes.state[lane] * np.uint32(symbols) + np.uint16(symbol)
    for lane in range(LANES):
        lanes.state[lane] = table[lanes.entry[lane]]


@inlined
def _escape(lanes: Lanes, lane: np.uint64, program: Program, cells: Array, hands: Array) -> int:
    """Bring a lane back to the table's states. Returns the cell of a split round that it ends."""
    state, cell = np.int64(lanes.state[lane]), np.int64(0)
    while state >= program.escapes:
        row = np.uint64(state - program.escapes)
        kind, one, two = program.escape[row, 0], program.escape[row, 1], program.escape[row, 2]
        if kind == MAY_INSURE:
            level = _insurance_level(lanes, lane, program, program.escape[row, 3])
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
            net, counted = two, lanes.to_play[lane] > 0
            for hand in range(lanes.done[lane]):
                verdict = program.fate[one, lanes.endings[lane, hand]]
                hands[verdict] += counted
                net += program.verdict_net[verdict]
            cell = np.int64(lanes.row[lane] + program.results)
            for other in range(len(program.split_nets)):
                cell += program.split_nets[other] < net
            cells[cell] += counted
            state = np.int64(SILENT)
    lanes.state[lane] = state
    return int(cell)


@inlined
def _note_shoes(lanes: Lanes, program: Program) -> None:
    """Note the shoe that each new round begins with, or as much of it as the count needs."""
    for row in range(len(program.totals)):
        whole, results = program.totals[row], program.results
        for lane in range(LANES if program.may_run_out or program.count_weights[row] else 0):
            total = max(lanes.totals[row, lane], np.int16(whole & lanes.reset[lane]))
            first = lanes.first_totals[row, lane]
            lanes.first_totals[row, lane] = total if lanes.state[lane] < results else first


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
        elif lanes.left[lane] or lanes.state[lane] >= program.escapes:
            continue
        elif lanes.spent[lane] or lanes.first_left[lane] == program.size:
            lanes.state[lane], lanes.spent[lane] = VOID, 0
        else:
            lanes.spent[lane], lanes.left[lane] = 1, program.size - lanes.first_left[lane]
            for row in range(len(program.totals)):
                lanes.totals[row, lane] = program.totals[row] - lanes.first_totals[row, lane]


@compiled
def _level(count: int, left: int, scale: int, per_cards: int) -> np.int32:
    per, divisor = (per_cards, max(left, 1)) if per_cards else (1, 1)
    return np.int32(
        min(max(np.floor(float(count) * per / (float(scale) * divisor)), _LOWEST), _HIGHEST)
    )


@inlined
def _insurance_level(lanes: Lanes, lane: np.uint64, program: Program, hole_card: int) -> np.int32:
    """The count with the hole card still in the shoe, which is refilled first if it is empty."""
    weights, refills = program.count_weights, hole_card and not lanes.left[lane]
    left = program.size - lanes.first_left[lane] if refills else lanes.left[lane]
    count = np.int64(weights[-1]) + weights[-2] * left
    for row in range(len(program.totals)):
        discards = program.totals[row] - lanes.first_totals[row, lane]
        count += weights[row] * (discards if refills else lanes.totals[row, lane])
    return _level(count, left, program.count_scale, program.per_cards)


@inlined
def _running_counts(lanes: Lanes, weights: Array) -> None:
    final, per_card = weights[-1], weights[-2]
    for lane in range(LANES):
        lanes.count[lane] = final + per_card * lanes.first_left[lane]
    for row in range(len(weights) - 2):
        weight = weights[row]
        for lane in range(LANES if weight else 0):
            lanes.count[lane] += weight * lanes.first_totals[row, lane]


@compiled
def _point_at_counts(lanes: Lanes, scale: int, per_cards: int, columns: int) -> None:
    """Point each lane at the tally's row for the count that its round began with."""
    for lane in range(LANES):
        level = _level(lanes.count[lane], lanes.first_left[lane], scale, per_cards)
        lanes.row[lane] = lanes.home[lane] + (level - _LOWEST) * np.int32(columns)
