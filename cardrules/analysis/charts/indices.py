"""Index plays: the moves that a counter changes with the count, and their CSV file."""

import csv
import functools
import io
import os
import re
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from ...amounts import Exact
from ...errors import InputError, quote
from ...hands import Hand
from ...hooks import Action, Upcards
from ...variant import Variant
from .chart import Chart
from .moves import LETTERS, ChartMove, never_allowed
from .notation import (
    Label,
    code_for,
    name_columns,
    no_code,
    no_hands,
    plain,
    read_column,
    read_label,
    read_letters,
    rows_from,
)
from .rows import Cell, Row, cell_name, column_of, rows_of
from .sheet import SheetLine, check_size, read_sheet

FIELDS = ("hand", "upcard", "index", "at_or_above", "below")
MAX_INDEX = 1000

_FIELD_NAMES = {
    "hand": r"(player'?s?|your)? ?hand|player",
    "upcard": r"(dealer'?s?)? ?up ?card|dealer( card)?|up|against|vs",
    "index": r"index|(true )?count|tc",
    "at_or_above": r"(at or )?above|>=",
    "below": r"below|<",
}
_NO_INSURANCE = re.compile(r"(no|don't|do not) (take|insure|insurance)")
_NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]\d{1,2}|/[1-9]\d?)?")

_FIRST_CHOICES = (Action.SURRENDER, Action.REDRAW)
"""A player settles these before thinking of how to play the cards."""
_ORDER = (*_FIRST_CHOICES, Action.SPLIT, Action.DOUBLE)


@attrs.frozen
class IndexPlay:
    """In one cell of a chart, one move from the count `index` upward, and another below it.

    >>> IndexPlay(Row("", "hard", 16), "T", 0, LETTERS["S"], LETTERS["H"]).to_json()
    {'hand': 'hard 16', 'upcard': 'T', 'index': 0, 'at_or_above': 'stand', 'below': 'hit'}
    """

    row: Row
    column: str
    index: Exact
    at_or_above: ChartMove
    below: ChartMove

    @property
    def actions(self) -> frozenset[Action]:
        """The actions that the play chooses between."""
        return frozenset((self.at_or_above.action, self.below.action))

    def to_json(self) -> dict[str, Any]:
        """The play as a line of the file holds it."""
        index = _plain_number(self.index)
        values = (self.row.label(), self.column, index, str(self.at_or_above), str(self.below))
        return dict(zip(FIELDS, values, strict=True))


def _plain_number(index: Exact) -> float:
    return int(index) if index == int(index) else float(index)


def _as_tuple(plays: Iterable[IndexPlay]) -> tuple[IndexPlay, ...]:
    return tuple(plays)


def _range_of(play: IndexPlay) -> IndexPlay:
    """What all the plays that come from one line of a file have in common."""
    return attrs.evolve(play, row=play.row._replace(total=0, size=None))


def _rank(play: IndexPlay) -> int:
    return next((place for place, a in enumerate(_ORDER) if a in play.actions), len(_ORDER))


