"""A function with @hookimpl is a plugin by itself."""

import pickle
import subprocess
import sys

import pytest

from cardrules import (
    PluginError,
    SaveError,
    Table,
    Variant,
    explain,
    hookimpl,
    load,
    load_plugin,
    rule_sheet,
    solve,
)
from tests.core.support import play, refused, ruled, run_json

BLACKJACK = load("blackjack")
TWENTY_WINS = "T 9 T 9"
SOURCE = """
from cardrules import hookimpl
PAYS = 3
@hookimpl
def payout(hand):
    return PAYS if hand.total == 20 else None
@hookimpl
def dealer_hits():
    return True
"""


@hookimpl(specname="payout")
def lucky_twenty(hand):
    """A winning 20 pays 3:1."""
    return 3 if hand.total == 20 else None


def bonus(total, odds):
    @hookimpl
    def payout(hand):
        return odds if hand.total == total else None

    return payout


@pytest.fixture
def file(tmp_path):
    (tmp_path / "rules.py").write_text(SOURCE)
    return tmp_path / "rules.py"


def test_it_is_named_and_described_by_its_own_name_and_docstring():
    game = Variant("club", *BLACKJACK.plugins, lucky_twenty)
    assert repr(game) == "<Variant 'club': Basics, Blackjack, lucky_twenty>"
    assert explain(game, *play(game, TWENTY_WINS, "stand").results) == "lucky twenty pays 3:1"
    assert dict(rule_sheet(game))["Payouts"].endswith("Overriding that: A winning 20 pays 3:1.")


def test_namesakes_all_count_and_the_last_wins():
    game = BLACKJACK.with_rules(bonus(20, 2), bonus(20, 5), bonus(19, 4))
    assert explain(game, *play(game, TWENTY_WINS, "stand").results) == "house rule pays 5:1"
    assert play(game, "T 9 9 9", "stand").net == 4


def test_mistakes_name_the_function():
    def payout(hand):
        return 2

    def payouts(hand):
        return 2

    with refused(PluginError, "The function payout is not a plugin. Put @hookimpl..."):
        BLACKJACK.with_rules(payout)
    with refused(PluginError, "payouts is not a hook. Did you mean 'payout'?..."):
        BLACKJACK.with_rules(hookimpl(payouts))
    with refused(PluginError, "payout(hand=Hand(...)) answered 1.5. ..."):
        play(BLACKJACK.with_rules(bonus(20, 1.5)), TWENTY_WINS, "stand")


def test_a_save_records_its_closure():
    save = Table(BLACKJACK.with_rules(bonus(20, 2))).save()
    Table.restore(save, BLACKJACK.with_rules(bonus(20, 2)))
    with refused(SaveError, "...payout's odds was '2', not '3'..."):
        Table.restore(save, BLACKJACK.with_rules(bonus(20, 3)))


def test_a_save_records_the_constants_that_it_reads(file):
    save = Table(BLACKJACK.with_rules(load_plugin(f"{file}:payout"))).save()
    file.write_text(SOURCE + "UNUSED = 1")
    Table.restore(save, BLACKJACK.with_rules(load_plugin(f"{file}:payout")))
    file.write_text(SOURCE.replace("= 3", "= 4"))
    with refused(SaveError, "...payout's PAYS was '3', not '4'..."):
        Table.restore(save, BLACKJACK.with_rules(load_plugin(f"{file}:payout")))


def test_it_pickles(file):
    for plugin in (lucky_twenty, load_plugin(f"{file}:payout")):
        game = BLACKJACK.with_rules(plugin)
        copy = pickle.loads(pickle.dumps(game))
        assert copy.digest == game.digest
        assert play(copy, TWENTY_WINS, "stand").net == 3


def test_it_is_solved_as_the_same_rule_in_a_class_is(file):
    edge = solve(ruled("blackjack", payout=bonus(20, 3))).house_edge
    assert solve(BLACKJACK.with_rules(lucky_twenty)).house_edge == edge
    assert run_json(f"edge blackjack --plugin {file}:payout")["house_edge"] == edge


def test_one_from_a_file_reaches_a_process_that_lacks_the_file(file):
    data = pickle.dumps(BLACKJACK.with_rules(load_plugin(f"{file}:payout")))
    file.unlink()
    program = (
        "import pickle, sys, cardrules; game = pickle.load(sys.stdin.buffer); "
        f"print(cardrules.Table(game, stack={TWENTY_WINS!r}).deal(1).after('stand').net)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], input=data)
    assert printed.strip() == b"3"
