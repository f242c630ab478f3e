"""Every hand that can arise under a variant's rules.

The search starts from every hand that the deal can make, switched or not, and goes a level at a
time. It asks the referee what the hands of a level may do, and makes the next level with the
engine's own steps: a hit, a double for its least and its most, a split, and the effects of a redraw
or a house action. A hand counts if it arises against any up-cards.

A *short* hand, of one card or two, is kept in every rank and suit. A longer one is kept once for
its composition, total and history. `loops` gives it other suits and orders.

A high target makes too many long hands. Past a limit, a level keeps one hand for each size, total
and kind of history, and as many of the others as there is room for.
"""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..._cards import Card
from ..._hand_facts import DEALERS, UNPLAYED
from ..._hands import Hand
from ..._hooks import Action, Tier, Upcards
from ..._house_actions import Choice, HouseAction
from ..._numeric.garbage import collector_paused
from ..._proving import NO_CARDS, Composition, composition_of
from ..._referee import HAND_ACTIONS, Referee
from ..._scoring import USUAL_SCORING
from ..._tracing.partition import Budget, Group, grouped, partition
from ..._variant import Variant
from ...amounts import Exact
from ...errors import PluginError
from .._recorder import FAILED, HookRecorder
from .._script import UNBOUNDED_SPLITS

ByTier = dict[Tier, list[Hand]]

_MOST_NEW_STARTS = 4
"""How many histories an action that discards every card is followed from. Each makes thousands of
pairs of cards."""
_MOST_EFFECTS = 4
"""How many redraws and house actions one hand is followed through."""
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
    return hand._facts.history in (UNPLAYED, DEALERS)


def has_ended(referee: Referee, hand: Hand) -> bool:
    """Whether a hand has taken a house action after which it acts no more."""
    actions = map(referee.house_actions.get, hand.taken)
    return any(action and (action.ends or action.settles) for action in actions)


def simplicity(hand: Hand) -> tuple[int, int]:
    """A sort key that puts first the hands that take the fewest cards to deal."""
    cards = hand.size + 2 * hand.redrawn + len(hand.taken)
    if hand.split_from is not None:
        cards += 3
    return cards, hand.doubled + hand.switched


def _one_of_each(hands: Iterable[Hand], but_sizes: int = 1) -> list[Hand]:
    """A hand for each composition, total and history, and every one of up to `but_sizes` cards."""

    def key(hand: Hand) -> Hashable:
        facts = hand._facts
        if facts.size <= but_sizes:
            return hand
        return facts.values, facts.low_aces, facts.jokers, facts.total, facts.history

    return list({key(hand): hand for hand in hands}.values())


