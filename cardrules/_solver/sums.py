"""Sums of terms with whole-number weights, which add and multiply as polynomials do.

A *term* is some cards that are out of the shoe, and perhaps the node of a new hand. It is packed
into one integer: the node, and above it a count for each token. So adding two terms joins their
cards, and that is how sums are multiplied.
"""

from collections.abc import Iterable
from typing import NamedTuple

from .._tables import MAX_CELLS, Tables, Tokens
from ..errors import UnsolvableError

_NODE_BITS = MAX_CELLS.bit_length()
_COUNT_BITS = 9
_TOO_MANY = 1 << (_COUNT_BITS - 1)
"""The top bit of a count. No seat sees so many cards."""


class Sum(NamedTuple):
    weights: dict[int, int]
    """By term."""
    discarded: int = 0
    """The most that the cards thrown away on the way to any term add up to."""


ONE = Sum({0: 1})

Product = tuple[Sum, Sum]


class Arithmetic:
    """Works out sums for one game, and refuses rules that need too many terms."""

    def __init__(self, tables: Tables) -> None:
        self._rules = tables.rulings.implementers("may_redraw", "house_actions", "allows")
        self._rules += tables.rules_needing(lambda need: need.has_suits)
        """Those that a refusal names."""
        self.work_left = 0
        """How many more products of terms may be worked out."""
        classes = tables.classes
        self._pips = classes.value[classes.token_denomination].tolist()
        """By token."""
        supply = classes.token_supply.astype(int).tolist()
        first_bits = [_NODE_BITS + _COUNT_BITS * token for token in range(len(supply))]
        self._one_card = [1 << bit for bit in first_bits]
        """By token, the term of one such card."""
        # Adding this to a term sets the top bit of any count that the shoe cannot supply.
        spare = [max(_TOO_MANY - 1 - copies, 0) for copies in supply]
        self._spare = sum(map(int.__mul__, spare, self._one_card))
        self._top_bits = _TOO_MANY * sum(self._one_card)

    def term(self, cards: Iterable[int]) -> int:
        """The term of some cards. A node alone is its own term."""
        return sum(map(self._one_card.__getitem__, cards))

    def discarding(self, cards: Tokens, orders: int = 1) -> Sum:
        """Some cards that are thrown away, which can come in so many orders."""
        if not cards and orders == 1:
            return ONE
        return Sum({self.term(cards): orders}, sum(map(self._pips.__getitem__, cards)))

    def total(self, products: Iterable[Product]) -> Sum:
        """The sum of some products, without the terms that cancel or that cannot be dealt."""
        weights: dict[int, int] = {}
        discarded = 0
        for (fewer, one_discarded), (more, other_discarded) in products:
            if len(fewer) > len(more):
                fewer, more = more, fewer
            if not fewer:
                continue
            self.count_work(len(fewer) * len(more))
            discarded = max(discarded, one_discarded + other_discarded)
            for term, weight in fewer.items():
                for other_term, other_weight in more.items():
                    joined = term + other_term
                    weights[joined] = weights.get(joined, 0) + weight * other_weight
        kept = {
            term: weight
            for term, weight in weights.items()
            if weight and not (term + self._spare) & self._top_bits
        }
        return Sum(kept, discarded)

    def count_work(self, products: int) -> None:
        self.work_left -= products
        if self.work_left < 0:
            raise UnsolvableError(
                "So many different hands may split again that the solver cannot follow them all. "
                "Allow fewer hands, with max_hands. These rules allow the splits, or tell their "
                f"cards apart: {', '.join(dict.fromkeys(self._rules))}."
            )


def unpacked(term: int) -> tuple[Tokens, int]:
    """A term's cards and its node."""
    counts, node = divmod(term, 1 << _NODE_BITS)
    cards: list[int] = []
    while counts:
        token = (counts.bit_length() - 1) // _COUNT_BITS
        copies, counts = divmod(counts, 1 << (_COUNT_BITS * token))
        cards += [token] * copies
    return tuple(reversed(cards)), node
