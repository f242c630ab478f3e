"""Hypothesis strategies for properties of your own. Each shrinks toward the plainest case."""

import contextlib
import functools
import random
import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from numbers import Number
from typing import Any, TypeVar

import attrs
from hypothesis import HealthCheck, assume, currently_in_test_context, reject, settings
from hypothesis import strategies as st

from .._cards import STANDARD_DECK, Card, Cards
from .._hands import Hand
from .._registry import games as installed_games
from .._registry import house_rule, house_rules, load
from .._scoring import USUAL_SCORING
from .._shoe import Shoe
from .._variant import Variant, require_variant, working_copy
from ..amounts import Exact
from ..errors import InputError, quote
from ..options import Flag, Odds, Option, Range, Share, Words, options_of
from ..play._round import Round
from ._aims import Aim, find_aims
from ._random_rounds import (
    BETS,
    SEEDS,
    Choose,
    choose_bets,
    choose_shoe,
    choose_side_bets,
    random_play,
    random_round,
)
from ._replay_line import installed_bases
from ._script import PlayedRound, Script, play_script
from ._search.reachable import distinct_cards
from ._search.scenarios import holds, may_be_drawn, round_reaching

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
_VALUES = range(1, 11)
_TRIES_AT_A_HAND = 30
_DRAWS_OF_A_HAND = 12
_DEFAULT_FACTS = {"is_dealer": False, "doubled": 0}
_NUMBER_FACTS = {
    "total": "a whole number",
    "size": "a whole number",
    "doubled": "a whole number",
    "split_from": "a card's value, from 1 for an ace to 10",
}

_AIMS: weakref.WeakKeyDictionary[Variant, tuple[str, tuple[Aim, ...]]] = weakref.WeakKeyDictionary()
"""Rounds that are worth dealing, and the digest of the rules that they were found for."""
_DRAWN_FROM: weakref.WeakKeyDictionary[Variant, Variant | None] = weakref.WeakKeyDictionary()
"""A variant from `variants` is seldom met twice, so it is not worth a search for aims. It borrows
those of the variant that it changed, unless that was an installed game, given by name."""


def chooser(draw: st.DrawFn | Any) -> Choose:
    """A function that picks from a sequence by Hypothesis' `draw`, and shrinks to the first."""
    return lambda items: items[draw(st.integers(0, len(items) - 1))]


def as_strategy(given: T | st.SearchStrategy[T]) -> st.SearchStrategy[T]:
    """A strategy as it is, and any other value as the strategy for just that."""
    return given if isinstance(given, st.SearchStrategy) else st.just(given)


def _games(game: Game) -> st.SearchStrategy[Variant]:
    return game if isinstance(game, st.SearchStrategy) else st.just(require_variant(game))