@attrs.frozen
class Indices:
    """Index plays, and the count from which to insure, if they give one.

    >>> indices = Indices([IndexPlay(Row("", "hard", 16), "T", 0, LETTERS["S"], LETTERS["H"])])
    >>> legal = [Action.HIT, Action.STAND]
    >>> str(indices.move(Hand("T 6"), Hand("K").cards, legal, None, count=1, usual=LETTERS["H"]))
    'stand'
    """

    plays: tuple[IndexPlay, ...] = attrs.field(default=(), converter=_as_tuple)
    insure_at: Exact | None = None

    @functools.cached_property
    def _by_cell(self) -> dict[Cell, list[IndexPlay]]:
        by_cell: dict[Cell, list[IndexPlay]] = {}
        for play in sorted(self.plays, key=_rank):
            by_cell.setdefault((play.row, play.column), []).append(play)
        return by_cell

    def plays_for(self, row: Row, column: str) -> list[IndexPlay]:
        """The plays that cover these hands, in the order in which a player considers them."""
        found = (self._by_cell.get((stand_in, column)) for stand_in in row.stand_ins())
        return next(filter(None, found), [])

    def choose(
        self,
        row: Row,
        column: str,
        legal: Collection[Action],
        *,
        count: Exact,
        usual: ChartMove,
        by_total: Row | None = None,
    ) -> ChartMove:
        """The move at a count, for hands whose move would otherwise be `usual`.

        A pair that is played on, and has no play of its own, takes those of its `by_total` row.
        """
        plays = self.plays_for(row, column)
        is_played_on = Action.SPLIT in legal and usual.action not in (*_FIRST_CHOICES, Action.SPLIT)
        if not plays and by_total and is_played_on:
            plays = self.plays_for(by_total, column)
        move = usual
        for play in plays:
            wanted = play.at_or_above if count >= play.index else play.below
            if wanted.action not in legal:
                continue
            if move.action in _FIRST_CHOICES and move.action not in play.actions:
                continue
            move = wanted
            if move.action in _ORDER:
                break
        return move

    def move(
        self,
        hand: Hand,
        upcards: Upcards,
        legal: Collection[Action],
        game: Variant | None,
        *,
        count: Exact,
        usual: ChartMove,
    ) -> ChartMove:
        """`choose` for a hand at the table. Insurance is left as `usual`: see `insure_at`."""
        if Action.INSURE in legal:
            return usual
        row, by_total = rows_of(hand, legal)
        column = column_of(upcards, game)
        return self.choose(row, column, legal, count=count, usual=usual, by_total=by_total)

    def chart_at(self, chart: Chart, count: Exact) -> Chart:
        """The chart as a counter plays it at one count."""
        return _ChartAtCount(chart.game, chart.codes, chart.words, indices=self, count=count)

    def check(self, legal_in: Mapping[Cell, Collection[Action]], game_name: str) -> None:
        """Refuse a play whose column or move the game does not have, as `Chart.check` does."""
        ever_legal: dict[IndexPlay, set[Action]] = {}
        for (row, column), legal in legal_in.items():
            for play in self.plays_for(row, column):
                ever_legal.setdefault(play, set()).update(legal)
        columns = {column for _, column in legal_in}
        for play in self.plays:
            where = f"The index play for {cell_name(play.row, play.column)}"
            if play.column not in columns:
                shows = f"never shows {play.column}" if play.column else "shows a card"
                raise InputError(f"{where} does not fit {game_name}, whose dealer {shows}.")
            for move in (play.at_or_above, play.below):
                if play in ever_legal and move.action not in ever_legal[play]:
                    why = never_allowed(move, ever_legal[play], game_name)
                    raise InputError(f"{where} says {move}, but {why}")

    def unused(self, cells: Iterable[Cell]) -> list[IndexPlay]:
        """The plays that cover none of these cells. A range, such as "hard 17+", counts as one."""
        used = {_range_of(play) for row, column in cells for play in self.plays_for(row, column)}
        unused: dict[IndexPlay, IndexPlay] = {}
        for play in self.plays:
            if _range_of(play) not in used:
                unused.setdefault(_range_of(play), play)
        return list(unused.values())

    def to_json(self) -> list[dict[str, Any]]:
        """The lines of the file, with insurance first."""
        lines = [play.to_json() for play in self.plays]
        if self.insure_at is not None:
            values = ("insurance", "A", _plain_number(self.insure_at), "insure", "decline")
            lines.insert(0, dict(zip(FIELDS, values, strict=True)))
        return lines


@attrs.frozen(kw_only=True, repr=False)
class _ChartAtCount(Chart):
    indices: Indices
    count: Exact

    def choose(
        self,
        row: Row,
        column: str,
        legal: Collection[Action],
        *,
        by_total: Row,
        double_after_split: bool,
    ) -> ChartMove:
        usual = super().choose(
            row, column, legal, by_total=by_total, double_after_split=double_after_split
        )
        return self.indices.choose(
            row, column, legal, count=self.count, usual=usual, by_total=by_total
        )

    def check(self, legal_in: Mapping[Cell, Collection[Action]], game_name: str) -> None:
        super().check(legal_in, game_name)
        self.indices.check(legal_in, game_name)


