"""A table of real players: a live banker, empty seats, turns, funds and chips."""

import json
import pickle
from fractions import Fraction

import pytest

from cardrules import (
    Action,
    HouseAction,
    IllegalActionError,
    InputError,
    Round,
    SideBet,
    Table,
    Tier,
    house_rule,
    load,
)
from cardrules.deal import ToDealer, ToSeats
from tests.core.support import refused, ruled, run, run_json, state

HOME = load("pontoon-home", first_card_raise=0)
BLACKJACK = load("blackjack")


def played(game, cards, actions="", bets=(10,), funds=None, side_bets=None, **terms):
    table = Table(game, seed=0, stack=cards, **terms)
    table.deal(*bets, funds=funds, side_bets=side_bets)
    for action in actions.split():
        table.act(action)
    return table


def live(game, cards, actions="", bets=(10,)):
    return played(game, cards, actions, bets, live_banker=True)


def test_a_live_banker_chooses_on_any_total():
    table = live(HOME, "TS 2H 8D 3C 4S KD", "stick")
    round = table.round
    assert (round.phase, round.seat, state(round)) == ("banker", "banker", "hit stand")
    assert str(round.view("banker").hand) == str(round.hand) == "2H 3C (5)"
    assert round.after("stick").net == 10
    with refused(IllegalActionError, "Seat 0 cannot act: it is the banker's turn."):
        table.act("twist", 0)
    table.act("twist", "banker")
    assert table.act("twist").after("stick").net == -10


@pytest.mark.parametrize(("cards", "net"), [("2 2 3", -20), ("T 2 K", 10)])
def test_the_bankers_fifth_card_or_bust_ends_the_round(cards, net):
    assert live(HOME, f"T 4 8 3 {cards}", "stick twist twist twist").round.net == net


def test_the_banker_is_not_asked_without_a_choice():
    assert live(BLACKJACK, "T 6 8 T 3", "stand").round.net == -10
    assert live(HOME, "A 6 K T").round.net == 20
    assert live(HOME, "T 6 6 T K", "twist").round.net == -10
    assert played(HOME, "T 6 8 T 3", "stick").round.net == -10


def test_an_unanswered_action_follows_dealer_hits():
    game = ruled("blackjack", dealer_may=lambda action: True if action is Action.STAND else None)
    assert state(live(game, "T 6 8 T", "stand").round) == "hit stand"
    assert live(game, "T 7 8 T", "stand").round.net == 10
    assert live(ruled("blackjack", dealer_may=lambda: False), "T 2 8 2", "stand").round.net == 10


def test_a_live_banker_may_stand_on_one_card():
    game = ruled("blackjack", dealer_may=lambda: True, deal_order=lambda: [ToSeats(), ToDealer()])
    round = live(game, "T 9 5 7", "stand").round
    assert round.after("stand").net == 10
    assert round.after("hit").after("hit").after("stand").net == -10


def test_a_side_bet_waits_for_the_live_banker():
    game = HOME.with_rules(house_rule("buster"))
    table = played(game, "A T K 8 9", side_bets={"buster": 1}, live_banker=True)
    assert (table.round.seat, table.round.side_results) == ("banker", ())
    assert table.act("twist").side_results[0].outcome == "win"


@pytest.mark.parametrize(
    ("cards", "actions", "seat"),
    [
        ("9 A 9 9 K 9", "stick", 2),
        ("A A 9 K K 9", "", 0),
        ("A A A K K K", "", None),
        ("A 9 9 A 9 9 K K", "split stick", None),
    ],
)
def test_a_pontoon_takes_the_bank(cards, actions, seat):
    round = played(HOME, cards, actions, (10, None, 10)).round
    assert (round.over, round.next_banker, round.view(0).next_banker) == (True, seat, seat)


def test_a_users_rule_passes_the_bank():
    game = ruled("blackjack", takes_bank=lambda dealer_tier: dealer_tier is Tier.BUST)
    assert played(game, "T T 6 6 9 T K K", "hit stand", (1, 1)).round.next_banker == 1


def test_empty_seats_keep_the_numbers():
    game = BLACKJACK.with_rules(house_rule("perfect-pairs"))
    bets = (None, 10, None, 20, None)
    table = played(game, "8S T A 8H 9 7", bets=bets, side_bets={"perfect-pairs": 1})
    seats = []
    for action in ("insure", "decline", "stand", "stand"):
        seats.append(table.round.seat)
        round = table.act(action)
    assert seats == [1, 3, 1, 3]
    assert round.seat_nets == (0, -10 - 5 + 6, 0, 20 - 1, 0)
    assert (round.first_bets, round.bets, round.hands[2]) == (bets, (0, 10, 0, 20, 0), ())
    with refused(InputError, "Seat 0 is empty, so it cannot make a side bet."):
        table.deal(None, 1, side_bets=[{"perfect-pairs": 1}, None])
    with refused(InputError, "... a round needs at least one player."):
        table.deal(None, None)


