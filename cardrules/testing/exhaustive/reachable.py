"""Every hand that can arise under a variant's rules.

A hand of two cards is counted in every rank and suit. A longer one is counted once for its values
and its bet, and `dressings` gives it other suits, ranks and orders for the hooks that look.
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from ...cards import SUITS, Card
from ...hands import BEST_TOTAL, Hand
from ...hooks import Action, Tier, Upcards
from ...referee import HAND_ACTIONS
from ...tracing.partition import Budget, Group, sweep
from ...variant import Variant
from ..purity import FAILED, Audit
from ..script import MAX_HANDS

ByTier = dict[Tier, list[Hand]]


def _distinct(game: Variant) -> list[Card]:
    """Each card once. High cards come first, because they make short rounds."""
    return sorted(dict.fromkeys(game.cards), key=lambda card: -card.value)


def possible_upcards(game: Variant) -> Iterator[Upcards]:
    return itertools.product(_distinct(game), repeat=game.referee.upcard_count)


def _one_of_each(hands: list[Hand]) -> list[Hand]:
    """A hand for each set of values and bet."""
    return list({(h.values, h.doubled, h.stake, h.split_from): h for h in hands}.values())


def simplicity(hand: Hand) -> tuple[int, int]:
    return hand.size + 3 * (hand.split_from is not None), hand.doubled


class Census:
    """Walks the hands a card at a time. A hand counts if it arises against any up-cards."""

    def __init__(self, audit: Audit, limit: int) -> None:
        game = audit.game
        self._audit, self._referee = audit, game.referee
        self._cards = _distinct(game)
        self._single = {card for card, copies in Counter(game.cards).items() if copies == 1}
        self._by_value: dict[int, list[Card]] = defaultdict(list)
        for card in game.cards:
            self._by_value[card.value].append(card)
        self._moves: dict[Hashable, set[Action]] = defaultdict(set)
        self._seen: set[Hashable] = set()

        self.budget = Budget(limit)
        self.upcards = Group(list(possible_upcards(game)))
        self.hands: list[Hand] = []
        self.tiers: dict[int, Tier] = {}
        """Each hand's tier, by the hand's id. One on which a hook fails has none."""
        self.live: list[Hand] = []
        self.standing: list[Hand] = []
        """Players' hands that can meet the dealer's."""
        self.offered: dict[Action, list[Hand]] = {action: [] for action in HAND_ACTIONS}
        self.dealer_final: list[Hand] = []

        self.openings = self._two_cards(Hand([card]) for card in self._cards)
        self.dealer_openings = self._two_cards(Hand([c], is_dealer=True) for c in self._cards)
        self._walk_players()
        self._walk_dealer()
        self.most_hands, self.resplitting = self._count_hands()
        for hands in (self.hands, self.live, self.standing, *self.offered.values()):
            hands.sort(key=simplicity)

    def by_tier(self, hands: Iterable[Hand]) -> ByTier:
        found: ByTier = defaultdict(list)
        for hand in hands:
            if id(hand) in self.tiers:
                found[self.tiers[id(hand)]].append(hand)
        return dict(found)

    def answers(
        self, rule: Callable[..., Any], hands: Sequence[Hand] | Group, *others: Group
    ) -> Iterator[tuple[Hand, Any]]:
        """Each hand with each answer that the rule gives it. The pass proper reports failures."""
        group = hands if isinstance(hands, Group) else Group(hands)
        ask = self._audit.watching(rule)
        leaves = self.budget.spend(sweep(ask, [(group, *others)]), free=100)
        parts = dict.fromkeys((leaf.box[0], leaf.answer) for leaf in leaves)
        found = [(hand, answer) for part, answer in parts for hand in part.members]
        if self.budget.exceeded:
            # No hand is left out: each of the rest is asked once, against up-cards taken in turn.
            met, turns = (
                {id(hand) for hand, _ in found},
                [itertools.cycle(g.members) for g in others],
            )
            found += [(h, ask(h, *map(next, turns))) for h in group.members if id(h) not in met]
        return ((hand, answer) for hand, answer in found if answer is not FAILED)

    def _picked(self, rule: Callable[..., Any], hands: Group, *others: Group) -> list[Hand]:
        picked = {id(hand) for hand, answer in self.answers(rule, hands, *others) if answer}
        return [hand for hand in hands.members if id(hand) in picked]

    def _offering(self, action: Action, hands: Group, count: int | None = None) -> list[Hand]:
        def offers(hand: Hand, upcards: Upcards) -> bool:
            fewest = 1 if hand.split_from is None else 2
            return self._referee.offers(action, hand, upcards, count or fewest)

        return self._picked(offers, hands, self.upcards)

    def _two_cards(self, starts: Iterable[Hand]) -> list[Hand]:
        return [
            start.with_card(card)
            for start in starts
            for card in self._cards
            if not self._single or card != start.cards[0] or card not in self._single
        ]

    def _rank(self, level: list[Hand]) -> Group:
        """Enter these hands, and return those that are plain points."""
        self.hands += level
        self.tiers |= {id(hand): tier for hand, tier in self.answers(self._referee.tier, level)}
        return Group(self.by_tier(level).get(Tier.POINTS, []))

    def _drawn(self, hands: Iterable[Hand]) -> Iterator[Hand]:
        """The hands that are new, of those that one more card makes."""
        for hand in hands:
            values, flags = hand.values, (hand.is_dealer, hand.doubled, hand.stake, hand.split_from)
            # No hook is asked about a player's bust hand.
            room = 10 if hand.is_dealer else BEST_TOTAL - sum(values)
            for value in range(min(room, 10), 0, -1):
                cards, held = self._by_value[value], values.count(value)
                shape = tuple(sorted((*values, value))), flags
                if held < len(cards) and shape not in self._seen:
                    self._seen.add(shape)
                    yield hand.with_card(cards[held])

    def _walk_players(self) -> None:
        referee, level = self._referee, self.openings
        split_starts: set[tuple[Card, int]] = set()
        while level:
            live = self._picked(lambda h: referee.is_live(h, Tier.POINTS), self._rank(level))
            group = Group(live)
            offered = {action: self._offering(action, group) for action in HAND_ACTIONS}
            self.live += live
            for action, hands in offered.items():
                self.offered[action] += hands
            must_draw = {*map(id, offered[Action.HIT])} - {*map(id, offered[Action.STAND])}
            self.standing += [hand for hand in level if id(hand) not in must_draw]
            drawing = {a: _one_of_each(offered[a]) for a in (Action.HIT, Action.DOUBLE)}
            for action, hands in drawing.items():
                for hand in hands:
                    self._moves[hand.values, False, hand.doubled, hand.split_from].add(action)

            doubled = [
                hand.restaked(hand.doubled + 1, hand.stake + cost)
                for hand, cost in self._costs(Action.DOUBLE, drawing[Action.DOUBLE])
            ]
            starts = dict.fromkeys(
                start
                for hand, cost in self._costs(Action.SPLIT, offered[Action.SPLIT])
                for start in zip(hand.cards, (hand.stake, cost), strict=True)
                if start not in split_starts
            )
            split_starts.update(starts)
            level = list(self._drawn(drawing[Action.HIT] + doubled))
            level += self._two_cards(
                Hand([card], stake=stake, split_from=card.value) for card, stake in starts
            )

    def _costs(self, action: Action, hands: list[Hand]) -> Iterator[tuple[Hand, int]]:
        return self.answers(lambda hand: self._referee.cost(action, hand), hands)

    def _walk_dealer(self) -> None:
        level = self.dealer_openings
        while level:
            drawing = self._picked(self._referee.dealer_draws, self._rank(level))
            draws, drawing = set(map(id, drawing)), _one_of_each(drawing)
            for hand in drawing:
                self._moves[hand.values, True, 0, None].add(Action.HIT)
            self.dealer_final += [hand for hand in level if id(hand) not in draws]
            level = list(self._drawn(drawing))

    def _count_hands(self) -> tuple[int, list[Hand]]:
        """The most hands at a seat, and the pairs that may still split when it is too many."""
        pairs = [hand for hand in self.offered[Action.SPLIT] if hand.split_from is not None]
        for count in range(2, MAX_HANDS + 1):
            pairs = self._offering(Action.SPLIT, Group(pairs), count)
            if not pairs:
                break
        return count, pairs

    def route(self, hand: Hand) -> tuple[Action, ...] | None:
        """The hits and doubles that draw a hand's cards in their order, if any do."""
        values = [card.value for card in hand.cards]
        if hand.split_from not in (None, values[0]):
            return None
        routes: dict[int, tuple[Action, ...]] = {0: ()}
        for size in range(2, len(values)):
            held = tuple(sorted(values[:size]))
            routes = {
                doubled + (action is Action.DOUBLE): (*route, action)
                for doubled, route in routes.items()
                for action in sorted(
                    self._moves.get((held, hand.is_dealer, doubled, hand.split_from), ())
                )
            }
        return routes.get(hand.doubled)

    def dressings(self, hands: list[Hand], count: int, rng: random.Random) -> dict[int, list[Hand]]:
        """About `count` hands in other orders, ranks and suits, by the id of their model."""
        hands = [hand for hand in hands if hand.size > 2]
        weights = [0.5**h.size / (6 if h.doubled or h.split_from else 1) for h in hands]
        share = count / (sum(weights) or 1)
        counts = [min(int(weight * share + rng.random()), count // 20) for weight in weights]
        return {
            id(hand): list(itertools.islice(self._dress(hand, rng), most))
            for hand, most in zip(hands, counts, strict=True)
        }

    def _dress(self, hand: Hand, rng: random.Random) -> Iterator[Hand]:
        def like(cards: Iterable[Card]) -> Hand:
            flags = ("is_dealer", "doubled", "stake", "split_from")
            return Hand(cards, **{flag: getattr(hand, flag) for flag in flags})

        def painted(order: Hand, suits: Sequence[str]) -> Hand:
            pools = (self._by_value[card.value][:16] for card in order.cards)
            return like([rng.choice([c for c in p if c.suit in suits] or p) for p in pools])

        orders = [hand]
        shuffles = (rng.sample(hand.cards, hand.size) for _ in range(24))
        others = shuffles if hand.size > 4 else itertools.permutations(hand.cards)
        values = {tuple(card.value for card in hand.cards)}
        # Bonuses are mostly for one suit, so each order comes first in each suit alone.
        for suit in rng.sample(SUITS, len(SUITS)):
            yield painted(hand, suit)
        for order in map(like, others):
            key = tuple(card.value for card in order.cards)
            if key not in values and self.route(order) is not None:
                values.add(key)
                orders.append(order)
                yield painted(order, SUITS)
        for order, suit in itertools.product(orders[1:6], SUITS):
            yield painted(order, suit)
        while True:
            yield painted(rng.choice(orders), SUITS)
