"""The compiled loop for several hands against one dealer. It knows no rule of any game.

The kernel for one hand joins it and the dealer's into a single automaton, which for several hands
would be far too large. Here each hand has an automaton to itself, and the loop follows the order of
play: `dealing`, `turns` and `settling`, with cards from `draws`.

**Lanes.** A *lane* is a table with a shoe of its own. All the lanes play a round together, and each
part of it is a loop over them. A hand draws in *passes*: every lane still playing takes a card,
and plays on if it wants another. So no branch turns on a card, and few are mispredicted. The
compiler uses vector instructions only in a loop with no look-up, so those have loops of their own.

**The deal.** A hand has a *number*, whose digits are the tokens of its cards, as in the solver's
`Deals`. A *view* is what the seats can see of the dealer's hand: an up-card index, or some of the
up-cards, or a natural that the peek has found. Each choice before play is looked up by these two.

**Play.** A hand's *state* takes a card, checks the count, or splits, until it is an *ending*. An
ending's *need* is how much of the dealer's hand it waits for, as the first of the dealer's states
that will do. Both are numbered in order of need.

**Money.** Bets and nets are scaled to whole numbers. A round of many hands can have too many
*results* to give each a counter, so those that come up are kept in a hash table.

Shoes are kept by cards, and each lane makes a fair start, both as in `simulation._kernel`.
"""

from ..._numeric.jit import Array, compiled
from .dealing import deal_round
from .draws import begin_rounds, end_rounds
from .records import TableCounters, TableProgram
from .settling import settle, settle_side_bets, tally_rounds
from .turns import play_dealer, play_hand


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
    batches = counters.results.shape[1]
    for _ in range(most):
        begin_rounds(lanes, program.shoe, counting, batches)
        deal_round(lanes, program, cards)
        for hand in range(deal.seats * deal.hands_per_seat):
            play_hand(lanes, program, cards, hand)
        play_dealer(lanes, program, cards)
        settle(lanes, program, counters.hands)
        if program.side_bets.staked:
            settle_side_bets(lanes, program, counters.side_bets)
        tally_rounds(lanes, program.stakes, counters)
        if not end_rounds(lanes, program.shoe) or 2 * lanes.results >= len(counters.keys):
            return
