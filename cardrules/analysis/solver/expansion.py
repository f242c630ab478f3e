"""A split or a redraw as a sum over single hands.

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

from typing import NamedTuple

import numpy as np

from ...errors import UnsolvableError
from ..numbering import Numbering
from ..tables import HIT, REDRAW, SPLIT, NewHand, PlayerGraph, Situation, Tables, Tokens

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


class Sum(NamedTuple):
    terms: dict[_Term, int]
    """Each with its weight."""
    hands: int
    """The most hands that are dealt to, those that are redrawn included."""


_NOTHING = Sum({}, 0)


class Begun:
    """The situations of the hands that each split or redraw begins."""

    def __init__(self, players: PlayerGraph) -> None:
        self.situations: Numbering[Situation] = Numbering()
        self.by_choice: dict[tuple[int, int], tuple[int, ...]] = {}
        """By node and move, the numbers of those situations."""
        for move in (SPLIT, REDRAW):
            for node in np.flatnonzero(players.ever_legal >> move & 1).tolist():
                situations = [hand.situation for hand in players.new_hands(node, move)]
                self.by_choice[node, move] = tuple(map(self.situations.number, situations))


class Work:
    """Counts the terms that are added up, and refuses rules that need too many."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.done = 0

    def add(self, terms: int) -> None:
        self.done += terms
        if self.done > MAX_WORK:
            rules = self._tables.rules_reading_suits()
            rules += self._tables.rulings.implementers("may_redraw", "allows")
            names = " or ".join(dict.fromkeys(rules))
            raise UnsolvableError(
                f"{names} lets so many different hands split again that the solver cannot follow "
                "them all. Allow fewer hands, as with max_hands=2."
            )


class Expansion:
    """The sums for one family, when just the nodes in `chosen` branch, by those moves."""

    def __init__(
        self, players: PlayerGraph, begun: Begun, work: Work, chosen: dict[int, int]
    ) -> None:
        self._begun = begun.by_choice
        self._work = work
        self._players = players
        self._classes = players.summaries.classes
        self._supply = self._classes.token_supply.tolist()
        self._least_supply = min(self._supply)
        self._chosen = chosen
        self._situations = begun.situations
        self._queues: dict[tuple[tuple[_Waiting, ...], int, Tokens], Sum] = {}
        self._hands: dict[tuple[_Waiting, int], tuple[list[int], list[_Deal] | None]] = {}

    def of(self, node: int, move: int) -> Sum:
        """The sum for a split or a redraw of this node."""
        cards = self._players.tokens_in(node)
        count = self._players.situation(node).hand_count
        return self._after(_Deal(cards, self._begun[node, move]), (), (), count, ())

    def _after(
        self, deal: _Deal, held: Tokens, queue: tuple[_Waiting, ...], count: int, seen: Tokens
    ) -> Sum:
        """The sum once a hand that `held` some cards has branched on this deal."""
        seen = tuple(sorted(seen + deal.cards))
        if len(deal.situations) == 2:
            halves = tuple(zip(held + deal.cards, deal.situations, strict=True))
            return self._sum(halves + queue, count + 1, seen)
        terms, hands = self._sum(((_NO_CARD, deal.situations[0]), *queue), count, seen)
        return Sum(terms, hands + 1)

    def _sum(self, queue: tuple[_Waiting, ...], count: int, seen: Tokens) -> Sum:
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
            self._queues[key] = Sum(terms, hands)
        return self._queues[key]

    def _parts(
        self, queue: tuple[_Waiting, ...], count: int, seen: Tokens
    ) -> list[tuple[int, Sum]]:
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
        parts = [(1, rest), (1, Sum({(gone, start): 1 for start in starts}, rest.hands + 1))]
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
