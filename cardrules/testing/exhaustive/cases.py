"""The exhaustive pass: each hook is asked about every hand that can arise.

It only finds suspects. Each is then dealt as a real round, so that a case which the rules never
reach raises no alarm.
"""

import contextlib
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from ...errors import PluginError
from ...hands import BEST_TOTAL, Hand
from ...hooks import Action, Tier
from ...plugins.discovery import ARGUMENTS
from ...referee import HAND_ACTIONS
from ...tracing.partition import Box, Budget, Group, Leaf, box_of, replaced, sweep
from ..purity import FAILED, Audit
from ..script import MAX_HANDS
from .reachable import Census, simplicity
from .scenarios import Case

_CHOICE = ("action", "hand", "upcards", "hand_count")
_MEETING = ("hand", "tier", "dealer", "dealer_tier")

# Answers of the right type that would break an invariant.
_DOUBTFUL: dict[str, Callable[[Any, Case], bool]] = {
    "payout": lambda odds, _: odds == 0,
    "surrender_loss": lambda loss, case: loss > case["hand"].stake,
    "dealer_hits": lambda hits, case: (
        hits and case["dealer"].total == BEST_TOTAL and not case["dealer"].soft
    ),
}
_TRIES = 8


class Question(NamedTuple):
    """A hook, and every case that it can be asked about. The cases may name more than it takes."""

    hook: str
    names: tuple[str, ...]
    boxes: list[Box]

    def case(self, values: Iterable[Any]) -> Case:
        return dict(zip(self.names, values, strict=True))

    def arguments(self, case: Case) -> dict[str, Any]:
        return {name: case[name] for name in ARGUMENTS[self.hook]}

    def unused(self, taken: set[str]) -> set[int]:
        return {index for index, name in enumerate(self.names) if name not in taken}


def questions(audit: Audit, census: Census) -> list[Question]:
    """What the engine can ask during a round, in the order that it does."""
    referee, upcards, offered = audit.game.referee, census.upcards, census.offered
    ranked = [hand for hand in census.hands if not hand.bust]
    plain = [hand for hand in ranked if census.tiers.get(id(hand)) is not Tier.NATURAL]
    points = census.by_tier(ranked).get(Tier.POINTS, [])
    early = [
        hand for hand, may in census.answers(referee.may_surrender_early, census.openings, upcards)
        if may
    ]  # fmt: skip
    choices = _choices(census, dict.fromkeys(HAND_ACTIONS, census.live))
    choices += _choices(census, {Action.SURRENDER: early})
    meetings = _meetings(audit, census)
    staked = [box_of([action], offered[action]) for action in (Action.DOUBLE, Action.SPLIT)]
    peeks = referee.has_hole_card and referee.upcard_count < 2
    return [
        Question("surrenders_early", ("upcards",), [(upcards,)]),
        Question("insurance", ("upcards",), [(upcards,)] * (referee.upcard_count == 1)),
        Question("dealer_peeks", ("upcards",), [(upcards,)] * peeks),
        Question("is_natural", ("hand",), [box_of(ranked)]),
        Question("is_card_trick", ("hand",), [box_of(plain)]),
        Question("ends_hand", ("hand",), [box_of([h for h in points if not h.is_dealer])]),
        Question("allows", _CHOICE, choices),
        Question("forbids", _CHOICE, choices),
        Question("action_name", _CHOICE[:2], [box_of(list(Action), census.live)]),
        Question("stake_for", _CHOICE[:2], staked),
        Question(
            "surrender_loss",
            _CHOICE[:2],
            [box_of([Action.SURRENDER], early + offered[Action.SURRENDER])],
        ),
        Question("dealer_hits", ("dealer",), [box_of([h for h in points if h.is_dealer])]),
        *(Question(h, _MEETING, meetings) for h in ("showdown", "resolve_tie", "payout", "loss")),
    ]


def _choices(census: Census, hands: dict[Action, list[Hand]]) -> list[Box]:
    boxes: list[Box] = []
    for action, held in hands.items():
        held = [hand for hand in held if hand.size == 2 or action is not Action.SPLIT]
        for split, counts in ((False, [1]), (True, range(2, census.most_hands + 1))):
            group = Group([hand for hand in held if (hand.split_from is not None) is split])
            boxes.append((Group([action]), group, census.upcards, Group(counts)))
    return boxes


def _meetings(audit: Audit, census: Census) -> list[Box]:
    """A natural meets the dealer's first two cards, and so does any opening hand at a peek."""
    referee = audit.game.referee
    standing, finals = census.by_tier(census.standing), census.by_tier(census.dealer_final)
    first_two = census.by_tier(census.dealer_openings)
    naturals = first_two.get(Tier.NATURAL, [])
    peeked = {
        id(dealer)
        for dealer, peeks in census.answers(
            lambda dealer: referee.opening(dealer.cards[: referee.upcard_count]).peeks, naturals
        )
        if peeks
    }
    finals[Tier.NATURAL] = [h for h in finals.get(Tier.NATURAL, []) if id(h) not in peeked]
    sides = [
        ({Tier.NATURAL: standing.pop(Tier.NATURAL, [])}, first_two),
        (standing, finals),
        (census.by_tier(census.openings), {Tier.NATURAL: [h for h in naturals if id(h) in peeked]}),
    ]
    return [
        box_of(hands, [tier], dealers, [dealer_tier])
        for players, dealer in sides
        for (tier, hands), (dealer_tier, dealers) in itertools.product(
            players.items(), dealer.items()
        )
    ]


