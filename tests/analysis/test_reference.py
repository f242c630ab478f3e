"""The solver against published and independently enumerated figures. Each file names its source."""

import functools
import json
from pathlib import Path

import pytest

from cardrules import Action, house_rule, load, solve

EDGES = json.loads(Path(__file__).with_name("edges.json").read_text())
HANDS = json.loads(Path(__file__).with_name("hands.json").read_text())

HOUSE_RULES = {
    "the player's five unbusted cards are a trick, paid 1:1": (["charlie"], {}),
    "the dealer wins every tie": (["dealer-wins-ties"], {}),
    "a dealer's 22 pushes every live hand but a natural": (["dealer-22-pushes"], {}),
    "every tie pushes, pontoon against pontoon too": ([], {"ties": "push"}),
}

# Wizard of Odds' charts. d is double, or else stand.
BLACKJACK = """
hard 5-8   H H H H H H H H H H
hard 9     H D D D D H H H H H
hard 10    D D D D D D D D H H
hard 11    D D D D D D D D D H
hard 12    H H S S S H H H H H
hard 13-16 S S S S S H H H H H
hard 17-20 S S S S S S S S S S
soft 13-14 H H H D D H H H H H
soft 15-16 H H D D D H H H H H
soft 17    H D D D D H H H H H
soft 18    S d d d d S S H H H
soft 19-20 S S S S S S S S S S
pair 2-3   P P P P P P H H H H
pair 4     H H H P P H H H H H
pair 5     D D D D D D D D H H
pair 6     P P P P P H H H H H
pair 7     P P P P P P H H H H
pair 8     P P P P P P P P P P
pair 9     P P P P P S P P S S
pair T     S S S S S S S S S S
pair A     P P P P P P P P P P
"""
PONTOON_ONLINE = """
hard 4-5   H - -
hard 6-7   H H -
hard 8     H H D
hard 9     H D D
hard 10-11 D D D
hard 12-14 H H D
hard 15-16 S S D
hard 17    S S H
hard 18-20 S S S
hard 21    - S S
soft 13    H H -
soft 14-18 H H D
soft 19-20 S D D
soft 21    S D D
"""


@functools.cache
def solved(name, **options):
    return solve(load(name, **options))


def published(text):
    rows = {}
    for kind, totals, *cells in map(str.split, text.strip().splitlines()):
        first, _, last = totals.partition("-")
        for total in range(int(first), int(last) + 1) if last else [first]:
            rows[f"{kind} {total}"] = [cell.replace("d", "Ds") for cell in cells]
    return rows


def rows_of(chart):
    return {label: cells for section in chart.sections() for label, cells in section.rows}


@pytest.mark.parametrize("case", EDGES["cases"], ids=lambda c: f"{c['game']} {c['percent']}")
def test_house_edge(case):
    rules, options = HOUSE_RULES.get(case.get("house_rule"), ([], case.get("options")))
    game = load(case["game"], **options).with_rules(*map(house_rule, rules))
    assert 100 * solve(game).house_edge == pytest.approx(case["percent"], abs=1e-6)


def test_basic_chart_and_insurance():
    other, solution = EDGES["other"], solved("blackjack")
    basic = other["default_blackjack_basic_chart_percent"]
    assert 100 * solution.basic_house_edge == pytest.approx(basic, abs=1e-6)
    assert solution.insurance_edge == pytest.approx(1 - 3 * 96 / 311)
    assert solved("pontoon").insurance_edge is None


@pytest.mark.parametrize("case", HANDS["cases"], ids=lambda c: f"{c['hand']} v {c['up']}")
def test_values_of_actions(case):
    expected = {action: case[action] for action in ("hit", "stand", "double") if action in case}
    for most in (4, 3, 2) if "split_CDZ-_max4" in case else ():
        values = solved("blackjack", max_hands=most).values(case["hand"], case["up"])
        assert values[Action.SPLIT] == pytest.approx(case[f"split_CDZ-_max{most}"], abs=1e-9)
    values = solved("blackjack").values(case["hand"], case["up"])
    values.pop(Action.SPLIT, None)
    assert values == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("up", HANDS["dealer"])
def test_dealer_outcomes(up):
    assert solved("blackjack").dealer_outcomes(up) == pytest.approx(HANDS["dealer"][up], abs=1e-9)


def test_blackjack_chart():
    rows = rows_of(solved("blackjack").chart)
    assert rows.pop("hard 4") == ["H"] * 10
    assert rows == published(BLACKJACK)


def test_blackjack_chart_when_the_dealer_hits_soft_17():
    expected = published(BLACKJACK) | {"hard 4": ["H"] * 10}
    expected["hard 11"][9], expected["soft 18"][0], expected["soft 19"][4] = "D", "Ds", "Ds"
    assert rows_of(solved("blackjack", dealer_hits_soft_17=True).chart) == expected


def test_pontoon_online_chart():
    rows, expected = rows_of(solved("pontoon-online").chart), published(PONTOON_ONLINE)
    assert {label: rows[label] for label in expected} == expected
    assert [label for label, cells in rows.items() if "P" in cells] == ["pair 8", "pair A"]


def test_australian_pontoon_with_one_card_to_a_split_ace():
    assert 100 * solve(load("pontoon-australian")).house_edge == pytest.approx(0.326143, abs=1e-6)
