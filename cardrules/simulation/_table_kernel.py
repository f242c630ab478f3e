"""The compiled loop for several hands against one dealer. It knows no rule of any game.

`_kernel` joins one hand and the dealer's into a single automaton, which for several hands would be
far too large. Here each hand has an automaton to itself, and the loop follows the order of play.

**Lanes.** A *lane* is a table with a shoe of its own. All the lanes play a round together, and each
part of it is a loop over them. A hand draws in *passes*: every lane on a list takes one card, and
stays on the list if it wants another. So no branch turns on a card, and few are mispredicted. The
compiler uses vector instructions only in a loop with no look-up, so those have loops of their own.

**The deal.** A hand has a *number*, whose digits are the tokens of its cards, as in the solver's
`Deals`. A *view* is what the seats can see of the dealer's hand: an up-card index, or some of the
up-cards, or a natural that the peek has found. Each choice before play is looked up by these two.

**Play.** A hand's *state* takes a card, checks the count, or splits, until it is an *ending*. An
ending's *need* is how much of the dealer's hand it waits for, as the first of the dealer's states
that will do. Both are numbered in order of need.

**Money.** Bets and nets are scaled to whole numbers. A round of many hands can have too many
*results* to give each a counter, so those that come up are kept in a hash table.

Shoes are kept by cards, and each lane makes a fair start, both as in `_kernel`.
"""

from typing import Any

import numpy as np

from .._numeric.jit import Array, compiled, inlined
from ._kernel_parts import count_place, generate, unrounded
from ._kernel_records import Counting, Lanes
from ._table_records import (
    EMPTY,
    GENERATORS,
    INSURE,
    LANES,
    PEEK,
    RAISE,
    RESULT_BITS,
    SURRENDER,
    TO_DEALER,
    TO_SEATS,
    TableCounters,
    TableDeal,
    TableHands,
    TableProgram,
    TableShoe,
    TableStakes,
)
from ._tally import NET, ROUNDS, SQUARED_NET

VOID_VERDICT = 0

_MOST_RESULTS = 2**RESULT_BITS // 2
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, which spreads evenly spaced keys evenly."""
_HASH_SHIFT = np.uint64(64 - RESULT_BITS)
_ONE = np.uint64(1)
_HALF_WORD = np.uint64(32)


@compiled
def play_tables(
    program: TableProgram, memory: Array, cards: Array, counters: TableCounters, most: int
) -> None:
    """Play until each lane has had its `to_play` rounds, or the table of results is half full.

    `memory` is one `TABLE_LANES`, and `cards` is a shoe for each lane. It stops too after `most`
    rounds. Another call goes on from wherever it stopped.
    """
    lanes = memory[0]
    deal = program.deal
    counting = program.counting
    batches = (len(counters.sums) - 1) // (counting.highest - counting.lowest + 1)
    for _ in range(most):
        _begin_rounds(lanes, program.shoe, counting, batches)
        _deal(lanes, program, cards)
        for hand in range(deal.seats * deal.hands_per_seat):
            _play_hand(lanes, program, cards, hand)
        _play_dealer(lanes, program, cards)
        _settle(lanes, program, counters.hands)
        if program.side_bets.staked:
            _settle_side_bets(lanes, program, counters.side_bets)
        _tally_rounds(lanes, program.stakes, counters)
        if not _end_rounds(lanes, program.shoe) or lanes.results >= _MOST_RESULTS:
            return


# The shoe


@inlined
def _begin_rounds(lanes: Lanes, shoe: TableShoe, counting: Counting, batches: int) -> None:
    """Shuffle where that is due, and point each lane at the counters' row for its count."""
    size = np.uint32(len(shoe.cards))
    initial = np.int32(counting.initial)
    for lane in range(LANES):
        shuffles = _is_due(lanes, shoe, lane)
        left = lanes.left[lane]
        running = lanes.running[lane]
        lanes.left[lane] = lanes.first_left[lane] = size if shuffles else left
        lanes.running[lane] = lanes.first_running[lane] = initial if shuffles else running
        lanes.spent[lane] = lanes.void[lane] = False
    if counting.counts:
        for lane in range(LANES):
            lanes.count[lane] = count_place(lanes.running[lane], lanes.left[lane], counting)
    for lane in range(LANES):
        lanes.row[lane] = np.uint32(lanes.count[lane] * np.uint32(batches)) + lanes.batch[lane]


