"""A hook answers in a variant as it does when called, and each use sees it as it then is."""

import contextlib
import copy
import importlib
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pluggy
import pytest

from cardrules import (
    InputError,
    SaveError,
    Table,
    hookimpl,
    house_rule,
    load,
    load_plugin,
    rule_sheet,
    simulate,
    solve,
)
from cardrules._strategy.reading import read_strategy
from cardrules.simulation._fallback import EngineJob
from cardrules.simulation._processes import PackedJob, process_pool
from cardrules.testing import InvariantError, check_variant
from tests.core.support import play, rule

BLACKJACK = load("blackjack")

CONFIG = """
PAYS = 2
DECKS = 6
TARGET = 21
KING = 10
EXTRA = 0
BETS = []

def pays():
    return PAYS
"""
RULES = """
import attrs
from cardrules import hookimpl
from cardrules.options import number
from . import config
from .config import pays

class Level: ...

GOLD = Level()
PAYS = {GOLD: 2}
LEVELS = {GOLD}
LOG = ["opened"]
CACHE = {}
SUBCLASSES = []
calls = 0

class Keyed:
    def __init__(self): self.level = GOLD
    @hookimpl
    def payout(self): return PAYS.get(self.level)

class InASet(Keyed):
    @hookimpl
    def payout(self): return 2 if self.level in LEVELS else None

class Defaulted(Keyed):
    def is_gold(self, gold=GOLD): return self.level is gold
    @hookimpl
    def payout(self): return 2 if self.is_gold() else None

class Typed:
    def __init_subclass__(cls): SUBCLASSES.append(cls)
    @hookimpl
    def payout(self): return 2 if type(self) is Typed and not SUBCLASSES else None

@attrs.frozen
class Optioned:
    level: Level = GOLD
    size: int = number("Unused.", 1, 9, default=1)
    @hookimpl
    def payout(self): return 2 if self.level is GOLD else None

class Importing:
    @hookimpl
    def payout(self):
        from .config import PAYS
        return PAYS

@attrs.frozen
class Named:
    @hookimpl
    def payout(self): return 2 if self is NAMED else None

class Listed:
    def __copy__(self): return self
    @hookimpl
    def payout(self): return config.BY_RULE.get(self)

NAMED = Named()
LISTED = Listed()
config.BY_RULE = {LISTED: 2}

class Logging:
    def __init__(self):
        self.log = ["opened"]
        self.count = 0
    @hookimpl
    def payout(self):
        global calls
        calls += 1
        self.count += 1
        self.log.append(2)
        LOG.append(2)
        CACHE[calls] = 2
        return 2

class Configured:
    @hookimpl
    def payout(self): return config.PAYS
    @hookimpl
    def deck_count(self): return config.DECKS
    @hookimpl
    def target(self): return config.TARGET
    @hookimpl
    def card_value(self, card): return config.KING if card.rank == "K" else None
    @hookimpl
    def side_bets(self): return config.BETS

class Helped:
    @hookimpl
    def payout(self): return pays()

class Totalled:
    @hookimpl
    def hand_total(self, hand): return hand.hard_total + config.EXTRA
"""


