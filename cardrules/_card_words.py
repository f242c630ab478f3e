"""A game's cards and its shoe, put into a rule sheet's words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ._cards import JOKER, Card
from ._variant import Variant

_RANKS = {rank: rank for rank in "23456789"}
_RANKS |= {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}


def one_deck(game: Variant) -> Sequence[Card]:
    return game.cards[: len(game.cards) // game.hooks.deck_count()]


def card_values(deck: Sequence[Card], target: int) -> str:
    names_by_value: dict[int, list[str]] = defaultdict(list)
    for rank, word in _RANKS.items():
        values = {card.suit: card.value for card in deck if card.rank == rank}
        for name, value in _by_suit_if_need_be(word, values).items():
            if word != str(value):
                names_by_value[value].append(name)
    sentences = [
        f"{_listing(names).capitalize()} counts {value}." for value, names in names_by_value.items()
    ]
    but_jokers = " but a joker" if JOKER in deck else ""
    sentences.append(f"Every other card{but_jokers} counts its number.")
    if any(card.rank == "A" and card.value == 1 for card in deck):
        sentences.append(f"An ace counts 11 instead if that does not take the hand over {target}.")
        others = "" if JOKER in deck else ", and any other is hard"
        sentences.append(f"Such a hand is soft{others}.")
    return " ".join(sentences)


def _by_suit_if_need_be(rank_word: str, values: Mapping[Any, int]) -> dict[str, int]:
    """The values of one rank's cards, by their names."""
    if len(set(values.values())) > 1:
        return {f"the {rank_word} of {_SUITS[suit]}": value for suit, value in values.items()}
    article = "an" if rank_word in ("8", "ace") else "a"
    return {f"{article} {rank_word}": value for value in values.values()}


def _listing(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def shoe(game: Variant, deck: Sequence[Card]) -> str:
    count = len(game.cards) // len(deck)
    decks = "1 deck" if count == 1 else f"{count} decks"
    share = "all" if game.penetration == 1 else game.penetration
    when = f"once {share} is dealt" if share else "before every round"
    return f"You are dealt from {decks} of {len(deck)} cards, shuffled {when}."