def test_a_move_is_refused_once_its_turn_has_passed():
    table = played(BLACKJACK, "2 9 2 9 2")
    turn = table.view(0).turn
    round = table.act("hit", turn=turn)
    with refused(IllegalActionError, "Turn 0 has passed: it is turn 1."):
        table.act("hit", turn=turn)
    with refused(InputError, "The turn is '1', ..."):
        table.act("hit", turn="1")
    assert table.round is round


def test_turns_rise_through_voids_deals_and_saves():
    table = played(BLACKJACK, "2 9 2 9 2")
    turns = [table.round.turn]
    for change in [Table.void, lambda t: t.void(next_deal=True), lambda t: t.deal(1)] * 2:
        if change is Table.void and table.round.over:
            continue
        turns.append(change(table).turn)
        table = Table.restore(table.save(), BLACKJACK)
        assert table.view().turn == turns[-1]
    assert turns == sorted(set(turns))


@pytest.mark.parametrize(
    ("game", "cards", "action"),
    [(BLACKJACK, "T A 6 9", "decline"), (BLACKJACK, "T 9 2 9", "stand"), (HOME, "T 9 2 9", "hit")],
)
def test_the_default_action(game, cards, action):
    assert played(game, cards).round.default_action == action


@pytest.mark.parametrize(("funds", "legal"), [(19, "hit stand"), (20, "double hit split stand")])
def test_what_cannot_be_paid_for_is_not_legal(funds, legal):
    assert state(played(BLACKJACK, "8 9 8 9", funds=[funds]).round) == legal


def test_what_the_house_stakes_needs_no_funds():
    assert "double" in played(load("free-bet"), "5 9 6 9", funds=[10]).round.legal_actions


def test_amounts_shrink_to_the_funds():
    table = played(load("pontoon-home"), "2 9 3 9 2", funds=[42])
    assert table.act("raise", amount=5).amounts == {"double": (15, 27)}
    assert table.act("buy").legal_actions == ("hit",)
    assert table.view().staked == 42
    switch = load("blackjack-switch", first_card_raise=1)
    assert played(switch, "2 2", funds=[25], chip=1).round.amounts == {"raise": (0, 2)}
    assert played(BLACKJACK, "T A 9 9", funds=[12]).round.amounts == {"insure": (0, 2)}
    assert played(BLACKJACK, "T A 9 9", funds=[10]).round.phase == "play"
    assert "double" not in played(BLACKJACK, "5 A 6 9", "insure", funds=[24]).round.legal_actions


def test_bets_beyond_the_funds_are_refused():
    with refused(InputError, "Seat 1's bets take 20, but it has 19."):
        played(load("blackjack-switch"), "2", bets=(None, 10), funds=[0, 19])
    with refused(InputError, "funds is [5], but must be a list of one amount a seat, 2 in all..."):
        played(BLACKJACK, "2", bets=(1, 1), funds=[5])
    with refused(InputError, "Seat 0's funds are -1, but must be 0 or more."):
        played(BLACKJACK, "2", funds=[-1])


def test_a_seat_never_loses_more_than_it_has():
    round = played(HOME, "9 9 A 9 9 K", bets=(10, 10), funds=[13, None]).round
    assert round.seat_nets == (-13, -20)
    assert [(result.net, result.waived) for result in round.results] == [(-13, 7), (-20, 0)]
    assert round.net == -33


def test_payouts_and_refunds_are_rounded_down_to_chips():
    assert played(BLACKJACK, "A 9 K 9", bets=(5,), chip=1).round.net == 7
    assert played(BLACKJACK, "A 9 K 9", bets=(15,), chip=5).round.net == 20
    table = played(load("blackjack", surrender="late"), "T 9 6 9", bets=(5,), chip=1)
    assert (table.view().surrender_loss, table.act("surrender").net) == (3, -3)
    table = played(load("double-attack"), "A 9 9 K", "decline", bets=(7,), chip=1)
    assert table.round.amounts == {"insure": (0, 3)}
    assert table.act("insure").seat_nets == (-7 + 7,)
    half = SideBet("half", lambda: "any", {"any": Fraction(1, 2)})
    game = ruled("blackjack", side_bets=lambda: [half])
    assert played(game, "T 9 6 9", side_bets={"half": 3}, chip=1).round.side_results[0].net == 1


