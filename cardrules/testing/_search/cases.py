"""Searching a hook's domain: one call for each class of cases that the hook tells apart.

The search goes by the hands that `reachable` found. When a function first reads the cards of a long
hand, the search starts again, with the hands that `loops` has for that reader.

A hook is asked about a showdown whether or not settling would ask it, so a class may have no case
that can be dealt: a payout on 15 is never made against a dealer who stands. A *meeting* is a tier
of the player's with a tier of the dealer's. An answer is looked for in every meeting that has it.
"""

import functools
import itertools
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from ..._hands import Hand
from ..._tracing.partition import Box, Budget, EquivalenceClass, Group, partition, replaced
from ..._tracing.proxies import Note, traced
from .._recorder import FAILED, HookRecorder, LoggedCall
from .domains import Case, HookDomain, hook_domains
from .loops import Cover, LongHands, Reader
from .reachable import ReachableHands, simplicity
from .samples import samples

Rule = Callable[[Case], object]

TRIES = 8
_MOST_SETTLEMENTS = 500
_SHORTEST_OF_A_MEETING = 4
"""How many classes of one answer are tried in each meeting, for the shortest that can be dealt."""


class CaseSearch:
    """Searches the domains of a recorder's game.

    `limit` is the most classes that one rule is asked about, and the most again for its samples.
    `room` and `live_banker` are as for `ReachableHands`.
    """

    def __init__(
        self,
        recorder: HookRecorder,
        limit: int,
        room: int,
        rng: random.Random,
        *,
        live_banker: bool = False,
    ) -> None:
        self.recorder = recorder
        self.game = recorder.game
        self.rng = rng
        self.limit = limit
        self.reachable = ReachableHands(recorder, limit // 3, room, live_banker=live_banker)
        self.domains = hook_domains(self.game, self.reachable)
        self.sampled: dict[str, None] = {}
        """The hooks whose cases were not all covered, in order."""
        self._long_hands = LongHands(recorder, self.reachable)

    def classes(
        self, domain: HookDomain, rule: Rule, taken: Iterable[str] | None = None
    ) -> Iterator[EquivalenceClass]:
        """The classes of a rule that asks the game. `taken` names the arguments that it can use."""
        ask = self.recorder.for_tracing(lambda *values: rule(domain.case(values)))
        unused = () if taken is None else domain.unused(set(taken))
        watcher = _ReadWatcher(self.recorder, domain)
        cover = Cover(domain.boxes)
        while True:
            budget = Budget(self.limit)
            stand_ins = watcher.stand_ins(cover.proved)
            for found in budget.spend(partition(ask, cover.boxes, unused, stand_ins)):
                yield found
                if watcher.has_new_reader(found):
                    cover = self._long_hands.cover(domain, watcher.readers)
                    break
            else:
                break

        if budget.exceeded or cover.unproved:
            self.sampled[domain.hook] = None
        if budget.exceeded:
            yield from _each_hand_once(domain._replace(boxes=cover.boxes), ask)
        for argument in dict.fromkeys(reader.argument for reader in cover.unproved):
            boxes = self._with_samples(domain.boxes, argument)
            yield from Budget(self.limit).spend(partition(ask, boxes, unused))

    def _with_samples(self, boxes: list[Box], argument: int) -> list[Box]:
        """The boxes with samples in place of one argument's long hands."""

        @functools.cache
        def sampled(group: Group) -> Group:
            models = [hand for hand in group.members if hand.size > 2]
            found = (samples(model, self.reachable, self.rng) for model in models)
            return Group(list(itertools.islice(itertools.chain.from_iterable(found), self.limit)))

        with self.recorder.forgetting():
            return [replaced(box, argument, sampled(box[argument])) for box in boxes]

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
        if domain.is_showdown:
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


class _ReadWatcher:
    """Sees which functions read the cards of long hands, as a domain is partitioned."""

    def __init__(self, recorder: HookRecorder, domain: HookDomain) -> None:
        self._recorder = recorder
        self._names = domain.names
        self._of_last_call: dict[Reader, None] = {}
        self.readers: dict[Reader, None] = {}

    def stand_ins(self, proved: Iterable[Reader]) -> Callable[[Sequence[Any], Note], list[Any]]:
        """As `traced`, but the cards that a proof accounts for do not count as read."""
        accounted = {(reader.recorded, reader.argument) for reader in proved}

        def stand_ins(arguments: Sequence[Any], note: Note) -> list[Any]:
            self._of_last_call.clear()

            def watch(read: tuple[int, str, int | None], value: Hashable) -> None:
                argument, _, place = read
                if place is not None and self._names[argument] != "upcards":
                    call = self._recorder.current
                    recorded = call[0] if call else None
                    if (recorded, argument) in accounted:
                        return
                    is_upcard = place == 0 and self._names[argument] == "dealer"
                    self._of_last_call[Reader(recorded, argument, is_upcard)] = None
                note(read, value)

            return traced(arguments, watch)

        return stand_ins

    def has_new_reader(self, found: EquivalenceClass) -> bool:
        """Whether the call that made this class showed a reader that was not known."""
        known = len(self.readers)
        for reader in self._of_last_call:
            hands = found.box[reader.argument].members
            if reader not in self.readers and any(hand.size > 2 for hand in hands):
                self.readers[reader] = None
        return len(self.readers) > known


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
