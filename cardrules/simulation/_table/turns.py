"""The table kernel's play of each hand, and then of the dealer's.

The terms are defined at the top of `kernel`.
"""

from typing import Any

import numpy as np

from ..._numeric.jit import Array, inlined
from .._kernel_parts import choose
from .._kernel_records import Lanes
from .dealing import count_in_play, held_number
from .draws import draw, unused_bits
from .passes import begin_passes, make_pass
from .records import LANES, TableProgram


@inlined
def play_hand(lanes: Lanes, program: TableProgram, cards: Array, hand: int) -> None:
    """Play one dealt hand in every lane, with all that are split from it."""
    hands = program.hands
    seat = hand // program.deal.hands_per_seat
    is_players = seat >= program.deal.other_players
    _, views, numbers = hands.start.shape
    first_row = np.uint32(is_players * views)
    for lane in range(LANES):
        # A hand that has surrendered early has a view of its own, which is the last.
        view = np.uint32(views - 1) if lanes.surrendered[hand, lane] else lanes.in_view[lane]
        lanes.entry[lane] = (first_row + view) * np.uint32(numbers) + held_number(lanes, hand, lane)
        lanes.hand_count[lane] = 1
        lanes.plays_from[lane] = hands.first_draw
    starts = hands.start.flat
    for lane in range(LANES):
        lanes.state[lane] = starts[lanes.entry[lane]]
    for lane in range(LANES):
        lanes.plays[lane] = lanes.state[lane] >= np.uint32(hands.first_draw)
    playing = begin_passes(lanes)
    while playing:
        if len(hands.count_checks):
            playing = make_pass(lanes, _check_count, np.uint64(0), (program,))
        place = unused_bits(lanes, playing)
        playing = make_pass(lanes, _step_hand, place, (program, cards, seat))
    for lane in range(LANES):
        lanes.ending[hand, lane] = lanes.state[lane]
        lanes.most_needy[lane] = max(lanes.most_needy[lane], lanes.state[lane])


@inlined
def _check_count(lanes: Lanes, lane: Any, place: Any, program: TableProgram) -> Any:
    """Move a lane on if it is at a count check. Returns whether it plays on."""
    hands = program.hands
    checks = np.uint32(len(hands.count_checks))
    state = lanes.state[lane]
    # A lane that is at no check works through the first, since a branch would cost more.
    number = np.uint32(state - hands.first_count_check)
    check = hands.count_checks[number * (number < checks)]
    reached = count_in_play(lanes, program.counting, check.hidden_cards, lane) >= check.index
    checked = choose(-np.int32(reached), check.at_or_above, check.below)
    state = lanes.state[lane] = choose(-np.int32(number < checks), checked, state)
    return state >= lanes.plays_from[lane]


@inlined
def _step_hand(
    lanes: Lanes, lane: Any, place: Any, program: TableProgram, cards: Array, seat: int
) -> Any:
    """Give a lane's hand a card, if it takes one. Returns whether it plays on."""
    hands = program.hands
    first_draw = np.uint32(hands.first_draw)
    draws = np.uint32(hands.first_count_check - hands.first_draw)
    state = lanes.state[lane]
    # An ending is under the first draw, and so wraps round.
    if np.uint32(state - first_draw) >= draws:
        state = _without_a_card(lanes, program, seat, lane, state)
    if np.uint32(state - first_draw) < draws:
        symbol = _draw_and_count(lanes, lane, place, program, cards)
        state = hands.table[state, symbol]
    lanes.state[lane] = state
    return state >= lanes.plays_from[lane]


@inlined
def _draw_and_count(
    lanes: Lanes, lane: Any, place: Any, program: TableProgram, cards: Array
) -> Any:
    symbol = draw(lanes, cards, program.counting.initial, lane, place)
    if program.counting.counts:
        lanes.running[lane] += program.shoe.tags[symbol]
    return symbol


@inlined
def _without_a_card(lanes: Lanes, program: TableProgram, seat: int, lane: Any, state: Any) -> Any:
    """The state after a split, or after the end of a split hand. A count check waits a pass."""
    hands = program.hands
    if hands.first_count_check <= state < hands.first_split:
        return state
    if state >= hands.first_split:
        split = hands.splits[state - hands.first_split]
        lanes.hand_count[lane] += 1
        lanes.waiting_hands[lane, lanes.waiting[lane]] = split.moved
        lanes.waiting[lane] += 1
        new_hand = split.kept
    else:
        lanes.most_needy[lane] = max(lanes.most_needy[lane], state)
        lanes.split_lane[lanes.split_hands_ended] = lane
        lanes.split_seat[lanes.split_hands_ended] = seat
        lanes.split_ending[lanes.split_hands_ended] = state
        lanes.split_hands_ended += np.uint64(seat >= program.deal.other_players)
        lanes.waiting[lane] -= 1
        new_hand = lanes.waiting_hands[lane, lanes.waiting[lane]]
    # A lane with a hand waiting plays on even at an ending.
    lanes.plays_from[lane] = hands.first_draw * (not lanes.waiting[lane])
    return hands.split_start[lanes.in_view[lane], new_hand, lanes.hand_count[lane]]


@inlined
def play_dealer(lanes: Lanes, program: TableProgram, cards: Array) -> None:
    """Draw as many cards as any hand, insurance or side bet waits for."""
    dealer = program.dealer
    hands = program.hands
    second_card = np.uint32(dealer.first_with_two_cards)
    whole_hand = np.uint32(dealer.first_finished)
    for lane in range(LANES):
        most = lanes.most_needy[lane]
        count = lanes.count[lane]
        needs_two = (most >= hands.first_to_need_two) | (count >= program.stakes.need_two_from)
        needs_all = (most >= hands.first_to_need_all) | (count >= program.stakes.need_all_from)
        need = second_card if needs_two | lanes.anyone_insures[lane] else np.uint32(0)
        lanes.need[lane] = whole_hand if needs_all else need
        lanes.plays[lane] = lanes.dealer[lane] < lanes.need[lane]
    playing = begin_passes(lanes)
    while playing:
        place = unused_bits(lanes, playing)
        playing = make_pass(lanes, _step_dealer, place, (program, cards))


@inlined
def _step_dealer(lanes: Lanes, lane: Any, place: Any, program: TableProgram, cards: Array) -> Any:
    """Give a lane's dealer a card. Returns whether they need another."""
    symbol = _draw_and_count(lanes, lane, place, program, cards)
    state = lanes.dealer[lane] = program.dealer.table[lanes.dealer[lane], symbol]
    return state < lanes.need[lane]
