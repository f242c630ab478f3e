"""Making a failing round as short as it can be while it still fails."""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

import attrs

from ..errors import InputError
from ..play.events import Acted
from ..variant import Variant
from .script import Script, Trial, rehearse

T = TypeVar("T")

EFFORT = 20_000
"""How many cards may be dealt in all, over the shorter rounds that are tried."""
STAGED_EFFORT = 1_000
"""The same for a staged round, which was built from the shortest hands already."""


def shrink(trial: Trial, fails: Callable[[Trial], object], effort: int = EFFORT) -> Trial | None:
    """The shortest failing round found, or None if it does not fail as a table's first round."""
    game = trial.game
    first = _attempt(game, trial.script())
    if not first or not fails(first):
        return None
    best, script = first, first.script()
    tried = {script}
    candidates = _shorter(best, script)
    while effort > 0 and (candidate := next(candidates, None)):
        if candidate in tried:
            continue
        tried.add(candidate)
        effort -= len(candidate.cards)
        attempt = _attempt(game, candidate)
        if attempt and fails(attempt) and _size(played := attempt.script()) < _size(script):
            best, script = attempt, played
            candidates = _shorter(best, script)
    return best


def _attempt(game: Variant, script: Script) -> Trial | None:
    try:
        return rehearse(game, script)
    except InputError:
        return None  # It asks for more of a card than the shoe holds.


def _size(script: Script) -> tuple[int, ...]:
    return (
        len(script.bets),
        len(script.cards),
        len(script.actions),
        len(script.bets) - script.bets.count(1),
    )


def _without(items: tuple[T, ...], start: int, count: int = 1) -> tuple[T, ...]:
    return items[:start] + items[start + count :]


def _shorter(trial: Trial, script: Script) -> Iterator[Script]:
    if len(script.bets) > 1:
        seats = range(len(script.bets))
        yield from (_with_seats(trial, script, [seat]) for seat in seats)
        yield from (_with_seats(trial, script, [s for s in seats if s != seat]) for seat in seats)
    yield attrs.evolve(script, bets=(1,) * len(script.bets))

    cards, actions = script.cards, script.actions
    fewer_actions = [actions, *(_without(actions, place) for place in range(len(actions)))]
    fewer_actions += [actions[:count] for count in range(len(actions) - 1)]
    fewer_actions = list(dict.fromkeys(fewer_actions))
    fewer_cards = [
        _without(cards, place, count)
        for count in (1, 2, 3, 4)
        for place in reversed(range(len(cards) - count + 1))
    ]
    for kept, taken in itertools.product([cards, *fewer_cards], fewer_actions):
        yield attrs.evolve(script, cards=kept, actions=taken)

    # Two small cards may become one larger: a hand keeps its total, or the dealer stands sooner.
    values = {card.value: card for card in trial.game.cards}
    for kept in [cards, *fewer_cards[: len(cards)]]:
        for place, value in itertools.product(range(len(kept)), sorted(values, reverse=True)):
            changed = (*kept[:place], values[value], *kept[place + 1 :])
            for taken in fewer_actions[:1] if kept is cards else fewer_actions[1:4] or [actions]:
                yield attrs.evolve(script, cards=changed, actions=taken)


def _with_seats(trial: Trial, script: Script, seats: list[int]) -> Script:
    """The script with only these seats' bets, cards and actions."""
    events = trial.round.events if trial.round else ()
    # A deal that failed has no events, but goes round the table twice.
    owners = [deal.seat for deal in trial.deals] or [*range(len(script.bets)), None] * 2
    actors = [event.seat for event in events if isinstance(event, Acted)]

    def kept(items: tuple[T, ...], whose: list[int] | list[int | None]) -> tuple[T, ...]:
        pairs = zip(items, itertools.chain(whose, itertools.repeat(None)), strict=False)
        return tuple(item for item, seat in pairs if seat is None or seat in seats)

    bets = tuple(script.bets[seat] for seat in seats)
    return Script(bets, kept(script.cards, owners), kept(script.actions, actors), script.seed)
