"""The referee's rulings as queries, with each hook tabulated apart.

To a ruling, a hook's answer is one more fact to read. So a hook that tells thousands of hands apart
is asked about each of them once, and the ruling sees only its few different answers.

A *ruling* is one of the referee's methods, run on stand-ins as any rule is. Its referee's hooks are
stand-ins too: each notes the call as a read, with the hook's answer for the example as its value.
When a walk of the ruling's tree comes to such a read, it asks the hook's own query about the whole
region, and goes on with each part that has one answer.
"""

import functools
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar, cast

from .._hands import Hand
from .._hooks import HOOKS, Action, Outcome, Tier, Upcards
from .._house_actions import Choice
from .._proving import Rule
from .._referee import HAND_ACTIONS, Reason, Referee, Verdict
from .._tracing.partition import replaced
from .._tracing.proxies import Read, traced
from .._tracing.tree import Branch
from .._variant import Variant
from ..amounts import Exact
from .hook_queries import HookQuery
from .queries import Gap, Query, Reads, Region
from .rows import Rows

T = TypeVar("T")


Subquery = Query[Any]
"""A function that rulings call, and that is tabulated apart from them."""


def _joined(found: list[tuple[Region, T]], whole: Region) -> list[tuple[Region, T]]:
    """Parts of one answer, joined where they differ in only one argument.

    A hook may cut a region by many facts on the way to few answers. Left apart, each part would be
    walked through the rest of the ruling by itself.
    """
    answers = {answer for _, answer in found}
    for argument, rows in enumerate(whole):
        if type(rows) is Rows and len(found) > len(answers):
            alike: dict[tuple[Region, T], list[Rows]] = {}
            for region, answer in found:
                others = replaced(region, argument, None)
                alike.setdefault((others, answer), []).append(region[argument])
            found = [
                (replaced(others, argument, rows.joined(parts)), answer)
                for (others, answer), parts in alike.items()
            ]
    return found


class _Call(NamedTuple):
    """A ruling's call of a subquery. Each argument is one of the ruling's own, or else fixed."""

    hook: Subquery
    places: tuple[tuple[int, int], ...]
    """For each of the ruling's own: its position in the call, and among the ruling's arguments."""
    fixed: tuple[Any, ...]
    """The call's arguments, with None for the ruling's own."""


def _ask_directly(hook: Subquery, given: list[Any]) -> Any:
    return hook.function(*given)


