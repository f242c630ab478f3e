"""Rounds that engines commonly get wrong. The file's `about` says where they come from."""

import json
from pathlib import Path

import pytest

from cardrules import load
from tests.core.support import play, state

CASES = json.loads(Path(__file__).with_name("rounds.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['game']}: {case['what']}")
def test_reference_round(case):
    game = load(case["game"], **case["options"])
    expected = case.get("net") or " ".join(case["legal_actions"])
    for variant in (game, game.uncached()):
        assert state(play(variant, case["cards"], case["actions"])) == expected
