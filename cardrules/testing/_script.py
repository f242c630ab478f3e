"""Playing a round to its end, and writing it down so that it can be played again."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from .._cards import Card, parse_cards
from .._hooks import Action
from .._house_actions import Choice
from .._referee import Referee
from .._shoe import Shoe
from .._variant import Variant, in_use
from ..amounts import Exact
from ..errors import InputError, PluginError
from ..play._bets import USUAL_TERMS, Terms
from ..play._round import Move, Round
from ..play.events import Dealt
from ._transcript import source, transcript

ActionChooser = Callable[[Round], Move]
Bets = tuple[Exact | None, ...]
"""Each seat's bet, or None for an empty seat."""
SeatStakes = tuple[Mapping[str, Exact], ...]
"""Each seat's stakes on side bets, by name. It is empty if no seat has any."""

UNBOUNDED_SPLITS = 20
"""A seat that can split to more hands than this is taken to have no limit."""
UNBOUNDED_REPEATS = 20
"""A hand that can redraw, or take a house action, more often than this has no limit."""

_MOST_CARDS_IN_A_STEP = 60


def _read_cards(cards: str | Iterable[Card]) -> tuple[Card, ...]:
    return parse_cards(cards) if isinstance(cards, str) else tuple(cards)


def _read_actions(actions: str | Iterable[Choice]) -> tuple[Choice, ...]:
    """Any other word may name a house action, which only a game can tell."""
    words = actions.split() if isinstance(actions, str) else actions
    return tuple(Action(word) if word in tuple(Action) else word for word in words)


@attrs.frozen
class Script:
    """The first round at a table, as `cardrules play` takes it.

    :param bets: One bet a seat, or None for an empty one.
    :param cards: The top of the shoe in the order dealt, as cards or as text.
    :param actions: The actions in the order taken, or their usual names as one text. A house
        action is its name.
    :param seed: Shuffles the rest of the shoe.
    :param amounts: Each action's money, where None or no entry means the most that is allowed.
    :param side_bets: Each seat's stakes on side bets, by name.
    :param live_banker: Whether the actions include the banker's choices.
    :param chip: The smallest unit of money, if there is one.
    :param funds: Each seat's money, or None for no limit. With no entries, no seat has a limit.

    >>> from cardrules import load
    >>> print(Script(bets=(10,), cards="5 9 6 9 T", actions="double").play(load("blackjack")).net)
    20
    """

    bets: Bets = (1,)
    cards: tuple[Card, ...] = attrs.field(default=(), converter=_read_cards)
    actions: tuple[Choice, ...] = attrs.field(default=(), converter=_read_actions)
    seed: int = 0
    amounts: tuple[Exact | None, ...] = ()
    side_bets: SeatStakes = attrs.field(default=(), hash=False)
    live_banker: bool = False
    chip: Exact | None = None
    funds: tuple[Exact | None, ...] = ()

    @property
    def _terms(self) -> Terms:
        return Terms(self.live_banker, self.chip, self.funds)

    @property
    def moves(self) -> tuple[Move, ...]:
        """Each action with its amount."""
        amounts = itertools.chain(self.amounts, itertools.repeat(None))
        return tuple(map(Move, self.actions, amounts))  # type: ignore[arg-type]

    @property
    def actions_text(self) -> str:
        """The moves as `--actions` takes them, such as `double:5 stand`."""
        return " ".join(
            action if amount is None else f"{action}:{amount}" for action, amount in self.moves
        )

    def with_moves(self, moves: Iterable[Move]) -> "Script":
        """The same bets and cards, with other actions and amounts.

        :param moves: Each action with its amount, as `round.moves` has them.
        """
        moves = tuple(moves)
        amounts = tuple(move.amount for move in moves)
        if all(amount is None for amount in amounts):
            amounts = ()
        return attrs.evolve(self, actions=tuple(move.action for move in moves), amounts=amounts)

    def with_bet(self, bet: Exact) -> "Script":
        """A script of one seat with another bet, and with its amounts scaled to match.

        :param bet: The new bet.
        """
        (old_bet,) = filter(None, self.bets)
        amounts = tuple(amount and Fraction(amount * bet, old_bet) for amount in self.amounts)
        return attrs.evolve(self, bets=(bet,), amounts=amounts)

    def play(self, game: Variant) -> Round:
        """The round after the script's actions.

        :param game: The rules to play it under.
        """
        game = in_use(game)
        shoe = Shoe.new(game.cards, self.seed).stacked(self.cards)
        *_, round = Round.replay(
            game, shoe, self.bets, self.moves, self.side_bets or None, **_keywords(self._terms)
        )
        return ShownRound.of(round) if round.over else round


class ShownRound(Round):
    """A finished round that Hypothesis prints in full, as Python that can go in an `@example`."""

    __slots__ = ()

    @classmethod
    def of(cls, round: Round) -> Round:
        return cls(round._state)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        script = PlayedRound.of(self).script()
        comments = [f"# {line}" for line in transcript(self.game, script, self)]
        with printer.group(4, "("):
            for line in [*comments, source(self.game, script)]:
                printer.break_()
                printer.text(line)
        printer.break_()
        printer.text(")")


