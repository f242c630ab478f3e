"""The compiled loop for one hand, which plays many shoes side by side. It knows no game's rules.

**Lanes.** A *lane* is one seat with a shoe of its own. At each *step*, every lane takes one card
and looks up its next state. Each part of a step is a plain loop over the lanes with no branch in
it, so that the compiler can use vector instructions for all but the look-ups.

**States.** The rules and the strategy come as an automaton (see `_round_automaton`), whose states
are numbered in this order:

1. *Terminal* states, each of which is a round's *result*. One steps as the start of a round does,
   so the next round begins at once.
2. States that take a card.
3. *Count checks*, at which the count decides where to go.
4. *Splits*, the *ends* of split hands, and their *settlements*. Split hands would multiply the
   states past use, so each is played as if alone, and the lane remembers the others.

The last two groups are the *slow path*. A lane there takes no card, and waits to be dealt with on
its own. So does a lane whose random bits could not give a fair pick, for one step.

**Laps.** Rounds are tallied, and the slow path is cleared, after every *lap* of a few steps. A lap
is no longer than the shortest round, so a lane ends at most one round in it. That round began in an
earlier lap, so its row of the tally, which goes by the count, is already known.

**Shoes.** No shoe is shuffled ahead: each card is picked at random from those left. The automaton
sees only a card's *symbol*, which stands for all the cards that nothing tells apart. A lane keeps
its shoe in one of two ways. *By totals*, it has the running totals of the cards left of each
symbol, which is the faster way when symbols are few. *By cards*, it has the cards themselves, and
moves each one that is picked to the end, as a Fisher-Yates shuffle would. That costs the same for
any number of symbols, so it serves rules and side bets that look at suits.

**A fair start.** A lane that began at the top of a shoe and stopped anywhere would see too many
early rounds. So it first skips a random number of rounds, below the most that a shoe can deal. If
the shoe ends first, it draws another number for the next shoe. Every round of every shoe is then
as likely as any other to be tallied first, or second, and so on, however short the run.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.np.unsafe.ndarray import to_fixed_tuple

from .._numeric.jit import Array, compiled, inlined
from ._kernel_parts import choose, count_place, generate, unrounded
from ._kernel_records import (
    GENERATORS,
    LANES,
    NOT_TALLIED,
    OPENING_CARDS,
    SLOW_GROUPS,
    UNROLLED_TOTALS,
    VOID_ROUNDS,
    Counters,
    Counting,
    Extras,
    FullShoe,
    Lanes,
    SideBets,
    States,
    TagRises,
    TrueCount,
)

NO_CARD = np.int16(32767)
"""The pick of a lane that takes no card. It lies beyond every shoe."""
_COUNT_CHECKS, _SPLITS, _HAND_ENDS, _SETTLEMENTS = range(SLOW_GROUPS)
_WORD = 64


@compiled
def play(
    states: States, shoe: FullShoe, memory: Array, counters: Counters, extras: Extras | None
) -> None:
    """Play each lane's `to_play` rounds.

    `memory` is one `lane_record`, ready to begin. With no `extras`, numba leaves their code out,
    which halves the wait for a first simulation.
    """
    lanes = memory[0]
    step = 0
    skipping = True
    playing = True
    while playing:
        for _ in range(states.lap):
            if extras is not None and shoe.may_run_out:
                _refill(lanes, states, shoe, extras.counting.initial, extras.cards)
            _begin_rounds(lanes, states.first_draw, shoe)
            if extras is not None and shoe.may_run_out:
                _note_totals(lanes, shoe.totals)
            generate(lanes, GENERATORS)
            _pick(lanes, states.first_count_check)
            if extras is not None and len(extras.cards):
                _draw_by_cards(lanes, shoe, extras.cards)
            else:
                _draw_by_totals(lanes, shoe.totals)
            _advance(lanes, states.table)
            if extras is not None:
                _follow_step(lanes, states, extras, step)
            step += 1

        if skipping:
            skipping = _skip_rounds(lanes, states.first_draw, shoe)
        if extras is not None and extras.side_bets.staked:
            _tally_side_bets(lanes, states, extras.side_bets, counters)
        playing = _tally_rounds(lanes, states, shoe, counters.rounds)
        _list_slow_lanes(lanes, states)
        if extras is not None and extras.counting.counts:
            _point_at_counts(lanes, extras.counting, len(counters.rounds))
            _check_counts(lanes, states, extras.counting.for_plays)
        _split(lanes, states)
        _end_hands(lanes, states)
        _settle(lanes, states, counters.split_hands)


# One step


@inlined
def _begin_rounds(lanes: Lanes, first_draw: Any, shoe: FullShoe) -> None:
    """Note each result, and shuffle where the cut card has come out."""
    size = np.int16(shoe.size)
    reserve = np.int16(shoe.reserve)
    for lane in range(LANES):
        state = lanes.state[lane]
        left = lanes.left[lane]
        begins = state < first_draw
        shuffles = begins & (left <= reserve)
        lanes.result[lane] = min(lanes.result[lane], state)
        lanes.begins[lane] = -np.int16(begins)
        lanes.shuffles[lane] = -np.int16(shuffles)
        lanes.left[lane] = max(left, np.int16(size & lanes.shuffles[lane]))
    for lane in range(LANES):
        first_left = lanes.first_left[lane]
        lanes.first_left[lane] = choose(lanes.begins[lane], lanes.left[lane], first_left)


@inlined
def _pick_below(bits: np.uint16, bound: np.int16) -> np.int16:
    """A fair number below `bound`, by Lemire's method. If the bits cannot give one, `NO_CARD`."""
    product = np.uint32(np.uint32(bits) * np.uint32(np.uint16(bound)))
    # A division of 32-bit floats is exact enough here, and unlike a remainder it vectorises.
    quotient = np.int32(np.float32(65536) / np.float32(bound))
    unfair = np.uint16(product) < np.uint16(-quotient * bound)
    return NO_CARD if unfair else np.int16(product >> 16)