class _Ruling(Query[T]):
    """`passed_on` is the place of any argument that the ruling only hands to hooks. One tree then
    serves all of its values."""

    def __init__(
        self, function: Callable[..., T], rulings: "Rulings", passed_on: int | None = None
    ) -> None:
        super().__init__(Rule(function), "A hook")
        self._rulings = rulings
        self._passed_on = passed_on
        self._known: dict[tuple[Subquery, Region], list[tuple[Region, Any]]] = {}

    def regions(self, *region: Any) -> list[tuple[Region, T]]:
        try:
            return super().regions(*region)
        finally:
            # Its keys are rows of these tables, which the next tables will not have.
            self._known.clear()

    def _root(self, region: Region) -> Hashable:
        if self._passed_on is not None:
            region = replaced(region, self._passed_on, None)
        return super()._root(region)

    def culprit(self, example: tuple[Any, ...], is_meant: Callable[[Read], bool]) -> str:
        # The stand-ins must reach the plugin itself, for the read to be blamed on it.
        self._rulings.on_call = _ask_directly
        return super().culprit(example, is_meant)

    def _trace_example(self, region: Region, example: tuple[Any, ...]) -> tuple[T, Reads]:
        reads: Reads = {}
        stand_ins = traced(example, reads.__setitem__, cards_only=True)
        # The referee hands its arguments on as they are, so identity tells which a hook was given.
        places = {
            id(stand_in): place
            for place, stand_in in enumerate(stand_ins)
            if type(region[place]) is Rows
        }
        if self._passed_on is not None:
            # If the ruling did more than pass it on, this would fail, not give a wrong tree.
            stand_ins[self._passed_on] = unreadable = object()
            places[id(unreadable)] = self._passed_on

        def call(hook: Subquery, given: list[Any]) -> Any:
            own = []
            fixed = list(given)
            asked = list(given)
            hook_region = list(given)
            for position, each in enumerate(given):
                if (place := places.get(id(each))) is not None:
                    own.append((position, place))
                    fixed[position] = None
                    asked[position] = example[place]
                    hook_region[position] = region[place]
            # With no stand-ins of the ruling's, since what the hook reads is no part of its tree.
            answer = hook.answer(tuple(asked), tuple(hook_region))
            reads[_Call(hook, tuple(own), tuple(fixed))] = answer
            return answer

        self._rulings.on_call = call
        return self.function(*stand_ins), reads

    def _follow(self, node: Branch, region: Region, gaps: list[Gap]) -> list[tuple[Any, Region]]:
        if type(node.read) is not _Call:
            return super()._follow(node, region, gaps)
        hook, places, fixed = node.read
        asked = list(fixed)
        for position, place in places:
            asked[position] = region[place]
        whole = tuple(asked)
        parts = []
        for part, answer in self._answers(hook, whole, gaps):
            narrowed = region
            if part is not whole:
                # The hook cut its own arguments, so the same of the ruling's are cut alike.
                for position, place in places:
                    if part[position] is not whole[position]:
                        narrowed = replaced(narrowed, place, part[position])
            if answer not in node.next:
                self._learn(narrowed)
            if answer not in node.next:
                raise hook.impure()
            parts.append((node.next[answer], narrowed))
        return parts

    def _answers(self, hook: Subquery, region: Region, gaps: list[Gap]) -> list[tuple[Region, Any]]:
        """As the hook's `walk`, but kept, since a ruling's branches often make the same call."""
        found = self._known.get((hook, region))
        if found is None:
            found = hook.walk(region, gaps)
            if len(found) > 1:
                self._known[hook, region] = found = _joined(found, region)
        return found


class _Hooks:
    """Stands in for a game's hooks, and makes each call through `rulings.on_call`."""

    def __init__(self, rulings: "Rulings") -> None:
        self._rulings = rulings

    def __getattr__(self, name: str) -> Callable[..., Any]:
        rulings = self._rulings
        hook = rulings.hook(name)

        def call(**arguments: Any) -> Any:
            if not hook.parameters:
                return hook.function()
            return rulings.on_call(hook, [arguments[each] for each in hook.parameters])

        setattr(self, name, call)
        return call


class _Referee(Referee):
    """A referee that makes each call of a subquery through `rulings.on_call`."""

    def __init__(self, game: Variant, rulings: "Rulings") -> None:
        super().__init__(game.hooks)
        self._rulings = rulings
        # The ranking reads both totals. Apart, it gives the ruling three answers, not hundreds.
        self.rankings = Query[Any](Rule(game.referee.ranking), "The ranking")
        self.hooks = cast(Any, _Hooks(rulings))
        self.house_queries: dict[tuple[str, str], Subquery] = {}
        for name, action in self.house_actions.items():
            for part, function in action._functions.items():
                rule = Rule(function, functools.partial(action._checked, part))
                title = f"The house action {name}"
                self.house_queries[name, part] = Query(rule, title, shapes_hands=part == "when")

    def ask_house_action(self, name: str, part: str, *arguments: Any) -> Any:
        return self._rulings.on_call(self.house_queries[name, part], list(arguments))

    def ranking(
        self, hand: Hand, tier: Tier, dealer: Hand, dealer_tier: Tier
    ) -> tuple[Outcome | None, Reason]:
        ranked = self._rulings.on_call(self.rankings, [hand, tier, dealer, dealer_tier])
        return cast(tuple[Outcome | None, Reason], ranked)


_LONG_ACTIONS = [action for action in HAND_ACTIONS if action is not Action.SPLIT]
"""To ask about splitting a long hand would tell all of its sizes apart."""

