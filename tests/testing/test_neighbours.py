"""The aims of a plugin show the condition that it forgot."""

import pytest

from cardrules.testing import InvariantError, aims, check_variant
from cardrules.testing import strategies as cr
from tests.testing.forgetful import FORGETFUL
from tests.testing.test_aims import drawn_rounds

IN_EVERY_RUN = 2


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] if place >= IN_EVERY_RUN else [])
        for place, name in enumerate(FORGETFUL)
    ],
)
def test_a_default_run_shows_the_bug(name):
    game, is_wrong = FORGETFUL[name]
    shown = [bool(is_wrong(round)) for round in drawn_rounds(cr.rounds(game))]
    assert set(shown) == {False, True}


@pytest.mark.slow
def test_a_check_gives_the_aims_to_a_users_invariant():
    game, is_wrong = FORGETFUL["a_long_21_that_doubled"]
    seen = set()
    check_variant(game, invariants=[lambda round: seen.add(round.hands)], profile="quick")
    assert {aim.script.play(game).hands for aim in aims(game)} <= seen
    with pytest.raises(InvariantError):
        check_variant(game, invariants=[lambda round: not is_wrong(round)], profile="quick")