class Pass:
    """Puts the questions, and keeps count."""

    def __init__(self, audit: Audit, census: Census, limit: int, rng: random.Random) -> None:
        self._audit, self._census, self._limit, self._rng = audit, census, limit, rng
        self.cases = 0
        self.sampled: list[str] = []

    def openings(self) -> Iterator[Case]:
        """The rounds that show a hard 5 that cannot hit, or a split without end."""
        fives = [hand for hand in self._census.openings if hand.values == (2, 3)]
        yield from ({"hand": hand} for hand in fives[:1])
        pairs = {hand.values: hand for hand in self._census.resplitting}
        for pair in itertools.islice(pairs.values(), _TRIES):
            yield {"hand": pair, "hand_count": MAX_HANDS + 1}

    def put(self, question: Question) -> tuple[list[Leaf], list[Leaf]]:
        """The suspects, simplest first, and one leaf for each other answer."""
        hook, audit = question.hook, self._audit
        caller, doubtful = getattr(audit.game.hooks, hook), _DOUBTFUL.get(hook)
        takes = [(name, question.names.index(name)) for name in ARGUMENTS[hook]]

        def ask(*values: Any) -> object:
            case = {name: values[index] for name, index in takes}
            answer = caller(**case)
            if doubtful and doubtful(answer, case):
                return FAILED
            return any(answer) if hook == "forbids" else answer

        suspects: list[Leaf] = []
        answers: dict[object, Leaf] = {}
        witnesses = [witness for witness in audit.witnesses if witness.found.hook == hook]
        unused = question.unused({name for w in witnesses for name in w.found.arguments})
        if doubtful:
            unused -= {index for _, index in takes}
        remembered = self._limit // (1 if any(w.suspicion for w in witnesses) else 10)
        leaves = self._leaves(question, audit.watching(ask), unused)
        for asked, leaf in enumerate(leaves):
            self.cases += 1
            if leaf.answer is FAILED:
                suspects.append(leaf)
                if len(suspects) > self._limit // 10:
                    break
            else:
                answers.setdefault(leaf.answer, leaf)
            if asked < remembered:
                with contextlib.suppress(PluginError):
                    ask(*leaf.case)  # Unwatched, so that the audit remembers it.
        return sorted(suspects, key=_length), list(answers.values())

    def _leaves(
        self, question: Question, ask: Callable[..., Any], unused: set[int]
    ) -> Iterator[Leaf]:
        """Every case by values; then, where cards were looked at, by suits, ranks and order."""
        looked_at: dict[int, set[Group]] = defaultdict(set)
        budget = Budget(self._limit)
        for leaf in budget.spend(sweep(ask, question.boxes, unused)):
            for index in leaf.read_cards:
                if question.names[index] != "upcards":
                    looked_at[index].add(leaf.box[index])
            yield leaf
        if budget.exceeded:
            self.sampled.append(question.hook)
            yield from _each_hand_once(question, ask)

        by_size: dict[int, list[Box]] = defaultdict(list)
        for index, groups in looked_at.items():
            ids = {id(hand) for group in groups for hand in group.members}
            hands = {id(h): h for box in question.boxes for h in box[index].members if id(h) in ids}
            dressed = self._census.dressings(list(hands.values()), self._limit * 2 // 3, self._rng)
            for box in question.boxes:
                alike = [each for hand in box[index].members for each in dressed.get(id(hand), ())]
                for size, group in Group(alike).parts("size", None).items():
                    by_size[cast(int, size)].append(replaced(box, index, group))
        if by_size and question.hook not in self.sampled:
            self.sampled.append(question.hook)
        sweeps = (sweep(ask, by_size[size], unused) for size in sorted(by_size))
        yield from Budget(self._limit).spend(itertools.chain.from_iterable(sweeps))

    def cases_in(self, question: Question, leaf: Leaf, tries: int = _TRIES) -> Iterator[Case]:
        """Cases of a leaf to try dealing: the simplest, then some others."""
        boxes = [leaf.box]
        if question.names is _MEETING:
            boxes = self._reaching(question.hook, leaf)
        for box in boxes[:tries]:
            yield question.case(group.members[0] for group in box)
        for _ in range(tries - 1 if boxes else 0):
            box = self._rng.choice(boxes)
            yield question.case(self._short(group.members) for group in box)

    def _short(self, members: Sequence[Any]) -> Any:
        return members[int(len(members) * self._rng.random() ** 2)]

    def _reaching(self, hook: str, leaf: Leaf) -> list[Box]:
        """The parts of a leaf whose outcome has the engine ask this hook."""
        audit = self._audit

        def asks(*case: Any) -> bool:
            with audit.tracing() as trace:
                settle(*case)
            return any(witness.found.hook == hook for witness, _, _ in trace)

        settle = audit.watching(audit.game.referee.settle)
        parts = itertools.islice(sweep(asks, [leaf.box]), 500)
        return [part.box for part in itertools.islice((p for p in parts if p.answer), _TRIES)]


def _each_hand_once(question: Question, ask: Callable[..., Any]) -> Iterator[Leaf]:
    """Where the cases are too many, no hand is left out: the other arguments are taken in turn."""
    for box, name in itertools.product(question.boxes, ("hand", "dealer")):
        if name in ARGUMENTS[question.hook] and all(group.members for group in box):
            index = question.names.index(name)
            turns = zip(*(itertools.cycle(group.members) for group in box), strict=True)
            for case in itertools.islice(turns, len(box[index].members)):
                if ask(*case) is FAILED:
                    others = tuple(Group([v, *g.members]) for v, g in zip(case, box, strict=True))
                    yield Leaf(replaced(others, index, Group([case[index]])), FAILED, set(), 1)


def _length(leaf: Leaf) -> list[int]:
    sizes = [simplicity(value) for value in leaf.case if isinstance(value, Hand)]
    return [sum(column) for column in zip(*sizes, strict=True)]
