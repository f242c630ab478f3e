"""Charts as CSV: written for a spreadsheet, and read as people save and publish them."""

import csv
import io
import os
import warnings
from collections.abc import Collection
from pathlib import Path

from ..._variant import Variant
from ...errors import ChartWarning, InputError, quote
from ..move import LETTERS, Symbols, code_of, symbols_in
from .cell_notation import code_for, no_code, read_letters, read_points, read_symbols
from .cells import Cell, cell_name
from .chart import Chart, may_mean_stand
from .grid import Entry, find_grid
from .legend import read_legend
from .notation import name_columns, read_column, read_sizes, rows_from, with_size
from .printing import ANY_SIZE
from .sections import INSURANCE, parts_of
from .sheet import (
    SheetLine,
    check_listed,
    check_size,
    house_actions_line,
    read_sheet,
    take_house_actions,
)


def chart_to_csv(chart: Chart) -> str:
    """The chart as one grid, which `read_chart` reads back."""
    sections = chart.sections()
    columns = next((each.columns for each in sections if each.columns_title), [ANY_SIZE])
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["hand", *columns])
    for section in sections:
        for label, cells in section.rows:
            # A blind offer has one code, which is written under every column.
            writer.writerow([label, *cells * (len(columns) // len(cells))])
    symbols = {symbol for code in chart.legend for symbol in symbols_in(code)}
    writer.writerows(house_actions_line((row for row, _ in chart.codes), symbols - LETTERS.keys()))
    return text.getvalue()


def read_chart(path: str | os.PathLike[str], game: Variant | None = None) -> Chart:
    """Read a chart from any labelled grid in a CSV file.

    Issues a `ChartWarning` if a plain `D` on soft 18 or more may have been meant as `Ds`.

    :param path: the file. The chart takes its name from it.
    :param game: if it is given, the file may name its house actions without listing them.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "mine.csv")
    ...     _ = file.write_text("You,Six,Seven\\nA7,D/S,stand")
    ...     print(chart_to_csv(read_chart(file)))
    hand,6,7
    soft 18,Ds,S
    """
    known = game.referee.house_actions if game else ()
    codes = read_sheet(path, "chart", lambda lines: _codes(lines, known))
    if doubtful := next((cell for cell in codes if may_mean_stand(cell, codes[cell])), None):
        warnings.warn(
            f"{path} has a plain D for {cell_name(*doubtful)}, so that hand hits where it may not "
            "double, as on three cards. Many charts mean it to stand. Write Ds to stand, or Dh to "
            "hit.",
            ChartWarning,
            stacklevel=2,
        )
    return Chart(Path(path).stem, codes)


def _codes(lines: list[SheetLine], house_actions: Collection[str]) -> dict[Cell, str]:
    """The code of each cell that the file gives."""
    names, lines = take_house_actions(lines)
    names.update(house_actions)
    entries, notes = find_grid(lines)
    texts = {entry.text for entry in entries if not parts_of(entry.label.section).is_points}
    on_insurance = {entry.text for entry in entries if entry.label.kind == INSURANCE}
    insures = any(read_letters(text) != "N" for text in on_insurance)
    legend = read_legend(notes, texts, insures=insures)
    written = {entry.heading for entry in entries}
    headings = {heading: read_column(heading) or "" for heading in written}
    columns = name_columns(set(headings.values()))
    sizes = {heading: read_sizes(heading) for heading in headings}
    check_size((entry.label for entry in entries), max(1, *map(len, sizes.values())))
    ambiguous = _ambiguous_codes(texts - names)
    # The cells of a line share one label, which cannot be hashed.
    labels = {id(entry.label): entry.label for entry in entries}
    rows = dict(zip(labels, rows_from(list(labels.values())), strict=True))

    codes: dict[Cell, str] = {}
    first_lines: dict[Cell, int] = {}
    surrenders: list[Cell] = []
    for entry in entries:
        check_listed(entry.line, entry.label, names)
        column = columns[headings[entry.heading]]
        cells = {
            (with_size(row, size), "" if row.parts.is_blind else column): None
            for row in rows[id(entry.label)]
            for size in sizes[entry.heading] or (None,)
        }
        letters = tuple(legend.get(entry.text, "")) or read_symbols(entry.text, names)
        advice = None if entry.text in legend or entry.text in names else ambiguous.get(entry.text)
        for cell in cells:
            # A table of surrenders adds to the other tables, so it is applied after them all.
            if entry.label.surrender_only and letters in (("Y",), ("R",), ("N",)):
                if letters != ("N",):
                    surrenders.append(cell)
                continue
            code = _code(entry, cell, letters, advice)
            if entry.label.surrender_only and code.startswith("R") and cell in codes:
                surrenders.append(cell)
            elif codes.setdefault(cell, code) != code:
                raise InputError(
                    f"line {entry.line} gives {code} for {cell_name(*cell)}, which already has "
                    f"{codes[cell]}.{_advice_on_repeats(entry, first_lines[cell])}"
                )
            first_lines.setdefault(cell, entry.line)

    chart = Chart("", codes)
    return codes | {cell: _surrender_first(chart, cell) for cell in surrenders}


def _ambiguous_codes(texts: set[str]) -> dict[str, str]:
    """The codes that cannot be trusted beside a file's other codes, with advice on each."""
    advice = {}
    if any(text != text.lower() for text in texts):
        for letter in "DR":
            advice[letter.lower()] = (
                f"Write {letter} to hit where that is not allowed, or {letter}s to stand."
            )
    if any(text.lower() in ("st", "std") for text in texts):
        advice |= dict.fromkeys("Ss", "Write ST to stand, P to split or R to surrender.")
    return advice


def _code(entry: Entry, cell: Cell, letters: Symbols | None, advice: str | None) -> str:
    row, column = cell
    if row.parts.is_points:
        if points := read_points(entry.text):
            return points
        problem = f"is {quote(entry.text)}, but points are whole numbers, such as -54."
    elif letters is None:
        problem = no_code(entry.text)
    elif advice:
        problem = f"is {entry.text!r}, which charts use in two ways. {advice}"
    else:
        try:
            return code_for(letters, row, has_upcards=bool(column))
        except InputError as error:
            problem = f"is {quote(entry.text)}, {error}"
    raise InputError(f"line {entry.line}, {cell_name(row, column)}, {problem}")


def _advice_on_repeats(entry: Entry, first_line: int) -> str:
    if entry.line == first_line:
        return " Cards of one value share a column, so their cells must agree."
    if entry.label.kind:
        return ""
    return " A bare number is a hard total: put soft totals and pairs under Soft and Pairs."


def _surrender_first(chart: Chart, cell: Cell) -> str:
    """The code of a cell that a table of surrenders names: surrender, or else play as before."""
    try:
        code = chart.code(*cell)
    except InputError:
        return "R"
    symbols = symbols_in(code)
    return code if symbols[0] == "R" else code_of(("R", *symbols))
