"""The invariants that only a fault in the engine can break, each shown to notice one."""

import attrs
import pytest

from cardrules import Action, Card, Hand, InputError, Outcome, Round, Shoe, Table, load
from cardrules.play import save
from cardrules.play.engine import RoundState
from cardrules.referee import Reason, Referee, Verdict
from cardrules.testing import InvariantError, check_round, invariants


def played(cards="T 9 6 8 T", actions="hit", game="blackjack"):
    table = Table(load(game), seed=1, stack=cards)
    table.deal(10)
    for action in actions.split():
        table.act(action)
    return table.round


def breaks(invariant, round):
    with pytest.raises(InvariantError) as caught:
        check_round(round)
    assert caught.value.invariant == invariant
    check_round(round, skip=[name.__name__ for name in invariants.BUILT_IN])


def test_a_card_from_up_the_sleeve(monkeypatch):
    draw = RoundState._draw
    monkeypatch.setattr(RoundState, "_draw", lambda self: Card(draw(self).rank, "S"))
    breaks("cards-conserved", played())


def test_a_double_that_is_not_paid_for(monkeypatch):
    monkeypatch.setattr(Round, "cost", lambda self, action, amount=None: 0)
    breaks("money-adds-up", played("5 9 6 8 T", "double"))


def test_a_bust_that_pushes(monkeypatch):
    monkeypatch.setattr(Referee, "bust", lambda *_: Verdict(Outcome.PUSH, Reason.BUST, 0))
    breaks("bust-loses", played())


def test_a_hand_with_no_way_to_go_on(monkeypatch):
    monkeypatch.setattr(
        Referee, "decision", lambda self, hand, *_: (Action.DOUBLE,) * (hand.size < 3)
    )
    with pytest.raises(AssertionError, match="no way to go on"):
        invariants.live_hand_acts(played("5 9 6 8 T", "double"))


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
    stale = load("blackjack").copy()
    stale.referee.dealer_draws = lambda dealer: dealer.total < 18
    monkeypatch.setattr(invariants, "_cached_copy", lambda game: stale)
    breaks("seed-replays", played("T 9 T 8", "stand"))


def test_a_save_that_forgets_the_key(monkeypatch):
    monkeypatch.setattr(save, "restore_shoe", lambda saved, _: Shoe(saved.cards, saved.position))
    breaks("save-resumes", played())


@pytest.mark.parametrize("given", [played(actions=""), Hand("A K"), None])
def test_only_a_finished_round_is_checked(given):
    with pytest.raises(InputError, match="played to its end"):
        check_round(given)
