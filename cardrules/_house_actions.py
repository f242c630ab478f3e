"""Actions that a plugin adds to a game, whose effects are data."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal

import attrs

from ._calls import arguments_taken, describe_failure, format_arguments
from ._hand_facts import History
from ._hands import Hand, hand_of
from .amounts import MAX_ODDS, Amount, Exact, read_number, simplest
from .errors import InputError, PluginError, quote

ARGUMENTS = ("hand", "upcards", "hand_count")
MAX_DRAWS = 4
MAX_HOUSE_ACTIONS = 8
REDRAW = "redraw"

Choice = str
"""What a player chooses: an `Action`, or the name of a house action."""

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_MAX_NAME_LENGTH = 24


def is_action_name(text: str) -> bool:
    """Whether a house action may be named so."""
    return bool(_NAME.fullmatch(text)) and len(text) <= _MAX_NAME_LENGTH


@attrs.frozen(init=False)
class HouseAction:
    """An action of a plugin's own, which the hook `house_actions` offers.

    It is offered to a hand that is not bust, a trick or a natural, and does not stand by itself,
    whenever `when` says so. Its effects come in the order of the parameters. `when` and `settles`
    are pure functions that take any of `hand`, `upcards` and `hand_count`.

    :param name: What stands for it wherever an `Action` does: lower-case words joined by hyphens.
    :param when: Answers whether a hand may take it.
    :param adds: How many opening bets it puts on the hand's `bet` and `stake`. It is not a double.
    :param discards: `"last"` throws away the hand's last card, and `"all"` every card.
    :param draws: How many cards it then deals, up to four.
    :param ends: Whether the hand then stands.
    :param settles: In place of all those effects, answers the net, in opening bets, for which the
        hand ends at once.

    >>> from cardrules import Table, hookimpl, load
    >>> def has_16(hand):
    ...     return hand.total == 16
    >>> @hookimpl
    ... def house_actions():
    ...     return [HouseAction("swap", when=has_16, discards="last", draws=1, ends=True)]
    >>> round = Table(load("blackjack").with_rules(house_actions), stack="T 9 6 9 K").deal(10)
    >>> print(round.after("swap").net)
    10
    """

    name: str
    when: Callable[..., bool | None]
    adds: Exact
    discards: Literal["last", "all"] | None
    draws: int
    ends: bool
    settles: Callable[..., Exact] | None
    _arguments: dict[str, tuple[str, ...]] = attrs.field(repr=False, eq=False)
    """By "when" and "settles", the arguments that the function takes."""

    def __init__(
        self,
        name: str,
        *,
        when: Callable[..., bool | None],
        adds: Amount = 0,
        discards: Literal["last", "all"] | None = None,
        draws: int = 0,
        ends: bool = False,
        settles: Callable[..., Exact] | None = None,
    ) -> None:
        if not (isinstance(name, str) and is_action_name(name)):
            raise InputError(
                f"A house action's name is {quote(name)}, but must be lower-case words joined by "
                f"hyphens, such as 'double-up', of at most {_MAX_NAME_LENGTH} characters."
            )
        amount = read_number(adds)
        if amount is None or not 0 <= amount <= MAX_ODDS:
            raise _refusal(name, f"adds {quote(adds)}, but must add from 0 to {MAX_ODDS:,} bets")
        if fault := _fault_in_effects(bool(amount), discards, draws, ends, settles is not None):
            raise _refusal(name, fault)
        arguments = {"when": _arguments(name, "when", when)}
        if settles is not None:
            arguments["settles"] = _arguments(name, "settles", settles)
        self.__attrs_init__(name, when, simplest(amount), discards, draws, ends, settles, arguments)

    @property
    def _functions(self) -> dict[str, Callable[..., Any]]:
        return {part: getattr(self, part) for part in self._arguments}

    def _checked(self, part: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """`when` or `settles`, or a copy of it, as a function of all three arguments."""
        taken = self._arguments[part]
        read = _as_offer if part == "when" else _as_net

        def ask(*arguments: Any) -> Any:
            given = {name: arguments[ARGUMENTS.index(name)] for name in taken}
            try:
                answer = function(**given)
            except (Exception, SystemExit) as error:
                raise self._fault(part, given, describe_failure(error, function)) from error
            checked = read(answer)
            if checked is None:
                raise self._fault(part, given, f"answered {quote(answer)}. {_WANTED[part]}")
            return checked

        return ask

    def _fault(self, part: str, given: dict[str, Any], problem: str) -> PluginError:
        message = f"The house action {self.name}'s {part}({format_arguments(given)}) {problem}"
        return PluginError(message, self.name, "house_actions", tuple(given.values()))

    def _cards_kept(self, size: int) -> int:
        """How many of a hand's first cards it does not discard."""
        return {None: size, "last": size - 1, "all": 0}[self.discards]

    def _before_drawing(self, hand: Hand) -> Hand:
        """What it makes of a hand, but for the cards that it draws."""
        facts = hand._facts
        kept = hand._faces[: self._cards_kept(hand.size)]
        return hand_of(kept, self._history_after(facts.history, hand.size), facts.scoring)

    def _history_after(self, history: History, size: int) -> History:
        """What it makes of the history of a hand of some size."""
        if history.switched_at is not None and history.switched_at >= self._cards_kept(size):
            history = history._replace(switched_at=None)
        if self.name == REDRAW:
            return history._replace(redrawn=history.redrawn + 1)
        return history._replace(
            stake=simplest(history.stake + self.adds),
            added=simplest(history.added + self.adds),
            taken=tuple(sorted([*history.taken, self.name])),
        )


_WANTED = {
    "when": "Answer True or False.",
    "settles": f"Answer an int or a Fraction of opening bets, within {MAX_ODDS:,} of 0.",
}


def _as_offer(answer: object) -> bool | None:
    return bool(answer) if answer is None or isinstance(answer, bool) else None


def _as_net(answer: object) -> Exact | None:
    if isinstance(answer, bool) or not isinstance(answer, int | Fraction):
        return None
    return simplest(answer) if -MAX_ODDS <= answer <= MAX_ODDS else None


def _refusal(name: str, problem: str) -> InputError:
    return InputError(f"The house action {name} {problem}.")


def _fault_in_effects(
    adds: bool, discards: object, draws: object, ends: object, settles: bool
) -> str | None:
    if discards not in (None, "last", "all"):
        return f"discards {quote(discards)}, but must discard 'last', 'all' or None"
    if type(draws) is not int or not 0 <= draws <= MAX_DRAWS:
        return f"draws {quote(draws)}, but must draw a whole number of cards, up to {MAX_DRAWS}"
    if not isinstance(ends, bool):
        return f"has ends={quote(ends)}, but that must be True or False"
    has_effect = adds or discards or draws or ends
    if settles and has_effect:
        return "settles the hand, so it cannot also add, discard, draw or end"
    if not (settles or has_effect):
        return "does nothing. Give it adds, discards, draws, ends or settles"
    if discards == "all" and not draws:
        return "discards every card and draws none, which leaves no hand"
    return None


def _arguments(name: str, part: str, function: object) -> tuple[str, ...]:
    if not callable(function):
        raise _refusal(name, f"needs a function for {part}, but was given {quote(function)}")
    return arguments_taken(function, ARGUMENTS, f"The {part} of the house action {name}")
