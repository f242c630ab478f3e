"""Following every hand through the folds that a rule reads of it.

The rule's copy is traced on examples, and its reads are kept as a decision tree. A fold is *needed*
at a composition if the tree reads it for some hand there. It is *carried* by that composition and
by all on the way to it. Hands of one composition are a *class* if they are at the same state of
each fold that it carries.

At first no fold is needed, so each composition is one class. Walking the tree for each class shows
which folds it reads, and the classes are then found again with those carried. When a walk needs
nothing new, every hand of a class gives each read the same value, so the class's behaviour is
proved.
"""

import functools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from ..._cards import Face
from ..._tracing.partition import Box, replaced
from ..._tracing.proxies import traced
from ..._tracing.tree import Branch, Tree, add_answer
from ..behaviours import Behaviours, Conditions
from ..proof import Layer, Proof, Step
from ..questions import NO_CARDS, Composition, Faces, Questions
from ..rule import Rule, answer_key, answer_of
from .effort import Effort
from .operations import Operations
from .reader import Reader
from .streams import Deck, Fold

_RUN = 50
"""The steps in one run of the copy and one of the rule, apart from their loops."""

Folds = tuple[Fold, ...]
State = tuple[int, ...]
"""A state of each fold that is carried."""


class _Classes(NamedTuple):
    """Those of one composition."""

    numbers: dict[State, int]
    examples: list[tuple[int, ...]]
    """By class, the numbers of one hand's cards."""
    steps: list[Step]


class _Move(dict[State, State]):
    """What some cards, which no carried fold tells apart, do to each state."""

    def __init__(self, faces: Faces, cards: Sequence[int], before: Folds, after: Folds) -> None:
        self.faces = faces
        self.cards = cards
        self._tables = [(before.index(fold), fold.after) for fold in after]

    def __missing__(self, state: State) -> State:
        card = self.cards[0]
        self[state] = tuple([table[state[place]][card] for place, table in self._tables])
        return self[state]


