"""Asking every hook about every hand that can arise.

A *case* is one set of arguments for a hook. `reachable` finds the hands, `domains` combines them
into each hook's cases, and `cases` asks about one case from each class that the hook tells apart.
`loops` adds the suits and orders that a rule's proof tells apart, or else `samples` some others.
`side_bets` finds the lines of a side bet. A case only counts once `scenarios` has dealt it as a
real round. `lint` looks for likely mistakes.
"""
