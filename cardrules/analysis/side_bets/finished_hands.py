"""Asking a side bet about the dealer's finished hand.

There are too many such hands to list with every order, rank and suit. So hands share an *ending* if
they have the same up-card index, values and total, and are alike in being a natural or not. The bet
is asked about one example of each ending, after one example of each set of up-cards that it tells
apart. When it reads more of the up-cards, there are more examples, and it is asked again.

If it read a later card, as a loop does, it is then tried on every order of the cards, and on every
rank if it read one. A single exception refuses the bet.
"""

import itertools
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...cards import Card, format_cards
from ...errors import UnsolvableError
from ...hands import Hand
from ...hooks import Upcards
from ...tracing.proxies import traced
from ..jit import Array
from ..numbering import Numbering, distinct_rows
from ..tables import Tables
from .answers import Answers, DealerCase

MAX_ORDERS = 600_000

_NEVER = -1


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

    def columns(self) -> tuple[Array, Array]:
        """The answer by `all_upcards` and column, and the column by the dealer's node."""
        asked = None
        while asked != self._facts:
            asked = self._facts
            shown, example_of = self._upcards_told_apart()
            answer = self._ask_examples(shown)
            if asked == self._facts and asked.later:
                self._try_every_order(shown, answer)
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

    def _ask_examples(self, shown: list[Upcards]) -> Array:
        """The answer by up-cards and ending."""
        cases = []
        cells = []
        for number, upcards in enumerate(shown):
            for ending, case in self._examples_after(upcards).items():
                cases.append(case)
                cells.append(number * len(self._example) + ending)
        found, grouped = self._answers.of(cases, complete=False)
        self._note(grouped.reads)
        answer = np.full((len(shown), len(self._example)), _NEVER)
        answer.put(cells, found)
        return answer

    def _examples_after(self, upcards: Upcards) -> dict[int, DealerCase]:
        """By ending."""
        dealers = self._dealers
        summaries = dealers.summaries
        start = summaries.find(upcards)
        if start < 0:
            return {}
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

        endings = np.flatnonzero(self._up == dealers.up[start])
        return {
            ending: DealerCase(upcards, dealers.has_natural.item(node), hand_at(node))
            for ending, node in zip(endings.tolist(), self._example[endings].tolist(), strict=True)
        }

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

    def _try_every_order(self, shown: list[Upcards], answer: Array) -> None:
        """Refuse a bet whose answer for some hand is not that of its ending's example."""
        cards = self._cards_to_try()
        orders = sum(self._count_orders(upcards, cards) for upcards in shown)
        if orders > MAX_ORDERS:
            raise UnsolvableError(
                f"The side bet {self._answers.bet.name} loops over the dealer's cards, which can "
                f"come in more than {MAX_ORDERS:,} ways, the solver's limit. Have it read "
                "`dealer.values`."
            )
        self._answers.require_within_limit(orders)

        reads: dict[Any, Hashable] = {}
        for upcards, by_ending in zip(shown, answer, strict=True):
            for node, case in self._in_every_order(upcards, cards):
                ending = self._ending.item(node)
                if self._answers.to(*traced(case, reads.__setitem__)) != by_ending.item(ending):
                    self._note(reads)
                    example = self._examples_after(upcards)[ending].dealer
                    raise self._refusal(
                        f"tells the dealer's {format_cards(case.dealer)} from "
                        f"{format_cards(example)}, by their ranks or their order"
                    )
        self._note(reads)

    def _cards_to_try(self) -> dict[Card, int]:
        """One card of each denomination, or of each rank in it, with its class."""
        classes = self._tables.classes
        cards: dict[Hashable, Card] = {}
        for card, card_class in classes.class_of.items():
            rank = card.rank if "rank" in self._facts.later else None
            cards.setdefault((classes.denomination[card_class], rank), card)
        return {card: classes.class_of[card] for card in cards.values()}

    def _count_orders(self, upcards: Upcards, cards: dict[Card, int]) -> float:
        dealers = self._dealers
        start = dealers.summaries.find(upcards)
        reached = np.array([start] if start >= 0 else [], np.intp)
        ways: Array = np.ones(len(reached))
        count = 0.0
        while len(reached):
            count += ways[~dealers.draws[reached]].sum()
            after = dealers.after[reached][:, list(cards.values())]
            reached, same = np.unique(after[after >= 0], return_inverse=True)
            ways = np.bincount(same, ways[np.nonzero(after >= 0)[0]])
        return count

    def _in_every_order(
        self, upcards: Upcards, cards: dict[Card, int]
    ) -> Iterator[tuple[int, DealerCase]]:
        """Each hand that is drawn, with its node. Short ones come first, for a refusal to quote."""
        dealers = self._dealers
        start = dealers.summaries.find(upcards)
        first = self._tables.game.hand(upcards, is_dealer=True)
        # Two up-cards that do not draw are the example of their ending.
        drawing = [(start, first)] if start >= 0 and dealers.draws[start] else []
        for node, hand in drawing:
            after = dealers.after[node].tolist()
            for card, card_class in cards.items():
                child = after[card_class]
                if child < 0:
                    continue
                if dealers.draws.item(child):
                    drawing.append((child, hand.with_card(card)))
                else:
                    is_natural = dealers.has_natural.item(child)
                    yield child, DealerCase(upcards, is_natural, hand.with_card(card))

    def _refusal(self, reason: str) -> UnsolvableError:
        return UnsolvableError(
            f"The side bet {self._answers.bet.name} {reason}. For an exact price, a bet on the "
            "dealer's finished hand may turn only on its values, its size and the up-cards."
        )
