"""A round in words, for the report of a failing test."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .._cards import format_cards
from .._variant import Variant
from ..amounts import Exact, money_text, simplest
from ..play._round import Round
from ..play.events import Shuffled
from ._replay_line import expression_for, play_command, words_for

if TYPE_CHECKING:
    from ._script import Script


def transcript(game: Variant, script: "Script", round: Round | None) -> Iterator[str]:
    """The bets, cards, moves and results, and the replay line. A failed deal has no round."""
    if script.live_banker:
        yield "The banker is live."
    if script.chip:
        yield f"A chip is {money_text(script.chip)}."
    for seat, bet in enumerate(script.bets):
        if bet is None:
            yield f"Seat {seat} is empty."
            continue
        if script.funds and (funds := script.funds[seat]) is not None:
            yield f"Seat {seat} has funds of {money_text(funds)}."
        stakes = script.side_bets[seat] if script.side_bets else {}
        sides = "".join(f", and {money_text(stake)} on {name}" for name, stake in stakes.items())
        yield f"Seat {seat} bets {money_text(bet)}{sides}."
    yield f"Cards: {format_cards(script.cards)}"
    yield f"Moves: {script.actions_text or 'none'}"
    if round is not None:
        yield from _results(round) if round.over else _hands(round)
    if command := play_command(script, words_for(game)):
        yield command


def _hands(round: Round) -> Iterator[str]:
    yield f"The dealer has {round.dealer}."
    for seat, hands in enumerate(round.hands):
        if hands:
            yield f"Seat {seat} has {' and '.join(map(str, hands))}."


def _results(round: Round) -> Iterator[str]:
    yield f"The dealer has {round.dealer}."
    for result in round.results:
        hand = result.hand
        history = {"split": hand.split_from, "redrawn": hand.redrawn, "doubled": hand.doubled}
        words = [word for word, fact in history.items() if fact]
        words += ["switched"] * hand.switched + [f"took {name}" for name in hand.taken]
        done = "".join(f", {word}" for word in words)
        yield (
            f"Seat {result.seat} has {hand}{done}: {result.outcome} "
            f"({result.rule or result.reason}), net {money_text(result.net)}."
        )
    for side in round.side_results:
        yield (
            f"Seat {side.seat}'s {side.name}: {side.line or side.outcome}, "
            f"net {money_text(side.net)}."
        )
    yield f"The round nets {money_text(round.net or 0)}."
    if round.void or Shuffled(whole_shoe=False) in round.events:
        yield "Its shoe ran out or it was given up, which a replay from a new shoe leaves out."


def source(game: Variant, script: "Script") -> str:
    """Python that plays the script. Rules that it cannot spell out are called `game`."""
    arguments = [f'cards="{format_cards(script.cards)}"']
    if script.actions:
        arguments.append(f'actions="{" ".join(script.actions)}"')
    if script.amounts:
        arguments.append(f"amounts={_plainest(script.amounts)!r}")
    if script.bets != (1,):
        arguments.append(f"bets={_plainest(script.bets)!r}")
    if script.side_bets:
        side_bets = tuple(
            {name: simplest(stake) for name, stake in stakes.items()} for stakes in script.side_bets
        )
        arguments.append(f"side_bets={side_bets!r}")
    if script.live_banker:
        arguments.append("live_banker=True")
    if script.chip:
        arguments.append(f"chip={simplest(script.chip)!r}")
    if script.funds:
        arguments.append(f"funds={_plainest(script.funds)!r}")
    return f"Script({', '.join(arguments)}).play({expression_for(game) or 'game'})"


def _plainest(amounts: tuple[Exact | None, ...]) -> tuple[Exact | None, ...]:
    return tuple(amount and simplest(amount) for amount in amounts)
