"""Asking a side bet about the dealer's finished hand.

There are too many such hands to list with every order, rank and suit. So hands share an *ending* if
they have the same up-card index, values and total, and are alike in being a natural or not. The bet
is asked about one example of each ending, after one example of each set of up-cards that it tells
apart. When it reads more of the up-cards, there are more examples, and it is asked again.

A bet that reads a later card, as a loop does, is asked about the `orders` of the cards instead, and
about their ranks if it reads one. The first hand of each ending is then its example, and a single
hand that differs from it refuses the bet.
"""

import itertools
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from ...cards import Card, format_cards
from ...errors import UnsolvableError
from ...hands import Hand
from ...hooks import Upcards
from ..jit import Array
from ..numbering import Numbering, distinct_rows
from ..tables import Fit, Tables
from .answers import Answers, DealerCase
from .orders import Order, Orders

_NEVER = -1
_PROBE_STEP = 50


class _Facts(NamedTuple):
    """What a bet reads of the dealer's cards, one by one."""

    shown: frozenset[tuple[int, str]] = frozenset()
    """Of the up-cards, as pairs of a place and "rank", "suit" or "value"."""
    later: frozenset[str] = frozenset()
    """Of the other cards, in any place."""


def all_upcards(tables: Tables) -> list[Upcards]:
    """Each card of the shoe in each place that is shown, whether or not the shoe has enough."""
    return list(itertools.product(tables.classes.cards, repeat=tables.shown.count))


class FinishedHands:
    """A bet's answers, by up-cards and ending."""

    def __init__(self, answers: Answers, tables: Tables) -> None:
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
        self._facts = _Facts()
        self.fit: Fit | None = None
        """Set by `columns`, if the bet was tried on only some of the orders."""

    def columns(self) -> tuple[Array, Array]:
        """The answer by `all_upcards` and column, and the column by the dealer's node."""
        # A few examples show most of what the bet reads, which saves asking about all twice.
        shown, _ = self._upcards_told_apart()
        self._ask_examples(shown, self._no_answers(shown), step=_PROBE_STEP)
        asked = None
        while asked != self._facts:
            asked = self._facts
            shown, example_of = self._upcards_told_apart()
            answer = self._ask_orders(shown) if asked.later else self._no_answers(shown)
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
            facts = [getattr(upcards[place], fact) for place, fact in self._facts.shown]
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
            found, grouped = self._answers.of(cases, complete=False)
            self._note(grouped.reads)
            answer.put(cells, found)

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
        count = self._tables.shown.count
        shown = {(place, fact) for place, fact in cards if place < count}
        later = {fact for place, fact in cards if place >= count}
        if "suit" in later:
            raise self._refusal("reads the suit of a dealer's card that is not an up-card")
        # Every example of the up-cards has values of its own already.
        shown -= {(place, "value") for place in range(count)}
        self._facts = _Facts(self._facts.shown | shown, self._facts.later | later)

    def _ask_orders(self, shown: list[Upcards]) -> Array:
        """The answer by up-cards and ending, for the endings that some order came to."""
        answers = self._answers
        ending_of = self._ending.tolist()
        examples: dict[tuple[int, int], tuple[Order, int]] = {}
        groups = 0
        # An order may lead the bet to read more of the seat's cards, which makes more groups.
        while groups < answers.hand_groups():
            groups = answers.hand_groups()
            orders = Orders(self._tables, shown, self._cards_to_try())
            for order, tried in orders.trials(groups):
                cell = order.upcards_number, ending_of[order.node]
                case = orders.case(order)
                if cell not in examples:
                    answers.require_within_limit(len(examples))
                    examples[cell] = order, answers.to(case)
                elif not answers.agrees(case, examples[cell][1], tried):
                    self._note(orders.reads)
                    one = format_cards(orders.plain_hand(order))
                    other = format_cards(orders.plain_hand(examples[cell][0]))
                    raise self._refusal(
                        f"tells the dealer's {one} from {other}, by their ranks or their order"
                    )
            self._note(orders.reads)
            if not orders.is_complete:
                depends_on = ("their values", "the cards of the deal")
                self.fit = Fit(f"The side bet {answers.bet.name}", "the dealer's cards", depends_on)

        answer = self._no_answers(shown)
        for cell, (_, number) in examples.items():
            answer[cell] = number
        return answer

    def _cards_to_try(self) -> list[Card]:
        """One card of each denomination, or of each rank in it."""
        classes = self._tables.classes
        cards: dict[Hashable, Card] = {}
        for card, card_class in classes.class_of.items():
            rank = card.rank if "rank" in self._facts.later else None
            cards.setdefault((classes.denomination[card_class], rank), card)
        return list(cards.values())

    def _refusal(self, reason: str) -> UnsolvableError:
        return UnsolvableError(
            f"The side bet {self._answers.bet.name} {reason}. For an exact price, a bet on the "
            "dealer's finished hand may turn only on its values, its size and the up-cards."
        )
