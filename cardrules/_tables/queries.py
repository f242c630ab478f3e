"""Asking a rule about whole sets of cases, once for each case that it can tell apart.

A rule is asked about one example, and tracing shows which facts it read. Its answer holds for
every case that agrees on those facts. The reads are kept as a decision tree. A *region* gives each
argument either some rows of a domain or one fixed value, and stands for every combination of them.
Walking the tree cuts a region by one fact after another, and wherever the tree has no branch yet,
the rule is asked about an example of that part. Parts that come to the same answer stay together.

A read of a fact that the rows do not carry is a *gap*. The tables are then built again, with more
detail.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._proving import Rule
from .._tracing.partition import replaced
from .._tracing.proxies import Read, traced
from .._tracing.tree import UNKNOWN, Branch, Tree, add_answer, answer_in
from ..errors import PluginError, UnsolvableError
from .domains import Hands
from .looping_rules import LoopingRule
from .rows import Rows

T = TypeVar("T")

MAX_QUESTIONS = 120_000
_KEPT_FOR_RECHECK = 1_000
_VARIES = object()

Region = tuple[Any, ...]
Reads = dict[Any, Hashable]
"""Each read, as a `Read` or a plain tuple like one, with its value, in the order made."""


def examples_of(region: Region) -> tuple[Any, ...]:
    return tuple([each.example if type(each) is Rows else each for each in region])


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


class Query(Generic[T]):
    """A pure function of hands and up-cards, with all that has been learnt of it."""

    def __init__(self, rule: Rule, name: str, *, shapes_hands: bool = False) -> None:
        self._shapes_hands = shapes_hands
        self._rule = rule
        self.function: Callable[..., T] = rule.adapt(rule.function)
        self.name = name
        self.looping: list[LoopingRule] = []
        """The functions within it that answer from a proof."""
        self.forget()

    def forget(self) -> None:
        """Start afresh, as it must whenever one of its proofs changes."""
        self._tree: Tree = {}
        self._questions = 0
        self._asked: list[tuple[tuple[Any, ...], T]] = []

    def start_proving(self, name: str, argument: int, example: tuple[Any, ...]) -> bool:
        """Have the function of this name answer from a proof, and say if that is new.

        In the `example`, it reads the cards of the hand at place `argument`.
        """
        if self.looping:
            return False
        places = range(len(example))
        rule = LoopingRule(
            name, self._rule, places, argument, example, shapes_hands=self._shapes_hands
        )
        self.looping.append(rule)
        self._use_proofs()
        return True

    def stop_proving(self, rule: LoopingRule) -> None:
        self.looping.remove(rule)
        self._use_proofs()

    def _use_proofs(self) -> None:
        as_it_is = self._rule.adapt(self._rule.function)
        self.function = self.looping[0].answer if self.looping else as_it_is
        self.forget()

    def regions(self, *region: Any) -> list[tuple[Region, T]]:
        """A region, cut into parts that each have one answer."""
        if any(type(each) is Rows and not len(each.index) for each in region):
            return []
        gaps: list[Gap] = []
        found = self.walk(region, gaps)
        if gaps:
            raise GapError(gaps)
        return found

    def walk(self, whole: Region, gaps: list[Gap]) -> list[tuple[Region, T]]:
        """As `regions`, but the parts that lack a fact are left out, and added to `gaps`."""
        root = self._root(whole)
        if root not in self._tree:
            self._learn(whole)
        found = []
        pending = [(self._tree[root], whole)]
        while pending:
            node, region = pending.pop()
            # Most reads find a value that the whole region is known to have.
            while type(node) is Branch and node.fact:
                value = region[node.argument].shared.get((node.fact, node.place), _VARIES)
                if value is _VARIES:
                    break
                if value not in node.next:
                    self._learn(region)
                    if value not in node.next:
                        raise self.impure()
                node = node.next[value]
            if type(node) is Branch:
                pending += self._follow(node, region, gaps)
            else:
                found.append((region, node))
        for rule in self.looping:
            rule.note_cases(whole)
        return found

    def answer(self, example: tuple[Any, ...], region: Region) -> T:
        """The answer for one case of a region. It is kept, so a walk need not ask again."""
        if self.looping:  # Its tree reads a proof's behaviours, which only rows carry.
            return self.function(*example)
        root = self._root(region)
        answer: T = answer_in(self._tree, example, root)
        return self._learn_from(example, root, region) if answer is UNKNOWN else answer

    def _root(self, region: Region) -> Hashable:
        """There is a tree for each value of the fixed arguments. The player's hands and the
        dealer's have their own too, as a rule may loop over just one."""
        return tuple([each.domain.is_dealer if type(each) is Rows else each for each in region])

    def _follow(self, node: Branch, region: Region, gaps: list[Gap]) -> list[tuple[Any, Region]]:
        """The parts that a read cuts a region into, each with where it leads."""
        argument, fact, place = node.read
        cut = region[argument].cut(fact, place)
        following = node.next
        if not all(map(following.__contains__, cut.values)):
            root = self._root(region)
            example = examples_of(region)
            for number, value in enumerate(cut.values):
                if value not in following:
                    self._learn_from(replaced(example, argument, cut.example(number)), root, region)
                if value not in following:
                    raise self.impure()
        if cut.lacking is not None:
            gaps.append(Gap(self, Read(*node.read), replaced(region, argument, cut.lacking)))

        leads_to = list(map(following.__getitem__, cut.values))
        group_of = {each: group for group, each in enumerate(dict.fromkeys(leads_to))}
        if len(group_of) == 1 and cut.lacking is None:
            return [(leads_to[0], region)]
        parts = cut.parts(tuple(map(group_of.__getitem__, leads_to)))
        return [(each, replaced(region, argument, parts[at])) for each, at in group_of.items()]

    def trace(self, arguments: tuple[Any, ...]) -> tuple[T, Reads]:
        """The answer for one case, and what was read of its hands and cards."""
        reads: Reads = {}
        # Any other argument is fixed, and so is part of the root.
        stand_ins = traced(arguments, reads.__setitem__, upcard_alone=True, cards_only=True)
        return self.function(*stand_ins), reads

    def _trace_example(self, region: Region, example: tuple[Any, ...]) -> tuple[T, Reads]:
        return self.trace(example)

    def _learn(self, region: Region) -> None:
        """Ask about a region's example, and add it to the tree unless its reads contradict it."""
        self._learn_from(examples_of(region), self._root(region), region)

    def _learn_from(self, example: tuple[Any, ...], root: Hashable, region: Region) -> T:
        answer, reads = self._trace_example(region, example)
        if len(self._asked) < _KEPT_FOR_RECHECK:
            self._asked.append((example, answer))
        self._questions += 1
        if self._questions > MAX_QUESTIONS:
            raise UnsolvableError(
                f"{self.culprit(example, lambda read: bool(read.fact))} tells more than "
                f"{MAX_QUESTIONS:,} cases apart, the solver's limit. Have it pick out a few "
                "hands, by their `values` or a small `size`, before it looks at cards."
            )

        add_answer(self._tree, root, reads.items(), answer)  # The caller notices if it cannot.
        return answer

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
        asked = self._asked
        # A rule with few cases is asked each several times, or chance would often pass unseen.
        cases = [asked[number * len(asked) // tries] for number in range(tries)] if asked else []
        if any(self.function(*example) != answer for example, answer in cases):
            raise self.impure()

    def impure(self) -> UnsolvableError:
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
        # A rule that is guessing hides what it raises.
        return self.looping[-1].name if self.looping else self.name


class _TripError(Exception):
    pass
