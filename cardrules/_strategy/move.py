"""A strategy's move, and how a chart writes each. `_tables.moves` numbers them for arrays."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from .._hooks import Action
from .._house_actions import Choice
from .._variant import Variant
from ..amounts import Exact, money_text
from ..play._round import Round

EARLY_ACTIONS = (Action.DECLINE, Action.SURRENDER)
"""What is legal at the offer of early surrender."""
TAKE_AMOUNTS = (Action.DOUBLE, Action.RAISE)


class StrategyMove(NamedTuple):
    """An action. A double or a raise adds the most that is allowed, unless the move says less."""

    action: Choice
    """An :class:`Action`, or the name of a house action."""
    least: bool = False
    """Whether it adds the least that is allowed."""
    amount: Exact | None = None
    """In opening bets. With a switch, it is the hand's points."""

    def money(self, round: Round) -> Fraction | None:
        """What the move adds for the seat that is to act, as `Round.after` takes it."""
        if self.least:
            return round.amounts[self.action][0]
        return None if self.amount is None else self.amount * opening_bet(round)

    def __str__(self) -> str:
        if self.amount is not None:
            return f"{self.action}:{money_text(self.amount)}"
        return f"{self.action} least" if self.least else str(self.action)


def opening_bet(round: Round) -> Fraction:
    """The bet of the seat that is to act, with any raise so far."""
    assert isinstance(round.seat, int)
    return round.bets[round.seat]


class Spelling(NamedTuple):
    """How charts write a move."""

    letter: str
    move: StrategyMove
    color: str
    """The background of its cells, for dark text."""
    synonyms: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        """All that a chart's file may call it. The action's own word is for its plain move."""
        own_word = () if self.move.least else (str(self.move.action),)
        return self.letter.lower(), *own_word, *self.synonyms


SPELLINGS = (
    Spelling("H", StrategyMove(Action.HIT), "#f4f1ea", ("twist", "draw")),
    Spelling("S", StrategyMove(Action.STAND), "#f6d55c", ("st", "std", "stay", "stick")),
    Spelling(
        "D", StrategyMove(Action.DOUBLE), "#7cc6a4", ("db", "dd", "dbl", "double down", "buy")
    ),
    Spelling("L", StrategyMove(Action.DOUBLE, least=True), "#c3e6d3"),
    Spelling("P", StrategyMove(Action.SPLIT), "#8db8e8", ("sp", "spl")),
    Spelling(
        "R", StrategyMove(Action.SURRENDER), "#f09a8f", ("u", "sr", "su", "sur", "surr", "rescue")
    ),
    Spelling("Z", StrategyMove(Action.REDRAW), "#cdb4e8", ("zap",)),
    Spelling("Y", StrategyMove(Action.RAISE), "#7cc6a4", ("yes", "true")),
    Spelling(
        "N",
        StrategyMove(Action.DECLINE),
        "#f4f1ea",
        ("no", "false", "no split", "don't split", "do not split"),
    ),
)
"""In the order of a legend."""
LETTERS = {each.letter: each.move for each in SPELLINGS}
LETTER_OF = {each.move: each.letter for each in SPELLINGS}


Symbols = tuple[str, ...]
"""Moves as a chart writes them: each is a capital letter, or the name of a house action."""


def symbols_in(code: str) -> Symbols:
    """The moves of a code such as "Ds" or "replace/D/S"."""
    return tuple(code.split("/") if "/" in code or code[0].islower() else code.upper())


def code_of(symbols: Sequence[str]) -> str:
    if all(symbol in LETTERS for symbol in symbols):
        return "".join(symbols).capitalize()
    return "/".join(symbols)


def move_of(symbol: str) -> StrategyMove:
    return LETTERS.get(symbol) or StrategyMove(symbol)


def symbol_of(move: StrategyMove) -> str:
    return LETTER_OF.get(move, move.action)


def is_house_action(action: Choice) -> bool:
    return not isinstance(action, Action)


def first_legal(symbols: Sequence[str], legal: Collection[Choice]) -> StrategyMove:
    """The first of some moves that is legal; failing those, a hit, a stand or a decline."""
    moves = map(move_of, (*symbols, "H", "S"))
    return next((move for move in moves if move.action in legal), LETTERS["N"])


def words_of(game: Variant) -> dict[str, str]:
    """The game's own word for each letter's action.

    There is also one under a key such as "doubled R" where a doubled hand has another word, and
    one under "insure" or "switch" if the game has that.
    """
    words = {letter: game.action_name(move.action) for letter, move in LETTERS.items()}
    doubled = game.hand((), raises=(1,))
    for letter, move in LETTERS.items():
        if (word := game.action_name(move.action, doubled)) != words[letter]:
            words[f"doubled {letter}"] = word
    referee = game.referee
    upcards = dict.fromkeys(game.cards) if referee.upcard_count == 1 else ()
    if any(referee.opening((card,)).insurance for card in upcards):
        words["insure"] = game.action_name(Action.INSURE)
    if referee.deal.has_switch:
        words["switch"] = game.action_name(Action.SWITCH)
    return words


def never_allowed(move: StrategyMove, legal: Collection[Choice], game_name: str) -> str:
    """The end of a refusal for a move that a game does not have in some cell."""
    letters = [LETTER_OF[each] for each in LETTER_OF if each.action in legal and not each.least]
    letters += sorted(filter(is_house_action, legal))
    return f"{game_name} never allows a {move.action} there. Choose from: {', '.join(letters)}."
