"""Without tables, a chart or an index play is refused just as the kernel refuses it."""

import attrs
import pytest

from cardrules import Action, Count, InputError, load, solve
from cardrules._strategy.charts.cells import Row
from cardrules._strategy.charts.indices import IndexPlay, Indices
from cardrules._strategy.checks import check_plays
from cardrules._strategy.move import LETTERS
from cardrules._strategy.reading import read_strategy
from cardrules.simulation._compiler import compile_game
from tests.core.support import rule

HARD_16 = Row("", "hard", 16)


def edited(game, codes):
    chart = solve(game).chart
    return attrs.evolve(chart, codes={**chart.codes, **codes})


def assert_both_refuse(game, chart, count, words):
    with pytest.raises(InputError, match=words) as by_kernel:
        compile_game(game, read_strategy(chart), count)
    with pytest.raises(InputError) as by_engine:
        check_plays(game, read_strategy(chart), count and count.indices)
    assert str(by_engine.value) == str(by_kernel.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "codes", "words"),
    [
        ("blackjack", {(HARD_16, "T"): "R", (HARD_16, "9"): "R"}, "R for hard 16 against 9"),
        ("european", {(Row("", "soft", 17), "6"): "D"}, "never allows a double"),
        ("pontoon", {(Row("", "hard", 12, 3), ""): "S"}, "never allows a stand"),
    ],
)
def test_an_illegal_cell(name, codes, words):
    game = load(name)
    assert_both_refuse(game, edited(game, codes), None, words)


@pytest.mark.parametrize(
    ("row", "column", "letter", "words"),
    [
        (HARD_16, "T", "R", "never allows a surrender"),
        (Row("early", "hard", 16), "A", "S", "never allows a stand"),
        (HARD_16, "", "S", "shows a card"),
    ],
)
def test_an_illegal_index_play(row, column, letter, words):
    game = load("blackjack", max_hands=1, surrender="early" if row.section else "none")
    play = IndexPlay(row, column, 0, LETTERS[letter], LETTERS["H"])
    assert_both_refuse(game, solve(game).chart, Count(indices=Indices([play])), words)


def test_a_move_that_only_some_suits_allow_is_refused_only_where_it_is_never_legal():
    def allows(action, hand):
        if action is Action.SURRENDER and hand.size == 3 and hand.total == 16:
            return [card.suit for card in hand.cards] == ["H", "C", "D"]
        return None

    plain = load("blackjack", max_hands=1)
    game = plain.with_rules(rule(allows=allows))
    check_plays(game, read_strategy(edited(plain, {(HARD_16, "T"): "R"})), None)
    with pytest.raises(InputError, match="never allows a surrender"):
        check_plays(game, read_strategy(edited(plain, {(Row("", "hard", 15), "T"): "R"})), None)
