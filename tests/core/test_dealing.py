"""The order of play."""

import hashlib
import random
from fractions import Fraction

import attrs
import pytest

from cardrules import (
    Action,
    Card,
    Hand,
    Insurance,
    Outcome,
    Phase,
    Reason,
    Result,
    SplitAces,
    Table,
    Tier,
    explain,
    format_cards,
    hookimpl,
    load,
    parse_cards,
)
from cardrules.play._engine import RoundState
from cardrules.play.events import (
    Acted,
    Dealt,
    Discarded,
    InsuranceSettled,
    Peeked,
    Revealed,
    Settled,
    Shuffled,
    Voided,
)
from tests.core.support import play, ruled, state, verdicts

card = Card.parse


def kinds(round):
    """The types of the events after the first three cards."""
    return " ".join(type(event).__name__ for event in round.events[3:])


def test_the_events_of_a_whole_round():
    round = play(
        "blackjack",
        "8S TS AS 8H 9H 4H 3D KD TC 2C",
        "insure decline split double stand stand",
        (10, 4),
    )
    doubled = Hand("8S 3D KD", doubled=1, split_from=8)
    results = (
        Result(0, doubled, Tier.POINTS, Outcome.WIN, Reason.HIGHER, 20, 20, 20, 1),
        Result(
            0, Hand("8H TC", split_from=8), Tier.POINTS, Outcome.WIN, Reason.HIGHER, 10, 10, 10, 1
        ),
        Result(1, Hand("TS 9H"), Tier.POINTS, Outcome.WIN, Reason.HIGHER, 4, 4, 4, 1),
    )
    assert round.events == (
        Dealt(0, 0, card("8S")),
        Dealt(1, 0, card("TS")),
        Dealt(None, 0, card("AS")),
        Dealt(0, 0, card("8H")),
        Dealt(1, 0, card("9H")),
        Dealt(None, 0, None),
        Acted(0, 0, Action.INSURE, 5),
        Acted(1, 0, Action.DECLINE),
        Peeked(natural=False),
        InsuranceSettled(0, 5, -5),
        Acted(0, 0, Action.SPLIT),
        Dealt(0, 0, card("3D")),
        Acted(0, 0, Action.DOUBLE, 10),
        Dealt(0, 0, card("KD")),
        Dealt(0, 1, card("TC")),
        Acted(0, 1, Action.STAND),
        Acted(1, 0, Action.STAND),
        Revealed(parse_cards("4H")),
        Dealt(None, 0, card("2C")),
        *map(Settled, results),
    )
    assert (round.results, round.net, round.shoe.position) == (results, 29, 10)


def test_seven_seats_are_dealt_and_paid_in_order():
    round = play("blackjack", "T T T T T T T 9 3 4 5 7 8 9 T 9", "stand " * 7, range(1, 8))
    assert [result.net for result in round.results] == [-1, -2, -3, -4, 0, 6, 7]
    assert [result.seat for result in round.results] == list(range(7))
    assert round.net == 3


def test_a_resplit_hand_goes_directly_after_its_source():
    round = play("blackjack", "8S 6 8H T 8D 2S 3S 8C", "split split stand stand split")
    assert [hand.cards[0].suit for hand in round.hands[0]] == list("SDHC")
    assert round.view().hand_index == 2


def test_each_seat_has_its_own_limit_on_hands():
    round = play("blackjack", "8 9 6 8 9 T T T", "split stand stand", (1, 1), max_hands=2)
    assert (round.seat, state(round)) == (1, "double hit split stand")


