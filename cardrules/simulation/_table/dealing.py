"""The table kernel's deal, with the choices that come before play.

The terms are defined at the top of `kernel`.
"""

from typing import Any

import numpy as np

from ..._numeric.jit import Array, inlined
from .._kernel_parts import unrounded
from .._kernel_records import Counting, Lanes
from .draws import draw_in_every_lane
from .records import (
    INSURE,
    LANES,
    PEEK,
    RAISE,
    SURRENDER,
    TO_DEALER,
    TO_SEATS,
    TableDeal,
    TableProgram,
    TableShoe,
)


@inlined
def deal_round(lanes: Lanes, program: TableProgram, cards: Array) -> None:
    deal = program.deal
    dealer = program.dealer
    _clear_table(lanes, program)
    for step in deal.steps:
        if step.kind in (TO_SEATS, TO_DEALER):
            _deal_cards(lanes, program, cards, step)
        elif step.kind == PEEK:
            for lane in range(LANES):
                lanes.in_view[lane] = dealer.view_after_peek[lanes.dealer[lane]]
        else:
            if not step.follows_peek:
                for lane in range(LANES):
                    lanes.in_view[lane] = dealer.in_view[lanes.dealer[lane]]
            _find_bands(lanes, deal, program.counting, step)
            for seat in range(deal.seats):
                _offer(lanes, deal, step, seat)
            if step.kind == RAISE:
                for lane in range(LANES):
                    lanes.insured[lane] *= step.denominator


@inlined
def _clear_table(lanes: Lanes, program: TableProgram) -> None:
    deal = program.deal
    for hand in range(deal.seats * deal.hands_per_seat):
        for lane in range(LANES):
            lanes.dealt[hand, lane] = lanes.switched[hand, lane] = lanes.surrendered[hand, lane] = 0
    for seat in range(deal.other_players, deal.seats):
        for lane in range(LANES):
            lanes.bet[seat, lane] = 1
            lanes.opening[seat, lane] = 0
    for lane in range(LANES):
        lanes.dealer[lane] = lanes.dealers_opening[lane] = lanes.hidden_tags[lane] = 0
        lanes.insured[lane] = lanes.anyone_insures[lane] = lanes.most_needy[lane] = 0
    lanes.split_hands_ended = 0


@inlined
def _deal_cards(lanes: Lanes, program: TableProgram, cards: Array, step: Any) -> None:
    """A card to each hand at the table, or one to the dealer."""
    deal = program.deal
    shoe = program.shoe
    counting = program.counting
    for hand in range(deal.seats * deal.hands_per_seat if step.kind == TO_SEATS else 1):
        draw_in_every_lane(lanes, cards, counting.initial)
        if counting.counts:
            is_hidden = step.kind == TO_DEALER and step.hidden_cards > 0
            for lane in range(LANES):
                lanes.found[lane] = shoe.tags[lanes.symbol[lane]]
            for lane in range(LANES):
                lanes.running[lane] += lanes.found[lane]
                lanes.hidden_tags[lane] += lanes.found[lane] * is_hidden
        if step.kind == TO_SEATS:
            _give_to_hand(lanes, deal, shoe, step, hand)
        else:
            _give_to_dealer(lanes, program, step)


@inlined
def _give_to_hand(lanes: Lanes, deal: TableDeal, shoe: TableShoe, step: Any, hand: int) -> None:
    stride = step.stride
    if len(shoe.tokens):
        for lane in range(LANES):
            lanes.last_token[hand, lane] = shoe.tokens[lanes.symbol[lane]]
    else:
        for lane in range(LANES):
            lanes.last_token[hand, lane] = lanes.symbol[lane]
    for lane in range(LANES):
        lanes.dealt[hand, lane] += stride * lanes.last_token[hand, lane]
    seat, index = divmod(hand, deal.hands_per_seat)
    side_stride = step.side_stride
    if side_stride and seat >= deal.other_players and not index:
        for lane in range(LANES):
            lanes.opening[seat, lane] += side_stride * shoe.card_number[lanes.symbol[lane]]


@inlined
def _give_to_dealer(lanes: Lanes, program: TableProgram, step: Any) -> None:
    shoe = program.shoe
    dealer = program.dealer
    width = np.uint32(dealer.table.shape[1])
    for lane in range(LANES):
        lanes.entry[lane] = lanes.dealer[lane] * width + lanes.symbol[lane]
    entries = dealer.table.flat
    for lane in range(LANES):
        lanes.dealer[lane] = entries[lanes.entry[lane]]
    side_stride = step.side_stride
    if side_stride:
        for lane in range(LANES):
            lanes.dealers_opening[lane] += side_stride * shoe.card_number[lanes.symbol[lane]]


