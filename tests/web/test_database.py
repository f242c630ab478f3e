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
    load,
)
from cardrules.web._security import COOKIE
from cardrules.web._store import SCHEMA_VERSION, Store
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


def restore(database, dump):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(Path(__file__).with_name(dump).read_text())


def test_a_version_1_database_opens_and_plays_on(serve, database):
    restore(database, "version_1.sql")
    player = Player(serve(games=[Variant("golden", Golden())]), {COOKIE: "1" * 64})
    state = player.look()
    assert (state["balance"], state["notices"]) == ("1965/2", [])
    assert state["round"]["seats"][0]["hands"][0]["cards"] == ["5S", "4S", "2S"]
    player.act("hit")
    assert player.act("stand")["balance"] == "2065/2"
    assert len(audit(database)) == 1


# What version 0.1.0 did with the same database, game by game: the net of the round that it held
# (None if open), and then the net and the dealer's cards of that round or else of the next.
RELEASED = {
    "blackjack": (None, "5", "AS 6S"),
    "pontoon": ("-15", "-2", "QH JS"),
    "spanish-21": (None, "-40", "9D KC"),
    "free-bet": (None, "-5", "KS 9S"),
    "double-exposure": ("25", "-2", "4C KC 3S"),
    "european": (None, "-4", "AS 5S KS 3C"),
    "pontoon-online": (None, "-1", "9D 8C"),
    "european (custom)": ("-50", "2", "9S 7S 2D"),
}


def test_a_database_of_the_shipped_games_keeps_its_rounds_and_shoes(serve, database):
    """Its last round is a late surrender that lost half, where today's rule would take it all."""
    restore(database, "version_1_games.sql")
    games = [load(name) for name in list(RELEASED)[:-1]]
    games.append(load("european", surrender="late").named("european (custom)"))
    player = Player(serve(games=games), {COOKIE: "1" * 64})
    assert player.look()["balance"] == "875"
    for game, (held_net, net, dealer) in RELEASED.items():
        state = player.at(game).look()
        assert (state["round"]["net"], state["notices"]) == (held_net, [])
        if state["round"]["over"]:
            state = player.deal(2)
        while legal := state["round"]["legal_actions"]:
            state = player.act(next(each for each in ("decline", "stand", "hit") if each in legal))
        assert (state["round"]["net"], state["round"]["dealer"]["cards"]) == (net, dealer.split())
    assert list(audit(database).values()) == [913]


def test_every_commit_is_synced(database):
    full = 2
    with contextlib.closing(Store(database)) as store:
        assert store._database.execute("PRAGMA synchronous").fetchone() == (full,)


def test_a_second_server_is_refused_under_any_name_for_the_file(database):
    link = database.with_name("link.sqlite")
    link.symlink_to(database)
    with contextlib.closing(Store(database)):
        for path in (database, link):
            with pytest.raises(InputError, match="in use by another cardrules server"):
                Store(path)
    Store(link).close()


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
