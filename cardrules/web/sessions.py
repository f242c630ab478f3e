"""The house deals for each player and keeps their chips, one transaction a move."""

import contextlib
import copy
import logging
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from .. import (
    CardRulesError,
    IllegalActionError,
    InputError,
    PluginError,
    SaveError,
    Table,
    Variant,
    View,
)
from ..amounts import positive
from ..errors import quote, suggest
from .serializers import Json, affordable, plugin_location, show, words
from .store import STARTING_CHIPS, Account, Store

CHIPS = (1, 5, 25, 100, 500)
MAX_BET = 1_000_000

NewTable = Callable[[Variant], Table]

_log = logging.getLogger(__name__)


class StaleError(CardRulesError):
    """A request made for a turn that has gone by."""


class Tables:
    """Serves games by name. `new_table` makes a player's first table of each."""

    def __init__(self, store: Store, games: Iterable[Variant], new_table: NewTable = Table) -> None:
        self.games = {game.name: game for game in games}
        self._store, self._new_table = store, new_table

    def game(self, name: str) -> Variant:
        if name not in self.games:
            raise InputError(f"No game is named {quote(name)}. {suggest(name, self.games)}")
        return self.games[name]

    @contextlib.contextmanager
    def session(self, player: str, name: str, turn: int | None = None) -> Iterator["Session"]:
        """A player at a game, for one transaction. `turn`, if given, must be the present one."""
        game = self.game(name)
        with self._store.account(player) as account:
            visit = Session(account, game, self._new_table)
            # A refusal would undo these refunds, and the page looks again after every refusal.
            for other in account.open_games():
                if other not in self.games:
                    visit.write_off(other, "is no longer served")
            if turn is not None and turn != visit.turn:
                raise StaleError("The table had moved on, so that was not played.")
            yield visit


class Session:
    """One request's stay at a table. `look` and each move answer with what the page shows."""

    def __init__(self, account: Account, game: Variant, new_table: NewTable) -> None:
        self._account, self._game, self._new_table = account, game, new_table
        self._notices: list[str] = []
        self._table = self._resume()

    @property
    def view(self) -> View | None:
        return self._table.view() if self._table else None

    @property
    def balance(self) -> Fraction:
        return self._account.balance

    @property
    def turn(self) -> int:
        return self._account.saved_game(self._game.name).turn

    def _resume(self) -> Table | None:
        place = self._account.saved_game(self._game.name)
        if place.save is None:
            return None
        try:
            table = Table.restore(place.save, self._game)
            view = table.view()
            if view and _at_stake(view) != place.staked:
                raise SaveError("The saved round's stakes have changed.")
            self._describe(table)
        except (SaveError, PluginError) as error:
            _log.warning("A table of %s is given up. %s", place.game, error)
            self.write_off(place.game, "cannot be resumed under its present rules")
            return None
        return table

    def write_off(self, game: str, why: str) -> None:
        """Give up a table that cannot be dealt from, and return any stake on it."""
        place = self._account.saved_game(game)
        self._account.advance(place, None, Fraction())
        if place.staked:
            self._account.record(game, "void", Fraction())
            self._notices.append(f"Your round of {game} is void: it {why}. Your stake is back.")

    def look(self) -> Json:
        return self._state(self._describe(self._table))

    def deal(self, bet: str) -> Json:
        amount = positive(bet, "The bet")
        # Any finer, and a run of odd bets could make a balance of thousands of digits.
        if not CHIPS[0] <= amount <= MAX_BET or (amount * 100).denominator != 1:
            raise InputError(
                f"The bet is {quote(bet)}, but must be from {CHIPS[0]} to {MAX_BET:,}, "
                "with at most two decimal places."
            )
        if self._account.saved_game(self._game.name).staked:
            raise IllegalActionError("Cannot deal inside a round. Finish it first.")
        return self._play(lambda table: table.deal(amount), amount, seen=0)

    def act(self, action: str) -> Json:
        view = self.view
        if view is None or view.over:
            raise IllegalActionError("No round is open. Place a bet and deal.")
        cost = next((cost for legal, cost in view.costs.items() if legal == action), None)
        if cost is None:
            raise IllegalActionError(
                f"Cannot {quote(action)} now. Choose from: {', '.join(view.legal_actions)}."
            )
        return self._play(lambda table: table.act(action), cost, seen=len(view.events))

    def reset(self) -> Json:
        if not self._can_reset():
            raise IllegalActionError(
                f"Chips are reset only when you have less than {CHIPS[0]}, with no round open."
            )
        place = self._account.saved_game(self._game.name)
        self._account.advance(place, place.save, place.staked)
        self._account.record(place.game, "reset", STARTING_CHIPS - self.balance)
        return self.look()

    def _can_reset(self) -> bool:
        return self.balance < CHIPS[0] and not self._account.open_games()

    def _play(self, move: Callable[[Table], object], cost: Fraction, seen: int) -> Json:
        if cost > self.balance:
            raise IllegalActionError(f"That takes {cost} chips, but you have {self.balance}.")
        while_dealing = {"from_event": seen, "balance": str(self.balance - cost)}
        before = self._table or self._new_table(self._game)
        table = copy.copy(before)
        try:
            move(table)
            described = self._describe(table)
        except PluginError as error:
            _log.error("A round of %s is void. %s", self._game.name, error)
            self._notices.append(
                f"A rule failed, in {plugin_location(error)}, so the round is void and your stake is "
                "back. The server's terminal has the details."
            )
            table = before
            table.void(next_deal=True)
            described = self._describe(table)
        self._table = table
        self._book(table)
        return self._state(described) | {"dealing": while_dealing}

    def _book(self, table: Table) -> None:
        account, game, view = self._account, self._game.name, table.view()
        assert view
        account.advance(account.saved_game(game), table.save(), _at_stake(view))
        if view.net is not None:
            account.record(game, "void" if view.void else "round", view.net)
        if account.balance < 0:
            account.record(game, "waived", -account.balance)
            self._notices.append("That loss is more than you had. The house waives the rest.")

    def _describe(self, table: Table | None) -> Json:
        """The part of the page that asks the rules, and so may raise a PluginError."""
        view = table.view() if table else None
        return {
            "round": show(self._game, view) if view and view.seats else None,
            "words": words(self._game, view),
            "new_shoe": bool(table and table.round and not table.round.first_shoe.position),
        }

    def _state(self, described: Json) -> Json:
        view = self.view
        return described | {
            "game": self._game.name,
            "turn": self.turn,
            "balance": str(self.balance),
            "affordable": affordable(view, self.balance) if view else [],
            "open_games": self._account.open_games(),
            "can_reset": self._can_reset(),
            "notices": self._notices,
        }


def _at_stake(view: View) -> Fraction:
    return Fraction() if view.over else view.staked
