"""A game's rules in words, gathered from what its plugins say of themselves.

The sheet opens with what the game's settings fix: the target, the cards and the deal. Then each
plugin has its turn. One with a `write_rules(sheet)` method writes its own sentences. For any other,
its docstring goes under the topic that its hooks touch, marked as overriding what stands there. If
they touch several, the docstring gets a heading of its own, and each topic points to it. A hook
whose whole effect is in those opening words overrides nothing.
"""

import enum
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn

from . import _card_words, _deal_words, _html, _reachable
from ._cards import JOKER, STANDARD_DECK, Card
from ._hooks import Action, Tier
from ._house_actions import HouseAction
from ._plugins.discovery import Implementation, implementations, plugin_name
from ._plugins.wording import describe_function, describe_plugin
from ._variant import Variant, working_copy
from .amounts import odds_text
from .errors import CardRulesError, PluginError


class Topic(enum.StrEnum):
    """The headings of a rule sheet, in order. A game's own words replace those of the actions.

    >>> print(Topic.SPLIT_ACES)
    split aces
    """

    AIM = "aim"
    CARDS = "cards"
    SHOE = "shoe"
    DEAL = "deal"
    RAISE = "raise"
    NATURAL = "natural"
    TRICK = "trick"
    INSURANCE = "insurance"
    PEEK = "peek"
    SWITCH = "switch"
    CHOICES = "your turn"
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SPLIT_ACES = "split aces"
    SURRENDER = "surrender"
    REDRAW = "redraw"
    DEALER = "dealer's turn"
    RESULT = "who wins"
    TIES = "ties"
    PAYOUTS = "payouts"
    LOSSES = "losses"


_ACTIONS = {
    Topic.RAISE: Action.RAISE,
    Topic.SWITCH: Action.SWITCH,
    Topic.HIT: Action.HIT,
    Topic.STAND: Action.STAND,
    Topic.DOUBLE: Action.DOUBLE,
    Topic.SPLIT: Action.SPLIT,
    Topic.SURRENDER: Action.SURRENDER,
    Topic.REDRAW: Action.REDRAW,
}
_TIERS = {Topic.NATURAL: Tier.NATURAL, Topic.TRICK: Tier.TRICK}
_CHOICES = (Topic.HIT, Topic.STAND, Topic.DOUBLE, Topic.SPLIT, Topic.SURRENDER)

HOOK_TOPICS: dict[str, tuple[Topic, ...]] = {
    "deck": (Topic.SHOE,),
    "deck_count": (Topic.SHOE,),
    "penetration": (Topic.SHOE,),
    "card_value": (Topic.CARDS,),
    "target": (Topic.AIM,),
    "hand_total": (Topic.CARDS,),
    "hidden_card_policy": (Topic.DEAL,),
    "house_actions": (),  # Each house action is a topic of its own.
    "deal_order": (),  # The deal is told from its steps, so there is nothing to override.
    "hands_per_seat": (),
    "first_card_raise": (Topic.RAISE,),
    "surrenders_early": (Topic.SURRENDER,),
    "insurance": (Topic.INSURANCE,),
    "dealer_peeks": (Topic.PEEK,),
    "is_natural": (Topic.NATURAL,),
    "is_card_trick": (Topic.TRICK,),
    "ends_hand": (Topic.STAND,),
    "allows": _CHOICES,
    "forbids": (*_CHOICES, Topic.REDRAW),
    "split_ace_rules": (Topic.SPLIT_ACES,),
    "stake_for": (Topic.DOUBLE, Topic.SPLIT),
    "raise_limits": (Topic.DOUBLE,),
    "may_redraw": (Topic.REDRAW,),
    "surrender_loss": (Topic.SURRENDER,),
    "dealer_hits": (Topic.DEALER,),
    "dealer_may": (Topic.DEALER,),
    "is_private": (Topic.DEAL,),
    "takes_bank": (Topic.DEALER,),
    "showdown": (Topic.RESULT,),
    "resolve_tie": (Topic.TIES,),
    "payout": (Topic.PAYOUTS,),
    "loss": (Topic.LOSSES,),
    "bust_loss": (Topic.LOSSES,),
    "side_bets": (),  # Each side bet is a topic of its own.
    "action_name": (),
    "tier_name": (),
}

_DEAL_HOOKS = ("deal_order", "hands_per_seat")
_SETTING_HOOKS = (
    "deck",
    "deck_count",
    "penetration",
    "card_value",
    "target",
    "hidden_card_policy",
    "first_card_raise",
)
"""Those whose answers the sheet opens with."""

