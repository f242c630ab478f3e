"""Laying out an automaton, a shoe and a count as the arrays that the kernel takes."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..analysis.counting import COUNTS, DECK, Count
from ..analysis.solver.model import Policy
from ..analysis.tables.build import Tables
from ..cards import Card
from ..errors import UnsolvableError
from ..hands import BEST_TOTAL
from ..referee import Verdict
from . import kernel
from .kernel import UNROLLED, Program
from .round_automaton import (
    START,
    VOIDED,
    Automaton,
    Closing,
    Dealing,
    MayInsure,
    Playing,
    Result,
    Split,
    SplitHandEnds,
    SplitSettles,
)

MAX_STATES = 400_000
MAX_NETS = 2_000


class Compiled(NamedTuple):
    """A program and the meaning of its tallies. It holds no plugin, so any worker can run it."""

    program: Program
    symbols: list[list[Card]]
    results: list[Verdict | None]
    """For each column of the tally, the verdict if it is for rounds of one hand."""
    nets: list[Fraction | None]
    """For each column, the round's net, unless the column is a spare."""
    verdicts: list[Verdict]
    bets: dict[int, Fraction]
    """By count."""


def _number(numbers: dict[Any, int], key: Hashable) -> int:
    return numbers.setdefault(key, len(numbers))


