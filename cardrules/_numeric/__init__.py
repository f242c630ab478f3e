"""Help with arrays and compiled loops, which knows nothing of cards."""
