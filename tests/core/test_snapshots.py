"""A variant keeps its plugins as they were when it was built, and its digest tells them apart."""

import dataclasses
import functools
import pickle
import subprocess
import sys
import threading
from typing import ClassVar

import attrs
import pytest

from cardrules import Table, hookimpl, house_rule, load, load_plugin
from cardrules.options import number
from tests.core.support import play, rule

BLACKJACK = load("blackjack")

SOURCE = """
import attrs
from cardrules import hookimpl
from cardrules.options import number

ODDS = {"win": [2]}
EXTRA = 0

def make_bonus(amount):
    def bonus():
        return amount
    def change(new):
        nonlocal amount
        amount = new
    return bonus, change

bonus, change_bonus = make_bonus(1)
penalty, _ = make_bonus(-1)

def helper():
    return ODDS["win"][0] + EXTRA + bonus() + penalty()

def decorated(function):
    return lambda self: function(self)

@hookimpl
def payout(hand):
    return helper() if hand.total else None

class Terms:
    def __init__(self):
        self.bonus = 0

class Plain:
    MORE = 0
    TABLE = {"more": 0}

    def __init__(self):
        self.pays = 0
        self.lines = {"win": [0]}
        self.terms = Terms()
        self._hidden = 0

    @property
    @decorated
    def constants(self):
        return self.MORE + Plain.TABLE["more"] + helper()

    @hookimpl
    def payout(self, hand):
        own = self.pays + self.lines["win"][0] + self.terms.bonus + self._hidden
        return own + self.constants if hand.total else None

@attrs.frozen
class Slotted:
    size: int = number("Unused.", 1, 9, default=1)
    MORE = 0

    @hookimpl
    def payout(self, hand):
        return self.MORE + helper() if hand.total else None
"""

CHANGES = [
    ("module", "module.EXTRA = 1"),
    ("module", "module.ODDS['win'][0] = 3"),
    ("module", "module.change_bonus(2)"),
    ("Plain", "plugin.pays = 1"),
    ("Plain", "plugin._hidden = 1"),
    ("Plain", "plugin.lines['win'][0] = 1"),
    ("Plain", "plugin.terms.bonus = 1"),
    ("Plain", "module.Plain.MORE = 1"),
    ("Plain", "module.Plain.TABLE['more'] = 1"),
    ("Plain", "module.EXTRA = 1"),
    ("Slotted", "module.change_bonus(2)"),
    ("Slotted", "module.Slotted.MORE = 1"),
    ("Slotted", "module.ODDS['win'][0] = 3"),
]


@pytest.fixture
def module(tmp_path):
    (tmp_path / "bonus.py").write_text(SOURCE)
    return load_plugin(tmp_path / "bonus.py")


def nets(game):
    """What two wins pay, which a rule that reads the total tells apart."""
    return [play(game, cards, "stand").net for cards in ("T 9 T 9", "T 9 9 9")]


@pytest.mark.parametrize(("kind", "change"), CHANGES)
def test_a_change_reaches_only_variants_built_from_the_plugin_later(module, kind, change):
    plugin = module if kind == "module" else getattr(module, kind)()
    game = BLACKJACK.with_rules(plugin)
    save = Table(game).save()
    assert play(game, "T 9 T 9", "stand").net == 2
    exec(change, {"module": module, "plugin": plugin})

    twins = [game, game.uncached(), game.copy(), pickle.loads(pickle.dumps(game))]
    for twin in twins:
        assert (nets(twin), twin.digest) == ([2, 2], game.digest)
        assert Table.restore(save, twin).save() == save
    assert nets(game.with_options(decks=2).named("other").with_rules()) == [2, 2]
    if kind == "Slotted":
        assert nets(game.with_options(size=2)) == [2, 2]
    changed = BLACKJACK.with_rules(plugin)
    assert nets(changed) == [3, 3]
    assert changed.digest != game.digest


def test_another_process_gets_the_constants_that_the_variant_has(module):
    module.EXTRA = 3
    module.change_bonus(3)
    game = BLACKJACK.with_rules(module)
    script = "import pickle, sys; g = pickle.load(sys.stdin.buffer); "
    script += "print(g.hooks.payout(hand=g.hand('T')), g.digest, g.copy().named(g.name).digest)"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(game))
    assert printed.decode().split() == ["7", game.digest, game.digest]


def test_a_class_made_in_a_function_keeps_that_functions_variables():
    odds = 2

    class Bonus:
        MORE = 0

        @hookimpl
        def payout(self, hand):
            return odds + Bonus.MORE if hand.total else None

    game = BLACKJACK.with_rules(Bonus())
    assert play(game, "T 9 T 9", "stand").net == 2
    odds = Bonus.MORE = 3
    assert nets(game) == [2, 2]
    assert nets(BLACKJACK.with_rules(Bonus())) == [6, 6]


