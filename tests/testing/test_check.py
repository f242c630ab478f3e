"""`check_variant` and `cardrules check`: no false alarms, slips, and users' own invariants."""

import json
import re
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import given

from cardrules import (
    Action,
    CardRulesError,
    InputError,
    Outcome,
    Table,
    Tier,
    games,
    house_rule,
    load,
    load_plugin,
    parse_cards,
)
from cardrules.testing import (
    INVARIANTS,
    InvariantError,
    SlipWarning,
    check_round,
    check_variant,
)
from cardrules.testing import strategies as cr
from tests.properties.support import seeded
from tests.testing import broken
from tests.testing.support import check, rule, run, run_line

ROOT = Path(__file__).parents[2]

# Pontoon has the fewest hands, so it is the quickest to check.
PONTOON = load("pontoon", max_hands=1)

# These read the cards of long hands.
SAMPLED = {"spanish-21": ("payout",), "pontoon-australian": ("hand_total", "payout")}

pytestmark = pytest.mark.filterwarnings("error::cardrules.testing.SlipWarning")


@pytest.mark.parametrize("name", games())
def test_a_shipped_game_passes_without_a_warning(name):
    report = check_variant(load(name), profile="quick")
    assert (report.warnings, report.sampled) == ((), SAMPLED.get(name, ()))
    assert report.invariants == tuple(INVARIANTS)


@seeded(3)
@given(cr.variants())
def test_options_and_house_rules_raise_no_false_alarm(game):
    with warnings.catch_warnings(action="ignore", category=SlipWarning):
        report = check_variant(game, profile="quick")
    # Rules drawn at random may truly cancel one another, or be switched off by an option.
    assert all(re.search("never counts|changes nothing|vetoes", str(s)) for s in report.warnings)


def test_a_hook_may_fail_where_it_is_never_asked():
    by_the_margin = rule(
        payout=lambda hand, tier, dealer: (
            hand.total - dealer.total
            if tier is Tier.POINTS and not dealer.bust
            else {5: 3}.get(hand.size)
        )
    )
    assert check_variant(PONTOON.with_rules(by_the_margin), profile="quick").warnings == ()


def test_no_hand_is_left_out_when_the_cases_are_too_many():
    def payout(hand, dealer):
        assert (hand.values, dealer.values)[0] != (1, 1, 2, 2, 2, 2, 3, 4, 4)

    with pytest.raises(InvariantError) as caught:
        check_variant(
            PONTOON.with_options(trick_size=0).with_rules(rule(payout=payout)), profile="quick"
        )
    assert len(caught.value.script.cards) == 9 + 2


def test_every_hand_of_values_is_asked_about():
    asked = set()
    game = load("blackjack", max_hands=1, max_doubles=0).with_rules(
        rule(is_card_trick=lambda hand: None if hand.is_dealer else asked.add(hand.values))
    )
    with pytest.warns(SlipWarning):
        check_variant(game, profile="quick")
    level, possible = [(value,) for value in range(1, 11)], set()
    while level := [(*v, n) for v in level for n in range(v[-1], 11) if sum(v) + n <= 21]:
        possible.update(level)
    # A natural is never asked about, and eleven aces make a 21 that stands by itself.
    assert possible - asked == {(1, 10), *[(1,) * size for size in range(12, 22)]}
    assert asked <= possible


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        (
            [rule(resolve_tie=lambda: Outcome.WIN), house_rule("dealer-wins-ties")],
            "Rule.resolve_tie never counts: DealerWinsTies.resolve_tie always overrules it",
        ),
        ([rule(payout=lambda tier: 3 if tier == "natural" else None)], "Rule.payout answers None"),
        ([rule(allows=lambda action: action is Action.HIT)], "Rule.allows never answers None"),
        (
            [rule(allows=lambda action, hand: (action is Action.HIT and hand.doubled > 0) or None)],
            "Rule.allows offers only what a limit then vetoes",
        ),
        (
            [rule(forbids=lambda action, hand: action is Action.HIT and hand.total == 11)],
            "A hard 11, .. .., cannot hit",
        ),
    ],
    ids=["overruled", "silent", "false for none", "vetoed", "safe hit"],
)
def test_a_slip_is_pointed_out(plugins, message):
    with pytest.warns(SlipWarning, match=message):
        report = check_variant(PONTOON.with_rules(*plugins), profile="quick")
    assert len(report.warnings) == 1
    assert re.search(f"Warning: {message}", str(report))


def test_an_invariant_of_ones_own_is_shrunk_and_can_be_skipped():
    def never_wins_three_bets(round):
        for result in round.results:
            assert result.net < 3 * round.bets[result.seat]

    game = load("pontoon", decks=2).with_rules(house_rule("charlie", size=6))
    with pytest.raises(InvariantError) as caught:
        check_variant(game, invariants=[never_wins_three_bets])
    fault = caught.value
    assert isinstance(fault, CardRulesError)
    assert isinstance(fault, AssertionError)
    assert (fault.invariant, fault.script.bets) == ("never-wins-three-bets", (1,))
    assert len(fault.script.cards) == 7  # A trick on a bought card, against two.
    assert fault.command.startswith("cardrules play pontoon --set decks=2 --rule charlie,size=6")
    assert fault.command in str(fault)
    assert json.loads(run_line(fault.command, "--json").stdout)["net"] == "4"
    check_round(fault.script.play(game), invariants=[never_wins_three_bets], skip=[fault.invariant])


