"""Holding a round to the invariants, and turning what breaks into a short, playable fault."""

import inspect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import InputError, PluginError, quote, suggest
from ..hands import Hand
from ..play.round import Round
from ..plugins.manager import HIDDEN
from .invariants import BUILT_IN, REPLAYING, Invariant, Violation
from .purity import Audit
from .report import InvariantError
from .reproduce import play_command
from .script import Trial
from .shrinker import EFFORT, shrink

HOOKS_ANSWER, HOOKS_PURE = "hooks-answer", "hooks-pure"


def _name(invariant: object) -> str:
    name = invariant if isinstance(invariant, str) else getattr(invariant, "__name__", "invariant")
    return name.replace("_", "-")


INVARIANTS = {_name(invariant): inspect.getdoc(invariant) or "" for invariant in BUILT_IN} | {
    HOOKS_ANSWER: "Every hook returns, raises nothing, and answers with the right type.",
    HOOKS_PURE: "A hook that is given the same arguments gives the same answer.",
}
"""Each built-in invariant's name, and what it says."""


class Breach(NamedTuple):
    invariant: str
    error: Exception


class Examiner:
    """The invariants that one check holds rounds to."""

    def __init__(
        self,
        invariants: Iterable[Invariant] = (),
        skip: Iterable[str] = (),
        words: Sequence[str] = (),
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
        self._invariants = [i for i in (*BUILT_IN, *own) if _name(i) not in self.skipped]
        self._words = words
        self.has_own = bool(own)

    def breach(self, trial: Trial, only: str | None = None, brief: bool = False) -> Breach | None:
        """The first invariant that the trial breaks."""
        try:
            if trial.error:
                raise trial.error
            assert trial.round
            for invariant in self._invariants:
                wanted = only in (None, _name(invariant))
                if wanted and not (brief and invariant in REPLAYING):
                    try:
                        if invariant(trial.round) is False:
                            raise AssertionError("It returned False.")
                    except PluginError:
                        raise
                    except Exception as error:
                        return Breach(_name(invariant), error)
        except PluginError as error:
            return None if HOOKS_ANSWER in self.skipped else Breach(HOOKS_ANSWER, error)
        return None

    def examine(
        self, trial: Trial, audit: Audit | None = None, brief: bool = False, effort: int = EFFORT
    ) -> None:
        """Raise an InvariantError if the trial breaks anything."""
        breach = self.breach(trial, brief=brief)
        if breach is None:
            return
        if audit:
            audit.recheck()  # A fault that comes of state is the state's fault.

        # A hook may also fail under an invariant, which asks more than the round itself does.
        only = None if breach.invariant == HOOKS_ANSWER and not trial.error else breach.invariant

        def fails(attempt: Trial) -> bool:
            found = self.breach(attempt, only)
            return found is not None and _kind(found) == _kind(breach)

        shortest = shrink(trial, fails, effort)
        error = ((shortest and self.breach(shortest, only)) or breach).error
        plugin, hook = _blame(error, audit or Audit(trial.game, strict=False))
        problem = str(error)
        for value in error.given if isinstance(error, PluginError) else ():
            if isinstance(value, Hand) and value.is_dealer:
                problem = problem.replace(HIDDEN, repr(value))  # A check has no secrets.
        if not isinstance(error, AssertionError | PluginError):
            problem = f"{type(error).__name__}: {error}"
        if not problem and shortest:
            problem = f"Its assertion fails in {shortest.round}."
        raise self.fault(breach.invariant, problem, plugin, hook, shortest) from error

    def fault(
        self,
        invariant: str,
        problem: str,
        plugin: str | None,
        hook: str | None,
        trial: Trial | None,
    ) -> InvariantError:
        if trial is None:
            return InvariantError(invariant, problem, plugin, hook)
        script = trial.script()
        command = play_command(trial.game, script, self._words)
        return InvariantError(invariant, problem, plugin, hook, script, command)


def _kind(breach: Breach) -> tuple[object, ...]:
    error = breach.error
    return (
        breach.invariant,
        type(error),
        getattr(error, "plugin", None),
        getattr(error, "hook", None),
    )


def _blame(error: Exception, audit: Audit) -> tuple[str | None, str | None]:
    if isinstance(error, PluginError):
        return error.plugin, error.hook
    if not isinstance(error, Violation) or not error.hooks:
        return None, None
    for hook in error.hooks:
        found = (audit.answerer(hook, case) for case in error.cases)
        if witness := max(filter(None, found), key=audit.witnesses.index, default=None):
            return witness.found.plugin, hook
    return None, error.hooks[-1]


def check_round(
    round: Round, *, invariants: Iterable[Invariant] = (), skip: Iterable[str] = ()
) -> None:
    """Hold one finished round to every invariant of rounds, and to any of your own."""
    __tracebackhide__ = True
    if not isinstance(round, Round) or not round.over or not round.bets:
        raise InputError(
            f"The round is {quote(round)}, but must be one that was played to its end."
        )
    Examiner(invariants, skip).examine(Trial.of(round))
