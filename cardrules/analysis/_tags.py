"""Count tags: what each card adds to a running count."""

import functools
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

import attrs

from .._cards import ALL_CARDS, JOKER_RANK, STANDARD_DECK, Card, card_patterns
from ..amounts import Amount, exact
from ..errors import InputError, quote, suggest

_RANK_OF_VALUE = dict(enumerate("A23456789T", 1))
_PICTURES = ("J", "Q", "K")
_MAX_TAG = 100
_MAX_DENOMINATOR = 100


def _by_rank(*tags: float) -> dict[str, Amount]:
    return dict(zip(_RANK_OF_VALUE.values(), tags, strict=True))


SYSTEMS = {
    "hi-lo": _by_rank(-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "ko": _by_rank(-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-1": _by_rank(0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "hi-opt-2": _by_rank(0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "halves": _by_rank(-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
    "omega-2": _by_rank(0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": _by_rank(-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
}
"""The named counts, as Blackjack Apprenticeship's table of counting systems gives them."""


@attrs.frozen(eq=False, repr=False, slots=False)
class Tags(Mapping[Card, Fraction]):
    """Each card's tag: its own, or else its rank's, or else 0.

    A picture with no tag of its own is counted as the rank that it is worth, so look up a game's
    own cards (`game.cards`), which carry that game's values.
    """

    written: dict[str, Fraction]
    """By rank, such as "5", or by card, such as "AS"."""
    name: str | None = None
    """The system's, if the tags were given by name."""

    @functools.cached_property
    def balanced(self) -> bool:
        """Whether they sum to 0 over a standard deck."""
        return sum(self[card] for card in STANDARD_DECK) == 0

    def __getitem__(self, card: Card) -> Fraction:
        keys = [str(card), card.rank]
        if card.rank in _PICTURES:
            keys.append(_RANK_OF_VALUE.get(card.value, ""))
        return next((self.written[key] for key in keys if key in self.written), Fraction())

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    @property
    def _cards(self) -> tuple[Card, ...]:
        return ALL_CARDS if JOKER_RANK in self.written else STANDARD_DECK

    def __eq__(self, other: object) -> bool:
        # Tags that agree on a standard deck may differ in a game whose king is not worth 10.
        if isinstance(other, Tags):
            return self.written == other.written
        return super().__eq__(other)

    def __repr__(self) -> str:
        return repr(str(self))

    def __str__(self) -> str:
        """Text that `read_tags` reads back."""
        return self.name or " ".join(f"{key}:{float(tag):g}" for key, tag in self.written.items())


GivenTags = str | Mapping[str, Amount] | Tags


def read_tags(given: GivenTags) -> Tags:
    """Read a system's name, tags by rank or card, or the same as text."""
    if isinstance(given, Tags):
        return given
    name = None
    if isinstance(given, str) and re.search("[:=]", given):
        given = read_pairs(given, "The count")
    elif isinstance(given, str) and (name := _system_named(given)):
        given = SYSTEMS[name]
    if not isinstance(given, Mapping):
        raise InputError(
            f"The tags are {quote(given)}, but must give cards their tags, or name a system. "
            f"{suggest(given, SYSTEMS)}"
        )
    written: dict[str, Fraction] = {}
    for (rank, suit), tag in zip(card_patterns(map(str, given)), given.values(), strict=True):
        key = rank + (suit or "")
        if key in written:
            raise InputError(f"The tags give {key} twice.")
        written[key] = _read_tag(key, tag)
    return Tags(written, name)


def read_pairs(text: str, what: str) -> dict[str, str]:
    """Read text such as `2:1 3:2` or `2=1, 3=2`."""
    pairs = {}
    for item in re.sub(r"\s*[:=]\s*", ":", text).replace(",", " ").split():
        key, colon, value = item.partition(":")
        if not colon or key in pairs:
            raise InputError(
                f"{what} has {quote(item)}, but takes KEY:NUMBER, as '2:1 3:2', each key once."
            )
        pairs[key] = value
    return pairs


def _system_named(text: str) -> str | None:
    """Books write these names with spaces and Roman numerals: Hi-Opt II."""
    name = re.sub(r"[\s_-]", "", text.lower())
    name = re.sub("i{1,2}$", lambda numeral: str(len(numeral[0])), name)
    return next((system for system in SYSTEMS if system.replace("-", "") == name), None)


def _read_tag(key: str, given: Amount) -> Fraction:
    tag = exact(given, f"The tag of {key}")
    if abs(tag) > _MAX_TAG or _MAX_DENOMINATOR % tag.denominator:
        raise InputError(
            f"The tag of {key} is {quote(given)}, but must be from -{_MAX_TAG} to {_MAX_TAG}, "
            "with at most two decimal places."
        )
    return tag
