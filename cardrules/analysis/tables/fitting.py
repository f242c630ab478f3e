"""Finding what a rule that loops over cards really depends on.

Tracing sees such a loop read every card in turn, though the answer seldom turns on the order, or on
every suit. Following all long hands card by card is out of reach, so the rule is *fitted*: each
summary's example stands for all of its hands, and trials then test whether that was fair.

A *case* is a hand's values together with all else that the rule read, such as the dealer's total. A
*trial* is a hand of those values in some order, ranks and suits. Its *outcome* is the rule's answer
and the other facts that it read. The *ladder* lists the details that the tables could carry, from
the cheapest up. A rung fits if, in every case, trials that it cannot tell apart have one outcome. A
single exception rejects it. So that no rung fits by luck, through telling all the trials apart, a
case with several outcomes is also tried on the nearest neighbours of hands that have each.

The arithmetic that follows is exact, but the fit is tested and not proved.
"""

import itertools
import math
import random
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from ...cards import Card
from ...tracing.proxies import Read
from .detail import DEFINITIONS, Detail, Feature, HandDetail
from .domains import SUMMARY, Hands
from .queries import Leaf, Query, examples_of
from .trial_hands import EVERY_ORDER, Trial, TrialHands, Values

MAX_GROWTH = 30
"""How many times as many hands a rung may make the tables tell apart."""
MAX_CASES = 2_500
"""With more short hands' cases than this, or more long ones', each gets a share of its trials."""

_FOLLOW_FROM_VALUES = {"size", "values", "hard_total", "target", "is_dealer"}
_CASES_PROBED = 50
_TRIALS_PROBED = 2
_RANKS_GROWTH = 1.3
_NAMED_GROWTH = 2.5

Evidence = list[tuple[Trial, Hashable]]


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

    cards: Trial
    """The leaf's own example."""
    argument: int
    leaf: Leaf

    @property
    def hands(self) -> Hands:
        hands: Hands = self.leaf.region[self.argument].domain
        return hands

    @property
    def values(self) -> Values:
        return tuple(sorted([card.value for card in self.cards]))

    @property
    def is_short(self) -> bool:
        return len(self.cards) <= EVERY_ORDER

    def identity(self) -> Hashable:
        reads = self.leaf.reads.items()
        own = self.argument, SUMMARY
        return self.values, *[(read, value) for read, value in reads if read[:2] != own]


