"""The referee's rulings as queries, with each hook tabulated apart.

To a ruling, a hook's answer is one more fact to read. So a hook that tells thousands of hands apart
is asked about each of them once, and the ruling sees only its few different answers.
"""

import functools
from collections.abc import Callable, Hashable
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar, cast

from ...amounts import Exact
from ...calls import parameters_of
from ...hands import Hand
from ...hooks import HOOKS, Action
from ...referee import Verdict
from ...tracing.proxies import Read, traced
from ...variant import Variant
from .queries import Gap, Query, Reads, Region, Rows, examples_of, replaced

T = TypeVar("T")


class _Hook(Query[Any]):
    """A hook, as a function of just the arguments that some plugin takes."""

    def __init__(self, game: Variant, name: str) -> None:
        caller = getattr(game.hooks, name)
        hook = HOOKS[name]
        taken = set(game.hooks.declared.get(name, ()))
        taken.update(parameters_of(hook.default) if hook.default else ())
        shown = game.referee.upcard_count
        # Beside the dealer's hand, the up-cards are no argument of their own, but its first cards.
        from_dealer = "upcards" in taken and "dealer" in hook.arguments
        if from_dealer:
            taken = taken - {"upcards"} | {"dealer"}
        self.parameters = [each for each in hook.arguments if each in taken]
        unused = dict.fromkeys(hook.arguments)

        def ask(*given: Any) -> Hashable:
            arguments = unused | dict(zip(self.parameters, given, strict=True))
            if from_dealer:
                arguments["upcards"] = cast(Hand, arguments["dealer"]).first_cards(shown)
            answer = caller(**arguments)
            return tuple(answer) if type(answer) is list else cast(Hashable, answer)

        super().__init__(ask, f"The hook {name}")
        self._answers: dict[Region, list[tuple[Region, Any]]] = {}

    def answers(self, region: Region, gaps: list[Gap]) -> list[tuple[Region, Any]]:
        """As `walk`, with parts of one answer joined where they differ in only one argument."""
        if region not in self._answers:
            found = self.walk(region, gaps)
            for argument, rows in enumerate(region):
                if type(rows) is Rows and len(found) > 1:
                    found = _joined(found, argument, rows)
            self._answers[region] = found
        return self._answers[region]

    def answer_for_example(self, region: Region) -> Any:
        """Until a fit is tested, the example's own answer may not be the one that stands for it."""
        if self.fitted:
            firsts = tuple([each.first() if type(each) is Rows else each for each in region])
            for _, answer in self.walk(firsts, gaps=[]):
                return answer
        return self.function(*examples_of(region))

    def start_over(self) -> None:
        self._answers.clear()


def _joined(found: list[tuple[Region, T]], argument: int, whole: Rows) -> list[tuple[Region, T]]:
    alike: dict[tuple[Region, T], list[Rows]] = {}
    for region, answer in found:
        alike.setdefault((replaced(region, argument, None), answer), []).append(region[argument])
    joined = []
    for (others, answer), parts in alike.items():
        is_whole = sum([len(part.index) for part in parts]) == len(whole.index)
        rows = whole if is_whole else Rows.joined(parts)
        joined.append((replaced(others, argument, rows), answer))
    return joined


class _Call(NamedTuple):
    """A ruling's call of a hook. Each argument is one of the ruling's own, or else fixed."""

    hook: _Hook
    places: tuple[int | None, ...]
    fixed: tuple[Any, ...]


def _ask_directly(hook: _Hook, given: list[Any]) -> Any:
    return hook.function(*given)


