"""Tables, rounds and views, and what they refuse."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest

from cardrules import (
    Action,
    Hand,
    IllegalActionError,
    InputError,
    Phase,
    PluginError,
    Round,
    Shoe,
    Table,
    Tier,
    load,
)
from cardrules.play.events import Shuffled, Voided
from tests.core.support import play, refused, ruled, table, verdicts

BLACKJACK = load("blackjack")
NOT_A_NUMBER = "A bet is ..., but must be a finite number such as 10, 1.5, 3/2 or 3:2, no more..."


@pytest.mark.parametrize(
    ("bet", "message"),
    [
        (0, "A bet is 0, but must be more than zero."),
        (-5, "A bet is -5, but must be more than zero."),
        ("-0.5", "A bet is '-0.5', but must be more than zero."),
        *(
            (bet, NOT_A_NUMBER)
            for bet in (float("inf"), float("nan"), Decimal("NaN"), "ten", "", "1/0", True)
        ),
        *((bet, NOT_A_NUMBER) for bet in (10**15 + 1, "1e999999999", "1e-31", {1}, 1j)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_bet_leaves_the_table_as_it_was(bet, message):
    table = Table(BLACKJACK, seed=1)
    before = table.save()
    with refused(InputError, message):
        table.deal(10, bet)
    assert table.save() == before


@pytest.mark.parametrize("seats", [0, 8])
def test_one_to_seven_seats(seats):
    with refused(InputError, f"A round takes one bet a seat, from 1 to 7, not {seats}."):
        Table(BLACKJACK).deal(*[1] * seats)


def test_bets_of_every_kind_are_exact():
    round = Table(BLACKJACK).deal(10**15, 0.1, "2.50", Decimal("1.1"), Fraction(1, 3))
    assert round.bets == (10**15, *map(Fraction, ("1/10", "5/2", "11/10", "1/3")))
    assert {type(bet) for bet in round.bets} == {Fraction}


def test_bet_limits():
    table = Table(BLACKJACK, min_bet=5, max_bet="100")
    with refused(InputError, "A bet of 4 is under the table's minimum, 5."):
        table.deal(5, 4)
    with refused(InputError, "A bet of 101 is over the table's maximum, 100."):
        table.deal(101)
    assert (table.round, table.view(), table.min_bet, table.max_bet) == (None, None, 5, 100)
    assert table.deal(5, 100).bets == (5, 100)
    assert Table(BLACKJACK, min_bet=5, max_bet=5).deal(5).bets == (5,)


@pytest.mark.parametrize(("limit", "bet"), [("min_bet", 4), ("max_bet", 6)])
def test_one_limit_alone(limit, bet):
    with refused(InputError, f"A bet of {bet} is ..."):
        Table(BLACKJACK, **{limit: 5}).deal(bet)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"min_bet": 6, "max_bet": 5}, "min_bet is 6, but must not be over max_bet, 5."),
        ({"min_bet": 0}, "min_bet is 0, but must be more than zero."),
        ({"max_bet": -1}, "max_bet is -1, but must be more than zero."),
        ({"seed": 1.5}, "The seed is 1.5, but must be text or a whole number of up to 1,024 bits."),
        ({"seed": 2**1024}, "The seed is a number of more than 70 digits, but ..."),
        ({"stack": "AS " * 7 + "AH KS"}, "The cards ask for 7 of AS, but the shoe holds 6."),
        ({"stack": "A " * 24 + "AS"}, "The cards ask for 25 of A, but the shoe holds 24."),
        ({"stack": "AS 1H"}, "'1H' is not a card. Write a rank ..."),
        ({"stack": 7}, "7 is not cards. ..."),
    ],
)
def test_a_table_that_cannot_be_made(arguments, message):
    with refused(InputError, message):
        Table(BLACKJACK, **arguments)


def test_a_table_takes_a_variant():
    with refused(InputError, "The game is 'pontoon', but must be a Variant, as load(NAME) gives."):
        Table("pontoon")


@pytest.mark.parametrize(
    ("action", "seat", "message"),
    [
        (Action.STAND, None, "Cannot stick on TS 4S (14) now. Choose from: buy, twist."),
        ("insure", 0, "Cannot insure on TS 4S (14) now. Choose from: buy, twist."),
        ("twsit", None, "'twsit' is not an action. Did you mean 'twist'? Choose from: buy, twist."),
        (None, None, "None is not an action. Choose from: buy, twist."),
        (Action.HIT, 1, "Seat 1 cannot act: it is seat 0's turn."),
        (Action.HIT, False, "Seat False cannot act: it is seat 0's turn."),
    ],
)
def test_an_illegal_action_leaves_the_table_as_it_was(action, seat, message):
    pontoon = table("pontoon", "TS 9 9 4S 9 9", bets=(1, 1))
    before = pontoon.save()
    with refused(IllegalActionError, message):
        pontoon.act(action, seat)
    assert pontoon.save() == before


def test_calls_out_of_turn():
    table = Table(BLACKJACK, stack="T 9 9 9")
    with refused(IllegalActionError, "Cannot act: no round has been dealt. Call deal(bet) first."):
        table.act("hit")
    table.deal(1)
    with refused(IllegalActionError, "Cannot deal inside a round. Finish it, or call void()."):
        table.deal(1)
    with refused(IllegalActionError, "'split' has no cost: it is not legal now."):
        table.round.cost(Action.SPLIT)
    round = table.act(" Stand ", seat=0)
    with refused(IllegalActionError, "Cannot 'hit': the round is over. Deal again."):
        table.act(Action.HIT)
    with refused(IllegalActionError, "Cannot void a round that is over."):
        round.voided()
    assert (table.round, table.game, round.game) == (round, BLACKJACK, BLACKJACK)
    assert (round.seat, round.hand, round.legal_actions, round.void) == (None, None, (), False)


def test_a_plugin_that_raises_leaves_the_table_as_it_was():
    failing = table(ruled("blackjack", dealer_hits=lambda: 1 / 0), "T T 9 6 9 9 T", "hit", (5, 7))
    before = failing.view()
    with refused(PluginError, "Rule.dealer_hits() raised ZeroDivisionError: division by zero..."):
        failing.act("stand")
    assert failing.view() == before
    round = failing.void()
    assert (round.net, verdicts(round)) == (0, ["push void 0"] * 2)
    assert [result.tier for result in round.results] == [Tier.BUST, Tier.POINTS]
    assert failing.shoe.spent


def test_a_deal_that_fails_can_be_given_up():
    game = ruled("blackjack", ends_hand=lambda hand: 1 / 0 if hand.values == (2, 2) else None)
    table = Table(game, seed=0, stack="2 9 2 9")
    with pytest.raises(PluginError):
        table.deal(1)
    assert (table.round, table.shoe.position) == (None, 0)
    assert (table.void().events, table.round.net) == ((Voided(),), 0)
    assert table.deal(1).events[0] == Shuffled(True)


@pytest.mark.parametrize("actions", [None, "stand"])
def test_there_is_nothing_to_void_between_rounds(actions):
    idle = table("blackjack", "T 9 T 9", actions) if actions else Table(load("blackjack"))
    before = idle.save()
    with refused(IllegalActionError, "Nothing to void..."):
        idle.void()
    assert idle.save() == before


def test_a_round_is_a_snapshot():
    round = play("blackjack", "8 9 8 T 5 T")
    before = round.view()
    branches = {action: round.after(action) for action in round.legal_actions}
    assert round.view() == before
    assert (branches["double"].net, branches["stand"].net, round.net) == (2, -1, None)
    assert branches["split"].actions == (Action.SPLIT,)
    assert len({round, *branches.values(), round.after("stand")}) == 5


def test_rounds_are_equal_when_rules_shoe_bets_and_actions_are():
    round = play("blackjack", "8 9 8 T")
    assert round == Round.deal(BLACKJACK, round.first_shoe, 1) == pickle.loads(pickle.dumps(round))
    assert round not in (
        Round.deal(BLACKJACK, round.first_shoe, 2),
        Round.deal(load("blackjack", ties="dealer"), round.first_shoe, 1),
        play("blackjack", "8 9 8 J"),
        round.voided(),
        "round",
    )


def test_the_shoe_lasts_from_round_to_round():
    played = table("blackjack", "A 7 K 9 2S 3S 4S 5S")
    assert played.deal(1).hand == Hand("2S 4S")
    assert played.shoe.position == 8


def test_seeds():
    shoes = [Table(BLACKJACK, seed=seed).shoe.cards for seed in (7, "7", 8, 0, None, None)]
    assert shoes[0] == shoes[1]
    assert len(set(shoes)) == 5
    assert len(Table(BLACKJACK).shoe.key) == 32
    assert Table(BLACKJACK, seed=7).shoe == Shoe.new(BLACKJACK.cards, 7)


def test_no_repr_shows_a_hidden_card():
    open_table = table("blackjack", "TS 9H 6S QD")
    shown = "<Round of blackjack: seat 0 has TS 6S (16) and may double, hit, stand>"
    assert repr(open_table) == f"<Table of blackjack: {shown}>"
    assert repr(open_table.shoe) == "<Shoe with 308 of 312 cards left>"
    assert "Q" not in repr(open_table.view())
    assert repr(open_table.round.voided()) == "<Round of blackjack: void, net 0>"
    assert repr(open_table.act("stand")) == "<Round of blackjack: over, net -1>"
    assert repr(Table(BLACKJACK)) == "<Table of blackjack: no round yet>"


def test_a_view_counts_the_players_own_money():
    view = play("free-bet", "T 8 A T 8 7", "insure", (4, 10)).view()
    assert (view.phase, view.seat, view.staked) == (Phase.INSURANCE, 1, 16)
    assert view.costs == {"decline": 0, "insure": 5}
    view = play("free-bet", "T 8 A T 8 7 8", "insure decline stand split", (4, 10)).view()
    assert [seat.insurance for seat in view.seats] == [2, 0]
    assert (view.staked, view.hand.total) == (16, 16)
    assert view.costs == {"double": 10, "hit": 0, "split": 0, "stand": 0}
    assert play("blackjack", "8 6 8 T", bets=(3,)).cost(Action.SPLIT) == 3


def test_a_view_as_json():
    def hand(cards, total, soft, stake):
        facts = {"total": total, "soft": soft, "bust": False, "doubled": 0, "stake": stake}
        unplayed = {"raises": [], "bet": 1, "split_from": None, "redrawn": 0}
        unplayed |= {"taken": [], "switched": False, "face_down": 0}
        return {"cards": cards.split(), **facts, **unplayed}

    round = play("blackjack", "AS 9H 7S QD", bets=("2.5",))
    assert json.loads(json.dumps(round.view().to_json())) == {
        "game": "blackjack",
        "rules": BLACKJACK.digest,
        "phase": "play",
        "seats": [
            {
                "bet": "5/2",
                "hands": [hand("AS 7S", 18, True, 1)],
                "insurance": "0",
                "first_bet": "5/2",
                "side_bets": {},
            }
        ],
        "upcards": ["9H"],
        "dealer": hand("9H", 9, False, 0),
        "face_down": 1,
        "seat": 0,
        "hand_index": 0,
        "hand_count": 1,
        "deal_step": None,
        "turn": 0,
        "seat_nets": None,
        "next_banker": None,
        "legal_actions": ["double", "hit", "stand"],
        "costs": {"double": "5/2", "hit": "0", "stand": "0"},
        "amounts": {"double": ["5/2", "5/2"]},
        "surrender_loss": None,
        "staked": "5/2",
        "over": False,
        "void": False,
        "net": None,
        "results": [],
        "side_results": [],
        "events": [
            {"type": "Dealt", "seat": seat, "hand_index": 0, "card": card}
            for seat, card in ((0, "AS"), (None, "9H"), (0, "7S"), (None, None))
        ],
    }
    view = round.after("stand").view()
    assert (view.hand, view.hand_index, view.face_down, view.over) == (None, None, 0, True)
    result = {"seat": 0, "hand": hand("AS 7S", 18, True, 1), "tier": "points", "outcome": "lose"}
    result |= {"reason": "lower", "bet": "5/2", "stake": "5/2", "net": "-5/2"}
    result |= {"odds": None, "rule": None, "waived": "0"}
    assert view.to_json()["events"][-2:] == [
        {"type": "Revealed", "cards": ["QD"]},
        {"type": "Settled", "result": result},
    ]


def test_a_replay_gives_each_step():
    round = play("pontoon-home", "5 T 4 9 3 7", bets=(10,))
    last = round.after("raise", amount=5).after("buy", amount=20).after("twist")
    steps = list(Round.replay(last.game, last.first_shoe, last.first_bets, last.moves))
    assert (steps[0], steps[-1], len(steps)) == (round, last, 4)
    assert last.moves == (("raise", 5), ("double", 20), ("hit", None))
    assert Table.from_round(steps[2]).act("twist") == last
