"""The docs' examples run, and their references are complete."""

import doctest
import inspect
import re
import runpy
from pathlib import Path

import click
import pytest

import cardrules
from cardrules import errors, games, house_rule, house_rules, load
from cardrules.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "path", [p for p in PAGES if ">>>" in p.read_text(encoding="utf-8")], ids=lambda p: p.name
)
def test_examples_run(path, tmp_path, monkeypatch):
    # In a scratch folder, so that a page may write files, and read the examples too.
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^ *```.*$", "", path.read_text(encoding="utf-8"))
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "page"}, path.name, str(path), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test).failed == 0


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda path: path.name)
def test_links_lead_to_files(path):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda path: path.name)
def test_links_lead_to_headings(path):
    def anchors(file):
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w/.-]*)#([^)]+)\)", path.read_text(encoding="utf-8"))
    assert [
        link for link in links if link[1] not in anchors(path.parent / (link[0] or path.name))
    ] == []


def missing(names, text):
    return [name for name in names if f"`{name}" not in text]


def test_every_game_option_and_house_rule_is_documented():
    stacked = load("blackjack").with_rules(*map(house_rule, house_rules()))
    options = [option for game in (*map(load, games()), stacked) for option in game.options]
    assert missing([*games(), *house_rules(), *options], page("games.md")) == []


def test_every_error_and_event_has_a_docstring():
    kinds = [kind for name, kind in vars(errors).items() if name.endswith("Error")]
    kinds += cardrules.events.Event.__args__
    assert [kind for kind in kinds if not kind.__doc__] == []


def test_every_reason_has_a_docstring():
    source = inspect.getsource(cardrules.Reason)
    documented = re.findall(r'(?m)^    (\w+) = .*\n    """', source)
    assert documented == [reason.name for reason in cardrules.Reason]


def test_every_name_of_the_core_is_in_the_reference():
    text = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/reference/*.md"))
    listed = re.findall(r"(?m)^\.\. [\w:]+:: (?:[\w.]+\.)?(\w+)", text)
    assert set(cardrules.__all__) - set(listed) == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_its_name_and_help_for_every_flag(name):
    command = main.get_command(None, name)
    flags = [each for each in command.params if isinstance(each, click.Option)]
    assert command.name == name
    assert [flag.name for flag in flags if not flag.help] == []


@pytest.mark.slow
def test_the_page_of_edges_is_current():
    assert page("edges.md") == runpy.run_path(str(ROOT / "docs" / "make_edges.py"))["page"]()


@pytest.mark.parametrize(
    "example", ["club.toml", "cookbook.py", "low_ties.py", "twin-aces/twin_aces.py"]
)
def test_the_tutorial_quotes_the_examples_as_they_are(example):
    source = (ROOT / "examples" / example).read_text()
    assert source in page("tutorial.md")