@pytest.mark.parametrize(
    ("hidden", "peek", "actions", "upcards", "face_down", "events", "net"),
    [
        (
            "hole-card",
            "always",
            "insure",
            "AS",
            1,
            "Dealt Acted Peeked InsuranceSettled Revealed",
            0,
        ),
        (
            "hole-card",
            "never",
            "insure stand",
            "AS",
            1,
            "Dealt Acted Acted Revealed InsuranceSettled",
            0,
        ),
        (
            "no-hole-card",
            "always",
            "insure stand",
            "AS",
            0,
            "Acted Acted Dealt InsuranceSettled",
            0,
        ),
        ("both-hidden", "always", "", "", 0, "Dealt Peeked Revealed", -1),
        ("both-hidden", "ace-or-ten", "stand", "", 2, "Dealt Acted Revealed", -1),
        ("both-hidden", "ace", "stand", "", 2, "Dealt Acted Revealed", -1),
        ("both-shown", "never", "", "AS KS", 0, "Dealt Peeked", -1),
    ],
)
def test_mixed_rules_against_a_natural(hidden, peek, actions, upcards, face_down, events, net):
    game = load("blackjack", hidden_cards=hidden, peek=peek)
    view = play(game, "T AS 9 KS").view()
    assert (format_cards(view.upcards), view.face_down) == (upcards, face_down)
    assert game.referee.upcard_count == len(view.upcards)
    round = play(game, "T AS 9 KS", actions)
    assert (kinds(round), round.net) == (f"{events} Settled", net)
    assert verdicts(round) == ["lose dealer-natural -1"]
    assert format_cards(round.view().dealer.cards) == "AS KS"


@pytest.mark.parametrize(
    ("game", "cards", "actions", "dealt"),
    [
        ("blackjack", "T 6 6 5 T", "hit", 2),
        ("blackjack", "A 6 K 5", "", 2),
        ("spanish-21", "K 6 6 5", "surrender", 2),
        ("european", "T 6 6 T", "hit", 1),
        ("european", "A 6 K 5", "", 2),
        ("european", "T A 6 T 2", "insure hit", 2),
        ("european", "T A 6 T", "decline hit", 1),
        ("european", "T 6 6 5 2 9", "stand", 4),
    ],
)
def test_the_dealer_draws_only_for_what_waits(game, cards, actions, dealt):
    round = play(game, cards, actions)
    assert (round.over, round.dealer.size) == (True, dealt)


def test_insurance_is_lost_to_a_drawn_21_and_won_by_a_bust_hand():
    assert play("european", "T A T 5 5", "insure stand", (2,)).net == -3
    assert play("european", "T A 6 T K", "insure hit", (2,)).net == 0


def test_insurance_on_other_terms():
    game = ruled("blackjack", insurance=lambda: Insurance(stake="1/4", pays=10))
    round = play(game, "T T K 9 9 A", "decline insure", (100, 8))
    assert InsuranceSettled(1, 2, 20) in round.events
    assert round.net == -88


def test_a_natural_is_settled_against_the_dealers_first_two_cards():
    game = ruled("blackjack", payout=lambda dealer: dealer.size)
    round = play(game, "A T 2 K T 3 4 9", "stand", (1, 1))
    assert verdicts(round) == ["win natural 2", "win higher 4"]


def test_an_unpeeked_natural_takes_doubles_and_splits():
    round = play("blackjack", "8 K 8 A 3 T T", "split double stand", peek="never")
    assert verdicts(round) == ["lose dealer-natural -2", "lose dealer-natural -1"]


def test_early_surrender_skips_naturals_and_comes_before_insurance():
    game, cards, bets = load("blackjack", surrender="early"), "T A T A 6 K 7 K", (2, 4, 8)
    script = ["surrender", "decline", "insure", "decline"]
    rounds = [play(game, cards, " ".join(script[:taken]), bets) for taken in range(5)]
    assert [(round.phase, round.seat) for round in rounds] == [
        (Phase.EARLY_SURRENDER, 0),
        (Phase.EARLY_SURRENDER, 2),
        (Phase.INSURANCE, 1),
        (Phase.INSURANCE, 2),
        (Phase.OVER, None),
    ]
    assert verdicts(rounds[-1]) == ["lose surrender -1", "push tie 0", "lose dealer-natural -8"]
    assert rounds[-1].net == -5


def test_declined_surrender_is_not_offered_again():
    round = play("blackjack", "T T 9 6 7 T", "surrender decline", (1, 1), surrender="early")
    assert (round.phase, round.seat, state(round)) == (Phase.PLAY, 1, "double hit stand")


def test_a_rescue_is_offered_after_early_surrender_is_declined():
    assert state(play("spanish-21", "5 9 6 K 2", "decline double", surrender="early")) == (
        "stand surrender"
    )


