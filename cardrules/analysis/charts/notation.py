"""The grammar of a chart's labels, headings and cells, as people write them.

Case, spaces and brackets never matter. In outline:

    label   = [section] [kind] hands [sizes]       doubled hard 12-16 (3+ cards)
    kind    = hard | soft | pair | ... | H | S | P  before or after the hands
    hands   = hand | hand-hand | hand+ | <=hand    A,8+     8 or less
    hand    = number | card card | total/total     16     A7     10,10     8/18
    heading = card | dealer's total | sizes        Jack     S17     3 cards
    cell    = move move ...                        Ds     double or stand

A few numbers can be read only with the whole file in view, such as whether "pair 8" means two
eights or a total of eight. So `read_label` gives a `Label`, and `rows_from` takes them all at once.
"""

import functools
import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...errors import InputError, quote
from ...scoring import TARGETS
from .moves import LETTERS
from .rows import ACE, EARLY, FIRST_CARD, INSURANCE, NUMBERS_FOR_ACE, Row, split_row, value_name

HIGHEST = TARGETS[-1]
"""Where an open range such as "17+" ends."""

SURRENDER = "surrender"
"""The kind of a row that says only whether a hand surrenders."""

_NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_CARDS = {word: value for value, word in enumerate(_NUMBER_WORDS, 2)}
_CARDS |= dict.fromkeys(("t", "j", "q", "k", "x", "jack", "queen", "king", "face", "picture"), 10)
_CARDS |= {"a": ACE, "ace": ACE, "deuce": 2}

_KINDS = {"hard": "hard", "soft": "soft", "pair": "pair", "split": "split", "splitting": "split"}
_KINDS |= {"pairs": "pair", "splits": "split", "doubles": "pair", "surrender": SURRENDER}
KIND_LETTERS = {"h": "hard", "s": "soft", "p": "pair"}

_MOVES = {
    "H": "h hit twist draw",
    "S": "s st std stand stay stick",
    "D": "d db dd dbl double doubledown buy",
    "L": "l",
    "P": "p sp spl split",
    "R": "r u sr su sur surr surrender rescue",
    "Z": "z zap redraw",
    "Y": "y yes true raise",
    "N": "n no false decline nosplit dontsplit donotsplit",
}
_LETTER_OF = {word: letter for letter, words in _MOVES.items() for word in words.split()}


