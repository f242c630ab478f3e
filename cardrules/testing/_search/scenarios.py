"""From a case that a hook may be asked about, to a real round in which it is.

A *plan* lists the cards that each hand should get, and the moves that draw them. The engine itself
says who gets the next card, so the order of dealing is not repeated here: the round is played, the
first card that is not yet fixed is changed to the one that its owner should get, and the round is
played again.
"""

import contextlib
import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..._cards import Card
from ..._hands import Hand
from ..._hooks import Action, Tier, Upcards
from ..._shoe import Shoe
from ..._variant import Variant
from ...errors import PluginError
from ...play._round import Move, Round
from .._script import PlayedRound, passive_action, play_round
from .domains import Case
from .reachable import distinct_cards, possible_upcards

_MOST_ROUTES = 6
_MOST_UPCARDS = 52
_MOST_DEALER_PAIRS = 150
_CHANCE_OF_FIRST = 0.7
_SHOE_KEY = bytes(32)

Route = Sequence[Move]
"""A hand's moves from its second card on. Amounts are in opening bets."""


class _Origin(NamedTuple):
    """The cards that lead to a split or redrawn hand, but are not in it."""

    discards: Sequence[Card] = ()
    """What its redraws throw away, in the order dealt."""
    partner: Card | None = None
    """The card that it is split from."""
    splits_first: bool = False
    """Whether the split comes before the redraws, which then throw away the split card too."""


def round_reaching(game: Variant, case: Case, rng: random.Random) -> PlayedRound:
    """A one-seat round that heads for the case, and gets there if it can.

    What the case leaves open is filled with random cards that keep the round short.
    """
    hand: Hand | None = case.get("hand")
    dealer: Hand | None = case.get("dealer")
    if hand is not None and hand.is_dealer:
        dealer = hand
        hand = None
    filler = _Filler(game, rng)
    if dealer is None:
        dealer_cards = filler.dealer(case.get("upcards", ()), case.get("dealer_natural", False))
    else:
        dealer_cards = dealer.cards
    upcards = dealer_cards[: game.referee.upcard_count]
    if hand is None:
        hand = filler.hand([case["card"]] if "card" in case else [])

    origin = filler.origin(hand, upcards)
    for route in itertools.islice(_routes(hand), _MOST_ROUTES):
        last_move = [Move(case["action"])] if "action" in case else []
        plan = _Plan(game, case, hand, [*route, *last_move], origin, rng)
        played = plan.play(dealer_cards)
        if played.error or not hand.doubled or holds(played.finished(), hand):
            break
    return played


def holds(round: Round, wanted: Hand, *, by_values: bool = False) -> bool:
    """Whether some hand of a round has, or passed through, the cards and history of this one.

    With `by_values`, other cards of the same values will do, as a small shoe may have to deal.
    """

    def first_cards(hand: Hand) -> list[object]:
        return [card.value if by_values else card for card in hand.cards[: wanted.size]]

    hands = [round.dealer] if wanted.is_dealer else itertools.chain.from_iterable(round.hands)
    return any(
        first_cards(hand) == first_cards(wanted)
        and hand.doubled >= wanted.doubled
        and hand.redrawn == wanted.redrawn
        and (hand.split_from is None) == (wanted.split_from is None)
        for hand in hands
    )


def may_be_drawn(game: Variant, hand: Hand) -> bool:
    """Whether the rules let a hand draw all its cards. It is far cheaper than trying to deal it."""
    referee = game.referee
    try:
        if hand.is_dealer:
            steps = (hand.with_cards(hand.cards[:size]) for size in range(2, hand.size))
            return all(map(referee.dealer_draws, steps))
        upcards = list(possible_upcards(game))
        upcards = random.Random(0).sample(upcards, min(len(upcards), _MOST_UPCARDS))
        routes = itertools.islice(_routes(hand), _MOST_ROUTES)
        return any(_is_open(game, hand, route, upcards) for route in routes)
    except PluginError:  # A round will show the failure.
        return True


def _is_open(game: Variant, hand: Hand, route: Route, upcards: Sequence[Upcards]) -> bool:
    """Whether each move of a route to a hand is offered, against one of these up-cards."""
    referee = game.referee
    hand_count = 1 if hand.split_from is None else 2
    steps = list(_steps(game, hand, route))
    if not all(referee.is_live(held, referee.tier(held)) for _, held in steps):
        return False
    steps.sort(key=lambda step: step[0] is Action.HIT)  # A double is the likelier to be refused.
    return any(
        all(referee.offers(action, held, shown, hand_count) for action, held in steps)
        for shown in upcards
    )


