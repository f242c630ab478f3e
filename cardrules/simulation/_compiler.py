"""From a game, a strategy, a count and side bets to the program that a kernel runs."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from .._cards import ALL_CARDS, Card
from .._numeric.jit import JIT_DISABLED
from .._numeric.numbering import Numbering
from .._strategy.by_count import Bands, bands_of
from .._strategy.by_solver import BasicStrategy
from .._strategy.protocol import Strategy
from .._tables import Tables, tabulate
from .._variant import Variant
from ..amounts import Exact
from ..analysis._counting import ROUNDINGS, Count
from ..deal import Raise
from ._chunks import CompiledHand
from ._counters import BATCHES, require_few_counters
from ._hand_automata import DealerAutomaton, KernelLimitError, PlayerAutomaton
from ._kernel_layout import KernelLayout
from ._kernel_records import (
    MAX_TOTALS,
    UNROLLED_TOTALS,
    Counting,
    FullShoe,
    Program,
    TagRises,
    TrueCount,
)
from ._round_automaton import RoundAutomaton, Symbol
from ._seating import ALONE, Seating, Stake
from ._staked_bets import StakedBets
from ._table.chunks import CompiledTable
from ._table.compiler import compile_table

Compiled = CompiledHand | CompiledTable
"""A program for one of the two kernels."""


def program_for(
    game: Variant,
    strategy: Strategy,
    count: Count | None,
    stakes: Sequence[Stake],
    seating: Seating,
    tables: Tables | None,
) -> Compiled:
    """As `compile_game`, from any `tables` at hand.

    They may be those of the game with another cut card, since nothing in them turns on that. A
    function, or a side bet on the dealer's hand, may read more than they carry.
    """
    reads_dealer = any("dealer" in game.side_bets[stake.name].arguments for stake in stakes)
    if tables is None or strategy.code is not None or reads_dealer:
        return compile_game(game, strategy, count, stakes, seating)
    return compile_tables(tables, strategy, count, stakes, seating, cut=game.cut)


def compile_game(
    game: Variant,
    strategy: Strategy,
    count: Count | None = None,
    stakes: Sequence[Stake] = (),
    seating: Seating = ALONE,
) -> Compiled:
    """A program that plays a game, or else an `UnsolvableError`."""
    return tabulate(game, lambda tables: compile_tables(tables, strategy, count, stakes, seating))


def compile_tables(
    tables: Tables,
    strategy: Strategy,
    count: Count | None,
    stakes: Sequence[Stake],
    seating: Seating = ALONE,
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
    staked = StakedBets(tables, stakes)
    tags = {card: count.tags[card] if count else Fraction() for card in tables.classes.cards}
    scale = math.lcm(*(tag.denominator for tag in tags.values()))
    symbol_of = {
        card: Symbol(tables.classes.class_of[card], int(tags[card] * scale))
        for card in sorted(tags, key=tags.__getitem__)
    }
    counting = _counting(game, cut, count, scale)
    insure_at = count.insurance_threshold if count else None

    if _fits_one_automaton(game, seating, bands, stakes):
        return _compile_hand(tables, bands, staked, symbol_of, counting, insure_at, cut)
    plays_the_chart = isinstance(strategy, BasicStrategy) and not bands.indices
    others = bands
    if seating.other_players and not plays_the_chart:
        others = bands_of(BasicStrategy(), None, tables)
    return compile_table(
        tables,
        seating,
        bands,
        others,
        staked=staked,
        symbol_of=symbol_of,
        counting=counting,
        insure_at=insure_at,
        cut=cut,
    )


def _fits_one_automaton(
    game: Variant, seating: Seating, bands: Bands, stakes: Sequence[Stake]
) -> bool:
    """It plays one hand, begins each round with a card, and has the dealer ignore the count."""
    deal = game.referee.deal
    may_begin_by_count = bool(bands.indices) and isinstance(deal.steps[0], Raise)
    dealer_ignores_count = all(stake.is_always_followed for stake in stakes)
    return seating.seats * deal.hands == 1 and dealer_ignores_count and not may_begin_by_count


def _compile_hand(
    tables: Tables,
    bands: Bands,
    staked: StakedBets,
    symbol_of: dict[Card, Symbol],
    counting: Counting,
    insure_at: Exact | None,
    cut: int,
) -> CompiledHand:
    deal = tables.game.referee.deal
    symbols = Numbering(symbol_of.values())
    dealer = DealerAutomaton(tables, staked.side_column, staked.need)
    player = PlayerAutomaton(tables, bands, dealer)
    automaton = RoundAutomaton(deal, player, dealer, list(symbols), insure_at)
    layout = KernelLayout(automaton, tables.players.most_hands, staked.side_bits)

    # The kernel's symbols: the strategy may tell fewer cards apart than the rules do.
    columns = [column.tobytes() for column in layout.table.T]
    groups: dict[object, list[Card]] = {}
    for card, symbol in symbol_of.items():
        key = (columns[symbols.number(symbol)], symbol.tag)
        groups.setdefault(key, []).append(card)
    members = list(groups.values())
    examples = [cards[0] for cards in members]

    lap = deal.seat_cards + 1 + dealer.has_hole_card
    shoe = _shoe(tables, members, lap, cut, by_cards=staked.look_at_cards)
    no_card = max(len(members), len(shoe.totals) + 1)
    kept = [symbols.number(symbol_of[card]) for card in examples]
    table = layout.table.take(_padded(kept, -1, no_card), axis=1)
    symbol_tags = _padded([symbol_of[card].tag for card in examples], 0, no_card)
    rises = np.diff(symbol_tags, prepend=0).astype(np.int16)
    rises_at = np.flatnonzero(rises).astype(np.int16)
    program = Program(
        states=layout.states(table, lap),
        shoe=shoe,
        counting=counting,
        tags=TagRises(rises_at, rises[rises_at]),
        side_bets=staked.for_kernel,
    )
    compiled = CompiledHand(
        program=program,
        columns=layout.columns,
        split_verdicts=list(layout.split_verdicts),
        side_bets=staked.lines,
        symbols=members,
        unused_plays=bands.unused_plays,
    )
    in_a_batch = len(layout.columns) + len(layout.split_verdicts) + compiled.outcomes
    require_few_counters(counting, BATCHES * in_a_batch + len(layout.columns) * compiled.outcomes)
    return compiled


def _padded(by_symbol: list[int], for_no_card: int, no_card: int) -> list[int]:
    """The list, up to the symbol of no card. Any symbols on the way to it are never drawn."""
    return by_symbol + [for_no_card] * (no_card + 1 - len(by_symbol))


def _most_pips(tables: Tables) -> int:
    """No fewer than the values of a round's cards can add up to while it still needs one."""
    players = tables.players
    top_value = int(tables.classes.value.max())
    draws = players.target.max(axis=1) >= 0
    in_hand = int((players.hands.hard_total + draws * top_value).max())
    # No hand discards more than it can hold.
    discards = any(house.action.discards for house in players.house_moves.values())
    discarded = discards * in_hand * max(each.actions_taken for each in players.situations)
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

    number_of = {card: number for number, card in enumerate(ALL_CARDS)}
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


def _counting(game: Variant, cut: int, count: Count | None, scale: int) -> Counting:
    """The count, for tags that are multiplied by `scale`."""
    if count is None:
        unused = TrueCount(1, False, False, 0)
        return Counting(False, 0, unused, unused, 0, 0)
    # A round begins only while the cut card has not come out.
    lowest, highest = count.extremes(game, least_unseen=len(game.cards) - cut + 1)
    return Counting(
        counts=True,
        initial=int(count.initial(game) * scale),
        for_bets=_true_count(count, scale),
        for_plays=_true_count(count.for_plays, scale),
        lowest=lowest,
        highest=highest,
    )


def _true_count(count: Count, scale: int) -> TrueCount:
    return TrueCount(scale, count.true_count, count.half_decks, ROUNDINGS.index(count.rounding))
