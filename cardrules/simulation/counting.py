"""Card counting: tags, a bet ramp, and when to insure."""

import math
from collections.abc import Mapping
from fractions import Fraction

import attrs

from ..amounts import Amount, exact, whole
from ..cards import STANDARD_DECK, Card, card_patterns
from ..errors import InputError, quote, suggest
from ..variant import Variant

SYSTEMS: dict[str, Mapping[str, Amount]] = {
    "hi-lo": dict.fromkeys("23456", 1) | dict.fromkeys("TA", -1),
    "ko": dict.fromkeys("234567", 1) | dict.fromkeys("TA", -1),
}
COUNTS = range(-40, 41)
"""The counts that are told apart. Any beyond go with the nearest."""
DECK = len(STANDARD_DECK)

_MAX_TAG, _MAX_TAG_DENOMINATOR, _MAX_BET = 100, 100, 10**6


def _read_tags(given: str | Mapping[str, Amount]) -> dict[Card, Fraction]:
    if isinstance(given, str) and given.lower() in SYSTEMS:
        given = SYSTEMS[given.lower()]
    if not isinstance(given, Mapping):
        raise InputError(
            f"The tags are {quote(given)}, but must give cards their tags, or name a system. "
            f"{suggest(given, SYSTEMS)}"
        )
    tags = {}
    for pattern, tag in zip(card_patterns(map(str, given)), given.values(), strict=True):
        tags[pattern] = value = exact(tag, f"The tag of {pattern[0]}")
        if abs(value) > _MAX_TAG or _MAX_TAG_DENOMINATOR % value.denominator:
            raise InputError(
                f"The tag of {pattern[0]} is {quote(tag)}, but must be from -{_MAX_TAG} to "
                f"{_MAX_TAG}, with at most two decimal places."
            )

    def tag_of(card: Card) -> Fraction:
        patterns = [(card.rank, card.suit), (card.rank, None)] + [("T", None)] * (card.value == 10)
        return next((tags[pattern] for pattern in patterns if pattern in tags), Fraction())

    return {card: tag_of(card) for card in STANDARD_DECK}


def _read_count(given: Amount) -> int:
    return whole(given, "A count", COUNTS[0], COUNTS[-1])


def _read_ramp(given: Mapping[int, Amount] | Mapping[str, Amount]) -> dict[int, Fraction]:
    if not isinstance(given, Mapping):
        raise InputError(f"The ramp is {quote(given)}, but must give counts bets: {{2: 4, 3: 8}}.")
    ramp = {_read_count(count): exact(bet, f"The bet at {count}") for count, bet in given.items()}
    for count, bet in ramp.items():
        if not 0 <= bet <= _MAX_BET:
            raise InputError(f"The bet at {count} is {bet}, but must be from 0 to {_MAX_BET:,}.")
    return ramp


@attrs.frozen
class Count:
    """A way to count. Play does not change with the count; bets and insurance do.

    `tags` is "hi-lo", "ko", or tags by rank or card, where T covers J, Q and K and the rest are 0.
    `ramp` gives the bet from each count upward, and under its lowest count the bet is 1.
    """

    tags: dict[Card, Fraction] = attrs.field(default="hi-lo", converter=_read_tags, repr=False)
    ramp: dict[int, Fraction] = attrs.field(factory=dict, converter=_read_ramp)
    insure_at: int | None = attrs.field(
        default=None, converter=attrs.converters.optional(_read_count)
    )
    true_count: bool = attrs.field()
    """Whether the count is divided by the decks left. By default, only balanced tags are."""

    @true_count.default
    def _is_balanced(self) -> bool:
        return sum(self.tags.values()) == 0

    def bet(self, count: int) -> Fraction:
        reached = [step for step in self.ramp if step <= count]
        return self.ramp[max(reached)] if reached else Fraction(1)

    def initial(self, game: Variant) -> Fraction:
        """The running count of a fresh shoe.

        For a true count it ends the shoe on 0, so that it does not drift with depth even if the
        tags do not balance over this game's deck. Otherwise, like KO's, it ends on one deck's sum.
        """
        uncounted = 0 if self.true_count else len(game.hooks.deck())
        return -sum((self.tags[card] for card in game.cards[uncounted:]), Fraction())

    def level(self, running: Fraction, unseen: int) -> int:
        """The count that bets and insurance go by, rounded down."""
        count = running * DECK / max(unseen, 1) if self.true_count else running
        return min(max(math.floor(count), COUNTS[0]), COUNTS[-1])