def indices_to_csv(indices: Indices) -> str:
    """The file that `read_indices` reads.

    >>> print(indices_to_csv(Indices(insure_at=3)))
    hand,upcard,index,at_or_above,below
    insurance,A,3,insure,decline
    """
    text = io.StringIO()
    writer = csv.DictWriter(text, FIELDS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(indices.to_json())
    return text.getvalue()


def read_indices(path: str | os.PathLike[str]) -> Indices:
    """Read index plays from a CSV file, whose hands and up-cards are written as in a chart.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "mine.csv")
    ...     _ = file.write_text("hand,upcard,index,at_or_above,below\\nTT,6,+4,P,S")
    ...     read_indices(file).to_json()
    [{'hand': 'pair T', 'upcard': '6', 'index': 4, 'at_or_above': 'split', 'below': 'stand'}]
    """
    return read_sheet(path, "index file", _indices)


class _Record(NamedTuple):
    """A line of the file, as written."""

    line: int
    hand: str
    upcard: str
    index_text: str
    at_or_above: str
    below: str


def _indices(lines: list[SheetLine]) -> Indices:
    records = _records(lines)
    insurance = [record for record in records if plain(record.hand) in ("insurance", "insure")]
    records = [record for record in records if record not in insurance]
    written = {_column(record) for record in (*records, *insurance)}
    columns = name_columns(written)
    labels = [_label(record) for record in records]
    check_size(labels)
    rows = rows_from(labels, whole_chart=False, names_the_ace="A" in written)

    plays: dict[tuple[Row, str, frozenset[Action]], IndexPlay] = {}
    for record, its_rows in zip(records, rows, strict=True):
        for row in its_rows:
            column = columns[_column(record)]
            above = _move(record, row, column, record.at_or_above)
            below = _move(record, row, column, record.below)
            play = IndexPlay(row, column, _index(record), above, below)
            if plays.setdefault((row, column, play.actions), play) != play:
                raise InputError(
                    f"line {record.line} is a second play between {above} and {below} for "
                    f"{cell_name(row, column)}."
                )
    return Indices(plays.values(), _insure_at(insurance))


def _records(lines: list[SheetLine]) -> list[_Record]:
    """The lines under the header, but for notes, which have one cell."""
    start = next((place for place, line in enumerate(lines) if _places(line)), None)
    if start is None:
        raise InputError(
            f"no line has the headings {', '.join(FIELDS)}. Start from the file that "
            "`cardrules indices GAME --csv FILE` writes."
        )
    header = lines[start]
    places = _places(header)
    records = []
    for line in lines[start + 1 :]:
        filled = [cell for cell in line.cells if cell]
        is_note = len(filled) == 1 and read_label(filled[0]) is None
        if is_note or line.cells == header.cells:
            continue
        # A label with a comma in it and no quotes, such as A,8, takes two cells.
        hand = places[0]
        joined = " ".join(line.cells[hand : hand + 2])
        if len(line.cells) == len(header.cells) + 1 and read_label(joined):
            line = SheetLine(line.number, [*line.cells[:hand], joined, *line.cells[hand + 2 :]])
        if len(line.cells) > len(header.cells):
            raise InputError(f"line {line.number} has a cell in a column with no heading.")
        records.append(_Record(line.number, *map(line.cell, places)))
    return records


def _places(line: SheetLine) -> list[int]:
    """Where each field is, if the line is a header."""
    names = [re.sub("[_-]", " ", plain(cell)) for cell in line.cells]
    places = [
        [place for place, name in enumerate(names) if re.fullmatch(pattern, name)]
        for pattern in _FIELD_NAMES.values()
    ]
    return [found[0] for found in places] if all(places) else []


def _label(record: _Record) -> Label:
    label = read_label(record.hand)
    if label is None:
        raise InputError(
            f"line {record.line} starts with {quote(record.hand)}, {no_hands(record.hand)}"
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


def _move(record: _Record, row: Row, column: str, text: str) -> ChartMove:
    where = f"line {record.line}, {cell_name(row, column)},"
    letters = "L" if plain(text) == str(LETTERS["L"]) else read_letters(text)
    if letters is None:
        raise InputError(f"{where} {no_code(text)}")
    try:
        code = code_for(letters, row, has_upcards=bool(column))
    except InputError as error:
        raise InputError(f"{where} is {quote(text)}, {error}") from None
    if len(code) > 1 or (code == "N" and row.kind in ("pair", "split") and not row.section):
        raise InputError(f"{where} is {quote(text)}, but must be one action, such as stand.")
    return LETTERS[code]


def _insure_at(records: list[_Record]) -> Exact | None:
    for record in records:
        takes = plain(record.at_or_above) in ("insure", "insurance", "take", "y", "yes")
        declines = read_letters(record.below) == "N" or _NO_INSURANCE.fullmatch(plain(record.below))
        if not (takes and declines):
            raise InputError(
                f"line {record.line} must be written as: insurance,A,3,insure,decline."
            )
        if _index(record) != _index(records[0]):
            raise InputError(f"line {record.line} gives a second index for insurance.")
    return _index(records[0]) if records else None
