"""Laying out a round's automaton, a shoe and a count as the arrays that the kernel takes."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..amounts import Exact
from ..analysis.charts.chart import Chart
from ..analysis.counting import ROUNDINGS, Count
from ..analysis.jit import Array
from ..analysis.tables.build import Tables, tabulate
from ..analysis.wishes import Function
from ..cards import STANDARD_DECK, Card
from ..referee import VOID, Verdict
from ..variant import Variant
from . import kernel
from .hand_automata import DealerAutomaton, Draw, Need, PlayerAutomaton
from .kernel import Counting, Program, Shoe, SideBets, States, TrueCount
from .numbering import Numbering
from .policies import policy_of
from .round_automaton import (
    CountCheck,
    HandEnd,
    KernelLimitError,
    Result,
    RoundAutomaton,
    Settlement,
    Split,
    Symbol,
    verdict_on,
)

__all__ = ["Column", "Compiled", "KernelLimitError", "compile_game"]

MAX_SUMS = 2_000


class Column(NamedTuple):
    """What a column of the kernel's tally counts."""

    net: Exact
    verdict: Verdict | None
    """Of a round's only hand. The hands of a split are counted apart."""


class Compiled(NamedTuple):
    """A program and the meaning of its tallies."""

    program: Program
    columns: list[Column]
    split_verdicts: list[Verdict]
    symbols: list[list[Card]]
    """The cards that each symbol stands for."""


def compile_game(
    game: Variant,
    strategy: str | Chart | Function,
    count: Count | None = None,
    side_bets: Sequence[str] = (),
) -> Compiled:
    """A program that plays a game, or else an `UnsolvableError`.

    >>> from cardrules import load
    >>> compiled = compile_game(load("blackjack", max_hands=1), "basic")
    >>> sorted({float(column.net) for column in compiled.columns})
    [-2.0, -1.0, 0.0, 1.0, 1.5, 2.0]
    """
    return tabulate(game, lambda tables: _compile(tables, strategy, count))


def _compile(tables: Tables, strategy: str | Chart | Function, count: Count | None) -> Compiled:
    game = tables.game
    tags = {card: count.tags[card] if count else Fraction() for card in set(game.cards)}
    scale = math.lcm(*(tag.denominator for tag in tags.values()))
    members: dict[Symbol, list[Card]] = {}
    for card in sorted(tags, key=lambda card: (tags[card], STANDARD_DECK.index(card))):
        symbol = Symbol(tables.holdings.kind_of[card], int(tags[card] * scale))
        members.setdefault(symbol, []).append(card)

    dealer = DealerAutomaton(tables)
    player = PlayerAutomaton(tables, policy_of(strategy, tables), dealer)
    automaton = RoundAutomaton(player, dealer, list(members), count.insure_at if count else None)
    layout = _Layout(automaton, player.most_hands, side_columns=1)

    table, symbols, symbol_tags = _with_equal_symbols_merged(layout.table, members)
    lap = kernel.OPENING_CARDS if dealer.has_hole_card else kernel.OPENING_CARDS - 1
    most_pips = tables.players.most_hands * 31 + tables.dealers.most_pips
    shoe = _shoe(game, symbols, lap, most_pips)
    if len(shoe.totals):
        table = _padded(table, len(shoe.totals) + 1)
    counting = _counting(game, count, scale, symbol_tags, no_card=table.shape[1] - 1)
    side = SideBets(
        False, np.zeros(4, np.int32), np.zeros(1, np.uint16), np.zeros((1, 1), np.uint16)
    )
    program = Program(layout.states(table, lap), shoe, counting, side)
    return Compiled(program, layout.columns, list(layout.split_verdicts), symbols)


