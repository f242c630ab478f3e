"""Finding what a rule that loops over cards really depends on.

Tracing sees such a loop read every card in turn, though the answer seldom turns on the order, or on
every suit. Following all long hands card by card is out of reach, so the rule is *fitted*: each
summary's example stands for all of its hands, and trials then test whether that was fair.

A *case* is a hand's values together with all else that the rule read, such as the dealer's total. A
*trial* is a hand of those values in some order, ranks and suits. Its *outcome* is the rule's answer
and the other facts that it read. The *ladder* lists the details that the tables could carry, from
the cheapest up. A rung fits if, in every case, trials that it cannot tell apart have one outcome. A
single exception rejects it.

The arithmetic that follows is exact, but the fit is tested and not proved.
"""

import functools
import itertools
import math
import random
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from ...cards import Card
from ...tracing.proxies import Read
from .detail import DEFINITIONS, Detail, Feature, HandDetail
from .domains import SUMMARY, Hands
from .queries import Leaf, Query, examples_of, replaced
from .trial_hands import Trial, TrialHands, Values

MAX_GROWTH = 30
"""How many times as many hands a rung may make the tables tell apart."""
MAX_CASES = 10_000
"""With more, each case gets a random share of its trials."""

_FOLLOW_FROM_VALUES = {"size", "values", "hard_total", "target", "is_dealer"}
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

    values: Values
    """Of the cards after any up-cards."""
    argument: int
    leaf: Leaf


class Fitter:
    """Fits one rule on one side's hands. Its evidence lasts while the tables are refined."""

    def __init__(self, query: Query[Any], is_dealer: bool, cards: list[Card], name: str) -> None:
        self._query = query
        self._is_dealer = is_dealer
        self._cards = cards
        self._name = name
        self._random = random.Random(0)
        self._trial_hands: dict[Values, TrialHands] = {}
        self._tried: set[Hashable] = set()
        self._varied: list[Evidence] = []
        """The evidence of each case whose trials have more than one outcome."""
        self._rungs = ladder(is_dealer, cards)
        self.rung = next(self._rungs)

    def fit(self) -> bool:
        """Try the cases that the tables came to, and climb to a rung that fits, if any does."""
        cases = self._new_cases()
        self._trial_hands.clear()  # Other hands may be drawn to now.
        share = MAX_CASES / max(len(cases), 1)
        for case in cases:
            evidence = self._try(case, share)
            if len({outcome for _, outcome in evidence}) > 1:
                self._varied.append(evidence)
                if not self._explains(self.rung, evidence) and not self._climb():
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

    def _new_cases(self) -> list[_Case]:
        """The cases that have not been tried, short hands first."""
        cases = []
        for leaf in self._query.leaves:
            for argument, fact, _ in leaf.reads:
                rows = leaf.region[argument]
                if fact != SUMMARY or rows.domain.is_dealer != self._is_dealer:
                    continue
                hidden = rows.example.cards[rows.domain.summaries.shown :]
                case = _Case(tuple(sorted([card.value for card in hidden])), argument, leaf)
                key = _identity(case)
                if key not in self._tried:
                    self._tried.add(key)
                    cases.append(case)
        return sorted(cases, key=lambda case: len(case.values))

    def _try(self, case: _Case, share: float) -> Evidence:
        """Vary the order, and then the ranks and the suits if the rule is seen to read them."""
        rows = case.leaf.region[case.argument]
        cards = rows.example.cards
        upcards = cards[: rows.domain.summaries.shown]
        trial_hands = self._trial_hands_after(upcards, rows.domain)
        facts = {"value"}
        evidence = self._outcomes(case, [cards], facts)
        varied: set[str] = set()
        while facts - varied:
            fact = max(facts - varied)
            varied.add(fact)
            trials = trial_hands.of(case.values, fact)
            if share < 1:
                trials = self._random.sample(trials, math.ceil(share * len(trials)))
            evidence += self._outcomes(case, [upcards + trial for trial in trials], facts)
        return evidence

    def _trial_hands_after(self, upcards: Trial, hands: Hands) -> TrialHands:
        values = tuple([card.value for card in upcards])
        if values not in self._trial_hands:
            drawn_to = hands.summaries.values_drawn_to
            self._trial_hands[values] = TrialHands(self._cards, values, drawn_to)
        return self._trial_hands[values]

    def _outcomes(self, case: _Case, trials: list[Trial], facts: set[str]) -> Evidence:
        """Ask about some trials. `facts` gains those that are read of the cards that vary."""
        _, argument, leaf = case
        rows = leaf.region[argument]
        hands: Hands = rows.domain
        shown = hands.summaries.shown
        arguments = list(examples_of(leaf.region))
        evidence: Evidence = []
        for cards in trials:
            arguments[argument] = hands.hand(rows.index[0], cards)
            answer, reads = self._query.trace(tuple(arguments))
            unfixed = []
            for read, value in reads.items():
                read_argument, fact, place = read
                if read_argument == argument and place is not None and place >= shown:
                    facts.add(fact)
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
        for rung in self._rungs:
            if all(self._explains(rung, evidence) for evidence in reversed(self._varied)):
                self.rung = rung
                return True
        return False


def _identity(case: _Case) -> Hashable:
    """Another hand's summary is known by its cards, since the numbers change with the tables."""
    values, argument, leaf = case
    others = [
        (read, leaf.region[read[0]].example.cards if read[1] == SUMMARY else value)
        for read, value in leaf.reads.items()
        if read != (argument, SUMMARY, None)
    ]
    return values, *others


def _can_vary(read: Read, case: _Case) -> bool:
    """Whether a fact that the leaf did not read may differ within its case.

    A trial that reads one has answered for only one of its values, so that is part of its outcome.
    """
    argument, fact, place = read
    if place is not None:
        rows = case.leaf.region[argument]
        is_summed_up = (argument, SUMMARY, None) in case.leaf.reads
        return not (is_summed_up and place >= rows.domain.summaries.shown)
    return argument != case.argument or fact not in _FOLLOW_FROM_VALUES


def ladder(is_dealer: bool, cards: list[Card]) -> Iterator[Detail]:
    """The details that a rule may be fitted to, from the cheapest up."""
    yield Detail()
    denominations = [(1.0, Detail()), (_RANKS_GROWTH, Detail(ranks=True))]
    for rank in dict.fromkeys(card.rank for card in cards):
        of_rank = [card for card in cards if card.rank == rank]
        for card in of_rank:
            denominations.append((_NAMED_GROWTH, Detail(named=frozenset([card]))))
        denominations.append((_NAMED_GROWTH**2, Detail(named=frozenset(of_rank))))

    rungs = []
    for count in range(4):
        for features in map(frozenset, itertools.combinations(Feature, count)):
            side = HandDetail(features)
            if side.mixes_last_suit:
                continue
            growth = math.prod(DEFINITIONS[feature].growth for feature in features)
            for more, detail in denominations if count < 2 else denominations[:2]:
                if 1 < growth * more <= MAX_GROWTH:
                    rungs.append((growth * more, side, detail))
    for _, side, detail in sorted(rungs, key=lambda rung: rung[0]):
        yield detail | Detail.of_side(is_dealer, side)
