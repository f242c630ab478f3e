"""Asking a function about many cases, once for each group of them that it cannot tell apart.

Cases are in one *group* if they agree on every fact that the
function has been seen to read, of any case. The function is asked about the first case of each
group, with tracing. If it reads a new fact, the groups are split by that fact, and the new ones are
asked about in their turn. When no group splits, each answer is proved for its whole group.

Unlike a decision tree, this keeps one grouping for all cases. So the groups serve again for the
next function, and a function that reads every card soon runs at full speed, with no tracing.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from ..._numeric.jit import Array
from ..._tracing.partition import grouped
from ..._tracing.proxies import Read, getter, traced

T = TypeVar("T")
Case = tuple[Any, ...]


class Cases:
    """Cases in groups. `group[number]` is the group of a case, and `reads` all that was read.

    They are `complete` if they hold every case that there is. If not, each stands for others, so
    even a case that is alone in its group is traced.
    """

    def __init__(self, cases: Sequence[Case], *, complete: bool) -> None:
        self.reads: set[Read] = set()
        self.group: Array = np.zeros(len(cases), np.intp)
        self._cases = cases
        self._complete = complete
        self._new_reads: dict[Any, Hashable] = {}
        self._members = [list(range(len(cases)))]
        self.examples = [self._example(self._members[0])]
        """By group, the arguments of its first case, which record what is read of them."""

    def __len__(self) -> int:
        """How many groups there are."""
        return len(self._members)

    def answers(self, function: Callable[..., T]) -> list[T]:
        """The function's answer for each group."""
        answers: list[T] = []
        while len(answers) < len(self):
            answers += [function(*example) for example in self.examples[len(answers) :]]
            self.split()
        return answers

    def _example(self, members: list[int]) -> Sequence[Any]:
        case = self._cases[members[0]]
        if self._complete and len(members) == 1:
            return case
        return traced(case, self._new_reads.__setitem__)

    def split(self) -> None:
        """Split by each new read. A group's first case keeps its number, and so its answer."""
        reads = [Read(*read) for read in self._new_reads if read not in self.reads]
        self._new_reads.clear()
        if not reads:
            return
        self.reads.update(reads)
        known = len(self)
        for read in reads:
            for group in range(len(self)):
                if len(self._members[group]) > 1:
                    first, *others = self._parts(self._members[group], read)
                    self._members[group] = first
                    self._members += others
        for group in range(known, len(self)):
            self.group[self._members[group]] = group
            self.examples.append(self._example(self._members[group]))

    def _parts(self, members: list[int], read: Read) -> list[list[int]]:
        get = getter(read)

        def value_of(member: int) -> Hashable:
            argument = self._cases[member][read.argument]
            is_too_short = read.place is not None and read.place >= len(argument)
            return None if is_too_short else get(argument)

        return list(grouped(members, value_of).values())
