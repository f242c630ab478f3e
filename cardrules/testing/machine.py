"""A Hypothesis state machine that keeps a table going over many shoes."""

import contextlib
import functools
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar

import attrs
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from .._hooks import Action
from .._house_actions import Choice
from .._variant import working_copy
from ..errors import IllegalActionError, InputError, PluginError
from ..play._bets import MAX_SEATS, USUAL_TERMS, Terms
from ..play._round import Move, Round
from ..play._table import Table
from ..play.events import Shuffled
from . import strategies
from ._invariants import Invariant
from ._random_rounds import (
    Choose,
    choose_bets,
    choose_move,
    choose_shoe,
    choose_side_bets,
    choose_terms,
    seat_real_players,
)
from ._round_checker import RoundChecker
from ._round_strategies import raise_with_its_round
from ._script import Bets, PlayedRound, SeatStakes, passive_action
from ._shrinker import EFFORT, shrink
from ._under_hypothesis import is_hypothesis_searching, unexplained

__all__ = ["TableMachine"]

_STACKED_CARDS = 24
_MOST_ROUNDS_IN_A_STEP = 30
_MOVES_IN_A_STEP = (1_000, 1_000, 1_000, 0, 1, 2)
_SEEDS = st.integers(0, 255)
"""A step draws one small seed. Every draw costs Hypothesis whole runs of the table to shrink, and
`RoundChecker` finds the shortest round of a fault far sooner by itself."""


