"""The grammar of a chart's labels and headings, as people write them.

Case, spaces and brackets never matter. In outline:

    label   = [section] [kind] hands [sizes]       doubled hard 12-16 (3+ cards)
    kind    = hard | soft | pair | ... | H | S | P  before or after the hands
    hands   = hand | hand-hand | hand+ | <=hand    A,8+     8 or less
    hand    = number | card card | total/total     16     A7     10,10     8/18
    heading = card | dealer's total | sizes        Jack     S17     3 cards

Most texts could be read in two ways: "88" as a total or a pair, "9,7" as two cards or two totals,
"8s" as soft or as a plural. Each function tries the readings in a fixed order, and gives None where
none is safe. The words themselves are in `vocabulary`, and the cells are in `cell_notation`.

A few numbers can be read only with the whole file in view, such as whether "pair 8" means two
eights or a total of eight. So `read_label` gives a `Label`, and `rows_from` takes them all at once.
"""

import functools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..._cards import JOKER_RANK
from ..._scoring import TARGETS
from . import vocabulary
from .cells import ACE, BUST, JOKER, NO_CARDS, NUMBERS_FOR_ACE, Row, column_name, split_row
from .sections import EARLY, FIRST_CARD, INSURANCE, take_section
from .vocabulary import CARDS, KIND_LETTERS, KINDS, SURRENDER

HIGHEST = TARGETS[-1]
"""Where an open range such as "17+" ends."""

_LONGEST_LABEL = 200
"""Reading a label takes time as the square of its length, and a note may be a whole page."""


def any_of(words: Collection[str]) -> str:
    """A pattern for some words. The longest come first, so that SP is a split and not S, P."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


# Labels
_CARD = rf"(?:{any_of(CARDS)}|\d\d?)"
_ONE_CARD = re.compile(rf"({_CARD})(?:'?e?s)?")  # 8, 8s, 8's, sixes
_TWO_CARDS = re.compile(rf"({_CARD})(?: ?(?:[-,;:/+&|]|and)? ?)({_CARD})")  # A7, A-7, ace and 7
_SIZES = re.compile(r"(?<!\d)(\d\d?(?: ?- ?\d\d?|\+| or more)?)[ -]?cards?$")  # 3-5 cards
_KIND = re.compile(rf"(?<![a-z])({any_of(KINDS)})(?: of)?")  # hard16, pair of 8s
_KIND_LETTER = re.compile(
    rf"([hsp])[ _:-]?({_CARD}(?![a-z]).*|aa|tt)"  # H16 and PAA, but not the s of "six".
    r"|(\d\d) ?([hsp])"
    r"|(\d|a) ?([hp])"  # An s here makes a plural, as in "8s".
)
_LIST_OF_TOTALS = re.compile(r"\d\d?(?: ?, ?\d\d?){2,}|\d\d?(?: ?/ ?\d\d?){2,}")  # 5,6,7
_SOFT_BY_NUMBERS = re.compile(r"11? ?[,:] ?([2-9t])|1 ?[,:] ?(10)")  # "11,10" may be two totals.
_BOTH_TOTALS = re.compile(r"(\d\d?) ?(?:/|or) ?(\d\d)")  # 8/18
_LABEL_AND_GLOSS = re.compile(r"([^()]+)\(([^()]+)\)")  # A,7 (18)
_AND_UP = re.compile(rf"(.+?) ?(?:\+|(?:or|and|&) (?:{any_of(vocabulary.UPWARD)}))|>(=?) ?(.+)")
_AND_DOWN = re.compile(rf"(.+?) ?(?:-|(?:or|and|&) (?:{any_of(vocabulary.DOWNWARD)}))|<(=?) ?(.+)")
_RANGE_MARK = re.compile(rf" ?({any_of(vocabulary.RANGE_MARKS + vocabulary.LIST_MARKS)}| ) ?")
_LABEL_FILLER = re.compile(rf"\b(?:{any_of(vocabulary.LABEL_FILLERS)})\b")
_DATE = re.compile(
    r"\d+[-/. ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"  # 2-Feb
    r"|[a-z]{3}-\d\d$"  # Feb-02
    r"|\d+([-/.])\d+\1\d\d+\b(?<!-10)"  # 2/2/2024, but not the cards 2-4-10.
    r"|\d{5}$"  # A day's serial number.
)

# Columns. Data files write D7 for the dealer's 7, and 7.0 once it has been a float.
_AROUND_A_COLUMN = re.compile(
    rf"^(?:{any_of(vocabulary.BEFORE_A_COLUMN)}|d(?=\d|a$|t$))[ _:]*|\.0+$"
)

_WRAPPED = re.compile(r'\*\*(.+)\*\*|="(.+)"')
"""Markdown's bold, and the formula that keeps a spreadsheet from making a date of 2-2."""
_SYMBOLS = str.maketrans(
    dict.fromkeys("\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}\N{NON-BREAKING HYPHEN}\N{HYPHEN}", "-")
    | dict.fromkeys("()[]", " ")
    | {"\N{LESS-THAN OR EQUAL TO}": "<=", "\N{GREATER-THAN OR EQUAL TO}": ">="}
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)

