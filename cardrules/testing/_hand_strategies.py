"""Drawing a hand that has some given facts, without filtering."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from hypothesis import strategies as st

from .._cards import STANDARD_DECK, Card
from .._hands import Hand
from .._scoring import USUAL_SCORING
from ..errors import InputError, quote

_VALUES = range(1, 11)
_DEFAULT_FACTS = {"is_dealer": False, "doubled": 0}


@functools.cache
def _cards_worth(value: int) -> st.SearchStrategy[Card]:
    return st.sampled_from([card for card in STANDARD_DECK if card.value == value])


@functools.cache
def _compositions() -> dict[int, list[tuple[int, ...]]]:
    """By total, the sorted values of every hand that was not bust before its highest card."""

    def longer(values: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        for value in range(max(values, default=_VALUES[0]), _VALUES.stop):
            yield (*values, value)
            if sum(values) + value <= USUAL_SCORING.target:
                yield from longer((*values, value))

    by_total = defaultdict(list)
    for values in longer(()):
        if len(values) > 1:
            by_total[USUAL_SCORING.usual_total(sum(values), values.count(1))].append(values)
    return dict(by_total)


@functools.lru_cache(maxsize=256)
def hands_with(**facts: Any) -> st.SearchStrategy[Hand]:
    """The hands that `strategies.hands` draws when each fact is a value."""
    doubled = facts["doubled"]
    split_from = facts["split_from"]
    pair = facts["pair"]

    def fits(total: int, values: tuple[int, ...]) -> bool:
        is_bust = total > USUAL_SCORING.target
        found = {"soft": total > sum(values), "size": len(values), "bust": is_bust}
        if values != (10, 10):  # Two ten-values may be a pair or not.
            found["pair"] = len(values) == 2 and values[0] == values[1]
        before_busting = values[:-1] if is_bust else values
        return (
            all(facts[name] in (None, value) for name, value in found.items())
            and len(values) >= 2 + doubled
            and split_from in (None, *before_busting)
        )

    fitting: dict[int, dict[int, list[tuple[int, ...]]]] = defaultdict(dict)  # By total and size.
    has_history = doubled or split_from is not None
    if isinstance(doubled, int) and doubled >= 0 and not (facts["is_dealer"] and has_history):
        for total, compositions in _compositions().items():
            for values in compositions if facts["total"] in (None, total) else ():
                if fits(total, values):
                    fitting[total].setdefault(len(values), []).append(values)
    if not fitting:
        given = [
            f"{name}={quote(fact)}"
            for name, fact in facts.items()
            if fact != _DEFAULT_FACTS.get(name)
        ]
        raise InputError(f"No hand has {', '.join(given)}.")

    @st.composite
    def hand(draw: st.DrawFn) -> Hand:
        # The total comes first, so that a hand can shrink to fewer cards and keep it.
        by_size = fitting[draw(st.sampled_from(sorted(fitting)))]
        size = draw(st.sampled_from(sorted(by_size)))
        free = list(draw(st.sampled_from(by_size[size])))
        last = [free.pop()] if sum(free) > USUAL_SCORING.target else []
        first = [] if split_from is None else [free.pop(free.index(split_from))]
        values = [*first, *draw(st.permutations(free)), *last]
        held = [draw(_cards_worth(value)) for value in values]
        if pair is not None and values == [10, 10]:
            ranks = [rank for rank in "TJQK" if (rank == held[0].rank) is pair]
            held[1] = Card(draw(st.sampled_from(ranks)), held[1].suit)
        return Hand(held, is_dealer=facts["is_dealer"], doubled=doubled, split_from=split_from)

    return hand()
