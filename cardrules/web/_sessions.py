"""Each player's tables and chips. A request is one session, and a session is one transaction."""

import contextlib
import copy
import functools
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
from ..errors import quote, suggest
from ..play._money import shortfall
from ._catalog import files_digest, is_installed
from ._chips import MIN_BET, affordable, affordable_amounts, chips_text, read_amount, read_bet
from ._repertoire import actions_of
from ._serializers import Json, action_words, pay_tables, plugin_location, round_json, why_not
from ._store import STARTING_CHIPS, Account, Store

NewTable = Callable[[Variant], Table]

_log = logging.getLogger(__name__)


class StaleError(CardRulesError):
    """A request made for a turn that has passed."""


class TableService:
    """Serves games by name. `new_table` makes a player's first table of each."""

    def __init__(self, store: Store, games: Iterable[Variant], new_table: NewTable = Table) -> None:
        self.games = {game.name: game for game in games}
        self._files = {name: files_digest(game) for name, game in self.games.items()}
        self._actions_of = functools.cache(actions_of)
        self._store = store
        self._new_table = new_table

    def game(self, name: str) -> Variant:
        """The game that is served under a name."""
        if name not in self.games:
            raise InputError(f"No game is named {quote(name)}. {suggest(name, self.games)}")
        return self.games[name]

    @contextlib.contextmanager
    def session(self, player: str, name: str, turn: int | None = None) -> Iterator["Session"]:
        """A player at a game, for one transaction. `turn`, if given, must be the present one."""
        game = self.game(name)
        actions = self._actions_of(game)
        with self._store.account(player) as account:
            session = Session(account, game, self._new_table, self._files[name], actions)
            # A refusal would undo these refunds, and the page looks again after every refusal.
            for other in account.open_games():
                if other not in self.games:
                    session.discard_table(other, "is no longer served")
            if turn is not None and turn != session.turn:
                raise StaleError("The table had moved on, so that was not played.")
            yield session


