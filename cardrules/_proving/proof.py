"""The smallest automaton that knows each hand's behaviour.

A prover gives a *layer* for each composition: its hands, sorted into *classes* that surely behave
alike and draw alike. Two classes are one state if they have the same behaviour and each card takes
them to the same state. Cards only lengthen a hand, so one pass from long hands to short finds the
states.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .._cards import ALL_CARDS, Face
from .._tracing.tree import UNKNOWN
from .behaviours import Behaviours
from .questions import NO_CARDS, Composition, Faces

__all__ = ["UNKNOWN", "Layer", "Proof", "Step"]

_OUTSIDE = 0
"""The state of every hand that the proof does not cover."""


class Step(NamedTuple):
    """Cards that a layer's hands can draw, and by class, the class that they lead to."""

    faces: Faces
    child: Composition
    classes: Sequence[int]


class Layer(NamedTuple):
    """The classes of one composition."""

    behaviours: Sequence[int]
    """By class."""
    steps: list[Step]


class Proof:
    """A rule's answer to every hand. The layers must be in order of size.

    `after[state][card]` follows a card, numbered by its place in `ALL_CARDS`, from `start`.
    `behaviour[state]` is a number, which is 0 where the rule is never asked.
    """

    def __init__(self, layers: Mapping[Composition, Layer], behaviours: Behaviours) -> None:
        self.after = [[_OUTSIDE] * len(ALL_CARDS)]
        self.behaviour = [0]
        self.place = ""
        """The file and line at which the rule reads most of the cards, for a refusal to name."""
        self._trees = behaviours.trees()
        self._compositions = [NO_CARDS]
        states: dict[Composition, list[int]] = {}
        for composition in reversed(list(layers)):
            states[composition] = self._add_states(composition, layers[composition], states)
        (self.start,) = states[NO_CARDS]

    def _add_states(
        self, composition: Composition, layer: Layer, states: Mapping[Composition, list[int]]
    ) -> list[int]:
        """Merge a layer's classes, and return each one's state."""
        columns = [map(states[step.child].__getitem__, step.classes) for step in layer.steps]
        futures = list(zip(layer.behaviours, *columns, strict=True))
        state_of = dict.fromkeys(futures, _OUTSIDE)
        for future in state_of:
            behaviour, *following = future
            row = [_OUTSIDE] * len(ALL_CARDS)
            for step, state in zip(layer.steps, following, strict=True):
                for face in step.faces:
                    row[face.index] = state
            state_of[future] = len(self.after)
            self.after.append(row)
            self.behaviour.append(behaviour)
            self._compositions.append(composition)
        return list(map(state_of.__getitem__, futures))

    def behaviour_of(self, faces: Iterable[Face]) -> int:
        state = self.start
        for face in faces:
            state = self.after[state][face.index]
        return self.behaviour[state]

    def answer(self, behaviour: int, arguments: Sequence[Any]) -> Any:
        """The answer for a hand of some behaviour, or `UNKNOWN` if the case was not covered."""
        return self._trees[behaviour].answer(arguments)

    def examples(self, faces: Sequence[Face]) -> dict[Composition, list[Faces]]:
        """By composition, one hand of each state, made of these cards."""
        hands: dict[int, Faces] = {self.start: ()}
        examples: dict[Composition, list[Faces]] = {}
        # The suits take turns to come first, so that an example seldom holds one card twice.
        turns = [[*faces[first:], *faces[:first]] for first in _firsts_of_suits(faces)]
        for state in range(self.start, _OUTSIDE, -1):
            hand = hands[state]
            examples.setdefault(self._compositions[state], []).append(hand)
            row = self.after[state]
            if any(row):
                for face in turns[len(hand) % len(turns)]:
                    if row[face.index] not in hands:
                        hands[row[face.index]] = (*hand, face)
        return examples


def _firsts_of_suits(faces: Sequence[Face]) -> list[int]:
    suits = [face.suit for face in faces]
    return [suits.index(suit) for suit in dict.fromkeys(suits)]
