"""A plugin's own data: what is copied, what keeps its default, and what a save makes of a log."""

import dataclasses

import pytest

from cardrules import PluginError, SaveError, Table, hookimpl, load, solve
from tests.core.support import play, rule

BLACKJACK = load("blackjack")


def test_an_instance_that_its_class_lists_is_copied():
    class Bonus:
        made = ()

        @hookimpl
        def payout(self):
            return self.pays if Bonus.made else None

    bonus = Bonus()
    Bonus.made = (bonus,)
    bonus.pays = 2
    game = BLACKJACK.with_rules(bonus)
    bonus.pays = 3
    assert play(game, "T 9 T 9", "stand").net == 2


def test_only_an_instance_that_can_change_is_copied():
    pays = {"payout": hookimpl(lambda self: 2)}
    frozen = dataclasses.make_dataclass("Frozen", [], namespace=pays, frozen=True)
    thawed = dataclasses.make_dataclass("Thawed", [], namespace=pays)
    row = type("Row", (tuple,), {"__slots__": (), **pays})
    for kind in (frozen, row):
        plugin = kind()
        assert BLACKJACK.with_rules(plugin).plugins[-1] is plugin
    for kind in (thawed, type("Child", (frozen,), {}), type("Child", (row,), {})):
        plugin = kind()
        assert BLACKJACK.with_rules(plugin).plugins[-1] is not plugin


def test_a_parameter_of_the_hooks_own_keeps_its_default():
    def defaulted(hand, upcards, pays=3, *, wanted="red"):
        return pays if all(card.color == wanted for card in hand) else None

    def plain(hand):
        return 3 if all(card.color == "red" for card in hand) else None

    game = load("blackjack", max_hands=1)
    one, other = (game.with_rules(rule(payout=each)) for each in (defaulted, plain))
    assert play(one, "TH 9 TD 9", "stand").net == 3
    assert solve(one).house_edge == pytest.approx(solve(other).house_edge, abs=1e-12)


@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (lambda hand, teir=None: 1, "takes 'teir=None', which is not"),
        (lambda hand, hand_count=1: 1, "takes 'hand_count=1', which is not"),
        (lambda *, hand=None: 1, "takes 'hand=None', which is not"),
        (lambda pays=2, hand=None: 1, "takes pays before hand"),
    ],
)
def test_a_default_does_not_hide_a_slip(function, problem):
    with pytest.raises(PluginError, match=problem):
        BLACKJACK.with_rules(rule(payout=function))


def test_a_save_that_a_public_log_spoils_says_so():
    class Logging:
        def __init__(self):
            self.log = []

        @hookimpl
        def payout(self):
            self.log.append("asked")

    plugin = Logging()
    table = Table(BLACKJACK.with_rules(plugin), stack="A 9 K 9")
    table.deal(1)
    with pytest.raises(SaveError, match="belongs under a private name, such as _log"):
        Table.restore(table.save(), BLACKJACK.with_rules(plugin))
