"""The table kernel's end of a round: verdicts, money, and the tally.

The terms are defined at the top of `kernel`.
"""

from typing import Any

import numpy as np

from ..._numeric.jit import Array, inlined
from .._kernel_parts import choose
from .._kernel_records import Lanes
from .records import (
    EMPTY,
    LANES,
    TableCounters,
    TableHands,
    TableProgram,
    TableStakes,
)

VOID_VERDICT = 0

_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, which spreads evenly spaced keys evenly."""
_ONE = np.uint64(1)


@inlined
def settle(lanes: Lanes, program: TableProgram, tally: Array) -> None:
    """Count the verdict on each of the player's hands, and add up each lane's net."""
    deal = program.deal
    dealer = program.dealer
    hands = program.hands
    spare_row = np.uint32(len(tally) - 1)
    verdicts = np.uint32(tally.shape[1])
    endings = np.uint32(hands.verdicts.shape[1])
    for lane in range(LANES):
        lanes.found[lane] = dealer.ending[lanes.dealer[lane]]
    is_insured = False
    for lane in range(LANES):
        counted = (lanes.to_play[lane] > 0) & (lanes.to_skip[lane] == 0)
        lanes.counted[lane] = counted
        is_settled = counted & (lanes.void[lane] == 0)
        lanes.settled_row[lane] = choose(-np.int32(is_settled), lanes.row[lane], spare_row)
        lanes.first_cell[lane] = lanes.settled_row[lane] * verdicts
        lanes.first_verdict[lane] = lanes.found[lane] * endings
        lanes.net[lane] = 0
        is_insured |= lanes.insured[lane] > 0
    if is_insured:
        for lane in range(LANES):
            lanes.net[lane] = lanes.insured[lane] * dealer.insurance_net[lanes.dealer[lane]]

    for hand in range(deal.other_players * deal.hands_per_seat, deal.seats * deal.hands_per_seat):
        for lane in range(LANES):
            lanes.won[lane] = _settle_hand(lanes, hands, tally, lane, lanes.ending[hand, lane])
        seat = hand // deal.hands_per_seat
        for lane in range(LANES):
            lanes.net[lane] += lanes.won[lane] * lanes.bet[seat, lane]
    for place in range(lanes.split_hands_ended):
        its_lane = lanes.split_lane[place]
        won = _settle_hand(lanes, hands, tally, its_lane, lanes.split_ending[place])
        lanes.net[its_lane] += won * lanes.bet[lanes.split_seat[place], its_lane]


@inlined
def _settle_hand(lanes: Lanes, hands: TableHands, tally: Array, lane: Any, ending: Any) -> Any:
    """Count a hand's verdict, and return its net."""
    verdict = hands.verdicts.flat[lanes.first_verdict[lane] + ending]
    cells = tally.flat
    cells[lanes.first_cell[lane] + verdict] += 1
    return hands.nets[verdict]


@inlined
def settle_side_bets(lanes: Lanes, program: TableProgram, tally: Array) -> None:
    side_bets = program.side_bets
    for lane in range(LANES):
        lanes.side_money[lane] = 0
    for seat in range(program.deal.other_players, program.deal.seats):
        for lane in range(LANES):
            row = side_bets.row_of[lanes.opening[seat, lane] + lanes.dealers_opening[lane]]
            outcome = side_bets.outcomes[row, program.dealer.side_column[lanes.dealer[lane]]]
            tally[lanes.settled_row[lane], outcome] += 1
            lanes.side_money[lane] += program.stakes.money[lanes.count[lane], outcome]


@inlined
def tally_rounds(lanes: Lanes, stakes: TableStakes, counters: TableCounters) -> None:
    most_net = stakes.most_net
    most_money = stakes.most_money
    shift = np.uint64(64 - stakes.cell_bits)
    any_void = False
    for lane in range(LANES):
        any_void |= lanes.void[lane] != 0
    if any_void:
        for lane in range(LANES):
            if lanes.void[lane]:
                counters.hands[lanes.row[lane], VOID_VERDICT] += lanes.counted[lane]
                lanes.net[lane] = lanes.side_money[lane] = 0
    for lane in range(LANES):
        key = lanes.count[lane] * (2 * most_net + 1) + most_net + lanes.net[lane]
        lanes.key[lane] = key * (2 * most_money + 1) + most_money + lanes.side_money[lane]
        lanes.entry[lane] = np.uint64(lanes.key[lane]) * _HASH_FACTOR >> shift
    for lane in range(LANES):
        cell = _cell_of_result(lanes, counters.keys, lane)
        counters.results[cell, lanes.batch[lane]] += lanes.counted[lane]


@inlined
def _cell_of_result(lanes: Lanes, keys: Array, lane: int) -> np.uint64:
    """The cell that has a lane's result, which is a new one if none had."""
    key = lanes.key[lane]
    cell = np.uint64(lanes.entry[lane])
    while keys[cell] != key:
        if keys[cell] == EMPTY:
            keys[cell] = key
            lanes.results += _ONE
        else:
            cell = (cell + _ONE) % np.uint64(len(keys))
    return cell
