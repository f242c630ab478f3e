import json
import shlex

from click.testing import CliRunner

from cardrules import hookimpl
from cardrules.cli import main


def rule(**hooks):
    """A plugin named Rule, with these functions as its hooks."""
    methods = {name: staticmethod(hookimpl(function)) for name, function in hooks.items()}
    return type("Rule", (), methods)()


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def check(*words):
    """The exit status and the JSON of `cardrules check`."""
    result = run("check", *words, "--json")
    return result.exit_code, json.loads(result.stdout)


def run_line(line, *more):
    program, *words = shlex.split(line)
    assert program == "cardrules"
    return run(*words, *more)


def played(line):
    """The round that a `cardrules play` line plays, as JSON."""
    result = run_line(line, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