@pytest.mark.parametrize(
    ("hooks", "expected"),
    [
        ({}, "decline surrender"),
        ({"allows": lambda action: False if action == "surrender" else None}, "double hit stand"),
        ({"forbids": lambda action: action == "surrender"}, "double hit stand"),
        ({"allows": lambda hand_count: hand_count == 1}, "decline surrender"),
        ({"forbids": lambda hand_count: hand_count != 1}, "decline surrender"),
    ],
)
def test_early_surrender_may_be_withdrawn(hooks, expected):
    game = ruled("blackjack", surrenders_early=lambda: True, **hooks)
    assert state(play(game, "T 9 6 T")) == expected


def test_a_hand_that_may_not_hit_may_stand():
    game = ruled("pontoon", forbids=lambda action: action is Action.HIT)
    assert state(play(game, "2 T 3 9")) == "double stand"


def test_a_hand_that_can_only_stand_is_not_asked():
    round = play(ruled("pontoon", forbids=lambda: True), "2 T 3 9")
    assert (round.actions, verdicts(round)) == ((), ["lose lower -1"])


def test_a_split_needs_two_cards_but_not_a_pair():
    game = ruled("blackjack", allows=lambda action: action is Action.SPLIT or None)
    assert state(play(game, "2 T 3 9 4", "hit")) == "hit stand"
    assert [h.split_from for h in play(game, "2 T 3 9 4", "split").hands[0]] == [2, 3]


@pytest.mark.parametrize(
    ("right", "legal"),
    [("resplit", "split stand"), ("hit", "hit stand"), ("double", "double stand")],
)
def test_each_right_of_split_aces(right, legal):
    game = ruled("blackjack", split_ace_rules=lambda: SplitAces(**{right: True}))
    assert state(play(game, "A 9 A T A", "split")) == legal


def test_a_second_double_doubles_the_whole_bet():
    round = play("pontoon", "2 T 3 7 4 9", "double", (5,), max_doubles=2)
    assert round.cost(Action.DOUBLE) == 10
    (result,) = round.after("double").results
    assert (result.bet, result.stake, result.net) == (20, 20, 20)


def test_a_showdown_that_agrees_with_the_ranking_keeps_its_reason():
    game = ruled("blackjack", showdown=lambda: Outcome.WIN)
    round = play(game, "T T T T T 5 6 9 T", "stand stand hit", (1, 1, 1))
    assert verdicts(round) == ["win higher 1", "win house-rule 1", "lose bust -1"]


def test_money_is_exact():
    assert play("blackjack", "A 7 K 9", bets=(0.1,), natural_pays="6:5").net == Fraction(3, 25)


def tiny(cards, **hooks):
    deck = parse_cards(cards)
    return ruled("blackjack", deck=lambda: deck, **hooks).with_options(decks=1, penetration=1)


def test_a_shoe_that_runs_out_is_refilled_from_earlier_rounds():
    cards = "TS TH TD TC 9S 9H"
    table = Table(tiny(cards), seed=0, stack=cards)
    table.deal(1)
    table.act("stand")
    round = table.deal(1)
    assert round.events[:3] == (
        Dealt(0, 0, card("9S")),
        Dealt(None, 0, card("9H")),
        Shuffled(False),
    )
    assert (round.hand.total, round.dealer.total, round.shoe.remaining) == (19, 19, 2)
    assert sorted(map(str, round.shoe.cards)) == sorted(cards.split())
    table.act("stand")
    assert table.deal(1).events[0] == Shuffled(True)


def test_a_refilled_shoe_that_runs_out_again_voids_the_round():
    cards = "TS TH TD TC 2S"
    table = Table(tiny(cards), seed=0, stack=cards)
    table.deal(1)
    table.act("stand")
    assert table.deal(1, 1).void


def test_with_no_cards_to_refill_the_round_is_void():
    cards = "TS AH 5D 5C 9S"
    table = Table(tiny(cards), seed=0, stack=cards)
    table.deal(10)
    table.act("insure")
    round = table.act("stand")
    assert (round.void, round.over, round.net, round.phase) == (True, True, 0, Phase.OVER)
    assert kinds(round) == "Dealt Acted Peeked Acted Revealed Dealt Voided Settled"
    assert (verdicts(round), round.results[0].tier) == (["push void 0"], Tier.POINTS)
    assert table.deal(10).events[0] == Shuffled(True)


