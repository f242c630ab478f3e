"""`cardrules rules`, and the flags that every command shares."""

import pytest

from cardrules import PluginError, games, house_rules, load
from cardrules._rulesheet import rule_sheet
from tests.core.support import run, run_json


def words(result):
    return " ".join(result.stdout.split())


def test_the_list_of_games_and_house_rules():
    data = run_json("rules")
    assert (data["games"], list(data["house_rules"])) == (games(), house_rules())
    assert data["house_rules"]["triple-seven"] == "A winning 7-7-7 pays 3:1."
    text = words(run("rules"))
    assert text.startswith(f"Games {' '.join(games())} House rules")
    assert "triple-seven A winning 7-7-7 pays 3:1." in text


def test_a_broken_house_rule_does_not_hide_the_rest(monkeypatch):
    def broken(name):
        raise PluginError(f"{name} is broken.")

    monkeypatch.setattr("cardrules.cli._rules.house_rule", broken)
    assert run_json("rules")["house_rules"]["charlie"] == "charlie is broken."


def test_a_games_sheet_and_options():
    data = run_json("rules pontoon --set 'decks = 2'")
    sheet = [(line["topic"], line["text"]) for line in data["rules"]]
    assert (data["game"], sheet) == ("pontoon", rule_sheet(load("pontoon", decks=2)))
    assert data["options"]["decks"] == {
        "value": "2",
        "accepts": "1-100",
        "help": "Decks in the shoe.",
    }


def test_set_reaches_an_added_rule():
    text = words(run("rules pontoon --set pays=9:2 --rule triple-seven"))
    assert "Stick Stop, and keep your hand. You need 15 or more" in text
    assert "Overriding that: A winning 7-7-7 pays 9:2." in text
    assert "pays=9:2 What a winning 7-7-7 pays. (odds: 3:2, 3/2, 1.5)" in text


def test_users_text_is_not_markup(tmp_path):
    (tmp_path / "v.toml").write_text('base = "pontoon"\nname = "[/red] :smile:"')
    (tmp_path / "p.py").write_text(
        '"""[/b] :cat:"""\nfrom cardrules import hookimpl\n@hookimpl\ndef loss(): ...'
    )
    text = words(run(f"rules {tmp_path}/v.toml --plugin {tmp_path}/p.py"))
    assert text.startswith("[/red] :smile: Aim")
    assert "Overriding that: [/b] :cat:" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("blakjack", "No game is named 'blakjack'. Did you mean 'blackjack'?"),
        ("pontoon --set deks=2", "pontoon has no option 'deks'. Did you mean 'decks'?"),
        ("pontoon --set decks", "--set has 'decks', but takes OPTION=VALUE, as decks=2."),
        ("pontoon --set decks=1000000000", "The option decks is '1000000000', but must be a whole"),
        ("pontoon --rule charly", "No house rule is named 'charly'. Did you mean 'charlie'?"),
        ("pontoon --plugin absent.py", "Cannot read absent.py: No such file"),
        ("absent.toml --json", "Cannot read absent.toml: No such file"),
        ("--set decks=2", "--set, --rule and --plugin change a game."),
    ],
)
def test_bad_input(arguments, message):
    result = run(f"rules {arguments}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"Error: {message}")


def test_an_unknown_command():
    result = run("paly")
    assert result.exit_code == 2
    assert "No command is named 'paly'. Did you mean 'play'?" in result.stderr
