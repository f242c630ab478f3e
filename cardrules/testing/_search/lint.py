"""Rules that break no invariant, but are seldom what their author meant."""

import dis
import inspect
import itertools
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from ..._cards import format_cards
from ..._hands import Hand
from ..._hooks import Action, Upcards
from ..._tracing.partition import Budget, Group, partition
from ...errors import quote, suggest
from .._recorder import FAILED, RecordedHook
from .._replay_line import added_plugins
from .._report import Slip
from .cases import CaseSearch
from .domains import Case, HookDomain

_MOST_CALLS = 2_500


def find_slips(search: CaseSearch) -> Iterator[Slip]:
    """The likely mistakes that show once the recorder has seen the whole check."""
    recorder = search.recorder
    yield from _low_hands_that_cannot_hit(search)
    yield from _unknown_house_actions(search)
    if recorder.strict:
        for recorded in recorder.everything:
            if suspicion := recorded.state.suspicion():
                yield slip_in(recorded, f"{suspicion}, though no answer was seen to change.")

    # A game's own rules are there to be overruled, or switched off by an option.
    plugins = recorder.original.plugins
    own_plugins = max(1, len(plugins) - len(added_plugins(recorder.original, to_nearest=True)))
    for place, plugin in enumerate(plugins):
        hooks = [recorded for recorded in recorder.hooks if recorded.plugin is plugin]
        is_idle = not any(recorded.counted for recorded in hooks)
        is_added = place >= own_plugins
        for recorded in hooks:
            hook = recorded.found.hook
            domain = search.domains.get(hook) or HookDomain(hook, (), [()])
            if not recorded.counted and (is_added or is_idle) and hook != "forbids":
                yield from _overruled(search, recorded, domain)
            if is_added and hook == "allows" and not recorded.found.wrapper:
                yield from _misused_allows(search, recorded, domain)
            if is_added and recorded.asked and not recorded.counted and hook not in search.sampled:
                yield from _silent(search, recorded, domain)


def slip_in(recorded: RecordedHook, message: str) -> Slip:
    return Slip(f"{recorded} {message}", recorded.found.plugin, recorded.found.hook)


def _unknown_house_actions(search: CaseSearch) -> Iterator[Slip]:
    known = search.game.referee.house_actions
    for recorded in search.recorder.everything:
        code = getattr(inspect.unwrap(recorded.found.function), "__code__", None)
        for name in _names_given_to_took(code) if code else ():
            if name not in known:
                advice = suggest(name, known) if known else "The game has none."
                problem = f"asks hand.took({quote(name)}), which is no house action's name."
                yield slip_in(recorded, f"{problem} {advice}")


def _names_given_to_took(code: CodeType) -> Iterator[str]:
    """The texts that are written directly in a call such as `hand.took("swap")`."""
    for method, argument in itertools.pairwise(dis.get_instructions(code)):
        is_took = method.opname in ("LOAD_METHOD", "LOAD_ATTR") and method.argval == "took"
        if is_took and argument.opname == "LOAD_CONST" and isinstance(argument.argval, str):
            yield argument.argval


def _judged_answers(
    search: CaseSearch,
    recorded: RecordedHook,
    domain: HookDomain,
    judge: Callable[[Any, Case], object],
) -> Iterator[tuple[Any, Case]]:
    """What `judge` makes of the answers that a plugin would give, were it asked first."""

    def ask(*values: Any) -> object:
        case = domain.case(values)
        given = domain.arguments(case, recorded.found.arguments)
        answer, result = search.recorder.call(recorded, tuple(given.values()))
        return None if answer is None or answer is FAILED else judge(result, case)

    classes = partition(search.recorder.for_tracing(ask), domain.boxes)
    for found in Budget(_MOST_CALLS).spend(classes):
        yield found.answer, domain.case(found.simplest)


def _overruled(search: CaseSearch, recorded: RecordedHook, domain: HookDomain) -> Iterator[Slip]:
    def differs(answer: object, case: Case) -> bool:
        return bool(answer != getattr(search.game.hooks, domain.hook)(**domain.arguments(case)))

    for is_different, case in _judged_answers(search, recorded, domain, differs):
        if is_different is True:
            winner = search.recorder.answerer(domain.hook, domain.arguments(case))
            yield slip_in(recorded, f"never counts: {winner} always overrules it. Later ones win.")
            return


def _silent(search: CaseSearch, recorded: RecordedHook, domain: HookDomain) -> Iterator[Slip]:
    is_veto = domain.hook == "forbids"

    def says_something(answer: object, case: Case) -> bool:
        return bool(answer) or not is_veto

    if not any(says for says, _ in _judged_answers(search, recorded, domain, says_something)):
        what = "forbids nothing" if is_veto else "answers None"
        yield slip_in(recorded, f"{what} in every case that was tried, so it changes nothing.")


def _misused_allows(
    search: CaseSearch, recorded: RecordedHook, domain: HookDomain
) -> Iterator[Slip]:
    def effect(answer: bool, case: Case) -> tuple[Action, bool, bool]:
        return case["action"], answer, answer and search.game.referee.offers(**case)

    effects = {found for found, _ in _judged_answers(search, recorded, domain, effect)} - {FAILED}
    opinions = effects - {None}
    withdrawn = sorted({action for action, allowed, _ in opinions if not allowed})
    offers_something = any(offered for _, _, offered in opinions)
    if None not in effects and len(withdrawn) > 2:
        yield slip_in(
            recorded,
            f"never answers None, so its False withdraws {', '.join(withdrawn)}. "
            "Answer None for actions that the rule is not about.",
        )
    elif opinions and not withdrawn and recorded.counted and not offers_something:
        yield slip_in(
            recorded,
            "offers only what a limit then vetoes. Lift the limit with the game's own option.",
        )


def _low_hands_that_cannot_hit(search: CaseSearch) -> Iterator[Slip]:
    game = search.game
    reachable = search.reachable

    def hits(hand: Hand, upcards: Upcards) -> bool:
        return Action.HIT in game.referee.decision(hand, upcards, 1)

    safe_total = game.scoring.target - max(card.value for card in game.cards)
    low = [hand for hand in reachable.openings if hand.total <= safe_total and not hand.soft]
    classes = partition(search.recorder.for_tracing(hits), [(Group(low), reachable.upcards)])
    for found in Budget(_MOST_CALLS).spend(classes):
        if found.answer is False:
            hand, upcards = found.simplest
            against = f" against {format_cards(upcards)}" if upcards else ""
            yield Slip(
                f"A hard {hand.total}, {format_cards(hand.cards)}, cannot hit{against}, though no "
                "card can bust it. False from allows withdraws an action; None is no opinion."
            )
            return
