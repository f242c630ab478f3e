"""A variant: a name and a stack of plugins, checked and immutable.

A variant remembers no answer of its hooks. Each use of it, such as a table or a solution, starts by
taking a *working copy*, which reads the game's settings once and remembers its rulings.
"""

import functools
import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import attrs

from ._cached_referee import CachedReferee
from ._cards import Card, Cards
from ._hands import Hand
from ._hooks import Action, GameHooks, Tier
from ._house_actions import Choice
from ._hypothesis import has_strategy
from ._plugins.digest import digest
from ._plugins.discovery import Implementation, plugin_name
from ._plugins.manager import build_hooks
from ._plugins.snapshot import Snapshot
from ._referee import Referee
from ._scoring import USUAL_SCORING, Scoring
from ._side_bets import SideBet
from ._tracing.cache import DecisionTreeCache
from .errors import IllegalActionError, InputError, PluginError, quote, suggest
from .options import Option, options_of

MAX_NAME_LENGTH = 80

_USUAL_ACTIONS: dict[str, Action] = {action: action for action in Action}

# No control characters, line breaks or lone surrogates, which would upset a terminal.
_NAME = re.compile(rf"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}")


@has_strategy
class Variant:
    """A game's rules: a name and a stack of plugins, of which later ones win.

    It holds a shallow copy of each instance, and no answer: whatever is read from it, such as
    `cards`, is asked of the plugins as they are then.

    :param name: One line of text.
    :param plugins: Each is an instance with `@hookimpl` methods, a module with `@hookimpl`
        functions, or one such function.

    >>> from cardrules import house_rule, load
    >>> Variant("club", *load("blackjack").plugins, house_rule("charlie"))
    <Variant 'club': Basics, Blackjack, Charlie>
    """

    name: str
    """What the game is called."""
    plugins: tuple[object, ...]
    """The plugins, in the order that they were added."""
    snapshots: tuple[Snapshot, ...]
    """The plugins, checked. Another variant can be made of these.

    :meta private:
    """
    hooks: GameHooks
    """Asks the plugins, as in `game.hooks.dealer_hits(dealer=hand)`."""
    _remembers: bool
    """Whether its working copies remember their rulings."""
    _origin: object
    """Shared by a variant and its working copies, which are equal."""

    def __init__(self, name: str, *plugins: object, _remembers: bool = True) -> None:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InputError(
                f"A variant's name is {quote(name)}, but must be one line of text, "
                f"of 1 to {MAX_NAME_LENGTH} characters."
            )
        snapshots = tuple(p if isinstance(p, Snapshot) else Snapshot(p) for p in plugins)
        vars(self).update(
            name=name,
            plugins=tuple(snapshot.plugin for snapshot in snapshots),
            snapshots=snapshots,
            hooks=build_hooks(_implementations(snapshots)),
            _remembers=_remembers,
            _origin=object(),
        )
        # So that a fault in them is found now.
        referee = self._settings(remembers=False)["referee"]
        if referee.house_actions:
            self._require_distinct_words(referee)

    def _require_distinct_words(self, referee: Referee) -> None:
        for action in referee.actions:
            word = self.action_name(action).lower()
            if isinstance(action, Action) and word in referee.house_actions:
                raise InputError(
                    f"A house action is named {word}, which is {self.name}'s word for {action}. "
                    "Rename it."
                )

    @property
    def referee(self) -> Referee:
        """What combines the hooks' answers into rulings.

        :meta private:
        """
        return Referee(self.hooks)

    @property
    def scoring(self) -> Scoring:
        """How the game counts a hand.

        :meta private:
        """
        return _scoring(self, remembers=False)

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card in the shoe, with its value in this game."""
        return _cards(self.hooks, self.scoring)

    @property
    def penetration(self) -> Fraction:
        """The share of the shoe that is dealt before a shuffle."""
        return Fraction(self.hooks.penetration())

    @property
    def shuffles_every_round(self) -> bool:
        """Whether every round has a fresh shoe."""
        return not self.penetration

    @property
    def cut(self) -> int:
        """How many cards are dealt before the cut card is reached."""
        return _cut(self.penetration, self.cards)

    @property
    def new_hand(self) -> Hand:
        """A player's hand, before any card.

        :meta private:
        """
        return Hand(scoring=self.scoring)

    @property
    def new_dealer(self) -> Hand:
        """The dealer's hand, before any card.

        :meta private:
        """
        return Hand(is_dealer=True, scoring=self.scoring)

    @property
    def identity(self) -> dict[str, Any]:
        """The rules as a save names them.

        :meta private:
        """
        identity: dict[str, Any] = self._description()["identity"]
        return identity

    @property
    def digest(self) -> str:
        """A short text that differs between rules that differ, in their options or their code."""
        return str(self._description()["digest"])

    def _settings(self, remembers: bool) -> dict[str, Any]:
        """The properties that come of the hooks' answers, with each hook asked once."""
        scoring = _scoring(self, remembers)
        cards = _cards(self.hooks, scoring)
        penetration = Fraction(self.hooks.penetration())
        return {
            "referee": CachedReferee(self.hooks) if remembers else Referee(self.hooks),
            "scoring": scoring,
            "cards": cards,
            "penetration": penetration,
            "shuffles_every_round": not penetration,
            "cut": _cut(penetration, cards),
            "new_hand": Hand(scoring=scoring),
            "new_dealer": Hand(is_dealer=True, scoring=scoring),
        }

    def _description(self) -> dict[str, Any]:
        plugins = [snapshot.describe() for snapshot in self.snapshots]
        return {
            "identity": {"game": self.name, "plugins": [each.fingerprint for each in plugins]},
            "digest": digest([self.name, *(each.digest for each in plugins)]),
        }

    def _changed(self, **changes: object) -> "Variant":
        """A plain variant with some of this one's fields replaced."""
        game = object.__new__(Variant)
        fields = {name: getattr(self, name) for name in Variant.__annotations__}
        vars(game).update(fields | changes)
        return game

    def with_rules(self, *plugins: object) -> "Variant":
        """This variant with more plugins, which are asked before the ones that it has.

        :param plugins: Instances, modules or `@hookimpl` functions, as :class:`Variant` takes them.

        >>> from cardrules import house_rule, load
        >>> load("blackjack").with_rules(house_rule("charlie"))
        <Variant 'blackjack': Basics, Blackjack, Charlie>
        """
        return Variant(self.name, *self.snapshots, *plugins)

    def with_options(self, /, **options: object) -> "Variant":
        """This variant with options changed, each in the plugin that declares it.

        :param options: The new values, by name. :attr:`options` lists those that there are.

        >>> from cardrules import load
        >>> len(load("blackjack").with_options(decks=2).cards)
        104
        """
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
        snapshots = list(self.snapshots)
        for place, own in enumerate(declared):
            if changes := {name: options[name] for name in own if name in options}:
                snapshots[place] = snapshots[place].with_options(changes)
        return Variant(self.name, *snapshots)

    def named(self, name: str) -> "Variant":
        """The same rules under another name.

        :param name: One line of text.

        >>> from cardrules import load
        >>> load("blackjack").named("club").name
        'club'
        """
        return Variant(name, *self.snapshots)

    def copy(self) -> "Variant":
        """The same rules, as a variant of their own.

        >>> from cardrules import load
        >>> load("pontoon").copy()
        <Variant 'pontoon': Basics, Pontoon>
        """
        return Variant(self.name, *self.snapshots)

    def uncached(self) -> "Variant":
        """The same rules, for debugging: a table of them calls the hooks for every ruling.

        Any other table remembers its hooks' answers, and so may skip a breakpoint or a `print`.
        """
        return self._changed(_remembers=False, _origin=object())

    def with_hooks(self, hooks: GameHooks) -> "Variant":
        """An uncached working copy that asks stand-ins for its hooks, as `build_hooks` makes them.

        :meta private:
        """
        return _WithStandIns(self._changed(hooks=hooks, _remembers=False, _origin=object()))

    @property
    def implementations(self) -> tuple[Implementation, ...]:
        """Every plugin's function for every hook, in the order of the plugins.

        :meta private:
        """
        return _implementations(self.snapshots)

    def plugin_of(self, implementation: Implementation) -> object:
        """The plugin that one of `implementations` belongs to, or that a stand-in wraps.

        :meta private:
        """
        function = implementation.function
        functions = (function, getattr(function, "__wrapped__", None))
        for snapshot in self.snapshots:
            if any(each.function in functions for each in snapshot.implementations):
                return snapshot.plugin
        return None

    @property
    def options(self) -> dict[str, Option]:
        """The options of every plugin, by name."""
        return {name: o for plugin in self.plugins for name, o in options_of(plugin).items()}

    @property
    def side_bets(self) -> dict[str, SideBet]:
        """The side bets on offer, by name."""
        return dict(self.referee.side_bets)

    def hand(self, cards: Cards = (), **history: Any) -> Hand:
        """A hand scored by this game.

        :param cards: Its cards. A :class:`Hand` that is given alone keeps all that was done with
            it.
        :param history: Any of :class:`Hand`'s keywords, such as `is_dealer` and `raises`.

        >>> from cardrules import load
        >>> print(load("seventeen-and-four").hand("AS KH"))
        AS KH (15)
        """
        if isinstance(cards, Hand) and not history:
            return cards.scored_by(self.scoring)
        return Hand(cards, scoring=self.scoring, **history)

    def action_name(self, action: Choice, hand: Hand | None = None) -> str:
        """The game's word for an action.

        :param action: The action to name. A house action's word is its name.
        :param hand: The hand that would take it, for a game whose word depends on that.

        >>> from cardrules import load
        >>> load("pontoon").action_name(Action.HIT)
        'twist'
        """
        if action not in _USUAL_ACTIONS:
            return action
        if action == Action.SWITCH and not self.referee.deal.has_switch:
            return Action.SWITCH.value  # This game's plugins need not have heard of it.
        hand = self.new_hand if hand is None else hand.scored_by(self.scoring)
        return self.hooks.action_name(action=_USUAL_ACTIONS[action], hand=hand)

    def tier_name(self, tier: Tier) -> str:
        """The game's word for a tier.

        :param tier: The tier to name.

        >>> from cardrules import load
        >>> load("pontoon").tier_name(Tier.NATURAL)
        'pontoon'
        """
        return self.hooks.tier_name(tier=tier)

    def parse_action(
        self, word: object, hand: Hand | None = None, offered: Iterable[Choice] | None = None
    ) -> Choice:
        """The action that a word means, by its usual name or this game's, or a house action.

        :param word: The word, in any case.
        :param hand: The hand that would take the action.
        :param offered: The actions on offer. They decide between two of one name, and an error
            suggests them.

        >>> from cardrules import load
        >>> load("pontoon").parse_action("Twist")
        <Action.HIT: 'hit'>
        """
        spelling = word.strip().lower() if isinstance(word, str) else None
        known = self.referee.actions
        offered = known if offered is None else tuple(offered)
        for actions in (offered, known):
            for action in actions:
                if self.action_name(action, hand).lower() == spelling:
                    return action
            if spelling in actions:
                return actions[actions.index(spelling)]
        names = [self.action_name(each, hand) for each in offered]
        raise IllegalActionError(f"{quote(word)} is not an action. {suggest(word, names)}")

    def __setattr__(self, name: str, value: object) -> None:
        raise attrs.exceptions.FrozenInstanceError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and other._origin is self._origin

    def __hash__(self) -> int:
        return hash(self._origin)

    def __reduce__(self) -> tuple[Any, ...]:
        # The hooks cannot be pickled, so the recipe travels instead.
        return Variant, (self.name, *self.snapshots)

    def __repr__(self) -> str:
        return f"<Variant {self.name!r}: {', '.join(map(plugin_name, self.plugins))}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For Hypothesis, which would otherwise print every field, the shoe's cards included."""
        printer.text(f"Variant({', '.join(map(repr, (self.name, *self.plugins)))})")