class _Layout:
    """Every state that can be reached, and what follows each."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.rows: dict[Hashable, list[Hashable]] = {}
        self.results: dict[Hashable, None] = {None: None, VOIDED: None}
        self.escapes: list[Hashable] = []
        self.split_starts: dict[tuple[int, int, int], Hashable] = {}
        self.closings: dict[Hashable, list[Hashable]] = {}
        self.new_hands: dict[tuple[int, int], int] = {}

        kinds = range(len(automaton.value_of))
        queue: list[Any] = [START]
        seen = {START, VOIDED}
        for state in queue:
            if isinstance(state, Dealing | Playing | Closing):
                following = self.rows[state] = [automaton.after(state, kind) for kind in kinds]
            elif isinstance(state, Result):
                self.results[state], following = None, []
            else:
                self.escapes.append(state)
                following = self._leave(state)
            for each in following:
                if each not in seen:
                    seen.add(each)
                    queue.append(each)
            if len(queue) > MAX_STATES:
                raise UnsolvableError(
                    f"A round has over {MAX_STATES:,} states, the kernel's limit."
                )

    def _leave(self, escape: Hashable) -> list[Hashable]:
        """The states that the kernel may come back to from an escape."""
        automaton = self.automaton
        if isinstance(escape, MayInsure):
            return [escape.declined, escape.insured]
        if not isinstance(escape, Split):
            return []
        following: list[Hashable] = []
        if escape.dealer is not None:
            following += [automaton.closing(escape.dealer, need, None) for need in range(3)]
            self.closings[escape.dealer] = following[:]
        players = automaton.tables.players
        for hand in {*escape.hands} - self.new_hands.keys():
            number = _number(self.new_hands, hand)
            for count in range(2, players.most_hands + 1):
                if (node := players.split_start(*hand, count)) >= 0:
                    for start, state in enumerate(automaton.player.state[:, node].tolist()):
                        self.split_starts[start, number, count] = automaton.playing(state, None)
                        following.append(self.split_starts[start, number, count])
        return following


def compile_program(tables: Tables, policy: Policy, count: Count | None) -> Compiled:
    automaton = Automaton(tables, policy, insures=count is not None and count.insure_at is not None)
    layout, players = _Layout(automaton), tables.players
    number = {s: n for n, s in enumerate([*layout.results, *layout.rows, *layout.escapes])}
    symbols = _symbols(tables, count)
    kinds = [tables.holdings.kind_of[cards[0]] for cards in symbols]

    rows = [[*(number[row[kind]] for kind in kinds), number[s]] for s, row in layout.rows.items()]
    # A round that has ended is at the start of the next, and an escape waits to be dealt with.
    rows += [[number[escape]] * len(rows[0]) for escape in layout.escapes]
    table = np.array(
        [rows[0]] * len(layout.results) + rows, np.uint16 if len(number) < 2**16 else np.uint32
    )
    split_start = np.zeros(
        (len(tables.openings), len(layout.new_hands), players.most_hands + 1), np.int32
    )
    for place, state in layout.split_starts.items():
        split_start[place] = number[state]
    closing = np.array([[number[s] for s in row] for row in layout.closings.values()], np.int32)

    settlements = [state.dealer for state in layout.escapes if isinstance(state, SplitSettles)]
    endings = sorted(state.ending for state in layout.escapes if isinstance(state, SplitHandEnds))
    verdicts: dict[Verdict, int] = {}
    fate = np.zeros((len(settlements), len(automaton.player.endings)), np.int32)
    for row, dealer in enumerate(settlements):
        fate[row, endings] = [_number(verdicts, automaton.verdict(e, dealer)) for e in endings]
    split_nets = _split_nets(
        {verdict.net for verdict in verdicts},
        {s.insurance_net for s in settlements},
        players.most_hands,
    )
    amounts = (*(v.net for v in verdicts), *(s.insurance_net for s in settlements))
    scale = math.lcm(*(amount.denominator for amount in amounts))
    if scale * max(map(abs, split_nets), default=0) >= 2**62:
        raise UnsolvableError("The payouts have no common denominator that fits the kernel.")

    dealers = {dealer: place for place, dealer in enumerate(layout.closings)}

    def operands(escape: Any) -> tuple[int, ...]:
        if isinstance(escape, MayInsure):
            choices = number[escape.declined], number[escape.insured]
            return kernel.MAY_INSURE, *choices, tables.game.referee.has_hole_card, 0
        if isinstance(escape, Split):
            hands = (layout.new_hands[hand] for hand in escape.hands)
            return kernel.SPLIT, *hands, dealers.get(escape.dealer, -1), escape.start
        if isinstance(escape, SplitHandEnds):
            return kernel.HAND_ENDS, escape.ending, automaton.need(escape.ending), 0, 0
        row = settlements.index(escape.dealer)
        return kernel.SETTLES, row, int(escape.dealer.insurance_net * scale), 0, 0

    program = Program(
        table=table,
        results=table.dtype.type(len(layout.results)),
        escapes=table.dtype.type(len(table) - len(layout.escapes)),
        escape=np.array([*map(operands, layout.escapes)], np.int64).reshape(-1, 5),
        split_start=split_start,
        closing=closing.reshape(-1, 3),
        fate=fate,
        verdict_net=np.array([int(verdict.net * scale) for verdict in verdicts], np.int64),
        split_nets=np.array([int(net * scale) for net in split_nets], np.int64),
        **_shoe_fields(tables, symbols, count),
    )
    results: list[Any] = [*layout.results]
    return Compiled(
        program,
        symbols,
        [each and each.verdict for each in results] + [None] * len(split_nets),
        [each and Fraction(each.verdict.net + each.insurance_net) for each in results] + split_nets,
        list(verdicts),
        {level: count.bet(level) for level in COUNTS} if count else {0: Fraction(1)},
    )


def _split_nets(hand_nets: set[Any], insurance_nets: set[Any], most_hands: int) -> list[Fraction]:
    sums, found = insurance_nets, set()
    for _ in range(most_hands):
        sums = {total + net for total in sums for net in hand_nets}
        found |= sums
        if len(found) > MAX_NETS:
            raise UnsolvableError(f"A split can net over {MAX_NETS:,} amounts, the kernel's limit.")
    return sorted(map(Fraction, found))


def _symbols(tables: Tables, count: Count | None) -> list[list[Card]]:
    """The sets of cards that neither the rules nor the count tell apart."""
    groups: dict[object, list[Card]] = {}
    for kind, cards in enumerate(tables.holdings.kinds):
        for card in cards:
            groups.setdefault((kind, count and count.tags[card]), []).append(card)
    return list(groups.values())


def _shoe_fields(tables: Tables, symbols: list[list[Card]], count: Count | None) -> dict[str, Any]:
    game = tables.game
    copies, size = Counter(game.cards), len(game.cards)
    totals = np.cumsum([sum(copies[card] for card in cards) for cards in symbols])[:-1]
    padding = max(UNROLLED - len(totals), 0)
    reserve = size - game.cut

    # A round starts with more than the reserve. Could even the lowest such cards all be used?
    most_pips = tables.players.most_hands * (BEST_TOTAL + 10) + tables.dealers.most_pips
    fewest_pips = sum(sorted(card.value for card in game.cards)[: reserve + 1])

    tags = [count.tags[cards[0]] if count else Fraction() for cards in symbols]
    scale = math.lcm(*(tag.denominator for tag in tags))
    final = count.initial(game) + sum(count.tags[card] for card in game.cards) if count else 0
    steps = [after - before for before, after in itertools.pairwise(tags)]
    weights = [*steps, *[0] * padding, -tags[-1], final]
    return {
        "totals": np.array([*totals, *[size] * padding], np.int16),
        "size": size,
        "reserve": reserve,
        "may_run_out": bool(fewest_pips <= most_pips),
        "counts": count is not None,
        "count_weights": np.array([int(weight * scale) for weight in weights], np.int32),
        "count_scale": scale,
        "per_cards": DECK if count and count.true_count else 0,
        "insure_at": (count and count.insure_at) or 0,
    }
