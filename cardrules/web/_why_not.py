"""Why the rules refuse a hand an action, in a sentence that the hooks have proved.

A reason is proved in one of two ways. Either the same cards are offered the action once a single
thing is changed, such as the hand's having doubled, and that thing is the reason. Or the refusal is
traced: if it read nothing of the cards but their total, it holds for every hand of that total, and
so one hand of each total shows which totals are needed. Failing both, the sentence names the plugin
that refused.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from .. import Action, Hand, PluginError, Variant
from .._hand_facts import History
from .._hooks import Upcards
from .._plugins.discovery import Implementation, implementations
from .._plugins.wording import describe_function, describe_plugin, rule_name
from .._tracing.proxies import observe
from ..play._explanation import with_article
from ._repertoire import one_of_each_rank

_NOT_OF_THE_CARDS = frozenset({*History._fields, "doubled", "bet", "switched"})
_OF_THE_TOTAL = frozenset({"total", "soft", "bust"})


@attrs.frozen
class Refusal:
    """An action that the rules do not offer to a hand that is in play."""

    game: Variant
    action: Action
    hand: Hand
    upcards: Upcards
    hand_count: int

    def reason(self) -> str:
        """The most telling reason that can be proved."""
        proofs = (self._past, self._total, self._size, self._pair, self._upcards, self._hit)
        for find in (*proofs, self._plugin):
            # A rule need not expect a hand that play never reaches.
            with contextlib.suppress(PluginError):
                if reason := find():
                    return reason
        return f"The rules do not let this hand {self._word}."

    @property
    def _word(self) -> str:
        return self.game.action_name(self.action, self.hand)

    def _is_offered(self, **changes: Any) -> bool:
        case = attrs.evolve(self, **changes)
        return self.game.referee.offers(self.action, case.hand, case.upcards, case.hand_count)

    def _facts_read(self, hand: Hand) -> set[str] | None:
        """What the rules read of a hand in refusing it the action; None if they offer it."""

        def offers(stand_in: Hand) -> bool:
            return self.game.referee.offers(self.action, stand_in, self.upcards, self.hand_count)

        is_offered, reads = observe(offers, hand)
        return None if is_offered else {read.fact for read in reads}

    def _is_refused_for(self, facts: Iterable[str], hand: Hand) -> bool:
        """Whether all hands that share this one's past, and these facts with it, are refused."""
        read = self._facts_read(hand)
        return read is not None and read <= _NOT_OF_THE_CARDS.union(facts)

    def _past(self) -> str | None:
        """Something that the hand or its seat has done."""
        hand = self.hand
        cannot = f"You cannot {self._word}"
        split = self.game.action_name(Action.SPLIT, hand)
        if hand.doubled and self._is_offered(hand=with_past(hand, raises=(), stake=1)):
            if self.action is Action.DOUBLE:
                return f"{cannot} again."
            double = self.game.action_name(Action.DOUBLE, hand)
            doubles = with_article(double) if hand.doubled == 1 else f"{hand.doubled} {double}s"
            return f"{cannot} after {doubles}."
        if hand.split_ace and self._is_offered(hand=with_past(hand, split_ace=False)):
            return f"{cannot} after {with_article(split)} of aces."
        unsplit = with_past(hand, split_from=None, split_ace=False)
        if hand.split_from and self._is_offered(hand=unsplit):
            return f"{cannot} after {with_article(split)}."
        if hand.switched and self._is_offered(hand=with_past(hand, switched_at=None)):
            return f"{cannot} after {with_article(self.game.action_name(Action.SWITCH, hand))}."
        for name in hand.taken:
            others = tuple(each for each in hand.taken if each != name)
            if self._is_offered(hand=with_past(hand, taken=others)):
                return f'{cannot} after "{name}".'
        if self.hand_count > 1 and self._is_offered(hand_count=1):
            return f"{cannot} after {with_article(split)} to {self.hand_count} hands."
        return None

    def _total(self) -> str | None:
        if not self._is_refused_for(_OF_THE_TOTAL, self.hand):
            return None
        hands = self._a_hand_of_each_total()
        others = [hand for hand in hands if not self._is_refused_for(_OF_THE_TOTAL, hand)]
        if not others or not all(self._is_offered(hand=hand) for hand in others):
            return None
        least = min(hand.total for hand in others)
        most = max(hand.total for hand in others)
        in_range = [hand for hand in hands if least <= hand.total <= most]
        span = str(least) if least == most else f"{least} to {most}"
        if others == in_range and most == self.hand.target:
            needed = str(least)
        elif others == in_range:
            needed = f"{most} or less" if least == hands[0].total else f"a total of {span}"
        elif others == [hand for hand in in_range if not hand.soft]:
            needed = f"a hard {span}"
        else:
            return f"You cannot {self._word} on {self.hand.total_text}."
        return f"You need {needed} to {self._word}."

    def _a_hand_of_each_total(self) -> list[Hand]:
        """The shortest hand of each hard and soft total, lowest first, with this hand's past."""
        cards = one_of_each_rank(self.game)
        found: dict[tuple[int, bool], Hand] = {}
        fewest = min(2, self.hand.size, self.game.referee.deal.seat_cards)
        starts = itertools.combinations_with_replacement(cards, fewest)
        waiting = list(map(self.hand.with_cards, starts))
        for hand in waiting:
            if not hand.bust and (hand.total, hand.soft) not in found:
                found[hand.total, hand.soft] = hand
                waiting.extend(map(hand.with_card, cards))
        return [found[total] for total in sorted(found)]

    def _size(self) -> str | None:
        read = self._facts_read(self.hand) or set()
        if not (read == {"size"} or self._is_offered_to_a_shorter_hand(read)):
            return None
        cards = "one card" if self.hand.size == 1 else f"{self.hand.size} cards"
        return f"You cannot {self._word} with {cards}."

    def _is_offered_to_a_shorter_hand(self, read: set[str]) -> bool:
        """Whether a hand that the rules can tell from this one only by its size is offered it."""
        if "size" not in read or not read <= _OF_THE_TOTAL | {"size"}:
            return False
        return any(
            hand.total == self.hand.total
            and hand.soft == self.hand.soft
            and self._is_offered(hand=hand)
            for hand in self._a_hand_of_each_total()
        )

    def _pair(self) -> str | None:
        hand = self.hand
        if hand.size != 2 or hand.same_rank:
            return None
        cards = one_of_each_rank(self.game)
        if not any(self._is_offered(hand=hand.with_cards([card, card])) for card in cards):
            return None
        if self._is_refused_for({"size", "same_rank"}, hand):
            return f"You need two cards of one rank to {self._word}."
        if hand.values[0] == hand.values[1]:
            return None
        of_each_value = {card.value: card for card in cards}.values()
        unlike = map(hand.with_cards, itertools.combinations(of_each_value, 2))
        if all(self._is_refused_for({"size", "values"}, each) for each in unlike):
            return f"You need two cards of one value to {self._word}."
        return None

    def _upcards(self) -> str | None:
        count = len(self.upcards)
        if any(self._is_offered(upcards=(card,) * count) for card in one_of_each_rank(self.game)):
            return f"You cannot {self._word} against what the dealer shows."
        return None

    def _hit(self) -> str | None:
        """A double that the same cards would be offered, had each hit been a double too."""
        hand = self.hand
        hits = hand.size - self.game.referee.deal.seat_cards - hand.doubled
        # The extra cards may have come from a house action instead.
        if self.action is not Action.DOUBLE or hits < 1 or hand.taken:
            return None
        raises = hand.raises + (1,) * hits
        if not self._is_offered(hand=with_past(hand, raises=raises)):
            return None
        hit = self.game.action_name(Action.HIT, hand)
        return f"You cannot {self._word} after {with_article(hit)}."

    def _plugin(self) -> str | None:
        """The plugin that refused, in its own words, unless its rules are the ordinary ones."""
        for found in self._refusers():
            plugin = self.game.plugin_of(found)
            if name := rule_name(plugin, self.hand, self.game.new_dealer):
                sentence = f'The rule "{name}" does not let you {self._word}.'
                return f"{sentence} {_describe_hook(found, plugin)}".rstrip()
        return None

    def _refusers(self) -> Iterator[Implementation]:
        case = attrs.asdict(self, recurse=False, filter=attrs.filters.exclude("game"))
        if self.action is Action.SPLIT and self.hand.size != 2:
            return  # No hook is asked.
        is_allowed, decider = self.game.hooks.attribute("allows", **case)
        if is_allowed is False and decider:
            yield decider
        forbidders = [found for found in self.game.implementations if found.hook == "forbids"]
        # A wrapper may overrule the others, so none of their answers is sure to have stood.
        if is_allowed and not any(found.wrapper for found in forbidders):
            self.game.hooks.forbids(**case)  # Raises a PluginError for any that would fail below.
            for found in forbidders:
                if found.function(*[case[name] for name in found.arguments]):
                    yield found


def _describe_hook(found: Implementation, plugin: object) -> str:
    """What a plugin says of one of its hooks, if anything."""
    if words := describe_function(found.function, plugin):
        return words
    # With several hooks, the plugin's docstring may be about another of them.
    return describe_plugin(plugin) if len(implementations(plugin)) == 1 else ""


def with_past(hand: Hand, **history: Any) -> Hand:
    """The same cards, with some of what was done with them changed."""
    return hand._changed(hand._faces, **history)
