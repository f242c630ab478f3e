"""Finding a chart's grid among the titles, margins, headings and legend of its file.

A *header* is a line of column headings. It holds for the lines below it, as does a *heading* such
as "Soft totals". Below a header, a line is a *row* if it starts with a label that names hands, and
otherwise a *note*, which may hold a heading. The notes are kept for `legend`.

Three other layouts are first brought to that one: a list with a line for each cell, a grid with
its hands along the top, and tables that stand side by side.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError, quote
from . import vocabulary
from .cell_notation import read_letters
from .notation import (
    Heading,
    Label,
    no_hands,
    plain,
    read_column,
    read_heading,
    read_label,
    read_sizes,
)
from .printing import NEVER
from .sections import INSURANCE, parts_of
from .sheet import MAX_COLUMNS, SheetLine

_LINES_OF_TITLE = 20
_PAIRS = Heading(kind="pair")

_DEALER = re.compile(rf"dealer|up.?card|^(?:{'|'.join(vocabulary.LIST_DEALER)})$|^vs\b")
_ACTION = re.compile(rf"(?:{'|'.join(vocabulary.LIST_ACTION)})$")
_HAND = re.compile("|".join(vocabulary.LIST_HAND))

_LinesAndNotes = tuple[list[SheetLine], list[SheetLine]]
"""The lines that hold a grid, and those that were set aside to make it one."""


class Entry(NamedTuple):
    """A cell of the grid that is not empty, under its column's heading as written."""

    line: int
    label: Label
    heading: str
    text: str


def find_grid(lines: list[SheetLine]) -> tuple[list[Entry], list[SheetLine]]:
    """The cells of the grid, and the notes: all that is left of the file."""
    lines, notes = _list_as_grid(lines) or _turned_grid(lines) or (lines, [])
    headers = [_headings(line) for line in lines]
    widest = max(headers, key=_width, default={})
    if not widest:
        raise InputError(
            "no line has headings for the columns, such as 2 to 9, T and A. Start from the file "
            "that `cardrules chart GAME --csv FILE` writes."
        )
    grid = _Grid(widest)
    for strip in _side_by_side(lines, widest):
        grid.read(strip)
    if not grid.entries:
        raise InputError("no line under the columns' headings starts with a hand, such as hard 16.")
    return grid.entries, notes + grid.notes


def _is_blank(cell: str) -> bool:
    return not plain(cell).strip(NEVER + ":")


def _has_points(line: SheetLine) -> bool:
    """Whether a line is a row for a switch, whose numbers could pass for columns."""
    labels = (read_label(cell) for cell in line.cells if not read_column(cell))
    return any(label and parts_of(label.section).is_points for label in labels)


def _headings(line: SheetLine) -> dict[int, str]:
    """The cells of a line that could head a column, by their place. A row of codes has none."""
    if _has_points(line):
        return {}
    found = {
        place: cell
        for place, cell in enumerate(line.cells)
        if read_column(cell) or read_sizes(cell)
    }
    if plain(line.cell(0)) == "x":
        del found[0]  # It marks the corner, though elsewhere it is a ten.
    if found and read_letters(line.cell(max(found) + 1)) and len(found) < 3:
        return {}
    return found


def _width(headings: dict[int, str]) -> int:
    # "3 cards" can only be a heading, unlike a number in a title.
    return sum(2 if read_sizes(heading) else 1 for heading in set(headings.values()))


