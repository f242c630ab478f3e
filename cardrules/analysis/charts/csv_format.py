"""Charts as CSV, to be edited in a spreadsheet and read back."""

import csv
import io
import os
import re
from pathlib import Path

from ...errors import InputError, quote
from ...files import read_text
from ...hands import BEST_TOTAL
from .chart import LETTERS, NEVER, Chart, Row, cell_name

_RANGE = r"(\d\d?)(?: ?- ?(\d\d?)|(\+))?"
_HANDS = re.compile(
    rf"(?:(free doubled|free|doubled|early) )?(?:(hard|soft) ?{_RANGE}|pair (?:of )?(10|[2-9ta])s?)"
    rf"(?:,? \(?{_RANGE} cards\)?)?"
)
_COLUMN = re.compile(r"(\d\d?) CARDS|(S?\d\d?|T|A)")
_CODE = re.compile(f"[{''.join(LETTERS)}]{{1,4}}")
_DASHES = str.maketrans("\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}", "---")


def chart_to_csv(chart: Chart) -> str:
    sections, text = chart.sections(), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["hand", *(sections[0].columns if sections else ())])
    writer.writerows([label, *cells] for section in sections for label, cells in section.rows)
    return text.getvalue()


def read_chart(path: str | os.PathLike[str]) -> Chart:
    """Read a chart in the form that `cardrules chart --csv` writes, as a spreadsheet saves it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The chart is {quote(path)}, but must be the path of a .csv file.")
    file = Path(path)
    if file.suffix.lower() in (".xls", ".xlsx", ".ods", ".numbers"):
        raise InputError(f"{file} is a workbook. Save the chart's sheet as CSV, in UTF-8.")
    text = read_text(file)
    try:
        return Chart(file.stem, _codes(text))
    except (InputError, csv.Error) as error:
        raise InputError(f"{file}: {error}") from error


def _codes(text: str) -> dict[tuple[Row, str], str]:
    lines = _table(text)
    (_, header), codes = lines[0], dict[tuple[Row, str], str]()
    one_upcard = "A" in map(str.upper, header)
    columns = [_column(name, one_upcard) if name else None for name in header[1:]]
    for number, (label, *cells) in lines[1:]:
        if not (label or any(cells)) or cells == header[1:]:
            continue
        rows = _rows(label, number)
        for place, cell in enumerate(cells):
            if cell in ("", NEVER):
                continue
            if (heading := columns[place] if place < len(columns) else None) is None:
                raise InputError(f"line {number} has {quote(cell)} in a column with no heading.")
            column, size = heading
            for row in rows:
                key = (row._replace(size=size) if size else row), column
                code = _code(cell, f"line {number}, {cell_name(*key)},")
                if codes.setdefault(key, code) != code:
                    raise InputError(
                        f"line {number} gives {code} for {cell_name(*key)}, which already has "
                        f"{codes[key]}."
                    )
    return codes


def _table(text: str) -> list[tuple[int, list[str]]]:
    """The numbered lines from the one with most headings on, and from the column of hands on."""
    for delimiter in ",;\t":
        reader = csv.reader(
            io.StringIO(text.translate(_DASHES)), delimiter=delimiter, skipinitialspace=True
        )
        lines = [(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
        labels = (p for _, cells in lines for p, c in enumerate(cells) if _HANDS.match(c.lower()))
        left = next(labels, 0)
        headings = [
            sum(bool(_COLUMN.fullmatch(c.upper())) for c in line[left + 1 :]) for _, line in lines
        ]
        if any(headings):
            top = headings.index(max(headings))
            return [(number, cells[left:] or [""]) for number, cells in lines[top:]]
    raise InputError(
        "no line has headings for the columns, to the right of the hands. Start from the file that "
        "`cardrules chart GAME --csv FILE` writes."
    )


def _column(name: str, one_upcard: bool) -> tuple[str, int | None]:
    match = _COLUMN.fullmatch(name.upper())
    if not match:
        raise InputError(
            f"the heading {quote(name)} is not a column. Write an up-card (2 to 9, T, A), a "
            "dealer's total (16, S17) or a number of cards (3 cards)."
        )
    if match[1]:
        return "", int(match[1])
    return "T" if one_upcard and match[2] == "10" else match[2], None


def _rows(label: str, number: int) -> list[Row]:
    match = _HANDS.fullmatch(label.lower())
    if not match:
        raise InputError(
            f"line {number} starts with {quote(label)}, which names no hands. Write such as: "
            "hard 12, hard 13-16, soft 19+, pair 8, hard 16 (3+ cards)."
        )
    sizes = [*_numbers(*match.group(7, 8, 9))] if match[7] else [None]
    if match[6]:
        totals = [int({"a": "1", "t": "10"}.get(match[6], match[6]))]
    else:
        totals = [*_numbers(*match.group(3, 4, 5))]
    return [Row(match[1] or "", match[2] or "pair", t, size) for t in totals for size in sizes]


def _numbers(first: str, last: str | None, more: str | None) -> range:
    low, high = sorted((int(first), BEST_TOTAL if more else int(last or first)))
    return range(low, high + 1)


def _code(cell: str, where: str) -> str:
    if cell in ("d", "r"):
        letter = cell.upper()
        raise InputError(
            f"{where} is {cell!r}, which charts use in two ways. Write {letter} to hit where that "
            f"is not allowed, or {letter}s to stand."
        )
    if not _CODE.fullmatch(cell.upper()):
        meanings = ", ".join(f"{letter} {action}" for letter, action in LETTERS.items())
        raise InputError(f"{where} is {quote(cell)}, which is no code. The letters are {meanings}.")
    return cell.capitalize()
