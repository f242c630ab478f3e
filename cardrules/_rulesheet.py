"""A game's rules in words, gathered from what its plugins say of themselves.

The sheet opens with what the game's settings fix: the target, the cards and the deal. Then each
plugin has its turn. One with a `write_rules(sheet)` method writes its own sentences. For any other,
its docstring goes under the topic that its hooks touch, marked as overriding what stands there. If
they touch several, the docstring gets a heading of its own, and each topic points to it.
"""

import enum
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from . import _deal_words, _html
from ._cards import JOKER, Card
from ._hooks import Action, Tier
from ._plugins.discovery import Implementation, implementations, plugin_name
from ._plugins.wording import describe_plugin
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

_SUBJECT_TO: dict[str, tuple[Topic, ...]] = {
    Topic.NATURAL: (Topic.SPLIT_ACES,),  # Which split hands can make one.
    Topic.TRICK: (Topic.RESULT,),  # What it beats.
    Topic.DOUBLE: (Topic.HIT, Topic.STAND, Topic.SPLIT_ACES),  # Who may, and what may follow.
    Topic.SPLIT_ACES: (Topic.SPLIT,),  # Whether they split again.
    Topic.RESULT: (Topic.TRICK,),  # How hands rank.
    Topic.TIES: (Topic.RESULT,),  # A rule on who wins is asked first.
}
"""Topics whose usual sentences an exception under another topic can make false."""

_RANKS = {rank: rank for rank in "23456789"}
_RANKS |= {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}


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
        topics: list[str] = list(Topic)
        after_the_choices = topics.index(Topic.DEALER)
        topics[after_the_choices:after_the_choices] = map(_action_topic, game.referee.house_actions)
        # By topic, and then by label.
        self._sentences: dict[str, dict[str, str]] = {topic: {} for topic in topics}
        self._forbidden: set[str] = set()
        self._overridden: set[str] = set()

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

    def replace(self, topic: str, words: str) -> None:
        """Say this in place of all that was said on a topic.

        :param topic: A :class:`Topic`, or a heading of a plugin's own.
        :param words: Whole sentences.
        """
        if topic not in self._forbidden:
            self._sentences[topic] = {words: words}
            self._overridden.discard(topic)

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

    def forbid(self, topic: str) -> None:
        """Say that an action is never allowed. As with `forbids`, no later plugin undoes it.

        :param topic: The action's :class:`Topic`.
        """
        self.replace(topic, "Not allowed.")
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
    for place, plugin in enumerate(game.plugins):
        hooks = implementations(plugin)
        if hasattr(plugin, "write_rules"):
            _let_write(plugin, sheet)
            hooks = _changed_by_subclass(plugin, hooks)
        _write_docstring(sheet, plugin, hooks, is_first=place == 0)
    for name, action in game.referee.house_actions.items():
        topic = _action_topic(name)
        if not sheet.says(topic):
            sheet.add(topic, "Its rule does not put in words when it is offered.")
        sheet.add(topic, _deal_words.effects_of(game.referee, action))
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
    words = describe_plugin(plugin)
    if words and not words.endswith((".", "!", "?")):
        words += "."
    topics = dict.fromkeys(topic for found in hooks for topic in _topics_touched(sheet, found))
    unexplained = f"{plugin_name(plugin)} has a rule on this, which it does not put in words."
    if is_first and topics:
        # The first plugin is the game itself, and has nothing to override.
        sheet.add(Topic.AIM, words or f"{plugin_name(plugin)} does not put its rules in words.")
    elif words and len(topics) > 1:
        heading = f"rule {plugin_name(plugin)}"
        sheet.add(heading, words)
        for topic in topics:
            sheet.override(topic, f'See "{_capital(heading)}".')
    else:
        for topic in topics:
            sheet.override(topic, words or unexplained)
    if words:
        for heading in _topics_told_from_data(hooks, has_others=bool(topics)):
            sheet.add(heading, words)


def _topics_told_from_data(hooks: Sequence[Implementation], has_others: bool) -> Iterator[str]:
    """Those to which a plugin's docstring adds, and is no exception."""
    for found in hooks:
        if found.hook in ("deal_order", "hands_per_seat") and not has_others:
            yield Topic.DEAL
        elif found.hook == "side_bets" and not found.wrapper:
            yield from (_side_bet_topic(bet.name) for bet in found.function() or ())
        elif found.hook == "house_actions" and not found.wrapper:
            yield from (_action_topic(action.name) for action in found.function() or ())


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
    deck = game.cards[: len(game.cards) // game.hooks.deck_count()]
    sheet.add(
        Topic.AIM,
        f"Finish nearer to {sheet.target} than the dealer, without going over. "
        f"A hand over {sheet.target} is bust.",
    )
    sheet.add(Topic.CARDS, _card_values(deck, sheet.target))
    sheet.add(Topic.SHOE, _shoe(game, deck))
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


def _card_values(deck: Sequence[Card], target: int) -> str:
    names_by_value: dict[int, list[str]] = defaultdict(list)
    for rank, word in _RANKS.items():
        values = {card.suit: card.value for card in deck if card.rank == rank}
        for name, value in _by_suit_if_need_be(word, values).items():
            if word != str(value):
                names_by_value[value].append(name)
    sentences = [
        f"{_capital(_listing(names))} counts {value}." for value, names in names_by_value.items()
    ]
    but_jokers = " but a joker" if JOKER in deck else ""
    sentences.append(f"Every other card{but_jokers} counts its number.")
    if any(card.rank == "A" and card.value == 1 for card in deck):
        sentences.append(f"An ace counts 11 instead if that does not take the hand over {target}.")
        others = "" if JOKER in deck else ", and any other is hard"
        sentences.append(f"Such a hand is soft{others}.")
    return " ".join(sentences)


def _by_suit_if_need_be(rank_word: str, values: Mapping[Any, int]) -> dict[str, int]:
    """The values of one rank's cards, by their names."""
    if len(set(values.values())) > 1:
        return {f"the {rank_word} of {_SUITS[suit]}": value for suit, value in values.items()}
    article = "an" if rank_word in ("8", "ace") else "a"
    return {f"{article} {rank_word}": value for value in values.values()}


def _listing(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def _shoe(game: Variant, deck: Sequence[Card]) -> str:
    count = len(game.cards) // len(deck)
    decks = "1 deck" if count == 1 else f"{count} decks"
    share = "all" if game.penetration == 1 else game.penetration
    when = f"once {share} is dealt" if share else "before every round"
    return f"You are dealt from {decks} of {len(deck)} cards, shuffled {when}."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
