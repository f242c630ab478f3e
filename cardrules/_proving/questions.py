"""The hands and contexts that a proof must cover."""

from collections.abc import Iterable
from typing import NamedTuple

from .._cards import Card, Face
from .._hand_facts import UncountedFacts, contents_of, facts_of
from .._hands import Hand, hand_with, uncounted_hand_of
from .._tracing.partition import Box, Group, grouped, replaced

Faces = tuple[Face, ...]

_FIXED_BY_CARDS = frozenset(["values", "size", "hard_total", "low_aces", "jokers", "is_dealer"])
_FIXED_BY_USUAL_TOTAL = frozenset(["total", "soft", "bust"])


class Composition(NamedTuple):
    """A hand's values, and how many of them are aces that may count 11, and jokers."""

    values: tuple[int, ...] = ()
    low_aces: int = 0
    jokers: int = 0

    def after(self, face: Face) -> "Composition":
        is_low_ace = face.rank == "A" and face.value == 1
        values = tuple(sorted([*self.values, face.value]))
        return Composition(values, self.low_aces + is_low_ace, self.jokers + (face.suit is None))

    def single_cards(self) -> list["Composition"]:
        """The composition of each of its cards alone."""
        aces = [Composition((1,), low_aces=1)] * self.low_aces
        jokers = [Composition((1,), jokers=1)] * self.jokers
        others = self.values[self.low_aces + self.jokers :]
        return [*aces, *jokers, *[Composition((value,)) for value in others]]


NO_CARDS = Composition()


def composition_of(hand: Hand) -> Composition:
    return Composition(hand._facts.values, hand._facts.low_aces, hand._facts.jokers)


def composition_of_faces(faces: Iterable[Face]) -> Composition:
    contents = contents_of(tuple(faces))
    return Composition(contents.values, contents.low_aces, contents.jokers)


def with_faces(hand: Hand, faces: Faces) -> Hand:
    """A hand like this one, total included, but with other cards of the same composition."""
    facts = hand._facts
    if len(faces) > 2:
        return hand_with(faces, facts)
    # The facts of a short hand know something of its ranks.
    if isinstance(facts, UncountedFacts):
        return uncounted_hand_of(faces, facts.history, facts.scoring)
    total = facts.total if facts.scoring.has_own_total else None
    return hand_with(faces, facts_of(facts.scoring, contents_of(faces), facts.history, total))


class Draw(NamedTuple):
    """The cards that all take one composition to the same next one."""

    faces: Faces
    child: Composition


class Questions:
    """What a rule can be asked.

    `boxes` give its arguments, with the looped hand at place `argument`. A hand there stands for
    all of its composition, in any order, ranks and suits that can be drawn from `cards`. Past the
    first two, a card is drawn only to the compositions in `drawn_to`.
    """

    def __init__(
        self,
        boxes: Iterable[Box],
        argument: int,
        cards: Iterable[Card],
        drawn_to: Iterable[Composition],
    ) -> None:
        self.argument = argument
        self.cards = tuple(dict.fromkeys(cards))
        self.boxes: dict[Composition, list[Box]] = {}
        """By composition, the parts of the boxes that have it."""
        self.fixed_facts = _FIXED_BY_CARDS | _FIXED_BY_USUAL_TOTAL
        """The looped hand's facts that are no part of the context."""
        for box in boxes:
            if all(group.members for group in box):
                self._add(box)
        self.draws = self._draws(set(drawn_to))
        """For each composition on the way to one that is asked about, from short to long."""

    def _add(self, box: Box) -> None:
        hands = box[self.argument].members
        if hands[0]._facts.scoring.has_own_total:
            self.fixed_facts = _FIXED_BY_CARDS
        for composition, alike in grouped(hands, composition_of).items():
            part = replaced(box, self.argument, Group(alike))
            self.boxes.setdefault(composition, []).append(part)

    def _draws(self, drawn_to: set[Composition]) -> dict[Composition, list[Draw]]:
        faces = [card._face for card in self.cards]
        kinds = list(map(tuple, grouped(faces, NO_CARDS.after).values()))
        known = drawn_to | self.boxes.keys()

        draws: dict[Composition, list[Draw]] = {}
        level = [NO_CARDS]
        while level:
            size = len(level[0].values)
            for composition in level:
                may_draw = size < 2 or composition in drawn_to
                found = [Draw(faces, composition.after(faces[0])) for faces in kinds if may_draw]
                draws[composition] = [draw for draw in found if not size or draw.child in known]
            level = list(dict.fromkeys(draw.child for each in level for draw in draws[each]))

        for composition in reversed(list(draws)):
            draws[composition] = [draw for draw in draws[composition] if draw.child in draws]
            if not (draws[composition] or composition in self.boxes or composition == NO_CARDS):
                del draws[composition]
        return draws

    def case(self, box: Box, faces: Faces) -> list[object]:
        """A box's first combination of arguments, with these cards in the looped hand."""
        arguments = [group.members[0] for group in box]
        arguments[self.argument] = with_faces(arguments[self.argument], faces)
        return arguments