class ReachableHands:
    """The hands of a recorder's game, in lists that each put the simplest first.

    `calls` limits the calls of the referee. `room` is about how many hands of three cards or more
    are kept, of each kind: the dealer's, and players' that are plain, switched, after a house
    action, or otherwise. With `live_banker`, the dealer also has the hands that a banker's
    choices make.
    """

    def __init__(
        self, recorder: HookRecorder, calls: int, room: int, *, live_banker: bool = False
    ) -> None:
        self._recorder = recorder
        self.game = game = recorder.game
        self._referee = game.referee
        self._cards = distinct_cards(game)
        self.copies = Counter(game.cards)
        self.cards_by_value = grouped(self._cards, lambda card: card.value)
        high_first = sorted(game.cards, key=lambda card: -card.value)
        self._by_kind = grouped(high_first, lambda card: NO_CARDS.after(card._face))
        """The shoe's cards by their composition, in which an ace and a joker differ."""
        self._fewest_copies = min(self.copies.values())
        self._budget = Budget(calls)
        self._room: dict[Hashable, int] = defaultdict(lambda: room)
        self._left_out = False
        self._seen: set[Hashable] = set()
        self._new_starts: dict[Choice, set[Hand]] = defaultdict(set)
        self.drawn_to: dict[bool, set[Composition]] = {False: set(), True: set()}
        """By `is_dealer`, the hands of two cards or more that may take another."""
        self._tiers: dict[int, Tier] = {}
        """Each hand's tier, by the hand's id. One on which a hook fails has none."""

        self.upcards = Group(list(possible_upcards(game)))
        self.hands: list[Hand] = []
        """All that are ranked. Players' bust hands are left out unless a hook sees them."""
        self.part_dealt: list[Hand] = []
        """Those that are counted while they wait for more cards."""
        self.unscored: list[Hand] = []
        """Hands on which `hand_total` fails, and which are therefore scored as usual."""
        self.live: list[Hand] = []
        self.standing: list[Hand] = []
        """Players' hands that can meet the dealer's."""
        actions = (*HAND_ACTIONS, *game.referee.house_actions)
        self.offered: dict[Choice, list[Hand]] = {action: [] for action in actions}
        self.dealer_final: list[Hand] = []

        deal = game.referee.deal
        with recorder.forgetting(), collector_paused():
            self.openings = self._dealt([game.new_hand], deal.seat_cards, keeps_busts=True)
            self.switched = list(self._switched()) if deal.has_switch else []
            self.dealer_openings = self._dealt([game.new_dealer], deal.dealer_cards)
            self._walk_dealer()
            self.house_dealers = list(self.hands)
            """The dealer's hands where `dealer_hits` makes every choice."""
            if live_banker and "dealer_may" in game.hooks.declared:
                self._walk_banker()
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

    @property
    def at_the_peek(self) -> list[Hand]:
        """The players' hands that can meet early surrender, insurance and the peek."""
        deal = self._referee.deal
        switches_first = deal.switch is not None and deal.switch < deal.peek
        return self.openings + self.switched if switches_first else self.openings

    @property
    def dealer_firsts(self) -> list[Hand]:
        """The dealer's hands that a natural meets: two cards, or one that stands."""
        if self._referee.deal.dealer_cards == 2:
            return self.dealer_openings
        pairs = [hand for hand in self.hands if hand.is_dealer and hand.size == 2]
        return [hand for hand in self.dealer_final if hand.size == 1] + pairs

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
        may_have_discarded = model.redrawn or model.cards[0].value != model.split_from
        if not may_have_discarded and cards[0].value != model.split_from:
            return False
        if not model.doubled:
            return True
        values = [card.value for card in cards]
        # Only a model that doubled before its last card shows that the game lets it draw on.
        doubled_last = tuple(sorted(card.value for card in model.cards[:-1])) in self._doubled_on
        sizes = [len(cards) - 1] if doubled_last else range(1, len(cards))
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

    def _offering(self, action: Choice, hands: Group, hand_count: int | None = None) -> list[Hand]:
        def is_offered(hand: Hand, upcards: Upcards) -> bool:
            fewest = 1 if hand.split_from is None else 2
            return self._referee.offers(action, hand, upcards, hand_count or fewest)

        return self.where(is_offered, hands, self.upcards)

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

    def _changed(self, change: Callable[[Hand], Hand], hands: Iterable[Hand]) -> Iterator[Hand]:
        """Each hand after a change, unless `hand_total` fails on it."""
        for hand in hands:
            try:
                yield change(hand)
            except PluginError:
                self.unscored.append(change(hand.scored_by(USUAL_SCORING)))

    def _switched(self) -> Iterator[Hand]:
        """The other hand may bring any card, so these are the opening hands again."""
        return self._changed(lambda hand: hand.switched_with(hand), self.openings)

    def _dealt(self, hands: list[Hand], count: int, *, keeps_busts: bool = False) -> list[Hand]:
        """Every way to deal some hands so many cards, with no decision between."""
        for to_come in reversed(range(count)):
            self.part_dealt += [hand for hand in hands if hand.size]
            hands = [
                drawn
                for hand in _one_of_each(hands)
                for drawn in self._with_one_more_card(hand, None, to_come, keeps_busts)
            ]
        return hands

    def _with_one_more_card(
        self, hand: Hand, double: _Double | None = None, to_come: int = 0, keeps_busts: bool = False
    ) -> Iterator[Hand]:
        """The hands that a card makes. A long one is given only the first time that it is made."""
        if hand.size < 2:
            held_cards = hand.cards
            for card in self._cards:
                if not (held_cards and self.copies[card] == 1 and card in held_cards):
                    yield from self._drawn(hand, card, double)
            return

        composition = composition_of(hand)
        self.drawn_to[hand.is_dealer].add(composition)
        if hand.hard_total > 2 * hand.target and not keeps_busts:
            self._left_out = True  # A `hand_total` may never let a hand bust.
            return
        values, low_aces, jokers = composition
        history = hand._facts.history
        if double:
            history = history.doubled_by(*double)
        highest = hand.target
        if not keeps_busts:
            highest = self._highest_card_for(hand, is_plain(hand) and not double)
        has_own_total = self.game.scoring.has_own_total
        for ((value,), is_low_ace, is_joker), cards in self._by_kind.items():
            if value > highest:
                continue
            held = values.count(value)
            if value == 1:
                held = low_aces if is_low_ace else jokers if is_joker else held - low_aces - jokers
            longer = tuple(sorted((*values, value)))
            key = longer, low_aces + is_low_ace, jokers + is_joker, history, to_come
            # Under a `hand_total`, the same values in another order may make another total.
            if held < len(cards) and (has_own_total or key not in self._seen):
                self._seen.add(key)
                for drawn in self._drawn(hand, cards[held], double):
                    if not has_own_total or self._is_new((key, drawn.total)):
                        yield drawn

    def _is_new(self, key: Hashable) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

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
        kept = []
        for hand in level:
            if hand.size <= 2 and not hand.taken:
                kept.append(hand)
            else:
                by_kind[hand.is_dealer, is_plain(hand), bool(hand.taken), hand.switched].append(
                    hand
                )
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
        level = self.openings + self.switched
        started: set[Hand] = set()
        while level:
            points = self._enter(level)
            if referee.house_actions:
                points = Group([hand for hand in points.members if not has_ended(referee, hand)])
            live = self.where(lambda hand: referee.is_live(hand, Tier.POINTS), points)
            self.live += live
            group = Group(live)
            offered = {action: self._offering(action, group) for action in self.offered}
            for action, hands in offered.items():
                self.offered[action] += hands
            must_draw = {*map(id, offered[Action.HIT])} - {*map(id, offered[Action.STAND])}
            self.standing += [
                hand for hand in level if id(hand) not in must_draw and not self._is_settled(hand)
            ]

            halves = [half for half in self._halves(offered[Action.SPLIT]) if half not in started]
            started.update(halves)
            following = list(self._hits_and_doubles(offered))
            following += self._dealt(halves, referee.deal.seat_cards - 1)
            for name, effects in referee.effects.items():
                following += self._after(effects, offered[name])
            level = self._thinned(following)

    def _is_settled(self, hand: Hand) -> bool:
        return any(self._referee.house_actions[name].settles for name in hand.taken)

    def _hits_and_doubles(self, offered: dict[Choice, list[Hand]]) -> Iterator[Hand]:
        referee = self._referee

        def doubles(hand: Hand) -> tuple[_Double, ...]:
            amounts = dict.fromkeys(reversed(referee.raise_limits(hand)))
            return tuple(_Double(each, referee.cost(Action.DOUBLE, hand, each)) for each in amounts)

        for hand in _one_of_each(offered[Action.HIT]):
            yield from self._with_one_more_card(hand)
        for hand, choices in self.answers(doubles, Group(_one_of_each(offered[Action.DOUBLE]))):
            for double in choices:
                yield from self._with_one_more_card(hand, double)

    def _halves(self, pairs: list[Hand]) -> list[Hand]:
        """The hands of one card that splits leave."""
        halves: list[Hand] = []
        split_cost = functools.partial(self._referee.cost, Action.SPLIT)
        for pair, cost in self.answers(split_cost, Group(pairs)):
            try:
                halves += pair.split(cost)
            except PluginError:
                self.unscored += pair.scored_by(USUAL_SCORING).split(cost)
        return list(dict.fromkeys(halves))

    def _after(self, action: HouseAction, hands: list[Hand]) -> list[Hand]:
        """The hands that a redraw or a house action makes of those that are offered it."""
        followed = [hand for hand in hands if len(hand.taken) + hand.redrawn < _MOST_EFFECTS]
        self._left_out |= len(followed) < len(hands)
        changed = dict.fromkeys(self._changed(action._before_drawing, followed))
        # An action that discards can make the same short hand at level after level.
        kept = [hand for hand in _one_of_each(changed, 2) if self._is_new((action.name, hand))]
        if action.discards == "all":
            starts = self._new_starts[action.name]
            room = _MOST_NEW_STARTS - len(starts)
            self._left_out |= len(kept) > room
            kept = kept[:room]
            starts.update(kept)
        return self._dealt(kept, action.draws)

    def _walk_dealer(self) -> None:
        level = self.dealer_openings
        while level:
            drawing = self.where(self._referee.dealer_draws, self._enter(level))
            draws = set(map(id, drawing))
            self.dealer_final += [hand for hand in level if id(hand) not in draws]
            longer = map(self._with_one_more_card, _one_of_each(drawing))
            level = self._thinned(itertools.chain.from_iterable(longer))

    def _walk_banker(self) -> None:
        """Add the hands that a live banker may draw to, or stand on, where the dealer would not."""
        is_final = set(map(id, self.dealer_final))
        points = Group(self.by_tier(self.house_dealers).get(Tier.POINTS, []))
        while points.members:
            drawing = []
            for hand, actions in self.answers(self._referee.banker_actions, points):
                if Action.STAND in actions and id(hand) not in is_final:
                    self.dealer_final.append(hand)
                # A short hand is made anew each time, so the dealer's own draws are not repeated.
                if Action.HIT in actions and (hand.size > 1 or id(hand) in is_final):
                    drawing.append(hand)
            longer = map(self._with_one_more_card, _one_of_each(drawing))
            level = self._thinned(itertools.chain.from_iterable(longer))
            points = self._enter(level)
            may_act = set(map(id, points.members))
            self.dealer_final += [hand for hand in level if id(hand) not in may_act]

    def _count_hands(self) -> tuple[int, list[Hand]]:
        """The most hands at a seat, and the pairs that may still split when it is too many."""
        pairs = [hand for hand in self.offered[Action.SPLIT] if hand.split_from is not None]
        for count in range(2, UNBOUNDED_SPLITS + 1):
            pairs = self._offering(Action.SPLIT, Group(pairs), count)
            if not pairs:
                break
        return count, pairs


def _outline(hand: Hand) -> Hashable:
    history = hand.doubled, hand.split_from is None, hand.redrawn, hand.taken
    return hand.size, hand.total, hand.soft, history
