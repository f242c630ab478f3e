"""From hooks to arrays. The solver and the simulator know a variant only through these tables.

Rules are pure, so a rule that read only a hand's total has answered for every hand of that total.
The tables tell hands apart just as far as some rule does, in these terms:

- A *denomination* is a set of cards that every hand is counted in. Usually it is all the cards of
  one value, with aces apart. It is one rank, if a rule looks for that in long hands.
- A *class* is a set of cards within a denomination that no rule tells apart at all. There are more
  classes than denominations when a rule reads suits, or the ranks of a few hands.
- A *token* stands for a card that is out of the shoe: its class if that is known, or else just its
  denomination.
- A *summary* is all that is remembered of a hand's cards: how many of each denomination, and any
  *features*, such as the last card. A few hands may be followed card by card. For a rule that loops
  over the cards, it holds the hand's state in that rule's *proof*: see `cardrules._proving`.
- A *situation* is the rest of a hand: its history, and any cards that it is still to be dealt.
- A *node* is a hand as the tables know it. For the player, it is a summary in a situation.
- An *up-card index*, `up`, numbers the dealer's face-up cards, as far as rules tell them apart.
- A *move* is one of a hand's choices, as a small number.

`tabulate` starts with the least *detail*, and asks the rules about every node (`queries`,
`rulings`). When a rule reads something that is not remembered, the detail grows (`refinement`) and
the tables are built again. So every fact that a rule reads is one that its node carries.
"""

from .build import DealerTables, Tables, tabulate, tabulate_dealer
from .card_classes import CardClasses, Tokens
from .dealer_graph import DealerGraph
from .detail import Feature
from .graph_builder import MAX_CELLS
from .house_moves import HouseMove
from .moves import (
    ACTIONS,
    DOUBLE,
    DOUBLE_LEAST,
    DRAWS,
    HIT,
    MASKS,
    REDRAW,
    SPLIT,
    STAND,
    SURRENDER,
    has_move,
    moves_in,
)
from .payoffs import Payoffs
from .player_graph import PlayerGraph
from .refusals import loop_refusal
from .rows import Rows
from .situations import Situation
from .splits import MAX_HANDS, NewHand
from .summaries import Summaries
from .summary_columns import BUST, IMPOSSIBLE, KEYS, MAX_SIZE
from .upcard_rules import by_upcards

__all__ = [
    "ACTIONS",
    "BUST",
    "DOUBLE",
    "DOUBLE_LEAST",
    "DRAWS",
    "HIT",
    "IMPOSSIBLE",
    "KEYS",
    "MASKS",
    "MAX_CELLS",
    "MAX_HANDS",
    "MAX_SIZE",
    "REDRAW",
    "SPLIT",
    "STAND",
    "SURRENDER",
    "CardClasses",
    "DealerGraph",
    "DealerTables",
    "Feature",
    "HouseMove",
    "NewHand",
    "Payoffs",
    "PlayerGraph",
    "Rows",
    "Situation",
    "Summaries",
    "Tables",
    "Tokens",
    "by_upcards",
    "has_move",
    "loop_refusal",
    "moves_in",
    "tabulate",
    "tabulate_dealer",
]
