"""What the kernel is given, what its lanes remember, and what it counts in.

The terms are defined at the top of `_kernel`.
"""

from typing import Any, NamedTuple

import numpy as np

from .._deal_order import MAX_DEALER_CARDS, MAX_SEAT_CARDS
from .._numeric.jit import Array
from .._tables import MAX_HANDS

LANES = 256
GENERATORS = LANES // 4
"""Four lanes share one, and take 16 bits each of its word."""

NOT_TALLIED, VOID_ROUNDS = range(2)
"""The first columns of the tally. The first is a spare, for lanes that have no round to count."""

UNROLLED_TOTALS = 9
"""The running totals that one loop takes a card from. Fewer are padded to this many."""
MAX_TOTALS = 19
"""With more running totals than this, it is faster to keep the cards."""
OPENING_CARDS = MAX_SEAT_CARDS + MAX_DEALER_CARDS
"""The most that the deal of one hand has."""
SLOW_GROUPS = 4
"""Count checks, splits, ends of split hands, and settlements."""

COUNT_CHECK_RECORD = np.dtype(
    [
        ("index", "f8"),  # The unrounded count from which the lane goes to `at_or_above`.
        ("below", "u4"),
        ("at_or_above", "u4"),
        ("hidden_cards", "i4"),  # The dealer's cards that are dealt but unseen,
        ("hidden_tags", "i4"),  # and the sum of their tags.
    ]
)
SPLIT_RECORD = np.dtype(
    [
        ("kept", "u4"),  # The new hand that is played now,
        ("moved", "u4"),  # and the one that waits.
        ("plan", "i4"),  # Its row of `split_start` and `dealer_start`, or -1 for a resplit.
    ]
)
HAND_END_RECORD = np.dtype(
    [
        ("ending", "u4"),  # How the hand ended.
        ("need", "u4"),  # How much of the dealer's hand it waits for.
    ]
)
SETTLEMENT_RECORD = np.dtype(
    [
        ("dealer", "u4"),  # How the dealer's hand ended.
        ("first_sum", "u4"),  # What insurance netted, which the hands' nets are added to.
        ("side_column", "u4"),
    ]
)
STEP_RECORD = np.dtype(
    [
        ("column", "i8"),  # The tally's column for the round that has just ended, or -1,
        ("count", "i8"),  # the place of its count among those that can come up,
        ("skipped", "?"),  # and whether it came before the fair start.
        ("shuffles", "?"),  # Whether a shuffle followed.
        ("symbol", "i8"),  # The symbol drawn next, or -1,
        ("card", "i8"),  # and the card's number, if the shoe is kept by cards.
    ]
)

Lanes = Any
"""A record of the type that `lane_record` gives."""


def with_generators(lanes: int, bits: str, fields: list[Any]) -> np.dtype[Any]:
    """A record of some fields, and of SFC64 generators that give each lane `bits` of one type.

    It is one record, so that the compiler can see that no two arrays overlap.
    """
    generators = lanes * np.dtype(bits).itemsize // 8
    words = [(name, "u8", generators) for name in ("a", "b", "c", "counter")]
    placed: Any = np.dtype([("bits", bits, lanes), *words, *fields]).fields
    # `words` is `bits` again, as the generators write it.
    record: np.dtype[Any] = np.dtype(placed | {"words": (("u8", generators), 0)})
    return record


def lane_record(state: np.dtype[Any]) -> np.dtype[Any]:
    """All that the lanes remember, given the type of a state.

    A *mask* has all its bits set for yes, and none for no.
    """
    fields = [
        # The round.
        ("state", state, LANES),
        ("result", state, LANES),  # The result reached in this lap, or else the first other state.
        ("begins", "i2", LANES),  # A mask: this step is the first of a round.
        ("shuffles", "i2", LANES),  # A mask: that round is the first of a shoe.
        ("entry", "u4", LANES),  # The place to look up next.
        # The shoe.
        ("left", "i2", LANES),  # The cards not yet dealt.
        ("first_left", "i2", LANES),  # The same, as the round began.
        ("pick", "i2", LANES),  # The place of this step's card among them, or NO_CARD.
        ("symbol", "i2", LANES),  # That card's symbol.
        ("totals", "i2", (MAX_TOTALS, LANES)),  # By totals: the cards left, up to each symbol.
        ("first_totals", "i2", (MAX_TOTALS, LANES)),  # The same, as the round began.
        ("no_card_at", "u4", LANES),  # By cards: where the lane's cards begin among all lanes',
        ("picked_at", "u4", LANES),  # the place of this step's card,
        ("last_at", "u4", LANES),  # the place that it moves to,
        ("face", "u2", LANES),  # and its face.
        ("refilled", "i2", LANES),  # Whether the discards have been put back in this round.
        # The tally.
        ("to_skip", "i2", LANES),  # The rounds left before the fair start.
        ("to_play", "i4", LANES),  # The rounds left to tally.
        ("shoes", "i4", LANES),  # How many tallied rounds were the last of a shoe.
        ("batch", "u4", LANES),
        ("count", "u4", LANES),  # The place of this round's count among those that can come up,
        ("lowest_count", "u4", LANES),  # and the least and most of those places so far.
        ("highest_count", "u4", LANES),
        ("row", "u4", LANES),  # The tally's row for that count and batch.
        ("cell", "u4", LANES),  # The cell to add this lap's round to,
        ("joint_cell", "u4", LANES),  # and the same for the joint tally.
        # The count, scaled to a whole number.
        ("tag", "i2", LANES),  # Of this step's card.
        ("running", "i4", LANES),  # Of all the cards dealt, hidden ones too.
        ("first_running", "i4", LANES),  # The same, as the round began.
        # Side bets.
        ("dealt", "i2", LANES),  # The cards dealt in this round.
        ("opening", "i4", LANES),  # The number of its opening cards, so far.
        ("last_opening", "i4", LANES),  # That of the round before.
        # The slow path.
        ("slow", "u1", (SLOW_GROUPS, LANES)),  # For each group of states, the lanes at one,
        ("slow_count", "u8", SLOW_GROUPS),  # and how many they are.
        # A split.
        ("plan", "u4", LANES),  # That of the round's first split.
        ("hand_count", "u4", LANES),
        ("waiting_hands", "u4", (LANES, MAX_HANDS)),  # A stack of those to be played, from 1 up.
        ("ended", "u4", LANES),  # How many have been played,
        ("endings", "u4", (LANES, MAX_HANDS)),  # and how each ended.
        ("need", "u4", LANES),  # The most that any of them needs of the dealer.
    ]
    return with_generators(LANES, "u2", fields)


