"""A side bet as arrays, which both its exact price and the compiled simulator use.

A side bet's arguments have two sides: the seat's first two cards, and a `DealerCase`. For one
dealer case, the bet's line for every two cards is called an *answer*. Both sides are grouped by
what the function reads (see `cases`), so it is called once for each pair of groups. Every case is
covered, so the table is proved and not sampled.

The dealer's finished hand is known only by its up-cards and values. A function may still loop over
its cards. It is then tried on every order of them, and every rank if it reads ranks, and is refused
if any two give different answers.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...cards import STANDARD_DECK, Card, format_cards
from ...errors import PluginError, UnsolvableError
from ...hands import Hand
from ...hooks import Upcards
from ...side_bets import SideBet
from ..jit import Array
from ..tables import Tables
from .cases import Cases
from .dealer_cases import DealerCase, Facts, FinishedHands, all_upcards, naturals_possible

MAX_CALLS = 8_000_000
"""Enough for a bet on the ranks and suits of four cards."""
MAX_DEALER_HANDS = 600_000

LOSS = 0
_FAULT = -1
"""In place of a line, where the function failed on cards that the shoe may not have."""


class SideBetTable(NamedTuple):
    """The number of a bet's line is `lines[row[first, second, upcard, second upcard], column]`.

    Cards are numbered by their place in `STANDARD_DECK`, and an axis of `row` has length 1 if its
    card never matters. For a bet that takes `dealer`, the column is `column[node]`, for the final
    node of the dealer's graph. For another that takes `dealer_natural` it is 1 on a natural, and
    otherwise it is 0.
    """

    bet: SideBet
    row: Array
    lines: Array
    column: Array | None

    @property
    def names(self) -> tuple[str | None, ...]:
        """By line number. The first is the loss."""
        return (None, *self.bet.pays)

    @property
    def nets(self) -> tuple[Fraction, ...]:
        """By line number, what a stake of 1 wins."""
        return tuple(map(self.bet.net, self.names))

    def tells_apart(self, cards: Iterable[Card]) -> bool:
        """Whether some of these cards can win other lines than the rest."""
        places = [STANDARD_DECK.index(card) for card in cards]
        return any(
            np.ptp(self.row.take(places, axis), axis).any()
            for axis, length in enumerate(self.row.shape)
            if length > 1
        )


def tabulate_side_bet(bet: SideBet, tables: Tables) -> SideBetTable:
    """Ask a side bet about all the cards that a game can deal.

    >>> from cardrules import house_rule, load, solve
    >>> game = load("blackjack").with_rules(house_rule("perfect-pairs"))
    >>> table = tabulate_side_bet(game.side_bets["perfect-pairs"], solve(game).tables)
    >>> table.row.shape, table.names[table.lines[table.row[0, 0, 0, 0], 0]]
    ((52, 52, 1, 1), 'pair of one suit')
    """
    answers = _Answers(bet, tables)
    column = None
    if "dealer" in bet.arguments:
        answer, column = _by_finished_hand(answers, tables)
    else:
        answer = _by_first_cards(answers, tables)
    row, lines = _compressed(answers.lines(), answer, tables)

    # A card that the shoe lacks is never looked up, so any other may stand in for it.
    place_of = {card: place for place, card in enumerate(tables.classes.cards)}
    places = [place_of.get(card, 0) for card in STANDARD_DECK]
    for axis, length in enumerate(row.shape):
        if length > 1:
            row = row.take(places, axis)
    return SideBetTable(bet, row.astype(np.int32), lines, column)


class _Answers:
    """Calls a bet's function, and numbers its distinct answers."""

    def __init__(self, bet: SideBet, tables: Tables) -> None:
        self.bet = bet
        self._fault: PluginError | None = None
        self._copies = tables.classes.copies
        self._line_numbers = {line: number for number, line in enumerate((None, *bet.pays))}
        hands = [tables.game.new_hand]
        if "hand" in bet.arguments:
            for _ in range(2):
                hands = [hand.with_card(card) for hand in hands for card in tables.classes.cards]
        self._every_hand = hands
        self._hands = Cases([(hand,) for hand in hands], complete=True)
        self._numbers: dict[tuple[int, ...], int] = {}
        """The answers so far, each as a line for every group of hands that there then was."""
        self._distinct: dict[bytes, int] = {}

    def of(self, cases: list[DealerCase], *, complete: bool) -> tuple[Array, Cases]:
        """The number of each case's answer, and the cases as they came to be grouped."""
        grouped = Cases(cases, complete=complete)

        def answer(upcards: Upcards, dealer_natural: bool, dealer: Hand) -> int:
            if len(grouped) * len(self._hands) > MAX_CALLS:
                raise UnsolvableError(
                    f"The side bet {self.bet.name} tells more than {MAX_CALLS:,} cases apart, the "
                    "solver's limit. Have it read `values` or `total` in place of some cards."
                )
            return self._answer(upcards, dealer_natural, dealer)

        numbers = np.array(grouped.answers(answer))
        return numbers[grouped.group], grouped

    def _answer(self, upcards: Upcards, dealer_natural: bool, dealer: Hand) -> int:
        line_numbers = self._line_numbers
        line_of = self.bet.line

        def line(hand: Hand) -> int:
            try:
                name = line_of(
                    hand=hand, upcards=upcards, dealer_natural=dealer_natural, dealer=dealer
                )
            except PluginError as error:
                return self._put_off(error, hand, upcards)
            return line_numbers[name]

        lines = tuple(self._hands.answers(line))
        if lines not in self._numbers:
            by_hand = np.array(lines, np.int16)[self._hands.group].tobytes()
            self._numbers[lines] = self._distinct.setdefault(by_hand, len(self._distinct))
        return self._numbers[lines]

    def _put_off(self, error: PluginError, hand: Hand, upcards: Upcards) -> int:
        """A pay table for one deck needs no line for two of one card, so that may be no fault."""
        if self._can_deal(hand, upcards):
            raise error
        self._fault = self._fault or error
        return _FAULT

    def _can_deal(self, hand: Hand, upcards: Upcards) -> bool:
        return Counter((*hand.cards, *upcards)) <= self._copies

    def require_no_fault(self, upcards: Upcards, answers: Array) -> None:
        """Raise a failure that was put off, if it stands for cards that the shoe does have."""
        if self._fault:
            by_answer = list(self._distinct)
            for answer in np.unique(answers[answers >= 0]).tolist():
                failed = np.flatnonzero(np.frombuffer(by_answer[answer], np.int16) == _FAULT)
                if any(self._can_deal(self._every_hand[hand], upcards) for hand in failed):
                    raise self._fault

    def lines(self) -> Array:
        """By answer and hand."""
        lines = np.stack([np.frombuffer(answer, np.int16) for answer in self._distinct])
        lines[lines == _FAULT] = LOSS
        return lines


