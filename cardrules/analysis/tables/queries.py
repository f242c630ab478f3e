"""Asking a rule about whole sets of cases, once for each case that it can tell apart."""

import random
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from ...errors import PluginError, UnsolvableError
from ...tracing.proxies import UNKNOWN, Branch, Memo, Read, watched
from ..jit import Array, compiled

T = TypeVar("T")

MAX_QUESTIONS = 500_000
_MOST_KEPT = 1_000


class Domain(Protocol):
    """The values that one argument of a rule can take, as numbered rows."""

    all: Array

    def example(self, row: int) -> Any:
        """The argument that a row stands for."""

    def codes(self, read: Read, rows: Array) -> Array:
        """A fact of each row, as a small whole number."""

    def decode(self, read: Read, code: int) -> Hashable:
        """The value of a fact that a code stands for."""

    def lacks(self, read: Read, rows: Array) -> Array | None:
        """Those of the rows that stand for cases which differ in this fact, if there are any."""


class Among(NamedTuple):
    """An argument that ranges over some rows of a domain."""

    domain: Domain
    rows: Array


Region = tuple[Any, ...]
"""For each argument, its rows; or, if it does not range, the argument itself."""


class Gap(NamedTuple):
    """A fact that a rule read, and that some rows do not carry."""

    read: Read
    domain: Domain
    rows: Array
    rule: Callable[..., Any]
    example: tuple[Any, ...]


class GapError(Exception):
    """The tables need more detail to answer for a rule."""

    def __init__(self, gaps: Sequence[Gap]) -> None:
        self.gaps = gaps


@compiled
def _grouped(rows: Array, codes: Array) -> tuple[Array, Array, Array]:
    """The rows sorted by code, the codes that occur, and where each one's rows end."""
    ends = np.zeros(codes.max() + 1, np.int64)
    for code in codes:
        ends[code] += 1
    present = np.flatnonzero(ends)
    places = np.cumsum(ends) - ends
    ordered = np.empty_like(rows)
    for index, code in enumerate(codes):
        ordered[places[code]] = rows[index]
        places[code] += 1
    return ordered, present, places[present]


def _partition(domain: Domain, read: Read, rows: Array) -> list[tuple[Hashable, Array]]:
    ordered, codes, ends = _grouped(rows, domain.codes(read, rows))
    if len(codes) == 1:
        return [(domain.decode(read, int(codes[0])), rows)]
    bounds = [0, *ends.tolist()]
    return [
        (domain.decode(read, code), ordered[bounds[place] : bounds[place + 1]])
        for place, code in enumerate(codes.tolist())
    ]


class Question(Generic[T]):
    """A rule, with all that has been learnt of it.

    Unless it is `exact`, a row's example stands for the row even in facts that the row lacks.
    """

    def __init__(self, rule: Callable[..., T], exact: bool) -> None:
        self.memo, self.exact = Memo(rule, limit=2 * MAX_QUESTIONS), exact
        self._asked: list[tuple[tuple[Any, ...], T]] = []

    def regions(self, *arguments: Any) -> list[tuple[Region, T]]:
        """All the cases, cut into regions that each have one answer."""
        whole = tuple([a.rows if type(a) is Among else a for a in arguments])
        if any(type(a) is Among and not len(a.rows) for a in arguments):
            return []
        if self.memo.root is UNKNOWN:
            self._ask(_example(arguments, whole))
        found: list[tuple[Region, T]] = []
        gaps: list[Gap] = []
        partitions: dict[tuple[int, Read], tuple[Array, list[tuple[Hashable, Array]]]] = {}
        pending = [(self.memo.root, whole)]
        while pending:
            node, region = pending.pop()
            if type(node) is not Branch:
                found.append((region, node))
                continue
            place, read = node.argument, node.read
            argument, rows = arguments[place], region[place]
            if type(argument) is not Among:
                parts = [(node.fetch(argument), argument)]
            elif self.exact and (lacking := argument.domain.lacks(read, rows)) is not None:
                example = _example(arguments, (*region[:place], lacking, *region[place + 1 :]))
                gaps.append(Gap(read, argument.domain, lacking, self.memo.rule, example))
                continue
            else:
                # The rows are kept beside their parts, so that their id is not used again.
                if (id(rows), read) not in partitions:
                    partitions[id(rows), read] = rows, _partition(argument.domain, read, rows)
                parts = partitions[id(rows), read][1]
            before, after = region[:place], region[place + 1 :]
            for value, part in parts:
                narrowed = (*before, part, *after)
                if value not in node.next:
                    self._learn(_example(arguments, narrowed), node, value)
                pending.append((node.next[value], narrowed))
        if gaps:
            raise GapError(gaps)
        return found

    def column(self, length: int, *arguments: Any, place: int = 0) -> Array:
        """A rule's whole-number answer for each row of the one argument that ranges; else 0."""
        answers = np.zeros(length, np.int64)
        for region, answer in self.regions(*arguments):
            answers[region[place]] = cast(int, answer)
        return answers

    def seems_pure(self, tries: int = 24) -> bool:
        """Whether some cases get the same answers again. It shows only blatant chance."""
        cases = random.Random(0).choices(self._asked, k=tries) if self._asked else []
        return all(self.memo.rule(*example) == answer for example, answer in cases)

    def _ask(self, example: tuple[Any, ...]) -> None:
        answer = self.memo.learn(example)
        if len(self._asked) < _MOST_KEPT:
            self._asked.append((example, answer))

    def _learn(self, example: tuple[Any, ...], branch: Branch, value: Hashable) -> None:
        self._ask(example)
        if value not in branch.next:
            raise UnsolvableError(
                f"{culprit(self.memo.rule, example, branch.read)} does not read the same facts "
                "each time that it is asked, so it is not pure. `cardrules check` shows where."
            )
        if self.memo.size > MAX_QUESTIONS:
            raise UnsolvableError(
                f"{culprit(self.memo.rule, example, branch.read)} tells more than "
                f"{MAX_QUESTIONS:,} cases apart, the limit. Have it test a size or a total before "
                "it reads both hands' values."
            )


def _example(arguments: tuple[Any, ...], region: Region) -> tuple[Any, ...]:
    return tuple(
        [
            argument.domain.example(int(rows[0])) if type(argument) is Among else argument
            for argument, rows in zip(arguments, region, strict=True)
        ]
    )


class _TripError(Exception):
    pass


def culprit(rule: Callable[..., Any], example: tuple[Any, ...], read: Read) -> str:
    """Who reads a fact: asking again with the fact made to raise shows the plugin and hook."""
    armed = bool(read.fact)

    def trip(noted: tuple[int, str, int | None], _: object) -> None:
        nonlocal armed
        if armed and noted == read:
            armed = False  # The plugin's error quotes the hand, which reads the fact again.
            raise _TripError

    try:
        rule(*watched(example, trip))
    except PluginError as error:
        return f"{error.plugin}.{error.hook}"
    except _TripError:
        pass
    return f"The function {getattr(rule, '__name__', 'given')}"