class Session:
    """One request at one player's table. `look` and each move answer with what the page shows.

    `files` is the digest of the game's plugin files, and `actions` are those that it has.
    """

    def __init__(
        self, account: Account, game: Variant, new_table: NewTable, files: str, actions: list[str]
    ) -> None:
        self._actions = actions
        self._account = account
        self._files = files
        self._game = game
        self._hands = game.referee.deal.hands
        self._least_to_deal = MIN_BET * self._hands
        self._new_table = new_table
        self._notices: list[str] = []
        self._table: Table | None = None
        self.view: View | None = None
        """The open round, or the last one."""
        self._round_fields: Json = {}
        self._resume()

    @property
    def balance(self) -> Fraction:
        """The chips that the player has not staked."""
        return self._account.balance

    @property
    def turn(self) -> int:
        """How many times this table has changed. Unlike a view's, it outlasts a discarded table."""
        return self._account.saved_game(self._game.name).turn

    def look(self) -> Json:
        """The table as it stands."""
        view = self.view
        amounts = affordable_amounts(view, self.balance) if view else {}
        game = self._table.game if self._table else self._game
        net = view.net if view else None
        waived = Fraction() if net is None else self._account.waived(self._game.name)
        return self._round_fields | {
            "game": self._game.name,
            "turn": self.turn,
            "balance": str(self.balance),
            "hands_per_seat": self._hands,
            "side_bets": pay_tables(self._game),
            "affordable": affordable(view, self.balance) if view else [],
            "amounts": {
                action: {"least": str(least), "most": str(most)}
                for action, (least, most) in amounts.items()
            },
            "actions": sorted({*self._actions, *(view.legal_actions if view else ())}),
            "why_not": why_not(game, view, self._actions, self.balance) if view else {},
            "net": None if net is None else str(net + waived),
            "waived": str(waived),
            "open_games": self._account.open_games(),
            "out_of_chips": self.balance < self._least_to_deal,
            "can_reset": self._can_reset(),
            "was_reset": bool(view and view.over and self._account.was_reset_since(view.game)),
            "notices": self._notices,
        }

    def deal(self, bet: str, side_bets: Json | None = None) -> Json:
        """Start a round."""
        main_stake = read_bet(bet, "The bet")
        side_stakes = {
            name: read_bet(stake, f"The side bet {quote(name)}")
            for name, stake in (side_bets or {}).items()
        }
        if self.view and not self.view.over:
            raise IllegalActionError("Cannot deal inside a round. Finish it first.")
        if self._table and self._table.game != self._game:
            self._table = None  # It was kept only for a round from before an upgrade.
        cost = main_stake * self._hands + sum(side_stakes.values())
        return self._play(lambda table: table.deal(main_stake, side_bets=side_stakes), cost)

    def act(self, action: str, amount: str | None = None) -> Json:
        """Take an action, by its usual name or a house action's own."""
        view = self.view
        round = self._table.round if self._table else None
        if view is None or round is None or view.over:
            raise IllegalActionError("No round is open. Place a bet and deal.")
        if action not in view.legal_actions:
            raise IllegalActionError(
                f"Cannot {quote(action)} now. Choose from: {', '.join(view.legal_actions)}."
            )
        chosen = view.legal_actions[view.legal_actions.index(action)]
        money = None if amount is None else read_amount(amount, view.amounts.get(chosen, ()))
        cost = round.cost(chosen, money)
        return self._play(lambda table: table.act(chosen, amount=money), cost)

    def reset(self) -> Json:
        """Give a player who cannot bet their starting chips again."""
        if not self._can_reset():
            raise IllegalActionError(
                f"Chips are reset only when you have less than {self._least_to_deal}, "
                "with no round open."
            )
        saved = self._account.saved_game(self._game.name)
        self._account.advance(saved, saved.save, saved.staked)
        self._account.record(saved.game, "reset", STARTING_CHIPS - self.balance)
        return self.look()

    def discard_table(self, game: str, why: str) -> None:
        """Give up a table that cannot be dealt from, and return any stake on it."""
        saved = self._account.saved_game(game)
        self._account.advance(saved, None, Fraction())
        if saved.staked:
            self._account.record(game, "void", Fraction())
            self._notices.append(f"Your round of {game} is void: it {why}. Your stake is back.")

    def _can_reset(self) -> bool:
        return self.balance < self._least_to_deal and not self._account.open_games()

    def _resume(self) -> None:
        saved = self._account.saved_game(self._game.name)
        try:
            if saved.staked and self._account.plugin_files(saved) not in (None, self._files):
                raise SaveError("A plugin's file was edited while its round was open.")
            self._use(None if saved.save is None else self._restore(saved.save))
            if self._at_stake() != saved.staked:
                raise SaveError("The saved round's stakes have changed.")
        except (SaveError, PluginError) as error:
            _log.warning("A table of %s is given up. %s", saved.game, error)
            self.discard_table(saved.game, "cannot be resumed under its present rules")
            self._use(None)

    def _restore(self, save: str) -> Table:
        try:
            return Table.restore(save, self._game)
        except SaveError as error:
            if not (error.options and is_installed(self._game)):
                raise
            # An upgrade has changed the game's options. The round keeps those that it began with.
            return Table.restore(save, self._game.with_options(**error.options))

    def _use(self, table: Table | None) -> None:
        """Take a table as the player's. Describing it asks the rules, so it may raise."""
        view = table.view() if table else None
        game = table.game if table else self._game
        self._round_fields = {
            "round": round_json(game, view) if view and view.seats else None,
            "words": action_words(game, view),
            "new_shoe": bool(table and table.round and not table.round.first_shoe.position),
        }
        self._table = table
        self.view = view

    def _at_stake(self) -> Fraction:
        return self.view.staked if self.view and not self.view.over else Fraction()

    def _play(self, move: Callable[[Table], object], cost: Fraction) -> Json:
        if cost > self.balance:
            raise IllegalActionError(
                f"That takes {chips_text(cost)} chips, but you have {chips_text(self.balance)}."
            )
        events_seen = len(self.view.events) if self.view and not self.view.over else 0
        while_dealing = {"from_event": events_seen, "balance": str(self.balance - cost)}
        before = self._table or self._new_table(self._game)
        table = copy.copy(before)
        try:
            move(table)
            self._use(table)
        except PluginError as error:
            _log.error("A round of %s is void. %s", self._game.name, error)
            self._notices.append(
                f"A rule failed, in {plugin_location(error)}, so the round is void and your "
                "stake is back. The server's terminal has the details."
            )
            table = before
            table.void(next_deal=True)
            self._use(table)
        self._store(table)
        return self.look() | {"dealing": while_dealing}

    def _store(self, table: Table) -> None:
        """Save the table after a move, and settle its round if that is over."""
        account = self._account
        game = self._game.name
        account.advance(account.saved_game(game), table.save(), self._at_stake())
        account.note_plugin_files(account.saved_game(game), self._files)
        if self.view is None or self.view.net is None:
            return
        # Other games draw on the same balance during a round, so the table is given no `funds`.
        waived = shortfall(self.view.net, funds=account.balance)
        account.record(game, "void" if self.view.void else "round", self.view.net)
        if waived:
            account.record(game, "waived", Fraction(waived))
            self._notices.append("That loss is more than you had. The house waives the rest.")
