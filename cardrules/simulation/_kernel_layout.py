"""Laying out a round's automaton as the arrays that the kernel takes.

The kernel adds no money. It counts rounds by *column*, and each column stands for an exact net. A
round of one hand has a column for each verdict and net. A round with a split has one for each *sum*
that its hands and insurance can come to, which the kernel looks up a verdict at a time.
"""

from typing import Any, NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._referee import VOID, Verdict
from ..amounts import Exact
from ._hand_automata import Draw, KernelLimitError
from ._kernel_records import (
    COUNT_CHECK_RECORD,
    HAND_END_RECORD,
    SETTLEMENT_RECORD,
    SPLIT_RECORD,
    States,
)
from ._round_automaton import (
    CountCheck,
    HandEnd,
    RoundAutomaton,
    Split,
    SplitSettlement,
    Terminal,
    require_few_states,
    verdict_on,
)

MAX_SUMS = 2_000
NARROW_STATES = 2**16
"""With fewer states than this, the table takes half the room."""


class TallyColumn(NamedTuple):
    """What a column of the kernel's tally counts."""

    net: Exact
    verdict: Verdict | None
    """Of a round's only hand. The hands of a split are counted apart."""


class KernelLayout:
    """An automaton's states, numbered in the kernel's order, and the columns of the tally."""

    def __init__(self, automaton: RoundAutomaton, most_hands: int, side_bits: int) -> None:
        self._automaton = automaton
        self._most_hands = most_hands
        self._side_bits = side_bits
        self._groups: dict[type, dict[int, Any]] = {
            group: {} for group in (Terminal, Draw, CountCheck, Split, HandEnd, SplitSettlement)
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
        single_hands = Numbering([TallyColumn(0, None), TallyColumn(0, VOID)])
        for number, result in self._groups[Terminal].items():
            column = single_hands.number(TallyColumn(result.net, result.verdict))
            self._number[number] = (column << self._side_bits) + result.side_column
        self._first_sum_column = len(single_hands)
        self.columns = [*single_hands, *(TallyColumn(net, None) for net in self._sums)]

        self._first: dict[type, int] = {}
        total = len(self.columns) << self._side_bits
        for group in (Draw, CountCheck, Split, HandEnd, SplitSettlement):
            members = list(self._groups[group])
            self._first[group] = total
            self._number[members] = np.arange(total, total + len(members))
            total += len(members)
        require_few_states(total)
        self.table = self._table(total)

    def _split_sums(self) -> Numbering[Exact]:
        """All that insurance and any number of split hands can net."""
        nets = {verdict.net for verdict in self.split_verdicts}
        latest = {each.insurance_net for each in self._groups[SplitSettlement].values()}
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
        return table.astype(np.uint16 if state_count < NARROW_STATES else np.uint32)

    def states(self, table: Array, lap: int) -> States:
        automaton = self._automaton
        number = self._number
        count_checks = np.array(list(self._groups[CountCheck].values()), COUNT_CHECK_RECORD)
        for field in ("below", "at_or_above"):
            count_checks[field] = number[count_checks[field]]
        settlements = [
            (each.dealer, self._sums.number(each.insurance_net), each.side_column)
            for each in self._groups[SplitSettlement].values()
        ]
        plans = automaton.plans
        new_hands = len(plans[0].starts) // (self._most_hands + 1) if plans else 0
        split_start = number[np.array([plan.starts for plan in plans], int)]
        split_start = split_start.reshape(len(plans), new_hands, self._most_hands + 1)
        dealer_start = number[np.array([plan.dealer_starts for plan in plans], int, ndmin=2)]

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
            first_settlement=table.dtype.type(self._first[SplitSettlement]),
            count_checks=count_checks,
            splits=np.array(list(self._groups[Split].values()), SPLIT_RECORD),
            hand_ends=np.array(list(self._groups[HandEnd].values()), HAND_END_RECORD),
            settlements=np.array(settlements, SETTLEMENT_RECORD),
            split_start=split_start.astype(np.uint32),
            dealer_start=dealer_start.astype(np.uint32),
            split_verdicts=np.array(self._verdict_table, np.uint32, ndmin=2),
            sum_after=np.array(sum_after, np.uint32, ndmin=2),
            first_sum_column=self._first_sum_column,
            side_bits=self._side_bits,
            lap=lap,
        )
