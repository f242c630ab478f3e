"""Remembering hooks' answers never changes one."""

import copy
import functools
import pickle
import random

import attrs
import pytest

from cardrules import STANDARD_DECK, Action, Card, Hand, Outcome, Round, Shoe, Table, parse_cards
from cardrules._hand_facts import FACTS
from cardrules._tracing.cache import DecisionTreeCache
from cardrules._tracing.proxies import Read, getter, observe
from tests.core.support import play, ruled


def red(card):
    return card.suit in "HD"


def has_pair(hand):
    return any(a.value == b.value for a in hand.cards for b in hand.cards if a is not b)


def matched(hand):
    match hand:
        case Hand(cards=[Card("A"), *_] | [_, Card(color="red")]):
            return 2
    return None


@functools.cache
def count_red(hand):
    return sum(map(red, hand))


RULES = {
    "suit": {"payout": lambda hand: 1 + sum(map(red, hand.cards))},
    "order": {"ends_hand": lambda hand: hand.cards[0].value > hand.cards[-1].value + 5},
    "rank": {"is_card_trick": lambda hand: hand.size > 2 and hand.cards[1].rank == "K"},
    "either side's tier": {"is_card_trick": lambda hand: red(hand.cards[0]) and hand.total > 14},
    "rare suit": {"forbids": lambda hand: hand.total == 13 and red(hand.cards[0])},
    "up-card": {"forbids": lambda action, upcards: action is Action.STAND and red(upcards[0])},
    "peek": {"dealer_peeks": lambda upcards: Card("K", "S") in upcards},
    "dealer": {"dealer_hits": lambda dealer: dealer.total < 16 + red(dealer.cards[-1])},
    "text": {"resolve_tie": lambda hand: Outcome.WIN if "H" in str(hand) else None},
    "copy": {"payout": lambda dealer: 1 + red(copy.deepcopy(dealer).cards[0])},
    "card copy": {"payout": lambda hand: 1 + red(copy.copy(hand.cards[0]))},
    "drawn": {"ends_hand": lambda hand: hand.with_card(Card("5", "S")).bust},
    "doubled": {"loss": lambda hand: hand.doubled_by(1, 1).total},
    "is": {"payout": lambda hand: 1 + has_pair(hand)},
    "id": {"payout": lambda hand: len({id(card) for card in (*hand.cards, *hand)})},
    "up-card is": {"loss": lambda dealer, upcards: sum(c is not upcards[0] for c in dealer)},
    "constant is": {"dealer_peeks": lambda upcards: upcards[0] is not STANDARD_DECK[0]},
    "type": {"payout": lambda hand: 1 + (type(hand) is Hand) + (type(hand.cards[0]) is Card)},
    "evolve": {"payout": lambda hand: 1 + red(attrs.evolve(hand.cards[0], rank="2"))},
    "astuple": {"payout": lambda hand: attrs.astuple(hand.cards[1])[2]},
    "match": {"payout": matched},
    "sorted": {"payout": lambda hand: 1 + red(max(hand))},
    "hash": {"payout": lambda hand: 1 + hash(hand.cards[0]) % 3},
    "own cache": {"payout": lambda hand: 1 + count_red(hand)},
    "pickle": {"payout": lambda hand: 1 + red(pickle.loads(pickle.dumps(hand)).cards[0])},
    "in": {"payout": lambda hand: 1 + ("A" in hand) + ("KS" in hand) + len(hand.suits)},
    "total": {"hand_total": lambda hand: hand.hard_total + 1 if red(hand.cards[-1]) else None},
    "total by facts": {"hand_total": lambda hand: hand.hard_total if "A" in hand else None},
    "total by a rare card": {
        "hand_total": lambda hand: 17 if hand.size == 3 and red(hand.cards[0]) else None
    },
    "count": {"forbids": lambda action, hand_count: action is Action.HIT and hand_count > 1},
    "bet": {"payout": lambda hand: hand.bet},
}


