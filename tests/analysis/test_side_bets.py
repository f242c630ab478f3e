"""Side bets' prices: against independent counts, and against every deal of tiny shoes."""

import json
import math
import pickle
from collections import Counter
from pathlib import Path

import pytest

from cardrules import (
    Action,
    Card,
    InputError,
    PluginError,
    Round,
    Shoe,
    SideBet,
    UnsolvableError,
    house_rule,
    load,
    solve,
)
from cardrules.deal import Peek, Raise, Switch, ToDealer, ToSeats
from tests.analysis.support import Deck
from tests.core.support import refused, rule

REFERENCE = json.loads((Path(__file__).parent / "side_bets.json").read_text())


def with_bets(game, **functions):
    """The game with a side bet for each function, whose lines are named 1 to 3."""
    pays = {"1": 0, "2": 3, "3": "15:2"}
    bets = [SideBet(name, function, pays) for name, function in functions.items()]
    return game.with_rules(rule(side_bets=lambda: bets))


def line(number):
    return str(min(int(number), 3)) if number else None


def price_of(function, game="blackjack", **options):
    return solve(with_bets(load(game, **options), mine=function)).side_bets["mine"]


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["game"])
def test_the_shipped_bets_match_the_reference(case):
    game = load(case["game"], **case["options"]).with_rules(*map(house_rule, case["rules"]))
    found = {name: 100 * price.house_edge for name, price in solve(game).side_bets.items()}
    assert found == pytest.approx(case["percent"], abs=1e-7)


def test_every_figure_of_a_price():
    price = price_of(lambda hand: line(hand.same_rank + (hand.cards[0] == hand.cards[1])))
    pushes = 18 / 311
    wins = 5 / 311
    losses = 1 - pushes - wins
    assert price.house_edge == pytest.approx(losses - 3 * wins)
    assert price.hit_rate == pytest.approx(pushes + wins)
    assert price.standard_deviation**2 == pytest.approx(losses + 9 * wins - price.house_edge**2)
    assert price.to_json()["lines"] == {
        "1": {"pays": "0:1", "chance": pytest.approx(pushes), "return": pytest.approx(pushes)},
        "2": {"pays": "3:1", "chance": pytest.approx(wins), "return": pytest.approx(4 * wins)},
        "3": {"pays": "15:2", "chance": 0, "return": 0},
    }


WITHOUT_UPCARDS = {
    "first_is_red": lambda hand: line(hand.cards[0].color == "red"),
    "second_by_value": lambda hand: line(hand.cards[1].value - 7 * (hand.cards[1].value > 6)),
    "natural": lambda dealer_natural: line(1 + dealer_natural),
    "king_and_natural": lambda hand, dealer_natural: line(("K" in hand) * (1 + dealer_natural)),
    "bust_by_size": lambda dealer: line(dealer.bust * (dealer.size - 1)),
    "tens_in_a_loop": lambda dealer: line(sum(card.value == 10 for card in dealer.cards)),
    "aces_by_rank": lambda dealer: line(sum(card.rank == "A" for card in dealer)),
    "suited_and_beaten": lambda hand, dealer: line(len(hand.suits) * (dealer.total > hand.total)),
    "always": lambda: "2",
}
WITH_UPCARDS = {
    "suits": lambda hand, upcards: line(len({card.suit for card in (*hand, upcards[0])}) - 1),
    "last_upcard": lambda hand, upcards: line((upcards[-1] in hand) + 2 * (upcards[0].rank == "K")),
    "red_natural": lambda upcards, dealer_natural: line(dealer_natural + (upcards[0].suit == "H")),
    "bust_by_upcard": lambda dealer: line(dealer.bust * (1 + (dealer.cards[0] == Card("6H")))),
    "match_and_bust": lambda hand, upcards, dealer: line(
        sum(card.suit == upcards[0].suit for card in hand) + dealer.bust
    ),
}

