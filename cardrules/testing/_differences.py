"""A short real round that two variants play or pay differently.

Candidates come from random rounds, which soon show a common difference, and then from the
exhaustive search, which finds the cases on which the two referees rule differently. That search
is first made with few hands, which is enough for most rules. Each candidate is dealt at both tables
from the same cards. The one that differs most plainly is then shrunk.
"""

import enum
import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from .._hooks import Action
from .._plugins.discovery import plugin_name
from .._referee import Referee
from .._variant import Variant, working_copy
from ..play._round import Round
from ..play.events import Settled, Shuffled
from ._random_rounds import choose_shoe, random_play
from ._recorder import HookRecorder
from ._replay_line import play_command, words_for
from ._script import PlayedRound, Script, history, play_script
from ._search.cases import CaseSearch, length
from ._search.domains import Case, house_domain
from ._search.scenarios import round_reaching
from ._search.side_bets import line_classes, side_bet_domain
from ._shrinker import SMALL_EFFORT, shrink, size

_RANDOM_ROUNDS = 30
_SEARCHES = ((1_000, 300), (20_000, 6_000))
"""The limit on cases and the room for hands, as `CaseSearch` takes them, of each search in turn."""
_MOST_DEALS = 24
"""How many rounds are dealt for one ruling."""


class Play(NamedTuple):
    """A finished round under one variant, and how to play it again."""

    round: Round
    script: Script
    command: str | None
    """The `cardrules play` line, if a command line can name the variant."""


class Difference(NamedTuple):
    """The same cards under two variants."""

    before: Play
    after: Play


class _Contrast(enum.IntEnum):
    """How plainly two plays of the same cards differ."""

    NONE = 0
    EVENTS = 1
    """In what happens, or in what the player may do, but not in the net."""
    NET = 2


def _offers(referee: Referee, case: Case) -> object:
    hand = case["hand"]
    is_opening = hand.size == referee.deal.seat_cards and case["hand_count"] == 1
    if case["action"] is Action.SURRENDER and is_opening:
        early = referee.may_surrender_early(hand, case["upcards"])
        return early, referee.offers(**case)
    return referee.offers(**case)


def _settle(referee: Referee, case: Case) -> object:
    return referee.settle(**case).net


# Keyed by the hook whose domain has the ruling's cases.
_RULINGS: dict[str, Callable[[Referee, Case], object]] = {
    "payout": _settle,
    "bust_loss": _settle,
    "dealer_hits": lambda referee, case: referee.dealer_draws(**case),
    "is_natural": lambda referee, case: referee.tier(**case),
    "forbids": _offers,
    "ends_hand": lambda referee, case: referee.hooks.ends_hand(**case),
    "raise_limits": lambda referee, case: referee.raise_limits(case["hand"]),
    "stake_for": lambda referee, case: referee.cost(**case),
    "surrender_loss": lambda referee, case: referee.surrender(
        case["hand"], case["early"], case["dealer_natural"]
    ),
    "insurance": lambda referee, case: referee.opening(case["upcards"]),
    "surrenders_early": lambda referee, case: referee.opening(case["upcards"]),
    "card_value": lambda referee, case: referee.hooks.card_value(**case),
    "hand_total": lambda referee, case: referee.hooks.hand_total(**case),
}


def find_difference(
    before: Variant,
    after: Variant,
    *,
    before_words: Sequence[str] | None = None,
    after_words: Sequence[str] | None = None,
) -> Difference | None:
    """A short round that differs under two variants, in its net if possible; None if none does.

    The words name each variant on the command line. Without them, they are worked out.
    """
    before = working_copy(before)
    after = working_copy(after)
    best = None
    contrast = _Contrast.NONE
    for game, scripts in _candidates(before, after):
        for script in scripts:
            found = _contrast(_play_both(before, after, script))
            if found > contrast or (best and found == contrast and size(script) < size(best[1])):
                best = game, script
                contrast = found
        if contrast is _Contrast.NET:
            break
    if best is None:
        return None

    def differs_as_much(played: PlayedRound) -> bool:
        return _contrast(_play_both(before, after, played.script())) >= contrast

    game, script = best
    played = play_script(game, script)
    shortest = played and shrink(played, differs_as_much, SMALL_EFFORT)
    plays = _play_both(before, after, shortest.script() if shortest else script)
    assert plays
    cards = max((each.script().cards for each in plays), key=len)

    def described(played: PlayedRound, words: Sequence[str] | None) -> Play:
        script = attrs.evolve(played.script(), cards=cards)
        command = play_command(script, words or words_for(played.game))
        return Play(played.finished(), script, command)

    return Difference(described(plays[0], before_words), described(plays[1], after_words))