@inlined
def _pick(lanes: Lanes, first_slow: Any) -> None:
    for lane in range(LANES):
        left = lanes.left[lane]
        fair = _pick_below(lanes.bits[lane], max(left, np.int16(1)))
        pick = fair if lanes.state[lane] < first_slow else NO_CARD
        lanes.pick[lane] = pick
        lanes.left[lane] = left - np.int16(pick != NO_CARD)


@inlined
def _take(lanes: Lanes, row: int, lane: int, full: np.int16) -> np.int16:
    """Take a lane's pick out of a running total. Returns -1 if it lies within, and else 0."""
    kept = lanes.totals[row, lane]
    total = full if lanes.shuffles[lane] else kept
    within = np.int16(lanes.pick[lane] - total) >> 15
    lanes.totals[row, lane] = total + within
    return np.int16(within)


@inlined
def _draw_by_totals(lanes: Lanes, totals: Array) -> None:
    """A card's symbol is the number of running totals that its pick lies beyond."""
    # The compiler unrolls a loop of known length, and keeps a tuple in registers.
    first = to_fixed_tuple(totals, UNROLLED_TOTALS)
    last_symbol = np.int16(len(totals))
    for lane in range(LANES):
        symbol = np.int16(last_symbol + (lanes.pick[lane] == NO_CARD))
        for row in range(UNROLLED_TOTALS):
            symbol = np.int16(symbol + _take(lanes, row, lane, first[row]))
        lanes.symbol[lane] = symbol
    for row in range(UNROLLED_TOTALS, len(totals)):
        full = totals[row]
        for lane in range(LANES):
            lanes.symbol[lane] += _take(lanes, row, lane, full)


@inlined
def _note_totals(lanes: Lanes, totals: Array) -> None:
    """Keep the totals that each round begins with, from which a refill finds the discards."""
    for row in range(len(totals)):
        full = totals[row]
        for lane in range(LANES):
            total = choose(lanes.shuffles[lane], full, lanes.totals[row, lane])
            first = lanes.first_totals[row, lane]
            lanes.first_totals[row, lane] = choose(lanes.begins[lane], total, first)


@inlined
def _draw_by_cards(lanes: Lanes, shoe: FullShoe, cards: Array) -> None:
    """Swap the picked card with the last one left. A lane with no pick swaps its "no card"."""
    for lane in range(LANES):
        no_card_at = lanes.no_card_at[lane]
        takes = -np.int16(lanes.pick[lane] != NO_CARD)
        lanes.picked_at[lane] = no_card_at + np.uint16((lanes.pick[lane] + 1) & takes)
        lanes.last_at[lane] = no_card_at + np.uint16((lanes.left[lane] + 1) & takes)
    for lane in range(LANES):
        picked_at = lanes.picked_at[lane]
        last_at = lanes.last_at[lane]
        card = cards[picked_at]
        cards[picked_at] = cards[last_at]
        cards[last_at] = card
        lanes.face[lane] = shoe.faces[card]  # Stores are what this loop waits on, so it makes one.
    for lane in range(LANES):
        lanes.symbol[lane] = lanes.face[lane] & 0xFF


