"""Where a decision falls in a chart: the row of the hand, and the column of the dealer's cards."""

import functools
import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..._cards import Card
from ..._hands import Hand
from ..._hooks import Action, Upcards
from ..._variant import Variant
from ...amounts import Exact

ACE = 0
"""Stands for an ace among card values, since a chart calls it A whatever it is worth."""

NUMBERS_FOR_ACE = (1, 11)
"""What a file with no A in it calls the ace."""

EARLY = "early"
FIRST_CARD = "first card"
INSURANCE = "insurance"
KINDS = ("hard", "soft", "pair", "split", "card", INSURANCE)

_RAISES = re.compile(r" ([\d/+]+)$")


class Row(NamedTuple):
    """Some hands that a chart plays alike.

    `section` is "" for ordinary hands: see `section_of`. A "hard" or "soft" row has a `total`. In a
    "pair" row, or the "card" row of a first card, `total` is one card's value. A "split" row holds
    two unequal cards that may split, `total` and `other`. A `size` of None is any number of cards.
    """

    section: str
    kind: str
    total: int
    size: int | None = None
    other: int | None = None

    def label(self, sizes: str = "") -> str:
        """The row's name. `sizes`, such as "3+", takes the place of its own size."""
        if self.kind == INSURANCE:
            return INSURANCE
        if self.kind == "card":
            hands = value_name(self.total)
        elif self.kind == "pair":
            hands = f"pair {value_name(self.total)}"
        elif self.other is not None:
            hands = f"split {value_name(self.total)},{value_name(self.other)}"
        elif sizes or self.size:
            hands = f"{self.kind} {self.total} ({sizes or self.size} cards)"
        else:
            hands = f"{self.kind} {self.total}"
        return f"{self.section} {hands}".strip()

    def order(self) -> tuple[object, ...]:
        """A key that sorts rows as a chart prints them."""
        words = self.section.split()
        return (
            self.section != FIRST_CARD,
            self.section == INSURANCE,
            [word in words for word in (EARLY, "redrawn", "doubled", "free")],
            raises_in(self.section),
            KINDS.index(self.kind),
            _ace_last(self.total),
            self.other or 0,
            self.size or 0,
        )

    @functools.lru_cache(maxsize=4096)  # noqa: B019 (a row is a small value)
    def stand_ins(self) -> tuple["Row", ...]:
        """This row, and then the wider rows that serve its hands in a chart that lacks it."""
        sections = [self.section, _RAISES.sub("", self.section)]
        sections += [section.removeprefix("redrawn").strip() for section in sections]
        return tuple(
            self._replace(section=section, size=size)
            for section in dict.fromkeys(sections)
            for size in dict.fromkeys((self.size, None))
        )


INSURANCE_ROW = Row(INSURANCE, INSURANCE, 0)
"""The one row for the offer of insurance, whatever the hand."""

Cell = tuple[Row, str]
"""A row and a column."""


def value_of(card: Card) -> int:
    """A card's value as rows hold it."""
    return ACE if card.rank == "A" else card.value


def value_name(value: int) -> str:
    """What a chart calls a card of this value."""
    return {ACE: "A", 10: "T"}.get(value, str(value))


def _ace_last(value: int) -> tuple[bool, int]:
    return value == ACE, value


def section_of(
    raises: Sequence[Exact], stake: Exact, *, redrawn: bool = False, by_raises: bool = True
) -> str:
    """The section for a hand in play. It is "free" if the house has staked part of the bet."""
    words = []
    if redrawn:
        words.append("redrawn")
    if stake < 1 + sum(raises):
        words.append("free")
    if raises:
        words.append("doubled")
    if raises and by_raises:
        words.append("+".join(map(str, raises)))
    return " ".join(words)


def raises_in(section: str) -> list[Fraction]:
    """The raises that a section's name gives."""
    found = _RAISES.search(section)
    return [Fraction(amount) for amount in found[1].split("+")] if found else []


def rows_for(
    section: str,
    total: int,
    soft: bool,
    size: int,
    values: Sequence[int],
    legal: Collection[Action],
) -> tuple[Row, Row]:
    """The row for a decision, and the hard or soft row of the same hand, which may be the same.

    `values` holds `value_of` each card. It is read only for a hand of one or two cards.
    """
    if Action.INSURE in legal:
        return INSURANCE_ROW, INSURANCE_ROW
    if Action.RAISE in legal:
        first_card = Row(FIRST_CARD, "card", values[0])
        return first_card, first_card
    early = Action.SURRENDER in legal and Action.DECLINE in legal
    by_total = Row(EARLY if early else section, "soft" if soft else "hard", total, size)
    if not early and Action.SPLIT not in legal:
        return by_total, by_total
    # A pair has one row, whoever has staked it.
    section = EARLY if early else "redrawn" if section.startswith("redrawn") else ""
    if values[0] == values[1]:
        return Row(section, "pair", values[0]), by_total
    return (by_total if early else split_row(section, values)), by_total


def split_row(section: str, values: Sequence[int]) -> Row:
    """The row for two unequal cards that may split."""
    low, high = sorted(values, key=_ace_last)
    return Row(section, "split", high, other=low)


def rows_of(hand: Hand, legal: Collection[Action]) -> tuple[Row, Row]:
    """`rows_for` a hand at the table."""
    section = section_of(hand.raises, hand.stake, redrawn=hand.redrawn > 0)
    values = [value_of(card) for card in hand.cards]
    return rows_for(section, hand.total, hand.soft, hand.size, values, legal)


def column_of(upcards: Upcards, game: Variant | None = None) -> str:
    """The column for the up-card, or for the total of two; "" if the dealer shows nothing."""
    if len(upcards) < 2:
        return value_name(value_of(upcards[0])) if upcards else ""
    dealer = game.hand(upcards, is_dealer=True) if game else Hand(upcards, is_dealer=True)
    return f"S{dealer.total}" if dealer.soft else str(dealer.total)


def column_order(column: str) -> tuple[bool, int]:
    """A key that sorts columns as a chart prints them."""
    number = {"": "0", "A": "0", "T": "10"}.get(column, column)
    return column.startswith(("A", "S")), int(number.removeprefix("S"))


def cell_name(row: Row, column: str) -> str:
    """A cell as messages name it."""
    return f"{row.label()} against {column}" if column else row.label()
