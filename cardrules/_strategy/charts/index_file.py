"""The CSV file of index plays."""

import csv
import io
import os
import re
from fractions import Fraction
from typing import NamedTuple

from ..._house_actions import Choice
from ...amounts import Exact
from ...errors import InputError, quote
from ..move import LETTERS, StrategyMove, is_house_action, move_of, symbols_in
from .cell_notation import code_for, no_code, read_letters, read_symbols
from .cells import Row, cell_name
from .indices import FIELDS, MAX_INDEX, IndexPlay, Indices
from .notation import (
    Label,
    name_columns,
    no_hands,
    plain,
    read_column,
    read_heading,
    read_label,
    rows_from,
)
from .sheet import (
    SheetLine,
    check_listed,
    check_size,
    house_actions_line,
    read_sheet,
    take_house_actions,
)
from .vocabulary import INDEX_HEADINGS, INSURANCE_LINE, NEGATIONS, TAKES_INSURANCE

_NO_INSURANCE = re.compile(rf"({'|'.join(NEGATIONS)}) ({'|'.join(TAKES_INSURANCE)})")
_NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]\d{1,2}|/[1-9]\d?)?")
_VERSUS = re.compile(r"(?<=[\dta])vs?(?=[\dta]\d?\b)")  # As in 16v10.
_MOST_WORDS_IN_A_LABEL = 6


