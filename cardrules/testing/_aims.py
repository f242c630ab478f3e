"""A short round for each distinct answer of a variant's added plugins.

The exhaustive search finds the classes of cases on which a plugin's function gives each answer.
Cases of those classes are dealt as real rounds, shortest first, and a round is kept if the engine
really did get that answer from that function.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .._hooks import Action
from .._tracing.partition import EquivalenceClass
from .._variant import Variant
from ._recorder import FAILED, HookRecorder, LoggedCall, RecordedHook, comparable
from ._script import Script, follow, play_round
from ._search.cases import CaseSearch
from ._search.domains import Case, HookDomain
from ._search.scenarios import round_reaching
from ._search.side_bets import line_classes, side_bet_domain
from ._shrinker import size

Aim = tuple[Script, ...]
"""Rounds in which one answer is given, the shortest first."""

_CASES = 20_000
_ROOM = 6_000
_MOST_ANSWERS = 40
_SHORTEST_CLASSES = 2
_MOST_CLASSES = 24
_MOST_DEALS = 30
_SCRIPTS_AN_AIM = 4


def find_aims(game: Variant, own_plugins: int) -> tuple[Aim, ...]:
    """The aims of all but the game's first `own_plugins`, the shortest first.

    >>> from cardrules import house_rule, load
    >>> game = load("pontoon", max_hands=1).with_rules(house_rule("triple-seven"))
    >>> (aim,) = find_aims(game, own_plugins=2)
    >>> round = aim[0].play(game)
    >>> round.hands[0][0].ranks, int(round.net)
    (('7', '7', '7'), 3)
    """
    added = game.plugins[own_plugins:]
    if not added:
        return ()
    recorder = HookRecorder(game, strict=False)
    search = CaseSearch(recorder, _CASES, _ROOM, random.Random(0))

    def is_added(recorded: RecordedHook) -> bool:
        return any(recorded.plugin is plugin for plugin in added)

    aims: list[Aim] = []
    for recorded in filter(is_added, recorder.hooks):
        domain = search.domains.get(recorded.found.hook)
        if domain and domain.hook != "tier_name":
            aims += _aims(search, recorded, domain, _hook_classes(search, recorded, domain))
    for bet in search.game.side_bets.values():
        recorded_bet = recorder.recorded_side_bet(bet)
        if recorded_bet and is_added(recorded_bet):
            domain = side_bet_domain(search, bet)
            aims += _aims(search, recorded_bet, domain, line_classes(search, domain, bet))
    return tuple(sorted(dict.fromkeys(aims), key=lambda aim: size(aim[0])))


def _hook_classes(
    search: CaseSearch, recorded: RecordedHook, domain: HookDomain
) -> Iterator[EquivalenceClass]:
    """The classes of one plugin's function, asked alone so that no other's reads split them."""
    taken = recorded.found.arguments

    def own_answer(case: Case) -> object:
        return search.recorder.call(recorded, tuple(domain.arguments(case, taken).values()))[0]

    def wrapped_answer(case: Case) -> object:
        return comparable(getattr(search.game.hooks, domain.hook)(**domain.arguments(case)))

    if recorded.found.wrapper:  # It cannot answer without the others.
        return search.classes(domain, wrapped_answer)
    return search.classes(domain, own_answer, taken)


def _aims(
    search: CaseSearch,
    recorded: RecordedHook,
    domain: HookDomain,
    classes: Iterable[EquivalenceClass],
) -> Iterator[Aim]:
    by_answer: dict[tuple[object, Action | None], list[EquivalenceClass]] = defaultdict(list)
    for found in classes:
        has_no_opinion = found.answer is None or (domain.hook == "forbids" and not found.answer)
        if not has_no_opinion:
            # True for a split is another answer than True for a double.
            action = domain.case(found.simplest).get("action")
            by_answer[found.answer, action].append(found)
    # If there are too many answers, the rare ones are those that chance would miss.
    rarest = sorted(by_answer.items(), key=lambda item: len(item[1]))[:_MOST_ANSWERS]
    for (answer, _), alike in rarest:
        found_scripts = _scripts(search, recorded, domain, answer, alike)
        if scripts := dict.fromkeys(itertools.islice(found_scripts, _SCRIPTS_AN_AIM)):
            yield tuple(sorted(scripts, key=size))


def _scripts(
    search: CaseSearch,
    recorded: RecordedHook,
    domain: HookDomain,
    answer: object,
    classes: list[EquivalenceClass],
) -> Iterator[Script]:
    """Rounds in which a function gives an answer, from classes on which it does."""
    game = search.game

    def is_wanted(call: LoggedCall) -> bool:
        return call.recorded is recorded and call.answer == answer

    shortest = search.shortest_cases(domain, classes, is_wanted)
    by_class = list(itertools.islice(shortest, _SHORTEST_CLASSES))
    others = search.rng.sample(classes, min(len(classes), _MOST_CLASSES))
    by_class += [search.cases_in(domain, each, is_wanted=is_wanted) for each in others]
    for case in itertools.islice(_in_turn(by_class), _MOST_DEALS):
        played = round_reaching(game, case, search.rng)
        with search.recorder.logging() as log:
            play_round(game, played.shoe, played.bets, follow(played.moves), played.side_bets)
        is_met = any(map(is_wanted, log)) or (answer is FAILED and played.error)
        # Only building a variant asks `card_value`, and the round begins with the card.
        if is_met or domain.hook == "card_value":
            yield played.script()


def _in_turn(sources: list[Iterator[Case]]) -> Iterator[Case]:
    """The first item of each source, then the second of each, and so on."""
    while sources:
        still_going = []
        for source in sources:
            if case := next(source, None):
                still_going.append(source)
                yield case
        sources = still_going
