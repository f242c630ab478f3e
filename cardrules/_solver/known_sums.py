"""The sums of one game's splits and discards, each built once.

A sum turns only on which hands branch again, and not on the shoe or on how the others are played.
So it serves every shoe, up-card and policy that branches alike. Different sums share most of their
terms, so each term has a number.
"""

import functools
import itertools
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._tables import Tables, Tokens
from .expansion import Expansion
from .families import Families
from .sums import Arithmetic, Sum, unpacked

_FIRST_WORK = 1_500_000
"""How many products of terms one set of splits may take from the start."""
_LATER_WORK = 8_000_000
"""How many more it may take. These are granted a share for each sum, so that a rule which would
need far more is refused early."""


class Terms(NamedTuple):
    """A sum, with each term as its number."""

    numbers: Array
    weights: Array
    other_hands: int
    """How many of the hands that a term's node counts were there before the sum began."""
    other_pips: int
    """The most that the cards thrown away on the way to a term add up to."""


class KnownSums:
    """`terms[number]` has a term's cards and its node. Threads may share this."""

    def __init__(self, tables: Tables) -> None:
        self._players = tables.players
        self.families = Families(self._players)
        self.terms: list[tuple[Tokens, int]] = []
        self._numbers: dict[int, int] = {}
        self._arithmetic = Arithmetic(tables)
        self._expansions: dict[tuple[int | None, bytes], Expansion] = {}
        self._sums: dict[tuple[int, int, Expansion], Terms] = {}
        self._in_use = threading.Lock()

    def of_moves(
        self, moves: Array, nodes: Array, move: int, wanted: Array
    ) -> tuple[list[Terms], Array]:
        """The sums of a split or a discard, and which one serves each policy and node `wanted`."""
        with self._in_use:
            expansion_of = self._expansions_under(moves)
            needed: Numbering[tuple[int, Expansion]] = Numbering()
            which = np.zeros(wanted.shape, np.intp)
            for place, node in enumerate(nodes.tolist()):
                family = self.families.of(node, move)
                for policy in wanted[:, place].nonzero()[0].tolist():
                    which[policy, place] = needed.number((node, expansion_of(family, policy)))

            sums = []
            self._arithmetic.work_left = _FIRST_WORK
            for node, expansion in needed:
                self._arithmetic.work_left += _LATER_WORK // len(needed)
                key = node, move, expansion
                if key not in self._sums:
                    self._sums[key] = self._numbered(expansion.of(node, move), node)
                sums.append(self._sums[key])
        return sums, which[wanted]

    def beside(
        self, moves: Array, nodes: Array, others: Sequence[Tokens]
    ) -> tuple[list[Terms], Array]:
        """The sums of playing on from some nodes while another hand's cards are gone, and which one
        serves each up-card index, other hand and node."""
        arithmetic = self._arithmetic
        with self._in_use:
            expansion_of = self._expansions_under(moves)
            arithmetic.work_left = _FIRST_WORK + _LATER_WORK
            alone: Numbering[tuple[int, tuple[tuple[int, int], ...], int]] = Numbering()
            which = np.empty((len(moves), 1, len(nodes)), np.intp)
            for up, (place, node) in itertools.product(
                range(len(moves)), enumerate(nodes.tolist())
            ):
                weights, discarded = expansion_of(None, up).playing_on(node)
                which[up, 0, place] = alone.number((node, tuple(weights.items()), discarded))

            sums = []
            for cards, (node, pairs, discarded) in itertools.product(others, alone):
                gone = Sum({arithmetic.term(cards): 1})
                total = arithmetic.total([(gone, Sum(dict(pairs), discarded))])
                sums.append(self._numbered(total, node))
        return sums, which + len(alone) * np.arange(len(others))[:, None]

    def _expansions_under(self, moves: Array) -> Callable[[int | None, int], Expansion]:
        """A function from a family, or None for all, and a policy to their expansion."""
        choices_of = functools.cache(functools.partial(self.families.choices, moves=moves))

        @functools.cache
        def expansion_of(family: int | None, policy: int) -> Expansion:
            nodes, by_policy = choices_of(family)
            chosen = by_policy[policy]
            key = family, chosen.tobytes()
            if key not in self._expansions:
                pairs = zip(nodes.tolist(), chosen.tolist(), strict=True)
                leading = {node: move for node, move in pairs if move >= 0}
                self._expansions[key] = Expansion(self._players, self._arithmetic, leading)
            return self._expansions[key]

        return expansion_of

    def _numbered(self, total: Sum, node: int) -> Terms:
        weights, discarded = total
        new = list(itertools.filterfalse(self._numbers.__contains__, weights))
        self._numbers.update(zip(new, itertools.count(len(self.terms))))
        self.terms += map(unpacked, new)
        numbers = np.fromiter(map(self._numbers.__getitem__, weights), np.int32)
        other_hands = self._players.situation(node).hand_count - 1
        return Terms(numbers, np.fromiter(weights.values(), float), other_hands, discarded)
