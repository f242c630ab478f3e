"""Staking side bets, when each is settled, and what is refused."""

import pickle
from fractions import Fraction

import pytest

from cardrules import InputError, PluginError, SideBet, SideResult, Table, load
from cardrules.play.events import SideBetSettled
from tests.core.support import refused, rule

BETS = [
    SideBet("hand", lambda hand: "pair" if hand.same_rank else None, {"pair": "3:2"}),
    SideBet("upcards", lambda upcards: upcards[0].color, {"red": 1, "black": 0}),
    SideBet("natural", lambda dealer_natural: "yes" if dealer_natural else None, {"yes": 20}),
    SideBet("dealer", lambda dealer: "bust" if dealer.bust else None, {"bust": 2}),
]
ALL = {bet.name: 2 for bet in BETS}


def offering(*bets, game="blackjack", **options):
    return load(game, **options).with_rules(rule(side_bets=lambda: list(bets)))


def dealt(cards, stakes=ALL, bets=(10,), **options):
    table = Table(offering(*BETS, **options), seed=0, stack=cards)
    table.deal(*bets, side_bets=stakes)
    return table


def story(round):
    """The events after the first three cards, with each side bet's by its name."""
    return " ".join(
        event.result.name if isinstance(event, SideBetSettled) else type(event).__name__
        for event in round.events[3:]
    )


@pytest.mark.parametrize(
    ("options", "cards", "before_play", "after_play"),
    [
        ({}, "T T 9 6 T", "Dealt hand upcards Peeked natural", "Revealed Dealt dealer"),
        ({}, "T 6 9 T T", "Dealt hand upcards", "Revealed natural Dealt dealer"),
        ({"game": "european"}, "T T 9 6 T", "hand upcards", "Dealt natural Dealt dealer"),
        ({"game": "double-exposure"}, "T T 9 6 T", "Dealt hand upcards natural Peeked",
         "Dealt dealer"),
    ],
)  # fmt: skip
def test_each_is_settled_as_soon_as_all_that_it_takes_is_seen(
    options, cards, before_play, after_play
):
    table = dealt(cards, **options)
    assert story(table.round) == before_play
    assert story(table.act("stand")) == f"{before_play} Acted {after_play} Settled"


@pytest.mark.parametrize("options", [{}, {"peek": "never"}, {"surrender": "early"}])
def test_a_view_does_not_turn_on_the_hole_card(options):
    first, second = (dealt(f"TS AH 9S {hole}", **options).view() for hole in ("K", "5"))
    assert first == second


def test_results_and_money():
    table = dealt("8S TS 8H 6 T", bets=("2.5",))
    assert (table.view().staked, table.view().net) == (Fraction(21, 2), None)
    round = table.act("stand")
    assert round.side_results == (
        SideResult(0, "hand", "win", "pair", Fraction(3, 2), 2, 3),
        SideResult(0, "upcards", "push", "black", 0, 2, 0),
        SideResult(0, "natural", "lose", None, None, 2, -2),
        SideResult(0, "dealer", "win", "bust", 2, 2, 4),
    )
    assert round.net == Fraction(15, 2)
    data = round.view().to_json()
    assert data["seats"][0]["side_bets"] == dict.fromkeys(ALL, "2")
    assert {"type": "SideBetSettled", "result": data["side_results"][0]} in data["events"]
    assert pickle.loads(pickle.dumps(round.view())) == round.view()


@pytest.mark.parametrize(
    ("cards", "actions", "main_net"),
    [
        ("8 6 8 T T T T", "split stand stand", 20),
        ("8 6 8 T T", "surrender", -5),
        ("8 6 8 T T T", "hit", -10),
        ("8 6 8 T T 9 T", "redraw stand", 10),
    ],
)
def test_a_side_bet_survives_whatever_the_hand_does(cards, actions, main_net):
    both = SideBet("both", lambda hand, dealer: str(hand.same_rank and dealer.bust), {"True": 7})
    game = offering(both, surrender="late").with_rules(rule(may_redraw=lambda: True))
    round = Table(game, stack=cards).deal(10, side_bets={"both": 1})
    for action in actions.split():
        round = round.after(action)
    assert round.net == main_net + 7


def test_the_dealer_draws_only_for_a_side_bet_that_waits():
    sizes = [
        dealt("T 6 6 T T T", {name: 1}, game="european").act("hit").dealer.size
        for name in ("hand", "natural", "dealer")
    ]
    assert sizes == [1, 2, 3]