_SUBJECT_TO: dict[str, tuple[Topic, ...]] = {
    Topic.NATURAL: (Topic.SPLIT_ACES,),  # Which split hands can make one.
    Topic.TRICK: (Topic.RESULT,),  # What it beats.
    Topic.DOUBLE: (Topic.HIT, Topic.STAND, Topic.SPLIT_ACES),  # Who may, and what may follow.
    Topic.SPLIT_ACES: (Topic.SPLIT,),  # Whether they split again.
    Topic.RESULT: (Topic.TRICK,),  # How hands rank.
    Topic.TIES: (Topic.RESULT,),  # A rule on who wins is asked first.
}
"""Topics whose usual sentences an exception under another topic can make false."""


class _Lines(list[tuple[str, str]]):
    """A list of (topic, sentences), which a notebook shows as a table."""

    def __init__(self, lines: Iterable[tuple[str, str]] = (), title: str = "Rules") -> None:
        super().__init__(lines)
        self._title = title

    def _repr_html_(self) -> str:
        return _html.block(_html.heading(self._title), _html.figures(self))


class RuleSheet:
    """The sheet so far, as a plugin's `write_rules` method is given it.

    :param game: The game whose rules are being written.

    >>> from cardrules import load
    >>> sheet = RuleSheet(load("pontoon"))
    >>> sheet.add(Topic.HIT, "Take a card.")
    >>> sheet.override(Topic.HIT, f"You may not {sheet.word(Topic.HIT)} on 20.")
    >>> sheet.lines()
    [('Twist', 'Take a card. Overriding that: You may not twist on 20.')]
    """

    def __init__(self, game: Variant) -> None:
        self.game = game
        self.target = game.scoring.target
        """The game's highest total that is not bust."""
        self.cards_dealt = game.referee.deal.seat_cards
        """How many cards each hand is dealt."""
        self.hands_dealt = game.referee.deal.hands
        """How many hands each seat is dealt."""
        self.fewest_cards = _reachable.fewest_cards(game.referee)
        """No player's hand has fewer cards than this once it is dealt, whatever it discards."""
        topics: list[str] = list(Topic)
        after_the_choices = topics.index(Topic.DEALER)
        topics[after_the_choices:after_the_choices] = map(_action_topic, game.referee.house_actions)
        # By topic, and then by label.
        self._sentences: dict[str, dict[str, str]] = {topic: {} for topic in topics}
        self._forbidden: set[str] = set()
        self._overridden: set[str] = set()
        self._beyond_settings: set[str] = set()

    def natural_may_be_unknown(self) -> bool:
        """Whether a hand may be played against a dealer's natural that no peek has found."""
        return _reachable.natural_may_be_unknown(self.game)

    def word(self, topic: str) -> str:
        """The game's own word for a topic, such as "twist" for `Topic.HIT`.

        :param topic: A :class:`Topic`, or a heading of a plugin's own.
        """
        if topic in _ACTIONS:
            return self.game.action_name(_ACTIONS[Topic(topic)])
        if topic in _TIERS:
            return self.game.tier_name(_TIERS[Topic(topic)])
        return str(topic)

    def says(self, topic: str) -> bool:
        """Whether anything has been said on a topic.

        :param topic: A :class:`Topic`, or a heading of a plugin's own.
        """
        return bool(self._sentences.get(topic))

    def add(self, topic: str, words: str, about: str | None = None) -> None:
        """Say more on a topic.

        :param topic: A :class:`Topic`, or a new heading.
        :param words: Whole sentences.
        :param about: A label for the words. Any earlier ones with that label are dropped.
        """
        if topic not in self._forbidden:
            said = self._sentences.setdefault(topic, {})
            said.pop(about or words, None)
            said[about or words] = words
            self._beyond_settings.add(topic)

    def replace(self, topic: str, words: str) -> None:
        """Say this in place of all that was said on a topic.

        :param topic: A :class:`Topic`, or a heading of a plugin's own.
        :param words: Whole sentences.
        """
        if topic not in self._forbidden:
            self._sentences[topic] = {words: words}
            self._overridden.discard(topic)
            self._beyond_settings.add(topic)

    def override(self, topic: str, words: str) -> None:
        """State an exception to what was said on a topic.

        Other topics that it bears on are marked as subject to it.

        :param topic: A :class:`Topic`, or a heading of a plugin's own.
        :param words: The exception, in whole sentences.
        """
        if topic in self._forbidden:
            self._sentences[topic][words] = f"That holds in spite of this rule: {words}"
        else:
            self.add(topic, f"Overriding that: {words}" if self.says(topic) else words)
            self._overridden.add(topic)

    def forbid(self, topic: str, words: str = "Not allowed.") -> None:
        """Say that an action is never allowed. As with `forbids`, no later plugin undoes it.

        :param topic: The action's :class:`Topic`.
        :param words: How to say so, in whole sentences.
        """
        self.replace(topic, words)
        self._forbidden.add(topic)

    def lines(self) -> list[tuple[str, str]]:
        """Each topic that has any words, with them."""
        lines = [
            (_capital(self.word(topic)), " ".join([*said.values(), *self._provisos(topic)]))
            for topic, said in self._sentences.items()
            if said
        ]
        return _Lines(lines, f"The rules of {self.game.name}")

    def _provisos(self, topic: str) -> list[str]:
        """Point to the exceptions under other topics that bear on this one."""
        if topic in self._forbidden:
            return []
        return [
            f'This is subject to "{_capital(self.word(other))}".'
            for other in _SUBJECT_TO.get(topic, ())
            if other in self._overridden
        ]