remembered = functools.lru_cache(maxsize=1024)
"""A file holds the same few texts many times, and each is tried in several roles."""


@remembered
def plain(text: str) -> str:
    """Text in lower case, with single spaces, ordinary dashes and no brackets."""
    if found := _WRAPPED.fullmatch(text):
        text = found[1] or found[2]
    return " ".join(text.translate(_SYMBOLS).lower().split()).strip("'")


def _card(word: str) -> int:
    return int(word) if word.isdecimal() else CARDS[word]


def _is_zero(word: str) -> bool:
    return word.isdecimal() and int(word) == 0


class Heading(NamedTuple):
    """What a line such as "Soft totals" says of the rows below it."""

    section: str = ""
    kind: str = ""


@remembered
def read_heading(text: str) -> Heading | None:
    """The kind of hand that a heading names, if it names nothing else."""
    # What is in brackets is an aside, as in "Soft (ace is 11)".
    if (before := text.partition("(")[0]) != text and (heading := read_heading(before)):
        return heading
    text = plain(text).replace("_", " ").replace("'s", "")
    words = re.findall(r"\w+", _LABEL_FILLER.sub(" ", text))
    words = [word for word in words if word not in vocabulary.ABOUT_THE_COLUMNS]
    # Any other word makes a kind of None, so "Dealer hits soft 17" is no heading.
    section = EARLY if EARLY in words else ""
    kinds = {KINDS.get(word) for word in words if word != EARLY}
    kinds = {"pair" if kind == "split" else kind for kind in kinds}
    if len(kinds) != 1 or not (kind := kinds.pop()):
        return None
    # The early section is all about surrender, so there that word names no kind.
    return Heading(section, "" if section and kind == SURRENDER else kind)


class Label(NamedTuple):
    """A row's label. `kind` is "" for a bare number, and `numbers` are totals or cards' values."""

    section: str
    kind: str
    numbers: list[int]
    sizes: Sequence[int | None]
    surrender_only: bool


@remembered
def read_label(text: str, heading: Heading | None = None) -> Label | None:
    """The hands that a label names, under a heading; None if it names none."""
    if len(text) > _LONGEST_LABEL:
        return None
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
            # If the two disagree, there is no telling which was meant.
            if total.numbers == totals:
                return label
    return None


