"""Choosing a prover, and checking what it gives."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from .enumeration import MAX_CALLS, Enumeration
from .proof import Proof
from .questions import Questions
from .rule import NoProofError, Rule, answer_key, answer_of

if TYPE_CHECKING:
    from .folding import Folding

_FEW_CALLS = 150_000
"""So many are quicker than folding."""
_FOLDING_STEPS = 3_000_000
_FOLDING_STEPS_FIRST = 1_000_000
"""Folding gets less time if enumeration may still have to follow it."""


class UnprovedError(Exception):
    """Neither prover covers a rule. `place` is the file and line at which it reads most cards.

    `obstacles` say which of its functions could not be folded at all, and why.
    """

    def __init__(self, place: str, obstacles: Sequence[str] = ()) -> None:
        self.place = place
        self.obstacles = obstacles


def prove(rule: Rule, questions: Questions) -> Proof:
    """The rule's answer to all the questions. Effort is counted, so a refusal is repeatable."""
    from .folding import Folding  # It is slow to load, and few games have a rule that loops.

    folding = Folding(rule, questions)
    enumeration = Enumeration(rule, questions)
    for attempt in _attempts(folding, enumeration):
        with contextlib.suppress(NoProofError):
            proof = attempt()
            if _agrees(proof, rule, questions):
                proof.place = folding.place() or enumeration.place
                return proof
    raise UnprovedError(folding.place() or enumeration.place, folding.obstacles)


def _attempts(folding: "Folding", enumeration: Enumeration) -> Iterator[Callable[[], Proof]]:
    if enumeration.takes_at_most(_FEW_CALLS):
        yield enumeration.prove
    may_follow = not enumeration.reads_suit
    yield partial(folding.prove, _FOLDING_STEPS_FIRST if may_follow else _FOLDING_STEPS)
    if may_follow and enumeration.takes_at_most(MAX_CALLS):
        yield enumeration.prove
    # It may have met a suit only now, or have too many orders to try.
    if may_follow and (enumeration.reads_suit or not enumeration.takes_at_most(MAX_CALLS)):
        yield partial(folding.prove, _FOLDING_STEPS - _FOLDING_STEPS_FIRST)


def _agrees(proof: Proof, rule: Rule, questions: Questions) -> bool:
    """The last guard: the rule itself, on a real hand of each state, must answer as proved."""
    function = rule.adapt(rule.function)
    faces = [card._face for card in questions.cards]
    for composition, examples in proof.examples(faces).items():
        for box in questions.boxes.get(composition, ()):
            for example in examples:
                case = questions.case(box, example)
                proved = proof.answer(proof.behaviour_of(example), case)
                if answer_key(proved) != answer_key(answer_of(function, case)):
                    return False
    return True
