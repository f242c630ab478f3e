"""The exact value of a split or a redraw, from the values of single hands.

Under a fixed policy, the cards that other hands draw do not change a hand's value: averaged over
all that they might be, they are as good as still in the shoe. What counts is only the cards that
decide whether some hand branches, for those decide which hands there are.

So take the hands that wait to be played, in order. The first is either dealt cards on which it
branches, or it is not. In the first event, those cards are *seen*, and the hands that it begins go
to the front of the queue. The second event is everything less the first, so the later hands count
once with nothing more seen, and once negatively for each deal that branches.

That leaves a sum of *terms*, each with a whole-number weight. A term is one new hand, with the
other seen cards gone from the shoe. It is worth the chance of all those cards times the hand's
value over the deals in which it does not branch. A seen card's class is left unknown until some
hand's branching turns on it, which keeps the terms few.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from ...errors import UnsolvableError
from ..jit import Array
from ..numbering import Numbering
from ..tables import HIT, REDRAW, SPLIT, NewHand, PlayerGraph, Situation, Tables, Tokens
from .kernels import Starts
from .model import Model

MAX_WORK = 4_000_000
"""How many terms may be added up, in valuing one set of splits."""

_WORK_OF_A_PART = 10
_NO_CARD = -1

_Waiting = tuple[int, int]
"""A new hand: its card's token, or `_NO_CARD`, and its situation's number."""
_Term = tuple[Tokens, int]
"""The cards that are gone, and the new hand's node."""


class _Deal(NamedTuple):
    """Cards on which a new hand branches, and the situations of the hands that it then begins."""

    cards: Tokens
    situations: tuple[int, ...]


class _Sum(NamedTuple):
    terms: dict[_Term, int]
    hands: int
    """The most hands that are dealt to, those that are redrawn included."""


_NOTHING = _Sum({}, 0)


