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
from .detail import DEFINITIONS, Detail, Feature, HandDetail
from .domains import SUMMARY, Hands
from .queries import Leaf, Query, examples_of, replaced
from .trial_hands import Trial, TrialHands

MAX_GROWTH = 30
"""How many times as many hands a rung may make the tables tell apart."""
MAX_TRIALS = 200_000
"""With more, as when a rule tells many cases apart, each case gets a random share of its trials."""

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


class Fitter:
    """Fits one rule on one side's hands. Its evidence lasts while the tables are refined."""

    def __init__(self, query: Query[Any], is_dealer: bool, cards: list[Card], name: str) -> None:
        self._query = query
        self._is_dealer = is_dealer
        self.name = name
        self._cards = cards
        self._trial_hands = TrialHands(cards)
        self._random = random.Random(0)
        self._facts: set[str] = set()
        """The facts of cards that the rule has been seen to read."""
        self._trials: dict[Hashable, list[Trial]] = {}
        self._tried: set[Hashable] = set()
        self._varied: list[Evidence] = []
        """The evidence of each case whose trials have more than one outcome."""
        self._rungs = ladder(is_dealer, cards)
        self.rung = next(self._rungs)

    def fit(self) -> bool:
        """Try the cases that the tables came to, and climb to a rung that fits, if any does."""
        cases = self._new_cases()
        if not cases:
            return True
        self._note_facts([leaf for _, _, leaf in cases])
        wanted = sum(len(self._trials_of(values, leaf)) for values, _, leaf in cases)
        share = MAX_TRIALS / max(wanted, 1)
        for values, argument, leaf in cases:
            evidence = self._try(values, argument, leaf, share)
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
        return Fit(self.name, hand, tuple(depends_on))

    def _new_cases(self) -> list[tuple[tuple[int, ...], int, Leaf]]:
        """Each case's values, the argument that holds the hand, and a leaf. Short hands first."""
        cases = []
        for leaf in self._query.leaves:
            argument = self._argument_in(leaf)
            if argument is None:
                continue
            rows = leaf.region[argument]
            hidden = rows.example.cards[rows.domain.summaries.shown :]
            values = tuple(sorted([card.value for card in hidden]))
            # Another hand's summary is known by its cards, since the numbers change with the tables.
            context = tuple(
                (read, leaf.region[read[0]].example.cards if read[1] == SUMMARY else value)
                for read, value in leaf.reads.items()
                if read != (argument, SUMMARY, None)
            )
            if (values, context) not in self._tried:
                self._tried.add((values, context))
                cases.append((values, argument, leaf))
        return sorted(cases, key=lambda case: len(case[0]))

    def _argument_in(self, leaf: Leaf) -> int | None:
        for argument, fact, _ in leaf.reads:
            if fact == SUMMARY and leaf.region[argument].domain.is_dealer == self._is_dealer:
                return int(argument)
        return None

    def _note_facts(self, leaves: list[Leaf]) -> None:
        """A first look at what is read, by which the number of trials can be foreseen."""
        for leaf in leaves[:: max(1, len(leaves) // 100)]:
            _, reads = self._query.trace(examples_of(leaf.region))
            self._facts |= {fact for _, fact, place in reads if place is not None}

    def _trials_of(self, values: tuple[int, ...], leaf: Leaf) -> list[Trial]:
        argument = self._argument_in(leaf)
        assert argument is not None
        rows = leaf.region[argument]
        hands: Hands = rows.domain
        upcards = rows.example.cards[: hands.summaries.shown]
        key = values, tuple([card.value for card in upcards]), frozenset(self._facts)
        if key not in self._trials:
            drawn_to = _drawn_to(hands)
            first = [card.value for card in upcards]

            def can_arise(order: list[int]) -> bool:
                sizes = range(2, len(first) + len(order))
                return all(tuple(sorted([*first, *order][:size])) in drawn_to for size in sizes)

            self._trials[key] = self._trial_hands.of(values, self._facts, can_arise)
        return self._trials[key]

    def _try(self, values: tuple[int, ...], argument: int, leaf: Leaf, share: float) -> Evidence:
        rows = leaf.region[argument]
        hands: Hands = rows.domain
        shown = hands.summaries.shown
        upcards = rows.example.cards[:shown]
        arguments = examples_of(leaf.region)
        facts = set(self._facts)
        trials = self._trials_of(values, leaf)
        if share < 1:
            trials = self._random.sample(trials, math.ceil(share * len(trials)))

        evidence: Evidence = []
        for hidden in (rows.example.cards[shown:], *trials):
            cards = upcards + hidden
            answer, reads = self._query.trace(
                replaced(arguments, argument, hands.hand(rows.index[0], cards))
            )
            others = []
            for read, value in reads.items():
                read_argument, fact, place = read
                if read_argument == argument and place is not None and place >= shown:
                    self._facts.add(fact)
                elif read_argument != argument or fact not in _FOLLOW_FROM_VALUES:
                    others.append(read)
                    # A total that turns on the order has put this trial in another case.
                    if leaf.reads.get(read, value) != value:
                        break
            else:
                evidence.append((cards, (answer, self._unfixed(others, leaf))))
        if self._facts != facts:
            return self._try(values, argument, leaf, share)
        return evidence

    @staticmethod
    def _unfixed(reads: list[Any], leaf: Leaf) -> frozenset[Any]:
        """The reads that the case does not fix. A trial's answer says nothing of their other values."""
        return frozenset(
            read
            for read in reads
            if read not in leaf.reads
            and (read[2] is None or (read[0], SUMMARY, None) not in leaf.reads)
        )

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


_FOLLOW_FROM_VALUES = {"size", "values", "hard_total", "target", "is_dealer"}


@functools.lru_cache(maxsize=1)
def _drawn_to(hands: Hands) -> set[tuple[int, ...]]:
    """The values of the hands that may take another card."""
    summaries = hands.summaries
    return set(map(summaries.values, summaries.drawn_to().tolist()))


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