def _steps(game: Variant, hand: Hand, route: Route) -> Iterator[tuple[Action, Hand]]:
    """Each action of a route to a hand, with what is held when it is taken."""
    referee = game.referee
    held = game.hand(
        hand.cards[:2],
        split_from=hand.split_from,
        split_ace=hand.split_ace,
        redrawn=hand.redrawn,
    )
    for (action, amount), card in zip(route, hand.cards[2:], strict=True):
        yield action, held
        drawn = held.with_card(card)
        if amount is not None:
            least, most = referee.raise_limits(held)
            added = amount if least <= amount <= most else most
            drawn = drawn.doubled_by(added, referee.cost(action, held, added))
        held = drawn


def _routes(hand: Hand) -> Iterator[Route]:
    """The ways to place a hand's doubles among its draws: last of all, first of all, and others."""
    draws = max(0, hand.size - 2)
    placings = list(itertools.combinations(range(draws), min(hand.doubled, draws)))
    for places in dict.fromkeys([placings[-1], *placings]):
        amounts = dict(zip(places, map(Fraction, hand.raises), strict=False))
        yield [
            Move(Action.DOUBLE, amounts[draw]) if draw in amounts else Move(Action.HIT)
            for draw in range(draws)
        ]


class _Filler:
    """Chooses the cards that a case leaves open."""

    def __init__(self, game: Variant, rng: random.Random) -> None:
        self._game = game
        self._referee = game.referee
        self._cards = distinct_cards(game)
        rng.shuffle(self._cards)

    def _pair(
        self,
        start: Hand,
        first_cards: Sequence[Card],
        fits: Callable[[Hand], object],
        tries: int | None = None,
    ) -> tuple[Card, ...] | None:
        """Two cards that begin with `first_cards`, and make a hand that fits."""
        endings = itertools.product(self._cards, repeat=2 - len(first_cards))
        for ending in itertools.islice(endings, tries):
            first, second = (*first_cards, *ending)
            with contextlib.suppress(PluginError):
                if fits(start.with_card(first).with_card(second)):
                    return first, second
        return None

    def hand(self, first_cards: Sequence[Card]) -> Hand:
        """An opening hand that is plain points. It is scored as usual, which cannot fail."""
        cards = self._pair(self._game.new_hand, first_cards, self._is_points)
        return Hand(cards or first_cards)

    def _is_points(self, hand: Hand) -> bool:
        return self._referee.tier(hand) is Tier.POINTS

    def dealer(self, upcards: Upcards, natural: bool) -> tuple[Card, ...]:
        """The dealer's first cards. Unless a natural is wanted, they are best if they stand."""
        referee = self._referee
        start = self._game.new_dealer
        if natural:
            found = self._pair(start, upcards, lambda hand: referee.tier(hand) is Tier.NATURAL)
            return found or upcards

        def stands(hand: Hand) -> bool:
            return self._is_points(hand) and not referee.dealer_draws(hand)

        found = self._pair(start, upcards, stands, _MOST_DEALER_PAIRS)
        return found or self._pair(start, upcards, self._is_points) or upcards

    def origin(self, hand: Hand, upcards: Upcards) -> _Origin:
        """A way to split and redraw to a hand."""
        if hand.split_from is None:
            return _Origin(self._discards(hand, upcards))
        first = hand.cards[0]
        if self._game.scoring.card(first).value == hand.split_from:
            discards = self._discards(hand, upcards)
            if discards or not hand.redrawn:
                return _Origin(discards, self._partner(first, hand.redrawn, upcards))
        first = next((card for card in self._cards if card.value == hand.split_from), first)
        discards = self._discards(hand, upcards, split_card=first)
        return _Origin(discards, self._partner(first, 0, upcards), splits_first=bool(discards))

    def _partner(self, first: Card, redrawn: int, upcards: Upcards) -> Card:
        start = self._game.hand(redrawn=redrawn)
        # A card of the same rank can go on being split, where the case needs more hands.
        for card in sorted(self._cards, key=lambda card: (card.rank != first.rank, card == first)):
            if self._pair(start, [first, card], self._offering(Action.SPLIT, upcards)):
                return card
        return first

    def _discards(self, hand: Hand, upcards: Upcards, split_card: Card | None = None) -> list[Card]:
        """A pair of cards for each of the hand's redraws, or none if it cannot make them."""
        split_from = split_card.value if split_card else None
        cards: list[Card] = []
        for earlier in range(hand.redrawn):
            start = self._game.hand(redrawn=earlier, split_from=split_from)
            first_cards = [split_card] if split_card and not earlier else []
            pair = self._pair(start, first_cards, self._offering(Action.REDRAW, upcards))
            if pair is None:
                return []
            cards += pair
        return cards

    def _offering(self, action: Action, upcards: Upcards) -> Callable[[Hand], bool]:
        referee = self._referee

        def offers(hand: Hand) -> bool:
            hand_count = 1 if hand.split_from is None else 2
            is_offered = referee.offers(action, hand, upcards, hand_count)
            return is_offered and referee.is_live(hand, referee.tier(hand))

        return offers


