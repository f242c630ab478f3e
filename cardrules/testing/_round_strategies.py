"""Drawing rounds: aimed at a variant's added plugins, at one hand, or from given cards."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import attrs
from hypothesis import HealthCheck, assume, currently_in_test_context, event, reject, settings
from hypothesis import strategies as st

from .._cards import Cards
from .._hands import Hand
from .._shoe import Shoe
from .._variant import Variant, working_copy
from ..errors import InputError
from ..play._round import Round
from ._aims import Aim, aims, answer_text
from ._random_rounds import BETS, SEEDS, Choose, choose_side_bets, random_play, random_round
from ._recorder import HookRecorder
from ._replay_line import added_plugins
from ._script import PlayedRound, Script, ShownRound, play_script
from ._search.reachable import distinct_cards
from ._search.scenarios import holds, may_be_drawn, round_reaching
from ._shrinker import size
from ._tracebacks import users_cause
from ._transcript import source, transcript
from ._under_hypothesis import unexplained

Dealer = Callable[[Variant, st.DrawFn], PlayedRound]
"""Plays a round of a working copy, making its choices by `draw`."""

_FIRST_AIMS = 80
"""About how many aims Hypothesis' usual 100 examples can meet, beside some random rounds."""

_ADVICE = "This raises the error again, so put it in a test's body, not in an @example:"

_TRIES_AT_A_HAND = 30
_DRAWS_OF_A_HAND = 12


def chooser(draw: st.DrawFn | Any) -> Choose:
    """A function that picks from a sequence by Hypothesis' `draw`, and shrinks to the first."""
    return lambda items: items[draw(st.integers(0, len(items) - 1))]


def finished_rounds(
    game: Variant, deal: Dealer, *, void_rounds: bool, counts_answers: bool
) -> st.SearchStrategy[Round]:
    """The rounds that `deal` plays. A hook's failure is raised with the round that led to it."""
    answers = _AnswerCounter(game) if counts_answers else None

    @st.composite
    def rounds(draw: st.DrawFn) -> Round:
        __tracebackhide__ = True
        with unexplained():
            played = deal(working_copy(game), draw)
            if answers:
                answers.count(played)
            raise_with_its_round(played, game)
        round = played.finished()
        assume(void_rounds or not round.void)
        return ShownRound.of(round)

    return rounds()


def raise_with_its_round(played: PlayedRound, game: Variant) -> None:
    """If a hook failed, raise its error, with the round that led to it as a note."""
    __tracebackhide__ = True
    if error := played.error:
        script = played.script()
        lines = [*transcript(game, script, played.round), _ADVICE, source(game, script)]
        error.add_note("\n    ".join(["In this round:", *lines]))
        cause = users_cause(error)
        raise error.with_traceback(None) from cause


class _AnswerCounter:
    """Tells Hypothesis' statistics which answers the added plugins give in a round."""

    def __init__(self, game: Variant) -> None:
        self._added = added_plugins(game)
        self._recorder = HookRecorder(game, strict=False) if self._added else None

    def count(self, played: PlayedRound) -> None:
        recorder = self._recorder
        if recorder is None:
            return
        # A table remembers its rulings, so only a replay that remembers none shows every call.
        with recorder.forgetting(), recorder.logging() as log:
            played.again(recorder.game)
        for recorded, given, answer in log:
            if any(recorded.plugin is plugin for plugin in self._added):
                arguments = dict(zip(recorded.found.arguments, given, strict=False))
                if text := answer_text(recorded, answer, arguments.get("action")):
                    event(text)


def at_aims(source_game: Variant | None, void_rounds: bool, real_players: bool) -> Dealer:
    """Deals the aims of a game, if one is given, and random rounds."""
    is_searched = source_game is not None and not currently_in_test_context()
    if source_game and is_searched:
        aims(source_game)  # Now, so that no draw is slow.

    def deal(game: Variant, draw: st.DrawFn) -> PlayedRound:
        choose = chooser(draw)
        found: Sequence[Aim] = ()
        # This turns on the running test alone, and not on whether another has made the search.
        if source_game and (is_searched or _may_draw_slowly()):
            found = aims(source_game)
        elif source_game and added_plugins(source_game):
            event("no aims: make the strategy outside the test, or set deadline=None")
        played = _aimed_round(game, found, choose) if found else None
        played = played or random_round(game, choose, real_players=real_players)
        if played.round and played.round.void and not void_rounds:
            whole_shoe = Shoe.new(game.cards, choose(SEEDS))
            played = random_play(
                game,
                whole_shoe,
                tuple(filter(None, played.bets)),
                choose,
                real_players=real_players,
            )
        return played

    return deal


