"""The grammar of a chart's cells, as people write them.

A cell lists moves, the preferred one first: Ds, or "double or stand". Case, spaces and brackets
never matter. The words themselves are in `vocabulary`.
"""

import re
from collections.abc import Collection

from ...errors import InputError, quote
from ..move import LETTERS, Symbols, code_of, is_house_action, move_of
from . import vocabulary
from .cells import Row
from .notation import any_of, plain, remembered
from .sections import EARLY, FIRST_CARD, INSURANCE

# A move of several words is closed up into one, so that its "not" is kept.
_CLOSED_UP = {
    word: re.sub("[ ']", "", word) for words in vocabulary.MOVES.values() for word in words
}
_PHRASE = re.compile(any_of([word for word in _CLOSED_UP if " " in word]))
_LETTER_OF = {
    _CLOSED_UP[word]: letter for letter, words in vocabulary.MOVES.items() for word in words
}
_MOVE = re.compile(any_of(_LETTER_OF))
_MOVE_FILLER = re.compile(
    # In "not split", the "not" is no filler.
    rf"\b(?!not split)(?:{any_of(vocabulary.MOVE_FILLERS)})\b|[ /,;:'()_|>.-]"
)
_DOUBLE_AFTER_SPLIT = re.compile(rf"\b(?:{any_of(vocabulary.DOUBLE_AFTER_SPLIT)})(?:ting)?\b")

_BETWEEN_MOVES = re.compile(r" ?/ ?|,? (?:or else|or|else|otherwise) |, ?", re.IGNORECASE)


@remembered
def read_letters(text: str) -> str | None:
    """The letters of the moves that a cell names, in order; None if it is not made of moves."""
    text, conditions = _DOUBLE_AFTER_SPLIT.subn(" ", plain(text).replace("_", " "))
    text = _PHRASE.sub(lambda phrase: _CLOSED_UP[phrase[0]], text.replace("dont ", "don't "))
    letters = ""
    for word in _MOVE_FILLER.sub(" ", text).split():
        # A word may be several codes run together, as Ds is, but nothing may be left over.
        moves = _MOVE.findall(word)
        if "".join(moves) != word:
            return None
        letters += "".join(_LETTER_OF[move] for move in moves)
    # A split with a move after it is what depends on doubling. See `Chart.choose`.
    if conditions and letters in ("P", "Y"):
        letters += "N"
    return letters or None


def read_symbols(text: str, house_actions: Collection[str]) -> Symbols | None:
    """As `read_letters`, for a cell that may name some house actions too."""

    def is_name(part: str) -> bool:
        # A house action may be named "ds", and Ds is still a code.
        is_code = part[:1].isupper() and LETTERS.keys() >= set(part.upper())
        return not is_code and part.lower() in house_actions

    parts = _BETWEEN_MOVES.split(text) if house_actions else []
    if not any(map(is_name, parts)):
        return tuple(read_letters(text) or "") or None
    moves = [
        (part.lower(),) if is_name(part) else tuple(read_letters(part) or "") for part in parts
    ]
    return sum(moves, ()) if all(moves) else None


def read_points(text: str) -> str | None:
    """A cell's points for a switch, as a chart holds them."""
    found = re.fullmatch(r"([+-]?\d{1,9})(?:\.0+)?", plain(text))
    return str(int(found[1])) if found else None


def asks_double_after_split(text: str) -> bool:
    """Whether a text makes a move depend on doubling after a split."""
    return bool(_DOUBLE_AFTER_SPLIT.search(plain(text)))


def code_for(symbols: Symbols, row: Row, has_upcards: bool) -> str:
    """The code that these moves make in a row. The error ends a sentence about the cell."""
    says_yes_or_no = symbols in (("Y",), ("N",))
    if row.parts.is_points:
        raise InputError("but a switch goes by points, which are whole numbers.")
    if row.parts.is_raise:
        if not says_yes_or_no:
            offer = "a first card" if row.section == FIRST_CARD else "a raise"
            raise InputError(f"but {offer} takes only Y to raise, or N.")
    elif row.kind == INSURANCE:
        if not says_yes_or_no:
            raise InputError("but insurance takes only Y to insure, or N.")
    elif row.parts.offer == EARLY or row.kind in ("pair", "split"):
        yes = "R" if row.parts.offer == EARLY else "P"
        symbols = tuple(yes if symbol == "Y" else symbol for symbol in symbols)
    elif "Y" in symbols or "N" in symbols:
        raise InputError(
            "but Y and N answer only for pairs, surrender, insurance and a first card."
        )

    # Games with no up-card, such as pontoon, are those in which a hand may be unable to stand.
    always_possible = ("H", "S", "N") if has_upcards else ("N",)
    for place, symbol in enumerate(symbols[:-1]):
        later = [move_of(each).action for each in symbols[place + 1 :]]
        # A house action is offered even to a hand that may not hit, or may not stand.
        is_last_resort = symbol in ("H", "S") and is_house_action(later[0])
        ends_the_code = symbol in always_possible and not is_last_resort
        if ends_the_code or move_of(symbol).action in later:
            raise InputError(
                f"but nothing after its {symbol} could ever apply. Put the preferred move first: "
                "Ds is double, or else stand."
            )
    return code_of(symbols)


def no_code(text: str) -> str:
    """Why a cell is no code, as the end of a sentence about it."""
    meanings = ", ".join(f"{letter} {move}" for letter, move in LETTERS.items())
    return (
        f"is {quote(text)}, which is no code. The letters are {meanings}. A house action needs a "
        "line such as: house actions,double-up"
    )
