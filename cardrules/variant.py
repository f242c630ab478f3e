"""A variant: a name and a stack of plugins, checked and immutable."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import attrs

from .cards import Card, Cards
from .errors import IllegalActionError, InputError, PluginError, quote, suggest
from .hands import Hand
from .hooks import Action, GameHooks, Tier
from .options import Option, options_of
from .plugins.digest import digest
from .plugins.discovery import Implementation, plugin_name
from .plugins.manager import build_hooks
from .plugins.snapshot import Snapshot
from .referee import CachedReferee, Referee
from .scoring import USUAL_SCORING, Scoring
from .side_bets import SideBet
from .tracing.cache import DecisionTreeCache

MAX_NAME_LENGTH = 80

# No control characters, line breaks or lone surrogates, which would upset a terminal.
_NAME = re.compile(rf"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}")


@attrs.frozen(init=False, eq=False, repr=False)
class Variant:
    """A game's rules. Of its plugins, which are instances or modules, later ones win.

    It keeps its plugins as they were when it was built.

    >>> from cardrules import house_rule, load
    >>> Variant("club", *load("blackjack").plugins, house_rule("charlie"))
    <Variant 'club': Basics, Blackjack, Charlie>
    """

    name: str
    plugins: tuple[object, ...]
    hooks: GameHooks
    referee: Referee
    scoring: Scoring
    cards: tuple[Card, ...]
    """Every card in the shoe, with its value in this game."""
    penetration: Fraction
    shuffles_every_round: bool
    cut: int
    """How many cards are dealt before the cut card is reached."""
    new_hand: Hand
    new_dealer: Hand
    """A player's hand and the dealer's, before any card."""
    identity: dict[str, Any]
    """The rules as a save names them."""
    digest: str
    """A short text that differs between rules that differ, in their options or their code."""
    snapshots: tuple[Snapshot, ...]
    """The plugins as they were when it was built. Another variant can be made of these."""

    def __init__(
        self, name: str, *plugins: object, _hooks: GameHooks | None = None, _cached: bool = True
    ) -> None:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InputError(
                f"A variant's name is {quote(name)}, but must be one line of text, "
                f"of 1 to {MAX_NAME_LENGTH} characters."
            )
        snapshots = tuple(p if isinstance(p, Snapshot) else Snapshot(p) for p in plugins)
        hooks = _hooks or build_hooks(_implementations(snapshots))
        deck = hooks.deck()
        scoring = _scoring(self, hooks, deck, _cached)
        cards = tuple(map(scoring.card, deck)) * hooks.deck_count()
        penetration = Fraction(hooks.penetration())
        self.__attrs_init__(
            name=name,
            plugins=tuple(snapshot.plugin for snapshot in snapshots),
            hooks=hooks,
            referee=CachedReferee(hooks) if _cached else Referee(hooks),
            scoring=scoring,
            cards=cards,
            penetration=penetration,
            shuffles_every_round=not penetration,
            cut=max(1, math.ceil(penetration * len(cards))),
            new_hand=Hand(scoring=scoring),
            new_dealer=Hand(is_dealer=True, scoring=scoring),
            identity={"game": name, "plugins": [each.fingerprint for each in snapshots]},
            digest=digest([name, *(snapshot.digest for snapshot in snapshots)]),
            snapshots=snapshots,
        )

    def with_rules(self, *plugins: object) -> "Variant":
        """This variant with more plugins, which are asked before the ones that it has.

        >>> from cardrules import house_rule, load
        >>> load("blackjack").with_rules(house_rule("charlie"))
        <Variant 'blackjack': Basics, Blackjack, Charlie>
        """
        return Variant(self.name, *self.snapshots, *plugins)

    def with_options(self, /, **options: object) -> "Variant":
        """This variant with options changed, each in the plugin that declares it.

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

        >>> from cardrules import load
        >>> load("blackjack").named("club").name
        'club'
        """
        return Variant(name, *self.snapshots)

    def copy(self) -> "Variant":
        """The same rules, with no answer remembered yet.

        >>> from cardrules import load
        >>> load("pontoon").copy()
        <Variant 'pontoon': Basics, Pontoon>
        """
        return Variant(self.name, *self.snapshots)

    def uncached(self) -> "Variant":
        """The same rules with no answer remembered, so that every ruling reaches the hooks.

        >>> from cardrules import load
        >>> type(load("blackjack").uncached().referee).__name__
        'Referee'
        """
        return self.with_hooks(self.hooks)

    def with_hooks(self, hooks: GameHooks) -> "Variant":
        """An uncached copy that asks stand-ins for its hooks, as `build_hooks` makes them.

        >>> from cardrules import load
        >>> game = load("blackjack")
        >>> game.with_hooks(build_hooks(game.implementations)).cut
        234
        """
        return Variant(self.name, *self.snapshots, _hooks=hooks, _cached=False)

    @property
    def implementations(self) -> tuple[Implementation, ...]:
        """Every plugin's function for every hook, in the order of the plugins."""
        return _implementations(self.snapshots)

    def plugin_of(self, implementation: Implementation) -> object:
        """The plugin that one of `implementations` belongs to, or that a stand-in wraps."""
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
        """A hand scored by this game. It takes `Hand`'s keywords, such as `is_dealer` and `raises`.

        A `Hand` that is given alone keeps all that was done with it.

        >>> from cardrules import load
        >>> print(load("seventeen-and-four").hand("AS KH"))
        AS KH (15)
        """
        if isinstance(cards, Hand) and not history:
            return cards.scored_by(self.scoring)
        return Hand(cards, scoring=self.scoring, **history)

    def action_name(self, action: Action, hand: Hand | None = None) -> str:
        """The game's word for an action, on this hand if one is given.

        >>> from cardrules import load
        >>> load("pontoon").action_name(Action.HIT)
        'twist'
        """
        hand = self.new_hand if hand is None else hand.scored_by(self.scoring)
        return self.hooks.action_name(action=action, hand=hand)

    def tier_name(self, tier: Tier) -> str:
        """The game's word for a tier.

        >>> from cardrules import load
        >>> load("pontoon").tier_name(Tier.NATURAL)
        'pontoon'
        """
        return self.hooks.tier_name(tier=tier)

    def parse_action(
        self, word: object, hand: Hand | None = None, offered: Iterable[Action] = Action
    ) -> Action:
        """The action that a word means, by its usual name or this game's.

        Where two actions have one name, it means the one that is `offered`. An error suggests
        those.

        >>> from cardrules import load
        >>> load("pontoon").parse_action("Twist")
        <Action.HIT: 'hit'>
        """
        spelling = word.strip().lower() if isinstance(word, str) else None
        offered = tuple(offered)
        for actions in (offered, Action):
            for action in actions:
                if self.action_name(action, hand).lower() == spelling:
                    return action
            if spelling in tuple(actions):
                return Action(str(spelling))
        names = [self.action_name(each, hand) for each in offered]
        raise IllegalActionError(f"{quote(word)} is not an action. {suggest(word, names)}")

    def __reduce__(self) -> tuple[Any, ...]:
        # The hooks cannot be pickled, so the recipe travels instead.
        return Variant, (self.name, *self.snapshots)

    def __repr__(self) -> str:
        return f"<Variant {self.name!r}: {', '.join(map(plugin_name, self.plugins))}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For Hypothesis, which would otherwise print every field, the shoe's cards included."""
        printer.text(f"Variant({', '.join(map(repr, (self.name, *self.plugins)))})")


