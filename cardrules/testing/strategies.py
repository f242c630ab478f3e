"""Hypothesis strategies for properties of your own. Each shrinks toward the plainest case."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from ..cards import STANDARD_DECK, Card
from ..errors import InputError
from ..hands import BEST_TOTAL, Hand, evaluate
from ..options import Option, options_of
from ..play.round import Round
from ..registry import games as installed_games
from ..registry import house_rule, house_rules, load
from ..shoe import Shoe
from ..variant import Variant, require_variant
from .generators import Choose, choose_bets, choose_shoe, improvise

Game = Variant | st.SearchStrategy[Variant]
"""A variant, or a strategy for one."""

_ODDS = (Fraction(1), Fraction(2), Fraction(3, 2), Fraction(6, 5), Fraction(1, 2), Fraction(100))
_SHARES = (Fraction(3, 4), Fraction(0), Fraction(1), Fraction(1, 2), Fraction(19, 20))


def chooser(draw: st.DrawFn | Any) -> Choose:
    return lambda items: items[draw(st.integers(0, len(items) - 1))]


def as_strategy(game: Game) -> st.SearchStrategy[Variant]:
    return game if isinstance(game, st.SearchStrategy) else st.just(require_variant(game))


def cards(
    *, rank: str | None = None, suit: str | None = None, value: int | None = None
) -> st.SearchStrategy[Card]:
    """Cards of the standard deck, with this rank, suit or value if one is given."""
    found = [
        card
        for card in STANDARD_DECK
        if rank in (None, card.rank) and suit in (None, card.suit) and value in (None, card.value)
    ]
    if not found:
        raise InputError(f"No card has rank={rank!r}, suit={suit!r} and value={value!r}.")
    return st.sampled_from(found)


@functools.cache
def _shapes() -> list[tuple[int, ...]]:
    """The sorted values of every hand that was not bust before its last and highest card."""

    def grown(values: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        for value in range(max(values, default=1), 11):
            yield (*values, value)
            if sum(values) + value <= BEST_TOTAL:
                yield from grown((*values, value))

    return [values for values in grown(()) if len(values) > 1]


def hands(
    *,
    total: int | None = None,
    soft: bool | None = None,
    size: int | None = None,
    pair: bool | None = None,
    bust: bool | None = None,
    is_dealer: bool = False,
) -> st.SearchStrategy[Hand]:
    """Hands with the facts that are given. A pair is two cards of one rank."""
    by_size: dict[int, list[tuple[int, ...]]] = {}
    for values in _shapes():
        count, is_soft = evaluate(values)
        twins = len(values) == 2 and values[0] == values[1]
        if (
            total in (None, count)
            and soft in (None, is_soft)
            and size in (None, len(values))
            and bust in (None, count > BEST_TOTAL)
            and (pair in (None, twins) or values == (10, 10))
        ):
            by_size.setdefault(len(values), []).append(values)
    if not by_size:
        raise InputError(
            f"No hand has total={total!r}, soft={soft!r}, size={size!r}, pair={pair!r} "
            f"and bust={bust!r}."
        )

    @st.composite
    def hand(draw: st.DrawFn) -> Hand:
        values = draw(st.sampled_from(by_size[draw(st.sampled_from(sorted(by_size)))]))
        free = len(values) - (sum(values) > BEST_TOTAL)
        order = [*draw(st.permutations(values[:free])), *values[free:]]
        held = [draw(cards(value=value)) for value in order]
        if pair is not None and values == (10, 10):
            ranks = [rank for rank in "TJQK" if (rank == held[0].rank) is pair]
            held[1] = Card(draw(st.sampled_from(ranks)), held[1].suit)
        return Hand(held, is_dealer=is_dealer)

    return hand()


@st.composite
def bets(draw: st.DrawFn) -> tuple[int | Fraction, ...]:
    """One bet a seat, for one to seven seats."""
    return choose_bets(chooser(draw))


@st.composite
def shoes(draw: st.DrawFn, game: Game) -> Shoe:
    """A game's whole shoe, often with a run of aces, pairs or low cards on top."""
    return choose_shoe(draw(as_strategy(game)), chooser(draw))


def option_values(option: Option) -> st.SearchStrategy[Any]:
    """Values that an option accepts, whichever plugin declares it."""
    if isinstance(option.value, bool):
        return st.booleans()
    if isinstance(option.value, Fraction):
        return st.sampled_from(_ODDS if option.accepts.startswith("odds") else _SHARES)
    span = re.fullmatch(r"(0, )?(-?\d+)-(-?\d+)", option.accepts)
    if span and isinstance(option.value, int):
        least, most = int(span[2]), int(span[3])
        # Low values are the ones that bite: one deck, a trick of three cards, two hands.
        low = [0] * bool(span[1]) + [*range(least, min(least + 4, most) + 1)]
        return st.sampled_from(low * 2) | st.sampled_from(low) | st.integers(least, most)
    return st.sampled_from(option.accepts.split(", "))


def options(game: Variant) -> st.SearchStrategy[dict[str, Any]]:
    """Changes to some of a game's options, for `game.with_options(**options)`."""
    owners = Counter(
        name for plugin in require_variant(game).plugins for name in options_of(plugin)
    )
    values = {name: option_values(o) for name, o in game.options.items() if owners[name] == 1}
    return st.fixed_dictionaries({}, optional=values)


@st.composite
def _house_rule(draw: st.DrawFn, name: str) -> object:
    declared = options_of(house_rule(name))
    values = {key: option_values(option) for key, option in declared.items()}
    return house_rule(name, **draw(st.fixed_dictionaries({}, optional=values)))


@st.composite
def variants(draw: st.DrawFn, *games: Variant | str, rules: Iterable[str] | None = None) -> Variant:
    """One of the games with random options and up to three of the house rules.

    Both default to all that are installed.
    """
    game = draw(st.sampled_from(games or installed_games()))
    game = load(game) if isinstance(game, str) else game
    game = game.with_options(**draw(options(game)))
    names = house_rules() if rules is None else list(rules)
    chosen = draw(st.lists(st.sampled_from(names), max_size=3, unique=True)) if names else []
    return game.with_rules(*[draw(_house_rule(name)) for name in chosen])


@st.composite
def rounds(draw: st.DrawFn, game: Game) -> Round:
    """Finished rounds, biased toward resplits, tricks, insurance and a shoe that runs out."""
    trial = improvise(draw(as_strategy(game)), chooser(draw))
    if trial.error:
        raise trial.error
    assert trial.round
    return trial.round