def test_a_natural_is_still_settled_against_two_cards():
    game = offering(*BETS, game="free-bet")
    round = Table(game, stack="A 6 K 6 T").deal(10, side_bets={"dealer": 1})
    assert (round.dealer.total, round.net) == (22, 17)


def test_a_first_card_raise_comes_before_any_side_bet():
    table = dealt("8 9 8 9", first_card_raise=1)
    assert table.round.side_results == ()
    assert [result.stake for result in table.act("raise").side_results] == [2, 2]


def test_each_seat_has_its_own_stakes():
    round = dealt("8 T 7 9 8 T 7 9", [{"hand": 2}, None, {"hand": 4}], (1, 1, 1)).round
    assert [(result.seat, result.net) for result in round.side_results] == [(0, 3), (2, 6)]
    assert round.side_bets == ({"hand": 2}, {}, {"hand": 4})
    assert dealt("8 T", {"hand": 2}, (1, 1)).round.side_bets == ({"hand": 2},) * 2


def test_a_void_returns_every_side_bet():
    round = dealt("8 T 8 9").void()
    assert (round.net, {(r.outcome, r.net) for r in round.side_results}) == (0, {("push", 0)})
    assert story(round) == "Dealt Peeked Revealed Voided hand upcards natural dealer Settled"


@pytest.mark.parametrize(
    ("stakes", "message"),
    [
        ({"hnad": 1}, "blackjack has no side bet 'hnad'. Did you mean 'hand'? ..."),
        ({"hand": 0}, "The side bet hand is 0, but must be more than zero."),
        ({"hand": "lots"}, "The side bet hand is 'lots', but must be a finite number ..."),
        ([{"hand": 1}] * 2, "side_bets lists 2 seats' stakes, but the deal has 1. ..."),
        *((stakes, "side_bets is ..., but must be a mapping ...") for stakes in ("hand", 5, [5])),
    ],
)
def test_bad_stakes_leave_the_table_as_it_was(stakes, message):
    table = Table(offering(*BETS))
    before = table.save()
    with refused(InputError, message):
        table.deal(10, side_bets=stakes)
    assert table.save() == before


def test_a_game_refuses_side_bets_that_it_cannot_offer():
    with refused(InputError, "Two side bets are named hand. Drop or rename one."):
        offering(*BETS).with_rules(rule(side_bets=lambda: BETS[:1]))
    with refused(InputError, "The side bet upcards needs ... up-card, but this game shows none."):
        offering(*BETS, game="pontoon")


def test_every_plugins_side_bets_are_offered_in_order():
    game = offering(*BETS[:2]).with_rules(rule(side_bets=lambda: BETS[2:]))
    assert list(game.side_bets) == list(ALL)


@pytest.mark.parametrize(
    ("name", "function", "pays", "message"),
    [
        ("a=b", lambda: None, {"x": 1}, "A side bet's name is 'a=b', but must be ..."),
        ("b", "pair", {"x": 1}, "The side bet b needs a function, but was given 'pair'."),
        ("b", lambda hnad: None, {"x": 1}, "... takes 'hnad', ... Did you mean 'hand'? ..."),
        ("b", lambda *hand: None, {"x": 1}, "... takes 'hand', which is not a plain argument..."),
        ("b", lambda: None, {}, "The pay table of the side bet b is {}, but must give ..."),
        ("b", lambda: None, {None: 1}, "The pay table of the side bet b is {None: 1}, but ..."),
        ("b", lambda: None, {"x": -1}, "The side bet b pays -1 on 'x', but must pay odds ..."),
    ],
)
def test_a_side_bet_that_cannot_be_made(name, function, pays, message):
    with refused(InputError, message):
        SideBet(name, function, pays)


@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (lambda dealer: "bsut", "answered 'bsut', which is not in its pay table. ...'bust'?..."),
        (lambda dealer: False, "answered False, which is not in its pay table. ..."),
        (lambda dealer: dealer, "answered a Hand, ..."),
        (lambda dealer: 1 / 0, "raised ZeroDivisionError: ... (test_side_bets.py, line ...)"),
    ],
)
def test_a_faulty_function_is_named_and_shows_no_card(function, problem):
    table = Table(offering(SideBet("b", function, {"bust": 1})), stack="T 9 T 9")
    before = table.deal(1, side_bets={"b": 1})
    with refused(PluginError, f"The side bet b(dealer=<the dealer's hand>) {problem}"):
        table.act("stand")
    assert table.round is before
