"""Where a decision falls in a chart: the row of the hand, and the column of the dealer's cards."""

import functools
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..._cards import JOKER_RANK, Card
from ..._hands import Hand
from ..._hooks import Action, Upcards
from ..._house_actions import Choice
from ..._variant import Variant
from ...amounts import Exact
from .sections import EARLY, FIRST_CARD, INSURANCE, SectionName, parts_of

ACE = 0
JOKER = -1
"""These stand among card values, since a chart names the two cards whatever they are worth."""

NUMBERS_FOR_ACE = (1, 11)
"""What a file with no A in it calls the ace."""

NO_CARDS = "no cards"
BUST = "bust"
KINDS = ("hard", "soft", "pair", "split", "card", NO_CARDS, BUST, INSURANCE)


class Row(NamedTuple):
    """Some hands that a chart plays alike.

    `section` is "" for ordinary hands, and otherwise a name such as "doubled". A `kind` of "hard"
    or "soft" has a `total`. In a "pair" row, or the "card" row of an offer to one card, `total` is
    one card's value. A "split" row holds two unequal cards that may split, `total` and `other`. A
    `size` of None is any number of cards.
    """

    section: str
    kind: str
    total: int
    size: int | None = None
    other: int | None = None

    @property
    def parts(self) -> SectionName:
        """The parts of its section's name."""
        return parts_of(self.section)

    def in_section(self, section: SectionName) -> "Row":
        return self._replace(section=str(section))

    def label(self, sizes: str = "") -> str:
        """The row's name. `sizes`, such as "3+", takes the place of its own size."""
        if self.kind == INSURANCE:
            return INSURANCE
        if self.kind in (NO_CARDS, BUST):
            hands = f"({self.kind})"
        elif self.section == FIRST_CARD:
            hands = value_name(self.total)
        elif self.kind in ("pair", "card"):
            hands = f"{self.kind} {value_name(self.total)}"
        elif self.other is not None:
            hands = f"split {value_name(self.total)},{value_name(self.other)}"
        elif sizes or self.size:
            hands = f"{self.kind} {self.total} ({size_name(sizes or str(self.size))})"
        else:
            hands = f"{self.kind} {self.total}"
        return f"{self.section} {hands}".strip()

    def order(self) -> tuple[object, ...]:
        """A key that sorts rows as a chart prints them."""
        return (
            self.parts.order(),
            KINDS.index(self.kind),
            _named_cards_last(self.total),
            self.other or 0,
            self.size or 0,
        )

    @functools.lru_cache(maxsize=4096)  # noqa: B019 (a row is a small value)
    def stand_ins(self) -> tuple["Row", ...]:
        """This row, and then the wider rows that serve its hands in a chart that lacks it."""
        return tuple(
            self._replace(section=section, size=size)
            for section in self.parts.stand_ins()
            for size in dict.fromkeys((self.size, None))
        )


INSURANCE_ROW = Row(INSURANCE, INSURANCE, 0)
"""The one row for the offer of insurance, whatever the hand."""

Cell = tuple[Row, str]
"""A row and a column."""


def value_of(card: Card) -> int:
    """A card's value as rows hold it."""
    rank = card.rank
    return ACE if rank == "A" else JOKER if rank == JOKER_RANK else card.value


def value_name(value: int) -> str:
    """What a label calls a card of this value. In a label, JK is a jack and a king."""
    return {ACE: "A", 10: "T", JOKER: "joker"}.get(value, str(value))


def column_name(value: int) -> str:
    """The column of an up-card of this value."""
    return JOKER_RANK if value == JOKER else value_name(value)


def size_name(sizes: str) -> str:
    return "1 card" if sizes == "1" else f"{sizes} cards"


def _named_cards_last(value: int) -> tuple[bool, int]:
    return value <= ACE, abs(value)


@functools.lru_cache(maxsize=1024)
def section_of(
    raises: tuple[Exact, ...],
    stake: Exact,
    *,
    added: Exact = 0,
    taken: tuple[str, ...] = (),
    redrawn: bool = False,
    by_raises: bool = True,
) -> str:
    """The section for a hand in play, by what it has done."""
    section = SectionName(
        after=tuple(sorted(set(taken))),
        redrawn=redrawn,
        free=stake < 1 + sum(raises) + added,
        doubled=bool(raises),
        raises=raises if by_raises else (),
    )
    return str(section)