@pytest.mark.parametrize("name", RULES)
def test_remembered_answers_agree_with_the_hooks(name):
    game = ruled("blackjack", **RULES[name]).with_options(decks=2)
    tables = [Table(game, seed=1), Table(game.uncached(), seed=1)]
    choices = random.Random(1)
    for _ in range(100):
        ours, theirs = (table.deal(1) for table in tables)
        while not theirs.over:
            assert ours.legal_actions == theirs.legal_actions
            action = choices.choice(theirs.legal_actions)
            ours, theirs = (table.act(action) for table in tables)
        assert ours.events == theirs.events


@pytest.mark.parametrize(("cards", "net"), [("KS 9 9H 9", 1), ("KS 9 QH 9", 2), ("KS 9 KS 9", 2)])
def test_is_means_the_same_card_and_never_its_twin(cards, net):
    game = ruled("blackjack", **RULES["is"])
    assert [play(each, cards, "stand").net for each in (game, game.uncached())] == [net, net]


@pytest.mark.parametrize(
    ("payout", "other_cards"),
    [
        (lambda hand: 1 + hand.soft, "A 9 9 8"),
        (lambda hand: 1 + red(hand.cards[0]), "KH 9 QS 8"),
        (lambda dealer: dealer.size - 1, "KS 9 QS 4 4"),
    ],
)
def test_equal_totals_may_get_different_verdicts(payout, other_cards):
    table = Table(ruled("blackjack", payout=payout), stack="KS 9 QS 8 " * 3 + other_cards)
    nets = []
    for _ in range(4):
        table.deal(1)
        nets.append(table.act("stand").net)
    assert nets == [1, 1, 1, 2]


def test_two_equal_up_cards_are_two_cards():
    game = ruled("double-exposure", forbids=lambda upcards: upcards[0] is upcards[1])
    assert [play(each, "T 9S 6 9S").over for each in (game, game.uncached())] == [False, False]


def test_each_fact_is_read_apart():
    hand = Hand("AS 6H 2D", doubled=1, split_from=1)
    public = {name for name, held in vars(Hand).items() if isinstance(held, property)}
    public.remove("face_down")  # It is 0 in every hand that a rule is given.
    public.remove("target")  # It is the game's, and so tells no two hands apart.
    assert public - set(FACTS) == {"cards", "colors", "ranks", "suits", "total_text"}
    for fact in public & set(FACTS):
        value = getattr(hand, fact)
        assert observe(getattr, hand, fact) == (value, {Read(1): fact, Read(0, fact): value})
        assert getter(Read(0, fact))(hand) == value


@pytest.mark.parametrize(
    ("rule", "reads"),
    [
        (len, "size"),
        (lambda hand: "K" in hand, "size rank0 rank1"),
        (lambda hand: "AH" in hand, "size rank0 rank1 suit1"),
        (lambda hand: hand.first_cards(1)[0].color, "suit0"),
        (lambda hand: hand.suits, "size suit0 suit1"),
    ],
)
def test_a_question_reads_no_more_than_it_needs(rule, reads):
    _, found = observe(rule, Hand("6H AS"))
    names = [read.fact if read.place is None else f"{read.fact}{read.place}" for read in found]
    assert names == reads.split()


def test_a_table_asks_a_hook_once_for_cases_that_it_cannot_tell_apart():
    asked = []
    game = ruled("blackjack", resolve_tie=lambda: asked.append(1))
    for variant, calls in ((game, 1), (game, 2), (game.uncached(), 4)):
        rules = Table(variant).game
        for cards in ("T T 9 9", "KH 9 9C QD"):
            Round.deal(rules, Shoe.new(rules.cards).stacked(cards), 1).after("stand")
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
    cache = DecisionTreeCache(lambda hand: asked.append(hand.total) or hand.total, limit=2)
    for rank in "232342":
        assert cache.ask(Hand(rank)) == int(rank)
    assert (asked, cache.size) == ([2, 3, 4, 2], 2)


def test_an_impure_rule_does_not_spoil_other_answers():
    facts = iter(["total", "size", "size"])
    cache = DecisionTreeCache(lambda hand: getattr(hand, next(facts)))
    assert [cache.ask(Hand(cards)) for cards in ("9", "2 3", "9", "8")] == [9, 2, 9, 1]
