"""`check_variant`: the exhaustive pass, then biased rounds, then a search for hidden state."""

import functools
import itertools
import random
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError, PluginError, quote, suggest
from ..hooks import Tier
from ..variant import Variant, require_variant
from .exhaustive.cases import Pass, Question, questions
from .exhaustive.lint import find_slips
from .exhaustive.reachable import Census
from .exhaustive.scenarios import Case, stage
from .generators import improvise
from .invariants import Invariant
from .purity import Audit, Caught
from .report import InvariantError, Report, Slip, SlipWarning
from .round_checker import HOOKS_ANSWER, HOOKS_PURE, Examiner
from .script import Trial, follow, perform
from .shrinker import EFFORT, STAGED_EFFORT, shrink
from .timeout import watchdog

Progress = Callable[[str, float], object]
"""Is told what the check is doing, and the share of it that is done."""


class Profile(NamedTuple):
    """How hard a check tries."""

    rounds: int
    cases: int
    """The most cases that one hook is asked about by values, and as many again by suits."""
    calls: int
    """How often each plugin's hook is called again, in search of state or chance."""


PROFILES = {
    "quick": Profile(rounds=40, cases=5_000, calls=5_000),
    "default": Profile(rounds=300, cases=25_000, calls=100_000),
    "thorough": Profile(rounds=5_000, cases=400_000, calls=2_000_000),
}

# For each hook: how many suspect cases are dealt, and how many different answers.
_MOST_STAGINGS = 300
_MOST_ANSWERS = 6


