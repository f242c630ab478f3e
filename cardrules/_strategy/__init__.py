"""Ways to play a hand: by a chart, a function, best play, and index plays."""
