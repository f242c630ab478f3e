"""The checker with a live banker, private cards, funds, chips and empty seats."""

import attrs
import pytest
from hypothesis import find

from cardrules import Action, Table, Tier, load
from cardrules.play import _privacy, _round, _stakes
from cardrules.testing import InvariantError, Script, check_round, check_variant
from cardrules.testing import strategies as cr
from cardrules.testing._transcript import source
from tests.properties.support import seeded
from tests.testing.support import rule

HOME = load("pontoon-home", max_hands=1)
PONTOON = load("pontoon", max_hands=1)


def fault_in(game, **more):
    with pytest.raises(InvariantError) as caught:
        check_variant(game, profile="quick", **more)
    return caught.value


def home_round():
    table = Table(HOME, seed=0, stack="TS 9S 9H 8S 9D 5C 4H", live_banker=True)
    table.deal(1, 1)
    for action in ["decline", "decline", "stick", "stick", "twist", "stick"]:
        round = table.act(action)
    return round


def test_a_round_with_private_cards_and_a_banker_holds():
    check_round(home_round())


def with_its_first_card(hand, pile, as_others_see=_privacy._as_others_see):
    seen = as_others_see(hand, pile)
    if seen.face_down:
        return _privacy.PartlyHiddenHand(hand._faces[:1], seen._facts, seen.face_down)
    return seen


def test_a_private_card_in_a_view_is_caught(monkeypatch):
    monkeypatch.setattr(_privacy, "_as_others_see", with_its_first_card)
    with pytest.raises(InvariantError, match=r"hidden-stays-hidden(?s:.*)differ in seats\."):
        check_round(home_round())


def test_legal_actions_that_tell_of_private_cards_are_caught(monkeypatch):
    view_of = _round.view_of

    def with_the_choices(round, viewer):
        return attrs.evolve(view_of(round, viewer), legal_actions=round.legal_actions)

    monkeypatch.setattr(_round, "view_of", with_the_choices)
    with pytest.raises(InvariantError, match=r"differ in legal_actions\."):
        check_variant(HOME)


def test_a_seat_that_stakes_more_than_its_funds_is_caught(monkeypatch):
    monkeypatch.setattr(_stakes.Stakes, "_spare", lambda state: None)
    with pytest.raises(InvariantError, match="but had only") as caught:
        check_variant(PONTOON)
    fault = caught.value
    assert (fault.invariant, fault.command) == ("money-adds-up", None)
    assert fault.script.play(PONTOON).view().staked > fault.script.funds[0]


@pytest.mark.slow
def test_a_hook_that_fails_only_for_a_live_banker_is_caught():
    def payout(dealer):
        return {False: None}[dealer.values == (2, 2, 9)]

    game = PONTOON.with_rules(rule(dealer_may=lambda: True, payout=payout))
    fault = fault_in(game)
    assert (fault.invariant, fault.hook, fault.script.live_banker) == (
        "hooks-answer",
        "payout",
        True,
    )


@pytest.mark.parametrize(
    "hooks",
    [
        {"dealer_may": lambda dealer: {False: True}[dealer.values == (1, 9, 10)]},
        {
            "takes_bank": lambda tier, dealer: {False: False}[
                tier is Tier.TRICK and dealer.size == 5
            ]
        },
    ],
    ids=lambda hooks: next(iter(hooks)),
)
def test_the_bankers_hooks_are_asked_about_every_hand(hooks):
    fault = fault_in(PONTOON.with_rules(rule(**hooks)))
    assert (fault.invariant, fault.plugin, [fault.hook]) == ("hooks-answer", "Rule", list(hooks))


def test_a_banker_who_must_bust_is_caught():
    fault = fault_in(PONTOON.with_rules(rule(dealer_may=lambda action: action is Action.HIT)))
    assert (fault.invariant, fault.plugin, fault.hook) == ("dealer-stops", "Rule", "dealer_may")


def test_an_own_invariant_meets_real_players_only_if_it_asks():
    def has_no_banker(round):
        assert not round.live_banker

    check_variant(PONTOON, profile="quick", invariants=[has_no_banker])
    fault = fault_in(PONTOON, invariants=[has_no_banker], real_players=True)
    assert (fault.script.live_banker, fault.script.chip, fault.script.funds) == (True, None, ())
    assert "--live-banker" in fault.command


@pytest.mark.slow
def test_rounds_draws_real_players():
    def has_everything(round):
        return round.live_banker and round.chip and None in round.first_bets

    assert find(cr.rounds(PONTOON, real_players=True), has_everything, settings=seeded()).over


def test_a_script_keeps_its_terms():
    script = Script((None, 3), "AS 9H KS 9D", chip=3, funds=(None, 3), live_banker=True)
    game = load("blackjack")
    assert script.play(game).seat_nets == (0, 3)
    assert eval(source(game, script), {"Script": Script, "load": load}) == script.play(game)