class _WorkingCopy(Variant):
    """A variant for one use. What a variant asks afresh, this read when it was made."""

    # Plain attributes, in place of the properties.
    referee: Any = None
    scoring: Any = None
    cards: Any = None
    penetration: Any = None
    shuffles_every_round: Any = None
    cut: Any = None
    new_hand: Any = None
    new_dealer: Any = None
    identity: Any = None
    digest: Any = None

    def __init__(self, game: Variant) -> None:
        game = game._changed()
        vars(self).update(vars(game) | game._description() | game._settings(game._remembers))

    def __reduce__(self) -> tuple[Any, ...]:
        return working_copy, (self._changed(),)


class _WithStandIns(_WorkingCopy):
    """A check's working copy. The tables that the check opens are all part of that one use."""


def _implementations(snapshots: Iterable[Snapshot]) -> tuple[Implementation, ...]:
    return tuple(each for snapshot in snapshots for each in snapshot.implementations)


def _cards(hooks: GameHooks, scoring: Scoring) -> tuple[Card, ...]:
    return tuple(map(scoring.card, hooks.deck())) * hooks.deck_count()


def _cut(penetration: Fraction, cards: tuple[Card, ...]) -> int:
    return max(1, math.ceil(penetration * len(cards)))


def _scoring(game: Variant, remembers: bool) -> Scoring:
    hooks = game.hooks
    target = hooks.target()
    values = {}
    if "card_value" in hooks.declared:
        for card in dict.fromkeys(map(USUAL_SCORING.card, hooks.deck())):
            values[card] = value = hooks.card_value(card=card)
            if value > target:
                plugin = hooks.attribute("card_value", card=card)[1].plugin
                raise PluginError(
                    f"{plugin}.card_value(card={card!r}) answered {value}. Answer an int from 1 "
                    f"to the target, {target}.",
                    plugin,
                    "card_value",
                    (card,),
                )
    scoring = _scoring_of(target, tuple(values.items()))
    if "hand_total" not in hooks.declared:
        return scoring

    def own_total(hand: Hand) -> int:
        return hooks.hand_total(hand=hand)

    if not remembers:
        return scoring.with_own_total(own_total, lambda: False, game)
    totals = DecisionTreeCache(own_total)
    return scoring.with_own_total(totals.ask, lambda: not totals.has_read_a_card, game)


@functools.lru_cache(maxsize=32)
def _scoring_of(target: int, values: tuple[tuple[Card, int], ...]) -> Scoring:
    """Games that count alike share a scoring, and so share their hands' facts."""
    if not values and target == USUAL_SCORING.target:
        return USUAL_SCORING
    return Scoring(target, dict(values))


def require_variant(game: object) -> Variant:
    """The game, or an error if it is something else, such as a game's name."""
    if not isinstance(game, Variant):
        raise InputError(f"The game is {quote(game)}, but must be a Variant, as load(NAME) gives.")
    return game


def working_copy(game: object) -> Variant:
    """A copy of a game for a new table, solution, simulation or check, with nothing remembered.

    :param game: A variant, or the working copy of an earlier use.
    """
    if isinstance(game, _WithStandIns):
        return game
    return _WorkingCopy(require_variant(game))


def in_use(game: Variant) -> Variant:
    """The game itself if it is a working copy, and otherwise a new one: for a part of a use.

    :param game: A variant, or a working copy.
    """
    return game if isinstance(game, _WorkingCopy) else working_copy(game)