def _by_first_cards(answers: _Answers, tables: Tables) -> Array:
    """For a bet that does not take `dealer`: the answer, by up-cards and column."""
    arguments = answers.bet.arguments
    shown = all_upcards(tables) if "upcards" in arguments else [()]
    cases = []
    for upcards in shown:
        if "dealer_natural" in arguments:
            # What cannot happen is never asked. The other case fills its column.
            possible = naturals_possible(tables, upcards) or [False]
            cases += [DealerCase(upcards, possible[0]), DealerCase(upcards, possible[-1])]
        else:
            cases.append(DealerCase(upcards, False))
    answer = answers.of(cases, complete=True)[0].reshape(len(shown), -1)
    for upcards, found in zip(shown, answer, strict=True):
        answers.require_no_fault(upcards, found)
    return answer


def _by_finished_hand(answers: _Answers, tables: Tables) -> tuple[Array, Array]:
    """For a bet that takes `dealer`: the answer by up-cards and column, and each node's column."""
    finished = FinishedHands(tables)
    facts = Facts()
    while True:
        examples, example_of = _upcards_told_apart(tables, facts)
        answer, needed = _by_ending(answers, finished, examples, facts, tables)
        if needed == facts:
            break
        facts = needed
    for upcards, example in zip(all_upcards(tables), example_of, strict=True):
        answers.require_no_fault(upcards, answer[example])

    # The examples of one up-card index share their endings. Endings for which they give the same
    # answers, in the same order, share a column, even with those of another up-card index.
    columns: dict[tuple[int, ...], int] = {}
    column_of = np.zeros(len(finished.up), np.int32)
    position = np.zeros(len(examples), np.intp)
    for up in np.unique(finished.up):
        endings = np.flatnonzero(finished.up == up)
        sharing = np.flatnonzero(answer[:, endings[0]] >= 0)
        position[sharing] = np.arange(len(sharing))
        for ending, found in zip(endings, answer[sharing][:, endings].T.tolist(), strict=True):
            column_of[ending] = columns.setdefault(tuple(found), len(columns))
    by_position = np.zeros((position.max() + 1, len(columns)), np.intp)
    for found, column in columns.items():
        by_position[: len(found), column] = found
    return by_position[position[example_of]], column_of[finished.ending]


