"""Every word that a chart or an index file may use. A test holds docs/charts.md to this list."""

from .. import move
from .cells import ACE, JOKER

SURRENDER = "surrender"
"""The kind of a row that says only whether a hand surrenders."""

# Labels

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CARDS = {word: value for value, word in enumerate(_NUMBERS, 2)}
CARDS |= dict.fromkeys(("t", "j", "q", "k", "x", "jack", "queen", "king", "face", "picture"), 10)
CARDS |= {"a": ACE, "ace": ACE, "deuce": 2, "joker": JOKER}

KINDS = {"hard": "hard", "soft": "soft", "pair": "pair", "split": "split", "splitting": "split"}
KINDS |= {"pairs": "pair", "splits": "split", "doubles": "pair", "surrender": SURRENDER}
KIND_LETTERS = {"h": "hard", "s": "soft", "p": "pair"}

ACE_AND_TEN = ("bj", "blackjack")
UPWARD = ("more", "up", "above", "over", "higher")
DOWNWARD = ("less", "under", "below", "lower")
RANGE_MARKS = ("-", "..", "to", "through")
LIST_MARKS = ("/", "&", "or", "and", ",")

LABEL_FILLERS = ["total", "totals", "hand", "hands", "player", "players", "player's", "your"]
LABEL_FILLERS += ["late", "strategy", "table", "chart"]
"""Words that say nothing in a label, or in a heading such as "Soft totals"."""

# Columns

BEFORE_A_COLUMN = ("dealer", "upcard", "up", "vs", "vs.")
ABOUT_THE_COLUMNS = ("dealer", "up", "card", "upcard", "vs")
"""Words that say nothing in a heading, since a table's corner often names both of its sides."""

# Cells

MOVES = {each.letter: each.words for each in move.SPELLINGS}
MOVE_FILLERS = ["if", "when", "is", "it", "only", "or", "else", "otherwise", "then", "the pair"]
MOVE_FILLERS += ["not", "allowed", "possible", "offered", "permitted", "available"]
"""Words that say nothing in a cell, since its moves are tried in order anyway."""
DOUBLE_AFTER_SPLIT = ["das", "double after split", "double down after split"]
DOUBLE_AFTER_SPLIT += ["doubling after split", "doubling down after split"]
"""The condition on a split. Each may end in "splitting" too."""

# The headings of a list with a line for each cell

LIST_HAND = ("player", "hand", "type", "kind", "total", "pair", "soft", "category")
LIST_DEALER = ("dealer", "upcard", "up card", "up", "against", "vs")
LIST_ACTION = ("action", "move", "decision", "play", "strategy")
LIST_TRUE = ("true", "yes")
LIST_FALSE = ("false", "no", "na")

# Index files

INDEX_HEADINGS = {
    "hand": ("hand", "player", "player hand", "player's hand", "players hand", "your hand"),
    "upcard": (
        *("upcard", "dealer upcard", "dealer's upcard", "dealers upcard"),
        *("dealer", "dealer card", "up", "against", "vs"),
    ),
    "index": ("index", "count", "true count", "tc"),
    "at_or_above": ("at or above", "above", ">="),
    "below": ("below", "<"),
}
INSURANCE_LINE = ("insurance", "insure")
TAKES_INSURANCE = ("insure", "insurance", "take", "y", "yes")
NEGATIONS = ("no", "don't", "do not")
