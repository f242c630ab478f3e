"""A variant: a name and a stack of plugins, checked and immutable."""

import importlib
import math
import re
import sys
from collections.abc import Iterable
from fractions import Fraction
from types import ModuleType
from typing import Any

import attrs

from .cards import Card
from .errors import IllegalActionError, InputError, quote, suggest
from .hands import Hand
from .hooks import Action, Hooks, Tier
from .options import Option, options_of
from .plugins.discovery import plugin_name
from .plugins.fingerprint import identify
from .plugins.loader import load_plugin
from .plugins.manager import connect
from .referee import Referee, remembering

MAX_NAME_LENGTH = 80

# No control characters, line breaks or lone surrogates, which would upset a terminal.
_NAME = re.compile(rf"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}")
_NO_HAND = Hand()


@attrs.frozen(init=False, eq=False, repr=False)
class Variant:
    """A game's rules. Of its plugins, which are instances or modules, later ones win."""

    name: str
    plugins: tuple[object, ...]
    hooks: Hooks
    referee: Referee
    cards: tuple[Card, ...]
    """Every card in the shoe."""
    penetration: Fraction
    cut: int
    """How many cards are dealt before the cut card is reached."""
    identity: dict[str, Any]
    """The rules as a save names them."""

    def __init__(self, name: str, *plugins: object) -> None:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InputError(
                f"A variant's name is {quote(name)}, but must be one line of text, "
                f"of 1 to {MAX_NAME_LENGTH} characters."
            )
        identity = {"game": name, "plugins": [identify(plugin) for plugin in plugins]}
        hooks = connect(plugins)
        cards = tuple(hooks.deck()) * hooks.deck_count()
        penetration = Fraction(hooks.penetration())
        cut = max(1, math.ceil(penetration * len(cards)))
        self.__attrs_init__(
            name, plugins, hooks, remembering(hooks), cards, penetration, cut, identity
        )

    def with_rules(self, *plugins: object) -> "Variant":
        """This variant with more plugins, which are asked before the ones that it has."""
        return Variant(self.name, *self.plugins, *plugins)

    def with_options(self, /, **options: object) -> "Variant":
        """This variant with options changed, each in the plugin that declares it."""
        declared = [options_of(plugin) for plugin in self.plugins]
        for name in options:
            owners = [
                plugin_name(p) for p, own in zip(self.plugins, declared, strict=True) if name in own
            ]
            if not owners:
                raise InputError(
                    f"{self.name} has no option {quote(name)}. {suggest(name, self.options)}"
                )
            if len(owners) > 1:
                raise InputError(
                    f"The option {name} is ambiguous: {' and '.join(owners)} each have one. "
                    "Set it where the rule is added, as in --rule NAME,OPTION=VALUE."
                )
        plugins: list[Any] = list(self.plugins)
        for place, own in enumerate(declared):
            if changes := {name: options[name] for name in own if name in options}:
                plugins[place] = attrs.evolve(plugins[place], **changes)
        return Variant(self.name, *plugins)

    def named(self, name: str) -> "Variant":
        """The same rules under another name."""
        return Variant(name, *self.plugins)

    def uncached(self) -> "Variant":
        """The same rules with no answer remembered, so that every ruling reaches the hooks."""
        variant = self.named(self.name)
        object.__setattr__(variant, "referee", Referee(variant.hooks))
        return variant

    @property
    def options(self) -> dict[str, Option]:
        """The options of every plugin, by name."""
        return {name: o for plugin in self.plugins for name, o in options_of(plugin).items()}

    def action_name(self, action: Action, hand: Hand | None = None) -> str:
        """The game's word for an action, on this hand if one is given."""
        return self.hooks.action_name(action=action, hand=hand or _NO_HAND)

    def tier_name(self, tier: Tier) -> str:
        """The game's word for a tier."""
        return self.hooks.tier_name(tier=tier)

    def parse_action(
        self, word: object, hand: Hand | None = None, offered: Iterable[Action] = Action
    ) -> Action:
        """The action that a word means, by its usual name or this game's.

        An error suggests the `offered` actions.
        """
        words = {action.value: action for action in Action}
        words |= {self.action_name(action, hand).lower(): action for action in Action}
        action = words.get(word.strip().lower()) if isinstance(word, str) else None
        if action is None:
            names = [self.action_name(each, hand) for each in offered]
            raise IllegalActionError(f"{quote(word)} is not an action. {suggest(word, names)}")
        return action

    def __reduce__(self) -> tuple[Any, ...]:
        # A plugin manager cannot be pickled, so the recipe travels instead.
        return Variant, (self.name, *_portable(self.plugins))

    def __repr__(self) -> str:
        return f"<Variant {self.name!r}: {', '.join(map(plugin_name, self.plugins))}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For Hypothesis, which would otherwise print every field, the shoe's cards included."""
        printer.text(f"Variant({', '.join(map(repr, (self.name, *self.plugins)))})")


@attrs.frozen
class _ModuleReference:
    module: ModuleType

    def __reduce__(self) -> tuple[Any, ...]:
        if self.module.__spec__ and sys.modules.get(self.module.__name__) is self.module:
            return importlib.import_module, (self.module.__name__,)
        return load_plugin, (self.module.__file__,)


def _portable(plugins: Iterable[object]) -> list[object]:
    return [_ModuleReference(p) if isinstance(p, ModuleType) else p for p in plugins]


def require_variant(game: object) -> Variant:
    """The game, or an error if it is something else, such as a game's name."""
    if not isinstance(game, Variant):
        raise InputError(f"The game is {quote(game)}, but must be a Variant, as load(NAME) gives.")
    return game
