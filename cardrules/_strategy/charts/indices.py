"""Index plays: the moves that a counter changes with the count."""

import functools
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import attrs

from ..._hooks import Action
from ..._house_actions import Choice
from ...amounts import Exact
from ...errors import InputError
from ..move import StrategyMove, is_house_action, never_allowed
from .cells import Cell, Row, cell_name

FIELDS = ("hand", "upcard", "index", "at_or_above", "below")
MAX_INDEX = 10**6

_ORDER: dict[Choice, int] = {
    Action.SURRENDER: 0,
    Action.REDRAW: 1,
    Action.SPLIT: 3,
    Action.DOUBLE: 4,
}
"""The order in which a player thinks of the actions, before hitting or standing."""
_HOUSE_ACTIONS = 2
_LAST = 5


def _turn(action: Choice) -> int:
    return _HOUSE_ACTIONS if is_house_action(action) else _ORDER.get(action, _LAST)


def _is_first_choice(action: Choice) -> bool:
    """A player settles these before thinking of how to play the cards."""
    return _turn(action) <= _HOUSE_ACTIONS


@attrs.frozen
class IndexPlay:
    """In one cell of a chart, one move from the count `index` upward, and another below it."""

    row: Row
    column: str
    index: Exact
    at_or_above: StrategyMove
    below: StrategyMove

    @property
    def actions(self) -> frozenset[Choice]:
        """The actions that the play chooses between."""
        return frozenset((self.at_or_above.action, self.below.action))

    def to_json(self) -> dict[str, Any]:
        """The play as a line of the file holds it."""
        index = plain_number(self.index)
        values = (self.row.label(), self.column, index, str(self.at_or_above), str(self.below))
        return dict(zip(FIELDS, values, strict=True))


def plain_number(index: Exact) -> float:
    """An index for JSON: an int if it is whole."""
    return int(index) if index == int(index) else float(index)


def _as_tuple(plays: Iterable[IndexPlay]) -> tuple[IndexPlay, ...]:
    return tuple(plays)


def _range_of(play: IndexPlay) -> IndexPlay:
    """What all the plays that come from one line of a file have in common."""
    return attrs.evolve(play, row=play.row._replace(total=0, size=None))


def _rank(play: IndexPlay) -> int:
    return min(map(_turn, play.actions))


@attrs.frozen
class Indices:
    """Index plays, and the count from which to insure, if they give one."""

    plays: tuple[IndexPlay, ...] = attrs.field(default=(), converter=_as_tuple)
    insure_at: Exact | None = None

    @functools.cached_property
    def _by_cell(self) -> dict[Cell, list[IndexPlay]]:
        by_cell: dict[Cell, list[IndexPlay]] = {}
        for play in sorted(self.plays, key=_rank):
            by_cell.setdefault((play.row, play.column), []).append(play)
        return by_cell

    def plays_for(self, row: Row, column: str) -> list[IndexPlay]:
        """The plays that cover these hands, in the order in which a player considers them."""
        found = (self._by_cell.get((stand_in, column)) for stand_in in row.stand_ins())
        return next(filter(None, found), [])

    def choose(
        self,
        row: Row,
        column: str,
        legal: Collection[Choice],
        *,
        count: Exact,
        usual: StrategyMove,
        by_total: Row | None = None,
    ) -> StrategyMove:
        """The move at a count, for hands whose move would otherwise be `usual`.

        A pair that is played on, and has no play of its own, takes those of its `by_total` row.
        """
        plays = self.plays_for(row, column)
        is_played_on = Action.SPLIT in legal and _turn(usual.action) > _ORDER[Action.SPLIT]
        if not plays and by_total and is_played_on:
            plays = self.plays_for(by_total, column)
        move = usual
        for play in plays:
            wanted = play.at_or_above if count >= play.index else play.below
            if wanted.action not in legal:
                continue
            if _is_first_choice(move.action) and move.action not in play.actions:
                continue
            move = wanted
            if _turn(move.action) < _LAST:
                break
        return move

    def check(self, legal_in: Mapping[Cell, Collection[Choice]], game_name: str) -> None:
        """Refuse a play whose column or move the game does not have, as `Chart.check` does."""
        ever_legal: dict[IndexPlay, set[Choice]] = {}
        for (row, column), legal in legal_in.items():
            for play in self.plays_for(row, column):
                ever_legal.setdefault(play, set()).update(legal)
        columns = {column for _, column in legal_in}
        for play in self.plays:
            where = f"The index play for {cell_name(play.row, play.column)}"
            if play.column not in columns:
                shows = f"never shows {play.column}" if play.column else "shows a card"
                raise InputError(f"{where} does not fit {game_name}, whose dealer {shows}.")
            for move in (play.at_or_above, play.below):
                if play in ever_legal and move.action not in ever_legal[play]:
                    why = never_allowed(move, ever_legal[play], game_name)
                    raise InputError(f"{where} says {move}, but {why}")

    def unused(self, cells: Iterable[Cell]) -> list[IndexPlay]:
        """The plays that cover none of these cells. A range, such as "hard 17+", counts as one."""
        used = {_range_of(play) for row, column in cells for play in self.plays_for(row, column)}
        unused: dict[IndexPlay, IndexPlay] = {}
        for play in self.plays:
            if _range_of(play) not in used:
                unused.setdefault(_range_of(play), play)
        return list(unused.values())

    def to_json(self) -> list[dict[str, Any]]:
        """The lines of the file, with insurance first."""
        lines = [play.to_json() for play in self.plays]
        if self.insure_at is not None:
            values = ("insurance", "A", plain_number(self.insure_at), "insure", "decline")
            lines.insert(0, dict(zip(FIELDS, values, strict=True)))
        return lines