class _Work:
    """Counts the terms that are added up, and refuses rules that need too many."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.done = 0

    def add(self, terms: int) -> None:
        self.done += terms
        if self.done > MAX_WORK:
            rules = self._tables.rules_reading_suits()
            rules += self._tables.rulings.implementers("may_redraw", "allows")
            raise UnsolvableError(
                f"{' or '.join(dict.fromkeys(rules))} lets so many different hands split again that the "
                "solver cannot follow them all. Allow fewer hands, as with max_hands=2."
            )


class Branches:
    """Values the splits and redraws of one model.

    A *family* is the branching nodes that can lead to one another, such as the pairs of eights.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self.players = players = model.tables.players
        self.situations: Numbering[Situation] = Numbering()
        self.begun: dict[tuple[int, int], tuple[int, ...]] = {}
        """By node and move, the numbers of the new hands' situations."""
        for move in (SPLIT, REDRAW):
            for node in np.flatnonzero(players.ever_legal >> move & 1).tolist():
                situations = [hand.situation for hand in players.new_hands(node, move)]
                self.begun[node, move] = tuple(map(self.situations.number, situations))
        self.family = _families(players, list(self.begun))
        """By node and move."""
        later = sorted({node for node, _ in self.begun if players.hands.situation[node]})
        self._later = np.array(later, np.intp)
        """The branching nodes that only a split or a redraw leads to."""
        self._later_places: dict[int, list[int]] = {family: [] for family in self.family.values()}
        """By family, its places in `_later`."""
        for (node, _), family in self.family.items():
            if node in later:
                self._later_places[family].append(later.index(node))
        self._expansions: dict[tuple[int, tuple[int, ...]], _Expansion] = {}
        self.work = _Work(model.tables)

    def values(self, ups: Array, moves: Array, nodes: Array, move: int, wanted: Array) -> Array:
        """By policy and place in `nodes`, the value of branching where it is `wanted`.

        A policy is a row of `moves` to follow, against one of the up-card indices `ups`. Only the
        node's own cards are taken to be gone.
        """
        model = self._model
        values = np.zeros(wanted.shape)
        wanted = wanted & (model.chance[ups] > 0)[:, None]
        if not wanted.any():
            return values
        self.work.done = 0
        sums, which = self._sums(moves, nodes, move, wanted)
        values[wanted] = self._add_up(ups, moves, sums, np.nonzero(wanted)[0], which[wanted])
        own = model.chances_of([self.players.tokens_in(node) for node in nodes.tolist()])[ups]
        return values / np.where(own > 0, own, np.inf)

    def _add_up(
        self, ups: Array, moves: Array, sums: list[_Sum], policies: Array, which: Array
    ) -> Array:
        """The value of each of `sums[which]`, under each of `policies`."""
        model = self._model
        terms = sorted({term for each in sums for term in each.terms})
        place_of = {term: place for place, term in enumerate(terms)}
        gone: Numbering[Tokens] = Numbering()
        gone_of = np.array([gone.number(cards) for cards, _ in terms])
        node_of = np.array([node for _, node in terms], np.int32)
        tokens_in = functools.cache(self.players.tokens_in)
        chances = model.chances_of([cards + tokens_in(node) for cards, node in terms])

        # An entry is one term of one of the sums that are asked for.
        lengths = np.array([len(each.terms) for each in sums])
        asked, entry = _ranges((lengths.cumsum() - lengths)[which], lengths[which])
        term = np.array([place_of[term] for each in sums for term in each.terms])[entry]
        weight = np.array([weight for each in sums for weight in each.terms.values()])[entry]
        chance = chances[ups[policies[asked]], term]
        can_come = chance > 0
        asked = asked[can_come]

        # A start is one term under one policy. Terms are sorted, so a case's starts lie together.
        starts, start = np.unique(
            policies[asked] * len(terms) + term[can_come], return_inverse=True
        )
        policy, term = np.divmod(starts, len(terms))
        keys, case = np.unique(policy * len(gone) + gone_of[term], return_inverse=True)
        policy, cards = np.divmod(keys, len(gone))
        cases = model.cases(ups[policy], policy, list(gone), cards)
        worth, pips = model.start_values(moves, cases, Starts(node_of[term], case.astype(np.int32)))

        hands = np.array([each.hands for each in sums])[which[asked]]
        model.require_pips((hands * pips[case[start]]).max(initial=0))
        return np.bincount(asked, (weight * chance)[can_come] * worth[start], len(which))

    def _sums(
        self, moves: Array, nodes: Array, move: int, wanted: Array
    ) -> tuple[list[_Sum], Array]:
        """The distinct sums, and by policy and place in `nodes` which one applies."""
        sums: list[_Sum] = []
        which = np.zeros(wanted.shape, np.intp)
        later_moves = moves[:, self._later]
        branching = np.where(later_moves >= SPLIT, later_moves, 0).tolist()
        for place, (node, is_wanted) in enumerate(
            zip(nodes.tolist(), wanted.T.tolist(), strict=True)
        ):
            family = self.family[node, move]
            later = self._later_places[family]
            numbers: dict[tuple[int, ...], int] = {}
            for policy in itertools.compress(itertools.count(), is_wanted):
                pattern = tuple(map(branching[policy].__getitem__, later))
                if pattern not in numbers:
                    numbers[pattern] = len(sums)
                    sums.append(self._expansion(family, pattern).of(node, move))
                which[policy, place] = numbers[pattern]
        return sums, which

    def _expansion(self, family: int, pattern: tuple[int, ...]) -> "_Expansion":
        """`pattern` has the move of each of the family's later nodes, or 0 if it does not branch."""
        if (family, pattern) not in self._expansions:
            nodes = self._later[self._later_places[family]].tolist()
            chosen = {node: move for node, move in zip(nodes, pattern, strict=True) if move}
            self._expansions[family, pattern] = _Expansion(self, chosen)
        return self._expansions[family, pattern]


def _ranges(firsts: Array, lengths: Array) -> tuple[Array, Array]:
    """For some ranges laid end to end: which range each place is of, and its number there."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) + (firsts - lengths.cumsum() + lengths)[owner]


def _families(players: PlayerGraph, choices: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Choices are of one family if they are made in, or begin, hands of the same origin."""
    groups: list[set[tuple[int | None, int]]] = []
    origins = {}
    for node, move in choices:
        situations = [hand.situation for hand in players.new_hands(node, move)]
        if players.hands.situation[node]:
            situations.append(players.situation(node))
        joined = origins[node, move] = {(each.split_from, each.redrawn) for each in situations}
        apart = [group for group in groups if group.isdisjoint(joined)]
        groups = [*apart, joined.union(*[group for group in groups if group not in apart])]
    number = {origin: place for place, group in enumerate(groups) for origin in group}
    return {choice: number[next(iter(found))] for choice, found in origins.items()}