def check_variant(
    game: Variant,
    *,
    invariants: Iterable[Invariant] = (),
    skip: Iterable[str] = (),
    profile: str = "default",
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Hold a variant to every invariant, and to any of your own, but those named in `skip`.

    A fault raises InvariantError. Likely slips are in the report, and are issued as SlipWarnings.
    """
    __tracebackhide__ = True
    try:
        report = Check(game, invariants, skip, profile, seed, progress).run()
    except InvariantError as error:
        raise error.with_traceback(None) from error.__cause__
    for slip in report.warnings:
        warnings.warn(slip.message, SlipWarning, stacklevel=2)
    return report


class Check:
    """One run of a check. `words` name the game on the command line."""

    def __init__(
        self,
        game: Variant,
        invariants: Iterable[Invariant],
        skip: Iterable[str],
        profile: str,
        seed: int,
        progress: Progress | None,
        words: Sequence[str] = (),
    ) -> None:
        if not isinstance(profile, str) or profile not in PROFILES:
            raise InputError(f"No profile is named {quote(profile)}. {suggest(profile, PROFILES)}")
        if not isinstance(seed, int):
            raise InputError(f"The seed is {quote(seed)}, but must be a whole number.")
        self._original, self._profile = require_variant(game), PROFILES[profile]
        self._examiner = Examiner(invariants, skip, words)
        self._rng, self._progress = random.Random(seed), progress or (lambda *_: None)
        self._census: Census | None = None
        self._rounds = 0
        self._slips: list[Slip] = []

    def run(self) -> Report:
        try:
            self._audit = Audit(self._original, strict=HOOKS_PURE not in self._examiner.skipped)
            with watchdog(self._audit):
                return self._run()
        except Caught as caught:
            found = caught.witness.found
            trial = self._round_that_asks(caught) if found.hook not in _SETTINGS else None
            fault = self._examiner.fault
            raise fault(caught.invariant, caught.problem, found.plugin, found.hook, trial) from None
        except PluginError as error:
            raise InvariantError(HOOKS_ANSWER, str(error), error.plugin, error.hook) from error

    def _run(self) -> Report:
        audit, profile = self._audit, self._profile
        self._progress("Finding every hand", 0)
        self._compare_settings()
        self._census = census = Census(audit, profile.cases // 3)
        asking, asked = Pass(audit, census, profile.cases, self._rng), questions(audit, census)
        for case in asking.openings():
            self._try(case)
        for done, question in enumerate(asked):
            self._progress(f"Asking {question.hook}", 0.1 + 0.4 * done / len(asked))
            self._put(asking, question)
        self._play()
        if HOOKS_ANSWER not in self._examiner.skipped:
            for tier in Tier:
                audit.game.tier_name(tier)
        if audit.strict:
            self._look_for_state()
        self._slips += find_slips(audit, census, asked, asking.sampled)
        self._progress("Done", 1)
        return Report(
            audit.game.name,
            self._examiner.names,
            self._examiner.skipped,
            len(census.hands),
            asking.cases,
            (*(["the search for hands"] * census.budget.exceeded), *asking.sampled),
            self._rounds,
            tuple(dict.fromkeys(self._slips)),
        )

    def _compare_settings(self) -> None:
        """Hooks with no arguments were asked when the variant was built. Ask them again."""
        audit = self._audit
        for hook, setting in _SETTINGS.items():
            witness = audit.answerer(hook, {})
            if audit.strict and witness and setting(self._original) != setting(audit.game):
                problem = "has changed its answer since the variant was built."
                raise Caught(HOOKS_PURE, witness, (), problem)

    def _try(self, case: Case) -> None:
        assert self._census
        if trial := stage(self._audit.game, self._census, case, self._rng):
            self._rounds += 1
            effort = EFFORT if self._examiner.has_own else STAGED_EFFORT
            self._examiner.examine(trial, self._audit, effort=effort)

    def _put(self, asking: Pass, question: Question) -> None:
        suspects, answers = asking.put(question)
        cases = (asking.cases_in(question, leaf) for leaf in suspects[: self._profile.rounds * 5])
        tries = itertools.islice(itertools.chain.from_iterable(cases), _MOST_STAGINGS)
        for case in tries:
            self._try(case)
            self._note_failure(question, case)
        # A rare answer, such as a bonus, gets a round of its own for the invariants to look at.
        for leaf in answers[1:][-_MOST_ANSWERS:]:
            for case in asking.cases_in(question, leaf, 1):
                self._try(case)

    def _note_failure(self, question: Question, case: Case) -> None:
        """A hook that fails on a case which could not be dealt is still worth a word."""
        if HOOKS_ANSWER in self._examiner.skipped or any(
            s.hook == question.hook for s in self._slips
        ):
            return
        try:
            getattr(self._audit.game.hooks, question.hook)(**question.arguments(case))
        except PluginError as error:
            message = f"{error} No round was found that comes to this."
            self._slips.append(Slip(message, error.plugin, error.hook))

    def _play(self) -> None:
        game = self._audit.game
        # Shuffling and saving a hundred decks is slow, and shows nothing more.
        rounds = self._profile.rounds * 1_000 // max(len(game.cards), 1_000)
        # A user's invariant has no exhaustive pass behind it.
        own = self._examiner.has_own
        rounds, shoe = rounds * (3 if own else 1), None
        for done in range(rounds):
            self._progress("Playing rounds", 0.5 + 0.4 * done / rounds)
            # The last third follow on from one another, as at a table.
            trial = improvise(game, self._rng.choice, shoe if done > rounds * 2 // 3 else None)
            self._rounds += 1
            self._examiner.examine(trial, self._audit, brief=done % (12 if own else 4) > 0)
            if trial.round and not trial.error and len(trial.shoe.cards) == len(game.cards):
                shoe = trial.round.shoe

    def _look_for_state(self) -> None:
        audit = self._audit
        for done, witness in enumerate(audit.witnesses):
            self._progress("Looking for state", 0.9 + 0.1 * done / len(audit.witnesses))
            audit.hammer(witness, self._profile.calls * (30 if witness.suspicion else 1))
        audit.recheck()

    def _round_that_asks(self, caught: Caught) -> Trial | None:
        """A short round that makes the call which misbehaved, or else some call of that hook."""
        audit = self._audit
        audit.strict = False

        def asks(trial: Trial, exactly: bool) -> bool:
            with audit.tracing() as trace:
                perform(trial.game, trial.shoe, trial.bets, follow(trial.actions))
            calls = [given for witness, given, _ in trace if witness is caught.witness]
            return caught.given in calls if exactly else bool(calls)

        near = itertools.tee(self._rounds_near(caught))
        for exactly, trials in zip((True, False), near, strict=True):
            for trial in trials:
                if asks(trial, exactly):
                    return shrink(trial, functools.partial(asks, exactly=exactly), STAGED_EFFORT)
        return None

    def _rounds_near(self, caught: Caught) -> Iterator[Trial]:
        game = self._audit.game
        census = self._census or Census(self._audit, self._profile.cases // 3)
        case = dict(zip(caught.witness.found.arguments, caught.given, strict=False))
        yield from filter(None, (stage(game, census, case, self._rng) for _ in range(20)))
        yield from (improvise(game, self._rng.choice) for _ in range(60))


_SETTINGS: dict[str, Callable[[Variant], object]] = {
    "deck_count": lambda game: len(game.cards),
    "deck": lambda game: game.cards,
    "penetration": lambda game: game.penetration,
    "hidden_card_policy": lambda game: game.referee.hidden_cards,
    "split_ace_rules": lambda game: game.referee.split_aces,
}