class TableMachine(RuleBasedStateMachine):
    """Deals, acts, voids, saves and restores, beside a twin table that is never restored.

    Subclass it with a `game`, and any further Hypothesis rules. It may set `own_invariants`, `skip`
    and `void_rounds`, which are as for `check_variant`. With `real_players`, the table may have a
    live banker and chips, and its rounds funds and empty seats.

    >>> from hypothesis import settings
    >>> from hypothesis.stateful import run_state_machine_as_test
    >>> from cardrules import load
    >>> class MyTable(TableMachine):
    ...     game = load("blackjack", decks=1)
    >>> brief = settings(max_examples=2, stateful_step_count=5, deadline=None, database=None)
    >>> run_state_machine_as_test(MyTable, settings=brief)
    """

    game: ClassVar[strategies.Game]
    own_invariants: ClassVar[Iterable[Invariant]] = ()
    skip: ClassVar[Iterable[str]] = ()
    void_rounds: ClassVar[bool] = False
    real_players: ClassVar[bool] = False

    table: Table
    """The table under test. A restore replaces it, so read it afresh in each rule."""
    shuffles = 0
    """How many times the whole shoe has been shuffled."""
    _asked: PlayedRound | None = None
    """The last deal and the moves since, with any that failed."""
    _restored: Table | None = None
    _restored_round: Round | None = None

    @initialize(data=st.data(), seed=_SEEDS)
    @unexplained()
    def open_table(self, data: st.DataObject, seed: int) -> None:
        """Opens both tables, often with a run of aces, pairs or low cards on top of the shoe.

        :param data: Draws the game, if that is a strategy.
        :param seed: Chooses the shoe.
        """
        game = getattr(type(self), "game", None)
        if game is None:
            name = type(self).__name__
            raise InputError(f'{name} has no game. Give it one, as in game = load("blackjack").')
        game = working_copy(data.draw(game) if isinstance(game, st.SearchStrategy) else game)
        choose = random.Random(seed).choice
        stack = choose_shoe(game, choose).cards[:_STACKED_CARDS]
        self._terms = terms = choose_terms(choose) if self.real_players else USUAL_TERMS
        self.table, self._twin = (
            Table(game, seed=seed, stack=stack, live_banker=terms.live_banker, chip=terms.chip)
            for _ in range(2)
        )
        self._checker = RoundChecker(
            type(self).own_invariants, self.skip, void_rounds=self.void_rounds
        )

    @property
    def in_round(self) -> bool:
        """Whether a round is under way."""
        return self.table.round is not None and not self.table.round.over

    def _at_both_tables(self, step: Callable[[Table], Round], replaying: bool = True) -> Round:
        round = step(self.table)
        assert round == step(self._twin), "Two tables of one seed have parted."
        if round.over and round.bets:
            self._checker.check(PlayedRound.of(round), replaying=replaying)
        return round

    @contextlib.contextmanager
    def _showing_the_round(self) -> Iterator[None]:
        """Give a hook's failure a short round of its own."""
        __tracebackhide__ = True
        try:
            yield
        except PluginError as error:
            game = self.table.game
            blamed = error.plugin, error.hook

            def fails_alike(played: PlayedRound) -> bool:
                return bool(played.error and (played.error.plugin, played.error.hook) == blamed)

            effort = 0 if is_hypothesis_searching() else EFFORT
            if self._asked and (shortest := shrink(self._asked.again(game), fails_alike, effort)):
                raise_with_its_round(shortest, game)
            raise

    def _act(self, move: Move, replaying: bool = True) -> None:
        assert self.table.round
        seat = self.table.round.seat
        if self._asked:
            self._asked = attrs.evolve(self._asked, moves=(*self._asked.moves, move))
        self._at_both_tables(lambda table: table.act(move.action, seat, move.amount), replaying)

    def _deal(
        self, bets: Bets, side_bets: SeatStakes, terms: Terms, replaying: bool = True
    ) -> None:
        last = self.table.round
        shoe = self.table.shoe
        # This works out afresh when a shuffle is due, as a check on the engine.
        ran_out = last is not None and (last.void or Shuffled(False) in last.events)
        is_due = ran_out or shoe.position >= self.table.game.cut
        self._asked = PlayedRound(self.table.game, shoe, bets, side_bets, (), None, terms=terms)
        funds = terms.funds or None
        round = self._at_both_tables(
            lambda table: table.deal(*bets, side_bets=side_bets or None, funds=funds), replaying
        )
        was_shuffled = Shuffled(True) in round.events
        assert was_shuffled == is_due, f"A shuffle was {'' if is_due else 'not '}due with {shoe}."
        if was_shuffled:
            self.shuffles += 1

    def _deal_at_random(self, choose: Choose) -> None:
        game = self.table.game
        bets = choose_bets(choose)
        side_bets = choose_side_bets(game, len(bets), choose)
        if self.real_players:
            self._deal(*seat_real_players(game, bets, side_bets, self._terms, choose))
        else:
            self._deal(bets, side_bets, self._terms)

    @rule(seed=_SEEDS)
    @unexplained()
    def play(self, seed: int) -> None:
        """Deals if no round is under way, and plays on: most often to the end.

        :param seed: Chooses the bets and the moves.
        """
        with self._showing_the_round():
            self._play(random.Random(seed).choice)

    def _play(self, choose: Choose) -> None:
        actions = self.table.game.referee.actions
        if not self.in_round:
            self._try_what_is_not_legal(choose(actions))
            self._deal_at_random(choose)
        moves_left = choose(_MOVES_IN_A_STEP)
        while self.table.round and self.in_round and moves_left:
            self._try_what_is_not_legal(choose(actions))
            self._act(choose_move(self.table.round, choose, [Action.SPLIT]))
            moves_left -= 1

    @rule(seats=st.integers(1, MAX_SEATS))
    @unexplained()
    def play_to_the_next_shoe(self, seats: int) -> None:
        """Stakes every side bet and plays passively, until a shuffle.

        :param seats: How many seats play.
        """
        with self._showing_the_round():
            self._play_to_the_next_shoe(seats)

    def _play_to_the_next_shoe(self, seats: int) -> None:
        shuffles_before = self.shuffles
        stake = self.table.chip or 1
        side_bets = dict.fromkeys(self.table.game.side_bets, stake)
        for _ in range(_MOST_ROUNDS_IN_A_STEP):
            while self.table.round and self.in_round:
                self._act(Move(passive_action(self.table.round)), replaying=False)
            if self.shuffles > shuffles_before:
                return
            self._deal(
                (stake,) * seats,
                (side_bets,) * seats if side_bets else (),
                self._terms,
                replaying=False,
            )

    def _try_what_is_not_legal(self, action: Choice) -> None:
        table = self.table
        round = table.round
        attempts: list[Callable[[], object]] = []
        if self.in_round:
            attempts.append(lambda: table.deal(1))
        else:
            attempts += [
                functools.partial(table.deal, 1, side_bets={name: -1})
                for name in table.game.side_bets
            ]
        if round is None or action not in round.legal_actions:
            attempts.append(lambda: table.act(action))
        else:
            _, most = round.amounts.get(action, (0, 0))
            attempts.append(lambda: table.act(action, amount=most + 1))
            other_seat = round.seat + 1 if isinstance(round.seat, int) else 0
            attempts.append(lambda: table.act(action, seat=other_seat))
            attempts.append(lambda: table.act(action, turn=round.turn - 1))
        for attempt in attempts:
            with contextlib.suppress(IllegalActionError, InputError):
                attempt()
                raise AssertionError(f"{table} accepted what was not legal.")
        assert table.round is round, "A refusal changed the table."

    @rule()
    @unexplained()
    def void(self) -> None:
        """Gives up the round, or else the next deal."""
        round = self._at_both_tables(lambda table: table.void(next_deal=True))
        assert round.net == 0, "A void round moved money."

    @rule()
    @unexplained()
    def save_and_restore(self) -> None:
        """Swaps the table for one restored from its save, unless it has only just been."""
        if self._restored is self.table and self._restored_round is self.table.round:
            return
        text = self.table.save()
        self.table = self._restored = Table.restore(text, self.table.game)
        self._restored_round = self.table.round
        assert self.table.save() == text, "A restored table saves differently."

    @invariant()
    @unexplained()
    def keeps_its_shoe(self) -> None:
        """The twins agree, and no card is lost."""
        assert self.table.shoe == self._twin.shoe, "Two tables of one seed hold different shoes."
        with self._showing_the_round():
            assert self.table.view() == self._twin.view(), "Two tables of one seed have parted."
        assert Counter(self.table.shoe.cards) == Counter(self.table.game.cards), "A card is lost."
