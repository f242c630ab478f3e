"""Asking a side bet about the dealer's finished hand.

There are too many such hands to list with every order, rank and suit. So hands share an *ending* if
they have the same up-card index, values and total, and are alike in being a natural or not. The bet
is asked about one example of each ending, after one example of each set of up-cards that it tells
apart. When it reads more of the up-cards, there are more examples, and it is asked again.

A bet that reads a later card, as a loop does, is put to the provers instead. Its endings are then
the behaviours in its proof, which cover the up-cards too.
"""

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from ..._hands import Hand
from ..._hooks import Upcards
from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering, distinct_rows
from ..._proving import Proof, Questions, Rule, UnprovedError, prove
from ..._side_bets import ARGUMENTS
from ..._tables import DealerTables, loop_refusal
from ..._tracing.partition import box_of
from .answers import Answers, DealerCase

_NEVER = -1
_PROBE_STEP = 50


class _ReadsLaterCardError(Exception):
    pass


def all_upcards(tables: DealerTables) -> list[Upcards]:
    """Each card of the shoe in each place that is shown, whether or not the shoe has enough."""
    return list(itertools.product(tables.classes.cards, repeat=tables.shown.count))


def finished_hands(answers: Answers, tables: DealerTables) -> tuple[Array, Array]:
    """The answer by `all_upcards` and column, and the column by the dealer's node."""
    name = f"The side bet {answers.bet.name}"
    proof = tables.dealers_proof(name)
    if proof is None:
        with contextlib.suppress(_ReadsLaterCardError):
            return _Endings(answers, tables).columns()
    elif columns := _by_behaviour(proof, answers, tables):
        return columns
    try:
        proof = _prove(answers, tables)
    except UnprovedError as error:
        raise loop_refusal(name, error.place, is_dealer=True, obstacles=error.obstacles) from None
    return tables.carry_dealers_proof(name, proof)


def _prove(answers: Answers, tables: DealerTables) -> Proof:
    dealers = tables.dealers
    taken = answers.bet.arguments
    shown = tables.shown.count

    def adapt(function: Callable[..., Any]) -> Callable[..., Any]:
        def ask(hand: Hand, dealer_natural: bool, dealer: Hand) -> Any:
            upcards = dealer.first_cards(shown) if "upcards" in taken else ()
            given = dict(zip(ARGUMENTS, (hand, upcards, dealer_natural, dealer), strict=True))
            return function(**{name: given[name] for name in taken})

        return ask

    boxes = []
    for is_natural in (False, True):
        final = np.flatnonzero(~dealers.draws & (dealers.has_natural == is_natural))
        hands = map(dealers.hands.example, dealers.hands.unlike_but_for_cards(final).tolist())
        boxes.append(box_of(answers.every_hand, [is_natural], list(hands)))
    questions = Questions(boxes, 2, tables.classes.cards, dealers.compositions_drawn_to())
    return prove(Rule(answers.bet.function, adapt), questions)


def _by_behaviour(
    proof: Proof, answers: Answers, tables: DealerTables
) -> tuple[Array, Array] | None:
    """As `finished_hands`, or None if the dealer has hands that the proof does not cover."""
    dealers = tables.dealers
    final = np.flatnonzero(~dealers.draws)
    behaviours = dealers.summaries.behaviours(proof, final)
    if not behaviours.all():
        return None
    facts = np.column_stack([behaviours, dealers.hands.total[final], dealers.has_natural[final]])
    _, first, ending = np.unique(facts, axis=0, return_index=True, return_inverse=True)
    columns: Numbering[int] = Numbering()
    column_of = []
    for node in final[first].tolist():
        dealer = dealers.hands.example(node)
        upcards = dealer.first_cards(tables.shown.count)
        answer = answers.to(DealerCase(upcards, dealers.has_natural.item(node), dealer))
        answers.require_no_fault((), np.array([answer]))
        column_of.append(columns.number(answer))
    column = np.zeros(len(dealers), np.int32)
    column[final] = np.array(column_of)[ending.ravel()]
    return np.tile(list(columns), (len(all_upcards(tables)), 1)), column


