"""Reading the cards that a user gives the solver: those dealt, those remaining, or a hand."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from .._cards import Card, Cards, card_patterns, read_pattern, take_cards
from .._tables import CardClasses
from .._variant import Variant
from ..amounts import whole
from ..errors import InputError, quote
from ._tags import read_pairs

CardCounts = Cards | Mapping[Any, Any]
"""Cards, or how many there are of each card, rank or value: as a mapping, or as "5:4 T:8"."""

_HIGH_ACE = 11
_VALUE = re.compile("[1-9][0-9]?")


class GivenShoe(NamedTuple):
    """The cards that are left in a shoe."""

    cards: tuple[Card, ...]
    guessed: tuple[str, ...] = ()
    """The ranks that were given without suits, where that left a choice of cards."""


def read_shoe(
    game: Variant, classes: CardClasses, dealt: CardCounts | None, remaining: CardCounts | None
) -> GivenShoe:
    """The shoe without the cards `dealt`, or just the cards `remaining`."""
    given = remaining if dealt is None else dealt
    if given is None:
        return GivenShoe(game.cards)
    if isinstance(given, str) and re.search("[:=]", given):
        pairs = read_pairs(given, "The list of counts").items()
        given = {int(key) if _VALUE.fullmatch(key) else key: count for key, count in pairs}
    if isinstance(given, Mapping):
        given = _listed(given, game)
    named = named_enough(given, classes, suits_count=False)
    taken, left = take_cards(named, game.cards)

    bare = dict.fromkeys(rank for rank, suit in card_patterns(named) if not suit)
    guessed = tuple(rank for rank in bare if any(card.rank == rank for card in left))
    named_enough(guessed, classes)
    return GivenShoe(taken if dealt is None else left, guessed)


def named_enough(cards: Cards, classes: CardClasses, *, suits_count: bool = True) -> list[str]:
    """Cards as text, with no suit left to a guess where a rule reads it.

    In a shoe without tens, a T is any ten-value.
    """
    tens = [card.rank for card in classes.cards if card.value == 10]
    ranks = list(dict.fromkeys(tens))
    named: list[str] = []
    for rank, suit in card_patterns(cards):
        if not suit and rank == "T" and ranks and rank not in ranks:
            rank = ranks[len(named) % len(ranks)]
        if suits_count and not suit and classes.tells_suits_apart(rank):
            raise InputError(f"These rules read the suit of each {rank}, so give it, as {rank}S.")
        named.append(rank + (suit or ""))
    return named


def _listed(counts: Mapping[Any, int], game: Variant) -> list[str]:
    """Counts as a list of cards. A value's count is spread evenly over its ranks."""
    ranks_of = {key: _ranks_meant(key, counts, game) for key in counts}
    spare: Counter[str] = Counter(card.rank for card in game.cards)
    listed = []
    # Exact cards and ranks go first, so that a value never takes a card that one of them needs.
    for key in sorted(counts, key=lambda key: len(ranks_of[key])):
        ranks = ranks_of[key]
        suit = "" if isinstance(key, Integral) else read_pattern(key)[1] or ""
        most = sum(spare[rank] for rank in ranks)
        count = whole(counts[key], f"The count of {key}", 0, len(game.cards))
        if count > most:
            raise InputError(f"The cards ask for {count} of {key}, but the shoe holds {most}.")
        in_turn = (rank for rank in itertools.cycle(ranks) if spare[rank])
        taken = []
        for rank in itertools.islice(in_turn, count):
            spare[rank] -= 1
            taken.append(rank + suit)
        listed += sorted(taken)
    return listed


def _ranks_meant(key: object, counts: Mapping[Any, int], game: Variant) -> list[str]:
    def ranks_worth(value: int) -> list[str]:
        return list(dict.fromkeys(card.rank for card in game.cards if card.value == value))

    if isinstance(key, Integral) and not isinstance(key, bool) and key != 10:
        ranks = ranks_worth(int(key))
        if not ranks and key not in (1, _HIGH_ACE):
            raise InputError(f"No card of {game.name} is worth {quote(key)}.")
        return ranks or ["A"]
    rank, suit = read_pattern(key)
    patterns = [read_pattern(other) for other in counts if not isinstance(other, Integral)]
    names_pictures = any(other in "JQK" for other, _ in patterns)
    if rank == "T" and not suit and not names_pictures:
        return ranks_worth(10) or [rank]
    return [rank]
