"""Other deals, house actions and jokers in views, saves, the notebook and `cardrules play`."""

import json
import pickle

import pytest

from cardrules import HouseAction, InputError, PluginError, Table, house_rule, load
from tests.core.support import play, refused, ruled, run, run_json, table

SWAP = HouseAction("swap", when=lambda hand: not hand.taken, adds=1, discards="last", draws=1)
SWAP_FILE = """
from cardrules import HouseAction, hookimpl

@hookimpl
def house_actions():
    return [HouseAction("swap", when=lambda hand: not hand.taken, discards="last", draws=1)]
"""
JOKERS = load("blackjack").with_rules(house_rule("jokers-wild"))


@pytest.mark.parametrize(
    ("game", "cards", "actions"),
    [
        (load("blackjack-switch"), "8 5 9 6 8 9 3", "switch split"),
        (load("double-attack"), "6 5 6 K", "raise"),
        (JOKERS, "JK 9 5 JK", ""),
        (ruled("blackjack", house_actions=lambda: [SWAP]), "T 9 6 9 2", "swap"),
    ],
)
def test_an_open_round_is_saved_and_shown(game, cards, actions):
    played = table(game, cards, actions)
    assert not played.round.over
    assert Table.restore(played.save(), game).view() == played.view()
    data = played.view().to_json()
    assert {type(action) for action in (*data["legal_actions"], *data["costs"])} == {str}
    assert json.loads(json.dumps(data)) == data
    assert "to act" in played.round._repr_html_()
    if not game.referee.house_actions:  # A lambda does not pickle.
        assert pickle.loads(pickle.dumps(played.round)).view() == played.view()


def test_hand_count_is_of_one_dealt_hand():
    view = play("blackjack-switch", "8 5 9 8 6 9 3", "decline split").view()
    assert (view.hand_count, len(view.seats[0].hands)) == (2, 3)


def test_two_hands_take_two_bets_and_the_limits_are_for_each():
    game = load("blackjack-switch", first_card_raise=1)
    played = Table(game, stack="8 5 A 8 6 9", min_bet=10, max_bet=10)
    with refused(InputError, "A bet of 5 is under the table's minimum, 10."):
        played.deal(5)
    view = played.deal(10).view()
    assert (view.staked, view.amounts["raise"], view.costs["raise"]) == (20, (0, 10), 20)
    view = played.act("raise", amount=5).view()
    assert (view.staked, view.costs["insure"]) == (30, 15)
    assert played.act("insure").view().staked == 45


def test_an_action_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr("cardrules.play._seat_turns.MAX_TIMES_TAKEN", 3)
    more = HouseAction("more", when=lambda: True, adds=1)
    played = table(ruled("blackjack", house_actions=lambda: [more]), "T 9 T 9", "more more more")
    with refused(PluginError, "The house action more can be repeated without end: ..."):
        played.act("more")
    assert played.act("stand").net == 4


def test_play_shows_a_joker():
    assert (
        "[JK] [5" in run('play blackjack --rule jokers-wild --cards "JK 9 5 9" --actions ""').stdout
    )


def test_play_switches_at_the_prompt():
    shown = run('play blackjack-switch --cards "T 5 9 6 T 9"', "s\ns\ns\nq\n").stdout
    assert "[s]witch, [d]ecline" in shown
    assert "20, bet 1: win +1" in shown


def test_play_asks_for_a_raise_before_the_seat_has_cards():
    shown = run('play double-attack --cards "6 5 6 K"', "q\n").stdout
    assert "> You     bet 1\n[r]aise up to 1, [d]ecline" in shown


def test_play_takes_a_house_action_by_key_and_by_name(tmp_path):
    (tmp_path / "swap.py").write_text(SWAP_FILE)
    command = f'play blackjack --plugin {tmp_path / "swap.py"} --cards "T 9 6 9 K"'
    shown = run(command, "w\ns\nq\n").stdout
    assert "s[w]ap" in shown
    assert "Net +1" in shown
    assert run_json(f'{command} --actions "swap stand"')["net"] == "1"
