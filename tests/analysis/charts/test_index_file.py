"""The file of index plays, and how a play combines with a chart.

illustrious_18.csv holds the plays of Schlesinger's Blackjack Attack (third edition), as Eric Farmer
lists them, less insurance.
"""

import pickle
from fractions import Fraction
from types import SimpleNamespace

import pytest

from cardrules import Action, Count, Hand, InputError, load, read_chart, simulate
from cardrules._strategy.by_count import StrategyAtCount
from cardrules._strategy.charts.index_file import indices_to_csv, read_indices
from cardrules._strategy.reading import read_strategy
from tests.analysis.charts.support import HERE, solved
from tests.core.support import rule

CLEAN = (HERE / "illustrious_18.csv").read_text()
HEADER = CLEAN.splitlines()[0]
ILLUSTRIOUS = read_indices(HERE / "illustrious_18.csv")


def at_count(chart, indices, count):
    return StrategyAtCount(read_strategy(chart), indices, count)


def test_the_file_is_written_as_it_was_read():
    assert len(ILLUSTRIOUS.plays) == 17
    assert indices_to_csv(ILLUSTRIOUS) == CLEAN
    assert pickle.loads(pickle.dumps(ILLUSTRIOUS)) == ILLUSTRIOUS


@pytest.mark.parametrize(
    "form",
    [
        lambda text: ("Hi-Lo\n\n" + text.replace(",", ";") + "From a book").encode("utf-16"),
        lambda text: text.replace("hard ", "").replace("pair T", "10,10").replace(",A,", ",11,"),
        lambda text: text.replace("stand", "S").replace("hit", "H").replace(",4,d", ",+4,d"),
        lambda text: text.replace(HEADER, "Hand,Dealer,Index,At or above,Below,Notes"),
        lambda text: text.replace(",-1,", ",\u22121,").upper(),
    ],
)
def test_a_form_reads_as_the_clean_file_does(file_of, form):
    assert read_indices(file_of(form(CLEAN))) == ILLUSTRIOUS


def test_insurance_fractions_and_games_with_no_upcard(file_of):
    text = f"{HEADER}\ninsurance,A,3,insure,decline\nhard 11 (3 cards),,1.5,double least,hit\n"
    indices = read_indices(file_of(text))
    assert (indices.insure_at, indices.plays[0].index) == (3, Fraction(3, 2))
    assert indices_to_csv(indices) == text


@pytest.mark.parametrize(
    ("cards", "legal", "count", "action"),
    [
        ("T 6", "hit stand", 0, "stand"),
        ("T 6", "hit stand", -1, "hit"),
        ("T 4 2", "hit stand", 0, "stand"),
        ("T 6", "hit stand surrender", 9, "surrender"),
        ("T 4", "hit stand", 9, "hit"),
        ("8 8", "hit stand split", 9, "split"),
        ("8 8", "hit stand", 9, "stand"),
        ("6 4", "hit stand double", 4, "double"),
        ("5 5", "hit stand double split", 4, "double"),
        ("5 5", "hit stand double split", 3, "hit"),
        ("2 4 4", "hit stand", 4, "hit"),
        ("T 5", "hit stand surrender", -1, "hit"),
        ("T 5", "hit stand surrender", 4, "surrender"),
        ("T 2 3", "hit stand", 4, "stand"),
    ],
)
def test_a_play_against_a_ten(file_of, cards, legal, count, action):
    chart = read_chart(HERE / "published" / "rh_without_surrender.csv")
    indices = read_indices(file_of(CLEAN + "hard 15,T,0,surrender,hit\n"))
    legal = [Action(word) for word in legal.split()]
    round = SimpleNamespace(
        hand=Hand(cards), upcards=Hand("K").cards, legal_actions=legal, game=None
    )
    assert at_count(chart, indices, count).move(round).action == action


def test_a_play_is_worth_what_the_same_edit_to_the_chart_is(file_of):
    solution = solved()
    indices = read_indices(file_of(f"{HEADER}\nhard 16,T,0,stand,hit"))
    chart = (HERE / "released" / "blackjack.csv").read_text()
    edited = file_of(chart.replace("hard 16,S,S,S,S,S,H,H,H,H", "hard 16,S,S,S,S,S,H,H,H,S"))
    assert solution.edge_of(at_count(solution.chart, indices, 0)) == solution.edge_of(edited)
    assert solution.edge_of(at_count(solution.chart, indices, -1)) == solution.basic_house_edge


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("firm 16,T,0,stand,hit", "line 19 starts with 'firm 16', which names no hands"),
        ("10-Oct,4,6,split,stand", "turned into a date"),
        ("hard 14,Tne,0,stand,hit", "the up-card 'Tne'"),
        ("hard 14,T,high,stand,hit", "the index 'high', which must be a count"),
        ("hard 14,T,0,X,hit", "hard 14 against T, is 'X', which is no code"),
        ("hard 14,T,0,stand", "is '', which is no code"),
        ("hard 14,T,0,Ds,hit", "must be one action"),
        ("hard 14,T,0,stand,hit,hit", "a column with no heading"),
        ("hard 16,T,1,stand,hit", "a second play between stand and hit for hard 16 against T"),
        ("insurance,A,3,decline,insure", "must be written as: insurance,A,3,insure,decline"),
        ("hard 14,T,0,split,hit", "says split, but blackjack never allows a split there"),
        ("hard 14,16,0,stand,hit", "does not fit blackjack, whose dealer never shows 16"),
    ],
)
def test_a_refusal_names_its_cause(file_of, line, message):
    with pytest.raises(InputError, match=message):
        solved().edge_of(at_count(solved().chart, read_indices(file_of(CLEAN + line)), 0))


