"""Saves. The files in golden/ are never rewritten: every later release must open them."""

import hashlib
import json
from fractions import Fraction
from pathlib import Path

import pytest

from cardrules import SaveError, Table, format_cards, house_rule, load, load_plugin, parse_cards
from tests.core.support import refused, rule, ruled, state, table, verdicts

GOLDEN = Path(__file__).with_name("golden")
BLACKJACK = load("blackjack")
DAMAGED = "The save is cut short or damaged. Give the whole text from Table.save()."
SAVE = table("blackjack", "8 9 8 T 3", "split").save()


def test_the_golden_variant_file_and_save_still_open():
    game = load(GOLDEN / "variant.toml")
    assert (game.name, game.options["natural_pays"].text) == ("Golden pontoon", "5:2")
    table = Table.restore((GOLDEN / "save-1.json").read_text(), game)
    assert (str(table.round.hand), table.min_bet, table.max_bet) == ("7H 7C (14)", 1, 100)
    table.act("twist")
    assert verdicts(table.act("stick")) == ["win natural 25", "lose lower -5/2", "win higher 25/2"]
    assert format_cards(table.shoe.shuffled().cards[:6]) == "AH JD 7C QD JC AS"


@pytest.mark.parametrize("moment", ["new", "open", "over", "void", "abandoned"])
def test_a_save_resumes_at_any_moment(moment):
    original = Table(BLACKJACK, stack="T 9 6 T", min_bet="1/2")
    if moment in ("open", "over", "void"):
        original.deal("1234.000000000000000000000000000001")
    if moment == "over":
        original.act("stand")
    if moment in ("void", "abandoned"):
        original.void(next_deal=True)
    restored = Table.restore(original.save(), BLACKJACK)
    assert (restored.round, restored.view()) == (original.round, original.view())
    assert (restored.shoe, restored.min_bet, restored.max_bet) == (
        original.shoe,
        Fraction(1, 2),
        None,
    )


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + SAVE, SAVE.encode(), json.dumps(json.loads(SAVE), indent=2) + "\r\n"],
    ids=["marked", "bytes", "indented"],
)
def test_a_save_survives_an_editor(text):
    assert Table.restore(text, BLACKJACK).save() == SAVE


@pytest.mark.parametrize(
    "text",
    ["", "null", "[]", "{}", '{"format": 1}', "[" * 100_000, b"\xff", SAVE[:-1], SAVE[:500],
     SAVE.replace('"split"', '"stand"'), SAVE.replace("8S", "8H", 1)],
    ids=range(11),
)  # fmt: skip
def test_a_damaged_save(text):
    with refused(SaveError, DAMAGED) as caught:
        Table.restore(text, BLACKJACK)
    assert caught.value.__cause__ is None


def resealed(change):
    """The save, changed and given a checksum that fits."""
    document = json.loads(SAVE)
    del document["checksum"]
    change(document["table"])
    checksum = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
    return json.dumps(document | {"checksum": checksum})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.pop("shoe"), DAMAGED),
        (lambda table: table["shoe"].update(position=-1), DAMAGED),
        (lambda table: table["shoe"].update(position=313), DAMAGED),
        (lambda table: table["shoe"].update(shuffles=-1), DAMAGED),
        (lambda table: table["shoe"].update(shuffles=2**63), DAMAGED),
        (lambda table: table["round"].update(bets=["0"]), DAMAGED),
        (lambda table: table["round"].update(bets=["1"] * 8), "The saved round does not replay..."),
    ],
)
def test_a_save_with_a_good_checksum_and_bad_content(change, message):
    with refused(SaveError, message):
        Table.restore(resealed(change), BLACKJACK)


@pytest.mark.parametrize("text", [None, SAVE + " " * 10**6], ids=["none", "huge"])
def test_what_is_not_a_save(text):
    message = "A save is the text from Table.save(), of at most 1,000,000 characters."
    with refused(SaveError, message):
        Table.restore(text, BLACKJACK)


def test_a_later_format():
    message = "The save has format 2, but this cardrules reads format 1. Upgrade cardrules."
    with refused(SaveError, message):
        Table.restore(SAVE.replace('"format": 1', '"format": 2'), BLACKJACK)


@pytest.mark.parametrize(
    ("game", "difference"),
    [
        (load("pontoon"), "it is of 'blackjack', not 'pontoon'"),
        (load("blackjack", decks=2), "Basics's decks was '6', not '2'"),
        (
            BLACKJACK.with_rules(house_rule("charlie")),
            "its plugins were Basics, Blackjack, not Basics, Blackjack, Charlie",
        ),
    ],
)
def test_other_rules_are_refused(game, difference):
    with refused(
        SaveError,
        f"The save was made under other rules: {difference}. "
        "Restore it with the rules that saved it.",
    ):
        Table.restore(SAVE, game)


@pytest.mark.parametrize(
    ("attribute", "old", "new"),
    [
        ("version", 1, 2),
        ("totals", {17, 18}, {17, 19}),
        ("odds", {5: [Fraction(3, 2)]}, {5: [Fraction(2)]}),
        ("inner", house_rule("charlie"), house_rule("charlie", size=6)),
        ("pick", min, max),
    ],
)
def test_a_plugins_parameters_and_version_are_part_of_the_rules(attribute, old, new):
    def game(value):
        plugin = rule(payout=lambda: 1)
        setattr(type(plugin) if attribute == "version" else plugin, attribute, value)
        return BLACKJACK.with_rules(plugin)

    save = Table(game(old)).save()
    assert Table.restore(save, game(old)).save() == save
    with refused(SaveError, f"...: Rule's {attribute} was ..."):
        Table.restore(save, game(new))


def test_a_modules_constants_are_its_parameters(tmp_path):
    def game(odds):
        file = tmp_path / "bonus.py"
        file.write_text(
            f"from cardrules import hookimpl\nODDS = {odds}\n@hookimpl\ndef payout(): ..."
        )
        return BLACKJACK.with_rules(load_plugin(file))

    with refused(SaveError, "...: bonus's ODDS was '2', not '3'. ..."):
        Table.restore(Table(game(2)).save(), game(3))


@pytest.mark.parametrize(
    ("actions", "changed"),
    [
        ("stand", {"payout": lambda: 2}),
        ("hit", {"forbids": lambda: True}),
        ("", {"allows": lambda: True}),
    ],
)
def test_a_rule_that_changed_under_the_same_name(actions, changed):
    saved = table(ruled("blackjack", payout=lambda: 1), "T 9 9 9", actions)
    with refused(SaveError, "The saved round does not replay, so a rule has changed since ..."):
        Table.restore(saved.save(), ruled("blackjack", **changed))


def test_a_deck_that_changed_under_the_same_name():
    save = Table(ruled("blackjack", deck=lambda: parse_cards("A K"))).save()
    with refused(SaveError, "The save was made under other rules: its shoe is not blackjack's."):
        Table.restore(save, ruled("blackjack", deck=lambda: parse_cards("A Q")))


def test_a_restored_round_plays_on():
    assert state(Table.restore(SAVE, BLACKJACK).act("hit")) == state(
        table("blackjack", "8 9 8 T 3", "split hit").round
    )
