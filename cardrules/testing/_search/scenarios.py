"""From a case that a hook may be asked about, to a real round in which it is.

A *plan* lists the cards that each hand should get, and the moves that draw them, which `routes`
finds. The engine itself says who gets the next card, so the order of dealing is not repeated here:
the round is played, the first card that is not yet fixed is changed to the one that its owner
should get, and the round is played again.
"""

import contextlib
import functools
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..._cards import Card
from ..._hands import Hand
from ..._hooks import Action, Tier, Upcards
from ..._shoe import Shoe
from ..._variant import Variant
from ...errors import PluginError
from ...play._bets import USUAL_TERMS, Terms
from ...play._round import Move, Round
from .._script import ActionChooser, PlayedRound, passive_action, play_round
from .domains import Case
from .reachable import distinct_cards, possible_upcards
from .routes import Route, RouteFinder, Step

_MOST_UPCARDS = 52
_MOST_DEALER_PAIRS = 150
_MOST_FILLINGS = 3_000
_CHANCE_OF_FIRST = 0.7
_SHOE_KEY = bytes(32)

Owner = int | None
"""A hand's index at the seat, or None for the dealer."""


def round_reaching(
    game: Variant, case: Case, rng: random.Random, *, live_banker: bool = False
) -> PlayedRound:
    """A one-seat round that heads for the case, and gets there if it can.

    What the case leaves open is filled with random cards that keep the round short. With
    `live_banker`, a banker makes the dealer's hand if `dealer_hits` would not.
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

    route = _route_to(game, hand, upcards, rng)
    plan = _Plan(game, case, rng)
    plan.add_dealer(dealer_cards)
    if "live_banker" in case or (live_banker and dealer and _needs_a_banker(game, dealer, case)):
        plan.add_banker(len(dealer_cards))
    plan.add_deal(route, filler.hand([]).cards if game.referee.deal.hands == 2 else ())
    plan.add_moves(route)
    return plan.play()


def _needs_a_banker(game: Variant, dealer: Hand, case: Case) -> bool:
    if "dealer_may" not in game.hooks.declared:
        return False
    must_end_there = "dealer_tier" in case or "side_bet" in case
    with contextlib.suppress(PluginError):
        if must_end_there and game.referee.dealer_draws(game.hand(dealer)):
            return True
    return not may_be_drawn(game, dealer)


def _route_to(game: Variant, hand: Hand, upcards: Upcards, rng: random.Random) -> Route:
    """A route that is open, or else one that may go part of the way."""
    # The first of split hands keeps the player's stake; only a later one can carry the house's.
    is_second = hand.split_from is not None and (
        hand.stake < hand.bet or rng.random() > _CHANCE_OF_FIRST
    )
    # A dealer who is still being dealt to may not show all the up-cards yet.
    shown = [upcards] if len(upcards) == game.referee.upcard_count else None
    for against in (shown, None):
        if route := RouteFinder(game, against, rng, is_second=is_second).route_to(hand):
            return route
    return Route(hand.cards)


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
        and Counter(hand.taken) >= Counter(wanted.taken)
        and hand.switched >= wanted.switched
        and (hand.split_from is None) == (wanted.split_from is None)
        for hand in hands
    )


def may_be_drawn(game: Variant, hand: Hand) -> bool:
    """Whether the rules let a hand draw all its cards. It is far cheaper than trying to deal it."""
    referee = game.referee
    if hand.is_dealer:
        sizes = range(referee.deal.dealer_cards, hand.size)
        try:
            return all(referee.dealer_draws(hand.with_cards(hand.cards[:size])) for size in sizes)
        except PluginError:  # A round will show the failure.
            return True
    rng = random.Random(0)
    upcards = list(possible_upcards(game))
    upcards = rng.sample(upcards, min(len(upcards), _MOST_UPCARDS))
    return RouteFinder(game, upcards, rng).route_to(hand) is not None


class _Filler:
    """Chooses the cards that a case leaves open."""

    def __init__(self, game: Variant, rng: random.Random) -> None:
        self._game = game
        self._referee = game.referee
        self._cards = distinct_cards(game)
        self._rng = rng
        rng.shuffle(self._cards)

    def _filled(
        self,
        start: Hand,
        first_cards: Sequence[Card],
        fits: Callable[[Hand], object],
        tries: int = _MOST_FILLINGS,
    ) -> tuple[Card, ...] | None:
        """Cards that begin with `first_cards` and make a hand that fits. The dealer gets two."""
        size = 2 if start.is_dealer else self._referee.deal.seat_cards
        missing = size - len(first_cards)
        endings: Iterable[Sequence[Card]] = itertools.product(self._cards, repeat=missing)
        if missing > 2:  # In order, the tries would all begin alike, and might all be bust.
            endings = (self._rng.choices(self._cards, k=missing) for _ in itertools.count())
        for ending in itertools.islice(endings, tries):
            cards = (*first_cards, *ending)
            with contextlib.suppress(PluginError):
                if fits(functools.reduce(Hand.with_card, cards, start)):
                    return cards
        return None

    def hand(self, first_cards: Sequence[Card]) -> Hand:
        """An opening hand that is plain points. It is scored as usual, which cannot fail."""
        cards = self._filled(self._game.new_hand, first_cards, self._is_points)
        return Hand(cards or first_cards)

    def _is_points(self, hand: Hand) -> bool:
        return self._referee.tier(hand) is Tier.POINTS

    def dealer(self, upcards: Upcards, natural: bool) -> tuple[Card, ...]:
        """The dealer's first cards. Unless a natural is wanted, they are best if they stand."""
        referee = self._referee
        start = self._game.new_dealer
        if natural:
            found = self._filled(start, upcards, lambda hand: referee.tier(hand) is Tier.NATURAL)
            return found or upcards

        def stands(hand: Hand) -> bool:
            return self._is_points(hand) and not referee.dealer_draws(hand)

        found = self._filled(start, upcards, stands, _MOST_DEALER_PAIRS)
        return found or self._filled(start, upcards, self._is_points) or upcards


