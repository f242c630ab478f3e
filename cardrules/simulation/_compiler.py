"""From a game, a strategy, a count and side bets to the program that the kernel runs."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .._cards import STANDARD_DECK, Card
from .._numeric.jit import JIT_DISABLED
from .._numeric.numbering import Numbering
from .._referee import Verdict
from .._strategy.by_count import bands_of
from .._strategy.charts.indices import IndexPlay
from .._strategy.protocol import Strategy
from .._tables import Tables, tabulate
from .._variant import Variant
from ..analysis._counting import ROUNDINGS, Count
from ._hand_automata import DealerAutomaton, PlayerAutomaton
from ._kernel_layout import KernelLayout, TallyColumn
from ._kernel_records import (
    MAX_TOTALS,
    OPENING_CARDS,
    UNROLLED_TOTALS,
    Counting,
    FullShoe,
    Program,
    TrueCount,
)
from ._round_automaton import KernelLimitError, RoundAutomaton, Symbol
from ._staked_bets import SideLines, StakedBets

BATCHES = 64
"""The most that one chunk has."""
MAX_COUNTERS = 2**29


class Compiled(NamedTuple):
    """A program and the meaning of its tallies."""

    program: Program
    columns: list[TallyColumn]
    split_verdicts: list[Verdict]
    side_bets: list[SideLines]
    symbols: list[list[Card]]
    """The cards that each symbol stands for."""
    unused_plays: list[IndexPlay]
    """The count's index plays for decisions that the game does not have."""

    @property
    def outcomes(self) -> int:
        """How many the side bets have together, with the spare."""
        return int(self.program.side_bets.outcomes.max()) + 1


def program_for(
    game: Variant,
    strategy: Strategy,
    count: Count | None,
    side_bets: Sequence[str],
    tables: Tables | None,
) -> Compiled:
    """As `compile_game`, from any `tables` at hand.

    They may be those of the game with another cut card, since nothing in them turns on that. A
    function, or a side bet on the dealer's hand, may read more than they carry.
    """
    reads_dealer = any("dealer" in game.side_bets[name].arguments for name in side_bets)
    if tables is None or strategy.code is not None or reads_dealer:
        return compile_game(game, strategy, count, side_bets)
    return compile_tables(tables, strategy, count, side_bets, cut=game.cut)


def compile_game(
    game: Variant,
    strategy: Strategy,
    count: Count | None = None,
    side_bets: Sequence[str] = (),
) -> Compiled:
    """A program that plays a game, or else an `UnsolvableError`."""
    return tabulate(game, lambda tables: compile_tables(tables, strategy, count, side_bets))


def compile_tables(
    tables: Tables,
    strategy: Strategy,
    count: Count | None,
    side_bets: Sequence[str],
    cut: int | None = None,
) -> Compiled:
    """Call this inside `tabulate`, since a strategy may read more than the tables carry.

    `cut` is the place of the cut card, if it is not the tables' own game's.
    """
    if JIT_DISABLED:
        raise KernelLimitError("NUMBA_DISABLE_JIT is set, so the kernel cannot be compiled.")
    game = tables.game
    cut = cut or game.cut
    bands = bands_of(strategy, count.plays_by_threshold if count else None, tables)
    staked = StakedBets(tables, side_bets)
    tags = {card: count.tags[card] if count else Fraction() for card in tables.classes.cards}
    scale = math.lcm(*(tag.denominator for tag in tags.values()))
    symbol_of = {
        card: Symbol(tables.classes.class_of[card], int(tags[card] * scale))
        for card in sorted(tags, key=tags.__getitem__)
    }
    symbols = Numbering(symbol_of.values())

    dealer = DealerAutomaton(tables, staked.side_column, staked.need)
    player = PlayerAutomaton(tables, bands, dealer)
    insure_at = count.insurance_threshold if count else None
    automaton = RoundAutomaton(player, dealer, list(symbols), insure_at)
    layout = KernelLayout(automaton, tables.players.most_hands, staked.side_bits)

    # The kernel's symbols: the strategy may tell fewer cards apart than the rules do.
    columns = [column.tobytes() for column in layout.table.T]
    groups: dict[object, list[Card]] = {}
    for card, symbol in symbol_of.items():
        key = (columns[symbols.number(symbol)], symbol.tag)
        groups.setdefault(key, []).append(card)
    members = list(groups.values())
    examples = [cards[0] for cards in members]

    lap = OPENING_CARDS if dealer.has_hole_card else OPENING_CARDS - 1
    shoe = _shoe(tables, members, lap, cut, by_cards=staked.look_at_cards)
    no_card = max(len(members), len(shoe.totals) + 1)
    kept = [symbols.number(symbol_of[card]) for card in examples]
    table = layout.table.take(_padded(kept, -1, no_card), axis=1)
    symbol_tags = _padded([symbol_of[card].tag for card in examples], 0, no_card)
    program = Program(
        states=layout.states(table, lap),
        shoe=shoe,
        counting=_counting(game, cut, count, scale, symbol_tags),
        side_bets=staked.for_kernel,
    )
    compiled = Compiled(
        program=program,
        columns=layout.columns,
        split_verdicts=list(layout.split_verdicts),
        side_bets=staked.lines,
        symbols=members,
        unused_plays=bands.unused_plays,
    )
    _require_few_counters(compiled)
    return compiled