@pytest.fixture
def rules(tmp_path, monkeypatch):
    """A module of plugins, in a package of the user's own."""
    (tmp_path / "club").mkdir()
    for name, source in {"__init__": "", "config": CONFIG, "rules": RULES}.items():
        (tmp_path / "club" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("club.rules")
    for name in ("club", "club.config", "club.rules"):
        del sys.modules[name]


def win(game):
    return play(game, "T 9 T 9", "stand").net


def stand(hand, upcards):
    return "stand"


@pytest.mark.parametrize(
    "name", ["Keyed", "InASet", "Defaulted", "Typed", "Optioned", "Importing", "NAMED", "LISTED"]
)
def test_a_hook_answers_as_it_does_when_called(rules, name):
    plugin = getattr(rules, name)
    plugin = plugin() if isinstance(plugin, type) else plugin
    game = BLACKJACK.with_rules(plugin)
    changed = game.with_options(**{"size" if name == "Optioned" else "decks": 2})
    assert [plugin.payout(), win(game), win(changed)] == [2, 2, 2]


def test_setting_an_attribute_between_two_builds_gives_two_variants():
    class Bonus:
        pays = 2

        @hookimpl
        def payout(self):
            return self.pays

    bonus = Bonus()
    first = BLACKJACK.with_rules(bonus)
    bonus.pays = 3
    second = BLACKJACK.with_rules(bonus)
    assert (win(first), win(second)) == (2, 3)
    assert first.digest != second.digest


def test_a_hooks_log_is_its_own_and_is_no_change_of_rule(rules):
    plugin = rules.Logging()
    game = BLACKJACK.with_rules(plugin)
    table = Table(game, stack="T 9 T 9")
    view = table.deal(1).view()
    table.act("stand")
    assert (plugin.log, rules.LOG, rules.calls) == (["opened", 2], ["opened", 2], 1)
    assert Table.restore(table.save(), game).round == table.round
    assert solve(game).hint(view).action == "stand"


@pytest.mark.parametrize("name", ["Configured", "Helped"])
def test_each_new_use_sees_the_plugin_as_it_then_is(rules, name):
    game = BLACKJACK.with_options(max_hands=1).with_rules(getattr(rules, name)())

    def figures(game):
        simulated = simulate(game, 10**4, seed=1).house_edge
        return win(game), solve(game).house_edge, simulated, Table(game).game.digest

    old = solve(game)
    before = figures(game)
    rules.config.PAYS = 3
    after = figures(game)
    assert after == figures(old.game) == figures(game.copy())
    assert (before[0], after[0]) == (2, 3)
    assert all(was != now for was, now in zip(before, after, strict=True))
    assert (old.game, old.game.digest) == (game, before[-1])
    with pytest.raises(InputError, match="other rules"):
        old.hint(Table(game, stack="T 9 T 9").deal(1).view())


def test_settings_are_read_again_by_each_use_and_kept_by_it(rules):
    game = BLACKJACK.with_rules(rules.Configured())
    old = Table(game)
    vars(rules.config).update(DECKS=1, TARGET=22, KING=4)
    rules.config.BETS = house_rule("lucky-ladies").side_bets()

    def settings(game):
        return len(game.cards), game.hand().target, game.hand("K 2").total, list(game.side_bets)

    assert settings(old.game) == (312, 21, 12, [])
    for each in (game, Table(game).game, Table(old.game).game):
        assert settings(each) == (52, 22, 6, ["lucky-ladies"])
    assert rule_sheet(old.game) == rule_sheet(game.copy())


def test_a_total_is_not_remembered_from_one_table_to_the_next(rules):
    game = BLACKJACK.with_rules(rules.Totalled())
    assert play(game, "T 9 5 9").hand.total == 15
    rules.config.EXTRA = 1
    assert play(game, "T 9 5 9").hand.total == game.hand("T 5").total == 16


def test_a_check_sees_the_plugin_as_it_then_is(rules):
    game = BLACKJACK.with_options(max_hands=1).with_rules(rules.Configured())
    vars(rules.config).update(DECKS=2, PAYS=0)
    with pytest.raises(InvariantError, match="winner-paid"):
        check_variant(game)


def test_a_save_names_the_constants_that_its_table_began_with(tmp_path):
    source = "from cardrules import *\nPAYS = 2\n@hookimpl\ndef payout(): return PAYS\n"
    (tmp_path / "bonus.py").write_text(source)
    module = load_plugin(tmp_path / "bonus.py")
    game = BLACKJACK.with_rules(module)
    old = Table(game)
    module.PAYS = 3
    with pytest.raises(SaveError, match="PAYS was '2', not '3'"):
        Table.restore(old.save(), game)
    assert Table.restore(Table(game).save(), game).round is None


def test_a_worker_agrees_with_this_process(rules):
    names = ("Configured", "Helped", "Keyed")
    games = [BLACKJACK.with_rules(getattr(rules, name)()) for name in names]
    with process_pool(1) as pool:
        for pays in (3, 4):
            vars(rules.config).update(PAYS=pays, DECKS=pays)
            for game in games:
                job = EngineJob(Table(game).game, read_strategy(stand), seed=1)
                assert pool.submit(PackedJob.of(job).play, 0, 50).result() == job.play(0, 50)


def test_a_hook_that_imports_the_users_module_is_not_sent_to_a_worker(rules):
    job = EngineJob(BLACKJACK.with_rules(rules.Importing()), read_strategy(stand), seed=1)
    with pytest.raises(pickle.PicklingError, match=r"Importing\.payout imports config when"):
        PackedJob.of(job)


def test_playing_on_a_thread_leaves_the_users_class_alone(rules):
    payout = rules.Configured.payout
    job = EngineJob(BLACKJACK.with_rules(rules.Configured()), read_strategy(stand), seed=1)
    with ThreadPoolExecutor() as pool:
        pool.submit(PackedJob.of(job).play, 0, 5).result()
    assert rules.Configured.payout is payout


def test_pluggy_calls_every_hook(monkeypatch):
    called = set()
    call = pluggy.HookCaller.__call__

    def spy(caller, **arguments):
        called.add((caller.name, caller.spec.argnames))
        return call(caller, **arguments)

    with monkeypatch.context() as patched:
        patched.setattr(pluggy.HookCaller, "__call__", spy)
        win(BLACKJACK)
    assert called >= {("deck_count", ()), ("dealer_hits", ("dealer",))}


def test_the_checker_also_gives_a_wrapper_the_hooks_own_exception():
    class Fallback:
        @hookimpl(wrapper=True)
        def penetration(self):
            with contextlib.suppress(ZeroDivisionError):
                return (yield)
            return Fraction(1, 2)

    game = load("pontoon", max_hands=1).with_rules(rule(penetration=lambda: 1 / 0), Fallback())
    assert check_variant(game).rounds


def test_a_copied_or_pickled_table_plays_on():
    table = Table(load("pontoon-australian"), stack="5 K 6 K A")
    table.deal(1)
    for twin in (copy.deepcopy(table), pickle.loads(pickle.dumps(table))):
        assert twin.act("double").net == 2


def test_a_plugin_that_holds_a_lock_is_a_dict_or_forwards_its_attributes():
    class Forwarding:
        def __init__(self, terms):
            self.terms = terms
            self.lock = threading.Lock()

        def __getattr__(self, name):
            return getattr(self.terms, name)

        @hookimpl
        def payout(self):
            with self.lock:
                return self.get("pays")

    class Terms(dict):
        @hookimpl
        def payout(self):
            return self["pays"]

    terms = Terms(pays=2)
    assert [win(BLACKJACK.with_rules(each)) for each in (terms, Forwarding(terms))] == [2, 2]


def paying(odds):
    return rule(payout=lambda: odds)


def with_helper(helper):
    return type("Rule", (), {"odds": helper, "payout": hookimpl(lambda self: self.odds())})()


def test_a_view_tells_rules_of_one_name_apart():
    games = [
        BLACKJACK,
        load("blackjack", decks=2),
        BLACKJACK.with_rules(rule(payout=lambda: 2)),
        BLACKJACK.with_rules(rule(payout=lambda: 3)),
        BLACKJACK.with_rules(rule(loss=lambda: 3)),
        BLACKJACK.with_rules(rule(payout=lambda hand: hand.size)),
        BLACKJACK.with_rules(rule(payout=lambda hand: hand.bet)),
        BLACKJACK.with_rules(with_helper(lambda self: 2)),
        BLACKJACK.with_rules(with_helper(lambda self: 3)),
        BLACKJACK.with_rules(paying(2)),
        BLACKJACK.with_rules(paying(3)),
    ]
    assert len({play(game, "T 9 T 9").view().rules for game in games}) == len(games)
    assert BLACKJACK.with_rules(paying(3)).digest == games[-1].digest
    assert load("blackjack", decks=2).with_options(decks=6).digest == BLACKJACK.digest