def cards(
    *, rank: str | None = None, suit: str | None = None, value: int | None = None
) -> st.SearchStrategy[Card]:
    """Cards of the standard deck, with this rank, suit or value if one is given.

    >>> from hypothesis import find
    >>> find(cards(suit="H", value=10), lambda card: card.rank != "T")
    Card('J', 'H')
    """
    found = [
        card
        for card in STANDARD_DECK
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

    A pair is two cards of one rank. A doubled hand has drawn a card for each double, and a split
    one begins with a card of the value `split_from`.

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
        return _hands_with(**facts)

    def hands_if_any(drawn: dict[str, Any]) -> st.SearchStrategy[Hand]:
        _check_numbers(drawn)
        try:
            return _hands_with(**drawn)
        except InputError:
            return st.nothing()

    drawn_facts = st.fixed_dictionaries({name: as_strategy(fact) for name, fact in facts.items()})
    possible = drawn_facts.filter(lambda drawn: not hands_if_any(drawn).is_empty)
    return possible.flatmap(hands_if_any)


def _check_numbers(facts: dict[str, Any]) -> None:
    for name, accepted in _NUMBER_FACTS.items():
        if not isinstance(facts[name], Number | st.SearchStrategy | None):
            raise InputError(f"A hand's {name} is {quote(facts[name])}, but must be {accepted}.")


@functools.cache
def _cards_worth(value: int) -> st.SearchStrategy[Card]:
    return cards(value=value)


@functools.cache
def _compositions() -> dict[int, list[tuple[int, ...]]]:
    """By total, the sorted values of every hand that was not bust before its highest card."""

    def longer(values: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        for value in range(max(values, default=_VALUES[0]), _VALUES.stop):
            yield (*values, value)
            if sum(values) + value <= USUAL_SCORING.target:
                yield from longer((*values, value))

    by_total = defaultdict(list)
    for values in longer(()):
        if len(values) > 1:
            by_total[USUAL_SCORING.usual_total(sum(values), values.count(1))].append(values)
    return dict(by_total)


@functools.lru_cache(maxsize=256)
def _hands_with(**facts: Any) -> st.SearchStrategy[Hand]:
    doubled = facts["doubled"]
    split_from = facts["split_from"]
    pair = facts["pair"]

    def fits(total: int, values: tuple[int, ...]) -> bool:
        is_bust = total > USUAL_SCORING.target
        found = {"soft": total > sum(values), "size": len(values), "bust": is_bust}
        if values != (10, 10):  # Two ten-values may be a pair or not.
            found["pair"] = len(values) == 2 and values[0] == values[1]
        before_busting = values[:-1] if is_bust else values
        return (
            all(facts[name] in (None, value) for name, value in found.items())
            and len(values) >= 2 + doubled
            and split_from in (None, *before_busting)
        )

    fitting: dict[int, dict[int, list[tuple[int, ...]]]] = defaultdict(dict)  # By total and size.
    has_history = doubled or split_from is not None
    if isinstance(doubled, int) and doubled >= 0 and not (facts["is_dealer"] and has_history):
        for total, compositions in _compositions().items():
            for values in compositions if facts["total"] in (None, total) else ():
                if fits(total, values):
                    fitting[total].setdefault(len(values), []).append(values)
    if not fitting:
        given = [
            f"{name}={quote(fact)}"
            for name, fact in facts.items()
            if fact != _DEFAULT_FACTS.get(name)
        ]
        raise InputError(f"No hand has {', '.join(given)}.")

    @st.composite
    def hand(draw: st.DrawFn) -> Hand:
        # The total comes first, so that a hand can shrink to fewer cards and keep it.
        by_size = fitting[draw(st.sampled_from(sorted(fitting)))]
        size = draw(st.sampled_from(sorted(by_size)))
        free = list(draw(st.sampled_from(by_size[size])))
        last = [free.pop()] if sum(free) > USUAL_SCORING.target else []
        first = [] if split_from is None else [free.pop(free.index(split_from))]
        values = [*first, *draw(st.permutations(free)), *last]
        held = [draw(_cards_worth(value)) for value in values]
        if pair is not None and values == [10, 10]:
            ranks = [rank for rank in "TJQK" if (rank == held[0].rank) is pair]
            held[1] = Card(draw(st.sampled_from(ranks)), held[1].suit)
        return Hand(held, is_dealer=facts["is_dealer"], doubled=doubled, split_from=split_from)

    return hand()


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

    >>> from hypothesis import find
    >>> find(side_bets(load("blackjack").with_rules(house_rule("buster"))), bool)
    {'buster': 1}
    """
    by_seat = choose_side_bets(draw(_games(game)), 1, chooser(draw))
    return dict(by_seat[0]) if by_seat else {}


@st.composite
def shoes(draw: st.DrawFn, game: Game) -> Shoe:
    """A game's whole shoe, often with a run of aces, pairs or low cards on top.

    >>> from hypothesis import find
    >>> find(shoes(load("blackjack")), bool)
    <Shoe with 312 of 312 cards left>
    """
    return choose_shoe(draw(_games(game)), chooser(draw))


def option_values(option: Option) -> st.SearchStrategy[Any]:
    """Values that an option accepts, whichever plugin declares it.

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


def _rule_options(name: str) -> st.SearchStrategy[dict[str, Any]]:
    declared = options_of(house_rule(name))
    values = {key: option_values(option) for key, option in declared.items()}
    return st.fixed_dictionaries({}, optional=values)


@st.composite
def variants(draw: st.DrawFn, *games: Variant | str, rules: Iterable[str] | None = None) -> Variant:
    """One of the games with random options and up to three of the house rules.

    Both default to all that are installed. What the game refuses is left out, such as a side bet on
    an up-card that it does not show.

    >>> from hypothesis import find
    >>> find(variants("pontoon", rules=["charlie"]), lambda game: len(game.plugins) > 2)
    <Variant 'pontoon': Basics, Pontoon, Charlie>
    """
    chosen = draw(st.sampled_from(games or installed_games()))
    game = (load(chosen) if isinstance(chosen, str) else chosen).copy()
    changes = draw(options(game))
    with contextlib.suppress(InputError):
        game = game.with_options(**changes)
    names = house_rules() if rules is None else list(rules)
    for name in draw(st.lists(st.sampled_from(names), max_size=3, unique=True)) if names else ():
        changes = draw(_rule_options(name))
        with contextlib.suppress(InputError):
            game = game.with_rules(house_rule(name, **changes))
    _DRAWN_FROM[game] = None if isinstance(chosen, str) else chosen
    return game


def rounds(
    game: Game,
    hand: Hand | Cards | st.SearchStrategy[Hand] | None = None,
    *,
    cards: Cards | st.SearchStrategy[Cards] | None = None,
) -> st.SearchStrategy[Round]:
    """Finished rounds, aimed at each distinct answer of each plugin that was added to the game.

    The rest are biased toward resplits, tricks, insurance and a shoe that runs out. Given a `hand`,
    every round deals it to the player, or to the dealer if it is the dealer's. It ends there if the
    rules let it stand, and otherwise draws on. Given `cards`, every round has them on top of the
    shoe.

    >>> from hypothesis import find
    >>> game = load("pontoon").with_rules(house_rule("triple-seven", pays=50))
    >>> find(rounds(game), lambda round: round.net >= 50).hands[0][0].ranks
    ('7', '7', '7')
    >>> print(find(rounds(game, hand="6H 7H 8H"), lambda round: True).hands[0][0])
    6H 7H 8H (21)
    """
    if hand is not None and cards is not None:
        raise InputError("rounds aims at a hand or at cards, but was given both. Give only one.")
    if isinstance(game, st.SearchStrategy):
        return game.flatmap(lambda drawn: rounds(drawn, hand, cards=cards))
    require_variant(game)
    if hand is not None:
        return _rounds_holding(game, hand)
    if cards is not None:
        return _rounds_from(game, cards)

    source = _DRAWN_FROM.get(game, game)
    if source and not currently_in_test_context():
        _aims_of(source)  # Now, so that no draw is slow.
    return _rounds(game, source)


@st.composite
def _rounds(draw: st.DrawFn, game: Variant, source: Variant | None) -> Round:
    game = working_copy(game)
    choose = chooser(draw)
    aims = _aims_of(source) if source and (source in _AIMS or _may_draw_slowly()) else ()
    played = _aimed_round(game, aims, choose) if aims else None
    return (played or random_round(game, choose)).finished()


def _aims_of(game: Variant) -> tuple[Aim, ...]:
    digest, aims = _AIMS.get(game, (None, ()))
    if digest != game.digest:
        bases = installed_bases(game)
        own_plugins = min((len(base.plugins) for _, base in bases), default=0)
        aims = find_aims(working_copy(game), own_plugins)
        _AIMS[game] = game.digest, aims
    return aims


def _may_draw_slowly() -> bool:
    """Whether the running test would let a search for aims pass its health check."""
    running = settings()
    return running.deadline is None or HealthCheck.too_slow in running.suppress_health_check


def _aimed_round(game: Variant, aims: Sequence[Aim], choose: Choose) -> PlayedRound | None:
    """An aim's shortest round, a variation on an aim, or None for a random round.

    Hypothesis never repeats an example, and a shortest round takes no choice but the first. So
    each is drawn just once, and one that is not yet met is as likely as all other rounds together.
    """
    # The plainest round of all comes first, as the one that every other shrinks toward.
    if shortest := choose([Script(), *(aim[0] for aim in aims), None]):
        return play_script(game, shortest)
    if choose(("random", "random", "varied")) == "random":
        return None
    script = choose(choose(aims)).with_bet(choose(BETS))
    stakes = [*choose_side_bets(game, 1, choose), *script.side_bets]
    side_bets = ({name: stake for each in stakes for name, stake in each.items()},)
    return play_script(game, attrs.evolve(script, seed=choose(SEEDS), side_bets=side_bets))


def _rounds_holding(
    game: Variant, hand: Hand | Cards | st.SearchStrategy[Hand]
) -> st.SearchStrategy[Round]:
    if isinstance(hand, st.SearchStrategy):
        wanted_hands = _drawable_hands(game, hand)
    else:
        wanted = game.hand(hand)
        if wanted.size < 2 or _script_holding(working_copy(game), wanted, None, seed=0) is None:
            raise InputError(f"No round of {game.name} was found that deals {wanted!r}.")
        wanted_hands = st.just(wanted)

    @st.composite
    def round_holding(draw: st.DrawFn) -> Round:
        rules = working_copy(game)
        choose = chooser(draw)
        wanted = rules.hand(draw(wanted_hands))
        opposite = Hand([choose(distinct_cards(rules)) for _ in range(2)])
        script = _script_holding(rules, wanted, opposite, choose(SEEDS))
        assume(script)  # A drawn hand may be one that the rules never deal.
        assert script
        script = script.with_bet(choose(BETS))
        return attrs.evolve(script, side_bets=choose_side_bets(rules, 1, choose)).play(rules)

    return round_holding()


@st.composite
def _drawable_hands(draw: st.DrawFn, game: Variant, hands: st.SearchStrategy[Hand]) -> Hand:
    """Those of some hands that a game lets be drawn.

    They may be few, as doubled hands of three cards are. A `filter` would give up on too many.
    """
    game = working_copy(game)
    for _ in range(_DRAWS_OF_A_HAND):
        hand = game.hand(draw(hands))
        if may_be_drawn(game, hand, random.Random(0)):
            return hand
    return reject()


def _script_holding(game: Variant, wanted: Hand, opposite: Hand | None, seed: int) -> Script | None:
    """A round with a hand in it. The other side begins with `opposite`, if that lets it be."""
    rng = random.Random(seed)
    own_side, other_side = ("dealer", "hand") if wanted.is_dealer else ("hand", "dealer")
    for attempt in range(_TRIES_AT_A_HAND):
        case = {own_side: wanted}
        if opposite and attempt == 0:
            case[other_side] = opposite
        played = round_reaching(game, case, rng)
        if played.error or holds(played.finished(), wanted):
            return played.script()
    return None


def _rounds_from(
    game: Variant, cards: Cards | st.SearchStrategy[Cards]
) -> st.SearchStrategy[Round]:
    stacks: st.SearchStrategy[Cards]
    if isinstance(cards, st.SearchStrategy):
        stacks = cards
    else:
        stack = cards if isinstance(cards, str) else tuple(cards)
        Shoe.new(game.cards, seed=0).stacked(stack)  # Cards that it lacks are refused at once.
        stacks = st.just(stack)

    @st.composite
    def round_from(draw: st.DrawFn) -> Round:
        choose = chooser(draw)
        rules = working_copy(game)
        shoe = Shoe.new(rules.cards, choose(SEEDS)).stacked(draw(stacks))
        return random_play(rules, shoe, (choose(BETS),), choose).finished()

    return round_from()


_BY_TYPE: dict[type, Callable[[], st.SearchStrategy[Any]]] = {
    Card: cards,
    Hand: hands,
    Shoe: lambda: shoes(variants()),
    Round: lambda: rounds(variants()),
    Variant: variants,
}
"""What `st.from_type` draws, by way of the package's entry point."""
