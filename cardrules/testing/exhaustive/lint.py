"""Rules that break no invariant, but are seldom what their author meant."""

from collections.abc import Callable, Iterator
from typing import Any

from ...cards import format_cards
from ...hands import Hand
from ...hooks import Action, Upcards
from ...plugins.discovery import ARGUMENTS
from ...tracing.partition import Budget, Group, sweep
from ..purity import FAILED, Audit, Witness
from ..report import Slip
from ..reproduce import installed_base
from .cases import Question
from .reachable import Census
from .scenarios import Case

_SAFE_TOTAL = 11
_LIMIT = 2_500


def find_slips(
    audit: Audit, census: Census, questions: list[Question], sampled: list[str]
) -> Iterator[Slip]:
    game, by_hook = audit.game, {question.hook: question for question in questions}
    yield from _low_hands_that_cannot_hit(audit, census)

    # A game's own rules are there to be overruled, or switched off by an option.
    base = installed_base(game)
    own = game.plugins[: len(base[1].plugins) if base else 1]
    for plugin in game.plugins:
        witnesses = [witness for witness in audit.witnesses if witness.plugin is plugin]
        idle = not any(witness.counted for witness in witnesses)
        added = not any(plugin is each for each in own)
        for witness in witnesses:
            question = by_hook.get(witness.found.hook, Question(witness.found.hook, (), [()]))
            if audit.strict and (suspicion := witness.suspicion):
                yield _slip(witness, f"{suspicion}, though no answer was seen to change.")
            if not witness.counted and (added or idle) and question.hook != "forbids":
                yield from _overruled(audit, witness, question)
            if added and question.hook == "allows" and not witness.found.wrapper:
                yield from _misused_allows(audit, witness, question)
            if added and witness.asked and not witness.counted and question.hook not in sampled:
                yield from _silent(audit, witness, question)


def _slip(witness: Witness, message: str) -> Slip:
    return Slip(f"{witness} {message}", witness.found.plugin, witness.found.hook)


def _answers(
    audit: Audit, witness: Witness, question: Question, judge: Callable[[Any, Case], object]
) -> Iterator[tuple[Any, Case]]:
    """What `judge` makes of the answers that a plugin would give, were it asked first."""

    def ask(*values: Any) -> object:
        case = question.case(values)
        try:
            answer = witness.function(*(case[name] for name in witness.found.arguments))
        except Exception:
            return None
        return None if answer is None else judge(answer, case)

    if set(witness.found.arguments) <= set(question.names):
        for leaf in Budget(_LIMIT).spend(sweep(audit.watching(ask), question.boxes)):
            yield leaf.answer, question.case(leaf.case)


def _overruled(audit: Audit, witness: Witness, question: Question) -> Iterator[Slip]:
    hook = question.hook

    def differs(answer: object, case: Case) -> bool:
        return bool(answer != getattr(audit.game.hooks, hook)(**question.arguments(case)))

    if set(ARGUMENTS[hook]) <= set(question.names):
        for found, case in _answers(audit, witness, question, differs):
            if found is True:
                winner = audit.answerer(hook, question.arguments(case))
                yield _slip(witness, f"never counts: {winner} always overrules it. Later ones win.")
                return


def _silent(audit: Audit, witness: Witness, question: Question) -> Iterator[Slip]:
    forbids = question.hook == "forbids"
    answers = _answers(audit, witness, question, lambda answer, _: answer or not forbids)
    if not any(found for found, _ in answers) and question.hook != "tier_name":
        what = "forbids nothing" if forbids else "answers None"
        yield _slip(witness, f"{what} in every case that was tried, so it changes nothing.")


def _misused_allows(audit: Audit, witness: Witness, question: Question) -> Iterator[Slip]:
    def effect(answer: bool, case: Case) -> tuple[Action, bool, bool]:
        return case["action"], answer, answer and audit.game.referee.offers(**case)

    effects = {found for found, _ in _answers(audit, witness, question, effect)} - {FAILED}
    said = effects - {None}
    withdrawn = sorted({action for action, answer, _ in said if not answer})
    if None not in effects and len(withdrawn) > 2:
        yield _slip(
            witness,
            f"never answers None, so its False withdraws {', '.join(withdrawn)}. "
            "Answer None for actions that the rule is not about.",
        )
    elif said and not withdrawn and witness.counted and not any(offered for *_, offered in said):
        yield _slip(
            witness,
            "offers only what a limit then vetoes. Lift the limit with the game's own option.",
        )


def _low_hands_that_cannot_hit(audit: Audit, census: Census) -> Iterator[Slip]:
    referee = audit.game.referee

    def hits(hand: Hand, upcards: Upcards) -> bool:
        return Action.HIT in referee.decision(hand, upcards, 1)

    low = Group([hand for hand in census.openings if hand.total <= _SAFE_TOTAL])
    for leaf in Budget(_LIMIT).spend(sweep(audit.watching(hits), [(low, census.upcards)])):
        if leaf.answer is False:
            hand, upcards = leaf.case
            against = f" against {format_cards(upcards)}" if upcards else ""
            yield Slip(
                f"A hard {hand.total}, {format_cards(hand.cards)}, cannot hit{against}, though no "
                "card can bust it. False from allows withdraws an action; None is no opinion."
            )
            return
