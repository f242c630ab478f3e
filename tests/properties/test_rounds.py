"""What holds of every round, in every game, with random options and house rules."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardrules import Action, Outcome, Reason, Round, Table, Tier, events, games
from cardrules.testing import check_round, history
from cardrules.testing import strategies as cr
from tests.properties.support import seeded

# Building a variant takes longer than a round does, so each gets several.
ROUNDS = cr.variants().flatmap(lambda game: st.lists(cr.rounds(game), min_size=4, max_size=4))


@pytest.mark.parametrize("name", games())
@seeded(5)
@given(data=st.data())
def test_every_invariant_holds(name, data):
    """Cards, money, ending, legal actions, hidden cards, replays and saves: see INVARIANTS."""
    game = data.draw(cr.variants(name))
    for _ in range(5):
        check_round(data.draw(cr.rounds(game)))


@seeded(12)
@given(ROUNDS)
def test_the_events_tell_the_whole_round(rounds):
    for round in rounds:
        hands, dealer = [[[]] for _ in round.bets], []
        for event in round.events:
            match event:
                case events.Dealt(None, index, card):
                    assert index == 0
                    dealer.append(card)
                case events.Dealt(seat, index, card):
                    hands[seat][index].append(card)
                case events.Acted(seat, index, Action.SPLIT):
                    hands[seat].insert(index + 1, [hands[seat][index].pop()])
                case events.Revealed(cards):
                    dealer[dealer.index(None) : dealer.index(None) + len(cards)] = cards
        assert hands == [[list(hand.cards) for hand in seat] for seat in round.hands]
        assert dealer == list(round.dealer.cards)
        steps = history(round)
        for step in steps[:-1] if not round.void else ():
            assert step.events == round.events[: len(step.events)]


@seeded(12)
@given(ROUNDS)
def test_a_view_holds_only_cards_that_were_shown(rounds):
    for step in (step for round in rounds for step in history(round)):
        view = step.view()
        assert json.loads(json.dumps(view.to_json()))["over"] is step.over
        assert view.hand == step.hand
        assert view.dealer.is_dealer
        assert view.dealer.cards == (step.dealer.cards if step.over else step.upcards)
        assert view.dealer.size + view.face_down == step.dealer.size
        assert (view.net is None) is (view.seat is not None) is (not step.over)


@seeded(12)
@given(ROUNDS)
def test_the_dealer_draws_just_when_a_hand_waits(rounds):
    for round in (round for round in rounds if not round.void):
        waiting = any(
            result.tier in (Tier.POINTS, Tier.TRICK) and result.reason is not Reason.SURRENDER
            for result in round.results
        )
        if waiting:
            assert not round.game.referee.dealer_draws(round.dealer)
        else:
            assert round.dealer.size <= 2
        for result in round.results:
            if result.reason in (Reason.HIGHER, Reason.LOWER):
                higher = result.hand.total > round.dealer.total
                assert (result.outcome is Outcome.WIN) is (result.reason is Reason.HIGHER) is higher


@seeded(12)
@given(ROUNDS)
def test_money_scales_with_the_bets(rounds):
    for round in rounds:
        tripled = Round.deal(round.game, round.first_shoe, *(3 * bet for bet in round.bets))
        for action in round.actions:
            tripled = tripled.after(action)
        assert tripled.net == 3 * round.net
        assert tripled.view().staked == 3 * round.view().staked


@seeded(10)
@given(cr.variants(), st.integers(0, 2**64))
def test_a_seed_replays_and_another_does_not(game, seed):
    first, again, other = (Table(game, seed=each) for each in (seed, seed, seed + 1))
    assert first.shoe.cards != other.shoe.cards
    assert first.deal(1, 2) == again.deal(1, 2)
    assert first.save() == again.save()
