"""Playing round after round at a prompt."""

import contextlib
from collections.abc import Callable, Sequence
from fractions import Fraction

import click

from ..amounts import Amount, money_text
from ..errors import CardRulesError, IllegalActionError, InputError, PluginError
from ..hooks import Action
from ..play.bets import read_bets
from ..play.engine import Phase
from ..play.table import Table
from ..play.view import View
from ..referee import HAND_ACTIONS
from .display import Display

_QUIT = ("q", "quit", "exit")
_HINT = ("?", "hint")


def shortcuts(names: dict[Action, str]) -> dict[Action, str]:
    """For each action, the first letter of its name that no earlier action has taken."""
    keys: dict[Action, str] = {}
    for action, name in names.items():
        free = (c for c in name.lower() if c.isalpha() and c not in (*_QUIT, *keys.values()))
        keys[action] = next(free, "")
    return keys


def _ask(prompt: str) -> str:
    """What the player types. To quit, like Ctrl-C or the end of input, raises `click.Abort`."""
    typed: str = click.prompt(prompt, default="", show_default=False).strip().lower()
    if typed in _QUIT:
        raise click.Abort
    return typed


class Session:
    """A table, a prompt and a running total."""

    def __init__(
        self, table: Table, display: Display, show_hint: Callable[[View], None], hints: bool
    ) -> None:
        self._table, self._display = table, display
        self._show_hint, self._hints = show_hint, hints
        self._rounds, self._total = 0, Fraction()

    def run(self, bets: Sequence[Amount]) -> None:
        """Play until the player leaves."""
        say = self._display.say
        say(f"{self._table.game.name}, for no real money. ? gives a hint, and q quits.", "bold")
        with contextlib.suppress(click.Abort, KeyboardInterrupt):
            while True:
                say()
                self._play_round(bets)
                bets = self._next_bets(bets)
        say()
        if self._table.round and not self._table.round.over:
            say("The open round is not counted.")
        rounds = f"{self._rounds} round{'s' * (self._rounds != 1)}"
        say(f"After {rounds}: {money_text(self._total, signed=True)}", "bold")

    def _play_round(self, bets: Sequence[Amount]) -> None:
        try:
            view = self._table.deal(*bets).view()
            self._display.round(view)
            while not view.over:
                seen = len(view.events)
                view = self._decide(view)
                self._display.say()
                self._display.round(view, seen)
        except PluginError as error:
            self._table.void(next_deal=True)
            self._display.say(f"{error}\nThe round is void, and every stake goes back.", "red")
            return
        net = view.net or 0
        self._rounds, self._total = self._rounds + 1, self._total + net
        net_text, total = (money_text(amount, signed=True) for amount in (net, self._total))
        self._display.say(f"Net {net_text}, in all {total}", "bold")

    def _decide(self, view: View) -> View:
        # Letters go to illegal actions too, so that `s` never splits a hand that may not stand.
        actions = HAND_ACTIONS if view.phase is Phase.PLAY else view.legal_actions[::-1]
        names = {action: self._table.game.action_name(action, view.hand) for action in actions}
        keys = shortcuts(names)
        meanings = {key: action for action, key in keys.items() if key}
        menu = ", ".join(_marked(names[a], keys[a]) for a in actions if a in view.legal_actions)
        if self._hints:
            self._hint(view)
        while True:
            typed = _ask(menu)
            if typed in _HINT:
                self._hint(view)
            elif typed:
                try:
                    return self._table.act(meanings.get(typed, typed)).view()
                except IllegalActionError as error:
                    self._display.say(str(error), "red")

    def _hint(self, view: View) -> None:
        try:
            self._show_hint(view)
        except (CardRulesError, KeyboardInterrupt) as error:
            self._hints = False
            self._display.say(f"No hint. {error}".strip(), "red")

    def _next_bets(self, bets: Sequence[Amount]) -> Sequence[Amount]:
        while True:
            # No splitting on commas: 1,000 is not two bets.
            typed = _ask("Enter to deal again, or type new bets, or q").split()
            try:
                return read_bets(tuple(typed or bets))
            except InputError as error:
                self._display.say(str(error), "red")


def _marked(name: str, key: str) -> str:
    before, letter, after = name.lower().partition(key) if key else (name, "", "")
    return f"{before}[{letter}]{after}" if letter else name
