"""A long round that breaks an invariant comes back as a short one."""

from fractions import Fraction

import pytest

from cardrules import Action, Table, house_rule, load, parse_cards
from cardrules.testing import InvariantError, Script, check_round
from tests.testing.support import played

BLACKJACK = load("blackjack")


def fault_in(round, invariant):
    with pytest.raises(InvariantError) as caught:
        check_round(round, invariants=[invariant])
    return caught.value


def played_by(game, cards, actions):
    return Script((25,), parse_cards(cards), tuple(map(Action, actions.split()))).play(game)


def test_a_full_table_shrinks_to_one_seat_and_four_cards():
    table = Table(BLACKJACK, seed=3)
    round = table.deal(*[25] * 7)
    while not round.over:
        round = table.act(round.legal_actions[0])
    script = fault_in(round, lambda round: all(r.net >= 0 for r in round.results)).script
    assert (script.bets, len(script.cards)) == ((1,), 4)


def test_hits_that_do_not_matter_are_dropped():
    round = played_by(BLACKJACK, "2 T 3 9 2 2 3 K", "hit hit hit hit")
    script = fault_in(round, lambda round: round.net > 0).script
    assert len(script.cards) == 4
    assert Action.HIT not in script.actions


def test_small_cards_are_merged_where_a_total_matters():
    round = played_by(BLACKJACK, "2 T 3 9 4 5 6", "hit hit hit stand")
    script = fault_in(round, lambda round: round.hands[0][0].total != 20).script
    assert len(script.cards) == 4


def test_only_the_amount_and_the_side_bet_that_matter_are_kept():
    def buster_with_a_part_raise(round):
        is_part = round.first_bets[0] < round.bets[0] < 2 * round.first_bets[0]
        return not (is_part and "buster" in round.side_bets[0])

    game = load("pontoon-home").with_rules(house_rule("perfect-pairs"), house_rule("buster"))
    round = Table(game, stack="5 T 6 9 8").deal(10, side_bets={"buster": 5, "perfect-pairs": 2})
    round = round.after("raise", amount=5).after("buy", amount=20).after("stick")
    fault = fault_in(round, buster_with_a_part_raise)
    assert (fault.script.bets, fault.script.side_bets) == ((1,), ({"buster": 1},))
    assert fault.script.moves[0] == (Action.RAISE, Fraction(1, 2))
    assert Action.DOUBLE not in fault.script.actions
    assert Fraction(played(fault.command)["net"]) == fault.script.play(game).net
