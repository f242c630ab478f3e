"""Short rounds for each answer of a variant's added plugins, and for the answer's neighbours.

The search finds the classes of cases on which a plugin's function gives each answer. Cases of those
classes are dealt as real rounds, shortest first, until the engine really does get that answer from
that function. `_neighbours` then varies that round.
"""

import contextlib
import functools
import itertools
import random
import weakref
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Action
from .._tracing.partition import EquivalenceClass, Group
from .._variant import Variant, require_variant, working_copy
from ..errors import PluginError
from ._neighbours import (
    Neighbour,
    Neighbourhood,
    Region,
    first_of_each_meeting,
    whole_sides,
)
from ._recorder import FAILED, HookRecorder, LoggedCall, RecordedHook, comparable
from ._replay_line import added_plugins
from ._script import PlayedRound, Script, history
from ._search.cases import CaseSearch, length
from ._search.domains import Case, HookDomain, house_domain
from ._search.scenarios import holds, round_reaching
from ._search.side_bets import line_classes, side_bet_domain
from ._shrinker import size

_CASES = 20_000
_ROOM = 6_000
_MOST_ANSWERS = 40
"""Of one function."""
_MOST_AIMS = 120
"""No neighbour is looked for past this many."""
_MOST_DEALS = 30
_MOST_DEALS_OF_A_NEIGHBOUR = 6
_SHORTEST_OF = 8
"""How many rounds are found for an answer, of which the shortest is kept."""
_MOST_SINGLED_OUT = 5
_PLACES_BEHIND = 10
"""How much later a neighbour comes if the plugin does not give the answer in it."""
_NOT_AIMED_AT = ("tier_name", "is_private", "dealer_may")
"""Their answers change nothing in how a round goes without a live banker."""
_ABOUT_THE_DEALER = {"dealer", "dealer_tier", "dealer_natural", "upcards"}

_FOUND: weakref.WeakKeyDictionary[Variant, tuple[str, tuple["Aim", ...]]]
_FOUND = weakref.WeakKeyDictionary()
"""Each variant's aims, with the digest of its rules then. It saves time, and changes no result."""


@attrs.frozen
class Aim:
    """A round that is worth dealing.

    :param answer: The plugin's answer that it is for.
    :param neighbour: How it differs from that answer's own round, or `""` if it is that round.
    :param script: The round.

    >>> print(Aim("Bonus.payout answers 3", "doubled", Script()))
    Bonus.payout answers 3: doubled
    """

    answer: str
    neighbour: str
    script: Script

    def __str__(self) -> str:
        return f"{self.answer}: {self.neighbour}" if self.neighbour else self.answer


def aims(game: Variant) -> tuple[Aim, ...]:
    """The rounds that `strategies.rounds` aims at, the likeliest to show a bug first.

    :param game: A variant. Only the plugins that were added to an installed game are aimed at.

    >>> from cardrules import house_rule, load
    >>> game = load("pontoon", max_hands=1).with_rules(house_rule("triple-seven"))
    >>> print(*aims(game)[:2], sep="\\n")
    TripleSeven.payout answers 3
    TripleSeven.payout answers 3: doubled
    """
    digest, found = _FOUND.get(require_variant(game), (None, ()))
    if digest != game.digest:
        found = tuple(_AimSearch(game).aims()) if added_plugins(game) else ()
        _FOUND[game] = game.digest, found
    return found


def answer_text(recorded: RecordedHook, answer: object, action: Action | None) -> str | None:
    """An answer in words, or None if it is no opinion."""
    if answer is None or (recorded.found.hook == "forbids" and not answer):
        return None
    if recorded.found.hook == "house_actions" and answer is False:  # Its `when` does not hold.
        return None
    what = "fails" if answer is FAILED else f"answers {answer}"
    return f"{recorded} {what} to {action}" if action else f"{recorded} {what}"


class _Answer(NamedTuple):
    """One answer of one function, and the cases that get it."""

    text: str
    recorded: RecordedHook
    domain: HookDomain
    value: object
    regions: list[Region]
    looked_at: set[str]
    """Which of `hand` and `dealer` the function looks at."""

    def is_given_in(self, call: LoggedCall) -> bool:
        return call.recorded is self.recorded and call.answer == self.value


class _Dealt(NamedTuple):
    case: Case
    played: PlayedRound
    has_answer: bool


