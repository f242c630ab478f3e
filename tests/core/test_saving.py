"""Saves. The files in golden/ are never rewritten: every later release must open them."""

import hashlib
import json
import pickle
import random
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardrules import (
    CardRulesError,
    SaveError,
    Table,
    format_cards,
    house_rule,
    load,
    load_plugin,
    parse_cards,
)
from tests.core.support import refused, rule, ruled, state, table, verdicts

GOLDEN = Path(__file__).with_name("golden")
BLACKJACK = load("blackjack")
DAMAGED = "The save is cut short or damaged. Give the whole text from Table.save()."
SAVE = table("blackjack", "8 9 8 T 3", "split").save()
FORMAT_1 = json.loads((GOLDEN / "saves-1.json").read_text())
"""Saves that version 0.1.0 made, each with how that version played on from it."""
WITH_EVERYTHING = load("pontoon-home").with_rules(house_rule("perfect-pairs"), house_rule("buster"))


def test_the_golden_variant_file_and_save_still_open():
    game = load(GOLDEN / "variant.toml")
    assert (game.name, game.options["natural_pays"].text) == ("Golden pontoon", "5:2")
    table = Table.restore((GOLDEN / "save-1.json").read_text(), game)
    assert (str(table.round.hand), table.min_bet, table.max_bet) == ("7H 7C (14)", 1, 100)
    table.act("twist")
    assert verdicts(table.act("stick")) == ["win natural 25", "lose lower -5/2", "win higher 25/2"]
    assert format_cards(table.shoe.shuffled().cards[:6]) == "AH JD 7C QD JC AS"


def finish(played):
    while legal := played.round.legal_actions:
        played.act(next(action for action in ("decline", "stand", "hit") if action in legal))


def game_of(case):
    game = load(case["game"], **case["options"])
    if case["plugin"] is None:
        return game
    module = load_plugin(GOLDEN / "noisy_plugins.py")
    return game.with_rules(module if case["plugin"] == "module" else module.Noisy())


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", FORMAT_1)
def test_a_save_of_format_1_is_as_it_was_played(name, saved_again):
    case = FORMAT_1[name]
    played = Table.restore(case["save"], game_of(case))
    if saved_again:
        assert json.loads(played.save())["format"] == 2
        played = Table.restore(played.save(), game_of(case))
    assert played.shoe.position == case["position"]
    if played.round:
        assert str(played.round.net) == str(case["net"])
        assert pickle.loads(pickle.dumps(played.round)).view() == played.view()
        finish(played)
        hands = [*sum(played.round.hands, ()), played.round.dealer]
        assert [format_cards(hand) for hand in hands] == case["final_hands"]
    if case["next_hand"]:
        assert format_cards(played.deal(1).hands[0][0]) == case["next_hand"]


def test_only_a_surrender_made_in_format_1_escapes_a_natural():
    case = FORMAT_1["one seat surrendered, one open"]
    played = Table.restore(case["save"], game_of(case))
    assert verdicts(played.act("surrender")) == ["lose surrender -5", "lose surrender -4"]
    assert Table.restore(played.save(), played.game).round.net == -9


def test_the_golden_save_of_format_2_still_opens():
    played = Table.restore((GOLDEN / "save-2.json").read_text(), WITH_EVERYTHING)
    assert (played.round.bets, played.round.hand.raises) == ((14,), (Fraction(3, 2),))
    finish(played)
    assert [result.net for result in played.round.side_results] == [12, 2]
    assert played.round.net == 49
    assert format_cards(played.deal(1).hand) == "6C"


def test_amounts_side_bets_and_later_shuffles_survive_a_save():
    original = Table(WITH_EVERYTHING, seed=1)
    choices = random.Random(1)
    for _ in range(10):
        restored = Table.restore(original.save(), WITH_EVERYTHING)
        stakes = [{"buster": "1/3"}, {"perfect-pairs": 2}]
        assert restored.deal(10, 3, side_bets=stakes) == original.deal(10, 3, side_bets=stakes)
        while not original.round.over:
            action = choices.choice(original.round.legal_actions)
            limits = original.round.amounts.get(action)
            original.act(action, amount=limits and sum(limits) / 2)
            assert Table.restore(original.save(), WITH_EVERYTHING).view() == original.view()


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


def resealed(change, save=SAVE):
    """The save, changed and given a checksum that fits."""
    document = json.loads(save)
    del document["checksum"]
    change(document)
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
        (lambda table: table["round"].update(bets=["-1"]), DAMAGED),
        (lambda table: table["round"].update(bets=["1/0"]), DAMAGED),
        (lambda table: table["round"].update(amounts=[]), "The saved round does not replay..."),
        (lambda table: table["round"].update(bets=["1"] * 8), "The saved round does not replay..."),
    ],
)
def test_a_save_with_a_good_checksum_and_bad_content(change, message):
    with refused(SaveError, message):
        Table.restore(resealed(lambda document: change(document["table"])), BLACKJACK)