def test_a_deal_that_runs_out_is_void():
    round = Table(tiny("2 3 4"), seed=0).deal(1)
    assert (round.void, round.net, round.events[-2]) == (True, 0, Voided())


def test_a_copy_of_the_state_leaves_nothing_out():
    original = RoundState()
    for name in attrs.fields_dict(RoundState):
        setattr(original, name, [name])
    assert attrs.astuple(original.copy()) == attrs.astuple(original)


RELEASED_ROUNDS = {
    "blackjack": "ca9d886be5fa",
    "double-exposure": "3cf4ca3a52a4",
    "european": "e06549e0b7a8",
    "free-bet": "0ce63c2dbd51",
    "pontoon": "310b1d8b7235",
    "spanish-21": "d226c33c5b3c",
}
"""Digests of the rounds that version 0.1.0 dealt in the test below."""


@pytest.mark.parametrize("name", RELEASED_ROUNDS)
def test_a_seed_deals_the_rounds_that_it_always_has(name):
    table = Table(load(name), seed=1)
    choices = random.Random(1)
    digest = hashlib.sha256()
    for _ in range(150):
        round = table.deal(1, 2)
        while legal := round.legal_actions:
            round = table.act(legal[int(choices.random() * len(legal))])
        hands = [format_cards(hand.cards) for seat in round.hands for hand in seat]
        digest.update(f"{hands} {format_cards(round.dealer.cards)} {round.net}".encode())
    assert digest.hexdigest()[:12] == RELEASED_ROUNDS[name]


def test_a_fresh_shoe_is_shuffled_only_as_far_as_it_is_dealt():
    table = Table(load("blackjack", decks=100, penetration=0), seed=1)
    for _ in range(3):
        round = table.deal(1, 1, 1, 1)
        while not round.over:
            round = table.act("decline" if "decline" in round.legal_actions else "stand")
    assert round.shoe.position <= len(round.shoe.top(0)) <= 2 * round.shoe.position
    dealt = [card for hands in round.hands for card in hands[0]] + list(round.dealer)
    assert sorted(dealt) == sorted(round.shoe.cards[: round.shoe.position])


@pytest.mark.parametrize(
    ("game", "cards", "options", "dealt", "net", "why"),
    [
        ("european", "T T 6 A", {}, 2, -10, "surrender: dealer's blackjack"),
        ("european", "T T 6 6", {}, 2, -5, "surrender"),
        ("european", "T T 6 A", {"surrender": "early"}, 1, -5, "surrender"),
        ("blackjack", "T T 6 A", {"peek": "ace"}, 2, -10, "surrender: dealer's blackjack"),
        ("blackjack", "T T 6 A", {"peek": "never", "surrender": "early"}, 2, -5, "surrender"),
        ("blackjack", "T T 6 6", {}, 2, -5, "surrender"),
    ],
)
def test_a_late_surrender_loses_all_to_a_natural(game, cards, options, dealt, net, why):
    round = play(game, cards, "surrender", (10,), **{"surrender": "late"} | options)
    assert (round.dealer.size, round.net, explain(round.game, *round.results)) == (dealt, net, why)


def test_a_surrender_that_a_natural_cannot_change_does_not_wait():
    game = ruled("european", surrender_loss=lambda early: 1 if early else Fraction(1, 4))
    round = play(game, "T T 6 A", bets=(8,), surrender="late")
    assert round.view().surrender_loss == 2
    assert (round.after("surrender").dealer.size, round.after("surrender").net) == (1, -2)
    assert play(game, "T T 6 A", "surrender", (8,), surrender="early").net == -8


def redrawing(**hooks):
    return ruled("blackjack", may_redraw=lambda hand: not hand.redrawn, **hooks)


def test_a_redraw_deals_two_new_cards_that_play_as_any_others():
    round = play(redrawing(), "TS 9 6H 9 8S 8H 3", "redraw")
    assert (round.hand, state(round)) == (Hand("8S 8H", redrawn=1), "double hit split stand")
    assert round.events[4:6] == (Acted(0, 0, "redraw"), Discarded(0, 0, parse_cards("TS 6H")))
    assert [hand.redrawn for hand in round.after("split").hands[0]] == [1, 1]
    assert verdicts(play(redrawing(), "T 9 6 9 A K", "redraw")) == ["win natural 3/2"]


