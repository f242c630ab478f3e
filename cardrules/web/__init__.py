"""The table in the browser: a thin face on the library, which holds no rule of any game."""