@attrs.frozen
class PlayedRound:
    """A round played to its end, or to the last decision before a hook failed.

    `round` is None if a hook failed in the deal.
    """

    game: Variant
    shoe: Shoe
    bets: Bets
    side_bets: SeatStakes
    moves: tuple[Move, ...]
    round: Round | None
    error: PluginError | None = None
    terms: Terms = USUAL_TERMS

    @classmethod
    def of(cls, round: Round) -> "PlayedRound":
        side_bets = round.side_bets if any(round.side_bets) else ()
        moves = tuple(map(_simplified, history(round), round.moves))
        return cls(
            round.game,
            round.first_shoe,
            round.first_bets,
            side_bets,
            moves,
            round,
            terms=_terms_of(round),
        )

    @functools.cached_property
    def deals(self) -> list[Dealt]:
        events = self.round.events if self.round else ()
        return [event for event in events if isinstance(event, Dealt)]

    def finished(self) -> Round:
        """The round, or the error that stopped it."""
        if self.error:
            raise self.error
        assert self.round
        return self.round

    def script(self) -> Script:
        """The same cards and moves, at a new table."""
        order = self._dealing_order()
        drawn = len(self.deals)
        if self.error:
            # The step that failed left no record, so find the fewest cards that reach the failure.
            counts = range(drawn, min(drawn + _MOST_CARDS_IN_A_STEP, len(order)) + 1)
            drawn = next((count for count in counts if self._fails_with(order[:count])), drawn)
        script = Script(self.bets, order[:drawn], side_bets=self.side_bets, **self.terms._asdict())
        return script.with_moves(self.moves)

    def again(self, game: Variant) -> "PlayedRound":
        """The same shoe, bets and moves, under some rules."""
        choose = follow(self.moves)
        return play_round(game, self.shoe, self.bets, choose, self.side_bets, self.terms)

    def _fails_with(self, cards: tuple[Card, ...]) -> bool:
        return attrs.evolve(self, shoe=Shoe(cards)).again(self.game).error is not None

    def _dealing_order(self) -> tuple[Card, ...]:
        shoe = self.shoe
        if not shoe.is_due(self.game.cut):
            return shoe.refilled(shoe.position).cards
        return (shoe.shuffled_lazily() if self.game.shuffles_every_round else shoe.shuffled()).cards


def _terms_of(round: Round) -> Terms:
    has_limit = any(funds is not None for funds in round.funds)
    return Terms(round.live_banker, round.chip, round.funds if has_limit else ())


def _keywords(terms: Terms) -> dict[str, Any]:
    """As `Round.deal` takes them."""
    return terms._asdict() | {"funds": terms.funds or None}


def has_real_players(round: Round) -> bool:
    """Whether a round has a live banker, chips, funds or an empty seat."""
    return _terms_of(round) != USUAL_TERMS or None in round.first_bets


def passive_action(round: Round) -> Action:
    """The action that ends a round soonest."""
    assert round.default_action
    return round.default_action


def follow(moves: Iterable[Move]) -> ActionChooser:
    """Make these moves, passing over any that is not legal, and then play passively."""
    left = iter(moves)

    def choose(round: Round) -> Move:
        legal = (move for move in left if move.action in round.legal_actions)
        return next(legal, None) or Move(passive_action(round))

    return choose


def _simplified(round: Round, move: Move) -> Move:
    """The move, with no amount unless that is allowed and is less than the most."""
    if move.amount is None:
        return move
    try:
        round.cost(move.action, move.amount)
    except InputError:
        return Move(move.action)
    _, most = round.amounts[move.action]
    return Move(move.action) if move.amount == most else move


def play_round(
    game: Variant,
    shoe: Shoe,
    bets: Bets,
    choose: ActionChooser,
    side_bets: SeatStakes = (),
    terms: Terms = USUAL_TERMS,
) -> PlayedRound:
    """Play a round, asking the hooks all that a table in front of a player would ask."""
    game = in_use(game)
    round = None
    moves = []
    try:
        round = Round.deal(game, shoe, *bets, side_bets=side_bets or None, **_keywords(terms))
        while not round.over:
            for action in round.legal_actions:
                round.cost(action)
                game.action_name(action, round.hand)
            move = _simplified(round, choose(round))
            moves.append(move)
            round = round.after(move.action, amount=move.amount)
        for result in round.results:
            game.tier_name(result.tier)
        _ = round.next_banker
    except PluginError as error:
        return PlayedRound(game, shoe, bets, side_bets, tuple(moves), round, error, terms)
    return PlayedRound(game, shoe, bets, side_bets, tuple(moves), round, terms=terms)


def play_script(game: Variant, script: Script) -> PlayedRound | None:
    """Play a script to the end of its round; None if its cards or its stakes are refused."""
    game = in_use(game)
    try:
        shoe = Shoe.new(game.cards, script.seed).stacked(script.cards)
        choose = follow(script.moves)
        return play_round(game, shoe, script.bets, choose, script.side_bets, script._terms)
    except InputError:
        return None


def history(round: Round) -> tuple[Round, ...]:
    """The round at each of its decisions, and last as it is now.

    :param round: Any round.

    >>> from cardrules import Table, load
    >>> round = Table(load("blackjack"), stack="5 9 6 9 T").deal(1).after("hit")
    >>> [step.hands[0][0].total for step in history(round)]
    [11, 21]
    """
    return _history(round, round.game.referee)


# Every invariant walks the same round. Rounds compare equal across copies of a game, each of which
# has a referee of its own.
@functools.lru_cache(maxsize=1)
def _history(round: Round, referee: Referee) -> tuple[Round, ...]:
    steps = list(replay(round, round.game, round.first_shoe))
    if round.void and not steps[-1].over:
        steps.append(steps[-1].voided())
    return tuple(steps)


def replay(round: Round, game: Variant, shoe: Shoe) -> Iterator[Round]:
    """Each step of a round that has this one's bets and moves, but the given game and shoe."""
    terms = _keywords(_terms_of(round))
    return Round.replay(game, shoe, round.first_bets, round.moves, round.side_bets, **terms)