def test_a_full_table_shrinks_to_one_seat_and_four_cards():
    table = Table(load("blackjack"), seed=3)
    round = table.deal(*[25] * 7)
    while not round.over:
        round = table.act(round.legal_actions[0])
    with pytest.raises(InvariantError, match="returned False") as caught:
        check_round(round, invariants=[lambda round: all(r.net >= 0 for r in round.results)])
    assert (caught.value.script.bets, len(caught.value.script.cards)) == ((1,), 4)


@pytest.mark.parametrize(
    ("plugin", "skip"),
    [(broken.RoundsThePayoutDown, "winner-paid"), (broken.DealerOnAWhim, "hooks_pure")],
)
def test_a_game_may_break_an_invariant_on_purpose(plugin, skip):
    game = PONTOON.with_options(trick_size=8).with_rules(plugin())
    report = check_variant(game, skip=[skip], profile="quick")
    assert report.skipped[0] == skip.replace("_", "-")
    assert report.skipped[0] not in report.invariants


def test_a_class_that_no_argument_can_name_is_said_to_need_a_file():
    game = PONTOON.with_rules(broken.ExpectsAnUpcard())
    with pytest.raises(InvariantError, match=r"--plugin ExpectsAnUpcard.py .*# Write the hooks"):
        check_variant(game)


@pytest.mark.parametrize(
    ("game", "more", "message"),
    [
        ("pontoon", {}, "must be a Variant"),
        (PONTOON, {"skip": ["winer-paid"]}, "Did you mean 'winner-paid'"),
        (PONTOON, {"profile": "thorogh"}, "Did you mean 'thorough'"),
        (PONTOON, {"invariants": ["winner-paid"]}, "must be a plain function"),
        (PONTOON, {"seed": None}, "must be a whole number"),
    ],
)
def test_bad_arguments(game, more, message):
    with pytest.raises(InputError, match=message):
        check_variant(game, **more)


def test_the_command_shows_progress_and_slips_and_leaves_no_file(tmp_path):
    plugin = tmp_path / "noisy.py"
    plugin.write_text("from cardrules import *\n@hookimpl\ndef payout(): print('[red]paid')")
    command = "-m cardrules check pontoon --set max_hands=1 --profile quick --plugin noisy.py"
    done = subprocess.run(
        [sys.executable, *command.split()], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert re.fullmatch(r"OK pontoon: 14 .*\nWarning: noisy.payout answers None.*\n", done.stdout)
    assert "Playing rounds" in done.stderr
    assert list(tmp_path.iterdir()) == [plugin]


def test_the_command_gives_2_for_bad_input_and_for_a_plugin_that_is_refused(tmp_path):
    plugin = tmp_path / "typo.py"
    plugin.write_text("from cardrules import *\n@hookimpl\ndef pay_out(): return 1")
    for words in (["pontoon", "--plugin", plugin], ["pontoon", "--skip", "all"], ["poontoon"]):
        result = run("check", *words)
        assert (result.exit_code, result.stdout) == (2, "")


def test_the_buggy_example_is_caught_as_the_guide_shows_and_then_fixed(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = run("check", "blackjack", "--plugin", "examples/buggy_rule.py")
    assert result.exit_code == 1
    guide = (ROOT / "docs/testing.md").read_text(encoding="utf-8")
    assert result.stdout in guide
    assert (ROOT / "examples/buggy_rule.py").read_text() in guide

    with pytest.raises(InvariantError) as caught:
        check_variant(load("blackjack").with_rules(load_plugin("examples/buggy_rule.py")))
    assert caught.value.command in result.stdout  # Seeded, and the same from Python.
    status, report = check("blackjack", "--plugin", "examples/buggy_rule_fixed.py")
    assert (status, report["ok"], report["warnings"]) == (0, True, [])


def test_the_guide_states_every_invariant():
    guide = (ROOT / "docs/testing.md").read_text(encoding="utf-8")
    assert [name for name, says in INVARIANTS.items() if f"| `{name}` | {says}" not in guide] == []


def test_the_line_sets_each_rules_own_parameter():
    rules = house_rule("triple-seven", pays=5), house_rule("suited-natural", pays=4)
    with pytest.raises(InvariantError) as caught:
        check_variant(PONTOON.with_rules(*rules), invariants=[lambda round: False], profile="quick")
    assert "--rule triple-seven,pays=5:1 --rule suited-natural,pays=4:1" in caught.value.command


def test_a_clash_of_words_is_laid_at_the_later_plugin():
    word = rule(action_name=lambda action, hand: "twist" if action == "double" else None)
    with pytest.raises(InvariantError, match=r"broken by Rule\.action_name"):
        check_variant(PONTOON.with_rules(word), profile="quick")


def test_a_rule_whose_suits_are_only_sampled_is_not_called_idle():
    rare = rule(
        payout=lambda hand: 5 if hand.size == 3 and hand.cards == parse_cards("6H 7D 8C") else None
    )
    report = check_variant(PONTOON.with_rules(rare), profile="quick")
    assert (report.warnings, report.sampled) == ((), ("payout",))
