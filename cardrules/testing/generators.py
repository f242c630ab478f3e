"""Rounds biased toward the corners that a fair deal seldom reaches.

Every choice goes through `choose`, whose first item is always the simplest. A check passes a
seeded generator's `choice`; a strategy passes Hypothesis' `draw`, and so shrinks for free.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from ..amounts import Exact
from ..cards import RANKS, Card
from ..hooks import Action
from ..play.round import Round
from ..shoe import Shoe
from ..variant import Variant
from .script import MAX_HANDS, Policy, Trial, perform, plainly

Choose = Callable[[Sequence[Any]], Any]

_BETS = (1, 10, 25, Fraction(5, 2), Fraction(1, 3))
_SEATS = (1, 1, 1, 1, 1, 2, 2, 3, 7)

# The ranks to stack, each as often as it should come, and the action that makes the most of them.
_THEMES: tuple[tuple[str, Action | None], ...] = (
    ("", None),
    ("".join(RANKS), None),
    ("KQJTAAAA9", Action.INSURE),
    ("KA", Action.INSURE),
    ("KAAAAAA5", Action.SPLIT),
    ("K88888832", Action.SPLIT),
    ("KKKQJTA", Action.SPLIT),
    ("43322A", Action.HIT),
    ("8777765", Action.HIT),
    ("K65432A", Action.DOUBLE),
    ("K976A", Action.SURRENDER),
)


def choose_bets(choose: Choose) -> tuple[Exact, ...]:
    return tuple(choose(_BETS) for _ in range(choose(_SEATS)))


def choose_shoe(game: Variant, choose: Choose, ranks: str | None = None) -> Shoe:
    """A whole shoe, with a run of a few ranks on top."""
    ranks = choose(_THEMES)[0] if ranks is None else ranks
    shoe = Shoe.new(game.cards, choose(range(2**16)))
    if not ranks:
        return shoe
    by_rank: dict[str, list[Card]] = {rank: [] for rank in RANKS}
    for card in shoe.cards:
        by_rank[card.rank].append(card)
    wanted = (choose(ranks) for _ in range(choose((4, 12, 12, 24))))
    return shoe.stacked([by_rank[rank].pop() for rank in wanted if by_rank[rank]])


def _cut_short(game: Variant, shoe: Shoe, choose: Choose) -> Shoe:
    """A few cards to deal, behind a few from earlier rounds, with the cut card not yet reached."""
    cards = shoe.cards[: choose((3, 4, 5, 6, 9))]
    discards = shoe.cards[len(cards) :][: min(choose((30, 30, 2, 0)), game.cut - 1)]
    return Shoe(discards + cards, len(discards), shoe.key, shoe.shuffles)


def choose_actions(choose: Choose, favourite: Action | None = None) -> Policy:
    def policy(round: Round) -> Action:
        plain = plainly(round)
        if max(map(len, round.hands)) > MAX_HANDS:
            return plain
        others = [action for action in round.legal_actions if action is not plain]
        action: Action = choose([plain, *others, *[a for a in others if a is favourite] * 8])
        return action

    return policy


def improvise(game: Variant, choose: Choose, shoe: Shoe | None = None) -> Trial:
    """A round from this shoe, or else from one that is made for it."""
    ranks, favourite = choose(_THEMES)
    if shoe is None:
        shoe = choose_shoe(game, choose, ranks)
        if choose(range(6)) == 5:
            shoe = _cut_short(game, shoe, choose)
    return perform(game, shoe, choose_bets(choose), choose_actions(choose, favourite))
