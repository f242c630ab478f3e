"""Each sentence that a shipped plugin puts in the rule sheet is true at the table.

A claim gives a game, some sentences of its sheet, and rounds that show them: the cards, the
actions, and then the net or the legal actions. The last test finds any sentence with no claim.
"""

import re

import pytest

from cardrules import Table, games, house_rules, load, rule_sheet
from cardrules.play.events import Shuffled
from tests.core.support import state
from tests.games.support import SIDE_BETS, game_of, scripted

ALL = "double hit stand"
PAIR = "double hit split stand"

CLAIMS = [
    (
        "blackjack",
        "Finish nearer to 21 than the dealer, without going over. A hand over 21 is bust.",
        ["T 9 T 9: stand: 1", "T 9 T 9 2: hit: -1"],
    ),
    (
        "blackjack",
        "A jack, a queen or a king counts 10. An ace counts 1. Every other card counts its number. "
        "An ace counts 11 instead if that does not take the hand over 21. Such a hand is soft, and "
        "any other is hard.",
        ["J T Q K: stand: 0", "A T 8 9: stand: 0", "A T 8 9 K: hit stand: 0"],
    ),
    (
        "seventeen-and-four",
        "A jack counts 2. A queen counts 3. A king counts 4. An ace counts 11.",
        ["A T J 8 Q J: hit hit stand: -1", "A T K 8 K: hit stand: 1"],
    ),
    (
        "blackjack",
        "The best hand, also called a natural: 21 with the first two cards. No split hand can make "
        "one.",
        ["A 7 K 7 7: : 3/2", "A 9 A 9 K K: split: 2"],
    ),
    (
        "pontoon",
        "Of split hands, only a split ace can make one.",
        ["A 9 A 9 K K: split: 4", "K 9 K 9 A A: split stick stick: 2"],
    ),
    (
        "seventeen-and-four",
        "The best hand, also called a natural: two aces as the first two cards. They count 21.",
        ["A 9 A 9: : 2", "A 9 T 9: : 1"],
    ),
    (
        "pontoon",
        "A card trick is 5 cards that are not bust. It ends the hand, and beats any total but a "
        "pontoon. The dealer can make one too. Two tricks tie.",
        ["2 T 2 T 2 2 2: hit hit hit: 2", "2 3 2 3 2 2 2 3 3 3: hit hit hit: -1"],
    ),
    (
        "pontoon",
        "If not, you win when the dealer is bust, and otherwise the better hand wins: first a "
        "pontoon, then a card trick, then the higher total.",
        ["2 T 2 T 2 2 2: hit hit hit: 2", "T 2 T 3 2 2 2: stand: -1", "T T T 9: stand: 1"],
    ),
    ("blackjack trick_size=5", "The dealer cannot make one.", ["T 2 T 3 4 5 3: stand: 1"]),
    (
        "blackjack",
        "If the up-card is an ace, you may bet up to half your opening bet that the dealer has a "
        "blackjack. This pays 2:1.",
        ["T A 9 K: insure: 0", "T A 9 K: insure=1/4: -1/2"],
    ),
    ("double-exposure", "Not offered.", ["T A 9 7: : hit stand"]),
    (
        "blackjack",
        "If the up-card is an ace or counts 10, the dealer checks for a blackjack, which ends the "
        "round.",
        ["T K 9 A: : -1", "T A 9 K: decline: -1"],
    ),
    (
        "blackjack peek=ace",
        "If the up-card is an ace, the dealer checks for a blackjack, which ends the round.",
        [f"T K 9 A: : {ALL}", "T A 9 K: decline: -1"],
    ),
    (
        "pontoon",
        "Before you play, the dealer checks for a pontoon, which ends the round.",
        ["T K 9 A: : -1"],
    ),
    ("double-exposure", "A dealer's blackjack ends the round before you play.", ["T K 9 A: : -1"]),
    (
        "european",
        "You play before you know whether the dealer has a blackjack.",
        ["5 K 6 9 A: double: -2"],
    ),
    (
        "pontoon peek=ace",
        "You play before you know whether the dealer has a pontoon.",
        [f"T A 9 K: : {ALL}"],
    ),
    (
        "blackjack",
        "Choose from the following, until you stop or your hand ends.",
        ["2 T 3 9 4: hit: hit stand"],
    ),
    ("blackjack", "Take another card.", ["T T 6 9 4: hit stand: 1"]),
    ("blackjack", "Stop, and keep your hand. A hand of 21 stops by itself.", ["T T 6 9 5: hit: 1"]),
    (
        "pontoon",
        "You need 15 or more, unless you may not twist.",
        ["T T 4 9: : double hit", f"T T 5 9: : {ALL}", "2 T 3 9 4: buy: -2"],
    ),
    (
        "blackjack",
        "Add to your bet and take one card, only once in a hand. This doubles the bet. You may not "
        "hit afterwards. A split hand may double. The hand must have just two cards.",
        ["2 T 3 9 4: double: -2", f"8 6 8 T 3: split: {ALL}", "2 T 3 9 4: hit: hit stand"],
    ),
    (
        "blackjack double_after_split=no",
        "A split hand may not double.",
        ["8 6 8 T 3: split: hit stand"],
    ),
    (
        "european",
        "Its total must be a hard 9 to 11.",
        [f"4 6 5: : {ALL}", f"6 6 5: : {ALL}", "3 6 5: : hit stand", "7 6 5: : hit stand"],
    ),
    (
        "spanish-21",
        "The hand may have any number of cards.",
        [f"2 K 2 9 2 2 2: hit hit hit: {ALL}"],
    ),
    (
        "pontoon trick_size=0",
        "The hand must have two to four cards.",
        ["2 K 2 9 2 2: hit hit: double hit", "2 K 2 9 2 2 2: hit hit hit: hit"],
    ),
    (
        "pontoon-home trick_size=0",
        "Add to your bet and take one card, at most 3 times in a hand. You may twist afterwards.",
        ["2 K 2 9 2 3: decline buy buy: double hit", "2 K 2 9 2 3 3: decline buy buy buy: hit"],
    ),
    (
        "pontoon-home",
        "It is not allowed after a twist. The first card costs from 1 to 2 opening bets, and each "
        "later one from 1 up to the price of the one before.",
        ["2 K 2 9 2: decline twist: hit", "2 K 3 9 6 T: decline buy=1.5 buy stick: 4"],
    ),
    (
        "pontoon-home",
        "After your first card, before the dealer has a card, you may add to your bet, up to as "
        "much again. The raised bet is then your opening bet.",
        ["5 K 6 9 T: raise buy stick: 6"],
    ),
    (
        "free-bet",
        "On two cards that make a hard 9 to 11, the house pays for it.",
        ["4 K 5 9 2: double: -1", "6 K 5 9 2: double: -1", "3 K 5 9 2: double: -2"],
    ),
    (
        "free-bet",
        "The house pays for it, unless the two cards make 20.",
        ["8 K 8 9 2 2: split stand stand: -1", "K K K 9 2 2: split stand stand: -2"],
    ),
    ("free-bet", "You are also paid on what the house put up for you.", ["4 K 6 9 K: double: 2"]),
    (
        "blackjack",
        "Make your two cards into two hands, each with the same bet and a new second card. You may "
        "have up to 4 hands. The two cards must count the same.",
        [f"K 6 Q T J T: split split: {PAIR}", f"K 6 Q T J T K: split split split: {ALL}"],
    ),
    ("european", "You may have up to 2 hands.", ["8 6 8 8: split: hit stand"]),
    (
        "pontoon",
        "You may have up to 3 hands. The two cards must be of one rank, such as two kings.",
        [f"K 6 Q T: : {ALL}", f"K 6 K T K: split: {PAIR}", f"K 6 K T K K: split split: {ALL}"],
    ),
    (
        "blackjack",
        "Each gets only one card. They may not be split again.",
        ["A 9 A T A 2: split: -2"],
    ),
    (
        "spanish-21",
        "Each is played like any split hand. They may be split again.",
        [f"A 9 A K A: split: {PAIR}"],
    ),
    ("seventeen-and-four max_doubles=1 max_hands=2", "Not allowed.", ["8 T 8 9: : hit stand"]),
    ("blackjack max_doubles=0 max_hands=1", "Not allowed.", ["8 T 8 9: : hit stand"]),
    (
        "european surrender=late",
        "Give up your first two cards, and lose half your bet. Not after a split. If the dealer "
        "turns out to have a blackjack, you lose the whole bet.",
        ["T K 6 9: surrender: -1/2", "T K 6 A: surrender: -1", "8 K 8 8: split: hit stand"],
    ),
    (
        "blackjack surrender=early-ten",
        "Before anything else, you may give up your first two cards and lose half your bet, even "
        "if the dealer has a blackjack. Not if the dealer shows an ace.",
        ["T K 6 A: surrender: -1/2", f"T A 6 9: decline: {ALL}"],
    ),
    (
        "blackjack surrender=early-ten hidden_cards=both-hidden",
        "Before anything else, you may give up your first two cards and lose half your bet, even "
        "if the dealer has a blackjack.",
        ["T A 6 K: surrender: -1/2"],
    ),
    (
        "spanish-21",
        "A doubled hand that has not ended may be rescued: you give it up, and lose at most one "
        "opening bet.",
        ["5 9 6 K 2: double rescue: -1"],
    ),
    (
        "blackjack +redraw",
        "Once a round, if your first two cards add up to 15 to 18 with no ace counted high, you "
        "may swap them for two new cards.",
        [f"T 9 5 9 T 8: redraw: {ALL}", f"A 9 5 9: : {ALL}"],
    ),
    ("blackjack +redraw", "A redrawn hand cannot make one.", ["T 9 5 9 A K: redraw: 1"]),
    (
        "blackjack",
        "The dealer plays last, draws on 16 or less and stops on 17 or more.",
        ["T T 8 6 4: stand: -1", "T 6 8 A 4: stand: 1"],
    ),
    (
        "free-bet",
        "The dealer plays last, draws on 16 or less and on a soft 17, and stops on any other "
        "total.",
        ["T 6 8 A 4: stand: -1", "T T 8 7 4: stand: 1", "T 7 9 A 3: stand: 1"],
    ),
    (
        "european",
        "If you are bust, you lose, whatever the dealer draws. If not, you win when the dealer is "
        "bust, and otherwise the better hand wins: the higher total, or a blackjack over any other "
        "hand.",
        ["T 6 6 T T T: hit: -1", "T 6 2 T T: stand: 1", "T K 6 5 A: hit: -1"],
    ),
    ("spanish-21", "Your 21 always wins, whatever the dealer has.", ["K K 6 6 5 5: hit: 1"]),
    (
        "free-bet",
        "If the dealer ends on 22, a hand that is neither bust nor a natural only gets its bet "
        "back.",
        ["T T 9 6 6: stand: 0", "A T K 6 6: : 3/2"],
    ),
    ("blackjack", "If neither hand is better, your bet is returned.", ["T T 9 9: stand: 0"]),
    ("blackjack ties=player", "If neither hand is better, you win.", ["T T 9 9: stand: 1"]),
    (
        "blackjack +dealer-wins-ties",
        "If neither hand is better, the dealer wins.",
        ["T T 9 9: stand: -1"],
    ),
    ("double-exposure", "A player's natural beats the dealer's.", ["A K K A: : 1"]),
    ("double-exposure", "A winning blackjack pays 1:1.", ["A K K 9: : 1"]),
    (
        "blackjack",
        "A winning blackjack pays 3:2. Any other win pays 1:1.",
        ["A K K 9: : 3/2", "T K K 9: stand: 1"],
    ),
    (
        "pontoon",
        "A winning pontoon pays 2:1. A winning card trick pays 2:1.",
        ["A K K 9: : 2", "2 T 2 T 2 2 2: hit hit hit: 2"],
    ),
    (
        "blackjack natural_pays=6:5 +suited-natural",
        "A winning blackjack pays 6:5. Any other win pays 1:1. A winning natural in one suit pays "
        "2:1.",
        ["AS K KH 9: : 6/5", "AS K KS 9: : 2"],
    ),
    ("blackjack +triple-seven", "A winning 7-7-7 pays 3:1.", ["7 T 7 9 7: hit: 3"]),
    (
        "spanish-21",
        "If you have not doubled, a winning 21 may pay more. In five cards it pays 3:2, in six "
        "2:1, and in seven or more 3:1. As 6-7-8 or 7-7-7 it pays 3:2 in mixed suits, 2:1 in one "
        "suit, and 3:1 in spades.",
        [
            "2 K 2 9 3 4 K: hit hit hit: 3/2",
            "2 K 2 9 2 2 3 K: hit hit hit hit: 2",
            "2 K 2 9 2 2 2 2 9: hit hit hit hit hit: 3",
            "6S K 7H 9 8S: hit: 3/2",
            "7H K 7H 9 7H: hit: 2",
            "6S K 7S 9 8S: hit: 3",
            "6S K 7S 9 8S: double: 2",
        ],
    ),
    ("blackjack", "A losing hand loses all that you staked on it.", ["5 T 6 9 2: double: -2"]),
    (
        "pontoon-australian",
        "A dealer's natural takes only one opening bet from each hand that is not bust.",
        ["5 K 6 2 A: double stand: -1"],
    ),
    (
        "pontoon-australian",
        "Aces held before a double count 1. An ace that is the double's card may count 11.",
        ["A K 6 4 8: double stand: -2", "4 K 6 A 9: double: 2"],
    ),
    (
        "pontoon-home",
        "The dealer's pontoon or card trick collects twice the stake of each hand that loses to "
        "it, a tied one included. A bust hand loses only its stake.",
        ["A A K K: decline: -2", "T 2 T 3 2 4 5: decline stick: -2", "T 2 T 3 K: decline hit: -1"],
    ),
    (
        "blackjack +banker-collects-double",
        "A dealer's natural collects twice the stake of each hand that it beats.",
        ["T K 9 A: : -2"],
    ),
    (
        "blackjack +charlie",
        "A player's hand of 5 cards that is not bust is a trick, which ends the hand and beats any "
        "total but a natural.",
        ["2 T 2 T 2 2 2: hit hit hit: 1"],
    ),
    (
        "blackjack-switch",
        "After any insurance and peek, you may exchange the second cards of your two hands.",
        ["T 6 9 5 K 9 T: switch stand double: 3", "T 6 K 5 K A: : -2"],
    ),
    (
        "blackjack-switch",
        "A hand with a switched card cannot make one.",
        ["A T 6 9 K 6 T: switch stand: 0", "A T 6 K 9 6 T: decline stand: 1"],
    ),
    (
        "blackjack-switch",
        "If the up-card is an ace, you may bet up to half your two opening bets together that the "
        "dealer has a blackjack.",
        ["T T A 9 9 K: insure: 0"],
    ),
    (
        "blackjack-switch max_hands=2",
        "You may have up to 2 hands from each that you were dealt.",
        [f"8 9 6 8 9 T 8 2: decline split stand stand: {PAIR}"],
    ),
    (
        "blackjack-switch",
        "You may have up to 4 hands from each that you were dealt.",
        [f"8 9 6 8 9 T 8 8 8: decline split split split: {ALL}"],
    ),
    (
        "double-attack",
        "Before you have a card, with an up-card showing, you may add to your bet, up to as much "
        "again.",
        ["6: : decline raise", "6 5 6 K 9 Q: raise double stand: 4"],
    ),
    ("double-attack", "This pays 5:2.", ["A K 9 K: decline insure: 1/4"]),
    (
        "double-attack peek=never",
        "Give up any hand but a split ace, and lose half of what you staked on it. You may do so "
        "after a hit, a split or a double too. If the dealer turns out to have a blackjack, you "
        "lose all of it.",
        [
            "K 5 6 9 2: decline double surrender: -1",
            "K 5 6 9 2: decline hit surrender: -1/2",
            "K 8 8 9 8 7: decline split surrender surrender: -1",
            "K A A 9 2 2: decline split: -2",
            "K 9 6 A: decline surrender: -1",
        ],
    ),
    (
        "blackjack +jokers-wild",
        "Every other card but a joker counts its number. An ace counts 11 instead if that does not "
        "take the hand over 21. Such a hand is soft. A joker counts whatever from 1 to 11 gives "
        "the best total, for the dealer too. The hand is soft if that is more than 1. A joker is "
        "neither an ace nor a ten.",
        ["9 T 6 T JK: hit: 1", "T 9 9 JK: stand: -1", f"T JK 9 K: : {ALL}"],
    ),
]

