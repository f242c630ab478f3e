"""What holds of every round, in every game, with random options and house rules."""

import json

from hypothesis import given
from hypothesis import strategies as st

from cardrules import (
    Action,
    Outcome,
    Reason,
    Round,
    Table,
    Tier,
    events,
)
from cardrules.play._engine import Phase
from cardrules.testing import check_round, history
from cardrules.testing import strategies as cr
from tests.properties.support import other_deals, seeded

ROUNDS = cr.rounds(cr.variants() | cr.variants(rules=["jokers-wild"]) | other_deals())

REAL_GAMES = cr.variants("pontoon-home", "blackjack-switch") | cr.variants() | other_deals()

SIDE_BETS = ["perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster"]


@seeded(200)
@given(ROUNDS)
def test_every_invariant_holds(round):
    """Cards, money, ending, legal actions, hidden cards, replays and saves: see INVARIANTS."""
    check_round(round)


@seeded(200)
@given(cr.rounds(REAL_GAMES, real_players=True))
def test_every_invariant_holds_for_real_players(round):
    check_round(round)


@seeded()
@given(ROUNDS)
def test_the_events_tell_the_whole_round(round):
    hands = [[[] for _ in range(round.game.referee.deal.hands)] for _ in round.bets]
    dealer = []
    for event in round.events:
        match event:
            case events.Dealt(None, index, card):
                assert index == 0
                dealer.append(card)
            case events.Dealt(seat, index, card):
                hands[seat][index].append(card)
            case events.Acted(seat, index, Action.SPLIT):
                hands[seat].insert(index + 1, [hands[seat][index].pop()])
            case events.Discarded(seat, index, cards):
                assert hands[seat][index][-len(cards) :] == list(cards)
                del hands[seat][index][-len(cards) :]
            case events.Acted(seat, _, Action.SWITCH):
                first, second = hands[seat]
                first[-1], second[-1] = second[-1], first[-1]
            case events.Revealed(cards):
                dealer[dealer.index(None) : dealer.index(None) + len(cards)] = cards
    assert hands == [[list(hand.cards) for hand in seat] for seat in round.hands]
    assert dealer == list(round.dealer.cards)
    if not round.void:
        for step in history(round):
            assert step.events == round.events[: len(step.events)]


@seeded()
@given(ROUNDS)
def test_a_view_holds_only_cards_that_were_shown(round):
    for step in history(round):
        view = step.view()
        assert json.loads(json.dumps(view.to_json()))["over"] is step.over
        assert view.hand == step.hand
        assert view.dealer.is_dealer
        assert view.dealer.cards == (step.dealer.cards if step.over else step.upcards)
        assert view.dealer.size + view.face_down == step.dealer.size
        assert (view.net is None) is (view.seat is not None) is (not step.over)


@seeded()
@given(ROUNDS.filter(lambda round: not round.void))
def test_the_dealer_draws_just_when_a_result_waits(round):
    referee = round.game.referee
    waiting_tiers = [Tier.POINTS, Tier.TRICK]
    if referee.bust_waits:
        waiting_tiers.append(Tier.BUST)
    a_hand_waits = any(
        result.tier in waiting_tiers
        and result.reason not in (Reason.SURRENDER, Reason.HOUSE_ACTION)
        for result in round.results
    )
    staked = [referee.side_bets[result.name] for result in round.side_results]
    if a_hand_waits or any("dealer" in bet.arguments for bet in staked):
        assert not referee.dealer_draws(round.dealer)
    else:
        assert round.dealer.size <= 2
    for result in round.results:
        if result.reason in (Reason.HIGHER, Reason.LOWER):
            higher = result.hand.total > round.dealer.total
            assert (result.outcome is Outcome.WIN) is (result.reason is Reason.HIGHER) is higher


@seeded()
@given(ROUNDS)
def test_money_scales_with_the_stakes(round):
    bets = [3 * bet for bet in round.first_bets]
    side_bets = [{name: 3 * stake for name, stake in seat.items()} for seat in round.side_bets]
    moves = [(action, amount and 3 * amount) for action, amount in round.moves]
    *_, tripled = Round.replay(round.game, round.first_shoe, bets, moves, side_bets)
    assert tripled.net == 3 * round.net
    assert tripled.view().staked == 3 * round.view().staked


@seeded()
@given(cr.rounds(cr.variants("blackjack", "double-exposure", "european", rules=SIDE_BETS)))
def test_a_side_bet_is_settled_as_soon_as_its_cards_are_known(round):
    referee = round.game.referee
    for step in history(round):
        if step.phase in (Phase.RAISE, Phase.OVER):
            continue
        known = {"hand", "upcards"}
        if referee.upcard_count == 2 or events.Peeked(natural=False) in step.events:
            known.add("dealer_natural")
        due = {
            (seat, name)
            for seat, stakes in enumerate(round.side_bets)
            for name in stakes
            if known.issuperset(referee.side_bets[name].arguments)
        }
        assert {(result.seat, result.name) for result in step.side_results} == due


@seeded()
@given(cr.variants(), st.integers(0, 2**64))
def test_a_seed_replays_and_another_does_not(game, seed):
    first, again, other = (Table(game, seed=each) for each in (seed, seed, seed + 1))
    assert first.shoe.cards != other.shoe.cards
    assert first.deal(1, 2) == again.deal(1, 2)
    assert first.save() == again.save()