@pytest.mark.parametrize("text", [None, SAVE + " " * 10**6], ids=["none", "huge"])
def test_what_is_not_a_save(text):
    message = "A save is the text from Table.save(), of at most 1,000,000 characters."
    with refused(SaveError, message):
        Table.restore(text, BLACKJACK)


def test_a_later_format():
    message = "The save has format 4, but this cardrules reads formats 1 to 3. Upgrade cardrules."
    with refused(SaveError, message):
        Table.restore(SAVE.replace('"format": 2', '"format": 4'), BLACKJACK)


@pytest.mark.parametrize(
    ("game", "difference"),
    [
        (load("pontoon"), "it is of 'blackjack', not 'pontoon'. Restore it with the rules that..."),
        (
            load("blackjack", decks=2),
            "Basics's decks was '6', not '2'. Load the game with decks=6.",
        ),
        (
            BLACKJACK.with_rules(house_rule("charlie")),
            "its plugins were Basics, Blackjack, not Basics, Blackjack, Charlie. Restore it...",
        ),
    ],
)
def test_other_rules_are_refused(game, difference):
    with refused(SaveError, f"The save was made under other rules: {difference}"):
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


def opens_or_is_refused(text):
    try:
        restored = Table.restore(text, BLACKJACK)
    except CardRulesError:
        return True
    return Table.restore(restored.save(), BLACKJACK).view() == restored.view()


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.binary(), st.integers(0, len(SAVE)), st.integers(0, len(SAVE)))
def test_any_bytes_open_or_are_refused(noise, start, length):
    saved = SAVE.encode()
    assert opens_or_is_refused(noise)
    assert opens_or_is_refused(saved[:start] + noise + saved[start + length :])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("0123/-.eAS ", max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


def places(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        if key not in ("checksum", "class constants") and "parameters" not in path:
            yield (*path, key)
            yield from places(data[key], (*path, key))


@pytest.mark.parametrize("version", [1, 2])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.data())
def test_any_content_under_a_good_checksum_opens_or_is_refused(version, data):
    def change(document):
        document["format"] = version
        *path, last = data.draw(st.sampled_from(list(places(document))))
        for key in path:
            document = document[key]
        document[last] = data.draw(JSON)

    assert opens_or_is_refused(resealed(change))


def test_a_refusal_names_the_options_that_open_a_save():
    """Split aces could draw in the Australian game when this was saved."""
    text = (GOLDEN / "save-2-australian.json").read_text()
    game = load("pontoon-australian")
    with refused(SaveError, "... Load the game with hit_split_aces=true.") as caught:
        Table.restore(text, game)
    played = Table.restore(text, game.with_options(**caught.value.options))
    assert format_cards(played.act("hit").hands[0][0].cards) == "AS 5C 6C"


def test_a_refusal_names_no_options_that_are_not_enough():
    text = Table(load("blackjack", decks=2).with_rules(house_rule("charlie"))).save()
    with refused(
        SaveError, "...its plugins were ..., not Basics, Blackjack. Restore it..."
    ) as caught:
        Table.restore(text, load("blackjack"))
    assert caught.value.options == {}


@pytest.mark.slow
def test_a_plugins_large_table_does_not_make_its_save_too_long():
    plugin = rule(payout=lambda: 2)
    plugin.pays = dict.fromkeys(range(100_000), 2)
    played = table(load("blackjack").with_rules(plugin), "T 9 T 9")
    assert len(played.save()) > 10**6
    assert Table.restore(played.save(), played.game).round == played.round


def test_a_round_that_could_not_be_restored_is_not_saved(monkeypatch):
    tiny = Fraction(1, 10**400)
    played = table(ruled("blackjack", raise_limits=lambda: (tiny, tiny)), "5 9 6 9 T", "double")
    with refused(SaveError, "An amount in this round has too many digits to save..."):
        played.save()
    monkeypatch.setattr("cardrules.play._save.MAX_SAVE_SIZE", 1000)
    with refused(SaveError, "This round is too long to save: it takes over 1,000 characters..."):
        table("blackjack", "T 9 T 9").save()


HOME_SAVES = json.loads((GOLDEN / "saves-2-home.json").read_text())
"""Saves that version 0.3.0 made, each with how that version played on from it."""


@pytest.mark.parametrize("name", HOME_SAVES)
def test_home_pontoon_from_before_its_private_cards_opens_and_saves_alike(name):
    case = HOME_SAVES[name]
    played = Table.restore(case["save"], load(case["game"]))
    assert played.save() == case["save"]
    finish(played)
    assert str(played.round.net) == case["net"]
    assert format_cards(played.deal(1).hands[0][0]) == case["next_hand"]


def test_the_golden_save_of_format_3_still_opens():
    played = Table.restore((GOLDEN / "save-3.json").read_text(), load("pontoon-home"))
    round = played.round
    assert (round.seat, round.turn, round.funds, played.chip) == ("banker", 6, (None, 15), 1)
    assert played.act("stick").seat_nets == (0, 15)