_NO_SPLITS = load("blackjack", max_hands=1)
_NEEDS_A_KING = rule(is_natural=lambda hand: None if hand.size != 2 or "K" in hand else False)
TINY_GAMES = {
    "hole card": _NO_SPLITS,
    "no hole card": load("european", max_hands=1, dealer_hits_soft_17=True),
    "both shown": load("double-exposure", max_hands=1),
    "both hidden": load("pontoon", max_hands=1),
    "a natural needs a king": _NO_SPLITS.with_rules(_NEEDS_A_KING),
    "other scoring": _NO_SPLITS.with_rules(
        rule(card_value=lambda card: 12 if card.rank == "Q" else None, target=lambda: 22)
    ),
    "its own total": load("seventeen-and-four"),
    "a raise first": load("pontoon", max_hands=1, first_card_raise=1),
    "the dealer stands on a six": _NO_SPLITS.with_rules(
        rule(dealer_hits=lambda dealer: False if dealer.cards[-1].value == 6 else None)
    ),
    "the dealer stands on two hearts": _NO_SPLITS.with_rules(
        rule(dealer_hits=lambda dealer: False if dealer.suits == {"H"} else None)
    ),
    "the up-card's suit pays": load("double-exposure", max_hands=1).with_rules(
        rule(payout=lambda upcards: 2 if upcards[1].suit == "H" else None)
    ),
}
QUICK_GAMES = ("a natural needs a king",)


def walked_chances(game, cards):
    """By side bet and line. The top of the shoe is fixed until the round uses no other card.

    The player hits once where that is legal, so the dealer's cards do not follow the deal.
    """
    chances = {name: Counter() for name in game.side_bets}
    stakes = dict.fromkeys(game.side_bets, 1)

    def walk(top, rest, chance):
        round = Round.deal(game, Shoe((*top, *rest.elements()), key=b""), 1, side_bets=stakes)
        while not round.over and round.shoe.position <= len(top):
            hits = round.hand.size == 2 and round.hand.total == 12
            wishes = (Action.DECLINE, Action.HIT if hits else Action.STAND, Action.HIT)
            round = round.after(next(wish for wish in wishes if wish in round.legal_actions))
        if round.shoe.position <= len(top):
            assert not round.void
            for result in round.side_results:
                chances[result.name][result.line] += chance
            return
        for card, copies in rest.items():
            walk((*top, card), rest - Counter([card]), chance * copies / rest.total())

    walk((), Counter(cards), 1.0)
    return chances


@pytest.mark.parametrize(
    "name",
    [
        name if name in QUICK_GAMES else pytest.param(name, marks=pytest.mark.slow)
        for name in TINY_GAMES
    ],
)
def test_prices_agree_with_every_deal_of_a_tiny_shoe(name):
    game = TINY_GAMES[name].with_options(decks=1)
    functions = WITHOUT_UPCARDS | (WITH_UPCARDS if game.referee.upcard_count else {})
    game = with_bets(game.with_rules(Deck("AH AH 6H 6H 6S 6S " + "KS QH " * 4)), **functions)
    solution = solve(game, dealt="6S")
    for bet, chances in walked_chances(game, solution.cards).items():
        found = {line: figures.chance for line, figures in solution.side_bets[bet].lines.items()}
        assert found == pytest.approx({line: chances[line] for line in "123"}, abs=1e-12), bet


def dealing(steps, hands=1, **options):
    kinds = {"S": ToSeats(), "D": ToDealer(), "R": Raise(1), "P": Peek(), "X": Switch()}
    deal = rule(
        deal_order=lambda: [kinds[step] for step in steps],
        hands_per_seat=lambda: hands,
        dealer_hits=lambda dealer: dealer.total < 10,
    )
    return _NO_SPLITS.with_options(decks=1, max_doubles=0, **options).with_rules(deal)