def test_a_closure_that_an_instance_makes_follows_its_options():
    @attrs.define(slots=False)
    class Bonus:
        pays: int = number("What a win pays.", 1, 9, default=2)

        def __attrs_post_init__(self):
            pays = self.pays
            self.payout = hookimpl(lambda: pays)

    assert nets(BLACKJACK.with_rules(Bonus()).with_options(pays=4)) == [4, 4]


TOTALS_SEEN = []
ODDS_BY_TOTAL = {}


def test_what_the_plugin_itself_writes_to_is_shared():
    calls = 0
    sizes = {"seen": []}

    @functools.cache
    def work_out(total):
        ODDS_BY_TOTAL[total] = total - 15

    class Logging:
        STAKES: ClassVar = set()

        @hookimpl
        def payout(self, hand):
            nonlocal calls
            calls += 1
            TOTALS_SEEN.append(hand.total)
            sizes["seen"].append(hand.size)
            self.STAKES.add(hand.stake)
            work_out(hand.total)
            return ODDS_BY_TOTAL[hand.total]

    hooks = BLACKJACK.with_rules(Logging()).hooks
    assert hooks.payout(hand=BLACKJACK.hand("T 9")) == 4
    assert (calls, TOTALS_SEEN, sizes, Logging.STAKES) == (1, [19], {"seen": [2]}, {1})


def test_an_object_in_a_closure_is_shared():
    class Recorder:
        def __init__(self):
            self.totals = [0]

        def note(self, hand):
            self.totals.append(hand.total)

    recorder = Recorder()
    hooks = BLACKJACK.with_rules(rule(payout=lambda hand: recorder.note(hand))).hooks
    hooks.payout(hand=BLACKJACK.hand("T 9"), tier=None)
    assert recorder.totals == [0, 19]


def test_what_cannot_be_copied_is_shared():
    unset = object()

    @dataclasses.dataclass
    class Careful:
        lock: object
        pays: object

        @hookimpl
        def payout(self):
            with self.lock:
                return 4 if self.pays is unset else 1

    assert nets(BLACKJACK.with_rules(Careful(threading.Lock(), unset))) == [4, 4]


def test_a_plugin_that_is_a_dict_or_forwards_its_attributes():
    class Forwarding:
        def __init__(self, terms):
            self.terms = terms

        def __getattr__(self, name):
            return getattr(self.terms, name)

        @hookimpl
        def payout(self):
            return self.get("pays")

    class Terms(dict):
        @hookimpl
        def payout(self):
            return self["pays"]

    terms = Terms(pays=2)
    games = [BLACKJACK.with_rules(plugin) for plugin in (terms, Forwarding(terms))]
    terms["pays"] = 3
    assert [nets(game) for game in games] == [[2, 2], [2, 2]]


ODDS = 4


def generous():
    return ODDS


class Comparing:
    def __init__(self, inner=None):
        self.odds = generous
        self.inner = inner

    @hookimpl
    def payout(self):
        return ODDS if self.odds is generous and isinstance(self.inner, Comparing) else 1


def test_functions_and_classes_are_still_themselves():
    assert nets(BLACKJACK.with_rules(Comparing(Comparing()))) == [4, 4]


def test_a_name_may_be_defined_after_the_variant(tmp_path):
    (tmp_path / "late.py").write_text(
        "from cardrules import *\n"
        "class Late:\n    @hookimpl\n    def payout(self): return odds()\n"
        "GAME = load('blackjack').with_rules(Late())\n"
        "def odds(): return 5\n"
    )
    assert nets(load(f"{tmp_path / 'late.py'}:GAME")) == [5, 5]


def test_a_closures_variable_may_be_set_after_the_variant():
    game = BLACKJACK.with_rules(rule(payout=lambda: odds))
    odds = 5
    assert nets(game) == [5, 5]


def test_inherited_and_class_methods_are_still_called():
    class Base:
        PAYS = 2

        @hookimpl
        def payout(self):
            return self.PAYS

    class Derived(Base):
        @hookimpl
        def payout(self):
            return super().payout() + 1

        @classmethod
        @hookimpl
        def deck_count(cls):
            return cls.PAYS

    game = BLACKJACK.with_rules(Derived())
    Base.PAYS = 7
    assert (nets(game), len(game.copy().cards)) == ([3, 3], 104)


def test_a_variants_plugins_equal_those_that_it_was_given():
    assert BLACKJACK.with_rules(house_rule("charlie")).plugins[-1] == house_rule("charlie")


def test_changing_a_plugin_that_a_variant_shows_changes_no_ruling():
    class Bonus:
        def __init__(self):
            self.pays = 2
            self.factors = [1]

        @hookimpl
        def payout(self):
            return self.pays * self.factors[0]

    game = BLACKJACK.with_rules(Bonus())
    game.plugins[-1].pays = 5
    game.plugins[-1].factors[0] = 3
    assert nets(game) == [2, 2]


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
