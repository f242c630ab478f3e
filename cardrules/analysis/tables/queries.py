"""Asking a rule about whole sets of cases, once for each case that it can tell apart.

A rule is asked about one example, and tracing shows which facts it read. Its answer holds for
every case that agrees on those facts. The reads are kept as a decision tree. A *region* gives each
argument either some rows of a domain or one fixed value, and stands for every combination of them.
Walking the tree cuts a region by one fact after another, and wherever the tree has no branch yet,
the rule is asked about an example of that part.

A read of a fact that the rows do not carry is a *gap*. The tables are then built again, with more
detail.
"""

import itertools
import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from ...errors import PluginError, UnsolvableError
from ...tracing.proxies import Read, traced
from ..jit import Array
from ..numbering import Numbering
from .detail import Detail
from .domains import SUMMARY, Hands, ShownCards

T = TypeVar("T")

MAX_QUESTIONS = 120_000
_KEPT_FOR_RECHECK = 1_000

Parts = list[tuple[Hashable, "Rows"]]


class Rows:
    """Some rows of a domain: all of them, unless `index` picks some."""

    __slots__ = ("_example", "_parts", "_shared", "domain", "index")

    def __init__(self, domain: Hands | ShownCards, index: Array | None = None) -> None:
        self.domain = domain
        self.index = np.arange(len(domain)) if index is None else index
        self._example: Any = None
        self._parts: dict[tuple[str, Any], tuple[Parts, Rows | None]] = {}
        self._shared: dict[tuple[str, Any], Hashable] = {}
        """The facts that all the rows share."""

    @property
    def example(self) -> Any:
        if self._example is None:
            self._example = self.domain.example(self.index[0])
        return self._example

    def first(self) -> "Rows":
        """Just the row that `example` is of."""
        return Rows(self.domain, self.index[:1])

    def split(self, fact: str, place: Any) -> tuple[Parts, "Rows | None"]:
        """The rows by the value of a fact, and any rows that lack it."""
        read = fact, place
        if read in self._shared:
            return [(self._shared[read], self)], None
        if read not in self._parts:
            lacks = self.domain.lacks(fact, place, self.index)
            if lacks is not None and lacks.any():
                knowing = self.index[~lacks]
                parts = Rows(self.domain, knowing).split(fact, place)[0] if len(knowing) else []
                self._parts[read] = parts, Rows(self.domain, self.index[lacks])
                return self._parts[read]
            codes, fact_at = self.domain.column(fact, place, self.index)
            if len(codes) == 1 or not np.count_nonzero(codes != codes[0]):
                self._shared[read] = fact_at(0)
                return [(self._shared[read], self)], None
            self._parts[read] = self._grouped(codes, fact_at), None
        return self._parts[read]

    def _grouped(self, codes: Array, fact_at: Callable[[int], Hashable]) -> Parts:
        order = codes.argsort(kind="stable")
        codes = codes.take(order)
        index = self.index.take(order)
        starts = (codes[1:] != codes[:-1]).nonzero()[0] + 1
        bounds = itertools.pairwise([0, *starts.tolist(), len(index)])
        return [(fact_at(order[low]), Rows(self.domain, index[low:high])) for low, high in bounds]

    @staticmethod
    def joined(parts: Sequence["Rows"]) -> "Rows":
        if len(parts) == 1:
            return parts[0]
        return Rows(parts[0].domain, np.concatenate([part.index for part in parts]))


Region = tuple[Any, ...]
Reads = dict[Any, Hashable]
"""Each read, as a `Read` or a plain tuple like one, with its value, in the order made."""


def examples_of(region: Region) -> tuple[Any, ...]:
    return tuple([each.example if type(each) is Rows else each for each in region])


def replaced(region: Region, argument: int, new: object) -> Region:
    return (*region[:argument], new, *region[argument + 1 :])


class Gap(NamedTuple):
    """A fact that a rule read. The rows of that argument in `region` all lack it."""

    query: "Query[Any]"
    read: Read
    region: Region

    @property
    def rows(self) -> Rows:
        rows: Rows = self.region[self.read.argument]
        return rows

    @property
    def hands(self) -> Hands:
        """Exact up-cards lack nothing, so a gap is always in hands."""
        return cast(Hands, self.rows.domain)


class GapError(Exception):
    """The tables need more detail to answer for a rule."""

    def __init__(self, gaps: Sequence[Gap]) -> None:
        self.gaps = gaps


class Leaf(NamedTuple):
    """A region that a fitted rule was asked about, in which it looked at cards."""

    region: Region
    reads: Reads
    answer: Any
    facts: set[str]
    """What it read of those cards."""


class _Branch:
    __slots__ = ("next", "read")

    def __init__(self, read: Any) -> None:
        self.read = read
        self.next: dict[Hashable, Any] = {}