OTHER_DEALS = {
    "one card each": dealing("SD"),
    "one hidden card": dealing("DS", hidden_cards="both-hidden"),
    "the up-card first": dealing("DRSSD"),
    "three cards": dealing("SDSSD", hidden_cards="no-hole-card"),
    "four cards": dealing("SSSSD"),
    "two hands and a switch": dealing("SDXPR", hands=2),
    "two up-cards": dealing("DDS", hidden_cards="both-shown"),
}
OF_ANY_HAND = {
    "last_card": lambda hand: line(1 + (hand[-1].suit is None) + (hand[0].color == "red")),
    "natural": lambda dealer_natural: line(1 + dealer_natural),
    "joker_and_natural": lambda hand, dealer_natural: line(("JK" in hand) + dealer_natural),
    "by_size": lambda dealer: line(dealer.size),
    "beaten": lambda hand, dealer: line(len(hand.suits) * (dealer.total > hand.total)),
    "reds_in_a_loop": lambda dealer: line(sum(card.color == "red" for card in dealer)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OTHER_DEALS)
def test_prices_agree_with_the_engine_for_any_deal_with_jokers(name):
    game = OTHER_DEALS[name].with_rules(Deck("AH 6H 6H 6H " + "KS " * 6), house_rule("jokers-wild"))
    functions = dict(OF_ANY_HAND)
    if game.referee.upcard_count:
        functions["matches"] = lambda hand, upcards: line(hand[-3:].count(upcards[-1]))
    game = with_bets(game, **functions)
    solution = solve(game)
    for bet, chances in walked_chances(game, solution.cards).items():
        found = {line: figures.chance for line, figures in solution.side_bets[bet].lines.items()}
        assert found == pytest.approx({line: chances[line] for line in "123"}, abs=1e-12), bet


def test_a_joker_never_makes_a_pair():
    game = load("blackjack", decks=1, max_hands=1)
    game = game.with_rules(house_rule("jokers-wild", count=2), house_rule("perfect-pairs"))
    assert solve(game).side_bets["perfect-pairs"].hit_rate == pytest.approx(52 * 3 / (54 * 53))


def test_four_cards_of_a_whole_deck_are_too_many_to_price():
    prices = solve(with_bets(dealing("SSSSD"), mine=lambda hand: line(hand.soft))).side_bets
    with refused(UnsolvableError, "The side bet mine takes a hand of 4 cards, which can be ..."):
        prices["mine"]


def test_a_bet_on_five_cards_is_refused():
    game = OTHER_DEALS["four cards"].with_rules(Deck("AH 6H 6H 6H " + "KS " * 6))
    game = with_bets(game, mine=lambda hand, upcards: line(upcards[0] in hand))
    with refused(UnsolvableError, "The side bet mine turns on more than four of the cards ..."):
        solve(game).side_bets["mine"]


def test_a_spanish_deck_has_fewer_twenties():
    twenties = 72 * 71 + 2 * 24 * 24
    price = price_of(lambda hand: line(hand.total == 20), "spanish-21")
    assert price.hit_rate == pytest.approx(twenties / (288 * 287))


def test_two_upcards_count_in_order():
    def flush_and_ace(hand, upcards):
        is_flush = len({card.suit for card in (*hand, *upcards)}) == 1
        return line(is_flush and upcards[1].value == 1)

    flush = math.prod((13 - dealt) / (52 - dealt) for dealt in range(1, 4))
    price = price_of(flush_and_ace, "double-exposure", decks=1)
    assert price.hit_rate == pytest.approx(flush / 13)


def test_a_bet_is_not_asked_until_its_price_is():
    solution = solve(with_bets(load("blackjack"), broken=lambda hand: 1 / 0))
    assert "broken" in solution.side_bets
    with refused(PluginError, "The side bet broken(...) raised ZeroDivisionError..."):
        solution.side_bets["broken"]


def test_a_line_may_be_missing_only_if_the_shoe_cannot_deal_it():
    def twins(hand, upcards):
        return "twins" if upcards[0] in hand else line(hand.same_rank)

    assert price_of(twins, decks=1).hit_rate == pytest.approx(3 / 51)
    with refused(PluginError, "...answered 'twins', which is not in its pay table..."):
        price_of(twins, decks=2)


def test_a_fault_is_not_hidden_by_an_example_that_cannot_be_dealt():
    def two_aces(hand):
        return "aces" if hand.values == (1, 1) else None

    with refused(PluginError, "...answered 'aces', which is not in its pay table..."):
        price_of(two_aces, decks=1)


@pytest.mark.slow
def test_a_loop_over_the_dealers_cards_has_the_chances_that_the_engine_deals():
    functions = {
        "suits": lambda dealer: line(len(dealer.suits)),
        "last": lambda dealer: line(dealer.cards[-1].value == 6),
        "king": lambda dealer: line("K" in dealer),
        "pair": lambda dealer: line(dealer.same_rank),
        "matches": lambda hand, dealer: line(sum(card.suit == hand[0].suit for card in dealer)),
        "rare": lambda hand, upcards, dealer: line(
            [card.value for card in dealer] == [6, 6, 10]
            and hand.total == 20
            and upcards[0].suit == "H"
        ),
    }
    game = load("blackjack", decks=1, max_hands=1)
    game = with_bets(game.with_rules(Deck("AH 6H 6H 6S 6D " + "KS QH " * 4)), **functions)
    solution = solve(game)
    for bet, chances in walked_chances(game, solution.cards).items():
        found = {line: figures.chance for line, figures in solution.side_bets[bet].lines.items()}
        assert found == pytest.approx({line: chances[line] for line in "123"}, abs=1e-12), bet


@pytest.mark.slow
def test_a_loop_beside_the_seats_values_gives_the_price_of_the_same_bet_by_values():
    def looping(hand, dealer):
        return line(sum(card.value in hand.values for card in dealer))

    def by_values(hand, dealer):
        return line(sum(value in hand.values for value in dealer.values))

    prices = solve(with_bets(load("blackjack"), looping=looping, by_values=by_values)).side_bets
    assert prices["looping"].house_edge == pytest.approx(prices["by_values"].house_edge, abs=1e-14)


def test_a_bet_that_cannot_be_proved_is_refused_by_name():
    def mine(dealer):
        return line(hash(dealer.cards) % 2)

    with refused(UnsolvableError, "The side bet mine (test_side_bets.py, line ...) reads more..."):
        price_of(mine)


def test_too_many_cases_are_refused():
    def everything(hand, upcards, dealer):
        return line(hash((*hand, upcards[0].rank, dealer.values)) % 2)

    with refused(UnsolvableError, "The side bet mine tells more than 8,000,000 cases apart..."):
        price_of(everything)


def test_suits_that_a_bet_reads_are_never_guessed():
    game = load("blackjack").with_rules(house_rule("perfect-pairs"), house_rule("buster"))
    prices = pickle.loads(pickle.dumps(solve(game, dealt="5:4"))).side_bets
    assert prices["buster"] == solve(game, dealt="5S 5S 5S 5S").side_bets["buster"]
    with refused(InputError, "The side bet perfect-pairs reads the suit of each 5, so give it..."):
        prices["perfect-pairs"]
    no_fives = solve(game, dealt={5: 24}).side_bets["perfect-pairs"]
    assert no_fives.hit_rate == pytest.approx(23 / 287)


def test_an_unknown_side_bet():
    prices = solve(load("blackjack").with_rules(house_rule("buster"))).side_bets
    assert prices.get("bust") is None
    with refused(InputError, "blackjack has no side bet 'bust'. Did you mean 'buster'?..."):
        prices["bust"]


def test_the_docs_quote_the_example_as_it_is():
    root = Path(__file__).parents[2]
    page = (root / "docs" / "side-bets.md").read_text(encoding="utf-8")
    assert (root / "examples" / "royal_match.py").read_text() in page
