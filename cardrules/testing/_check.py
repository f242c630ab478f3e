"""`check_variant`: the exhaustive pass, then biased rounds, then a search for hidden state.

The exhaustive pass only finds *suspects*: cases on which a hook fails, or gives an answer that
would break an invariant. Each is dealt as a real round and held to the invariants, so a case that
the rules never reach raises no alarm.
"""

import contextlib
import functools
import itertools
import random
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .._hands import Hand
from .._hooks import HOOKS, Action, Tier
from .._plugins.inspection import home_of
from .._side_bets import SideBet, unreached_line
from .._tracing.partition import EquivalenceClass
from .._variant import Variant, working_copy
from ..errors import InputError, PluginError, quote, suggest
from ._aims import aims
from ._invariants import Invariant, times_taken
from ._random_rounds import random_round
from ._recorder import (
    FAILED,
    HookMisbehaved,
    HookRecorder,
    RecordedHook,
    RecordedHouseFunction,
    RecordedPart,
    RecordedSideBet,
    comparable,
    time_limit,
)
from ._report import (
    HOOKS_ANSWER,
    HOOKS_PURE,
    SEARCH_FOR_HANDS,
    InvariantError,
    Report,
    Slip,
    SlipWarning,
)
from ._round_checker import RoundChecker
from ._script import UNBOUNDED_SPLITS, PlayedRound, play_script
from ._search.cases import TRIES, CaseSearch, Rule, length
from ._search.domains import Case, HookDomain, house_domain
from ._search.lint import find_slips, slip_in
from ._search.scenarios import round_reaching
from ._search.side_bets import line_classes, side_bet_domain
from ._shrinker import EFFORT, SMALL_EFFORT, shrink, size
from ._tracebacks import users_cause

Progress = Callable[[str, float], object]
"""Is told what the check is doing, and the share of it that is done."""


class Profile(NamedTuple):
    """How hard a check tries."""

    rounds: int
    cases: int
    """The most cases that one hook is asked about by values, and as many again by suits."""
    calls: int
    """How often each plugin's hook is called again, in search of state or chance."""
    hands: int
    """About how many long hands of each kind are kept."""


PROFILES = {
    "quick": Profile(rounds=40, cases=5_000, calls=5_000, hands=40_000),
    "default": Profile(rounds=300, cases=25_000, calls=100_000, hands=40_000),
    "thorough": Profile(rounds=5_000, cases=400_000, calls=2_000_000, hands=500_000),
}

SETTINGS: dict[str, Callable[[Variant], object]] = {
    "deck": lambda game: game.cards,
    "deck_count": lambda game: len(game.cards),
    "penetration": lambda game: game.penetration,
    "target": lambda game: game.scoring.target,
    "side_bets": lambda game: comparable(list(game.side_bets.values())),
    "house_actions": lambda game: comparable(list(game.referee.house_actions.values())),
    "deal_order": lambda game: tuple(game.hooks.deal_order()),
    "hands_per_seat": lambda game: game.referee.deal.hands,
    "first_card_raise": lambda game: game.hooks.first_card_raise(),
    "hidden_card_policy": lambda game: game.referee.hidden_cards,
    "split_ace_rules": lambda game: game.referee.split_aces,
}
"""The hooks that take no arguments, and where a variant keeps each one's answer."""


def _can_only_bust(dealer: Hand) -> bool:
    return dealer.total == dealer.target and not dealer.soft


# Answers of the right type that would break an invariant.
_IS_DOUBTFUL: dict[str, Callable[[Any, Case, Variant], bool]] = {
    "payout": lambda odds, case, game: odds == 0,
    "action_name": lambda word, case, game: word.lower() in game.referee.house_actions,
    "surrender_loss": lambda loss, case, game: loss > case["hand"].stake,
    "dealer_may": lambda may, case, game: (
        may is False and case["action"] is Action.STAND and _can_only_bust(case["dealer"])
    ),
    "dealer_hits": lambda hits, case, game: hits and _can_only_bust(case["dealer"]),
}

