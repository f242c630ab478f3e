"""Holding a round to the invariants, and turning what breaks into a short, playable fault."""

import inspect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._calls import HIDDEN
from .._hands import Hand
from .._variant import Variant
from ..errors import InputError, PluginError, quote, suggest
from ..play._round import Round
from ._invariants import BUILT_IN, REPLAYING, Invariant, Violation
from ._recorder import HookRecorder
from ._replay_line import play_command, words_for
from ._report import HOOKS_ANSWER, HOOKS_PURE, InvariantError
from ._script import PlayedRound, has_real_players
from ._shrinker import EFFORT, shrink
from ._tracebacks import users_cause
from ._under_hypothesis import is_hypothesis_searching, unexplained


def _name(invariant: object) -> str:
    name = invariant if isinstance(invariant, str) else getattr(invariant, "__name__", "invariant")
    return name.replace("_", "-")


INVARIANTS = {_name(invariant): inspect.getdoc(invariant) or "" for invariant in BUILT_IN} | {
    HOOKS_ANSWER: "Every hook and side bet returns, raises nothing, and gives a valid answer.",
    HOOKS_PURE: "A hook or side bet that is given the same arguments gives the same answer.",
}
"""Each built-in invariant's name, and what it says."""


class Failure(NamedTuple):
    """An invariant that a round breaks, and the error that says how."""

    invariant: str
    error: Exception

    @property
    def kind(self) -> tuple[object, ...]:
        """What a shorter round's failure must share with this one to be the same fault."""
        plugin = getattr(self.error, "plugin", None)
        hook = getattr(self.error, "hook", None)
        return self.invariant, type(self.error), plugin, hook


class RoundChecker:
    """The invariants that one check holds rounds to.

    `words` name the game on the command line. Without them, they are worked out from the game.
    A user's own invariants are given a void round only with `void_rounds`, and a round of real
    players only with `real_players`.
    """

    def __init__(
        self,
        invariants: Iterable[Invariant] = (),
        skip: Iterable[str] = (),
        words: Sequence[str] | None = None,
        *,
        void_rounds: bool = False,
        real_players: bool = True,
    ) -> None:
        own = [invariants] if callable(invariants) else list(invariants)
        for invariant in own:
            if not callable(invariant) or inspect.isgeneratorfunction(invariant):
                raise InputError(
                    f"The invariant {quote(invariant)} must be a plain function of a round."
                )
        known = [*INVARIANTS, *map(_name, own)]
        self.skipped = tuple(dict.fromkeys(map(_name, [skip] if isinstance(skip, str) else skip)))
        for name in self.skipped:
            if name not in known:
                raise InputError(f"No invariant is named {quote(name)}. {suggest(name, known)}")
        if HOOKS_PURE in self.skipped and "seed-replays" not in self.skipped:
            self.skipped += ("seed-replays",)  # It cannot hold without purity.
        self.names = tuple(name for name in known if name not in self.skipped)
        self.has_own = bool(own)
        self._invariants = [each for each in (*BUILT_IN, *own) if _name(each) not in self.skipped]
        self._words = words
        self._void_rounds = void_rounds
        self._real_players = real_players

    def check(
        self,
        played: PlayedRound,
        recorder: HookRecorder | None = None,
        *,
        replaying: bool = True,
        effort: int = EFFORT,
    ) -> None:
        """Raise an InvariantError if the round breaks anything.

        Without `replaying`, the invariants that play the round again are left out.
        """
        invariants = [each for each in self._invariants if replaying or each not in REPLAYING]
        failure = self._first_failure(played, invariants)
        if failure is None:
            return
        if recorder:
            recorder.recheck()  # A fault that comes of state is the state's fault.

        # A hook may also fail under an invariant, which asks more than the round itself does.
        if failure.invariant != HOOKS_ANSWER or played.error:
            invariants = [each for each in invariants if _name(each) == failure.invariant]
        kind = failure.kind

        def fails_alike(attempt: PlayedRound) -> bool:
            found = self._first_failure(attempt, invariants)
            return found is not None and found.kind == kind

        shortest = shrink(played, fails_alike, 0 if is_hypothesis_searching() else effort)
        if shortest:
            failure = self._first_failure(shortest, invariants) or failure
        recorder = recorder or HookRecorder(played.game, strict=False)
        plugin, hook = _blame(failure.error, recorder)
        problem = _problem(failure.error, shortest or played)
        fault = self.fault(failure.invariant, problem, plugin, hook, recorder.original, shortest)
        raise fault from users_cause(failure.error)

    def _first_failure(self, played: PlayedRound, invariants: list[Invariant]) -> Failure | None:
        try:
            round = played.finished()
            is_for_users = self.has_own and self._is_for_users(round)
            for invariant in invariants:
                if not (is_for_users or invariant in BUILT_IN):
                    continue
                if error := _error_of(invariant, round):
                    return Failure(_name(invariant), error)
        except PluginError as error:
            if HOOKS_ANSWER not in self.skipped:
                return Failure(HOOKS_ANSWER, error)
        return None

    def _is_for_users(self, round: Round) -> bool:
        """Whether a user's own invariants are given this round."""
        if round.void and not self._void_rounds:
            return False
        return self._real_players or not has_real_players(round)

    def fault(
        self,
        invariant: str,
        problem: str,
        plugin: str | None,
        hook: str | None,
        game: Variant,
        played: PlayedRound | None,
    ) -> InvariantError:
        """The error for a fault, with the script and the command of a round that shows it."""
        if played is None:
            return InvariantError(invariant, problem, plugin, hook)
        script = played.script()
        command = play_command(script, self._words or words_for(game))
        return InvariantError(invariant, problem, plugin, hook, script, command)


