"""Finding a game's index plays, for any count.

A count tells one thing about the unseen cards: their mean tag. A shoe's *skew* is that mean, less
the mean of a full shoe. Each skew leaves one shoe on average, which `shoes` works out half-way to
the cut card. A few such shoes are solved, and one solve values every move in every cell of the
chart (`gains`). A counter has seen the hand and the up-cards before deciding, so each value is
placed at the skew that those cards leave.

A *level* is a whole count, as the counter rounds it. A move's *worth* at a level is what it adds to
an average round: its value, times how often the hand and the level come up, times the bet. An index
is the level from which one move should give way to another, for the most worth (`choosing`).

The values are exact for the shoes that are solved. Indices and their worth are estimates, because
those shoes are averages.
"""

from .choosing import FoundIndices, RankedPlay, find_indices

__all__ = ["FoundIndices", "RankedPlay", "find_indices"]