def _list_as_grid(lines: list[SheetLine]) -> _LinesAndNotes | None:
    """Lay out a list with a line for each hand and up-card as a grid, if the lines are one."""
    for start, line in enumerate(lines[:_LINES_OF_TITLE]):
        names = [plain(cell) for cell in line.cells]
        dealer = [place for place, name in enumerate(names) if _DEALER.search(name)]
        action = [place for place, name in enumerate(names) if _ACTION.search(name)]
        hand = [place for place, name in enumerate(names) if _HAND.search(name)]
        hand = [place for place in hand if place not in dealer + action]
        if len(dealer) != 1 or len(action) != 1 or not hand or _headings(line):
            continue
        notes = lines[:start]
        body: list[SheetLine] = []
        for each in lines[start + 1 :]:
            has_play = each.cell(action[0]) and "=" not in each.cell(0)
            (body if has_play or read_heading(each.cell(0)) else notes).append(each)
        columns = list(dict.fromkeys(each.cell(dealer[0]) for each in body))
        if len(columns) > MAX_COLUMNS:
            break
        grid = [SheetLine(line.number, ["", *columns])]
        for each in body:
            label = " ".join(_label_part(names[place], each.cell(place)) for place in hand)
            gap = [""] * columns.index(each.cell(dealer[0]))
            grid.append(SheetLine(each.number, [label, *gap, each.cell(action[0])]))
        return grid, notes
    return None


def _label_part(heading: str, cell: str) -> str:
    """A cell's share of a label. A column such as "is_soft" says true or false."""
    if plain(cell) in vocabulary.LIST_TRUE:
        return heading.removeprefix("is")
    return "" if plain(cell) in vocabulary.LIST_FALSE else cell


def _turned_grid(lines: list[SheetLine]) -> _LinesAndNotes | None:
    """Turn a grid that has its hands along the top, if the lines are one."""
    for start, line in enumerate(lines[:_LINES_OF_TITLE]):
        # Only pairs tell: a line of totals could as well be the dealer's.
        labels = [read_label(cell) for cell in line.cells if not read_column(cell)]
        if sum(label is not None and label.kind == "pair" for label in labels) > 5:
            body = [each.cells for each in lines[start:] if len(each.cells) == len(line.cells)]
            others = [each for each in lines[start:] if len(each.cells) != len(line.cells)]
            turned = [SheetLine(line.number, list(cells)) for cells in zip(*body, strict=True)]
            return turned, lines[:start] + others
    return None


def _side_by_side(lines: list[SheetLine], headings: dict[int, str]) -> Iterator[list[SheetLine]]:
    """Cut the sheet into a strip for each table that stands beside another."""
    first = next(iter(headings.values()))
    starts = [place for place, heading in headings.items() if heading == first]
    left = 0
    for start in starts[1:]:
        right = max(place for place in headings if place < start) + 1
        if right < start:
            yield [SheetLine(number, cells[left:right]) for number, cells in lines]
            left = right
    yield [SheetLine(number, cells[left:]) for number, cells in lines]


