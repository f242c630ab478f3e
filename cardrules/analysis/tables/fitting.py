"""Finding what a rule that loops over cards really depends on.

Tracing sees such a loop read every card in turn, though the answer seldom turns on the order, or on
every suit. Following all long hands card by card is out of reach, so the rule is *fitted*: each
summary's example stands for all of its hands, and trials then test whether that was fair.

A *case* is a hand's values together with all else that the rule read, such as the dealer's total. A
*trial* is a hand of those values in some order, ranks and suits. Its *outcome* is the rule's answer
and the other facts that it read. The *ladder* lists the details that the tables could carry, from
the cheapest up. A rung fits if, in every case, trials that it cannot tell apart have one outcome. A
single exception rejects it. So that no rung fits by luck, through telling all the trials apart, a
case with several outcomes is also tried on the nearest neighbours of hands that have each. Suits
come in too many mixtures to list, so the cases that read them also share some trials at random.
A rule that reads suits and seems not to turn on them is suspect, and is tried further.

The arithmetic that follows is exact, but the fit is tested and not proved.
"""

import enum
import itertools
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

from ...cards import Card
from ...hands import Hand
from ...tracing.proxies import Read
from .detail import Detail
from .domains import SUMMARY
from .ladder import Evidence, Rung, ladder
from .queries import Leaf, Query, Reads
from .trial_hands import EVERY_ORDER, EVERY_SUIT, IN_FULL, TOGETHER, Trial, TrialHands

MAX_CASES = 2_500
"""With more cases of one `_Length` than this, each gets a share of its trials."""


class _Length(enum.Enum):
    """Hands of each length are tried apart, so that the many long ones do not crowd out the
    short ones, which are dealt far more often."""

    TWO_CARDS = enum.auto()
    SHORT = enum.auto()
    LONG = enum.auto()


_FOLLOW_FROM_VALUES = {"size", "values", "hard_total", "target", "is_dealer"}
_WAYS = ("value", "suit", "rank", TOGETHER)
_NO_READS: frozenset[Read] = frozenset()
_RANDOM_TRIALS = {_Length.TWO_CARDS: 1_000, _Length.SHORT: 11_000, _Length.LONG: 3_000}
"""How many are shared by the cases that read suits."""
_MOST_RANDOM_TRIALS = 4_000
"""For one case."""
_CASES_PROBED = 50
_TRIALS_PROBED = 2


class Fit(NamedTuple):
    """A rule whose answers were tested, and not proved, to turn on no more of a hand than this."""

    rule: str
    hand: str
    depends_on: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"{self.rule} loops over {self.hand}. In every order and suit that was tried, its "
            f"answer turned only on {' and '.join(self.depends_on)}."
        )


class _Case(NamedTuple):
    """A leaf of the rule's tree, and the argument in it whose cards are to vary."""

    example: Hand
    argument: int
    leaf: Leaf

    @property
    def length(self) -> _Length:
        if self.example.size <= 2:
            return _Length.TWO_CARDS
        return _Length.SHORT if self.example.size <= EVERY_ORDER else _Length.LONG


