"""What a chart's notes say of its codes.

A *note* is any text outside the grid. Most notes are titles and credits, but a legend is data: it
may give `h` the meaning "surrender, or else hit". So a note that speaks of a code that the grid
uses, or that gives a play, is either understood or refused.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...errors import InputError, quote
from .cell_notation import asks_double_after_split, read_letters
from .notation import plain, read_column
from .sheet import SheetLine
from .vocabulary import MOVES

_LONGEST_CODE = 5
_ENTRY = re.compile(
    r"(?:^|[,;|] *|\. +|: +| (?=\S+ ?=|[A-Z]\w?:))"  # What parts it from the entry before.
    r"([\w/*+]{1,9}) *(?:=|:| [-\N{EN DASH}\N{EM DASH}] ) *"
)
_SIGN_IN_A_CELL = re.compile(r", ([=:-]),")
_WORD = re.compile("[A-Za-z]{3,}")
_BETWEEN_WORDS = re.compile(r"""[\s,;|:=()\[\]"]+""")
_ABOUT_CASE = re.compile(r"(lower|upper)[ -]?case|small letter|capital")
_AGAINST = re.compile(r"\b(?:vs?\.?|versus|against)(?: (?:an?|the|dealer'?s?))* (\w+)")
_MOVE_WORDS = {word for letter in "HSDPRZ" for word in MOVES[letter] if len(word) > 2}
_MOVE_WORDS |= {"raise", "insure", "insurance"}
_HAND_IN_WORDS = re.compile(
    r"\b(?:[5-9]|1\d|2[01]|[2-9at]'?s|10'?s|a[- ]?[2-9a]|([2-9t])-?\1|aces?|\w+teen|eleven|twelve"
    r"|twenty|(?:two|deuce|three|four|five|sixe|seven|eight|nine|ten)s|cards)\b"
)
_AS_A_HABIT = re.compile(r"\b(?:always|never|take|insure|don'?t|do not)\b")
_END_OF_CLAUSE = re.compile(r"[,;|()]|\. ")
_TABLE_RULE = re.compile(
    r"\b(?:(?:dealer|banker) (?:must |always )?(?:hit|stand|stick|twist|draw|peek)s?|decks?|pays?"
    r"|allowed|offered|may|after|(?:any|first) (?:two|2)|to \d hands|one card|spanish 21"
    r"|(?:late|early|no) surrender)\b|^(?:hit|stand)(?: on)? (?:soft 17|all 17s)$"
)
_NEVER_INSURE = re.compile(r"(?:never|no|don'?t|do not)(?: take| buy)? insur(?:e|ance)")
_HIT_AS_LAST_RESORT = re.compile("(?<=[DRP])H")


class _Definition(NamedTuple):
    line: int
    code: str
    meaning: str


def read_legend(
    notes: Iterable[SheetLine], codes: Collection[str], *, insures: bool
) -> dict[str, str]:
    """The letters that the notes give to any of the grid's `codes`, which are as written.

    `insures` is whether the grid ever takes insurance.
    """
    entries = []
    for note in notes:
        cells = [cell for cell in note.cells if cell]
        found = _entries_with_signs(note.number, cells) or _entry_cells(note.number, cells, codes)
        entries += found
        if not any(entry.code in codes for entry in found):
            _check_says_nothing(note.number, " ".join(cells), codes, has_entries=bool(found))
            # An entry for a code that the grid lacks, such as "N = Don't split", is no advice.
            is_legend = found and all(read_letters(entry.code) for entry in found)
            if not is_legend and _advises(cells, insures):
                raise _play_in_words(note.number, " ".join(cells))

    legend: dict[str, str] = {}
    for entry in entries:
        if entry.code in codes:
            letters = _letters(entry)
            if legend.setdefault(entry.code, letters) != letters:
                raise InputError(f"line {entry.line} gives {quote(entry.code)} a second meaning.")
    for entry in entries:
        if entry.code not in codes:
            _check_other_case(entry, [code for code in codes if code not in legend])
    return legend


