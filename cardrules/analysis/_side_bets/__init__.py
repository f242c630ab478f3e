"""Side bets as arrays, and their exact prices."""
