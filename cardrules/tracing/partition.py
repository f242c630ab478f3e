"""Asking a rule about every combination of arguments, once for each case that it tells apart.

A rule that read only a hand's total has answered for every hand of that total, so each answer
splits the untried combinations by the facts that were read, and each part is asked in its turn.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .proxies import Branch, Read, watched

_Fact = tuple[int, str, int | None]


class Group:
    """Values that an argument may take, simplest first."""

    __slots__ = ("_parts", "members")

    def __init__(self, members: Sequence[Any]) -> None:
        self.members = members
        self._parts: dict[tuple[str, int | None], dict[Hashable, Group]] = {}

    def parts(self, fact: str, place: int | None) -> dict[Hashable, "Group"]:
        if (fact, place) not in self._parts:
            fetch, parts = Branch(Read(0, fact, place)).fetch, defaultdict(list)
            for member in self.members:
                parts[fetch(member)].append(member)
            self._parts[fact, place] = {value: Group(part) for value, part in parts.items()}
        return self._parts[fact, place]


Box = tuple[Group, ...]
"""Every combination of one member from each group."""


def box_of(*domains: Sequence[Any]) -> Box:
    return tuple(map(Group, domains))


class Leaf(NamedTuple):
    """An answer that holds for a whole box, and the arguments whose cards were looked at."""

    box: Box
    answer: Any
    read_cards: set[int]
    effort: float

    @property
    def case(self) -> tuple[Any, ...]:
        return tuple(group.members[0] for group in self.box)


def sweep(
    rule: Callable[..., Any], boxes: Iterable[Box], unused: Container[int] = ()
) -> Iterator[Leaf]:
    """Leaves that cover the boxes. It goes breadth first, so stopping early leaves no wide gap."""
    queue: deque[Iterable[Box]] = deque([[b for b in boxes if all(g.members for g in b)]])
    while queue:
        for box in queue.popleft():
            reads: dict[_Fact, Hashable] = {}
            case = tuple([group.members[0] for group in box])
            answer = rule(*watched(case, reads.__setitem__))
            for (index, fact, place), value in reads.items():
                if len(box[index].members) > 1 and index not in unused:
                    parts = box[index].parts(fact, place)
                    if len(parts) > 1:
                        queue.append(_siblings(box, index, parts, value))
                        box = replaced(box, index, parts[value])
            yield Leaf(
                box,
                answer,
                {index for index, _, place in reads if place is not None},
                1 + len(reads) / 12,
            )


class Budget:
    """A limit on effort, in cases. One that reads many facts counts for more."""

    def __init__(self, cases: float) -> None:
        self.left = cases
        self.exceeded = False

    def spend(self, leaves: Iterable[Leaf], free: int = 0) -> Iterator[Leaf]:
        """As many leaves as it pays for, after the first few."""
        for count, leaf in enumerate(leaves):
            yield leaf
            if count >= free:
                self.left -= leaf.effort
                if self.left <= 0:
                    self.exceeded = True
                    return


def replaced(box: Box, index: int, group: Group) -> Box:
    return (*box[:index], group, *box[index + 1 :])


def _siblings(box: Box, index: int, parts: dict[Hashable, Group], done: Hashable) -> Iterator[Box]:
    return (replaced(box, index, part) for value, part in parts.items() if value != done)