@inlined
def _advance(lanes: Lanes, table: Array) -> None:
    """Look up each next state. The arithmetic has a loop to itself, so that it vectorises."""
    width = np.uint32(table.shape[1])
    for lane in range(LANES):
        lanes.entry[lane] = lanes.state[lane] * width + np.uint16(lanes.symbol[lane])
    entries = table.flat
    for lane in range(LANES):
        lanes.state[lane] = entries[lanes.entry[lane]]


@inlined
def _follow_step(lanes: Lanes, states: States, extras: Extras, step: int) -> None:
    if extras.counting.counts:
        _count_cards(lanes, extras.counting, extras.tags)
    if len(extras.side_bets.row_of) > 1:
        _note_openings(lanes, extras.side_bets.strides)
    if step < len(extras.trace):
        _trace(lanes, states.side_bits, extras.trace[step])


@inlined
def _count_cards(lanes: Lanes, counting: Counting, tags: TagRises) -> None:
    for place in range(len(tags.rises)):
        rise = tags.rises[place]
        rises_at = tags.rises_at[place]
        for lane in range(LANES):
            lanes.tag[lane] += rise & -np.int16(lanes.symbol[lane] >= rises_at)
    initial = np.int32(counting.initial)
    for lane in range(LANES):
        running = choose(lanes.shuffles[lane], initial, lanes.running[lane])
        lanes.first_running[lane] = choose(lanes.begins[lane], running, lanes.first_running[lane])
        lanes.running[lane] = running + lanes.tag[lane]
        lanes.tag[lane] = 0


@inlined
def _note_openings(lanes: Lanes, strides: Array) -> None:
    stride_of = to_fixed_tuple(strides, OPENING_CARDS)
    for lane in range(LANES):
        begins = lanes.begins[lane]
        opening = lanes.opening[lane]
        dealt = np.int16(lanes.dealt[lane] & ~begins)
        takes = lanes.pick[lane] != NO_CARD
        stride = np.int32(0)
        for place in range(OPENING_CARDS):
            stride = stride_of[place] if takes & (dealt == place) else stride
        lanes.last_opening[lane] = choose(begins, opening, lanes.last_opening[lane])
        lanes.opening[lane] = (opening & ~begins) + stride * (lanes.face[lane] >> 8)
        lanes.dealt[lane] = dealt + takes


@inlined
def _refill(lanes: Lanes, states: States, shoe: FullShoe, initial: int, cards: Array) -> None:
    """Put the discards back in each shoe that is empty mid-round, or else void its round."""
    due = False
    for lane in range(LANES):
        due |= (lanes.refilled[lane] != 0) | (lanes.left[lane] == 0)
    if not due:
        return
    for lane in range(LANES):
        state = lanes.state[lane]
        if state < states.first_draw:
            if lanes.refilled[lane]:
                lanes.refilled[lane] = 0
                lanes.left[lane] = 0  # So that the shoe is shuffled.
        elif state < states.first_count_check and lanes.left[lane] == 0:
            in_play = lanes.first_left[lane]
            if lanes.refilled[lane] or in_play == shoe.size:
                lanes.refilled[lane] = 0
                lanes.state[lane] = VOID_ROUNDS << states.side_bits
                continue
            _restore_discards(lanes, lane, shoe, cards)
            lanes.refilled[lane] = 1
            lanes.left[lane] = shoe.size - in_play
            lanes.running[lane] += initial - lanes.first_running[lane]


@inlined
def _restore_discards(lanes: Lanes, lane: int, shoe: FullShoe, cards: Array) -> None:
    """Make the cards of earlier rounds the ones that are left."""
    for row in range(len(shoe.totals)):
        lanes.totals[row, lane] = shoe.totals[row] - lanes.first_totals[row, lane]
    if len(shoe.cards):
        in_play = lanes.first_left[lane]
        top = lanes.no_card_at[lane] + 1
        for place in range(top, top + shoe.size - in_play):
            cards[place], cards[place + in_play] = cards[place + in_play], cards[place]


