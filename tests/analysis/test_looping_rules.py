"""Rules that loop over cards, on real shoes: they are proved, or refused by name."""

import linecache
import random
import re
from itertools import pairwise

import pytest

from cardrules import (
    Action,
    PluginError,
    SideBet,
    UnsolvableError,
    Variant,
    hookimpl,
    load,
    load_plugin,
    simulate,
    solve,
)
from tests.analysis.looping_rules import JACKPOTS, flush, pays, pays_on_dealers
from tests.analysis.support import Deck
from tests.analysis.test_agreement import assert_agreement, following_features
from tests.core.support import refused, rule
from tests.proving.support import function_from

BLACKJACK = load("blackjack")
PONTOON = load("pontoon")
QUICK = ["black aces, red eights", "red Charlie", "one order of six", "dealer's red sixes"]
SLOW = [pytest.param(name, marks=pytest.mark.slow) for name in JACKPOTS if name not in QUICK]


def edge(game, *plugins):
    return solve(game.with_rules(*plugins)).house_edge


def same(figure):
    return pytest.approx(figure, abs=1e-12)


def three_red(hand):
    return sum(card.color == "red" for card in hand) == 3


@pytest.mark.parametrize("name", [*QUICK, *SLOW])
def test_a_jackpot_has_its_known_edge_and_runs_on_the_kernel(name):
    plugin, percent = JACKPOTS[name]
    game = BLACKJACK.with_rules(plugin)
    solution = solve(game)
    assert 100 * solution.house_edge == pytest.approx(percent, abs=1e-4)
    assert simulate(game, 1000, seed=1, tables=solution.tables).slow_because is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["four hearts", "dealer busts in one colour", "straight"])
def test_the_kernel_plays_a_proved_rule_to_its_edge(name):
    game = load("blackjack", penetration=0).with_rules(JACKPOTS[name][0])
    solution = solve(game)
    played = simulate(game, 2 * 10**8, strategy="best", seed=1, tables=solution.tables)
    assert abs(played.house_edge - solution.house_edge) < 4 * played.standard_error


def test_a_loop_gives_the_figure_of_the_same_rule_by_values():
    looping = pays(2, lambda hand: hand.total == 21 and sum(c.value == 7 for c in hand) == 3)
    by_values = pays(2, lambda hand: hand.values == (7, 7, 7))
    assert edge(BLACKJACK, looping) == same(edge(BLACKJACK, by_values))


@pytest.mark.slow
def test_the_usual_total_written_as_a_loop_gives_the_usual_edge():
    def total(hand):
        hard = sum(card.value for card in hand)
        return hard + 10 if hard <= 11 and any(card.rank == "A" for card in hand) else hard

    assert edge(BLACKJACK, rule(hand_total=total)) == same(edge(BLACKJACK))


def test_a_rule_is_proved_however_it_is_given():
    class Method:
        color = "red"

        def matches(self, card):
            return card.color == self.color

        @hookimpl
        def payout(self, hand):
            return 5 if len([card for card in hand if self.matches(card)]) == 3 else None

    class Wrapper:
        @hookimpl(wrapper=True)
        def payout(self, hand):
            usual = yield
            return 5 if three_red(hand) else usual

    cell = function_from("def rule(hand): return sum(c.suit in 'HD' for c in hand) == 3")
    no_source = eval("lambda hand: hand.count(color='red') == 3")
    expected = edge(PONTOON, pays(5, three_red))
    assert expected < edge(PONTOON) - 0.01
    for plugin in (Method(), Wrapper(), pays(5, cell), pays(5, no_source)):
        assert edge(PONTOON, plugin) == same(expected)


def test_a_rule_that_reads_no_suit_needs_no_source():
    source = "lambda hand: sorted(c.value for c in hand)[:3] == [c.value for c in hand][:3]"
    cell = function_from(f"rule = {source}")
    assert edge(PONTOON, pays(3, eval(source))) == same(edge(PONTOON, pays(3, cell)))


def test_a_file_that_was_edited_after_it_ran_is_not_taken_for_the_rule(tmp_path):
    file = tmp_path / "red.py"
    source = (
        "from cardrules import hookimpl\n@hookimpl\ndef payout(hand):\n"
        "    return 5 if sum(c.suit == 'H' for c in hand) >= 4 else None\n"
    )
    file.write_text(source)
    plugin = load_plugin(file)
    file.write_text(source.replace(">= 4", ">= 19"))
    linecache.checkcache(str(file))
    with pytest.raises(UnsolvableError, match=r"red\.payout"):
        edge(BLACKJACK, plugin)