class Folding:
    """One rule's proof."""

    def __init__(self, rule: Rule, questions: Questions) -> None:
        self._questions = questions
        self._effort = Effort(0)
        drawing = [sum(each.values) for each, draws in questions.draws.items() if draws]
        self._deck = Deck(questions.cards, max(drawing, default=0), self._effort)
        self._reader = Reader(self._deck)
        self._original = rule.adapt(rule.function)
        operations = Operations(self._reader)
        self._copy = rule.adapt(operations.copy_of(rule.function))
        self.obstacles = operations.obstacles
        self._behaviours = Behaviours()
        self._tree: Tree = {}
        self._folds: dict[Fold, int] = {}
        """Each fold that has been read, numbered so that they always come in one order."""
        self._needed: dict[Composition, list[Fold]] = {each: [] for each in questions.boxes}
        self._known: dict[tuple[Composition, State], int] = {}
        """Behaviours, by composition and the answers of the folds that it needs."""
        self._moves = functools.cache(self._find_moves)

    def place(self) -> str:
        """The file and line at which the rule has read the most of the cards."""
        return self._reader.busiest_line()

    def prove(self, steps: int) -> Proof:
        self._effort.left = steps
        while True:
            carried = self._carried()
            classes = self._classes(carried)
            self._needs_more = False
            layers = {}
            # Long hands come first, since they show soonest if the rule reads too much.
            for composition, found in reversed(classes.items()):
                self._effort.spend(len(carried[composition]))
                behaviours = self._behaviours_of(composition, found, carried[composition])
                layers[composition] = Layer(behaviours, found.steps)
            if not self._needs_more:
                return Proof(dict(reversed(layers.items())), self._behaviours)

    # Classes

    def _carried(self) -> dict[Composition, Folds]:
        draws = self._questions.draws
        carried: dict[Composition, Folds] = {}
        for composition in reversed(draws):
            folds = set(self._needed.get(composition, ()))
            folds.update(*[carried[draw.child] for draw in draws[composition]])
            carried[composition] = tuple(sorted(folds, key=self._folds.__getitem__))
        return carried

    def _classes(self, carried: dict[Composition, Folds]) -> dict[Composition, _Classes]:
        classes = {composition: _Classes({}, [], []) for composition in self._questions.draws}
        classes[NO_CARDS].numbers[(0,) * len(carried[NO_CARDS])] = 0
        classes[NO_CARDS].examples.append(())
        for composition, draws in self._questions.draws.items():
            ours = classes[composition]
            for faces, child in draws:
                for move in self._moves(faces, carried[composition], carried[child]):
                    known = len(move)
                    following = _draw(ours, move, classes[child], len(composition.values))
                    work = len(following) + 4 * (len(move) - known)
                    self._effort.spend(2 + work * (0.15 + len(carried[child]) / 80))
                    ours.steps.append(Step(move.faces, child, following))
        return classes

    def _find_moves(self, faces: Faces, before: Folds, after: Folds) -> list[_Move]:
        self._effort.spend(len(faces) * len(after) * (0.2 + len(before) / 100))
        alike: dict[tuple[int, ...], list[Face]] = {}
        for face in faces:
            card = self._deck.number_of[face]
            alike.setdefault(tuple([fold.column[card] for fold in after]), []).append(face)
        moves = []
        for group in alike.values():
            cards = [self._deck.number_of[face] for face in group]
            moves.append(_Move(tuple(group), cards, before, after))
        return moves

    # Behaviours

    def _behaviours_of(self, composition: Composition, found: _Classes, folds: Folds) -> list[int]:
        if composition not in self._needed:
            return [0] * len(found.examples)
        needed = self._needed[composition]
        places = [(folds.index(fold), fold.answer) for fold in needed]
        self._effort.spend(len(found.examples) * (0.5 + len(needed) / 20))
        behaviours = []
        for state, cards in zip(found.numbers, found.examples, strict=True):
            answers = tuple([answer[state[place]] for place, answer in places])
            behaviour = self._known.get((composition, answers))
            if behaviour is None:
                values = dict(zip(needed, answers, strict=False))
                boxes = self._questions.boxes[composition]
                leaves = [leaf for box in boxes for leaf in self._walk(box, cards, values)]
                behaviour = self._behaviours.number(tuple(leaves))
                if len(values) == len(answers):
                    self._known[composition, answers] = behaviour
                else:
                    self._needs_more = True
                    needed += [fold for fold in values if fold not in needed]
            behaviours.append(behaviour)
        return behaviours

    def _walk(
        self, whole: Box, cards: tuple[int, ...], values: dict[Fold, int]
    ) -> Iterator[tuple[Conditions, int]]:
        """The leaves that one hand comes to. `values` gains any folds' answers that it lacks."""
        looped = self._questions.argument
        pending: list[tuple[Tree, Hashable, Box, Conditions]]
        pending = [(self._tree, None, whole, ())]
        while pending:
            branches, value, box, conditions = pending.pop()
            self._effort.spend(0.7)
            if value not in branches:
                self._learn(box, cards)
            if value not in branches:
                self._effort.give_up()  # The rule is not pure.
            node = branches[value]
            if type(node) is not Branch:
                yield conditions, node
            elif type(node.read) is Fold:
                if node.read not in values:
                    values[node.read] = node.read.answer_for(cards)
                pending.append((node.next, values[node.read], box, conditions))
            elif node.argument == looped and node.fact in self._questions.fixed_facts:
                value = node.fetch(box[looped].members[0])
                pending.append((node.next, value, box, conditions))
            else:
                argument, fact, place = node.read
                for value, part in box[argument].parts(fact, place).items():
                    narrower = replaced(box, argument, part)
                    pending.append((node.next, value, narrower, (*conditions, (node.read, value))))

    def _learn(self, box: Box, cards: tuple[int, ...]) -> None:
        """Trace the copy on one case, and add its reads to the tree."""
        looped = self._questions.argument
        faces = tuple([self._deck.cards[card]._face for card in cards])
        case: list[Any] = self._questions.case(box, faces)
        reads: dict[Any, Hashable] = {}
        stand_ins = traced(case, reads.__setitem__, upcard_alone=True)
        stand_ins[looped] = self._reader.begin(case[looped], looped, reads.__setitem__)
        answer = answer_of(self._copy, stand_ins)
        self._effort.spend(_RUN)
        if answer_key(answer) != answer_key(answer_of(self._original, case)):
            self._effort.give_up()

        for read in reads:
            if type(read) is Fold:
                self._folds.setdefault(read, len(self._folds))
        if not add_answer(self._tree, None, reads.items(), self._behaviours.number_answer(answer)):
            self._effort.give_up()


def _draw(ours: _Classes, move: _Move, theirs: _Classes, size: int) -> list[int]:
    """By class, the class that a move leads to, which is added if it is new."""
    # The cards take turns, so that an example seldom holds one twice.
    card = move.cards[size % len(move.cards)]
    numbers = theirs.numbers
    following = list(map(move.__getitem__, ours.numbers))
    for state, example in zip(following, ours.examples, strict=True):
        if state not in numbers:
            numbers[state] = len(numbers)
            theirs.examples.append((*example, card))
    return list(map(numbers.__getitem__, following))
