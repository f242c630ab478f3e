"""The `cardrules play` line of a fault runs as printed, however the variant was built."""

import runpy
from fractions import Fraction

import pytest

from cardrules import hookimpl, load
from cardrules.testing import InvariantError, check_variant
from tests.testing.support import played

RULES = """
import attrs
from cardrules import Table, Variant, hookimpl, house_rule, load, options
from cardrules.testing import InvariantError, check_round


class Plain:
    odds = 7

    @hookimpl
    def payout(self):
        return self.odds


class WithArgument(Plain):
    def __init__(self, odds=2):
        self.odds = odds


class WithTable:
    def __init__(self, table):
        self._table = table

    @hookimpl
    def payout(self, hand):
        return self._table[hand.size]


@attrs.frozen
class WithOption:
    pays = options.odds("What a win pays.", default=2)

    @hookimpl
    def payout(self):
        return self.pays


class Outer:
    class Inner(Plain):
        pass


by_size = WithTable({2: 7})
altered = Plain()
altered.odds = 9
pontoon = load("pontoon")
from_scratch = Variant("mine", *reversed(pontoon.plugins), Plain())
with_a_table = load("blackjack").with_rules(WithTable({2: 8}))


def fault(game):
    round = Table(game, stack="TS 9H KS 9D").deal(1).after("stand")
    try:
        check_round(round, invariants=[lambda round: round.net < 3])
    except InvariantError as error:
        return error, game
"""


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("pontoon.with_rules(Plain())", "pontoon --plugin FILE:Plain"),
        ("pontoon.with_rules(Outer.Inner())", "pontoon --plugin FILE:Outer.Inner"),
        ("pontoon.with_rules(WithArgument(5))", "pontoon --plugin FILE:WithArgument,odds=5"),
        ("pontoon.with_rules(WithOption('7:2'))", "pontoon --plugin FILE:WithOption,pays=7:2"),
        ("pontoon.with_rules(by_size)", "pontoon --plugin FILE:by_size"),
        ("pontoon.with_rules(altered)", "pontoon --plugin FILE:altered"),
        ("from_scratch", "FILE:from_scratch"),
        ("with_a_table.with_options(decks=2)", "FILE:with_a_table --set decks=2"),
    ],
)
def test_the_line_names_what_is_in_a_file(game, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.py").write_text(
        f"{RULES}\nif __name__ == 'test':\n    found = fault({game})"
    )
    error, variant = runpy.run_path("rules.py", run_name="test")["found"]
    assert error.command.startswith(f"cardrules play {words.replace('FILE', 'rules.py')} --bet")
    assert Fraction(played(error.command)["net"]) == error.script.play(variant).net >= 3


def test_a_path_that_needs_quoting(tmp_path):
    path = tmp_path / "Ann's $rules" / "rules.py"
    path.parent.mkdir()
    path.write_text(f"{RULES}\nif __name__ == 'test':\n    found = fault(from_scratch)")
    error, _ = runpy.run_path(str(path), run_name="test")["found"]
    assert played(error.command)["net"] == "7"


def test_a_plugin_that_no_argument_can_name_gets_no_line():
    class Local:
        @hookimpl
        def payout(self):
            return 0

    game = load("seventeen-and-four").with_rules(Local())
    with pytest.raises(InvariantError, match=r"call error\.script\.play\(game\)") as caught:
        check_variant(game, profile="quick")
    assert caught.value.command is None
    assert caught.value.script.play(game).results[0].odds == 0