def test_two_looping_plugins_give_the_edge_of_one_that_joins_them():
    def has_two_hearts(hand):
        return hand.count(suit="H") == 2

    def is_rising(hand):
        return [card.value for card in hand] == sorted(card.value for card in hand)

    joined = rule(payout=lambda hand: 4 if is_rising(hand) else 3 if has_two_hearts(hand) else None)
    game = load("pontoon", max_hands=2)
    assert edge(game, pays(3, has_two_hearts), pays(4, is_rising)) == same(edge(game, joined))


def test_a_looping_hook_may_be_the_only_one_that_answers():
    def hits(self, dealer):
        return sum(card.value for card in dealer) < 15

    basics, blackjack = BLACKJACK.plugins
    changed = [
        type(type(each).__name__, (type(each),), {"dealer_hits": hookimpl(hits)})
        for each in (basics, blackjack)
    ]
    by_total = rule(dealer_hits=lambda dealer: dealer.hard_total < 15)
    plugins = [object.__new__(kind) for kind in changed]
    for plugin, original in zip(plugins, (basics, blackjack), strict=True):
        for field in original.__attrs_attrs__:
            object.__setattr__(plugin, field.name, getattr(original, field.name))
    assert edge(Variant("own", *plugins)) == same(edge(BLACKJACK, by_total))