def rule_sheet(game: Variant) -> list[tuple[str, str]]:
    """The rules as a list of (topic, sentences), written for a player. A notebook shows a table.

    :param game: The game to describe.

    >>> from cardrules import load
    >>> dict(rule_sheet(load("blackjack", natural_pays="6:5")))["Payouts"]
    'A winning blackjack pays 6:5. Any other win pays 1:1.'
    """
    game = working_copy(game)
    sheet = RuleSheet(game)
    _write_settings(sheet)
    sheet._beyond_settings.clear()
    owners: dict[str, object] = {}
    for place, plugin in enumerate(game.plugins):
        hooks = implementations(plugin)
        owners |= {action.name: plugin for action in _offered(hooks, "house_actions")}
        if hasattr(plugin, "write_rules"):
            _let_write(plugin, sheet)
            hooks = _changed_by_subclass(plugin, hooks)
        _write_docstring(sheet, plugin, hooks, is_first=place == 0)
    for name, action in game.referee.house_actions.items():
        _write_house_action(sheet, action, owners.get(name))
    for name, bet in game.referee.side_bets.items():
        pays = [
            f"{line} pays {odds_text(odds)}" if odds else f"{line} returns the bet"
            for line, odds in bet.pays.items()
        ]
        sheet.add(_side_bet_topic(name), f"Pay table: {'; '.join(pays)}. Anything else loses.")
    return sheet.lines()


def _let_write(plugin: object, sheet: RuleSheet) -> None:
    try:
        plugin.write_rules(sheet)  # type: ignore[attr-defined]
    except CardRulesError:
        raise
    except Exception as error:
        name = plugin_name(plugin)
        raise PluginError(
            f"{name}.write_rules(sheet) raised {type(error).__name__}: {error}", name
        ) from error


def _changed_by_subclass(plugin: object, hooks: Iterable[Implementation]) -> list[Implementation]:
    """The hooks that an inherited `write_rules` knows nothing of."""
    kinds = type(plugin).__mro__
    writer = next((kind for kind in kinds if "write_rules" in vars(kind)), kinds[0])
    added = {name for kind in kinds[: kinds.index(writer)] for name in vars(kind)}
    return [found for found in hooks if found.function.__name__ in added]


def _write_docstring(
    sheet: RuleSheet, plugin: object, hooks: Sequence[Implementation], is_first: bool
) -> None:
    words = _sentences(describe_plugin(plugin))
    stated = [found for found in hooks if _is_stated(sheet, found.hook)]
    topics = dict.fromkeys(
        topic for found in hooks if found not in stated for topic in _topics_touched(sheet, found)
    )
    # The docstring is an exception to `topics`, but only adds to these.
    headings = list(_headings_without_words(hooks))
    settings = {} if topics else dict.fromkeys(_settings_topic(found) for found in stated)
    unexplained = f"{plugin_name(plugin)} has a rule on this, which it does not put in words."
    is_the_game = is_first and bool(topics)  # Which has nothing to override.
    if words and not is_the_game and max(len(topics), len(settings), len(headings)) > 1:
        own_heading = f"rule {plugin_name(plugin)}"
        sheet.add(own_heading, words)
        pointer = f'See "{_capital(own_heading)}".'
        for topic in topics:
            sheet.override(topic, pointer)
        for heading in headings:
            sheet.add(heading, pointer if len(headings) > 1 else words)
        return
    if is_the_game:
        sheet.add(Topic.AIM, words or f"{plugin_name(plugin)} does not put its rules in words.")
    else:
        for topic in topics:
            sheet.override(topic, words or unexplained)
    if words:
        for heading in (*settings, *headings):
            sheet.add(heading, words)


def _sentences(words: str) -> str:
    return words if not words or words.endswith((".", "!", "?")) else f"{words}."


