"""A plugin's plain parameters: how a command reads them, and how a result records them."""

import pytest

from cardrules import load, load_plugin, solve
from cardrules._provenance import provenance
from tests.core.support import run, run_json

SOURCE = """
from fractions import Fraction
from typing import Any, Optional
from cardrules import Outcome, hookimpl

class Ties:
    def __init__(self, {parameter}):
        self.total = total

    @hookimpl
    def resolve_tie(self, hand):
        return Outcome.LOSE if hand.total == self.total else None
"""


@pytest.fixture
def ties(tmp_path):
    def write(parameter):
        (tmp_path / "ties.py").write_text(SOURCE.format(parameter=parameter))
        return f"{tmp_path / 'ties.py'}:Ties"

    return write


@pytest.mark.parametrize("value", ["17", "3:2", "true"])
@pytest.mark.parametrize("parameter", ["total", "total=None", "total: Any", "total: int | str"])
def test_a_value_that_may_not_be_text_is_refused(ties, parameter, value):
    result = run(["rules", "blackjack", "--plugin", f"{ties(parameter)},total={value}"])
    assert result.exit_code == 2
    assert "or `total: str`" in result.stderr


@pytest.mark.parametrize(
    ("parameter", "typed", "value"),
    [
        ("total: int", "17", 17),
        ("total=20", "17", 17),
        ("total: int | None = None", "17", 17),
        ("total: 'Optional[int]' = None", "17", 17),
        ("total: Optional[float] = None", "1.5", 1.5),
        ("total: int | Fraction", "3:2", "3/2"),
        ("total: bool | None", "false", False),
        ("total: str", "7", "7"),
        ("total='K'", "7", "7"),
        ("total", "K", "K"),
    ],
)
def test_a_value_is_read_as_declared_and_recorded(ties, parameter, typed, value):
    about = run_json(f"rules blackjack --plugin '{ties(parameter)},total={typed}'")
    assert about["parameters"] == {"Ties.total": value}


def test_text_given_in_python_stays_text(ties):
    assert load_plugin(ties("total"), total="7").total == "7"


def test_a_record_has_a_column_for_each_parameter(ties):
    game = load("blackjack", max_hands=1).with_rules(load_plugin(ties("total"), total=17))
    assert solve(game).to_record()["Ties.total"] == 17
    twice = game.with_rules(load_plugin(ties("total"), total=[18]))
    assert provenance(twice)["parameters"] == {"Ties #1.total": 17, "Ties #2.total": ["18"]}
