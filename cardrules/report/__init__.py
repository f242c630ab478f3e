"""The par sheet of a game."""