def _may_draw_slowly() -> bool:
    """Whether the running test would let a search for aims pass its health check."""
    running = settings()
    return running.deadline is None or HealthCheck.too_slow in running.suppress_health_check


def _aimed_round(game: Variant, found: Sequence[Aim], choose: Choose) -> PlayedRound | None:
    """An aim's round, a variation on one, or None for a random round.

    Hypothesis never repeats an example, and one of the first aims takes no choice but the first. So
    each is drawn just once, and one that is not yet met is as likely as all other rounds together.
    """
    scripts = [aim.script for aim in found]
    event(f"{len(found)} aims")
    # A failure shrinks toward the front: to the plainest round of all, or else to an answer's own.
    first = sorted(found[:_FIRST_AIMS], key=lambda aim: (bool(aim.neighbour), size(aim.script)))
    if script := choose([Script(), *(aim.script for aim in first), None]):
        return play_script(game, script)
    later = scripts[_FIRST_AIMS:]
    kind = choose(["random", "random", "varied", *(["later"] if later else [])])
    if kind == "random":
        return None
    if kind == "later":
        return play_script(game, choose(later))
    script = choose(scripts).with_bet(choose(BETS))
    stakes = [*choose_side_bets(game, 1, choose), *script.side_bets]
    side_bets = {name: stake for each in stakes for name, stake in each.items()}
    return play_script(game, attrs.evolve(script, side_bets=(side_bets,) if side_bets else ()))


def at_a_hand(game: Variant, hand: Hand | Cards | st.SearchStrategy[Hand]) -> Dealer:
    """Deals a hand, against varied cards at the other side."""
    if not isinstance(hand, st.SearchStrategy):
        hand = game.hand(hand)
        is_too_short = hand.size < (1 if hand.taken else _dealt_size(game, hand.is_dealer))
        if is_too_short or _script_holding(working_copy(game), hand, None, seed=0) is None:
            raise InputError(f"No round of {game.name} was found that deals {hand!r}.")

    def deal(game: Variant, draw: st.DrawFn) -> PlayedRound:
        choose = chooser(draw)
        wanted = game.hand(hand) if isinstance(hand, Hand) else _drawable_hand(game, hand, draw)
        opposite_size = _dealt_size(game, not wanted.is_dealer)
        opposite = Hand([choose(distinct_cards(game)) for _ in range(opposite_size)])
        # A drawn hand may be one that the rules never deal.
        script = _script_holding(game, wanted, opposite, choose(SEEDS)) or reject()
        script = script.with_bet(choose(BETS))
        script = attrs.evolve(script, side_bets=choose_side_bets(game, 1, choose))
        return play_script(game, script) or reject()

    return deal


def _dealt_size(game: Variant, is_dealer: bool) -> int:
    deal = game.referee.deal
    return deal.dealer_cards if is_dealer else deal.seat_cards


def _drawable_hand(game: Variant, hands: st.SearchStrategy[Hand], draw: st.DrawFn) -> Hand:
    """One of some hands that a game lets be drawn.

    They may be few, as doubled hands of three cards are. A `filter` would give up on too many.
    """
    for _ in range(_DRAWS_OF_A_HAND):
        hand = game.hand(draw(hands))
        if may_be_drawn(game, hand):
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


def from_cards(
    game: Variant, cards: Cards | st.SearchStrategy[Cards], real_players: bool
) -> Dealer:
    """Deals from a shoe that has some cards on top, with random play."""
    stacks: st.SearchStrategy[Cards]
    if isinstance(cards, st.SearchStrategy):
        stacks = cards
    else:
        stack = cards if isinstance(cards, str) else tuple(cards)
        Shoe.new(game.cards, seed=0).stacked(stack)  # Cards that it lacks are refused at once.
        stacks = st.just(stack)

    def deal(game: Variant, draw: st.DrawFn) -> PlayedRound:
        choose = chooser(draw)
        shoe = Shoe.new(game.cards, choose(SEEDS)).stacked(draw(stacks))
        return random_play(game, shoe, (choose(BETS),), choose, real_players=real_players)

    return deal
