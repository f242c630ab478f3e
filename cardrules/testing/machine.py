"""A Hypothesis state machine that keeps a table going over many shoes."""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterable
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from .._hooks import Action
from .._variant import working_copy
from ..amounts import Exact
from ..errors import IllegalActionError, InputError
from ..play._bets import MAX_SEATS, SideStakes
from ..play._round import Round
from ..play._table import Table
from ..play.events import Shuffled
from . import strategies
from ._invariants import Invariant
from ._random_rounds import choose_move, choose_shoe, choose_side_bets
from ._round_checker import RoundChecker
from ._script import PlayedRound, passive_action

_STACKED_CARDS = 24
_MOST_ROUNDS_IN_A_STEP = 30


class TableMachine(RuleBasedStateMachine):
    """Deals, acts, voids, saves and restores, beside a twin table that is never restored.

    Subclass it with a `game`, and any `own_invariants`, `skip` or further Hypothesis rules.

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

    table: Table
    shuffles = 0
    """How many times the whole shoe has been shuffled."""

    @initialize(data=st.data(), seed=st.integers(0, 2**16))
    def open_table(self, data: st.DataObject, seed: int) -> None:
        game = working_copy(data.draw(strategies.as_strategy(self.game)))
        stack = choose_shoe(game, strategies.chooser(data.draw)).cards[:_STACKED_CARDS]
        self.table = Table(game, seed=seed, stack=stack)
        self._twin = Table(game, seed=seed, stack=stack)
        self._checker = RoundChecker(type(self).own_invariants, self.skip)

    @property
    def in_round(self) -> bool:
        return self.table.round is not None and not self.table.round.over

    def _at_both_tables(self, step: Callable[[Table], Round], replaying: bool = True) -> Round:
        round = step(self.table)
        assert round == step(self._twin), "Two tables of one seed have parted."
        if round.over and round.bets:
            self._checker.check(PlayedRound.of(round), replaying=replaying)
        return round

    def _deal(self, bets: tuple[Exact, ...], side_bets: SideStakes, replaying: bool = True) -> None:
        last = self.table.round
        shoe = self.table.shoe
        # This works out afresh when a shuffle is due, as a check on the engine.
        ran_out = last is not None and (last.void or Shuffled(False) in last.events)
        is_due = ran_out or shoe.position >= self.table.game.cut
        round = self._at_both_tables(
            lambda table: table.deal(*bets, side_bets=side_bets), replaying
        )
        was_shuffled = Shuffled(True) in round.events
        assert was_shuffled == is_due, f"A shuffle was {'' if is_due else 'not '}due with {shoe}."
        if was_shuffled:
            self.shuffles += 1

    @precondition(lambda self: not self.in_round)
    @rule(bets=strategies.bets(), data=st.data())
    def deal(self, bets: tuple[Exact, ...], data: st.DataObject) -> None:
        side_bets = choose_side_bets(self.table.game, len(bets), strategies.chooser(data.draw))
        self._deal(bets, side_bets or None)

    @precondition(lambda self: self.in_round)
    @rule(data=st.data())
    def act(self, data: st.DataObject) -> None:
        round = self.table.round
        assert round
        action, amount = choose_move(round, strategies.chooser(data.draw), [Action.SPLIT])
        self._at_both_tables(lambda table: table.act(action, round.seat, amount))

    @rule()
    def play_to_the_next_shoe(self) -> None:
        """Full tables that stake every side bet and play passively, until a shuffle."""
        shuffles_before = self.shuffles
        side_bets = dict.fromkeys(self.table.game.side_bets, 1)
        for _ in range(_MOST_ROUNDS_IN_A_STEP):
            while self.table.round and self.in_round:
                act = functools.partial(Table.act, action=passive_action(self.table.round))
                self._at_both_tables(act, replaying=False)
            if self.shuffles > shuffles_before:
                return
            self._deal((1,) * MAX_SEATS, side_bets, replaying=False)

    @rule(action=st.sampled_from(Action))
    def try_what_is_not_legal(self, action: Action) -> None:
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
            attempts.append(lambda: table.act(action, seat=(round.seat or 0) + 1))
        for attempt in attempts:
            with contextlib.suppress(IllegalActionError, InputError):
                attempt()
                raise AssertionError(f"{table} accepted what was not legal.")
        assert table.round is round, "A refusal changed the table."

    @rule()
    def void(self) -> None:
        round = self._at_both_tables(lambda table: table.void(next_deal=True))
        assert round.net == 0, "A void round moved money."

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