def _is_stated(sheet: RuleSheet, hook: str) -> bool:
    """Whether the sheet gives a hook's whole effect, from the game's settings."""
    if hook in _DEAL_HOOKS:
        return True
    if hook not in _SETTING_HOOKS:
        return False
    if hook == "deck":
        # Of any other deck, the sheet gives only the size.
        ordinary = [card for card in _card_words.one_deck(sheet.game) if card != JOKER]
        if Counter(ordinary) != Counter(STANDARD_DECK):
            return False
    # What another plugin has said on the topic may no longer hold.
    (topic,) = HOOK_TOPICS[hook]
    return topic not in sheet._beyond_settings


def _settings_topic(found: Implementation) -> Topic:
    return Topic.DEAL if found.hook in _DEAL_HOOKS else HOOK_TOPICS[found.hook][0]


def _headings_without_words(hooks: Sequence[Implementation]) -> Iterator[str]:
    """Those of a plugin's side bets, and of its house actions whose `when` has no docstring."""
    for bet in _offered(hooks, "side_bets"):
        yield _side_bet_topic(bet.name)
    for action in _offered(hooks, "house_actions"):
        if not describe_function(action.when, None):
            yield _action_topic(action.name)


def _offered(hooks: Iterable[Implementation], hook: str) -> Iterator[Any]:
    for found in hooks:
        if found.hook == hook and not found.wrapper:
            yield from found.function() or ()


def _write_house_action(sheet: RuleSheet, action: HouseAction, plugin: object | None) -> None:
    topic = _action_topic(action.name)
    if when := describe_function(action.when, plugin):
        sheet.add(topic, _sentences(when))
    elif not sheet.says(topic):
        sheet.add(topic, "Its rule does not put in words when it is offered.")
    sheet.add(topic, _deal_words.effects_of(sheet.game.referee, action))
    if amount := describe_function(action.settles, plugin):
        sheet.add(topic, _sentences(amount))


def _action_topic(name: str) -> str:
    return f"action {name}"


def _side_bet_topic(name: str) -> str:
    return f"side bet {name}"


def _topics_touched(sheet: RuleSheet, found: Implementation) -> Sequence[Topic]:
    topics = HOOK_TOPICS[found.hook]
    if len(topics) <= 1:
        return topics
    # Most games have no redraw to forbid.
    offered = [topic for topic in topics if topic is not Topic.REDRAW or sheet.says(topic)]
    touched = [topic for topic in offered if not _passes_over(found, _ACTIONS[topic])]
    return touched if touched and not set(touched) >= set(_CHOICES) else (Topic.CHOICES,)


class _Unknown:
    """An argument that cannot be used without an error."""

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError

    def __bool__(self) -> NoReturn:
        raise TypeError


def _passes_over(found: Implementation, action: Action) -> bool:
    """Whether a hook has no opinion on an action, and needs no other argument to say so."""
    given = [action if name == "action" else _Unknown() for name in found.arguments]
    try:
        answer = found.function(*given)
    except Exception:
        return False
    return answer is None or (answer is False and found.hook == "forbids")


def _write_settings(sheet: RuleSheet) -> None:
    game = sheet.game
    deck = _card_words.one_deck(game)
    sheet.add(
        Topic.AIM,
        f"Finish nearer to {sheet.target} than the dealer, without going over. "
        f"A hand over {sheet.target} is bust.",
    )
    sheet.add(Topic.CARDS, _card_words.card_values(deck, sheet.target))
    sheet.add(Topic.SHOE, _card_words.shoe(game, deck))
    if JOKER in deck:
        _write_jokers(sheet, [card for card in deck if card == JOKER])
    _write_deal(sheet)


def _write_jokers(sheet: RuleSheet, jokers: Sequence[Card]) -> None:
    how_many = "a joker" if len(jokers) == 1 else f"{len(jokers)} jokers"
    sheet.add(Topic.SHOE, f"Each deck includes {how_many}.")
    sheet.add(Topic.CARDS, f"A joker counts {jokers[0].value}.", about="jokers")


def _write_deal(sheet: RuleSheet) -> None:
    referee = sheet.game.referee
    sheet.add(Topic.DEAL, _deal_words.seats_cards(referee))
    sheet.add(Topic.DEAL, _deal_words.dealers_cards(referee))
    for place in referee.deal.raises:
        sheet.add(Topic.RAISE, _deal_words.raise_at(referee, place), about=f"step {place}")
    if referee.deal.switch is not None:
        sheet.add(Topic.SWITCH, _deal_words.switch_at(referee, referee.deal.switch))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
