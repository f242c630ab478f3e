"""The sections of a chart: the words before a row's label, which say what its hands have done."""

import functools
import itertools
import re
from fractions import Fraction
from typing import NamedTuple

EARLY = "early"
FIRST_CARD = "first card"
INSURANCE = "insurance"
RAISE = "raise"
POINTS = "points"
"""For a switch."""
BLIND = "blind"
"""Goes before an offer that is made while the dealer shows nothing."""
ORDINALS = ("", "second", "third", "fourth")
"""Go before each raise of a deal."""

_NAME = "[a-z][a-z0-9-]*"
_SECTION = re.compile(
    rf"(?:({FIRST_CARD}|{EARLY}|{INSURANCE}$"
    rf"|(?:(?:{'|'.join(ORDINALS[1:])}) )?(?:{BLIND} )?(?:{RAISE}|{POINTS})\b) ?)?"
    rf"(switched ?)?(?:after ({_NAME}(?:\+{_NAME})*) ?)?(with joker ?)?(redrawn ?)?(free ?)?"
    # In "doubled 2+1 hard 16" the numbers are amounts, since a word follows. In "doubled 16" not.
    r"(?:(doubled)(?: ([\d/+.]{1,40})(?= [a-z]))? ?)?"
)


class SectionName(NamedTuple):
    """A section's name, in its parts. `str` gives the name, which is "" for ordinary hands."""

    offer: str = ""
    """The offer that its rows answer. Without one, they play a hand."""
    switched: bool = False
    after: tuple[str, ...] = ()
    """The house actions that the hand has taken, each once, in alphabetical order."""
    joker: bool = False
    redrawn: bool = False
    free: bool = False
    """Whether the house has staked part of the bet."""
    doubled: bool = False
    raises: tuple[Fraction | int, ...] = ()
    """What each double added, if the section tells that apart."""

    def __str__(self) -> str:
        words = (
            self.offer,
            "switched" * self.switched,
            f"after {'+'.join(self.after)}" * bool(self.after),
            "with joker" * self.joker,
            "redrawn" * self.redrawn,
            "free" * self.free,
            "doubled" * self.doubled,
            "+".join(map(str, self.raises)),
        )
        return " ".join(filter(None, words))

    @property
    def is_raise(self) -> bool:
        return self.offer == FIRST_CARD or self.offer.endswith(RAISE)

    @property
    def is_points(self) -> bool:
        return self.offer.endswith(POINTS)

    @property
    def is_of_the_deal(self) -> bool:
        """Whether it is for a raise or a switch, at which every hand has the same size."""
        return self.is_raise or self.is_points

    @property
    def is_blind(self) -> bool:
        """Whether it has one code a row, for every column."""
        return self.offer == FIRST_CARD or BLIND in self.offer

    def order(self) -> tuple[object, ...]:
        """A key that sorts sections as a chart prints them."""
        first_word = self.offer.partition(" ")[0]
        ordinal = ORDINALS.index(first_word) if first_word in ORDINALS else 0
        return (
            (not self.is_raise, not self.is_points, not self.is_blind, ordinal),
            (self.offer == INSURANCE, self.offer, self.switched, self.after),
            (self.redrawn, self.doubled, self.free, self.raises, self.joker),
        )

    def stand_ins(self) -> list[str]:
        """Its own name, and then the wider sections that serve its hands in a chart without it."""
        kept_or_dropped = itertools.product(
            (self.after, ()),
            (self.joker, False),
            (self.switched, False),
            (self.redrawn, False),
            (self.raises, ()),
        )
        wider = (
            self._replace(
                after=after, joker=joker, switched=switched, redrawn=redrawn, raises=added
            )
            for after, joker, switched, redrawn, added in dict.fromkeys(kept_or_dropped)
        )
        return list(map(str, wider))


def take_section(text: str) -> tuple[SectionName, str]:
    """The section that a label in lower case starts with, and the rest."""
    found = _SECTION.match(text)
    assert found  # It matches nothing, too.
    offer, switched, after, joker, redrawn, free, doubled, amounts = found.groups("")
    try:
        raises = tuple(map(Fraction, amounts.split("+"))) if amounts else ()
    except (ValueError, ZeroDivisionError):
        return SectionName(), text
    section = SectionName(
        offer,
        bool(switched),
        tuple(sorted(set(after.split("+")))) if after else (),
        bool(joker),
        bool(redrawn),
        bool(free),
        bool(doubled),
        raises,
    )
    return section, text[found.end() :]


@functools.lru_cache(maxsize=1024)
def parts_of(section: str) -> SectionName:
    """The parts of a section's name."""
    # Amounts are known for such by the word that follows them.
    return take_section(section if section == INSURANCE else f"{section} hard".strip())[0]
