"""A hook as a query, in which any plugin's function that loops over cards is put to the provers."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from .._calls import parameters_of
from .._hooks import HOOKS
from .._plugins.discovery import Implementation
from .._plugins.manager import build_hooks
from .._proving import Rule, with_parameters, without_yield
from .._variant import Variant
from .looping_rules import LoopingRule, with_yield
from .queries import Query

Function = Callable[..., Any]

SETTLEMENT = ("showdown", "resolve_tie", "payout", "loss", "bust_loss")


class HookQuery(Query[Any]):
    """A hook, as a function of just the arguments that some plugin takes."""

    def __init__(self, game: Variant, name: str) -> None:
        self._game = game
        self._hook = HOOKS[name]
        self._caller = getattr(game.hooks, name)
        self._rule_of: dict[tuple[int, bool], LoopingRule] = {}
        """By an implementation's place among the game's, and `is_dealer`."""
        taken = _taken_by_default(name).union(game.hooks.declared.get(name, ()))
        self.parameters = parameters = self._in_query(taken)
        from_dealer = "upcards" in taken and "upcards" not in parameters
        shown = game.referee.upcard_count

        def ask(*given: Any) -> Any:
            arguments = dict(zip(parameters, given))  # noqa: B905 (`strict` is slow)
            if from_dealer:
                arguments["upcards"] = arguments["dealer"].first_cards(shown)
            answer = self._caller(**arguments)
            return tuple(answer) if type(answer) is list else answer

        super().__init__(Rule(ask), f"The hook {name}")

    def _in_query(self, taken: frozenset[str] | Sequence[str]) -> list[str]:
        """Beside the dealer's hand, the up-cards are no argument, but just its first cards."""
        names = set(taken)
        if "upcards" in names and "dealer" in self._hook.arguments:
            names = names - {"upcards"} | {"dealer"}
        return [name for name in self._hook.arguments if name in names]

    def start_proving(self, name: str, argument: int, example: tuple[Any, ...]) -> bool:
        is_dealer = example[argument].is_dealer
        looped = self.parameters[argument]
        had = len(self._rule_of)
        for number, found in enumerate(self._game.implementations):
            own_name = f"{found.plugin}.{found.hook}"
            is_meant = found.hook == self._hook.name and name in (own_name, self.name)
            if not is_meant or looped not in found.arguments:
                continue
            parameters = self._in_query(found.arguments)
            other_side = self._rule_of.get((number, not is_dealer))
            loops_over_both = other_side and other_side.argument != parameters.index(looped)
            if (number, is_dealer) not in self._rule_of and not loops_over_both:
                places = list(map(self.parameters.index, parameters))
                rule = Rule(found.function, functools.partial(self._adapted, found))
                looping = LoopingRule(
                    own_name,
                    rule,
                    places,
                    parameters.index(looped),
                    example,
                    shapes_hands=found.hook not in SETTLEMENT,
                )
                self._rule_of[number, is_dealer] = looping
                self.looping.append(looping)
        self._use_proofs()
        return len(self._rule_of) > had

    def _use_proofs(self) -> None:
        self._rule_of = {key: rule for key, rule in self._rule_of.items() if rule in self.looping}
        implementations = [
            self._proved(number, found) for number, found in enumerate(self._game.implementations)
        ]
        self._caller = getattr(build_hooks(implementations), self._hook.name)
        self.forget()

    def _adapted(self, found: Implementation, function: Function) -> Function:
        """A plugin's function, or its copy, as one that takes the query's arguments."""
        if found.wrapper:
            function = without_yield(function)
        parameters = self._in_query(found.arguments)
        return with_parameters(
            function, found.arguments, parameters, self._game.referee.upcard_count
        )

    def _proved(self, number: int, found: Implementation) -> Implementation:
        """An implementation that answers from its proofs, if it has any."""
        rules = {side: rule for (at, side), rule in self._rule_of.items() if at == number}
        if not rules:
            return found
        (argument,) = {rule.argument for rule in rules.values()}
        as_it_is = self._adapted(found, found.function)

        @functools.wraps(found.function)
        def answer(*given: Any) -> Any:
            rule = rules.get(given[argument].is_dealer)
            return rule.answer(*given) if rule else as_it_is(*given)

        function = with_yield(answer) if found.wrapper else answer
        return found._replace(function=function, arguments=tuple(self._in_query(found.arguments)))


@functools.cache
def _taken_by_default(hook: str) -> frozenset[str]:
    default = HOOKS[hook].default
    return frozenset(parameters_of(default) if default else ())
