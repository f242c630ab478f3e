"""Every hand that the dealer can come to hold."""

import itertools
import math

import numpy as np

from .._hooks import Tier
from .._numeric.jit import Array
from .._proving import Composition
from .._variant import Variant
from .domains import Hands, ShownCards
from .proof_states import TooLargeError
from .rows import Rows
from .rulings import Rulings
from .scored_hands import scored
from .situations import Situations
from .summaries import Summaries, count_orders

MAX_NODES = 500_000


class DealerGraph:
    """A node is a summary. Node 0 has no cards, and nodes are in order of size.

    `after[node, class]` follows a card, for each node that `draws`. `up[node]` is the up-card
    index, or -1 until the up-cards are dealt.
    """

    def __init__(self, game: Variant, rulings: Rulings, shown: ShownCards) -> None:
        if count_orders(shown.classes, is_dealer=True) > MAX_NODES:
            raise TooLargeError
        self.shown = shown.count
        self.summaries = summaries = Summaries(shown.classes, True, shown.count, math.inf, dealt=0)

        situations = Situations(is_dealer=True)

        def hands_of(rows: Array) -> Hands:
            return Hands(game, summaries, rows, situations, np.zeros_like(rows))

        rows = np.zeros(1, np.int32)
        for _ in range(game.referee.deal.dealer_cards):
            rows = summaries.expand(rows)
        first = scored(hands_of(np.arange(rows[0], dtype=np.int32)), rulings)
        totals = [first.total]
        tiers = [np.zeros(len(first), np.int32)]
        draws = [np.ones(len(first), bool)]
        while len(rows):
            hands = scored(hands_of(rows), rulings)
            totals.append(hands.total)
            tiers.append(np.empty(len(rows), np.int32))
            draws.append(np.empty(len(rows), bool))
            for (part,), (tier, is_drawing) in rulings.dealer_turn.regions(Rows(hands)):
                tiers[-1][part.index] = tier.value
                draws[-1][part.index] = is_drawing
            rows = summaries.expand(rows[draws[-1]])
            if len(summaries) > MAX_NODES:
                raise TooLargeError

        self.hands = hands_of(np.arange(len(summaries), dtype=np.int32))
        self.hands.total = np.concatenate(totals)
        self.tier = np.concatenate(tiers)
        self.draws = np.concatenate(draws)
        self.size = summaries.size
        self.after = summaries.child
        self.is_first_two = (self.size == 2) | ((self.size == 1) & ~self.draws)
        """The hands that a natural meets: the first two cards, or one that is stood on."""
        self.has_natural = self.is_first_two & (self.tier == Tier.NATURAL)
        self.most_pips = int(summaries.hard_total[self.draws | self.is_first_two].max())
        """The most that the dealer's cards add up to while anyone still needs a card."""

        self.up = np.full(len(summaries), -1, np.int32)
        for node in np.flatnonzero(self.size == self.shown).tolist():
            self.up[node] = shown.find_classes(summaries.path[node, : self.shown].tolist())
        for level in self.levels()[self.shown + 1 :]:
            self.up[level] = self.up[summaries.parent[level]]

    def __len__(self) -> int:
        return len(self.size)

    def compositions_drawn_to(self) -> set[Composition]:
        return self.summaries.compositions(np.flatnonzero(self.draws))

    def levels(self) -> list[slice]:
        """The nodes of each size."""
        bounds = np.searchsorted(self.size, np.arange(self.size[-1] + 2)).tolist()
        return [slice(*pair) for pair in itertools.pairwise(bounds)]
