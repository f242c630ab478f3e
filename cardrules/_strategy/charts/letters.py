"""The moves that a chart can give, and the letter of each."""

from collections.abc import Collection
from typing import NamedTuple

from ..._hooks import Action
from ..._variant import Variant


class ChartMove(NamedTuple):
    """An action. A double adds the most that is allowed, unless `least` is set."""

    action: Action
    least: bool = False

    def __str__(self) -> str:
        return f"{self.action} least" if self.least else str(self.action)


LETTERS = {
    "H": ChartMove(Action.HIT),
    "S": ChartMove(Action.STAND),
    "D": ChartMove(Action.DOUBLE),
    "L": ChartMove(Action.DOUBLE, least=True),
    "P": ChartMove(Action.SPLIT),
    "R": ChartMove(Action.SURRENDER),
    "Z": ChartMove(Action.REDRAW),
    "Y": ChartMove(Action.RAISE),
    "N": ChartMove(Action.DECLINE),
}


def first_legal(code: str, legal: Collection[Action]) -> ChartMove:
    """The first of a code's moves that is legal; failing those, a hit, a stand or a decline."""
    moves = (LETTERS[letter] for letter in code.upper() + "HS")
    return next((move for move in moves if move.action in legal), LETTERS["N"])


def words_of(game: Variant) -> dict[str, str]:
    """The game's own word for each letter's action.

    There is also one under a key such as "doubled R" where a doubled hand has another word, and
    one under "insure" if the game has insurance.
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
    return words


def never_allowed(move: ChartMove, legal: Collection[Action], game_name: str) -> str:
    """The end of a refusal for a move that a game does not have in some cell."""
    letters = [
        letter for letter, each in LETTERS.items() if each.action in legal and not each.least
    ]
    return f"{game_name} never allows a {move.action} there. Choose from: {', '.join(letters)}."
