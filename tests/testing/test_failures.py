"""What a failing property shows, and what Hypothesis and pytest users expect of one."""

import importlib
import os
import subprocess
import sys
import traceback
from fractions import Fraction

import pytest
from hypothesis import Phase, find, given
from hypothesis.stateful import run_state_machine_as_test
from hypothesis.statistics import collector
from hypothesis.vendor.pretty import pretty

from cardrules import (
    IllegalActionError,
    InputError,
    Outcome,
    PluginError,
    Table,
    hookimpl,
    house_rule,
    load,
)
from cardrules.testing import InvariantError, Script, aims, check_round, check_variant
from cardrules.testing import strategies as cr
from cardrules.testing.machine import TableMachine
from tests.properties.support import seeded
from tests.testing.support import played, rule

PONTOON = load("pontoon", max_hands=1)


class Bonus:
    @hookimpl
    def payout(self, hand):
        return 7 if hand.size == 5 and hand.total == 21 else None


class Crashes:
    @hookimpl
    def payout(self, hand):
        return {2: 1, 3: 1, 4: 1}[hand.size]


@hookimpl
def loss(hand):
    return 1


BONUS = PONTOON.with_rules(Bonus())


def evaluated(source):
    names = {"Script": Script, "Fraction": Fraction, "Bonus": Bonus, "loss": loss}
    return eval(source, names | {"load": load, "house_rule": house_rule})


def test_a_failure_shows_the_round_its_replay_line_and_an_example():
    @seeded()
    @given(cr.rounds(BONUS))
    def no_bonus_on_a_double(round):
        assert not any(result.odds == 7 and result.hand.doubled for result in round.results)

    with pytest.raises(AssertionError) as caught:
        no_bonus_on_a_double()
    shown = "\n".join(caught.value.__notes__)
    for part in ("Seat 0 bets 1.", "(21), doubled: win", "The dealer has", "The round nets 14."):
        assert part in shown
    lines = [line.strip(" #") for line in shown.splitlines()]
    (command,) = [line for line in lines if line.startswith("cardrules play")]
    (source,) = [line for line in lines if line.startswith("Script(")]
    assert played(command)["net"] == "14"
    assert evaluated(source).net == 14


@seeded(40)
@given(
    cr.rounds(cr.variants("blackjack", "pontoon-home", rules=["charlie", "buster", Bonus(), loss]))
)
def test_what_is_printed_is_python_that_plays_the_same_round(round):
    again = evaluated(pretty(round))
    assert (again.hands, again.dealer, again.net) == (round.hands, round.dealer, round.net)
    assert again.game.identity == round.game.identity


def test_a_hook_that_raises_shows_its_round_and_its_own_frames():
    @seeded()
    @given(cr.rounds(PONTOON.with_rules(Crashes())))
    def anything(round):
        assert round.over

    with pytest.raises(PluginError, match="KeyError: 5") as caught:
        anything()
    notes = "\n".join(caught.value.__notes__)
    assert "Moves: " in notes
    assert "cardrules play pontoon" in notes
    assert len(notes) < 800
    assert frames(caught.value.__cause__) == ["payout"]


def frames(error):
    return [frame.name for frame in traceback.extract_tb(error.__traceback__)]


def test_a_fault_has_the_users_frames_and_none_of_the_checkers():
    def never_wins(round):
        assert round.net <= 0

    with pytest.raises(InvariantError) as caught:
        check_variant(PONTOON.with_rules(Crashes()), profile="quick")
    assert frames(caught.value)[1:] == ["check_variant"]
    assert frames(caught.value.__cause__) == ["payout"]
    with pytest.raises(InvariantError) as caught:
        check_round(Script(cards="T T T 9", actions="stand").play(PONTOON), invariants=[never_wins])
    assert frames(caught.value.__cause__) == ["never_wins"]
    with pytest.raises(InvariantError) as caught:
        check_variant(PONTOON.with_rules(rule(payout=lambda: 0)), profile="quick")
    assert caught.value.__cause__ is None


def test_statistics_name_the_answers_and_count_the_aims():
    @seeded()
    @given(cr.rounds(BONUS))
    def anything(round):
        assert round.over

    runs = []
    with collector.with_value(runs.append):
        anything()
    events = {event for case in runs[0]["generate-phase"]["test-cases"] for event in case["events"]}
    assert {"Bonus.payout answers 7", f"{len(aims(BONUS))} aims"} <= events


