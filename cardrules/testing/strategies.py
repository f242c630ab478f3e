"""Hypothesis strategies for properties of your own. Each shrinks toward the plainest case."""

import contextlib
import functools
import weakref
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from numbers import Number
from typing import Any, TypeVar

from hypothesis import strategies as st

from .._cards import JOKER, STANDARD_DECK, Card, Cards
from .._hands import Hand
from .._plugins.snapshot import Snapshot
from .._registry import games as installed_games
from .._registry import house_rule, house_rules, load
from .._shoe import Shoe
from .._variant import Variant, require_variant, working_copy
from ..amounts import Exact
from ..errors import InputError, quote
from ..options import Flag, Odds, Option, Range, Share, Words, options_of
from ..play._round import Round
from ._hand_strategies import hands_with
from ._random_rounds import (
    choose_bets,
    choose_shoe,
    choose_side_bets,
)
from ._round_strategies import at_a_hand, at_aims, chooser, finished_rounds, from_cards

__all__ = [
    "bets",
    "cards",
    "hands",
    "option_values",
    "options",
    "rounds",
    "shoes",
    "side_bets",
    "variants",
]

T = TypeVar("T")

Game = Variant | st.SearchStrategy[Variant]
"""A variant, or a strategy for one."""

_ODDS = (Fraction(1), Fraction(2), Fraction(3, 2), Fraction(6, 5), Fraction(1, 2), Fraction(100))
_SHARES = (Fraction(3, 4), Fraction(0), Fraction(1), Fraction(1, 2), Fraction(19, 20))
_NUMBER_FACTS = {
    "total": "a whole number",
    "size": "a whole number",
    "doubled": "a whole number",
    "split_from": "a card's value, from 1 for an ace to 10",
}

_DRAWN_FROM: weakref.WeakKeyDictionary[Variant, Variant | None] = weakref.WeakKeyDictionary()
"""A variant from `variants` is seldom met twice, so it is not worth a search for aims. It borrows
those of the variant that it changed, unless that was an installed game, given by name."""


def as_strategy(given: T | st.SearchStrategy[T]) -> st.SearchStrategy[T]:
    """A strategy as it is, and any other value as the strategy for just that."""
    return given if isinstance(given, st.SearchStrategy) else st.just(given)


def _games(game: Game) -> st.SearchStrategy[Variant]:
    return game if isinstance(game, st.SearchStrategy) else st.just(require_variant(game))


def cards(
    *, rank: str | None = None, suit: str | None = None, value: int | None = None
) -> st.SearchStrategy[Card]:
    """Cards of the standard deck, with this rank, suit or value if one is given.

    :param rank: One of `A23456789TJQK`, or `JK` for the joker, which is otherwise left out.
    :param suit: One of `SHDC`.
    :param value: From 1 for an ace to 10.

    >>> from hypothesis import find
    >>> find(cards(suit="H", value=10), lambda card: card.rank != "T")
    Card('J', 'H')
    """
    found = [
        card
        for card in ([JOKER] if rank == JOKER.rank else STANDARD_DECK)
        if rank in (None, card.rank) and suit in (None, card.suit) and value in (None, card.value)
    ]
    if not found:
        raise InputError(f"No card has rank={rank!r}, suit={suit!r} and value={value!r}.")
    return st.sampled_from(found)