@inlined
def _trace(lanes: Lanes, side_bits: int, step: Any) -> None:
    step.column = lanes.result[0] >> side_bits if lanes.begins[0] else -1
    step.count = lanes.count[0]
    step.skipped = lanes.to_skip[0] > 0
    step.shuffles = lanes.shuffles[0] != 0
    step.symbol = -1 if lanes.pick[0] == NO_CARD else lanes.symbol[0]
    step.card = lanes.face[0] >> 8


# The end of a lap


@inlined
def _skip_rounds(lanes: Lanes, first_draw: Any, shoe: FullShoe) -> bool:
    """Drop the results that come before a fair start. Returns whether any lane has more to skip."""
    generate(lanes, GENERATORS)
    skipping = False
    for lane in range(LANES):
        if lanes.to_skip[lane] and lanes.result[lane] < first_draw:
            lanes.result[lane] = first_draw
            lanes.to_skip[lane] -= 1
            if lanes.first_left[lane] == shoe.size:
                # NO_CARD outlasts the shoe, and so leads to another draw.
                lanes.to_skip[lane] = _pick_below(lanes.bits[lane], np.int16(shoe.most_rounds))
        skipping |= lanes.to_skip[lane] > 0
    return skipping


@inlined
def _tally_rounds(lanes: Lanes, states: States, shoe: FullShoe, tally: Array) -> bool:
    """Count the rounds that have ended. Returns whether any lane has more to play."""
    columns = np.uint32(tally.shape[1])
    size = np.int16(shoe.size)
    most = np.int32(0)
    for lane in range(LANES):
        result = lanes.result[lane]
        counted = (result < states.first_draw) & (lanes.to_play[lane] > 0)
        column = np.uint32(result) if counted else np.uint32(NOT_TALLIED)
        lanes.cell[lane] = np.uint32(lanes.row[lane] * columns) + column
        lanes.result[lane] = states.first_draw
        lanes.to_play[lane] -= counted
        lanes.shoes[lane] += counted & (lanes.first_left[lane] == size)
        most = np.int32(most | lanes.to_play[lane])
    cells = tally.flat
    for lane in range(LANES):
        cells[lanes.cell[lane]] += 1
    return bool(most)


@inlined
def _tally_side_bets(lanes: Lanes, states: States, side_bets: SideBets, counters: Counters) -> None:
    """Count the side bets' outcomes, and take the side column out of each result."""
    side_bits = np.uint16(states.side_bits & 15)
    if len(side_bets.row_of) > 1:
        for lane in range(LANES):
            lanes.entry[lane] = side_bets.row_of[np.uint32(lanes.last_opening[lane])]
    else:
        for lane in range(LANES):
            lanes.entry[lane] = 0
    for lane in range(LANES):
        side_column = np.uint32(lanes.result[lane] & ((1 << side_bits) - 1))
        lanes.entry[lane] = np.uint32(lanes.entry[lane] << side_bits) + side_column
    outcomes = side_bets.outcomes.flat
    for lane in range(LANES):
        lanes.entry[lane] = outcomes[lanes.entry[lane]]

    columns = np.uint32(counters.rounds.shape[1])
    width = np.uint32(counters.side_bets.shape[1])
    for lane in range(LANES):
        result = lanes.result[lane]
        ended = result < states.first_draw
        column = np.uint32(np.uint32(result) >> side_bits)
        counted = -np.int32(ended & (column > VOID_ROUNDS) & (lanes.to_play[lane] > 0))
        outcome = np.uint32(choose(counted, lanes.entry[lane], NOT_TALLIED))
        lanes.cell[lane] = np.uint32(lanes.row[lane] * width) + outcome
        joint_row = np.uint32(np.uint32(lanes.count[lane] * columns) + column)
        # Lanes with nothing to count have a spare each, or each would wait for the one before.
        joint_cell = np.uint32(np.uint32(joint_row * width) + outcome + LANES)
        lanes.joint_cell[lane] = choose(counted, joint_cell, np.uint32(lane))
        lanes.result[lane] = choose(-np.int32(ended), column, result)
    cells = counters.side_bets.flat
    joint_cells = counters.joint.flat
    for lane in range(LANES):
        cells[lanes.cell[lane]] += 1
        joint_cells[lanes.joint_cell[lane]] += 1


