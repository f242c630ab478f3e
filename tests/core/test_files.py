"""Reading and writing users' files, and Python files as games and plugins."""

import contextlib
import errno
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

from cardrules import CardRulesError, InputError, PluginError, Variant, load, load_plugin
from cardrules._files import read_spreadsheet_text, write_file
from tests.core.support import play, refused, run_json

GOLDEN_VARIANT = Path(__file__).with_name("golden") / "variant.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_spreadsheet_in_any_of_excels_encodings(tmp_path, encoding, newline):
    text = "Hand,2\n5\N{EN DASH}8,H\n\N{VULGAR FRACTION ONE HALF}\xa0,é\n"
    file = tmp_path / "chart.csv"
    file.write_text(text, encoding=encoding, newline=newline)
    assert read_spreadsheet_text(file) == text


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "chart.csv"
    file.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with refused(InputError, f"Cannot write {file}: No space left on device."):
        write_file(file, b"new")
    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such links or modes.")
def test_a_write_keeps_a_link_and_the_files_mode(tmp_path):
    file = tmp_path / "chart.csv"
    file.touch(0o600)
    link = tmp_path / "link.csv"
    link.symlink_to(file)
    write_file(link, b"new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


ODD_VALUES = ["[]", "[1]", "{}", "{a = 1}", "1979-05-27", "nan", "-1", "1e400", "9" * 5000, "true"]
ODD_VALUES += ['""', '"\\u0000"', '"1:0"', '"x.py:game"', '"redraw"', '"21+3"', "0.5"]


def damaged(text, chance):
    """A variant file with one value swapped for an odd one, some bytes changed, or any bytes."""
    match chance.randrange(4):
        case 0:
            return chance.randbytes(chance.randrange(60))
        case 1:
            start = chance.randrange(len(text))
            end = start + chance.randrange(8)
            return text[:start] + chance.randbytes(chance.randrange(3)) + text[end:]
    lines = text.splitlines()
    place = chance.randrange(len(lines))
    key = lines[place].partition(b"=")[0]
    lines[place] = key + b"= " + chance.choice(ODD_VALUES).encode()
    return b"\n".join(lines)


def test_any_bytes_as_a_variant_file_give_a_game_or_a_clear_error(tmp_path):
    chance = random.Random(1)
    file = tmp_path / "club.toml"
    loaded = 0
    for _ in range(400):
        file.write_bytes(damaged(GOLDEN_VARIANT.read_bytes(), chance))
        with contextlib.suppress(CardRulesError):
            loaded += isinstance(load(file), Variant)
    assert 10 < loaded < 390


SOURCE = """
from cardrules import hookimpl, load

class Bonus:
    def __init__(self, pays=2):
        self.pays = pays

    @hookimpl
    def payout(self):
        return self.pays

def Broken():
    return 1 / 0

big = Bonus(9)
game = load("blackjack").with_rules(Bonus(5)).named("mine")
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a,b" / "mine.py"
    path.parent.mkdir()
    path.write_text(SOURCE)
    return path


def test_a_game_in_a_python_file(file):
    assert play(load(f"{file}:game", decks=1), "A 7 K 9").net == 5
    assert run_json(f"play '{file}:game' --set decks=1 --cards 'A 7 K 9'")["net"] == "5"


@pytest.mark.parametrize(("name", "net"), [("Bonus", "2"), ("Bonus,pays=7", "7"), ("big", "9")])
def test_a_class_or_an_instance_as_a_plugin(file, name, net):
    assert run_json(f"play blackjack --plugin '{file}:{name}' --cards 'A 7 K 9'")["net"] == net


def test_a_name_that_is_not_what_is_wanted(file):
    with refused(InputError, f"{file} has no 'gam'. Did you mean 'game'? Choose from: game."):
        load(f"{file}:gam")
    with refused(InputError, f"{file}:big is ..., but must be a Variant, ..."):
        load(f"{file}:big")
    choices = "Choose from: Bonus, big."
    with refused(InputError, f"{file} has no 'Bonsu'. Did you mean 'Bonus'? {choices}"):
        load_plugin(f"{file}:Bonsu")
    with refused(InputError, f"{file}:game is a game, not a plugin. Give it as the game."):
        load_plugin(f"{file}:game")
    with refused(InputError, f"{file}:Bonus has no parameter 'pay'. Did you mean 'pays'? ..."):
        load_plugin(f"{file}:Bonus", pay=1)
    with refused(InputError, f"{file}:Bonus's pays is 'x', but must be a finite number ..."):
        load_plugin(f"{file}:Bonus", pays="x")
    with refused(PluginError, f"{file}:Broken raised ZeroDivisionError: ..."):
        load_plugin(f"{file}:Broken")


def test_a_parameter_is_read_as_the_class_declares_it(tmp_path):
    file = tmp_path / "typed.py"
    file.write_text(
        "import dataclasses\n@dataclasses.dataclass\n"
        "class Bonus:\n    on: 'bool'\n    rank: str\n    pays: int = 2"
    )
    plugin = load_plugin(f"{file}:Bonus", on="false", rank="7", pays="3:2")
    assert vars(plugin) == {"on": False, "rank": "7", "pays": 1.5}


def test_a_game_from_a_file_reaches_a_process_that_lacks_the_file(file):
    game = load(f"{file}:game")
    load(f"{file}:game")  # A second run must not hide the first one's class.
    file.unlink()
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).plugins[-1].pays)"
    assert subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps(game)
    ).split() == [b"5"]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="Annotations are lazy from 3.14.")
def test_annotations_that_only_a_type_checker_imports(tmp_path):
    file = tmp_path / "typed.py"
    file.write_text(
        "from cardrules import SideBet, hookimpl\n"
        "def pair(hand: Hand) -> Line: ...\n"
        "class Bonus:\n"
        "    def __init__(self, pays: Odds = 2): self.pays = pays\n"
        "    @hookimpl\n"
        "    def payout(self, hand: Hand) -> Odds: return self.pays\n"
        "    @hookimpl\n"
        "    def side_bets(self) -> Bets: return [SideBet('pair', pair, {'pair': 9})]\n"
    )
    assert play(load("blackjack").with_rules(load_plugin(f"{file}:Bonus")), "A 7 K 9").net == 2
