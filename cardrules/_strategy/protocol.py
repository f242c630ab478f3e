"""What every strategy can do."""

import abc
from collections.abc import Callable, Collection, Mapping

from .._house_actions import Choice
from .._solver import Policy
from .._tables import Tables
from .._variant import Variant
from ..play._round import Round
from .charts.cells import Cell
from .move import StrategyMove

Variations = Callable[[Policy], list[Policy]]
"""Gives the policies that index plays make of a policy."""
LegalByCell = Mapping[Cell, Collection[Choice]]
"""The actions that are ever legal, by the hands' own rows and columns."""


class Strategy(abc.ABC):
    """A way to play one seat's hands."""

    name: str
    """What a result calls it."""
    is_games_own = False
    """Whether the solver finds it, so that a game that cannot be solved has none."""

    @abc.abstractmethod
    def move(self, round: Round) -> StrategyMove:
        """The move for the hand that is to act, which is legal."""

    @abc.abstractmethod
    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        """The move for every hand of the tables.

        A strategy needs no move for a hand that it never leads to. If the policy will be varied,
        it needs one for each hand that the `variations` lead to.
        """

    @property
    def code(self) -> object | None:
        """The user's Python that it runs, if any.

        That may read more of a hand than the game's tables carry, so `policy` must then be called
        inside `tabulate`, which makes finer ones on demand.
        """
        return None

    def for_engine(self, game: Variant) -> "Strategy":
        """The same strategy with any solving done, to make many moves in one game."""
        return self

    def check(self, legal: Callable[[], LegalByCell | None], game: Variant) -> None:
        """Refuse a move that the game never allows, as `policy` would if the game had tables.

        `legal` takes seconds, and gives None if it cannot tell. A strategy with no cells has
        nothing to check before it plays.
        """
        return
