"""What the table kernel is given, what its lanes remember, and what it counts in.

The terms are defined at the top of `kernel`.
"""

from typing import NamedTuple

import numpy as np

from ..._numeric.jit import Array
from ..._tables import MAX_HANDS
from ...play._bets import MAX_SEATS
from .._kernel_records import Counting, SideBets, with_generators

LANES = 128
"""More would push their shoes out of the fastest cache."""
WORD = 64
"""The bits in a word, and so how many lanes one word of `playing` stands for."""
GENERATORS = LANES // 2
"""Two lanes share one, and take half each of its word."""
MAX_DEALT_HANDS = 2 * MAX_SEATS
_MAX_SPLIT_HANDS = LANES * MAX_DEALT_HANDS * MAX_HANDS

TO_SEATS, TO_DEALER, RAISE, SURRENDER, INSURE, PEEK, SWITCH = range(7)
"""The kinds of step. The deal's own `Peek` is three of them."""

EMPTY = -1
"""The key of a cell that holds no result."""

DEAL_STEP_RECORD = np.dtype(
    [
        ("kind", "i8"),
        ("hidden_cards", "i8"),  # How many of the dealer's cards are face down, once it is over.
        ("follows_peek", "i8"),
        ("stride", "u4"),  # For a card: what its token counts for in the number of a hand,
        ("side_stride", "u4"),  # and what the card counts for in the side bets' opening.
        ("first_band", "i8"),  # For a choice: the player's part of `bands`,
        ("end_band", "i8"),
        ("others_choices", "u4"),  # and the other players' row of `choices`.
        ("denominator", "i8"),  # For a raise: that of its `raises`.
    ]
)
BAND_RECORD = np.dtype(
    [
        ("index", "f8"),  # From this unrounded count upward,
        ("choices", "u4"),  # the player goes by this row of `choices`.
    ]
)

