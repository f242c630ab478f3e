"""An open round, when the server starts again with edited plugins or after an upgrade."""

import importlib
import sys
from pathlib import Path

import pytest

from cardrules import load, load_plugin
from cardrules.web._catalog import files_digest
from tests.web.support import audit, ledger, query

BONUS = """
from cardrules import hookimpl
class Bonus:
    @hookimpl
    def payout(self): return {}
"""
OLD_AUSTRALIAN = Path(__file__).parents[1] / "core" / "golden" / "save-2-australian.json"


@pytest.fixture
def paying(tmp_path):
    def game(odds):
        (tmp_path / "bonus.py").write_text(BONUS.format(odds))
        return load("blackjack").with_rules(load_plugin(f"{tmp_path / 'bonus.py'}:Bonus"))

    return game


def test_an_edit_voids_an_open_round(sit, serve, database, paying):
    player = sit("T 9 T 9", games=[paying(2)])
    player.deal(100)
    serve(games=[paying(2)])
    assert player.look()["balance"] == "900"
    serve(games=[paying(3)])
    state = player.look()
    assert (state["balance"], state["round"]) == ("1000", None)
    assert "is void" in state["notices"][0]
    assert ledger(database) == [("void", "0")]


def test_a_round_from_before_files_were_noted_plays_on(sit, serve, database, paying):
    player = sit("T 9 T 9", games=[paying(2)])
    player.deal(100)
    query(database, "DROP TABLE plugin_files")
    serve(games=[paying(2)])
    assert player.act("stand")["balance"] == "1200"


def test_the_users_imported_files_count_and_no_installed_one(tmp_path, monkeypatch):
    assert files_digest(load("spanish-21")) == ""
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "bonus.py").write_text("import club_odds\n" + BONUS.format("club_odds.PAYS"))
    digests = set()
    for odds in (2, 30):
        (tmp_path / "club_odds.py").write_text(f"PAYS = {odds}")
        importlib.invalidate_caches()
        plugin = load_plugin(f"{tmp_path / 'bonus.py'}:Bonus")
        digests.add(files_digest(load("blackjack").with_rules(plugin)))
        del sys.modules["club_odds"]
    assert len(digests) == 2


def test_an_upgrade_leaves_a_round_the_options_that_it_began_with(sit, database):
    player = sit("8 9 8 2 3", "A 9 A 5 6 9", games=[load("pontoon-australian")])
    player.deal(10)
    player.act("split")
    query(database, f"UPDATE tables SET save = '{OLD_AUSTRALIAN.read_text()}'")
    assert player.look()["notices"] == []
    assert player.act("hit")["round"]["seats"][0]["hands"][0]["cards"] == ["AS", "5C", "6C"]
    while not player.look()["round"]["over"]:
        player.act("stand")
    player.deal(10)
    assert player.act("split")["round"]["over"]  # Each ace now gets one card.
    assert [kind for kind, _ in ledger(database)] == ["round", "round"]
    audit(database)
