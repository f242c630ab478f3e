"""The states of one side's proofs, as the summaries carry them.

A state knows a rule's answers, but not the chance of the next card: that it is a heart turns on how
many hearts of its value the hand holds already. So at each state, the classes of a denomination
fall into *groups* that no later draw will tell apart, and a summary also counts the cards that it
holds of each group. A denomination that is all one group needs no count, so the counts are dropped
as soon as the rule's answer is settled.
"""

import functools
import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from .._cards import Card
from .._numeric.jit import Array
from .._proving import Proof
from .card_classes import CardClasses
from .detail import CardFacts, Detail, HandDetail
from .summary_columns import ProofSteps

NO_GROUP = -1
MAX_STATES = 150_000

_FACTS = ((), ("color",), ("rank",), ("suit",), ("rank", "color"), ("rank", "suit"))
"""What may tell the cards of one value apart, from the least up."""


class TooLargeError(Exception):
    """The tables would pass one of their limits."""


@functools.lru_cache(maxsize=8)
def _table_of(proof: Proof) -> Array:
    return np.array(proof.after, np.int32)


def detail_for(proof: Proof, cards: Iterable[Card], is_dealer: bool) -> Detail:
    """The detail that carries a proof."""
    after = _table_of(proof)
    column_of = {card: after[:, card._face.index].tobytes() for card in cards}
    facts: set[tuple[int, str]] = set()
    for value in {card.value for card in column_of}:
        columns = {card: column for card, column in column_of.items() if card.value == value}
        facts |= {(value, fact) for fact in _facts_that_settle(columns)}

    # The dealer's chances turn on which ranks the player holds, so both must count them.
    ranks = is_dealer and any(fact == "rank" for _, fact in facts)
    noted: CardFacts = frozenset(each for each in facts if not (ranks and each[1] == "rank"))
    first_two = after[after[proof.start]]
    has_order = is_dealer and bool((first_two != first_two.T).any())
    side = HandDetail(proofs=frozenset([proof]), card_facts=noted)
    return Detail.of_side(is_dealer, side) | Detail(ranks=ranks, upcard_order=has_order)


def _facts_that_settle(columns: dict[Card, bytes]) -> tuple[str, ...]:
    """The least facts such that cards which agree in them have one column."""
    for facts in _FACTS:
        keys = [tuple([getattr(card, fact) for fact in facts]) for card in columns]
        if len(set(keys)) == len(set(zip(keys, columns.values(), strict=True))):
            break
    return facts


class ProofStates:
    """A state here is one state of each proof. State 0 has no cards."""

    def __init__(self, classes: CardClasses, proofs: Iterable[Proof]) -> None:
        self._proofs = list(proofs)
        self.steps: ProofSteps | None = None
        if not self._proofs:
            return
        self._states, after, levels = _product(self._proofs, classes)
        group = _groups(after, levels, classes)
        supply = np.zeros(group.shape, np.int32)
        for card, copies in enumerate(classes.supply.astype(np.int32)):
            supply += copies * (group == group[:, [card]])
        self.steps = ProofSteps(after, group, supply)

    def behaviours(self, proof: Proof) -> Array:
        """By state, the number of one proof's behaviour."""
        own: Array = np.array(proof.behaviour)[self._states[:, self._proofs.index(proof)]]
        return own


def _product(proofs: Sequence[Proof], classes: CardClasses) -> tuple[Array, Array, list[slice]]:
    """Each proof's state by state, the next state by state and class, and those of each size."""
    cards = [card._face.index for card in classes.examples]
    tables = [_table_of(proof)[:, cards] for proof in proofs]
    level = np.array([[proof.start for proof in proofs]])
    states = [level]
    after = []
    count = 1
    # A hand that has outgrown every proof is at state 0 of each.
    while level.any():
        drawn = np.stack([table[level[:, at]].ravel() for at, table in enumerate(tables)], axis=1)
        which = np.zeros(len(drawn), np.int64)
        for column, table in zip(drawn.T, tables, strict=True):
            pairs = which * len(table) + column
            _, first, which = np.unique(pairs, return_index=True, return_inverse=True)
        after.append(count + which.reshape(len(level), -1))
        level = drawn[first]
        states.append(level)
        count += len(level)
        if count > MAX_STATES:
            raise TooLargeError
    after.append(np.full((1, len(cards)), count - 1))
    bounds = itertools.accumulate(map(len, states), initial=0)
    levels = [slice(*pair) for pair in itertools.pairwise(bounds)]
    return np.concatenate(states), np.concatenate(after).astype(np.int32), levels


def _groups(after: Array, levels: list[slice], classes: CardClasses) -> Array:
    """Two classes are told apart at a state if they lead to two states, there or anywhere later."""
    group = np.full(after.shape, NO_GROUP, np.int8)
    for low, high in itertools.pairwise(classes.bounds.tolist()):
        pairs = list(itertools.combinations(range(low, high), 2))
        if not pairs:
            continue
        ones, others = np.array(pairs).T
        bits = np.packbits(after[:, ones] != after[:, others], axis=1)
        for level in reversed(levels):
            for drawn in after[level].T:
                bits[level] |= bits[drawn]
        is_apart = np.unpackbits(bits, axis=1, count=len(pairs)).astype(bool)

        group[:, low:high] = np.arange(low, high)
        for number, (one, other) in reversed(list(enumerate(pairs))):
            group[~is_apart[:, number], other] = one
        group[~is_apart.any(axis=1), low:high] = NO_GROUP
    return group
