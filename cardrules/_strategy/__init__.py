"""Ways to play a hand, all behind the one `protocol.Strategy`.

A strategy gives its *move* in a real round, and its *policy*: its move for every hand of a game's
tables at once, which the solver values and the kernel plays. It goes `by_chart`, `by_function` or
`by_solver`, and `by_count` lays index plays over any of those. `reading` makes one from whatever a
user gives.
"""
