"""`solve`, and all that it can tell of a game."""

import functools
import itertools
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from .. import _html as html
from .._cards import JOKER_RANK, Card, Cards, format_cards, parse_cards
from .._hands import Hand
from .._hooks import Action, Tier, Upcards
from .._house_actions import Choice
from .._numeric.garbage import collector_paused
from .._numeric.jit import Array
from .._provenance import flat_record, provenance
from .._solver import DealerChances, Evaluation, Model
from .._strategy.charts.basic_strategy import BestChart, basic_strategy
from .._strategy.charts.chart import Chart
from .._strategy.move import TAKE_AMOUNTS
from .._strategy.offers import offer_at
from .._strategy.reading import GivenStrategy, chart_or_function
from .._tables import DOUBLE, DOUBLE_LEAST, SPLIT, Tables, moves_in, tabulate
from .._variant import Variant, working_copy
from ..errors import InputError, UnsolvableError, quote
from ..play._view import View
from ._counting import Count
from ._given_cards import CardCounts, GivenShoe, named_enough, read_shoe
from ._hints import Hint, best_of, offer_values
from ._index_plays import FoundIndices, find_indices
from ._removal import EffectsOfRemoval, effects_on_game
from ._side_bets.prices import SideBetPrices
from ._tags import GivenTags


@collector_paused()
def solve(
    game: Variant, *, dealt: CardCounts | None = None, remaining: CardCounts | None = None
) -> "Solution":
    """Solve a game exactly: for a fresh shoe, one with some cards `dealt`, or just `remaining`.

    It gives a :class:`Solution`, or raises :class:`UnsolvableError`. For cut cards, counting and
    risk, see :func:`simulate`.

    :param game: the variant.
    :param dealt: the cards that have left the shoe: as cards, or as how many of each card, rank or
        value, such as {"5": 24} or "5:24".
    :param remaining: the cards that are left, in the same forms. Give this or `dealt`, not both.

    >>> from cardrules import load
    >>> solve(load("blackjack"))
    <Solution of blackjack: house edge 0.402870%>
    >>> solve(load("blackjack"), dealt={"5": 24}).house_edge < 0
    True
    """
    game = working_copy(game)
    if dealt is not None and remaining is not None:
        raise InputError("Give the cards that are dealt or those that are remaining, not both.")
    tables = tabulate(game, lambda tables: tables)
    return Solution(tables, read_shoe(game, tables.classes, dealt, remaining))


def _solve_shoe(game: Variant, shoe: GivenShoe) -> "Solution":
    return Solution(tabulate(game, lambda tables: tables), shoe)


