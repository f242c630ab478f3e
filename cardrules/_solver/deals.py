"""The deal: every way that a seat's cards can come, and what its steps are worth.

A *hand as dealt* is a sequence of tokens, numbered as in a table with an axis for each card. The
arrays here are by up-card index, first hand and second hand. With one hand a seat, the last axis
has length 1.

The steps are valued from the last to the first. Equal play follows any raise, so a raise only
scales the value of what comes after it, and is worth making where that is positive on average over
the cards not yet seen.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import HIT, Tokens
from ..deal import Peek, Raise, Switch
from ..errors import UnsolvableError
from .kernels import EQUAL
from .model import Model
from .policy import PairChoices, Policy, Raises

MAX_DEALS = 12_000_000


class Deals:
    """Every deal to one seat, in one model.

    `nodes[size][hand]` is the node of a hand's first cards, or 0 if the shoe cannot deal them.
    """

    def __init__(self, model: Model) -> None:
        tables = model.tables
        players = tables.players
        self.tables = tables
        self.deal = deal = tables.game.referee.deal
        self._token_of = players.summaries.tokens
        self.tokens = list(dict.fromkeys(self._token_of))
        count = len(self.tokens) ** deal.seat_cards
        if len(model.chance) * count**deal.hands > MAX_DEALS:
            raise UnsolvableError(
                f"The deal can fall in over {MAX_DEALS:,} ways that the rules tell apart, the "
                "solver's limit. Deal fewer cards or hands to a seat."
            )
        self.sequences = np.array(list(itertools.product(self.tokens, repeat=deal.seat_cards)))
        """By hand, its tokens."""

        examples = list(map(self._token_of.index, self.tokens))
        nodes = np.zeros(1, np.intp)
        self.nodes = [nodes.repeat(count)]
        for size in range(deal.seat_cards):
            is_possible = (nodes > 0) | (size == 0)
            after = players.after(nodes, HIT)[:, examples]
            nodes = (np.maximum(after, 0) * is_possible[:, None]).ravel()
            self.nodes.append(nodes.repeat(count // len(nodes)))

        cards = self.sequences
        if deal.hands == 2:
            cards = np.hstack([cards.repeat(count, axis=0), np.tile(cards, (count, 1))])
        chances = model.chance[:, None] * model.chances_of(cards)
        self.chances = chances.reshape(len(chances), count, -1)

    def number(self, classes: list[int]) -> int:
        """The number of a hand of these classes, or of the first that begins with them."""
        places = [self.tokens.index(self._token_of[card]) for card in classes]
        places += [0] * (self.deal.seat_cards - len(places))
        return int(np.ravel_multi_index(places, [len(self.tokens)] * len(places)))

    def hands(self, *, switched: bool) -> list[Array]:
        """The number of each of the seat's hands, by those of the two as dealt."""
        first = np.arange(len(self.sequences))[:, None]
        if self.deal.hands == 1:
            return [first]
        second = first.T
        if not switched:
            return [first, second]
        gain = second % len(self.tokens) - first % len(self.tokens)
        return [first + gain, second - gain]

    def held(self) -> tuple[list[Tokens], Array]:
        """The sets of cards that a hand can be dealt, and by hand, which of them it has."""
        sets: Numbering[Tokens] = Numbering()
        which = [sets.number(tuple(sorted(cards))) for cards in self.sequences.tolist()]
        return list(sets), np.array(which)

    def mean_at(self, place: int, values: Array) -> Array:
        """The average of some values, over the deals that look alike at one step."""
        shown = self.tables.shown.tokens
        upcards = self.tables.game.referee.upcards_at(place)
        seen: Numbering[Tokens] = Numbering()
        up = np.array([seen.number(tokens[:upcards]) for tokens in shown])
        unseen = len(self.tokens) ** (self.deal.seat_cards - self.deal.seat_cards_at(place))
        _, firsts, seconds = self.chances.shape
        first = np.arange(firsts) // unseen
        second = np.arange(seconds) // unseen
        group = (up[:, None, None] * firsts + first[:, None]) * seconds + second
        totals = np.bincount(group.ravel(), (self.chances * values).ravel())
        chances = np.bincount(group.ravel(), self.chances.ravel())
        mean: Array = (totals / np.where(chances > 0, chances, np.inf))[group]
        return mean

    def raised(self, place: int, raises: Raises) -> Array:
        """What a policy adds at the raise in one place, going by the first hand."""
        nodes = self.nodes[self.deal.seat_cards_at(place)]
        added = np.zeros((len(self.chances), self.tables.players.openings.max() + 1))
        for (up, node), amount in raises.items():
            added[up, node] = amount
        by_hand: Array = added[:, nodes, None]
        return by_hand


class HandValues(NamedTuple):
    """What one of a seat's hands is worth. Each array can be broadcast to the deals."""

    playing: Array
    """In the rounds that the peek does not end."""
    peeked: Array
    insuring: Array
    leaving: Array
    """The net of an early surrender."""
    leaves: Array
    """Whether it surrenders early."""