class _AimSearch:
    def __init__(self, game: Variant) -> None:
        self._game = game = working_copy(game)
        self._added = added_plugins(game)
        self._recorder = HookRecorder(game, strict=False)
        self._rng = random.Random(0)
        self._search = CaseSearch(self._recorder, _CASES, _ROOM, self._rng)
        self._sides = whole_sides(self._search.reachable)
        self._dealers_showing = functools.cache(self._find_dealers_showing)

    def aims(self) -> Iterable[Aim]:
        firsts = [(answer, self._first_round(answer)) for answer in self._answers()]
        reached = [(answer, first) for answer, first in firsts if first]
        found: dict[Script, tuple[int, Aim]] = {}

        def add(place: int, answer: _Answer, name: str, dealt: _Dealt) -> None:
            script = dealt.played.script()
            found.setdefault(script, (place, Aim(answer.text, name, script)))

        for answer, first in reached:
            add(-2 if answer.value is FAILED else -1, answer, "", first)
        dealers = [first.case["dealer"] for each, first in reached if "dealer" in each.looked_at]
        singled_out = list(dict.fromkeys(dealers))[:_MOST_SINGLED_OUT]
        # An installed game's own bonuses, as in Spanish 21, give way to a rule that is added to it.
        newest = added_plugins(self._game, to_nearest=True)
        varied = [each for each in reached if _is_among(each[0].recorded, newest)] or reached
        for place, answer, neighbour in self._neighbours(varied, singled_out):
            if len(found) >= _MOST_AIMS:
                break
            if dealt := self._neighbours_round(answer, neighbour):
                add(place + _PLACES_BEHIND * (not dealt.has_answer), answer, neighbour.name, dealt)
        return [aim for _, aim in sorted(found.values(), key=lambda each: each[0])]

    def _neighbours(
        self, reached: list[tuple[_Answer, _Dealt]], singled_out: list[Hand]
    ) -> Iterator[tuple[int, _Answer, Neighbour]]:
        """Every answer's first neighbour, then every answer's second, and so on."""
        reachable = self._search.reachable
        lists = [
            Neighbourhood(
                first.case, answer.regions, answer.looked_at, self._sides, reachable
            ).neighbours(singled_out)
            for answer, first in reached
        ]
        for place, neighbours in enumerate(itertools.zip_longest(*lists)):
            for (answer, _), neighbour in zip(reached, neighbours, strict=True):
                if neighbour and answer.domain.hook != "card_value":
                    yield place, answer, neighbour

    # Finding the answers.

    def _answers(self) -> Iterator[_Answer]:
        search = self._search
        for recorded in filter(self._is_added, self._recorder.hooks):
            domain = search.domains.get(recorded.found.hook)
            if domain and domain.hook not in _NOT_AIMED_AT:
                yield from self._answers_in(recorded, domain, self._hook_classes(recorded, domain))
        for function in filter(self._is_added, self._recorder.house_functions):
            domain = house_domain(search.reachable, function.name, function.part)
            yield from self._answers_in(function, domain, self._hook_classes(function, domain))
        for bet in search.game.side_bets.values():
            recorded_bet = self._recorder.recorded_side_bet(bet)
            if recorded_bet and self._is_added(recorded_bet):
                domain = side_bet_domain(search, bet)
                yield from self._answers_in(recorded_bet, domain, line_classes(search, domain, bet))

    def _is_added(self, recorded: RecordedHook) -> bool:
        return _is_among(recorded, self._added)

    def _hook_classes(
        self, recorded: RecordedHook, domain: HookDomain
    ) -> Iterator[EquivalenceClass]:
        """The classes of one function, asked alone so that no other's reads split them."""
        search = self._search
        taken = recorded.found.arguments

        def own_answer(case: Case) -> object:
            return self._recorder.call(recorded, tuple(domain.arguments(case, taken).values()))[0]

        def wrapped_answer(case: Case) -> object:
            return comparable(getattr(search.game.hooks, domain.hook)(**domain.arguments(case)))

        if recorded.found.wrapper:  # It cannot answer without the others.
            return search.classes(domain, wrapped_answer)
        return search.classes(domain, own_answer, taken)

    def _answers_in(
        self, recorded: RecordedHook, domain: HookDomain, classes: Iterable[EquivalenceClass]
    ) -> Iterator[_Answer]:
        taken = set(recorded.found.arguments)
        answers: dict[tuple[str, bool], _Answer] = {}
        for found in sorted(classes, key=length):
            region = dict(zip(domain.names, found.box, strict=True))
            # True for a split is another answer than True for a double.
            action = region["action"].members[0] if "action" in taken else None
            text = answer_text(recorded, found.answer, action)
            if text is None:
                continue
            for part, is_dealers in _by_owner(region):
                if (text, is_dealers) not in answers:
                    looked_at = {"dealer"} if is_dealers else taken & {"hand"}
                    looked_at |= {"dealer"} if taken & _ABOUT_THE_DEALER else set()
                    named = f"{text} for the dealer" if is_dealers else text
                    answer = _Answer(named, recorded, domain, found.answer, [], looked_at)
                    answers[text, is_dealers] = answer
                answers[text, is_dealers].regions.extend(self._with_both_sides(part))
        # Of too many answers, a failure is kept, and then the rare ones that chance would miss.
        ranked = sorted(answers.values(), key=lambda a: (a.value is not FAILED, len(a.regions)))
        yield from ranked[:_MOST_ANSWERS]

    def _with_both_sides(self, region: Region) -> list[Region]:
        players = [{}] if "hand" in region else self._sides["hand"]
        dealers = [{}] if "dealer" in region else self._sides["dealer"]
        if "upcards" in region:
            dealers = self._dealers_showing(frozenset(map(_values, region["upcards"].members)))
        return [region | player | dealer for player in players for dealer in dealers]

    def _find_dealers_showing(self, upcards: frozenset[tuple[int, ...]]) -> list[Region]:
        count = self._game.referee.upcard_count
        regions = []
        for region in self._sides["dealer"]:
            dealers = region["dealer"].members
            if showing := [each for each in dealers if _values(each.cards[:count]) in upcards]:
                regions.append(region | {"dealer": Group(showing)})
        return regions

    # Dealing them.

    def _first_round(self, answer: _Answer) -> _Dealt | None:
        """The shortest of a few rounds that get an answer, with the hands that it was given for."""
        regions = list(first_of_each_meeting(answer.regions))
        regions += self._rng.sample(answer.regions, min(len(answer.regions), _MOST_DEALS))
        cases = itertools.islice(self._cases_in(answer, regions), _MOST_DEALS)
        rounds = (self._deal(answer, case) for case in cases)
        found = list(itertools.islice((each for each in rounds if each.has_answer), _SHORTEST_OF))

        def shortness(dealt: _Dealt) -> tuple[object, ...]:
            sizes = [dealt.case[side].size for side in answer.looked_at if side in dealt.case]
            return sum(sizes), size(dealt.played.script())

        return min(found, key=shortness, default=None)

    def _neighbours_round(self, answer: _Answer, neighbour: Neighbour) -> _Dealt | None:
        inside = self._cases_in(answer, neighbour.regions)
        for case in itertools.islice(inside, _MOST_DEALS_OF_A_NEIGHBOUR):
            dealt = self._deal(answer, case)
            if dealt.has_answer and _has_hands(dealt, [neighbour.side]):
                return dealt
        for case in itertools.islice(neighbour.cases, _MOST_DEALS_OF_A_NEIGHBOUR):
            dealt = self._deal(answer, case)
            if _has_hands(dealt, {neighbour.side, *answer.looked_at}):
                return dealt
        return None

    def _cases_in(self, answer: _Answer, regions: Iterable[Region]) -> Iterator[Case]:
        """The first case of each region, and then a second of each."""
        seconds = []
        for region in regions:
            domain = answer.domain
            if not domain.is_showdown:
                domain = domain._replace(names=tuple(region))
            found = EquivalenceClass(tuple(map(region.__getitem__, domain.names)), answer.value)
            cases = self._search.cases_in(domain, found, tries=2, is_wanted=answer.is_given_in)
            both = [_showing_its_upcards(case, region) for case in itertools.islice(cases, 2)]
            yield from both[:1]
            seconds += both[1:]
        yield from seconds

    def _deal(self, answer: _Answer, case: Case) -> _Dealt:
        if "card" in case:
            case = {"card": case["card"], "dealer": case["dealer"]}
        played = round_reaching(self._game, case, self._rng)
        with self._recorder.logging() as log:
            played.again(self._recorder.game)
        has_answer = (
            any(map(answer.is_given_in, log))
            or (answer.value is FAILED and played.error is not None)
            or "card" in case  # Only building a variant asks `card_value`.
        )
        return _Dealt(case, played, has_answer)


