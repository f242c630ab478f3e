"""Searching a hook's domain: one call for each class of cases that the hook tells apart.

The search goes by the hands that `reachable` found. Where the hook read the suits of a long hand's
cards, it is asked again about samples of that hand in other suits; where it read their ranks or
values, in other orders and ranks. A sample may lead the hook to read the other of the two, as when
it looks at the last card of a flush, and is then varied that way too.

Samples can miss a jackpot that is paid on one hand alone. So the hook is also *screened*: it is
called, with no tracing, on the variations of plain hands that `samples` lists in full. Those that
it answers differently become samples.

A hook is asked about a showdown whether or not settling would ask it, so a class may have no case
that can be dealt: a payout on 15 is never made against a dealer who stands. A *meeting* is a tier
of the player's with a tier of the dealer's. An answer is looked for in every meeting that has it.
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any

from ..._hands import Hand
from ..._tracing.partition import Box, Budget, EquivalenceClass, Group, partition, replaced
from .._recorder import FAILED, HookRecorder, LoggedCall
from .domains import SHOWDOWN, Case, HookDomain, hook_domains
from .reachable import ReachableHands, is_plain, simplicity
from .samples import Sampler, Variation

Rule = Callable[[Case], object]

TRIES = 8
_MOST_SETTLEMENTS = 500
_BATCHES_OF_SAMPLES = 4
"""How many batches a hand can lead to: each variation alone, and each after the other."""
_SCREENED_PER_CASE = 2
"""How many hands are screened for each class that the limit allows. They cost far less."""
_MOST_SCREENED_ALIKE = 4
"""How many screened hands of one size are kept for one answer."""
_SHORTEST_OF_A_MEETING = 4
"""How many classes of one answer are tried in each meeting, for the shortest that can be dealt."""

_Readers = dict[Group, EquivalenceClass]
"""Groups of hands whose cards a rule read, each with the first class in which it did."""
_CardReads = dict[tuple[int, Variation], _Readers]
"""For an argument and a variation, the groups in which a rule read what that varies."""
_Samples = dict[int, list[Hand]]
"""Hands by the id of their model."""


class CaseSearch:
    """Searches the domains of a recorder's game.

    `limit` is the most classes that one rule is asked about, and the most again for its samples.
    `room` is as for `ReachableHands`.
    """

    def __init__(self, recorder: HookRecorder, limit: int, room: int, rng: random.Random) -> None:
        self.recorder = recorder
        self.game = recorder.game
        self.rng = rng
        self.limit = limit
        self.reachable = ReachableHands(recorder, limit // 3, room)
        self.domains = hook_domains(self.game, self.reachable)
        self.sampled: dict[str, None] = {}
        """The hooks whose cases were not all covered, in order."""
        self._sampler = Sampler(self.reachable, rng)

    def classes(
        self, domain: HookDomain, rule: Rule, taken: Iterable[str] | None = None
    ) -> Iterator[EquivalenceClass]:
        """The classes of a rule that asks the game. `taken` names the arguments that it can use."""
        ask = self.recorder.for_tracing(lambda *values: rule(domain.case(values)))
        unused = () if taken is None else domain.unused(set(taken))
        budget = Budget(self.limit)
        reads: _CardReads = defaultdict(dict)
        for found in budget.spend(partition(ask, domain.boxes, unused)):
            _note_card_reads(found, reads)
            yield found
        if budget.exceeded:
            self.sampled[domain.hook] = None
            yield from _each_hand_once(domain, ask)

        for (index, variation), groups in reads.items():
            boxes = _with_samples(domain.boxes, index, self._samples(groups, variation))
            if boxes:
                self.sampled[domain.hook] = None
            further_reads: _CardReads = defaultdict(dict)
            for found in self._partition_samples(ask, boxes, unused):
                _note_card_reads(found, further_reads)
                yield found
            (other,) = set(Variation) - {variation}
            boxes = _with_samples(boxes, index, self._samples(further_reads[index, other], other))
            yield from self._partition_samples(ask, boxes, unused)
            if budget.exceeded:  # The rule may also read the hands that it was not traced on.
                first = next(iter(groups.values()))
                for box in domain.boxes:
                    groups.setdefault(box[index], first)
            screened = self._screened(ask, index, variation, groups)
            boxes = _with_samples(domain.boxes, index, screened)
            yield from self._partition_samples(ask, boxes, unused)

    def _samples(self, groups: Iterable[Group], variation: Variation) -> _Samples:
        models = {id(hand): hand for group in groups for hand in group.members}
        count = self.limit // _BATCHES_OF_SAMPLES // 2
        with self.recorder.forgetting():
            return self._sampler.suit_and_order_samples(list(models.values()), variation, count)

    def _screened(
        self, ask: Callable[..., Any], index: int, variation: Variation, groups: _Readers
    ) -> _Samples:
        """Variations of plain hands that change a rule's answer."""
        models: dict[int, Hand] = {}
        cases: dict[int, tuple[Any, ...]] = {}
        for group, found in groups.items():
            for hand in group.members:
                if hand.size > 2 and is_plain(hand) and id(hand) not in models:
                    models[id(hand)] = hand
                    cases[id(hand)] = found.simplest
        samples = defaultdict(list)
        kept: Counter[object] = Counter()
        calls_left = _SCREENED_PER_CASE * self.limit
        with self.recorder.forgetting():
            for model, hands in self._sampler.hands_to_screen(models.values(), variation):
                before = cases[id(model)][:index]
                after = cases[id(model)][index + 1 :]
                usual_answer = ask(*before, model, *after)
                for hand in hands:
                    calls_left -= 1
                    answer = ask(*before, hand, *after)
                    if answer != usual_answer and kept[answer, hand.size] < _MOST_SCREENED_ALIKE:
                        kept[answer, hand.size] += 1
                        samples[id(model)].append(hand)
                if calls_left <= 0:
                    break
        return samples

    def _partition_samples(
        self, ask: Callable[..., Any], boxes: list[Box], unused: Container[int]
    ) -> Iterator[EquivalenceClass]:
        return Budget(self.limit // 2).spend(partition(ask, boxes, unused))

    def cases_in(
        self,
        domain: HookDomain,
        found: EquivalenceClass,
        tries: int = TRIES,
        is_wanted: Callable[[LoggedCall], bool] | None = None,
    ) -> Iterator[Case]:
        """Cases of a class to try dealing: the simplest, then some others.

        Settling a hand asks only some hooks, so of a showdown's cases only those are given that
        make a wanted call. By default, that is any call of the domain's hook.
        """
        boxes = [found.box]
        if domain.names == SHOWDOWN:
            boxes = self._settling_with(
                found.box, is_wanted or (lambda call: call.recorded.found.hook == domain.hook)
            )
        for box in boxes[:tries]:
            yield domain.case(group.members[0] for group in box)
        if boxes:
            for _ in range(tries - 1):
                box = self.rng.choice(boxes)
                yield domain.case(self._early_member(group.members) for group in box)

    def shortest_cases(
        self,
        domain: HookDomain,
        classes: Iterable[EquivalenceClass],
        is_wanted: Callable[[LoggedCall], bool] | None = None,
    ) -> Iterator[Iterator[Case]]:
        """The cases of each of the shortest classes, passing over any that has none to deal."""
        tried: Counter[object] = Counter()
        for found in sorted(classes, key=length):
            meeting = _meeting(domain, found)
            tried[meeting] += 1
            if tried[meeting] <= _SHORTEST_OF_A_MEETING:
                cases = self.cases_in(domain, found, is_wanted=is_wanted)
                if first := next(cases, None):
                    yield itertools.chain([first], cases)

    def _early_member(self, members: Sequence[Any]) -> Any:
        return members[int(len(members) * self.rng.random() ** 2)]

    def _settling_with(self, box: Box, is_wanted: Callable[[LoggedCall], bool]) -> list[Box]:
        """Some parts of a box of showdowns in which settling the hand makes a wanted call."""
        settle = self.recorder.for_tracing(self.game.referee.settle)

        def makes_the_call(*values: Any) -> bool:
            with self.recorder.logging() as log:
                settle(*values)
            return any(map(is_wanted, log))

        parts = itertools.islice(partition(makes_the_call, [box]), _MOST_SETTLEMENTS)
        wanted = (part for part in parts if part.answer)
        return [part.box for part in sorted(itertools.islice(wanted, TRIES), key=length)]


def length(found: EquivalenceClass) -> list[int]:
    """A sort key that puts first the classes that take the fewest cards to deal."""
    sizes = [simplicity(value) for value in found.simplest if isinstance(value, Hand)]
    return [sum(column) for column in zip(*sizes, strict=True)]


def _meeting(domain: HookDomain, found: EquivalenceClass) -> tuple[object, object]:
    case = domain.case(found.simplest)
    return case.get("tier"), case.get("dealer_tier")


def _note_card_reads(found: EquivalenceClass, reads: _CardReads) -> None:
    for index, fact, place in found.reads:
        group = found.box[index]
        if place is not None and isinstance(group.members[0], Hand):
            variation = Variation.SUITS if fact == "suit" else Variation.ORDERS_AND_RANKS
            reads[index, variation].setdefault(group, found)


def _with_samples(boxes: list[Box], index: int, samples: _Samples) -> list[Box]:
    """The boxes with samples in place of one argument's hands, the shortest first."""
    sampled: dict[Group, dict[Any, Group]] = {}
    by_size = defaultdict(list)
    for box in boxes if samples else ():
        group = box[index]
        if group not in sampled:
            hands = [each for hand in group.members for each in samples.get(id(hand), ())]
            sampled[group] = Group(hands).parts("size", None)
        for size, part in sampled[group].items():
            by_size[size].append(replaced(box, index, part))
    return [box for size in sorted(by_size) for box in by_size[size]]


def _each_hand_once(domain: HookDomain, ask: Callable[..., Any]) -> Iterator[EquivalenceClass]:
    """Where the cases are too many, no hand is left out: the other arguments are taken in turn.

    Only failures and each box's new answers are given, as classes that begin with the case asked.
    """
    for box, name in itertools.product(domain.boxes, ("hand", "dealer")):
        if name not in domain.names or not all(group.members for group in box):
            continue
        answers = set()  # An answer may be dealt from this box, though not from an earlier one.
        index = domain.names.index(name)
        turns = zip(*(itertools.cycle(group.members) for group in box), strict=True)
        for values in itertools.islice(turns, len(box[index].members)):
            answer = ask(*values)
            if answer is FAILED or answer not in answers:
                answers.add(answer)
                pairs = zip(values, box, strict=True)
                led = tuple(Group([value, *group.members]) for value, group in pairs)
                yield EquivalenceClass(replaced(led, index, Group([values[index]])), answer)
