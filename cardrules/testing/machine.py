"""A Hypothesis state machine that keeps a table going over many shoes."""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterable
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ..amounts import Exact
from ..errors import IllegalActionError
from ..hooks import Action
from ..play.events import Shuffled
from ..play.round import Round
from ..play.table import Table
from . import strategies
from .generators import choose_actions, choose_shoe
from .invariants import Invariant
from .round_checker import Examiner
from .script import Trial, plainly


class TableMachine(RuleBasedStateMachine):
    """Deals, acts, voids, saves and restores, beside a twin table that is never restored.

    Subclass it with a `game`, and any `own_invariants`, `skip` or further Hypothesis rules.
    """

    game: ClassVar[strategies.Game]
    own_invariants: ClassVar[Iterable[Invariant]] = ()
    skip: ClassVar[Iterable[str]] = ()

    table: Table
    shuffles = 0
    """How many times the whole shoe has been shuffled."""

    @initialize(data=st.data(), seed=st.integers(0, 2**16))
    def open_table(self, data: st.DataObject, seed: int) -> None:
        game = data.draw(strategies.as_strategy(self.game))
        stack = choose_shoe(game, strategies.chooser(data.draw)).cards[:24]
        self.table, self._twin = (Table(game, seed=seed, stack=stack) for _ in range(2))
        self._examiner = Examiner(type(self).own_invariants, self.skip)

    @property
    def in_round(self) -> bool:
        return self.table.round is not None and not self.table.round.over

    def _both(self, step: Callable[[Table], Round], brief: bool = False) -> Round:
        round = step(self.table)
        assert round.view() == step(self._twin).view(), "Two tables of one seed have parted."
        if round.over and round.bets:
            self._examiner.examine(Trial.of(round), brief=brief)
        return round

    def _deal(self, bets: tuple[Exact, ...], brief: bool = False) -> Round:
        last, shoe = self.table.round, self.table.shoe
        ran_out = last is not None and (last.void or Shuffled(False) in last.events)
        due = ran_out or shoe.position >= self.table.game.cut
        round = self._both(lambda table: table.deal(*bets), brief)
        shuffled = Shuffled(True) in round.events
        assert shuffled == due, f"A shuffle was {'' if due else 'not '}due with {shoe}."
        self.shuffles += shuffled
        return round

    @precondition(lambda self: not self.in_round)
    @rule(bets=strategies.bets())
    def deal(self, bets: tuple[Exact, ...]) -> None:
        self._deal(bets)

    @precondition(lambda self: self.in_round)
    @rule(data=st.data())
    def act(self, data: st.DataObject) -> None:
        assert self.table.round
        seat = self.table.round.seat
        action = choose_actions(strategies.chooser(data.draw), Action.SPLIT)(self.table.round)
        self._both(lambda table: table.act(action, seat))

    @rule()
    def play_to_the_next_shoe(self) -> None:
        """Full tables, played plainly, until a shuffle or for thirty rounds."""
        before = self.shuffles
        for _ in range(30):
            while self.table.round and self.in_round:
                action = plainly(self.table.round)
                self._both(functools.partial(Table.act, action=action), brief=True)
            if self.shuffles > before:
                return
            self._deal((1,) * 7, brief=True)

    @rule(action=st.sampled_from(Action), wrong_seat=st.booleans())
    def try_what_is_not_legal(self, action: Action, wrong_seat: bool) -> None:
        table, round = self.table, self.table.round
        attempts: list[Callable[[], object]] = [lambda: table.deal(1)] if self.in_round else []
        if round is None or action not in round.legal_actions:
            attempts.append(lambda: table.act(action))
        elif wrong_seat:
            attempts.append(lambda: table.act(action, (round.seat or 0) + 1))
        for attempt in attempts:
            with contextlib.suppress(IllegalActionError):
                attempt()
                raise AssertionError(f"{table} accepted what was not legal.")
        assert table.round is round, "A refusal changed the table."

    @rule()
    def void(self) -> None:
        assert self._both(lambda table: table.void(next_deal=True)).net == 0, (
            "A void round moved money."
        )

    @rule()
    def save_and_restore(self) -> None:
        text = self.table.save()
        self.table = Table.restore(text, self.table.game)
        assert self.table.save() == text, "A restored table saves differently."

    @invariant()
    def keeps_its_shoe(self) -> None:
        assert self.table.shoe == self._twin.shoe, "Two tables of one seed hold different shoes."
        assert self.table.view() == self._twin.view(), "Two tables of one seed have parted."
        assert Counter(self.table.shoe.cards) == Counter(self.table.game.cards), "A card is lost."