class _Grid:
    """Reads lines from the top, keeping the column headings and the heading that are in force."""

    def __init__(self, widest: dict[int, str]) -> None:
        self.entries: list[Entry] = []
        self.notes: list[SheetLine] = []
        self._all_headings = set(widest.values())
        self._codes: set[str] = set()
        self._header = SheetLine(0, [])
        self._headings: dict[int, str] = {}
        self._heading = Heading()

    def read(self, lines: list[SheetLine]) -> None:
        self._headings = {}
        self._heading = Heading()
        for line in lines:
            headings = _headings(line)
            if self._is_header(line, headings):
                self._read_header(line, headings)
            elif not (self._headings and self._read_row(line)):
                self._read_note(line)

    def _is_header(self, line: SheetLine, headings: dict[int, str]) -> bool:
        written = list(headings.values())
        if set(written) == self._all_headings:
            return True
        # A table further down, such as the one for surrender, may have fewer columns.
        if not written or len(set(written)) < len(written):
            return False
        if any(map(read_letters, line.cells[min(headings) : max(self._headings, default=0) + 1])):
            return False
        return len(written) > 1 or read_heading(line.cells[0]) is not None

    def _read_header(self, line: SheetLine, headings: dict[int, str]) -> None:
        self._header = line
        self._headings = headings
        self._read_note(line._replace(cells=line.cells[: min(headings)]))
        self.notes.append(line._replace(cells=line.cells[max(headings) + 1 :]))

    def _read_note(self, line: SheetLine) -> None:
        """Keep a line that is no row. It may name the kind of the rows below."""
        self.notes.append(line)
        first = next(filter(None, line.cells), "")
        self._heading = read_heading(first) or self._heading

    def _read_row(self, line: SheetLine) -> bool:
        """Take the line's cells, if it is a row of the grid."""
        left, spilled, cells, right = self._parts(line)
        if len(left) > 1:
            left = [vocabulary.KIND_LETTERS.get(plain(cell), cell) for cell in left]
        # A column on either side may name the kind of hand.
        kinds = [read_heading(cell) for cell in (*left, *right[:1])]
        heading = next(filter(None, kinds), self._heading)
        # The label is next to the grid. Anything further left is a margin.
        text = " ".join([cell for cell in left if not read_heading(cell)][-1:] + spilled)
        label = read_label(text, heading)

        if len(cells) == 1 and text in self._codes:
            return False  # A line of the legend, such as "2, Double" if the codes are numbers.
        if label and label.kind == INSURANCE and self._is_remark(cells):
            return False  # Such as "Insurance, pays 2 to 1".
        if label is None:
            if self._is_meant_as_row(text, list(cells.values())):
                raise InputError(f"line {line.number} starts with {quote(text)}, {no_hands(text)}")
            return False

        self._heading = heading
        # One more code means that the row has slipped. Anything else there is a note.
        if len(right) == 1 and not kinds[-1] and read_letters(right[0]):
            cells[max(self._headings) + 1] = right[0]
        elif right:
            self.notes.append(line._replace(cells=right))
        self._codes.update(cells.values())
        for place, cell in cells.items():
            self.entries.append(Entry(line.number, label, self._heading_over(place, line), cell))
        return True

    def _is_remark(self, cells: dict[int, str]) -> bool:
        """Whether a line has just one cell, next to its label, which is no code."""
        first = min(self._headings)
        return list(cells) == [first] and not read_letters(cells[first])

    def _is_meant_as_row(self, label: str, cells: list[str]) -> bool:
        """Whether a line that names no hands has too much of a row about it to be a note."""
        if "=" in label:
            return False  # A legend that its commas have cut up, such as "2 = Double, or hit".
        codes = sum(bool(read_letters(cell)) for cell in cells)
        if not codes or read_letters(label):
            return False
        has_number = any(character.isdecimal() for character in label)
        return codes > len(self._headings) / 2 or (has_number and codes == len(cells))

    def _parts(self, line: SheetLine) -> tuple[list[str], list[str], dict[int, str], list[str]]:
        """The cells left of the grid, those of a label that spills into it, the grid's own that
        are not blank, by their heading's place, and those on its right."""
        first = min(self._headings)
        last = max(self._headings)
        # A label with a delimiter in it, such as A,7, pushes its row to the right. So does any
        # label, if the header has no cell for the corner.
        shift = 0
        while len(line.cells) > last + shift + 1 and _may_be_label(line.cell(first + shift)):
            shift += 1
        cells = {place: line.cell(place + shift) for place in range(first, last + 1)}
        return (
            [cell for cell in line.cells[:first] if cell],
            line.cells[first : first + shift],
            {place: cell for place, cell in cells.items() if not _is_blank(cell)},
            line.cells[last + shift + 1 :],
        )

    def _heading_over(self, place: int, line: SheetLine) -> str:
        if place in self._headings:
            return self._headings[place]
        if written := self._header.cell(place):
            raise InputError(
                f"the heading {quote(written)} is not a column. Write an up-card (2 to 9, T, A), "
                "a dealer's total (16, S17) or a number of cards (3 cards)."
            )
        raise InputError(f"line {line.number} has a code in a column with no heading.")


def _may_be_label(cell: str) -> bool:
    return bool(read_label(cell, _PAIRS) or read_heading(cell)) and not read_letters(cell)
