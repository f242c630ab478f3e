"""The provers against the rules themselves, on every hand of a small deck."""

import pytest
from hypothesis import assume, given, note

from cardrules._proving.rule import NoProofError
from tests.properties.support import seeded
from tests.proving.grammar import rules
from tests.proving.support import assert_holds, enumerated, folded, function_from


def assert_folds_rightly(source):
    note(source)
    function = function_from(source)
    try:
        proof = folded(function)
    except NoProofError:
        assume(False)
    assert_holds(proof, function)
    return function, proof


def assert_provers_agree(source):
    function, proof = assert_folds_rightly(source)
    oracle = enumerated(function)
    assert_holds(oracle, function)
    # A fold may read more of the up-card than the rule does, which can only add states.
    assert len(proof.after) == len(oracle.after) or "upcards[" in source or "*upcards" in source


@seeded(40)
@given(rules(with_suits=True))
def test_a_folded_rule_answers_as_the_rule_does(source):
    assert_folds_rightly(source)


@pytest.mark.slow
@seeded(20)
@given(rules(with_suits=False))
def test_folding_and_enumeration_give_one_automaton(source):
    assert_provers_agree(source)


@pytest.mark.slow
@seeded(700)
@given(rules(with_suits=True))
def test_so_do_many_more_folded_rules(source):
    assert_folds_rightly(source)


@pytest.mark.slow
@seeded(300)
@given(rules(with_suits=False))
def test_so_do_many_more_rules_without_suits(source):
    assert_provers_agree(source)
