"""Making a round as short as it can be while it still shows something, such as a fault.

The search is greedy. It tries simpler scripts one after another: fewer seats, plainer stakes, fewer
cards and moves, then other cards. The first that plays as a smaller round and still shows the thing
becomes the new start. It ends when no simpler script does, or when its effort is spent.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import attrs

from ..deal import ToDealer, ToSeats
from ..play._round import Move
from ..play.events import Acted
from ._script import PlayedRound, Script, play_script

T = TypeVar("T")

EFFORT = 20_000
"""How many cards may be dealt in all, over the scripts that are tried."""
SMALL_EFFORT = 1_000
"""The same for a round that was built from the shortest hands already."""

_MOST_CARDS_DROPPED = 4


def shrink(
    played: PlayedRound, shows: Callable[[PlayedRound], object], effort: int = EFFORT
) -> PlayedRound | None:
    """The shortest round found, or None if the round shows nothing as a table's first."""
    game = played.game
    best = play_script(game, played.script())
    if not best or not shows(best):
        return None
    best_script = best.script()
    tried = {best_script}
    candidates = _simpler_scripts(best, best_script)
    while effort > 0 and (candidate := next(candidates, None)):
        if candidate in tried:
            continue
        tried.add(candidate)
        effort -= len(candidate.cards)
        attempt = play_script(game, candidate)
        # Writing down a round that failed is slow, so that waits until it shows the thing.
        if not attempt or (attempt.error and not shows(attempt)):
            continue
        script = attempt.script()
        if size(script) < size(best_script) and (attempt.error or shows(attempt)):
            best = attempt
            best_script = script
            candidates = _simpler_scripts(best, best_script)
    return best


def size(script: Script) -> tuple[int, ...]:
    """What makes one script simpler than another, weightiest first."""
    side_stakes = [stake for stakes in script.side_bets for stake in stakes.values()]
    return (
        len(script.bets),
        script.live_banker + bool(script.chip) + bool(script.funds),
        len(script.cards),
        len(script.actions),
        sum(stakes != script.side_bets[0] for stakes in script.side_bets),
        len(side_stakes),
        sum(amount is not None for amount in script.amounts),
        sum(stake != 1 for stake in (*script.bets, *side_stakes)),
    )


def _simpler_scripts(played: PlayedRound, script: Script) -> Iterator[Script]:
    yield from _with_fewer_seats(played, script)
    yield from _with_usual_terms(script)
    yield from _with_plainer_stakes(script)
    yield from _with_fewer_cards_and_moves(script)
    yield from _with_other_cards(played, script)


def _with_fewer_seats(played: PlayedRound, script: Script) -> Iterator[Script]:
    seats = range(len(script.bets))
    if len(seats) > 1:
        for seat in seats:
            yield _with_seats(played, script, [seat])
        for seat in seats:
            yield _with_seats(played, script, [other for other in seats if other != seat])


def _with_seats(played: PlayedRound, script: Script, seats: list[int]) -> Script:
    """The script with only these seats' bets, cards and moves."""
    owners = [deal.seat for deal in played.deals] or _owners_in_the_deal(played)
    events = played.round.events if played.round else ()
    actors = [event.seat for event in events if isinstance(event, Acted)]

    def kept(items: Sequence[T], whose: Iterable[int | None]) -> tuple[T, ...]:
        pairs = zip(items, itertools.chain(whose, itertools.repeat(None)), strict=False)
        return tuple(item for item, seat in pairs if seat is None or seat in seats)

    return attrs.evolve(
        script.with_moves(kept(script.moves, actors)),
        bets=kept(script.bets, itertools.count()),
        side_bets=kept(script.side_bets, itertools.count()),
        funds=kept(script.funds, itertools.count()),
        cards=kept(script.cards, owners),
    )


def _owners_in_the_deal(played: PlayedRound) -> list[int | None]:
    """Whose each card would have been, in a deal that failed and so has no events."""
    referee = played.game.referee
    seats = [seat for seat, bet in enumerate(played.bets) if bet for _ in range(referee.deal.hands)]
    owners: list[int | None] = []
    for step in referee.deal.steps:
        if isinstance(step, ToSeats):
            owners += seats
        elif isinstance(step, ToDealer) and (referee.has_hole_card or None not in owners):
            owners.append(None)
    return owners


def _with_usual_terms(script: Script) -> Iterator[Script]:
    yield attrs.evolve(script, funds=())
    yield attrs.evolve(script, chip=None)
    yield attrs.evolve(script, live_banker=False)


def _with_plainer_stakes(script: Script) -> Iterator[Script]:
    seats = len(script.bets)
    yield attrs.evolve(script, amounts=())
    yield script.with_bet(1) if seats == 1 else attrs.evolve(script, bets=(1,) * seats)
    yield attrs.evolve(script, side_bets=())
    names = list(dict.fromkeys(name for stakes in script.side_bets for name in stakes))
    for kept in [*([name] for name in names), names] if names else ():
        yield attrs.evolve(script, side_bets=(dict.fromkeys(kept, 1),) * seats)


def _without(items: tuple[T, ...], start: int, count: int = 1) -> tuple[T, ...]:
    return items[:start] + items[start + count :]


def _fewer_moves(moves: tuple[Move, ...]) -> list[tuple[Move, ...]]:
    one_dropped = [_without(moves, place) for place in range(len(moves))]
    cut_short = [moves[:count] for count in range(len(moves) - 1)]
    return list(dict.fromkeys(one_dropped + cut_short))


def _with_fewer_cards_and_moves(script: Script) -> Iterator[Script]:
    cards = script.cards
    fewer_cards = [
        _without(cards, place, count)
        for count in range(1, _MOST_CARDS_DROPPED + 1)
        for place in reversed(range(len(cards) - count + 1))
    ]
    choices_of_moves = [script.moves, *_fewer_moves(script.moves)]
    for kept, moves in itertools.product([cards, *fewer_cards], choices_of_moves):
        yield attrs.evolve(script.with_moves(moves), cards=kept)


def _with_other_cards(played: PlayedRound, script: Script) -> Iterator[Script]:
    """A higher card may let the dealer stand sooner, or a hand keep its total with a card less."""
    by_value = {card.value: card for card in played.game.cards}
    high_to_low = [by_value[value] for value in sorted(by_value, reverse=True)]
    starts = [script]
    for place in reversed(range(len(script.cards))):
        for moves in _fewer_moves(script.moves)[:3] or [script.moves]:
            starts.append(
                attrs.evolve(script.with_moves(moves), cards=_without(script.cards, place))
            )
    for start in starts:
        for place, card in itertools.product(range(len(start.cards)), high_to_low):
            yield attrs.evolve(start, cards=(*start.cards[:place], card, *start.cards[place + 1 :]))