class _Plan:
    """The cards and moves that should bring about one hand: its origin, and then its route."""

    def __init__(
        self,
        game: Variant,
        case: Case,
        hand: Hand,
        route: Route,
        origin: _Origin,
        rng: random.Random,
    ) -> None:
        self._game = game
        self._hand = hand
        self._route = route
        self._origin = origin
        self._side_bets = ({case["side_bet"]: 1},) if "side_bet" in case else ()
        self._hand_count = 1 if hand.split_from is None else max(2, case.get("hand_count", 2))
        # The first of split hands keeps the player's stake; only a later one can carry the house's.
        is_first = self._hand_count == 1 or origin.splits_first
        is_first |= bool(hand.stake) and rng.random() < _CHANCE_OF_FIRST
        self._place = 0 if is_first else self._hand_count - 1
        self._spare = rng.sample(game.cards, len(game.cards))

    def _queues(self, dealer: Iterable[Card]) -> dict[int | None, list[Card]]:
        """The cards that each hand should get, by its index at the seat, or None for the dealer."""
        origin = self._origin
        own = self._take(self._hand.cards)
        queues: dict[int | None, list[Card]] = {None: self._take(dealer)}
        partners = self._take([origin.partner] * (self._hand_count - 1) if origin.partner else [])
        discards = self._take(origin.discards)
        if origin.splits_first:
            queues[0] = discards[:1] + partners + discards[1:] + own
        elif self._place:
            queues[0] = discards + partners[:1] + own[:1] + partners[1:]
            queues[self._place] = own[1:]
        else:
            queues[0] = discards + own[:1] + partners + own[1:]
        return queues

    def _take(self, cards: Iterable[Card]) -> list[Card]:
        """These cards out of the spare ones, or where one has run short, the most like it."""
        taken = []
        for card in cards:
            if not self._spare:
                break
            if card not in self._spare:
                value = self._game.scoring.card(card).value
                likeness = [(each.rank == card.rank, each.value == value) for each in self._spare]
                card = self._spare[likeness.index(max(likeness))]
            taken.append(self._spare.pop(self._spare.index(card)))
        return taken

    def play(self, dealer: Iterable[Card]) -> PlayedRound:
        """Play the plan against these cards of the dealer's."""
        queues = self._queues(dealer)
        fixed: list[Card] = []
        while True:
            waiting = itertools.chain.from_iterable(queues.values())
            shoe = Shoe((*fixed, *self._spare, *waiting), key=_SHOE_KEY)
            played = play_round(self._game, shoe, (1,), self._choose, self._side_bets)
            for deal in played.deals[len(fixed) :]:
                queue = queues.get(None if deal.seat is None else deal.hand_index)
                if queue:
                    fixed.append(queue.pop(0))
                    break
                if not self._spare:
                    return played
                fixed.append(self._spare.pop(0))
            else:
                return played

    def _choose(self, round: Round) -> Move:
        (hands,) = round.hands
        acting = round.hand
        assert acting is not None
        step = acting.size - 2
        move = None
        must_split = len(hands) < self._hand_count
        must_redraw = acting.redrawn < self._hand.redrawn and acting is hands[0]
        if must_split and (self._origin.splits_first or not must_redraw):
            move = Move(Action.SPLIT)
        elif must_redraw:
            move = Move(Action.REDRAW)
        elif self._is_on_route(hands, acting) and 0 <= step < len(self._route):
            move = self._route[step]
        if move and move.action in round.legal_actions:
            return move
        return Move(passive_action(round))

    def _is_on_route(self, hands: Sequence[Hand], acting: Hand) -> bool:
        """A split or a redraw at the route's end makes new hands, which must not go round again."""
        is_unchanged = len(hands) == self._hand_count and acting.redrawn == self._hand.redrawn
        return is_unchanged and acting is hands[self._place]
