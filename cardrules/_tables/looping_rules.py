"""A rule that loops over cards, as the tables ask it: through its proof.

A proof covers only the hands that it was given, and which hands there are may turn on the rule
itself. So where its proof is silent, the rule *guesses*. Tables in which it guessed serve only to
list the cases. The rule is then proved for all of those, and the tables are built again, until they
hold no guess.
"""

import functools
from collections.abc import Callable, Generator, Hashable, Sequence
from typing import Any, cast

import numpy as np

from .._cards import Card, card_with
from .._hands import Hand, hand_with
from .._numeric.jit import Array
from .._proving import (
    FAILS,
    UNKNOWN,
    Composition,
    InnerAnswer,
    Proof,
    Questions,
    Rule,
    UnprovedError,
    answer_of,
    composition_of,
    composition_of_faces,
    first_read_of_a_card,
    prove,
)
from .._tracing.partition import Box, Group, grouped
from .._tracing.proxies import TracedFacts
from .domains import Hands
from .rows import Rows

_MOST_PROOFS = 8


class LoopingRule:
    """One function, on the player's hands or on the dealer's.

    It takes the arguments at `places` among its query's, and loops over the one at `argument` among
    its own. A wrapper takes one more, which is what its `yield` gives. `example` is one case of the
    query's, which tells whose hand it is.

    If its answers decide which hands arise, it `shapes_hands`, and guesses by running on one hand
    of the same values. Otherwise any answer will do, and it always gives the example's.
    """

    def __init__(
        self,
        name: str,
        rule: Rule,
        places: Sequence[int],
        argument: int,
        example: Sequence[Any],
        *,
        shapes_hands: bool,
    ) -> None:
        self.name = name
        self.places = places
        self.argument = argument
        self.is_dealer: bool = example[places[argument]].is_dealer
        self._shapes_hands = shapes_hands
        self.proof: Proof | None = None
        self.has_guessed = False
        self._rule = rule
        self._function = rule.adapt(rule.function)
        given = [example[place] for place in places]
        self._any_answer = answer_of(self._function, given)
        self.place = first_read_of_a_card(self._function, given)
        """A file and line, for a refusal to name."""
        self._proofs = 0
        self._cards: dict[Composition, list[Card]] = {}
        """By the composition of each alone."""
        self._cases: dict[tuple[Any, ...], list[dict[Any, None]]] = {}
        """By the arguments that are plain values: for each place, what has been met there."""
        self._rows_noted: dict[Hashable, Array] = {}
        self._inner_answers: dict[InnerAnswer, None] = {}
        self._drawn_to: set[Composition] = set()

    def answer(self, *arguments: Any) -> Any:
        """The rule's answer. In place of the cards, tracing sees one read of their behaviour."""
        hand = arguments[self.argument]
        self._inner_answers.update(dict.fromkeys(arguments[len(self.places) :]))
        if self.proof is None:
            return self._guess(arguments)
        behaviour = self.proof.behaviour_of(hand._faces)
        if isinstance(hand._facts, TracedFacts):
            hand._facts.note(self.proof, behaviour)
        answer = self.proof.answer(behaviour, arguments)
        if answer is UNKNOWN:
            return self._guess(arguments)
        return self._function(*arguments) if answer is FAILS else answer

    def _guess(self, arguments: tuple[Any, ...]) -> Any:
        self.has_guessed = True
        answer = self._any_answer
        if self._shapes_hands:
            given = list(arguments)
            hand = given[self.argument]
            given[self.argument] = alike = hand_with(hand._faces, hand._facts)
            alike._cards = self._cards_like(hand)
            answer = answer_of(self._function, given)
        if answer is not FAILS:
            return answer
        is_wrapper = len(arguments) > len(self.places)
        return arguments[-1].answer if is_wrapper else None

    def _cards_like(self, hand: Hand) -> tuple[Card, ...]:
        """Cards that turn only on the hand's composition, and whose reads are not traced."""
        if not self._cards:
            cards = map(card_with, hand._facts.scoring.faces)
            self._cards = grouped(cards, lambda card: composition_of_faces([card._face]))
        choices = list(map(self._cards.__getitem__, composition_of(hand).single_cards()))
        return tuple([cards[place % len(cards)] for place, cards in enumerate(choices)])

    def note_cases(self, region: Sequence[Any]) -> None:
        """Keep a region's cases for the next proof. A query calls this after each of its walks."""
        if not self.has_guessed:
            return
        given = [region[place] for place in self.places]
        key = tuple([None if type(each) is Rows else each for each in given])
        cases = self._cases.setdefault(key, [{} for _ in given])
        for place, (met, each) in enumerate(zip(cases, given, strict=True)):
            if type(each) is not Rows:
                met[each] = None
                continue
            domain = each.domain
            noted = self._rows_noted.setdefault((key, place, domain), np.zeros(len(domain), bool))
            new = each.index[~noted[each.index]]
            noted[new] = True
            if place == self.argument:
                new = cast(Hands, domain).unlike_but_for_cards(new)
            met.update(dict.fromkeys(map(domain.example, new.tolist())))

    def prove(self, cards: Sequence[Card], drawn_to: set[Composition]) -> Proof:
        """Prove the rule for every case that has been noted, or raise `UnprovedError`."""
        self._proofs += 1
        if self._proofs > _MOST_PROOFS:
            raise UnprovedError(self.place)
        self._drawn_to |= drawn_to
        self._rows_noted.clear()
        inner = [self._inner_answers] if self._inner_answers else []
        boxes: list[Box] = [
            tuple([Group(list(met)) for met in (*cases, *inner)]) for cases in self._cases.values()
        ]
        self.proof = prove(self._rule, Questions(boxes, self.argument, cards, self._drawn_to))
        self.has_guessed = False
        return self.proof

    def forget(self) -> None:
        """Drop the cases, which take much room."""
        self._cases.clear()
        self._rows_noted.clear()


def with_yield(function: Callable[..., Any]) -> Callable[..., Generator[None, Any, Any]]:
    """The reverse of `without_yield`."""

    @functools.wraps(function)
    def wrapper(*given: Any) -> Generator[None, Any, Any]:
        inner = yield
        return function(*given, InnerAnswer(inner))

    return wrapper
