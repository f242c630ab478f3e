"""Proving a rule by reading each of its loops as one fact.

A *fold* is a small automaton that takes a hand's cards one at a time, and gives an answer: how many
are hearts, whether any is a red king, the suit of the third. `sum(c.suit == "H" for c in hand)` is
a fold, and running its inner expression on each card of the deck, which is to *tabulate* it, gives
the whole automaton. A rule that reads only folds and plain facts can be traced like any other: its
answer holds for every hand that agrees on them.

- `streams` has folds, and the *streams* of items that they count or compare.
- `views` has stand-ins for the lists, sets and counters that a rule makes of a hand. A *view* is
  not built until it must be. Until then, a question about it reads just one fold, or a few.
- `rewriting` makes a *copy* of the rule from its source, as pytest does for `assert`. The copy's
  loops, calls and comparisons go through `operations`, which knows what can be asked of a view.
- `search` finds which folds are read for which compositions, and follows every state of them.

Folding denies by default, and its fallback is slow but never wrong. Whatever is not known to be
safe gets the view's *real* value, built by reading the cards one at a time, each of which is a fold
too. Code that cannot be rewritten just runs as it is, on such cards. Either may lead to more
states than there is time for, and then there is no proof. Whenever the copy is run, so is the
rule itself, and they must agree.
"""

from .search import Folding

__all__ = ["Folding"]
