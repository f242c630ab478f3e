"""`check_variant` and `cardrules check`: no false alarms, slips, and users' own invariants."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cardrules import (
    Action,
    CardRulesError,
    InputError,
    Outcome,
    Tier,
    games,
    hookimpl,
    house_rule,
    load,
    load_plugin,
    parse_cards,
)
from cardrules._hooks import HOOKS
from cardrules.testing import (
    INVARIANTS,
    InvariantError,
    SlipWarning,
    check_round,
    check_variant,
)
from cardrules.testing._check import SETTINGS
from cardrules.testing._recorder import HookRecorder
from cardrules.testing._search.cases import CaseSearch
from tests.testing import broken
from tests.testing.support import check, rule, run, run_line

ROOT = Path(__file__).parents[2]

# Pontoon has the fewest hands, so it is the quickest to check.
PONTOON = load("pontoon", max_hands=1)

# Buys of every size make too many hands.
SAMPLED = {"pontoon-home": ("the search for hands",)}

pytestmark = pytest.mark.filterwarnings("error::cardrules.testing.SlipWarning")


QUICK_TO_CHECK = ("blackjack", "double-attack", "pontoon", "pontoon-home", "seventeen-and-four")


@pytest.mark.parametrize(
    "name",
    [
        name if name in QUICK_TO_CHECK else pytest.param(name, marks=pytest.mark.slow)
        for name in games()
    ],
)
def test_a_shipped_game_passes_without_a_warning(name):
    report = check_variant(load(name), profile="quick")
    assert (report.warnings, report.sampled) == ((), SAMPLED.get(name, ()))
    assert report.invariants == tuple(INVARIANTS)


def aces_by_size(hand):
    """An ace counts 11 in two cards, 10 in three, and 1 in more."""
    adds = {2: 10, 3: 9}.get(hand.size, 0)
    fits = 1 in hand.values and hand.hard_total + adds <= hand.target
    return hand.hard_total + adds if fits else hand.hard_total


def bust_pushes(hand, dealer):
    return 0 if dealer.total == hand.total else None


UNUSUAL = {
    "target 24": rule(target=lambda: 24),
    "a king worth 12": rule(card_value=lambda card: 12 if card.rank == "K" else None),
    "aces by size": rule(hand_total=aces_by_size),
    "triple down": rule(raise_limits=lambda hand: (0, 2 * hand.bet)),
    "a bust that pushes": rule(bust_loss=bust_pushes),
    "three redraws": rule(may_redraw=lambda hand: hand.values == (6, 10) and hand.redrawn < 3),
    "target 31": rule(target=lambda: 31),
}


@pytest.mark.slow
@pytest.mark.parametrize("base", [PONTOON, load("blackjack")], ids=lambda g: g.name)
@pytest.mark.parametrize("name", UNUSUAL)
def test_unusual_scoring_and_stakes_raise_no_false_alarm(base, name):
    assert check_variant(base.with_rules(UNUSUAL[name]), profile="quick").warnings == ()


@pytest.mark.slow
def test_zappit_passes_without_a_warning():
    report = check_variant(load(ROOT / "examples/zappit.toml"))
    assert (report.warnings, report.sampled) == ((), ())


def test_the_check_leaves_out_no_hook():
    search = CaseSearch(HookRecorder(PONTOON), 100, 100, random.Random(0))
    assert set(SETTINGS) == {name for name, hook in HOOKS.items() if not hook.arguments}
    assert set(search.domains) == {name for name, hook in HOOKS.items() if hook.arguments}


def test_the_exhaustive_pass_has_cases_for_every_hook():
    game = load("european", max_hands=2, surrender="late").with_rules(
        house_rule("redraw"), rule(bust_loss=bust_pushes, dealer_peeks=lambda: False)
    )
    game = game.with_options(hidden_cards="hole-card")
    search = CaseSearch(HookRecorder(game, strict=False), 3_000, 100, random.Random(0))
    for hook, domain in search.domains.items():
        found = next(search.classes(domain, lambda case: None), None)
        assert found, hook
        arguments = domain.arguments(domain.case(found.simplest))
        assert tuple(arguments) == HOOKS[hook].arguments


def test_rare_lines_of_the_shipped_side_bets_are_reached():
    names = ["perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster"]
    game = load("blackjack", max_hands=1, max_doubles=0).with_rules(*map(house_rule, names))
    report = check_variant(game, profile="quick")
    assert report.warnings == ()
    assert not [name for name in report.sampled if "buster" in name or "ladies" in name]


@pytest.mark.parametrize(
    ("game", "unreached"),
    [
        # A single deck has no two cards alike, and a banker with five cards has a trick.
        (PONTOON.with_options(decks=1).with_rules(house_rule("perfect-pairs")), 1),
        (PONTOON.with_rules(house_rule("buster")), 3),
    ],
    ids=["one deck", "short busts"],
)
def test_a_line_that_no_cards_reach_is_pointed_out(game, unreached):
    with pytest.warns(SlipWarning, match="has the line .* in its pay table, but no cards reach it"):
        report = check_variant(game, profile="quick")
    assert [slip.hook for slip in report.warnings] == ["side_bets"] * unreached


def test_state_that_changes_no_answer_is_pointed_out():
    class Counts:
        def __init__(self):
            self._seen = {"wins": 0}

        @hookimpl
        def payout(self):
            self._seen["wins"] += 1
            return 2

    with pytest.warns(SlipWarning, match="Counts.payout keeps state that changes"):
        check_variant(PONTOON.with_rules(Counts()), profile="quick")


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


@pytest.mark.parametrize(
    ("plugin", "skip"),
    [(broken.RoundsThePayoutDown, "winner-paid"), (broken.DealerOnAWhim, "hooks_pure")],
)
def test_a_game_may_break_an_invariant_on_purpose(plugin, skip):
    game = PONTOON.with_options(trick_size=8).with_rules(plugin())
    report = check_variant(game, skip=[skip], profile="quick")
    assert report.skipped[0] == skip.replace("_", "-")
    assert report.skipped[0] not in report.invariants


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
    plugin.write_text("from cardrules import *\n@hookimpl\ndef payout(): print('[red]♠')", "utf-8")
    command = "-m cardrules check pontoon --set max_hands=1 --profile quick --plugin noisy.py"
    # A locale that has no suit symbols must not make the plugin's print fail.
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        env=os.environ | ascii_locale,
        capture_output=True,
        text=True,
        check=True,
    )
    assert re.fullmatch(r"OK pontoon: 14 .*\nWarning: noisy.payout answers None.*\n", done.stdout)
    assert "Playing rounds" in done.stderr
    assert list(tmp_path.iterdir()) == [plugin]


def test_an_interrupted_check_does_not_exit_as_for_a_fault(tmp_path):
    plugin = tmp_path / "impatient.py"
    plugin.write_text("from cardrules import *\n@hookimpl\ndef payout(): raise KeyboardInterrupt")
    assert run("check", "seventeen-and-four", "--plugin", plugin).exit_code == 130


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
    assert (report["seed"], report["plugins"][-1]) == (0, "buggy_rule_fixed")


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


def test_a_rule_on_one_exact_hand_is_not_called_idle():
    rare = rule(
        payout=lambda hand: 5 if hand.size == 3 and hand.cards == parse_cards("6H 7D 8C") else None
    )
    report = check_variant(PONTOON.with_rules(rare), profile="quick")
    assert (report.warnings, report.sampled) == ((), ())


def test_a_target_under_the_dealers_17_needs_a_dealer_who_stands_sooner():
    game = PONTOON.with_rules(rule(target=lambda: 12))
    with pytest.raises(InvariantError, match=r"(?s)dealer-stops.*The target is 12.*Add a dealer_h"):
        check_variant(game, profile="quick")
    mended = game.with_rules(rule(dealer_hits=lambda dealer: dealer.total < 9))
    assert check_variant(mended, profile="quick").warnings == ()