def test_aims_are_the_same_in_every_process():
    code = (
        "from cardrules import *; from cardrules.testing import aims;"
        "print(aims(load('pontoon', max_hands=1).with_rules(house_rule('triple-seven'))))"
    )
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(printed) == 1


def a_bust_hand_loses(round):
    assert all(r.outcome is Outcome.LOSE for r in round.results if r.hand.bust)
    assert not round.void


def test_void_rounds_reach_a_users_invariant_only_on_request():
    void = Table(PONTOON, stack="T T 9 9").deal(1).voided()
    check_round(void, invariants=[a_bust_hand_loses])
    check_variant(PONTOON, invariants=[a_bust_hand_loses], profile="quick")
    with pytest.raises(InvariantError):
        check_round(void, invariants=[a_bust_hand_loses], void_rounds=True)
    with pytest.raises(InvariantError):
        check_variant(PONTOON, invariants=[a_bust_hand_loses], void_rounds=True)


@seeded(300)
@given(cr.rounds(load("blackjack")))
def test_no_void_round_is_drawn_unless_asked_for(round):
    a_bust_hand_loses(round)


def test_variants_vary_a_plugins_options():
    charlie = house_rule("charlie", size=6)
    game = find(
        cr.variants(PONTOON, rules=[charlie]),
        lambda game: "size" in game.options and game.options["size"].value != 6,
        settings=seeded(phases=[Phase.generate]),
    )
    assert type(game.plugins[-1]) is type(charlie)


@pytest.mark.slow
def test_a_table_shrinks_to_a_few_steps_and_a_short_round():
    def no_double_wins(round):
        assert not any(result.hand.doubled and result.net > 0 for result in round.results)

    class MyTable(TableMachine):
        game = load("blackjack", decks=1)
        own_invariants = (no_double_wins,)

    with pytest.raises(InvariantError) as caught:
        run_state_machine_as_test(MyTable, settings=seeded(stateful_step_count=10))
    steps = [note for note in caught.value.__notes__ if note.startswith("state.play")]
    assert 1 <= len(steps) <= 3
    assert (caught.value.script.bets, caught.value.script.actions) == ((1,), ("double",))


def test_a_script_refuses_a_word_that_is_no_action():
    with pytest.raises(IllegalActionError, match="Did you mean 'double'"):
        Script(cards="5 9 6 9", actions="dubble").play(load("blackjack"))


def test_a_failure_is_aimed_at_first_among_many_answers():
    def payout(hand):
        return Fraction(hand.total, 5 - hand.size) if hand.size < 6 else hand.total * hand.size

    first, *_ = aims(load("blackjack", max_hands=1, max_doubles=0).with_rules(rule(payout=payout)))
    assert str(first) == "Rule.payout fails"


def test_a_hook_that_raises_at_a_table_shows_a_short_round():
    class MyTable(TableMachine):
        game = PONTOON.with_rules(Crashes())

    with pytest.raises(PluginError) as caught:
        run_state_machine_as_test(MyTable, settings=seeded(phases=[Phase.generate]))
    (note,) = (note for note in caught.value.__notes__ if note.startswith("In this round"))
    assert "cardrules play pontoon" in note
    assert "Seat 1" not in note
    with pytest.raises(PluginError, match=r"Crashes\.payout"):
        eval(note.splitlines()[-1], {"Script": Script, "load": load, "Crashes": Crashes})


def test_a_table_needs_a_game():
    with pytest.raises(InputError, match=r"^TableMachine has no game\."):
        run_state_machine_as_test(TableMachine, settings=seeded(phases=[Phase.generate]))


def test_a_replay_line_names_the_file_that_defines_a_function(tmp_path, monkeypatch):
    code = "from cardrules import hookimpl\n@hookimpl\ndef payout():\n    return 0\n"
    (tmp_path / "stingy.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(globals(), "imported", importlib.import_module("stingy").payout)
    with pytest.raises(InvariantError) as caught:
        check_variant(PONTOON.with_rules(globals()["imported"]), profile="quick")
    assert "stingy.py:payout" in caught.value.command