def test_stakes_are_whole_chips():
    with refused(InputError, "Seat 0 bets 7, but a bet must be in whole chips of 5."):
        played(BLACKJACK, "2", bets=(7,), chip=5)
    with refused(InputError, "Cannot buy for 12. ... from 10 to 20, in whole chips of 5."):
        played(HOME, "2 9 3 9", chip=5).act("buy", amount=12)
    assert played(BLACKJACK, "T A 9 9", bets=(1,), chip=1).round.phase == "play"
    press = HouseAction("press", when=lambda hand: not hand.taken, adds=Fraction(1, 2))
    game = ruled("blackjack", house_actions=lambda: [press])
    offered = [state(played(game, "T 9 9 9", bets=(bet,), chip=1).round) for bet in (4, 5)]
    assert ["press" in legal for legal in offered] == [True, False]


def test_a_table_resumes_at_the_bankers_decision():
    terms = {"live_banker": True, "chip": 1}
    table = played(HOME, "T 2 8 3 4 K", "stick twist", (None, 10), [None, 15], **terms)
    round = table.round
    twin = Table.restore(table.save(), HOME)
    assert twin.round == round == pickle.loads(pickle.dumps(round))
    assert (twin.live_banker, twin.chip, twin.round.funds) == (True, 1, (None, 15))
    given = HOME, round.first_shoe, round.first_bets, round.moves
    assert list(Round.replay(*given, funds=round.funds, **terms))[-1] == round
    assert twin.act("stick") == table.act("stick")
    assert twin.deal(1).live_banker


def test_only_a_table_that_needs_it_is_saved_in_format_3():
    def format_of(**given):
        return json.loads(played(HOME, "2", **given).save())["format"]

    assert (format_of(), format_of(funds=[None])) == (2, 2)
    needs = [{"chip": 1}, {"live_banker": True}, {"funds": [10]}, {"bets": (None, 1)}]
    assert {format_of(**given) for given in needs} == {3}


def test_a_history():
    round = live(HOME, "5S TH 6D 2C 4S 3D 9H", "buy twist stick twist stick", (None, 10)).round
    assert round.history(names=[None, "Bo"], banker="Ann") == [
        "Bo bets 10.",
        "Bo is dealt 2 cards face down.",
        "Ann is dealt 2 cards face down.",
        "Ann has no pontoon.",
        "Bo chooses to buy for 20.",
        "Bo is dealt a card face down.",
        "Bo chooses to twist.",
        "Bo is dealt 3♦.",
        "Bo chooses to stick.",
        "Ann shows 10♥ 2♣.",
        "Ann chooses to twist.",
        "Ann is dealt 9♥.",
        "Ann chooses to stick.",
        "Bo shows 5♠ 6♦ 4♠.",
        "Ann has 10♥ 2♣ 9♥ (21).",
        "Bo loses 30 with 5♠ 6♦ 4♠ 3♦ (18): lower than the dealer.",
    ]
    assert round.history(1)[1] == "Seat 1 is dealt 5♠ 6♦."


def test_play_with_a_live_banker():
    command = 'play pontoon-home --live-banker --bet 1 --bet 1 --cards "TS AS 2H 8D KS 3C"'
    shown = run(command, "d\nd\ns\n?\ns\nq\n").stdout
    at_the_bankers_turn = shown[shown.index("> Dealer") : shown.index("Dealer: [t]wist, [s]tick")]
    assert "Seat 1  [??] [??]  bet 1" in at_the_bankers_turn
    assert "Seat 2 takes the bank.\nNet +3" in shown
    data = run_json(f'{command} --actions "decline decline stick"')
    assert (data["seat"], data["legal_actions"]) == ("banker", ["hit", "stand"])


def test_an_empty_seat_may_be_in_debt():
    round = Table(HOME, stack="AS 9C KD 7S").deal(None, 10, funds=[-15, 30])
    assert round.seat_nets == (0, 20)


def test_only_the_bankers_history_has_the_cards_that_were_peeked_at():
    round = Table(HOME, live_banker=True, stack="TS 9C 9D 7S").deal(10)
    assert round.history("banker")[-1] == "The banker looks at 9♣ 7♠, and has no pontoon."
    assert round.history(0)[-1] == round.history()[-1] == "The banker has no pontoon."


def test_a_refusal_says_when_money_is_the_cause():
    round = Table(HOME, stack="TS 9C 4D 7S").deal(10, funds=[15])
    with refused(IllegalActionError, "Cannot buy now: the seat cannot pay for it. Choose..."):
        round.after("buy")
    with refused(IllegalActionError, "Cannot stick now. Choose from: twist."):
        round.after("stick")


def test_a_seat_as_text_and_bets_as_a_list_are_explained():
    table = Table(HOME, stack="TS 9C 4D 7S")
    with refused(InputError, "A bet is [None, 10]. Give the bets one by one, as in deal(*bets)."):
        table.deal([None, 10])
    with refused(IllegalActionError, "Seat '0' cannot act: a seat is an int, or 'banker'."):
        table.deal(10).after("twist", "0")
