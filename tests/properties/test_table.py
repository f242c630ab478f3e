"""A table over many shoes."""

from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

from cardrules import house_rule, load
from cardrules.testing import strategies as cr
from cardrules.testing.machine import TableMachine
from tests.properties.support import other_deals, seeded

TO_THE_LAST_CARD = load("pontoon", penetration=1).with_rules(house_rule("buster"))


def test_a_table_keeps_its_promises_over_many_shoes():
    shuffles = []
    side_results = []

    class AnyTable(TableMachine):
        game = (cr.variants() | st.just(TO_THE_LAST_CARD)).map(lambda g: g.with_options(decks=1))
        own_invariants = (lambda round: side_results.extend(round.side_results),)

        def teardown(self):
            shuffles.append(self.shuffles)

    run_state_machine_as_test(AnyTable, settings=seeded(stateful_step_count=8))
    assert max(shuffles) >= 4
    assert any(result.line for result in side_results)


def test_a_table_of_real_players_keeps_them_too():
    rounds = []

    class RealTable(TableMachine):
        game = cr.variants("pontoon-home", "blackjack-switch") | other_deals()
        real_players = True
        own_invariants = (rounds.append,)

    run_state_machine_as_test(RealTable, settings=seeded(25, stateful_step_count=6))
    assert any(round.live_banker and round.chip and any(round.funds) for round in rounds)
    assert any(None in round.first_bets for round in rounds)