# For each hook: how many suspect cases are dealt, and how many different answers.
_MOST_SUSPECTS = 300
_MOST_ANSWERS = 6

_REAL_PLAYERS_EVERY = 5
"""Every so many random rounds have a live banker, chips, funds or empty seats."""


def check_variant(
    game: Variant,
    *,
    invariants: Iterable[Invariant] = (),
    skip: Iterable[str] = (),
    profile: str = "default",
    seed: int = 0,
    progress: Progress | None = None,
    void_rounds: bool = False,
    real_players: bool = False,
) -> Report:
    """Hold a variant to every invariant.

    Likely slips are in the report, and each is issued as a :class:`SlipWarning`.

    :param game: The variant.
    :param invariants: Your own: functions of a finished round that assert, or return False.
    :param skip: The names of invariants to switch off.
    :param profile: How hard to try: a name in `PROFILES`.
    :param seed: Chooses the random rounds.
    :param progress: Is called with what the check is doing, and the share that is done.
    :param void_rounds: Whether your own invariants are given void rounds too.
    :param real_players: Whether they are given rounds with a live banker, chips, funds or empty
        seats too.
    :raises InvariantError: At the first fault.

    >>> from cardrules import hookimpl, load
    >>> class Stingy:
    ...     @hookimpl
    ...     def payout(self, hand):
    ...         return 4 // hand.size
    >>> check_variant(load("pontoon", max_hands=1).with_rules(Stingy()))
    Traceback (most recent call last):
    cardrules.testing._report.InvariantError: winner-paid is broken by Stingy.payout...
    """
    __tracebackhide__ = True
    checker = RoundChecker(invariants, skip, void_rounds=void_rounds, real_players=real_players)
    try:
        report = run_check(game, checker, profile, seed, progress)
    except InvariantError as error:
        raise error.with_traceback(None) from error.__cause__
    for slip in report.warnings:
        warnings.warn(slip.message, SlipWarning, stacklevel=2)
    return report


def run_check(
    game: Variant, checker: RoundChecker, profile: str, seed: int, progress: Progress | None
) -> Report:
    """As `check_variant`, but slips are only reported."""
    if not isinstance(profile, str) or profile not in PROFILES:
        raise InputError(f"No profile is named {quote(profile)}. {suggest(profile, PROFILES)}")
    if not isinstance(seed, int):
        raise InputError(f"The seed is {quote(seed)}, but must be a whole number.")
    rng = random.Random(seed)
    recorder = None
    try:
        recorder = HookRecorder(working_copy(game), strict=HOOKS_PURE not in checker.skipped)
        with time_limit(recorder):
            return _Check(recorder, checker, PROFILES[profile], rng, progress).run()
    except HookMisbehaved as caught:
        found = caught.recorded.found
        played = _round_that_asks(caught, recorder, rng) if recorder else None
        raise checker.fault(
            caught.invariant, caught.problem, found.plugin, found.hook, game, played
        ) from None
    except PluginError as error:
        fault = InvariantError(HOOKS_ANSWER, str(error), error.plugin, error.hook)
        raise fault from users_cause(error)