class States(NamedTuple):
    """The automaton. Each `first_` is the number of the first state of a group."""

    table: Array
    """By state and symbol, the next state. The last column is for no card."""
    first_draw: Any
    first_count_check: Any
    first_split: Any
    first_hand_end: Any
    first_settlement: Any
    """These are of the table's own type, which keeps comparisons with states narrow."""
    count_checks: Array
    splits: Array
    hand_ends: Array
    settlements: Array
    """For each state of these four groups, a record of the type named for it above."""
    split_start: Array
    """By plan, new hand and count of hands, the state at which a split hand begins."""
    dealer_start: Array
    """By plan and need, the state that follows the last split hand."""
    split_verdicts: Array
    """By the dealer's ending and a split hand's, the hand's verdict."""
    sum_after: Array
    """By a sum of nets and a verdict, the sum with that verdict's net added."""
    first_sum_column: int
    """The tally's column for a round with a split is this, plus its sum."""
    side_bits: int
    """A result's number is its column of the tally, and then this many bits of side column."""
    lap: int


class FullShoe(NamedTuple):
    """A full shoe. One of `totals` and `cards` is empty."""

    size: int
    reserve: int
    """The cards left at the cut card."""
    most_rounds: int
    """No shoe deals more rounds than this."""
    may_run_out: bool
    totals: Array
    """The running totals, for each symbol but the last."""
    cards: Array
    """The number that stands for no card, and then each card's: its place in `ALL_CARDS`."""
    faces: Array
    """By a card's number, its face: that number in the high byte, and its symbol in the low."""


class TrueCount(NamedTuple):
    """How a running count becomes the count that is acted on. See `Count.level`."""

    scale: int
    """What the tags were multiplied by."""
    per_deck: bool
    half_decks: bool
    rounding: int


class Counting(NamedTuple):
    """A count, if there is one."""

    counts: bool
    initial: int
    for_bets: TrueCount
    for_plays: TrueCount
    lowest: int
    highest: int
    """No round can begin at a count beyond these."""


class TagRises(NamedTuple):
    """Symbols are in order of tag, which goes up by `rises[n]` at the symbol `rises_at[n]`."""

    rises_at: Array
    rises: Array


class SideBets(NamedTuple):
    """All the staked side bets as one, whose *outcome* gives the line of each."""

    staked: bool
    strides: Array
    """The number of an opening is the sum of its cards' numbers, each times its stride.
    These are in the order that one hand's cards and the dealer's are dealt."""
    row_of: Array
    """By opening."""
    outcomes: Array
    """By row and side column, which is what the bets need to know of the dealer's hand.

    There is a column for every value of the side bits. No outcome is `NOT_TALLIED`.
    """


class Program(NamedTuple):
    """All that the kernel is given. It holds no plugin, so any worker can run it."""

    states: States
    shoe: FullShoe
    counting: Counting
    tags: TagRises
    side_bets: SideBets


class Extras(NamedTuple):
    """What only some runs need: a count, side bets, a shoe that may run out or is kept by cards."""

    counting: Counting
    tags: TagRises
    side_bets: SideBets
    cards: Array
    """The shoe's `cards`, once for each lane."""
    trace: Array
    """As far as it has room, it gets a `STEP_RECORD` for each of lane 0's steps."""


class Counters(NamedTuple):
    """Counters, with a row for each count and, within that, each batch. Lanes share the batches."""

    rounds: Array
    """By column."""
    split_hands: Array
    """By verdict."""
    side_bets: Array
    """By outcome."""
    joint: Array
    """Flat, and over all batches: a spare for each lane, then by count, column and outcome."""
