"""Asking a rule about every combination of arguments, once for each case that it tells apart.

Each argument takes its values from a *group*. A *box* is one group for each argument, and stands
for every combination of their members. An *equivalence class* is a box on which a pure rule has
one answer.

To partition a box, the rule is called on its first combination while its reads are traced. A rule
that read only a hand's total has answered for every hand of that total. So each fact that was read
splits a group: the members that agree with the call stay in the box, and the others form new boxes,
which wait their turn. What is left of the box after the last read is an equivalence class.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from .proxies import Note, Read, getter, traced

T = TypeVar("T")

# A call that reads this many facts takes about twice as long as one that reads none.
_READS_PER_CALL = 12


def grouped(members: Iterable[T], value_of: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    """Some members by their value, in their order."""
    parts = defaultdict(list)
    for member in members:
        parts[value_of(member)].append(member)
    return parts


class Group:
    """The values that an argument may take, simplest first."""

    __slots__ = ("_parts", "members")

    def __init__(self, members: Sequence[Any]) -> None:
        self.members = members
        self._parts: dict[tuple[str, int | None], dict[Hashable, Group]] = {}

    def parts(self, fact: str, place: int | None) -> dict[Hashable, "Group"]:
        """The members by their value of a fact, which is of the card at `place` if one is given."""
        if (fact, place) not in self._parts:
            parts = grouped(self.members, getter(Read(0, fact, place)))
            self._parts[fact, place] = {value: Group(part) for value, part in parts.items()}
        return self._parts[fact, place]


Box = tuple[Group, ...]


def box_of(*domains: Sequence[Any]) -> Box:
    """The box of every combination of one value from each domain."""
    return tuple(map(Group, domains))


def replaced(arguments: tuple[T, ...], index: int, new: T) -> tuple[T, ...]:
    """The same arguments, or groups of them, with another in one place."""
    changed = list(arguments)
    changed[index] = new
    return tuple(changed)


class EquivalenceClass(NamedTuple):
    """A box, the answer that holds for all of it, and the reads that led to that answer."""

    box: Box
    answer: Any
    reads: Sequence[tuple[int, str, int | None]] = ()
    """Each has the fields of a `Read`."""

    @property
    def simplest(self) -> tuple[Any, ...]:
        """The box's first combination."""
        return tuple(group.members[0] for group in self.box)


def partition(
    rule: Callable[..., Any],
    boxes: Iterable[Box],
    unused: Container[int] = (),
    stand_ins: Callable[[Sequence[Any], Note], list[Any]] = traced,
) -> Iterator[EquivalenceClass]:
    """Classes that cover the boxes. No box is split by an argument whose index is in `unused`.

    The search goes breadth first, so that stopping early leaves no wide gap.
    """
    filled = [box for box in boxes if all(group.members for group in box)]
    queue: deque[Iterable[Box]] = deque([filled])
    while queue:
        for box in queue.popleft():
            reads: dict[tuple[int, str, int | None], Hashable] = {}
            simplest = tuple([group.members[0] for group in box])
            answer = rule(*stand_ins(simplest, reads.__setitem__))
            for (index, fact, place), value in reads.items():
                if len(box[index].members) == 1 or index in unused:
                    continue
                parts = box[index].parts(fact, place)
                if len(parts) > 1:
                    queue.append(_other_parts(box, index, parts, value))
                    box = replaced(box, index, parts[value])
            yield EquivalenceClass(box, answer, tuple(reads))


def _other_parts(
    box: Box, index: int, parts: dict[Hashable, Group], kept: Hashable
) -> Iterator[Box]:
    return (replaced(box, index, part) for value, part in parts.items() if value != kept)


class Budget:
    """A limit on effort, in calls of a rule. A call that reads many facts counts for more."""

    def __init__(self, calls: float) -> None:
        self.left = calls
        self.exceeded = False

    def spend(
        self, classes: Iterable[EquivalenceClass], free: int = 0
    ) -> Iterator[EquivalenceClass]:
        """The first `free` classes, and then as many as the budget pays for."""
        for count, found in enumerate(classes):
            if count >= free:
                if self.left <= 0:
                    self.exceeded = True
                    return
                self.left -= 1 + len(found.reads) / _READS_PER_CALL
            yield found