class _Expansion:
    """The sums for one family, when just the nodes in `chosen` branch, by those moves."""

    def __init__(self, branches: Branches, chosen: dict[int, int]) -> None:
        # It keeps no link to `branches`. That cycle would hold on to the model's large arrays.
        self._begun = branches.begun
        self._work = branches.work
        self._players = players = branches.players
        self._classes = players.summaries.classes
        self._supply = self._classes.token_supply.tolist()
        self._least_supply = min(self._supply)
        self._chosen = chosen
        self._situations = branches.situations
        self._queues: dict[tuple[tuple[_Waiting, ...], int, Tokens], _Sum] = {}
        self._hands: dict[tuple[_Waiting, int], tuple[list[int], list[_Deal] | None]] = {}

    def of(self, node: int, move: int) -> _Sum:
        """The sum for a split or a redraw of this node."""
        cards = self._players.tokens_in(node)
        count = self._players.situation(node).hand_count
        return self._after(_Deal(cards, self._begun[node, move]), (), (), count, ())

    def _after(
        self, deal: _Deal, held: Tokens, queue: tuple[_Waiting, ...], count: int, seen: Tokens
    ) -> _Sum:
        """The sum once a hand that `held` some cards has branched on this deal."""
        seen = tuple(sorted(seen + deal.cards))
        if len(deal.situations) == 2:
            halves = tuple(zip(held + deal.cards, deal.situations, strict=True))
            return self._sum(halves + queue, count + 1, seen)
        terms, hands = self._sum(((_NO_CARD, deal.situations[0]), *queue), count, seen)
        return _Sum(terms, hands + 1)

    def _sum(self, queue: tuple[_Waiting, ...], count: int, seen: Tokens) -> _Sum:
        """The sum for the hands in a queue, at a seat of `count` hands, with these cards seen."""
        if not queue:
            return _NOTHING
        key = queue, count, seen
        if key not in self._queues:
            if not self._can_come(seen):
                return _NOTHING
            parts = self._parts(queue, count, seen)
            terms: dict[_Term, int] = {}
            hands = 0
            work = 0
            for sign, (part, part_hands) in parts:
                for term, weight in part.items():
                    terms[term] = terms.get(term, 0) + sign * weight
                hands = max(hands, part_hands)
                work += len(part) + _WORK_OF_A_PART
            self._work.add(work)
            if 0 in terms.values():
                terms = {term: weight for term, weight in terms.items() if weight}
            self._queues[key] = _Sum(terms, hands)
        return self._queues[key]

    def _parts(
        self, queue: tuple[_Waiting, ...], count: int, seen: Tokens
    ) -> list[tuple[int, _Sum]]:
        """The sums that make up a queue's, each with its sign."""
        token, situation = queue[0]
        later = queue[1:]
        held = () if token == _NO_CARD else (token,)
        gone = _without(seen, held)
        starts, deals = self._hand(queue[0], count)
        if deals is None:
            return [
                (1, self._sum(((card, situation), *later), count, tuple(sorted((*gone, card)))))
                for card in self._classes.classes_of(token)
            ]
        rest = self._sum(later, count, seen)
        parts = [(1, rest), (1, _Sum({(gone, start): 1 for start in starts}, rest.hands + 1))]
        for deal in deals:
            parts.append((1, self._after(deal, held, later, count, seen)))
            parts.append((-1, self._sum(later, count, tuple(sorted(seen + deal.cards)))))
        return parts

    def _can_come(self, seen: Tokens) -> bool:
        if len(seen) <= self._least_supply:
            return True
        return all(seen.count(token) <= self._supply[token] for token in set(seen))

    def _hand(self, hand: _Waiting, count: int) -> tuple[list[int], list[_Deal] | None]:
        """A new hand's nodes, and the deals on which it branches, unless they turn on its class."""
        if (hand, count) not in self._hands:
            token, number = hand
            new = NewHand(None if token == _NO_CARD else token, self._situations[number])
            starts = self._players.starts(new, count)
            deals_to = self._deals_to_nothing if token == _NO_CARD else self._second_cards
            options = [deals_to(start) for start in starts] or [[]]
            alike = all(deals == options[0] for deals in options)
            self._hands[hand, count] = starts, options[0] if alike else None
        return self._hands[hand, count]

    def _deals_to_nothing(self, start: int) -> list[_Deal]:
        return [
            _Deal(self._players.tokens_in(single) + deal.cards, deal.situations)
            for single in dict.fromkeys(self._players.after(start, HIT).tolist())
            for deal in self._second_cards(single)
        ]

    def _second_cards(self, start: int) -> list[_Deal]:
        if not self._chosen:
            return []
        after = self._players.after(start, HIT).tolist()
        classes = self._classes
        deals = []
        branching = [card for card, node in enumerate(after) if node in self._chosen]
        for denomination in dict.fromkeys(classes.denomination[branching].tolist()):
            unknown = classes.unknown(denomination)
            begun = {
                card: self._begun.get((after[card], self._chosen.get(after[card], HIT)))
                for card in classes.classes_of(unknown)
                if after[card] >= 0
            }
            if len(set(begun.values())) == 1:
                begun = {unknown: next(iter(begun.values()))}
            deals += [
                _Deal((card,), situations) for card, situations in begun.items() if situations
            ]
        return deals


def _without(seen: Tokens, held: Tokens) -> Tokens:
    if not held:
        return seen
    place = seen.index(held[0])
    return seen[:place] + seen[place + 1 :]