@inlined
def _point_at_counts(lanes: Lanes, counting: Counting, rows: int) -> None:
    """Point each lane at the tally's row for the count that its round began with."""
    batches = rows // (counting.highest - counting.lowest + 1)
    for lane in range(LANES):
        lanes.count[lane] = count_place(lanes.first_running[lane], lanes.first_left[lane], counting)
    for lane in range(LANES):
        place = lanes.count[lane]
        lanes.row[lane] = np.uint32(place * np.uint32(batches)) + lanes.batch[lane]
        lanes.lowest_count[lane] = min(lanes.lowest_count[lane], place)
        lanes.highest_count[lane] = max(lanes.highest_count[lane], place)


# The slow path. Each group of states has a loop of its own, since branches would be mispredicted.


@inlined
def _list_slow_lanes(lanes: Lanes, states: States) -> None:
    for number in range(SLOW_GROUPS):
        lanes.slow_count[number] = 0
    for first_lane in range(0, LANES, _WORD):
        slow_bits = np.uint64(0)
        for place in range(_WORD):
            lane = np.uint64(first_lane + place)  # A signed index would not vectorise.
            is_slow = lanes.state[lane] >= states.first_count_check
            slow_bits |= np.uint64(is_slow) << np.uint64(place)
        while slow_bits:
            lane = np.uint64(first_lane) + trailing_zeros(slow_bits)
            slow_bits &= slow_bits - np.uint64(1)
            state = lanes.state[lane]
            group = np.uint8(state >= states.first_split)
            group += state >= states.first_hand_end
            group += state >= states.first_settlement
            lanes.slow[group, lanes.slow_count[group]] = lane
            lanes.slow_count[group] += 1


@inlined
def _check_counts(lanes: Lanes, states: States, true_count: TrueCount) -> None:
    for place in range(lanes.slow_count[_COUNT_CHECKS]):
        lane = lanes.slow[_COUNT_CHECKS, place]
        check = states.count_checks[lanes.state[lane] - states.first_count_check]
        running = lanes.running[lane] - check.hidden_tags
        unseen = lanes.left[lane] + check.hidden_cards
        reached = unrounded(running, unseen, true_count) >= check.index
        lanes.state[lane] = choose(-np.int32(reached), check.at_or_above, check.below)


@inlined
def _split(lanes: Lanes, states: States) -> None:
    for place in range(lanes.slow_count[_SPLITS]):
        lane = lanes.slow[_SPLITS, place]
        split = states.splits[lanes.state[lane] - states.first_split]
        if split.plan >= 0:
            lanes.plan[lane] = split.plan
            lanes.hand_count[lane] = 1
            lanes.ended[lane] = 0
            lanes.need[lane] = 0
        lanes.hand_count[lane] += 1
        waiting = np.uint32(lanes.hand_count[lane] - lanes.ended[lane] - 1)
        lanes.waiting_hands[lane, waiting] = split.moved
        plan = lanes.plan[lane]
        lanes.state[lane] = states.split_start[plan, split.kept, lanes.hand_count[lane]]


@inlined
def _end_hands(lanes: Lanes, states: States) -> None:
    for place in range(lanes.slow_count[_HAND_ENDS]):
        lane = lanes.slow[_HAND_ENDS, place]
        hand_end = states.hand_ends[lanes.state[lane] - states.first_hand_end]
        lanes.endings[lane, lanes.ended[lane]] = hand_end.ending
        lanes.ended[lane] += 1
        lanes.need[lane] = max(lanes.need[lane], hand_end.need)

        plan = lanes.plan[lane]
        waiting = np.uint32(lanes.hand_count[lane] - lanes.ended[lane])
        hand = lanes.waiting_hands[lane, waiting]
        next_hand = states.split_start[plan, hand, lanes.hand_count[lane]]
        dealer = states.dealer_start[plan, lanes.need[lane]]
        lanes.state[lane] = choose(-np.int32(waiting > 0), next_hand, dealer)


@inlined
def _settle(lanes: Lanes, states: States, tally: Array) -> None:
    """Count each split hand's verdict, and go on to the round's result."""
    for place in range(lanes.slow_count[_SETTLEMENTS]):
        lane = lanes.slow[_SETTLEMENTS, place]
        settlement = states.settlements[lanes.state[lane] - states.first_settlement]
        counted = (lanes.to_play[lane] > 0) & (lanes.to_skip[lane] == 0)
        total = settlement.first_sum
        for hand in range(lanes.ended[lane]):
            verdict = states.split_verdicts[settlement.dealer, lanes.endings[lane, hand]]
            tally[lanes.row[lane], verdict] += counted
            total = states.sum_after[total, verdict]
        column = states.first_sum_column + total
        lanes.state[lane] = (column << states.side_bits) + settlement.side_column