class _Check:
    """One run of a check."""

    def __init__(
        self,
        recorder: HookRecorder,
        checker: RoundChecker,
        profile: Profile,
        rng: random.Random,
        progress: Progress | None,
    ) -> None:
        self._recorder = recorder
        self._game = recorder.game
        self._checker = checker
        self._profile = profile
        self._rng = rng
        self._progress = progress or (lambda doing, done: None)
        self._cases = 0
        self._rounds = 0
        self._slips: list[Slip] = []
        self._progress("Finding every hand", 0)
        self._compare_settings()
        self._search = CaseSearch(recorder, profile.cases, profile.hands, rng, live_banker=True)

    def run(self) -> Report:
        search = self._search
        if HOOKS_ANSWER not in self._checker.skipped:
            for tier in Tier:  # A rule sheet asks for each, whether or not a round can.
                self._game.tier_name(tier)
        self._deal_special_cases()
        self._ask_every_hook()
        if self._checker.has_own:
            self._play_aims()
        self._play_random_rounds()
        if self._recorder.strict:
            self._look_for_state()
        self._slips += find_slips(search)
        self._progress("Done", 1)

        sampled = list(search.sampled)
        if not search.reachable.is_complete:
            sampled.insert(0, SEARCH_FOR_HANDS)
        return Report(
            game=self._game.name,
            invariants=self._checker.names,
            skipped=self._checker.skipped,
            hands=len(search.reachable.hands),
            cases=self._cases,
            sampled=tuple(sampled),
            rounds=self._rounds,
            warnings=tuple(dict.fromkeys(self._slips)),
        )

    def _compare_settings(self) -> None:
        """Hooks with no arguments were asked as the check began, and again just now."""
        recorder = self._recorder
        for hook, setting in SETTINGS.items():
            has_changed = recorder.strict and setting(recorder.original) != setting(self._game)
            if has_changed and (recorded := recorder.answerer(hook, {})):
                problem = "has changed its answer since the check began."
                raise HookMisbehaved(HOOKS_PURE, recorded, (), problem)
        if recorder.strict:
            recorder.repeat_first_calls()

    def _deal(self, case: Case) -> None:
        """Hold a round that heads for a case to the invariants."""
        self._rounds += 1
        effort = EFFORT if self._checker.has_own else SMALL_EFFORT
        played = round_reaching(self._game, case, self._rng, live_banker=True)
        self._checker.check(played, self._recorder, effort=effort)

    def _deal_special_cases(self) -> None:
        """The rounds that would show a hard 5 that cannot hit, or an action without end."""
        reachable = self._search.reachable
        fives = (hand for hand in reachable.openings if hand.total == 5 and not hand.soft)
        for hand in itertools.islice(fives, 1):
            self._deal({"hand": hand})
        pairs = {hand.values: hand for hand in reachable.resplitting}
        for pair in itertools.islice(pairs.values(), TRIES):
            self._deal({"hand": pair, "hand_count": UNBOUNDED_SPLITS + 1})
        for action in self._game.referee.effects:
            again = [hand for hand in reachable.offered[action] if times_taken(hand, action)]
            for hand in [*again[:1], *self._rng.sample(again, min(len(again), TRIES))]:
                self._deal({"hand": hand, "action": action})

    def _ask_every_hook(self) -> None:
        declared = self._game.hooks.declared
        domains = [domain for hook, domain in self._search.domains.items() if hook in declared]
        bets = list(self._game.side_bets.values())
        house_functions = self._recorder.house_functions
        steps = len(domains) + len(bets) + len(house_functions)
        for done, domain in enumerate(domains):
            self._progress(f"Asking {domain.hook}", 0.1 + 0.4 * done / steps)
            self._ask_hook(domain)
        for done, bet in enumerate(bets, len(domains)):
            self._progress(f"Asking {bet.name}", 0.1 + 0.4 * done / steps)
            self._ask_side_bet(bet)
        for done, recorded in enumerate(house_functions, len(domains) + len(bets)):
            self._progress(f"Asking {recorded.name}", 0.1 + 0.4 * done / steps)
            self._ask_house_function(recorded)
        self._deal_unscored_hands()

    def _ask_hook(self, domain: HookDomain) -> None:
        hook = domain.hook
        ask_hook = getattr(self._game.hooks, hook)
        is_doubtful = _IS_DOUBTFUL.get(hook)

        def rule(case: Case) -> object:
            answer = ask_hook(**domain.arguments(case))
            if is_doubtful and is_doubtful(answer, case, self._game):
                return FAILED
            return any(answer) if hook == "forbids" else comparable(answer)

        hooks = [recorded for recorded in self._recorder.hooks if recorded.found.hook == hook]
        classes = self._classes(domain, rule, hooks, self._game.hooks.declared[hook])
        self._deal_findings(domain, rule, classes, _MOST_ANSWERS)

    def _ask_house_function(self, recorded: RecordedHouseFunction) -> None:
        referee = self._game.referee
        domain = house_domain(self._search.reachable, recorded.name, recorded.part)

        def rule(case: Case) -> object:
            is_offered = referee.offers(**case)
            if recorded.part == "when":
                return is_offered
            arguments = case["hand"], case["upcards"], case["hand_count"]
            return referee.settlement(recorded.name, *arguments).net if is_offered else None

        classes = self._classes(domain, rule, [recorded])
        answers = self._deal_findings(domain, rule, classes, _MOST_ANSWERS, deals_the_first=True)
        if (
            answers == [False]
            and recorded.part == "when"
            and domain.hook not in self._search.sampled
        ):
            self._slips.append(slip_in(recorded, "holds in no case that was tried."))

    def _classes(
        self,
        domain: HookDomain,
        rule: Rule,
        functions: Iterable[RecordedHook],
        taken: Iterable[str] | None = None,
    ) -> Iterator[EquivalenceClass]:
        """Only untraced calls are remembered, so some of the cases are asked a second time."""
        remembered = self._profile.cases
        if not any(recorded.state.suspicion() for recorded in functions):
            remembered //= 10
        for count, found in enumerate(self._search.classes(domain, rule, taken)):
            if count < remembered:
                with contextlib.suppress(PluginError):
                    rule(domain.case(found.simplest))
            yield found

    def _ask_side_bet(self, bet: SideBet) -> None:
        domain = side_bet_domain(self._search, bet)

        def rule(case: Case) -> object:
            return bet.line(**domain.arguments(case, bet.arguments))

        classes = line_classes(self._search, domain, bet)
        lines = self._deal_findings(domain, rule, classes, len(bet.pays) + 1)
        recorded = self._recorder.recorded_side_bet(bet)
        assert recorded
        # The dealer's hands that were left out may be the very ones that reach a line.
        saw_every_dealer = "dealer" not in bet.arguments or self._search.reachable.has_every_dealer
        if saw_every_dealer and domain.hook not in self._search.sampled:
            for line in bet.pays:
                if line not in lines:
                    message = unreached_line(bet.name, line)
                    self._slips.append(Slip(message, recorded.found.plugin, recorded.found.hook))

    def _deal_findings(
        self,
        domain: HookDomain,
        rule: Rule,
        classes: Iterable[EquivalenceClass],
        most_answers: int,
        *,
        deals_the_first: bool = False,
    ) -> Sequence[object]:
        """Deal the suspects, simplest first, and some of the answers. Return all the answers."""
        suspects = []
        by_answer: dict[object, list[EquivalenceClass]] = defaultdict(list)
        for found in classes:
            self._cases += 1
            if found.answer is not FAILED:
                by_answer[found.answer].append(found)
                continue
            suspects.append(found)
            if len(suspects) > self._profile.cases // 10:
                break

        suspects = sorted(suspects, key=length)[: self._profile.rounds * 5]
        cases = (case for found in suspects for case in self._search.cases_in(domain, found))
        for case in itertools.islice(cases, _MOST_SUSPECTS):
            self._deal(case)
            self._note_failure(functools.partial(rule, case))
        # A rare answer, such as a bonus, gets a round of its own for the invariants to look at.
        for alike in list(by_answer.values())[0 if deals_the_first else 1 :][-most_answers:]:
            if shortest := next(self._search.shortest_cases(domain, alike), None):
                self._deal(next(shortest))
        return list(by_answer)

    def _deal_unscored_hands(self) -> None:
        for hand in self._search.reachable.unscored[:_MOST_SUSPECTS]:
            self._deal({"hand": hand})
            self._note_failure(functools.partial(self._game.hand, hand))

    def _note_failure(self, ask: Callable[[], object]) -> None:
        """A hook that fails on a case which could not be dealt is still worth a word."""
        try:
            ask()
        except PluginError as error:
            is_new = all((s.plugin, s.hook) != (error.plugin, error.hook) for s in self._slips)
            if is_new and HOOKS_ANSWER not in self._checker.skipped:
                message = f"{error} No round was found that comes to this."
                self._slips.append(Slip(message, error.plugin, error.hook))

    def _play_aims(self) -> None:
        """The rounds that `strategies.rounds` aims at, shortest first."""
        self._progress("Aiming at each answer", 0.5)
        for script in sorted((aim.script for aim in aims(self._recorder.original)), key=size):
            if played := play_script(self._game, script):
                self._rounds += 1
                self._checker.check(played, self._recorder, replaying=False)

    def _play_random_rounds(self) -> None:
        game = self._game
        # Shuffling and saving a hundred decks is slow, and shows nothing more.
        rounds = self._profile.rounds * 1_000 // max(len(game.cards), 1_000)
        replay_every = 4
        if self._checker.has_own:  # A user's invariant has no exhaustive pass behind it.
            rounds *= 3
            replay_every *= 3
        last_shoe = None
        for done in range(rounds):
            self._progress("Playing rounds", 0.5 + 0.4 * done / rounds)
            # The last third follow on from one another, as at a table.
            shoe = last_shoe if done > rounds * 2 // 3 else None
            played = random_round(
                game, self._rng.choice, shoe, real_players=done % _REAL_PLAYERS_EVERY == 0
            )
            self._rounds += 1
            self._checker.check(played, self._recorder, replaying=done % replay_every == 0)
            if not played.error and len(played.shoe.cards) == len(game.cards):
                last_shoe = played.finished().shoe

    def _look_for_state(self) -> None:
        everything = self._recorder.everything
        for done, recorded in enumerate(everything):
            self._progress("Looking for state", 0.9 + 0.1 * done / len(everything))
            calls = self._profile.calls
            if recorded.state.suspicion():
                calls *= 30
            elif isinstance(recorded, RecordedSideBet):
                calls //= 5  # They are slow, and a round asks each only once.
            elif not (isinstance(recorded, RecordedPart) or HOOKS[recorded.found.hook].arguments):
                calls //= 100  # Only building a variant asks these.
            elif home_of(recorded.plugin).startswith("cardrules."):
                calls //= 10  # A shipped plugin is immutable.
            self._recorder.repeat_calls(recorded, calls)
        self._recorder.recheck()