@inlined
def _is_due(lanes: Lanes, shoe: TableShoe, lane: int) -> Any:
    return lanes.spent[lane] | (lanes.left[lane] <= np.uint32(shoe.reserve))


@inlined
def _look_up(lanes: Lanes, table: Array) -> None:
    """Fill in `found` from each lane's `entry`, which is a place in a table of any shape."""
    entries = table.flat
    for lane in range(LANES):
        lanes.found[lane] = entries[lanes.entry[lane]]


@inlined
def _symbol(face: np.int32) -> np.uint8:
    return np.uint8(face)


@inlined
def _token(face: np.int32) -> np.uint8:
    return np.uint8(face >> 8)


@inlined
def _tag(face: np.int32) -> np.int32:
    return np.int32(face >> 16)


@inlined
def _unused_bits(lanes: Lanes, wanted: np.uint64) -> np.uint64:
    """The first of so many places whose bits are new."""
    if lanes.unused < wanted:
        generate(lanes, GENERATORS)
        lanes.unused = LANES
    lanes.unused -= wanted
    return np.uint64(lanes.unused)


@inlined
def _below(lanes: Lanes, place: Any, bound: np.uint64) -> np.uint64:
    """A fair number below `bound`, by Lemire's method."""
    product = np.uint64(lanes.bits[place]) * bound
    while np.uint32(product) < (_ONE << _HALF_WORD) % bound:
        generate(lanes, GENERATORS)
        product = np.uint64(lanes.bits[place]) * bound
    return np.uint64(product >> _HALF_WORD)


@inlined
def _careful_pick(lanes: Lanes, cards: Array, initial: int, lane: Any, place: Any) -> np.uint64:
    """The place of a card, where the shoe may be empty or a quick pick unfair. Both are rare."""
    if not lanes.left[lane]:
        lanes.left[lane] = _refill(lanes, cards, initial, lane)
    return _below(lanes, place, np.uint64(lanes.left[lane]))


@inlined
def _draw(lanes: Lanes, cards: Array, initial: int, lane: Any, place: Any) -> Any:
    """The symbol of a card from a lane's shoe, picked by the bits in one place."""
    left = np.uint64(lanes.left[lane])
    product = np.uint64(lanes.bits[place]) * left
    pick = product >> _HALF_WORD
    if np.uint32(product) <= left:
        pick = _careful_pick(lanes, cards, initial, lane, place)
        left = np.uint64(lanes.left[lane])
    lanes.left[lane] = left - _ONE
    top = np.uint64(lanes.top[lane])
    return _swap(cards, top + pick, top + left - _ONE)


@inlined
def _swap(cards: Array, picked_at: Any, last_at: Any) -> Any:
    """Move a picked card behind those that are left, and return it."""
    all_cards = cards.flat
    card = all_cards[picked_at]
    all_cards[picked_at] = all_cards[last_at]
    all_cards[last_at] = card
    return card


@inlined
def _draw_in_every_lane(lanes: Lanes, cards: Array, faces: Array, initial: int) -> None:
    """As `_draw`, to `face`."""
    _unused_bits(lanes, np.uint64(LANES))
    needs_care = False
    for lane in range(LANES):
        left = lanes.left[lane]
        product = np.uint64(lanes.bits[lane]) * np.uint64(left)
        lanes.entry[lane] = lanes.top[lane] + np.uint32(product >> _HALF_WORD)
        needs_care |= np.uint32(product) <= left
    if needs_care:
        for lane in range(LANES):
            lanes.entry[lane] = lanes.top[lane] + _careful_pick(lanes, cards, initial, lane, lane)
    for lane in range(LANES):
        lanes.left[lane] -= 1
        lanes.last_at[lane] = lanes.top[lane] + lanes.left[lane]
    for lane in range(LANES):
        lanes.face[lane] = faces[_swap(cards, lanes.entry[lane], lanes.last_at[lane])]