class Offer(NamedTuple):
    """The values of a raise, insurance or a switch, in the bets that the seat has up by then."""

    declined: Array
    taken: Array


_Choices = dict[int, Array]
"""By a step's place in the deal: what a raise adds, or whether the seat insures or switches."""


class DealValues:
    """What a round is worth, given its hands' values without and with a switch.

    With no policy, it makes the best choice at each step. `offers[place, switched]` has the values
    of the step in that place of the deal, and `choices[place]` what was chosen there.
    """

    def __init__(
        self, deals: Deals, hands: dict[bool, list[HandValues]], policy: Policy | None
    ) -> None:
        self._deals = deals
        self._hands = hands
        self._given = None if policy is None else _choices_of(policy, deals)
        self.offers: dict[tuple[int, bool], Offer] = {}
        everyone = [np.ones((1, 1, 1), bool)] * deals.deal.hands
        values, self.choices = self._from(0, everyone, switched=False)
        # Negating would give -0.0.
        self.house_edge = 0 - float((deals.chances * values).sum()) / deals.deal.hands

    def _from(self, place: int, in_play: list[Array], *, switched: bool) -> tuple[Array, _Choices]:
        """The value of the steps from one on, and of the play after them, with the choices."""
        steps = self._deals.deal.steps
        hands = self._hands[switched]
        if place == len(steps):
            return _sum(map(np.multiply, in_play, [hand.playing for hand in hands])), {}

        step = steps[place]
        if isinstance(step, Peek):
            in_play = [~hand.leaves for hand in hands]
        rest, choices = self._from(place + 1, in_play, switched=switched)
        match step:
            case Raise(most):
                mean = self._deals.mean_at(place, rest)
                self.offers[place, switched] = Offer(mean, mean * float(1 + most))
                added = self._choice(place, (mean > EQUAL) * float(most))
                return rest * (1 + added), choices | {place: added}
            case Peek():
                insuring = _sum(hand.insuring * ~hand.leaves for hand in hands)
                self.offers[place, switched] = Offer(np.zeros_like(insuring), insuring)
                insures = self._choice(place, insuring > EQUAL)
                ended = _sum(np.where(hand.leaves, hand.leaving, hand.peeked) for hand in hands)
                return rest + ended + insures * insuring, choices | {place: insures}
            case Switch():
                other, other_choices = self._from(place + 1, in_play, switched=True)
                offer = Offer(*[self._deals.mean_at(place, each) for each in (rest, other)])
                self.offers[place, switched] = offer
                switches = self._choice(place, offer.taken > offer.declined + EQUAL)
                choices = {at: np.where(switches, other_choices[at], choices[at]) for at in choices}
                return np.where(switches, other, rest), choices | {place: switches}
        return rest, choices

    def _choice(self, place: int, best: Array) -> Array:
        return best if self._given is None else self._given[place]

    def stakes_at(self, place: int) -> Array:
        """By deal, its chance times the bet at one step: the opening bet of 1, and any raises."""
        stakes: Array = self._deals.chances
        for raise_place in self._deals.deal.raises:
            if raise_place < place:
                stakes = stakes * (1 + self.choices[raise_place])
        return stakes

    def values_at(self, place: int) -> Offer:
        """The values of one step, for the hands as they are then, switched or not."""
        kept = self.offers[place, False]
        if (place, True) not in self.offers:
            return kept
        switched = self.offers[place, True]
        switches = self.choices[self._deals.deal.switch or 0]
        return Offer(
            np.where(switches, switched.declined, kept.declined),
            np.where(switches, switched.taken, kept.taken),
        )

    def pair_choices(self) -> PairChoices:
        deal = self._deals.deal
        whole = {
            at: np.broadcast_to(each, self._deals.chances.shape)
            for at, each in self.choices.items()
        }
        insures = whole[deal.peek]
        switches = np.zeros_like(insures) if deal.switch is None else whole[deal.switch]
        return PairChoices(switches, insures, tuple(map(whole.__getitem__, deal.raises)))

    def raises(self) -> tuple[Raises, ...]:
        """Best play's, for one hand a seat."""
        deals = self._deals
        found: list[Raises] = []
        for place, most in deals.deal.raises.items():
            nodes = deals.nodes[deals.deal.seat_cards_at(place)]
            ups, hands = np.nonzero(self.choices[place][:, :, 0])
            found.append(dict.fromkeys(zip(ups.tolist(), nodes[hands].tolist(), strict=True), most))
        return tuple(found)


def _sum(of_each_hand: Iterable[Array]) -> Array:
    return functools.reduce(np.add, of_each_hand)


def _choices_of(policy: Policy, deals: Deals) -> _Choices:
    deal = deals.deal
    pairs = policy.pairs
    if pairs is None:
        insures = policy.insures[:, deals.nodes[-1], None]
        raises = tuple(map(deals.raised, deal.raises, policy.raises))
        pairs = PairChoices(np.zeros((1, 1, 1), bool), insures, raises)
    choices = dict(zip(deal.raises, pairs.raises, strict=True)) | {deal.peek: pairs.insures}
    return choices if deal.switch is None else choices | {deal.switch: pairs.switches}