def _read_label(text: str, heading: Heading) -> Label | None:
    """Take off the section, the sizes and the kind, in turn. What is left must be the hands."""
    text = plain(text).replace("_", " ")
    if text == INSURANCE:
        return Label(INSURANCE, INSURANCE, [0], [None], surrender_only=False)
    parts, text = take_section(text)
    section = str(parts)
    if parts.is_of_the_deal and text in (NO_CARDS, BUST):
        return Label(section, text, [0], [None], surrender_only=False)
    is_one_card = section == FIRST_CARD or (parts.is_of_the_deal and text.startswith("card "))
    if is_one_card:
        text = text.removeprefix("card ")
    sizes: Sequence[int | None] = [None]
    # With nothing before it, "3 cards" is a column's heading.
    if (found := _SIZES.search(text)) and found.start() > 0:
        sizes = read_sizes(found[0])
        text = text[: found.start()].rstrip(" ,")

    kinds = [KINDS[word] for word in _KIND.findall(text)]
    text = _KIND.sub(" ", _LABEL_FILLER.sub(" ", text)).strip(" :")
    # A hand that surrenders is still hard or soft, so this is not the row's kind.
    surrender_only = SURRENDER in (*kinds, heading.kind)
    kinds = [kind for kind in kinds if kind != SURRENDER]
    if not kinds and (found := _KIND_LETTER.fullmatch(text)):
        kinds = [KIND_LETTERS[found[1] or found[4] or found[6]]]
        text = found[2] or found[3] or found[5]
    if len(set(kinds)) > 1 or not sizes:
        return None

    if is_one_card:
        kind = "card"
    elif kinds:
        kind = kinds[0]
    else:
        kind = "" if heading.kind == SURRENDER else heading.kind
    if kinds:
        text = text.lstrip("-")  # As in "hard-16".
    hands = _hands(text, kind, may_be_unequal=kinds == ["split"])
    if hands is None:
        return None
    return Label(section or heading.section, *hands, sizes, surrender_only)


def _hands(text: str, kind: str, *, may_be_unequal: bool = False) -> tuple[str, list[int]] | None:
    """The kind and numbers of one hand, or of a range of them."""
    # "split 10" and "split 8s" are pairs, though each could be cut into two cards.
    if may_be_unequal and (found := _TWO_CARDS.fullmatch(text)) and not text.isdecimal():
        cards = [_card(found[1]), _card(found[2])]
        if cards[0] != cards[1] and not _ONE_CARD.fullmatch(text):
            return "split", cards
    kind = "pair" if kind == "split" else kind
    # One hand is tried first, since "A-7" and "8-8" also look like ranges.
    if hand := _hand(text, kind):
        return hand[0], [hand[1]]
    return _listed_totals(text, kind) or _open_range(text, kind) or _closed_range(text, kind)


def _listed_totals(text: str, kind: str) -> tuple[str, list[int]] | None:
    """Three totals or more, as in "5,6,7,8"."""
    if not _LIST_OF_TOTALS.fullmatch(text):
        return None
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    # "2,4,10" is three cards, and no list of totals.
    is_run = numbers == list(range(numbers[0], numbers[-1] + 1))
    return (kind, numbers) if is_run and 0 < numbers[0] <= numbers[-1] <= HIGHEST else None


def _open_range(text: str, kind: str) -> tuple[str, list[int]] | None:
    """The totals from one upward or downward, as in "17+" and "8 or less"."""
    for pattern, step, end in ((_AND_UP, 1, HIGHEST + 1), (_AND_DOWN, -1, 1)):
        found = pattern.fullmatch(text)
        # Pairs have no such range, since it would not say whether aces are high or low.
        if found and (hand := _hand(found[1] or found[3], kind)) and hand[0] != "pair":
            # "<9" leaves out the 9 itself.
            start = hand[1] + step if found[2] == "" else hand[1]
            return hand[0], list(range(start, end, step))
    return None


def _closed_range(text: str, kind: str) -> tuple[str, list[int]] | None:
    """The hands between two, as in "13-16", or two neighbours, as in "A,2 / A,3"."""
    # The same marks may stand inside a hand, so each is tried as the one that parts the two.
    for mark in _RANGE_MARK.finditer(text):
        first = _hand(text[: mark.start()], kind)
        last = _last_hand(text[mark.end() :], first, kind) if first else None
        if first and last:
            low, high = sorted((first[1], last))
            is_range = mark[1] in vocabulary.RANGE_MARKS
            # "9,8" may be two cards, but no card counts 12.
            is_list = high == low + 1 and (first[0] in ("soft", "pair") or high > 11)
            if (is_range or is_list) and low > ACE:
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
    text = re.sub(r"^(\d+)\.0+$", r"\1", text)  # A total that has been a float.
    text = "at" if text in vocabulary.ACE_AND_TEN else text
    if kind in ("", "soft") and (found := _SOFT_BY_NUMBERS.fullmatch(text)):
        text = "a" + (found[1] or found[2])
    found = _BOTH_TOTALS.fullmatch(text)
    if kind in ("", "soft") and found and 11 < int(found[1]) + 10 == int(found[2]) <= HIGHEST:
        return "soft", int(found[2])
    if (found := _ONE_CARD.fullmatch(text)) and not _is_zero(found[1]):
        number = _card(found[1])
        # 33 to 99 are too high for totals. 11 is a total, and `rows_from` settles 22.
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
    # Other two cards name less than a total does, and a chart cannot tell 9,7 from T,6.
    return None


