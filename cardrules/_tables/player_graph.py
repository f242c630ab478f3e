"""Every hand that a player can come to hold, with what it may do and where each move leads."""

import functools
import itertools

import numpy as np

from .._hands import Hand
from .._house_actions import Choice
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._proving import Composition
from .._referee import VOID, Verdict
from .._variant import Variant
from ..amounts import Exact
from .card_classes import Tokens
from .detail import Detail
from .domains import Hands, ShownCards
from .graph_builder import LONG, Given, GraphBuilder, Level, remembered
from .house_moves import HouseMove
from .moves import ACTIONS, DOUBLE_LEAST, SURRENDER, has_move, moves_in
from .refinement import DetailError
from .rows import Rows
from .rulings import Rulings
from .situations import Situation
from .splits import NewHand
from .summary_columns import BUST
from .upcard_rules import by_upcards


class PlayerGraph:
    """A node is a summary in a situation. Node 0 has no cards, and nodes are in order of size.

    `legal[up, node]` is a mask of moves. A hand that is owed cards can only hit, which deals to it.
    `target[node, move]` is the situation after a move that draws, or -1 if it is never legal, and
    `after` gives the nodes that the cards lead to. The other moves lead to `new_hands`, or as
    `house_moves` says.
    """

    def __init__(self, game: Variant, rulings: Rulings, shown: ShownCards, given: Given) -> None:
        self._game = game
        self._rulings = rulings
        self._upcards = Rows(shown)
        self._detail = shown.classes.detail
        self.actions: tuple[Choice, ...] = (*ACTIONS, *game.referee.house_actions)
        """By move."""
        builder = GraphBuilder(game, rulings, shown, given)
        self.summaries = builder.summaries
        self.situations = builder.situations
        self.most_hands = builder.splits.most_hands
        """The most hands that one dealt hand can be split to."""
        self._halves = builder.splits.halves

        levels = sorted(builder.levels, key=lambda level: level.hands.size[0])
        self._number_nodes(levels)
        self._check_that_count_is_forgotten(builder)
        self.house_moves = {
            move: self._house_move(move, levels, builder)
            for move in builder.house_actions
            if has_move(self.ever_legal, move).any()
        }
        """By move: the redraw and the house actions, if they are ever legal."""
        self._add_surrenders()

    def __len__(self) -> int:
        return len(self.size)

    def after(self, nodes: Array | int, moves: Array | int) -> Array:
        """By class of card, the node after a move that draws, or else `BUST` or `IMPOSSIBLE`."""
        child = self.summaries.child[self.hands.summary[nodes]]
        target = np.asarray(self.target[nodes, moves])[..., None]
        return self.nodes_at(target, child)

    def nodes_at(self, situations: Array, summaries: Array) -> Array:
        """As `index`, but a summary that is `BUST` or `IMPOSSIBLE` gives just that."""
        # One flat index is several times faster than two.
        found = self.index.take(situations.astype(np.intp) * self.index.shape[1] + summaries)
        return np.where(summaries < 0, summaries, found)

    def children(self, node: int, move: int) -> list[int]:
        """As `after`, for one node."""
        nodes = self.index[self.target.item(node, move)]
        summaries = self.summaries.child[self.hands.summary.item(node)].tolist()
        return [each if each < 0 else nodes.item(each) for each in summaries]

    def actions_in(self, mask: int) -> tuple[Choice, ...]:
        """The actions of a mask, in the order that a round lists them."""
        return tuple(sorted({self.actions[move] for move in moves_in(mask)}))

    def new_hands(self, node: int) -> tuple[NewHand, ...]:
        """The two hands that a split begins, the one played first leading."""
        return self._halves[self.hands.summary.item(node), self.hands.situation.item(node)]

    def starts(self, hand: NewHand, hand_count: int) -> list[int]:
        """The nodes that a new hand may be at: one, unless its card's class is left unknown."""
        number = self.situations.find(hand.situation.among(hand_count))
        if number is None:
            return []
        cards = self.summaries.classes.classes_of(hand.token)
        summaries = dict.fromkeys([self.summaries.child.item(0, card) for card in cards])
        nodes = [self.index.item(number, summary) for summary in summaries]
        return [node for node in nodes if node >= 0]

    def starts_after(self, node: int) -> list[int]:
        """The nodes that a split's hands may start at, however long they wait."""
        counts = range(self.situation(node).hand_count + 1, self.most_hands + 1)
        pairs = itertools.product(self.new_hands(node), counts)
        return [start for hand, count in pairs for start in self.starts(hand, count)]

    def as_dealt(self, size: int) -> Array:
        """The nodes of a hand's first cards, when the deal has given it so many."""
        owed = self._game.referee.deal.seat_cards - size
        number = self.situations.find(Situation(owed=owed))
        return np.flatnonzero((self.size == size) & (self.hands.situation == number))

    def switched(self, nodes: Array) -> Array:
        """The nodes of the same cards as some hands that were dealt, if one came by a switch."""
        size = self._game.referee.deal.seat_cards
        situation = Situation(Situation().history._replace(switched_at=size - 1))
        number = self.situations.find(remembered(situation, size, self._detail))
        found: Array = self.index[number, self.hands.summary[nodes]]
        return found

    def compositions_drawn_to(self) -> set[Composition]:
        return self.summaries.compositions(self.hands.summary[self.target.max(axis=1) >= 0])

    def situation(self, node: int) -> Situation:
        return self.situations[self.hands.situation.item(node)]

    def facts(self, name: str, nodes: Array | slice = slice(None)) -> Array:
        """By node, one fact of its situation, as far as the node remembers."""
        found: Array = np.array(self.situations.facts(name))[self.hands.situation[nodes]]
        return found

    def hand_counts(self, nodes: Array) -> Array:
        """How many hands the seat has at each node, as far as the node remembers."""
        return self.facts("hand_count", nodes)

    def tokens_in(self, node: int) -> Tokens:
        return self.summaries.tokens_in(self.hands.summary.item(node))

    def find(self, hand: Hand, hand_count: int) -> int | None:
        """The node of a hand that has a choice or is being dealt, if the rules can lead to it."""
        summary = self.summaries.find(hand.cards)
        situation = remembered(Situation.of(hand, hand_count), hand.size, self._detail)
        for owed in (0, self._game.referee.deal.seat_cards - hand.size):
            number = self.situations.find(situation._replace(owed=owed))
            if number is not None and summary >= 0 and self.index[number, summary] >= 0:
                return int(self.index[number, summary])
        return None

    def _number_nodes(self, levels: list[Level]) -> None:
        summary = np.concatenate([level.hands.summary for level in levels])
        situation = np.concatenate([level.hands.situation for level in levels])
        self.hands = Hands(self._game, self.summaries, summary, self.situations, situation)
        self.hands.total = np.concatenate([level.hands.total for level in levels])
        self.size = self.hands.size
        self.tier = np.concatenate([level.tier for level in levels])
        self.legal = np.hstack([level.legal for level in levels])
        self.ever_legal = np.bitwise_or.reduce(self.legal, axis=0)
        self.target = np.concatenate([level.target for level in levels])
        self.index = np.full((len(self.situations), len(self.summaries)), BUST, np.int32)
        """By situation and summary, the node. A hand that is drawn to, and has none, is bust."""
        self.index[situation, summary] = np.arange(len(summary))
        self.is_owed = self.facts("owed") > 0
        """By node, whether it is still being dealt to."""

        deal = self._game.referee.deal
        self.openings = np.flatnonzero((self.size == deal.seat_cards) & (situation == 0))
        """The nodes of a hand once all its cards are dealt, before or after any switch."""
        if deal.has_switch:
            self.openings = np.union1d(self.openings, self.switched(self.openings))

    def _check_that_count_is_forgotten(self, builder: GraphBuilder) -> None:
        """Longer hands were asked about at one count of hands. Ask at each other."""
        if self._detail.hand_count or self.most_hands == 1:
            return
        forgetful = (self.size >= LONG) & ~self.is_owed & ~self.facts("ends")
        if self._detail.origin:
            forgetful &= self.facts("hand_count") > 1
        rows = Rows(self.hands, np.flatnonzero(forgetful))
        legal = (self.legal & ~np.uint16(1 << DOUBLE_LEAST)) * forgetful
        for count in range(2 + self._detail.origin, self.most_hands + 1):
            if (builder.choices(rows, count, is_long=True).astype(np.uint16) != legal).any():
                raise DetailError(Detail(origin=True, hand_count=True))

    def _house_move(self, move: int, levels: list[Level], builder: GraphBuilder) -> HouseMove:
        action = builder.house_actions[move]
        target = np.full(len(self), -1, np.int32)
        discard = np.full(len(self), -1, np.int32)
        firsts = itertools.accumulate([len(level.hands) for level in levels], initial=0)
        for first, level in zip(firsts, levels, strict=False):
            if move in level.jumps:
                rows, jumps = level.jumps[move]
                target[first + rows] = self.index[jumps.situation, jumps.summary]
                discard[first + rows] = jumps.discard

        verdicts: Numbering[Verdict | None] = Numbering([None])
        verdict = np.full(self.legal.shape if action.settles else (0, 0), -1, np.int32)
        if action.settles:
            offered = Rows(self.hands, np.flatnonzero(has_move(self.ever_legal, move)))
            ruling = self._rulings.settlements[action.name]
            for hand_count, alike in offered.by("hand_count"):
                verdict += by_upcards(
                    ruling, alike, self._upcards, hand_count, encode=verdicts.number
                )
        discards = list(builder.discards)
        return HouseMove(action, target, discard, discards, verdict, list(filter(None, verdicts)))

    def _add_surrenders(self) -> None:
        rulings = self._rulings
        openings = Rows(self.hands, self.openings)
        self.early = by_upcards(rulings.may_surrender_early, openings, self._upcards).astype(bool)
        """By up-card index and node, whether early surrender is on offer."""
        early = Rows(self.hands, np.flatnonzero(self.early.any(axis=0)))
        self.early_surrender, self.early_verdicts = rulings.early_surrender.numbered(early)
        """By node, a place in `early_verdicts`, or -1."""
        late = Rows(self.hands, np.flatnonzero(has_move(self.ever_legal, SURRENDER)))
        self.late_surrender, self.late_verdicts = rulings.late_surrender.numbered(late)
        """Likewise. Each is a pair of verdicts: without a dealer's natural, and with one."""
        bust_verdict = functools.cache(self._bust_verdict)
        self.bust_verdicts = list(map(bust_verdict, self.situations.facts("stake")))
        """By situation, the verdict on a draw that leads to `BUST`."""

    def _bust_verdict(self, stake: Exact) -> Verdict:
        if self._game.referee.has_bust_rule:
            return VOID  # Every bust hand has a node.
        return self._game.referee.bust(self._game.hand(stake=stake))
