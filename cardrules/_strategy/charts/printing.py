"""A chart as it is printed: its tables, titles, legend and colours."""

import functools
import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

import attrs

from ..move import LETTERS, SPELLINGS, Symbols, symbols_in
from .cells import BUST, NO_CARDS, Cell, Row, column_order, size_name
from .sections import EARLY, FIRST_CARD, INSURANCE, ORDINALS, SectionName

NEVER = "-"
"""Printed where no hand can fall."""

ANY_SIZE = "2+ cards"
"""The one heading of a chart that tells no up-cards or sizes apart."""

_COLORS = {each.letter: each.color for each in SPELLINGS}
_HOUSE_ACTION_COLOR = "#f5b879"

_SECTION_NAME = re.compile(rf"^{FIRST_CARD} |^.+ (?=(?:hard|soft|pair|split|card) |\()")
_KIND_TITLES = {
    "hard": "Hard totals",
    "soft": "Soft totals",
    "pair": "Pairs",
    "split": "Unequal cards that may split",
    "card": "The first card",
    NO_CARDS: "Before any card",
    BUST: "A hand that is dealt bust",
    INSURANCE: "Insurance",
}


def color_of(code: str) -> str:
    """A cell's background, for dark text. It goes by the first move, and points have none."""
    return _HOUSE_ACTION_COLOR if code[0].islower() else _COLORS.get(code[0], "#ffffff")


class Section(NamedTuple):
    """A table of a chart as it is printed, with a `title`, `columns_title` and `columns`.

    Each of its `rows` is a label, and a code for each column.
    """

    title: str
    columns: list[str]
    rows: list[tuple[str, list[str]]]
    columns_title: str

    def compact(self) -> "Section":
        """Without its empty columns, or the words in its labels that its title already says."""
        used = [
            place
            for place in range(len(self.columns))
            if any(cells[place] != NEVER for _, cells in self.rows)
        ]
        rows = [
            (_SECTION_NAME.sub("", label), [cells[place] for place in used])
            for label, cells in self.rows
        ]
        return self._replace(columns=[self.columns[place] for place in used], rows=rows)