def _round_that_asks(
    caught: HookMisbehaved, recorder: HookRecorder, rng: random.Random
) -> PlayedRound | None:
    """A short round that makes the call which misbehaved, or else some call of that function."""
    game = recorder.game
    recorder.strict = False
    case = dict(caught.arguments)
    if isinstance(caught.recorded, RecordedSideBet):
        case["side_bet"] = caught.recorded.name
    elif isinstance(caught.recorded, RecordedHouseFunction):
        case["action"] = caught.recorded.name
    elif caught.recorded.found.hook in (*SETTINGS, "card_value", "is_private"):
        return None  # No round asks it.

    def asks(played: PlayedRound, exactly: bool) -> bool:
        with recorder.logging() as log:
            played.again(game)
        calls = [call.given for call in log if call.recorded is caught.recorded]
        return caught.given in calls if exactly else bool(calls)

    aimed = (round_reaching(game, case, rng, live_banker=True) for _ in range(20))
    by_chance = (random_round(game, rng.choice) for _ in range(60))
    first_pass, second_pass = itertools.tee(itertools.chain(aimed, by_chance))
    for exactly, candidates in ((True, first_pass), (False, second_pass)):
        for played in candidates:
            if asks(played, exactly):
                return shrink(played, functools.partial(asks, exactly=exactly), SMALL_EFFORT)
    return None