class Query(Generic[T]):
    """A pure function of hands and up-cards, with all that has been learnt of it."""

    def __init__(self, function: Callable[..., T], name: str) -> None:
        self.function = function
        self.name = name
        self.fitted: dict[bool | None, Detail] = {}
        """By `is_dealer`, the detail that is taken to stand for a hand's cards: see `fitting`."""
        self.forget()

    def forget(self) -> None:
        """Start afresh, as a fitted rule must whenever its detail changes."""
        self.leaves: list[Leaf] = []
        self._tree: dict[Hashable, Any] = {}
        self._questions = 0
        self._asked: list[tuple[tuple[Any, ...], T]] = []

    def regions(self, *region: Any) -> list[tuple[Region, T]]:
        """A region, cut into parts that each have one answer."""
        gaps: list[Gap] = []
        found = self.walk(region, gaps)
        if gaps:
            raise GapError(gaps)
        return found

    def walk(self, whole: Region, gaps: list[Gap]) -> list[tuple[Region, T]]:
        """As `regions`, but the parts that lack a fact are left out, and added to `gaps`."""
        for argument in whole:
            if type(argument) is Rows and not len(argument.index):
                return []
        found = []
        pending = [(self._tree, _root(whole), whole)]
        while pending:
            branches, value, region = pending.pop()
            if value not in branches:
                self._learn(region)
                if value not in branches:
                    raise self._impure()
            node = branches[value]
            if type(node) is _Branch:
                for value, part in self._split(node.read, region, gaps):
                    pending.append((node.next, value, part))
            else:
                found.append((region, node))
        return found

    def _split(self, read: Any, region: Region, gaps: list[Gap]) -> list[tuple[Hashable, Region]]:
        argument, fact, place = read
        rows = region[argument]
        if type(rows) is not Rows:
            return [(rows, region)]
        parts, lacking = rows.split(fact, place)
        if lacking is not None:
            gaps.append(Gap(self, Read(*read), replaced(region, argument, lacking)))
        before = region[:argument]
        after = region[argument + 1 :]
        return [(value, (*before, part, *after)) for value, part in parts]

    def trace(self, arguments: tuple[Any, ...]) -> tuple[T, Reads]:
        """The answer for one case, and what was read."""
        reads: Reads = {}
        stand_ins = traced(arguments, reads.__setitem__, upcard_alone=True)
        return self.function(*stand_ins), reads

    def _trace_example(self, region: Region) -> tuple[T, Reads]:
        return self.trace(examples_of(region))

    def _learn(self, region: Region) -> None:
        example = examples_of(region)
        answer, reads = self._trace_example(region)
        if self.fitted:
            reads = self._by_summary(reads, region, answer)
        if len(self._asked) < _KEPT_FOR_RECHECK:
            self._asked.append((example, answer))
        self._questions += 1
        if self._questions > MAX_QUESTIONS:
            raise UnsolvableError(
                f"{self.culprit(example, lambda read: bool(read.fact))} tells more than "
                f"{MAX_QUESTIONS:,} cases apart, the solver's limit. Have it test a size or a "
                "total before it looks at the cards of both hands."
            )

        branches = self._tree
        key: Hashable = _root(region)
        for read, value in reads.items():
            if key not in branches:
                branches[key] = _Branch(read)
            node = branches[key]
            if type(node) is not _Branch or node.read != read:
                raise self._impure()
            branches = node.next
            key = value
        branches[key] = answer

    def _by_summary(self, reads: Reads, region: Region, answer: T) -> Reads:
        """The reads, with one read of a hand's summary in place of all those of its cards."""
        merged: Reads = {}
        facts = set()
        for read, value in reads.items():
            argument, fact, place = read
            rows = region[argument]
            detail = None if place is None else self.fitted.get(_side(rows))
            if detail is not None:
                facts.add(fact)
                if (argument, SUMMARY, detail) not in merged:
                    merged[argument, SUMMARY, detail] = rows.domain.keys(detail).item(rows.index[0])
            else:
                merged[read] = value
        if facts:
            self.leaves.append(Leaf(region, merged, answer, facts))
        return merged

    def numbered(self, *region: Any, argument: int = 0) -> tuple[Array, list[T]]:
        """For a rule of one argument that ranges: by row, its answer's place in a list, or -1."""
        places = np.full(len(region[argument].domain), -1, np.int32)
        answers: Numbering[T] = Numbering()
        for part, answer in self.regions(*region):
            places[part[argument].index] = answers.number(answer)
        return places, list(answers)

    def column(self, *region: Any) -> Array:
        """For a rule of one hand, its whole-number answer by row. Other rows get 0."""
        answers = np.zeros(len(region[0].domain), np.int32)
        for part, answer in self.regions(*region):
            answers[part[0].index] = cast(int, answer)
        return answers

    def require_pure(self, tries: int) -> None:
        """Ask some cases again. This shows only blatant chance or state."""
        cases = random.Random(0).choices(self._asked, k=tries) if self._asked else []
        if any(self.function(*example) != answer for example, answer in cases):
            raise self._impure()

    def _impure(self) -> UnsolvableError:
        return UnsolvableError(
            f"{self.name} gave two answers to one question, so it is not pure. "
            "`cardrules check` shows where."
        )

    def culprit(self, example: tuple[Any, ...], is_meant: Callable[[Read], bool]) -> str:
        """Who makes a read. Asking again, with the read made to raise, names the plugin."""
        armed = True

        def trip(read: Iterable[Any], _: object) -> None:
            nonlocal armed
            if armed and is_meant(Read(*read)):
                armed = False  # The plugin's error quotes the hand, which reads the fact again.
                raise _TripError

        try:
            self.function(*traced(example, trip))
        except PluginError as error:
            return f"{error.plugin}.{error.hook}"
        except _TripError:
            pass
        return self.name


def _root(region: Region) -> Hashable:
    """The player's hands and the dealer's have a tree each, as a rule may be fitted on just one."""
    return _side(region[0]) if region else None


def _side(argument: object) -> bool | None:
    """Whether some rows are the dealer's hands, or None if they are no hands."""
    if type(argument) is Rows and type(argument.domain) is Hands:
        return argument.domain.is_dealer
    return None


class _TripError(Exception):
    pass
