"""`solve`, and all that it can tell of a game."""

import functools
import os
from collections import Counter

import attrs
import numpy as np

from ..cards import Card, Cards, card_patterns, format_cards, parse_cards, take_cards
from ..errors import InputError, quote
from ..hands import Hand
from ..hooks import Action, Tier, Upcards
from ..play.view import View
from ..variant import Variant, require_variant
from .charts.basic_strategy import best_chart, chart_policy
from .charts.chart import Chart
from .charts.csv_format import read_chart
from .jit import Array
from .solver.evaluation import Valuation
from .solver.kernels import dealer_chances
from .solver.model import Model
from .solver.splits import split_values
from .tables.build import Tables, tabulate
from .tables.compositions import shapes
from .tables.player_graph import ACTIONS, SPLIT, actions_in

_OTHER_RULES = "The view is of other rules than were solved: its actions differ."


@attrs.frozen
class Hint:
    """The chart's `action`, the `best` one for these very cards, and each legal action's value."""

    action: Action
    best: Action
    values: dict[Action, float]


def solve(
    game: Variant, *, dealt: Cards | None = None, remaining: Cards | None = None
) -> "Solution":
    """Solve a game exactly: for a fresh shoe, one with some cards `dealt`, or just `remaining`."""
    cards = require_variant(game).cards
    if dealt is not None and remaining is not None:
        raise InputError("Give the cards that are dealt or those that are remaining, not both.")
    tables = tabulate(game, lambda tables: tables)
    if dealt is not None:
        cards = take_cards(_named_enough(dealt, tables), cards)[1]
    elif remaining is not None:
        cards = take_cards(_named_enough(remaining, tables), cards)[0]
    return Solution(tables, cards)


def _named_enough(cards: Cards, tables: Tables, suits_count: bool = True) -> list[str]:
    """Cards as text, with no suit left to a guess where a rule reads it. Any ten-value is a T."""
    kind_of, named = tables.holdings.kind_of, list[str]()
    tens = [card.rank for card in kind_of if card.value == 10]
    for rank, suit in card_patterns(cards):
        if not suit and rank == "T" and rank not in tens and tens:
            rank = tens[len(named) % len(tens)]
        if suits_count and not suit and len({k for c, k in kind_of.items() if c.rank == rank}) > 1:
            raise InputError(f"These rules read the suit of each {rank}, so give it, as {rank}S.")
        named.append(rank + (suit or ""))
    return named


