"""What a save records of a plugin, and which games a saved record fits."""

import logging
import threading
from pathlib import Path

import attrs
import pytest

from cardrules import Hand, SaveError, Table, hookimpl, load, load_plugin, options
from cardrules._plugins.fingerprint import fingerprint
from cardrules.play._saved_rules import rules_difference
from tests.core.support import refused

BLACKJACK = load("blackjack")


def bonus(constants=None, **attributes):
    """Blackjack with a plugin that has these class constants and instance attributes."""
    hooks = {"payout": hookimpl(lambda self: None)}
    plugin = type("Bonus", (), hooks | (constants or {}))()
    vars(plugin).update(attributes)
    return BLACKJACK.with_rules(plugin)


class Settings:
    def __init__(self, pays, folder):
        self.pays = pays
        self.folder = Path(folder)
        self._seen = {folder: 1}


@pytest.mark.parametrize(
    "make",
    [
        lambda word: bonus(log=logging.getLogger(word)),
        lambda word: bonus({"HOME": Path(word)}),
        lambda word: bonus(_cache={word: 1}),
        lambda word: bonus({"_cache": {word: 1}}),
        lambda word: bonus(folders=[Path(word)]),
        lambda word: bonus(settings=Settings(2, word)),
        lambda word: bonus({"rule_name": word}),
    ],
)
def test_what_is_no_part_of_the_rules(make):
    save = Table(make("here")).save()
    assert Table.restore(save, make("there")).save() == save


@pytest.mark.parametrize(
    "make",
    [
        lambda pays: bonus({"PAYS": pays}),
        lambda pays: bonus({"pays": {5: pays}}),
        lambda pays: bonus(pays=Settings(pays, "here")),
        lambda pays: bonus(pays=type("Table", (), {"TOP": pays})()),
    ],
)
def test_public_data_is_part_of_the_rules(make):
    with refused(SaveError, "The save was made under other rules: Bonus's ... was ..."):
        Table.restore(Table(make(2)).save(), make(3))


def test_a_module_records_only_its_public_constants(tmp_path):
    file = tmp_path / "bonus.py"
    file.write_text(
        "import logging, pathlib, threading, cardrules\n"
        "LOG = logging.getLogger(__name__)\nHERE = pathlib.Path(__file__)\n"
        "LOCK = threading.Lock()\nBASE = cardrules.load('pontoon')\n_CACHE = {}\nPAYS = 3\n"
    )
    assert fingerprint(load_plugin(file))["parameters"] == {"PAYS": "3"}


def test_an_inherited_constant_is_recorded():
    parent = type("Parent", (), {"PAYS": 2, "lock": threading.Lock()})
    assert fingerprint(type("Child", (parent,), {})())["class constants"] == {"PAYS": "2"}


@attrs.frozen
class Bonus:
    extra: int = options.number("An option that was added later.", 0, 9, default=4)

    @hookimpl
    def payout(self):
        return None


def test_an_option_that_a_save_lacks_is_taken_at_its_default():
    save = Table(bonus()).save()
    assert Table.restore(save, BLACKJACK.with_rules(Bonus())).shoe.remaining == 312
    with refused(SaveError, "...Bonus's extra was '4', not '5'..."):
        Table.restore(save, BLACKJACK.with_rules(Bonus(extra=5)))


def version_1(**parameters):
    """The rules of `bonus` as version 1 saves record them."""
    plugins = [
        {"name": each["name"], "parameters": dict(each["parameters"]), "version": None}
        for each in bonus().identity["plugins"]
    ]
    del plugins[0]["parameters"]["first_card_raise"]
    plugins[-1]["parameters"] = parameters
    return {"game": "blackjack", "plugins": plugins}


def test_a_version_1_record_with_machinery_and_no_constants():
    path = {"PosixPath": {"_parts": ["old"]}}
    saved = version_1(
        log={"Logger": {"name": "old", "level": "0"}},
        _cache={"1": "2"},
        folders=[path],
        settings={"Settings": {"pays": "2", "folder": path, "_seen": {}}},
    )

    def game(pays):
        held = {"log": logging.getLogger("new"), "folders": [Path("new")]}
        return bonus({"TOP": 9}, settings=Settings(pays, "new"), **held)

    assert rules_difference(saved, game(2)) is None
    assert rules_difference(saved, game(3)).startswith("Bonus's settings was ")


@pytest.mark.parametrize(
    "game", [bonus(pays={5: 2}), bonus(pays={5: 2, 6: 4}), bonus(), bonus(pays={5: 2, 6: 3}, top=1)]
)
def test_a_version_1_record_of_other_data(game):
    saved = version_1(pays={"5": "2", "6": "3"})
    assert rules_difference(saved, bonus(pays={5: 2, 6: 3})) is None
    assert rules_difference(saved, game).startswith("Bonus's ")


def test_a_version_1_record_of_a_hand_and_of_objects_as_keys():
    saved = version_1(best="AS KS (soft 21)", sizes={"{'PosixPath': 'dict'}": "1"})
    assert rules_difference(saved, bonus(best=Hand("AS KS"), sizes={Path("a"): 1})) is None


def test_a_version_1_record_had_no_first_card_raise():
    game = bonus().with_options(first_card_raise=1)
    assert rules_difference(version_1(), game) == "Basics's first_card_raise was '0', not '1'"
