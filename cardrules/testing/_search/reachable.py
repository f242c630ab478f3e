"""Every hand that can arise under a variant's rules.

The search starts from every pair of cards, and goes a level at a time. It asks the referee what the
hands of a level may do, and makes the next level with the engine's own steps: a hit, a double for
its least and its most, a split and a redraw. A hand counts if it arises against any up-cards.

A hand of two cards is kept in every rank and suit. A longer one is kept once for its values, total
and *history*, which is all that has been done with it. `loops` gives it other suits and orders.

A high target makes too many long hands. Past a limit, a level keeps one hand for each size, total
and kind of history, and as many of the others as there is room for.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..._cards import Card
from ..._hands import Hand
from ..._hooks import Action, Tier, Upcards
from ..._proving import NO_CARDS, Composition, composition_of
from ..._referee import HAND_ACTIONS
from ..._scoring import USUAL_SCORING
from ..._tracing.partition import Budget, Group, partition
from ..._variant import Variant
from ...amounts import Exact
from ...errors import PluginError
from .._recorder import FAILED, HookRecorder
from .._script import UNBOUNDED_SPLITS

ByTier = dict[Tier, list[Hand]]

_MOST_REDRAWN_STARTS = 4
"""How many histories a redraw is followed from. Each makes thousands of pairs of cards."""
_FREE_CALLS = 100
"""How many classes each question may find, whatever is left of the budget."""


class _Double(NamedTuple):
    amount: Exact
    cost: Exact


def distinct_cards(game: Variant) -> list[Card]:
    """Each card once. High cards come first, because they make short rounds."""
    return sorted(dict.fromkeys(game.cards), key=lambda card: -card.value)


def possible_upcards(game: Variant) -> Iterator[Upcards]:
    return itertools.product(distinct_cards(game), repeat=game.referee.upcard_count)


def is_plain(hand: Hand) -> bool:
    """Whether a hand has done nothing but hit."""
    return not hand.doubled and hand.split_from is None and not hand.redrawn


def simplicity(hand: Hand) -> tuple[int, int]:
    """A sort key that puts first the hands that take the fewest cards to deal."""
    cards = hand.size + 2 * hand.redrawn
    if hand.split_from is not None:
        cards += 3
    return cards, hand.doubled


def _history(hand: Hand) -> Hashable:
    return hand.is_dealer, hand.raises, hand.stake, hand.split_from, hand.split_ace, hand.redrawn


def _one_of_each(hands: Iterable[Hand]) -> list[Hand]:
    """A hand for each set of values, total and history."""
    return list({(hand.values, hand.total, _history(hand)): hand for hand in hands}.values())


class ReachableHands:
    """The hands of a recorder's game, in lists that each put the simplest first.

    `calls` limits the calls of the referee. `room` is about how many hands of three cards or more
    are kept, of each of three kinds: the dealer's, players' plain ones, and players' others.
    """

    def __init__(self, recorder: HookRecorder, calls: int, room: int) -> None:
        self._recorder = recorder
        self.game = game = recorder.game
        self._referee = game.referee
        self._cards = distinct_cards(game)
        self.copies = Counter(game.cards)
        self._by_value: dict[int, list[Card]] = defaultdict(list)
        for card in sorted(game.cards, key=lambda card: -card.value):
            self._by_value[card.value].append(card)
        self.cards_by_value = {
            value: list(dict.fromkeys(cards)) for value, cards in self._by_value.items()
        }
        self._fewest_copies = min(self.copies.values())
        self._budget = Budget(calls)
        self._room: dict[Hashable, int] = defaultdict(lambda: room)
        self._left_out = False
        self._seen: set[Hashable] = set()
        self._redrawn: set[Hand] = set()
        self.drawn_to: dict[bool, set[Composition]] = {False: set(), True: set()}
        """By `is_dealer`, the hands of two cards or more that may take another."""
        self._tiers: dict[int, Tier] = {}
        """Each hand's tier, by the hand's id. One on which a hook fails has none."""

        self.upcards = Group(list(possible_upcards(game)))
        self.hands: list[Hand] = []
        """All of two cards or more. Players' bust hands are left out unless a hook sees them."""
        self.one_card_hands: list[Hand] = []
        self.unscored: list[Hand] = []
        """Hands on which `hand_total` fails, and which are therefore scored as usual."""
        self.live: list[Hand] = []
        self.standing: list[Hand] = []
        """Players' hands that can meet the dealer's."""
        self.offered: dict[Action, list[Hand]] = {action: [] for action in HAND_ACTIONS}
        self.dealer_final: list[Hand] = []

        with recorder.forgetting():
            self.openings = self._dealt_two_cards([game.new_hand])
            self.dealer_openings = self._dealt_two_cards([game.new_dealer])
            self._walk_dealer()
            self.has_every_dealer = self.is_complete
            self._walk_players()
        self._doubled_on = {hand.values for hand in self.offered[Action.DOUBLE]}
        self.most_hands, self.resplitting = self._count_hands()
        for hands in (self.hands, self.live, self.standing, *self.offered.values()):
            hands.sort(key=simplicity)

    @property
    def is_complete(self) -> bool:
        """Whether no limit cut the search short."""
        return not self._budget.exceeded and not self._left_out

    def by_tier(self, hands: Iterable[Hand]) -> ByTier:
        found: ByTier = defaultdict(list)
        for hand in hands:
            if id(hand) in self._tiers:
                found[self._tiers[id(hand)]].append(hand)
        return dict(found)

    def can_be_drawn(self, cards: Sequence[Card], is_dealer: bool) -> bool:
        """Whether some hand draws on after each of these cards but the last."""
        faces = [card._face for card in cards[:-1]]
        steps = list(itertools.accumulate(faces, Composition.after, initial=NO_CARDS))
        return self.drawn_to[is_dealer].issuperset(steps[2:])

    def is_in_shoe(self, cards: Sequence[Card]) -> bool:
        return len(cards) <= self._fewest_copies or Counter(cards) <= self.copies

    def fits(self, model: Hand, cards: Sequence[Card]) -> bool:
        """Whether a hand's cards in another order could have been split and doubled as it was."""
        if (
            model.split_from is not None
            and not model.redrawn
            and cards[0].value != model.split_from
        ):
            return False
        if not model.doubled:
            return True
        values = [card.value for card in cards]
        # Only a model that doubled before its last card shows that the game lets it draw on.
        doubled_last = tuple(sorted(card.value for card in model.cards[:-1])) in self._doubled_on
        sizes = [len(cards) - 1] if doubled_last else range(2, len(cards))
        return any(tuple(sorted(values[:size])) in self._doubled_on for size in sizes)

    def with_cards(self, model: Hand, cards: Sequence[Card]) -> Hand | None:
        """A hand with a model's history, or None if `hand_total` fails on it."""
        try:
            return model.with_cards(cards)
        except PluginError:
            self.unscored.append(model.scored_by(USUAL_SCORING).with_cards(cards))
            return None

    def answers(
        self, rule: Callable[..., Any], hands: Group, *others: Group
    ) -> Iterator[tuple[Hand, Any]]:
        """Each hand with each answer that a rule gives it, over the other arguments.

        Failures are left out, since the exhaustive pass reports them.
        """
        ask = self._recorder.for_tracing(rule)
        classes = self._budget.spend(partition(ask, [(hands, *others)]), free=_FREE_CALLS)
        parts = dict.fromkeys((each.box[0], each.answer) for each in classes)
        found = [(hand, answer) for part, answer in parts for hand in part.members]
        if self._budget.exceeded:
            # No hand is left out: each of the rest is asked once, against up-cards taken in turn.
            asked = {id(hand) for hand, _ in found}
            turns = [itertools.cycle(group.members) for group in others]
            for hand in hands.members:
                if id(hand) not in asked:
                    found.append((hand, ask(hand, *map(next, turns))))
        return ((hand, answer) for hand, answer in found if answer is not FAILED)

    def where(self, rule: Callable[..., Any], hands: Group, *others: Group) -> list[Hand]:
        """The hands for which a rule can hold."""
        chosen = {id(hand) for hand, answer in self.answers(rule, hands, *others) if answer}
        return [hand for hand in hands.members if id(hand) in chosen]

    def _offering(self, action: Action, hands: Group, hand_count: int | None = None) -> list[Hand]:
        def offers(hand: Hand, upcards: Upcards) -> bool:
            fewest = 1 if hand.split_from is None else 2
            return self._referee.offers(action, hand, upcards, hand_count or fewest)

        return self.where(offers, hands, self.upcards)

    # Making hands.

    def _drawn(self, hand: Hand, card: Card, double: _Double | None = None) -> Iterator[Hand]:
        """The hand after a hit or a double, unless `hand_total` fails on it."""

        def draw(hand: Hand) -> Hand:
            hand = hand.with_card(card)
            return hand.doubled_by(*double) if double else hand

        try:
            yield draw(hand)
        except PluginError:
            self.unscored.append(draw(hand.scored_by(USUAL_SCORING)))

    def _dealt_two_cards(self, starts: Iterable[Hand]) -> list[Hand]:
        """Every way to deal hands of no card or one up to two."""
        ones = []
        for start in starts:
            if start.size:
                ones.append(start)
            else:
                ones += [hand for card in self._cards for hand in self._drawn(start, card)]
        self.one_card_hands += ones
        twos: list[Hand] = []
        for one in ones:
            (first,) = one.cards
            is_only_copy = self.copies[first] == 1
            for card in self._cards:
                if not (is_only_copy and card == first):
                    twos += self._drawn(one, card)
        return twos

    def _with_one_more_card(self, hand: Hand, double: _Double | None = None) -> Iterator[Hand]:
        """The hands not seen before, of those that a hit or a double makes."""
        values = hand.values
        self.drawn_to[hand.is_dealer].add(composition_of(hand))
        if hand.hard_total > 2 * hand.target:  # A `hand_total` may never let a hand bust.
            self._left_out = True
            return
        history = hand.is_dealer, hand.raises, hand.stake, hand.split_from, hand.redrawn
        if double:
            raises = (*hand.raises, double.amount)
            history = False, raises, hand.stake + double.cost, hand.split_from, hand.redrawn
        highest = self._highest_card_for(hand, is_plain(hand) and not double)
        for value, cards in self._by_value.items():
            if value > highest:
                continue
            held = values.count(value)
            key = tuple(sorted((*values, value))), history
            # Under a `hand_total`, the same values in another order may make another total.
            if held < len(cards) and (key not in self._seen or self.game.scoring.has_own_total):
                self._seen.add(key)
                for drawn in self._drawn(hand, cards[held], double):
                    if (key, drawn.total) not in self._seen:
                        self._seen.add((key, drawn.total))
                        yield drawn

    def _highest_card_for(self, hand: Hand, stays_plain: bool) -> int:
        """The highest value that a hand is dealt. A bust hand matters only if a hook sees it."""
        if hand.is_dealer or self._referee.has_bust_rule:
            return hand.target
        if self.game.scoring.has_own_total and stays_plain:
            return hand.target
        room = hand.target - min(hand.hard_total, hand.total)
        # `hand_total` sees busts too. Hands with a history are so many that they get only one.
        return room + 1 if self.game.scoring.has_own_total else room

    def _thinned(self, level: Iterable[Hand]) -> list[Hand]:
        """The hands of a level that there is room for."""
        by_kind = defaultdict(list)
        for hand in level:
            by_kind[hand.is_dealer, is_plain(hand)].append(hand)
        kept = []
        for kind, hands in by_kind.items():
            # Each level takes at most half of what is left, so that long hands get some too.
            room = max(1, self._room[kind] // 2)
            if len(hands) > room:
                self._left_out = True
                typical = {_outline(hand): hand for hand in hands}.values()
                spread = hands[:: len(hands) // room + 1]
                hands = list({id(hand): hand for hand in (*typical, *spread)}.values())
            self._room[kind] -= len(hands)
            kept += hands
        return kept

    # The search.

    def _enter(self, level: list[Hand]) -> Group:
        """Note a level's hands and their tiers, and return those that are plain points."""
        self.hands += level
        for hand, tier in self.answers(self._referee.tier, Group(level)):
            self._tiers[id(hand)] = tier
        return Group(self.by_tier(level).get(Tier.POINTS, []))

    def _walk_players(self) -> None:
        referee = self._referee
        level = self.openings
        started: set[Hand] = set()
        while level:
            live = self.where(lambda hand: referee.is_live(hand, Tier.POINTS), self._enter(level))
            self.live += live
            group = Group(live)
            offered = {action: self._offering(action, group) for action in HAND_ACTIONS}
            for action, hands in offered.items():
                self.offered[action] += hands
            must_draw = {*map(id, offered[Action.HIT])} - {*map(id, offered[Action.STAND])}
            self.standing += [hand for hand in level if id(hand) not in must_draw]

            starts = [start for start in self._new_starts(offered) if start not in started]
            started.update(starts)
            level = self._thinned(self._hits_and_doubles(offered)) + self._dealt_two_cards(starts)

    def _hits_and_doubles(self, offered: dict[Action, list[Hand]]) -> Iterator[Hand]:
        referee = self._referee

        def doubles(hand: Hand) -> tuple[_Double, ...]:
            amounts = dict.fromkeys(reversed(referee.raise_limits(hand)))
            return tuple(_Double(each, referee.cost(Action.DOUBLE, hand, each)) for each in amounts)

        for hand in _one_of_each(offered[Action.HIT]):
            yield from self._with_one_more_card(hand)
        for hand, choices in self.answers(doubles, Group(_one_of_each(offered[Action.DOUBLE]))):
            for double in choices:
                yield from self._with_one_more_card(hand, double)

    def _new_starts(self, offered: dict[Action, list[Hand]]) -> list[Hand]:
        """The hands of one card that splits leave, and of none that redraws leave."""
        starts: list[Hand] = []
        pairs = Group(offered[Action.SPLIT])
        for pair, cost in self.answers(lambda hand: self._referee.cost(Action.SPLIT, hand), pairs):
            try:
                starts += pair.split(cost)
            except PluginError:
                self.unscored += pair.scored_by(USUAL_SCORING).split(cost)
        by_history = {_history(hand): hand for hand in offered[Action.REDRAW]}
        for hand in by_history.values():
            start = self._referee.redraw._before_drawing(hand)
            if len(self._redrawn) < _MOST_REDRAWN_STARTS:
                self._redrawn.add(start)
                starts.append(start)
            elif start not in self._redrawn:
                self._left_out = True
        return list(dict.fromkeys(starts))

    def _walk_dealer(self) -> None:
        level = self.dealer_openings
        while level:
            drawing = self.where(self._referee.dealer_draws, self._enter(level))
            draws = set(map(id, drawing))
            self.dealer_final += [hand for hand in level if id(hand) not in draws]
            longer = map(self._with_one_more_card, _one_of_each(drawing))
            level = self._thinned(itertools.chain.from_iterable(longer))

    def _count_hands(self) -> tuple[int, list[Hand]]:
        """The most hands at a seat, and the pairs that may still split when it is too many."""
        pairs = [hand for hand in self.offered[Action.SPLIT] if hand.split_from is not None]
        for count in range(2, UNBOUNDED_SPLITS + 1):
            pairs = self._offering(Action.SPLIT, Group(pairs), count)
            if not pairs:
                break
        return count, pairs


def _outline(hand: Hand) -> Hashable:
    return hand.size, hand.total, hand.soft, hand.doubled, hand.split_from is None, hand.redrawn