class Solution:
    """Exact figures for one seat. Edges and values are in opening bets, and nobody insures."""

    def __init__(self, tables: Tables, cards: tuple[Card, ...]) -> None:
        self.game = tables.game
        self.tables, self._cards = tables, cards
        self._model = Model(tables, cards)
        self._best = Valuation(self._model)
        self.house_edge = self._best.house_edge
        """What the house keeps of the opening bet under best play."""

    @functools.cached_property
    def chart(self) -> Chart:
        """Basic strategy, which is always that of the fresh shoe."""
        fresh = len(self._cards) == len(self.game.cards)
        return best_chart(self._best if fresh else Valuation(Model(self.tables, self.game.cards)))

    @functools.cached_property
    def basic_house_edge(self) -> float:
        """The house edge under the basic chart."""
        return self.edge_of(self.chart)

    def edge_of(self, chart: Chart | str | os.PathLike[str]) -> float:
        """The house edge under any chart, or the one in a CSV file."""
        chart = chart if isinstance(chart, Chart) else read_chart(chart)
        return Valuation(self._model, chart_policy(chart, self.tables)).house_edge

    @functools.cached_property
    def insurance_edge(self) -> float | None:
        """What the house keeps of money staked on insurance, or None if it is never offered."""
        staked = net = 0.0
        for up, opening in enumerate(self.tables.openings):
            if opening.insurance:
                staked += self._model.chance[up] * float(opening.insurance.stake)
                net += self._model.chance[up] * self._insurance_value(up, Hand())
        return -float(net / staked) if staked else None

    @property
    def upcards(self) -> list[Upcards]:
        """Up-cards that can be dealt, one example for each set of values."""
        tables = self.tables
        starts = zip(tables.shown.starts, self._model.chance, strict=True)
        return [
            tables.holdings.cards_of_values(s) for s, p in starts if p and s == tuple(sorted(s))
        ]

    def dealer_outcomes(self, upcards: Cards = ()) -> dict[str, float]:
        """The chance of each way that the dealer's hand ends, with only the up-cards gone."""
        up, dealers = self._start(parse_cards(upcards), Hand()), self.tables.dealers
        totals = shapes().total[dealers.hands.shape]
        others = (Tier.TRICK, Tier.NATURAL, Tier.BUST)
        label = np.select([dealers.tier == tier for tier in others], [22, 23, 24], totals)
        names = [*map(str, range(22)), *map(self.game.tier_name, others)]
        chances = self._dealer_chances(np.where(dealers.draws, -1, label), up, Hand())
        used = np.unique(label[~dealers.draws]).tolist()
        return {names[each]: float(chances[each]) for each in used}

    def values(
        self, hand: Hand | Cards, upcards: Cards = (), hand_count: int | None = None
    ) -> dict[Action, float]:
        """Each legal action's value, with best play after it, once the peek has found nothing.

        A split hand is valued as if no other card were gone, as one of `hand_count` (or 2) hands.
        """
        if not isinstance(hand, Hand):
            named = _named_enough(hand, self.tables, suits_count=False)
            node = self.tables.players.find(Hand(named), 1)
            close_up = node is not None and self.tables.players.hands.holding[node] >= shapes().live
            hand = Hand(_named_enough(named, self.tables, close_up))
        up = self._start(parse_cards(upcards), hand)
        node = self._node(hand, hand_count or (2 if hand.split_from else 1))
        alive = self._model.alive[up, node]
        if alive < 1e-12:
            raise InputError("The dealer has a natural for certain, so the hand is never played.")
        legal = actions_in(int(self.tables.players.legal[up, node]))
        worth = [*self._best.action_values(up)[node], 0.0]
        if Action.SPLIT in legal:
            worth[SPLIT] = split_values(self._model, self._best.policy, [node])[node][up]
        return {action: float(worth[ACTIONS.index(action)] / alive) for action in sorted(legal)}

    def hint(self, view: View) -> Hint:
        """Advice for the hand that is to act, from its own cards and the up-cards."""
        if not isinstance(view, View):
            raise InputError(f"A hint takes a player's view, round.view(), not {quote(view)}.")
        hand = view.hand
        if hand is None or view.seat is None:
            raise InputError("The round is over, so there is nothing to advise on.")
        if view.game != self.game.name:
            raise InputError(f"The view is of {view.game}, but {self.game.name} was solved.")
        up = self._start(view.upcards, hand)
        if Action.INSURE in view.legal_actions:
            values = {Action.DECLINE: 0.0, Action.INSURE: self._insurance_value(up, hand)}
        elif Action.DECLINE in view.legal_actions:
            node = self._node(hand, 1)
            if not self.tables.players.early[up, node]:
                raise InputError(_OTHER_RULES)
            values = {
                Action.DECLINE: float(
                    self._best.staying[up, node - self.tables.players.openings[0]]
                ),
                Action.SURRENDER: float(self._model.graph.surrender_net[node]),
            }
        else:
            values = self.values(hand, view.upcards, len(view.seats[view.seat].hands))
        if tuple(values) != view.legal_actions:
            raise InputError(_OTHER_RULES)
        action = self.chart.action(hand, view.upcards, view.legal_actions)
        return Hint(action, max(values, key=values.__getitem__), values)

    def _start(self, upcards: Upcards, hand: Hand) -> int:
        shown = self.tables.shown
        if len(upcards) != len(shown.starts[0]):
            raise InputError(
                f"In {self.game.name} the dealer shows {len(shown.starts[0])} of the first two "
                f"cards, but {len(upcards)} up-cards (--up) were given."
            )
        seen = (*hand.cards, *upcards)
        for value, count in Counter(card.value for card in seen).items():
            if count > self._model.values[value - 1]:
                raise InputError(f"The shoe is too short of cards to deal {format_cards(seen)}.")
        return shown.start_of[tuple(card.value for card in upcards)]

    def _node(self, hand: Hand, hand_count: int) -> int:
        node = self.tables.players.find(hand, hand_count)
        if hand.bust or hand.size < 2:
            raise InputError(f"{hand} {'is bust' if hand.bust else 'needs a second card'}.")
        if node is None:
            raise InputError(f"{self.game.name} never gives a player {hand} to play.")
        return node

    def _insurance_value(self, up: int, hand: Hand) -> float:
        terms = self.tables.openings[up].insurance
        assert terms
        chance = self._dealer_chances(self.tables.dealers.has_natural - 1, up, hand)[0]
        return float(chance * float(terms.net(True)) + (1 - chance) * float(terms.net(False)))

    def _dealer_chances(self, labels: Array, up: int, hand: Hand) -> Array:
        steps, bounds = self.tables.dealers.program(labels.astype(np.int64).reshape(-1, 1))
        shoe = self._model.shoes[up] - np.bincount(hand.values, minlength=11)[1:]
        chances: Array = dealer_chances(steps[bounds[up] : bounds[up + 1]], shoe[None], 25)[0]
        return chances

    def __repr__(self) -> str:
        return f"<Solution of {self.game.name}: house edge {self.house_edge:.6%}>"
