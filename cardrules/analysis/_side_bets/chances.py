"""The chance of each line of a side bet, for any shoe.

An *opening* is the seat's first hand and the up-cards, as far as the bet tells them apart. Its
chance is a product of falling counts. Cards that the bet does not look at change no chance,
whenever they are dealt. So the order of the deal does not matter, and the dealer's hand comes out
as if it were drawn straight after the opening, however the players played.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..._cards import ALL_CARDS, Card
from ..._numeric.jit import Array
from ..._solver import DealerChances
from ..._tables import DealerTables
from .table import SideBetTable, require_few_openings

_NO_CARD = -1


class _Axis(NamedTuple):
    """One card of the opening. The shoe's cards are in groups that are told apart there."""

    number: int
    group: Array
    """By card."""
    example: Array
    """By group, one of its cards. It is shaped to broadcast along its own axis."""


class LineChances:
    """A side bet's openings, laid out once to be weighed for many shoes."""

    def __init__(self, table: SideBetTable, tables: DealerTables) -> None:
        self.table = table
        self._tables = tables
        classes = tables.classes
        self._class_of = np.array([classes.class_of[card] for card in classes.cards])
        self._hand_axes = hand_axes = table.row.ndim - 2
        """How many axes come before the two of the up-cards."""
        self._shown_axes = range(hand_axes, hand_axes + tables.shown.count)
        self._axes = [self._axis(number) for number in range(table.row.ndim)]
        require_few_openings(table.bet, [axis.example.size for axis in self._axes])

        place = np.array([ALL_CARDS.index(card) for card in classes.cards])
        row = np.broadcast_to(table.row, (len(ALL_CARDS),) * len(self._axes))
        row = row[tuple(place[axis.example] for axis in self._axes)]
        self._shape = row.shape
        self._row = row.ravel()
        waits = (table.lines != table.lines[:, :1]).any(axis=1)
        self._waiting = np.flatnonzero(waits[self._row])
        """The openings whose line turns on the dealer's hand."""
        self._gone, self._gone_of = self._cards_gone()

    def _axis(self, number: int) -> _Axis:
        cards = len(self._class_of)
        is_shown = number in self._shown_axes
        if self.table.row.shape[number] > 1:
            group = np.arange(cards)
        elif is_shown and self.table.lines.shape[1] > 1:
            group = self._class_of
        else:
            group = np.zeros(cards, int)
        shape = [1] * self.table.row.ndim
        shape[number] = -1
        return _Axis(number, group, np.unique(group, return_index=True)[1].reshape(shape))

    def _cards_gone(self) -> tuple[Array, Array]:
        """The distinct tokens of the waiting openings' cards, and which each opening has."""
        classes = self._tables.classes
        hand_tokens = np.array(classes.side_tokens(is_dealer=True))
        tokens = np.full((len(self._waiting), len(self._axes)), _NO_CARD)
        places = np.unravel_index(self._waiting, self._shape)
        for axis, place in zip(self._axes, places, strict=True):
            card_class = self._class_of[axis.example.ravel()[place]]
            if axis.number in self._shown_axes:
                tokens[:, axis.number] = card_class
            elif axis.example.size > 1:
                tokens[:, axis.number] = hand_tokens[card_class]
        tokens[:, : self._hand_axes].sort(axis=1)
        sizes = (len(classes.token_supply) + 1,) * len(self._axes)
        keys = np.ravel_multi_index(tuple(tokens.T + 1), sizes)
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        return tokens[first], which

    def of(self, copies: Mapping[Card, float]) -> Array:
        """By line number, for a shoe with so many of each card."""
        table = self.table
        counts = np.array([copies.get(card, 0) for card in self._tables.classes.cards], float)
        openings = self._opening_chances(counts).ravel()
        waiting = openings[self._waiting]
        openings[self._waiting] = 0

        by_row = np.bincount(self._row, openings, len(table.lines))
        chances = np.bincount(table.lines[:, 0], by_row, len(table.names))
        if waiting.any():
            is_dealt = np.bincount(self._gone_of, waiting) > 0
            columns = self._column_chances(np.bincount(self._class_of, counts), is_dealt)
            rows = self._row[self._waiting]
            for lines, column in zip(table.lines.T, columns.T, strict=True):
                chances += np.bincount(lines[rows], waiting * column[self._gone_of], len(chances))
        return chances

    def _opening_chances(self, counts: Array) -> Array:
        """The cards that are told apart most finely go first, so each lies in one later group."""
        chances = np.ones((1,) * len(self._axes))
        axes = [axis for axis in self._axes if axis.example.size > 1]
        axes.sort(key=lambda axis: -axis.example.size)
        for dealt, axis in enumerate(axes):
            group = axis.group[axis.example]
            left = np.bincount(axis.group, counts)[group]
            for earlier in axes[:dealt]:
                left = left - (axis.group[earlier.example] == group)
            chances = chances * (np.maximum(left, 0) / (counts.sum() - dealt))
        return chances

    def _column_chances(self, counts: Array, is_dealt: Array) -> Array:
        """By the cards that are gone, and column. `counts` is by class."""
        tables = self._tables
        classes = tables.classes
        by_token = (self._gone[:, :, None] == np.arange(len(classes.token_supply))).astype(float)
        shoes = classes.by_denomination(counts - by_token[:, :, : len(classes)].sum(axis=1))
        shoes -= by_token[:, :, len(classes) :].sum(axis=1)
        # The dealer's rules may tell the classes of a denomination apart, as in a natural that
        # needs a picture. Then it matters which of them the seat holds.
        held = by_token[:, : self._hand_axes, : len(classes)].sum(axis=1)

        batches: dict[bytes, dict[int, list[int]]] = {}
        for removal in np.flatnonzero(is_dealt).tolist():
            upcards = self._gone[removal, self._shown_axes].tolist()
            by_up = batches.setdefault(held[removal].tobytes(), {})
            by_up.setdefault(tables.shown.find_classes(upcards), []).append(removal)

        labels = self._labels()
        chances = np.zeros((len(shoes), self.table.lines.shape[1]))
        for key, by_up in batches.items():
            unheld = counts - np.frombuffer(key)
            dealer = DealerChances(tables.dealers, unheld, labels[:, None], chances.shape[1])
            for up, removals in by_up.items():
                chances[removals] = dealer.of(up, shoes[removals])
        return chances

    def _labels(self) -> Array:
        """By the dealer's node, the column that it settles the bet in, or -1."""
        dealers = self._tables.dealers
        if self.table.column is None:
            return np.where(dealers.is_first_two, dealers.has_natural, -1)
        return np.where(dealers.draws, -1, self.table.column)
