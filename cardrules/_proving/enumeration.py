"""Proving a rule that reads no suit, by calling it on every order of ranks.

Each order is a class of its own, and blackjack's player has over a million. So the work that a
composition's orders can share is done once: one of them is traced through every context, which
gives the *contexts* that the rule tells apart. Each other order is then put straight to the rule in
just those that look at the cards. If it leads the rule to read more of a context, it is traced too.
"""

import functools
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from .._cards import Card, Face, card_with
from .._hand_facts import Facts
from .._hands import hand_with
from .._tracing.partition import Box, partition
from .._tracing.proxies import Note, Read, TracedFacts, getter, traced
from .behaviours import Behaviours, Conditions, Leaves
from .proof import Layer, Proof, Step
from .questions import NO_CARDS, Composition, Questions, with_faces
from .rule import FAILS, NoProofError, Rule, answer_of
from .users_code import users_line

MAX_CALLS = 2_400_000

_TRACED_CALL = 8
"""About how many plain calls a traced one costs."""
_CARDS = "cards"
"""The fact that a stand-in notes when the rule takes its cards."""

Order = tuple[Card, ...]


class _SuitlessFace:
    """Stands in for all the faces of one rank and value. Only a read of its suit is noted."""

    __slots__ = ("_enumeration", "face", "rank", "value")

    def __init__(self, face: Face, enumeration: "Enumeration") -> None:
        self.face = face
        self.rank = face.rank
        self.value = face.value
        self._enumeration = enumeration

    def __getattr__(self, name: str) -> Any:
        # The rule might catch an exception, so this is only noted.
        self._enumeration.reads_suit = True
        return getattr(self.face, name)