class _Ruling(Query[T]):
    def __init__(self, function: Callable[..., T], rulings: "Rulings") -> None:
        super().__init__(function, "A hook")
        self._rulings = rulings

    def culprit(self, example: tuple[Any, ...], is_meant: Callable[[Read], bool]) -> str:
        self._rulings.on_call = _ask_directly
        return super().culprit(example, is_meant)

    def _trace_example(self, region: Region) -> tuple[T, Reads]:
        arguments = examples_of(region)
        reads: Reads = {}
        stand_ins = traced(arguments, reads.__setitem__)
        places = {
            id(stand_in): place
            for place, stand_in in enumerate(stand_ins)
            if isinstance(stand_in, Hand | tuple)
        }

        def call(hook: _Hook, given: list[Any]) -> Any:
            where = tuple([places.get(id(each)) for each in given])
            pairs = list(zip(where, given, strict=True))
            fixed = tuple([each if place is None else None for place, each in pairs])
            asked = [each if place is None else region[place] for place, each in pairs]
            answer = reads[_Call(hook, where, fixed)] = hook.answer_for_example(tuple(asked))
            return answer

        self._rulings.on_call = call
        return self.function(*stand_ins), reads

    def _split(self, read: Any, region: Region, gaps: list[Gap]) -> list[tuple[Hashable, Region]]:
        if type(read) is not _Call:
            return super()._split(read, region, gaps)
        hook, places, fixed = read
        pairs = zip(places, fixed, strict=True)
        asked = tuple([value if place is None else region[place] for place, value in pairs])
        parts = []
        for part, answer in hook.answers(asked, gaps):
            narrowed = list(region)
            for place, rows in zip(places, part, strict=True):
                if place is not None:
                    narrowed[place] = rows
            parts.append((answer, tuple(narrowed)))
        return parts


Doubles = tuple[tuple[Exact, Exact], ...]
"""The amount and cost of the most that a double may add, and then of the least, if it is less."""


class Rulings:
    """What is asked of one variant. What is learnt lasts while the tables are refined."""

    on_call: Callable[[_Hook, list[Any]], Any]
    """Takes the calls of hooks for the ruling that is being traced."""

    def __init__(self, game: Variant) -> None:
        self._game = game
        self._hooks = {name: _Hook(game, name) for name in HOOKS}
        self._functions: list[tuple[object, Query[Any]]] = []
        stand_ins = {name: self._stand_in(hook) for name, hook in self._hooks.items()}
        referee = game.referee.with_hooks(SimpleNamespace(**stand_ins))

        def doubles(hand: Hand) -> Doubles:
            amounts = dict.fromkeys(reversed(referee.raise_limits(hand)))
            return tuple([(each, referee.cost(Action.DOUBLE, hand, each)) for each in amounts])

        def early_surrender(hand: Hand) -> Verdict:
            return referee.surrender(hand, early=True, dealer_natural=False)

        def late_surrender(hand: Hand) -> tuple[Verdict, Verdict]:
            plain = referee.surrender(hand, early=False, dealer_natural=False)
            return plain, referee.surrender(hand, early=False, dealer_natural=True)

        self.total: Query[int] = self._hooks["hand_total"]
        self.opening = _Ruling(referee.opening, self)
        self.tier = _Ruling(referee.tier, self)
        self.is_live = _Ruling(referee.is_live, self)
        self.offers = _Ruling(referee.offers, self)
        self.may_surrender_early = _Ruling(referee.may_surrender_early, self)
        self.doubles = _Ruling(doubles, self)
        self.split_cost = _Ruling(functools.partial(referee.cost, Action.SPLIT), self)
        self.early_surrender = _Ruling(early_surrender, self)
        self.late_surrender = _Ruling(late_surrender, self)
        self.dealer_draws = _Ruling(referee.dealer_draws, self)
        self.settle = _Ruling(referee.settle, self)

    def _stand_in(self, hook: _Hook) -> Callable[..., Any]:
        if not hook.parameters:
            return lambda **_: hook.function()

        def call(**arguments: Any) -> Any:
            return self.on_call(hook, [arguments[name] for name in hook.parameters])

        return call

    def implementers(self, *hooks: str) -> str:
        """The plugins that implement some hooks, by name, the last added first."""
        found = [each for each in reversed(self._game.implementations) if each.hook in hooks]
        return " or ".join(f"{each.plugin}.{each.hook}" for each in found)

    def query(self, key: object, function: Callable[..., T], name: str) -> Query[T]:
        """A query for some other function, such as a strategy, to be refined along with these."""
        for known, query in self._functions:
            if known == key:
                return query
        self._functions.append((key, Query(function, name)))
        return self._functions[-1][1]

    @property
    def queries(self) -> list[Query[Any]]:
        """The hooks and other functions. The rulings themselves never look at cards."""
        return [*self._hooks.values(), *[query for _, query in self._functions]]

    def forget(self) -> None:
        """Drop all that was learnt, which takes much room and is no use to finished tables."""
        self.start_over()
        self.on_call = _ask_directly
        rulings = [each for each in vars(self).values() if isinstance(each, _Ruling)]
        for query in (*self.queries, *rulings):
            query.forget()

    def start_over(self) -> None:
        """Drop what holds only for the tables that were last built."""
        for hook in self._hooks.values():
            hook.start_over()