def _any_of(words: Collection[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_CARD = rf"(?:{_any_of(_CARDS)}|\d\d?)"
_ONE_CARD = re.compile(rf"({_CARD})(?:'?e?s)?")
_TWO_CARDS = re.compile(rf"({_CARD})(?: ?(?:[-,;:/+&|]|and)? ?)({_CARD})")
_SECTION = re.compile(
    rf"({FIRST_CARD}|{EARLY}|(?:redrawn ?)?(?:free ?)?"
    r"(?:doubled(?: ([\d/+.]{1,40})(?= [a-z]))?)?) ?"
)
_SIZES = re.compile(r"(?<!\d)(\d\d?(?: ?- ?\d\d?|\+| or more)?)[ -]?cards?$")
_KIND = re.compile(rf"(?<![a-z])({_any_of(_KINDS)})(?: of)?")
_KIND_LETTER = re.compile(
    rf"([hsp])[ _:-]?({_CARD}(?![a-z]).*|aa|tt)"
    r"|(\d\d) ?([hsp])"
    r"|(\d|a) ?([hp])"  # An s here makes a plural, as in "8s".
)
_WRAPPED = re.compile(r'\*\*(.+)\*\*|="(.+)"')
"""Markdown's bold, and the formula that keeps a spreadsheet from making a date of 2-2."""
_LIST_OF_TOTALS = re.compile(r"\d\d?(?: ?, ?\d\d?){2,}|\d\d?(?: ?/ ?\d\d?){2,}")
_SOFT_BY_NUMBERS = re.compile(r"11? ?[,:] ?([2-9t])|1 ?[,:] ?(10)")
_BOTH_TOTALS = re.compile(r"(\d\d?) ?(?:/|or) ?(\d\d)")
_LABEL_AND_GLOSS = re.compile(r"([^()]+)\(([^()]+)\)")
_AND_UP = re.compile(r"(.+?) ?(?:\+|(?:or|and|&) (?:more|up|above|over|higher))|>(=?) ?(.+)")
_AND_DOWN = re.compile(r"(.+?) ?(?:-|(?:or|and|&) (?:less|under|below|lower))|<(=?) ?(.+)")
_RANGE_MARK = re.compile(r" ?(-|\.\.|to|through|/|&|or|and|,| ) ?")
_DATE = re.compile(
    r"\d+[-/. ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|[a-z]{3}-\d\d$"
    r"|\d+([-/.])\d+\1\d\d+\b(?<!-10)|\d{5}$"
)
_HEADING_FILLER = re.compile(r"\b(?:totals?|hands?|players?'?s?|your|late|strategy|table|chart)\b")
_ABOUT_THE_COLUMNS = ("dealer", "s", "up", "card", "upcard", "vs")
_MOVE = re.compile(_any_of(_LETTER_OF))
_MOVE_FILLER = re.compile(
    r"\b(?:if|when|is|it|only|or|else|otherwise|then|(?:not )?(?:allowed|possible|offered|permitted"
    r"|available)|not(?! split)|the pair)\b|[ /,;:'()_|>.-]"
)
_DOUBLE_AFTER_SPLIT = re.compile(r"\(?\b(?:das|doubl[a-z]+(?: down)? after split(?:ting)?)\b\)?")
_SYMBOLS = str.maketrans(
    dict.fromkeys("\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}\N{NON-BREAKING HYPHEN}\N{HYPHEN}", "-")
    | dict.fromkeys("()[]", " ")
    | {"\N{LESS-THAN OR EQUAL TO}": "<=", "\N{GREATER-THAN OR EQUAL TO}": ">="}
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)

_remembered = functools.lru_cache(maxsize=1024)
"""A file holds the same few texts many times, and each is tried in several roles."""


@_remembered
def plain(text: str) -> str:
    """Text in lower case, with single spaces, ordinary dashes and no brackets.

    >>> plain(" Hard  16 (3+ Cards)")
    'hard 16 3+ cards'
    """
    if found := _WRAPPED.fullmatch(text):
        text = found[1] or found[2]
    return " ".join(text.translate(_SYMBOLS).lower().split()).strip("'")


def _card(word: str) -> int:
    return int(word) if word.isdecimal() else _CARDS[word]


def _is_zero(word: str) -> bool:
    return word.isdecimal() and int(word) == 0


class Heading(NamedTuple):
    """What a line such as "Soft totals" says of the rows below it.

    >>> read_heading("Pair splitting")
    Heading(section='', kind='pair')
    """

    section: str = ""
    kind: str = ""


@_remembered
def read_heading(text: str) -> Heading | None:
    """The kind of hand that a heading names, if it names nothing else.

    >>> read_heading("Soft Totals:").kind, read_heading("Dealer hits soft 17")
    ('soft', None)
    """
    if (before := text.partition("(")[0]) != text and (heading := read_heading(before)):
        return heading
    words = re.findall(r"\w+", _HEADING_FILLER.sub(" ", plain(text).replace("_", " ")))
    words = [word for word in words if word not in _ABOUT_THE_COLUMNS]
    section = EARLY if EARLY in words else ""
    kinds = {_KINDS.get(word) for word in words if word != EARLY}
    kinds = {"pair" if kind == "split" else kind for kind in kinds}
    if len(kinds) != 1 or not (kind := kinds.pop()):
        return None
    return Heading(section, "" if section and kind == SURRENDER else kind)


class Label(NamedTuple):
    """A row's label. `kind` is "" for a bare number, and `numbers` are totals or cards' values.

    >>> read_label("A,7")
    Label(section='', kind='soft', numbers=[18], sizes=[None], surrender_only=False)
    """

    section: str
    kind: str
    numbers: list[int]
    sizes: Sequence[int | None]
    surrender_only: bool


@_remembered
def read_label(text: str, heading: Heading | None = None) -> Label | None:
    """The hands that a label names, under a heading; None if it names none.

    >>> read_label("13-16", Heading(kind="soft")).numbers, read_label("H8").kind
    ([13, 14, 15, 16], 'hard')
    """
    heading = heading or Heading()
    return _read_label(text, heading) or _read_glossed_label(text, heading)


def _read_glossed_label(text: str, heading: Heading) -> Label | None:
    """A label that names its hand twice, as "A,7 (18)" and "16 (8,8)" do."""
    found = _LABEL_AND_GLOSS.fullmatch(text)
    if not found:
        return None
    for one, other in ((found[1], found[2]), (found[2], found[1])):
        label = _read_label(one, heading)
        total = _read_label(other, Heading())
        if label and total and label.kind in ("soft", "pair") and total.kind in ("", label.kind):
            totals = label.numbers
            if label.kind == "pair":
                totals = [12 if value == ACE else 2 * value for value in label.numbers]
            if total.numbers == totals:
                return label
    return None


def _read_label(text: str, heading: Heading) -> Label | None:
    text = plain(text).replace("_", " ")
    if text == INSURANCE:
        return Label(INSURANCE, INSURANCE, [0], [None], surrender_only=False)
    section, text = _take_section(text)
    sizes: Sequence[int | None] = [None]
    if (found := _SIZES.search(text)) and found.start() > 0:
        sizes = read_sizes(found[0])
        text = text[: found.start()].rstrip(" ,")

    kinds = [_KINDS[word] for word in _KIND.findall(text)]
    text = _KIND.sub(" ", _HEADING_FILLER.sub(" ", text)).strip(" :")
    surrender_only = SURRENDER in (*kinds, heading.kind)
    kinds = [kind for kind in kinds if kind != SURRENDER]
    if not kinds and (found := _KIND_LETTER.fullmatch(text)):
        kinds = [KIND_LETTERS[found[1] or found[4] or found[6]]]
        text = found[2] or found[3] or found[5]
    if len(set(kinds)) > 1 or not sizes:
        return None

    if section == FIRST_CARD:
        kind = "card"
    elif kinds:
        kind = kinds[0]
    else:
        kind = "" if heading.kind == SURRENDER else heading.kind
    hands = _hands(text.lstrip("-") if kinds else text, kind, kinds == ["split"])
    if hands is None:
        return None
    return Label(section or heading.section, *hands, sizes, surrender_only)


def _take_section(text: str) -> tuple[str, str]:
    """The section that a label starts with, as `section_of` writes it, and the rest."""
    found = _SECTION.match(text)
    assert found  # It matches nothing, too.
    words = re.findall(rf"{FIRST_CARD}|{EARLY}|redrawn|free|doubled", found[1])
    if found[2]:
        try:
            words.append("+".join(str(Fraction(amount)) for amount in found[2].split("+")))
        except (ValueError, ZeroDivisionError):
            return "", text
    return " ".join(words), text[found.end() :]


def _hands(text: str, kind: str, may_be_unequal: bool) -> tuple[str, list[int]] | None:
    """The kind and numbers of one hand, or of a range of them."""
    if may_be_unequal and (found := _TWO_CARDS.fullmatch(text)) and not text.isdecimal():
        cards = [_card(found[1]), _card(found[2])]
        if cards[0] != cards[1] and not _ONE_CARD.fullmatch(text):
            return "split", cards
    kind = "pair" if kind == "split" else kind
    if hand := _hand(text, kind):
        return hand[0], [hand[1]]
    if _LIST_OF_TOTALS.fullmatch(text):
        numbers = sorted(map(int, re.findall(r"\d+", text)))
        # "2,4,10" is three cards, and no list of totals.
        is_run = numbers == list(range(numbers[0], numbers[-1] + 1))
        if is_run and 0 < numbers[0] <= numbers[-1] <= HIGHEST:
            return kind, numbers
    for pattern, step in ((_AND_UP, 1), (_AND_DOWN, -1)):
        found = pattern.fullmatch(text)
        if found and (hand := _hand(found[1] or found[3], kind)) and hand[0] != "pair":
            # "<9" leaves out the 9 itself.
            start = hand[1] + step if found[2] == "" else hand[1]
            return hand[0], list(range(start, HIGHEST + 1 if step > 0 else 1, step))
    for mark in _RANGE_MARK.finditer(text):
        first = _hand(text[: mark.start()], kind)
        last = _last_hand(text[mark.end() :], first, kind) if first else None
        if first and last:
            low, high = sorted((first[1], last))
            is_range = mark[1] in ("-", "..", "to", "through")
            # "9,7" is two cards, and no list of totals.
            is_list = high == low + 1 and (first[0] in ("soft", "pair") or high > 11)
            if (is_range or is_list) and low != ACE:
                return first[0], list(range(low, high + 1))
    return None


def _last_hand(text: str, first: tuple[str, int], kind: str) -> int | None:
    """The number that ends a range, if it is of the same kind as the range's first hand."""
    if first[0] == "soft" and first[1] > 11 and re.fullmatch(r"[2-9t]|10", text):
        text = "a" + text  # As in "A,8-10".
    last = _hand(text, kind)
    return last[1] if last and last[0] == first[0] else None


def _hand(text: str, kind: str) -> tuple[str, int] | None:
    """One hand's kind, and its total or its cards' value."""
    text = re.sub(r"^(\d+)\.0+$", r"\1", text)
    text = "at" if text in ("bj", "blackjack") else text
    if kind in ("", "soft") and (found := _SOFT_BY_NUMBERS.fullmatch(text)):
        text = "a" + (found[1] or found[2])
    found = _BOTH_TOTALS.fullmatch(text)
    if kind in ("", "soft") and found and 11 < int(found[1]) + 10 == int(found[2]) <= HIGHEST:
        return "soft", int(found[2])
    if (found := _ONE_CARD.fullmatch(text)) and not _is_zero(found[1]):
        number = _card(found[1])
        if text.isdecimal() and len(set(text)) == 1 and number > 22:
            return "pair", number // 11
        if text.isdecimal() or kind in ("pair", "card"):
            return (kind, number) if number <= HIGHEST else None
        # A plural, as in "8s" or "Aces", is a pair.
        return ("pair", number) if text != found[1] else None
    found = _TWO_CARDS.fullmatch(text)
    if not found or kind == "card" or _is_zero(found[1]) or _is_zero(found[2]):
        return None
    low, high = sorted((_card(found[1]), _card(found[2])))
    if low == high <= 12:
        return "pair", low
    if low == ACE and high <= 10 and high > 1:
        return "soft", 11 + high
    return None


def rows_from(
    labels: Sequence[Label], *, whole_chart: bool = True, names_the_ace: bool = False
) -> list[list[Row]]:
    """Each label's rows, with the numbers that depend on the rest of the file settled.

    An index file is no `whole_chart`, so the rows that it lacks tell nothing. If it
    `names_the_ace` somewhere, then its 1 and 11 are other cards.

    >>> [rows[0].label() for rows in rows_from([read_label("22"), read_label("21")])]
    ['pair 2', 'hard 21']
    """

    def numbers_of(kind: str) -> set[int]:
        return {number for label in labels if label.kind == kind for number in label.numbers}

    pairs = numbers_of("pair") - {ACE}
    pairs_by_total = len(pairs) > 5 and all(number % 2 == 0 for number in pairs)
    soft_by_other_card = whole_chart and max(numbers_of("soft"), default=0) <= 11
    has_aces = names_the_ace or ACE in numbers_of("pair") or pairs >= set(NUMBERS_FOR_ACE)

    def row_of(label: Label, number: int) -> Row:
        kind = label.kind or "hard"
        if label.numbers == [22] and label.kind in ("", "pair") and not pairs_by_total:
            kind = "pair"
            number = 2
        elif kind == "pair":
            number = number // 2 if pairs_by_total else number
            number = ACE if number in NUMBERS_FOR_ACE and not has_aces else number
        elif kind == "soft" and soft_by_other_card:
            number += 11
        return Row(label.section, kind, number)

    def rows_of(label: Label) -> list[Row]:
        if label.kind == "split":
            return [split_row(label.section, label.numbers)]
        rows = [row_of(label, number) for number in label.numbers]
        return [with_size(row, size) for row in rows for size in label.sizes]

    return [rows_of(label) for label in labels]


def with_size(row: Row, size: int | None) -> Row:
    """The row for hands of one size. Only a total comes in more than one.

    >>> with_size(Row("", "hard", 16), 3).size, with_size(Row("", "pair", 8), 2).size
    (3, None)
    """
    return row._replace(size=size) if size and row.kind in ("hard", "soft") else row


def no_hands(text: str) -> str:
    """Why a label names no hands, to follow the label in a refusal.

    >>> no_hands("2-Feb")
    'which looks like a label that a spreadsheet turned into a date. ...'
    """
    words = plain(text)
    if _DATE.match(words):
        return (
            "which looks like a label that a spreadsheet turned into a date. Write it with a word, "
            "such as pair 2 or hard 5-8."
        )
    if _TWO_CARDS.fullmatch(words) and not words.isdecimal():
        return "which names two unequal cards. A chart goes by their total, such as hard 16."
    return (
        "which names no hands. Write such as: hard 12, hard 13-16, soft 19+, A7, pair 8, "
        "hard 16 (3+ cards)."
    )


@_remembered
def read_sizes(text: str) -> list[int]:
    """The numbers of cards that a text such as "3-5 cards" gives, if it is one.

    >>> read_sizes("3-5 cards"), read_sizes("3")
    ([3, 4, 5], [])
    """
    found = _SIZES.fullmatch(plain(text))
    hands = _hands(found[1].replace("-", " to "), "hard", False) if found else None
    return hands[1] if hands and hands[0] == "hard" else []


@_remembered
def read_column(text: str) -> str | None:
    """The column that a heading names, with a number left as it is; None if it names none.

    >>> [read_column(text) for text in ("Jack", "10/J/Q/K", "Dealer 7", "soft 17", "Notes")]
    ['T', 'T', '7', 'S17', None]
    """
    text = re.sub(r"^(?:dealer|upcard|up|vs\.?|d(?=\d|a$|t$))[ _:]*|\.0+$", "", plain(text))
    if found := re.fullmatch(r"(?:(s|soft)|h|hard)? ?([1-9]\d?)", text):
        if int(found[2]) > HIGHEST:
            return None
        return f"S{found[2]}" if found[1] else found[2]
    if re.fullmatch(r"1 ?(?:/|or) ?11|11 ?(?:/|or) ?1", text):
        return value_name(ACE)
    # R writes a numeric heading with an X before it.
    if found := re.fullmatch(r"x(\d\d?)", text):
        return read_column(found[1])
    cards = [_ONE_CARD.fullmatch(word) for word in re.split(r" ?(?:[-/, &]|\bor\b)+ ?", text)]
    values = {_card(card[1]) if card else None for card in cards}
    if ACE in values:
        values -= {1, 11}
    if len(values) != 1 or (value := values.pop()) is None or not re.search("[a-z]", text):
        return None
    return value_name(value)


def name_columns(columns: Collection[str]) -> dict[str, str]:
    """The chart's name for each of a file's columns, now that they are all known.

    >>> name_columns(["9", "10", "11"])
    {'9': '9', '10': 'T', '11': 'A'}
    """
    names = {column: column for column in columns}
    has_letters = "A" in columns or "T" in columns
    if not has_letters and not all(c.isdecimal() and int(c) <= 11 for c in columns if c):
        return names  # They are the dealer's totals.
    renamed = {"10": "T"} if "A" in columns else {"10": "T", "1": "A", "11": "A"}
    return {column: renamed.get(column, column) for column in columns}


@_remembered
def read_letters(text: str) -> str | None:
    """The letters of the moves that a cell names, in order; None if it is not made of moves.

    >>> [read_letters(text) for text in ("D/S", "SP", "Sr", "Surrender, else hit", "maybe")]
    ['DS', 'P', 'R', 'RH', None]
    """
    text, conditions = _DOUBLE_AFTER_SPLIT.subn(" ", plain(text).replace("_", " "))
    text = text.replace("double down", "double").replace("n't ", "nt").replace("do not ", "dont")
    letters = ""
    for word in _MOVE_FILLER.sub(" ", text.replace("no split", "nosplit")).split():
        moves = _MOVE.findall(word)
        if "".join(moves) != word:
            return None
        letters += "".join(_LETTER_OF[move] for move in moves)
    if conditions and letters in ("P", "Y"):
        letters += "N"
    return letters or None


def code_for(letters: str, row: Row, has_upcards: bool) -> str:
    """The code that these letters make in a row. The error ends a sentence about the cell.

    >>> code_for("YN", Row("", "pair", 4), True), code_for("DS", Row("", "soft", 18), True)
    ('Pn', 'Ds')
    """
    if row.kind == "card":
        if letters not in ("Y", "N"):
            raise InputError("but a first card takes only Y to raise, or N.")
    elif row.kind == INSURANCE:
        if letters not in ("Y", "N"):
            raise InputError("but insurance takes only Y to insure, or N.")
    elif row.section == EARLY:
        letters = letters.replace("Y", "R")
    elif row.kind in ("pair", "split"):
        letters = letters.replace("Y", "P")
    elif "Y" in letters or "N" in letters:
        raise InputError(
            "but Y and N answer only for pairs, surrender, insurance and a first card."
        )

    # Games with no up-card, such as pontoon, are those in which a hand may be unable to stand.
    always_possible = "HSN" if has_upcards else "N"
    for place, letter in enumerate(letters[:-1]):
        later = [LETTERS[each].action for each in letters[place + 1 :]]
        if letter in always_possible or LETTERS[letter].action in later:
            raise InputError(
                f"but nothing after its {letter} could ever apply. Put the preferred move first: "
                "Ds is double, or else stand."
            )
    return letters.capitalize()


def no_code(text: str) -> str:
    """Why a cell is no code, as the end of a sentence about it.

    >>> no_code("X")
    "is 'X', which is no code. The letters are H hit, S stand, ..."
    """
    meanings = ", ".join(f"{letter} {move}" for letter, move in LETTERS.items())
    return f"is {quote(text)}, which is no code. The letters are {meanings}."
