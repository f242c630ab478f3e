"""Laying out a deal's steps, and each seat's choices at them, for the table kernel."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering
from ..._solver import Deals, Policy
from ..._tables import Tables
from ...amounts import Exact
from ...deal import Peek, Raise, Switch, ToDealer, ToSeats
from .._hand_automata import FirstCards, KernelLimitError, PlayerAutomaton
from .._seating import Seating
from .hand_layout import DealerLayout
from .records import (
    BAND_RECORD,
    DEAL_STEP_RECORD,
    INSURE,
    PEEK,
    RAISE,
    SURRENDER,
    SWITCH,
    TO_DEALER,
    TO_SEATS,
    TableDeal,
)

_MAX_RAISES = 256


def dealt_hands(tables: Tables, deals: Deals, player: PlayerAutomaton) -> list[FirstCards | None]:
    """By its number, each hand as dealt, and then each after a switch. Some cannot be dealt."""
    classes = [tables.players.summaries.tokens.index(token) for token in deals.tokens]
    hands: list[FirstCards | None] = [FirstCards(0)]
    for _ in range(deals.deal.seat_cards):
        hands = [hand and player.after_card(hand)[card] for hand in hands for card in classes]
    if deals.deal.has_switch:
        hands += [hand and player.switched(hand) for hand in hands]
    return hands


class DealLayout:
    """The steps of a deal. At each choice, every policy has a row of `choices` or `surrenders`."""

    def __init__(
        self,
        tables: Tables,
        deals: Deals,
        dealer: DealerLayout,
        players: Sequence[PlayerAutomaton],
        insure_at: Exact | None,
    ) -> None:
        """`players` are the other players' automaton, and the player's."""
        self._tables = tables
        self._deals = deals
        self._views = list(dealer.views)
        self._others, self._player = players
        self._steps: list[dict[str, int]] = []
        self._bands: list[tuple[Exact, int]] = []
        self._rows: Numbering[bytes] = Numbering()
        self._surrender_rows: Numbering[bytes] = Numbering()
        self._raises: Numbering[int] = Numbering([0])
        self._hidden_cards = 0
        self.most_bet = Fraction(1)
        self._pairs = deals.chances.shape
        """How many up-card indices, first hands and second hands there are."""

        referee = tables.game.referee
        deal = referee.deal
        for place, step in enumerate(deal.steps):
            match step:
                case ToSeats():
                    later = deal.seat_cards - 1 - deal.seat_cards_at(place)
                    self._add(TO_SEATS, stride=len(deals.tokens) ** later)
                case ToDealer() if referee.has_hole_card or not deal.dealer_cards_at(place):
                    self._hidden_cards += deal.dealer_cards_at(place) >= referee.upcard_count
                    self._add(TO_DEALER)
                case Raise(most):
                    self._add_raise(place, most)
                case Peek():
                    self._add_early_surrender()
                    self._add_insurance(insure_at)
                    self._add(PEEK)
                case Switch():
                    self._add_switch()

    @property
    def bet_scale(self) -> int:
        """What the deal multiplies every bet by, so that each raise leaves it whole."""
        return math.prod(step["denominator"] for step in self._steps if step["kind"] == RAISE)

    def _add(self, kind: int, **fields: int) -> None:
        fields["follows_peek"] = any(step["kind"] == PEEK for step in self._steps)
        self._steps.append({"kind": kind, "hidden_cards": self._hidden_cards, **fields})

    def _add_choice(
        self,
        kind: int,
        by_policy: Callable[[Policy], Array],
        by_index: Sequence[tuple[Exact, Array]] = (),
        **fields: int,
    ) -> None:
        """Arrays are by up-card index. The player's choices may be given from each index up."""
        indices = [0, *self._player.indices]
        own = by_index or list(zip(indices, map(by_policy, self._player.policies), strict=True))
        others = by_policy(self._others.policies[0])
        if not (others.any() or any(choices.any() for _, choices in own)):
            return
        first_band = len(self._bands)
        for index, choices in own:
            row = self._row(kind, choices)
            if len(self._bands) == first_band or row != self._bands[-1][1]:
                self._bands.append((index, row))
        bands = {"first_band": first_band, "end_band": len(self._bands)}
        self._add(kind, others_choices=self._row(kind, others), **bands, **fields)

    def _row(self, kind: int, by_up: Array) -> int:
        if kind != SURRENDER:
            by_up = np.broadcast_to(by_up, self._pairs)
        # A policy may leave out the up-cards that cannot go with a hand, so any in a view counts.
        by_view = [by_up[list(ups)].max(axis=0, initial=0) for ups in self._views]
        rows = self._surrender_rows if kind == SURRENDER else self._rows
        return rows.number(np.array(by_view, np.uint8).tobytes())

    def _add_raise(self, place: int, most: Fraction) -> None:
        deals = self._deals
        which = list(deals.deal.raises).index(place)
        policies = [*self._others.policies, *self._player.policies]
        amounts = {most, *(each for policy in policies for each in policy.raises[which].values())}
        denominator = math.lcm(*(Fraction(amount).denominator for amount in amounts))
        choice_of = {
            float(amount): self._raises.number(int(amount * denominator))
            for amount in {0, *amounts}
        }
        if len(self._raises) > _MAX_RAISES:
            raise KernelLimitError(f"Raises have over {_MAX_RAISES} sizes, the kernel's limit.")

        def choices(policy: Policy) -> Array:
            pairs = policy.pairs
            added = pairs.raises[which] if pairs else deals.raised(place, policy.raises[which])
            sizes, size = np.unique(added, return_inverse=True)
            if not choice_of.keys() >= set(sizes.tolist()):
                raise KernelLimitError("On two hands, the kernel raises only by the most allowed.")
            return np.array([choice_of[each] for each in sizes.tolist()])[size].reshape(added.shape)

        self._add_choice(RAISE, choices, denominator=denominator)
        self.most_bet *= 1 + most

    def _held_nodes(self) -> Array:
        """By a hand's number, its node, or 0."""
        nodes = self._deals.nodes[-1]
        if not self._deals.deal.has_switch:
            return nodes
        return np.concatenate([nodes, self._tables.players.switched(nodes) * (nodes > 0)])

    def _add_early_surrender(self) -> None:
        nodes = self._held_nodes()
        self._add_choice(SURRENDER, lambda policy: policy.early[:, nodes])

    def _add_insurance(self, insure_at: Exact | None) -> None:
        offered = np.array([bool(each.insurance) for each in self._tables.openings])[:, None, None]

        def choices(policy: Policy) -> Array:
            pairs = policy.pairs
            insures = pairs.insures if pairs else policy.insures[:, self._deals.nodes[-1], None]
            found: Array = offered & (insures > 0)
            return found

        by_index = [] if insure_at is None else [(0, np.zeros_like(offered)), (insure_at, offered)]
        self._add_choice(INSURE, choices, by_index)

    def _add_switch(self) -> None:
        never = np.zeros((1, 1, 1), bool)
        self._add_choice(SWITCH, lambda policy: policy.pairs.switches if policy.pairs else never)

    def for_kernel(self, seating: Seating, side_strides: Array) -> TableDeal:
        """`side_strides` are for each card of one hand's deal."""
        deals = self._deals
        steps = np.zeros(len(self._steps), DEAL_STEP_RECORD)
        for step, fields in zip(steps, self._steps, strict=True):
            for name, value in fields.items():
                step[name] = value
        dealing = np.flatnonzero(np.isin(steps["kind"], (TO_SEATS, TO_DEALER)))
        steps["side_stride"][dealing] = side_strides[: len(dealing)]

        _, firsts, seconds = self._pairs
        nodes = self._held_nodes()
        choices = np.frombuffer(b"".join(self._rows), np.uint8)
        surrenders = np.frombuffer(b"".join(self._surrender_rows), np.uint8)
        return TableDeal(
            other_players=seating.other_players,
            seats=seating.seats,
            hands_per_seat=deals.deal.hands,
            hands=firsts,
            steps=steps,
            bands=np.array(self._bands, BAND_RECORD),
            choices=choices.reshape(-1, len(self._views), firsts * seconds).copy(),
            surrenders=surrenders.reshape(-1, len(self._views), len(nodes)).copy(),
            raises=np.array(list(self._raises), np.int64),
        )