class _Plan:
    """The cards and the moves of each hand, in the order that it should get and make them."""

    def __init__(self, game: Variant, case: Case, rng: random.Random) -> None:
        self._game = game
        self._case = case
        self._terms = USUAL_TERMS
        self._bankers_size = 0
        self._side_bets = ({case["side_bet"]: 1},) if "side_bet" in case else ()
        self._spare = rng.sample(game.cards, len(game.cards))
        self._cards: dict[Owner, list[Card]] = defaultdict(list)
        self._moves: dict[Owner, list[Move]] = defaultdict(list)

    def add_dealer(self, cards: Sequence[Card]) -> None:
        self._cards[None] = self._take(cards)

    def add_banker(self, size: int) -> None:
        """A live banker, who hits up to so many cards."""
        self._terms = Terms(live_banker=True)
        self._bankers_size = size

    def add_deal(self, route: Route, other_hand: Sequence[Card]) -> None:
        """The deal and any switch. `other_hand` is the seat's second, if it is dealt two."""
        own = self._cards[0] = self._take(route.dealt)
        other = self._cards[1] = self._take(other_hand)
        if route.switches and own and other:
            own[-1], other[-1] = other[-1], own[-1]
            self._moves[0].append(Move(Action.SWITCH))

    def add_moves(self, route: Route) -> None:
        """The route's steps, and then the case's own action."""
        index = 0
        for step in route.steps:
            if step.move.action is Action.SPLIT:
                assert route.partner
                splits = max(2, self._case.get("hand_count", 2)) - 1
                for _ in range(splits - 1):
                    self._add_a_split_to_a_pair(route.partner)
                self._add(0, Step(step.move))
                # Each further split of the first hand moves the second one along.
                index = splits if route.is_second else 0
                self._cards[index] += self._take(step.cards)
            else:
                self._add(index, step)
        if "action" in self._case and "live_banker" not in self._case:
            self._add(index, Step(Move(self._case["action"])))

    def _add_a_split_to_a_pair(self, partner: Card) -> None:
        """Split the first hand, and make it a pair again."""
        self._add(0, Step(Move(Action.SPLIT), (partner,)))
        if self._game.referee.deal.seat_cards == 1:
            self._add(0, Step(Move(Action.HIT)))

    def _add(self, index: int, step: Step) -> None:
        self._moves[index].append(step.move)
        self._cards[index] += self._take(step.cards)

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

    def play(self) -> PlayedRound:
        queues = self._cards
        fixed: list[Card] = []
        while True:
            waiting = itertools.chain.from_iterable(queues.values())
            shoe = Shoe((*fixed, *self._spare, *waiting), key=_SHOE_KEY)
            played = play_round(
                self._game, shoe, (1,), self._chooser(), self._side_bets, self._terms
            )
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

    def _chooser(self) -> ActionChooser:
        """Each hand makes its next move as soon as that is legal, and otherwise plays passively."""
        left = {owner: list(moves) for owner, moves in self._moves.items()}

        def choose(round: Round) -> Move:
            if round.seat == "banker":
                return Move(Action.HIT if round.dealer.size < self._bankers_size else Action.STAND)
            (hands,) = round.hands
            index = next((at for at, hand in enumerate(hands) if hand is round.hand), None)
            moves = left.get(index)
            if moves and moves[0].action in round.legal_actions:
                return moves.pop(0)
            return Move(passive_action(round))

        return choose
