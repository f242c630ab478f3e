"""Both sides of comparisons and limits that the other tests see from one side only."""

import json

import pytest

from cardrules import (
    STANDARD_DECK,
    Hand,
    IllegalActionError,
    InputError,
    SaveError,
    Shoe,
    Table,
    house_rule,
    load,
    parse_cards,
)
from cardrules.play import _save as save
from tests.core.support import play, refused, ruled, table

BLACKJACK = load("blackjack")


def test_hands_differ_whichever_way_they_are_compared():
    plain, doubled = Hand("5 6 7"), Hand("5 6 7", doubled=1)
    assert (plain == doubled, doubled == plain, plain == Hand("5 6 7")) == (False, False, True)


def test_only_two_cards_are_of_the_same_rank():
    assert [Hand(cards).same_rank for cards in ("7 7", "7 7 7", "Q K")] == [True, False, False]


def test_pontoon_buys_on_four_cards_at_most():
    dealt = [play("pontoon", "2 T 2 9 2 3 3", "hit " * hits, trick_size=0) for hits in (2, 3)]
    assert ["double" in round.legal_actions for round in dealt] == [True, False]


def test_a_shoe_starts_at_its_top_card():
    assert Shoe(STANDARD_DECK).draw()[0] == STANDARD_DECK[0]


@pytest.mark.parametrize("given", [6, "AS KD"])
def test_a_shoe_that_is_not_given_its_cards_points_to_new(given):
    with refused(InputError, f"...not {given!r}. For a shuffled shoe, use Shoe.new(decks=6..."):
        Shoe(given)


def test_the_longest_seed():
    assert Shoe.new(STANDARD_DECK, 2**1024 - 1).remaining == 52
    with refused(InputError, "...up to 1,024 bits."):
        Shoe.new(STANDARD_DECK, 2**1024)


def test_the_sizes_of_a_charlie():
    assert house_rule("charlie", size=21).size == 21
    for size in (2, 22):
        with refused(InputError, "...from 3 to 21."):
            house_rule("charlie", size=size)


def test_a_seat_that_has_played_cannot_act_again():
    with refused(IllegalActionError, "Seat 0 cannot act: it is seat 1's turn."):
        table("blackjack", "T 9 7 9 8 T", "stand", (1, 1)).act("hit", 0)


def test_views_can_be_kept_in_a_set():
    round = play("blackjack", "T 9 7 9")
    assert len({round.view(), round.view()}) == 1


def test_what_a_round_or_a_save_is_made_of_prints_no_card():
    round = play("blackjack", "TS 9D 7S 9H")
    saved = save.SavedTable(
        save.record_shoe(round.first_shoe), None, None, save.record_round(round)
    )
    parts = (round._state, round._state.setup, saved, saved.shoe, saved.round)
    assert [each for each in parts if "object at" not in repr(each)] == []


@pytest.mark.parametrize("checksum", ["0" * 64, "f" * 64])
def test_any_wrong_checksum_is_damage(checksum):
    document = json.loads(Table(BLACKJACK).save()) | {"checksum": checksum}
    with refused(SaveError, "The save is cut short or damaged..."):
        Table.restore(json.dumps(document), BLACKJACK)


def test_a_format_that_never_was():
    document = json.loads(Table(BLACKJACK).save()) | {"format": 0}
    with refused(SaveError, "The save has format 0..."):
        Table.restore(json.dumps(document), BLACKJACK)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (load("pontoon"), "it is of 'pontoon', not 'blackjack'"),
        (
            BLACKJACK.with_rules(house_rule("charlie")),
            "its plugins were Basics, Blackjack, Charlie",
        ),
    ],
)
def test_a_save_of_more_rules(saved, message):
    with refused(SaveError, f"...{message}..."):
        Table.restore(Table(saved).save(), BLACKJACK)


def test_a_save_after_many_shuffles_and_at_the_last_card():
    deck = parse_cards("K Q J T")
    game = ruled("blackjack", deck=lambda: deck).with_options(decks=1)
    played = Table(game, seed=1)
    for _ in range(200):
        played.deal(1)
        played.act("stand")
    assert (played.round.first_shoe.remaining, played.shoe.shuffles) == (0, 200)
    assert Table.restore(played.save(), game).deal(1) == played.deal(1)