class Fitter:
    """Fits one rule on one side's hands. Its evidence lasts while the tables are refined."""

    def __init__(self, query: Query[Any], is_dealer: bool, cards: list[Card], name: str) -> None:
        self._query = query
        self._is_dealer = is_dealer
        self._cards = cards
        self._name = name
        self._random = random.Random(0)
        self._facts: set[str] = set()
        """What the rule has been seen to read of the cards."""
        self.rung = Detail()
        self.forget()

    def forget(self) -> None:
        """Drop the evidence."""
        self._trial_hands = TrialHands(self._cards, ())
        self._evidence: dict[Hashable, Evidence] = {}
        """By case."""
        self._varied: list[Evidence] = []
        """The evidence of each case whose trials have more than one outcome."""
        self._seen_leaves: list[Leaf] = []
        self._seen_count = 0

    def fit(self) -> bool:
        """Try the cases that the tables came to, and climb to a rung that fits, if any does."""
        cases = self._cases()
        for first, *_ in itertools.islice(cases.values(), 1):
            self._trial_hands = TrialHands(self._cards, first.hands.summaries.values_drawn_to)
        new = [alike[0] for key, alike in cases.items() if key not in self._evidence]
        counts = Counter(case.is_short for case in new)
        for key, alike in cases.items():
            evidence = self._evidence.setdefault(key, [])
            is_new = not evidence
            was_varied = _is_varied(evidence)
            evidence += [(case.cards, (case.leaf.answer, frozenset())) for case in alike]
            if is_new:
                evidence += self._try(alike[0], MAX_CASES / counts[alike[0].is_short])
            if not _is_varied(evidence):
                continue
            if not was_varied:
                self._varied.append(evidence)
                if len(self._varied) <= _CASES_PROBED:
                    evidence += self._probe(alike[0], evidence)
            if not self._explains(self.rung, evidence):
                evidence += self._probe(alike[0], evidence)
                if not self._climb():
                    return False
        return True

    def describe(self) -> Fit:
        rung = self.rung
        depends_on = ["the cards' ranks" if rung.ranks else "the cards' values"]
        if rung.named:
            depends_on.append(f"how many are {' or '.join(sorted(map(str, rung.named)))}")
        depends_on += sorted(map(str, rung.side(self._is_dealer).features))
        hand = "the dealer's cards" if self._is_dealer else "the player's cards"
        return Fit(self._name, hand, tuple(depends_on))

    def _cases(self) -> dict[Hashable, list[_Case]]:
        """The leaves not yet seen, by case. Short hands come first."""
        leaves = self._query.leaves
        seen = self._seen_count if leaves is self._seen_leaves else 0
        self._seen_leaves = leaves
        self._seen_count = len(leaves)
        found = []
        for leaf in leaves[seen:]:
            for argument, fact, _ in leaf.reads:
                rows = leaf.region[argument]
                if fact == SUMMARY and rows.domain.is_dealer == self._is_dealer:
                    found.append(_Case(rows.example.cards, argument, leaf))
        cases: dict[Hashable, list[_Case]] = {}
        for case in sorted(found, key=lambda case: len(case.cards)):
            cases.setdefault(case.identity(), []).append(case)
        return cases

    def _try(self, case: _Case, share: float) -> Evidence:
        """Vary the order of the values, the ranks and the suits, as far as they are read."""
        facts = set(case.leaf.facts)
        evidence: Evidence = []
        varied: set[str] = set()
        while facts - varied:
            if "rank" in facts:
                facts.add("value")
            fact = max(facts - varied)
            varied.add(fact)
            trials = self._trial_hands.of(case.values, fact)
            if share < 1:
                count = int(share * len(trials) + self._random.random())
                trials = self._random.sample(trials, count)
            if trials:
                evidence += self._outcomes(case, trials, facts)
        self._facts |= facts
        return evidence

    def _probe(self, case: _Case, evidence: Evidence) -> Evidence:
        """Try the neighbours of a few trials of each outcome."""
        by_outcome: dict[Hashable, list[Trial]] = {}
        for cards, outcome in evidence:
            by_outcome.setdefault(outcome, []).append(cards)
        chosen = [trial for trials in by_outcome.values() for trial in trials[-_TRIALS_PROBED:]]
        neighbours = [each for trial in chosen for each in self._trial_hands.neighbours(trial)]
        return self._outcomes(case, list(dict.fromkeys(neighbours)), self._facts)

    def _outcomes(self, case: _Case, trials: list[Trial], facts: set[str]) -> Evidence:
        """Ask about some trials. `facts` gains those that are read of the cards that vary."""
        _, argument, leaf = case
        row = leaf.region[argument].index[0]
        hands = case.hands
        arguments = list(examples_of(leaf.region))
        evidence: Evidence = []
        for cards in trials:
            arguments[argument] = hands.hand(row, tuple([card._face for card in cards]))
            answer, reads = self._query.trace(tuple(arguments))
            unfixed = []
            for read, value in reads.items():
                if read[0] == argument and read[2] is not None:
                    facts.add(read[1])
                elif read not in leaf.reads:
                    if _can_vary(read, case):
                        unfixed.append(read)
                elif leaf.reads[read] != value:
                    break  # A total that turns on the order has put this trial in another case.
            else:
                evidence.append((cards, (answer, frozenset(unfixed))))
        return evidence

    def _explains(self, rung: Detail, evidence: Evidence) -> bool:
        features = rung.features_of(self._is_dealer)
        refined = rung.ranks or rung.named
        outcomes: dict[Hashable, Hashable] = {}
        for cards, outcome in evidence:
            if refined:
                composition: Hashable = tuple(sorted(map(rung.denomination, cards)))
            else:
                composition = tuple([card.value for card in cards if card.rank == "A"])
            if outcomes.setdefault((composition, features(cards)), outcome) != outcome:
                return False
        return True

    def _climb(self) -> bool:
        for rung in ladder(self._is_dealer, self._cards, self._facts):
            if all(self._explains(rung, evidence) for evidence in reversed(self._varied)):
                self.rung = rung
                return True
        return False


def _is_varied(evidence: Evidence) -> bool:
    return any(outcome != evidence[0][1] for _, outcome in evidence)


def _can_vary(read: Read, case: _Case) -> bool:
    """Whether a fact that the leaf did not read may differ within its case.

    A trial that reads one has answered for only one of its values, so that is part of its outcome.
    """
    argument, fact, place = read
    if place is not None:
        return not any(other[:2] == (argument, SUMMARY) for other in case.leaf.reads)
    return argument != case.argument or fact not in _FOLLOW_FROM_VALUES


def ladder(is_dealer: bool, cards: list[Card], facts: set[str]) -> Iterator[Detail]:
    """The details that a rule which reads these facts may be fitted to, from the cheapest up."""
    plain = [(1.0, Detail())]
    if "rank" in facts:
        plain.append((_RANKS_GROWTH, Detail(ranks=True)))
    denominations = plain[:]
    for rank in dict.fromkeys(card.rank for card in cards if "suit" in facts and len(facts) > 1):
        of_rank = [card for card in cards if card.rank == rank]
        for card in of_rank:
            denominations.append((_NAMED_GROWTH, Detail(named=frozenset([card]))))
        denominations.append((_NAMED_GROWTH**2, Detail(named=frozenset(of_rank))))

    rungs = []
    for count in range(4):
        for features in map(frozenset, itertools.combinations(Feature, count)):
            side = HandDetail(features)
            if side.mixes_last_suit or (side.has_suits and "suit" not in facts):
                continue
            growth = math.prod(DEFINITIONS[feature].growth for feature in features)
            for more, detail in denominations if count < 2 else plain:
                if 1 < growth * more <= MAX_GROWTH:
                    rungs.append((growth * more, side, detail))
    for _, side, detail in sorted(rungs, key=lambda rung: rung[0]):
        yield detail | Detail.of_side(is_dealer, side)
