"""Games that count otherwise: `card_value`, `target` and `hand_total`."""

import copy
import pickle

import pytest

from cardrules import STANDARD_DECK, Hand, PluginError, Round, Shoe, Table, load
from tests.core.support import play, refused, ruled, state, verdicts

LOW_KINGS = ruled("blackjack", card_value=lambda card: {"K": 1, "A": 11}.get(card.rank))


@pytest.mark.parametrize(
    ("target", "cards", "total", "soft", "bust"),
    [(24, "A A", 22, True, False), (24, "A A 3", 15, True, False), (24, "T T 4", 24, False, False),
     (24, "T T 5", 25, False, True), (31, "A A 9", 31, True, False), (12, "T 3", 13, False, True)],
)  # fmt: skip
def test_aces_count_11_up_to_the_target(target, cards, total, soft, bust):
    hand = ruled("blackjack", target=lambda: target).hand(cards)
    assert (hand.total, hand.soft, hand.bust, hand.target) == (total, soft, bust, target)


def test_only_an_ace_of_value_1_is_soft():
    hand = LOW_KINGS.hand("K 5 A")
    assert (hand.values, hand.total, hand.soft) == ((1, 5, 11), 17, False)
    assert (LOW_KINGS.hand("K 5").total, [card.value for card in hand]) == (6, [1, 5, 11])


def test_a_value_may_turn_on_the_suit():
    game = ruled("blackjack", card_value=lambda card: 12 if str(card) == "QH" else None)
    assert [play(game, f"2 9 {queen} 9").hand.total for queen in ("QS", "QH", "QS")] == [12, 14, 12]


def test_every_hook_and_event_sees_the_games_values():
    seen = []
    game = LOW_KINGS.with_rules(
        *ruled("blackjack", dealer_peeks=lambda upcards: seen.append(upcards[0].value)).plugins[2:]
    )
    assert Table(game, stack="9 K 9 9").deal(1).events[1].card.value == 1
    bare_shoe = Shoe.new(STANDARD_DECK).stacked("K A 9 9")
    assert (Round.deal(game, bare_shoe, 1).hand.total, seen) == (10, [1, 11])


def test_a_bare_hand_is_scored_as_usual_until_a_game_scores_it():
    bare = Hand("A K", doubled=1, split_from=1)
    scored = LOW_KINGS.hand(bare)
    assert (bare.total, scored.total, Hand(scored).total) == (21, 12, 21)
    assert (scored.raises, scored.split_from, scored.split_ace) == ((1,), 11, True)


def test_the_rules_for_aces_go_by_rank():
    assert state(play(LOW_KINGS, "K 9 K 9 5", "split")) == "double hit stand"
    by_value = ruled("blackjack", card_value=lambda card: 2 if card.rank == "A" else None)
    assert play(by_value, "A 9 A 9 5 5", "split").over
    assert state(play(by_value, "2 9 A 9 5", "split")) == "double hit stand"


@pytest.mark.parametrize("surrender", ["none", "early"])
def test_two_cards_may_be_bust(surrender):
    assert verdicts(play(LOW_KINGS, "A 9 A 9", surrender=surrender)) == ["lose bust -1"]
    assert verdicts(play(LOW_KINGS, "9 A 9 A", "decline stand")) == ["win dealer-bust 1"]


def test_a_total_may_turn_on_anything_but_itself():
    def by_size(hand):
        return hand.hard_total + 9 if "A" in hand and len(hand) == 3 else None

    game = ruled("blackjack", hand_total=by_size)
    assert [game.hand(cards).total for cards in ("A 5", "A 5 2", "A 5 2 2", "")] == [16, 17, 20, 0]
    assert play(game, "A 9 5 9 T", "hit").hands[0][0].bust


def test_a_doubled_hand_is_counted_only_with_its_card():
    game = ruled("blackjack", hand_total=lambda hand: hand.cards[2].value if hand.doubled else None)
    assert play(game, "5 9 6 9 4", "double").hands[0][0].total == 4


@pytest.mark.parametrize("fact", ["total", "soft", "bust"])
def test_a_total_that_reads_itself_is_refused(fact):
    game = ruled("blackjack", hand_total=lambda hand: getattr(hand, fact, 0))
    for variant in (game, game.uncached()):
        with refused(
            PluginError, f"Rule.hand_total(hand=Hand('TS')) ... may not read hand.{fact}..."
        ):
            play(variant, "TS 9 9 9")


@pytest.mark.parametrize(
    ("value", "most"), [(0, "31, or None for no opinion"), (22, "the target, 21")]
)
def test_a_card_counts_from_1_to_the_target(value, most):
    with refused(PluginError, f"Rule.card_value(...) answered {value}. ... from 1 to {most}."):
        ruled("blackjack", card_value=lambda card: value)


def test_a_hand_keeps_its_scoring_when_copied_or_pickled():
    hand = load("seventeen-and-four").hand("A")
    for twin in (copy.deepcopy(hand), pickle.loads(pickle.dumps(hand))):
        assert (twin, twin.total, twin.with_card(hand.cards[0]).total) == (hand, 11, 21)
    assert pickle.loads(pickle.dumps(LOW_KINGS.hand("K"))).with_card(hand.cards[0]).total == 12
