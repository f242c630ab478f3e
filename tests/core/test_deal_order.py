"""The engine and the rule sheet under each step of a deal, and the deals that are refused."""

import pytest

from cardrules import InputError, PluginError, SideBet, house_rule, load, rule_sheet
from cardrules.deal import Peek, Raise, Switch, ToDealer, ToSeats
from tests.core.support import play, refused, rule, ruled, state, table, verdicts
from tests.games.support import scripted

STEPS = {"S": ToSeats(), "D": ToDealer(), "R": Raise(1), "P": Peek(), "X": Switch()}


def dealing(letters, hands=1, game="blackjack", **options):
    """A game whose deal has a step for each letter."""
    steps = [STEPS[letter] for letter in letters]
    deal = rule(deal_order=lambda: steps, hands_per_seat=lambda: hands)
    return load(game, **options).with_rules(deal)


def ranks(round):
    return [["".join(card.rank for card in hand) for hand in seat] for seat in round.hands]


def test_each_hand_of_each_seat_gets_a_card_in_order():
    round = play(dealing("DSSD", hands=2), "K 2 3 4 5 6 7 8 9 Q", bets=(1, 1))
    assert ranks(round) == [["26", "37"], ["48", "59"]]
    assert [card.rank for card in round.dealer] == ["K", "Q"]


@pytest.mark.parametrize(
    ("letters", "hidden", "up", "down"),
    [
        ("SSD", "hole-card", 1, 0),
        ("SSD", "both-shown", 1, 0),
        ("SSD", "both-hidden", 0, 1),
        ("DDSS", "no-hole-card", 1, 0),
        ("DDSS", "hole-card", 1, 1),
    ],
)
def test_which_of_the_dealers_cards_show(letters, hidden, up, down):
    view = play(dealing(letters, hidden_cards=hidden), "9 9 9 9").view()
    assert (len(view.upcards), view.face_down) == (up, down)


def test_a_raise_is_for_the_most_and_becomes_the_opening_bet():
    dealt = table(dealing("RSDRSD"), "5 9 6 9 T", "raise", bets=(10,))
    assert dealt.round.amounts["raise"] == (0, 20)
    dealt.act("raise", amount=5)
    assert dealt.act("double").net == 50


def test_the_first_card_raise_follows_the_first_card_of_any_deal():
    round = play(dealing("DSSD", first_card_raise=2), "6 T")
    assert (state(round), ranks(round), len(round.upcards)) == ("decline raise", [["T"]], 1)


@pytest.mark.parametrize(("letters", "expected"), [("SDSDR", "decline raise"), ("SDSDPR", "-1")])
def test_the_peek_is_last_unless_it_is_listed(letters, expected):
    assert state(play(dealing(letters), "9 K 9 A")) == expected


def test_a_hand_is_not_ranked_until_all_its_cards_are_dealt():
    assert ranks(play(dealing("SSSD"), "A K 5 9")) == [["AK5"]]
    assert verdicts(play(dealing("SSSSD"), "T T 5 2 9")) == ["lose bust -1"]


@pytest.mark.parametrize(
    ("letters", "cards", "actions", "hands"),
    [
        ("SD", "8 9 8", "hit split", ["8", "8"]),
        ("SDSD", "8 9 8 9 2 3", "split stand", ["82", "83"]),
    ],
)
def test_a_split_hand_is_dealt_back_up(letters, cards, actions, hands):
    assert ranks(play(dealing(letters), cards, actions)) == [hands]


@pytest.mark.parametrize(("letters", "hand"), [("SD", "3"), ("SSSD", "345")])
def test_a_redrawn_hand_is_dealt_back_up(letters, hand):
    game = dealing(letters).with_rules(rule(may_redraw=lambda hand: not hand.redrawn))
    assert ranks(play(game, "2 " * len(letters) + "3 4 5", "redraw")) == [[hand]]


@pytest.mark.parametrize(("letters", "size"), [("SD", 1), ("SDD", 2)])
def test_the_dealer_is_filled_to_the_deals_cards_before_being_asked(letters, size):
    game = dealing(letters, hidden_cards="no-hole-card").with_rules(rule(dealer_hits=lambda: False))
    assert play(game, "T 5 2", "stand").dealer.size == size


@pytest.mark.parametrize(
    ("game", "letters", "cards", "actions", "expected"),
    [
        ("blackjack", "SD", "5 9", "", "hit stand"),
        ("blackjack", "SD", "5 9 5", "hit", "double hit split stand"),
        ("blackjack", "SD", "A 9 K 9", "hit", "3/2"),
        ("blackjack", "SSSD", "3 3 3 9", "", "hit stand"),
        ("blackjack", "SSSD", "7 7 7 9 9", "", "1"),
        ("pontoon", "SD", "5 9", "", "hit"),
    ],
)
def test_the_shipped_rules_still_count_two_cards(game, letters, cards, actions, expected):
    assert state(play(dealing(letters, game=game), cards, actions)) == expected


def test_a_switch_exchanges_the_last_cards_and_marks_both_hands():
    round = play(dealing("SSSDX", hands=2), "2 3 4 5 6 7 9", "switch")
    assert ranks(round) == [["247", "356"]]
    assert [hand.switched for hand in round.hands[0]] == [True, True]


