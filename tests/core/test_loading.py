"""Games by name, options, and variant files."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import attrs
import pytest

import cardrules
from cardrules import (
    InputError,
    MissingExtraError,
    PluginError,
    errors,
    games,
    hookimpl,
    house_rule,
    load,
    load_plugin,
    options,
)
from cardrules import _registry as registry
from tests.core.support import play, refused


def test_the_shipped_games():
    shipped = "blackjack double-exposure european free-bet pontoon pontoon-online spanish-21"
    assert set(shipped.split()) <= set(games())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (
            "pontoom",
            "No game is named 'pontoom'. Did you mean 'pontoon'? Choose from: blackjack...",
        ),
        ("PONTOON", "No game is named 'PONTOON'. Did you mean 'pontoon'? ..."),
        ("xyz", "No game is named 'xyz'. Choose from: blackjack, ..."),
        (["a"], "No game is named ['a']. Choose from: blackjack, ..."),
        ("absent.TOML", "Cannot read absent.TOML: No such file or directory."),
    ],
)
def test_an_unknown_game(name, message):
    with refused(InputError, message):
        load(name)


WHOLE = "but must be a whole number from"


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("decks", 0, f"is 0, {WHOLE} 1 to 100."),
        ("decks", 101, f"is 101, {WHOLE} 1 to 100."),
        ("decks", 10**9, f"is 1000000000, {WHOLE} 1 to 100."),
        ("decks", "2.5", f"is '2.5', {WHOLE} 1 to 100."),
        ("decks", True, f"is True, {WHOLE} 1 to 100."),
        ("natural_pays", "1e999999999", "is '1e999999999', but must be odds such as ..."),
        ("natural_pays", "3:0", "is '3:0', but must be odds such as ..."),
        ("natural_pays", "0:1", "is '0:1', but must be odds ... more than zero ..."),
        ("natural_pays", 10**6 + 1, "is 1000001, but must be odds ... at most 1,000,000:1."),
        ("penetration", 75, "is 75, but must be from 0 to 1, such as 3/4 or 75%."),
        ("penetration", -0.1, "is -0.1, but must be from 0 to 1, such as 3/4 or 75%."),
        ("resplit_aces", "maybe", "is 'maybe', but must be true or false."),
        ("resplit_aces", None, "is None, but must be true or false."),
        (
            "ties",
            "deeler",
            "cannot be 'deeler'. Did you mean 'dealer'? Choose from: dealer, player, push.",
        ),
        ("ties", False, "cannot be False. Choose from: dealer, player, push."),
    ],
)
def test_a_bad_value(option, value, message):
    with refused(InputError, f"The option {option} {message}"):
        load("blackjack", **{option: value})


@pytest.mark.parametrize("size", [2, 22, False])
def test_a_number_that_may_be_zero(size):
    with refused(InputError, f"The option trick_size, if not 0, is {size}, {WHOLE} 3 to 21."):
        load("pontoon", trick_size=size)


def test_values_as_people_write_them():
    for truth, words in {True: ("True", " yes", "ON", 1), False: ("false", "No", "off", 0)}.items():
        values = {
            load("pontoon", resplit_aces=word).options["resplit_aces"].value for word in words
        }
        assert values == {truth}
    game = load("pontoon", ties=" Push ", decks=" 2 ", trick_size="0", natural_pays=10**6)
    texts = [game.options[name].text for name in ("ties", "decks", "trick_size", "natural_pays")]
    assert texts == ["push", "2", "0", "1000000:1"]


def test_an_unknown_option():
    with refused(InputError, "pontoon has no option 'deks'. Did you mean 'decks'? Choose from..."):
        load("pontoon", deks=2)


def test_a_plugin_declares_its_own_options():
    @attrs.frozen
    class Bonus:
        bonus: int = options.number("What every win pays.", 1, 9, default=2)

        @hookimpl
        def payout(self):
            return self.bonus

    game = load("blackjack").with_rules(Bonus())
    declared = ("bonus", 2, "2", "1-9", "What every win pays.", options.Range(1, 9), 2)
    assert game.options["bonus"] == declared
    assert (play(game, "A 7 K 9", bonus="7").net, play(game, "A 7 K 9").net) == (7, 2)


def test_an_option_of_two_plugins():
    game = load("blackjack").with_rules(house_rule("triple-seven"), house_rule("suited-natural"))
    with refused(InputError, "The option pays is ambiguous: TripleSeven and SuitedNatural each..."):
        game.with_options(pays=2)


@pytest.mark.parametrize("name", ["", "a\nb", "\x1b[2J", "x" * 81, None])
def test_a_bad_name(name):
    with refused(
        InputError, "A variant's name is ..., but must be one line of text, of 1 to 80..."
    ):
        load("pontoon").named(name)


@pytest.mark.parametrize("name", ["x", "x" * 80, "Club\xa0pontoon", "👩\u200d🎨"])
def test_a_good_name(name):
    assert load("pontoon").named(name).name == name


FILE = 'base = "pontoon"\n[options]\ndecks = 2\n[[rules]]\nname = "charlie"\nsize = 4\n'


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_a_variant_file_from_any_editor(tmp_path, mark, newline):
    file = tmp_path / "club.toml"
    file.write_text(mark + FILE, encoding="utf-8", newline=newline)
    expected = load("pontoon", decks=2).with_rules(house_rule("charlie", size=4)).named("club")
    assert load(file).identity == load(str(file)).identity == expected.identity
    assert len(load(file, decks=1).cards) == 52


BASE = 'base = "pontoon"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ': It must start with base = "GAME". Choose from: blackjack, ...'),
        ("base = pontoon", " is not valid TOML: Invalid value (at line 1, column 8). Text and ..."),
        ("base = 1", ': base is 1, but must be written as base = "NAME".'),
        ('base = "other.toml"', ": No game is named 'other.toml'. ..."),
        (
            BASE + "decks = 2",
            ": 'decks' is not a key of a variant file; options go under [options]...",
        ),
        (BASE + "[option]", ": 'option' is not a key ... Did you mean 'options'? ..."),
        (BASE + "[options]\ndecks = 0", f": The option decks is 0, {WHOLE} 1 to 100."),
        (
            BASE + "[options]\nwin_pays = inf",
            ": The option win_pays is inf, but must be odds...",
        ),
        (
            BASE + "[rules]",
            ": rules is {}, but must be written as [[rules]] tables, with double...",
        ),
        (BASE + "[[rules]]", ': Each [[rules]] table needs name = "RULE". Choose from: ...'),
        (BASE + "rules = [1]", ': Each [[rules]] table needs name = "RULE". Choose from: ...'),
        (BASE + '[[rules]]\nname = "os:system"', ": No house rule is named 'os:system'. ..."),
        (FILE + "sise = 4", ": charlie has no parameter 'sise'. Did you mean 'size'? ..."),
        (
            BASE + 'rules = [{name = "no-insurance", a = 1}]',
            ": no-insurance has no parameter 'a'. There are none.",
        ),
        ("a = " + "[" * 5000, " is nested too deeply to be a variant file."),
        ("#" * (10**6 + 1), " is over the limit of 1,000,000 characters."),
        (FILE.encode("utf-16"), " is not UTF-8 text. Save it again as UTF-8."),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_a_broken_variant_file(tmp_path, text, message):
    file = tmp_path / "club.toml"
    file.write_bytes(text.encode() if isinstance(text, str) else text)
    with refused(InputError, f"{file}{message}"):
        load(file)


def install(monkeypatch, *values):
    entries = {value: EntryPoint("extra", value, "group") for value in values}
    monkeypatch.setattr(registry, "_installed", lambda group: {"extra": entries})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["absent:game"], "The game extra (absent:game) raised ModuleNotFoundError: ..."),
        (["math:pi"], "The entry point extra is 3.14..., but must be a Variant."),
        (["a:b", "c:d"], "The game extra is installed twice, as a:b and c:d. Uninstall one."),
    ],
)
def test_a_broken_entry_point(monkeypatch, values, message):
    install(monkeypatch, *values)
    with refused(PluginError, message):
        load("extra")


def test_a_house_rule_that_needs_a_parameter(monkeypatch):
    install(monkeypatch, "cardrules:Insurance")
    with refused(InputError, "extra needs a value for pays."):
        house_rule("extra", stake=1)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None if name == "numba" else name)
    with refused(MissingExtraError, "This needs numba, ... Run: pip install numba"):
        errors.require_extra("analysis")


@pytest.mark.parametrize("extra", errors.EXTRAS)
def test_the_hint_knows_each_extras_packages(extra):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]

    def packages(extra):
        for requirement in project["optional-dependencies"][extra]:
            if nested := re.fullmatch(r"cardrules\[(\w+)\]", requirement):
                yield from packages(nested[1])
            else:
                yield requirement.partition(">")[0]

    assert set(errors.EXTRAS[extra]) == set(packages(extra))


def test_every_public_name_is_listed_and_imports():
    names = [*cardrules.__all__, "solve", "simulate", "compare", "read_chart", "Count"]
    assert set(names) <= set(dir(cardrules))
    assert [name for name in names if not hasattr(cardrules, name)] == []
    assert not hasattr(cardrules, "sovle")


@pytest.mark.slow
def test_a_type_checker_finds_the_installed_package(tmp_path):
    (tmp_path / "use.py").write_text(
        "from cardrules import Hand\n"
        "from cardrules.variants.pontoon import pontoon\n"
        "reveal_type((Hand('A K').total, pontoon.name))\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "tuple[int, str]" in output.replace("builtins.", "")


def test_a_file_of_plugin_classes_is_answered_with_their_names(tmp_path):
    file = tmp_path / "house.py"
    file.write_text(
        "from cardrules import Hand, hookimpl\n"
        "class Bonus:\n"
        "    @hookimpl\n"
        "    def payout(self):\n"
        "        return 2\n"
    )
    with pytest.raises(PluginError, match=r"as in house\.py:Bonus\.$"):
        load("blackjack").with_rules(load_plugin(file))
    with pytest.raises(InputError, match=r"Choose from: Bonus\.$"):
        load_plugin(f"{file}:Other")
    with pytest.raises(InputError, match="Bonus is a class, but must be a Variant"):
        load(f"{file}:Bonus")