def hands(
    *,
    total: int | st.SearchStrategy[int] | None = None,
    soft: bool | st.SearchStrategy[bool] | None = None,
    size: int | st.SearchStrategy[int] | None = None,
    pair: bool | st.SearchStrategy[bool] | None = None,
    bust: bool | st.SearchStrategy[bool] | None = None,
    is_dealer: bool | st.SearchStrategy[bool] = False,
    doubled: int | st.SearchStrategy[int] = 0,
    split_from: int | st.SearchStrategy[int | None] | None = None,
) -> st.SearchStrategy[Hand]:
    """Hands with the facts that are given, each as a value or as a strategy for one.

    :param total: What the hand counts as a bare `Hand`, which belongs to no game.
    :param soft: Whether an ace counts 11.
    :param size: How many cards it holds.
    :param pair: Whether it is two cards of one rank.
    :param bust: Whether it is over 21.
    :param is_dealer: Whether it is the dealer's.
    :param doubled: How many times it has doubled. It has drawn a card for each.
    :param split_from: The value of the card that it began with after a split.

    >>> from hypothesis import find
    >>> hand = find(hands(total=st.integers(19, 21), doubled=1, split_from=8), lambda hand: True)
    >>> hand.total, hand.size, hand.bet, hand.cards[0].rank
    (19, 3, 2, '8')
    """
    facts = {
        "total": total,
        "soft": soft,
        "size": size,
        "pair": pair,
        "bust": bust,
        "is_dealer": is_dealer,
        "doubled": doubled,
        "split_from": split_from,
    }
    _check_numbers(facts)
    if not any(isinstance(fact, st.SearchStrategy) for fact in facts.values()):
        return hands_with(**facts)

    def hands_if_any(drawn: dict[str, Any]) -> st.SearchStrategy[Hand]:
        _check_numbers(drawn)
        try:
            return hands_with(**drawn)
        except InputError:
            return st.nothing()

    drawn_facts = st.fixed_dictionaries({name: as_strategy(fact) for name, fact in facts.items()})
    possible = drawn_facts.filter(lambda drawn: not hands_if_any(drawn).is_empty)
    return possible.flatmap(hands_if_any)


def _check_numbers(facts: dict[str, Any]) -> None:
    for name, accepted in _NUMBER_FACTS.items():
        if not isinstance(facts[name], Number | st.SearchStrategy | None):
            raise InputError(f"A hand's {name} is {quote(facts[name])}, but must be {accepted}.")


@st.composite
def bets(draw: st.DrawFn) -> tuple[Exact, ...]:
    """One bet a seat, for one to seven seats.

    >>> from hypothesis import find
    >>> find(bets(), lambda bets: len(bets) > 1)
    (1, 1)
    """
    return choose_bets(chooser(draw))


@st.composite
def side_bets(draw: st.DrawFn, game: Game) -> dict[str, Exact]:
    """Stakes on some of a game's side bets, for `table.deal(10, side_bets=stakes)`.

    :param game: A variant, or a strategy for one.

    >>> from hypothesis import find
    >>> find(side_bets(load("blackjack").with_rules(house_rule("buster"))), bool)
    {'buster': 1}
    """
    by_seat = choose_side_bets(draw(_games(game)), 1, chooser(draw))
    return dict(by_seat[0]) if by_seat else {}


@st.composite
def shoes(draw: st.DrawFn, game: Game) -> Shoe:
    """A game's whole shoe, often with a run of aces, pairs or low cards on top.

    :param game: A variant, or a strategy for one.

    >>> from hypothesis import find
    >>> find(shoes(load("blackjack")), bool)
    <Shoe with 312 of 312 cards left>
    """
    return choose_shoe(draw(_games(game)), chooser(draw))


def option_values(option: Option) -> st.SearchStrategy[Any]:
    """Values that an option accepts, whichever plugin declares it.

    :param option: One of `game.options`.

    >>> from hypothesis import find
    >>> find(option_values(load("blackjack").options["decks"]), lambda decks: decks > 1)
    2
    """
    match option.domain:
        case Flag():
            return st.booleans()
        case Words(words):
            return st.sampled_from(words)
        case Odds(or_zero):
            return st.sampled_from((*_ODDS, Fraction(0)) if or_zero else _ODDS)
        case Share(most):
            return st.sampled_from(list(dict.fromkeys((*_SHARES, Fraction(most)))))
        case Range(least, most, or_zero):
            # Low values are the ones that bite: one deck, a trick of three cards, two hands.
            low = list(range(least, min(least + 4, most) + 1))
            if or_zero:
                low.insert(0, 0)
            return st.sampled_from(low * 2) | st.sampled_from(low) | st.integers(least, most)


def options(game: Variant) -> st.SearchStrategy[dict[str, Any]]:
    """Changes to some of a game's options, for `game.with_options(**options)`.

    :param game: A variant.

    >>> from hypothesis import find
    >>> find(options(load("pontoon")), lambda changes: "decks" in changes)
    {'decks': 1}
    """
    plugins = require_variant(game).plugins
    owners = Counter(name for plugin in plugins for name in options_of(plugin))
    values = {
        name: option_values(option) for name, option in game.options.items() if owners[name] == 1
    }
    return st.fixed_dictionaries({}, optional=values)


