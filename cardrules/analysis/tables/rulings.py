"""The referee's rulings as questions to tabulate, and the refusal of those that cannot be."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from ...errors import UnsolvableError
from ...referee import Referee
from ...tracing.proxies import observe
from ...variant import Variant
from ..jit import Array
from .card_classes import MAX_CLOSE_UPS
from .domains import PlayerHands, ShownCards
from .queries import Among, Gap, Question, culprit


class Questions:
    """What is asked of one variant. What they learn lasts while the tables are refined."""

    def __init__(self, game: Variant, exact: bool) -> None:
        self.exact = exact
        self.referee = referee = Referee(game.hooks)
        self.opening = Question(referee.opening, exact)
        self.tier = Question(referee.tier, exact)
        self.is_live = Question(referee.is_live, exact)
        self.offers = Question(referee.offers, exact)
        self.may_surrender_early = Question(referee.may_surrender_early, exact)
        self.cost = Question(referee.cost, exact)
        self.surrender = Question(referee.surrender, exact)
        self.dealer_draws = Question(referee.dealer_draws, exact)
        self.settle = Question(referee.settle, exact)

    def require_pure(self) -> None:
        if not all(q.seems_pure() for q in vars(self).values() if isinstance(q, Question)):
            raise UnsolvableError(
                "A hook gave two answers to one question, so it is not pure. `cardrules check` "
                "shows which."
            )


def by_start(
    question: Question[Any],
    answers: Array,
    *arguments: Any,
    encode: Callable[[Any], Hashable] = lambda answer: answer,
) -> None:
    """Fill `answers[start, hand]`, all 0 so far, for a rule of up-cards and, perhaps, a hand.

    Up-cards of the same values must get the same answer, whatever their ranks and suits.
    """
    places = {type(a.domain): place for place, a in enumerate(arguments) if type(a) is Among}
    up, hand = places[ShownCards], places.get(PlayerHands)
    shown: ShownCards = arguments[up].domain
    filled_by = None
    regions = question.regions(*arguments)
    for index, (region, answer) in enumerate(regions):
        rows = np.arange(1) if hand is None else region[hand]
        if len(region[up]) == len(shown.rows):
            if code := encode(answer):
                answers[:, rows] = code
            continue
        if filled_by is None:
            filled_by = np.full(answers.shape, -1, np.int32)
        block = np.ix_(np.unique(shown.start[region[up]]), rows)
        clashes = (filled_by[block] >= 0) & (answers[block] != encode(answer))
        if question.exact and clashes.any():
            raise _upcard_refusal(question, arguments, region, up)
        answers[block], filled_by[block] = encode(answer), index


def _upcard_refusal(
    question: Question[Any], arguments: tuple[Any, ...], region: tuple[Any, ...], up: int
) -> UnsolvableError:
    example = tuple(
        a.domain.example(rows[0]) if type(a) is Among else a
        for a, rows in zip(arguments, region, strict=True)
    )
    rule = question.memo.rule
    reads = [read for read in observe(rule, *example)[1] if read.argument == up]
    read = max(reads, key=lambda read: ("value", "rank", "suit").index(read.fact))
    return UnsolvableError(
        f"{culprit(rule, example, read)} reads the {read.fact} of an up-card, and its answer "
        "turns on it, but the tables carry only the up-cards' values."
    )


def refusal(gap: Gap) -> UnsolvableError:
    """Why a fact that a rule read cannot be put in the tables."""
    who, fact = culprit(gap.rule, gap.example, gap.read), gap.read.fact
    what = {"value": "order", "same_rank": "ranks"}.get(fact, f"{fact}s")
    if isinstance(gap.domain, PlayerHands):
        return UnsolvableError(
            f"{who} reads the {what} of the cards of too many hands: the tables follow at most "
            f"{MAX_CLOSE_UPS:,} card by card. Use hand.values in place of hand.cards, or have it "
            "read hand.cards only once hand.size or hand.values has left few hands."
        )
    return UnsolvableError(
        f"{who} reads the {what} of the dealer's cards, but the tables carry only their values, "
        "and which came first. Use dealer.values, or dealer.cards[0].value."
    )