def _entries_with_signs(line: int, cells: list[str]) -> list[_Definition]:
    """Entries such as "X = Surrender". The commas of a meaning may have cut it into cells."""
    parts = _ENTRY.split(_SIGN_IN_A_CELL.sub(r" \1", ", ".join(cells)))[1:]
    entries = [_Definition(line, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    # "Double = double or stand" is an entry, but "Double: any two cards" is a rule of the house.
    return [
        entry
        for entry in entries
        if (words := _WORD.findall(entry.meaning))
        and (not _is_word(entry.code) or read_letters(words[0]) == read_letters(entry.code))
    ]


def _entry_cells(line: int, cells: list[str], codes: Collection[str]) -> list[_Definition]:
    """Entries that have a code in one cell, and its meaning in those up to the next code."""
    cells = [cell for cell in cells if plain(cell).strip(":") not in ("key", "legend")]
    starts = [
        place
        for place, cell in enumerate(cells)
        if not _is_word(cell) and (cell in codes or read_letters(cell) or len(cell) == 1)
    ]
    if not starts or starts[0] > 0:
        return []
    ends = [*starts[1:], len(cells)]
    entries = [
        _Definition(line, cells[start], ", ".join(cells[start + 1 : end]))
        for start, end in zip(starts, ends, strict=True)
    ]
    return entries if all(_WORD.search(entry.meaning) for entry in entries) else []


def _is_word(text: str) -> bool:
    """Whether a text is spelt out, as "Split" is and "SUR" is not. It then needs no legend."""
    is_move = len(text) > 2 and read_letters(text) is not None
    return len(text) > _LONGEST_CODE or (is_move and bool(re.search("[aeio]", text.lower())))


def _letters(entry: _Definition) -> str:
    """The moves of a code that the legend explains."""
    given = read_letters(entry.meaning)
    if given is None:
        raise InputError(
            f"line {entry.line} says that {quote(entry.code)} means {quote(entry.meaning)}, which "
            "is not understood. Use only the moves' names, as in: surrender, otherwise hit."
        )
    usual = read_letters(entry.code) or ""
    # "Ds = Double" only says less than the code does.
    if usual.startswith(given):
        return usual
    # "P = Split, or else hit" is how any split is played, and must not become Ph.
    says_the_obvious = usual in ("H", "S", "P") and given.startswith(usual)
    return usual if says_the_obvious and not asks_double_after_split(entry.meaning) else given


def _check_other_case(entry: _Definition, unexplained: Iterable[str]) -> None:
    """Refuse an entry that would change a code of the grid, if it is meant for that code."""
    for code in unexplained:
        if code.lower() == entry.code.lower() and not _alike(_letters(entry), read_letters(code)):
            raise InputError(
                f"line {entry.line} explains {quote(entry.code)}, but the chart has {quote(code)}. "
                "Write them alike, or explain both."
            )


def _check_says_nothing(line: int, note: str, codes: Collection[str], has_entries: bool) -> None:
    """Refuse a note that explains no code of the grid, if it may yet change how a hand plays."""
    words = [word for word in _BETWEEN_WORDS.split(note) if word]
    names_a_move = any(_is_word(word) and read_letters(word) for word in words)
    if names_a_move and any(map(read_column, _AGAINST.findall(plain(note)))):
        raise _play_in_words(line, note)
    has_both_cases = len({code.lower() for code in codes}) < len(codes)
    speaks_of_case = has_both_cases and _ABOUT_CASE.search(note.lower())
    if speaks_of_case or (not has_entries and _may_redefine(words, codes)):
        raise InputError(
            f"line {line} speaks of the chart's codes, but is not understood: {quote(note)}. Give "
            "a row a cell for each code, write a legend as X = Surrender, or delete the line."
        )


def _advises(cells: list[str], insures: bool) -> bool:
    """Whether a note names a move, and a hand to make it with or a habit of making it.

    A title names moves too, in the rules of its table: "6 decks, double after split". Such clauses
    are set aside, as is a warning against insurance if the grid agrees.
    """
    clauses = [plain(each).strip(".!*") for each in _END_OF_CLAUSE.split(",".join(cells))]
    clauses = [each for each in clauses if _AS_A_HABIT.match(each) or not _TABLE_RULE.search(each)]
    text = " ".join(each for each in clauses if insures or not _NEVER_INSURE.fullmatch(each))
    names_a_move = not _MOVE_WORDS.isdisjoint(re.findall("[a-z]+", text))
    is_only_moves = read_letters(text) is not None  # As in a key: "Don't split".
    says_when = _HAND_IN_WORDS.search(text) or _AS_A_HABIT.search(text)
    return names_a_move and bool(says_when) and not is_only_moves


def _play_in_words(line: int, note: str) -> InputError:
    return InputError(
        f"line {line} gives a play in words: {quote(note)}. Put it in the grid, or delete it."
    )


def _may_redefine(words: list[str], codes: Collection[str]) -> bool:
    """Whether some words name codes of the grid, and do more than spell them out."""

    def is_code(word: str) -> bool:
        # Numbers, Y and N also answer such lines as "Decks, 6" and "Surrender, N".
        is_answer = word.isdecimal() or read_letters(word) in ("Y", "N")
        return word in codes and not is_answer and not _is_word(word)

    named = [word for word in words if is_code(word)]
    others = [word for word in words if not is_code(word)]
    others = [word for word in others if word.lower() not in ("key", "legend")]
    if not named:
        return False
    if not others:
        return len(set(named)) < len(named)  # A key to the colours has each code once.
    return not _alike(read_letters(" ".join(others)), read_letters(" ".join(named)))


def _alike(letters: str | None, others: str | None) -> bool:
    """Whether two runs of moves are both understood, and are the same but for a last hit."""
    if letters is None or others is None:
        return False
    return _HIT_AS_LAST_RESORT.sub("", letters) == _HIT_AS_LAST_RESORT.sub("", others)
