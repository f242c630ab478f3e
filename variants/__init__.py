"""The shipped games and house rules. They use only what any plugin can use."""