@pytest.mark.parametrize(
    ("hand", "message"),
    [
        ("soft 8", "no soft total is under 12"),
        ("hard 3", "hard 3 against 6 does not fit blackjack, where no hard total is under 4"),
        ("hard 3 or less", "no hard total is under 4"),
        ("P11", "counts 11"),
        ("pair 20", "counts 20"),
        ("hard 25", "hard 25 against 6 does not fit blackjack, where a total over 21 is bust"),
        ("soft 22", "over 21 is bust"),
        ("hard 22+", "over 21 is bust"),
    ],
)
def test_a_play_for_a_hand_that_cannot_be_is_refused(file_of, hand, message):
    count = Count("hi-lo", indices=file_of(f"{CLEAN}{hand},6,1,stand,hit"))
    with pytest.raises(InputError, match=message):
        simulate(load("blackjack"), 1, count=count)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "target"),
    [
        ("hard 17+", 21),
        ("soft 19+", 21),
        ("hard 8 or less", 21),
        ("soft 15 or less", 21),
        ("hard 4", 21),
        ("hard 24", 25),
        ("hard 3", 12),
    ],
)
def test_a_play_that_reaches_a_live_total_is_accepted(file_of, hand, target):
    game = load("blackjack", max_hands=1).with_rules(rule(target=lambda: target))
    count = Count("hi-lo", indices=file_of(f"{HEADER}\n{hand},6,0,stand,stand"))
    result = simulate(game, 1, count=count)
    assert (result.rounds, result.notes) == (1, ())


@pytest.mark.parametrize(
    ("hand", "named"),
    [
        ("hard 21", "hard 21"),
        ("hard 5 (3+ cards)", "hard 5 (3 cards)"),
        ("doubled hard 12-16", "doubled hard 12"),
        ("early hard 16", "early hard 16"),
    ],
)
def test_a_play_for_a_decision_that_the_game_lacks_is_noted(file_of, hand, named):
    count = Count("hi-lo", indices=file_of(f"{CLEAN}{hand},6,1,stand,hit"))
    assert simulate(load("blackjack", max_hands=2), 1, count=count).notes == (
        f"Some index plays had no effect: blackjack has no decision for {named} against 6.",
    )


def test_insurance_may_be_declined_in_words(file_of):
    assert read_indices(file_of(f"{HEADER}\nInsurance,,+3,take,don't take")).insure_at == 3


def test_a_chart_is_no_index_file():
    with pytest.raises(InputError, match="no line has the headings hand, upcard, index"):
        read_indices(HERE / "released" / "blackjack.csv")


@pytest.mark.parametrize(
    "line",
    [
        '"hard 14,T,0,stand,hit"',
        "hard 14;T;0;stand;hit",
        "hard 14\tT\t0\tstand\thit",
        "hard 14 T 0 stand hit",
        ",14|10|+3|S|H",
        "hard 14",
        "14v10 +3",
        "A8 vs 6: +1",
        "Stand on 14 against a ten from 3",
        "insurance;A;3;insure;decline",
        "Take insurance at +3",
    ],
)
def test_a_play_in_one_cell_is_no_note(file_of, line):
    with pytest.raises(InputError, match="line 19 looks like a play, but is all in one cell"):
        read_indices(file_of(CLEAN + line))


@pytest.mark.parametrize(
    "note",
    [
        "Illustrious 18",
        "Fab 4 surrender",
        "6 decks",
        "Doubles",
        "Insurance",
        "Blackjack Attack (2005)",
    ],
)
def test_a_note_is_passed_over(file_of, note):
    text = CLEAN.replace("hard ", "").replace("\n", f"\n{note}\n", 1)
    assert read_indices(file_of(f"6 decks, S17, double after split\n{text}")) == ILLUSTRIOUS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"14,T,3,stand,hit\n{CLEAN}", "line 1 looks like a play, but is above the headings"),
        (f"{CLEAN}Soft totals\n19,6,1,double,stand", "line 20 has the bare number '19'"),
        (f"{HEADER},type\n19,6,1,double,stand,soft", "line 2 has the bare number '19'"),
        (f"{HEADER},index\n16,T,0,stand,hit,4", "line 1 has two columns for index"),
    ],
)
def test_what_may_change_a_play_is_not_passed_over(file_of, text, message):
    with pytest.raises(InputError, match=message):
        read_indices(file_of(text))


def test_a_line_with_another_delimiter_is_named(file_of):
    with pytest.raises(InputError, match="line 3 separates its cells differently from the head"):
        read_indices(file_of(f"{HEADER}\nhard 12,2,3,stand,hit\nhard 16;T;0;stand;hit"))