def _upcards_told_apart(tables: Tables, facts: Facts) -> tuple[list[Upcards], list[int]]:
    """Up-cards that differ in some facts or to the tables, and which stands for every other."""
    numbers: dict[Hashable, int] = {}
    examples: list[Upcards] = []
    example_of = []
    for upcards in all_upcards(tables):
        key = (
            *[tables.classes.upcard_tokens[tables.classes.class_of[card]] for card in upcards],
            *[getattr(upcards[place], fact) for place, fact in facts.shown],
        )
        if key not in numbers:
            numbers[key] = len(examples)
            examples.append(upcards)
        example_of.append(numbers[key])
    return examples, example_of


def _by_ending(
    answers: _Answers, finished: FinishedHands, shown: list[Upcards], facts: Facts, tables: Tables
) -> tuple[Array, Facts]:
    """The answer by up-cards and ending, or -1 where none follows, and the facts that were read."""
    name = answers.bet.name
    if sum(finished.count(upcards, facts) for upcards in shown) > MAX_DEALER_HANDS:
        raise UnsolvableError(
            f"The side bet {name} loops over the dealer's cards, which can come in more than "
            f"{MAX_DEALER_HANDS:,} ways, the solver's limit. Have it read `dealer.values`."
        )
    cases = []
    cells = []
    for number, upcards in enumerate(shown):
        for ending, case in finished.cases(upcards, facts):
            cases.append(case)
            cells.append(number * len(finished.up) + ending)
    found, grouped = answers.of(cases, complete=False)

    needed = facts.with_reads(grouped.reads, tables.shown.count)
    if "suit" in needed.hidden:
        raise _refusal(name, "reads the suit of a dealer's card that is not an up-card")
    answer = np.full((len(shown), len(finished.up)), -1)
    answer.put(cells, found)
    for one in np.flatnonzero(answer.take(cells) != found)[:1]:
        same_cell = (np.array(cells) == cells[one]) & (found != found[one])
        hands = [format_cards(cases[each].dealer.cards) for each in (one, same_cell.argmax())]
        raise _refusal(
            name, f"tells the dealer's {hands[0]} from {hands[1]}, by their ranks or their order"
        )
    return answer, needed


def _refusal(name: str, reason: str) -> UnsolvableError:
    return UnsolvableError(
        f"The side bet {name} {reason}. For an exact price, a bet on the dealer's finished hand "
        "may turn only on its values, its size and the up-cards."
    )


def _compressed(lines: Array, answer: Array, tables: Tables) -> tuple[Array, Array]:
    """`row` over the shoe's own cards, and `lines`, from the lines by answer and hand."""
    by_hand, hand_group = _distinct_rows(lines.T)
    by_upcards, upcards_group = _distinct_rows(answer)
    distinct, row = _distinct_rows(by_hand[:, by_upcards].reshape(-1, answer.shape[1]))
    row = row.reshape(len(by_hand), len(by_upcards))
    cards = len(tables.classes.cards)
    hand_axes = _two_axes(hand_group, cards)
    upcard_axes = _two_axes(upcards_group, cards)
    return row[hand_axes[:, :, None, None], upcard_axes], distinct


def _distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows, and which of them each row is. This is faster than `unique` on an axis."""
    rows = np.ascontiguousarray(rows)
    whole = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1])))[:, 0]
    _, first, which = np.unique(whole, return_index=True, return_inverse=True)
    return rows[first], which


def _two_axes(groups: Array, cards: int) -> Array:
    """The groups of no card, one or two as a grid, less any axis along which they never differ."""
    grid = groups.reshape(math.gcd(len(groups), cards), -1)
    if (grid == grid[:1]).all():
        grid = grid[:1]
    if (grid == grid[:, :1]).all():
        grid = grid[:, :1]
    return grid