def test_a_switch_is_offered_even_to_two_naturals():
    assert state(play("blackjack-switch", "A A 9 K K 9")) == "decline switch"


def test_only_the_split_hand_with_the_switched_card_is_switched():
    round = play("blackjack-switch", "8 2 9 3 8 9 4", "switch split")
    assert [hand.switched for hand in round.hands[0]] == [False, True, True]


def test_each_dealt_hand_has_its_own_count_of_hands():
    game = dealing("SDSD", hands=2, max_hands=2)
    assert "split" not in play(game, "8 9 6 8 9 T 8", "split").legal_actions
    assert "split" in play(game, "8 9 6 8 9 T 8 2", "split stand stand").legal_actions


def test_insurance_is_offered_once_on_both_bets():
    dealt = table(dealing("SDSD", hands=2), "T T A 9 9 K", bets=(10,))
    assert dealt.round.amounts["insure"] == (0, 10)
    assert dealt.act("insure").net == 0


def test_a_side_bet_sees_the_first_hand_as_dealt():
    bet = SideBet("late", lambda hand, dealer: "pair" if hand.same_rank else None, {"pair": 5})
    game = dealing("SDSDX", hands=2).with_rules(rule(side_bets=lambda: [bet]))
    round = scripted(game, "T 2 9 T 3 9", "switch stand stand", side_bets={"late": 1})
    assert [result.line for result in round.side_results] == ["pair"]


@pytest.mark.parametrize(
    ("letters", "hands", "fault"),
    [
        ("", 1, "has 0 ToSeats steps, but must have from 1 to 4"),
        ("SSSSSD", 1, "has 5 ToSeats steps, but must have from 1 to 4"),
        ("SS", 1, "has 0 ToDealer steps, but must have from 1 to 2"),
        ("SDDD", 1, "has 3 ToDealer steps, but must have from 1 to 2"),
        ("SDRRRRR", 1, "has 5 Raise steps, but must have at most 4"),
        ("SDPP", 1, "has 2 Peek steps, but must have at most 1"),
        ("SDXX", 2, "has 2 Switch steps, but must have at most 1"),
        ("SDPS", 1, "has a card after its Peek, ..."),
        ("SDPD", 1, "has a card after its Peek, ..."),
        ("SXSD", 2, "has a ToSeats after its Switch, ..."),
        ("SSDX", 1, "has a Switch, which needs hands_per_seat to answer 2"),
    ],
)
def test_a_senseless_deal_is_refused_when_the_variant_is_built(letters, hands, fault):
    with refused(PluginError, f"The deal that Rule.deal_order() answered {fault}."):
        dealing(letters, hands)


@pytest.mark.parametrize("answer", [[ToSeats, ToDealer], "SDSD", ToSeats(), iter(STEPS.values())])
def test_a_deal_is_a_list_of_steps(answer):
    with refused(PluginError, "Rule.deal_order...a list of steps from cardrules.deal..."):
        ruled("blackjack", deal_order=lambda: answer)


@pytest.mark.parametrize("hands", [0, 3, True, 2.0])
def test_a_seat_has_one_hand_or_two(hands):
    with refused(PluginError, "Rule.hands_per_seat..."):
        ruled("blackjack", hands_per_seat=lambda: hands)


@pytest.mark.parametrize("most", [0, -1, "much", None, 10**7])
def test_a_raise_needs_a_limit(most):
    with refused(InputError, "...Raise may add..."):
        Raise(most)


@pytest.mark.parametrize("name", ["perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies"])
@pytest.mark.parametrize("cards", [1, 3, 4])
def test_a_side_bet_on_two_cards_is_refused_by_another_deal(name, cards):
    message = (
        f"The side bet {name} needs each hand to be dealt 2 cards, but this game deals {cards}."
    )
    with refused(InputError, message):
        dealing("S" * cards + "DD").with_rules(house_rule(name))


@pytest.mark.parametrize(
    ("game", "topic", "words"),
    [
        (dealing("SD"), "Deal", "get one card. The dealer gets one, face up: the up-card."),
        (dealing("SD", game="pontoon"), "Deal", "The dealer gets one, face down."),
        (dealing("SSD"), "Peek", "You play before you know"),
        (dealing("SSD", game="double-exposure"), "Peek", "You play before you know"),
        (dealing("SSSD", hands=2), "Deal", "on each of two hands, and each gets three cards."),
        (
            dealing("SSSDX", hands=2),
            "Switch",
            "before any insurance or peek, you may exchange the third",
        ),
        (dealing("RSDSD"), "Raise", "Before any card is dealt, you may add to your bet"),
        (dealing("SRDSDPR"), "Raise", "After any insurance and peek, you may again add"),
        (dealing("SDRSD", hands=2), "Raise", "up-card showing, you may add the same to both"),
        (dealing("SSSD"), "Blackjack", "21 with just two cards"),
        (
            dealing("SD"),
            "Split",
            "a hand of just two cards into two hands, each with the same bet.",
        ),
        (dealing("SSSD"), "Split", "this is never offered."),
        (dealing("SD", surrender="early"), "Surrender", "Give up a hand of just two cards"),
    ],
)
def test_the_rule_sheet_follows_the_deal(game, topic, words):
    said = dict(rule_sheet(game))[topic]
    assert words in said
    assert "Overriding" not in said
