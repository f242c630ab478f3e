"""Playing round after round at a prompt."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import click

from .._hooks import Action
from .._house_actions import Choice
from .._referee import HAND_ACTIONS
from ..amounts import Amount, money_text, read_number
from ..errors import CardRulesError, IllegalActionError, InputError, PluginError, quote
from ..play._bets import parse_side_stakes, read_bets, read_side_bets
from ..play._engine import Phase
from ..play._round import Round
from ..play._table import Table
from ..play._view import View
from ._display import Display

if TYPE_CHECKING:
    from ..analysis import Hint

_QUIT = ("q", "quit", "exit")
_HINT = ("?", "hint")
_WITH_AMOUNT = re.compile(r"(.+?)(?:\s*:\s*|\s+(?=[-+.\d]))(.*)")


def shortcuts(names: dict[Choice, str]) -> dict[Choice, str]:
    """For each action, the first letter of its name that no earlier action has taken."""
    keys: dict[Choice, str] = {}
    for action, name in names.items():
        free = (c for c in name.lower() if c.isalpha() and c not in (*_QUIT, *keys.values()))
        keys[action] = next(free, "")
    return keys


def _ask(prompt: str) -> str:
    """What the player types. To quit, like Ctrl-C or the end of input, raises `click.Abort`."""
    typed: str = click.prompt(prompt, default="", show_default=False).strip()
    if typed.lower() in _QUIT:
        raise click.Abort
    return typed


class Prompt:
    """A table, a prompt and a running total."""

    def __init__(
        self, table: Table, display: Display, advise: Callable[[View], "Hint"], hints: bool
    ) -> None:
        self._table = table
        self._display = display
        self._advise = advise
        self._hints = hints
        self._bets: Sequence[Amount] = ()
        self._side_stakes: Mapping[str, str] = {}
        self._rounds = 0
        self._total = Fraction()

    def run(self, bets: Sequence[Amount], side_stakes: Mapping[str, str]) -> None:
        """Play until the player leaves."""
        self._bets = bets
        self._side_stakes = side_stakes
        game = self._table.game
        say = self._display.say
        say(f"{game.name}, for no real money. ? gives a hint, and q quits.", "bold")
        if game.side_bets:
            say(
                f"Side bets: {', '.join(game.side_bets)}. Between rounds, type NAME=AMOUNT to "
                "make one, or NAME=0 to stop."
            )
        with contextlib.suppress(click.Abort, KeyboardInterrupt):
            while True:
                say()
                self._play_round()
                self._ask_for_bets()
        say()
        if self._table.round and not self._table.round.over:
            say("The open round is not counted.")
        rounds = "1 round" if self._rounds == 1 else f"{self._rounds} rounds"
        say(f"After {rounds}: {money_text(self._total, signed=True)}", "bold")

    def _play_round(self) -> None:
        try:
            round = self._table.deal(*self._bets, side_bets=self._side_stakes)
            events_seen = 0
            while True:
                view, shared = _views(round)
                self._display.news(shared, events_seen)
                self._display.hands(view)
                if view.over:
                    break
                events_seen = len(shared.events)
                round = self._decide(view)
                self._display.say()
        except PluginError as error:
            self._table.void(next_deal=True)
            self._display.say(f"{error}\nThe round is void, and every stake goes back.", "red")
            return
        if self._table.live_banker:
            self._display.next_banker(view)
        self._rounds += 1
        self._total += view.net or 0
        net = money_text(view.net or 0, signed=True)
        self._display.say(f"Net {net}, in all {money_text(self._total, signed=True)}", "bold")

    def _decide(self, view: View) -> Round:
        # Letters go to illegal actions too, so that `s` never splits a hand that may not stand.
        hand_actions = (*HAND_ACTIONS, *self._table.game.referee.house_actions)
        is_offer = view.phase not in (Phase.PLAY, Phase.BANKER)
        actions = view.legal_actions[::-1] if is_offer else hand_actions
        names = {action: self._table.game.action_name(action, view.hand) for action in actions}
        keys = shortcuts(names)
        meanings = {key: action for action, key in keys.items() if key}
        menu = ", ".join(
            _marked(names[action], keys[action]) + _choice_of_amount(action, view)
            for action in actions
            if action in view.legal_actions
        )
        if view.phase is Phase.BANKER:
            menu = f"Dealer: {menu}"
        elif self._hints:
            self._hint(view)
        while True:
            typed = _ask(menu).lower()
            if typed in _HINT:
                self._hint(view)
            elif typed:
                is_a_name = typed in map(str.lower, names.values())
                match = None if is_a_name else _WITH_AMOUNT.fullmatch(typed)
                word, amount = match.groups() if match else (typed, None)
                action = meanings.get(word, word)
                is_a_letter = word in meanings and not is_a_name
                if is_a_letter and action not in (*view.legal_actions, Action.HIT, Action.STAND):
                    # The letter's action goes unnamed, since the game may never offer it.
                    legal = ", ".join(names[each] for each in view.legal_actions)
                    self._display.say(
                        f"{quote(word)} is not on offer. Choose from: {legal}.", "red"
                    )
                    continue
                try:
                    return self._table.act(action, amount=amount)
                except (IllegalActionError, InputError) as error:
                    self._display.say(str(error), "red")

    def _hint(self, view: View) -> None:
        if view.phase is Phase.BANKER:
            self._display.say("No hint. Hints are for the seats, not the dealer.", "red")
            return
        try:
            self._display.hint(self._advise(view), view)
        except (CardRulesError, KeyboardInterrupt) as error:
            self._hints = False
            self._display.say(f"No hint. {error}".strip(), "red")

    def _ask_for_bets(self) -> None:
        while True:
            try:
                self._change_bets(_ask("Enter to deal again, or type new bets, or q"))
            except InputError as error:
                self._display.say(str(error), "red")
            else:
                return

    def _change_bets(self, typed: str) -> None:
        """Take the bets in a line, if they are all good: numbers for seats, and NAME=AMOUNT."""
        game = self._table.game
        # A side bet's name may have spaces in it. A comma parts nothing: 1,000 is not two bets.
        known_names = "|".join(map(re.escape, game.side_bets))
        words = re.findall(rf"(?:{known_names})=\S*|\S+", re.sub(r"\s*=\s*", "=", typed))
        bets = read_bets([word for word in words if "=" not in word] or self._bets)
        changes = parse_side_stakes(word for word in words if "=" in word)
        side_stakes = {
            name: amount
            for name, amount in {**self._side_stakes, **changes}.items()
            if name not in game.side_bets or read_number(amount) != 0
        }
        read_side_bets(game, len(bets), side_stakes)
        self._bets = bets
        self._side_stakes = side_stakes


def _views(round: Round) -> tuple[View, View]:
    """The view of whoever has the keyboard, and the one that all who share it have.

    With a live banker, several people take turns at it. Otherwise one person plays every seat.
    """
    if not round.live_banker:
        return round.view(), round.view()
    shared = round.view("public")
    return shared if round.seat is None else round.view(round.seat), shared


def _marked(name: str, key: str) -> str:
    before, letter, after = name.lower().partition(key) if key else (name, "", "")
    return f"{before}[{letter}]{after}" if letter else name


def _choice_of_amount(action: Choice, view: View) -> str:
    least, most = view.amounts.get(action, (0, 0))
    if least == most:
        return ""
    if least:
        return f" {money_text(least)} to {money_text(most)}"
    return f" up to {money_text(most)}" + (" a hand" if view.costs[action] > most else "")