def _play_both(before: Variant, after: Variant, script: Script) -> list[PlayedRound] | None:
    """The script under each variant, with cards added where one of them draws more."""
    while True:
        plays = []
        for game in (before, after):
            played = play_script(game, _with_only_offered_bets(script, game))
            if played is None or played.error:
                return None
            plays.append(played)
        longest = max(plays, key=lambda played: len(played.deals))
        if len(longest.deals) <= len(script.cards):
            return plays
        script = attrs.evolve(script, cards=longest.script().cards)


def _with_only_offered_bets(script: Script, game: Variant) -> Script:
    side_bets = tuple(
        {name: stake for name, stake in stakes.items() if name in game.side_bets}
        for stakes in script.side_bets
    )
    return attrs.evolve(script, side_bets=side_bets if any(side_bets) else ())


def _contrast(plays: list[PlayedRound] | None) -> _Contrast:
    if plays is None:
        return _Contrast.NONE
    first, second = (played.finished() for played in plays)
    if first.void or second.void:
        return _Contrast.NONE
    if first.net != second.net:
        return _Contrast.NET
    return _Contrast.NONE if _course(first) == _course(second) else _Contrast.EVENTS


def _course(round: Round) -> tuple[Any, ...]:
    events = [event for event in round.events if not isinstance(event, Shuffled | Settled)]
    return events, [(step.legal_actions, step.amounts) for step in history(round)]


def _candidates(before: Variant, after: Variant) -> Iterator[tuple[Variant, list[Script]]]:
    """Scripts that aim at one thing, with the variant that they were made for."""
    rng = random.Random(0)
    for game in itertools.islice(itertools.cycle((after, before)), _RANDOM_ROUNDS):
        shoe = choose_shoe(game, rng.choice)
        played = random_play(game, shoe, (1,), rng.choice)
        if not played.error:
            yield game, [played.script()]
    # Each variant has hands that the other lacks.
    sides = ((after, before), (before, after))
    searches = _SEARCHES[:1] if _is_change_of_shoe(before, after) else _SEARCHES
    for (cases, room), (game, other) in itertools.product(searches, sides):
        search = CaseSearch(HookRecorder(game, strict=False), cases, room, rng)
        for cases_of_a_ruling in _differing_cases(search, other):
            plays = [round_reaching(game, case, rng) for case in cases_of_a_ruling]
            yield game, [played.script() for played in plays if not played.error]


def _is_change_of_shoe(before: Variant, after: Variant) -> bool:
    """Whether the same plugins deal more or fewer of the same cards, which changes no one round."""
    if list(map(plugin_name, before.plugins)) != list(map(plugin_name, after.plugins)):
        return False
    return set(before.cards) == set(after.cards) and before.cut != after.cut


def _differing_cases(search: CaseSearch, other: Variant) -> Iterator[Iterable[Case]]:
    referee = search.game.referee
    other_referee = other.uncached().referee
    for hook, ruling in _RULINGS.items():

        def differs(case: Case, ruling: Callable[[Referee, Case], object] = ruling) -> bool:
            return ruling(referee, case) != ruling(other_referee, case)

        domain = search.domains[hook]
        classes = (found for found in search.classes(domain, differs) if found.answer is True)
        shortest = sorted(itertools.islice(classes, 10 * _MOST_DEALS), key=length)
        cases = (
            case
            for found in shortest
            for case in search.cases_in(domain, found, tries=4, is_wanted=lambda call: True)
        )
        yield itertools.islice(cases, _MOST_DEALS)

    for name in referee.house_actions:
        domain = house_domain(search.reachable, name, "when")
        cases_of_when = search.classes(domain, lambda case: referee.offers(**case))
        offered = sorted((found for found in cases_of_when if found.answer is True), key=length)
        yield [domain.case(found.simplest) for found in offered[:_MOST_DEALS]]

    for bet in search.game.side_bets.values():
        domain = side_bet_domain(search, bet)
        by_line = {found.answer: found for found in line_classes(search, domain, bet)}
        yield [domain.case(found.simplest) for found in by_line.values()]
