"""Short ways to script a round, write a plugin and run a command."""

import json
import re

import pytest
from click.testing import CliRunner

from cardrules import Table, hookimpl, load
from cardrules.cli import main


def table(game, cards, actions="", bets=(1,), **options):
    """A table after these cards and actions. `game` is a name or a Variant."""
    game = load(game) if isinstance(game, str) else game
    table = Table(game.with_options(**options) if options else game, seed=0, stack=cards)
    table.deal(*bets)
    for action in actions.split():
        table.act(action)
    return table


def play(game, cards, actions="", bets=(1,), **options):
    return table(game, cards, actions, bets, **options).round


def state(round):
    """The net of a finished round, or else its legal actions, as text."""
    return str(round.net) if round.over else " ".join(round.legal_actions)


def verdicts(round):
    return [f"{result.outcome} {result.reason} {result.net}" for result in round.results]


def rule(**hooks):
    """A plugin named Rule, with these functions as its hooks."""
    methods = {name: staticmethod(hookimpl(function)) for name, function in hooks.items()}
    return type("Rule", (), methods)()


def ruled(game, **hooks):
    return load(game).with_rules(rule(**hooks))


def refused(error, message):
    """As `pytest.raises`, for an error whose message is just this; `...` stands for any text."""
    pattern = ".*".join(map(re.escape, message.split("...")))
    return pytest.raises(error, match=rf"(?s)\A{pattern}\Z")


def run(command, typed=""):
    """The result of a `cardrules` command line, with this text typed at it."""
    return CliRunner().invoke(main, command, input=typed, catch_exceptions=False)


def run_json(command):
    result = run(f"{command} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
