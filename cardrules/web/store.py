"""The SQLite file: each player's balance, tables and ledger. Money is exact, and kept as text."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Literal

import attrs

from ..errors import InputError

SCHEMA_VERSION = 1
APPLICATION_ID = b"CRul"
STARTING_CHIPS = Fraction(1000)

_SCHEMA = (
    "CREATE TABLE players (player TEXT PRIMARY KEY, balance TEXT NOT NULL)",
    """CREATE TABLE tables (
        player TEXT NOT NULL, game TEXT NOT NULL, turn INTEGER NOT NULL, staked TEXT NOT NULL,
        save TEXT, PRIMARY KEY (player, game))""",
    """CREATE TABLE ledger (
        entry INTEGER PRIMARY KEY, player TEXT NOT NULL, game TEXT NOT NULL, kind TEXT NOT NULL,
        amount TEXT NOT NULL)""",
    f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)

Entry = Literal["round", "void", "waived", "reset"]


@attrs.frozen(repr=False)
class Place:
    """A player's place at one game. `turn` counts its changes, and `staked` is in its round."""

    game: str
    turn: int = 0
    staked: Fraction = Fraction()
    save: str | None = None


class Account:
    """One player's rows, inside a transaction. A player has none until their first move.

    The balance moves only with a stake or a ledger entry, so it is always the starting chips,
    plus the ledger, less the stakes.
    """

    def __init__(self, database: sqlite3.Connection, player: str) -> None:
        self._database, self._player = database, player
        row = self._run("SELECT balance FROM players WHERE player = ?").fetchone()
        self.balance = Fraction(row[0]) if row else STARTING_CHIPS

    def place(self, game: str) -> Place:
        query = "SELECT turn, staked, save FROM tables WHERE player = ? AND game = ?"
        row = self._run(query, game).fetchone()
        return Place(game, row[0], Fraction(row[1]), row[2]) if row else Place(game)

    def open_games(self) -> list[str]:
        query = "SELECT game FROM tables WHERE player = ? AND staked != '0' ORDER BY game"
        return [game for (game,) in self._run(query)]

    def advance(self, place: Place, save: str | None, staked: Fraction) -> None:
        """Take a place to its next turn, and move the change in its stake from the balance."""
        row = place.game, place.turn + 1, str(staked), save
        self._run("REPLACE INTO tables VALUES (?, ?, ?, ?, ?)", *row)
        self._add(place.staked - staked)

    def enter(self, game: str, kind: Entry, amount: Fraction) -> None:
        self._run("INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?)", game, kind, str(amount))
        self._add(amount)

    def _add(self, amount: Fraction) -> None:
        self.balance += amount
        self._run("REPLACE INTO players VALUES (?, ?)", str(self.balance))

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, (self._player, *values))


class Store:
    """Opens or creates a database. Any other file is refused, and left as it was."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            _check_header(path)
            self._database = sqlite3.connect(
                path.absolute(), isolation_level=None, check_same_thread=False
            )
            with contextlib.ExitStack() as on_failure:
                on_failure.callback(self.close)
                self._prepare(path)
                on_failure.pop_all()
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(
                f"Cannot use {path} as the database: {cause}. Give another with --database."
            ) from error

    def _prepare(self, path: Path) -> None:
        with self._transaction():
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise InputError(
                    f"{path} has schema version {version}, but this cardrules reads version "
                    f"{SCHEMA_VERSION}. Upgrade cardrules, or give another file with --database."
                )
            if not version:
                for statement in _SCHEMA:
                    self._database.execute(statement)
        # Only now, so that the application id is in the file's own header and not in the log.
        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.execute("PRAGMA synchronous = NORMAL")

    @contextlib.contextmanager
    def account(self, player: str) -> Iterator[Account]:
        """A player's rows, for one transaction, which an exception undoes."""
        with self._transaction():
            yield Account(self._database, player)

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock, self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._database.close()


def _check_header(path: Path) -> None:
    """Tell whose file it is without SQLite, which may write to a database just to open it."""
    if not path.exists():
        path.touch(mode=0o600)  # It will hold every shoe.
    if not path.is_file():
        raise InputError(f"The database {path} must be a file. Give one with --database.")
    with path.open("rb") as file:
        header = file.read(72)
    if header and not (header.startswith(b"SQLite format 3\0") and header[68:] == APPLICATION_ID):
        raise InputError(
            f"{path} is not a cardrules database, and is left as it was. "
            "Give another file with --database."
        )