class _Layout:
    """An automaton's states, numbered in the kernel's order, and the columns of the tally."""

    def __init__(self, automaton: RoundAutomaton, most_hands: int, side_columns: int) -> None:
        self._automaton = automaton
        self._most_hands = most_hands
        self._side_bits = (side_columns - 1).bit_length()
        self._groups: dict[type, dict[int, Any]] = {
            group: {} for group in (Result, Draw, CountCheck, Split, HandEnd, Settlement)
        }
        for number, state in enumerate(automaton.states):
            self._groups[type(state)][number] = state

        self.split_verdicts: Numbering[Verdict] = Numbering()
        self._verdict_table = [
            [
                self.split_verdicts.number(verdict_on(hand, dealer))
                for hand in automaton.split_endings
            ]
            for dealer in automaton.dealer_endings
        ]
        self._sums = self._split_sums()

        # Each state's number in the kernel, by its number in the automaton.
        self._number = np.zeros(len(automaton.states), np.int64)
        single_hands = Numbering([Column(0, None), Column(0, VOID)])
        for number, result in self._groups[Result].items():
            column = single_hands.number(Column(result.net, result.verdict))
            self._number[number] = (column << self._side_bits) + result.side_column
        self._first_sum_column = len(single_hands)
        self.columns = [*single_hands, *(Column(net, None) for net in self._sums)]

        self._first: dict[type, int] = {}
        total = len(self.columns) << self._side_bits
        for group in (Draw, CountCheck, Split, HandEnd, Settlement):
            members = list(self._groups[group])
            self._first[group] = total
            self._number[members] = np.arange(total, total + len(members))
            total += len(members)
        self.table = self._table(total)

    def _split_sums(self) -> Numbering[Exact]:
        """All that insurance and any number of split hands can net."""
        nets = {verdict.net for verdict in self.split_verdicts}
        latest = {each.insurance_net for each in self._groups[Settlement].values()}
        sums = set(latest)
        for _ in range(self._most_hands):
            latest = {total + net for total in latest for net in nets} - sums
            sums |= latest
            if len(sums) > MAX_SUMS:
                raise KernelLimitError(
                    f"A split can net over {MAX_SUMS:,} amounts, the kernel's limit."
                )
        return Numbering(sorted(sums))

    def _table(self, state_count: int) -> Array:
        draws = self._number[[draw.after for draw in self._groups[Draw].values()]]
        # A state stays as it is, unless it takes a card and gets one.
        table = np.repeat(np.arange(state_count)[:, None], draws.shape[1] + 1, axis=1)
        table[self._first[Draw] : self._first[CountCheck], :-1] = draws
        table[: self._first[Draw]] = table[self._number[self._automaton.start]]
        return table.astype(np.uint16 if state_count < 2**16 else np.uint32)

    def states(self, table: Array, lap: int) -> States:
        automaton = self._automaton
        number = self._number
        count_checks = np.array(list(self._groups[CountCheck].values()), kernel.COUNT_CHECK)
        for field in ("below", "at_or_above"):
            count_checks[field] = number[count_checks[field]]
        settlements = [
            (each.dealer, self._sums.number(each.insurance_net), each.side_column)
            for each in self._groups[Settlement].values()
        ]
        shape = (len(automaton.situations), len(automaton.new_hands), self._most_hands + 1)
        split_start = np.full(shape, number[automaton.void], np.uint32)
        for place, state in automaton.split_start.items():
            split_start[place] = number[state]
        dealer_start = number[np.array(automaton.dealer_start, int).reshape(-1, len(Need))]

        # A sum that is not listed would take one hand too many.
        sum_number = {total: place for place, total in enumerate(self._sums)}
        sum_after = [
            [sum_number.get(total + verdict.net, 0) for verdict in self.split_verdicts]
            for total in self._sums
        ]
        return States(
            table=table,
            first_draw=table.dtype.type(self._first[Draw]),
            first_count_check=table.dtype.type(self._first[CountCheck]),
            first_split=table.dtype.type(self._first[Split]),
            first_hand_end=table.dtype.type(self._first[HandEnd]),
            first_settlement=table.dtype.type(self._first[Settlement]),
            count_checks=count_checks,
            splits=np.array(list(self._groups[Split].values()), kernel.SPLIT),
            hand_ends=np.array(list(self._groups[HandEnd].values()), kernel.HAND_END),
            settlements=np.array(settlements, kernel.SETTLEMENT),
            split_start=split_start,
            dealer_start=dealer_start.astype(np.uint32),
            split_verdicts=np.array(self._verdict_table, np.uint32, ndmin=2),
            sum_after=np.array(sum_after, np.uint32, ndmin=2),
            first_sum_column=self._first_sum_column,
            side_bits=self._side_bits,
            lap=lap,
        )


def _with_equal_symbols_merged(
    table: Array, members: dict[Symbol, list[Card]]
) -> tuple[Array, list[list[Card]], list[int]]:
    """The table, the symbols' cards and their tags. A strategy may not use all that rules tell."""
    groups: dict[tuple[int, bytes], list[int]] = {}
    for place, symbol in enumerate(members):
        groups.setdefault((symbol.tag, table[:, place].tobytes()), []).append(place)
    cards = list(members.values())
    symbols = [[card for place in group for card in cards[place]] for group in groups.values()]
    kept = [group[0] for group in groups.values()]
    return table.take([*kept, -1], axis=1), symbols, [tag for tag, _ in groups]


def _padded(table: Array, symbol_count: int) -> Array:
    """The table with columns for symbols that stand for no card at all."""
    padding = symbol_count + 1 - table.shape[1]
    return np.pad(table, ((0, 0), (0, padding)), mode="edge")


def _shoe(game: Variant, symbols: list[list[Card]], lap: int, most_pips: int) -> Shoe:
    size = len(game.cards)
    reserve = size - game.cut
    # A round starts with more than the reserve. Could even the lowest such cards all be used?
    may_run_out = sum(sorted(card.value for card in game.cards)[: reserve + 1]) <= most_pips

    symbol_of = {card: symbol for symbol, members in enumerate(symbols) for card in members}
    no_card = len(symbols)
    cards = np.array([no_card, *(symbol_of[card] for card in game.cards)], np.uint8)
    copies = np.bincount(cards[1:], minlength=kernel.UNROLLED_TOTALS + 1)
    totals = copies.cumsum()[:-1].astype(np.int16)
    if len(totals) > kernel.MAX_TOTALS:
        totals = totals[:0]
    else:
        cards = cards[:0]
    most_rounds = max(math.ceil(game.cut / lap), 1)
    return Shoe(size, reserve, most_rounds, may_run_out, totals, cards)


def _counting(
    game: Variant, count: Count | None, scale: int, tags: list[int], no_card: int
) -> Counting:
    """The count, given each symbol's tag and the symbol of no card, whose tag is 0."""
    tags = [0, *tags, *[0] * (no_card + 1 - len(tags))]
    rises = np.array([after - before for before, after in itertools.pairwise(tags)], np.int16)
    rises_at = np.flatnonzero(rises).astype(np.int16)
    if count is None:
        unused = TrueCount(1, False, False, 0)
        return Counting(False, 0, rises_at, rises[rises_at], unused, unused)
    return Counting(
        counts=True,
        initial=int(count.initial(game) * scale),
        rises_at=rises_at,
        rises=rises[rises_at],
        for_bets=_true_count(count, scale),
        for_plays=_true_count(count.for_plays, scale),
    )


def _true_count(count: Count, scale: int) -> TrueCount:
    return TrueCount(scale, count.true_count, count.half_decks, ROUNDINGS.index(count.rounding))