def _is_among(recorded: RecordedHook, plugins: Iterable[object]) -> bool:
    return any(recorded.plugin is plugin for plugin in plugins)


def _by_owner(region: Region) -> Iterator[tuple[Region, bool]]:
    """A region's parts, and whether the hook's `hand` is the dealer's, which is then so named."""
    if "hand" not in region:
        yield region, False
        return
    for is_dealer, hands in region["hand"].parts("is_dealer", None).items():
        others = {name: group for name, group in region.items() if name != "hand"}
        yield others | {"dealer" if is_dealer else "hand": hands}, bool(is_dealer)


def _values(cards: Iterable[Card]) -> tuple[int, ...]:
    return tuple([card.value for card in cards])


def _showing_its_upcards(case: Case, region: Region) -> Case:
    """The case with a dealer who begins with some of the region's up-cards."""
    if "upcards" not in region:
        return case
    dealer: Hand = case["dealer"]
    for upcards in region["upcards"].members:
        if _values(upcards) == _values(dealer.cards[: len(upcards)]):
            with contextlib.suppress(PluginError):
                dealer = dealer.with_cards([*upcards, *dealer.cards[len(upcards) :]])
            break
    return {**case, "dealer": dealer}


def _has_hands(dealt: _Dealt, sides: Iterable[str]) -> bool:
    """Whether the round came to these of the case's hands, or a hook failed on the way."""
    round = dealt.played.round
    if dealt.played.error or round is None:
        return True
    steps = history(round)  # A split or a redraw does away with the hand that it is offered to.
    wanted = [dealt.case[side] for side in sides]
    return all(any(holds(step, hand, by_values=True) for step in steps) for hand in wanted)