@attrs.frozen
class Layout:
    """Lays out a chart's codes, with the game's word for each letter."""

    codes: Mapping[Cell, str]
    words: Mapping[str, str]

    def legend(self) -> dict[str, str]:
        """The meaning of each code that the chart uses, in the game's words."""
        uses = {
            (code, row.parts) for (row, _), code in self.codes.items() if not row.parts.is_points
        }
        places = {letter: place for place, letter in enumerate(LETTERS)}
        meanings: dict[str, dict[str, None]] = {}
        for code, section in sorted(
            uses, key=lambda use: (places.get(use[0][0], len(places)), use[0], str(use[1]))
        ):
            meanings.setdefault(code, {})[self._meaning(symbols_in(code), section)] = None
        return {code: "; ".join(meaning) for code, meaning in meanings.items()}

    def footnote(self) -> str:
        """What holds for the whole chart."""
        notes = [f"Where a move is not allowed: {self._word('H')}, or else {self._word('S')}."]
        if "insure" in self.words and not any(row.section == INSURANCE for row, _ in self.codes):
            notes.append(f"Never {self.words['insure']}.")
        if any(row.parts.is_points for row, _ in self.codes):
            notes.append(
                f"{self._switch.capitalize()} if that makes the two hands' points add up to more."
            )
        if any(NEVER in cells for section in self.sections() for _, cells in section.rows):
            notes.append(f"'{NEVER}' marks a hand that cannot occur.")
        return " ".join(notes)

    @property
    def _switch(self) -> str:
        return self.words.get("switch", "switch")

    def _meaning(self, letters: Symbols, section: SectionName) -> str:
        if section.offer == INSURANCE:
            insure = self.words.get("insure", "insure")
            return insure if letters == ("Y",) else f"do not {insure}"
        first = self._word(letters[0])
        if section.doubled and (word := self.words.get(f"doubled {letters[0]}")):
            first = f"after a {self._word('D')}, {word}"
        if letters[0] == "N":
            if section.is_raise:
                return f"do not {self._word('Y')}"
            return "play on" if section.offer == EARLY else "play by the total"
        if letters[0] == "L":
            first += " for the least allowed"
        elif letters[0] == "D" and self._doubles_for_least:
            first += " for the most allowed"
        if len(letters) == 1:
            return first
        rest = self._meaning(letters[1:], section)
        if letters[0] == "P":
            return f"{first} if a split hand may {self._word('D')}, or else {rest}"
        return f"{first}, or if not allowed {rest}"

    def _word(self, letter: str) -> str:
        return self.words.get(letter, str(LETTERS[letter].action)) if letter in LETTERS else letter

    @functools.cached_property
    def _doubles_for_least(self) -> bool:
        return any("L" in symbols_in(code) for code in set(self.codes.values()))

    def sections(self) -> list[Section]:
        """The chart in its game's shape. With no up-cards, the columns are numbers of cards."""
        rows = sorted({row for row, _ in self.codes}, key=Row.order)
        shown = {column for row, column in self.codes if not row.parts.is_blind}
        columns = sorted(shown, key=column_order)
        sizes = sorted({row.size for row in rows if row.size})
        sections = []
        for (section, kind), members in itertools.groupby(rows, lambda row: (row.parts, row.kind)):
            title = self.title(section, kind)
            if section.is_blind:
                lines = self._lines_by_column(list(members), [""])
                heading = self._word("Y") if section.is_raise else "points"
                sections.append(Section(title, [heading], lines, ""))
            elif columns == [""]:
                headings = [size_name(str(size)) for size in sizes] or [ANY_SIZE]
                lines = self._lines_by_size(list(members), sizes or [2])
                sections.append(Section(title, headings, lines, "Cards in the hand"))
            else:
                lines = self._lines_by_column(list(members), columns)
                dealer = "up-card" if {"A", "T"} & shown else "total (S is soft)"
                sections.append(Section(title, columns, lines, f"Dealer's {dealer}"))
        return sections

    def title(self, section: SectionName, kind: str) -> str:
        """The title of the table for one kind of row."""
        parts = [_KIND_TITLES[kind] + " with a joker" * section.joker]
        if section.offer == EARLY:
            parts.append(f"for early {self._word('R')}")
        elif section.is_points:
            parts.append(f"points for a {self._switch}")
        elif section.is_raise and section.offer != FIRST_CARD:
            ordinal = [word for word in section.offer.split() if word in ORDINALS]
            parts.append(" ".join(["for the", *ordinal, self._word("Y")]))
        if section.switched:
            parts.append("once switched")
        if section.after:
            parts.append(f"after {' and '.join(section.after)}")
        if section.redrawn:
            parts.append(f"after a {self._word('Z')}")
        if section.raises:
            amounts = " and then ".join(map(str, section.raises))
            parts.append(f"after a {self._word('D')} for {amounts} times the bet")
        elif section.doubled:
            parts.append(f"after a {self._word('D')}")
        if section.free:
            parts.append("on the house's stake")
        return ", ".join(parts)

    def _lines_by_size(self, rows: list[Row], sizes: list[int]) -> list[tuple[str, list[str]]]:
        lines = []
        for row in dict.fromkeys(row._replace(size=None) for row in rows):
            any_size = self.codes.get((row, ""), NEVER)
            if row.kind in ("hard", "soft"):
                cells = [self.codes.get((row._replace(size=n), ""), any_size) for n in sizes]
            else:
                cells = [any_size if size == 2 else NEVER for size in sizes]
            lines.append((row.label(), cells))
        return lines

    def _lines_by_column(self, rows: list[Row], columns: list[str]) -> list[tuple[str, list[str]]]:
        """One line for each total, or for each run of its sizes that are played alike."""
        cells = {row: [self.codes.get((row, column), NEVER) for column in columns] for row in rows}
        lines = []
        for any_size, sized in itertools.groupby(rows, key=lambda row: row._replace(size=None)):
            runs = [list(run) for _, run in itertools.groupby(sized, key=cells.__getitem__)]
            for run in runs:
                first = run[0]
                last = run[-1]
                if len(runs) == 1 or first.size is None:
                    label = any_size.label()
                elif first == last:
                    label = first.label()
                elif run is runs[-1]:
                    label = first.label(f"{first.size}+")
                else:
                    label = first.label(f"{first.size}-{last.size}")
                lines.append((label, cells[first]))
        return lines