def test_only_its_own_hook_offers_a_redraw_and_any_plugin_may_forbid_it():
    assert "redraw" not in state(play(ruled("blackjack", allows=lambda: True), "T 9 6 9"))
    assert "redraw" in state(play(redrawing(allows=lambda: False), "T 9 6 9"))
    vetoed = redrawing(forbids=lambda action: action is Action.REDRAW)
    assert "redraw" not in state(play(vetoed, "T 9 6 9"))


def test_a_redraw_comes_after_the_peek():
    assert verdicts(play(redrawing(), "T T 6 A")) == ["lose dealer-natural -1"]


@pytest.mark.parametrize(
    ("bust_loss", "dealt", "verdict"),
    [
        (lambda hand: Fraction(hand.total - 21, 10), 1, "lose bust -1/2"),
        (lambda: 0, 1, "push bust 0"),
        (lambda dealer_tier: 0 if dealer_tier is Tier.BUST else None, 3, "push bust 0"),
        (lambda dealer: 0 if dealer.total == 22 else None, 3, "lose bust -1"),
    ],
)
def test_the_dealer_plays_for_a_bust_hand_only_if_its_loss_looks(bust_loss, dealt, verdict):
    round = play(ruled("european", bust_loss=bust_loss), "T T 6 T 6 T", "hit")
    assert (round.dealer.size, verdicts(round)) == (dealt, [verdict])


@pytest.mark.parametrize(
    ("hook", "cards", "answer"),
    [
        ("showdown", "T TH 9 9", Outcome.PUSH),
        ("resolve_tie", "T TH 9 9", Outcome.PUSH),
        ("payout", "T TH T 9", 1),
        ("loss", "T TH 8 9", 1),
    ],
)
def test_the_settlement_hooks_take_the_same_arguments(hook, cards, answer):
    seen = []

    def settle(hand, tier, dealer, dealer_tier, upcards):
        seen.append((hand.size, tier, dealer.total, dealer_tier, format_cards(upcards)))
        return answer

    play(ruled("blackjack", **{hook: settle}), cards, "stand")
    assert seen == [(2, Tier.POINTS, 19, Tier.POINTS, "TH")]


class Doubler:
    @hookimpl(wrapper=True)
    def payout(self, hand):
        odds = yield
        return 2 * odds if hand.total == 20 else odds


@pytest.mark.parametrize(
    ("game", "cards", "actions", "odds", "why"),
    [
        ("blackjack", "T 9 T 9", "stand", 1, "higher than the dealer"),
        ("blackjack", "A 9 K 9", "", Fraction(3, 2), "blackjack pays 3:2"),
        ("blackjack", "T 9 9 T", "stand", None, "tie"),
        ("pontoon", "2 9 2 9 2 2 2", "twist twist twist", 2, "card trick pays 2:1"),
        (load("pontoon", win_pays=2), "T 9 T 9", "stick", 2, "higher than the dealer, pays 2:1"),
        ("spanish-21", "6S 9 7S 9 8S", "hit", 3, "6-7-8 of spades pays 3:1"),
        ("free-bet", "T 6 9 6 T", "stand", None, "dealer's 22"),
        (ruled("blackjack", payout=lambda: 1), "T 9 T 9", "stand", 1, "higher than the dealer"),
        (ruled("blackjack", loss=lambda: 2), "T A 7 K", "decline", None,
         "dealer's blackjack: rule"),
        (ruled("blackjack", bust_loss=lambda: 0), "T 9 7 9 T", "hit", None, "bust: rule"),
        (load("blackjack").with_rules(Doubler()), "T 9 T 9", "stand", 2, "doubler pays 2:1"),
        (load("blackjack").with_rules(Doubler()), "A 9 K 9", "", 1.5, "blackjack pays 3:2"),
    ],
)  # fmt: skip
def test_a_result_names_the_rule_that_decided_it(game, cards, actions, odds, why):
    round = play(game, cards, actions)
    (result,) = round.results
    assert (result.odds, explain(round.game, result)) == (odds, why)
    assert play(round.game.uncached(), cards, actions).results == (result,)