# The games' own words for the same things.
SAME = {"pontoon": "blackjack", "pair of aces": "blackjack", "twist": "hit", "buy": "double"}


def words_of(game, but_for=()):
    lines = [text for topic, text in rule_sheet(game) if topic not in but_for]
    return re.sub(r'Overriding that: | This is subject to "[^"]+"\.', "", " ".join(lines))


def sentences(text):
    for own, usual in SAME.items():
        text = text.replace(own, usual)
    return set(re.split(r"(?<=\.) ", text))


@pytest.mark.parametrize(
    ("game", "text", "rounds"), CLAIMS, ids=[claim[1][:40] for claim in CLAIMS]
)
def test_a_claim(game, text, rounds):
    game = game_of(game)
    assert text in words_of(game)
    for round in rounds:
        cards, actions, expected = round.split(": ")
        assert state(scripted(game, cards, actions.replace("=", ":"))) == expected, round


@pytest.mark.parametrize("name", games())
def test_the_shoe_and_the_deal(name):
    sheet = dict(rule_sheet(load(name)))
    table = Table(load(name), seed=0)
    decks, size = map(int, re.search(r"(\d+) decks? of (\d+) cards", sheet["Shoe"]).groups())
    assert len(table.shoe.cards) == decks * size
    ranks = {card.rank for card in table.shoe.cards}
    assert ("10s are taken out" in sheet["Shoe"]) == ("T" not in ranks)
    assert ("from 7 up" in sheet["Shoe"]) == ("6" not in ranks)

    hands = 2 if "two hands" in sheet["Deal"] else 1
    table = Table(load(name), seed=0, stack="9 9 7 8" if hands == 1 else "9 9 9 7 7 8")
    round = table.deal(1)
    view = (table.act("decline") if "decline" in round.legal_actions else round).view()
    assert len(table.round.hands[0]) == hands
    shown = {"one face up, the up-card, and one face down": (1, 1), "both face down": (0, 2)}
    shown |= {"both face up": (2, 0), "a second only after you have played": (1, 0)}
    assert [shown[words] for words in shown if words in sheet["Deal"]] == [
        (len(view.upcards), view.face_down)
    ]

    while not table.round.over:
        table.act("stand")
    is_shuffled = isinstance(table.deal(1).events[0], Shuffled)
    assert ("before every round" if is_shuffled else "once 3/4 is dealt") in sheet["Shoe"]


LIVE_BANKER = (
    "Where a player holds the bank, that player may instead stick or twist on any total, and a "
    "pontoon that was not split and beats the banker takes the bank."
)


def test_the_claim_for_a_live_banker():
    game = load("pontoon-home")
    assert LIVE_BANKER in words_of(game)
    table = Table(game, stack="T T 9 T", live_banker=True)
    assert state(table.deal(1).after("decline").after("stick")) == "hit stand"
    table = Table(game, stack="A T K 9", live_banker=True)
    assert table.deal(1).after("decline").next_banker == 0


def test_every_shipped_sentence_has_a_claim():
    claimed = sentences(LIVE_BANKER).union(*(sentences(text) for _, text, _ in CLAIMS))
    rules = [f"blackjack +{rule}" for rule in house_rules() if rule not in SIDE_BETS]
    for game in map(game_of, [*games(), *rules]):
        assert sentences(words_of(game, but_for=("Shoe", "Deal"))) - claimed == set(), game
