"""The compiled loop for several hands against one dealer. It knows no rule of any game.

`_kernel` joins one hand and the dealer's into a single automaton, which for several hands would be
far too large. Here each hand has an automaton to itself, and the loop follows the order of play.

**Lanes.** A *lane* is a table with a shoe of its own. All the lanes play a round together, and each
part of it is a loop over them. A hand draws in *passes*: every lane on a list takes one card, and
stays on the list if it wants another. So no branch turns on a card, and few are mispredicted.

**The deal.** A hand has a *number*, whose digits are the tokens of its cards, as in the solver's
`Deals`. A *view* is what the seats can see of the dealer's hand: an up-card index, or some of the
up-cards, or a natural that the peek has found. Each choice before play is looked up by these two.

**Play.** A hand's *state* takes a card, checks the count, or splits, until it is an *ending*. An
ending's *need* is how much of the dealer's hand it waits for.

**Money.** Bets and nets are scaled to whole numbers. A round of many hands can have too many
*results* to give each a counter, so those that come up are kept in a hash table.

Shoes are kept by cards, and each lane makes a fair start, both as in `_kernel`.
"""

from typing import Any

import numpy as np

from .._numeric.jit import Array, compiled, inlined
from ._hand_automata import Need
from ._kernel_parts import count_place, generate, unrounded
from ._kernel_records import LANES, Counting, Lanes
from ._table_records import (
    EMPTY,
    INSURE,
    PEEK,
    RAISE,
    RESULT_BITS,
    SURRENDER,
    TABLE_GENERATORS,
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

_SECOND_CARD = int(Need.SECOND_CARD)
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
    batches = len(counters.sums) // (counting.highest - counting.lowest + 1)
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
def _generate_for(lanes: Lanes, listed: Any) -> None:
    """New bits for the first places of a list. Eight generators step as quickly as one."""
    generate(lanes, 8 * ((listed + 15) // 16))


@inlined
def _below(lanes: Lanes, place: Any, bound: np.uint64) -> np.uint64:
    """A fair number below `bound`, by Lemire's method."""
    product = np.uint64(lanes.bits[place]) * bound
    while np.uint32(product) < (_ONE << _HALF_WORD) % bound:
        generate(lanes, TABLE_GENERATORS)
        product = np.uint64(lanes.bits[place]) * bound
    return np.uint64(product >> _HALF_WORD)


@inlined
def _draw(lanes: Lanes, cards: Array, initial: int, lane: Any, place: Any) -> Any:
    """The symbol of a card from a lane's shoe, picked by the bits in one place."""
    left = np.uint64(lanes.left[lane])
    product = np.uint64(lanes.bits[place]) * left
    pick = product >> _HALF_WORD
    if np.uint32(product) <= left:  # Either the shoe is empty, or the pick may be unfair.
        if not left:
            left = _refill(lanes, cards, initial, lane)
        pick = _below(lanes, place, left)
    last = left - _ONE
    card = cards[lane, pick]
    cards[lane, pick] = cards[lane, last]
    cards[lane, last] = card
    lanes.left[lane] = last
    return card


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
    first_view = program.dealer.in_view[0]
    for lane in range(LANES):
        lanes.dealer[lane] = lanes.dealers_opening[lane] = lanes.hidden_tags[lane] = 0
        lanes.insured[lane] = lanes.need[lane] = lanes.most_needy[lane] = 0
        lanes.in_view[lane] = first_view
    lanes.split_hands_ended = 0


@inlined
def _deal_cards(lanes: Lanes, program: TableProgram, cards: Array, step: Any) -> None:
    """A card to each hand at the table, or one to the dealer."""
    deal = program.deal
    shoe = program.shoe
    counting = program.counting
    for hand in range(deal.seats * deal.hands_per_seat if step.kind == TO_SEATS else 1):
        generate(lanes, TABLE_GENERATORS)
        for lane in range(LANES):
            lanes.card[lane] = _draw(lanes, cards, counting.initial, lane, lane)
        if counting.counts:
            for lane in range(LANES):
                lanes.running[lane] += shoe.tag[lanes.card[lane]]
        if step.kind == TO_SEATS:
            _give_to_hand(lanes, deal, shoe, step, hand)
        else:
            _give_to_dealer(lanes, program, step)


@inlined
def _give_to_hand(lanes: Lanes, deal: TableDeal, shoe: TableShoe, step: Any, hand: int) -> None:
    stride = step.stride
    for lane in range(LANES):
        lanes.dealt[hand, lane] += stride * shoe.token[lanes.card[lane]]
    seat, index = divmod(hand, deal.hands_per_seat)
    side_stride = step.side_stride
    if side_stride and seat >= deal.other_players and not index:
        for lane in range(LANES):
            lanes.opening[seat, lane] += side_stride * shoe.card_number[lanes.card[lane]]


@inlined
def _give_to_dealer(lanes: Lanes, program: TableProgram, step: Any) -> None:
    shoe = program.shoe
    dealer = program.dealer
    for lane in range(LANES):
        lanes.dealer[lane] = dealer.table[lanes.dealer[lane], lanes.card[lane]]
    if not step.hidden_cards:
        for lane in range(LANES):
            lanes.in_view[lane] = dealer.in_view[lanes.dealer[lane]]
    elif program.counting.counts:
        for lane in range(LANES):
            lanes.hidden_tags[lane] += shoe.tag[lanes.card[lane]]
    side_stride = step.side_stride
    if side_stride:
        for lane in range(LANES):
            lanes.dealers_opening[lane] += side_stride * shoe.card_number[lanes.card[lane]]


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
    """Have one seat make a step's choice. The second hand of a seat that has one is its first."""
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
    for lane in range(LANES):
        row = lanes.choices[lane] if is_players else others_row
        both = np.uint32(lanes.dealt[first, lane] * stride + lanes.dealt[second, lane])
        lanes.choice[lane] = deal.choices[row, lanes.in_view[lane], both]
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
            insures = (lanes.choice[lane] != 0) & (lanes.surrendered[hand, lane] == 0)
            lanes.insured[lane] += lanes.bet[seat, lane] * (insures & is_players)
            lanes.need[lane] = max(lanes.need[lane], np.uint32(_SECOND_CARD * insures))


@inlined
def _switch(lanes: Lanes, deal: TableDeal, first: int, second: int) -> None:
    for lane in range(LANES):
        one = lanes.dealt[first, lane]
        other = lanes.dealt[second, lane]
        gain = deal.last_token[other] - deal.last_token[one]
        lanes.switched[first, lane] = lanes.choice[lane] * (deal.hands + one + gain)
        lanes.switched[second, lane] = lanes.choice[lane] * (deal.hands + other - gain)


@inlined
def _raise(
    lanes: Lanes, deal: TableDeal, seat: int, first: int, second: int, denominator: int
) -> None:
    for lane in range(LANES):
        may_raise = (lanes.surrendered[first, lane] | lanes.surrendered[second, lane]) == 0
        if may_raise and lanes.choice[lane]:
            factor = deal.factors[lanes.choice[lane]]
            lanes.bet[seat, lane] = lanes.bet[seat, lane] // denominator * factor


# Play


@inlined
def _play_hand(lanes: Lanes, program: TableProgram, cards: Array, hand: int) -> None:
    """Play one dealt hand in every lane, with all that are split from it."""
    hands = program.hands
    seat = hand // program.deal.hands_per_seat
    is_players = seat >= program.deal.other_players
    start = hands.start[np.uint8(is_players)]
    listed = np.uint64(0)
    for lane in range(LANES):
        state = start[lanes.in_view[lane], _held(lanes, hand, lane)]
        surrendered = lanes.surrendered[hand, lane]
        state = surrendered if surrendered else state
        lanes.state[hand, lane] = state
        lanes.playing[listed] = lane
        listed += np.uint64(state >= hands.first_draw)
    lanes.splitters = 0
    while listed or lanes.splitters:
        while listed:
            listed = _pass_over_hands(lanes, program, cards, hand, listed)
        listed = _next_split_hands(lanes, hands, hand, seat, is_players)
    for lane in range(LANES):
        lanes.most_needy[lane] = max(lanes.most_needy[lane], lanes.state[hand, lane])


@inlined
def _pass_over_hands(
    lanes: Lanes, program: TableProgram, cards: Array, hand: int, listed: np.uint64
) -> np.uint64:
    """Move each listed lane's hand on by one state. Returns how many are still listed."""
    hands = program.hands
    counting = program.counting
    _generate_for(lanes, np.int64(listed))
    kept = np.uint64(0)
    for place in range(listed):
        lane = lanes.playing[place]
        state = lanes.state[hand, lane]
        if state < hands.first_count_check:
            card = _draw(lanes, cards, counting.initial, lane, place)
            lanes.running[lane] += program.shoe.tag[card]
            state = hands.table[state, card]
        elif state < hands.first_split:
            check = hands.count_checks[state - hands.first_count_check]
            reached = _count_in_play(lanes, counting, check.hidden_cards, lane) >= check.index
            state = max(check.at_or_above * reached, check.below * (not reached))
        else:
            state = _split(lanes, hands, lane, hands.splits[state - hands.first_split])
        lanes.state[hand, lane] = state
        lanes.playing[kept] = lane
        kept += np.uint64(state >= hands.first_draw)
    return kept


@inlined
def _split(lanes: Lanes, hands: TableHands, lane: Any, split: Any) -> Any:
    """Have one new hand wait, and return the state of the other."""
    if not lanes.hand_count[lane]:
        lanes.hand_count[lane] = 1
        lanes.splitting[lanes.splitters] = lane
        lanes.splitters += _ONE
    lanes.hand_count[lane] += 1
    lanes.waiting_hands[lane, lanes.waiting[lane]] = split.moved
    lanes.waiting[lane] += 1
    return hands.split_start[lanes.in_view[lane], split.kept, lanes.hand_count[lane]]


@inlined
def _next_split_hands(
    lanes: Lanes, hands: TableHands, hand: int, seat: int, is_players: bool
) -> np.uint64:
    """Bring in each hand that waits. Returns how many lanes are then listed."""
    listed = splitters = np.uint64(0)
    for place in range(lanes.splitters):
        lane = lanes.splitting[place]
        if not lanes.waiting[lane]:
            lanes.hand_count[lane] = 0
            continue
        ending = lanes.state[hand, lane]
        lanes.most_needy[lane] = max(lanes.most_needy[lane], ending)
        lanes.split_lane[lanes.split_hands_ended] = lane
        lanes.split_seat[lanes.split_hands_ended] = seat
        lanes.split_ending[lanes.split_hands_ended] = ending
        lanes.split_hands_ended += np.uint64(is_players)

        lanes.waiting[lane] -= 1
        new_hand = lanes.waiting_hands[lane, lanes.waiting[lane]]
        state = hands.split_start[lanes.in_view[lane], new_hand, lanes.hand_count[lane]]
        lanes.state[hand, lane] = state
        lanes.playing[listed] = lanes.splitting[splitters] = lane
        listed += np.uint64(state >= hands.first_draw)
        splitters += _ONE
    lanes.splitters = splitters
    return listed


@inlined
def _play_dealer(lanes: Lanes, program: TableProgram, cards: Array) -> None:
    """Draw as many cards as any hand, insurance or side bet waits for."""
    dealer = program.dealer
    listed = np.uint64(0)
    for lane in range(LANES):
        need = max(lanes.need[lane], program.hands.need[lanes.most_needy[lane]])
        need = lanes.need[lane] = max(need, program.stakes.need[lanes.count[lane]])
        lanes.playing[listed] = lane
        listed += np.uint64(dealer.has[lanes.dealer[lane]] < need)
    while listed:
        _generate_for(lanes, np.int64(listed))
        kept = np.uint64(0)
        for place in range(listed):
            lane = lanes.playing[place]
            card = _draw(lanes, cards, program.counting.initial, lane, place)
            lanes.running[lane] += program.shoe.tag[card]
            state = lanes.dealer[lane] = dealer.table[lanes.dealer[lane], card]
            lanes.playing[kept] = lane
            kept += np.uint64(dealer.has[state] < lanes.need[lane])
        listed = kept


# The end of a round


@inlined
def _settle(lanes: Lanes, program: TableProgram, tally: Array) -> None:
    """Count the verdict on each of the player's hands, and add up each lane's net."""
    deal = program.deal
    dealer = program.dealer
    for lane in range(LANES):
        counted = (lanes.to_play[lane] > 0) & (lanes.to_skip[lane] == 0)
        lanes.counted[lane] = counted
        lanes.settled[lane] = counted & (not lanes.void[lane])
    for lane in range(LANES):
        state = lanes.dealer[lane]
        lanes.dealers_ending[lane] = dealer.ending[state]
        lanes.net[lane] = lanes.insured[lane] * dealer.insurance_net[state]
    for hand in range(deal.other_players * deal.hands_per_seat, deal.seats * deal.hands_per_seat):
        seat = np.uint8(hand // deal.hands_per_seat)
        for lane in range(LANES):
            _settle_hand(lanes, program.hands, tally, lane, seat, lanes.state[hand, lane])
    for place in range(lanes.split_hands_ended):
        seat = lanes.split_seat[place]
        ending = lanes.split_ending[place]
        _settle_hand(lanes, program.hands, tally, lanes.split_lane[place], seat, ending)


@inlined
def _settle_hand(
    lanes: Lanes, hands: TableHands, tally: Array, lane: Any, seat: np.uint8, ending: Any
) -> None:
    verdict = hands.verdicts[lanes.dealers_ending[lane], ending]
    tally[lanes.row[lane], verdict] += lanes.settled[lane]
    lanes.net[lane] += hands.nets[verdict] * lanes.bet[seat, lane]


@inlined
def _settle_side_bets(lanes: Lanes, program: TableProgram, tally: Array) -> None:
    side_bets = program.side_bets
    for lane in range(LANES):
        lanes.side_money[lane] = 0
    for seat in range(program.deal.other_players, program.deal.seats):
        for lane in range(LANES):
            row = side_bets.row_of[lanes.opening[seat, lane] + lanes.dealers_opening[lane]]
            outcome = side_bets.outcomes[row, program.dealer.side_column[lanes.dealer[lane]]]
            tally[lanes.row[lane], outcome] += lanes.settled[lane]
            lanes.side_money[lane] += program.stakes.money[lanes.count[lane], outcome]


@inlined
def _tally_rounds(lanes: Lanes, stakes: TableStakes, counters: TableCounters) -> None:
    for lane in range(LANES):
        if not lanes.counted[lane]:
            continue
        row = lanes.row[lane]
        net = lanes.net[lane]
        side_money = lanes.side_money[lane]
        if lanes.void[lane]:
            net = side_money = 0
            counters.hands[row, VOID_VERDICT] += 1
        counters.sums[row, ROUNDS] += 1
        counters.sums[row, NET] += net
        counters.sums[row, SQUARED_NET] += np.float64(net) * net
        key = lanes.count[lane] * (2 * stakes.most_net + 1) + stakes.most_net + net
        key = key * (2 * stakes.most_money + 1) + stakes.most_money + side_money
        _count_result(lanes, counters.results, key)


@inlined
def _count_result(lanes: Lanes, results: Array, key: int) -> None:
    cell = np.uint64(key) * _HASH_FACTOR >> _HASH_SHIFT
    while results[cell].key != key:
        if results[cell].key == EMPTY:
            results[cell].key = key
            lanes.results += _ONE
        else:
            cell = (cell + _ONE) % np.uint64(2**RESULT_BITS)
    results[cell].rounds += 1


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
        generate(lanes, TABLE_GENERATORS)
        for lane in range(LANES):
            if lanes.to_skip[lane] and _is_due(lanes, shoe, lane):
                lanes.to_skip[lane] = _below(lanes, lane, np.uint64(shoe.most_rounds))
            elif lanes.to_skip[lane]:
                lanes.to_skip[lane] -= 1
    return playing