def rows_from(
    labels: Sequence[Label], *, whole_chart: bool = True, names_the_ace: bool = False
) -> list[list[Row]]:
    """Each label's rows, with the numbers that depend on the rest of the file settled.

    An index file is no `whole_chart`, so the rows that it lacks tell nothing. If it
    `names_the_ace` somewhere, then its 1 and 11 are other cards.
    """

    def numbers_of(kind: str) -> set[int]:
        return {number for label in labels if label.kind == kind for number in label.numbers}

    pairs = numbers_of("pair") - {ACE, JOKER}
    # Of the cards 2 to 10 only five are even, so six even numbers must be totals.
    pairs_by_total = len(pairs) > 5 and all(number % 2 == 0 for number in pairs)
    # No soft total is under 12, so these numbers are the card beside the ace.
    soft_by_other_card = whole_chart and max(numbers_of("soft"), default=0) <= 11
    # A pair of 1s or 11s is the aces, unless they have another name or both numbers are used.
    has_aces = names_the_ace or ACE in numbers_of("pair") or pairs >= set(NUMBERS_FOR_ACE)

    def row_of(label: Label, number: int) -> Row:
        kind = label.kind or "hard"
        if label.numbers == [22] and label.kind in ("", "pair") and not pairs_by_total:
            kind = "pair"
            number = 2
        elif kind == "pair":
            number = number // 2 if pairs_by_total and number > ACE else number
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
    """The row for hands of one size. Only a total comes in more than one."""
    has_sizes = row.kind in ("hard", "soft") and not row.parts.is_of_the_deal
    return row._replace(size=size) if size and has_sizes else row


def no_hands(text: str) -> str:
    """Why a label names no hands, to follow the label in a refusal."""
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


@remembered
def read_sizes(text: str) -> list[int]:
    """The numbers of cards that a text such as "3-5 cards" gives, if it is one."""
    found = _SIZES.fullmatch(plain(text))
    hands = _hands(found[1].replace("-", " to "), "hard") if found else None
    return hands[1] if hands and hands[0] == "hard" else []


@remembered
def read_column(text: str) -> str | None:
    """The column that a heading names, with a number left as it is; None if it names none."""
    text = _AROUND_A_COLUMN.sub("", plain(text))
    if found := re.fullmatch(r"(?:(s|soft)|h|hard)? ?([1-9]\d?)", text):
        if int(found[2]) > HIGHEST:
            return None
        return f"S{found[2]}" if found[1] else found[2]
    if re.fullmatch(r"1 ?(?:/|or) ?11|11 ?(?:/|or) ?1", text):
        return column_name(ACE)
    if text == JOKER_RANK.lower():
        return JOKER_RANK
    # R writes a numeric heading with an X before it.
    if found := re.fullmatch(r"x(\d\d?)", text):
        return read_column(found[1])
    # Several cards may share a heading, as in "10/J/Q/K" or "A/11", if they count the same.
    cards = [_ONE_CARD.fullmatch(word) for word in re.split(r" ?(?:[-/, &]|\bor\b)+ ?", text)]
    values = {_card(card[1]) if card else None for card in cards}
    if ACE in values:
        values -= {1, 11}
    if len(values) != 1 or (value := values.pop()) is None or not re.search("[a-z]", text):
        return None
    return column_name(value)


def name_columns(columns: Collection[str]) -> dict[str, str]:
    """The chart's name for each of a file's columns, now that they are all known."""
    names = {column: column for column in columns}
    has_letters = "A" in columns or "T" in columns
    if not has_letters and not all(
        c.isdecimal() and int(c) <= 11 for c in set(columns) - {"", JOKER_RANK}
    ):
        return names  # They are the dealer's totals.
    renamed = {"10": "T"} if "A" in columns else {"10": "T", "1": "A", "11": "A"}
    return {column: renamed.get(column, column) for column in columns}