SMALL_DECK = Deck("6S 6S 6H 6D 5H " + "KS " * 6 + "QH " * 4)
TINY_RULES = {
    "two hearts": pays(3, lambda hand: hand.count(suit="H") >= 2),
    "a pair in a row": pays(3, lambda h: any(a == b for a, b in pairwise(h))),
    "a red card ends the hand": rule(ends_hand=lambda hand: "red" in hand.colors or None),
    "a flush may not hit": rule(forbids=lambda action, hand: action is Action.HIT and flush(hand)),
    "red cards count one more": rule(
        hand_total=lambda hand: (
            None if hand.is_dealer else hand.hard_total + hand.count(color="red")
        )
    ),
    "a doubled flush": pays(4, lambda hand: flush(hand) and hand.doubled),
    "a flush that beats 18": rule(
        payout=lambda hand, dealer: 4 if flush(hand) and dealer.total == 18 else None
    ),
    "a bust flush pushes": rule(bust_loss=lambda hand: 0 if flush(hand) else None),
    "the dealer's two spades": pays_on_dealers(3, lambda dealer: dealer.count(suit="S") == 2),
    "the dealer stops on a heart": rule(
        dealer_hits=lambda dealer: False if "H" in dealer.suits else None
    ),
    "the dealer's queen after a king": pays_on_dealers(
        3, lambda dealer: "KQ" in "".join(card.rank for card in dealer)
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TINY_RULES)
@pytest.mark.parametrize("hands", [1, 2])
def test_a_proved_rule_has_the_edge_that_the_engine_plays_to(name, hands):
    game = load("blackjack", decks=1, max_hands=hands).with_rules(TINY_RULES[name], SMALL_DECK)
    with following_features(only=True):
        assert_agreement(game)


@pytest.mark.slow
def test_rules_on_the_players_suits_and_the_dealers_ranks_go_together():
    names = ["two hearts", "the dealer's queen after a king"]
    deck = Deck("6S 6H 6D " + "KS KH QS QH " * 3)
    game = load("blackjack", decks=1, max_hands=1).with_rules(*map(TINY_RULES.get, names), deck)
    with following_features(only=True):
        assert_agreement(game)


def test_a_strategy_that_loops_is_proved():
    def by_loop(hand, upcards):
        is_bold = [card.value for card in hand].count(2) > 1 and hand.total < 19
        return Action.HIT if is_bold or hand.total < 16 else Action.STAND, Action.STAND

    def by_values(hand, upcards):
        is_bold = hand.values.count(2) > 1 and hand.total < 19
        return Action.HIT if is_bold or hand.total < 16 else Action.STAND, Action.STAND

    solution = solve(BLACKJACK)
    assert solution.edge_of(by_loop) == same(solution.edge_of(by_values))


def test_a_strategy_on_suits_is_worth_the_same_in_either_colour():
    def bold_in(color):
        def strategy(hand, upcards):
            limit = 19 if all(card.color == color for card in hand) else 16
            return Action.HIT if hand.total < limit else Action.STAND, Action.STAND

        return strategy

    solution = solve(PONTOON)
    red, black, neither = (solution.edge_of(bold_in(each)) for each in ("red", "black", None))
    assert red == same(black)
    assert abs(red - neither) > 1e-3


def dealer_busts_in_three(dealer):
    if not dealer.bust or dealer.size != 3:
        return None
    if dealer.count(rank=8) == 3 and len(dealer.colors) == 1:
        return "suit" if flush(dealer) else "colour"
    return f"on {dealer.cards[-1].value}"


BUST_ODDS = {"suit": 200, "colour": 50, "on 6": 15, "on 7": 10, "on 8": 8, "on 9": 6, "on 10": 3}
BUST_BET = rule(side_bets=lambda: [SideBet("bust", dealer_busts_in_three, BUST_ODDS)])


@pytest.mark.parametrize("name", ["blackjack", "spanish-21"])
def test_a_side_bet_on_the_dealers_suits_and_order_is_priced(name):
    price = solve(load(name).with_rules(BUST_BET)).side_bets["bust"]
    cards = len(load(name).cards)
    assert price.lines["suit"].chance == same(24 * 5 * 4 / (cards * (cards - 1) * (cards - 2)))
    if name == "blackjack":
        assert 100 * price.house_edge == pytest.approx(1.954792, abs=1e-6)


@pytest.mark.slow
def test_such_a_side_bet_runs_on_the_kernel():
    game = load("blackjack", penetration=0).with_rules(BUST_BET)
    solution = solve(game)
    result = simulate(game, 10**8, seed=1, side_bets={"bust": 1}, tables=solution.tables)
    played = result.side_bets["bust"]
    assert result.slow_because is None
    assert (
        abs(played.house_edge - solution.side_bets["bust"].house_edge) < 4 * played.standard_error
    )


def test_a_crash_on_one_rare_hand_is_the_plugins_fault():
    def payout(hand):
        return 1 // (sorted(map(str, hand)) != ["2H", "3S", "4D", "5C"]) and None

    with refused(PluginError, "Rule.payout(hand=Hand('...')) raised ZeroDivisionError..."):
        edge(BLACKJACK, rule(payout=payout))


def test_a_loop_that_is_not_pure_has_no_figure():
    chance = random.Random(0).random
    with pytest.raises(UnsolvableError, match=r"payout"):
        edge(PONTOON, pays(2, lambda hand: sum(c.value for c in hand) * chance() > 15))


def test_a_refusal_names_the_plugin_the_line_and_a_way_that_is_proved():
    def payout(hand):
        is_low = sum(card.value for card in hand) < 20
        by_suit = {}
        for card in hand:
            by_suit.setdefault(card.suit, []).append(card)
        return 2 if is_low and len(by_suit) == 3 else None

    line = payout.__code__.co_firstlineno + 4
    start = re.escape(f"Rule.payout (test_looping_rules.py, line {line}) reads more of the order")
    with pytest.raises(UnsolvableError, match=rf"^{start}.*hand\.count\(.*hand\.colors"):
        edge(BLACKJACK, rule(payout=payout))


def test_a_refusal_names_the_syntax_that_cannot_be_followed():
    def payout(hand):
        try:
            return 2 if sum(card.suit == "H" for card in hand) >= 4 else None
        except TypeError:
            return None

    line = payout.__code__.co_firstlineno + 1
    with refused(UnsolvableError, f"...can be proved, since payout has `try` on line {line}. ..."):
        edge(BLACKJACK, rule(payout=payout))


@pytest.mark.slow
def test_a_proof_that_is_too_large_to_carry_is_refused_with_its_line():
    def payout(hand):
        return 2 if any(a == b for a, b in pairwise(hand)) else None

    line = payout.__code__.co_firstlineno + 1
    with refused(UnsolvableError, f"...Rule.payout (test_looping_rules.py, line {line}) takes..."):
        edge(BLACKJACK, rule(payout=payout))