class _Endings:
    """The answers of a bet that reads no card of the dealer's but the up-cards."""

    def __init__(self, answers: Answers, tables: DealerTables) -> None:
        self._answers = answers
        self._tables = tables
        self._dealers = dealers = tables.dealers
        final = np.flatnonzero(~dealers.draws)
        values = dealers.summaries.key.view(np.int64)
        facts = np.column_stack([dealers.up, values, dealers.hands.total, dealers.has_natural])
        endings, ending = distinct_rows(facts[final])
        self._ending = np.zeros(len(dealers), np.intp)
        """By node, for those that do not draw."""
        self._ending[final] = ending
        self._example = np.empty(len(endings), np.intp)
        """By ending, one of its nodes."""
        self._example[ending] = final
        self._up = dealers.up[self._example]
        self._facts: frozenset[tuple[int, str]] = frozenset()
        """What the bet reads of the up-cards, as pairs of a place and "rank" or "suit"."""

    def columns(self) -> tuple[Array, Array]:
        # A few examples show most of what the bet reads, which saves asking about all twice.
        shown, _ = self._upcards_told_apart()
        self._ask_examples(shown, self._no_answers(shown), step=_PROBE_STEP)
        asked = None
        while asked != self._facts:
            asked = self._facts
            shown, example_of = self._upcards_told_apart()
            answer = self._no_answers(shown)
            self._ask_examples(shown, answer)
        for upcards, example in zip(all_upcards(self._tables), example_of, strict=True):
            self._answers.require_no_fault(upcards, answer[example])

        # The examples of one up-card index share their endings. Endings for which they give the
        # same answers, in the same order, share a column, even across up-card indices.
        columns: Numbering[tuple[int, ...]] = Numbering()
        column_of = np.zeros(len(self._example), np.int32)
        position = np.zeros(len(shown), np.intp)
        for up in np.unique(self._up):
            endings = np.flatnonzero(self._up == up)
            sharing = np.flatnonzero(answer[:, endings[0]] != _NEVER)
            position[sharing] = np.arange(len(sharing))
            by_ending = answer[sharing][:, endings].T.tolist()
            column_of[endings] = [columns.number(tuple(found)) for found in by_ending]
        by_position = np.zeros((position.max() + 1, len(columns)), np.intp)
        for column, found in enumerate(columns):
            by_position[: len(found), column] = found
        return by_position[position[example_of]], column_of[self._ending]

    def _upcards_told_apart(self) -> tuple[list[Upcards], list[int]]:
        """Up-cards that differ to the bet or to the tables, and which stands for every other."""
        classes = self._tables.classes
        keys: Numbering[Hashable] = Numbering()
        examples: list[Upcards] = []
        example_of = []
        for upcards in all_upcards(self._tables):
            tokens = [classes.upcard_tokens[classes.class_of[card]] for card in upcards]
            facts = [getattr(upcards[place], fact) for place, fact in self._facts]
            example_of.append(keys.number((*tokens, *facts)))
            if len(keys) > len(examples):
                examples.append(upcards)
        return examples, example_of

    def _no_answers(self, shown: list[Upcards]) -> Array:
        """By up-cards and ending."""
        return np.full((len(shown), len(self._example)), _NEVER)

    def _ask_examples(self, shown: list[Upcards], answer: Array, step: int = 1) -> None:
        """Fill in the answers that are missing, by up-cards and ending, or one in `step`."""
        cases = []
        cells = []
        for number, upcards in enumerate(shown):
            node = self._dealers.summaries.find(upcards)
            if node < 0:
                continue
            is_missing = (self._up == self._dealers.up[node]) & (answer[number] == _NEVER)
            endings = np.flatnonzero(is_missing)[::step]
            cases += self._examples_after(upcards, endings)
            cells += (number * len(self._example) + endings).tolist()
        if cases:
            answer.put(cells, self._answers.of(cases, self._note))

    def _examples_after(self, upcards: Upcards, endings: Array) -> list[DealerCase]:
        dealers = self._dealers
        summaries = dealers.summaries
        first = self._tables.game.hand(upcards, is_dealer=True)
        hands: dict[int, Hand] = {}

        def hand_at(node: int) -> Hand:
            # Examples share their first cards, so each of those hands is made once.
            size = dealers.size.item(node)
            if size == len(upcards):
                return first
            if node not in hands:
                card = self._tables.classes.examples[summaries.path.item(node, size - 1)]
                hands[node] = hand_at(summaries.parent.item(node)).with_card(card)
            return hands[node]

        return [
            DealerCase(upcards, dealers.has_natural.item(node), hand_at(node))
            for node in self._example[endings].tolist()
        ]

    def _note(self, reads: Iterable[tuple[int, str, int | None]]) -> None:
        """Add the facts in some reads of a `DealerCase`."""
        cards: set[tuple[int, str]] = set()
        for _, fact, place in reads:
            if place is not None:
                cards.add((place, fact))
            elif fact == "same_rank":
                cards |= {(0, "rank"), (1, "rank")}
        if any(place >= self._tables.shown.count for place, _ in cards):
            raise _ReadsLaterCardError
        # Every example of the up-cards has values of its own already.
        self._facts |= {(place, fact) for place, fact in cards if fact != "value"}