TABLE_LANES = with_generators(
    LANES,
    "u4",
    [
        ("entry", "u4", LANES),  # The place to look up next,
        ("found", "u4", LANES),  # and what was there.
        # The shoe. A lane's cards that are left come first, and those dealt follow, latest first.
        ("top", "u4", LANES),  # Where they begin among all the lanes' cards.
        ("left", "u4", LANES),
        ("last_at", "u4", LANES),  # The place that a picked card moves to.
        ("first_left", "u4", LANES),  # The same, as the round began.
        ("spent", "u1", LANES),  # Whether it has run out in this round,
        ("void", "u1", LANES),  # and whether there were then no discards to put back.
        ("symbol", "u4", LANES),  # Of the card that the deal has just given.
        # The count, scaled to a whole number.
        ("running", "i4", LANES),  # Of all the cards dealt,
        ("first_running", "i4", LANES),  # the same as the round began,
        ("hidden_tags", "i4", LANES),  # and the part of it that is face down.
        # The deal.
        ("dealer", "u4", LANES),  # The state of the dealer's hand.
        ("in_view", "u4", LANES),  # The view of it.
        ("choices", "u4", LANES),  # The player's row of `choices`, at this step.
        ("dealt", "u4", (MAX_DEALT_HANDS, LANES)),  # The number of each hand as it was dealt,
        ("switched", "u4", (MAX_DEALT_HANDS, LANES)),  # and after a switch, or else 0.
        ("last_token", "u4", (MAX_DEALT_HANDS, LANES)),
        ("surrendered", "u4", (MAX_DEALT_HANDS, LANES)),  # Whether it did so early.
        ("bet", "i8", (MAX_SEATS, LANES)),
        ("insured", "i8", LANES),  # The sum of the player's bets that are insured.
        ("anyone_insures", "u1", LANES),
        ("opening", "u4", (MAX_SEATS, LANES)),  # For side bets, the part that a seat's cards make,
        ("dealers_opening", "u4", LANES),  # and the part that the dealer's do.
        # Play.
        ("state", "u4", LANES),  # Of the hand in play.
        ("ending", "u4", (MAX_DEALT_HANDS, LANES)),  # Of each hand, or of the last split from it.
        ("most_needy", "u4", LANES),  # The highest ending of any hand.
        ("need", "u4", LANES),  # The round's.
        ("plays", "u1", LANES),  # Whether a turn has anything to do.
        ("plays_from", "u4", LANES),  # The lowest state at which it goes on.
        ("hand_count", "u4", LANES),
        ("waiting", "u4", LANES),  # How many split hands are yet to be played,
        ("waiting_hands", "u4", (LANES, MAX_HANDS)),  # and a stack of them.
        ("split_lane", "u1", _MAX_SPLIT_HANDS),  # The player's that have ended: each one's lane,
        ("split_seat", "u1", _MAX_SPLIT_HANDS),  # seat,
        ("split_ending", "u4", _MAX_SPLIT_HANDS),  # and ending.
        # The tally.
        ("to_skip", "i4", LANES),  # The rounds left before the fair start.
        ("to_play", "i4", LANES),  # The rounds left to tally.
        ("counted", "u4", LANES),  # 1 if this round is tallied, or else 0.
        ("batch", "u4", LANES),
        ("count", "u4", LANES),  # The place of this round's count among those that can come up.
        ("row", "u4", LANES),  # The counters' row for that count and batch.
        ("settled_row", "u4", LANES),  # The same, but the spare row for a void round,
        ("first_cell", "u4", LANES),  # and where that row begins among the hands' counters.
        ("first_verdict", "u4", LANES),  # Where the dealer's ending begins among the verdicts.
        ("won", "i8", LANES),  # By one hand, at a bet of 1.
        ("net", "i8", LANES),
        ("side_money", "i8", LANES),
        ("key", "i8", LANES),  # Of the round's result.
        ("shoes", "u4", LANES),  # How many tallied rounds were the last of a shoe.
        # Small fields come last, so that each of the others begins on a cache line.
        ("playing", "u8", LANES // WORD),  # A bit for each lane whose turn goes on.
        ("unused", "u8"),  # How many of the first `bits` are new.
        ("split_hands_ended", "u8"),
        ("results", "u8"),  # How many cells of the table of results are in use.
    ],
)
"""All that the lanes remember."""


class TableShoe(NamedTuple):
    """A full shoe."""

    cards: Array
    """Each card's symbol."""
    reserve: int
    """The cards left at the cut card."""
    most_rounds: int
    """No shoe deals more rounds than this."""
    tokens: Array
    """By symbol. It is empty if each symbol is its own token, which saves a look-up."""
    tags: Array
    """By symbol."""
    card_number: Array
    """By symbol, a place in `ALL_CARDS`."""


class TableDeal(NamedTuple):
    """The seats, and the steps before play. A choice that nobody ever takes has no step."""

    other_players: int
    seats: int
    hands_per_seat: int
    hands: int
    """How many numbers a hand may be dealt. A switched hand's is higher by this."""
    steps: Array
    bands: Array
    choices: Array
    """By row, view and the number of a seat's hands as dealt. 0 declines."""
    surrenders: Array
    """By row, view and hand, whether it surrenders early."""
    raises: Array
    """By a choice to raise, what it adds to each unit of the bet, over the step's denominator."""


class TableHands(NamedTuple):
    """The automata of all the seats. Endings come first, in order of need, and then these."""

    first_draw: int
    first_count_check: int
    first_split: int
    table: Array
    """By state and symbol, the next state."""
    count_checks: Array
    splits: Array
    """For each state of these two groups, a record of the type that is named for it."""
    start: Array
    """For the other players and then the player: by view and hand, the state as its turn begins.

    One more view is for a hand that has surrendered early.
    """
    split_start: Array
    """The same, by view, new hand and count of hands."""
    first_to_need_two: int
    first_to_need_all: int
    """The first endings that wait for the dealer's second card, and for the whole hand."""
    verdicts: Array
    """By the dealer's ending and a hand's."""
    nets: Array
    """By verdict."""


class TableDealer(NamedTuple):
    """The automaton of the dealer's hand. Each array is by state."""

    first_with_two_cards: int
    """A hand that stands on one card comes after this too."""
    first_finished: int
    table: Array
    in_view: Array
    view_after_peek: Array
    ending: Array
    side_column: Array
    insurance_net: Array


class TableStakes(NamedTuple):
    """The side bets' money, and how a round's result is made into one key."""

    need_two_from: int
    need_all_from: int
    """The first counts, by place, at which they wait for the dealer's second card, and for all."""
    money: Array
    """By count and outcome, what they win."""
    most_net: int
    most_money: int
    """No round's net, or side bets' money, is further from 0 than these."""
    cell_bits: int
    """The table of results has a cell for each number of so many bits."""


class TableProgram(NamedTuple):
    """All that the kernel is given. It holds no plugin, so any worker can run it."""

    shoe: TableShoe
    deal: TableDeal
    hands: TableHands
    dealer: TableDealer
    counting: Counting
    side_bets: SideBets
    stakes: TableStakes


class TableCounters(NamedTuple):
    """The first two have a row for each count and, within that, each batch, and then a spare."""

    hands: Array
    """By verdict."""
    side_bets: Array
    """By outcome."""
    keys: Array
    """A hash table of results."""
    results: Array
    """By its cell and by batch, how many rounds had each."""
