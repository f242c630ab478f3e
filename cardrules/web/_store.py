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

_SECONDS_TO_FINISH = 2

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

# The first servers to write this schema neither made this table nor read it. So a row holds only
# for its own turn, and a turn may have none.
_PLUGIN_FILES = """CREATE TABLE IF NOT EXISTS plugin_files (
    player TEXT NOT NULL, game TEXT NOT NULL, turn INTEGER NOT NULL, digest TEXT NOT NULL,
    PRIMARY KEY (player, game))"""

Entry = Literal["round", "void", "waived", "reset"]


@attrs.frozen(repr=False)
class SavedGame:
    """One player's table of one game. `turn` counts its changes, and `staked` is in its round."""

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
        self._database = database
        self._player = player
        row = self._run("SELECT balance FROM players WHERE player = ?").fetchone()
        self.balance = Fraction(row[0]) if row else STARTING_CHIPS

    def saved_game(self, game: str) -> SavedGame:
        query = "SELECT turn, staked, save FROM tables WHERE player = ? AND game = ?"
        row = self._run(query, game).fetchone()
        if row is None:
            return SavedGame(game)
        turn, staked, save = row
        return SavedGame(game, turn, Fraction(staked), save)

    def open_games(self) -> list[str]:
        """The games in which the player has a round open."""
        query = "SELECT game FROM tables WHERE player = ? AND staked != '0' ORDER BY game"
        return [game for (game,) in self._run(query)]

    def was_reset_since(self, game: str) -> bool:
        """Whether the chips have been reset since the last round of a game ended."""
        query = """SELECT kind FROM ledger WHERE player = ? AND (game = ? OR kind = 'reset')
            ORDER BY entry DESC LIMIT 1"""
        latest = self._run(query, game).fetchone()
        return bool(latest == ("reset",))

    def waived(self, game: str) -> Fraction:
        """How much of the loss in the last round of a game was more than the player had."""
        query = """SELECT kind, amount FROM ledger WHERE player = ? AND game = ? AND kind != 'reset'
            ORDER BY entry DESC LIMIT 1"""
        kind, amount = self._run(query, game).fetchone() or ("", "0")
        return Fraction(amount) if kind == "waived" else Fraction()

    def advance(self, saved: SavedGame, save: str | None, staked: Fraction) -> None:
        """Take a game to its next turn, and move the change in its stake from the balance."""
        statement = "REPLACE INTO tables VALUES (?, ?, ?, ?, ?)"
        self._run(statement, saved.game, saved.turn + 1, str(staked), save)
        self._add(saved.staked - staked)

    def plugin_files(self, saved: SavedGame) -> str | None:
        """The digest of the plugin files under which a game was saved, if that was noted."""
        query = "SELECT digest FROM plugin_files WHERE player = ? AND game = ? AND turn = ?"
        row = self._run(query, saved.game, saved.turn).fetchone()
        return str(row[0]) if row else None

    def note_plugin_files(self, saved: SavedGame, digest: str) -> None:
        """Note the digest of the plugin files under which a game has just been saved."""
        self._run("REPLACE INTO plugin_files VALUES (?, ?, ?, ?)", saved.game, saved.turn, digest)

    def record(self, game: str, kind: Entry, amount: Fraction) -> None:
        """Write an amount in the ledger, and add it to the balance."""
        self._run("INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?)", game, kind, str(amount))
        self._add(amount)

    def _add(self, amount: Fraction) -> None:
        self.balance += amount
        self._run("REPLACE INTO players VALUES (?, ?)", str(self.balance))

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        """Run a statement whose first parameter is the player."""
        return self._database.execute(statement, (self._player, *values))


class Store:
    """Opens or creates one server's database. Any other file is refused, and left unchanged."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            _check_header(path)
            with contextlib.ExitStack() as opened:
                opened.enter_context(_only_server(path))
                self._database = sqlite3.connect(
                    path.absolute(), isolation_level=None, check_same_thread=False
                )
                opened.callback(self._database.close)
                self._prepare(path)
                self._opened = opened.pop_all()
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(
                f"Cannot use {path} as the database: {cause}. Give another with --database."
            ) from error

    def _prepare(self, path: Path) -> None:
        # A move is answered only once it is on the disk. macOS needs the second setting for that.
        self._database.execute("PRAGMA synchronous = FULL")
        self._database.execute("PRAGMA fullfsync = ON")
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
            self._database.execute(_PLUGIN_FILES)
        # Only now, so that the application id is in the file's own header and not in the log.
        self._database.execute("PRAGMA journal_mode = WAL")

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
        """Leave everything in the one file. A move that is stuck in a rule is undone."""
        is_idle = self._lock.acquire(timeout=_SECONDS_TO_FINISH)
        try:
            self._opened.close()
        finally:
            if is_idle:
                self._lock.release()


@contextlib.contextmanager
def _only_server(path: Path) -> Iterator[None]:
    """Keep other servers off a database. Each would void the rounds of games that it lacks.

    The lock is on a file beside the database, so that other programs can still read that. SQLite
    takes it, in the same way on every system, and the system lifts it if the server is killed.
    """
    lock_path = Path(f"{path.resolve()}-lock")
    with contextlib.closing(sqlite3.connect(lock_path, timeout=0, check_same_thread=False)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = MEMORY")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InputError(
                f"{path} is in use by another cardrules server. "
                "Stop that one, or give another file with --database."
            ) from None
        try:
            yield
        finally:
            lock.close()
            with contextlib.suppress(OSError):
                lock_path.unlink()


def _check_header(path: Path) -> None:
    """Tell whose file it is without SQLite, which may write to a database just to open it."""
    if not path.exists():
        path.touch(mode=0o600)  # It will hold every shoe.
    if not path.is_file():
        raise InputError(f"The database {path} must be a file. Give one with --database.")
    with path.open("rb") as file:
        header = file.read(72)
    is_ours = header.startswith(b"SQLite format 3\0") and header[68:] == APPLICATION_ID
    if header and not is_ours:
        raise InputError(
            f"{path} is not a cardrules database, and is left as it was. "
            "Give another file with --database."
        )
