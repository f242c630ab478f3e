"""What a rule answers for one hand's cards, in each context."""

from collections.abc import Hashable, Sequence
from typing import Any

from .._tracing.tree import Tree, add_answer, answer_in
from .rule import answer_key

Conditions = tuple[tuple[tuple[int, str, int | None], Hashable], ...]
"""The reads of the context that lead to an answer, each with its value, in the order made."""
Leaves = tuple[tuple[Conditions, int], ...]
"""Some conditions, each with the number of its answer."""


class Behaviour:
    """A decision tree that reads only the context."""

    def __init__(self, leaves: Leaves, answers: Sequence[Any]) -> None:
        self._tree: Tree = {}
        for conditions, number in leaves:
            add_answer(self._tree, None, conditions, answers[number])

    def answer(self, arguments: Sequence[Any]) -> Any:
        """The rule's answer, or `UNKNOWN` in a context that the proof did not cover."""
        return answer_in(self._tree, arguments)


class Behaviours:
    """Numbers a rule's answers and behaviours. Behaviour 0 covers no context."""

    def __init__(self) -> None:
        self._answers: list[Any] = []
        self._answer_numbers: dict[Hashable, int] = {}
        self._numbers: dict[Leaves, int] = {(): 0}

    def number_answer(self, answer: object) -> int:
        number = self._answer_numbers.setdefault(answer_key(answer), len(self._answers))
        if number == len(self._answers):
            self._answers.append(answer)
        return number

    def number(self, leaves: Leaves) -> int:
        return self._numbers.setdefault(leaves, len(self._numbers))

    def trees(self) -> list[Behaviour]:
        """By number."""
        return [Behaviour(leaves, self._answers) for leaves in self._numbers]
