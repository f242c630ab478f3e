"""Card counting: tags, the true count, a bet ramp, and the plays that the count changes."""

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, get_args

import attrs

from .._cards import STANDARD_DECK, Card
from .._strategy.charts.index_file import read_indices
from .._strategy.charts.indices import MAX_INDEX, Indices, plain_number
from .._variant import Variant
from ..amounts import Amount, Exact, exact, money_text, read_number, simplest, whole
from ..errors import InputError, quote, suggest
from ._tags import Tags, read_pairs, read_tags

AND_BELOW = -40
"""A ramp whose lowest count is this one makes that bet at all lower counts too."""
DECK = len(STANDARD_DECK)
HALF_DECK = DECK // 2
MAX_BET = 10**6
_JUST_OVER = Fraction(1, 10**8)
"""Less than the gap between a whole number and any other count that a shoe can give."""

Rounding = Literal["down", "truncated", "nearest"]
ROUNDINGS: tuple[Rounding, ...] = get_args(Rounding)
GivenRamp = str | Mapping[int, Amount] | Mapping[str, Amount]


def _read_index(given: Amount) -> Exact:
    index = read_number(given)
    if index is None or abs(index) > MAX_INDEX:
        raise InputError(
            f"The count to insure at is {quote(given)}, but must be a number from "
            f"-{MAX_INDEX:,} to {MAX_INDEX:,}, such as 3 or 1.4."
        )
    return simplest(index)


