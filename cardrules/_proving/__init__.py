"""Proving what a rule that loops over a hand's cards answers, for every hand.

Tracing shows such a rule reading every card in turn, and there are far too many hands to ask about
each. Yet its answer seldom turns on much: "four hearts" needs only a count that stops at four. A
*proof* finds just what must be remembered, in these terms:

- The *looped hand* is the argument whose cards the rule loops over.
- A *composition* is that hand's values, in no order. It fixes the size, and as a rule the total.
- The *context* is all else that the rule can read: whether the hand doubled, the dealer's total.
- A hand's *behaviour* is the rule's answer to it in each context, as a small decision tree.
- A *state* is a set of hands of one composition that have the same behaviour, and keep on having
  the same whichever cards they draw. The states make an automaton, which takes one card a step.

`questions` lists the compositions and contexts to cover. Either of two provers then sorts each
composition's hands into some that surely behave alike, and `proof` merges those into states.

- `enumeration` calls the rule, unchanged, on every order of ranks. It takes any Python, and gives
  up if the rule reads a suit.
- `folding` takes suits too, but only loops of a few ordinary forms.

Neither one samples. As a last guard, `prover` runs the rule itself on a hand of each state.
A rule that neither can cover raises `UnprovedError`.
"""

from .adapters import InnerAnswer, with_parameters, without_yield
from .proof import UNKNOWN, Proof
from .prover import UnprovedError, prove
from .questions import (
    NO_CARDS,
    Composition,
    Questions,
    composition_of,
    composition_of_faces,
    with_faces,
)
from .rule import FAILS, Rule, answer_key, answer_of
from .users_code import first_read_of_a_card, is_library_code

__all__ = [
    "FAILS",
    "NO_CARDS",
    "UNKNOWN",
    "Composition",
    "InnerAnswer",
    "Proof",
    "Questions",
    "Rule",
    "UnprovedError",
    "answer_key",
    "answer_of",
    "composition_of",
    "composition_of_faces",
    "first_read_of_a_card",
    "is_library_code",
    "prove",
    "with_faces",
    "with_parameters",
    "without_yield",
]