@st.composite
def _with_random_options(draw: st.DrawFn, rule: object) -> Snapshot:
    plugin = house_rule(rule) if isinstance(rule, str) else rule
    values = {name: option_values(option) for name, option in options_of(plugin).items()}
    changes = draw(st.fixed_dictionaries({}, optional=values))
    return Snapshot(plugin).with_options(changes) if changes else Snapshot(plugin)


@st.composite
def variants(
    draw: st.DrawFn, *games: Variant | str, rules: Iterable[object] | None = None
) -> Variant:
    """One of the games with random options and up to three of the rules.

    What the game refuses is left out, such as a side bet on an up-card that it does not show.

    :param games: Variants, or the names of installed games. By default, all that are installed.
    :param rules: Plugins, or the names of house rules. By default, all that are installed, but for
        any that adds jokers, which a plugin may not expect.

    >>> from hypothesis import find
    >>> find(variants("pontoon", rules=["charlie"]), lambda game: len(game.plugins) > 2)
    <Variant 'pontoon': Basics, Pontoon, Charlie>
    """
    chosen = draw(st.sampled_from(games or installed_games()))
    game = (load(chosen) if isinstance(chosen, str) else chosen).copy()
    changes = draw(options(game))
    with contextlib.suppress(InputError):
        game = game.with_options(**changes)
    offered: list[object] = [*(house_rules() if rules is None else rules)]
    places = st.lists(st.sampled_from(range(len(offered))), max_size=3, unique=True)
    for place in draw(places) if offered else ():
        with contextlib.suppress(InputError):
            changed = game.with_rules(draw(_with_random_options(offered[place])))
            if rules is not None or JOKER not in changed.hooks.deck() or JOKER in game.cards:
                game = changed
    _DRAWN_FROM[game] = None if isinstance(chosen, str) else chosen
    return game


def rounds(
    game: Game,
    hand: Hand | Cards | st.SearchStrategy[Hand] | None = None,
    *,
    cards: Cards | st.SearchStrategy[Cards] | None = None,
    void_rounds: bool = False,
    real_players: bool = False,
) -> st.SearchStrategy[Round]:
    """Finished rounds, aimed at each answer of the game's added plugins, and at its neighbours.

    `cardrules.testing.aims` lists those. The rest are biased toward resplits, tricks, insurance and
    a shoe that runs out.

    :param game: A variant, or a strategy for one.
    :param hand: In place of those aims, a hand that every round deals to the player, or to the
        dealer if it is the dealer's. It ends there if the rules let it stand, or else draws on.
    :param cards: In place of those aims, cards that every round has on top of the shoe.
    :param void_rounds: Whether to draw rounds that are void for want of cards.
    :param real_players: Whether the random rounds may have a live banker, chips, funds and empty
        seats.

    >>> from hypothesis import find
    >>> game = load("pontoon").with_rules(house_rule("triple-seven", pays=50))
    >>> find(rounds(game), lambda round: round.net >= 50).hands[0][0].ranks
    ('7', '7', '7')
    >>> print(find(rounds(game, hand="6H 7H 8H"), lambda round: True).hands[0][0])
    6H 7H 8H (21)
    """
    if hand is not None and cards is not None:
        raise InputError("rounds aims at a hand or at cards, but was given both. Give only one.")
    if hand is not None and real_players:
        raise InputError("rounds deals a named hand only without real_players. Give it cards.")
    if isinstance(game, st.SearchStrategy):
        return game.flatmap(
            lambda drawn: rounds(
                drawn, hand, cards=cards, void_rounds=void_rounds, real_players=real_players
            )
        )
    source = _DRAWN_FROM.get(require_variant(game), game)
    if hand is not None:
        deal = at_a_hand(game, hand)
    elif cards is not None:
        deal = from_cards(game, cards, real_players)
    else:
        deal = at_aims(source, void_rounds, real_players)
    return finished_rounds(game, deal, void_rounds=void_rounds, counts_answers=source is not None)


@functools.cache
def _as_installed(name: str) -> Variant:
    """Building a variant for each example would make a failure slow to shrink."""
    return working_copy(load(name))


_BY_TYPE: dict[type, Callable[[], st.SearchStrategy[Any]]] = {
    Card: cards,
    Hand: hands,
    Shoe: lambda: shoes(st.sampled_from(installed_games()).map(_as_installed)),
    Round: lambda: rounds(variants()),
    Variant: variants,
}
"""What `st.from_type` draws, by way of the package's entry point."""