class Fitter:
    """Fits one rule on one side's hands. Its evidence lasts while the tables are refined."""

    def __init__(self, query: Query[Any], is_dealer: bool, cards: list[Card], name: str) -> None:
        self._query = query
        self._is_dealer = is_dealer
        self._cards = cards
        self._name = name
        self._facts: set[str] = set()
        """What the rule has been seen to read of the cards."""
        self._rung = Rung(Detail(), is_dealer, cards)
        self.forget()

    @property
    def rung(self) -> Detail:
        """The least detail that explains the evidence so far."""
        return self._rung.detail

    def forget(self) -> None:
        """Drop the evidence."""
        self._trial_hands = TrialHands(self._cards, ())
        self._evidence: dict[Hashable, Evidence] = {}
        """By case."""
        self._varied: dict[Evidence, None] = {}
        """The evidence of each case whose trials have more than one outcome."""
        self._case_counts: Counter[_Length] = Counter()
        """By length, how many cases there have been."""
        self._suit_case_counts: Counter[_Length] = Counter()
        """Likewise for those that read suits."""
        self._seen_leaves: list[Leaf] = []
        self._seen_count = 0

    def fit(self) -> bool:
        """Try the cases that the tables came to, and climb to a rung that fits, if any does."""
        first_rung = self.rung
        cases = self._cases()
        new = cases.keys() - self._evidence.keys()
        self._evidence |= {key: Evidence() for key in new}
        self._case_counts.update(cases[key][0].length for key in new)
        for first, *_ in itertools.islice(cases.values(), 1):
            summaries = first.leaf.region[first.argument].domain.summaries
            self._trial_hands = TrialHands(self._cards, summaries.values_drawn_to)

        reading_suits = []
        for key, alike in cases.items():
            case = alike[0]
            evidence = self._evidence[key]
            for each in alike:
                evidence.add(each.example._faces, (each.leaf.answer, _NO_READS))
            if key in new and "suit" in self._try(case, evidence):
                reading_suits.append((case, evidence))
            if not self._explain(case, evidence):
                return False
        if not (self._try_at_random(reading_suits) and self._try_in_full(reading_suits)):
            return False
        # On a new rung the rule is asked afresh, so a contradiction on the old one is past.
        return self.rung != first_rung or not self._query.is_contradicted

    def describe(self) -> Fit:
        rung = self.rung
        depends_on = ["the cards' ranks" if rung.ranks else "the cards' values"]
        if rung.named:
            depends_on.append(f"how many are {' or '.join(sorted(map(str, rung.named)))}")
        depends_on += sorted(map(str, rung.side(self._is_dealer).features))
        hand = "the dealer's cards" if self._is_dealer else "the player's cards"
        return Fit(self._name, hand, tuple(depends_on))

    def _try_at_random(self, cases: list[tuple[_Case, Evidence]]) -> bool:
        """Share out the random trials, and say if some rung still fits."""
        self._suit_case_counts.update(case.length for case, _ in cases)
        for case, evidence in cases:
            share = _RANDOM_TRIALS[case.length] / self._suit_case_counts[case.length]
            count = min(share, _MOST_RANDOM_TRIALS)
            if trials := self._trial_hands.at_random(case.example.values, count):
                self._ask(case, trials, evidence, self._facts)
                if not self._explain(case, evidence):
                    return False
        return True

    def _try_in_full(self, cases: list[tuple[_Case, Evidence]]) -> bool:
        """Until some suit is seen to count, try the shortest hands in every order of every suit."""
        for case, evidence in cases:
            suits_count = self.rung.named or self.rung.side(self._is_dealer).has_suits
            if suits_count or self._facts == {"suit"}:
                break
            if case.example.size <= EVERY_SUIT:
                self._ask(case, self._trials(case, IN_FULL), evidence, self._facts)
                if not self._explain(case, evidence):
                    return False
        return True

    def _explain(self, case: _Case, evidence: Evidence) -> bool:
        """Climb to a rung that explains a case's evidence, if any does."""
        if not evidence.is_varied:
            return True
        if evidence not in self._varied:
            self._varied[evidence] = None
            if len(self._varied) <= _CASES_PROBED:
                self._probe(case, evidence)
        if self._rung.explains(evidence):
            return True
        self._probe(case, evidence)
        return self._climb()

    def _cases(self) -> dict[Hashable, list[_Case]]:
        """The leaves not yet seen, by case. Short hands come first."""
        leaves = self._query.leaves
        seen = self._seen_count if leaves is self._seen_leaves else 0
        self._seen_leaves = leaves
        self._seen_count = len(leaves)
        found = []
        for leaf in leaves[seen:]:
            for argument in leaf.looped:
                rows = leaf.region[argument]
                if rows.domain.is_dealer == self._is_dealer:
                    found.append(_Case(rows.example, argument, leaf))
        cases: dict[Hashable, list[_Case]] = {}
        for case in sorted(found, key=lambda case: len(case.example._faces)):
            example, argument, leaf = case
            reads = leaf.reads.items()
            others = [each for each in reads if each[0][1] != SUMMARY or each[0][0] != argument]
            cases.setdefault((example.values, *others), []).append(case)
        return cases

    def _try(self, case: _Case, evidence: Evidence) -> set[str]:
        """Vary the order of the values, the ranks and the suits, as far as they are read, and
        return what was read."""
        facts = set(case.leaf.looped[case.argument])
        varied: set[str] = set()
        while ways := _ways_to_vary(facts) - varied:
            way = min(ways, key=_WAYS.index)
            varied.add(way)
            trials = self._trials(case, way)
            if trials:
                self._ask(case, trials, evidence, facts)
        self._facts |= facts
        return facts

    def _trials(self, case: _Case, way: str) -> list[Trial]:
        """A case's share of the hands that vary in one way."""
        share = MAX_CASES / self._case_counts[case.length]
        return self._trial_hands.of(case.example.values, way, share)

    def _probe(self, case: _Case, evidence: Evidence) -> None:
        """Try the neighbours of a few trials of each outcome."""
        by_outcome: dict[Hashable, list[Trial]] = {}
        for trial, outcome in zip(evidence.trials, evidence.outcomes, strict=True):
            by_outcome.setdefault(outcome, []).append(trial)
        chosen = [trial for trials in by_outcome.values() for trial in trials[-_TRIALS_PROBED:]]
        neighbours = [each for trial in chosen for each in self._trial_hands.neighbours(trial)]
        self._ask(case, list(dict.fromkeys(neighbours)), evidence, self._facts)

    def _ask(self, case: _Case, trials: list[Trial], evidence: Evidence, facts: set[str]) -> None:
        """Add some trials to the evidence. `facts` gains those read of the cards that vary."""
        last_reads = None
        unfixed = None
        answers = self._query.vary(case.leaf.region, case.argument, trials)
        for trial, (answer, reads) in zip(trials, answers, strict=True):
            if reads != last_reads:
                last_reads = dict(reads)
                unfixed = _unfixed(reads, case, facts)
            if unfixed is not None:
                evidence.add(trial, (answer, unfixed))

    def _climb(self) -> bool:
        for detail in ladder(self._is_dealer, self._cards, self._facts):
            rung = Rung(detail, self._is_dealer, self._cards)
            if all(map(rung.explains, reversed(self._varied))):
                self._rung = rung
                return True
        return False


def _ways_to_vary(facts: set[str]) -> set[str]:
    """For a rule that reads these facts of the cards. A rank gives away a value."""
    ways = facts | {"value"} if "rank" in facts else facts
    return ways | {TOGETHER} if {"value", "suit"} <= ways else ways


def _unfixed(reads: Reads, case: _Case, facts: set[str]) -> frozenset[Read] | None:
    """A trial's reads that its case does not fix, or None if the trial is not of that case."""
    unfixed = []
    for read, value in reads.items():
        argument, fact, place = read
        if argument == case.argument and place is not None:
            facts.add(fact)
        elif read not in case.leaf.reads:
            if _can_vary(read, case):
                unfixed.append(read)
        elif case.leaf.reads[read] != value:
            return None  # A total that turns on the order has put it in another case.
    return frozenset(unfixed)


def _can_vary(read: Read, case: _Case) -> bool:
    """Whether a fact that the leaf did not read may differ within its case.

    A trial that reads one has answered for only one of its values, so that is part of its outcome.
    """
    argument, fact, place = read
    if place is not None:
        return argument not in case.leaf.looped
    return argument != case.argument or fact not in _FOLLOW_FROM_VALUES
