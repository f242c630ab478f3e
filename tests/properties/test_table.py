"""A table over many shoes."""

from hypothesis.stateful import run_state_machine_as_test

from cardrules import games, load
from cardrules.testing import strategies as cr
from cardrules.testing.machine import TableMachine
from tests.properties.support import seeded


def test_a_table_keeps_its_promises_over_many_shoes():
    shuffles = []

    class AnyTable(TableMachine):
        game = cr.variants().map(lambda game: game.with_options(decks=1))

        def teardown(self):
            shuffles.append(self.shuffles)

    run_state_machine_as_test(AnyTable, settings=seeded(2 * len(games()), stateful_step_count=30))
    assert max(shuffles) >= 8


def test_a_table_that_deals_to_the_last_card():
    class ToTheEnd(TableMachine):
        game = load("pontoon", decks=1, penetration=1)

    run_state_machine_as_test(ToTheEnd, settings=seeded(4, stateful_step_count=30))
