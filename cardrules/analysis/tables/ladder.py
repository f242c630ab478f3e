"""The details that a rule may be fitted to, and the test of each. `fitting` defines the terms."""

import itertools
import math
from collections.abc import Hashable, Iterator

from ...cards import Card
from ..numbering import Numbering
from .detail import DEFINITIONS, Detail, Feature, HandDetail
from .summary_columns import KEYS
from .trial_hands import Trial

MAX_GROWTH = 30
"""How many times as many hands a rung may make the tables tell apart."""

_RANKS_GROWTH = 1.3
_NAMED_GROWTH = 2.5


class Evidence:
    """A case's trials and their outcomes."""

    __slots__ = ("is_varied", "outcomes", "trials")

    def __init__(self) -> None:
        self.trials: list[Trial] = []
        self.outcomes: list[Hashable] = []
        self.is_varied = False

    def add(self, trial: Trial, outcome: Hashable) -> None:
        self.trials.append(trial)
        self.outcomes.append(outcome)
        if outcome != self.outcomes[0]:
            self.is_varied = True


class Rung:
    """A detail, as it tells the trials of one case apart."""

    def __init__(self, detail: Detail, is_dealer: bool, cards: list[Card]) -> None:
        self.detail = detail
        self._features = detail.features_of(is_dealer, cards)
        denominations: Numbering[Hashable] = Numbering()
        self._key = {
            card._face: KEYS.item(denominations.number(detail.denomination(card))) for card in cards
        }

    def explains(self, evidence: Evidence) -> bool:
        """Whether trials that it cannot tell apart have one outcome."""
        key = self._key.__getitem__
        outcomes: dict[Hashable, Hashable] = {}
        for trial, outcome in zip(evidence.trials, evidence.outcomes, strict=True):
            summary = sum(map(key, trial)), self._features(trial)
            if outcomes.setdefault(summary, outcome) != outcome:
                return False
        return True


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