@inlined
def _refill(lanes: Lanes, cards: Array, initial: int, lane: Any) -> np.uint64:
    """Put the discards back in an empty shoe, and return how many cards it then has.

    With no discards the round is void. It is played out all the same, with one card over and over.
    """
    size = cards.shape[1]
    discards = size - lanes.first_left[lane]
    lanes.void[lane] = lanes.spent[lane] | (not discards)
    lanes.spent[lane] = True
    if lanes.void[lane]:
        return _ONE
    for place in range(size // 2):
        mirror = size - 1 - place
        cards[lane, place], cards[lane, mirror] = cards[lane, mirror], cards[lane, place]
    lanes.running[lane] += initial - lanes.first_running[lane]
    return np.uint64(discards)


# The deal


@inlined
def _deal(lanes: Lanes, program: TableProgram, cards: Array) -> None:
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


@inlined
def _clear_table(lanes: Lanes, program: TableProgram) -> None:
    deal = program.deal
    for hand in range(deal.seats * deal.hands_per_seat):
        for lane in range(LANES):
            lanes.dealt[hand, lane] = lanes.switched[hand, lane] = lanes.surrendered[hand, lane] = 0
    for seat in range(deal.other_players, deal.seats):
        for lane in range(LANES):
            lanes.bet[seat, lane] = deal.first_bet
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
        _draw_in_every_lane(lanes, cards, shoe.faces, counting.initial)
        if counting.counts:
            is_hidden = step.kind == TO_DEALER and step.hidden_cards > 0
            for lane in range(LANES):
                lanes.running[lane] += _tag(lanes.face[lane])
                lanes.hidden_tags[lane] += _tag(lanes.face[lane]) * is_hidden
        if step.kind == TO_SEATS:
            _give_to_hand(lanes, deal, shoe, step, hand)
        else:
            _give_to_dealer(lanes, program, step)


@inlined
def _give_to_hand(lanes: Lanes, deal: TableDeal, shoe: TableShoe, step: Any, hand: int) -> None:
    stride = step.stride
    for lane in range(LANES):
        token = lanes.last_token[hand, lane] = _token(lanes.face[lane])
        lanes.dealt[hand, lane] += stride * token
    seat, index = divmod(hand, deal.hands_per_seat)
    side_stride = step.side_stride
    if side_stride and seat >= deal.other_players and not index:
        for lane in range(LANES):
            lanes.opening[seat, lane] += side_stride * shoe.card_number[_symbol(lanes.face[lane])]


@inlined
def _give_to_dealer(lanes: Lanes, program: TableProgram, step: Any) -> None:
    shoe = program.shoe
    dealer = program.dealer
    width = np.uint32(dealer.table.shape[1])
    for lane in range(LANES):
        lanes.entry[lane] = lanes.dealer[lane] * width + _symbol(lanes.face[lane])
    entries = dealer.table.flat
    for lane in range(LANES):
        lanes.dealer[lane] = entries[lanes.entry[lane]]
    side_stride = step.side_stride
    if side_stride:
        for lane in range(LANES):
            lanes.dealers_opening[lane] += side_stride * shoe.card_number[_symbol(lanes.face[lane])]


@inlined
def _count_in_play(lanes: Lanes, counting: Counting, hidden_cards: int, lane: Any) -> np.float64:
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
            reached = _count_in_play(lanes, counting, hidden_cards, lane) >= index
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
                ending = deal.surrenders[row, lanes.in_view[lane], _held(lanes, hand, lane)]
                lanes.surrendered[hand, lane] = ending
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
def _held(lanes: Lanes, hand: int, lane: int) -> Any:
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
    for lane in range(LANES):
        may_raise = (lanes.surrendered[first, lane] | lanes.surrendered[second, lane]) == 0
        if may_raise and lanes.found[lane]:
            factor = deal.factors[lanes.found[lane]]
            lanes.bet[seat, lane] = lanes.bet[seat, lane] // denominator * factor


# Play


@inlined
def _play_hand(lanes: Lanes, program: TableProgram, cards: Array, hand: int) -> None:
    """Play one dealt hand in every lane, with all that are split from it."""
    hands = program.hands
    seat = hand // program.deal.hands_per_seat
    is_players = seat >= program.deal.other_players
    _, views, numbers = hands.start.shape
    first_row = np.uint32(is_players * views)
    for lane in range(LANES):
        row = first_row + lanes.in_view[lane]
        lanes.entry[lane] = row * np.uint32(numbers) + _held(lanes, hand, lane)
    _look_up(lanes, hands.start)
    for lane in range(LANES):
        surrendered = lanes.surrendered[hand, lane]
        found = lanes.found[lane]
        lanes.state[lane] = surrendered if surrendered else found
        lanes.wants_card[lane] = lanes.state[lane] >= np.uint32(hands.first_draw)
        lanes.hand_count[lane] = 1
    listed = _list_lanes(lanes)
    while listed:
        listed = _pass_over_hands(lanes, program, cards, seat, listed)
    for lane in range(LANES):
        lanes.ending[hand, lane] = lanes.state[lane]
        lanes.most_needy[lane] = max(lanes.most_needy[lane], lanes.state[lane])


@inlined
def _list_lanes(lanes: Lanes) -> np.uint64:
    """List the lanes that want a card. Returns how many they are."""
    listed = np.uint64(0)
    for lane in range(LANES):
        lanes.playing[listed] = lane
        listed += np.uint64(lanes.wants_card[lane])
    return listed


@inlined
def _pass_over_hands(
    lanes: Lanes, program: TableProgram, cards: Array, seat: int, listed: np.uint64
) -> np.uint64:
    """Give each listed lane's hand a card, if it takes one. Returns how many are still listed."""
    hands = program.hands
    counting = program.counting
    first_draw = np.uint32(hands.first_draw)
    draws = np.uint32(hands.first_count_check - hands.first_draw)
    first_bits = _unused_bits(lanes, listed)
    kept = np.uint64(0)
    for place in range(listed):
        lane = lanes.playing[place]
        state = lanes.state[lane]
        # An ending is under the first draw, and so wraps round.
        if np.uint32(state - first_draw) >= draws:
            state = _without_a_card(lanes, program, seat, lane, state)
        if np.uint32(state - first_draw) < draws:
            card = _draw(lanes, cards, counting.initial, lane, first_bits + place)
            if counting.counts:
                lanes.running[lane] += _tag(program.shoe.faces[card])
            state = hands.table[state, card]
        lanes.state[lane] = state
        lanes.playing[kept] = lane
        kept += np.uint64((state >= first_draw) | (lanes.waiting[lane] > 0))
    return kept


@inlined
def _without_a_card(lanes: Lanes, program: TableProgram, seat: int, lane: Any, state: Any) -> Any:
    """The state after a count check, after a split, or after the end of a split hand."""
    hands = program.hands
    if hands.first_count_check <= state < hands.first_split:
        check = hands.count_checks[state - hands.first_count_check]
        reached = _count_in_play(lanes, program.counting, check.hidden_cards, lane) >= check.index
        return np.uint32(check.at_or_above * reached + check.below * (not reached))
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
    return hands.split_start[lanes.in_view[lane], new_hand, lanes.hand_count[lane]]


@inlined
def _play_dealer(lanes: Lanes, program: TableProgram, cards: Array) -> None:
    """Draw as many cards as any hand, insurance or side bet waits for."""
    dealer = program.dealer
    hands = program.hands
    counting = program.counting
    second_card = np.uint32(dealer.first_with_two_cards)
    whole_hand = np.uint32(dealer.first_finished)
    for lane in range(LANES):
        most = lanes.most_needy[lane]
        count = lanes.count[lane]
        needs_two = (most >= hands.first_to_need_two) | (count >= program.stakes.need_two_from)
        needs_all = (most >= hands.first_to_need_all) | (count >= program.stakes.need_all_from)
        need = second_card if needs_two | lanes.anyone_insures[lane] else np.uint32(0)
        lanes.need[lane] = whole_hand if needs_all else need
        lanes.wants_card[lane] = lanes.dealer[lane] < lanes.need[lane]
    listed = _list_lanes(lanes)
    while listed:
        first_bits = _unused_bits(lanes, listed)
        kept = np.uint64(0)
        for place in range(listed):
            lane = lanes.playing[place]
            card = _draw(lanes, cards, counting.initial, lane, first_bits + place)
            if counting.counts:
                lanes.running[lane] += _tag(program.shoe.faces[card])
            state = lanes.dealer[lane] = dealer.table[lanes.dealer[lane], card]
            lanes.playing[kept] = lane
            kept += np.uint64(state < lanes.need[lane])
        listed = kept


# The end of a round


@inlined
def _settle(lanes: Lanes, program: TableProgram, tally: Array) -> None:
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
        row = lanes.row[lane]
        lanes.row[lane] = row if counted else spare_row
        lanes.settled_row[lane] = spare_row if lanes.void[lane] else lanes.row[lane]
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
def _settle_side_bets(lanes: Lanes, program: TableProgram, tally: Array) -> None:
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
def _tally_rounds(lanes: Lanes, stakes: TableStakes, counters: TableCounters) -> None:
    most_net = stakes.most_net
    most_money = stakes.most_money
    any_void = False
    for lane in range(LANES):
        void = lanes.void[lane] != 0
        any_void |= void
        net = lanes.net[lane] = 0 if void else lanes.net[lane]
        side_money = 0 if void else lanes.side_money[lane]
        key = lanes.count[lane] * (2 * most_net + 1) + most_net + net
        lanes.key[lane] = key * (2 * most_money + 1) + most_money + side_money
        lanes.entry[lane] = np.uint64(lanes.key[lane]) * _HASH_FACTOR >> _HASH_SHIFT
    if any_void:
        for lane in range(LANES):
            counters.hands[lanes.row[lane], VOID_VERDICT] += lanes.void[lane]
    for lane in range(LANES):
        sums = counters.sums[lanes.row[lane]]
        won = np.float64(lanes.net[lane])
        sums[ROUNDS] += 1
        sums[NET] += won
        sums[SQUARED_NET] += won * won
        _count_result(lanes, counters.results, lane)


@inlined
def _count_result(lanes: Lanes, results: Array, lane: int) -> None:
    key = lanes.key[lane]
    cell = np.uint64(lanes.entry[lane])
    while results[cell].key != key:
        if results[cell].key == EMPTY:
            results[cell].key = key
            lanes.results += _ONE
        else:
            cell = (cell + _ONE) % np.uint64(2**RESULT_BITS)
    results[cell].rounds += lanes.counted[lane]


@inlined
def _end_rounds(lanes: Lanes, shoe: TableShoe) -> bool:
    """Count the round as played or skipped. Returns whether any lane has more to play."""
    playing = skipping = False
    for lane in range(LANES):
        lanes.shoes[lane] += lanes.counted[lane] & _is_due(lanes, shoe, lane)
        lanes.to_play[lane] -= np.int32(lanes.counted[lane])
        playing |= lanes.to_play[lane] > 0
        skipping |= lanes.to_skip[lane] > 0
    if skipping:
        _unused_bits(lanes, np.uint64(LANES))
        for lane in range(LANES):
            if lanes.to_skip[lane] and _is_due(lanes, shoe, lane):
                lanes.to_skip[lane] = _below(lanes, lane, np.uint64(shoe.most_rounds))
            elif lanes.to_skip[lane]:
                lanes.to_skip[lane] -= 1
    return playing
