"""Card counting: tags, the true count, a bet ramp, and the plays that the count changes."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, get_args

import attrs

from ..amounts import Amount, exact, money_text, whole
from ..cards import STANDARD_DECK, Card
from ..errors import InputError, quote, suggest
from ..variant import Variant
from .charts.index_file import read_indices
from .charts.indices import Indices
from .tags import Tags, read_pairs, read_tags

COUNTS = range(-40, 41)
"""The counts that are told apart. Any beyond go with the nearest."""
DECK = len(STANDARD_DECK)
HALF_DECK = DECK // 2
MAX_BET = 10**6

Rounding = Literal["down", "truncated", "nearest"]
ROUNDINGS: tuple[Rounding, ...] = get_args(Rounding)
GivenRamp = str | Mapping[int, Amount] | Mapping[str, Amount]


def _read_count(given: Amount) -> int:
    return whole(given, "A count", COUNTS[0], COUNTS[-1])


def _read_ramp(given: GivenRamp) -> dict[int, Fraction]:
    if isinstance(given, str):
        given = read_pairs(given, "The ramp")
    if not isinstance(given, Mapping):
        raise InputError(f"The ramp is {quote(given)}, but must give counts bets: {{2: 4, 3: 8}}.")
    ramp: dict[int, Fraction] = {}
    for given_count, given_bet in given.items():
        count = _read_count(given_count)
        bet = exact(given_bet, f"The bet at {count}")
        if count in ramp:
            raise InputError(f"The ramp gives two bets at {count}.")
        if not 0 <= bet <= MAX_BET:
            raise InputError(f"The bet at {count} is {bet}, but must be from 0 to {MAX_BET:,}.")
        ramp[count] = bet
    return dict(sorted(ramp.items()))


def _read_indices(given: Indices | str | os.PathLike[str] | None) -> Indices | None:
    if given is None or isinstance(given, Indices):
        return given
    if isinstance(given, str | os.PathLike):
        return read_indices(given)
    raise InputError(f"indices is {quote(given)}, but must be Indices, or the path of their file.")


def _read_rounding(given: str) -> Rounding:
    for rounding in ROUNDINGS:
        if given == rounding:
            return rounding
    raise InputError(f"The rounding is {quote(given)}. {suggest(given, ROUNDINGS)}")


def _check_flag(_: object, field: "attrs.Attribute[Any]", given: object) -> None:
    if not isinstance(given, bool):
        raise InputError(f"{field.alias} is {quote(given)}, but must be True or False.")


@attrs.frozen
class Count:
    """A way to count cards, and to bet and play by the count.

    `tags` is a system's name, such as "hi-lo", or tags by rank or card. `ramp` gives the bet from
    each count upward, and under its lowest count the bet is 1.

    >>> count = Count("hi-lo", ramp={2: 4, 3: 8}, insure_at=3)
    >>> print(count.level(running=5, unseen=104), count.bet(2))
    2 4
    """

    tags: Tags = attrs.field(default=read_tags("hi-lo"), converter=read_tags)
    ramp: dict[int, Fraction] = attrs.field(factory=dict, converter=_read_ramp)
    insure_at: int | None = attrs.field(
        default=None, converter=attrs.converters.optional(_read_count)
    )
    _true_count: bool | None = attrs.field(
        default=None, validator=attrs.validators.optional(_check_flag), repr=False
    )
    indices: Indices | None = attrs.field(
        default=None, converter=_read_indices, kw_only=True, repr=False
    )
    """The plays that change with the count. They may be given as their file."""
    rounding: Rounding = attrs.field(default="down", converter=_read_rounding, kw_only=True)
    half_decks: bool = attrs.field(default=False, validator=_check_flag, kw_only=True)
    """Whether the cards unseen are judged to the nearest half deck."""
    exact_plays: bool = attrs.field(default=False, validator=_check_flag, kw_only=True)
    """Whether `rounding` and `half_decks` are for bets alone."""

    @property
    def true_count(self) -> bool:
        """Whether the count is divided by the decks unseen. By default, only balanced tags are."""
        return self.tags.balanced if self._true_count is None else self._true_count

    def for_game(self, game: Variant) -> "Count":
        """This count with its defaults filled in.

        Tags that balance over the game's own deck are balanced too. Without an `insure_at`,
        insurance goes by the index plays.
        """
        count = self
        if self._true_count is None and self._sum(game.cards) == 0:
            count = attrs.evolve(count, true_count=True)
        index = self.indices.insure_at if self.indices else None
        if self.insure_at is None and index is not None and index <= COUNTS[-1]:
            count = attrs.evolve(count, insure_at=max(math.ceil(index), COUNTS[0]))
        return count

    def _sum(self, cards: Iterable[Card]) -> Fraction:
        copies = Counter(cards)
        return sum((self.tags[card] * copies[card] for card in copies), Fraction())

    @property
    def for_plays(self) -> "Count":
        """The count whose `level` insurance and index plays go by."""
        if self.exact_plays:
            return attrs.evolve(self, rounding="down", half_decks=False)
        return self

    def bet(self, count: int) -> Fraction:
        """The ramp's bet at a count."""
        reached = [step for step in self.ramp if step <= count]
        return self.ramp[max(reached)] if reached else Fraction(1)

    def initial(self, game: Variant) -> Fraction:
        """The running count of a fresh shoe.

        For a true count it ends the shoe on 0, so that it does not drift with depth even if the
        tags do not balance over this game's deck. Otherwise, like KO's, it ends on one deck's sum.
        """
        uncounted = 0 if self.true_count else len(game.hooks.deck())
        return -self._sum(game.cards[uncounted:])

    def level(self, running: Fraction | int, unseen: int) -> int:
        """The whole count that a counter acts on, given the running count and the cards unseen."""
        top = running.numerator
        bottom = running.denominator
        if self.true_count:
            top *= DECK
            bottom *= self._judged(unseen)
        if self.rounding == "nearest":
            level = (2 * top + bottom) // (2 * bottom)
        elif self.rounding == "truncated" and top < 0:
            level = -(-top // bottom)
        else:
            level = top // bottom
        return min(max(level, COUNTS[0]), COUNTS[-1])

    def _judged(self, unseen: int) -> int:
        """How many cards a counter takes to be unseen."""
        if self.half_decks:
            halves = (unseen + HALF_DECK // 2) // HALF_DECK
            return max(halves, 1) * HALF_DECK
        return max(unseen, 1)

    def to_json(self) -> dict[str, Any]:
        """What was counted, and how."""
        return {
            "tags": str(self.tags),
            "true_count": self.true_count,
            "rounding": self.rounding,
            "half_decks": self.half_decks,
            "exact_plays": self.exact_plays,
            "ramp": {str(count): float(bet) for count, bet in self.ramp.items()},
            "insure_at": self.insure_at,
            "indices": self.indices.to_json() if self.indices else [],
        }

    def to_record(self) -> dict[str, Any]:
        """The same as columns of a DataFrame, with the number of index plays."""
        record = self.to_json()
        record["count"] = record.pop("tags")
        return record | {"ramp": self.ramp_text, "indices": len(record["indices"])}

    @property
    def ramp_text(self) -> str:
        """The ramp as `--ramp` takes it."""
        return " ".join(f"{count}:{money_text(bet)}" for count, bet in self.ramp.items())