class _OrderFacts(TracedFacts):
    """Stands in for the looped hand's facts, and gives it the cards of an order."""

    __slots__ = ("order",)
    order: Order

    def shown(self, faces: tuple[Face, ...]) -> list[Any]:
        self._note((self._argument, _CARDS, None), True)
        return [card._face for card in self.order]

    def whole(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return cards

    @property
    def same_rank(self) -> bool:
        ranks = [face.rank for face in self.shown(())] if len(self.order) == 2 else []
        return bool(ranks) and ranks[0] == ranks[1]


class _Context(NamedTuple):
    """Part of a box, in which one order has one answer."""

    box: Box
    conditions: Conditions
    answer: int
    takes_cards: bool


class Enumeration:
    """One rule's proof."""

    def __init__(self, rule: Rule, questions: Questions) -> None:
        self.reads_suit = False
        self._function = rule.adapt(rule.function)
        self._questions = questions
        self._behaviours = Behaviours()
        self._calls_left = MAX_CALLS
        self._card = functools.cache(self._new_card)
        self._by_rank = functools.cache(_by_rank)
        self._contexts: dict[Composition, list[_Context]] = {}
        self.place = ""
        """The file and line at which the rule first takes the cards."""
        self._counting = self._count_calls()
        self._calls: float = 0

    def takes_at_most(self, calls: int) -> bool:
        """Whether a proof seems to need no more calls than this. It stops when it knows."""
        try:
            while self._calls <= calls and (more := next(self._counting, None)) is not None:
                self._calls += more
        except NoProofError:
            self._calls = math.inf
        return self._calls <= calls

    def _count_calls(self) -> Iterator[int]:
        """Find each composition's contexts, and give the calls that it will take."""
        questions = self._questions
        counts = Counter({NO_CARDS: 1})
        examples: dict[Composition, Order] = {NO_CARDS: ()}
        for composition, draws in questions.draws.items():
            order = examples[composition]
            boxes = questions.boxes.get(composition, ())
            contexts = [each for box in boxes for each in self._trace(box, order)]
            self._contexts[composition] = contexts
            yield counts[composition] * sum(each.takes_cards for each in contexts)
            for faces, child in draws:
                counts[child] += counts[composition] * len(self._by_rank(faces))
                examples.setdefault(child, (*order, self._card(faces[0], len(order))))

    def _new_card(self, face: Face, place: int) -> Card:
        """Each place has its own, so that no hand holds one object twice."""
        return card_with(cast(Face, _SuitlessFace(face, self)))

    def _spend(self, calls: int) -> None:
        self._calls_left -= calls
        if self.reads_suit or self._calls_left < 0:
            raise NoProofError

    def prove(self) -> Proof:
        if not self.takes_at_most(MAX_CALLS):
            raise NoProofError
        draws = self._questions.draws
        needs_orders: dict[Composition, bool] = {}
        for composition in reversed(list(draws)):
            is_looped = any(each.takes_cards for each in self._contexts[composition])
            leads_on = any(needs_orders[draw.child] for draw in draws[composition])
            needs_orders[composition] = is_looped or leads_on

        orders_of: dict[Composition, list[Order]] = {NO_CARDS: [()]}
        layers = {}
        for composition in draws:
            # Where no order matters, now or later, all are one class.
            orders = orders_of.pop(composition, [()])
            steps = []
            for faces, child in draws[composition]:
                if not needs_orders[child]:
                    steps.append(Step(faces, child, [0] * len(orders)))
                    continue
                longer = orders_of.setdefault(child, [])
                for alike in self._by_rank(faces):
                    drawn = (self._card(alike[0], len(composition.values)),)
                    steps.append(Step(alike, child, range(len(longer), len(longer) + len(orders))))
                    longer += [order + drawn for order in orders]
            layers[composition] = Layer(self._behaviours_of(composition, orders), steps)
        return Proof(layers, self._behaviours)

    def _behaviours_of(self, composition: Composition, orders: list[Order]) -> list[int]:
        contexts = self._contexts[composition]
        if not contexts:
            return [0] * len(orders)
        columns = [self._ask_each(context, orders) for context in contexts]
        found = list(zip(*columns, strict=True))
        number_of = dict.fromkeys(found, 0)
        for results in number_of:
            leaves = map(_leaves, contexts, results)
            number_of[results] = self._behaviours.number(sum(leaves, ()))
        return list(map(number_of.__getitem__, found))

    def _ask_each(self, context: _Context, orders: list[Order]) -> list[int | Leaves]:
        """By order: the number of its answer, or its leaves if it cuts the context further."""
        if not context.takes_cards:
            return [context.answer] * len(orders)
        self._spend(len(orders))
        function = self._function
        number_answer = self._behaviours.number_answer
        known_reads = {read for read, _ in context.conditions}
        reads: dict[Any, Hashable] = {}
        simplest = [group.members[0] for group in context.box]
        arguments = self._stand_ins(simplest, reads.__setitem__, orders[0])
        hand = arguments[self._questions.argument]
        facts = hand._facts

        results: list[int | Leaves] = []
        read_count = 0
        last_answer: Any = None
        number = number_answer(None)
        for order in orders:
            hand._cards = facts.order = order
            try:
                answer = function(*arguments)
            except (Exception, SystemExit):
                answer = FAILS
            if len(reads) > read_count:
                if new_reads := set(filter(self._is_of_context, reads)) - known_reads:
                    for read in new_reads:
                        del reads[read]
                    results.append(self._finer_leaves(context, order))
                    continue
                read_count = len(reads)
            # A list may be one object that the rule changes.
            if answer is not last_answer or type(answer) is list:
                last_answer = answer
                number = number_answer(answer)
            results.append(number)
        self._spend(0)
        return results

    def _finer_leaves(self, context: _Context, order: Order) -> Leaves:
        leaves = []
        for finer in self._trace(context.box, order):
            further = [each for each in finer.conditions if each not in context.conditions]
            leaves.append(((*context.conditions, *further), finer.answer))
        return tuple(leaves)

    def _trace(self, box: Box, order: Order) -> Iterator[_Context]:
        """The contexts that the rule tells apart in a box, for one order."""
        takes_cards = False

        def stand_ins(arguments: Sequence[Any], note: Note) -> list[Any]:
            nonlocal takes_cards
            takes_cards = False

            def note_context(read: Any, value: Hashable) -> None:
                nonlocal takes_cards
                if read[1] == _CARDS:
                    takes_cards = True
                    self.place = self.place or users_line()
                elif self._is_of_context(read):
                    note(read, value)

            return self._stand_ins(arguments, note_context, order)

        def ask(*arguments: Any) -> int:
            return self._behaviours.number_answer(answer_of(self._function, arguments))

        for found in partition(ask, [box], stand_ins=stand_ins):
            self._spend(_TRACED_CALL)
            simplest = found.simplest
            conditions = [(read, getter(Read(*read))(simplest[read[0]])) for read in found.reads]
            yield _Context(found.box, tuple(conditions), found.answer, takes_cards)

    def _is_of_context(self, read: tuple[int, str, int | None]) -> bool:
        argument, fact, _ = read
        if argument != self._questions.argument:
            return True
        return fact != _CARDS and fact not in self._questions.fixed_facts

    def _stand_ins(self, arguments: Sequence[Any], note: Note, order: Order) -> list[Any]:
        looped = self._questions.argument
        stand_ins = traced(arguments, note, upcard_alone=True)
        faces = tuple([cast(_SuitlessFace, card._face).face for card in order])
        facts = _OrderFacts(faces, with_faces(arguments[looped], faces)._facts, looped, note)
        facts.order = order
        stand_ins[looped] = hand_with(faces, cast(Facts, facts))
        return stand_ins


def _leaves(context: _Context, result: int | Leaves) -> Leaves:
    return ((context.conditions, result),) if isinstance(result, int) else result


def _by_rank(faces: tuple[Face, ...]) -> list[tuple[Face, ...]]:
    ranks = dict.fromkeys(face.rank for face in faces)
    return [tuple([face for face in faces if face.rank == rank]) for rank in ranks]
