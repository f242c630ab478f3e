"""From tables and a shoe to exact values. `tables` defines the terms that are not defined here.

A hand's *value* is its expected net, in opening bets. The solver counts the rounds that the peek
ends as 0 in every value, and adds them once, to the opening hand. So no value is conditional on the
dealer's lack of a natural, and the hole card can be drawn last, with the dealer's other cards.
`alive` is the chance that the peek does not end the round, and dividing by it gives the value that
a player sees.

A *label* is one way for the dealer's hand to come out that some payoff tells apart. For any shoe,
`dealer` finds each label's chance, which gives the value of standing. Backward induction, from long
hands to short, then gives the values of hitting, doubling and surrendering: see `kernels`.

Splits and discards *branch*: they begin new hands while some cards stay out of the shoe.
`expansion` reduces each to a sum over single hands, which `branches` adds up. A *removal* is an
up-card index with one set of cards that are gone besides a hand's own. `model` holds the chances
for one shoe, `deals` values the steps before play, and `evaluation` finds what a policy is worth,
and the best policy.
"""

from .dealer import DealerChances
from .deals import Deals
from .evaluation import Evaluation
from .model import Model
from .policy import PairChoices, Policy, Raises, forced_moves, reached_nodes

__all__ = [
    "DealerChances",
    "Deals",
    "Evaluation",
    "Model",
    "PairChoices",
    "Policy",
    "Raises",
    "forced_moves",
    "reached_nodes",
]
