"""Remembering hooks' answers never changes one."""

import copy
import random

import pytest

from cardrules import Action, Card, Hand, Outcome, Table, parse_cards
from cardrules.tracing.proxies import Memo, Read, observe
from tests.core.support import play, ruled


def red(card):
    return card.suit in "HD"


RULES = {
    "suit": {"payout": lambda hand: 1 + sum(map(red, hand.cards))},
    "order": {"ends_hand": lambda hand: hand.cards[0].value > hand.cards[-1].value + 5},
    "rank": {"is_card_trick": lambda hand: hand.size > 2 and hand.cards[1].rank == "K"},
    "rare suit": {"forbids": lambda hand: hand.total == 13 and red(hand.cards[0])},
    "up-card": {"forbids": lambda action, upcards: action is Action.STAND and red(upcards[0])},
    "peek": {"dealer_peeks": lambda upcards: Card("K", "S") in upcards},
    "dealer": {"dealer_hits": lambda dealer: dealer.total < 16 + red(dealer.cards[-1])},
    "text": {"resolve_tie": lambda hand: Outcome.WIN if "H" in str(hand) else None},
    "copy": {"payout": lambda dealer: 1 + red(copy.deepcopy(dealer).cards[0])},
    "card copy": {"payout": lambda hand: 1 + red(copy.copy(hand.cards[0]))},
    "drawn": {"ends_hand": lambda hand: hand.with_card(Card("5", "S")).bust},
    "restaked": {"loss": lambda hand: hand.restaked(0, 1).total},
    "count": {"forbids": lambda action, hand_count: action is Action.HIT and hand_count > 1},
    "bet": {"payout": lambda hand: hand.bet},
}


@pytest.mark.parametrize("name", RULES)
def test_remembered_answers_agree_with_the_hooks(name):
    game = ruled("blackjack", **RULES[name]).with_options(decks=1)
    tables, choices = [Table(game, seed=1), Table(game.uncached(), seed=1)], random.Random(1)
    for _ in range(150):
        ours, theirs = (table.deal(1) for table in tables)
        while not theirs.over:
            assert ours.legal_actions == theirs.legal_actions
            action = choices.choice(theirs.legal_actions)
            ours, theirs = (table.act(action) for table in tables)
        assert ours.events == theirs.events


def test_a_hook_is_asked_once_for_cases_that_it_cannot_tell_apart():
    asked = []
    game = ruled("blackjack", resolve_tie=lambda: asked.append(1))
    for variant, calls in ((game, 1), (game.uncached(), 3)):
        for cards in ("T T 9 9", "KH 9 9C QD"):
            play(variant, cards, "stand")
        assert len(asked) == calls


def test_the_record_of_reads():
    def rule(hand, upcards, count):
        return hand.total + upcards[0].value + len(hand.cards[1].suit)

    answer, reads = observe(rule, Hand("TS 6H"), parse_cards("9D"), 2)
    assert answer == 26
    assert list(reads.items()) == [
        (Read(2), 2),
        (Read(0, "total"), 16),
        (Read(1, "value", 0), 9),
        (Read(0, "size"), 2),
        (Read(0, "suit", 1), "H"),
    ]


def test_the_memory_is_bounded():
    asked = []
    memo = Memo(lambda hand: asked.append(hand.total) or hand.total, limit=2)
    for rank in "232342":
        assert memo.ask_about(Hand(rank)) == int(rank)
    assert (asked, memo.size) == ([2, 3, 4, 2], 2)


def test_an_impure_rule_does_not_spoil_other_answers():
    facts = iter(["total", "size", "size"])
    memo = Memo(lambda hand: getattr(hand, next(facts)))
    assert [memo.ask(Hand(cards)) for cards in ("9", "2 3", "9", "8")] == [9, 2, 9, 1]