def _implementations(snapshots: Iterable[Snapshot]) -> tuple[Implementation, ...]:
    return tuple(each for snapshot in snapshots for each in snapshot.implementations)


def _scoring(game: Variant, hooks: GameHooks, deck: Iterable[Card], cached: bool) -> Scoring:
    target = hooks.target()
    values = {}
    if "card_value" in hooks.declared:
        for card in dict.fromkeys(map(USUAL_SCORING.card, deck)):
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

    def own_total(hand: Hand) -> int:
        return hooks.hand_total(hand=hand)

    if "hand_total" in hooks.declared:
        ask = DecisionTreeCache(own_total).ask if cached else own_total
        return Scoring(target, values, ask, game)
    if not values and target == USUAL_SCORING.target:
        return USUAL_SCORING  # Its hands' facts are then shared with every bare `Hand`.
    return Scoring(target, values)


def require_variant(game: object) -> Variant:
    """The game, or an error if it is something else, such as a game's name.

    >>> require_variant("blackjack")
    Traceback (most recent call last):
    cardrules.errors.InputError: The game is 'blackjack', but must be a Variant, ...
    """
    if not isinstance(game, Variant):
        raise InputError(f"The game is {quote(game)}, but must be a Variant, as load(NAME) gives.")
    return game


def working_copy(game: object) -> Variant:
    """A copy of a game for one table, solution, simulation or check, with nothing remembered."""
    return require_variant(game)