Choices = tuple[Tier, tuple[Choice, ...]]
"""A hand's tier, and its legal actions."""
Doubles = tuple[tuple[Exact, Exact], ...]
"""The amount and cost of the most that a double may add, and then of the least, if it is less."""


class Rulings:
    """What is asked of one variant. What is learnt lasts while the tables are refined."""

    on_call: Callable[[Subquery, list[Any]], Any]
    """Takes the calls of hooks for the ruling that is being traced."""

    def __init__(self, game: Variant) -> None:
        self._game = game
        self._hooks: dict[str, HookQuery] = {}
        self._functions: list[tuple[object, Query[Any]]] = []
        referee = _Referee(game, self)
        self._rankings = referee.rankings
        self._house_queries = list(referee.house_queries.values())

        def choices(hand: Hand, upcards: Upcards, hand_count: int, is_long: bool) -> Choices:
            tier = referee.tier(hand)
            among = _LONG_ACTIONS if is_long else HAND_ACTIONS
            return tier, referee.legal_actions(hand, tier, upcards, hand_count, among)

        def dealer_turn(dealer: Hand) -> tuple[Tier, bool]:
            tier = referee.tier(dealer)
            return tier, referee.dealer_draws_in(tier, dealer)

        def doubles(hand: Hand) -> Doubles:
            amounts = dict.fromkeys(reversed(referee.raise_limits(hand)))
            return tuple([(each, referee.cost(Action.DOUBLE, hand, each)) for each in amounts])

        def early_surrender(hand: Hand) -> Verdict:
            return referee.surrender(hand, early=True, dealer_natural=False)

        def late_surrender(hand: Hand) -> tuple[Verdict, Verdict]:
            plain = referee.surrender(hand, early=False, dealer_natural=False)
            return plain, referee.surrender(hand, early=False, dealer_natural=True)

        self.opening = _Ruling(referee.opening, self)
        self.tier = _Ruling(referee.tier, self)
        self.settlements = {
            name: _Ruling(functools.partial(referee.settlement, name), self)
            for name in referee.house_actions
        }
        """By a house action's name, if it settles a hand."""
        self.choices = _Ruling(choices, self, passed_on=2)
        self.may_surrender_early = _Ruling(referee.may_surrender_early, self)
        self.doubles = _Ruling(doubles, self)
        self.split_cost = _Ruling(functools.partial(referee.cost, Action.SPLIT), self)
        self.early_surrender = _Ruling(early_surrender, self)
        self.late_surrender = _Ruling(late_surrender, self)
        self.dealer_turn = _Ruling(dealer_turn, self)
        self.settle = _Ruling(referee.settle, self)

    def hook(self, name: str) -> HookQuery:
        """A hook's own query. Most hooks have no part in the tables, and never get one."""
        if name not in self._hooks:
            self._hooks[name] = HookQuery(self._game, name)
        return self._hooks[name]

    def implementers(self, *hooks: str) -> list[str]:
        """The plugins that implement some hooks, by name, the last added first."""
        found = [each for each in reversed(self._game.implementations) if each.hook in hooks]
        return [f"{each.plugin}.{each.hook}" for each in found]

    def query(self, key: object, rule: Rule, name: str) -> Query[Any]:
        """A query for some other function, such as a strategy, to be refined along with these."""
        for known, query in self._functions:
            if known == key:
                return query
        self._functions.append((key, Query(rule, name)))
        return self._functions[-1][1]

    @property
    def queries(self) -> list[Query[Any]]:
        """The hooks and other functions. The rulings themselves never look at cards."""
        return [
            *[self._hooks[name] for name in HOOKS if name in self._hooks],
            *self._house_queries,
            *[query for _, query in self._functions],
        ]

    def forget(self) -> None:
        """Drop all that was learnt, which takes much room and is no use to finished tables."""
        self.on_call = _ask_directly
        rulings = [each for each in vars(self).values() if isinstance(each, _Ruling)]
        for query in (*self.queries, self._rankings, *rulings, *self.settlements.values()):
            query.forget()
            for rule in query.looping:
                rule.forget()