def _error_of(invariant: Invariant, round: Round) -> Exception | None:
    """How a round breaks an invariant, if it does. A plugin's error passes through."""
    try:
        if invariant(round) is False:
            return AssertionError("It returned False.")
    except PluginError:
        raise
    except Exception as error:
        return error
    return None


def _problem(error: Exception, played: PlayedRound) -> str:
    if isinstance(error, PluginError):
        dealers = [each for each in error.given if isinstance(each, Hand) and each.is_dealer]
        # A check has no secrets.
        return str(error).replace(HIDDEN, repr(dealers[0])) if dealers else str(error)
    if not isinstance(error, AssertionError):
        return f"{type(error).__name__}: {error}"
    return str(error) or f"Its assertion fails in {played.round}."


def _blame(error: Exception, recorder: HookRecorder) -> tuple[str | None, str | None]:
    """The plugin and the hook behind an error, as far as they are known."""
    if isinstance(error, PluginError):
        return _plugin_behind(error.plugin, error.hook, recorder), error.hook
    if isinstance(error, Violation) and error.house_action:
        return _plugin_behind(error.house_action, "house_actions", recorder), "house_actions"
    if not isinstance(error, Violation) or not error.hooks:
        return None, None
    for hook in error.hooks:
        answerers = filter(None, (recorder.answerer(hook, case) for case in error.cases))
        if latest := max(answerers, key=recorder.hooks.index, default=None):
            return latest.found.plugin, hook
    return None, error.hooks[-1]


def _plugin_behind(name: str | None, hook: str | None, recorder: HookRecorder) -> str | None:
    """The error of a side bet or a house action names that, as it does not know who offers it."""
    for recorded in recorder.parts.values():
        if (name, hook) == (recorded.name, recorded.found.hook):
            return recorded.found.plugin
    return name


def check_round(
    round: Round,
    *,
    invariants: Iterable[Invariant] = (),
    skip: Iterable[str] = (),
    void_rounds: bool = False,
) -> None:
    """Hold one finished round to every invariant of rounds, and to any of your own.

    :param round: A round that is over.
    :param invariants: Functions of a round that assert, or return False.
    :param skip: The names of invariants to switch off.
    :param void_rounds: Whether your own invariants are given the round if it is void.
    :raises InvariantError: If one is broken.

    >>> from cardrules import Table, load
    >>> round = Table(load("blackjack"), stack="T 9 7 9").deal(1).after("stand")
    >>> check_round(round)
    >>> def never_loses(round):
    ...     assert round.net >= 0
    >>> check_round(round, invariants=[never_loses])
    Traceback (most recent call last):
    cardrules.testing._report.InvariantError: never-loses is broken...
    """
    __tracebackhide__ = True
    if not isinstance(round, Round) or not round.over or not round.bets:
        raise InputError(
            f"The round is {quote(round)}, but must be one that was played to its end."
        )
    try:
        with unexplained():
            RoundChecker(invariants, skip, void_rounds=void_rounds).check(PlayedRound.of(round))
    except InvariantError as error:
        raise error.with_traceback(None) from error.__cause__
