"""The invariants that only a fault in the engine can break, each shown to notice one."""

import attrs
import pytest

from cardrules import (
    Action,
    Card,
    Hand,
    InputError,
    Outcome,
    Round,
    Shoe,
    SideBet,
    Table,
    events,
    house_rule,
    load,
)
from cardrules._cached_referee import CachedReferee
from cardrules._referee import Reason, Referee, Verdict
from cardrules.play import _save as save
from cardrules.play._engine import RoundState
from cardrules.testing import InvariantError, check_round
from cardrules.testing import _invariants as invariants
from tests.testing.support import rule

BLACKJACK = load("blackjack")
ZAPPIT = BLACKJACK.with_rules(house_rule("redraw"))
WITH_SIDE_BETS = BLACKJACK.with_rules(*map(house_rule, ["perfect-pairs", "lucky-ladies", "buster"]))


def played(cards="T 9 6 8 T", actions="hit", game=BLACKJACK, side_bets=None):
    # An uncached copy, so that a patched referee is asked and no other test remembers it.
    table = Table(game.uncached(), seed=1, stack=cards)
    table.deal(10, side_bets=side_bets)
    for action in actions.split():
        table.act(action)
    return table.round


def breaks(invariant, round):
    with pytest.raises(InvariantError) as caught:
        check_round(round)
    assert caught.value.invariant == invariant
    check_round(round, skip=[name.__name__ for name in invariants.BUILT_IN])


def test_a_card_from_up_the_sleeve(monkeypatch):
    with_card = Hand.with_card
    monkeypatch.setattr(Hand, "with_card", lambda self, card: with_card(self, Card(card.rank, "S")))
    breaks("cards-conserved", played())


def test_discards_that_go_missing(monkeypatch):
    round = played("T 9 6 8 T 9", "redraw stand", ZAPPIT)
    check_round(round)
    kept = tuple(event for event in round.events if not isinstance(event, events.Discarded))
    monkeypatch.setattr(Round, "events", kept)
    with pytest.raises(AssertionError, match="but the shoe gave"):
        invariants.cards_conserved(round)


def test_a_double_that_is_not_paid_for(monkeypatch):
    monkeypatch.setattr(Round, "cost", lambda self, action, amount=None: 0)
    breaks("money-adds-up", played("5 9 6 8 T", "double"))


def test_a_side_bet_that_is_paid_short(monkeypatch):
    monkeypatch.setattr(SideBet, "net", lambda self, line: -1 if line is None else 1)
    breaks("money-adds-up", played("8 9 8 8", "stand", WITH_SIDE_BETS, {"perfect-pairs": 5}))


def test_a_side_bet_that_is_never_settled(monkeypatch):
    monkeypatch.setattr(RoundState, "_settle_wagers", lambda self, **known: None)
    breaks("money-adds-up", played("8 9 8 8", "stand", WITH_SIDE_BETS, {"buster": 5}))


def test_a_side_bet_that_is_settled_on_the_hole_card(monkeypatch):
    settle = RoundState._settle_wagers

    def too_soon(self, **known):
        settle(self, **({"dealer_natural": self.dealer.total == 21} | known))

    monkeypatch.setattr(RoundState, "_settle_wagers", too_soon)
    breaks("hidden-stays-hidden", played("T 9 7 8", "stand", WITH_SIDE_BETS, {"lucky-ladies": 5}))


def test_a_bust_that_pushes_with_no_rule_for_it(monkeypatch):
    monkeypatch.setattr(Referee, "bust", lambda *_: Verdict(Outcome.PUSH, Reason.BUST, 0))
    breaks("bust-loses", played())


def test_a_bust_that_wins_under_a_bust_rule(monkeypatch):
    game = BLACKJACK.with_rules(rule(bust_loss=lambda: 0))
    check_round(played(game=game))
    monkeypatch.setattr(Referee, "bust", lambda *_: Verdict(Outcome.WIN, Reason.BUST, 1))
    breaks("bust-loses", played(game=game))


def test_a_hand_with_no_way_to_go_on(monkeypatch):
    monkeypatch.setattr(
        Referee, "decision", lambda self, hand, *_: (Action.DOUBLE,) if hand.size < 3 else ()
    )
    with pytest.raises(AssertionError, match="no way to go on"):
        invariants.live_hand_acts(played("5 9 6 8 T", "double"))


def test_an_amount_that_is_taken_but_out_of_range(monkeypatch):
    monkeypatch.setattr(
        "cardrules.play._round.read_amount",
        lambda state, action, given: 10 if action == "double" else None,
    )
    with pytest.raises(AssertionError, match="double for 9 is taken"):
        invariants.legal_actions_accepted(played())


def test_an_action_that_is_taken_but_not_listed(monkeypatch):
    listed = property(lambda self: tuple(a for a in self._state.legal if a is not Action.DOUBLE))
    monkeypatch.setattr(Round, "legal_actions", listed)
    breaks("legal-actions-accepted", played())


def test_a_view_that_shows_the_hole_card(monkeypatch):
    view = Round.view
    monkeypatch.setattr(Round, "view", lambda self: attrs.evolve(view(self), dealer=self.dealer))
    breaks("hidden-stays-hidden", played())


def test_a_view_that_shows_the_next_card(monkeypatch):
    view = Round.view

    def telling(self):
        return attrs.evolve(view(self), game=str(self.shoe.draw()[0]))

    monkeypatch.setattr(Round, "view", telling)
    breaks("hidden-stays-hidden", played())


def test_a_cache_that_confuses_hands(monkeypatch):
    monkeypatch.setattr(CachedReferee, "dealer_draws", lambda self, dealer: dealer.total < 18)
    breaks("seed-replays", played("T 9 T 8", "stand"))


def test_a_save_that_forgets_the_key(monkeypatch):
    monkeypatch.setattr(save, "restore_shoe", lambda saved, _: Shoe(saved.cards, saved.position))
    breaks("save-resumes", played())


@pytest.mark.parametrize("given", [played(actions=""), Hand("A K"), None])
def test_only_a_finished_round_is_checked(given):
    with pytest.raises(InputError, match="played to its end"):
        check_round(given)