@inlined
def count_in_play(lanes: Lanes, counting: Counting, hidden_cards: int, lane: Any) -> np.float64:
    running = lanes.running[lane] - lanes.hidden_tags[lane]
    return unrounded(running, lanes.left[lane] + hidden_cards, counting.for_plays)


@inlined
def _find_bands(lanes: Lanes, deal: TableDeal, counting: Counting, step: Any) -> None:
    """Find the row of choices that the player goes by. No card comes between their spots."""
    lowest = deal.bands[step.first_band].choices
    for lane in range(LANES):
        lanes.choices[lane] = lowest
    hidden_cards = step.hidden_cards
    for place in range(step.first_band + 1, step.end_band):
        index = deal.bands[place].index
        choices = deal.bands[place].choices
        for lane in range(LANES):
            reached = count_in_play(lanes, counting, hidden_cards, lane) >= index
            lanes.choices[lane] = choices if reached else lanes.choices[lane]


@inlined
def _offer(lanes: Lanes, deal: TableDeal, step: Any, seat: int) -> None:
    """Have one seat make a step's choice, which is then `found`.

    The second hand of a seat that has only one is its first.
    """
    first = seat * deal.hands_per_seat
    second = first + deal.hands_per_seat - 1
    is_players = seat >= deal.other_players
    others_row = step.others_choices
    if step.kind == SURRENDER:
        for hand in range(first, second + 1):
            for lane in range(LANES):
                row = lanes.choices[lane] if is_players else others_row
                held = held_number(lanes, hand, lane)
                lanes.surrendered[hand, lane] = deal.surrenders[row, lanes.in_view[lane], held]
        return

    stride = np.uint32(deal.hands * (second - first))
    _, views, pairs = deal.choices.shape
    for lane in range(LANES):
        row = lanes.choices[lane] if is_players else others_row
        pair = lanes.dealt[first, lane] * stride + lanes.dealt[second, lane]
        lanes.entry[lane] = (row * np.uint32(views) + lanes.in_view[lane]) * np.uint32(pairs) + pair
    _look_up(lanes, deal.choices)
    if step.kind == INSURE:
        _insure(lanes, seat, first, second, is_players)
    elif step.kind != RAISE:
        _switch(lanes, deal, first, second)
    elif is_players:
        _raise(lanes, deal, seat, first, second, step.denominator)


@inlined
def held_number(lanes: Lanes, hand: int, lane: int) -> Any:
    """The number of a hand as it is now."""
    return max(lanes.dealt[hand, lane], lanes.switched[hand, lane])


@inlined
def _insure(lanes: Lanes, seat: int, first: int, second: int, is_players: bool) -> None:
    for hand in range(first, second + 1):
        for lane in range(LANES):
            insures = (lanes.found[lane] != 0) & (lanes.surrendered[hand, lane] == 0)
            lanes.insured[lane] += lanes.bet[seat, lane] * (insures & is_players)
            lanes.anyone_insures[lane] |= insures


@inlined
def _switch(lanes: Lanes, deal: TableDeal, first: int, second: int) -> None:
    hands = np.uint32(deal.hands)
    for lane in range(LANES):
        one = lanes.dealt[first, lane]
        other = lanes.dealt[second, lane]
        gain = np.uint32(lanes.last_token[second, lane] - lanes.last_token[first, lane])
        lanes.switched[first, lane] = lanes.found[lane] * (hands + one + gain)
        lanes.switched[second, lane] = lanes.found[lane] * (hands + other - gain)


@inlined
def _raise(
    lanes: Lanes, deal: TableDeal, seat: int, first: int, second: int, denominator: int
) -> None:
    """Every bet is scaled up by the denominator, raised or not, since dividing is slow."""
    for lane in range(LANES):
        may_raise = (lanes.surrendered[first, lane] | lanes.surrendered[second, lane]) == 0
        lanes.found[lane] *= may_raise
    for lane in range(LANES):
        lanes.bet[seat, lane] *= denominator + deal.raises[lanes.found[lane]]


@inlined
def _look_up(lanes: Lanes, table: Array) -> None:
    """Fill in `found` from each lane's `entry`, which is a place in a table of any shape."""
    entries = table.flat
    for lane in range(LANES):
        lanes.found[lane] = entries[lanes.entry[lane]]
