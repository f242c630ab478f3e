"""`cardrules play`, scripted and at the prompt."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from cardrules import Action, MissingExtraError
from cardrules._provenance import provenance
from cardrules.cli._prompt import shortcuts
from tests.core.support import play, run, run_json

AGAIN = "Enter to deal again, or type new bets, or q: "


def plugin(tmp_path, source):
    file = tmp_path / "rule.py"
    file.write_text(f"from cardrules import *\n@hookimpl\n{source}")
    return f"--plugin {file}"


def test_json_is_the_players_view():
    data = run_json("play blackjack --seed 0 --bet 2.5 --cards 'TS 9H 6S QD'")
    round = play("blackjack", "TS 9H 6S QD", bets=(2.5,))
    assert data == provenance(round.game, seed="0") | round.view().to_json()
    assert (data["over"], data["net"]) == (False, None)
    assert data["legal_actions"] == ["double", "hit", "stand"]


def test_a_script_in_the_games_words_for_two_seats(tmp_path):
    ties = plugin(tmp_path, "def resolve_tie(): return Outcome.WIN")
    data = run_json(
        f"play pontoon --set win_pays=3:2 {ties} --bet 1 --bet 2 --seed 0 "
        "--cards '5 T T 4 9 9 2 9' --actions 'twist, BUY stick'"
    )
    assert (data["over"], data["legal_actions"], data["net"]) == (True, [], "6")
    explanations = [result["explanation"] for result in data["results"]]
    assert explanations == [
        "higher than the dealer, pays 3:2",
        "player wins the tie: rule pays 3:2",
    ]


def test_a_seed_repeats_and_no_seed_does_not():
    seats = "--bet 1 " * 7
    deals = [run_json(f"play pontoon {seats} {seed}") for seed in ("--seed 3", "--seed 3", "", "")]
    assert deals[0] == deals[1] != deals[2] != deals[3]


def test_a_script_that_stops_early_prints_the_open_round():
    result = run(
        "play free-bet --bet 10 --bet 3 --cards '8S TH AD 8C 9S 5H 3D TC 9D' "
        "--actions 'insure decline split double'"
    )
    assert result.stdout.splitlines() == [
        "The dealer has no blackjack.",
        "Seat 1's insurance loses 5.",
        "  Dealer  [A♦] [??]",
        "  Seat 1  [8♠] [3♦] [10♣]  21, bet 20 (10 yours)",
        "> Seat 1  [8♣] [9♦]  17, bet 10 (0 yours)",
        "  Seat 2  [10♥] [9♠]  19, bet 3",
        "The round is open. Next: double, hit, stand",
    ]


def test_a_script_that_ends_the_round():
    result = run("play blackjack --cards 'AS AH KD QC' --actions insure")
    assert result.stdout.splitlines() == [
        "The dealer has blackjack.",
        "Insurance wins 1.",
        "  Dealer  [A♥] [Q♣]  21",
        "  You     [A♠] [K♦]  21, bet 1: push (both have a blackjack, tie)",
        "Net +1",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bet 0", "A bet is '0', but must be more than zero."),
        ("--bet -1", "A bet is '-1', but must be more than zero."),
        ("--bet nan", "A bet is 'nan', but must be a finite number"),
        ("--bet 1 " * 8, "A round takes one bet a seat, from 1 to 7, not 8."),
        ("--side-bet pairs=1", "blackjack has no side bet 'pairs'. It has none until one"),
        (
            "--side-bet 21+3=1",
            "blackjack has no side bet '21+3'. A side bet is added as a rule: try --rule 21+3, or "
            "house_rule('21+3').",
        ),
        ("--side-bet lucky-lady=1", "blackjack has no side bet 'lucky-lady'. A side bet is added"),
        (
            "--side-bet 21+3=1 --set hidden_cards=both-hidden",
            "blackjack has no side bet '21+3'. The rule 21+3 cannot be added either: The side bet",
        ),
        ("--side-bet charlie=1", "blackjack has no side bet 'charlie'. It has none until one"),
        ("--rule buster --side-bet buster", "The side bet 'buster' has no amount."),
        ("--rule buster --side-bet buster=0", "The side bet buster is '0', but must be more"),
        ("--rule buster" + " --side-bet buster=1" * 2, "The side bet 'buster' is given twice."),
        ("--rule 21+3 --set hidden_cards=both-hidden", "The side bet 21+3 needs the dealer's up"),
        (
            "--cards '5 9 6 T' --actions double:3",
            "Action 1 of --actions: Cannot double for 3. The amount must be exactly 1.",
        ),
        ("--cards '5 9 6 T' --actions hit:", "Action 1 of --actions: Cannot hit for ''"),
        ("--cards 'AS ZZ'", "'ZZ' is not a card."),
        ("--set decks=1 --cards 'AS AS'", "The cards ask for 2 of AS, but the shoe holds 1."),
        ("--cards 'T 9 6 T' --actions split", "Action 1 of --actions: Cannot split on TS 6D (16)"),
        (
            "--cards 'T 9 6 T' --actions 'stand hit'",
            "Action 2 of --actions: Cannot 'hit': the round",
        ),
    ],
)
def test_bad_input(arguments, message):
    result = run(f"play blackjack {arguments}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"Error: {message}")


def test_a_session():
    result = run(
        "play pontoon --bet 10 --cards '4S TH 4D 9C 9S  AS 2S 3S KS 4S 5S'",
        "twost\ns\n\nBuy\n1,000\n5 2.5\nq\n",
    )
    assert result.stdout.splitlines() == [
        "pontoon, for no real money. ? gives a hint, and q quits.",
        "",
        "The dealer has no pontoon.",
        "  Dealer  [??] [??]",
        "> You     [4♠] [4♦]  8, bet 10",
        "[t]wist, [b]uy, s[p]lit: twost",
        "'twost' is not an action. Did you mean 'twist'? Choose from: buy, split, twist.",
        "[t]wist, [b]uy, s[p]lit: s",
        "Cannot stick on 4S 4D (8) now. Choose from: buy, twist, split.",
        "[t]wist, [b]uy, s[p]lit: ",
        "[t]wist, [b]uy, s[p]lit: Buy",
        "",
        "  Dealer  [10♥] [9♣]  19",
        "  You     [4♠] [4♦] [9♠]  17, bet 20: lose -20 (lower than the dealer)",
        "Net -20, in all -20",
        f"{AGAIN}1,000",
        "A bet is '1,000', but must be a finite number such as 10, 1.5, 3/2 or 3:2, no more than "
        "10^15 and with at most 30 decimal places.",
        f"{AGAIN}5 2.5",
        "",
        "The dealer has no pontoon.",
        "  Dealer  [??] [??]",
        "  Seat 1  [A♠] [K♠]  21, bet 5",
        "> Seat 2  [2♠] [4♠]  6, bet 2.5",
        "[t]wist, [b]uy: q",
        "",
        "The open round is not counted.",
        "After 1 round: -20",
    ]


@pytest.mark.parametrize(
    ("arguments", "typed", "total"),
    [
        ("blackjack --cards 'T A 9 K'", "i\n", "1 round: 0"),
        ("blackjack --cards 'T A 9 K'", "d\n", "1 round: -1"),
        ("blackjack --cards '8 6 8 T 3 T 2 9 T'", "p\nd\nh\ns\n", "1 round: +3"),
        ("blackjack --set surrender=early --cards 'T 9 6 K'", "s\n", "1 round: -0.5"),
        ("blackjack --rule redraw --cards 'T 9 6 K T T'", "r\ns\n", "1 round: +1"),
        ("blackjack --cards 'T A 9 K'", "insure 1/4\n", "1 round: -0.5"),
        ("spanish-21 --cards 'K 9 6 K'", "u\n", "1 round: -0.5"),
        ("spanish-21 --cards '5 9 6 K 2'", "d\nr\n", "1 round: -1"),
        ("blackjack --cards 'A 7 K 9 A 7 K 9 A 7 K 9'", "4\n\n", "3 rounds: +13.5"),
        ("blackjack --cards 'T 9 6 K'", "", "0 rounds: 0"),
    ],
)
def test_letters_and_the_end_of_input(arguments, typed, total):
    result = run(f"play {arguments}", typed)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, f"After {total}")


def test_amounts_and_side_bets_in_a_script():
    data = run_json(
        "play pontoon-home --bet 10 --rule perfect-pairs --side-bet perfect-pairs=2 "
        "--cards '5S TH 5D 9C 9S' --actions 'raise:2.5 buy:15 stick'"
    )
    assert (data["side_results"][0]["net"], data["results"][0]["net"]) == ("12", "-55/2")
    assert data["net"] == "-31/2"


def test_amounts_and_side_bets_at_the_prompt():
    result = run(
        "play pontoon-home --bet 10 --seed 1 --rule perfect-pairs --rule buster "
        "--side-bet perfect-pairs=2 --side-bet buster=1 --cards '5S TH 5D 6C 6S KD'",
        "r 4\nb 50\nbuy:21\ns\npairs=1\n5 perfect-pairs=0 buster = 3\nq\n",
    )
    lines = result.stdout.splitlines()
    assert lines[3:-4] == [
        "> You     [5♠]  5, bet 10",
        "          2 on perfect-pairs, still to be settled",
        "          1 on buster, still to be settled",
        "[r]aise up to 10, [d]ecline: r 4",
        "",
        "The side bet perfect-pairs wins 12: mixed pair pays 6:1.",
        "The dealer has no pontoon.",
        "  Dealer  [??] [??]",
        "> You     [5♠] [5♦]  10, bet 14",
        "          1 on buster, still to be settled",
        "[t]wist, [b]uy 14 to 28, s[p]lit: b 50",
        "Cannot buy for 50. The amount must be from 14 to 28.",
        "[t]wist, [b]uy 14 to 28, s[p]lit: buy:21",
        "",
        "  Dealer  [??] [??]",
        "> You     [5♠] [5♦] [6♠]  16, bet 35",
        "          1 on buster, still to be settled",
        "[t]wist, [s]tick, [b]uy 14 to 21: s",
        "",
        "The side bet buster wins 2: bust in 4 cards or fewer pays 2:1.",
        "  Dealer  [10♥] [6♣] [K♦]  26",
        "  You     [5♠] [5♦] [6♠]  16, bet 35: win +35 (dealer bust)",
        "Net +49, in all +49",
        f"{AGAIN}pairs=1",
        "pontoon-home has no side bet 'pairs'. Choose from: buster, perfect-pairs.",
        f"{AGAIN}5 perfect-pairs=0 buster = 3",
        "",
        "The shoe is shuffled.",
        lines[-6],
        "          3 on buster, still to be settled",
    ]
    assert lines[-4] == "[r]aise up to 5, [d]ecline: q"


def test_no_action_takes_the_letter_that_quits():
    names = {Action.HIT: "Quaff", Action.STAND: "up", Action.DOUBLE: "2 up"}
    assert list(shortcuts(names).values()) == ["u", "p", ""]


@pytest.mark.parametrize("hook", ["ends_hand", "payout"])
def test_a_plugin_that_raises_voids_the_round_and_play_goes_on(tmp_path, hook):
    broken = plugin(tmp_path, f"def {hook}(hand): return 1 / 0 if hand.values == (9, 9) else None")
    command = f"play blackjack {broken} --seed 0 --cards '9S 7 9D T'"
    result = run(command, "s\n" * (hook == "payout") + "\n")
    message = f"rule.{hook}(hand=Hand('9S 9D')) raised ZeroDivisionError: division by zero"
    message += " (rule.py, line 3)\n"
    after = f"The round is void, and every stake goes back.\n{AGAIN}\n\nThe shoe is shuffled."
    assert (result.exit_code, message + after in result.stdout) == (0, True)
    scripted = run(f"{command} --actions stand")
    assert (scripted.exit_code, scripted.stderr) == (2, f"Error: {message}")


def test_a_plugins_prints_stay_out_of_the_json(tmp_path):
    noisy = plugin(tmp_path, "def payout(): print('debug')")
    result = run(f"play blackjack {noisy} --cards 'A 9 K 9' --json")
    assert (json.loads(result.stdout)["net"], result.stderr) == ("3/2", "debug\n")


def test_an_action_of_several_words_is_scripted(tmp_path):
    french = plugin(tmp_path, "def action_name(action): return {'stand': 'Je reste'}.get(action)")
    assert (
        run_json(f"play blackjack {french} --cards '5 9 5 9 T' --actions 'hit je reste'")["net"]
        == "1"
    )


def test_two_rules_take_a_parameter_of_one_name():
    rules = "--rule triple-seven,pays=5 --rule suited-natural,pays=4:1 --set penetration=50%"
    scripts = ("'7 T 7 T 7' --actions hit", "'AS T KS 9'")
    assert [run_json(f"play blackjack {rules} --cards {s}")["net"] for s in scripts] == ["5", "4"]


def test_ctrl_c_on_a_terminal_without_suit_symbols():
    with subprocess.Popen(
        [sys.executable, *shlex.split("-m cardrules play blackjack --cards 'TS 9H 6D K'")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"> You     [10S] [6D]  16, bet 1\n" in iter(process.stdout.readline, b"")
        process.send_signal(signal.SIGINT)
        rest = process.stdout.read()
    assert (process.returncode, rest.splitlines()[-1]) == (0, b"After 0 rounds: 0")


SIXTEEN = "play blackjack --cards 'T 9 6 T 2'"
HINT = "Hint: hit. In opening bets: hit -0.505, stand -0.543, double -1.009."


def test_hints_on_request_and_at_every_decision():
    assert run(SIXTEEN, "?\nhint\nh\n").stdout.count(HINT) == 2
    hints = [
        line for line in run(f"{SIXTEEN} --hints", "h\n").stdout.splitlines() if "Hint" in line
    ]
    assert (hints[0], hints[1][:12]) == (HINT, "Hint: stand.")


def test_a_hint_in_json():
    hint = run_json(f"{SIXTEEN} --hints")["hint"]
    values = pytest.approx({"double": -1.009, "hit": -0.505, "stand": -0.543}, abs=5e-4)
    assert hint == {"action": "hit", "amount": None, "best": "hit", "values": values}
    assert run_json(f"{SIXTEEN} --hints --actions stand")["hint"] is None


def test_a_hint_says_when_these_cards_differ_from_the_chart():
    result = run("play blackjack --hints --cards '4 T 4 7 8' --actions hit")
    assert "Hint: hit; for just these cards, stand. " in result.stdout


def test_a_hint_speaks_the_games_words():
    result = run("play pontoon --hints --cards 'T 9 4 9' --actions ''")
    assert "Hint: twist. In opening bets: twist " in result.stdout


def test_a_hint_gives_the_amount_where_there_is_a_choice():
    command = "play pontoon-home --set max_hands=1 --bet 10 --hints --cards A"
    assert "Hint: raise 10. In opening bets: raise " in run(command).stdout


def test_play_goes_on_without_hints(monkeypatch):
    def missing(game):
        raise MissingExtraError("This needs numba.")

    monkeypatch.setattr("cardrules.cli._play.solve_showing_progress", missing)
    result = run(f"{SIXTEEN} --hints", "h\ns\n")
    assert result.stdout.count("No hint. This needs numba.\n") == 1
    assert result.stdout.endswith("After 1 round: -1\n")
    assert run(f"{SIXTEEN} --hints --json").exit_code == 2


def test_a_hand_that_a_house_action_has_settled_is_marked(tmp_path):
    source = "def house_actions(): return [HouseAction('cash', when=lambda: True, settles=int0)]"
    cash = plugin(tmp_path, f"{source}\ndef int0(): return 0")
    shown = run(f"play blackjack {cash} --cards '8 9 8 9 9 5' --actions split,cash").stdout
    assert [line.endswith(": settled by cash") for line in shown.splitlines()[1:3]] == [True, False]


def test_a_surrendered_hand_stays_marked_when_an_earlier_one_splits(tmp_path):
    two_hands = plugin(tmp_path, "def hands_per_seat(): return 2")
    shown = run(
        f"play blackjack --set surrender=early {two_hands} --cards '8 T 9 8 6 9 2' "
        "--actions decline,surrender,split"
    ).stdout
    marked = [line.endswith(": surrendered") for line in shown.splitlines() if " You " in line]
    assert marked == [False, False, True]


def test_a_letter_does_not_name_an_action_that_the_game_lacks():
    shown = run("play pontoon-home --live-banker --cards 'T 9 9 9'", "d\nr 50\nq\n").stdout
    assert "'r' is not on offer. Choose from: buy, twist, stick." in shown
    assert "redraw" not in shown
