"""The round engine, and the table that runs it."""