class Solution:
    """Exact figures for one seat. Edges and values are in opening bets.

    :func:`solve` gives one. A notebook shows its edges, its side bets' and its chart. It can be
    pickled, and is solved again when it is loaded.

    :param tables: the game's rules as arrays.
    :param shoe: the cards to solve for.

    >>> from cardrules import load
    >>> solution = solve(load("blackjack"))
    >>> print(f"{solution.basic_house_edge:.4%}", solution.dealer_outcomes("6")["bust"])
    0.4059% 0.422...
    """

    def __init__(self, tables: Tables, shoe: GivenShoe) -> None:
        self.game = tables.game
        """The variant that was solved."""
        self.tables = tables
        """The rules as arrays, which :func:`simulate` can use again."""
        self.cards = shoe.cards
        """The shoe that was solved."""
        self._shoe = shoe
        self._is_fresh = len(self.cards) == len(self.game.cards)
        self._model = self._model_on(tables)
        self._best = Evaluation(self._model)
        self.house_edge = self._best.house_edge
        """What the house keeps of the opening bet under best play."""
        self.side_bets = SideBetPrices(tables, shoe)
        """Each side bet's price by name, worked out when it is first looked up."""
        self._effects: dict[str | None, EffectsOfRemoval] = {}

    def _model_on(self, tables: Tables) -> Model:
        return Model(tables, None if self._is_fresh else tables.classes.count(Counter(self.cards)))

    @functools.cached_property
    def _basic(self) -> BestChart:
        return basic_strategy(self._best if self._is_fresh else Evaluation(Model(self.tables)))

    @property
    def chart(self) -> Chart:
        """Basic strategy, which is always that of the fresh shoe."""
        return self._basic.chart

    @functools.cached_property
    def basic_house_edge(self) -> float:
        """The house edge under the basic chart."""
        evaluation = self._basic.evaluation
        if not self._is_fresh:
            evaluation = Evaluation(self._model, evaluation.policy, like=self._best)
        return evaluation.house_edge

    def edge_of(self, strategy: GivenStrategy) -> float:
        """The house edge under a strategy of your own.

        :param strategy: a :class:`Chart`, its CSV file, or a function of the hand and the up-cards,
            as :func:`simulate` takes.
        :type strategy: Chart | str | os.PathLike | collections.abc.Callable
        """
        chosen = chart_or_function(strategy, self.game)
        if chosen.code is None:
            return Evaluation(self._model, chosen.policy(self.tables), like=self._best).house_edge
        tables, policy = tabulate(self.game, lambda tables: (tables, chosen.policy(tables)))
        return Evaluation(self._model_on(tables), policy).house_edge

    @property
    def insurance_edge(self) -> float | None:
        """What the house keeps of money staked on insurance, if every hand takes it.

        It is None if insurance is never offered.
        """
        return self._best.insurance_edge()

    def effects_of_removal(self, side_bet: str | None = None) -> EffectsOfRemoval:
        """What taking one card out of this shoe does to the game, or to one of its side bets.

        In the game, best play is chosen afresh for each card.

        :param side_bet: a side bet's name, or None for the game.
        """
        if side_bet not in self._effects:
            if side_bet is None:
                by_card = effects_on_game(self._best, self.cards)
            else:
                by_card = self._side_effects(side_bet)
            self._effects[side_bet] = EffectsOfRemoval(self.game, by_card)
        return self._effects[side_bet]

    def _side_effects(self, name: str) -> dict[Card, float]:
        house_edge = self.side_bets[name].house_edge
        copies = Counter(self.cards)
        return {
            card: house_edge - self.side_bets.for_shoe(name, copies - Counter([card])).house_edge
            for card in sorted(copies)
        }

    def indices(self, count: Count | GivenTags = "hi-lo") -> FoundIndices:
        """The index plays for a count, ranked by what they gain with its ramp.

        Like the chart, they are those of the whole game, whichever shoe was solved.

        :param count: a :class:`Count`, or its tags, such as "hi-lo".
        """
        count = count if isinstance(count, Count) else Count(count)
        return find_indices(self.tables, self.chart, count)

    def to_record(self) -> dict[str, Any]:
        """The game, its options and its main figures, as one flat row for a DataFrame."""
        figures = {
            "cards": len(self.cards),
            "house_edge": self.house_edge,
            "basic_house_edge": self.basic_house_edge,
            "insurance_edge": self.insurance_edge,
        }
        for name, price in self.side_bets.items():
            figures[f"{name}.house_edge"] = price.house_edge
            figures[f"{name}.hit_rate"] = price.hit_rate
            figures[f"{name}.standard_deviation"] = price.standard_deviation
        return flat_record(provenance(self.game, strategy="best"), **figures)

    @property
    def upcards(self) -> list[Upcards]:
        """Up-cards that can be dealt, one example for each set of values."""
        examples: dict[tuple[tuple[bool, int, bool], ...], Upcards] = {}
        for up in np.flatnonzero(self._model.chance).tolist():
            cards = tuple(sorted(self.tables.shown.cards(up), key=_upcard_order))
            examples.setdefault(tuple(map(_upcard_order, cards)), cards)
        return [examples[values] for values in sorted(examples)]

    def dealer_outcomes(self, upcards: Cards = ()) -> dict[str, float]:
        """The chance of each way that the dealer's hand ends, before any peek.

        Only the up-cards are taken to have left the shoe.

        :param upcards: the dealer's face-up cards, such as "T".
        """
        up = self._up(upcards, Hand())
        names, outcomes = self._outcomes
        chances = outcomes.of(up, self._model.shoes[[up]])[0]
        return dict(zip(names, chances.tolist(), strict=True))

    @functools.cached_property
    def _outcomes(self) -> tuple[list[str], DealerChances]:
        dealers = self.tables.dealers
        tiers = (Tier.TRICK, Tier.NATURAL, Tier.BUST)
        above = self.game.scoring.target + 1
        codes = np.select(
            [dealers.tier == tier for tier in tiers], above + np.arange(3), dealers.hands.total
        )
        used = np.flatnonzero(np.bincount(codes[~dealers.draws]))
        names = [*map(str, range(above)), *map(self.game.tier_name, tiers)]
        labels = np.where(dealers.draws, -1, np.searchsorted(used, codes))
        return [names[code] for code in used], self._model.dealer_chances(labels, len(used))

    def values(
        self, hand: Hand | Cards, upcards: Cards = (), hand_count: int | None = None
    ) -> dict[Choice, float]:
        """Each legal action's value, with best play after it, once the peek has found nothing.

        A split hand, or one of a seat's two, is valued as if no other card were gone. Insurance is
        no part of a value. A house action's value is under its name.

        :param hand: its cards, such as "T 6". For a hand that has done anything but hit, give a
            :class:`Hand`, such as `Hand("8 3", split_from=8)`.
        :param upcards: the dealer's face-up cards, such as "T".
        :param hand_count: how many hands have come from the one that was dealt. By default 1, or
            2 for a split hand.
        """
        return self._by_action(self._move_values(self._read_hand(hand), upcards, hand_count))

    def _by_action(self, by_move: dict[int, float]) -> dict[Choice, float]:
        """Each action's value, as a round lists them. A double has its better size's."""
        best: dict[Choice, float] = {}
        for move, value in by_move.items():
            action = self.tables.players.actions[move]
            best[action] = max(value, best.get(action, value))
        return dict(sorted(best.items()))

    def _read_hand(self, hand: Hand | Cards) -> Hand:
        if isinstance(hand, Hand):
            return self.game.hand(hand)
        classes = self.tables.classes
        named = named_enough(hand, classes, suits_count=False)
        summaries = self.tables.players.summaries
        row = summaries.find(parse_cards(named))
        suits_count = row >= 0 and summaries.follows_suits(row)
        return self.game.hand(named_enough(named, classes, suits_count=suits_count))

    def _move_values(self, hand: Hand, upcards: Cards, hand_count: int | None) -> dict[int, float]:
        up = self._up(upcards, hand)
        node = self._node(hand, hand_count or (2 if hand.split_from else 1))
        alive = self._best.alive[up, node]
        if alive < 1e-12:
            raise InputError("The dealer has a natural for certain, so the hand is never played.")
        moves = moves_in(self.tables.players.legal[up, node])
        values = {move: self._best.values[up, node, move] for move in moves}
        if SPLIT in values:
            values[SPLIT] = self._best.split_value(up, node)
        return {move: float(value / alive) for move, value in values.items()}

    def hint(self, view: View) -> Hint:
        """Advice for the hand that is to act, from its own cards and the up-cards.

        A raise, insurance and a switch are for the whole seat, and go by all of its cards. A
        seat that is short of money is advised only on what it can pay for.

        :param view: the player's :class:`View`, from :meth:`Round.view`. One of other options or
            plugins is refused, and so is one at a live banker's turn.
        """
        hand, seat = self._to_act(view)
        hands = view.seats[seat].hands
        legal = view.legal_actions
        by_amount: dict[Fraction, float] = {}
        is_charted = True
        if Action.DECLINE in legal:
            self._require_in_shoe([*view.upcards, *itertools.chain(*hands)])
            offer = offer_at(self.game, legal, hand, view.upcards, view.deal_step)
            values = offer_values(self._best, offer, view)
            if Action.RAISE in legal:
                by_amount = {view.amounts[Action.RAISE][1]: values[Action.RAISE]}
        else:
            hand_count = view.hand_count
            is_charted = self.tables.players.find(hand, hand_count) is not None
            solution = self if is_charted else self._with_hand(hand, hand_count)
            by_move = solution._move_values(hand, view.upcards, hand_count)
            # A chart need not have a row for the total of a pair that could always be split.
            is_charted &= SPLIT not in by_move or Action.SPLIT in legal
            values = {a: value for a, value in self._by_action(by_move).items() if a in legal}
            if Action.DOUBLE in legal:
                by_amount = self._double_values(view, by_move)
                values[Action.DOUBLE] = max(by_amount.values())

        if is_charted:
            move = self.chart.move(
                hand, view.upcards, legal, self.game, deal_step=view.deal_step, other=hands[-1]
            )
            action = move.action
            amount = None
            if action in TAKE_AMOUNTS:
                amount = min(by_amount) if move.least else max(by_amount)
        else:
            action = best_of(values)
            amount = best_of(by_amount) if action in TAKE_AMOUNTS else None
        best = best_of(values, preferred=action)
        best_amount = best_of(by_amount, preferred=amount) if best in TAKE_AMOUNTS else None
        return Hint(action, best, values, amount, best_amount, by_amount)

    def _double_values(self, view: View, by_move: dict[int, float]) -> dict[Fraction, float]:
        """The values of the most and the least that a double may add, if the seat can pay that."""
        hand, seat = self._to_act(view)
        least, most = view.amounts[Action.DOUBLE]
        can_pay_most = most == self.game.referee.raise_limits(hand)[1] * view.seats[seat].bet
        by_amount = {most: by_move[DOUBLE]} if can_pay_most else {}
        return by_amount | {least: by_move.get(DOUBLE_LEAST, by_move[DOUBLE])}

    def _with_hand(self, hand: Hand, hand_count: int) -> "Solution":
        """The same shoe, solved for a hand that doubled by an amount between the limits."""
        tables = tabulate(self.game, lambda tables: tables, [(self.game.hand(hand), hand_count)])
        return Solution(tables, self._shoe)

    def _to_act(self, view: View) -> tuple[Hand, int]:
        if not isinstance(view, View):
            raise InputError(f"A hint takes a player's view, round.view(), not {quote(view)}.")
        if view.hand is None or view.seat is None:
            raise InputError("The round is over, so there is nothing to advise on.")
        if view.seat == "banker":
            raise InputError("The banker is to act, and hints are only for the seats.")
        if not view.legal_actions:
            raise InputError(f"A hint takes the view of the seat to act: view({view.seat}).")
        if view.game != self.game.name:
            raise InputError(f"The view is of {view.game}, but {self.game.name} was solved.")
        if view.rules != self.game.digest:
            raise InputError(
                f"The view is of other rules than were solved, though both are named {view.game}. "
                "Solve the table's own variant: solve(table.game)."
            )
        return view.hand, view.seat

    def _up(self, upcards: Cards, hand: Hand) -> int:
        """The up-card index of some up-cards, which the shoe must hold beside the hand."""
        tables = self.tables
        classes = tables.classes
        named = named_enough(upcards, classes, suits_count=False)
        if len(named) != tables.shown.count:
            raise InputError(
                f"In {self.game.name} the dealer shows {tables.shown.count} of the first two "
                f"cards, but {len(named)} up-cards (--up) were given."
            )
        cards = parse_cards(named)
        self._require_in_shoe([*hand.cards, *cards])
        for name, card in zip(named, cards, strict=True):
            named_enough([name], classes, suits_count=classes.knows_upcard(card))
        return tables.shown.find(cards)

    def _require_in_shoe(self, cards: list[Card]) -> None:
        classes = self.tables.classes
        shoe = classes.by_denomination(self._model.counts)
        if not classes.class_of.keys() >= set(cards) or (self._counted(cards) > shoe).any():
            raise InputError(f"The shoe is too short of cards to deal {format_cards(cards)}.")

    def _counted(self, cards: list[Card]) -> Array:
        """Cards, counted by denomination."""
        classes = self.tables.classes
        return classes.by_denomination(classes.count(Counter(cards)))

    def _node(self, hand: Hand, hand_count: int) -> int:
        if hand.bust:
            raise InputError(f"{hand} is bust.")
        players = self.tables.players
        node = players.find(hand, hand_count)
        is_unfinished = node is None or players.is_owed[node]
        if is_unfinished and hand.size < (dealt := self.game.referee.deal.seat_cards):
            wanted = "a second card" if dealt == 2 else f"all {dealt} of its cards"
            raise InputError(f"{hand} needs {wanted if hand.size else 'cards'}.")
        if node is None:
            raise InputError(f"{self.game.name} never gives a player {hand} to play.")
        return node

    def __reduce__(self) -> tuple[Any, ...]:
        # The tables hold the hooks, which cannot be pickled, so the game is solved again.
        return _solve_shoe, (self.game, self._shoe)

    def _repr_html_(self) -> str:
        shoe = "a fresh shoe" if self._is_fresh else "a partly dealt shoe"
        edges = [("Best play", self.house_edge), ("Basic strategy", self.basic_house_edge)]
        if self.insurance_edge is not None:
            edges.append(("Insurance, of its own stake", self.insurance_edge))
        rows = [(bet, f"{edge:.4%}") for bet, edge in edges]
        rows += [(f"{name}, of its own stake", self._price_text(name)) for name in self.side_bets]
        return html.block(
            html.heading(f"Solution of {self.game.name}"),
            html.paragraph(f"Exact, for one seat and {shoe} of {len(self.cards):,} cards."),
            html.table(("", "House edge"), rows, numeric=[1]),
            html.Html(self.chart._repr_html_()),
        )

    def _price_text(self, side_bet: str) -> str:
        try:
            return f"{self.side_bets[side_bet].house_edge:.4%}"
        except (InputError, UnsolvableError) as error:
            return f"No exact price. {error}"

    def __repr__(self) -> str:
        return f"<Solution of {self.game.name}: house edge {self.house_edge:.6%}>"


def _upcard_order(card: Card) -> tuple[bool, int, bool]:
    return card.rank == JOKER_RANK, card.value, card.rank != "A"