def indices_to_csv(indices: Indices) -> str:
    """The file that `read_indices` reads."""
    text = io.StringIO()
    writer = csv.DictWriter(text, FIELDS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(indices.to_json())
    actions = {action for play in indices.plays for action in play.actions}
    listed = house_actions_line(
        (play.row for play in indices.plays), filter(is_house_action, actions)
    )
    csv.writer(text, lineterminator="\n").writerows(listed)
    return text.getvalue()


def read_indices(path: str | os.PathLike[str]) -> Indices:
    """Read index plays from a CSV file, whose hands and up-cards are written as in a chart.

    :param path: the file, with the headings hand, upcard, index, at_or_above and below.
    """
    return read_sheet(path, "index file", _indices)


class _Record(NamedTuple):
    """A play as written. `remarks` are the last note above it, and its cells in other columns."""

    line: int
    remarks: tuple[str, ...]
    hand: str
    upcard: str
    index_text: str
    at_or_above: str
    below: str


def _indices(lines: list[SheetLine]) -> Indices:
    names, lines = take_house_actions(lines)
    records = _records(lines)
    insurance = [record for record in records if plain(record.hand) in INSURANCE_LINE]
    records = [record for record in records if record not in insurance]
    written = {_column(record) for record in (*records, *insurance)}
    columns = name_columns(written)
    labels = [_label(record) for record in records]
    check_size(labels)
    for record, label in zip(records, labels, strict=True):
        check_listed(record.line, label, names)
    rows = rows_from(labels, whole_chart=False, names_the_ace="A" in written)

    plays: dict[tuple[Row, str, frozenset[Choice]], IndexPlay] = {}
    for record, its_rows in zip(records, rows, strict=True):
        for row in its_rows:
            column = columns[_column(record)]
            above = _move(record, row, column, record.at_or_above, names)
            below = _move(record, row, column, record.below, names)
            play = IndexPlay(row, column, _index(record), above, below)
            if plays.setdefault((row, column, play.actions), play) != play:
                raise InputError(
                    f"line {record.line} is a second play between {above} and {below} for "
                    f"{cell_name(row, column)}."
                )
    return Indices(plays.values(), _insure_at(insurance))


def _records(lines: list[SheetLine]) -> list[_Record]:
    """The plays under the header. A title above it, or a note of one cell, is passed over."""
    start = next((place for place, line in enumerate(lines) if _places(line)), None)
    if start is None:
        _check_delimiters(lines)
        raise InputError(
            f"no line has the headings {', '.join(FIELDS)}. Start from the file that "
            "`cardrules indices GAME --csv FILE` writes."
        )
    for title in lines[:start]:
        if _starts_like_a_play(" ".join(title.cells)):
            raise InputError(f"line {title.number} looks like a play, but is above the headings.")

    header = lines[start]
    places = _places(header)
    records = []
    note = ""
    for line in lines[start + 1 :]:
        filled = [cell for cell in line.cells if cell]
        if len(filled) == 1:
            note = filled[0]
            _check_note(line.number, note)
        elif line.cells != header.cells:
            line = _under_header(line, header, hand=places[0])
            others = [cell for place, cell in enumerate(line.cells) if place not in places]
            records.append(_Record(line.number, (note, *others), *map(line.cell, places)))
    return records


def _check_delimiters(lines: list[SheetLine]) -> None:
    """In a short file, a line with another delimiter can outvote the headings' own. Name it."""
    odd = next((line for line in lines if len(line.cells) > 1), None)
    for line in lines:
        if odd and _places(line._replace(cells=re.split("[,;|]", line.cell(0)))):
            raise InputError(
                f"line {odd.number} separates its cells differently from the headings in line "
                f"{line.number}. Use one delimiter, such as a comma, throughout."
            )


def _places(line: SheetLine) -> list[int]:
    """Where each field is, if the line is a header."""
    names = [_closed_up(cell) for cell in line.cells]
    places = {
        field: [place for place, name in enumerate(names) if name in map(_closed_up, headings)]
        for field, headings in INDEX_HEADINGS.items()
    }
    if not all(places.values()):
        return []
    for field, found in places.items():
        if len(found) > 1:
            raise InputError(f"line {line.number} has two columns for {field}. Keep one.")
    return [found[0] for found in places.values()]


def _closed_up(heading: str) -> str:
    return re.sub("[ _-]", "", plain(heading))


def _under_header(line: SheetLine, header: SheetLine, hand: int) -> SheetLine:
    """The line with each cell under its heading. A label such as A,8 takes two if not in quotes."""
    joined = " ".join(line.cells[hand : hand + 2])
    if len(line.cells) == len(header.cells) + 1 and read_label(joined):
        return SheetLine(line.number, [*line.cells[:hand], joined, *line.cells[hand + 2 :]])
    if len(line.cells) > len(header.cells):
        raise InputError(f"line {line.number} has a cell in a column with no heading.")
    return line


def _check_note(number: int, note: str) -> None:
    """Refuse a line of one cell that may be a play, in words or with another delimiter."""
    if plain(note) in INSURANCE_LINE:
        return  # A heading.
    words = _words(note)
    # A play has at least a hand and an index. "Fab 4 surrender" has only one number.
    numbers = [word for word in words if word.isdecimal() or read_label(word)]
    names_a_move = any(map(read_letters, words))
    if read_label(note) or _starts_like_a_play(note) or (names_a_move and len(numbers) > 1):
        raise InputError(
            f"line {number} looks like a play, but is all in one cell: {quote(note)}. Give each of "
            f"{', '.join(FIELDS)} a cell of its own, or delete the line if it is a note."
        )


def _starts_like_a_play(text: str) -> bool:
    """Whether a text opens with a hand and an up-card, or gives a number for insurance."""
    words = [word for word in _words(text) if word not in ("v", "vs", "against")]
    if any(word in INSURANCE_LINE for word in words[:2]):
        return any(word.isdecimal() for word in words)
    return any(
        read_label(" ".join(words[:place])) and read_column(words[place])
        for place in range(1, min(len(words), _MOST_WORDS_IN_A_LABEL + 1))
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", _VERSUS.sub(" ", plain(text)))


def _label(record: _Record) -> Label:
    label = read_label(record.hand)
    if label is None:
        raise InputError(
            f"line {record.line} starts with {quote(record.hand)}, {no_hands(record.hand)}"
        )
    # In a chart, a heading gives a bare number its kind. Here it is as likely to name a move, as
    # "Splits" does, and need not hold for every line below it. "Doubles" is always the move.
    for remark in record.remarks:
        heading = None if plain(remark).startswith("doubles") else read_heading(remark)
        if heading and heading.kind in ("soft", "pair") and not label.kind:
            raise InputError(
                f"line {record.line} has the bare number {quote(record.hand)}, which is a hard "
                f"total, with {quote(remark)}. Write its kind too: hard 16, soft 18, pair 8."
            )
    return label


def _column(record: _Record) -> str:
    column = read_column(record.upcard) if record.upcard.strip("-") else ""
    if column is None:
        raise InputError(
            f"line {record.line} has the up-card {quote(record.upcard)}. Write 2 to 9, T or A, a "
            "dealer's total (16, S17), or nothing if the dealer shows no card."
        )
    return column


def _index(record: _Record) -> Exact:
    text = plain(record.index_text)
    index = Fraction(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    if index is None or abs(index) > MAX_INDEX:
        raise InputError(
            f"line {record.line} has the index {quote(record.index_text)}, which must be a count "
            f"from -{MAX_INDEX} to {MAX_INDEX}, such as 3, -1 or 1.5."
        )
    return int(index) if index.denominator == 1 else index


def _move(
    record: _Record, row: Row, column: str, text: str, house_actions: set[str]
) -> StrategyMove:
    where = f"line {record.line}, {cell_name(row, column)},"
    letters = ("L",) if plain(text) == str(LETTERS["L"]) else read_symbols(text, house_actions)
    if letters is None:
        raise InputError(f"{where} {no_code(text)}")
    try:
        code = code_for(letters, row, has_upcards=bool(column))
    except InputError as error:
        raise InputError(f"{where} is {quote(text)}, {error}") from None
    goes_by_total = code == "N" and row.kind in ("pair", "split") and not row.parts.offer
    if len(symbols_in(code)) > 1 or goes_by_total:
        raise InputError(f"{where} is {quote(text)}, but must be one action, such as stand.")
    return move_of(code)


def _insure_at(records: list[_Record]) -> Exact | None:
    for record in records:
        takes = plain(record.at_or_above) in TAKES_INSURANCE
        declines = read_letters(record.below) == "N" or _NO_INSURANCE.fullmatch(plain(record.below))
        if not (takes and declines):
            raise InputError(
                f"line {record.line} must be written as: insurance,A,3,insure,decline."
            )
        if _index(record) != _index(records[0]):
            raise InputError(f"line {record.line} gives a second index for insurance.")
    return _index(records[0]) if records else None
