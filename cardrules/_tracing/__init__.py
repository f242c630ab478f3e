"""Which facts a pure rule reads.

A *rule* is a pure function of hands, tuples of cards and plain values: a hook, or a ruling of the
referee's. A *fact* is one thing that it can learn of an argument, such as a hand's total or the
suit of its second card. A *read* names an argument and a fact. To *trace* a call is to give the
rule stand-ins, which record each read and the value found.

All that is built on this rests on one invariant: **a pure rule gives the same answer, by the same
reads, to all arguments that agree on the facts that it read.** So a rule that read only a total of
16 has answered for every hand of 16. For that to hold, a stand-in must record every way to learn
about its original, and must not be told apart from it. Hence stand-ins are true `Hand`s and
`Card`s, whose inner facts are swapped for recorders, and a hand's cards are distinct objects
whether it is traced or not. Anything that needs the whole hand, such as `==`, `hash`, `copy` or
`with_card`, counts as a read of all of it.

`proxies` makes the stand-ins, and `tree` keeps what they record as a decision tree. A *case* is one
set of arguments for a rule. `cache` answers cases one at a time, as play comes to them. `partition`
asks about a whole set of cases, with one call for each class of them that the rule tells apart. The
tables do the same for sets that are held in arrays.
"""