def _read_ramp(given: GivenRamp) -> dict[int, Fraction]:
    if isinstance(given, str):
        given = read_pairs(given, "The ramp")
    if not isinstance(given, Mapping):
        raise InputError(f"The ramp is {quote(given)}, but must give counts bets: {{2: 4, 3: 8}}.")
    ramp: dict[int, Fraction] = {}
    for given_count, given_bet in given.items():
        count = whole(given_count, "A ramp's count", -MAX_INDEX, MAX_INDEX)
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

    :func:`simulate` plays by one, :meth:`Solution.indices` finds its index plays, and
    :meth:`Simulation.best_ramp` finds its best ramp.

    :param tags: a system: "hi-lo", "ko", "hi-opt-1", "hi-opt-2", "halves", "omega-2" or "zen". Or
        tags by rank or card, as {"5": 1, "AS": -0.5} or "5:1 AS:-0.5". Cards left out count 0.
    :param ramp: the bet from each count upward, as {2: 4, 3: 8} or "2:4 3:8". Under its lowest
        count the bet is 1, but a lowest count of -40 stands for all lower counts too. A bet of 0
        watches the round.
    :param insure_at: the count from which to insure, such as 3 or 1.4. By default, insurance goes
        by the index plays, or else by the strategy.
    :param true_count: whether the running count is divided by the decks unseen. By default it is if
        the tags balance.
    :param indices: the index plays: :attr:`FoundIndices.indices`, or their CSV file.
    :param rounding: "down" (-1.5 is -2), "truncated" (-1.5 is -1) or "nearest" (halves go up).
    :param half_decks: whether the decks unseen are judged to the nearest half deck, not to the
        card.
    :param exact_plays: whether `rounding` and `half_decks` are for bets alone, and plays go by the
        exact count.

    >>> count = Count("hi-lo", ramp={2: 4, 3: 8}, insure_at=3)
    >>> print(count.level(running=5, unseen=104), count.bet(2))
    2 4
    """

    tags: Tags = attrs.field(default=read_tags("hi-lo"), converter=read_tags)
    """What each card adds to the running count."""
    ramp: dict[int, Fraction] = attrs.field(factory=dict, converter=_read_ramp)
    """The bet from each count upward."""
    insure_at: Exact | None = attrs.field(
        default=None, converter=attrs.converters.optional(_read_index)
    )
    """The count from which to insure, if one was given."""
    _true_count: bool | None = attrs.field(
        default=None, validator=attrs.validators.optional(_check_flag), repr=False
    )
    indices: Indices | None = attrs.field(
        default=None, converter=_read_indices, kw_only=True, repr=False
    )
    """The plays that change with the count. They may be given as their file."""
    rounding: Rounding = attrs.field(default="down", converter=_read_rounding, kw_only=True)
    """How a count is made a whole number."""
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

        :param game: the variant that is counted.
        """
        count = self
        if self._true_count is None and self._sum(game.cards) == 0:
            count = attrs.evolve(count, true_count=True)
        if self.insure_at is None and self.indices:
            count = attrs.evolve(count, insure_at=self.indices.insure_at)
        return count

    def _sum(self, cards: Iterable[Card]) -> Fraction:
        copies = Counter(cards)
        return sum((self.tags[card] * copies[card] for card in copies), Fraction())

    @property
    def for_plays(self) -> "Count":
        """The count that insurance and index plays go by."""
        if self.exact_plays:
            return attrs.evolve(self, rounding="down", half_decks=False)
        return self

    def threshold(self, index: Exact) -> Exact:
        """The least `unrounded` count of `for_plays` that reaches an index.

        A whole index is reached by any count that rounds to it. No count rounds to one with a
        fraction, so that is compared with the count as it is.

        :param index: the index of a play, or of insurance.
        """
        rounding = self.for_plays.rounding
        if index != int(index):
            return index
        if rounding == "nearest":
            return index - Fraction(1, 2)
        if rounding == "truncated" and index <= 0:
            return index - 1 + _JUST_OVER
        return index

    @property
    def insurance_threshold(self) -> Exact | None:
        """The `threshold` of `insure_at`."""
        return None if self.insure_at is None else self.threshold(self.insure_at)

    @property
    def plays_by_threshold(self) -> Indices | None:
        """Insurance and the index plays, if any, each with its `threshold` for its index."""
        if self.indices is None and self.insure_at is None:
            return None
        given = self.indices.plays if self.indices else ()
        plays = [attrs.evolve(play, index=self.threshold(play.index)) for play in given]
        return Indices(plays, self.insurance_threshold)

    def bet(self, count: int) -> Fraction:
        """The ramp's bet at a count.

        :param count: a whole count, as :meth:`level` gives.
        """
        reached = [step for step in self.ramp if step <= count]
        return self.ramp[max(reached)] if reached else self._bet_below_ramp

    @property
    def _bet_below_ramp(self) -> Fraction:
        return self.ramp[AND_BELOW] if covers_every_count(self.ramp) else Fraction(1)

    @property
    def bets(self) -> set[Fraction]:
        """Every bet that the ramp makes at some count."""
        return {self._bet_below_ramp, *self.ramp.values()}

    def initial(self, game: Variant) -> Fraction:
        """The running count of a fresh shoe.

        For a true count it ends the shoe on 0, so that it does not drift with depth even if the
        tags do not balance over this game's deck. Otherwise, like KO's, it ends on one deck's sum.

        :param game: the variant that is counted.
        """
        uncounted = 0 if self.true_count else len(game.hooks.deck())
        return -self._sum(game.cards[uncounted:])

    def unrounded(self, running: Fraction | int, unseen: int) -> Fraction:
        """The count before it is rounded, given the running count and the cards unseen.

        :param running: the running count.
        :param unseen: how many cards have not been seen.
        """
        return Fraction(*self._as_ratio(running, unseen))

    def level(self, running: Fraction | int, unseen: int) -> int:
        """The whole count that a counter bets by, given the running count and the cards unseen.

        :param running: the running count.
        :param unseen: how many cards have not been seen.
        """
        top, bottom = self._as_ratio(running, unseen)
        if self.rounding == "nearest":
            return (2 * top + bottom) // (2 * bottom)
        if self.rounding == "truncated" and top < 0:
            return -(-top // bottom)
        return top // bottom

    def extremes(self, game: Variant, least_unseen: int) -> tuple[int, int]:
        """The lowest and highest `level` of any shoe, with so many cards unseen or more.

        :param game: the variant that is counted.
        :param least_unseen: the fewest cards that can be unseen.
        """
        copies = Counter(game.cards)
        tags = sorted((simplest(self.tags[card]), copies[card]) for card in copies)
        rising = [tag for tag, times in tags for _ in range(times)]
        most_dealt = len(rising) - least_unseen
        initial = simplest(self.initial(game))
        levels = [
            self.level(running, len(rising) - dealt)
            for order in (rising, rising[::-1])
            for dealt, running in enumerate(
                itertools.accumulate(order[:most_dealt], initial=initial)
            )
        ]
        return min(levels), max(levels)

    def _as_ratio(self, running: Fraction | int, unseen: int) -> tuple[int, int]:
        if self.true_count:
            return running.numerator * DECK, running.denominator * self._judged(unseen)
        return running.numerator, running.denominator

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
            "insure_at": None if self.insure_at is None else plain_number(self.insure_at),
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


def covers_every_count(ramp: Mapping[int, Fraction]) -> bool:
    """Whether a ramp's first bet is made at all lower counts too."""
    return min(ramp, default=0) == AND_BELOW