class Holding(NamedTuple):
    """All that a chart can tell of a hand."""

    section: str
    """As `section_of` gives it."""
    total: int
    soft: bool
    size: int
    values: Sequence[int]
    """`value_of` each card. It is read only for a hand of one or two cards."""
    joker: bool
    switched: bool
    bust: bool

    @staticmethod
    def of(hand: Hand) -> "Holding":
        section = section_of(
            hand.raises,
            hand.stake,
            added=hand._facts.added,
            taken=hand.taken,
            redrawn=hand.redrawn > 0,
        )
        values = [value_of(card) for card in hand.cards] if hand.size <= 2 else []
        return Holding(
            section,
            hand.total,
            hand.soft,
            hand.size,
            values,
            hand._facts.jokers > 0,
            hand.switched,
            hand.bust,
        )

    def rows(self, legal: Collection[Choice]) -> tuple[Row, Row]:
        """The row for a decision, and the hard or soft row of the same hand, which may be the same.

        A raise is taken to be on the first card. For any other, see `offer_row`.
        """
        if Action.DECLINE in legal:
            offer = next(name for action, name in _USUAL_OFFERS.items() if action in legal)
            row = self.offer_row(offer)
            return row, self._total_row(SectionName(offer)) if row.kind == "pair" else row
        parts = parts_of(self.section)
        by_total = self._total_row(parts)
        if Action.SPLIT not in legal:
            return by_total, by_total
        # A pair has one row, whoever has staked it.
        section = str(SectionName(after=parts.after, redrawn=parts.redrawn))
        if self._is_pair:
            return Row(section, "pair", self.values[0]), by_total
        return split_row(section, self.values), by_total

    def offer_row(self, offer: str) -> Row:
        """The row for an offer, given by its section's name."""
        if offer == INSURANCE:
            return INSURANCE_ROW
        section = SectionName(offer)
        if section.is_points:
            section = section._replace(switched=self.switched)
        if self.bust:
            return Row(str(section), BUST, 0)
        if self._is_pair:
            return Row(str(section), "pair", self.values[0])
        if offer == EARLY:
            return self._total_row(section)
        if self.size > 1:
            return self._total_row(section)._replace(size=None)
        return Row(str(section), "card", self.values[0]) if self.size else Row(offer, NO_CARDS, 0)

    @property
    def _is_pair(self) -> bool:
        return self.size == 2 and self.values[0] == self.values[1]

    def _total_row(self, section: SectionName) -> Row:
        name = _name_of(section._replace(joker=True) if self.joker else section)
        return Row(name, "soft" if self.soft else "hard", self.total, self.size)


_USUAL_OFFERS = {Action.INSURE: INSURANCE, Action.RAISE: FIRST_CARD, Action.SURRENDER: EARLY}
_name_of = functools.lru_cache(maxsize=1024)(SectionName.__str__)


def split_row(section: str, values: Sequence[int]) -> Row:
    """The row for two unequal cards that may split."""
    low, high = sorted(values, key=_named_cards_last)
    return Row(section, "split", high, other=low)


def rows_of(hand: Hand, legal: Collection[Choice]) -> tuple[Row, Row]:
    """`Holding.rows`, for a hand at the table."""
    return Holding.of(hand).rows(legal)


def column_of(upcards: Upcards, game: Variant | None = None) -> str:
    """The column for the up-card, or for the total where two are dealt; "" if none is shown."""
    if not upcards:
        return ""
    if len(upcards) == 1 and not (game and game.referee.upcard_count == 2):
        return column_name(value_of(upcards[0]))
    dealer = game.hand(upcards, is_dealer=True) if game else Hand(upcards, is_dealer=True)
    return f"S{dealer.total}" if dealer.soft else str(dealer.total)


def column_order(column: str) -> tuple[bool, int]:
    """A key that sorts columns as a chart prints them."""
    number = {"": "0", "A": "0", JOKER_RANK: "1", "T": "10"}.get(column, column)
    return column.startswith(("A", "S", JOKER_RANK)), int(number.removeprefix("S"))


def cell_name(row: Row, column: str) -> str:
    """A cell as messages name it."""
    return f"{row.label()} against {column}" if column else row.label()