def _require_few_counters(compiled: Compiled) -> None:
    counting = compiled.program.counting
    columns = len(compiled.columns)
    in_a_batch = columns + len(compiled.split_verdicts) + compiled.outcomes
    at_a_count = BATCHES * in_a_batch + columns * compiled.outcomes
    if (counting.highest - counting.lowest + 1) * at_a_count > MAX_COUNTERS:
        raise KernelLimitError(
            f"The count can run from {counting.lowest:,} to {counting.highest:,}, so its results "
            f"need over {MAX_COUNTERS:,} counters, the kernel's limit."
        )


def _padded(by_symbol: list[int], for_no_card: int, no_card: int) -> list[int]:
    """The list, up to the symbol of no card. Any symbols on the way to it are never drawn."""
    return by_symbol + [for_no_card] * (no_card + 1 - len(by_symbol))


def _most_pips(tables: Tables) -> int:
    """No fewer than the values of a round's cards can add up to while it still needs one."""
    players = tables.players
    top_value = int(tables.classes.value.max())
    draws = players.target.max(axis=1) >= 0
    in_hand = int((players.hands.hard_total + draws * top_value).max())
    discarded: int = 2 * top_value * max(players.situations.facts("redrawn"))
    return players.most_hands * (in_hand + discarded) + tables.dealers.most_pips


def _shoe(
    tables: Tables, symbols: list[list[Card]], lap: int, cut: int, *, by_cards: bool
) -> FullShoe:
    game = tables.game
    size = len(game.cards)
    reserve = size - cut
    # A round starts with more than the reserve. Could even the lowest such cards all be used?
    lowest = sorted(card.value for card in game.cards)[: reserve + 1]
    may_run_out = sum(lowest) <= _most_pips(tables)

    number_of = {card: number for number, card in enumerate(STANDARD_DECK)}
    no_card = len(number_of)
    cards = np.array([no_card, *(number_of[card] for card in game.cards)], np.uint8)
    symbol_of = np.full(no_card + 1, len(symbols))
    for symbol, members in enumerate(symbols):
        symbol_of[[number_of[card] for card in members]] = symbol
    faces = (np.arange(no_card + 1) << 8 | symbol_of).astype(np.uint16)
    copies = np.bincount(symbol_of[cards[1:]], minlength=UNROLLED_TOTALS + 1)
    totals = copies.cumsum()[:-1].astype(np.int16)
    if by_cards or len(totals) > MAX_TOTALS:
        totals = totals[:0]
    else:
        cards = cards[:0]
    most_rounds = max(math.ceil(cut / lap), 1)
    return FullShoe(size, reserve, most_rounds, may_run_out, totals, cards, faces)


def _counting(
    game: Variant, cut: int, count: Count | None, scale: int, tags: list[int]
) -> Counting:
    """The count, given each symbol's tag times `scale`."""
    rises = np.diff(tags, prepend=0).astype(np.int16)
    rises_at = np.flatnonzero(rises).astype(np.int16)
    if count is None:
        unused = TrueCount(1, False, False, 0)
        return Counting(False, 0, rises_at, rises[rises_at], unused, unused, 0, 0)
    # A round begins only while the cut card has not come out.
    lowest, highest = count.extremes(game, least_unseen=len(game.cards) - cut + 1)
    return Counting(
        counts=True,
        initial=int(count.initial(game) * scale),
        rises_at=rises_at,
        rises=rises[rises_at],
        for_bets=_true_count(count, scale),
        for_plays=_true_count(count.for_plays, scale),
        lowest=lowest,
        highest=highest,
    )


def _true_count(count: Count, scale: int) -> TrueCount:
    return TrueCount(scale, count.true_count, count.half_decks, ROUNDINGS.index(count.rounding))
