"""Reading a CSV file into lines of cells, as any spreadsheet saves it."""

import csv
import io
import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..._files import read_spreadsheet_text
from ..._hooks import Action
from ..._house_actions import is_action_name
from ...errors import InputError, quote
from .cell_notation import read_letters
from .cells import Row
from .notation import Label, plain, read_column
from .sections import parts_of

MAX_LINES = 5000
MAX_COLUMNS = 100
MAX_CELLS = 300_000
"""Counted once every range of totals and sizes is written out."""

_OTHER_FORMATS = {
    "JSON": re.compile(r'\s*[\[{]\s*["\[{]'),
    "a web page": re.compile(r"\s*<(!doctype|html)", re.IGNORECASE),
}
_HOUSE_ACTIONS = "house actions"
_LIST_OF_HOUSE_ACTIONS = re.compile(rf"{_HOUSE_ACTIONS}?[:= ]+(.+)")
_Content = TypeVar("_Content")


class SheetLine(NamedTuple):
    """A line of a file, with no empty cells at its end."""

    number: int
    cells: list[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


def read_sheet(
    path: str | os.PathLike[str], what: str, read: Callable[[list[SheetLine]], _Content]
) -> _Content:
    """Give `read` the lines of a file as a spreadsheet saves it, and name the file in any error."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The {what} is {quote(path)}, but must be the path of a .csv file.")
    file = Path(path)
    if file.suffix.lower() in (".xls", ".xlsx", ".ods", ".numbers"):
        raise InputError(f"{file} is a workbook. Save the {what}'s sheet as CSV.")
    text = read_spreadsheet_text(file)
    for form, opening in _OTHER_FORMATS.items():
        if opening.match(text):
            raise InputError(f"{file} is {form}, but the {what} must be CSV, as --csv writes it.")
    try:
        return read(_lines(text))
    except (InputError, csv.Error) as error:
        raise InputError(f"{file}: {error}") from error


def take_house_actions(lines: list[SheetLine]) -> tuple[set[str], list[SheetLine]]:
    """The names that a file lists as its house actions, and its other lines."""
    names: set[str] = set()
    others = []
    for line in lines:
        found = _LIST_OF_HOUSE_ACTIONS.fullmatch(plain(" ".join(line.cells)))
        listed = re.findall("[^ ,;]+", found[1]) if found else []
        if listed and all(map(is_action_name, listed)):
            names.update(listed)
        else:
            others.append(line)
    # A usual action's word is never a house action's name.
    return names.difference(Action), others


def check_listed(line: int, label: Label, house_actions: Collection[str]) -> None:
    """Refuse a row for after an unknown action, which would otherwise never apply."""
    for name in parts_of(label.section).after:
        if name not in house_actions:
            raise InputError(
                f"line {line} is for hands after {quote(name)}, which is no house action that the "
                "file lists. For a hand that has doubled, write such as: doubled hard 16."
            )


def house_actions_line(rows: Iterable[Row], named: Iterable[str]) -> list[list[str]]:
    """The line, if one is needed, that lists the house actions of some rows and their cells."""
    names = {*named, *(name for row in rows for name in row.parts.after)}
    return [[_HOUSE_ACTIONS, *sorted(names)]] if names else []


def _lines(text: str) -> list[SheetLine]:
    """The lines, split at whichever of the usual delimiters parts most of them most finely."""
    texts = text.split("\n")

    def typical_count(delimiter: str) -> int:
        # Not the most, which one sentence could decide, nor the median, which notes could.
        counts = sorted(line.count(delimiter) for line in texts if line.strip())
        return counts[len(counts) * 2 // 3] if counts else 0

    delimiter = max("\t;,|", key=typical_count)
    if not typical_count(delimiter):
        delimiter = " "
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    lines = []
    for written in reader:
        cells = [" ".join(cell.split()) for cell in written]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            cells = [_sentence(reader.line_num, cells)]
        if cells:
            lines.append(SheetLine(reader.line_num, cells))
    if len(lines) > MAX_LINES:
        raise InputError(f"it is over the limit of {MAX_LINES:,} lines.")
    return lines


def _sentence(number: int, cells: list[str]) -> str:
    """Put together a long sentence that its spaces or commas have cut up. Refuse a long row."""
    words = [cell for cell in cells if cell and not (read_letters(cell) or read_column(cell))]
    if len(words) < len(cells) / 2:
        raise InputError(f"line {number} is over the limit of {MAX_COLUMNS} columns.")
    return " ".join(cells)


def check_size(labels: Iterable[Label], sizes_a_column: int = 1) -> None:
    """Refuse cells whose labels stand for too many hands, before they are written out."""
    if sizes_a_column * sum(len(label.numbers) * len(label.sizes) for label in labels) > MAX_CELLS:
        raise InputError(f"its ranges come to more than the limit of {MAX_CELLS:,} cells.")
