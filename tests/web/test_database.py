"""The database file: old ones open, and foreign or newer ones are left alone."""

import contextlib
import os
import sqlite3
from pathlib import Path

import pytest

from cardrules import (
    Action,
    HiddenCards,
    InputError,
    Outcome,
    SplitAces,
    Variant,
    hookimpl,
)
from cardrules.web.security import COOKIE
from cardrules.web.store import SCHEMA_VERSION, Store
from tests.web.support import Player, audit, query


class Golden:
    """The rules of the golden database, kept here so that no change to a shipped game voids it."""

    deck_count = hookimpl(lambda self: 1)
    penetration = hookimpl(lambda self: 1)
    hidden_card_policy = hookimpl(lambda self: HiddenCards.HOLE_CARD)
    dealer_peeks = hookimpl(lambda self: False)
    is_natural = hookimpl(lambda self: False)
    is_card_trick = hookimpl(lambda self: False)
    allows = hookimpl(lambda self, action: action in (Action.HIT, Action.STAND))
    split_ace_rules = hookimpl(lambda self: SplitAces())
    dealer_hits = hookimpl(lambda self, dealer: dealer.total < 17)
    resolve_tie = hookimpl(lambda self: Outcome.PUSH)
    payout = hookimpl(lambda self: 1)


def test_a_version_1_database_opens_and_plays_on(serve, database):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(Path(__file__).with_name("version_1.sql").read_text())
    player = Player(serve(games=[Variant("golden", Golden())]), {COOKIE: "1" * 64})
    state = player.look()
    assert (state["balance"], state["notices"]) == ("1965/2", [])
    assert state["round"]["seats"][0]["hands"][0]["cards"] == ["5S", "4S", "2S"]
    player.act("hit")
    assert player.act("stand")["balance"] == "2065/2"
    assert len(audit(database)) == 1


def test_a_new_database_names_its_version_and_is_private(database):
    Store(database).close()
    assert query(database, "PRAGMA user_version") == [(SCHEMA_VERSION,)]
    assert os.name == "nt" or database.stat().st_mode & 0o077 == 0


def newer(path):
    Store(path).close()
    query(path, f"PRAGMA user_version = {SCHEMA_VERSION + 1}")


def foreign(path):
    query(path, "CREATE TABLE players (name)")
    query(path, "PRAGMA user_version = 1")


def cut_short(path):
    Store(path).close()
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (newer, "schema version 2, but this cardrules reads version 1"),
        (foreign, "not a cardrules database"),
        (lambda path: path.write_text("x"), "not a cardrules database"),
        (cut_short, "Cannot use .* malformed"),
    ],
    ids=["newer", "foreign", "text", "cut short"],
)
def test_any_other_file_is_refused_untouched(database, make, message):
    make(database)
    before = database.read_bytes()
    with pytest.raises(InputError, match=message):
        Store(database)
    assert database.read_bytes() == before
    assert list(database.parent.iterdir()) == [database]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere.*No such file"):
        Store(tmp_path / "nowhere" / "chips.sqlite")
